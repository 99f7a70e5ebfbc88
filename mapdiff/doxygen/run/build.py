"""Copies two revisions into a temporary folder, runs Doxygen on both at once, and opens what it wrote."""

import contextlib
import os
import re
import shutil
import subprocess
import time
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from mapdiff.age import AGES, NEW, OLD
from mapdiff.cpp.suffixes import PROSE_SUFFIXES, is_code
from mapdiff.doxygen.run.doxyfile import BUILD_FOLDER, Doxyfile, adapted, read_doxyfile
from mapdiff.doxygen.run.warnings import new_warnings, read_warnings
from mapdiff.errors import MapdiffError, within
from mapdiff.inputs.copies import write_copies
from mapdiff.inputs.git import Sides
from mapdiff.inputs.on_disk import docs_of_folders
from mapdiff.inputs.origins import with_sources
from mapdiff.inputs.ranges import Range
from mapdiff.inputs.reading import os_errors
from mapdiff.inputs.repository import Repository
from mapdiff.inputs.revision import Origin, Revisions, some
from mapdiff.options import Progress
from mapdiff.programs import Process, Scratch, find_program
from mapdiff.report import DoxygenWarning

TIME_LIMIT = 3600
"""In seconds, for both runs together."""
_PASSED_ON = "LD_LIBRARY_PATH", "DYLD_LIBRARY_PATH", "SYSTEMROOT", "COMSPEC"
"""What a program needs in order to start. A Doxyfile can read any variable, so it gets no others."""


class _Side:
    """The folder in which one revision's docs are built."""

    def __init__(self, scratch: str, name: str, project: str) -> None:
        self.name, self._home = name, Path(scratch, name)
        # Paths and patterns in a Doxyfile may hold the name of the project's folder.
        self.top = str(self._home / project)
        self.output, self.log, self._errors = (self._home / each for each in (".docs", ".warnings", ".errors"))
        self.output.mkdir(parents=True)

    def start(self, program: str, doxyfile: Doxyfile, scratch: Scratch) -> Process:
        file, folder = self._home / ".Doxyfile", Path(self.top, doxyfile.start)
        folder.mkdir(parents=True, exist_ok=True)
        file.write_bytes(os.fsencode(adapted(doxyfile, self.top, str(self.output), str(self.log))))
        environment = {name: os.environ[name] for name in _PASSED_ON if name in os.environ}
        environment |= dict.fromkeys(("HOME", "TMPDIR", "TEMP"), str(self._home))
        environment["PATH"] = os.pathsep.join(filter(os.path.isabs, os.get_exec_path()))
        with open(self._errors, "wb") as errors, within(f"cannot run {program}"), os_errors():
            nothing = subprocess.DEVNULL
            return scratch.start(
                [program, str(file)], cwd=folder, env=environment, stdin=nothing, stdout=nothing, stderr=errors
            )

    def failure(self, what: str) -> MapdiffError:
        """An error with the last thing that Doxygen or a filter complained of."""
        lines = [line for line in (_text(self.log) + _text(self._errors)).splitlines() if line.strip()]
        last = [line for line in lines if "error" in line.lower()][-1:] or lines[-1:]
        aside = f" ({last[0].replace(self.top + os.sep, '').strip()[:200]})" if last else ""
        return MapdiffError(f"on the {self.name} side, {what}{aside}")

    def check(self, status: int) -> None:
        if status:
            raise self.failure(f"Doxygen {'was ended by signal' if status < 0 else 'exited with'} {abs(status)}")
        if "</doxygenindex>" not in self.index():  # It takes no notice when a write fails.
            raise self.failure("Doxygen did not finish its XML; if the disk is full, TMPDIR chooses another")

    def index(self) -> str:
        return _text(self.output / "xml/index.xml")


def _text(file: Path) -> str:
    return file.read_text("utf-8", "replace") if file.exists() else ""


def _lend_filters(doxyfile: Doxyfile, old: _Side, new: _Side) -> None:
    """Gives the old side those scripts of the new side's Doxyfile that came with it."""
    for word in (word for command in doxyfile.filters for word in command):
        lacking, script = (Path(side.top, doxyfile.start, word).resolve() for side in (old, new))
        if script.is_file() and not lacking.exists() and lacking.is_relative_to(old.top):
            lacking.parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(script, lacking)


def _doxyfiles(repository: Repository, given: str, sides: Sequence[_Side]) -> tuple[Doxyfile, Doxyfile, list[str]]:
    """Each side's Doxyfile, and a note if it is not its own. One that git does not have serves for both."""
    on_disk, checkout = os.path.join(repository.directory, given), repository.working_tree
    path = (repository.from_top(on_disk) if checkout else os.path.normpath(given)) or ""
    old, new = (file if os.path.isfile(file := os.path.join(side.top, path)) else None for side in sides)
    if not new and (old or not os.path.isfile(on_disk)):
        raise MapdiffError("the new side deletes this file" if old else "no such file")
    with within("on the new side") if old else contextlib.nullcontext():
        after = read_doxyfile(new or on_disk, sides[NEW].top, path or "Doxyfile", checkout)
    if not old:
        _lend_filters(after, *sides)
        return after, after, [f"both sides were built with {'the new' if new else 'the untracked'} {given}"]
    with within("on the old side"):
        before = read_doxyfile(old, sides[OLD].top, path, checkout)
    settings = before.settings, after.settings
    edited = {key for key in settings[OLD] | settings[NEW] if settings[OLD].get(key) != settings[NEW].get(key)}
    return before, after, [f"{given} also changed, in {some(edited)}"] if edited else []


def _wait(runs: dict[_Side, Process], progress: Progress) -> None:
    """Returns when all have succeeded, and raises as soon as one has failed."""
    started, running = time.monotonic(), dict(runs)
    while running:
        for side, process in list(running.items()):
            with contextlib.suppress(subprocess.TimeoutExpired):
                side.check(process.wait(0.05))
                del running[side]
        seconds = time.monotonic() - started
        if running and seconds > TIME_LIMIT:
            raise next(iter(running)).failure(f"Doxygen passed its time limit of {TIME_LIMIT // 60} minutes")
        progress(f"building the docs for {seconds:.0f} s", len(runs) - len(running), len(runs))


def _check_content(sides: Sequence[_Side], doxyfile: Doxyfile, submodules: Sequence[str]) -> list[str]:
    """Raises if there is nothing to compare, which must not pass for "no change". Returns notes on what is missing."""
    new, settings = sides[NEW], doxyfile.settings
    inputs = {path: Path(new.top, doxyfile.start, path).resolve() for path in settings.get("INPUT") or ["."]}
    missing = {path for path, place in inputs.items() if not place.exists() and BUILD_FOLDER not in path}
    if 'kind="file"' not in new.index() or not any(place.is_relative_to(new.top) for place in inputs.values()):
        raise MapdiffError(f"INPUT = {some(inputs)} finds no file of the new side, from the folder {doxyfile.start}")
    if not any(re.search(r'kind="(?!file|dir)', side.index()) for side in sides):
        raise new.failure("Doxygen found nothing to document in the files of INPUT")
    notes = [f"not built: INPUT has {some(missing)}, which git does not have"] if missing else []
    if any(BUILD_FOLDER in path for path in inputs):
        notes.append("not built: what INPUT takes from the project's build folder")
    if lacking := [path for path in submodules if any(map(Path(new.top, path).is_relative_to, inputs.values()))]:
        notes.append(f"not built: the submodules {some(lacking)}, for which this clone lacks a side's commit")
    if settings.get("HAVE_DOT") == ["YES"] and not find_program("dot"):
        notes.append("no graphs were drawn, since Graphviz's dot is not on the PATH")
    return notes


@contextlib.contextmanager
def build_docs(
    repository: Repository, commits: Range, doxyfile: str, *, staged: bool, progress: Progress
) -> Iterator[tuple[Revisions, Sequence[DoxygenWarning]]]:
    """Builds both sides, and gives their docs and the new warnings. When the block is left, nothing remains on disk."""
    if not (program := find_program("doxygen")):
        raise MapdiffError("--doxyfile needs Doxygen, which is not on the PATH")
    trees = Sides(repository, commits, staged=staged).trees
    with Scratch() as scratch:
        project = os.path.basename(repository.working_tree or "") or "project"
        sides = [_Side(scratch.folder, name, project) for name in ("old", "new")]
        tops = [side.top for side in sides]
        # Removing the files takes as long as comparing them, so threads share it. `Scratch` removes what they leave.
        threads = scratch.enter_context(ThreadPoolExecutor())
        scratch.callback(threads.map, shutil.rmtree, [side.output / each for side in sides for each in ("html", "xml")])
        submodules = write_copies(repository, trees, tops, lambda path: is_code(path) or path.endswith(PROSE_SUFFIXES))
        with within(doxyfile):
            before, after, notes = _doxyfiles(repository, doxyfile, sides)
            # A signal interrupts only the main thread, so none can come between starting a program and recording it.
            started = threads.map(lambda side, file: side.start(program, file, scratch), sides, (before, after))
            _wait(dict(zip(sides, started, strict=True)), progress)
            notes += _check_content(sides, after, submodules)
        warnings = new_warnings(*(read_warnings(_text(side.log), side.top) for side in sides))
        threads.map(shutil.rmtree, tops)
        docs = docs_of_folders(str(sides[OLD].output), str(sides[NEW].output))
        origins = (Origin(trees[age], commits.sides[age] or ".", is_named=True) for age in AGES)
        yield with_sources(docs._replace(new_prefix=str, notes=tuple(notes)), *origins), warnings
