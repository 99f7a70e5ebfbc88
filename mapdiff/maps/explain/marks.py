"""Puts the differences in one map down to the edits."""

from collections.abc import Collection, Mapping, Sequence

from mapdiff.doxygen.kinds import FORWARD
from mapdiff.maps.claims.claim import Key
from mapdiff.maps.claims.edit_index import EditIndex, SideLookup
from mapdiff.maps.claims.projects import DrawnProjects
from mapdiff.maps.match.attributes import AlteredPart
from mapdiff.maps.match.map_pair import MapPair
from mapdiff.maps.match.side import Side
from mapdiff.maps.read.ancestry import edge_to
from mapdiff.maps.read.graph import Edge, neighbours, outward_edges


class Marks:
    """What one side of a map shows. Edits are known by their position."""

    def __init__(self) -> None:
        self.shown: dict[int, Edge] = {}
        """For each edit its edge, or for an edit to an entity its node twice."""
        self.nodes: dict[int, int] = {}
        """For each lone node, the edit that brought it or took it away."""
        self.edges: dict[Edge, int] = {}
        self.capped: Collection[int] = ()
        """Lone nodes that Doxygen's limits likely let in or pushed out."""


class _Marker:
    """Fills in the marks of one side. Each public method is one way in which a map can show an edit."""

    def __init__(self, index: EditIndex, projects: DrawnProjects, side: Side, marks: Marks) -> None:
        self._index, self._side, self._graph = index, side, side.graph
        self._lookup, self._lone = SideLookup(index, projects, side), set(side.lone)
        self.shown, self.nodes, self.edges = marks.shown, marks.nodes, marks.edges

    def _mark(self, edge: Edge, edit: int) -> None:
        self.shown.setdefault(edit, edge)
        self.edges.setdefault(edge, edit)
        ends = {1: edge[1:], -1: edge[:1]}.get(self._graph.kind.outward if self._graph.rooted else 0, edge)
        for node in self._lone.intersection(ends):
            self.nodes.setdefault(node, edit)

    def _sources(self, table: Sequence[Mapping[Key | None, object]]) -> list[int]:
        edited = table[self._side.revision]
        return [node for node, key in enumerate(self._lookup.keys) if key in edited]

    def drawn_edges(self) -> None:
        sources, edges = set(self._sources(self._index.dependencies)), self._graph.edges or ()
        lone = set(self._side.lone_edges)
        for at, edge in [(at, edge) for at, edge in enumerate(edges) if edge[0] in sources]:
            if self._lookup.keys[edge[1]]:
                for edit in self._lookup.named(edge):
                    self._mark(edge, edit)
            changed = at in lone or edge[1] in self._lone
            if changed and edge not in self.edges and (found := self._lookup.edit_of(edge)) is not None:
                self._mark(edge, found)

    def edges_between_known_ends(self) -> None:
        """Marks the edits of which the map holds both ends, as an edge-less one cannot show the edge itself."""
        places, table = self._lookup.places, self._index.dependencies[self._side.revision]
        for source in self._sources(self._index.dependencies):
            for target in sorted(places[key] for key in table[self._lookup.keys[source]].keys() & places.keys()):
                for edit in self._lookup.named((source, target)):
                    self._mark((source, target), edit)

    def edges_to_lone_unlinked_nodes(self) -> None:
        ancestry = self._side.ancestry
        unlinked = [node for node in self._side.lone if not self._graph.links[node] and node not in self.nodes]
        for node in unlinked:
            edge = edge_to(self._graph, ancestry, node)
            if ancestry.parent[node] >= 0 and (edit := self._lookup.edit_of(edge)) is not None:
                self._mark(edge, edit)
        for node in unlinked:
            below_lone = ancestry.proved(node) and ancestry.parent[node] in self._lone
            if node not in self.nodes and not below_lone and (found := self._lookup.edit_reaching(node)):
                self._mark(*found)

    def edges_to_old_unlinked_nodes(self, *, whole: bool) -> None:
        """Such a target is known by its size alone, so it must also lie where the source can reach it.

        A whole map draws all that a file includes. With one of its targets missing, the others fit only by chance.
        """
        if not (sources := self._sources(self._index.unlinked)):
            return
        areas, lowest = list(self._graph.nodes), self._side.ancestry.lowest
        by_width: dict[int | None, list[int]] = {}
        for node, key in enumerate(self._lookup.keys):
            for off in () if key else (-1, 0, 1):
                by_width.setdefault(areas[node].width + off, []).append(node)

        def reaches(source: int, node: int) -> bool:
            return lowest[node] <= source and areas[node].y > areas[source].y

        for source in sources:
            edits = self._index.unlinked[self._side.revision][self._lookup.keys[source]]
            if whole and not edits.keys() <= by_width.keys():
                continue
            wanted = [width for width, found in edits.items() if not self.shown.keys() >= set(found)]
            targets = {width: [node for node in by_width.get(width, ()) if reaches(source, node)] for width in wanted}
            if whole and not all(targets.values()):
                continue
            for width, nodes in targets.items():
                for edit in (each for each in edits[width] if nodes and self._index.edits[each].proved):
                    self.shown.setdefault(edit, (source, nodes[0] if len(nodes) == 1 else source))
                    if len(nodes) == 1:
                        self.edges.setdefault((source, nodes[0]), edit)

    def edits_of_root(self) -> None:
        """Marks the root's own edits, also where the map cannot show which box is meant."""
        graph = self._graph
        targets = self._index.dependencies[self._side.revision].get(self._lookup.keys[0], {}) if graph.rooted else {}
        for edit in (edit for edits in targets.values() for edit in edits):
            if FORWARD.get(self._index.edits[edit].relation) is graph.kind:
                self.shown.setdefault(edit, (0, 0))

    def entities(self, altered: Sequence[AlteredPart]) -> None:
        """Marks the boxes of what is new, deleted or altered. One that a new edge brought stays with that edit."""
        edits = self._index.entities[self._side.revision]
        for node in self._sources(self._index.entities):
            edit = edits[self._lookup.keys[node]]
            self.shown.setdefault(edit, (node, node))
            if node in self._lone and (node not in self.nodes or (node == 0 and self._graph.rooted)):
                self.nodes[node] = edit
        for (node,) in (each.nodes for each in altered if self._side.revision and len(each.nodes) == 1):
            for edit in self._index.alterations.get(self._lookup.key(node), ()):
                self.shown.setdefault(edit, (node, node))

    def _children(self) -> list[list[int]]:
        parent = self._side.ancestry.parent
        guessed = [(parent[node], node) for node in self._side.lone if parent[node] >= 0]
        return neighbours(len(self._graph.nodes), outward_edges(self._graph) if self._graph.edges else guessed)

    def what_came_along(self) -> None:
        """Attributes a lone node to its parent's edit, and a new or deleted map to its first edit."""
        if not self._side.other and self.shown and self._graph.nodes:
            self.nodes.setdefault(0, next(iter(self.nodes.values() or self.shown)))
        if self.nodes and not self._lone <= self.nodes.keys():
            children, queue = self._children(), list(self.nodes)
            for node in queue:
                for child in children[node]:
                    if child in self._lone and child not in self.nodes:
                        self.nodes[child] = self.nodes[node]
                        queue.append(child)
        edges = self._graph.edges or ()
        for edge in (edges[at] for at in self._side.lone_edges):
            if edge not in self.edges and (ends := [self.nodes[end] for end in edge if end in self.nodes]):
                self.edges[edge] = ends[0]


def attribute(
    index: EditIndex, projects: DrawnProjects, pair: MapPair, altered: Sequence[AlteredPart], marks: Sequence[Marks]
) -> None:
    """Fills in the marks of the old and the new side."""
    gaps = projects.compared.gaps
    for side in pair.sides:
        marker = _Marker(index, projects, side, marks[side.revision])
        if side.graph.edges is not None:
            marker.drawn_edges()
        else:
            marker.edges_between_known_ends()
            marker.edges_to_lone_unlinked_nodes()
            marker.edges_to_old_unlinked_nodes(whole=not side.graph.partial and not gaps.is_truncated(side))
        marker.edits_of_root()
        marker.entities(altered)
        marker.what_came_along()
    for side in pair.sides:
        own = marks[side.revision]
        if not side.other or not (left := set(side.lone).difference(own.nodes)):
            continue
        if gaps.is_truncated(side.other):
            own.capped = left
        elif own.edges and not side.edges_compared:
            # Where a node's includer was guessed wrongly, it likely came with the edit before it in Doxygen's walk.
            edit = next(iter(own.edges.values()))
            for node in side.lone:
                edit = own.nodes.setdefault(node, edit)
        elif side.graph.dialect != "edged" and any(each.edges for each in marks):
            own.capped = left  # Only edged ids show a depth limit. Elsewhere it may be at work.
