"""The kinds of graph, and how a map's name tells its kind and its subject."""

import re
from typing import NamedTuple

from mapdiff.doxygen import names
from mapdiff.report.basics import Noun


class Kind(NamedTuple):
    name: str
    relation: str
    """What an edge says of its two ends: the first includes, calls, inherits... the second."""
    noun: Noun
    """What a node is."""
    outward: int
    """1 if edges point away from the root, -1 if towards it, 0 if both occur."""
    back: bool = False
    """Doxygen writes these edges reversed, with `dir=back`."""
    suffix: str = ""
    offset: int = 0
    """Under SHORT_NAMES, the map's counter less that of its subject's page."""


INCLUDE = Kind("include", "includes", "file", 1, suffix="__incl", offset=1)
INCLUDED_BY = Kind("included-by", "includes", "file", -1, back=True, suffix="__dep__incl", offset=2)
CALL = Kind("call", "calls", "function", 1, suffix="_cgraph")
CALLER = Kind("caller", "calls", "function", -1, back=True, suffix="_icgraph")
INHERITANCE = Kind("inheritance", "inherits", "class", 0, back=True, suffix="__inherit__graph", offset=-1)
COLLABORATION = Kind("collaboration", "uses", "class", 1, back=True, suffix="__coll__graph", offset=-2)
HIERARCHY = Kind("hierarchy", "inherits", "class", -1, back=True)
DIRECTORY = Kind("directory", "depends", "directory", 1, suffix="_dep")
GROUP = Kind("group", "links", "group", 1)
OTHER = Kind("other", "links", "node", 1)
KINDS = (INCLUDE, INCLUDED_BY, CALL, CALLER, INHERITANCE, HIERARCHY, COLLABORATION, DIRECTORY, GROUP, OTHER)

FORWARD = {"includes": INCLUDE, "calls": CALL, "inherits": INHERITANCE, "uses": COLLABORATION}
"""For each relation, the graph that shows what its root depends on."""
BACKWARD = {"includes": INCLUDED_BY, "calls": CALLER}
"""And the one that shows what depends on its root."""

DEFAULT_CAP = 50
"""DOT_GRAPH_MAX_NODES."""
_CLASS_PAGES = ("class", "struct", "union", "interface", "protocol", "category", "exception")


def stem_of(path: str) -> str:
    name = path.rpartition("/")[2]
    return name.rpartition(".")[0] or name


def by_name(stem: str) -> tuple[Kind, str, str] | None:
    """The kind, and the subject's page and anchor, where the file name tells them."""
    for kind in INCLUDED_BY, INCLUDE, INHERITANCE, COLLABORATION, CALL, CALLER:
        if stem.endswith(kind.suffix):
            subject = stem.removesuffix(kind.suffix)
            page, _, anchor = subject.rpartition("_")
            return (kind, page, anchor) if kind.noun == "function" else (kind, subject, "")
    if stem.startswith("dir_") and stem.endswith("_dep"):
        return DIRECTORY, stem[:-4], ""
    if stem.startswith(("inherit_graph_", "inherit__graph__")):
        return HIERARCHY, "", ""
    return (GROUP, stem, "") if stem.startswith("group__") else None


def is_doxygen_page(stem: str) -> bool:
    """Whether only Doxygen would give a page this name."""
    return bool(
        re.search(r"_8[a-z]|_1_1|^group__|^(?:annotated|files|doxygen_crawl|dir_[0-9a-f]{32}|a\d{5}_source)$", stem)
    )


def is_class_page(stem: str) -> bool:
    """Whether the name may be that of a class's page, as any counter may."""
    return stem.startswith(_CLASS_PAGES) or names.counter(stem) is not None


def is_doxygen_name(stem: str) -> bool:
    return by_name(stem) is not None or names.counter(stem) is not None or len(stem) == names.CUT_LENGTH
