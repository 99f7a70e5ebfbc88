"""Two files or two directories on disk."""

import os
import stat
from collections.abc import Collection

from mapdiff import limits
from mapdiff.errors import MapdiffError
from mapdiff.sources.revision import SUFFIXES, Content, Revision, Revisions

_CHUNK = 1 << 20


def cause(error: OSError) -> str:
    return (error.strerror or str(error)).lower()


def read_file(path: str) -> bytes:
    """Reads a file or a pipe, up to the size limit."""
    try:
        with open(path, "rb", buffering=0) as file:
            size = os.fstat(file.fileno()).st_size
            chunks: list[bytes] = []
            total = 0
            while max(size, total) <= limits.MAX_FILE_BYTES:
                chunk = file.read(size + 1 if size else _CHUNK)
                if not chunk:
                    return b"".join(chunks)
                chunks.append(chunk)
                total += len(chunk)
    except OSError as error:
        raise MapdiffError(cause(error)) from None
    raise limits.too_large()


def read_inside(root: str, path: str) -> bytes:
    """Reads a regular file, following symbolic links only while they stay below `root`."""
    try:
        real = os.path.realpath(os.path.join(root, path), strict=True)
        regular = stat.S_ISREG(os.stat(real).st_mode)
    except OSError as error:
        raise MapdiffError(cause(error)) from None
    if not real.startswith(os.path.join(os.path.realpath(root), "")):
        raise MapdiffError("a symbolic link that leads out of the compared directory")
    if not regular:
        raise MapdiffError("not a regular file")
    return read_file(real)


class Directory:
    """Every file of use below a directory. Links to directories are not followed, so there are no loops."""

    def __init__(self, root: str) -> None:
        self._root = os.path.join(root, "")
        self._regular: dict[str, bool] = {}
        self.unreadable: list[tuple[str, str]] = []
        pending = [""]
        while pending:
            folder = pending.pop()
            try:
                with os.scandir(self._root + folder) as entries:
                    for entry in entries:
                        if entry.is_dir(follow_symlinks=False):
                            if entry.name != ".git":
                                pending.append(f"{folder}{entry.name}/")
                        elif entry.name.endswith(SUFFIXES):
                            self._regular[folder + entry.name] = entry.is_file(follow_symlinks=False)
            except OSError as error:
                if not folder:
                    raise MapdiffError(f"{root}: {cause(error)}") from None
                self.unreadable.append((folder, cause(error)))

    def paths(self) -> Collection[str]:
        return self._regular.keys()

    def has(self, path: str) -> bool:
        return path in self._regular

    def read(self, path: str) -> Content:
        return Content(read_file(self._root + path) if self._regular[path] else read_inside(self._root, path))


class NamedFile:
    """A file that the user named, with the evidence that lies in its directory."""

    def __init__(self, path: str, data: bytes, *, shares_directory: bool) -> None:
        self._path, self._data = path, data
        self._folder = path[: path.rfind("/") + 1]
        # Where both revisions lie in one directory, the pages there belong to at most one of them.
        self._prefix = os.path.splitext(path)[0] + "." if shares_directory else self._folder

    def paths(self) -> Collection[str]:
        return (self._path,)

    def has(self, path: str) -> bool:
        if path == self._path:
            return True
        return (
            path.startswith(self._prefix) and ".." not in path[len(self._folder) :].split("/") and os.path.isfile(path)
        )

    def read(self, path: str) -> Content:
        if path == self._path:
            return Content(self._data)
        return Content(read_inside(self._folder or ".", path[len(self._folder) :]))


def bytes_differ(old: Revision, new: Revision, path: str) -> bool:
    try:
        return old.read(path) != new.read(path)
    except MapdiffError:
        return True  # Whoever reads it next reports the cause.


def from_disk(old: str, new: str) -> Revisions:
    """Two directories, or two files of which one may be the null device."""
    for path in old, new:
        try:
            os.stat(path)
        except OSError as error:
            raise MapdiffError(f"{path}: {cause(error)}") from None
    if os.path.isdir(old) and os.path.isdir(new):
        before, after = Directory(old), Directory(new)
        unreadable = tuple(sorted({*before.unreadable, *after.unreadable}))
        return Revisions(before, after, lambda path: bytes_differ(before, after, path), unreadable=unreadable)
    for path, other in (old, new), (new, old):
        if os.path.isdir(path):
            raise MapdiffError(f"{path} is a directory but {other} is not; give two files or two directories")
    shared = os.path.dirname(os.path.abspath(old)) == os.path.dirname(os.path.abspath(new))
    old, new = old.replace(os.sep, "/"), new.replace(os.sep, "/")
    sides = []
    for path in old, new:
        try:
            sides.append(NamedFile(path, read_file(path), shares_directory=shared))
        except MapdiffError as error:
            raise MapdiffError(f"{path}: {error}") from None
    named = (None if old == os.devnull else old, None if new == os.devnull else new)
    return Revisions(sides[0], sides[1], lambda _: True, named)
