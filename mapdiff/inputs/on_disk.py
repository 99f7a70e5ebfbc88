"""Opens files and folders on disk. No symbolic link is followed out of a folder, and the user is told so."""

import filecmp
import functools
import os
import posixpath
import stat
from collections.abc import Callable, Collection, Mapping, Sequence

from mapdiff.age import NEW, OLD
from mapdiff.errors import MapdiffError, within
from mapdiff.inputs.reading import is_lfs_pointer, os_errors, read_file, read_inside, reason, refuse_archive
from mapdiff.inputs.revision import (
    XML_BESIDE,
    Content,
    Revision,
    Revisions,
    SourcePair,
    SourceTree,
    differing,
    has_docs_suffix,
    has_page_suffix,
    is_map,
    not_entered,
    some,
)
from mapdiff.inputs.surrounding import SurroundingCheckout
from mapdiff.options import Options, matcher
from mapdiff.report.basics import plural

_JUNCTION_TAG = 0xA0000003
_ARCHIVES = ".zip", ".tar", ".tgz", ".tar.gz", ".tar.bz2", ".tar.xz", ".tar.zst", ".7z"
_WAY_OUT = "give the folders that really hold the docs, or compare copies made with cp -RL"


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
                    raise MapdiffError(f"{root}: {reason(error)}") from None
                self.unreadable[folder] = reason(error)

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


def _docs(folder: Folder, other: Folder, left_out: Collection[str]) -> Revision:
    """A folder's docs, but for those at or below `left_out`. An `xml` folder beside this one alone is evidence."""
    paths = folder.files | folder.others
    if left_out:
        paths = {path for path in paths if not _is_at_or_below(path, left_out)}
    above, other_above = (os.path.dirname(os.path.realpath(each.root)) for each in (folder, other))
    xml = os.path.join(above, "xml")
    has_xml = above != other_above and xml != os.path.realpath(folder.root) and not os.path.islink(xml)

    def is_in_xml(path: str) -> bool:
        name = path.removeprefix(XML_BESIDE)
        return has_xml and name != path and ".." not in name.split("/") and os.path.isfile(f"{xml}/{name}")

    @functools.lru_cache(maxsize=1)  # A file that was read to see whether it differs is parsed next.
    def read(path: str) -> Content:
        if has_xml and path.startswith(XML_BESIDE):
            return Content(read_inside(xml, path.removeprefix(XML_BESIDE)))
        return Content(folder.read_as_stored(path))

    return Revision(paths, read, lambda path: path in paths or is_in_xml(path))


def _is_at_or_below(path: str, places: Collection[str]) -> bool:
    while path and path not in places:
        path = path.rpartition("/")[0]
    return bool(path)


def _links_out(own: Folder, other: Folder) -> dict[str, bool]:
    """The links out of a folder that may lead to docs, each with whether it stands where docs are expected."""
    found = {link: is_map(link) or has_page_suffix(link) for link in own.outer_links if has_docs_suffix(link)}
    for link in own.outer_links - found.keys():
        if not os.path.isfile(os.path.join(own.root, link)):
            is_in_other = any(path.startswith(f"{link}/") and has_docs_suffix(path) for path in other.files)
            found[link] = is_in_other or not any(map(has_docs_suffix, own.files))
    return found


def _prefix(folder: str) -> str | None:
    """The folder's path from the top of its repository. None outside one."""
    from mapdiff.inputs.repository import Repository

    return Repository(folder, trusted=False).prefix


def docs_of_folders(old: str, new: str, exclude: Sequence[str] = ()) -> Revisions:
    """Opens two folders as docs. Nothing is said of the symbolic links that match a glob in `exclude`."""
    folders, excluded = (Folder(old), Folder(new)), matcher(exclude)
    links = [each for pair in (folders, folders[::-1]) for each in _links_out(*pair).items() if not excluded(each[0])]
    left_out = {link for link, _ in links}
    before, after = (_docs(own, other, left_out) for own, other in (folders, folders[::-1]))
    unreadable, notes = folders[OLD].unreadable | folders[NEW].unreadable, _notes(*folders, excluded)
    if hiding := sorted({link for link, hides_docs in links if hides_docs}):
        more = f", like {len(hiding) - 1:,} more" if hiding[1:] else ""  # Bazel's output has a link for each file.
        advice = f"; {_WAY_OUT}" if more or not is_map(hiding[0]) else ""
        unreadable[hiding[0]] = f"a symbolic link that leads out of the compared directory{more}{advice}"
    elif left_out:
        count = plural(len(left_out), "symbolic link")
        notes = (f"not compared: {count} out of the compared directory ({some(left_out)}); {_WAY_OUT}", *notes)
    around_new, as_given = SurroundingCheckout(docs=new), os.path.join(new, "").replace(os.sep, "/")
    return Revisions(
        before,
        after,
        lambda path: before.bytes_differ(after, path),
        unreadable=tuple(sorted(unreadable.items())),
        # One working tree cannot be the source of both folders.
        sources=(SurroundingCheckout(None, old, unless=around_new), around_new),
        new_prefix=lambda: as_given if (prefix := _prefix(new)) is None else prefix,
        notes=notes,
    )


def _notes(old: Folder, new: Folder, excluded: Callable[[str], bool]) -> tuple[str, ...]:
    """Notes on changed links, and on archives in place of docs: GitHub Pages' artifact is a tar in a zip file."""
    # An unchanged link's target is compared under its own name. A link to the folder itself has an empty target.
    links = {link for link, target in old.inner_links.items() ^ new.inner_links.items() if target}
    notes = not_entered((), {link for link in links - old.others - new.others if not excluded(link)})
    bare = [folder for folder in (old, new) if not any(map(has_docs_suffix, folder.files))]
    packed = {path for folder in bare for path in folder.files if path.lower().endswith(_ARCHIVES)}
    return (*notes, f"not compared: what is packed in {some(packed)}; unpack it first") if packed else notes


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
        return docs_of_folders(old, new, exclude)
    for path, other in (old, new), (new, old):
        if os.path.isdir(path):
            raise MapdiffError(f"{path} is a directory but {other} is not; give two files or two directories")
    return _from_files(old, new)


def _source_folders(roots: Sequence[str], options: Options) -> tuple[list[Folder], tuple[str, ...]]:
    """The folders, and a note on links out. Raises where one cannot be listed, as its files would pass for deleted."""
    for root in roots:
        if os.path.exists(root) and not os.path.isdir(root):
            raise MapdiffError(f"{root}: not a directory; --build compares two folders of sources")
    folders, excluded = list(map(Folder, roots)), matcher((*options.build.exclude, *options.exclude))
    for folder in folders:
        for path, cause in folder.unreadable.items():
            if not excluded(path):
                raise MapdiffError(f"{os.path.join(folder.root, path)}: {cause}; --exclude leaves it out")
    outer = {link for folder in folders for link in folder.outer_links if not excluded(link)}
    return folders, (f"not followed: symbolic links out of the compared folders ({some(outer)})",) if outer else ()


def sources_of_folders(old: str, new: str, options: Options) -> SourcePair:
    (before, after), notes = _source_folders([old, new], options)
    filecmp.clear_cache()  # It goes by size and time, which a quick edit leaves as they were.
    same, _, _ = filecmp.cmpfiles(old, new, before.files & after.files, shallow=False)
    changed = (before.files | after.files).difference(same) | differing(before.links(), after.links())
    places = os.path.realpath(old), os.path.realpath(new)
    return SourcePair(before, after, notes, changed, prefixes=(_prefix(old), _prefix(new)), folders=places)


def sources_of_one_folder(root: str, patterns: Sequence[str], options: Options) -> SourcePair:
    """A folder outside git, such as an unpacked release, as the new side. The patterns stand in for pathspecs."""
    (folder,), notes = _source_folders([root], options)
    paths = [posixpath.normpath(each) for each in patterns or ["."]]
    is_selected = matcher(["*" if path == "." else f"/{path}" for path in paths])
    if patterns and not any(map(is_selected, folder.files)):
        raise MapdiffError(f"{' '.join(patterns)}: no such path in this folder")
    changed, places = folder.files.union(folder.links()), (os.path.realpath(root),)
    return SourcePair(SourceTree(), folder, notes, changed, is_selected, (None, None), places)
