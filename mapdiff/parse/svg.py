"""Reads Graphviz's SVG, which has every label and edge, and the boxes from which a lost map can be made again."""

import re

from lxml import etree

from mapdiff import limits
from mapdiff.errors import MapdiffError, NotAMap
from mapdiff.parse import shapes
from mapdiff.parse.markup import decode, text_of
from mapdiff.parse.model import Area, ImageMap, Sketch

_PARSER = etree.XMLParser(encoding="utf-8", resolve_entities=False, load_dtd=False, no_network=True)
_XLINK = "{http://www.w3.org/1999/xlink}"
_PIXELS_PER_POINT = 96 / 72


def _area(group: etree._Element, shift: list[float]) -> Area:
    link = next(group.iter("{*}a"), None)
    href, title = ("", "") if link is None else (link.get(_XLINK + "href", ""), link.get(_XLINK + "title", ""))
    outline = next(group.iter("{*}polygon"), None)
    points = shapes.vertices(outline.get("points", "")) if outline is not None else []
    scaled = [((x + shift[0]) * _PIXELS_PER_POINT, (y + shift[1]) * _PIXELS_PER_POINT) for x, y in points]
    return Area(group.get("id", ""), group.sourceline or 1, href, title, *shapes.bounds(scaled))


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
    shift = [*shapes.numbers(graph.get("transform", "").partition("translate")[2]), 0, 0]
    areas = [_area(group, shift) for group in groups["node"] + groups["cluster"]]

    def number(group: etree._Element) -> int:
        found = re.search(r"\d{1,9}$", group.get("id", ""))
        return int(found[0]) if found else 0

    nodes = sorted(groups["node"], key=number)
    index = {group.findtext("{*}title", ""): at for at, group in enumerate(nodes)}
    ends = (group.findtext("{*}title", "").partition("->") for group in sorted(groups["edge"], key=number))
    sketch = Sketch(
        [group.findtext("{*}title", "") for group in nodes],
        ["".join(map(text_of, group.iter("{*}text"))) or None for group in nodes],
        [_area(group, shift).href for group in nodes],
        [(index[tail], index[head]) for tail, _, head in ends if tail in index and head in index],
    )
    return ImageMap(graph.findtext("{*}title", ""), areas, []), sketch
