"""Writes the files of two revisions into folders, for Doxygen or for `--split`. Nothing lands outside those folders."""

import contextlib
import os
import re
from collections.abc import Callable, Sequence

from mapdiff.errors import MapdiffError
from mapdiff.inputs.git_files import GitTree, commit_tree
from mapdiff.inputs.reading import is_inside, os_errors
from mapdiff.inputs.repository import Repository
from mapdiff.inputs.revision import Revision, Revisions, is_map

PARTIAL_SUFFIX = ".partial"
# git refuses to check out such a path, but a commit or a patch can be made to hold it.
_UNSAFE = re.compile(r"(?i)(^|/)(\.{0,2}|\.git)(/|$)|\0" + (r"|[\\:]" if os.name == "nt" else ""))


def _checked(path: str) -> str:
    if _UNSAFE.search(path):
        raise MapdiffError(f"{path}: a path that git would not check out")
    return path


def _place(top: str, path: str) -> str:
    """Where a path is to go. Its folder is made, unless an earlier link leads that out of `top`."""
    folder = os.path.dirname(place := os.path.join(top, _checked(path)))
    if not is_inside(top, folder):
        raise MapdiffError(f"{path}: it lies behind a symbolic link")
    os.makedirs(folder, exist_ok=True)
    return place


def _write(tree: GitTree, top: str, is_needed: Callable[[str], bool]) -> None:
    """Writes the files, executable since any may be a filter. `top` is new, so no write can follow a link."""
    os.makedirs(top)
    for folder in {os.path.dirname(_checked(path)) for path in tree.paths()}:
        os.makedirs(os.path.join(top, folder), exist_ok=True)
    for path, data in tree.read_all(tree.paths()):
        if isinstance(data, bytes):
            with open(os.path.join(top, path), "wb", opener=lambda name, flags: os.open(name, flags, 0o700)) as file:
                file.write(data)
        elif is_needed(path):
            raise MapdiffError(f"{path}: {data}")


def _link(tree: GitTree, top: str) -> None:
    """Makes the links that stay inside. One can lead out through another, so all are made before any is judged."""
    links = []
    for path, target in tree.links().items():
        with contextlib.suppress(OSError):  # Windows allows links only to some users.
            os.symlink(target, place := _place(top, path))
            links.append(place)
    for place in [each for each in links if not is_inside(top, each)]:
        os.unlink(place)


def write_copies(
    repository: Repository, trees: Sequence[GitTree], tops: Sequence[str], is_needed: Callable[[str], bool]
) -> list[str]:
    """Writes each tree below its top, and returns the submodules that had to be left out.

    Raises if a file that `is_needed` cannot be read.
    """
    for tree, top in zip(trees, tops, strict=True):
        _write(tree, top, is_needed)
    left_out = []
    submodules = [tree.listing().submodules for tree in trees]
    for path in sorted({path for each in submodules for path in each}):
        having = {top: each[path] or "HEAD" for top, each in zip(tops, submodules, strict=True) if path in each}
        with Repository(os.path.join(repository.working_tree or repository.directory, path)) as inner:
            # A submodule that only one side's copy had would pass for new or deleted.
            if inner.working_tree == repository.working_tree or not all(map(inner.commit, having.values())):
                left_out.append(path)
                continue
            places = [_place(top, path) for top in having]
            nested = write_copies(inner, [commit_tree(inner, commit) for commit in having.values()], places, is_needed)
            left_out += (f"{path}/{each}" for each in nested)
    for tree, top in zip(trees, tops, strict=True):
        _link(tree, top)
    return left_out


def _write_map(revision: Revision, path: str, top: str) -> bool:
    """Writes a map below `top`, even if its path is absolute. Returns whether it is partial."""
    if _UNSAFE.search(below := re.sub(r"(?<![^/])\.?/", "", path)):
        raise MapdiffError("its path leads out of the directory, so it was not written")
    content = revision.read(path)
    with open(_place(top, below + PARTIAL_SUFFIX if content.partial else below), "xb") as file:
        file.write(content.data)
    return content.partial


def split(revisions: Revisions, directory: str) -> tuple[int, int, list[str]]:
    """Writes the maps under `old` and `new`. Returns how many were whole and partial, and the errors."""
    tops = [os.path.join(directory, side) for side in ("old", "new")]
    for top in tops:  # Fresh directories hold no link that a path could follow, and no map of some other patch.
        if os.path.islink(top) or (os.path.isdir(top) and os.listdir(top)):
            raise MapdiffError(f"{top}: already exists and is not an empty directory")
        os.makedirs(top, exist_ok=True)
    partial, errors = [], set()
    for revision, top in zip(revisions.sides, tops, strict=True):
        for path in filter(is_map, revision.paths()):
            try:
                with os_errors():
                    partial.append(_write_map(revision, path, top))
            except MapdiffError as error:
                errors.add(f"{path}: {error}")
    return partial.count(False), partial.count(True), sorted(errors)
