"""Two files or two directories on disk."""

import os
import stat
from collections.abc import Collection, Sequence

from mapdiff.errors import MapdiffError
from mapdiff.options import matcher
from mapdiff.sources import archives
from mapdiff.sources.folder import Folder
from mapdiff.sources.links import unfollowed
from mapdiff.sources.reading import cause, read_file, read_inside
from mapdiff.sources.revision import XML_BESIDE, Content, Revisions, bytes_differ, has_docs_suffix, some
from mapdiff.sources.surrounding import SurroundingCheckout


class Directory:
    """The files of a folder but for those at or below `left_out`, and as evidence those of the folder `xml`."""

    def __init__(self, folder: Folder, left_out: Collection[str], xml: str | None) -> None:
        self._folder, self._xml = folder, xml
        contents = folder.contents
        self._paths = contents.files | contents.others if contents.others else contents.files
        if left_out:
            self._paths = {path for path in self._paths if not _is_at_or_below(path, left_out)}

    def paths(self) -> Collection[str]:
        return self._paths

    def has(self, path: str) -> bool:
        if self._xml and path.startswith(XML_BESIDE):
            name = path.removeprefix(XML_BESIDE)
            return ".." not in name.split("/") and os.path.isfile(f"{self._xml}/{name}")
        return path in self._paths

    def read(self, path: str) -> Content:
        if self._xml and path.startswith(XML_BESIDE):
            return Content(read_inside(self._xml, path.removeprefix(XML_BESIDE)))
        return Content(self._folder.read(path))


def _is_at_or_below(path: str, places: Collection[str]) -> bool:
    while path and path not in places:
        path = path.rpartition("/")[0]
    return bool(path)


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


def _xml_beside(root: str, other: str) -> str | None:
    """Where both revisions lie in one folder, the XML there belongs to at most one of them."""
    root, other = os.path.realpath(root), os.path.realpath(other)
    xml = os.path.join(os.path.dirname(root), "xml")
    if os.path.dirname(root) == os.path.dirname(other) or xml == root or os.path.islink(xml):
        return None
    return xml if os.path.isdir(xml) else None


def _packed_docs(folders: Sequence[Folder]) -> tuple[str, ...]:
    """A note on the archives in a folder that has no docs, as GitHub Pages' artifact is a tar file in a zip file."""
    bare = [folder for folder in folders if not any(map(has_docs_suffix, folder.paths()))]
    packed = {path for folder in bare for path in folder.paths() if path.lower().endswith(archives.SUFFIXES)}
    return (f"not compared: what is packed in {some(packed)}; unpack it first",) if packed else ()


def _from_directories(old: str, new: str, exclude: Sequence[str]) -> Revisions:
    folders = Folder(old), Folder(new)
    links = unfollowed(*folders, matcher(exclude))
    before = Directory(folders[0], links.paths, _xml_beside(old, new))
    after = Directory(folders[1], links.paths, _xml_beside(new, old))
    unreadable = folders[0].contents.unreadable | folders[1].contents.unreadable
    return Revisions(
        before,
        after,
        lambda path: bytes_differ(before, after, path),
        unreadable=tuple(sorted([*unreadable.items(), *links.errors])),
        sources=(None, SurroundingCheckout(docs=new)),
        notes=links.notes + _packed_docs(folders),
    )


def _check(path: str) -> None:
    """Refuses a path that does not exist, and an archive of any size."""
    try:
        if stat.S_ISREG(os.stat(path).st_mode):
            with open(path, "rb") as file:
                archives.refuse_archive(file.read(archives.HEAD_BYTES))
    except OSError as error:
        raise MapdiffError(f"{path}: {cause(error)}") from None
    except MapdiffError as error:
        raise MapdiffError(f"{path}: {error}") from None


def _read_named(path: str) -> bytes:
    try:
        data = read_file(path)
        archives.refuse_archive(data)  # A pipe can be read only once, so `_check` has not seen it.
    except MapdiffError as error:
        raise MapdiffError(f"{path}: {error}") from None
    return data


def _from_files(old: str, new: str) -> Revisions:
    shared = os.path.dirname(os.path.abspath(old)) == os.path.dirname(os.path.abspath(new))
    old, new = old.replace(os.sep, "/"), new.replace(os.sep, "/")
    before, after = (NamedFile(path, _read_named(path), shares_directory=shared) for path in (old, new))
    named = (None if old == os.devnull else old, None if new == os.devnull else new)
    if not any(named):
        raise MapdiffError(f"{os.devnull} is given for both sides, so there is nothing to compare")
    checkout = SurroundingCheckout(docs=os.path.dirname(named[1] or old))
    return Revisions(before, after, lambda _: True, named, sources=(None, checkout))


def from_disk(old: str, new: str, exclude: Sequence[str] = ()) -> Revisions:
    """Two directories, or two files of which one may be the null device.

    Nothing is said of the symbolic links that match a glob in `exclude`.
    """
    for path in old, new:
        _check(path)
    if os.path.isdir(old) and os.path.isdir(new):
        return _from_directories(old, new, exclude)
    for path, other in (old, new), (new, old):
        if os.path.isdir(path):
            raise MapdiffError(f"{path} is a directory but {other} is not; give two files or two directories")
    return _from_files(old, new)
