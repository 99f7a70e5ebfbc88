"""Finds cycles among any kind of unit, and words those that are reported without a rule."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from mapdiff.cpp.conditions import Ways, further_ways, worded
from mapdiff.graphs.walks import groups, paths
from mapdiff.impact.graph import counted
from mapdiff.impact.routes import Node, file_of
from mapdiff.impact.search import Direction, Edge, SearchGraph
from mapdiff.impact.units import UnitKind, UnitLink, Units
from mapdiff.options import Progress
from mapdiff.report.impact import Cycle, PlacedInclude, if_clause

# Cycles up to this length are found in order of length. Longer ones are rare, and are taken as they come.
LONGEST_IN_ORDER = 8
_WITHOUT_A_RULE: tuple[UnitKind, ...] = "files", "directories"
_NOUNS = {"files": "include", "directories": "directory", "modules": "module", "components": "component"}


class UnitCycle(NamedTuple):
    link: UnitLink
    """The one through which the cycle was searched for."""
    way_back: list[UnitLink]
    ways: Ways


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
                done.add(first_groups[cycle.link[0]])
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
                    yield from (cycle for cycle in found if is_wanted(cycle.link[0]))
                if most_nodes is None and searches.bit_count() == 1:  # After 1, 2, 4, 8 ... searches.
                    self._regroup(links, step)

    def _searches(self, links: Iterable[UnitLink]) -> list[tuple[tuple[Node, ...], set[str]]]:
        """Where to start, and the units to get back to. Links to one unit share a search if they are about as strong.

        Those that the fewest includes make come first, since they most likely run against the design.
        """
        found: dict[tuple[int, tuple[Node, ...]], set[str]] = {}
        for link in links:
            strength = len(self._units.uses(link[0])[link[1]]).bit_length()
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
            yield UnitCycle((source, target), [*pairwise(way_back)], self._units.routes.ways_along([source, *way_back]))

    def _regroup(self, links: Sequence[UnitLink], step: Callable[[str], Iterable[Node]]) -> list[UnitLink]:
        """Finds the strongly connected groups, and keeps the links that lie within one."""

        def uncut(unit: str) -> Iterator[str]:
            return (to for to in map(file_of, step(unit)) if (unit, to) not in self._cut)

        found = groups((target for _, target in links), uncut)
        self._group_of = group_of = {unit: number for number, group in enumerate(found) for unit in group}
        return [link for link in links if link not in self._cut and group_of.get(link[0]) == group_of[link[1]]]


def described(units: Units, cycle: UnitCycle, edge: Edge, *, is_exact: bool = True) -> Cycle:
    """The cycle for the report, at this include of its first link. Its text lacks the conditions."""
    graph, path = units.graph, tuple(units.ref(unit) for unit, _ in (cycle.link, *cycle.way_back))
    edges = edge, *(units.includes(link)[0] for link in cycle.way_back)
    includes = tuple(PlacedInclude(graph.ref(file), graph.ref(to), graph.location(file, to)) for file, to in edges)
    names = " → ".join(each.text for each in (*path, path[0]))
    text = f"{_NOUNS[units.kind]} cycle{'' if is_exact else ', likely'}: {names}"
    found = Cycle("added", "depends", path, text, includes[0].location, None, worded(cycle.ways[0]), includes)
    return found._replace(relation="includes") if units.kind == "files" else found


def all_cycles(graph: SearchGraph, progress: Progress | None) -> Iterator[Cycle]:
    """The cycles of files and of directories in one revision."""
    for kind in counted("finding cycles", _WITHOUT_A_RULE, progress):
        units = Units(graph, kind)
        links = units.cyclic_links(graph.is_reported)
        for cycle in CycleFinder(units).cycles(list(links)):
            found = described(units, cycle, links[cycle.link][0])
            yield found._replace(text=found.text + if_clause(found.conditions))


def changed_cycles(direction: Direction) -> Iterator[Cycle]:
    """One for each group of files or directories that gained a link."""
    change, before, after, added = direction
    for kind in _WITHOUT_A_RULE:
        old, new, links = Units(before, kind), Units(after, kind), dict[UnitLink, Edge]()
        for edge in direction.reported():
            if (kind != "files" or direction.can_matter(edge)) and (link := new.link(edge)):
                links.setdefault(link, edge)
        fresh = [
            link for link, edge in links.items() if not _is_shown_nearby(old, link, edge) and is_new(old, new, link)
        ]
        for cycle in list(CycleFinder(new).cycles(fresh, one_for_each_group=True)):
            found = described(new, cycle, edge := links[cycle.link], is_exact=direction.is_exact())
            text = f"{'new' if change == 'added' else 'broken'} {found.text}{if_clause(found.conditions)}"
            yield found._replace(change=change, text=text, location=added[edge].location, cause=added[edge].cause)


def includes_in_cycles(graph: SearchGraph) -> set[Edge]:
    """The includes within each group of files in which some build has a cycle."""
    links = list((units := Units(graph, "files")).cyclic_links())
    found = {units.group_of[cycle.link[0]] for cycle in CycleFinder(units).cycles(links, one_for_each_group=True)}
    return {link for link in links if units.group_of[link[0]] in found}


def is_new(before: Units, after: Units, link: UnitLink) -> bool:
    """Whether `before` lacks the link, or has it under other conditions, which kept it out of any cycle."""
    if not (had := before.ways(*(former := after.as_named_in(before, link)))):
        return True
    return bool(further_ways(had, after.ways(*link))) and not any(CycleFinder(before).cycles([former]))


def _is_shown_nearby(units: Units, link: UnitLink, edge: Edge) -> bool:
    """Whether another include of either file always links the directories. Most do, which saves listing all files."""
    (source, target), graph = edge, units.graph

    def makes_link(others: Iterable[Edge]) -> bool:
        return any(units.link(other) == link and graph.is_always(*other) for other in others)

    return units.kind != "files" and (
        (graph.has(source) and makes_link((source, each) for each in graph.includes(source)))
        or (graph.has(target) and makes_link((each, target) for each in graph.includers(target)))
    )
