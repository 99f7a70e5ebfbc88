"""The graph of directories. One uses another if a file directly in it includes a file directly in the other."""

import posixpath
from collections.abc import Iterable
from functools import cache, cached_property

from mapdiff.impact.revision import Edge, Revision

Link = tuple[str, str]
"""A directory, and one that it uses."""


class Directories:
    def __init__(self, revision: Revision) -> None:
        self.revision = revision
        self.of = cache(self._of)
        self.used_by = cache(self._used_by)

    @cached_property
    def files(self) -> dict[str, list[str]]:
        """This needs the path of every file, so it is the last thing to ask."""
        found: dict[str, list[str]] = {}
        for file in self.revision.files():
            if directory := self.of(file):
                found.setdefault(directory, []).append(file)
        return found

    def link(self, edge: Edge) -> Link | None:
        source, target = map(self.of, edge)
        return (source, target) if source and target and source != target else None

    def _of(self, file: str) -> str | None:
        """None for an external header."""
        return (posixpath.dirname(self.revision.path(file)) or ".") if self.revision.has(file) else None

    def _used_by(self, directory: str) -> dict[str, None]:
        """As an ordered set."""
        targets = (each for file in self.files.get(directory, ()) for each in self.revision.includes(file))
        return dict.fromkeys(each for each in map(self.of, targets) if each and each != directory)


def new_links(before: Directories, after: Directories, edges: Iterable[Edge]) -> dict[Link, Edge]:
    """The links that these includes make and `before` lacks, each with the first include that makes it."""
    links: dict[Link, Edge] = {}
    for edge in edges:
        if link := after.link(edge):
            links.setdefault(link, edge)
    former_name = cache(lambda directory: _former_name(before, after, directory))
    return {
        link: edge
        for link, edge in links.items()
        if not _is_shown_nearby(before, link, edge) and former_name(link[1]) not in before.used_by(former_name(link[0]))
    }


def _is_shown_nearby(directories: Directories, link: Link, edge: Edge) -> bool:
    """Whether another include of either file makes the link. Most do, which saves listing the project's files."""
    (source, target), revision = edge, directories.revision
    if revision.has(source) and any(directories.link((source, each)) == link for each in revision.includes(source)):
        return True
    return revision.has(target) and any(directories.link((each, target)) == link for each in revision.includers(target))


def _former_name(before: Directories, after: Directories, directory: str) -> str:
    """A renamed directory keeps its links, and so its old cycles stay old."""
    if directory in before.files:
        return directory
    origins = {origin for origin in map(before.of, after.files.get(directory, ())) if origin}
    return origins.pop() if len(origins) == 1 and origins.isdisjoint(after.files) else directory
