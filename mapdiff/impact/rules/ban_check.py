"""Checks a `forbid` or `layers` rule, for a change or for one revision."""

from collections.abc import Iterable
from itertools import pairwise

from mapdiff.cpp.conditions import further_ways, worded
from mapdiff.impact.graph import Breach, Breaches
from mapdiff.impact.rules.bans import Bans, Detours
from mapdiff.impact.rules.indirect import NewChain, new_chains
from mapdiff.impact.search.revisions import Direction, Edge, SearchGraph
from mapdiff.options import Rule


class BanCheck:
    def __init__(self, rule: Rule) -> None:
        self._bans, self._is_indirect = Bans(rule), rule.indirect

    def compare(self, forwards: Direction) -> Breaches:
        """The new, mended and old breaches. It looks at all files, since a move can put an old include under a ban."""
        _, old, new, _ = forwards
        had, has = set(self._bans.banned_includes(old)), set(self._bans.banned_includes(new))
        widened = {edge: ways for edge in has & had if further_ways(ways := old.ways(*edge), new.ways(*edge))}
        # For one include, the best to show is that it is forbidden itself.
        gained = self._indirect(old, new, by_build=True) | _direct(has - had)
        gained |= {edge: NewChain(list(edge), ways) for edge, ways in widened.items()}
        lost = self._indirect(new, old, by_build=False) | _direct(had - has)
        blamed = {edge for chain in gained.values() for edge in pairwise(chain.files)}
        remaining = (has & had).difference(widened) | (self._old_detours(old, new, had) - blamed)
        return Breaches(
            _worded(new, gained), _worded(old, lost), [each for each in remaining if new.is_reported(each[0])]
        )

    def survey(self, graph: SearchGraph) -> list[Breach]:
        chains = {edge: NewChain(detours.chain(edge)) for edge, detours in self._detours(graph).items()}
        chains |= _direct(self._bans.banned_includes(graph))
        return _worded(graph, {edge: chain for edge, chain in chains.items() if graph.is_reported(edge[0])})

    def includes_at_stake(self, graph: SearchGraph) -> Iterable[Edge]:
        """The includes that a pair in `allow` could excuse."""
        return self._bans.includes_on_banned_chains(graph)

    def _indirect(self, before: SearchGraph, after: SearchGraph, *, by_build: bool) -> dict[Edge, NewChain]:
        return new_chains(before, after, self._bans, by_build=by_build) if self._is_indirect else {}

    def _old_detours(self, old: SearchGraph, new: SearchGraph, banned_before: Iterable[Edge]) -> set[Edge]:
        """The detours of the files that broke the rule before. They count on if they run through other includes now."""
        offenders = {file for file, _ in (*banned_before, *self._detours(old))}
        return {edge for edge in self._detours(new) if edge[0] in offenders}

    def _detours(self, graph: SearchGraph) -> dict[Edge, Detours]:
        bound = self._bans.bound_files(graph) if self._is_indirect else {}
        searches = ((Detours(graph, self._bans, ban), files) for ban, files in bound.items())
        return {edge: detours for detours, files in searches for file in files for edge in detours.of(file)}


def _direct(edges: Iterable[Edge]) -> dict[Edge, NewChain]:
    """A forbidden include is its own chain."""
    return {edge: NewChain(list(edge)) for edge in edges}


def _worded(graph: SearchGraph, chains: dict[Edge, NewChain]) -> list[Breach]:
    """A breach for each chain, sorted by path. It is kept if the bound file or the file to blame is reported."""
    breaches = []
    for edge, (files, had) in sorted(chains.items(), key=lambda item: ([*map(graph.path, item[1].files)], item[0])):
        if graph.is_reported(files[0]) or graph.is_reported(edge[0]):
            first, *between, last = paths = [graph.path(file) or graph.ref(file).text for file in files]
            text = f"{first} must not " + (f"reach {last}: {' → '.join(paths)}" if between else f"include {last}")
            ways = graph.routes.ways_along(files)
            conditions = worded((further_ways(had, ways) or ways)[0])
            breaches.append(Breach(edge, tuple(map(graph.ref, files)), text, conditions, was_conditional=bool(had)))
    return breaches
