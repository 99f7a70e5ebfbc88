"""The files below a folder on disk. No symbolic link is followed out of it."""

import functools
import os
import posixpath
from collections.abc import Collection, Iterable, Iterator, Mapping
from typing import NamedTuple

from mapdiff.errors import MapdiffError
from mapdiff.inputs.reading import cause, is_lfs_pointer, read_file, read_inside
from mapdiff.inputs.revision import UNKNOWN, has_docs_suffix, read_each

_JUNCTION_TAG = 0xA0000003


class FolderEntries(NamedTuple):
    """What a folder holds, by path below it."""

    files: set[str]
    """Regular files."""
    others: set[str]
    """Links to files inside the folder, and anything else that is named like a map or page and cannot be one."""
    inner_links: dict[str, str]
    """Links that stay inside the folder, each with its target. None to a folder is followed, so there are no loops."""
    outer_links: set[str]
    """Links that lead out of the folder."""
    unreadable: dict[str, str]
    """Folders that could not be listed, each with the cause."""

    @staticmethod
    def empty() -> "FolderEntries":
        return FolderEntries(set(), set(), {}, set(), {})


def _is_junction(entry: os.DirEntry[str]) -> bool:
    """Windows has a second kind of link to a folder, which Python does not call symbolic."""
    return getattr(entry.stat(follow_symlinks=False), "st_reparse_tag", None) == _JUNCTION_TAG


def _add_link(contents: FolderEntries, top: str, path: str) -> None:
    target = os.path.realpath(top + path)
    if not os.path.join(target, "").startswith(top):
        contents.outer_links.add(path)
        return
    contents.inner_links[path] = target[len(top) :].replace(os.sep, "/")
    if os.path.isfile(target) or (has_docs_suffix(path) and not os.path.isdir(target)):
        contents.others.add(path)


def _walk(root: str) -> FolderEntries:
    top = os.path.join(os.path.realpath(root), "")
    contents = FolderEntries.empty()
    pending = [""]
    while pending:
        folder = pending.pop()
        try:
            with os.scandir(top + folder) as entries:
                for entry in entries:
                    path = folder + entry.name
                    if entry.name == ".git":
                        continue
                    if entry.is_file(follow_symlinks=False):
                        contents.files.add(path)
                    elif entry.is_symlink() or _is_junction(entry):
                        _add_link(contents, top, path)
                    elif entry.is_dir():
                        pending.append(path + "/")
                    elif has_docs_suffix(path):
                        contents.others.add(path)
        except OSError as error:
            if not folder:
                raise MapdiffError(f"{root}: {cause(error)}") from None
            contents.unreadable[folder] = cause(error)
    return contents


class Folder:
    """A folder as a SourceTree. `contents` also tells what that leaves out."""

    def __init__(self, root: str) -> None:
        self.root = root

    @functools.cached_property
    def contents(self) -> FolderEntries:
        return _walk(self.root)

    def paths(self) -> Collection[str]:
        return self.contents.files

    def read(self, path: str) -> bytes:
        data = self.read_as_stored(path)
        if is_lfs_pointer(data):
            raise MapdiffError("a Git LFS pointer, not the file itself; run git lfs pull in that checkout")
        return data

    def read_as_stored(self, path: str) -> bytes:
        if path in self.contents.files:
            return read_file(os.path.join(self.root, path))
        return read_inside(self.root, path)

    def read_all(self, paths: Iterable[str]) -> Iterator[tuple[str, bytes | MapdiffError]]:
        return read_each(self.read, dict.fromkeys(paths))

    def content_id(self, path: str) -> str:
        return UNKNOWN

    def links(self) -> Mapping[str, str]:
        inner = self.contents.inner_links.items()
        targets = {link: posixpath.relpath(f"/{target}", posixpath.dirname(f"/{link}")) for link, target in inner}
        return targets | {link: os.readlink(os.path.join(self.root, link)) for link in self.contents.outer_links}

    def prefetch(self, paths: Iterable[str]) -> None:
        """All files are at hand."""
