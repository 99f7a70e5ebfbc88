"""Lists and reads what a commit, the index or the working tree holds, by path from the top of the repository."""

import functools
import os
import posixpath
import re
import stat
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from mapdiff.errors import MapdiffError
from mapdiff.inputs.reading import as_text, is_inside, read_file, read_inside
from mapdiff.inputs.repository import Repository
from mapdiff.inputs.revision import UNKNOWN, SourceTree, differing, has_docs_suffix, suffix

_MOST_LINKS = 40
_ABSENT, _LINK, _SUBMODULE = "000000", "120000", "160000"
# With CREATE_SUBDIRS, Doxygen spreads one site over folders such as d3/d4f/.
_NAME_IN_SITE = re.compile(r"(?:(?<![^/])d[0-9a-f]/d[0-9a-f]{2}/)?(?<![^/])[^/]*$")


class GitFiles(NamedTuple):
    """Each path with the id of its content."""

    files: dict[str, str]
    links: dict[str, str]
    submodules: dict[str, str]
    on_disk: set[str]
    """The files to read from the working tree. The others are read from git."""
    filtered: set[str]
    """The files to read from git as a checkout would write them."""

    @staticmethod
    def empty() -> "GitFiles":
        return GitFiles({}, {}, {}, set(), set())

    def add(self, path: str, mode: str, name: str) -> None:
        if mode != _ABSENT:
            (self.links if mode == _LINK else self.submodules if mode == _SUBMODULE else self.files)[path] = name

    def with_changes(self, before: "GitFiles", after: "GitFiles") -> "GitFiles":
        """The other side of a commit's listing, from what `list_changes` gave. That is quicker than listing it."""
        result = GitFiles.empty()
        for entries, own, gone, come in zip(result[:3], self[:3], before[:3], after[:3], strict=True):
            entries |= own | come
            for path in gone.keys() - come.keys():
                del entries[path]
        return result


def _records(repository: Repository, *arguments: str, paths: Iterable[str] = ()) -> list[str]:
    """What a command with `-z` writes, given these paths as its input."""
    return repository.run(*arguments, lines=paths, end="\0").split("\0")[:-1]


def list_changes(
    repository: Repository, old: str | None, new: str | None, pathspecs: Sequence[str] = ()
) -> tuple[GitFiles, GitFiles]:
    """What differs between two commits, as each of them has it. An `old` of None is empty, a `new` of None the index.

    The index counts as what a commit would hold if it were made now, so without the files of `git add --intent-to-add`.
    """
    start = old or repository.empty_tree
    sides = ("diff-tree", start, new) if new else ("diff-index", "--cached", "--ita-invisible-in-index", start)
    # In a sparse index, a pathspec such as *.h finds nothing in the folders that are not checked out.
    # Without -r, their subfolders are listed in place of the files.
    settings = ("-c", "index.sparse=false") if pathspecs else ()
    records = _records(repository, *settings, *sides, "-r", "-z", "--ignore-submodules=none", "--", *pathspecs)
    before, after = GitFiles.empty(), GitFiles.empty()
    for about, path in zip(records[::2], records[1::2], strict=True):
        old_mode, new_mode, old_name, new_name, status = about[1:].split(" ")
        if status == "U":
            raise MapdiffError(f"{path}: has a merge conflict; resolve it and git add the file")
        before.add(path, old_mode, old_name)
        after.add(path, new_mode, new_name)
    return before, after


def list_commit(repository: Repository, commit: str, pathspecs: Sequence[str] = ()) -> GitFiles:
    if pathspecs:  # ls-tree knows no globs.
        return list_changes(repository, None, commit, pathspecs)[1]
    listing = GitFiles.empty()
    for record in _records(repository, "ls-tree", "-r", "-z", "--full-tree", commit):
        about, _, path = record.partition("\t")
        mode, _, name = about.split(" ")
        listing.add(path, mode, name)
    return listing


def _look_on_disk(listing: GitFiles, top: str, path: str) -> None:
    """Lists a path as what it is on disk, whatever the index says."""
    full = os.path.join(top, path)
    try:
        mode = os.lstat(full).st_mode
    except OSError:
        return
    folder = os.path.normpath(os.path.dirname(full))
    # Windows resolves a name to its spelling on disk, which may differ in case from git's.
    if os.path.normcase(os.path.realpath(folder)) != os.path.normcase(folder):
        return  # A folder above it has become a link.
    if stat.S_ISREG(mode):
        listing.files[path] = UNKNOWN
        listing.on_disk.add(path)
    elif stat.S_ISLNK(mode):
        listing.links[path] = UNKNOWN
    elif os.path.exists(os.path.join(full, ".git")):
        listing.submodules[path] = UNKNOWN


def list_working_tree(repository: Repository, pathspecs: Sequence[str], *, ids: bool = True) -> GitFiles:
    """Tracked files, and new ones that are not ignored, since a docs build makes maps that nobody has added yet.

    Without `ids`, git looks into no file, and so runs no filter. A changed file may then have the index's id.
    """
    top = repository.top
    command = "ls-files", "-z", "-v", "--full-name", "--stage", "--others", "--exclude-standard"
    as_indexed: dict[str, tuple[str, str, str]] = {}
    changed = set()
    for record in _records(repository, *command, "--modified" if ids else "--deleted", "--", *(pathspecs or [":/"])):
        if record.startswith("?"):
            changed.add(record[2:].removesuffix("/"))
            continue
        about, _, path = record.partition("\t")
        tag, mode, name, _ = about.split(" ")
        # H is a tracked file, which is listed again under another tag if it changed. S is outside a sparse checkout.
        if tag == "H" or (tag in "Ss" and not os.path.lexists(os.path.join(top, path))):
            as_indexed[path] = tag, mode, name
        else:
            changed.add(path)
    submodules = [f":(top,literal){path}" for path, (_, mode, _) in as_indexed.items() if mode == _SUBMODULE]
    if ids and submodules:  # ls-files sees which commit a submodule is at, but not that its files were changed.
        options = "-z", "--name-only", "--ignore-submodules=none"
        changed.update(_records(repository, "diff-files", *options, "--", *submodules))
    listing = GitFiles.empty()
    for path, (tag, mode, name) in as_indexed.items():
        if path not in changed:
            listing.add(path, mode, name)
            if tag == "H":
                listing.on_disk.add(path)
    for path in changed:
        _look_on_disk(listing, top, path)
    return listing


def as_checked_out(repository: Repository, commit: GitFiles, working: GitFiles) -> GitFiles:
    """A commit's listing, changed so that its files read as they would in the working tree.

    A smudge filter or a working-tree encoding makes a file on disk differ from its blob, and that is no edit.
    """
    same = {path for path in working.on_disk if path in commit.files and commit.files[path] == working.files.get(path)}
    edited = [
        path for path in commit.files if path not in same and (path in working.on_disk or path not in working.files)
    ]
    return commit._replace(on_disk=same, filtered=_converted(repository, edited) if edited else set())


def _converted(repository: Repository, paths: Sequence[str]) -> set[str]:
    """The files that a checkout converts. Those of Git LFS are left out, since its filter would download them."""
    command = "-C", repository.top, "check-attr", "-z", "--stdin", "filter", "working-tree-encoding"
    records = _records(repository, *command, paths=paths)
    plain = "unspecified", "unset", "lfs"
    return {path for path, value in zip(records[::3], records[2::3], strict=True) if value not in plain}


def follow_links(repository: Repository, commit: str | None, path: str) -> tuple[str, GitFiles]:
    """Where a path leads, and a listing that has what is there. It is empty if a link leads out of the repository."""
    for _ in range(_MOST_LINKS):
        if (first := path.partition("/")[0]) in ("", ".", ".."):
            break
        # Any folder of the path may be a link, and a pathspec finds nothing behind one.
        listing = list_changes(repository, None, commit, [f":(top,literal){first}"])[1]
        link = next((each for each in listing.links if f"{path}/".startswith(f"{each}/")), None)
        if link is None:
            return path, listing
        target = as_text(repository.blobs.content(listing.links[link]))
        path = posixpath.normpath(posixpath.join(posixpath.dirname(link), target) + path.removeprefix(link))
    return path, GitFiles.empty()


def _fetched_together(path: str, old: GitFiles, new: GitFiles) -> set[str]:
    """The ids of the files that are like this one, for a partial clone to fetch with it.

    Each fetch is a round trip, and nobody knows in advance which files will be read. This takes a few for any number.
    """

    def kind(each: str) -> str:
        return "docs" if has_docs_suffix(each) and suffix(each) != ".png" else suffix(each)

    changed = differing(old.files, new.files)
    changed_sites = tuple({_NAME_IN_SITE.sub("", each) for each in changed if kind(each) == "docs"})

    def likeness(each: str) -> object:
        return kind(each) == "docs" if each in changed else (kind(each), each.startswith(changed_sites))

    wanted = likeness(path)
    in_git = (item for side in (old, new) for item in side.files.items() if item[0] not in side.on_disk)
    return {name for each, name in in_git if likeness(each) == wanted}


class GitTree(SourceTree):
    """One revision's files. The listing of the `other` side tells what a partial clone will need."""

    def __init__(
        self, repository: Repository, listing: Callable[[], GitFiles], other: Callable[[], GitFiles] | None = None
    ) -> None:
        self._repository, self._blobs = repository, repository.blobs
        self.listing, self._other = listing, other or listing
        self._is_inside = functools.cache(lambda path: is_inside(repository.top, os.path.join(repository.top, path)))

    def _read_from_disk(self, path: str) -> bytes:
        """Reads a file inside the working tree. Following links is slower than that, so it is done once a folder."""
        full = os.path.join(self._repository.top, path)
        if self._is_inside(path.rpartition("/")[0]) and os.path.isfile(full) and not os.path.islink(full):
            return read_file(full)
        return read_inside(self._repository.top, path)

    def paths(self) -> Collection[str]:
        return self.listing().files.keys()

    def read(self, path: str) -> bytes:
        listing = self.listing()
        if path not in listing.files:
            return super().read(path)
        if path in listing.on_disk:
            return self._blobs.behind_pointer(self._read_from_disk(path))
        if self._blobs.may_lack(name := listing.files[path]):
            self._blobs.fetch(_fetched_together(path, listing, self._other()))
        if path in listing.filtered:
            return self._repository.output("-C", self._repository.top, "cat-file", "--filters", f"--path={path}", name)
        return self._blobs.content(name)

    def blob_ids(self, paths: Iterable[str]) -> Iterator[str]:
        """The ids of those of the files that are read from git."""
        listing = self.listing()
        return (listing.files[path] for path in paths if path in listing.files and path not in listing.on_disk)

    def content_id(self, path: str) -> str:
        return self.listing().files.get(path, UNKNOWN)

    def links(self) -> Mapping[str, str]:
        links = self.listing().links
        self._blobs.fetch(filter(None, links.values()))
        return {
            path: as_text(self._blobs.content(name)) if name else os.readlink(os.path.join(self._repository.top, path))
            for path, name in links.items()
        }

    def prefetch(self, paths: Iterable[str]) -> None:
        self._blobs.fetch(names := list(self.blob_ids(paths)))
        self._blobs.expect(names)


def commit_tree(repository: Repository, commit: str) -> GitTree:
    return GitTree(repository, functools.cache(lambda: list_commit(repository, commit)))
