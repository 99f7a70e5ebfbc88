"""The edges that a map holds, whether as ids, as bare polygons or as a directory graph's links."""

import math
import re
from array import array
from collections import Counter, defaultdict
from collections.abc import Sequence

from mapdiff.doxygen.kinds import COLLABORATION, INHERITANCE, OTHER
from mapdiff.grouping import collect
from mapdiff.maps.parse.areas import Area, EdgeAreas, Point, vertices
from mapdiff.maps.read.graph import Edge, EdgeMark, Graph, with_absent, with_edges

DEPENDENCY = re.compile(r"dir_(\d+)_(\d+)\.")
_TOUCHING = 3
_ARROWHEAD = 14
_REACH = 24
_CELL = 128


def _distance(point: Point, node: Area) -> float:
    x, y = point
    return math.hypot(max(node.x - x, 0, x - node.x - node.width), max(node.y - y, 0, y - node.y - node.height))


def centre_line(coords: str) -> list[Point]:
    """An edge's route from its tail. Its polygon runs out along one side of the spline and back along the other."""
    points = vertices(coords)
    sides = zip(points[: len(points) // 2], reversed(points), strict=False)
    return [((x1 + x2) / 2, (y1 + y2) / 2) for (x1, y1), (x2, y2) in sides]


class _BoxGrid:
    """Finds the box at a point without looking at all of them."""

    def __init__(self, nodes: Sequence[Area]) -> None:
        self._nodes = nodes
        self._cells: dict[tuple[int, int], list[int]] = defaultdict(list)
        for index, node in enumerate(nodes):
            columns = range((node.x - _REACH) // _CELL, (node.x + node.width + _REACH) // _CELL + 1)
            rows = range((node.y - _REACH) // _CELL, (node.y + node.height + _REACH) // _CELL + 1)
            if node.line and len(columns) * len(rows) <= 256:
                for cell in ((column, row) for column in columns for row in rows):
                    self._cells[cell].append(index)

    def nearest(self, point: Point) -> tuple[float, int]:
        """The distance and the node, or -1 if none is near."""
        near = self._cells.get((int(point[0] // _CELL), int(point[1] // _CELL)), [])[:64]
        return min(((_distance(point, self._nodes[index]), index) for index in near), default=(math.inf, -1))

    def _end(self, line: list[Point], *, arrow: bool | None) -> int:
        (x, y), (before_x, before_y) = line[-1], next((point for point in line[::-1] if point != line[-1]), line[-1])
        gap, node = self.nearest((x, y))
        if arrow or (arrow is None and gap > _TOUCHING):
            step = _ARROWHEAD / (math.hypot(x - before_x, y - before_y) or 1)
            gap, node = self.nearest((x + (x - before_x) * step, y + (y - before_y) * step))
        return node if gap <= _ARROWHEAD else -1

    def ends(self, line: list[Point], *, back: bool | None) -> tuple[int, int]:
        """Tail and head, or -1 at no box. The line stops short of the arrowhead, which `back` puts at the tail."""
        if not line:
            return -1, -1
        return self._end(line[::-1], arrow=back), self._end(line, arrow=None if back is None else not back)


def coords_of(area: Area) -> str:
    return dict(area.other).get("coords", "")


def _derived_first(nodes: Sequence[Area], edge: Edge, coords: str) -> Edge:
    """Turns an inheritance edge to run from the derived class. Its id does not tell, but it is drawn from the base."""
    line = centre_line(coords) or [(0, 0)]
    a, b = (_distance(line[0], nodes[end]) - _distance(line[-1], nodes[end]) if nodes[end].line else 0 for end in edge)
    return edge if a >= b else (edge[1], edge[0])


def from_ids(graph: Graph, areas: EdgeAreas | None, *, keep_coords: bool) -> Graph:
    """Adds the edges that the areas' ids name."""
    if not areas:
        return with_edges(graph, [])
    identifiers, lines, coords = areas
    counts, nears, fars = zip(*identifiers, strict=True)
    index = {node.id: at for at, node in enumerate(graph.nodes)}
    if unseen := sorted({*nears, *fars}.difference(index)):  # A patch left their lines out.
        index.update((end, at) for at, end in enumerate(unseen, len(graph.nodes)))
        graph = with_absent(graph, unseen)
    starts, ends = (nears, fars) if graph.kind.outward >= 0 else (fars, nears)
    found = list(zip(map(index.__getitem__, starts), map(index.__getitem__, ends), strict=True))
    order = sorted(range(len(found)), key=counts.__getitem__)
    places = {found[at]: at for at in order}  # A long spline is several polygons.
    edges = list(places)
    if graph.kind is INHERITANCE:
        edges = [_derived_first(graph.nodes, edge, coords[at]) for edge, at in places.items()]
    if graph.kind is COLLABORATION:
        drawn = Counter(edge for edge, _ in set(zip(found, counts, strict=True)))
        graph = graph._replace(doubled={edge for edge, count in drawn.items() if count > 1})
    marks = [EdgeMark(coords[at]) for at in places.values()] if keep_coords else ()
    first_lines = array("i", map(lines.__getitem__, places.values()))
    return with_edges(graph._replace(splines=hash(coords)), edges, first_lines, marks)


def from_polygons(graph: Graph, polygons: Sequence[Area]) -> Graph:
    """Finds each polygon's ends by where it starts and stops. One that ends at no area is kept as a frame."""
    doxygen = graph.dialect != "plain"
    boxes = _BoxGrid(graph.nodes)
    splines: list[tuple[Area, list[Point]]] = []
    for polygon in polygons:
        line = centre_line(coords_of(polygon))
        last, before = splines[-1] if splines else (None, [])
        # A long spline is several polygons, each starting where the one before it stopped, away from any box.
        if last and last.id == polygon.id and line and before and (polygon.id or _continues(before, line, boxes)):
            before += line
        else:
            splines.append((polygon, line))
    found: dict[Edge, Area] = {}
    frames = list(graph.frames)
    for polygon, line in splines:
        tail, head = boxes.ends(line, back=None if graph.kind is OTHER else graph.kind.back)
        edge = (head, tail) if graph.kind.back else (tail, head)
        if min(edge) >= 0 and edge not in found:
            found[edge] = polygon
        elif not doxygen:
            frames.append(polygon)
    marks = [EdgeMark(coords_of(area), area.href, area.title.strip()) for area in found.values()]
    graph = with_edges(graph, list(found), [area.line for area in found.values()], marks)
    return graph._replace(frames=frames, exact=doxygen, splines=hash(tuple(map(coords_of, polygons))))


def _continues(before: list[Point], line: list[Point], boxes: _BoxGrid) -> bool:
    (x1, y1), (x2, y2) = before[-1], line[0]
    return abs(x1 - x2) + abs(y1 - y2) < 6 and boxes.nearest(line[0])[0] > _TOUCHING


def from_dependencies(graph: Graph, areas: Sequence[Area]) -> Graph:
    """Adds the edges of a directory graph.

    Each dependency links to `dir_USER_USED`, where both are positions in a list that the map does not hold.
    The used directory is the box next to the counts. The user is the subject or, where that is never used itself,
    the last box before its first edge that is not.
    """
    by_ends = collect((found.groups(), area) for area in areas if (found := DEPENDENCY.search(area.href)))
    tips: dict[str, list[Point]] = defaultdict(list)
    boxes = _BoxGrid(graph.nodes)
    place: dict[str, int] = {}
    for (user, used), marks in by_ends.items():
        tips[used] += [(mark.x + mark.width / 2, mark.y + mark.height / 2) for mark in marks if not coords_of(mark)]
        if coords := next(filter(None, map(coords_of, marks)), ""):
            ends = boxes.ends(centre_line(coords), back=False)
            place.update((number, node) for number, node in zip((user, used), ends, strict=True) if node >= 0)
    drawn = graph.order[:256]
    costs = (
        (sum(_distance(tip, graph.nodes[node]) for tip in points[:16]) / len(points[:16]), number, node)
        for number, points in list(tips.items())[:256]
        for node in drawn
        if points
    )
    for _, number, node in sorted(costs):
        if number not in place and node not in place.values():
            place[number] = node
    edges: dict[Edge, tuple[int, EdgeMark]] = {}
    for (user, used), marks in by_ends.items():
        if user not in place:
            taken = set(place.values())
            free = [node for node in drawn if node not in taken and graph.nodes[node].line < marks[0].line]
            place[user] = 0 if not free or (0 not in taken and not graph.nodes[0].line) else free[-1]
        if used in place:
            count = next((mark.title for mark in marks if mark.title.isdecimal()), "")
            mark = EdgeMark(next(filter(None, map(coords_of, marks)), ""), f"{user}_{used}", count)
            edges.setdefault((place[user], place[used]), (marks[-1].line, mark))
    graph = with_edges(graph, list(edges), [line for line, _ in edges.values()], [mark for _, mark in edges.values()])
    return graph._replace(exact=False, splines=hash(tuple((area.x, area.y) for area in areas)))
