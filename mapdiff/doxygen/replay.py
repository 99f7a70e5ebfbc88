"""Draws an include graph again from the `#include` lists on the file pages, to learn its labels and edges."""

import math
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from mapdiff.doxygen.graph import Graph, neighbours
from mapdiff.doxygen.kinds import DEFAULT_CAP
from mapdiff.doxygen.names import Link
from mapdiff.doxygen.overlay import overlay
from mapdiff.parse.model import Sketch


class Listed(NamedTuple):
    """An entry in a file's list of includes."""

    label: str
    link: Link | None

    @property
    def identity(self) -> str:
        """Doxygen tells files apart by page, and headers that it did not find by spelling."""
        return self.link.stem if self.link else "<" + self.label


ListReader = Callable[[Link], Sequence[Listed] | None]


class _Walk:
    def __init__(self, root: Link, graph: Graph, read: ListReader) -> None:
        self._read = read
        self._lists: dict[str, dict[str, Listed]] = {}
        self.root = root.stem
        self.entries = {root.stem: Listed(graph.label, root)}
        # A list leaves an undocumented file unlinked, where the map links its listing.
        self._listings = {link.name: link for link in graph.links if link and "_source." in link.href}

    def children(self, identity: str) -> dict[str, Listed]:
        if identity not in self._lists:
            link = self.entries[identity].link
            found = self._lists[identity] = {}
            for entry in (self._read(link) or ()) if link else ():
                if self._listings and not entry.link:
                    entry = Listed(entry.label, self._listings.get(entry.label.rpartition("/")[2]))
                found.setdefault(entry.identity, entry)
                self.entries.setdefault(entry.identity, entry)
        return self._lists[identity]

    def depth_first(self, drawn: set[str] | None) -> Iterator[tuple[str, str, int, bool]]:
        """Each edge as Doxygen meets it, with the depth of its head and whether the head is new."""
        seen = {self.root}
        stack = [(self.root, iter(self.children(self.root)))]
        while stack:
            parent, rest = stack[-1]
            for child in rest:
                if drawn is None or child in drawn:
                    new = child not in seen
                    yield parent, child, len(stack), new
                    if new:
                        seen.add(child)
                        stack.append((child, iter(self.children(child))))
                        break
            else:
                stack.pop()

    def drawn(self, cap: float, allowed: set[str] | None) -> set[str]:
        """The first `cap` nodes, breadth first."""
        queue, found = [self.root], {self.root}
        for parent in queue:
            for child in self.children(parent):
                if len(found) >= cap:
                    return found
                if child not in found and (allowed is None or child in allowed):
                    found.add(child)
                    queue.append(child)
        return found

    def within_depths(self) -> Iterator[set[str] | None]:
        """No limit, then each MAX_DOT_GRAPH_DEPTH, which goes by the least depth at which the walk meets a node."""
        yield None
        depths: dict[str, int] = {}
        for _, child, depth, _ in self.depth_first(None):
            depths[child] = min(depth, depths.get(child, depth))
        for limit in range(1, min(max(depths.values(), default=0), 12)):
            yield {child for child, depth in depths.items() if depth <= limit}

    def sketch(self, drawn: set[str]) -> Sketch:
        index = {self.root: 0}
        labels: list[str | None] = [None]
        hrefs, edges = [""], []
        for parent, child, _, new in self.depth_first(drawn):
            if new:
                label, link = self.children(parent)[child]
                index[child] = len(index)
                labels.append(label)
                hrefs.append(link.href if link else "")
            edges.append((index[parent], index[child]))
        return Sketch([], labels, hrefs, edges)


def _name_children(graph: Graph, read: ListReader) -> Graph:
    """Where the whole walk cannot be replayed, a node whose edges line up with its list still names its children."""
    labels = list(graph.labels)
    for link, children in zip(graph.links, neighbours(len(labels), graph.edges or ()), strict=True):
        listed = (read(link) if link and children else None) or ()
        stems = [child_link and child_link.stem for child in children for child_link in [graph.links[child]]]
        if stems == [entry.link and entry.link.stem for entry in listed]:
            for child, entry in zip(children, listed, strict=True):
                labels[child] = labels[child] or entry.label
    return graph._replace(labels=labels)


def replay(graph: Graph, read: ListReader) -> Graph:
    """The graph with what the pages add to it. A replay counts only if it gives the map's links in the map's order."""
    root = graph.links[0]
    if root and root.stem and read(root) is not None:
        walk = _Walk(root, graph, read)
        for allowed in walk.within_depths():
            for cap in (len(graph.nodes),) if graph.holds_unlinked else (DEFAULT_CAP, math.inf):
                if found := overlay(graph, walk.sketch(walk.drawn(cap, allowed))):
                    return found
    return _name_children(graph, read) if graph.dialect == "edged" else graph
