"""Runs the user's preprocessor on a list of external headers, to learn what each of them brings.

The names come from a repository that may be a stranger's. So the compiler gets only plain relative names, in a text
of our own, in a folder of our own, for a limited time. No program inside the compared checkout is run.

With `-dI`, GCC and Clang print each `#include` that they obey, between line markers that name the current file. That is
the whole include graph of the libraries. `-dD` adds the macros, and `-v` logs the folders that are searched.
"""

import os
import re
import shlex
import tempfile
import time
from collections.abc import Collection, Iterable, Mapping, Sequence
from enum import Enum
from functools import cache
from itertools import pairwise
from pathlib import Path
from subprocess import DEVNULL, PIPE, TimeoutExpired
from typing import NamedTuple

from mapdiff.cpp.suffixes import language_macros
from mapdiff.errors import MapdiffError
from mapdiff.grouping import word_set
from mapdiff.programs import find_program, running

TIME_LIMIT = 30
"""In seconds. Some hundreds of headers take about one."""
_USUAL_NAMES = ("c++", "g++", "clang++", "cc", "gcc", "clang")
_STANDARDS = {
    "-std=gnu++2a": word_set("""barrier bit compare concepts coroutine format latch numbers ranges semaphore
        source_location span stop_token syncstream"""),
    "-std=gnu++2b": word_set("expected flat_map flat_set generator mdspan print spanstream stacktrace stdfloat"),
}
"""Under an older standard these headers are next to empty."""
_PLAIN_NAME = re.compile(r"\w[\w+.-]*(/\w[\w+.-]*)*", re.ASCII)
_BEGIN, _END = "mapdiff_probe_begins", "mapdiff_probe_ends"
_PROBE_FILE = re.compile(r'^# \d+ "probe\.(c\+\+|c)"\r?$', re.MULTILINE)
_FOLDERS = re.compile(r"^#include <\.\.\.> search starts here:\s*?\n(.*?)^End of search list", re.MULTILINE | re.DOTALL)
_INCLUDE_OR_MOVE = re.compile(r'\n#(?:(include|include_next|import) ([<"])(.*?)[>"]| \d+ "(.*)" ([12])\b)')
_MACRO = re.compile(r"\n#define (\w+)(?: ([^\r\n]*))?(?=\r?\n)")
_MACRO_NAME = re.compile(r"\n#define (\w+)")
_BUILT_IN = re.compile(r"__has_|__is_|__(LINE|FILE|DATE|TIME|COUNTER|INCLUDE_LEVEL)__")
"""The compiler knows these, and does not list them among its macros."""


class Language(Enum):
    """The values are those of the compiler's option `-x`."""

    CXX = "c++"
    C = "c"

    @staticmethod
    def of(source: str) -> "Language":
        return Language.CXX if language_macros(source)["__cplusplus"] else Language.C


class ExternalHeaders(NamedTuple):
    """The headers outside the project, as the compiler reads them in one language. A file is its absolute path."""

    headers: Mapping[str, str]
    """The file of each header that was asked about and found."""
    includes: Mapping[str, Iterable[str]]
    lines: Mapping[str, int]
    macros: Mapping[str, str]
    """Those that the compiler predefines."""
    header_macros: frozenset[str]
    """Those that some header defines. Whether a source has them depends on what it includes."""

    def defines(self, macro: str) -> bool:
        """Whether the compiler or one of these headers does."""
        return macro in self.macros or macro in self.header_macros or bool(_BUILT_IN.match(macro))


class Answer(NamedTuple):
    libraries: Mapping[Language, ExternalHeaders]
    """Lacks each language for which the compiler gave no answer."""
    compiler: str | None = None
    """Its name and version, if it answered."""
    failure: str = ""
    """Why a language is missing, as a clause."""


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
                if isinstance(result, str):
                    pending[language].remove(result)
                else:
                    libraries[language], name = result, _name(command) + _version(result)
                    del pending[language]
    except MapdiffError as error:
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
        raise MapdiffError(f"CXX cannot be read ({error})") from None
    for word in words:
        is_file = os.path.isabs(word) and os.path.isfile(word)
        if is_file and (_is_inside(word, checkouts) or _is_inside(os.path.dirname(word), checkouts)):
            raise MapdiffError(f"CXX names {word}, and nothing inside the compared files is run")
    for name in words[:1] or _USUAL_NAMES:
        for path in [name] if os.path.dirname(name) else (os.path.join(at, name) for at in _trusted_path(checkouts)):
            if (program := find_program(path)) and not _is_inside(program, checkouts):
                return [program, *words[1:]]
    if words:
        raise MapdiffError(f"CXX names {words[0]}, which is neither on the PATH nor the absolute path of a program")
    raise MapdiffError("there is no compiler on the PATH, and CXX names none")


def _name(command: Sequence[str]) -> str:
    return " ".join([os.path.basename(command[0]), *command[1:]])


def _preprocess(
    command: Sequence[str], headers: Mapping[Language, Sequence[str]], path: Sequence[str], deadline: float
) -> dict[Language, ExternalHeaders | str]:
    """One run, with a result for at least one language. Its exit status is ignored: an `#error` spoils nothing."""
    # Clang refuses a standard of C++ for a text in C.
    arguments = [word for word in command if Language.CXX in headers or not re.match(r"-std=\w+\+\+", word)]
    arguments += ["-E", "-dI", "-dD", "-v"]
    environment = os.environ | {"LC_ALL": "C", "PATH": os.pathsep.join(path)}
    try:
        with tempfile.TemporaryDirectory(prefix="mapdiff-") as folder:
            for language, names in headers.items():
                probe = "".join(f"#if __has_include(<{name}>)\n#include <{name}>\n#endif\n" for name in names)
                Path(folder, f"probe.{language.value}").write_text(f"{_BEGIN}\n{probe}{_END}\n", encoding="ascii")
                arguments += ["-x", language.value, f"probe.{language.value}"]
            with running(arguments, cwd=folder, env=environment, stdin=DEVNULL, stdout=PIPE, stderr=PIPE) as process:
                streams = process.communicate(timeout=deadline - time.monotonic())
        output, log = (each.decode(errors="surrogateescape") for each in streams)
        results = _read_output(output, log)
    except TimeoutExpired:
        raise MapdiffError(f"{_name(command)} took more than {TIME_LIMIT} seconds") from None
    except OSError as error:
        raise MapdiffError(f"{_name(command)} could not be used ({error})") from None
    if not results:
        raise MapdiffError(f"{_name(command)} did not answer as GCC and Clang do{_complaint(log)}")
    return results


def _complaint(log: str) -> str:
    """The first error in the log, or else its last line."""
    lines = log.strip().splitlines()
    chosen = [line for line in lines if "error:" in line][:1] or lines[-1:]
    return f" ({chosen[0].strip()[:200]})" if chosen else ""


def _version(library: ExternalHeaders) -> str:
    """The compiler's family and version, as in ` (GCC 12.2.0)`. Clang goes first, as it has GCC's macros too."""
    for family, names in (
        ("Clang", ("__clang_major__", "__clang_minor__", "__clang_patchlevel__")),
        ("GCC", ("__GNUC__", "__GNUC_MINOR__", "__GNUC_PATCHLEVEL__")),
    ):
        if all(name in library.macros for name in names):
            return f" ({family} {'.'.join(library.macros[name] for name in names)})"
    return ""


def _read_output(text: str, log: str) -> dict[Language, ExternalHeaders | str]:
    """For each probe that the preprocessor began, the result, or else the header inside which it gave up."""
    starts: dict[Language, int] = {}
    for marker in _PROBE_FILE.finditer(text):
        starts.setdefault(Language(marker[1]), marker.start())
    ends = [*starts.values(), len(text)][1:]
    results: dict[Language, ExternalHeaders | str] = {}
    for (language, start), end, listed in zip(starts.items(), ends, _FOLDERS.findall(log), strict=False):
        preamble, _, body = text[start:end].partition(_BEGIN)
        headers, includes = _read_includes([os.path.realpath(line.strip()) for line in listed.splitlines()], body)
        if _END in body:
            lines = {file: len(Path(file).read_bytes().splitlines()) for file in includes}
            macros, header_macros = dict(_MACRO.findall(preamble)), frozenset(_MACRO_NAME.findall(body))
            results[language] = ExternalHeaders(headers, includes, lines, macros, header_macros)
        elif headers:
            results[language] = [*headers][-1]
    return results


def _read_includes(folders: Sequence[str], body: str) -> tuple[dict[str, str], dict[str, set[str]]]:
    """The file of each header that one probe includes, and the files that each file includes."""
    headers: dict[str, str] = {}
    includes: dict[str, set[str]] = {}
    real_folder, current = cache(os.path.realpath), ""

    def normal(path: str) -> str:
        folder, name = os.path.split(path.replace("\\\\", "\\").replace('\\"', '"'))
        return os.path.join(real_folder(folder), name)

    found = [*_INCLUDE_OR_MOVE.findall(body), ("",) * 5]
    for (directive, bracket, name, marked, _), (*_, entered, move) in pairwise(found):
        if not directive:
            current = normal(marked)
            continue
        if move == "1":
            includes.setdefault(file := normal(entered), set())
        else:  # No marker follows the include of a file that was read before and has a guard.
            paths = (normal(os.path.join(each, name)) for each in _searched(folders, directive, bracket, current))
            file = next((path for path in paths if path in includes), "")
        if file and current in includes:
            includes[current].add(file)
        elif file:
            headers[name] = file
    return headers, includes


def _searched(folders: Sequence[str], directive: str, bracket: str, includer: str) -> Sequence[str]:
    """The folders in which the compiler looks for an include."""
    if directive != "include_next":
        return [os.path.dirname(includer), *folders] if bracket == '"' else folders
    around = [folder for folder in folders if includer.startswith(folder + os.sep)]
    return folders[folders.index(max(around, key=len)) + 1 :] if around else folders
