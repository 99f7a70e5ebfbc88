"""Draws an include graph again from the `#include` lists on the file pages, to learn its labels and edges."""

import functools
import math
from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import NamedTuple

from mapdiff.cpp.preprocess import include_lines
from mapdiff.doxygen.kinds import DEFAULT_CAP
from mapdiff.doxygen.names import Link, doxygen_link
from mapdiff.doxygen.pages import PageReader
from mapdiff.maps.parse.dot import Sketch
from mapdiff.maps.read.graph import Graph
from mapdiff.maps.read.overlay import overlay

_DEEPEST_LIMIT = 12


class _Listed(NamedTuple):
    label: str
    link: Link | None


Includes = Mapping[str, _Listed]
"""A file's includes in order. Doxygen tells files apart by page, and headers that it did not find by spelling."""


def _includes(entries: Iterable[tuple[str, Link | None]]) -> Includes:
    found: dict[str, _Listed] = {}
    for label, link in entries:
        found.setdefault(link.stem if link else "<" + label, _Listed(label, link))
    return found


class _Walk:
    def __init__(self, root: Link, graph: Graph, read: Callable[[Link], Includes]) -> None:
        self._read, self._root, self._children = read, root, functools.cache(self._find_children)
        # A list leaves an undocumented file unlinked, where the map links its listing.
        self._listings = {link.name: link for link in graph.links if link and "_source." in link.href}

    def _find_children(self, link: Link) -> Includes:
        found, listings = self._read(link), self._listings
        if not listings:
            return found
        return _includes((label, own or listings.get(label.rpartition("/")[2])) for label, own in found.values())

    def _depth_first(self, drawn: set[str] | None) -> Iterator[tuple[str, str, _Listed | None, int]]:
        """Each edge as Doxygen meets it, with the entry of its head if that is new, and the head's depth."""
        seen = {self._root.stem}
        stack = [(self._root.stem, iter(self._children(self._root).items()))]
        while stack:
            parent, rest = stack[-1]
            for child, entry in rest:
                if child in seen:
                    yield parent, child, None, len(stack)
                elif drawn is None or child in drawn:
                    seen.add(child)
                    yield parent, child, entry, len(stack)
                    if entry.link:
                        stack.append((child, iter(self._children(entry.link).items())))
                        break
            else:
                stack.pop()

    def drawn(self, cap: float, allowed: set[str] | None) -> set[str]:
        """The first `cap` nodes, breadth first."""
        queue, found = [self._root], {self._root.stem}
        for parent in queue:
            for child, entry in self._children(parent).items():
                if child not in found and (allowed is None or child in allowed):
                    if len(found) >= cap:
                        return found
                    found.add(child)
                    if entry.link:
                        queue.append(entry.link)
        return found

    def within_depths(self) -> Iterator[set[str] | None]:
        """No limit, then each MAX_DOT_GRAPH_DEPTH, which goes by the least depth at which the walk meets a node."""
        yield None
        depths: dict[str, int] = {}
        for _, child, _, depth in self._depth_first(None):
            depths[child] = min(depth, depths.get(child, depth))
        for limit in range(1, min(max(depths.values(), default=0), _DEEPEST_LIMIT)):
            yield {child for child, depth in depths.items() if depth <= limit}

    def sketch(self, drawn: set[str]) -> Sketch:
        index = {self._root.stem: 0}
        labels: list[str | None] = [None]
        hrefs, edges = [""], []
        for parent, child, entry, _ in self._depth_first(drawn):
            if entry:
                index[child] = len(index)
                labels.append(entry.label)
                hrefs.append(entry.link.href if entry.link else "")
            edges.append((index[parent], index[child]))
        return Sketch([], labels, hrefs, edges, [])


class Replayer:
    def __init__(self, pages: PageReader) -> None:
        self._pages = pages
        self._lists: dict[str, Includes] = {}

    def _list_of(self, link: Link) -> Includes:
        if link.stem not in self._lists:
            entries = self._read(link)
            self._lists[link.stem] = _includes((label, doxygen_link(href) if href else None) for label, href in entries)
        return self._lists[link.stem]

    def _read(self, link: Link) -> list[tuple[str, str]]:
        """The labels and links on the file's page or, for an undocumented file, in its listing."""
        pages = self._pages
        path = pages.path_of(link) or pages.path_of(link, "_source")
        if not path or pages.header(path).partial:
            return []
        if page := pages.include_list(link):
            return [(each.spelling, each.href) for each in page.includes]
        if listing := pages.listing(link, only_includes=True):
            return [(each.spelling, listing.links.get(each.spelling, "")) for each in include_lines(listing.text)]
        return []

    def replay(self, graph: Graph, root: Link) -> Graph | None:
        """The graph with what the pages add to it, if the walk gives the map's links in the map's order."""
        walk = _Walk(root, graph, self._list_of)
        for allowed in walk.within_depths() if self._list_of(root) else ():
            for cap in (len(graph.nodes),) if graph.holds_unlinked else (DEFAULT_CAP, math.inf):
                if found := overlay(graph, walk.sketch(walk.drawn(cap, allowed))):
                    return found
        return None
