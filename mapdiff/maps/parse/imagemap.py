"""Reads image maps: client-side ones in markup, alone or in a page, and the server-side line format."""

import re
from collections.abc import Iterable, Sequence
from itertools import accumulate, compress, repeat
from operator import itemgetter, not_, sub

from lxml import etree

from mapdiff import limits
from mapdiff.doxygen.parse.markup import decode, parse_html, start_tags
from mapdiff.errors import MapdiffError, NotAMap
from mapdiff.maps.parse import sniff
from mapdiff.maps.parse.areas import Area, EdgeAreas, ImageMap, box, numbers, shape_named

_USUAL = frozenset(("shape", "id", "href", "title", "coords"))
_USUAL_VALUES = itemgetter("id", "title", "coords")
# Goes through each <map> and <area> tag outside comments and scripts, and captures a quote that belongs to no value.
_STRAY_QUOTE = r"""(?sx) < (?:
      !-- .*? (?:-->|\Z)
    | script\b .*? (?:</script|\Z)
    | (?:area|map)\b (?> (?: [^"'<>=]++ | =\s*+ (?> "[^"]*+" | '[^']*+' | ) )* ) (["'])?
)"""


class _Pixels(dict[str, int]):
    """Whole numbers by their text: faster than int(), and a tree's many equal coordinates share one object."""

    def __missing__(self, text: str) -> int:
        if len(text) > 5 or not text.isdecimal():
            raise ValueError(text)
        self[text] = value = int(text)
        return value


_PIXELS = _Pixels({"-0": 0})


def _any_area(attributes: dict[str, str], line: int) -> Area:
    shape, coords = shape_named(attributes.get("shape", "")), attributes.get("coords", "")
    other = {name: value for name, value in attributes.items() if name not in _USUAL and value.strip()}
    if shape != "rect":
        other.update(shape=shape, coords=coords)
    texts = attributes.get("href", "").strip(), attributes.get("title", "")
    return Area(attributes.get("id", ""), line, *texts, *box(shape, coords), tuple(sorted(other.items())))


def _usual_areas(found: Sequence[dict[str, str]], lines: Iterable[int]) -> list[Area]:
    """Reads boxes as Graphviz writes them, a column at a time. Raises KeyError or ValueError for any other area."""
    ids, titles, coords = zip(*map(_USUAL_VALUES, found), strict=True)
    hrefs = [each.get("href", "") for each in found]
    if sum(map(len, found)) != 4 * len(found) - hrefs.count("") or set(map(str.count, coords, repeat(","))) != {3}:
        raise ValueError
    pixels = list(map(_PIXELS.__getitem__, ",".join(coords).split(",")))
    xs, ys = pixels[::4], pixels[1::4]
    widths, heights = list(map(sub, pixels[2::4], xs)), list(map(sub, pixels[3::4], ys))
    if min(widths) < 0 or min(heights) < 0:
        raise ValueError
    rows = zip(ids, lines, hrefs, titles, xs, ys, widths, heights, repeat(()), strict=False)
    return list(map(tuple.__new__, repeat(Area), rows))


def _read_areas(found: list[dict[str, str]], lines: list[int], name: str | None, image: str) -> ImageMap:
    """Sorts a map's areas into nodes and edges. Most of a run is spent here, so Doxygen's own forms come first."""
    ids = [each.get("id", "") for each in found]
    is_edge = ["_Node0" in each and each[:4] == "edge" and each.count("_") == 2 for each in ids]
    edges = None
    if any(is_edge):
        coords = tuple([each.get("coords", "") for each in compress(found, is_edge)])
        edges = EdgeAreas(list(compress(ids, is_edge)), list(compress(lines, is_edge)), coords)
        is_node = list(map(not_, is_edge))
        found, lines = list(compress(found, is_node)), list(compress(lines, is_node))
    try:
        areas = _usual_areas(found, lines)
    except (KeyError, ValueError):
        areas = [_any_area(each, line) for each, line in zip(found, lines, strict=True)]
    return ImageMap(name, areas, edges, image)


def _lines(text: str, pieces: list[str], count: int) -> list[int]:
    """Where each area starts, from the text between them."""
    if len(pieces) == count + 1:
        return list(accumulate(map(str.count, pieces[:-1], repeat("\n")), initial=1))[1:]
    # Some are in comments or scripts. lxml gives the line on which a tag ends, and stops counting at 65,535.
    lines = [element.sourceline or 1 for element in parse_html(text).iter("area")]
    return (lines + [1] * count)[:count]


def _refuse_stray_quote(lower: str) -> None:
    """The HTML parser would read on to the next quote, and so invent some attributes and lose others."""
    for found in re.finditer(_STRAY_QUOTE, lower):
        if found[1]:
            line = lower.count("\n", 0, found.start()) + 1
            raise MapdiffError(f"the tag on line {line} has a quote too few or too many")


def _read_markup(text: str, lower: str, *, partial: bool) -> list[ImageMap]:
    pieces = lower.split("<area", limits.MAX_AREAS + 1)
    limits.check_areas(len(pieces) - 1)
    limits.check_tags(lower.count("<") if len(lower) > limits.MAX_TAGS else 0)
    areas: list[dict[str, str]] = []
    starts: list[tuple[int, str]] = []
    images = {}
    # These two say nothing that is not the default, and are a quarter of the parser's work.
    text = text.replace('<area shape="rect" ', "<area ").replace('" alt="" coords="', '" coords="')
    tags = start_tags(text)
    for tag, attributes in tags:
        if tag == "area":
            areas.append(attributes)
        elif tag == "map":
            starts.append((len(areas) if starts else 0, attributes.get("name") or attributes.get("id", "")))
        elif tag == "img":
            images[attributes.get("usemap", "").removeprefix("#")] = attributes.get("src", "")
    if not partial:
        closed = len(re.findall(r"<map\b[^<>]*/>", lower)) if not areas or len(starts) > 1 else 0
        sniff.refuse_cut_off(lower, len(starts) - closed)
    # As Graphviz writes a map, each `<area` is a tag and each attribute has two quotes. Counting is quicker.
    is_regular = len(pieces) == len(areas) + 1 and text.count('"') == 2 * sum(map(len, map(itemgetter(1), tags)))
    if "'" in text or not is_regular or etree.LIBXML_VERSION < (2, 14):  # Before that, two faults can cancel out.
        _refuse_stray_quote(lower)
    lines = _lines(text, pieces, len(areas))
    if not starts:
        return [_read_areas(areas, lines, None, "")] if areas else []
    ends = [start for start, _ in starts[1:]] + [len(areas)]
    return [
        _read_areas(areas[start:end], lines[start:end], name, images.get(name, ""))
        for (start, name), end in zip(starts, ends, strict=True)
    ]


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
            if len(numbers(rest)) < {"rect": 4, "circle": 3, "poly": 6, "default": 0}[shape]:
                raise MapdiffError(f"cut off: line {number} lacks coordinates")
        else:
            continue
        areas.append(_any_area(attributes, number))
    return ImageMap(None, areas)


def read_maps(data: bytes, *, partial: bool = False) -> list[ImageMap]:
    """The maps in a file. Text around them, such as a code browser's gutter, is passed over."""
    text = decode(data)
    if not text or text.isspace():
        return [ImageMap(None, [])]
    if "\n" not in text:
        text = text.replace("\r", "\n")
    lower = text.lower()
    sniff.refuse_other_files(text, lower)
    if ("<area" in lower or "<map" in lower) and (found := _read_markup(text, lower, partial=partial)):
        return found
    if sniff.is_imap(text):
        return [_read_imap(text)]
    if "<map".startswith(lower.strip()[:4]) or lower.lstrip().startswith("<area"):
        raise MapdiffError("cut off in the middle of a tag")
    raise NotAMap(sniff.NO_AREAS)
