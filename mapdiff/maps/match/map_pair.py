"""One map in both revisions, with its nodes matched."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

from mapdiff.age import NEW, OLD, Age
from mapdiff.maps.match.known_links import KnownLinks
from mapdiff.maps.match.matching import NodeMatching
from mapdiff.maps.match.side import Side
from mapdiff.maps.parse.areas import Area
from mapdiff.maps.read.graph import Graph

Md5 = Literal["equal", "different", "unknown"]


class Layout(NamedTuple):
    """What happened to the matched nodes."""

    moved: int = 0
    resized: int = 0
    renumbered: int = 0
    redrawn: bool = False
    """Some box or id differs, if only by a pixel."""
    touched: Sequence[int] = ()
    """Old nodes of which some other attribute differs."""


class MapPair(NamedTuple):
    old: Side | None
    new: Side | None
    sides: tuple[Side, ...]
    """Those of the two that exist."""
    md5: Md5 = "unknown"
    """Equal `.md5` files prove that any difference is layout."""
    rules: Sequence[str] = ()
    """For each old node, the rule that matched it."""
    layout: Layout = Layout()
    rescaled: bool = False
    """The same labels have boxes of other sizes, as with another font or Graphviz."""

    @property
    def graph(self) -> Graph:
        """The new one, if there is one."""
        return self.sides[-1].graph

    @property
    def first(self) -> Side:
        """The old side, or the only one."""
        return self.sides[0]

    def side(self, age: Age) -> Side | None:
        return self.new if age is NEW else self.old


def _layout(old: Sequence[Area], new: Sequence[Area], partner: Sequence[int]) -> Layout:
    moved = resized = renumbered = stretched = 0
    touched = []
    for node, twin in enumerate(partner):
        if twin >= 0:
            a_id, a_line, a_href, a_title, a_x, a_y, a_width, a_height, a_other = old[node]
            b_id, b_line, b_href, b_title, b_x, b_y, b_width, b_height, b_other = new[twin]
            if a_line and b_line:
                if a_x != b_x or a_y != b_y:
                    moved += 1
                if a_width != b_width or a_height != b_height:
                    stretched += 1
                    resized += abs(a_width - b_width) > 1 or abs(a_height - b_height) > 1
                if a_id != b_id and a_id and b_id:
                    renumbered += 1
                if a_href != b_href or a_title != b_title or a_other != b_other:
                    touched.append(node)
    return Layout(moved, resized, renumbered, bool(moved or stretched or renumbered), touched or ())


def one_sided(age: Age, graph: Graph) -> MapPair:
    side = Side(age, graph)
    side.compare_with(None)
    return MapPair(None, side, (side,)) if age is NEW else MapPair(side, None, (side,))


def matched(old: Graph, new: Graph, links: KnownLinks, md5: Md5, *, same_entry: bool) -> MapPair:
    """Matches the nodes. `same_entry` says that a patch holds both as one file, and so omits the same lines."""
    sides = before, after = Side(OLD, old), Side(NEW, new)
    found = NodeMatching(sides, links, same_source=md5 == "equal", same_entry=same_entry)
    comparable = md5 != "equal" and (same_entry or not (old.partial or new.partial))
    before.compare_with(after, comparable=comparable)
    after.compare_with(before, comparable=comparable)
    return MapPair(before, after, sides, md5, found.rules, _layout(*found.areas, before.partner), found.scale.changed)
