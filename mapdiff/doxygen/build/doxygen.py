"""The Doxygen program: finding it, its settings, and running it."""

import contextlib
import os
import re
import shutil
import subprocess
from collections.abc import Sequence
from typing import Self

from mapdiff.doxygen.build import languages, layout
from mapdiff.doxygen.build.text import OBJECTIVE_C_WORDS
from mapdiff.errors import MapdiffError
from mapdiff.inputs.reading import cause
from mapdiff.options import Progress

_OLDEST = (1, 9, 1)
_INSTALL = "install Doxygen 1.9.1 or later with apt, Homebrew, Chocolatey or conda"
# What a program needs in order to start. Doxygen itself uses none of them.
_PASSED_ON = ("LD_LIBRARY_PATH", "DYLD_LIBRARY_PATH", "SYSTEMROOT")
_ALWAYS_DEFINED = ("__attribute__(x)=", "__declspec(x)=")
_DEFINITION = re.compile(r"([A-Za-z_]\w*)(?:\([\w, .]*\))?(?::?=[^\\@$]*)?", re.ASCII)
# Doxygen logs these once for each file: the first as it reads the file, the second as it looks for calls.
_STEPS = (b"\nParsing file ", b"\nParsing code for file ", b"\nGenerating code for file ")

_SETTINGS = f"""
INPUT = {layout.INPUT}
STRIP_FROM_PATH = {layout.INPUT}
INCLUDE_PATH = {layout.HEADERS}
RECURSIVE = YES
FILE_PATTERNS = *
EXTENSION_MAPPING = {" ".join(f"{suffix[1:]}=C++" for suffix in sorted(languages.C_SUFFIXES - {".m", ".mm"}))}
MACRO_EXPANSION = YES
LOOKUP_CACHE_SIZE = 4

EXTRACT_ALL = YES
EXTRACT_PRIVATE = YES
EXTRACT_PACKAGE = YES
EXTRACT_STATIC = YES
EXTRACT_LOCAL_METHODS = YES
EXTRACT_ANON_NSPACES = YES
REFERENCES_RELATION = YES

JAVADOC_AUTOBRIEF = YES
QT_AUTOBRIEF = YES
INHERIT_DOCS = NO
MARKDOWN_SUPPORT = NO
AUTOLINK_SUPPORT = NO

GENERATE_XML = YES
XML_OUTPUT = {layout.XML}
XML_PROGRAMLISTING = NO
CASE_SENSE_NAMES = NO
GENERATE_HTML = NO
GENERATE_LATEX = NO
HAVE_DOT = NO
WARNINGS = NO
WARN_IF_UNDOCUMENTED = NO
WARN_IF_DOC_ERROR = NO
"""


def _search_path() -> str:
    """A relative entry of PATH could name a folder of the repository."""
    return os.pathsep.join(filter(os.path.isabs, os.get_exec_path()))


def _environment() -> dict[str, str]:
    return {name: os.environ[name] for name in _PASSED_ON if name in os.environ} | {"PATH": _search_path()}


def find() -> str:
    """The path of a Doxygen that is new enough."""
    program = shutil.which("doxygen", path=_search_path())
    if not program or not os.path.isabs(program):  # Windows looks in the working folder first.
        raise MapdiffError(f"--build needs doxygen, which is not on the PATH; {_INSTALL}")
    try:
        done = subprocess.run([program, "--version"], stdin=subprocess.DEVNULL, capture_output=True, env=_environment())
    except OSError as error:
        raise MapdiffError(f"cannot run {program}: {cause(error)}; {_INSTALL}") from None
    version = re.match(rb"(\d+)\.(\d+)\.(\d+)", done.stdout)
    if done.returncode or not version:
        raise MapdiffError(f"{program} does not tell its version{_last_line(done.stdout + done.stderr)}; {_INSTALL}")
    if tuple(map(int, version.groups())) < _OLDEST:
        raise MapdiffError(f"{program} is version {version[0].decode()}, which is too old; {_INSTALL}")
    return program


def config(predefined: Sequence[str]) -> str:
    """The whole Doxyfile. The macros are all that it takes from outside."""
    for definition in predefined:
        found = _DEFINITION.fullmatch(definition)
        if not found or not definition.isprintable():
            raise MapdiffError(
                f"predefined under [build]: {definition!r} is not NAME, NAME=VALUE or NAME(ARGUMENTS)=VALUE "
                "on one line, without \\, @ or $"
            )
        if found[1] in OBJECTIVE_C_WORDS:
            raise MapdiffError(f"predefined under [build]: {found[1]} is a keyword, and cannot be a macro")
    quoted = ('"' + definition.replace('"', '\\"') + '"' for definition in (*_ALWAYS_DEFINED, *predefined))
    return f"{_SETTINGS}PREDEFINED = {' '.join(quoted)}\n"


def _last_line(output: bytes) -> str:
    lines = output.decode(errors="replace").strip().splitlines()
    return f" ({lines[-1].strip()[:200]})" if lines else ""


class Run:
    """Doxygen at work in a folder. Use it as a context manager, which ends the process."""

    def __init__(self, program: str, config: str, folder: str, files: int) -> None:
        self._program, self._folder, self.files = program, folder, files
        with open(self._path("Doxyfile"), "w", encoding="utf-8") as file:
            file.write(config)

    def _path(self, name: str) -> str:
        return os.path.join(self._folder, name)

    def __enter__(self) -> Self:
        environment = _environment() | dict.fromkeys(("HOME", "TMPDIR", "TEMP"), self._folder)
        with open(self._path("log"), "wb") as log, open(self._path("errors"), "wb") as errors:
            self.process = subprocess.Popen(
                [self._program, "Doxyfile"],
                cwd=self._folder,
                env=environment,
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=errors,
            )
        return self

    def __exit__(self, *_: object) -> None:
        self.process.kill()
        self.process.wait()

    def _read(self, name: str) -> bytes:
        with open(self._path(name), "rb") as file:
            return file.read()

    def files_done(self) -> int:
        return min(self.files, sum(map(self._read("log").count, _STEPS)) // 2)

    def check(self) -> None:
        """Raises if Doxygen has ended without a result."""
        status = self.process.poll()
        if status is None or (status == 0 and os.path.isfile(self._path(f"{layout.XML}/index.xml"))):
            return
        how = f"was ended by signal {-status}" if status < 0 else f"exited with {status}" if status else "wrote no XML"
        raise MapdiffError(
            f"Doxygen {how} on the {os.path.basename(self._folder)} revision{_last_line(self._read('errors'))}; "
            "try another version of it, or leave files out with exclude under [build]"
        )


def wait(runs: Sequence[Run], progress: Progress | None) -> None:
    """Returns when all have succeeded, and raises as soon as one has failed."""
    while True:
        running = [run for run in runs if run.process.poll() is None]
        for run in runs:
            run.check()
        if not running:
            return
        if progress:
            progress("running Doxygen", sum(run.files_done() for run in runs), sum(run.files for run in runs))
        _wait_briefly(running[0].process)


def _wait_briefly(process: "subprocess.Popen[bytes]") -> None:
    """Python polls ever more slowly within one timeout, so short ones notice the end sooner."""
    for _ in range(20):
        with contextlib.suppress(subprocess.TimeoutExpired):
            process.wait(0.01)
            return
