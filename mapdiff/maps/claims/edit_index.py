"""Finds the edit that a box or an edge in a map stands for."""

import functools
from collections import defaultdict
from collections.abc import Iterable, Mapping

from mapdiff.age import OLD
from mapdiff.maps.claims.claim import Claim, Key
from mapdiff.maps.claims.projects import DrawnProjects
from mapdiff.maps.match.map_pair import Side
from mapdiff.maps.read.graph import Edge

ByWidth = dict[int | None, list[int]]
"""Edits by the width of their target's box, which is None where no map has shown it."""


class EditIndex:
    """The edits by what they are about. Each is known by its position, and each table is by revision first."""

    def __init__(self, edits: Iterable[Claim]) -> None:
        self.edits: list[Claim] = []
        self.dependencies: list[dict[Key | None, dict[Key | None, list[int]]]] = [{}, {}]
        """By the source's key, and then the target's."""
        self.unlinked: list[dict[Key | None, ByWidth]] = [{}, {}]
        """By the source's key: those whose target has no link, and so has no name in a map without labels."""
        self.entities: list[dict[Key | None, int]] = [{}, {}]
        """What is new, deleted or renamed, or has a new signature."""
        self.alterations: dict[Key | None, list[int]] = defaultdict(list)
        """By new key: what else was altered."""
        for edit in edits:
            self.add(edit)

    def add(self, edit: Claim) -> int:
        at, age, dependency = len(self.edits), edit.age, edit.dependency
        self.edits.append(edit)
        if edit.source and dependency and (dependency.is_drawn or edit.change == "altered"):
            self.dependencies[age].setdefault(edit.source.key, {}).setdefault(edit.target.key, []).append(at)
            if not edit.target.link and edit.change != "altered":
                width = dependency.size[0] if dependency.size else None
                self.unlinked[age].setdefault(edit.source.key, {}).setdefault(width, []).append(at)
        elif edit.aspect in ("description", "other"):
            self.alterations[edit.target.key].append(at)
        elif not edit.source:
            keys = [(age, edit.target.key), *edit.parts, *([(OLD, edit.before.key)] if edit.before else [])]
            for key_age, key in keys:
                self.entities[key_age][key] = at
        return at


class SideLookup:
    """The edits that one side of one map shows."""

    def __init__(self, index: EditIndex, projects: DrawnProjects, side: Side) -> None:
        self._projects, self.side, self.graph, self.edits = projects, side, side.graph, index.edits
        self.dependencies, self.unlinked = index.dependencies[side.age], index.unlinked[side.age]
        self.keys = projects.entities[side.age].keys_in(side.graph)
        for node, link in enumerate(side.graph.links) if None in self.keys else ():
            if self.keys[node] is None and (link or (node == 0 and side.graph.rooted)):
                self.keys[node] = projects.of_box(side, node).key
        self._found: dict[Edge, int | None] = {}
        self._taken: dict[tuple[Key | None, int | None], int] = defaultdict(int)
        """For each list of edits to unlinked targets, how many of them other boxes have taken."""

    @functools.cached_property
    def places(self) -> Mapping[Key | None, int]:
        """The first node of each key. The instances of a template share one."""
        return {key: node for node, key in reversed(list(enumerate(self.keys))) if key}

    def key(self, node: int) -> Key:
        return self.keys[node] or self._projects.of_box(self.side, node).key

    def _fits_kind(self, edit: int, edge: Edge) -> bool:
        """Whether the edge can stand for an edit of this relation. A collaboration graph draws bases too."""
        graph, relation = self.graph, self.edits[edit].relation
        if graph.roles and (roles := graph.roles.get(edge)):
            return any(role == "member" if relation == "uses" else role not in ("member", "instance") for role in roles)
        return relation == graph.kind.relation or (relation, graph.kind.relation) == ("inherits", "uses")

    def named(self, edge: Edge) -> list[int]:
        """The edits between these very entities."""
        targets = self.dependencies.get(self.keys[edge[0]])
        return [each for each in targets.get(self.key(edge[1]), ()) if self._fits_kind(each, edge)] if targets else []

    def edit_of(self, edge: Edge) -> int | None:
        """The edit of an edge. For an unlinked target, any of the same source whose box is of this size will do."""
        if named := self.named(edge):
            return named[0]
        if self._found.get(edge) is None and not self.graph.links[edge[1]]:
            self._found[edge] = self._take_by_size(edge)
        return self._found.get(edge)

    def _take_by_size(self, edge: Edge) -> int | None:
        graph, key = self.graph, self.keys[edge[0]]
        area, by_width = graph.nodes[edge[1]], self.unlinked.get(key, {})
        for width in (area.width, area.width - 1, area.width + 1, None) if by_width else ():
            edits = by_width.get(width, ())
            for at in range(self._taken[key, width], len(edits)):
                edit = self.edits[edits[at]]
                # An edit that was read from this map, or whose target this map names, has its own box.
                has_box = edit.target.key in self.places or (edit.target.is_unidentified and edit.file == graph.file)
                size = edit.dependency and edit.dependency.size
                is_other = (graph.labels[edge[1]] and edit.target.name) or (size and abs(size[1] - area.height) > 1)
                if has_box and at == self._taken[key, width]:
                    self._taken[key, width] += 1
                elif not has_box and not is_other and self._fits_kind(edits[at], edge):
                    self._taken[key, width] = at + 1
                    return edits[at]
        return None

    def edit_reaching(self, node: int) -> tuple[Edge, int] | None:
        """An edit that leads to a node from any other in this map, for when its includer is not certain."""
        table = self.dependencies if self.graph.links[node] else self.unlinked
        sources = sorted(self.places[key] for key in self.places.keys() & table.keys())
        # The includer comes before the node in Doxygen's walk, and the nearest is the likeliest.
        for source in sorted(sources, key=lambda source: (source > node, abs(node - source))):
            if source != node and (edit := self.edit_of((source, node))) is not None:
                return (source, node), edit
        return None
