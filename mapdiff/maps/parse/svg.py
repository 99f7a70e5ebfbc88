"""Reads Graphviz's SVG, which has every label and edge, and the boxes from which a lost map can be made again."""

import re
from itertools import groupby

from lxml import etree

from mapdiff import limits
from mapdiff.doxygen.parse.markup import decode, text_of
from mapdiff.errors import MapdiffError, NotAMap
from mapdiff.maps.parse.areas import Area, ImageMap, bounds, numbers, vertices
from mapdiff.maps.parse.dot import Sketch

_PARSER = etree.XMLParser(encoding="utf-8", resolve_entities=False, load_dtd=False, no_network=True)
_XLINK = "{http://www.w3.org/1999/xlink}"
_PIXELS_PER_POINT = 96 / 72


def _link(group: etree._Element) -> tuple[str, str]:
    link = next(group.iter("{*}a"), None)
    return ("", "") if link is None else (link.get(_XLINK + "href", ""), link.get(_XLINK + "title", ""))


def _area(group: etree._Element, shift: list[float]) -> Area:
    href, title = _link(group)
    outline = next(group.iter("{*}polygon"), None)
    points = vertices(outline.get("points", "")) if outline is not None else []
    scaled = [((x + shift[0]) * _PIXELS_PER_POINT, (y + shift[1]) * _PIXELS_PER_POINT) for x, y in points]
    return Area(group.get("id", ""), group.sourceline or 1, href, title, *bounds(scaled))


def _label(group: etree._Element) -> str | None:
    """The first run of text. In a UML box a rule follows it, and then the members."""
    parts = groupby(group.iter("{*}text", "{*}polyline", "{*}polygon"), lambda each: str(each.tag).endswith("text"))
    return "".join(map(text_of, next((run for is_text, run in parts if is_text), ()))).strip() or None


def _ends(group: etree._Element, index: dict[str, int]) -> tuple[int, int] | None:
    """An edge's nodes, from its title: `tail->head` or `tail--head`, where either end may have a `:port`."""
    title = group.findtext("{*}title", "")
    names = title.split("->" if "->" in title else "--", 1)
    ends = [end for name in names if (end := index.get(name, index.get(name.partition(":")[0]))) is not None]
    return (ends[0], ends[1]) if len(ends) == 2 else None


def _style(group: etree._Element) -> tuple[str, bool]:
    line = next(group.iter("{*}path"), None)
    return "" if line is None else line.get("stroke", ""), group.find(".//{*}text") is not None


def read_svg(data: bytes) -> tuple[ImageMap, Sketch]:
    text = decode(data)
    if 'class="graph"' not in text:
        raise NotAMap("an SVG that Graphviz did not draw")
    limits.check_tags(text.count("<"))
    try:
        root = etree.fromstring(text.encode(), _PARSER)
    except etree.XMLSyntaxError as error:
        raise MapdiffError(f"not well-formed SVG, or cut off (line {error.lineno})") from None
    groups: dict[str | None, list[etree._Element]] = {"graph": [], "node": [], "edge": [], "cluster": []}
    for group in root.iter("{*}g"):
        groups.get(group.get("class"), []).append(group)
    if not groups["graph"]:
        raise NotAMap("an SVG that Graphviz did not draw")
    graph = groups["graph"][0]
    shift = [*numbers(graph.get("transform", "").partition("translate")[2]), 0, 0]
    areas = [_area(group, shift) for group in groups["node"] + groups["cluster"]]

    def number(group: etree._Element) -> int:
        found = re.search(r"\d{1,9}$", group.get("id", ""))
        return int(found[0]) if found else 0

    nodes = sorted(groups["node"], key=number)
    names = [group.findtext("{*}title", "") for group in nodes]
    index = {name: at for at, name in enumerate(names)}
    edges = {group: ends for group in sorted(groups["edge"], key=number) if (ends := _ends(group, index))}
    labels, hrefs = list(map(_label, nodes)), [_link(group)[0] for group in nodes]
    sketch = Sketch(names, labels, hrefs, list(edges.values()), list(map(_style, edges)))
    return ImageMap(graph.findtext("{*}title", ""), areas), sketch
