"""Reads Graphviz's `.dot` and `.svg` files, which have every label and edge of a graph."""

import re
from itertools import groupby, pairwise, product
from typing import NamedTuple

from lxml import etree

from mapdiff import limits
from mapdiff.doxygen.parse.markup import decode, text_of
from mapdiff.errors import MapdiffError, NotAMap
from mapdiff.maps.parse.areas import Area, ImageMap, bounds, numbers, vertices

_QUOTED = r'"(?>(?:[^"\\]++|\\.)*)"?'
_HTML = r"<(?>(?:[^<>]++|<[^<>]*+>)*)>?"
_TOKEN = rf"""(?smx) //[^\n]*+|/\*.*?(?:\*/|\Z)|^\#[^\n]*+
    |(\[(?>(?:[^\]"<]++|{_QUOTED}|{_HTML})*)\]?|{_QUOTED}|{_HTML}|->|--|[\w.]++|[{{}};=:])"""
_ATTRIBUTE = re.compile(rf"(\w++)\s*+=\s*+({_QUOTED}|{_HTML}|[^\s,;\]]*+)", re.DOTALL)
_KEYWORDS = ("node", "edge", "graph", "digraph", "subgraph", "strict")
_PARSER = etree.XMLParser(encoding="utf-8", resolve_entities=False, load_dtd=False, no_network=True)
_XLINK = "{http://www.w3.org/1999/xlink}"
_PIXELS_PER_POINT = 96 / 72


class Sketch(NamedTuple):
    """A graph as a `.dot` or `.svg` file describes it. Nodes are in order of first mention."""

    names: list[str]
    labels: list[str | None]
    hrefs: list[str]
    edges: list[tuple[int, int]]
    """From tail to head, as written."""
    styles: list[tuple[str, bool]]
    """Each edge's colour, and whether it has a label. An include graph that was drawn from the pages has none."""


def _plain(token: str) -> str:
    return token[1:-1] if token.startswith('"') else token


def _dot_label(token: str) -> str:
    """The name in a label: without the line breaks of a wrapped one, or the members that follow it in a UML box."""
    if token.startswith("<"):
        import html

        return html.unescape(re.sub(r"<[^<>]*>", "", token[1:].partition("</TD>")[0].removesuffix(">"))).strip()
    label = _plain(token)
    if label.startswith("{"):
        label = re.split(r"\\n\||(?<!\\)\|", label[1:], maxsplit=1)[0]
    return re.sub(r"\\(.)", lambda found: "" if found[1] in "ln" else found[1], label)


class _DotReader:
    """Takes the tokens one at a time. A statement is a chain of groups of nodes, as in `a -> {b c} -> d`."""

    def __init__(self) -> None:
        self.numbers: dict[str, int] = {}
        self.attributes: dict[int, dict[str, str]] = {}
        self.edges: list[tuple[int, int]] = []
        self.styles: list[tuple[str, bool]] = []
        self._chain: list[list[int]] = []
        self._joined = False
        self._open: list[tuple[list[list[int]], bool, list[int]]] = []
        """For each open brace: the chain that it interrupts, whether an arrow leads to it, and the nodes inside."""

    def take(self, token: str) -> None:
        if token in ("->", "--"):
            self._joined = True
        elif token == ";" or token.startswith("["):
            self._end(dict(_ATTRIBUTE.findall(token)))
        elif token == "{":
            self._open.append((self._chain, self._joined, []))
            self._chain, self._joined = [], False
        elif token == "}":
            self._end({})
            if self._open:
                self._chain, self._joined, inside = self._open.pop()
                self._add(inside)
        else:
            self._add([self.numbers.setdefault(_plain(token), len(self.numbers))])

    def _add(self, nodes: list[int]) -> None:
        if not self._joined:
            self._end({})
        self._chain.append(nodes)
        self._joined = False
        if self._open:
            self._open[-1][2].extend(nodes)
            limits.check_tags(len(self._open) * len(nodes))

    def _end(self, attributes: dict[str, str]) -> None:
        chain, self._chain = self._chain, []
        if attributes and len(chain) == 1 == len(chain[0]):
            self.attributes.setdefault(chain[0][0], {}).update(attributes)
        style = _plain(attributes.get("color", "")), "label" in attributes
        for tails, heads in pairwise(chain):
            limits.check_areas(len(self.edges) + len(tails) * len(heads))
            self.edges += product(tails, heads)
            self.styles += [style] * (len(tails) * len(heads))


def _statement_tokens(tokens: list[str]) -> list[str]:
    """Leaves out the names of graphs, ports and `name = value`. A keyword ends the statement before it."""
    kept = []
    for before, token, after in zip(["", *tokens], tokens, [*tokens[1:], ""], strict=False):
        if token.lower() in _KEYWORDS:
            kept += [";"] * (before not in ("->", "--"))
        elif (
            token == "{"
            or token.startswith("[")
            or not (token in "=:" or before in ("=", ":") or after == "=" or before.lower() in _KEYWORDS)
        ):
            kept.append(token)
    return kept


def read_dot(data: bytes) -> Sketch:
    """Defaults from `node [...]` and `edge [...]` are not applied."""
    tokens = [token for token in re.findall(_TOKEN, decode(data)) if token]
    limits.check_tags(len(tokens))
    reader = _DotReader()
    for token in _statement_tokens(tokens):
        reader.take(token)
    reader.take(";")
    nodes = [reader.attributes.get(number, {}) for number in reader.numbers.values()]
    labels = [_dot_label(node["label"]) if "label" in node else None for node in nodes]
    hrefs = [_plain(node.get("URL") or node.get("href", "")) for node in nodes]
    return Sketch(list(reader.numbers), labels, hrefs, reader.edges, reader.styles)


def _svg_link(group: etree._Element) -> tuple[str, str]:
    link = next(group.iter("{*}a"), None)
    return ("", "") if link is None else (link.get(_XLINK + "href", ""), link.get(_XLINK + "title", ""))


def _svg_area(group: etree._Element, shift: list[float]) -> Area:
    href, title = _svg_link(group)
    outline = next(group.iter("{*}polygon"), None)
    points = vertices(outline.get("points", "")) if outline is not None else []
    scaled = [((x + shift[0]) * _PIXELS_PER_POINT, (y + shift[1]) * _PIXELS_PER_POINT) for x, y in points]
    return Area(group.get("id", ""), group.sourceline or 1, href, title, *bounds(scaled))


def _svg_label(group: etree._Element) -> str | None:
    """The first run of text. In a UML box a rule follows it, and then the members."""
    parts = groupby(group.iter("{*}text", "{*}polyline", "{*}polygon"), lambda each: str(each.tag).endswith("text"))
    return "".join(map(text_of, next((run for is_text, run in parts if is_text), ()))).strip() or None


def _svg_ends(group: etree._Element, index: dict[str, int]) -> tuple[int, int] | None:
    """An edge's nodes, from its title: `tail->head` or `tail--head`, where either end may have a `:port`."""
    title = group.findtext("{*}title", "")
    names = title.split("->" if "->" in title else "--", 1)
    ends = [end for name in names if (end := index.get(name, index.get(name.partition(":")[0]))) is not None]
    return (ends[0], ends[1]) if len(ends) == 2 else None


def _svg_style(group: etree._Element) -> tuple[str, bool]:
    line = next(group.iter("{*}path"), None)
    return "" if line is None else line.get("stroke", ""), group.find(".//{*}text") is not None


def read_svg(data: bytes) -> tuple[ImageMap, Sketch]:
    """Also gives the boxes, from which a lost map can be made again."""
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
    areas = [_svg_area(group, shift) for group in groups["node"] + groups["cluster"]]

    def number(group: etree._Element) -> int:
        found = re.search(r"\d{1,9}$", group.get("id", ""))
        return int(found[0]) if found else 0

    nodes = sorted(groups["node"], key=number)
    names = [group.findtext("{*}title", "") for group in nodes]
    index = {name: at for at, name in enumerate(names)}
    edges = {group: ends for group in sorted(groups["edge"], key=number) if (ends := _svg_ends(group, index))}
    labels, hrefs = list(map(_svg_label, nodes)), [_svg_link(group)[0] for group in nodes]
    sketch = Sketch(names, labels, hrefs, list(edges.values()), list(map(_svg_style, edges)))
    return ImageMap(graph.findtext("{*}title", ""), areas), sketch
