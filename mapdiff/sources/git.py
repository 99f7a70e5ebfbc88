"""Two commits, or a commit and the working tree. Paths are relative to the top of the repository."""

import os
import re
from collections.abc import Collection, Sequence

from mapdiff.errors import MapdiffError
from mapdiff.sources.files import bytes_differ, read_inside
from mapdiff.sources.repository import Repository
from mapdiff.sources.revision import SUFFIXES, Content, Revisions

_SHALLOW = "this clone is shallow, so fetch more history (git fetch --unshallow, or fetch-depth: 0)"


class Commit:
    def __init__(self, repository: Repository, commit: str, pathspecs: Sequence[str]) -> None:
        self._repository = repository
        self.blobs: dict[str, str] = {}
        for entry in repository.run("ls-tree", "-r", "-z", "--full-tree", commit).split("\0"):
            # The modes of regular files start with 100; links and submodules hold no map.
            if entry.startswith("100") and entry.endswith(SUFFIXES):
                about, _, path = entry.partition("\t")
                self.blobs[path] = about.rpartition(" ")[2]
        self.selected: list[str] = []
        self._paths: Collection[str] = self.blobs.keys()
        if pathspecs:
            # ls-tree knows no globs, so the selection is a diff against the empty tree.
            empty = repository.run("hash-object", "-t", "tree", "--stdin")
            self.selected = _names(
                repository.run("diff-tree", "-r", "-z", "--name-only", empty, commit, "--", *pathspecs)
            )
            self._paths = self.blobs.keys() & self.selected

    def paths(self) -> Collection[str]:
        return self._paths

    def has(self, path: str) -> bool:
        return path in self.blobs

    def read(self, path: str) -> Content:
        data = self._repository.blob(self.blobs[path])
        if data is None:
            raise MapdiffError(f"git cannot supply its blob {self.blobs[path][:12]}")
        return Content(data)


class WorkingTree:
    """Tracked files, and new ones that are not ignored, since a docs build makes maps that nobody has added yet."""

    def __init__(self, repository: Repository, pathspecs: Sequence[str]) -> None:
        self._top = repository.run("rev-parse", "--show-toplevel")
        listing = ("ls-files", "-z", "--full-name", "--cached", "--others", "--exclude-standard", "--")
        self._files = {
            path
            for path in _names(repository.run(*listing, ":/"))
            if path.endswith(SUFFIXES) and os.path.isfile(full := f"{self._top}/{path}") and not os.path.islink(full)
        }
        self.selected = _names(repository.run(*listing, *pathspecs)) if pathspecs else []
        self._paths = self._files.intersection(self.selected) if pathspecs else self._files

    def paths(self) -> Collection[str]:
        return self._paths

    def has(self, path: str) -> bool:
        return path in self._files

    def read(self, path: str) -> Content:
        return Content(read_inside(self._top, path))


def _names(output: str) -> list[str]:
    return output.split("\0")[:-1]


def _failure(repository: Repository, message: str) -> MapdiffError:
    return MapdiffError(f"{message}; {_SHALLOW}" if repository.is_shallow() else message)


def _resolve(repository: Repository, revision: str) -> str:
    if commit := repository.commit(revision):
        return commit
    raise _failure(repository, f"{revision}: no such revision")


def _merge_base(repository: Repository, span: str, old: str, new: str) -> str:
    try:
        return repository.run("merge-base", old, new)
    except MapdiffError:
        raise _failure(repository, f"{span}: the two revisions have no common ancestor") from None


def from_git(repository: Repository, span: str, pathspecs: Sequence[str]) -> Revisions:
    """`A..B`, `A...B` (from their merge base), or `A` against the working tree."""
    bare = repository.run("rev-parse", "--is-bare-repository") == "true"
    first, *rest = re.split(r"(\.\.\.?)", span, maxsplit=1)
    start = _resolve(repository, first or "HEAD")
    new: Commit | WorkingTree
    if rest:
        end = _resolve(repository, rest[1] or "HEAD")
        old = Commit(repository, _merge_base(repository, span, start, end) if rest[0] == "..." else start, pathspecs)
        new = commit = Commit(repository, end, pathspecs)
        revisions = Revisions(old, new, lambda path: old.blobs[path] != commit.blobs[path])
    elif bare:
        raise MapdiffError(f"{span}: a bare repository has no working tree; give a range such as {span}~1..{span}")
    else:
        old = Commit(repository, start, pathspecs)
        new = WorkingTree(repository, pathspecs)
        touched = set(_names(repository.run("diff-index", "-z", "--name-only", start, "--")))
        revisions = Revisions(old, new, lambda path: path in touched and bytes_differ(old, new, path))
    if pathspecs and not old.selected and not new.selected:
        raise MapdiffError(f"{' '.join(pathspecs)}: no such path in either revision")
    return revisions
