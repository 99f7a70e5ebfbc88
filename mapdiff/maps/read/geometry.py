"""What boxes and polygons alone tell: the direction of the ranks, and the two ends of an edge."""

import math
from collections import defaultdict
from collections.abc import Sequence
from itertools import pairwise

from mapdiff.maps.parse.areas import Area, Point, vertices

RANK_TOLERANCE = 3
_RANK_GAP = 32  # Graphviz leaves 48 px between ranks, and 24 between the nodes of one.
_ARROWHEAD = 14
_REACH = 24
_CELL = 128


def centres(nodes: Sequence[Area], *, across: bool) -> list[float]:
    return [node.x + node.width / 2 for node in nodes] if across else [node.y + node.height / 2 for node in nodes]


def _ranks(spans: list[tuple[float, float]]) -> int:
    """How many ranks boxes with these centres and sizes make, or 0 if they do not lie in ranks."""
    ranks: list[tuple[float, float]] = []  # Each has the size of its largest box.
    for centre, size in sorted(spans):
        if ranks and centre - ranks[-1][0] <= RANK_TOLERANCE:
            ranks[-1] = centre, max(size, ranks[-1][1])
        else:
            ranks.append((centre, size))
    gaps = (after - before - (size + next_size) / 2 for (before, size), (after, next_size) in pairwise(ranks))
    return len(ranks) if all(gap >= _RANK_GAP for gap in gaps) else 0


def runs_across(nodes: Sequence[Area]) -> bool:
    """Whether a class graph is laid out left to right, as Doxygen does with a wide one."""
    drawn = [node for node in nodes if node.line]
    down = _ranks([(node.y + node.height / 2, node.height) for node in drawn])
    across = _ranks([(node.x + node.width / 2, node.width) for node in drawn])
    return across > 1 and (down < 2 or across < down)


def distance(point: Point, node: Area) -> float:
    x, y = point
    return math.hypot(max(node.x - x, 0, x - node.x - node.width), max(node.y - y, 0, y - node.y - node.height))


def centre_line(coords: str) -> list[Point]:
    """An edge's route from its tail. Its polygon runs out along one side of the spline and back along the other."""
    points = vertices(coords)
    sides = zip(points[: len(points) // 2], reversed(points), strict=False)
    return [((x1 + x2) / 2, (y1 + y2) / 2) for (x1, y1), (x2, y2) in sides]


class BoxGrid:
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
        """The distance and the node, or -1 if none is within reach."""
        near = self._cells.get((int(point[0] // _CELL), int(point[1] // _CELL)), [])[:64]
        found = min(((distance(point, self._nodes[index]), index) for index in near), default=(math.inf, -1))
        return found if found[0] <= _REACH else (math.inf, -1)

    def _end(self, line: list[Point], *, arrow: bool | None) -> int:
        (x, y), (before_x, before_y) = line[-1], next((point for point in line[::-1] if point != line[-1]), line[-1])
        gap, node = self.nearest((x, y))
        if arrow or (arrow is None and gap > RANK_TOLERANCE):
            step = _ARROWHEAD / (math.hypot(x - before_x, y - before_y) or 1)
            gap, node = self.nearest((x + (x - before_x) * step, y + (y - before_y) * step))
        return node if gap <= _ARROWHEAD else -1

    def ends(self, line: list[Point], *, back: bool | None) -> tuple[int, int]:
        """Tail and head, or -1 at no box. The line stops short of the arrowhead, which `back` puts at the tail."""
        if not line:
            return -1, -1
        return self._end(line[::-1], arrow=back), self._end(line, arrow=None if back is None else not back)
