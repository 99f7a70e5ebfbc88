"""A pair of maps together with the edits that it shows, and for each change the map that shows it best."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from mapdiff.age import NEW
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
    marks: Sequence[Marks]
    """For each of `pair.sides`."""
    altered: Sequence[AlteredPart]

    def box(self, marks: Marks, node: int) -> Ref:
        """An unlabelled box has the name that its edit gives it."""
        side = marks.side
        ref = self.words.box(side.age, self.site.projects.of_box(side, node), side.graph.labels[node] or "")
        return (
            self.words.target(self.site.edits[marks.targets[node]]) if not ref.name and node in marks.targets else ref
        )

    def edits(self) -> set[int]:
        return {*self.marks[0].shown, *self.marks[-1].shown}

    def showing(self, edit: int) -> Marks:
        """The side that shows an edit. An alteration may show on both, and then the new side counts."""
        return self.marks[-1 if edit in self.marks[-1].shown else 0]


def _merit(view: MapView, at: int) -> tuple[int, ...]:
    """The edited thing's own map is best, and after that a small one in which the change is marked."""
    marks, edit = view.showing(at), view.site.edits[at]
    graph, partner, (source, target) = marks.side.graph, marks.side.partner, marks.shown[at]
    is_marked = source != target or not edit.source
    shows_both_names = edit.change != "altered" or len(view.marks) == 2
    is_own = graph.rooted and source == 0 and graph.kind.outward >= 0 and graph.kind.noun == edit.subject.noun
    has_lone_end = bool(graph.nodes) and min(partner[source], partner[target]) < 0
    return is_marked, shows_both_names, is_own, graph.kind.relation == edit.relation, has_lone_end, -len(graph.nodes)


def _near_and_far(side: Side, edge: Edge) -> Edge:
    """The far end is the one that came or went, or else the one further from the root."""
    source, target = edge
    if (side.partner[source] < 0) != (side.partner[target] < 0):
        return edge if side.partner[target] < 0 else (target, source)
    return (target, source) if side.graph.kind.outward < 0 or target == 0 else edge


def _place(view: MapView, marks: Marks, at: int) -> Place:
    side, graph, edge = marks.side, marks.side.graph, marks.shown[at]
    if not graph.nodes or view.site.edits[at].part_of_map in ("map", "all"):
        return Place(view.pair.graph.path, graph.file, None, 1, side.age or None)
    near, far = _near_and_far(side, edge)
    # Where only the edge is new, its own area shows it.
    line = (side.partner[far] >= 0 and marks.lone_edges.get(edge)) or graph.nodes[far].line
    file, new_line = graph.file, None
    if side.age is NEW:
        new_line = line or 1
    elif view.pair.new:  # A removal is marked on its includer's line, if the new side still has that node.
        new, twin = view.pair.new.graph, side.partner[near]
        file, new_line = new.file, (twin >= 0 and new.nodes[twin].line) or 1
    return Place(view.pair.graph.path, file, graph.nodes[far].id or None, line or None, new_line)


def with_maps(line: Selected, map_indexes: Mapping[int, int]) -> Cause | Finding:
    """`map_indexes` has each map's index in `Report.maps` by the id() of its pair."""
    if not line.views:
        return line.change
    views = sorted(line.views, key=lambda each: _merit(*each), reverse=True)
    (best, at), indexes = views[0], tuple(map_indexes[id(view.pair)] for view, _ in views)
    paths, marks = tuple(sorted(view.pair.graph.path for view, _ in views)), best.showing(at)
    change = line.change._replace(maps=paths, place=_place(best, marks, at), map_indexes=indexes)
    if not isinstance(change, Cause) or not change.source:
        return change
    is_all_new = best.site.projects.compared.gaps.reason_missing(marks.side) in ("switched", "no-other-side")
    nodes = () if is_all_new else marks.brought.get(at, ())
    return change._replace(brought=tuple(best.box(marks, node) for node in nodes if node not in marks.shown[at]))
