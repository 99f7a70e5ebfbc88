"""The Doxygen program: finding it, and running it."""

import contextlib
import os
import re
import subprocess
import time
from collections.abc import Sequence
from typing import Self

from mapdiff.doxygen.build.copy import INPUT
from mapdiff.doxygen.build.janitor import Watch
from mapdiff.doxygen.build.settings import XML
from mapdiff.inputs.reading import cause
from mapdiff.options import Progress
from mapdiff.programs import find_program

_OLDEST = (1, 9, 1)
LEAST_SECONDS, SECONDS_PER_MEGABYTE = 30, 60
"""The time limit of one run. Doxygen usually needs a few seconds for each megabyte of its input."""
# What a program needs in order to start. Doxygen itself uses none of them.
_PASSED_ON = ("LD_LIBRARY_PATH", "DYLD_LIBRARY_PATH", "SYSTEMROOT")
# Doxygen logs these once for each file: the first as it reads the file, the second as it looks for calls.
_STEPS = (b"\nParsing file ", b"\nParsing code for file ", b"\nGenerating code for file ")
_FILE_IN_LOG = re.compile(rf"(?:Preprocessing|Reading|file) (?:.*/{INPUT}/)?(\S+?)\.\.\.\s*\Z")


class DoxygenError(Exception):
    """Its text says what Doxygen did, as in `wrote no XML`."""

    def __init__(self, text: str, copy_name: str | None = None) -> None:
        super().__init__(text)
        self.copy_name = copy_name
        """The file that it was working on, if its log tells."""


def _environment() -> dict[str, str]:
    """A relative entry of PATH could name a folder of the repository."""
    search_path = os.pathsep.join(filter(os.path.isabs, os.get_exec_path()))
    return {name: os.environ[name] for name in _PASSED_ON if name in os.environ} | {"PATH": search_path}


def find() -> str:
    """The path of a Doxygen that is new enough."""
    if not (program := find_program("doxygen")):
        raise DoxygenError("is not on the PATH")
    try:
        done = subprocess.run(
            [program, "--version"],
            stdin=subprocess.DEVNULL,
            capture_output=True,
            env=_environment(),
            timeout=LEAST_SECONDS,
        )
    except OSError as error:
        raise DoxygenError(f"at {program} cannot be run: {cause(error)}") from None
    except subprocess.TimeoutExpired:
        raise DoxygenError(f"at {program} does not tell its version") from None
    version = re.match(rb"(\d+)\.(\d+)\.(\d+)", done.stdout)
    if done.returncode or not version:
        raise DoxygenError(f"at {program} does not tell its version{_last_line(done.stdout + done.stderr)}")
    if tuple(map(int, version.groups())) < _OLDEST:
        raise DoxygenError(f"at {program} is version {version[0].decode()}, which is too old")
    return program


def _last_line(output: bytes) -> str:
    lines = output.decode(errors="replace").strip().splitlines()
    return f" ({lines[-1].strip()[:200]})" if lines else ""


class Run:
    """Doxygen at work in a folder that has its Doxyfile. Use it as a context manager, which ends the process."""

    def __init__(self, program: str, folder: str, files: int, size: int) -> None:
        self._program, self._folder, self.files = program, folder, files
        self._seconds = LEAST_SECONDS + SECONDS_PER_MEGABYTE * size / 1e6

    def _path(self, name: str) -> str:
        return os.path.join(self._folder, name)

    def __enter__(self) -> Self:
        environment = _environment() | dict.fromkeys(("HOME", "TMPDIR", "TEMP"), self._folder)
        self._deadline = time.monotonic() + self._seconds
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

    def _end_of(self, name: str, size: int = 2000) -> bytes:
        with open(self._path(name), "rb") as file:
            file.seek(max(0, os.fstat(file.fileno()).st_size - size))
            return file.read()

    def files_done(self) -> int:
        return min(self.files, sum(map(self._end_of("log", 1 << 24).count, _STEPS)) // 2)

    def has_succeeded(self) -> bool:
        """False while it is at work. Raises DoxygenError if it has failed, or is out of time."""
        status = self.process.poll()
        if status is None and time.monotonic() < self._deadline:
            return False
        if status is None:
            how = f"passed its time limit of {self._seconds:.0f} s"
        elif status:
            how = f"was ended by signal {-status}" if status < 0 else f"exited with {status}"
        elif not os.path.isfile(self._path(f"{XML}/index.xml")):
            how = "wrote no XML"
        elif not self._is_xml_whole():
            how = "left its XML unfinished, as on a full disk; TMPDIR chooses another folder"
        else:
            return True
        file = _FILE_IN_LOG.search(self._end_of("log").decode(errors="replace"))
        raise DoxygenError(how + _last_line(self._end_of("errors")), file[1] if file else None)

    def _is_xml_whole(self) -> bool:
        """Doxygen takes no notice when a write fails."""
        names = (name for name in os.listdir(self._path(XML)) if name.endswith(".xml") and name != "Doxyfile.xml")
        return all(b"</doxygen" in self._end_of(f"{XML}/{name}", 30) for name in names)


def wait(runs: Sequence[Run], watch: Watch, progress: Progress) -> None:
    """Returns when all have succeeded, and raises as soon as one has failed."""
    running = runs
    while running := [run for run in running if not run.has_succeeded()]:
        watch(run.process.pid for run in running)
        progress("running Doxygen", sum(run.files_done() for run in runs), sum(run.files for run in runs))
        _wait_briefly(running[0].process)


def _wait_briefly(process: "subprocess.Popen[bytes]") -> None:
    """Python polls ever more slowly within one timeout, so short ones notice the end sooner."""
    for _ in range(20):
        with contextlib.suppress(subprocess.TimeoutExpired):
            process.wait(0.01)
            return
