"""The files below a folder on disk. No symbolic link is followed out of it."""

import os
import posixpath
from collections.abc import Collection, Mapping

from mapdiff.errors import MapdiffError
from mapdiff.inputs.reading import cause, is_lfs_pointer, read_file, read_inside
from mapdiff.inputs.revision import SourceTree, has_docs_suffix

_JUNCTION_TAG = 0xA0000003


def _is_junction(entry: os.DirEntry[str]) -> bool:
    """Windows has a second kind of link to a folder, which Python does not call symbolic."""
    return getattr(entry.stat(follow_symlinks=False), "st_reparse_tag", None) == _JUNCTION_TAG


class Folder(SourceTree):
    """A folder's regular files, and what else it holds, by path below it."""

    def __init__(self, root: str) -> None:
        self.root, self._top = root, os.path.join(os.path.realpath(root), "")
        self.files: set[str] = set()
        self.others: set[str] = set()
        """Links to files inside the folder, and anything else that is named like a map or page and cannot be one."""
        self.inner_links: dict[str, str] = {}
        """Links that stay inside, each with its target. None to a folder is followed, so there are no loops."""
        self.outer_links: set[str] = set()
        self.unreadable: dict[str, str] = {}
        """Folders that could not be listed, each with the cause."""
        pending = [""]
        while pending:
            try:
                self._list(folder := pending.pop(), pending)
            except OSError as error:
                if not folder:
                    raise MapdiffError(f"{root}: {cause(error)}") from None
                self.unreadable[folder] = cause(error)

    def _list(self, folder: str, pending: list[str]) -> None:
        with os.scandir(self._top + folder) as entries:
            for entry in entries:
                path = folder + entry.name
                if entry.name == ".git":
                    continue
                if entry.is_file(follow_symlinks=False):
                    self.files.add(path)
                elif entry.is_symlink() or _is_junction(entry):
                    self._add_link(path, os.path.realpath(entry.path))
                elif entry.is_dir():
                    pending.append(path + "/")
                elif has_docs_suffix(path):
                    self.others.add(path)

    def _add_link(self, path: str, target: str) -> None:
        if not os.path.join(target, "").startswith(self._top):
            self.outer_links.add(path)
            return
        self.inner_links[path] = target[len(self._top) :].replace(os.sep, "/")
        if os.path.isfile(target) or (has_docs_suffix(path) and not os.path.isdir(target)):
            self.others.add(path)

    def paths(self) -> Collection[str]:
        return self.files

    def read(self, path: str) -> bytes:
        if is_lfs_pointer(data := self.read_as_stored(path)):
            raise MapdiffError("a Git LFS pointer, not the file itself; run git lfs pull in that checkout")
        return data

    def read_as_stored(self, path: str) -> bytes:
        return read_file(self._top + path) if path in self.files else read_inside(self.root, path)

    def links(self) -> Mapping[str, str]:
        inner = self.inner_links.items()
        targets = {link: posixpath.relpath(f"/{target}", posixpath.dirname(f"/{link}")) for link, target in inner}
        return targets | {link: os.readlink(self._top + link) for link in self.outer_links}
