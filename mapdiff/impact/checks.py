"""One check for bans and one for cycles. Each finds what a change breaks anew, and what is broken in one revision."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from itertools import pairwise
from typing import NamedTuple

from mapdiff.impact import sentences
from mapdiff.impact.bans import Bans, Detours
from mapdiff.impact.cycles import Cutter, Ring, cyclic_links, former_link, is_new, rings_through_all
from mapdiff.impact.indirect import new_chains
from mapdiff.impact.patterns import path_test
from mapdiff.impact.search_graph import Direction, Edge, SearchGraph
from mapdiff.impact.units import UnitKind, UnitLink, Units
from mapdiff.options import Rule
from mapdiff.project.conditions import ALWAYS
from mapdiff.report.basics import Ref


class Breach(NamedTuple):
    """A violation, before it is tied to its rule and to a line."""

    edge: Edge
    """The include that is to blame."""
    path: tuple[Ref, ...]
    text: str
    conditions: tuple[str, ...]
    was_conditional: bool = False
    """The old revision had it too, but only in some builds."""


class Outcome(NamedTuple):
    new: list[Breach]
    fixed: list[Breach]
    remaining: list[Edge]
    """One include for each old violation that is still there."""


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
        """All that an exception could be there for."""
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
    return any(graph.routes.chains(chain[0], chain[-1:]))


def _worded(graph: SearchGraph, chains: dict[Edge, list[str]]) -> list[Breach]:
    """In the order of their paths. One is reported if the bound file is, or the file of the include to blame."""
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


class CycleCheck:
    def __init__(self, kind: UnitKind, sources: Sequence[str] = (), components: Sequence[str] = ()) -> None:
        self._binds = path_test(sources)
        self.units = cache(lambda graph: Units(graph, kind, components))

    def compare(self, forwards: Direction) -> Outcome:
        old, new = self.units(forwards.before), self.units(forwards.after)
        links = self._links(new)
        # An include that was written just now is a better place to point at than one whose file only moved.
        fresh = [link for link in links if is_new(old, new, link)]
        fresh.sort(key=lambda link: forwards.added.keys().isdisjoint(new.includes(link)))
        now_always = [link for link in links if new.ways(*link) == ALWAYS != old.ways(*former_link(old, new, link))]
        rings = list(Cutter(new, fresh).unconditional_rings(now_always))
        breaches = [
            each._replace(was_conditional=ring in rings)
            for ring in (*rings_through_all(new, fresh), *rings)
            for each in self._of_each_new_include(forwards, ring)
        ]
        gone = Cutter(old).rings([link for link in self._links(old) if is_new(new, old, link)])
        remaining = Cutter(new, [*fresh, *(ring.link for ring in rings)]).rings(links)
        return Outcome(
            breaches,
            [self._breach(old, ring) for ring in gone],
            [self._includes(new, ring.link)[0] for ring in remaining],
        )

    def survey(self, graph: SearchGraph) -> list[Breach]:
        units = self.units(graph)
        return [self._breach(units, ring) for ring in Cutter(units).rings(self._links(units))]

    def includes_at_stake(self, graph: SearchGraph) -> Iterator[Edge]:
        """All that an exception could be there for."""
        units = self.units(graph)
        return (edge for link in cyclic_links(units) for edge in units.includes(link))

    def _links(self, units: Units) -> list[UnitLink]:
        return [link for link in cyclic_links(units) if self._includes(units, link)]

    def _includes(self, units: Units, link: UnitLink) -> list[Edge]:
        """The includes of bound files that make the link, the unconditional ones first."""
        graph = units.graph
        bound = (
            edge for edge in units.includes(link) if graph.is_reported(edge[0]) and self._binds(graph.path(edge[0]))
        )
        return sorted(bound, key=lambda edge: not graph.is_always(*edge))

    def _of_each_new_include(self, forwards: Direction, ring: Ring) -> list[Breach]:
        """A link between larger units can be made by several includes, and all of them must go."""
        units = self.units(forwards.after)
        breach = self._breach(units, ring, is_new=True)
        written = [edge for edge in self._includes(units, ring.link) if edge in forwards.added]
        return [breach._replace(edge=edge) for edge in written] or [breach]

    def _breach(self, units: Units, ring: Ring, *, is_new: bool = False) -> Breach:
        path = tuple(map(units.ref, ring.path))
        text = "new " * is_new + sentences.cycle(units.kind, path)
        return Breach(self._includes(units, ring.link)[0], path, text, ring.conditions)
