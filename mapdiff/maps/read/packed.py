"""A graph in a third of the memory, for those of a large tree that must wait while the others are compared."""

from array import array
from collections.abc import Iterator, Sequence
from itertools import repeat
from sys import intern
from typing import Any

from mapdiff.maps.parse.areas import Area
from mapdiff.maps.read.graph import Graph


class _PackedAreas(Sequence[Area]):
    """Stores columns, and makes an Area when one is asked for. It takes no slices."""

    __slots__ = ("_hrefs", "_ids", "_numbers", "_others", "_titles")

    def __init__(self, areas: Sequence[Area], shared: dict[Any, Any]) -> None:
        ids, lines, hrefs, titles, xs, ys, widths, heights, others = zip(*areas, strict=True)
        texts = [tuple(map(intern, column)) for column in (ids, hrefs, titles)]
        self._ids, self._hrefs, self._titles = map(shared.setdefault, texts, texts)
        numbers = lines + xs + ys + widths + heights
        self._numbers = array("h" if max(map(abs, numbers)) < 1 << 15 else "i", numbers)
        self._others = others if any(others) else None

    def __len__(self) -> int:
        return len(self._ids)

    def __getitem__(self, at: Any) -> Any:
        line, x, y, width, height = self._numbers[at :: len(self._ids)]
        other = self._others[at] if self._others else ()
        return Area(self._ids[at], line, self._hrefs[at], self._titles[at], x, y, width, height, other)

    def __iter__(self) -> Iterator[Area]:
        count = len(self._ids)
        lines, *box = (self._numbers[start : start + count] for start in range(0, 5 * count, count))
        rows = zip(self._ids, lines, self._hrefs, self._titles, *box, self._others or repeat(()), strict=False)
        return map(tuple.__new__, repeat(Area), rows)


def packed(graph: Graph, shared: dict[Any, Any]) -> Graph:
    """Packs a graph. `shared` keeps one object for each edge and column, as a tree has many but few different ones."""
    edges = graph.edges and list(map(shared.setdefault, graph.edges, graph.edges)).copy()  # A copy has no spare room.
    nodes = _PackedAreas(graph.nodes, shared) if graph.nodes else graph.nodes
    return graph._replace(nodes=nodes, edges=edges, links=tuple(graph.links))
