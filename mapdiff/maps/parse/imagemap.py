"""Reads image maps: client-side ones in markup, alone or in a page, and the server-side line format.

The HTML parser accepts any file in silence, so what is not a sound image map is refused first, with the cause.
"""

import contextlib
import functools
import re
from collections.abc import Sequence
from itertools import accumulate, compress, repeat
from operator import attrgetter, not_, sub
from typing import NamedTuple

from mapdiff import limits
from mapdiff.doxygen.parse.markup import decode, parse_html, start_tags
from mapdiff.errors import MapdiffError, NotAMap
from mapdiff.maps.parse.areas import Area, Attributes, EdgeAreas, EdgeId, ImageMap, box, numbers, shape_named

_USUAL = frozenset(("shape", "id", "href", "title", "coords"))
_MOST_KNOWN = 20_000
_LAST_COORDS = r' coords="([^"]*+)"/>\r?\n'
_EDGE_ID = re.compile(r"edge(\d{0,9})_(Node0\d*)_(Node0\d*)")
_PLAIN_ATTRIBUTES = r'(?>(?: (?!coords)[a-z]++="[^"<>\n]*+")*)'
# Goes through each <map> and <area> tag outside comments and scripts, and captures a quote that belongs to no value.
_STRAY_QUOTE = r"""(?sx) < (?:
      !-- .*? (?:-->|\Z)
    | script\b .*? (?:</script|\Z)
    | (?:area|map)\b (?> (?: [^"'<>=]++ | =\s*+ (?> "[^"]*+" | '[^']*+' | ) )* ) (["'])?
)"""
_NO_AREAS = "not an image map: it has no <map> or <area> element"
_IMAP_START = (
    r"(?i)(?>(?:\s|#.*\n|```.*\n)*)(?:base referer|default \S+\s*(?:\n|$)|(?:rect|rectangle|circle|poly)\s.*\d,\d)"
)


def _refuse_other_files(text: str, lower: str) -> None:
    start = text[:2048].lstrip()
    if start.startswith("version https://git-lfs"):
        raise MapdiffError("a Git LFS pointer, not the map itself; fetch it with git lfs pull")
    if "<<<<<<<" in text and re.search(r"^<{7}(?: .*)?\r?$", text, re.MULTILINE):
        raise MapdiffError("holds merge conflict markers")
    if start.startswith(("{", ")]}'")) and ('"version"' in text or '"mappings"' in text):
        raise NotAMap("a JavaScript or CSS source map, not an image map")
    if start.startswith("<"):
        return
    if "\0" in start:
        raise NotAMap("binary data, not an image map")
    if "linker script and memory map" in lower or "preferred load address" in lower or start.startswith("# Path:"):
        raise NotAMap("a linker map, not an image map")
    if "@@ -" in text and re.search(r"^\S*\+\+\+ .*\n\S*@@ -|^diff --git ", text, re.MULTILINE):
        raise NotAMap("a patch, not an image map; give it alone: mapdiff PATCH")


def is_page(data: bytes) -> bool:
    opening = r"(?is)[^<]{0,9}(?>(?:\s|<\?xml.*?>|<!--.*?-->)*)<(?:!doctype html|html)"
    return bool(re.match(opening, decode(data[:4096])))


def refuse_without_areas(data: bytes) -> None:
    text = decode(data)
    lower = text.lower()
    _refuse_other_files(text, lower)
    if text.strip() and "<area" not in lower and "<map" not in lower and not re.match(_IMAP_START, text):
        raise NotAMap(_NO_AREAS)


def _refuse_cut_off(lower: str, maps: int) -> None:
    """Raises for a file that lost its start or its end. `maps` counts the `<map>` elements that need an end tag."""
    ends = lower.count("</map")
    if ends < maps:
        raise MapdiffError("cut off: <map> is never closed")
    if ends and "<map" not in lower:
        raise MapdiffError("cut off: </map> has no <map> before it")
    last = lower[lower.rfind("<") :]
    if ">" not in last and any(tag.startswith(last[:5]) for tag in ("<area", "</map")):
        raise MapdiffError("cut off in the middle of a tag")


class _AreaTag(NamedTuple):
    """What an `<area>` says, apart from its coordinates."""

    id: str
    href: str
    title: str
    shape: str
    other: Attributes
    edge: EdgeId | None


@functools.cache
def _pixel(text: str) -> int:
    """Reads a coordinate. The cache is faster than int(), and a tree's many equal coordinates share one object."""
    if len(text) > 5 or not (text.isdecimal() or text == "-0"):
        raise ValueError(text)
    return int(text)


def _edge_id(identifier: str) -> EdgeId | None:
    found = _EDGE_ID.fullmatch(identifier)
    return (int(found[1] or 0), found[2], found[3]) if found else None


def _area_tag(attributes: dict[str, str]) -> _AreaTag:
    get = attributes.get
    other = sorted([(name, value) for name, value in attributes.items() if name not in _USUAL and value.strip()])
    identifier, shape = get("id", ""), shape_named(get("shape", ""))
    return _AreaTag(identifier, get("href", "").strip(), get("title", ""), shape, tuple(other), _edge_id(identifier))


def _any_area(tag: _AreaTag, coords: str, line: int) -> Area:
    other = tag.other if tag.shape == "rect" else tuple(sorted([*tag.other, ("shape", tag.shape), ("coords", coords)]))
    return Area(tag.id, line, tag.href, tag.title, *box(tag.shape, coords), other)


def _rectangles(tags: Sequence[_AreaTag], coords: Sequence[str], lines: Sequence[int]) -> list[Area]:
    """Reads boxes as Graphviz writes them, a column at a time. Raises ValueError for any other area."""
    ids, hrefs, titles, shapes, others, _ = zip(*tags, strict=True)
    if set(shapes) != {"rect"} or set(map(str.count, coords, repeat(","))) != {3}:
        raise ValueError
    pixels = list(map(_pixel, ",".join(coords).split(",")))
    xs, ys = pixels[::4], pixels[1::4]
    widths, heights = list(map(sub, pixels[2::4], xs)), list(map(sub, pixels[3::4], ys))
    if min(widths) < 0 or min(heights) < 0:
        raise ValueError
    rows = zip(ids, lines, hrefs, titles, xs, ys, widths, heights, others, strict=True)
    return list(map(tuple.__new__, repeat(Area), rows))


def _image_map(name: str | None, tags: Sequence[_AreaTag], coords: Sequence[str], lines: Sequence[int]) -> ImageMap:
    """Sorts a map's areas into nodes and edges."""
    ids, edges = list(map(attrgetter("edge"), tags)), None
    if any(ids):
        edges = EdgeAreas(list(filter(None, ids)), list(compress(lines, ids)), tuple(compress(coords, ids)))
        kept = list(map(not_, ids))
        tags, coords, lines = list(compress(tags, kept)), list(compress(coords, kept)), list(compress(lines, kept))
    try:
        return ImageMap(name, _rectangles(tags, coords, lines), edges)
    except ValueError:
        return ImageMap(name, list(map(_any_area, tags, coords, lines)), edges)


def _name(attributes: dict[str, str]) -> str:
    return attributes.get("name") or attributes.get("id", "")


@functools.lru_cache(maxsize=2)  # The two revisions of a map mostly start alike.
def _plain_tag(name: str, text: str) -> dict[str, str]:
    """The attributes of a lone tag. Raises ValueError unless it is so plain that it reads the same anywhere."""
    if not re.fullmatch(f"<{name}{_PLAIN_ATTRIBUTES}>", text):
        raise ValueError(text)
    return start_tags(text)[-1][1]


@functools.lru_cache(maxsize=_MOST_KNOWN)
def _plain_area(start: str) -> _AreaTag:
    return _area_tag(_plain_tag("area", start + ">"))


@functools.lru_cache(maxsize=_MOST_KNOWN)
def _known_area(start: str) -> _AreaTag:
    """An area by its text up to the coordinates. Those that differ only in their ids are parsed once."""
    before, _, rest = start.partition(' id="')
    identifier, quote, after = rest.partition('"')
    if not identifier.isidentifier():
        return _plain_area(start)
    _, href, title, shape, other, _ = _plain_area(f'{before} id="{quote}{after}')
    return tuple.__new__(_AreaTag, (identifier, href, title, shape, other, _edge_id(identifier)))


def _read_by_line(text: str) -> ImageMap:
    """Reads a whole map with one tag on each line, as Graphviz writes it. Raises ValueError for any other markup.

    But for their ids and coordinates, the same areas occur in hundreds of maps. So each goes to the parser only once.
    """
    first, _, rest = text.partition("\n")
    pieces = re.split(_LAST_COORDS, rest, maxsplit=limits.MAX_AREAS)
    last, starts, coords = pieces.pop(), pieces[::2], pieces[1::2]
    if last.strip() != "</map>" or any(map("".join(coords).__contains__, "&\r\n\0")):
        raise ValueError(last)
    tags = list(map(_known_area, starts))
    return _image_map(_name(_plain_tag("map", first.rstrip())), tags, coords, range(2, len(tags) + 2))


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
    for tag, attributes in start_tags(text):
        if tag == "area":
            areas.append(attributes)
        elif tag == "map":
            starts.append((len(areas) if starts else 0, _name(attributes)))
        elif tag == "img":
            images[attributes.get("usemap", "").removeprefix("#")] = attributes.get("src", "")
    if not partial:
        closed = len(re.findall(r"<map\b[^<>]*/>", lower)) if not areas or len(starts) > 1 else 0
        _refuse_cut_off(lower, len(starts) - closed)
    _refuse_stray_quote(lower)
    lines = _lines(text, pieces, len(areas))
    found, coords = list(map(_area_tag, areas)), [each.get("coords", "") for each in areas]
    if not starts:
        return [_image_map(None, found, coords, lines)] if areas else []
    ends = [start for start, _ in starts[1:]] + [len(areas)]
    return [
        _image_map(name, found[start:end], coords[start:end], lines[start:end])._replace(image=images.get(name, ""))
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
        areas.append(_any_area(_area_tag(attributes), attributes["coords"], number))
    return ImageMap(None, areas)


def read_maps(data: bytes, *, partial: bool = False) -> list[ImageMap]:
    """The maps in a file. Text around them, such as a code browser's gutter, is passed over."""
    text = decode(data)
    if not text or text.isspace():
        return [ImageMap(None, [])]
    if text.startswith("<map "):
        with contextlib.suppress(ValueError):
            return [_read_by_line(text)]
    if "\n" not in text:
        text = text.replace("\r", "\n")
    lower = text.lower()
    _refuse_other_files(text, lower)
    if ("<area" in lower or "<map" in lower) and (found := _read_markup(text, lower, partial=partial)):
        return found
    if re.match(_IMAP_START, text):
        return [_read_imap(text)]
    if "<map".startswith(lower.strip()[:4]) or lower.lstrip().startswith("<area"):
        raise MapdiffError("cut off in the middle of a tag")
    raise NotAMap(_NO_AREAS)
