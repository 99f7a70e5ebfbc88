"""Finds cycles of files, directories, modules or components, and words those that are reported without a rule.

Each of these is a *unit*. One unit is *linked* to another if one of its files includes a file of the other.
"""

import posixpath
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache, cached_property
from itertools import pairwise
from typing import Literal, NamedTuple

from mapdiff.cpp.conditions import ALWAYS, Ways, further_ways, worded
from mapdiff.cpp.suffixes import is_compiled, made_from
from mapdiff.graphs import Test, groups, paths
from mapdiff.grouping import collect
from mapdiff.impact.graph import Direction, Edge, SearchGraph
from mapdiff.impact.patterns import name_in, path_test
from mapdiff.impact.routes import Node, Routes, file_of
from mapdiff.options import NAME, Progress, with_progress
from mapdiff.report.basics import Ref
from mapdiff.report.impact import Cycle, PlacedInclude, if_clause

UnitKind = Literal["files", "directories", "modules", "components"]
UnitLink = tuple[str, str]
"""A unit, and one that it uses."""

_SOURCE_FOLDERS = {"src", "source", "sources", "lib", "private"}
_USERS = re.compile(r"test|bench|fuzz|example|sample|demo|mock|stub|fake|^tools?$")
"""Sources in such a folder use a header of their name, or stand in for its source."""
# Cycles up to this length are found in order of length. Longer ones are rare, and are taken as they come.
LONGEST_IN_ORDER = 8
_WITHOUT_A_RULE: tuple[UnitKind, ...] = "files", "directories"
_NOUNS = {"files": "include", "directories": "directory", "modules": "module", "components": "component"}


class Units:
    """One revision's graph, with its files grouped into units of one kind."""

    def __init__(self, graph: SearchGraph, kind: UnitKind, components: Sequence[str] = ()) -> None:
        self.graph, self.kind = graph, kind
        self._component = component_namer(components)
        self.of, self.uses, self.ways = cache(self._of), cache(self._uses), cache(self._ways)
        self.routes = Routes(self.uses, self.ways, of_cycles=True)

    @cached_property
    def files(self) -> dict[str, list[str]]:
        """The files of each unit. Ask only where needed, since it takes the path of every file."""
        return collect((unit, file) for file in self.graph.files() if (unit := self.of(file)))

    @cached_property
    def group_of(self) -> dict[str, int]:
        """A number for each unit, the same for those that all reach each other."""
        return {unit: number for number, group in enumerate(groups(self.files, self.uses)) for unit in group}

    def cyclic_links(self, is_bound: Test = bool) -> dict[UnitLink, list[Edge]]:
        """Each link within a group that bound files make, with their includes. Sorted by the unit that it leads to."""
        group_of = self.group_of
        links = sorted((to, unit) for unit in group_of for to in self.uses(unit) if group_of[to] == group_of[unit])
        found = {(unit, to): [edge for edge in self.includes((unit, to)) if is_bound(edge[0])] for to, unit in links}
        return {link: edges for link, edges in found.items() if edges}

    def link(self, edge: Edge) -> UnitLink | None:
        """The link that an include makes. None within one unit, unless a file includes itself."""
        source, target = self.of(edge[0]), self.of(edge[1])
        return (source, target) if source and target and (source != target or self.kind == "files") else None

    def includes(self, link: UnitLink) -> list[Edge]:
        """The includes that make the link, first those that every build takes."""
        return sorted(self.uses(link[0]).get(link[1], ()), key=lambda edge: not self.graph.is_always(*edge))

    def ref(self, unit: str) -> Ref:
        if self.kind == "files":
            return self.graph.ref(unit)
        return Ref(unit, None, f"{unit}/" if self.kind == "directories" else unit)

    def as_named_in(self, other: "Units", link: UnitLink) -> UnitLink:
        """The link by the names that its units have in another revision, so that a rename leaves old cycles old."""
        return self._former_name(other, link[0]), self._former_name(other, link[1])

    def _former_name(self, before: "Units", unit: str) -> str:
        if self.kind == "files" or unit in before.files:
            return unit
        origins = {origin for origin in map(before.of, self.files.get(unit, ())) if origin}
        return origins.pop() if len(origins) == 1 and origins.isdisjoint(self.files) else unit

    def _of(self, file: str) -> str | None:
        """The file's unit. None for an external header, and for a file in no component."""
        if not self.graph.has(file):
            return None
        if self.kind == "files":
            return file
        path = self.graph.path(file)
        if self.kind == "modules":  # A source with no header beside it joins the header that it implements.
            return self._implemented.get(file) or _without_suffix(path)
        return self._component(path) if self.kind == "components" else posixpath.dirname(path) or "."

    @cached_property
    def _implemented(self) -> dict[str, str]:
        """For each source, the stem of the header that it implements. Of several sources, the best placed do."""
        graph = self.graph
        headers = {_without_suffix(path) for path in map(graph.path, graph.files()) if not is_compiled(path)}
        sources = {file: _without_suffix(graph.path(file)) for file in graph.files() if is_compiled(graph.path(file))}
        claims = {}
        for file, own in sources.items():
            included = (_without_suffix(graph.path(each)) for each in graph.includes(file) if graph.has(each))
            stems = [own] if own in headers else included
            claims[file] = max(((_claim(own, stem), stem) for stem in stems), default=(0, own))
        best = {stem: claim for claim, stem in sorted(claims.values())}
        return {file: stem for file, (claim, stem) in claims.items() if claim and claim == best[stem]}

    def _uses(self, unit: str) -> dict[str, list[Edge]]:
        files = [unit] if self.kind == "files" else self.files.get(unit, ())
        edges = ((file, each) for file in files for each in self.graph.includes(file))
        return collect((link[1], edge) for edge in edges if (link := self.link(edge)))

    def _ways(self, unit: str, used: str) -> Ways:
        ways = dict.fromkeys(way for edge in self.uses(unit).get(used, ()) for way in self.graph.ways(*edge))
        return ALWAYS if () in ways else tuple(ways)


def _without_suffix(path: str) -> str:
    return posixpath.splitext(made_from(path) or path)[0]


def _claim(source: str, header: str) -> int:
    """How likely a source is to implement a header that it includes. Both are paths without a suffix.

    It is 2 for `src/io/log` and `include/acme/io/log`, 1 for `impl/log` and `api/log`, and 0 for `tests/log`.
    """
    (*folders, name), (*header_folders, header_name) = source.lower().split("/"), header.lower().split("/")
    others = set(folders) - _SOURCE_FOLDERS - set(header_folders)
    return 0 if name != header_name or any(map(_USERS.search, others)) else 1 if others else 2


def component_namer(patterns: Iterable[str]) -> Callable[[str], str | None]:
    """Gives a path's component: the first pattern that it fits, with `{name}` filled in, as in `libs/mail`."""
    is_kept = path_test([each for each in patterns if each.startswith("!")])
    named = [(each.removesuffix("/*").strip("/"), name_in(each)) for each in patterns if not each.startswith("!")]

    def component(path: str) -> str | None:
        found = (label.replace(NAME, name) for label, name_of in named if (name := name_of(path)) is not None)
        return next(found, None) if is_kept(path) else None

    return component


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


def all_cycles(graph: SearchGraph, progress: Progress) -> Iterator[Cycle]:
    """The cycles of files and of directories in one revision."""
    for kind in with_progress("finding cycles", _WITHOUT_A_RULE, progress):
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
