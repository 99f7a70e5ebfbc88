"""What every kind of input becomes: an old and a new revision, of docs or of sources."""

import functools
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from types import MappingProxyType
from typing import NamedTuple

from mapdiff.age import Age
from mapdiff.errors import MapdiffError
from mapdiff.grouping import collect
from mapdiff.report.basics import first_few, plural

MAP_SUFFIXES = (".map", ".cmapx", ".imap")
PAGE_SUFFIXES = (".html", ".htm", ".xhtml", ".php")
PICTURE_SUFFIXES = (".png", ".svg", ".gif", ".jpg", ".jpeg", ".webp")
DIAGRAM_PREFIXES = ("dot_", "msc_", "inline_umlgraph")
"""Doxygen starts so the names of the pictures that it has drawn from an author's description."""
_DOCS_SUFFIXES = (*MAP_SUFFIXES, *PAGE_SUFFIXES, ".md5", ".dot", ".svg", ".png", ".xml")
XML_BESIDE = "../xml/"
"""Where `has` and `read` find the files of an `xml` folder that lies beside a compared folder."""
UNKNOWN = ""
"""In place of a content id, for a file on disk that git has not vouched for."""


@functools.lru_cache(maxsize=1 << 15)  # Each stage asks about the same paths, for both revisions.
def suffix(path: str) -> str:
    """The file name's last dot and what follows it, in lower case. Empty if the name has no dot."""
    dot = path.rfind(".")
    return path[dot:].lower() if dot > path.rfind("/") else ""


def is_map(path: str) -> bool:
    return path.lower().endswith(MAP_SUFFIXES)


def has_page_suffix(path: str) -> bool:
    """Whether it is named as a page usually is. Doxygen can be told to use any other suffix."""
    return path.lower().endswith(PAGE_SUFFIXES)


def has_docs_suffix(path: str) -> bool:
    """Whether the name is that of a map, a page, or another file that Doxygen writes with them."""
    return path.lower().endswith(_DOCS_SUFFIXES)


def some(paths: Collection[str]) -> str:
    """The first few paths, for a message."""
    return first_few(sorted(paths), 3)


def differing(old: Mapping[str, str], new: Mapping[str, str]) -> set[str]:
    """The paths that one side lacks, or for which the two have different values."""
    return {path for path, _ in old.items() ^ new.items()}


class Content(NamedTuple):
    """A file's bytes. In a partial file each line that the patch left out is blank, so line numbers hold."""

    data: bytes
    partial: bool = False


class Revision:
    """One side's docs, by their path below the compared root, with forward slashes."""

    def __init__(
        self, paths: Collection[str], read: Callable[[str], Content], has: Callable[[str], bool] | None = None
    ) -> None:
        self._paths, self._read = paths, read
        self.has = has or paths.__contains__

    def paths(self) -> Collection[str]:
        """The files to compare. `has` and `read` may reach more, as evidence."""
        return self._paths

    @functools.cached_property
    def by_suffix(self) -> Mapping[str, Sequence[str]]:
        return collect(zip(map(suffix, self._paths), self._paths, strict=True))

    def with_suffix(self, *suffixes: str) -> list[str]:
        return [path for each in suffixes for path in self.by_suffix.get(each, ())]

    def read(self, path: str) -> Content:
        """The file's content. Raises MapdiffError, with the cause but not the path."""
        return self._read(path)

    def evidence(self, path: str) -> Content:
        """Reads a file that the comparison can do without. It is empty if it is missing or cannot be read."""
        try:
            return self._read(path) if self.has(path) else Content(b"")
        except MapdiffError:
            return Content(b"")

    def bytes_differ(self, other: "Revision", path: str) -> bool:
        try:
            return self.read(path) != other.read(path)
        except MapdiffError:
            return True  # Whoever reads it next reports the cause.


class InMemory(Revision):
    def __init__(self, files: Mapping[str, bytes]) -> None:
        super().__init__(files.keys(), lambda path: Content(files[path]))


class SourceTree:
    """All files of one revision, by path from the top of the repository or folder. This base class has none."""

    def paths(self) -> Collection[str]:
        """Regular files only: no symbolic link, and nothing in a submodule."""
        return ()

    def read(self, path: str) -> bytes:
        """The file's content. Raises MapdiffError, with the cause but not the path."""
        raise MapdiffError("no such file in this revision")

    def read_all(self, paths: Iterable[str]) -> Iterator[tuple[str, bytes | MapdiffError]]:
        """Each path once, in any order, with its bytes or what `read` would raise. From git, faster than `read`."""
        self.prefetch(paths := dict.fromkeys(paths))
        for path in paths:
            try:
                yield path, self.read(path)
            except MapdiffError as error:
                yield path, error

    def content_id(self, path: str) -> str:
        """Equal for files of equal content, also across the two trees. UNKNOWN where only reading would tell."""
        return UNKNOWN

    def links(self) -> Mapping[str, str]:
        """Each symbolic link with its target, which is relative to the link's folder unless it is absolute."""
        return {}

    def prefetch(self, paths: Iterable[str]) -> None:
        """Names the files that are read next, so that git can fetch them in one request, and unpack them ahead."""


class SourcePair(NamedTuple):
    """The sources of two revisions."""

    old: SourceTree
    new: SourceTree
    notes: tuple[str, ...]
    """Sentences on what differs but is in neither tree, such as a submodule."""
    changed: Collection[str]
    """The files and links that differ or that one side lacks, selected or not."""
    is_selected: Callable[[str], bool] = lambda _: True
    """Whether the pathspecs ask for a report on this path of either tree."""
    prefixes: tuple[str | None, str | None] = ("", "")
    """What makes a tree's path start at the top of the repository, as `v2/`. None outside a repository."""
    folders: tuple[str, ...] = ()
    """The real paths of the folders on disk that hold the compared files. No program in them may be run."""
    submodules: Collection[str] = ()
    """The paths of the selected ones that differ."""


class Origin(NamedTuple):
    """Sources that one side's docs may have been built from."""

    tree: SourceTree
    name: str
    """For the report: a commit's id or a folder. The working tree and the index are `.`."""
    is_named: bool = False
    """The user or a deploy message says that these are the sources. Otherwise they only lie beside the docs."""
    prefix: str | None = ""
    """What makes the tree's paths start at the top of their repository, as `v2/`. None outside a repository."""


class Revisions(NamedTuple):
    """The docs of two revisions."""

    old: Revision
    new: Revision
    differs: Callable[[str], bool]
    """Whether a path that both sides have may differ between them. It parses nothing."""
    named: tuple[str | None, str | None] | None = None
    """The two files, when the user named them. None stands for a side on which the file does not exist."""
    renames: Mapping[str, str] = MappingProxyType({})
    """Old path to new path, where a patch holds the two in one entry."""
    whole: bool = True
    """False for a patch, which says nothing of the files that did not change."""
    unreadable: tuple[tuple[str, str], ...] = ()
    """Folders that could not be listed, and files that a patch only names, each with the cause."""
    others: tuple[str, ...] = ()
    """The files in a patch that are of no use to mapdiff."""
    sources: tuple[SourceTree | None, SourceTree | None] = (None, None)
    """The sources that the user named, or else those that lie beside the docs."""
    built_from: Callable[[Age, str], Sequence[Origin]] = lambda _age, _root: ()
    """What one revision's docs folder may have been built from, the likeliest first. Some may hold no code."""
    deployed_from: Callable[[str], Sequence[Origin]] = lambda _root: ()
    """Where the user named the sources: the commit, if any, that the deploy of a folder of new docs names."""
    history: Callable[[], Iterable[SourceTree]] = tuple
    """Some ancestors of the revision that the user named as the new sources."""
    missing_commit: Callable[[Age, str], str | None] = lambda _age, _root: None
    """The hash in the message that deployed such a folder, if it names no commit here."""
    build_before_old: Callable[[str], SourceTree | None] = lambda _root: None
    """The sources at the last commit but one that changed the old revision's docs folder."""
    will_read: Callable[[Iterable[tuple[Age, str]]], None] = lambda _files: None
    """Names the files that are read next, in their order, so that git can unpack them meanwhile."""
    new_prefix: Callable[[], str] = str
    """What goes before a path of `new` to name it for the user. Empty, or it ends with a slash."""
    notes: tuple[str, ...] = ()
    """Sentences on what differs but could not be compared, such as a submodule."""

    @property
    def sides(self) -> tuple[Revision, Revision]:
        return self.old, self.new

    @property
    def are_trees(self) -> bool:
        """Whether they are whole folders or commits, and not a patch or two files."""
        return self.whole and not self.named


def not_entered(submodules: Collection[str], links: Collection[str]) -> tuple[str, ...]:
    """Notes on the submodules and the symbolic links that differ."""
    notes = []
    if submodules:
        count = plural(len(submodules), "changed submodule")
        notes.append(f"not compared: {count} ({some(submodules)}); run mapdiff inside a submodule")
    if links:
        notes.append(f"not followed: {plural(len(links), 'changed symbolic link')} ({some(links)})")
    return tuple(notes)
