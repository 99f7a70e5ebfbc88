"""Puts the differences in one map down to the edits."""

import functools
from collections import defaultdict
from collections.abc import Collection, Container, Sequence

from mapdiff.age import NEW, OLD, Age
from mapdiff.cpp.endings import ends_in
from mapdiff.doxygen.kinds import FORWARD
from mapdiff.grouping import collect
from mapdiff.maps.claims.claim import Claim
from mapdiff.maps.claims.edit_index import EditIndex, SideLookup
from mapdiff.maps.claims.projects import DrawnProjects
from mapdiff.maps.match.attributes import COUNT, AlteredPart
from mapdiff.maps.match.map_pair import Side
from mapdiff.maps.read.graph import Edge, neighbours, outward_edges

_Crossing = tuple[int, str, str]
"""The edit of an include, and the folders of its two ends. The second is empty if only the header's name is known."""


class Marks:
    """What one side of a map shows. Edits are known by their position."""

    def __init__(self, side: Side) -> None:
        self.side, edges, lines = side, side.graph.edges or (), side.graph.edge_lines
        self.lone_edges = {edges[at]: lines[at] or None if lines else None for at in side.lone_edges}
        """The drawn edges that the other side lacks, each with its line if it has one."""
        self.shown: dict[int, Edge] = {}
        """For each edit its edge, or for an edit to an entity its node twice."""
        self.nodes: dict[int, int] = {}
        """For each lone node, the edit that brought it or took it away."""
        self.edges: dict[Edge, int] = {}
        self.capped: Collection[int] = ()
        """Lone nodes that Doxygen's limits likely let in or pushed out."""

    def edit_of(self, edge: Edge) -> int | None:
        """Its own edit, or else that of one of its ends."""
        return self.edges.get(edge, self.nodes.get(edge[0], self.nodes.get(edge[1])))

    @functools.cached_property
    def brought(self) -> dict[int, list[int]]:
        """The lone nodes of each edit."""
        return collect((edit, node) for node, edit in sorted(self.nodes.items()))

    @functools.cached_property
    def targets(self) -> dict[int, int]:
        """For a box with neither link nor label, the edit that names it, unless another of its source could."""
        graph, edges = self.side.graph, (edge for edge, edit in self.edges.items() if self.shown.get(edit) == edge)
        by_source = collect(edge for edge in edges if not graph.links[edge[1]] and not graph.labels[edge[1]])
        return {ends[0]: self.edges[source, ends[0]] for source, ends in by_source.items() if len(ends) == 1}


class _Marker(SideLookup):
    """Fills in the marks of one side. Each public method is one way in which a map can show an edit."""

    def __init__(self, index: EditIndex, projects: DrawnProjects, marks: Marks) -> None:
        super().__init__(index, projects, marks.side)
        self._index, self._lone, self._lone_edges = index, set(marks.side.lone), marks.lone_edges
        self._shown, self._nodes, self._edges = marks.shown, marks.nodes, marks.edges

    def _mark(self, edge: Edge, edit: int) -> None:
        self._shown.setdefault(edit, edge)
        self._edges.setdefault(edge, edit)
        ends = {1: edge[1:], -1: edge[:1]}.get(self.graph.kind.outward if self.graph.rooted else 0, edge)
        for node in self._lone.intersection(ends):
            self._nodes.setdefault(node, edit)

    def _among(self, keys: Container[object]) -> list[int]:
        return [node for node, key in enumerate(self.keys) if key in keys]

    def _edges_of_edited(self) -> list[Edge]:
        """The edges from edited sources. In an edge-less map, those of the edits whose two ends it holds."""
        sources, edited = set(self._among(self.dependencies)), self.dependencies
        if self.graph.edges is not None:
            return [edge for edge in self.graph.edges if edge[0] in sources]
        return sorted(
            (at, self.places[key]) for at in sources for key in edited[self.keys[at]].keys() & self.places.keys()
        )

    def edges(self) -> None:
        for edge in self._edges_of_edited():
            for edit in self.named(edge) if self.keys[edge[1]] else ():
                self._mark(edge, edit)
            is_open = edge not in self._edges and (edge in self._lone_edges or edge[1] in self._lone)
            if is_open and (found := self.edit_of(edge)) is not None:
                self._mark(edge, found)

    def edges_to_lone_unlinked_nodes(self) -> None:
        ancestry = self.side.ancestry
        unlinked = [node for node in self.side.lone if not self.graph.links[node] and node not in self._nodes]
        for node in unlinked:
            edge = self.side.edge_to(node)
            if ancestry.parent[node] >= 0 and (edit := self.edit_of(edge)) is not None:
                self._mark(edge, edit)
        for node in unlinked:
            below_lone = ancestry.proved(node) and ancestry.parent[node] in self._lone
            if node not in self._nodes and not below_lone and (found := self.edit_reaching(node)):
                self._mark(*found)

    def edges_to_old_unlinked_nodes(self, *, whole: bool) -> None:
        """Such a target is known by its size alone, so it must also lie where the source can reach it.

        A whole map draws all that a file includes. With one of its targets missing, the others fit only by chance.
        """
        if not (sources := self._among(self.unlinked)):
            return
        areas, lowest = list(self.graph.nodes), self.side.ancestry.lowest
        by_width = collect([(areas[node].width, node) for node, key in enumerate(self.keys) if not key])

        def boxes(width: int | None) -> list[int]:
            return [node for off in (-1, 0, 1) for node in by_width.get(width + off, ())] if width else []

        for source in sources:
            edits, top = self.unlinked[self.keys[source]], areas[source].y
            wanted = [width for width, found in edits.items() if not self._shown.keys() >= set(found)]
            targets = {it: [at for at in boxes(it) if lowest[at] <= source and areas[at].y > top] for it in wanted}
            if whole and not (all(targets.values()) and all(map(boxes, edits))):
                continue
            for width, nodes in targets.items():
                for edit in (each for each in edits[width] if nodes and self.edits[each].proved):
                    self._shown.setdefault(edit, (source, nodes[0] if len(nodes) == 1 else source))
                    if len(nodes) == 1:
                        self._edges.setdefault((source, nodes[0]), edit)

    def edits_of_root(self) -> None:
        """Marks the root's own edits, also where the map cannot show which box is meant."""
        targets = self.dependencies.get(self.keys[0], {}) if self.graph.rooted else {}
        for edit in (edit for edits in targets.values() for edit in edits):
            if FORWARD.get(self.edits[edit].relation) is self.graph.kind:
                self._shown.setdefault(edit, (0, 0))

    def entities(self, altered: Sequence[AlteredPart]) -> None:
        """Marks the boxes of what is new, deleted or altered. One that a new edge brought stays with that edit."""
        edits = self._index.entities[self.side.age]
        for node in self._among(edits):
            self._shown.setdefault(edit := edits[self.keys[node]], (node, node))
            if node in self._lone and (node not in self._nodes or (node == 0 and self.graph.rooted)):
                self._nodes[node] = edit
        for (node,) in (each.nodes for each in altered if self.side.age and len(each.nodes) == 1):
            for edit in self._index.alterations.get(self.key(node), ()):
                self._shown.setdefault(edit, (node, node))

    def what_came_along(self) -> None:
        """Attributes a lone node to its parent's edit, and a new or deleted map to its first edit."""
        nodes, graph = self._nodes, self.graph
        if not self.side.other and self._shown and graph.nodes:
            nodes.setdefault(0, next(iter(nodes.values() or self._shown)))
        if nodes and not self._lone <= nodes.keys():
            guessed = ((near, node) for node in self.side.lone if (near := self.side.ancestry.parent[node]) >= 0)
            children, queue = neighbours(len(graph.nodes), outward_edges(graph) or list(guessed)), list(nodes)
            for node in queue:
                for child in children[node]:
                    if child in self._lone and child not in nodes:
                        nodes[child] = nodes[node]
                        queue.append(child)
        for edge in self._lone_edges:
            if ends := [nodes[end] for end in edge if end in nodes]:
                self._edges.setdefault(edge, ends[0])


def mark_edits(
    index: EditIndex, projects: DrawnProjects, altered: Sequence[AlteredPart], marks: Sequence[Marks]
) -> None:
    """Fills in the marks of each side of one map."""
    gaps = projects.compared.gaps
    for own in marks:
        marker = _Marker(index, projects, own)
        marker.edges()
        if marker.graph.edges is None:
            marker.edges_to_lone_unlinked_nodes()
            marker.edges_to_old_unlinked_nodes(whole=not marker.graph.partial and not gaps.is_truncated(own.side))
        marker.edits_of_root()
        marker.entities(altered)
        marker.what_came_along()
    for own, side in ((own, own.side) for own in marks):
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


class DirectoryEdges:
    """A directory depends on another because one of its files includes something there, so the include is the edit."""

    def __init__(self, projects: DrawnProjects, edits: Sequence[Claim]) -> None:
        self._projects, self._edits = projects, edits
        self.consequences: dict[int, tuple[str, str]] = {}
        """For an edit, the two folders of which it made or ended the dependency."""

    @functools.cached_property
    def _by_folder(self) -> dict[tuple[Age, str], list[_Crossing]]:
        """By revision, and the name of each folder that the including file is below."""
        found = defaultdict(list)
        for at, edit in enumerate(self._edits):
            includes = edit.dependencies if edit.relation == "includes" and edit.change != "altered" else ()
            for target in (each.target for each in includes if each.is_drawn and not each.target.is_external):
                paths = (self._projects.shown_path(edit.age, file) for file in (edit.subject, target))
                user, used = (path[: path.rfind("/") + 1] for path in paths)
                for name in set(user.split("/")) if user and used != user else ():
                    found[edit.age, name].append((at, user, used))
        return found

    def _behind(self, age: Age, user: str, used: str) -> list[_Crossing]:
        """The includes that would make or end a dependency. A map may give only the last name of a directory."""
        found = [each for each in self._by_folder.get((age, user.split("/")[-1]), ()) if f"/{user}/" in f"/{each[1]}"]
        return [each for each in found if f"/{used}/" in f"/{each[2]}"] or [each for each in found if not each[2]]

    def _ends(self, side: Side, edge: Sequence[int]) -> list[str]:
        directories = (self._projects.of_box(side, node) for node in edge)
        return [(self._projects.path(side.age, each) or each.name or "").strip("/") for each in directories]

    def mark(self, altered: Sequence[AlteredPart], marks: Sequence[Marks]) -> None:
        """Marks the includes behind a directory graph's changed edges, and behind its changed counts of file pairs."""
        for own in marks:
            for edge in own.lone_edges:
                user, used = self._ends(own.side, edge)
                for edit, start, end in self._behind(own.side.age, user, used):
                    own.shown.setdefault(edit, edge)
                    own.edges.setdefault(edge, edit)
                    # A parent directory's graph shows the same dependency again, from further up.
                    if end and ends_in(start, f"{user}/") and ends_in(end, f"{used}/"):
                        self.consequences.setdefault(edit, (start, end))
            own.nodes.update((node, edit) for edge, edit in own.edges.items() for node in edge if node in own.side.lone)
        for each in altered:
            attribute, before, after = each.differences[0]
            if attribute == COUNT and before and after:
                age = NEW if (len(after), after) > (len(before), before) else OLD
                for edit, _, _ in self._behind(age, *self._ends(marks[NEW].side, each.nodes)):
                    marks[NEW].shown.setdefault(edit, (each.nodes[0], each.nodes[1]))
