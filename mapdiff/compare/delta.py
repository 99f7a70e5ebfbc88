"""What one pair of maps has on only one of its sides."""

import functools
from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

from mapdiff.compare.knowledge import Knowledge
from mapdiff.compare.matching import Matching
from mapdiff.doxygen.ancestry import Ancestry, ancestry_of
from mapdiff.doxygen.graph import Edge, Graph
from mapdiff.doxygen.kinds import DIRECTORY
from mapdiff.doxygen.names import Link, counter
from mapdiff.report import Change, Ref

if TYPE_CHECKING:
    from mapdiff.compare.ledger import Entry

CHANGES: tuple[Change, Change] = ("removed", "added")


class Side:
    """One revision of a map. What is *lone* here is removed, on the old side, or added, on the new."""

    def __init__(self, index: int, graph: Graph, matching: Matching | None, knowledge: Knowledge) -> None:
        self.index, self.change = index, CHANGES[index]
        self.graph = graph
        self.partner: Sequence[int] = matching.partners[index] if matching else [-1] * len(graph.nodes)
        self.other: Side | None = None
        self.path = graph.path
        """The path under which the pair is reported."""
        self.lone: list[int] = []
        self.uncompared: list[int] = []
        """Nodes without a partner that the other side could not have shown."""
        self.lone_edges: list[int] = []
        """Indexes into `graph.edges`."""
        self.edges_compared = False
        # Filled in as causes are found:
        self.node_causes: dict[int, Entry] = {}
        self.edge_causes: dict[Edge, Entry] = {}
        self.capped: set[int] = set()
        self.refuted: set[int] = set()
        """Nodes whose edge a better witness says did not change."""
        self._matching, self._knowledge = matching, knowledge

    @functools.cached_property
    def ancestry(self) -> Ancestry:
        return self._matching.ancestry(self.index) if self._matching else ancestry_of(self.graph)

    def identity(self, node: int) -> str | None:
        """The same for one thing in every map of both revisions. None for an unlinked node with no label."""
        if (
            not self.index
            and self.other
            and self.partner[node] >= 0
            and (found := self.other.identity(self.partner[node]))
        ):
            return found
        link, label = self.graph.links[node], self.graph.labels[node]
        if link:
            key = link.key or link.href
            return key if self.index else self._knowledge.renames.get(key, key)
        return "<" + label if label else None

    def both_links(self, node: int) -> list[Link]:
        """The node's link in the old and in the new revision, or nothing where one of them is not known."""
        link = self.graph.links[node]
        twin = self.other.graph.links[self.partner[node]] if self.other and self.partner[node] >= 0 else None
        if not link or (not twin and counter(link.stem) is not None):
            return []
        return [twin or link, link] if self.index else [link, twin or link]

    def ref(self, node: int) -> Ref:
        found = self._knowledge.ref(self.index, self.graph, node)
        if found.name is None and self.other and self.partner[node] >= 0:
            other = self._knowledge.ref(self.other.index, self.other.graph, self.partner[node])
            return other._replace(href=found.href) if other.name else found
        return found

    def find_lone(self, *, sees_all: bool) -> None:
        graph, other = self.graph, self.other.graph if self.other else None
        framed = {frame.href for frame in other.frames} if other and other.kind is DIRECTORY else ()
        for node in [node for node, partner in enumerate(self.partner) if partner < 0]:
            area = graph.nodes[node]
            if not area.line and (not graph.labels[node] or (graph.rooted and not node)):
                continue
            shown = not other or (sees_all and (other.holds_unlinked or area.href) and area.href not in framed)
            (self.lone if shown else self.uncompared).append(node)
        if graph.edges is None or (other and (other.edges is None or not sees_all)):
            return
        self.edges_compared = True
        known, partner = set(other.edges or ()) if other else (), self.partner
        if other and graph.kind is DIRECTORY and _dependencies(graph) == _dependencies(other) and not self.lone:
            return  # The same positions in Doxygen's list; any difference in the ends is only in the guessing.
        passed = set(self.uncompared)
        self.lone_edges = [
            at
            for at, (a, b) in enumerate(graph.edges)
            if (partner[a], partner[b]) not in known
            and not (a in passed or b in passed or (a == b and other and other.false_loops))
        ]


def _dependencies(graph: Graph) -> set[str]:
    return {mark.href for mark in graph.edge_marks}


class Layout(NamedTuple):
    """What happened to the matched nodes."""

    moved: int = 0
    resized: int = 0
    renumbered: int = 0
    redrawn: bool = False
    """Some box or id differs, if only by a pixel."""
    touched: Sequence[int] = ()
    """Old nodes of which some other attribute differs."""


def _layout(old: Side, new: Side) -> Layout:
    moved = resized = renumbered = stretched = 0
    touched = []
    news = new.graph.nodes
    for node, (before, twin) in enumerate(zip(old.graph.nodes, old.partner, strict=True)):
        if twin >= 0:
            a_id, a_line, a_href, a_title, a_x, a_y, a_width, a_height, a_other = before
            b_id, b_line, b_href, b_title, b_x, b_y, b_width, b_height, b_other = news[twin]
            if a_line and b_line:
                if a_x != b_x or a_y != b_y:
                    moved += 1
                if a_width != b_width or a_height != b_height:
                    stretched += 1
                    resized += abs(a_width - b_width) > 1 or abs(a_height - b_height) > 1
                if a_id != b_id and a_id and b_id:
                    renumbered += 1
                if a_href != b_href or a_title != b_title or a_other != b_other:
                    touched.append(node)
    return Layout(moved, resized, renumbered, bool(moved or stretched or renumbered), touched)


class Delta:
    """A pair of maps, of which one may be missing."""

    def __init__(
        self, old: Graph | None, new: Graph | None, knowledge: Knowledge, *, equal_md5: bool | None, same_entry: bool
    ) -> None:
        self.same_source = same_source = equal_md5 is True
        """The two `.md5` files are equal, so any difference is layout."""
        self.equal_md5, self._same_entry = equal_md5, same_entry
        # The nodes are unpacked only while every one of them is being looked at.
        self.graphs = old, new
        old, new = (graph and graph._replace(nodes=list(graph.nodes)) for graph in self.graphs)
        self.matching = (
            Matching(old, new, knowledge, same_source=same_source, same_entry=same_entry) if old and new else None
        )
        self.old = Side(0, old, self.matching, knowledge) if old else None
        self.new = Side(1, new, self.matching, knowledge) if new else None
        self.sides = [side for side in (self.old, self.new) if side]
        self.path = self.sides[-1].graph.path
        self.notes: list[str] = []
        if self.old and self.new:
            self.old.other, self.new.other, self.old.path = self.new, self.old, self.path
        # Two parts of different patch entries do not leave out the same lines.
        sees_all = not same_source and (same_entry or not any(side.graph.partial for side in self.sides))
        for side in self.sides:
            side.find_lone(sees_all=sees_all)
        self.layout = _layout(self.old, self.new) if self.old and self.new else Layout()
        for side in self.sides:
            side.graph = (self.graphs[side.index]) or side.graph
        self.graph = self.sides[-1].graph
        if self.matching:
            self.matching.graphs = self.sides[0].graph, self.graph

    def again(self, knowledge: Knowledge) -> "Delta":
        """Matched anew, now that more is known of the tree."""
        return Delta(*self.graphs, knowledge, equal_md5=self.equal_md5, same_entry=self._same_entry)
