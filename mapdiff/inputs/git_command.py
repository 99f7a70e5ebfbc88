"""Runs the git program."""

import os
import subprocess
from collections.abc import Iterable
from contextlib import AbstractContextManager

from mapdiff.errors import MapdiffError
from mapdiff.inputs.reading import as_text
from mapdiff.programs import Process, find_program, running

# Editors set these for the hooks that they start. With one of them, git would misread mapdiff's own pathspecs.
_PATHSPEC_SWITCHES = [f"GIT_{each}_PATHSPECS" for each in ("LITERAL", "GLOB", "NOGLOB", "ICASE")]


class GitCommand:
    """git, as it runs in one directory."""

    def __init__(self, directory: str = ".", *, trusted: bool = True) -> None:
        """Without `trusted`, git starts no file monitor and no fetch, for which a repository can name any program."""
        self._command = ["-C", directory, *(() if trusted else ("-c", "core.fsmonitor="))]
        self._environment = os.environ | dict.fromkeys(_PATHSPEC_SWITCHES, "0")
        if not trusted:
            self._environment["GIT_ALLOW_PROTOCOL"] = ""
        self.directory = directory

    def running(self, *arguments: str, stderr: int = subprocess.DEVNULL) -> AbstractContextManager[Process]:
        if not (git := find_program("git")):
            raise MapdiffError("cannot run git (not found); is it installed and on PATH?")
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": stderr}
        return running([git, *self._command, *arguments], keeps_terminal=True, env=self._environment, **pipes)

    def output(self, *arguments: str, statuses: tuple[int, ...] = (0,), given: bytes = b"") -> bytes:
        """What a git command writes, with `given` as its input. A failure raises with git's own first line."""
        try:
            with self.running(*arguments, stderr=subprocess.PIPE) as process:
                output, complaint = process.communicate(given)
        except OSError as error:
            raise MapdiffError(f"cannot run git ({error.strerror}); is it installed and on PATH?") from None
        if process.returncode not in statuses:
            first = as_text(complaint).strip().partition("\n")[0]
            raise MapdiffError("git: " + (first.removeprefix("fatal: ") or f"{arguments[0]} failed"))
        return output

    def run(self, *arguments: str, statuses: tuple[int, ...] = (0,), lines: Iterable[str] = (), end: str = "\n") -> str:
        """As `output`, in text and without the last newline. `lines` are the input, each followed by `end`."""
        given = os.fsencode("".join(line + end for line in lines))
        return as_text(self.output(*arguments, statuses=statuses, given=given)).removesuffix("\n")

    def ask(self, *arguments: str) -> str | None:
        """As `run`, for a question that may have no answer. None if git fails, or is not there."""
        try:
            return self.run(*arguments)
        except MapdiffError:
            return None
