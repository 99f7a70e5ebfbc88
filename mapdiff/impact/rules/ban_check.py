"""Checks a `forbid` or `layers` rule, for a change or for one revision."""

from collections.abc import Iterable, Sequence
from itertools import pairwise

from mapdiff.impact import sentences
from mapdiff.impact.rules.bans import Bans
from mapdiff.impact.rules.breach import Breach, Outcome
from mapdiff.impact.rules.indirect import Detours, new_chains
from mapdiff.impact.search.graph import Direction, Edge, SearchGraph
from mapdiff.options import Rule


class BanCheck:
    def __init__(self, rule: Rule) -> None:
        self._bans, self._is_indirect = Bans(rule), rule.indirect

    def compare(self, forwards: Direction) -> Outcome:
        """Whole revisions are compared, since a move can put an unchanged include under a ban."""
        _, old, new, _ = forwards
        had, has = set(self._bans.banned_includes(old)), set(self._bans.banned_includes(new))
        gained, lost = self._indirect(old, new) | _direct(has - had), self._indirect(new, old) | _direct(had - has)
        now_always = [edge for edge in has & had if new.is_always(*edge) and not old.is_always(*edge)]
        always = self._indirect(old.always, new.always) if forwards.met_condition() else {}
        # For one include, the best to show is that it is forbidden itself, and the next best an unconditional chain.
        known = set(map(tuple, gained.values()))
        chains = gained | {edge: chain for edge, chain in always.items() if tuple(chain) not in known}
        chains |= _direct([*(has - had), *now_always])
        breaches = [
            each._replace(was_conditional=each.edge not in gained and _reaches(old, chains[each.edge]))
            for each in _worded(new, chains)
        ]
        blamed = {edge for chain in chains.values() for edge in pairwise(chain)}
        remaining = (has & had).difference(now_always) | (self._old_detours(old, new, had) - blamed)
        return Outcome(breaches, _worded(old, lost), [edge for edge in remaining if new.is_reported(edge[0])])

    def survey(self, graph: SearchGraph) -> list[Breach]:
        chains = {edge: detours.chain(edge) for edge, detours in self._detours(graph).items()}
        chains |= _direct(self._bans.banned_includes(graph))
        return _worded(graph, {edge: chain for edge, chain in chains.items() if graph.is_reported(edge[0])})

    def includes_at_stake(self, graph: SearchGraph) -> Iterable[Edge]:
        """The includes that a pair in `allow` could excuse."""
        return self._bans.includes_on_banned_chains(graph)

    def _indirect(self, before: SearchGraph, after: SearchGraph) -> dict[Edge, list[str]]:
        return dict(new_chains(before, after, self._bans)) if self._is_indirect else {}

    def _old_detours(self, old: SearchGraph, new: SearchGraph, banned_before: Iterable[Edge]) -> set[Edge]:
        """The detours of the files that broke the rule before. They count on if they run through other includes now."""
        offenders = {file for file, _ in (*banned_before, *self._detours(old))}
        return {edge for edge in self._detours(new) if edge[0] in offenders}

    def _detours(self, graph: SearchGraph) -> dict[Edge, Detours]:
        bound = self._bans.bound_files(graph) if self._is_indirect else {}
        searches = ((Detours(graph, self._bans, ban), files) for ban, files in bound.items())
        return {edge: detours for detours, files in searches for file in files for edge in detours.of(file)}


def _direct(edges: Iterable[Edge]) -> dict[Edge, list[str]]:
    """A forbidden include is its own chain."""
    return {edge: list(edge) for edge in edges}


def _reaches(graph: SearchGraph, chain: Sequence[str]) -> bool:
    """Whether the chain's first file gets to its last by any way."""
    return any(graph.routes.shortest(chain[0], chain[-1:]))


def _worded(graph: SearchGraph, chains: dict[Edge, list[str]]) -> list[Breach]:
    """A breach for each chain, sorted by path. It is kept if the bound file or the file to blame is reported."""
    return [
        Breach(
            edge,
            tuple(map(graph.ref, files)),
            sentences.forbidden_chain([graph.path(file) or graph.ref(file).text for file in files]),
            graph.routes.conditions(files),
        )
        for edge, files in sorted(chains.items(), key=lambda item: ([*map(graph.path, item[1])], item[0]))
        if graph.is_reported(files[0]) or graph.is_reported(edge[0])
    ]
