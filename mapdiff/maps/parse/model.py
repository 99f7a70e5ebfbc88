"""What the parsers return."""

from typing import NamedTuple

Point = tuple[float, float]
Attributes = tuple[tuple[str, str], ...]


class Area(NamedTuple):
    """One area, with the box around its shape. Line 0 marks a node that the file implies but does not hold."""

    id: str
    line: int
    href: str
    title: str
    x: int
    y: int
    width: int
    height: int
    other: Attributes = ()
    """The remaining attributes that are not empty, sorted. A shape other than a rectangle adds `shape` and `coords`."""


class EdgeAreas(NamedTuple):
    """The polygons of Doxygen's whose ids name both of their ends, as columns, since a tree has millions."""

    ids: list[str]
    lines: list[int]
    coords: tuple[str, ...]


class ImageMap(NamedTuple):
    name: str | None
    """None where there is no `<map>` element."""
    areas: list[Area]
    edge_areas: EdgeAreas | None = None
    image: str = ""
    """In a page, the `src` of the picture that uses this map."""


class EdgeStyle(NamedTuple):
    colour: str = ""
    labelled: bool = False


class Sketch(NamedTuple):
    """A graph as a `.dot` or `.svg` file describes it. Nodes are in order of first mention."""

    names: list[str]
    labels: list[str | None]
    hrefs: list[str]
    edges: list[tuple[int, int]]
    """From tail to head, as written."""
    styles: list[EdgeStyle]
    """One for each edge. An include graph that was drawn again from the pages has none."""
