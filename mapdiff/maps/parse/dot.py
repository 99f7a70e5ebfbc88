"""Reads the nodes and edges of a `.dot` file. Defaults from `node [...]` and `edge [...]` are not applied."""

import html
import re
from itertools import pairwise, product
from typing import NamedTuple

from mapdiff import limits
from mapdiff.doxygen.parse.markup import decode

_QUOTED = r'"(?>(?:[^"\\]++|\\.)*)"?'
_HTML = r"<(?>(?:[^<>]++|<[^<>]*+>)*)>?"
_TOKEN = re.compile(
    rf"""//[^\n]*+|/\*.*?(?:\*/|\Z)|^\#[^\n]*+
    |(\[(?>(?:[^\]"<]++|{_QUOTED}|{_HTML})*)\]?|{_QUOTED}|{_HTML}|->|--|[\w.]++|[{{}};=:])""",
    re.DOTALL | re.MULTILINE | re.VERBOSE,
)
_ATTRIBUTE = re.compile(rf"(\w++)\s*+=\s*+({_QUOTED}|{_HTML}|[^\s,;\]]*+)", re.DOTALL)
_KEYWORDS = ("node", "edge", "graph", "digraph", "subgraph", "strict")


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


def _label(token: str) -> str:
    """The name in a label: without the line breaks of a wrapped one, or the members that follow it in a UML box."""
    if token.startswith("<"):
        return html.unescape(re.sub(r"<[^<>]*>", "", token[1:].partition("</TD>")[0].removesuffix(">"))).strip()
    label = _plain(token)
    if label.startswith("{"):
        label = re.split(r"\\n\||(?<!\\)\|", label[1:], maxsplit=1)[0]
    return re.sub(r"\\(.)", lambda found: "" if found[1] in "ln" else found[1], label)


class _Reader:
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
    tokens = [token for token in _TOKEN.findall(decode(data)) if token]
    limits.check_tags(len(tokens))
    reader = _Reader()
    for token in _statement_tokens(tokens):
        reader.take(token)
    reader.take(";")
    nodes = [reader.attributes.get(number, {}) for number in reader.numbers.values()]
    labels = [_label(node["label"]) if "label" in node else None for node in nodes]
    hrefs = [_plain(node.get("URL") or node.get("href", "")) for node in nodes]
    return Sketch(list(reader.numbers), labels, hrefs, reader.edges, reader.styles)
