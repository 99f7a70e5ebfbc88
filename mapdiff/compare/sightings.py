"""The edges that one side of a map has and the other lacks, from a node that both have. Each may be a cause."""

from typing import NamedTuple

from mapdiff.compare.delta import Side
from mapdiff.doxygen.ancestry import edge_to, root_block
from mapdiff.doxygen.graph import Edge, breadth_first, neighbours, outward_edges
from mapdiff.doxygen.kinds import HIERARCHY, INHERITANCE


class Sighting(NamedTuple):
    side: Side
    near: int
    """The end nearer the root."""
    far: int
    edge: Edge
    proved: bool
    maybe_old: bool = False
    """This map cannot rule out that the other side has the edge as well."""

    @property
    def at_root(self) -> bool:
        return self.near == 0 and self.side.graph.rooted


def _from_edges(side: Side) -> list[Sighting]:
    graph, partner = side.graph, side.partner
    edges = graph.edges or ()
    outward = outward_edges(graph) if side.lone_edges else ()
    proved = graph.exact and not (graph.partial and graph.kind is INHERITANCE)
    found = []
    for at in side.lone_edges:
        near, far = outward[at]
        if partner[near] < 0 and not graph.rooted:
            near, far = far, near
        if partner[near] >= 0 or (not side.other and graph.rooted and near == 0):
            found.append(Sighting(side, near, far, edges[at], proved))
    return found


def _from_ancestry(side: Side) -> list[Sighting]:
    graph, partner, other = side.graph, side.partner, side.other
    ancestry = side.ancestry
    parent = ancestry.parent
    found = [
        Sighting(side, parent[node], node, edge_to(graph, ancestry, node), ancestry.proved(node))
        for node in side.lone
        if parent[node] >= 0 and (partner[parent[node]] >= 0 or (not other and graph.rooted and parent[node] == 0))
    ]
    if not other or graph.kind.noun not in ("file", "function") or not graph.rooted:
        return found
    # A node that both sides have can still be new to the root.
    possible, certain = root_block(other.graph), _children_of_root(other)
    for node in sorted(_children_of_root(side)):
        twin = partner[node]
        if node and twin >= 0 and twin not in certain:
            edge = (0, node) if graph.kind.outward > 0 else (node, 0)
            found.append(Sighting(side, 0, node, edge, proved=True, maybe_old=twin in possible))
    return found


def _children_of_root(side: Side) -> set[int]:
    """Those that are proved to be."""
    parent, lowest, _ = side.ancestry
    return {node for node in root_block(side.graph) if side.graph.edges or parent[node] == lowest[node] == 0}


def sightings(side: Side) -> list[Sighting]:
    return _from_edges(side) if side.edges_compared else _from_ancestry(side)


def is_truncated(side: Side, cap: int) -> bool:
    """Whether Doxygen may have left nodes out of this side."""
    graph = side.graph
    return graph.kind is not HIERARCHY and graph.rooted and (graph.skips_ids or len(graph.nodes) == cap)


def unfinished(side: Side) -> set[int]:
    """In a truncated graph, the nodes that may have children left out. Doxygen draws breadth first until it is full."""
    graph = side.graph
    if not graph.edges:
        return set(range(1, len(graph.nodes)))
    parents = breadth_first(neighbours(len(graph.nodes), outward_edges(graph)))
    order = list(parents)
    start = order.index(parents[order[-1]]) if len(order) > 1 else 0
    return set(range(1, len(graph.nodes))).difference(order[:start])
