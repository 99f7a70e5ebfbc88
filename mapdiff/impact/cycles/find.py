"""Finds cycles through given links, among any kind of unit."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from mapdiff.cpp.conditions import NEVER, Ways, further_ways, worded
from mapdiff.graphs.walks import groups, paths
from mapdiff.impact.cycles.units import UnitLink, Units
from mapdiff.impact.search.revisions import Edge
from mapdiff.impact.search.routes import Node, file_of

# Cycles up to this length are found in order of length. Longer ones are rare, and are taken as they come.
LONGEST_IN_ORDER = 8


class UnitCycle(NamedTuple):
    """A cycle of units. The last leads back to the first."""

    path: list[str]
    ways: Ways

    @property
    def conditions(self) -> tuple[str, ...]:
        return worded(self.ways[0])

    @property
    def link(self) -> UnitLink:
        """The link through which the cycle was searched for."""
        return self.links[0]

    @property
    def links(self) -> list[UnitLink]:
        return list(pairwise([*self.path, self.path[0]]))


class CycleFinder:
    """Takes a short cycle through one of some links, cuts that link, and goes on until none of them is in a cycle.

    So a cycle is given once, however many of the links it has, and taking out the links that were cut ends them all.
    """

    def __init__(self, units: Units, cut: Iterable[UnitLink] = ()) -> None:
        self._units, self._cut = units, set(cut)
        self._group_of: dict[str, int] = {}

    def cycles(self, links: Sequence[UnitLink], *, one_for_each_group: bool = False) -> Iterator[UnitCycle]:
        """Cycles through these links, the unconditional ones first."""
        routes, links = self._units.routes, self._regroup(links, self._units.uses)
        first_groups, done = self._group_of, set[int]()

        def is_wanted(unit: str) -> bool:
            return not one_for_each_group or first_groups[unit] not in done

        for step in routes.always, routes.step:
            for cycle in self._cycles(links, step, is_wanted):
                done.add(first_groups[cycle.path[0]])
                yield cycle

    def _cycles(
        self, links: Sequence[UnitLink], step: Callable[[Node], Iterable[Node]], is_wanted: Callable[[str], bool]
    ) -> Iterator[UnitCycle]:
        """The cycles that `step` can go round, the shortest first.

        The groups are found anew after cuts. Otherwise a long cycle would be searched once for each of its links.
        """
        links = [link for link in links if is_wanted(link[0]) and link[1] in map(file_of, step(link[0]))]
        cuts = -1
        for most_nodes in (*range(1, LONGEST_IN_ORDER + 1), None):
            if cuts != len(self._cut):
                links, cuts = self._regroup(links, step), len(self._cut)
            for searches, (starts, sources) in enumerate(self._searches(links), 1):
                if is_wanted(file_of(starts[0])):
                    found = self._search(starts, sources, step, most_nodes)
                    yield from (cycle for cycle in found if is_wanted(cycle.path[0]))
                if most_nodes is None and searches.bit_count() == 1:  # After 1, 2, 4, 8 ... searches.
                    self._regroup(links, step)

    def _searches(self, links: Iterable[UnitLink]) -> list[tuple[tuple[Node, ...], set[str]]]:
        """Where to start, and the units to get back to. Links to one unit share a search if they are about as strong.

        Those that the fewest includes make come first, since they most likely run against the design.
        """
        found: dict[tuple[int, tuple[Node, ...]], set[str]] = {}
        for link in links:
            strength = len(self._units.includes(link)).bit_length()
            found.setdefault((strength, tuple(self._units.routes.along(link))), set()).add(link[0])
        return [(starts, sources) for (_, starts), sources in sorted(found.items(), key=lambda item: item[0][0])]

    def _search(
        self, starts: Sequence[Node], sources: set[str], step: Callable[[Node], Iterable[Node]], most_nodes: int | None
    ) -> Iterator[UnitCycle]:
        """Finds a way from the links' common target back to each of their sources, and cuts that link."""
        target, group_of, cut = file_of(starts[0]), self._group_of, self._cut

        def within_group(node: Node) -> list[Node]:
            unit, group = file_of(node), group_of.get(target)
            return [each for each in step(node) if group_of.get(to := file_of(each)) == group and (unit, to) not in cut]

        found = paths(starts, within_group, lambda node: file_of(node) in sources, most_nodes)
        while sources and (way_back := list(map(file_of, next(found, [])))):
            sources.remove(source := way_back[-1])
            cut.add((source, target))
            yield UnitCycle([source, *way_back[:-1]], self._units.routes.ways_along([source, *way_back]))

    def _regroup(self, links: Sequence[UnitLink], step: Callable[[str], Iterable[Node]]) -> list[UnitLink]:
        """Finds the strongly connected groups, and keeps the links that lie within one."""

        def uncut(unit: str) -> Iterator[str]:
            return (to for to in map(file_of, step(unit)) if (unit, to) not in self._cut)

        found = groups((target for _, target in links), uncut)
        self._group_of = group_of = {unit: number for number, group in enumerate(found) for unit in group}
        return [link for link in links if link not in self._cut and group_of.get(link[0]) == group_of[link[1]]]


def cycles_through_all(units: Units, links: Sequence[UnitLink]) -> list[UnitCycle]:
    """Enough cycles that each of these links which is in a cycle is in one of them."""
    found: list[UnitCycle] = []
    while cycles := list(CycleFinder(units).cycles(links)):
        found += cycles
        shown = {link for cycle in cycles for link in cycle.links}
        links = [link for link in links if link not in shown]
    return found


def cyclic_links(units: Units) -> list[UnitLink]:
    """Every link within a strongly connected group, sorted by the unit that it leads to."""
    found = [set(group) for group in groups(units.files, units.uses)]
    links = ((unit, to) for group in found for unit in group for to in units.uses(unit) if to in group)
    return sorted(links, key=lambda link: link[::-1])


def former_ways(before: Units, after: Units, link: UnitLink) -> Ways:
    """When a build had the link in `before`."""
    former = after.former_name(before, link[0]), after.former_name(before, link[1])
    return before.ways(*former) if before.includes(former) else NEVER


def is_new_link(before: Units, after: Units, link: UnitLink) -> bool:
    """Whether `before` lacks the link, or has it under other conditions, which kept it out of any cycle."""
    if not (had := former_ways(before, after, link)):
        return True
    former = after.former_name(before, link[0]), after.former_name(before, link[1])
    return bool(further_ways(had, after.ways(*link))) and not any(CycleFinder(before).cycles([former]))


def new_links(before: Units, after: Units, edges: Iterable[Edge]) -> dict[UnitLink, Edge]:
    """The new links that these includes make, each with the first include that makes it."""
    links: dict[UnitLink, Edge] = {}
    for edge in edges:
        if link := after.link(edge):
            links.setdefault(link, edge)
    return {
        link: edge
        for link, edge in links.items()
        if (after.kind == "files" or not _is_shown_nearby(before, link, edge)) and is_new_link(before, after, link)
    }


def _is_shown_nearby(units: Units, link: UnitLink, edge: Edge) -> bool:
    """Whether another include of either file always makes the link. Most do, which saves listing all files."""
    (source, target), graph = edge, units.graph

    def makes_link(*other: str) -> bool:
        return units.link((other[0], other[1])) == link and graph.is_always(*other)

    if graph.has(source) and any(makes_link(source, each) for each in graph.includes(source)):
        return True
    return graph.has(target) and any(makes_link(each, target) for each in graph.includers(target))
