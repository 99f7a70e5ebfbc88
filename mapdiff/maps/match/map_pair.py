"""One map in both revisions, and for each side the nodes and edges that the other lacks."""

import functools
from collections.abc import Sequence
from typing import Literal, NamedTuple

from mapdiff.age import NEW, Age
from mapdiff.doxygen.kinds import DIRECTORY, INHERITANCE
from mapdiff.maps.read.ancestry import Ancestry, ancestry_of, root_block
from mapdiff.maps.read.graph import Edge, Graph, outward_edges
from mapdiff.report.basics import Change

Md5 = Literal["equal", "different", "unknown"]


class ChangedEdge(NamedTuple):
    near: int
    """The end nearer the root."""
    far: int
    edge: Edge
    proved: bool


def same_dependencies(graph: Graph, other: Graph) -> bool:
    """Whether two directory graphs link to the same dependencies, which is surer than their edges' guessed ends."""
    return graph.kind is DIRECTORY and {m.href for m in graph.edge_marks} == {m.href for m in other.edge_marks}


class Side:
    """One revision of a map. What is *lone* here is removed, on the old side, or added, on the new."""

    def __init__(self, age: Age, graph: Graph) -> None:
        self.age, self.graph = age, graph
        self.change: Change = "added" if age is NEW else "removed"
        self.partner = [-1] * len(graph.nodes)
        """For each node, the same node on the other side, or -1."""
        self.other: Side | None = None
        self.lone: list[int] = []
        self.uncompared: list[int] = []
        """Nodes without a partner that the other side could not have shown."""
        self.edges_compared = False
        self.lone_edges: Sequence[int] = ()
        """Indexes into `graph.edges`."""

    @functools.cached_property
    def ancestry(self) -> Ancestry:
        return ancestry_of(self.graph)

    def edge_to(self, node: int) -> Edge:
        """The edge between a node and its parent."""
        parent = self.ancestry.parent[node]
        return (node, parent) if self.graph.kind.outward < 0 or node in self.ancestry.below else (parent, node)

    def compare_with(self, other: "Side | None", *, comparable: bool = True) -> None:
        """Finds what is lone. Without `comparable`, that the other side lacks something proves nothing."""
        self.other, graph, there = other, self.graph, other and other.graph
        framed = {frame.href for frame in there.frames} if there and there.kind is DIRECTORY else ()
        for node in [node for node, twin in enumerate(self.partner) if twin < 0]:
            area = graph.nodes[node]
            if area.line or (graph.labels[node] and not (graph.rooted and node == 0)):
                would_show = not there or ((there.holds_unlinked or area.href) and area.href not in framed)
                (self.lone if comparable and would_show else self.uncompared).append(node)
        self.edges_compared = comparable and graph.edges is not None and (not there or there.edges is not None)
        if self.edges_compared and (self.lone or not (there and same_dependencies(graph, there))):
            known, passed, partner = set(there.edges or ()) if there else (), set(self.uncompared), self.partner
            self.lone_edges = [
                at
                for at, (a, b) in enumerate(graph.edges or ())
                if (partner[a], partner[b]) not in known
                and not (a in passed or b in passed or (a == b and there and there.false_loops))
            ]

    def proved_children(self) -> set[int]:
        """The nodes that certainly have an edge from the root."""
        parent, lowest, _ = self.ancestry
        return {node for node in root_block(self.graph) if self.graph.edges or parent[node] == lowest[node] == 0}

    @functools.cached_property
    def changed_edges(self) -> list[ChangedEdge]:
        """The edges that the other side lacks, from a node that both have. Each may be an edit."""
        found = self._drawn_edges() if self.edges_compared else self._inferred_edges()
        is_whole_map = not self.other and self.graph.rooted
        return [each for each in found if self.partner[each.near] >= 0 or (is_whole_map and each.near == 0)]

    def _drawn_edges(self) -> list[ChangedEdge]:
        graph, found = self.graph, []
        outward = outward_edges(graph) if self.lone_edges else ()
        proved = graph.exact and not (graph.partial and graph.kind is INHERITANCE)
        for at in self.lone_edges:
            near, far = outward[at]
            if self.partner[near] < 0 and not graph.rooted:
                near, far = far, near
            found.append(ChangedEdge(near, far, (graph.edges or ())[at], proved))
        return found

    def _inferred_edges(self) -> list[ChangedEdge]:
        graph, partner, parents = self.graph, self.partner, self.lone_parents()
        found = [ChangedEdge(parent, node, self.edge_to(node), proved) for node, (parent, proved) in parents.items()]
        if self.other and graph.kind.noun in ("file", "function") and graph.rooted:
            # A node that both sides have can still be new to the root.
            possible = root_block(self.other.graph)
            for node in sorted(self.proved_children()):
                if node and partner[node] >= 0 and partner[node] not in possible:
                    found.append(ChangedEdge(0, node, (0, node) if graph.kind.outward > 0 else (node, 0), proved=True))
        return found

    def lone_parents(self) -> dict[int, tuple[int, bool]]:
        """For each lone node, the node that it hangs from, a matched one if possible, and whether that is proved."""
        graph, lone = self.graph, set(self.lone)
        parents = self.ancestry.parent if lone else ()
        found = {node: (parents[node], self.ancestry.proved(node)) for node in self.lone if parents[node] >= 0}
        outward = outward_edges(graph) if self.lone_edges else ()
        for near, far in (outward[at] for at in reversed(self.lone_edges)):
            if far in found and self.partner[near] >= 0:
                found[far] = near, graph.exact
            elif near in lone and near not in found and not graph.rooted:
                found[near] = far, graph.exact
        return found


class Layout(NamedTuple):
    """What happened to the matched nodes."""

    moved: int = 0
    resized: int = 0
    renumbered: int = 0
    redrawn: bool = False
    """Some box or id differs, if only by a pixel."""
    touched: Sequence[int] = ()
    """Old nodes of which some other attribute differs."""


class MapPair(NamedTuple):
    old: Side | None
    new: Side | None
    sides: tuple[Side, ...]
    """Those of the two that exist."""
    md5: Md5 = "unknown"
    """Equal `.md5` files prove that any difference is layout."""
    rules: Sequence[str] = ()
    """For each old node, the rule that matched it."""
    layout: Layout = Layout()
    rescaled: bool = False
    """The same labels have boxes of other sizes, as with another font or Graphviz."""

    @property
    def graph(self) -> Graph:
        """The new one, if there is one."""
        return self.sides[-1].graph

    @property
    def first(self) -> Side:
        """The old side, or the only one."""
        return self.sides[0]

    def side(self, age: Age) -> Side | None:
        return self.new if age is NEW else self.old


def one_sided(age: Age, graph: Graph) -> MapPair:
    side = Side(age, graph)
    side.compare_with(None)
    return MapPair(None, side, (side,)) if age is NEW else MapPair(side, None, (side,))
