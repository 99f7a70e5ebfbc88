"""One side of a map as boxes and strokes, for the renderers that show every node."""

from collections import defaultdict
from collections.abc import Iterable, Iterator

from mapdiff.age import NEW
from mapdiff.assemble.describe import SideWriter
from mapdiff.assemble.views import MapView
from mapdiff.doxygen.kinds import COLLABORATION, OTHER
from mapdiff.maps.match.side import Side
from mapdiff.maps.parse.areas import Area, Point, numbers
from mapdiff.maps.read import geometry
from mapdiff.maps.read.ancestry import edge_to
from mapdiff.maps.read.graph import Edge
from mapdiff.report.basics import Ref
from mapdiff.report.maps import Box, Drawing, Stroke

_RELATIONS = {"member": "uses", "instance": "instantiates"}


def _box(area: Area, ref: Ref) -> Box:
    other = dict(area.other)
    shape, coords = other.get("shape", "rect"), tuple(numbers(other.get("coords", "")))
    place = area.x, area.y, area.width, area.height
    return Box(
        area.id or None, area.line or None, ref, area.title.strip(), *place, shape, coords, "matched", None, None
    )


class _Drawer:
    def __init__(self, view: MapView, side: Side) -> None:
        self._view, self._side, self._writer = view, side, SideWriter(view, side)
        self._edits, self._lone = view.site.edits, set(side.lone)
        self._shown: dict[Edge, list[int]] = defaultdict(list)
        for edit, edge in self._writer.marks.shown.items():
            self._shown[edge].append(edit)

    def _positions(self, edits: Iterable[int | None]) -> tuple[int, ...]:
        return tuple(dict.fromkeys(at for at in map(self._writer.position, edits) if at is not None))

    def _route(self, coords: str) -> tuple[Point, ...]:
        line = geometry.centre_line(coords)
        return tuple(line[::-1] if self._side.graph.kind.back else line)

    def _relation(self, edge: Edge) -> str:
        graph, edit = self._side.graph, next(iter(self._shown.get(edge, ())), None)
        if edit is not None and self._edits[edit].dependency and graph.kind.noun == "class":
            return self._edits[edit].relation
        if graph.roles and (roles := graph.roles.get(edge)):
            return _RELATIONS.get(roles[0], "inherits")
        return "" if graph.kind in (COLLABORATION, OTHER) else graph.kind.relation

    def _is_capped(self, edge: Edge) -> bool:
        """Whether a changed edge was left out of the other side's graph, rather than edited.

        That holds for the edges of a node that the limit let in or out, and for one that leads from a node of both
        sides to what another edit brought.
        """
        side, marks, other = self._side, self._writer.marks, self._side.other
        if edge in self._shown or not other:
            return False
        if any(node in marks.capped for node in edge):
            return True
        edit, outward = self._writer.edit_of(edge), side.graph.kind.outward
        if edit is None or not outward or not self._edits[edit].dependency:
            return False
        return edge[outward < 0] not in self._lone and self._view.site.projects.compared.gaps.is_truncated(other)

    def strokes(self) -> Iterator[Stroke]:
        side, graph, marks = self._side, self._side.graph, self._writer.marks
        if graph.edges is None:
            # The likeliest includer of each node, and the edges that the edits are known to have changed.
            inferred = (
                edge_to(graph, side.ancestry, node) for node, parent in enumerate(side.ancestry.parent) if parent >= 0
            )
            edges = list(dict.fromkeys([*inferred, *marks.edges]))
        else:
            edges = list(graph.edges)
        changed = {edges[at] for at in side.lone_edges}
        changed.update(edge for edge, edit in marks.edges.items() if self._edits[edit].change == side.change)
        for edge, polygon in zip(edges, [mark.coords for mark in graph.edge_marks] or [""] * len(edges), strict=True):
            new = edge in changed or not self._lone.isdisjoint(edge)
            guessed = graph.edges is None or not (graph.exact or polygon)
            edits = self._positions(
                [*(self._shown.get(edge, ()) if edge in marks.edges else ()), self._writer.edit_of(edge)]
            )
            route, relation, capped = self._route(polygon), self._relation(edge), new and self._is_capped(edge)
            yield Stroke(*edge, side.change if new else "matched", guessed, route, edits, relation, capped)

    def boxes(self) -> Iterator[Box]:
        side, view = self._side, self._view
        altered = {each.nodes[0] for each in view.altered if each.real and len(each.nodes) == 1}
        for node, area in enumerate(side.graph.nodes):
            changes = self._positions([self._writer.marks.nodes.get(node), *self._shown.get((node, node), ())])
            box, twin = _box(area, self._writer.ref(node))._replace(changes=changes), side.partner[node]
            if twin >= 0:
                old, new = (twin, node) if side.revision is NEW else (node, twin)
                yield box._replace(
                    state="altered" if new in altered else "matched", partner=twin, rule=view.pair.rules[old]
                )
            else:
                yield box._replace(state=side.change if node in self._lone else "uncompared")


def draw(view: MapView, side: Side) -> Drawing:
    drawer = _Drawer(view, side)
    frames = [_box(area, Ref(None, area.href or None, area.title.strip())) for area in side.graph.frames]
    return Drawing(tuple(drawer.boxes()), tuple(drawer.strokes()), tuple(frames))
