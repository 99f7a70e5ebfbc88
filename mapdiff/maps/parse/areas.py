"""A parsed image map and its areas, with the HTML rules for `shape` and `coords`."""

import re
from typing import NamedTuple

Point = tuple[float, float]
Attributes = tuple[tuple[str, str], ...]
EdgeId = tuple[int, str, str]
"""K, A and B in `edgeK_A_B`. The edge is the Kth that was written, and B is its end further from the root."""
_SHAPES = {"circle": "circle", "circ": "circle", "poly": "poly", "polygon": "poly", "default": "default"}
_FAR = 1e9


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

    ids: list[EdgeId]
    lines: list[int]
    coords: tuple[str, ...]


class ImageMap(NamedTuple):
    name: str | None
    """None where there is no `<map>` element."""
    areas: list[Area]
    edge_areas: EdgeAreas | None = None
    image: str = ""
    """In a page, the `src` of the picture that uses this map."""
    file: str = ""
    """The map's own file, or the page or SVG that stands in for it."""
    partial: bool = False


def shape_named(name: str) -> str:
    """The usual name of a shape. A missing or unknown one means a rectangle."""
    return _SHAPES.get(name.strip().lower(), "rect")


def _number(token: str) -> float:
    if len(token) < 9 and token.isdecimal():
        return int(token)
    found = re.match(r"[^-.\d]*(-?(?:\d+(?:\.\d*)?|\.\d+)(?:[eE][-+]?\d+)?)", token, re.ASCII)
    return max(-_FAR, min(_FAR, float(found[1]))) if found else 0


def numbers(coords: str) -> list[float]:
    """The numbers in `coords`. Junk around one is dropped, and a token with no number is 0."""
    return [_number(token) for token in coords.replace(",", " ").replace(";", " ").split()]


def vertices(coords: str) -> list[Point]:
    values = numbers(coords)
    return list(zip(values[::2], values[1::2], strict=False))


def bounds(points: list[Point]) -> tuple[int, int, int, int]:
    """Left, top, width and height."""
    if not points:
        return 0, 0, 0, 0
    xs, ys = zip(*points, strict=True)
    left, top = round(min(xs)), round(min(ys))
    return left, top, round(max(xs)) - left, round(max(ys)) - top


def box(shape: str, coords: str) -> tuple[int, int, int, int]:
    """The box around a shape. With too few numbers it is empty, as for `default`, which has no size of its own."""
    if shape == "circle":
        x, y, radius, *_ = *numbers(coords), 0, 0, 0
        return bounds([(x - radius, y - radius), (x + radius, y + radius)] if radius > 0 else [])
    points = vertices(coords)
    if shape == "rect":
        return bounds(points[:2] if len(points) >= 2 else [])
    return bounds(points if shape == "poly" and len(points) >= 3 else [])
