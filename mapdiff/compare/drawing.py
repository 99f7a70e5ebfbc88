"""One side of a map as boxes and strokes, for the renderers that show every node."""

from collections.abc import Collection

from mapdiff.compare.delta import Delta, Side
from mapdiff.compare.describe import CauseIndex
from mapdiff.doxygen import geometry
from mapdiff.doxygen.ancestry import edge_to
from mapdiff.parse.model import Area, Point
from mapdiff.parse.shapes import numbers
from mapdiff.report import Box, Drawing, Ref, Stroke


def _box(area: Area, ref: Ref) -> Box:
    other = dict(area.other)
    shape, coords = other.get("shape", "rect"), tuple(numbers(other.get("coords", "")))
    place = area.x, area.y, area.width, area.height
    return Box(
        area.id or None, area.line or None, ref, area.title.strip(), *place, shape, coords, "matched", None, None
    )


def _listed(index: int | None) -> tuple[int, ...]:
    return () if index is None else (index,)


def _route(side: Side, coords: str) -> tuple[Point, ...]:
    line = geometry.centre_line(coords)
    return tuple(line[::-1] if side.graph.kind.back else line)


def _strokes(side: Side, index: CauseIndex) -> list[Stroke]:
    graph = side.graph
    lone = set(side.lone)
    if graph.edges is None:
        # The likeliest includer of each node, and the edges that the causes are known to have changed.
        ancestry = side.ancestry
        inferred = [edge_to(graph, ancestry, node) for node, parent in enumerate(ancestry.parent) if parent >= 0]
        edges = list(dict.fromkeys([*inferred, *side.edge_causes]))
    else:
        edges = list(graph.edges)
    changed = {edges[at] for at in side.lone_edges}
    coords = [mark.coords for mark in graph.edge_marks] or [""] * len(edges)
    strokes = []
    for edge, polygon in zip(edges, coords, strict=True):
        entry = side.edge_causes.get(edge) or side.node_causes.get(edge[0]) or side.node_causes.get(edge[1])
        new = edge in changed or edge in side.edge_causes or not lone.isdisjoint(edge)
        guessed = graph.edges is None or not (graph.exact or polygon)
        strokes.append(
            Stroke(*edge, side.change if new else "matched", guessed, _route(side, polygon), _listed(index(entry)))
        )
    return strokes


def draw(delta: Delta, side: Side, altered: Collection[int | None], index: CauseIndex) -> Drawing:
    """`altered` holds nodes of the new side."""
    lone = set(side.lone)
    boxes = []
    for node, area in enumerate(side.graph.nodes):
        box, twin = _box(area, side.ref(node)), side.partner[node]
        if twin >= 0 and delta.matching:
            old, new = (twin, node) if side.index else (node, twin)
            box = box._replace(
                state="altered" if new in altered else "matched", partner=twin, rule=delta.matching.rules[old]
            )
        else:
            box = box._replace(
                state=side.change if node in lone else "uncompared", changes=_listed(index(side.node_causes.get(node)))
            )
        boxes.append(box)
    frames = [_box(area, Ref(None, area.href or None, area.title.strip())) for area in side.graph.frames]
    return Drawing(tuple(boxes), tuple(_strokes(side, index)), tuple(frames))
