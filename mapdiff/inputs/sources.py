"""Opens the sources of two folders, or of one."""

import filecmp
import functools
import os
import posixpath
from collections.abc import Sequence

from mapdiff.errors import MapdiffError
from mapdiff.inputs.folder import Folder, FolderEntries
from mapdiff.inputs.links import unfollowed_in_sources
from mapdiff.inputs.repository import prefix_in_repository
from mapdiff.inputs.revision import SourcePair, differing
from mapdiff.options import Options, matcher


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


def _pair(old: Folder, new: Folder, options: Options) -> SourcePair:
    """Raises for a folder that cannot be listed, since its files would pass for new or deleted."""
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


def source_folders(old: str, new: str, options: Options) -> SourcePair:
    return _pair(Folder(old), Folder(new), options)


def source_folder(root: str, patterns: Sequence[str], options: Options) -> SourcePair:
    """A folder outside git, such as an unpacked release, as the new side. The patterns stand in for pathspecs."""
    nothing, folder = Folder(root), Folder(root)
    nothing.contents = FolderEntries.empty()
    paths = [posixpath.normpath(each) for each in patterns or ["."]]
    is_selected = matcher(["*" if path == "." else f"/{path}" for path in paths])
    if patterns and not any(map(is_selected, folder.paths())):
        raise MapdiffError(f"{' '.join(patterns)}: no such path in this folder")
    return _pair(nothing, folder, options)._replace(is_selected=is_selected)
