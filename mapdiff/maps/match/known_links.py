"""What the maps of a docs folder say about each other's links: which exist, and which only changed their spelling."""

import functools
import re
from collections.abc import Sequence

from mapdiff.age import AGES, NEW, Age
from mapdiff.doxygen import names
from mapdiff.doxygen.names import Link
from mapdiff.maps.read.graph import Graph
from mapdiff.maps.read.sites import MapSite

GraphPair = tuple[Graph | None, Graph | None]


def unscoped(name: str) -> str:
    """A class or function without its scope, and without template arguments."""
    if (operator := name.find("operator")) >= 0 and not name[operator + 8 : operator + 9].isidentifier():
        return name[operator:]
    while name != (shorter := re.sub(r"<[^<>]*>", "", name)):
        name = shorter
    return re.split(r"::|[.\\]", name)[-1].strip()


def has_subject(site: MapSite, link: Link, noun: str) -> bool:
    """Whether the site has a page or a map for what a link of the other revision leads to.

    A counter's path proves nothing, and a reused output directory keeps the map of a deleted function.
    """
    if names.counter(link.stem) is not None:
        return False
    if link.anchor:
        page = site.pages.page(link)
        return bool(page and link.anchor in page.anchors)
    return site.has_page(link) or site.has_own_map(link, noun)


class KnownLinks:
    def __init__(self, sites: Sequence[MapSite], pairs: Sequence[GraphPair]) -> None:
        self._sites, self._pairs = sites, pairs
        self.new_toolchain = False
        self.renames: dict[str, str] = {}
        """Old keys to new keys."""
        for old, new in pairs:
            if old and new:
                self.note_match(old, old.subject, new.subject)

    @functools.cached_property
    def _keys(self) -> list[set[str | None]]:
        graphs = ([graph for pair in self._pairs if (graph := pair[age])] for age in AGES)
        return [{link.key for graph in side for link in graph.links if link} for side in graphs]

    def keys_of(self, old: Graph, new: Graph) -> tuple[list[str | None], list[str | None]]:
        """Each node's key, as the new revision spells it."""
        before, after = ([link.key if link else None for link in graph.links] for graph in (old, new))
        return [key and self.renames.get(key, key) for key in before] if self.renames else before, after

    def note_match(self, graph: Graph, old: Link | None, new: Link | None) -> None:
        """Records that two links are one thing in all maps, unless what the old one leads to is still there."""
        if old and new and old.key and new.key and old.key != new.key and not self.exists(NEW, graph, old):
            self.renames.setdefault(old.key, new.key)

    def exists(self, age: Age, near: Graph, link: Link) -> bool:
        """Whether this revision shows any sign of what a link in the other one's graph leads to."""
        return link.key in self._keys[age] or has_subject(self._sites[age], link, near.kind.noun)

    def function_name(self, age: Age, graph: Graph, node: int) -> str | None:
        """Gives the name without its scope, which a label has or lacks depending on the graph."""
        link = graph.links[node]
        name = graph.labels[node] or (link and self._sites[age].name(link, "function"))
        return unscoped(name) if name else None
