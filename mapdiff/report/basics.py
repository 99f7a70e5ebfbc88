"""What every part of a report uses."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

Change = Literal["added", "removed"]
Certainty = Literal["proved", "likely"]
Noun = Literal["file", "class", "function", "directory", "group", "node"]
What = Literal[
    "file",
    "namespace",
    "class",
    "function",
    "field",
    "variable",
    "enum",
    "enumerator",
    "alias",
    "macro",
    "concept",
    "page",
    "group",
]
WHEN = {"added": "now", "removed": "no longer"}
_PLURALS = {"class": "classes", "directory": "directories", "dependency": "dependencies", "alias": "aliases"}
_VERBS = {
    "includes": ("includes", "included"),
    "inherits": ("derives from", "derived from"),
    "uses": ("uses", "used"),
    "calls": ("calls", "called"),
    "instantiates": ("instantiates", "instantiated"),
    "depends": ("depends on", "depended on"),
    "links": ("links to", "linked to"),
}


def verb(relation: str, *, past: bool = False) -> str:
    return _VERBS.get(relation, _VERBS["uses"])[past]


def plural(count: int, noun: str) -> str:
    return f"{count:,} {noun}" if count == 1 else f"{count:,} {_PLURALS.get(noun, noun + 's')}"


def hedged(text: str, is_proved: bool) -> str:
    return text if is_proved else f"{text} (likely)"


def first_few(texts: Sequence[str], most: int) -> str:
    """As in `a, b and 3 more`."""
    return ", ".join(texts[:most]) + (f" and {len(texts) - most:,} more" if len(texts) > most else "")


class Ref(NamedTuple):
    """A file, function, class or other thing that a node stands for."""

    name: str | None
    """Bare, as in `iterator` or `util.h`. None when the input does not tell."""
    href: str | None
    text: str
    """For people: `<iterator>`, `util.h`, `an external header`. It tells apart things that share a name."""


class Location(NamedTuple):
    """A place in the source code."""

    path: str
    line: int | None = None
    in_repository: bool = False
    """The path starts at the top of the repository. Otherwise it is as Doxygen shows it, and may lack folders."""
