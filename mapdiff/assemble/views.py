"""A pair of maps together with the edits that it shows, and for each change the map that shows it best."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from mapdiff.age import NEW, OLD
from mapdiff.assemble.selection import Selected, WordedEdits
from mapdiff.assemble.wording import Wording
from mapdiff.maps.explain.marks import Marks
from mapdiff.maps.explain.site_maps import EditedSite
from mapdiff.maps.match.attributes import AlteredPart
from mapdiff.maps.match.map_pair import MapPair
from mapdiff.maps.match.side import Side
from mapdiff.maps.read.graph import Edge
from mapdiff.report.basics import Ref
from mapdiff.report.changes import Cause, Finding, Place


class MapView(NamedTuple):
    folder: WordedEdits
    site: EditedSite
    words: Wording
    pair: MapPair
    marks: tuple[Marks, Marks]
    altered: Sequence[AlteredPart]

    def box(self, side: Side, node: int) -> Ref:
        entity = self.site.projects.of_box(side, node)
        return self.words.box(side.revision, entity, side.graph.labels[node] or "")

    def edits(self) -> set[int]:
        return {*self.marks[OLD].shown, *self.marks[NEW].shown}


def _shown(view: MapView, at: int) -> tuple[Side, Edge]:
    """The side that shows an edit, and its edge there. An alteration may show on both, and then the new side counts."""
    side = next(side for side in reversed(view.pair.sides) if at in view.marks[side.revision].shown)
    return side, view.marks[side.revision].shown[at]


def _merit(view: MapView, at: int) -> tuple[int, ...]:
    """The edited thing's own map is best, and after that a small one in which the change is marked."""
    side, (source, target) = _shown(view, at)
    graph, edit = side.graph, view.site.edits[at]
    is_marked = source != target or not edit.source
    shows_both_names = edit.change != "altered" or len(view.pair.sides) == 2
    is_own = graph.rooted and source == 0 and graph.kind.outward >= 0 and graph.kind.noun == edit.subject.noun
    has_lone_end = bool(graph.nodes) and min(side.partner[source], side.partner[target]) < 0
    return is_marked, shows_both_names, is_own, graph.kind.relation == edit.relation, has_lone_end, -len(graph.nodes)


def _near_and_far(side: Side, edge: Edge) -> Edge:
    """The far end is the one that came or went, or else the one further from the root."""
    source, target = edge
    if (side.partner[source] < 0) != (side.partner[target] < 0):
        return edge if side.partner[target] < 0 else (target, source)
    return (target, source) if side.graph.kind.outward < 0 or target == 0 else edge


class MapPlaces:
    def __init__(self, map_indexes: Mapping[int, int]) -> None:
        """`map_indexes` has each map's index in `Report.maps` by the id() of its pair."""
        self._map_indexes = map_indexes
        self._tables: dict[int, tuple[dict[Edge, int], dict[int, list[int]]]] = {}

    def _of_side(self, view: MapView, side: Side) -> tuple[dict[Edge, int], dict[int, list[int]]]:
        """Each lone edge's line, and each edit's lone nodes. One map can be the best for thousands of changes."""
        if id(side) not in self._tables:
            graph, nodes = side.graph, defaultdict(list)
            for node, edit in sorted(view.marks[side.revision].nodes.items()):
                nodes[edit].append(node)
            lines = {(graph.edges or ())[at]: graph.edge_lines[at] for at in side.lone_edges if graph.edge_lines}
            self._tables[id(side)] = lines, nodes
        return self._tables[id(side)]

    def _place(self, view: MapView, at: int) -> Place:
        side, edge = _shown(view, at)
        graph, edit = side.graph, view.site.edits[at]
        if not graph.nodes or edit.part_of_map in ("map", "all"):
            return Place(view.pair.graph.path, graph.file, None, 1, side.revision or None)
        near, far = _near_and_far(side, edge)
        area = graph.nodes[far]
        line = area.line
        if side.partner[far] >= 0:  # Only the edge is new, so its own area shows it.
            line = self._of_side(view, side)[0].get(edge) or line
        file, new_line = graph.file, None
        if side.revision is NEW:
            new_line = line or 1
        elif view.pair.new:  # A removal is marked on its includer's line, if the new side still has that node.
            new, twin = view.pair.new.graph, side.partner[near]
            file, new_line = new.file, (twin >= 0 and new.nodes[twin].line) or 1
        return Place(view.pair.graph.path, file, area.id or None, line or None, new_line)

    def _brought(self, view: MapView, at: int) -> tuple[Ref, ...]:
        side, edge = _shown(view, at)
        if not side.other and view.site.projects.compared.gaps.reason_missing(side) in ("switched", "no-other-side"):
            return ()  # All of its nodes are new, whatever was edited.
        nodes = self._of_side(view, side)[1].get(at, ())
        return tuple(view.box(side, node) for node in nodes if node not in edge)

    def with_maps(self, line: Selected) -> Cause | Finding:
        if not line.views:
            return line.change
        views = sorted(line.views, key=lambda each: _merit(*each), reverse=True)
        change = line.change._replace(
            maps=tuple(sorted(view.pair.graph.path for view, _ in views)),
            place=self._place(*views[0]),
            map_indexes=tuple(self._map_indexes[id(view.pair)] for view, _ in views),
        )
        if isinstance(change, Cause) and change.source:
            return change._replace(brought=self._brought(*views[0]))
        return change
