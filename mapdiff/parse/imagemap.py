"""Reads image maps: client-side ones in markup, alone or in a page, and the server-side line format."""

import re
from collections.abc import Iterable
from itertools import accumulate
from sys import intern

from lxml import etree

from mapdiff import limits
from mapdiff.errors import MapdiffError, NotAMap
from mapdiff.parse import shapes, sniff
from mapdiff.parse.markup import decode, parse_html
from mapdiff.parse.model import Area, EdgeArea, ImageMap

_USUAL = frozenset(("shape", "id", "href", "title", "coords"))


class _Pixels(dict[str, int]):
    """Whole numbers by their text: faster than int(), and a tree's many equal coordinates share one object."""

    def __missing__(self, text: str) -> int:
        if len(text) > 5 or not text.isdecimal():
            raise ValueError(text)
        self[text] = value = int(text)
        return value


_PIXELS = _Pixels()


def _any_area(attributes: dict[str, str], line: int) -> Area:
    shape, coords = shapes.shape_named(attributes.get("shape", "")), attributes.get("coords", "")
    other = {name: value for name, value in attributes.items() if name not in _USUAL and value.strip()}
    if shape != "rect":
        other.update(shape=shape, coords=coords)
    return Area(
        attributes.get("id", ""),
        line,
        attributes.get("href", "").strip(),
        attributes.get("title", ""),
        *shapes.box(shape, coords),
        tuple(sorted(other.items())),
    )


def _read_areas(elements: Iterable[tuple[etree._Element, int]], name: str | None, image: str) -> ImageMap:
    """The loop in which mapdiff spends most of its time. Doxygen's own forms take the short ways through it."""
    areas: list[Area] = []
    edge_areas: list[EdgeArea] = []
    make, pixels = tuple.__new__, _PIXELS
    for element, line in elements:
        names, values = element.keys(), element.values()
        try:
            if names == ["shape", "id", "href", "title", "alt", "coords"]:
                shape, identifier, href, title, alt, coords = values
            elif names == ["shape", "id", "title", "alt", "coords"]:
                shape, identifier, title, alt, coords = values
                href = ""
            else:
                raise ValueError
            if shape == "poly" and "_Node" in identifier:
                edge_areas.append(make(EdgeArea, (identifier, line, coords)))
                continue
            left, top, right, bottom = coords.split(",")
            x, y = pixels[left], pixels[top]
            width, height = pixels[right] - x, pixels[bottom] - y
            if shape != "rect" or alt or width < 0 or height < 0:
                raise ValueError
            areas.append(make(Area, (intern(identifier), line, intern(href), intern(title), x, y, width, height, ())))
        except ValueError:
            area = _any_area(dict(zip(names, values, strict=True)), line)
            if area.id.startswith("edge") and "_Node" in area.id:
                edge_areas.append(EdgeArea(area.id, line, element.get("coords", "")))
            else:
                areas.append(area)
    return ImageMap(name, areas, edge_areas, image)


def _lines(lower: str, elements: list[etree._Element]) -> list[int]:
    """Where each area starts. lxml gives the line on which a tag ends, and stops counting at 65,535."""
    pieces = lower.split("<area")
    if len(pieces) != len(elements) + 1:  # Some are in comments or scripts.
        return [element.sourceline or 1 for element in elements]
    return list(accumulate([piece.count("\n") for piece in pieces[:-1]], initial=1))[1:]


def _read_markup(text: str, lower: str, *, partial: bool) -> list[ImageMap]:
    limits.check_areas(lower.count("<area"))
    root = parse_html(text)
    elements = list(root.iter("area"))
    wrappers = list(root.iter("map"))
    if not partial:
        closed = len(re.findall(r"<map\b[^<>]*/>", lower)) if not elements or len(wrappers) > 1 else 0
        sniff.refuse_cut_off(lower, len(wrappers) - closed)
    numbered = zip(elements, _lines(lower, elements), strict=True)
    if not wrappers:
        return [_read_areas(numbered, None, "")] if elements else []
    images = {image.get("usemap", "").removeprefix("#"): image.get("src", "") for image in root.iter("img")}
    groups: dict[etree._Element, list[tuple[etree._Element, int]]] = {wrapper: [] for wrapper in wrappers}
    if len(wrappers) == 1:
        groups[wrappers[0]] += numbered
    else:
        for element, line in numbered:
            groups[next(element.iterancestors("map"), wrappers[0])].append((element, line))
    found = []
    for wrapper, members in groups.items():
        name = wrapper.get("name") or wrapper.get("id", "")
        found.append(_read_areas(members, name, images.get(name, "")))
    return found


def _read_imap(text: str) -> ImageMap:
    """Apache's `rect URL x,y x,y`, and Graphviz's older `rectangle (x,y) (x,y) URL label`."""
    lines = text.split("\n")
    limits.check_areas(len(lines))
    areas = []
    for number, line in enumerate(lines, 1):
        shape, first, rest, *_ = *line.split(None, 2), "", "", ""
        shape = shape.lower()
        if shape == "rectangle" and (found := re.match(r"(\(\S*\))\s+(\S+)\s*(.*)", rest)):
            attributes = {"coords": first + " " + found[1], "href": found[2], "title": found[3].strip()}
        elif shape in ("rect", "circle", "poly", "default"):
            attributes = {"shape": shape, "href": first, "coords": rest}
            if len(shapes.numbers(rest)) < {"rect": 4, "circle": 3, "poly": 6, "default": 0}[shape]:
                raise MapdiffError(f"cut off: line {number} lacks coordinates")
        else:
            continue
        areas.append(_any_area(attributes, number))
    return ImageMap(None, areas, [])


def read_maps(data: bytes, *, partial: bool = False) -> list[ImageMap]:
    """The maps in a file. Text around them, such as a code browser's gutter, is passed over."""
    text = decode(data)
    if not text or text.isspace():
        return [ImageMap(None, [], [])]
    lower = text.lower()
    sniff.refuse_other_files(text, lower)
    if ("<area" in lower or "<map" in lower) and (found := _read_markup(text, lower, partial=partial)):
        return found
    if sniff.is_imap(text):
        return [_read_imap(text)]
    if "<map".startswith(lower.strip()[:4]) or lower.lstrip().startswith("<area"):
        raise MapdiffError("cut off in the middle of a tag")
    raise NotAMap(sniff.NO_AREAS)
