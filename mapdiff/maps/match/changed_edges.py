"""The edges that one side of a map has and the other lacks, from a node that both have. Each may be an edit."""

from typing import NamedTuple

from mapdiff.doxygen.kinds import INHERITANCE
from mapdiff.maps.match.pair import Side
from mapdiff.maps.read.ancestry import edge_to, root_block
from mapdiff.maps.read.graph import Edge, outward_edges


class ChangedEdge(NamedTuple):
    near: int
    """The end nearer the root."""
    far: int
    edge: Edge
    proved: bool


def _from_edges(side: Side, other: Side | None) -> list[ChangedEdge]:
    graph, partner = side.graph, side.partner
    edges = graph.edges or ()
    outward = outward_edges(graph) if side.lone_edges else ()
    proved = graph.exact and not (graph.partial and graph.kind is INHERITANCE)
    found = []
    for at in side.lone_edges:
        near, far = outward[at]
        if partner[near] < 0 and not graph.rooted:
            near, far = far, near
        if partner[near] >= 0 or (not other and graph.rooted and near == 0):
            found.append(ChangedEdge(near, far, edges[at], proved))
    return found


def proved_children(side: Side) -> set[int]:
    """The nodes that certainly have an edge from the root."""
    parent, lowest, _ = side.ancestry
    return {node for node in root_block(side.graph) if side.graph.edges or parent[node] == lowest[node] == 0}


def _from_ancestry(side: Side, other: Side | None) -> list[ChangedEdge]:
    graph, partner, ancestry = side.graph, side.partner, side.ancestry
    parent = ancestry.parent
    found = [
        ChangedEdge(parent[node], node, edge_to(graph, ancestry, node), ancestry.proved(node))
        for node in side.lone
        if parent[node] >= 0 and (partner[parent[node]] >= 0 or (not other and graph.rooted and parent[node] == 0))
    ]
    if other and graph.kind.noun in ("file", "function") and graph.rooted:
        # A node that both sides have can still be new to the root.
        possible = root_block(other.graph)
        for node in sorted(proved_children(side)):
            if node and partner[node] >= 0 and partner[node] not in possible:
                found.append(ChangedEdge(0, node, (0, node) if graph.kind.outward > 0 else (node, 0), proved=True))
    return found


def changed_edges(side: Side, other: Side | None) -> list[ChangedEdge]:
    return _from_edges(side, other) if side.edges_compared else _from_ancestry(side, other)


def lone_parents(side: Side) -> dict[int, tuple[int, bool]]:
    """For each lone node, the node that it hangs from, a matched one if possible, and whether that is proved."""
    graph, ancestry, lone = side.graph, side.ancestry, set(side.lone)
    found = {node: (ancestry.parent[node], ancestry.proved(node)) for node in side.lone if ancestry.parent[node] >= 0}
    outward = outward_edges(graph) if side.lone_edges else ()
    for near, far in (outward[at] for at in reversed(side.lone_edges)):
        if far in found and side.partner[near] >= 0:
            found[far] = near, graph.exact
        elif near in lone and near not in found and not graph.rooted:
            found[near] = far, graph.exact
    return found
