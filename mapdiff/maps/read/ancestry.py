"""Which node brought each node into a graph.

An edge-less map still proves some edges. Doxygen numbers nodes depth first, and Graphviz lists a node when it
writes the first edge to it, taking tails in number order. So the areas are sorted by their *owner*, the
lowest-numbered node with an edge to them, and an owner is always an ancestor in the walk, on a higher rank.
"""

import math
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from mapdiff.doxygen.kinds import GROUP, HIERARCHY, INHERITANCE
from mapdiff.maps.parse.areas import Area
from mapdiff.maps.read.graph import Graph, outward_edges

_RANK_TOLERANCE = 3
_RANK_GAP = 32  # Graphviz leaves 48 px between ranks, and 24 between the nodes of one.
_ROW_HEIGHT = 56


class Ancestry(NamedTuple):
    parent: Sequence[int]
    """A node nearer the root with an edge to this one, or -1. In an edge-less map, the likeliest owner."""
    lowest: Sequence[int]
    """The lowest-numbered node that could be the parent. The parent is proved where the two agree."""
    below: frozenset[int] = frozenset()
    """In an inheritance graph, the nodes that derive from their parent rather than the other way round."""

    def proved(self, node: int) -> bool:
        return self.parent[node] == self.lowest[node] >= 0


def _from_edges(graph: Graph) -> Ancestry:
    parent = [-1] * len(graph.nodes)
    outward = outward_edges(graph)
    for near, far in outward:
        if near != far and not 0 <= parent[far] < near and (far or not graph.rooted):
            parent[far] = near
    ancestry = Ancestry(parent, parent if graph.exact else [-1] * len(parent))
    below = (far for edge, (near, far) in zip(graph.edges or (), outward, strict=True) if edge[0] != near)
    return ancestry._replace(below=frozenset(below)) if graph.kind is INHERITANCE else ancestry


def _centres(nodes: Sequence[Area], *, across: bool) -> list[float]:
    return [node.x + node.width / 2 for node in nodes] if across else [node.y + node.height / 2 for node in nodes]


def _ranks(spans: list[tuple[float, float]]) -> int:
    """How many ranks boxes with these centres and sizes make, or 0 if they do not lie in ranks."""
    ranks: list[tuple[float, float]] = []  # Each has the size of its largest box.
    for centre, size in sorted(spans):
        if ranks and centre - ranks[-1][0] <= _RANK_TOLERANCE:
            ranks[-1] = centre, max(size, ranks[-1][1])
        else:
            ranks.append((centre, size))
    gaps = (after - before - (size + next_size) / 2 for (before, size), (after, next_size) in pairwise(ranks))
    return len(ranks) if all(gap >= _RANK_GAP for gap in gaps) else 0


def runs_across(nodes: Sequence[Area]) -> bool:
    """Whether a class graph is laid out left to right, as Doxygen does with a wide one."""
    drawn = [node for node in nodes if node.line]
    down = _ranks([(node.y + node.height / 2, node.height) for node in drawn])
    across = _ranks([(node.x + node.width / 2, node.width) for node in drawn])
    return across > 1 and (down < 2 or across < down)


def _finders(depths: Sequence[float], fertile: Sequence[object]) -> list[int]:
    """For each node, the last one before it that is on a higher rank and can have children. Its chain is A(v)."""
    finder = [-1] * len(depths)
    top = 0
    for node in range(1, len(depths)):
        limit = depths[node] - _RANK_TOLERANCE
        while top > 0 and depths[top] >= limit:
            top = finder[top]
        finder[node] = top
        if fertile[node]:
            top = node
    return finder


def _owners(finder: list[int], order: Sequence[int]) -> tuple[Ancestry, bool]:
    """Narrows A(v) from both ends: down the file the owner never falls, and where the id falls the owner rises."""
    highest, lowest = finder.copy(), [0] * len(finder)
    sound = True
    bound = following = len(finder)
    for node in reversed(order):
        if node > following:
            bound -= 1
        owner = finder[node]
        while owner > bound:
            owner = finder[owner]
        if owner < 0 <= finder[node]:
            sound, owner = False, 0
        highest[node] = bound = owner
        following = node
    bound = previous = 0
    for node in order:
        if node < previous:
            bound += 1
        owner = highest[node] if bound else 0
        while finder[owner] >= bound and owner > 0:
            owner = finder[owner]
        sound = sound and owner >= bound
        lowest[node] = bound = owner
        previous = node
    return Ancestry(highest, lowest), sound


def root_block(graph: Graph) -> set[int]:
    """The nodes that may have an edge from the root: all that do, or else those before the ids first fall.

    Unlike an Ancestry this does not depend on the layout, so cycles cannot upset it.
    """
    if graph.edges is not None:
        return {far for near, far in outward_edges(graph) if not near}
    order = graph.order
    falls = (at for at in range(1, len(order)) if order[at] < order[at - 1])
    return set(order[: next(falls, len(order))])


def _depths(graph: Graph) -> list[float]:
    across = graph.kind.noun == "function"
    depths = _centres(graph.nodes, across=across)
    if not graph.nodes[0].line:
        depths[0] = -math.inf
    elif len(depths) > 1 and depths[1] < depths[0] and across:  # Caller graphs run right to left from 1.8.15.
        depths = [-depth for depth in depths]
    return depths


def top_rank(graph: Graph) -> set[int]:
    """The nodes with nothing between them and the root, so that only the root can have an edge to them."""
    depths = _depths(graph)
    limit = min(depths[1:], default=0) + _RANK_TOLERANCE
    return {node for node in range(1, len(depths)) if depths[node] <= limit}


def _from_order(graph: Graph) -> Ancestry:
    count = len(graph.nodes)
    if not graph.numbered:
        highest = () if graph.partial else top_rank(graph)
        return Ancestry([0 if node in highest else -1 for node in range(count)], [0] * count)
    depths, order = _depths(graph), [node for node in graph.order if node]
    finder = _finders(depths, graph.links)
    ancestry, sound = _owners(finder, order)
    if not sound:  # Under HIDE_UNDOC_RELATIONS=NO an unlinked node can have children.
        ancestry, sound = _owners(_finders(depths, [True] * count), order)
    if not sound:  # A cycle turned an edge upward. Only the top rank is still certain.
        first = root_block(graph)
        parent = [top if top or node in first else -1 for node, top in enumerate(finder)]
        ancestry = Ancestry(parent, [-1 if top else 0 for top in parent])
    if not graph.partial:
        return ancestry
    # A(v) is known only while the patch shows every node before v.
    shown = next((node for node in range(1, count) if graph.nodes[node].id != f"node{node + 1}"), count)
    parent = [*ancestry.parent[:shown], *[-1] * (count - shown)]
    return Ancestry(parent, [-1] * count if shown < count else ancestry.lowest)


def _from_ranks(graph: Graph) -> Ancestry:
    """Guesses the parents in a class graph from the ranks on each side of the root, as area order says nothing."""
    count = len(graph.nodes)
    parent, lowest = [-1] * count, [-1] * count
    if not graph.numbered or graph.partial or (graph.rooted and not graph.nodes[0].line):
        return Ancestry(parent, lowest)
    depths = _centres(graph.nodes, across=graph.kind is HIERARCHY or runs_across(graph.nodes))
    origin = depths[0] if graph.rooted else -1
    stacks: dict[bool, list[int]] = {False: [], True: []}
    for node in range(graph.rooted, count):
        stack = stacks[depths[node] > origin]
        while stack and abs(depths[stack[-1]] - origin) >= abs(depths[node] - origin) - _RANK_TOLERANCE:
            stack.pop()
        if stack or graph.rooted:
            parent[node], lowest[node] = stack[-1] if stack else 0, 0 if graph.rooted else -1
        stack.append(node)
    below = (node for node in range(count) if depths[node] > origin and graph.kind is INHERITANCE)
    return Ancestry(parent, lowest, frozenset(below))


def _from_rows(graph: Graph) -> Ancestry:
    """The built-in diagram has no area for the class itself, which leaves a row empty between bases and subclasses."""
    rows = [round(node.y / _ROW_HEIGHT) for node in list(graph.nodes)[1:]]
    taken = set(rows)
    gaps = [row - 1 for row in taken if row and row - 1 not in taken]
    own = max(gaps, default=max(rows, default=0) + 1)
    parent = [-1, *(0 if abs(row - own) == 1 else -1 for row in rows)]
    # An undocumented base has no area either, so the empty row is a guess.
    return Ancestry(parent, [-1] * len(parent), frozenset(node for node, row in enumerate(rows, 1) if row > own))


def ancestry_of(graph: Graph) -> Ancestry:
    if graph.edges is not None:
        return _from_edges(graph)
    if graph.dialect == "built-in":
        return _from_rows(graph)
    if graph.kind is GROUP:
        return Ancestry([-1, *[0] * (len(graph.nodes) - 1)], [-1] * len(graph.nodes))
    if graph.kind.noun in ("file", "function"):
        return _from_order(graph)
    return _from_ranks(graph)
