"""Runs Doxygen on both revisions, and again without each file that it fails on."""

import contextlib
import os
import shutil
import time
from collections.abc import Sequence

from mapdiff.age import AGES, Age
from mapdiff.doxygen.build import doxygen
from mapdiff.doxygen.build.copy import INPUT, Copies, write
from mapdiff.doxygen.build.doxygen import DoxygenError
from mapdiff.doxygen.build.janitor import Watch
from mapdiff.inputs.reading import cause
from mapdiff.options import Progress

_MOST_FAILURES = 8
_SEARCH_SECONDS = 60
"""How long one search for the file at fault may go on, where Doxygen's log does not name it."""


class Attempts:
    def __init__(self, program: str, config: str, copies: Copies, scratch: tuple[str, Watch], progress: Progress):
        self._program, self._config, self._copies, self._progress = program, config, copies, progress
        self._scratch, self._watch = scratch
        self.failures: dict[str, str] = {}
        """The files that were left out, each with what Doxygen did."""

    def folder(self, age: Age) -> str:
        return os.path.join(self._scratch, age.name.lower())

    def run(self, changed: Sequence[str]) -> bool:
        """Whether the folders now have XML of some of these files."""
        while paths := [path for path in changed if path not in self.failures]:
            paths = self._copies.with_headers(paths, self.failures)
            if not (error := self._attempt(paths)):
                return True
            at_fault = self._at_fault(paths, error) if len(self.failures) < _MOST_FAILURES else None
            for path in [at_fault] if at_fault else changed:
                self.failures.setdefault(path, str(error))
        return False

    def _at_fault(self, paths: Sequence[str], error: DoxygenError) -> str | None:
        """By the log, or else by halving. None if no file fails by itself."""
        if named := [path for path in paths if self._copies.names[path] == error.copy_name]:
            return named[0]
        deadline = time.monotonic() + _SEARCH_SECONDS
        while len(paths) > 1:
            halves = paths[: len(paths) // 2], paths[len(paths) // 2 :]
            if not (
                paths := next((each for each in halves if time.monotonic() < deadline and self._attempt(each)), ())
            ):
                return None
        return paths[0]

    def _attempt(self, paths: Sequence[str]) -> DoxygenError | None:
        try:
            with contextlib.ExitStack() as running:
                running.callback(self._watch, ())
                runs = []
                for run in filter(None, [self._prepare(age, paths) for age in AGES]):
                    runs.append(running.enter_context(run))
                    self._watch(each.process.pid for each in runs)
                doxygen.wait(runs, self._watch, self._progress)
        except OSError as error:
            return DoxygenError(f"could not work in {self._scratch}: {cause(error)}; TMPDIR chooses another folder")
        except DoxygenError as error:
            return error
        return None

    def _prepare(self, age: Age, paths: Sequence[str]) -> doxygen.Run | None:
        """None if the revision has none of the files."""
        shutil.rmtree(self.folder(age), ignore_errors=True)
        if not (texts := self._copies.texts(age, paths)):
            return None
        write(self.folder(age), texts | {"Doxyfile": self._config})
        files = sum(name.startswith(INPUT) for name in texts)
        return doxygen.Run(self._program, self.folder(age), files, sum(map(len, texts.values())))
