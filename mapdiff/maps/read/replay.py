"""Draws an include graph again from the `#include` lists on the file pages, to learn its labels and edges."""

import math
from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import NamedTuple

from mapdiff.doxygen.kinds import DEFAULT_CAP
from mapdiff.doxygen.names import Link
from mapdiff.maps.parse.model import Sketch
from mapdiff.maps.read.graph import Graph, neighbours
from mapdiff.maps.read.overlay import overlay

_DEEPEST_LIMIT = 12


class Listed(NamedTuple):
    label: str
    link: Link | None


IncludeList = Mapping[str, Listed]
"""A file's includes in order. Doxygen tells files apart by page, and headers that it did not find by spelling."""
ListReader = Callable[[Link], IncludeList | None]


def include_list(entries: Iterable[tuple[str, Link | None]]) -> IncludeList:
    found: dict[str, Listed] = {}
    for label, link in entries:
        found.setdefault(link.stem if link else "<" + label, Listed(label, link))
    return found


class _Walk:
    def __init__(self, root: Link, graph: Graph, read: ListReader) -> None:
        self._read, self._root = read, root
        # A list leaves an undocumented file unlinked, where the map links its listing.
        self._listings = {link.name: link for link in graph.links if link and "_source." in link.href}

    def _children(self, link: Link | None) -> IncludeList:
        found = (self._read(link) if link else None) or {}
        if not self._listings:
            return found
        return include_list(
            (label, own or self._listings.get(label.rpartition("/")[2])) for label, own in found.values()
        )

    def _depth_first(self, drawn: set[str] | None) -> Iterator[tuple[str, str, Listed | None, int]]:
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


def replay(graph: Graph, read: ListReader) -> Graph | None:
    """The graph with what the pages add to it, if the walk gives the map's links in the map's order."""
    if not (root := graph.links[0]):
        return None
    walk = _Walk(root, graph, read)
    for allowed in walk.within_depths():
        for cap in (len(graph.nodes),) if graph.holds_unlinked else (DEFAULT_CAP, math.inf):
            if found := overlay(graph, walk.sketch(walk.drawn(cap, allowed))):
                return found
    return None


def name_children(graph: Graph, read: ListReader) -> Graph:
    """Where the whole walk cannot be replayed, a node whose edges line up with its list still names its children."""
    labels = list(graph.labels)
    for link, children in zip(graph.links, neighbours(len(labels), graph.edges or ()), strict=True):
        listed = ((read(link) if link and children else None) or {}).values()
        stems = [child_link and child_link.stem for child in children for child_link in [graph.links[child]]]
        if stems == [entry.link and entry.link.stem for entry in listed]:
            for child, entry in zip(children, listed, strict=True):
                labels[child] = labels[child] or entry.label
    return graph._replace(labels=labels)
