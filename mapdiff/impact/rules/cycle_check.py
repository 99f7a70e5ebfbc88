"""Checks a `cycles` rule, for a change or for one revision."""

from collections.abc import Iterator, Sequence
from functools import cache, reduce

from mapdiff.cpp.conditions import both, further_ways
from mapdiff.impact import sentences
from mapdiff.impact.cycles.find import (
    CycleFinder,
    UnitCycle,
    cycles_through_all,
    cyclic_links,
    former_ways,
    is_new_link,
)
from mapdiff.impact.cycles.units import UnitKind, UnitLink, Units
from mapdiff.impact.graph import Breach, Breaches
from mapdiff.impact.patterns import path_test
from mapdiff.impact.search.revisions import Direction, Edge, SearchGraph

MOST_LINKS_COUNTED = 2500
"""Counting the old cycles takes quadratic time in the links that are part of one."""


class CycleCheck:
    def __init__(self, kind: UnitKind, sources: Sequence[str] = (), components: Sequence[str] = ()) -> None:
        self._binds = path_test(sources)
        self._units = cache(lambda graph: Units(graph, kind, components))

    def compare(self, forwards: Direction) -> Breaches:
        old, new = self._units(forwards.before), self._units(forwards.after)
        links = self._links(new)
        # An include that was written just now is a better place to point at than one whose file only moved.
        fresh = [link for link in links if further_ways(former_ways(old, new, link), new.ways(*link))]
        fresh.sort(key=lambda link: forwards.added.keys().isdisjoint(new.includes(link)))
        breaches: list[Breach] = []
        cut = {link for link in fresh if not former_ways(old, new, link)}
        for cycle in cycles_through_all(new, fresh):
            had = reduce(both, (former_ways(old, new, link) for link in cycle.links))
            # A link that more builds have makes no new cycle if the other links keep those builds out.
            if ways := further_ways(had, cycle.ways):
                cut.add(cycle.link)
                found = self._of_each_new_include(forwards, cycle._replace(ways=ways))
                breaches += (each._replace(was_conditional=bool(had)) for each in found)
        gone = CycleFinder(old).cycles([link for link in self._links(old) if is_new_link(new, old, link)])
        remaining = (self._includes(new, cycle.link)[0] for cycle in CycleFinder(new, cut).cycles(links))
        fixed = [self._breach(old, cycle) for cycle in gone]
        return Breaches(breaches, fixed, list(remaining) if len(links) <= MOST_LINKS_COUNTED else None)

    def survey(self, graph: SearchGraph) -> list[Breach]:
        units = self._units(graph)
        return [self._breach(units, cycle) for cycle in CycleFinder(units).cycles(self._links(units))]

    def includes_at_stake(self, graph: SearchGraph) -> Iterator[Edge]:
        """The includes that a pair in `allow` could excuse."""
        units = self._units(graph)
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

    def _of_each_new_include(self, forwards: Direction, cycle: UnitCycle) -> list[Breach]:
        """A breach for each new include that makes the cycle's link, since all of them must go."""
        units = self._units(forwards.after)
        breach = self._breach(units, cycle, is_new=True)
        written = [edge for edge in self._includes(units, cycle.link) if edge in forwards.added]
        return [breach._replace(edge=edge) for edge in written] or [breach]

    def _breach(self, units: Units, cycle: UnitCycle, *, is_new: bool = False) -> Breach:
        path = tuple(map(units.ref, cycle.path))
        text = ("new " if is_new else "") + sentences.cycle(units.kind, path)
        way_back = map(units.one_include, cycle.links[1:])
        return Breach(self._includes(units, cycle.link)[0], path, text, cycle.conditions, tuple(way_back))
