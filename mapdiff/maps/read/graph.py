"""A map, understood. Nodes are referred to by their index in `nodes`."""

from collections.abc import Collection, Mapping, Sequence
from itertools import compress
from typing import NamedTuple

from mapdiff.doxygen.kinds import Kind
from mapdiff.doxygen.names import Link
from mapdiff.graphs import walk
from mapdiff.maps.parse.areas import Area

Edge = tuple[int, int]
"""From the node that includes, calls, derives or uses, to the other one."""


class EdgeMark(NamedTuple):
    """What the map holds for an edge, beyond its ends."""

    coords: str = ""
    href: str = ""
    title: str = ""


class Graph(NamedTuple):
    path: str
    file: str
    """Where the line numbers point: the map itself, or the page or SVG that stands in for it."""
    kind: Kind
    dialect: str
    """imap, cmap, sparse, dense, edged, inline or built-in for Doxygen's maps; plain for all others."""
    label: str
    nodes: Sequence[Area]
    """The root first, if there is one, then in the order of Doxygen's walk where the ids show it."""
    links: Sequence[Link | None]
    """The root's link is to its own page, which the map does not hold."""
    labels: Sequence[str | None]
    order: Sequence[int]
    """The nodes that have an area, in the order of the file."""
    rooted: bool = False
    numbered: bool = False
    holds_unlinked: bool = True
    partial: bool = False
    skips_ids: bool = False
    """Gaps in edged ids, which prove that Doxygen left nodes out."""
    edges: Sequence[Edge] | None = None
    """In the order Doxygen wrote them, which for one includer is source order. None if the map does not tell."""
    edge_lines: Sequence[int] = ()
    edge_marks: Sequence[EdgeMark] = ()
    exact: bool = False
    """`edges` has every edge, and no end was guessed."""
    false_loops: bool = False
    """Every node had an edge to itself, as Doxygen 1.18.0 draws call graphs. They are left out of `edges`."""
    frames: Sequence[Area] = ()
    """Areas that are neither node nor edge, such as clusters."""
    splines: int = 0
    """A hash of the edges' coordinates."""
    roles: Mapping[Edge, tuple[str, ...]] | None = None
    """In a class graph with a `.dot` or `.svg`: each edge is a base (given by its access), a member or an instance."""
    doubled: Collection[Edge] | None = None
    """The edges that a collaboration graph draws twice, as a base and as a member. None if the map does not tell."""

    @property
    def subject(self) -> Link | None:
        """The link to what the graph is about."""
        return self.links[0] if self.rooted else None


def absent(identifier: str = "") -> Area:
    """A node that the map implies but has no area for."""
    return Area(identifier, 0, "", "", 0, 0, 0, 0)


def with_absent(graph: Graph, identifiers: Sequence[str]) -> Graph:
    blanks = [None] * len(identifiers)
    nodes = [*graph.nodes, *map(absent, identifiers)]
    return graph._replace(nodes=nodes, links=[*graph.links, *blanks], labels=[*graph.labels, *blanks])


def with_edges(graph: Graph, edges: Sequence[Edge], lines: Sequence[int] = (), marks: Sequence[EdgeMark] = ()) -> Graph:
    """Sets the edges, all known exactly. Those that Doxygen 1.18.0 draws from every function to itself are dropped."""
    loops = graph.kind.noun == "function" and len({a for a, b in edges if a == b}) >= max(len(graph.order), 2)
    if loops:
        kept = [a != b for a, b in edges]
        edges, lines, marks = list(compress(edges, kept)), list(compress(lines, kept)), list(compress(marks, kept))
    return graph._replace(edges=edges, edge_lines=lines, edge_marks=marks, exact=True, false_loops=loops)


def outward_edges(graph: Graph) -> Sequence[Edge]:
    """Each edge as Doxygen's walk met it: the end nearer the root first."""
    edges = graph.edges or ()
    if graph.kind.outward > 0:
        return edges
    if graph.kind.outward < 0:
        return [(b, a) for a, b in edges]
    above = set(walk([0], neighbours(len(graph.nodes), edges).__getitem__)) if edges else ()
    return [(a, b) if a in above else (b, a) for a, b in edges]


def neighbours(count: int, edges: Sequence[Edge]) -> list[list[int]]:
    found: list[list[int]] = [[] for _ in range(count)]
    for start, end in edges:
        found[start].append(end)
    return found
