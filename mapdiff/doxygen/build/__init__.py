"""`--build`: runs Doxygen on two source trees, in a temporary folder, and gives their XML as two revisions."""

import contextlib
import os
import tempfile
from collections.abc import Iterator

from mapdiff.doxygen.build import doxygen, layout
from mapdiff.doxygen.build.copy import write_copy
from mapdiff.doxygen.build.selection import Selection, select
from mapdiff.errors import MapdiffError
from mapdiff.inputs.reading import cause, read_file
from mapdiff.inputs.revision import Content, InMemory, Revision, Revisions, SourceTree, bytes_differ
from mapdiff.options import BuildSettings, Progress

_EMPTY_PROJECT = {"xml/index.xml": b"<doxygenindex/>"}


@contextlib.contextmanager
def open_build(
    old: SourceTree, new: SourceTree, settings: BuildSettings, progress: Progress | None = None
) -> Iterator[Revisions]:
    """The XML lies under `xml/`, and `sources` has the files that it is of. A side without any is an empty project."""
    program = doxygen.find()
    config = doxygen.config(settings.predefined)
    selected = select(old, new, settings)
    sides = {"old": selected.old, "new": selected.new}
    with tempfile.TemporaryDirectory(prefix="mapdiff-") as scratch:
        with contextlib.ExitStack() as running:
            runs = []
            for name, side in sides.items():
                if side.paths():
                    folder = os.path.join(scratch, name)
                    _copy(side, folder, settings, progress)
                    runs.append(running.enter_context(doxygen.Run(program, config, folder, len(side.paths()))))
            doxygen.wait(runs, progress)
        before, after = (_output(os.path.join(scratch, name), side) for name, side in sides.items())
        yield Revisions(
            before,
            after,
            lambda path: bytes_differ(before, after, path),
            unreadable=selected.unreadable,
            sources=(selected.old, selected.new),
            built=True,
            notes=selected.notes,
        )


def _copy(side: Selection, folder: str, settings: BuildSettings, progress: Progress | None) -> None:
    try:
        write_copy(side, folder, settings, progress)
    except OSError as error:
        raise MapdiffError(
            f"cannot write {error.filename or folder}: {cause(error)}; TMPDIR chooses another folder"
        ) from None


class _Output:
    """The XML that Doxygen wrote in a folder."""

    def __init__(self, folder: str) -> None:
        self._folder = folder
        self._paths = {f"{layout.XML}/{name}" for name in os.listdir(os.path.join(folder, layout.XML))}

    def paths(self) -> set[str]:
        return self._paths

    def has(self, path: str) -> bool:
        return path in self._paths

    def read(self, path: str) -> Content:
        return Content(read_file(os.path.join(self._folder, path)))


def _output(folder: str, side: Selection) -> Revision:
    return _Output(folder) if side.paths() else InMemory(_EMPTY_PROJECT)
