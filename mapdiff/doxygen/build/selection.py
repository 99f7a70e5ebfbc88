"""Which files of two source trees are built."""

from collections.abc import Collection, Iterable
from typing import NamedTuple

from mapdiff.doxygen.build.languages import is_source
from mapdiff.errors import MapdiffError
from mapdiff.inputs.revision import SourceTree
from mapdiff.options import BuildSettings, matcher


class Selection:
    """A source tree of only the files to build, held in memory, since a working tree may change meanwhile."""

    def __init__(self, whole: SourceTree, files: dict[str, bytes]) -> None:
        self.whole = whole
        self._files = files

    def paths(self) -> Collection[str]:
        return self._files.keys()

    def read(self, path: str) -> bytes:
        return self._files[path]

    def prefetch(self, paths: Iterable[str]) -> None:
        """All are read already."""


class Selected(NamedTuple):
    old: Selection
    new: Selection
    unreadable: tuple[tuple[str, str], ...]
    """Files that are left out of both sides, each with the cause."""
    notes: tuple[str, ...]


def folder_prefix(folder: str) -> str:
    """A path of the config as the start of the paths below it: `./src/` gives `src/`, and `.` nothing."""
    return "".join(f"{part}/" for part in folder.split("/") if part not in ("", "."))


def _is_below(path: str, prefix: str) -> bool:
    """Not by way of a hidden folder, since those hold the files of tools, such as a virtual environment."""
    return f"{path}/".startswith(prefix) and "/." not in f"/{path[len(prefix) :]}"


def _chosen(tree: SourceTree, settings: BuildSettings) -> list[str]:
    inputs = [folder_prefix(each) for each in settings.input or ["."]]
    excluded = matcher(settings.exclude)
    return sorted(
        path
        for path in tree.paths()
        if is_source(path) and any(_is_below(path, prefix) for prefix in inputs) and not excluded(path)
    )


def _read(tree: SourceTree, paths: list[str], failures: dict[str, str]) -> dict[str, bytes]:
    tree.prefetch(paths)
    files = {}
    for path in paths:
        try:
            files[path] = tree.read(path)
        except MapdiffError as error:
            failures[path] = str(error)
    return files


def select(old: SourceTree, new: SourceTree, settings: BuildSettings) -> Selected:
    chosen = [_chosen(tree, settings) for tree in (old, new)]
    if not any(chosen):
        narrowed = settings.input or settings.exclude
        advice = "check input and exclude under [build]" if narrowed else "give the folders or paths that hold the code"
        raise MapdiffError(f"no source files that Doxygen reads in either revision; {advice}")
    failures: dict[str, str] = {}
    files = [_read(tree, paths, failures) for tree, paths in zip((old, new), chosen, strict=True)]
    for path in failures:  # Left on one side only, the file would pass for new or deleted.
        for side in files:
            side.pop(path, None)
    notes = tuple(
        f"The input {folder} of [build] holds no source file in either revision."
        for folder in settings.input
        if not any(_is_below(path, folder_prefix(folder)) for paths in chosen for path in paths)
    )
    return Selected(Selection(old, files[0]), Selection(new, files[1]), tuple(sorted(failures.items())), notes)
