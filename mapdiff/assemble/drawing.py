"""Maps as boxes and strokes, for the renderers that show every node, and which get them if there is no room for all."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import product

from mapdiff.age import NEW, OLD, Age
from mapdiff.assemble.views import MapView
from mapdiff.doxygen.kinds import COLLABORATION, OTHER
from mapdiff.grouping import collect
from mapdiff.maps.explain.marks import Marks
from mapdiff.maps.parse.areas import Area, numbers
from mapdiff.maps.read.edges import centre_line
from mapdiff.maps.read.graph import Edge
from mapdiff.maps.read.mapfiles import beside
from mapdiff.options import Options
from mapdiff.report.basics import Ref
from mapdiff.report.changes import Cause, Finding
from mapdiff.report.maps import Box, Drawing, MapDiff, Stroke

MOST_DRAWN, PICTURE_BYTES = 3000, 8 << 20
"""The HTML report's budget: how many maps it draws, and how much of their own PNG files it holds."""
_RELATIONS = {"member": "uses", "instance": "instantiates"}
_PNG = b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR"


def _box(area: Area, ref: Ref) -> Box:
    other = dict(area.other)
    shape, coords = other.get("shape", "rect"), tuple(numbers(other.get("coords", "")))
    outline = area.x, area.y, area.width, area.height, shape, coords
    return Box(area.id or None, area.line or None, ref, area.title.strip(), *outline, "matched", None, None)


class _Drawer:
    def __init__(self, view: MapView, marks: Marks) -> None:
        self._view, self._marks, self._side = view, marks, marks.side
        self._edits, self._lone = view.site.edits, set(marks.side.lone)
        self._shown = collect((edge, edit) for edit, edge in marks.shown.items())

    def _positions(self, edits: Iterable[int | None]) -> tuple[int, ...]:
        positions = self._view.folder.positions
        return tuple(dict.fromkeys(positions[edit] for edit in edits if edit in positions))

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
        edit, outward, other = self._marks.edit_of(edge), self._side.graph.kind.outward, self._side.other
        if edge in self._shown or not other:
            return False
        starts_in_both = outward and edge[outward < 0] not in self._lone
        is_brought = starts_in_both and edit is not None and self._edits[edit].dependency
        is_cut = is_brought and self._view.site.projects.compared.gaps.is_truncated(other)
        return bool(is_cut) or any(node in self._marks.capped for node in edge)

    def strokes(self) -> Iterator[Stroke]:
        side, graph, marks, edges = self._side, self._side.graph, self._marks, self._side.graph.edges
        if edges is None:  # Draws each node's likeliest includer, and the edges that the edits have changed.
            inferred = (side.edge_to(at) for at, parent in enumerate(side.ancestry.parent) if parent >= 0)
            edges = list(dict.fromkeys([*inferred, *marks.edges]))
        for edge, polygon in zip(edges, [mark.coords for mark in graph.edge_marks] or [""] * len(edges), strict=True):
            is_edited = edge in marks.edges and self._edits[marks.edges[edge]].change == side.change
            new = is_edited or edge in marks.lone_edges or not self._lone.isdisjoint(edge)
            guessed = graph.edges is None or not (graph.exact or polygon)
            edits = self._positions([*(self._shown.get(edge, ()) if edge in marks.edges else ()), marks.edit_of(edge)])
            route = tuple(centre_line(polygon)[:: -1 if graph.kind.back else 1])
            stroke = Stroke(*edge, side.change if new else "matched", guessed, route, edits, self._relation(edge))
            yield stroke._replace(state="capped") if new and self._is_capped(edge) else stroke

    def boxes(self) -> Iterator[Box]:
        side, view = self._side, self._view
        altered = {each.nodes[0] for each in view.altered if each.real and len(each.nodes) == 1}
        for node, area in enumerate(side.graph.nodes):
            changes = self._positions([self._marks.nodes.get(node), *self._shown.get((node, node), ())])
            box, twin = _box(area, view.box(self._marks, node))._replace(changes=changes), side.partner[node]
            if twin >= 0:
                old, new = (twin, node) if side.age is NEW else (node, twin)
                box = box._replace(partner=twin, rule=view.pair.rules[old])
                yield box._replace(state="altered") if new in altered else box
            elif node in self._marks.capped:
                yield box._replace(state="capped")
            else:
                yield box._replace(state=side.change if node in self._lone else "uncompared")

    def drawing(self) -> Drawing:
        frames = (_box(area, Ref(None, area.href or None, area.title.strip())) for area in self._side.graph.frames)
        return Drawing(tuple(self.boxes()), tuple(self.strokes()), tuple(frames))


def _has_unnamed_end(change: Cause | Finding) -> bool:
    return isinstance(change, Cause) and not all(end.name for end in (change.source, change.target) if end)


def _by_need(maps: Sequence[MapDiff], changes: Sequence[Cause | Finding]) -> Mapping[tuple[int, Age], None]:
    """Each map's index with each revision: the side that shows a change best, the other side, other changes, layout.

    Only the picture can name an unnamed box, so the changes that have one come first.
    """
    needy = sorted(changes, key=_has_unnamed_end, reverse=True)
    best = [(at, OLD if each.change == "removed" else NEW) for each in needy for at in each.map_indexes[:1]]
    rest = sorted(range(len(maps)), key=lambda at: maps[at].status in ("same", "layout"))
    return dict.fromkeys([*best, *((at, age.other) for at, age in best), *product(rest, (NEW, OLD))])


def illustrate(
    maps: Sequence[MapDiff], views: Sequence[MapView | None], changes: Sequence[Cause | Finding], options: Options
) -> list[MapDiff]:
    """Gives the maps their drawings and pictures. One that could not be read has no view."""
    wanted = _by_need(maps, changes)
    drawn = set(list(dict.fromkeys(at for at, _ in wanted))[: MOST_DRAWN if options.is_for_html else None])
    drawings: dict[tuple[int, Age], Drawing] = {}
    budget = PICTURE_BYTES
    for at, age in wanted:
        if at in drawn and (view := views[at]) and (side := view.pair.side(age)):
            drawing = _Drawer(view, view.marks[view.pair.sides.index(side)]).drawing()
            picture, revision = beside(side.graph.path, ".png"), view.site.projects.revisions.sides[age]
            worth = options.is_for_html and (maps[at].status not in ("same", "layout") or len(maps) == 1)
            if worth and revision.has(picture):
                if not budget or len(data := revision.evidence(picture).data) > budget:
                    drawing = drawing._replace(picture_left_out=True)
                elif data.startswith(_PNG):
                    budget -= len(data)
                    drawing = drawing._replace(picture=data)
            drawings[at, age] = drawing
    return [diff._replace(old=drawings.get((at, OLD)), new=drawings.get((at, NEW))) for at, diff in enumerate(maps)]
