"""Two directories on disk."""

import functools
import os
from collections.abc import Collection, Sequence

from mapdiff.age import NEW, OLD
from mapdiff.inputs import archives
from mapdiff.inputs.folder import Folder
from mapdiff.inputs.links import unfollowed
from mapdiff.inputs.reading import read_inside
from mapdiff.inputs.revision import XML_BESIDE, Content, Revisions, bytes_differ, has_docs_suffix, some
from mapdiff.inputs.surrounding import SurroundingCheckout
from mapdiff.options import matcher


class Directory:
    """A folder as a Revision. Files at or below `left_out` are not compared, and those in `xml` are only evidence."""

    def __init__(self, folder: Folder, left_out: Collection[str], xml: str | None) -> None:
        # A file that was read to see whether it differs is parsed next.
        self._read, self._xml = functools.lru_cache(maxsize=1)(folder.read_as_stored), xml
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
        return Content(self._read(path))


def _is_at_or_below(path: str, places: Collection[str]) -> bool:
    while path and path not in places:
        path = path.rpartition("/")[0]
    return bool(path)


def _xml_beside(root: str, other: str) -> str | None:
    """The `xml` folder beside a docs folder. One that lies beside both revisions is not used, as it may be either's."""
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


def _shown_prefix(folder: str) -> str:
    """The folder from the top of its repository or, outside one, as it was given."""
    from mapdiff.inputs.repository import prefix_in_repository

    prefix = prefix_in_repository(folder)
    return os.path.join(folder, "").replace(os.sep, "/") if prefix is None else prefix


def from_directories(old: str, new: str, exclude: Sequence[str]) -> Revisions:
    folders = Folder(old), Folder(new)
    links = unfollowed(*folders, matcher(exclude))
    before = Directory(folders[OLD], links.paths, _xml_beside(old, new))
    after = Directory(folders[NEW], links.paths, _xml_beside(new, old))
    unreadable = folders[OLD].contents.unreadable | folders[NEW].contents.unreadable
    around_new = SurroundingCheckout(docs=new)
    return Revisions(
        before,
        after,
        lambda path: bytes_differ(before, after, path),
        unreadable=tuple(sorted([*unreadable.items(), *links.errors])),
        # One working tree cannot be the source of both folders.
        sources=(SurroundingCheckout(None, old, unless=around_new), around_new),
        new_prefix=lambda: _shown_prefix(new),
        notes=links.notes + _packed_docs(folders),
    )
