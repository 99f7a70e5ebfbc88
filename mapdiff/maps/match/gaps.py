"""Why a map may lack a node, or a revision a map, though the code has it: Doxygen's limits and settings."""

import functools
from collections import Counter
from collections.abc import Collection, Sequence

from mapdiff.age import AGES, NEW, OLD, Age
from mapdiff.doxygen import kinds, names
from mapdiff.doxygen.kinds import DEFAULT_CAP, HIERARCHY, Kind
from mapdiff.maps.match.map_pair import MapPair, Side
from mapdiff.maps.read.sites import MapSitePair

_FEW = 3
"""More maps than this, of a kind that the other revision never has, mean a changed setting."""


def _node_cap(pairs: Sequence[MapPair], age: Age) -> int:
    """DOT_GRAPH_MAX_NODES, if the largest graphs seem to have reached it; else 0."""
    sides = [side for pair in pairs if (side := pair.side(age)) and side.graph.rooted and not side.graph.partial]
    size = max((len(side.graph.nodes) for side in sides), default=0)
    largest = [(side, side.other) for side in sides if len(side.graph.nodes) == size]
    # At the cap one node pushes another out, and a higher cap lets many graphs grow at once.
    swapped = any(other and side.lone and other.lone and len(other.graph.nodes) == size for side, other in largest)
    outgrown = sum(len(other.graph.nodes) > size + 1 for _, other in largest if other) > _FEW
    if size % 10 == 0 and (swapped or size >= DEFAULT_CAP):
        return size
    if size >= 5 and (outgrown or (swapped and (size % 5 == 0 or len(largest) >= _FEW))):
        return size
    return size if any(side.graph.skips_ids for side, _ in largest) else 0


class Gaps:
    def __init__(self, sites: MapSitePair, pairs: Sequence[MapPair], blank: Collection[str]) -> None:
        """`blank` has the maps whose other revision is an empty file."""
        self._sites, self._pairs, self._blank = sites, pairs, blank
        self.caps = _node_cap(pairs, OLD), _node_cap(pairs, NEW)

    def is_truncated(self, side: Side) -> bool:
        """Whether Doxygen may have left nodes out of this graph."""
        graph = side.graph
        return graph.rooted and (graph.skips_ids or len(graph.nodes) == self.caps[side.age])

    @functools.cached_property
    def has_false_loops(self) -> bool:
        """Whether a revision's Doxygen draws a call from most functions to themselves, as 1.18.0 does."""
        sides = [side for pair in self._pairs for side in pair.sides if side.graph.kind.noun == "function"]
        for age, version in zip(AGES, self._sites.versions or ("", ""), strict=True):
            graphs = [side.graph for side in sides if side.age == age]
            loops = sum(graph.false_loops or (0, 0) in (graph.edges or ()) for graph in graphs)
            numbers = [int(each) for each in version.split(".") if each.isdecimal()]
            suspect = numbers >= [1, 18] if numbers else loops > _FEW or any(graph.false_loops for graph in graphs)
            if suspect and loops * 3 > len(graphs):
                return True
        return False

    @functools.cached_property
    def drawn(self) -> list[set[Kind]]:
        """The kinds of graph that each revision has, as far as the input shows."""
        found = [{kind for kind, _, _ in site.map_names} for site in self._sites.sides]
        for side in (side for pair in self._pairs for side in pair.sides):
            found[side.age].add(side.graph.kind)
        inventory = self._sites.inventory
        if any(names.counter(kinds.stem_of(path)) is not None for path in inventory.same):
            # Under SHORT_NAMES the name of an unchanged map does not tell its kind.
            found = [each | set(kinds.FORWARD.values()) - {kinds.CALL} for each in found]
        return found

    @functools.cached_property
    def drawn_in_either(self) -> set[Kind]:
        return self.drawn[OLD] | self.drawn[NEW]

    @functools.cached_property
    def _switched_on(self) -> set[tuple[Age, Kind]]:
        """The kinds of graph that only one revision draws, with that revision."""
        revisions = self._sites.revisions
        alone = [pair.first for pair in self._pairs if len(pair.sides) == 1 and not revisions.named]
        counts = Counter((side.age, side.graph.kind) for side in alone)
        # Doxygen draws no hierarchy until some class has a base, and then one for every class.
        found = {
            (age, kind)
            for (age, kind), count in counts.items()
            if (count > _FEW or kind is HIERARCHY) and kind not in self.drawn[age.other]
        }
        if revisions.whole:
            return found
        # A patch leaves unchanged maps out. But hierarchies count from 0, so a side without that one has none.
        first = {side.age for side in alone if side.graph.path.endswith("graph_0.map")}
        return {(age, kind) for age, kind in found if kind is HIERARCHY and age in first}

    def _lacks_the_page(self, side: Side) -> bool:
        """Whether the other revision has its maps only inside pages, and neither has the page that would hold this."""
        root, sites = side.graph.subject, self._sites.sides
        other = sites[side.age.other]
        in_pages = other.files.embedded and other.pages.paths
        return bool(root and in_pages and not any(each.has_page(root) for each in sites))

    def reason_missing(self, side: Side) -> str | None:
        """For a map that the other revision lacks: the code of a note, if its absence says nothing about the code."""
        graph, inventory = side.graph, self._sites.inventory
        if side.other:
            return None
        if graph.path in self._blank:
            return "blank"
        if graph.dialect == "plain":
            return None
        if inventory.revisions.whole and not inventory.paths[side.age.other] and len(self._pairs) > _FEW:
            return "no-other-side"
        if (side.age, graph.kind) in self._switched_on or self._lacks_the_page(side):
            return "switched"
        if not graph.rooted:
            return None if any(graph.links) else "empty"
        # Doxygen draws nothing where the root's own neighbours reach the cap. The edit may have taken some away.
        direct, cap = side.ancestry.parent.count(0), self.caps[side.age.other] or DEFAULT_CAP
        if direct >= max(cap // 2, min(cap - 2, 10)):
            return "too-big"
        return "empty" if not direct and graph.kind.noun == "function" and self.has_false_loops else None
