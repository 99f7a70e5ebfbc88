"""Runs the user's preprocessor on a list of external headers, to learn what each of them brings.

The names come from a repository that may be a stranger's. So the compiler gets only plain relative names, in a text
of our own, in a folder of our own, for a limited time. No program inside the compared checkout is run.
"""

import os
import re
import shlex
import tempfile
import time
from collections.abc import Collection, Mapping, Sequence
from pathlib import Path
from subprocess import DEVNULL, PIPE, TimeoutExpired
from typing import NamedTuple

from mapdiff.cpp.compiler_output import ExternalHeaders, Language, Unfinished, probe, read_output, version
from mapdiff.programs import find_program, running

TIME_LIMIT = 30
"""In seconds. Some hundreds of headers take about one."""
_USUAL_NAMES = ("c++", "g++", "clang++", "cc", "gcc", "clang")
_NEW_HEADERS = {
    "2a": "barrier bit compare concepts coroutine format latch numbers ranges semaphore source_location span "
    "stop_token syncstream",
    "2b": "expected flat_map flat_set generator mdspan print spanstream stacktrace stdfloat",
}
_STANDARDS = {f"-std=gnu++{year}": frozenset(names.split()) for year, names in _NEW_HEADERS.items()}
"""Under an older standard these headers are next to empty."""
_PLAIN_NAME = re.compile(r"\w[\w+.-]*(/\w[\w+.-]*)*", re.ASCII)


class Answer(NamedTuple):
    libraries: Mapping[Language, ExternalHeaders]
    """Lacks each language for which the compiler gave no answer."""
    compiler: str | None = None
    """Its name and version, if it answered."""
    failure: str = ""
    """Why a language is missing, as a clause."""


class _NoAnswer(Exception):
    """The message is a clause that says why."""


def ask_compiler(
    headers: Mapping[Language, Collection[str]], checkouts: Sequence[str], needed: Collection[str] = ()
) -> Answer:
    """What these headers bring in each language. `checkouts` are the folders from which nothing may be run.

    Unless `CXX` names a standard, it is one that has the `needed` headers.
    One run is enough, unless a header includes another that is missing. That ends the run, so it is repeated without.
    """
    # Standard C++ headers have no suffix. They go first, so that no other library's macros change what they include.
    pending = {
        language: sorted(filter(_PLAIN_NAME.fullmatch, names), key=lambda name: ("." in name, name))
        for language, names in headers.items()
    }
    libraries: dict[Language, ExternalHeaders] = {}
    name, deadline = None, time.monotonic() + TIME_LIMIT
    try:
        while pending:
            command = _command(checkouts)
            if Language.CXX in headers and not any(word.startswith("-std=") for word in command):
                command += [option for option, names in _STANDARDS.items() if not names.isdisjoint(needed)][-1:]
            for language, result in _preprocess(command, pending, _trusted_path(checkouts), deadline).items():
                if isinstance(result, Unfinished):
                    pending[language].remove(result.header)
                else:
                    libraries[language], name = result, _name(command) + version(result)
                    del pending[language]
    except _NoAnswer as error:
        return Answer(libraries, name, str(error))
    return Answer(libraries, name)


def _is_inside(path: str, checkouts: Sequence[str]) -> bool:
    return any(Path(os.path.realpath(path)).is_relative_to(checkout) for checkout in checkouts)


def _trusted_path(checkouts: Sequence[str]) -> list[str]:
    """The folders of the PATH that the repository cannot fill. A wrapper such as ccache searches them too."""
    return [folder for folder in os.get_exec_path() if os.path.isabs(folder) and not _is_inside(folder, checkouts)]


def _command(checkouts: Sequence[str]) -> list[str]:
    """The program, by its absolute path, and the options that `CXX` gives it."""
    setting = os.environ.get("CXX", "").strip()
    try:
        # A path of Windows gets slashes, since to `shlex` a backslash is an escape.
        words = [setting] if os.path.isfile(setting) else shlex.split(setting.replace(os.sep, "/"))
    except ValueError as error:
        raise _NoAnswer(f"CXX cannot be read ({error})") from None
    for word in words:
        is_file = os.path.isabs(word) and os.path.isfile(word)
        if is_file and (_is_inside(word, checkouts) or _is_inside(os.path.dirname(word), checkouts)):
            raise _NoAnswer(f"CXX names {word}, and nothing inside the compared files is run")
    for name in words[:1] or _USUAL_NAMES:
        for path in [name] if os.path.dirname(name) else (os.path.join(at, name) for at in _trusted_path(checkouts)):
            if (program := find_program(path)) and not _is_inside(program, checkouts):
                return [program, *words[1:]]
    if words:
        raise _NoAnswer(f"CXX names {words[0]}, which is neither on the PATH nor the absolute path of a program")
    raise _NoAnswer("there is no compiler on the PATH, and CXX names none")


def _name(command: Sequence[str]) -> str:
    return " ".join([os.path.basename(command[0]), *command[1:]])


def _preprocess(
    command: Sequence[str], headers: Mapping[Language, Sequence[str]], path: Sequence[str], deadline: float
) -> dict[Language, ExternalHeaders | Unfinished]:
    """One run, with a result for at least one language. Its exit status is ignored: an `#error` spoils nothing."""
    # Clang refuses a standard of C++ for a text in C.
    arguments = [word for word in command if Language.CXX in headers or not re.match(r"-std=\w+\+\+", word)]
    arguments += ["-E", "-dI", "-dD", "-v"]
    environment = os.environ | {"LC_ALL": "C", "PATH": os.pathsep.join(path)}
    try:
        with tempfile.TemporaryDirectory(prefix="mapdiff-") as folder:
            for language, names in headers.items():
                Path(folder, language.probe_file).write_text(probe(names), encoding="ascii")
                arguments += ["-x", language.value, language.probe_file]
            with running(arguments, cwd=folder, env=environment, stdin=DEVNULL, stdout=PIPE, stderr=PIPE) as process:
                streams = process.communicate(timeout=deadline - time.monotonic())
        output, log = (each.decode(errors="surrogateescape") for each in streams)
        results = read_output(output, log)
    except TimeoutExpired:
        raise _NoAnswer(f"{_name(command)} took more than {TIME_LIMIT} seconds") from None
    except OSError as error:
        raise _NoAnswer(f"{_name(command)} could not be used ({error})") from None
    if not results:
        raise _NoAnswer(f"{_name(command)} did not answer as GCC and Clang do{_complaint(log)}")
    return results


def _complaint(log: str) -> str:
    """The first error in the log, or else its last line."""
    lines = log.strip().splitlines()
    chosen = [line for line in lines if "error:" in line][:1] or lines[-1:]
    return f" ({chosen[0].strip()[:200]})" if chosen else ""
