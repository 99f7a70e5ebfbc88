"""Opens two folders on disk, as docs or as sources."""

import filecmp
import functools
import os
import posixpath
from collections.abc import Collection, Sequence

from mapdiff.age import NEW, OLD
from mapdiff.errors import MapdiffError
from mapdiff.inputs.folder import Folder, FolderEntries
from mapdiff.inputs.omitted import unfollowed, unfollowed_in_sources
from mapdiff.inputs.reading import read_inside
from mapdiff.inputs.repository import prefix_in_repository
from mapdiff.inputs.revision import (
    XML_BESIDE,
    Content,
    Files,
    Revisions,
    SourcePair,
    bytes_differ,
    differing,
    has_docs_suffix,
    some,
)
from mapdiff.inputs.surrounding import SurroundingCheckout
from mapdiff.options import Options, matcher

_ARCHIVES = ".zip", ".tar", ".tgz", ".tar.gz", ".tar.bz2", ".tar.xz", ".tar.zst", ".7z"


def _docs(folder: Folder, left_out: Collection[str], xml: str | None) -> Files:
    """Files at or below `left_out` are not compared, and those in the folder `xml` are only evidence."""
    paths = folder.contents.files | folder.contents.others
    if left_out:
        paths = {path for path in paths if not _is_at_or_below(path, left_out)}

    def is_in_xml(path: str) -> bool:
        name = path.removeprefix(XML_BESIDE)
        return bool(xml) and name != path and ".." not in name.split("/") and os.path.isfile(f"{xml}/{name}")

    @functools.lru_cache(maxsize=1)  # A file that was read to see whether it differs is parsed next.
    def read(path: str) -> Content:
        if xml and path.startswith(XML_BESIDE):
            return Content(read_inside(xml, path.removeprefix(XML_BESIDE)))
        return Content(folder.read_as_stored(path))

    return Files(paths, read, is_in_xml)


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
    packed = {path for folder in bare for path in folder.paths() if path.lower().endswith(_ARCHIVES)}
    return (f"not compared: what is packed in {some(packed)}; unpack it first",) if packed else ()


def _shown_prefix(folder: str) -> str:
    """The folder from the top of its repository or, outside one, as it was given."""
    prefix = prefix_in_repository(folder)
    return os.path.join(folder, "").replace(os.sep, "/") if prefix is None else prefix


def docs_of_folders(old: str, new: str, exclude: Sequence[str] = ()) -> Revisions:
    """Opens two folders as docs. Nothing is said of the symbolic links that match a glob in `exclude`."""
    folders = Folder(old), Folder(new)
    links = unfollowed(*folders, matcher(exclude))
    before = _docs(folders[OLD], links.paths, _xml_beside(old, new))
    after = _docs(folders[NEW], links.paths, _xml_beside(new, old))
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


def _have_equal_bytes(old: Folder, new: Folder, path: str) -> bool:
    try:
        return filecmp.cmp(os.path.join(old.root, path), os.path.join(new.root, path), shallow=False)
    except OSError:
        return False  # Whoever reads the file next reports the cause.
    finally:
        filecmp.clear_cache()  # It goes by size and time, which a quick edit leaves as they were.


def _changed(old: Folder, new: Folder) -> set[str]:
    before, after = old.contents.files, new.contents.files
    edited = {path for path in before & after if not _have_equal_bytes(old, new, path)}
    return edited | (before ^ after) | differing(old.links(), new.links())


def _sources(old: Folder, new: Folder, options: Options) -> SourcePair:
    """Two folders as sources. Raises for one that cannot be listed, since its files would pass for new or deleted."""
    excluded = matcher((*options.build.exclude, *options.exclude))
    for folder in old, new:
        if os.path.exists(folder.root) and not os.path.isdir(folder.root):
            raise MapdiffError(f"{folder.root}: not a directory; --build compares two folders of sources")
        for path, cause in folder.contents.unreadable.items():
            if not excluded(path):
                raise MapdiffError(f"{os.path.join(folder.root, path)}: {cause}; --exclude leaves it out")
    return SourcePair(
        old,
        new,
        unfollowed_in_sources(old, new, excluded),
        functools.cache(lambda: _changed(old, new)),
        prefixes=(prefix_in_repository(old.root), prefix_in_repository(new.root)),
        folders=(os.path.realpath(old.root), os.path.realpath(new.root)),
    )


def sources_of_folders(old: str, new: str, options: Options) -> SourcePair:
    return _sources(Folder(old), Folder(new), options)


def sources_of_one_folder(root: str, patterns: Sequence[str], options: Options) -> SourcePair:
    """A folder outside git, such as an unpacked release, as the new side. The patterns stand in for pathspecs."""
    nothing, folder = Folder(root), Folder(root)
    nothing.contents = FolderEntries.empty()
    paths = [posixpath.normpath(each) for each in patterns or ["."]]
    is_selected = matcher(["*" if path == "." else f"/{path}" for path in paths])
    if patterns and not any(map(is_selected, folder.paths())):
        raise MapdiffError(f"{' '.join(patterns)}: no such path in this folder")
    return _sources(nothing, folder, options)._replace(is_selected=is_selected)
