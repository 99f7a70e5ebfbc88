"""Reads the `.dot` files that Doxygen writes: one statement to a line. This is no general dot parser."""

import re

from mapdiff.parse.markup import decode
from mapdiff.parse.model import Sketch

_STATEMENT = re.compile(r"^[ \t]*(Node\d+)(?:[ \t]*->[ \t]*(Node\d+))?[ \t]*\[(.*)", re.MULTILINE)
_ATTRIBUTE = re.compile(r'\b(label|URL)="((?:[^"\\]++|\\.)*+)"|"(?:[^"\\]++|\\.)*+"?')


def _unescape(label: str) -> str:
    """Drops the line breaks of a wrapped label, and the members that follow the name in a UML box."""
    if label.startswith("{"):
        label = re.split(r"\\n\||(?<!\\)\|", label[1:], maxsplit=1)[0]
    return re.sub(r"\\(.)", lambda found: "" if found[1] in "ln" else found[1], label)


def read_dot(data: bytes) -> Sketch:
    index: dict[str, int] = {}
    described: dict[str, dict[str, str]] = {}
    edges = []
    for tail, head, attributes in _STATEMENT.findall(decode(data)):
        start = index.setdefault(tail, len(index))
        if head:
            edges.append((start, index.setdefault(head, len(index))))
        else:
            described[tail] = dict(_ATTRIBUTE.findall(attributes))
    nodes = [described.get(name, {}) for name in index]
    labels = [_unescape(node["label"]) if "label" in node else None for node in nodes]
    return Sketch(list(index), labels, [node.get("URL", "") for node in nodes], edges)
