"""Opens two paths on disk. Two files are read here, and two folders in `folders.py`."""

import os
import stat
from collections.abc import Sequence

from mapdiff.age import NEW
from mapdiff.errors import MapdiffError, within
from mapdiff.inputs.reading import os_errors, read_file, read_inside, refuse_archive
from mapdiff.inputs.revision import Content, Revision, Revisions
from mapdiff.inputs.surrounding import SurroundingCheckout


def _check(path: str) -> None:
    """Refuses a path that does not exist, and an archive of any size."""
    with within(path), os_errors():
        if stat.S_ISREG(os.stat(path).st_mode):
            with open(path, "rb") as file:
                refuse_archive(file.read(512))


def _named_file(path: str, *, shares_directory: bool) -> Revision:
    """A file that the user named, with the evidence that lies in its directory."""
    with within(path):
        refuse_archive(data := read_file(path))  # A pipe can be read only once, so `_check` has not seen it.
    folder = path[: path.rfind("/") + 1]
    # Where both revisions lie in one directory, the pages there belong to at most one of them.
    prefix = os.path.splitext(path)[0] + "." if shares_directory else folder

    def is_beside(each: str) -> bool:
        return each.startswith(prefix) and ".." not in each[len(folder) :].split("/") and os.path.isfile(each)

    return Revision(
        [path],
        lambda each: Content(data if each == path else read_inside(folder or ".", each[len(folder) :])),
        lambda each: each == path or is_beside(each),
    )


def _from_files(old: str, new: str) -> Revisions:
    shared = os.path.dirname(os.path.abspath(old)) == os.path.dirname(os.path.abspath(new))
    old, new = old.replace(os.sep, "/"), new.replace(os.sep, "/")
    before, after = (_named_file(path, shares_directory=shared) for path in (old, new))
    named = (None if old == os.devnull else old, None if new == os.devnull else new)
    if not any(named):
        raise MapdiffError(f"{os.devnull} is given for both sides, so there is nothing to compare")
    checkout = SurroundingCheckout(docs=os.path.dirname(named[NEW] or old))
    return Revisions(before, after, lambda _: True, named, sources=(None, checkout))


def from_disk(old: str, new: str, exclude: Sequence[str] = ()) -> Revisions:
    """Opens two folders, or two files of which one may be the null device."""
    for path in old, new:
        _check(path)
    if os.path.isdir(old) and os.path.isdir(new):
        from mapdiff.inputs.folders import docs_of_folders

        return docs_of_folders(old, new, exclude)
    for path, other in (old, new), (new, old):
        if os.path.isdir(path):
            raise MapdiffError(f"{path} is a directory but {other} is not; give two files or two directories")
    return _from_files(old, new)
