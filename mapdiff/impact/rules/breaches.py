"""Finds what breaks a rule on includes: `forbid`, `layers` or `cycles`.

A *breach* is an include that is to blame, with its violation, which does not yet name the rule.
"""

from collections.abc import Collection, Iterable, Iterator, Sequence
from functools import cache, reduce
from itertools import chain, pairwise
from typing import NamedTuple

from mapdiff.cpp.conditions import NEVER, both, further_ways, worded
from mapdiff.graphs import walk
from mapdiff.impact.cycles import CycleFinder, UnitCycle, UnitLink, Units, described, is_new
from mapdiff.impact.graph import Direction, Edge, SearchGraph
from mapdiff.impact.patterns import Bans
from mapdiff.impact.rules.indirect import Chains, Detours, new_chains
from mapdiff.options import Rule
from mapdiff.report.impact import Violation, if_clause

MOST_LINKS_COUNTED = 2500
"""Counting the old cycles takes quadratic time in the links that are part of one."""


class Breaches(NamedTuple):
    new: dict[Edge, Violation]
    """For one revision, all."""
    fixed: dict[Edge, Violation]
    remaining: list[Edge] | None
    """One include for each old violation that is still there. None if they are too many to count."""


def breaches(rule: Rule, direction: Direction) -> Breaches:
    """Finds the new, fixed and old breaches in all files, since a move can put an old include under a rule."""
    if not rule.cycles:
        return _of_bans(Bans(rule), direction.before, direction.after)
    old, new = (Units(graph, rule.cycles, rule.components) for graph in (direction.before, direction.after))
    return _of_cycles(Bans(rule), old, new, direction.added)


def includes_at_stake(rule: Rule, graph: SearchGraph) -> Iterator[Edge]:
    """Those that a pair in `allow` could excuse: with `indirect`, every include on a way to a forbidden header."""
    if rule.cycles:
        yield from chain.from_iterable(Units(graph, rule.cycles, rule.components).cyclic_links().values())
        return
    bans = Bans(rule)
    yield from bans.banned_includes(graph)
    for ban, files in bans.bound_indirectly(graph).items():
        forbids, below = bans.forbids(ban), list(walk(files, graph.includes))
        leading = graph.leading_to({each for each in below if forbids(graph.path(each))})
        yield from ((file, header) for file in below for header in leading.includes(file))


def _of_bans(bans: Bans, old: SearchGraph, new: SearchGraph) -> Breaches:
    has = set(bans.banned_includes(new))
    if old is new:
        chains = {edge: (detours.chain(edge), NEVER) for edge, detours in _detours(bans, new).items()}
        return Breaches(_worded(new, chains | _direct(has)), {}, [])
    had = set(bans.banned_includes(old))
    widened = {edge: ([*edge], ways) for edge in has & had if further_ways(ways := old.ways(*edge), new.ways(*edge))}
    # For one include, the best to show is that it is forbidden itself.
    gained = new_chains(old, new, bans, by_build=True) | _direct(has - had) | widened
    lost = new_chains(new, old, bans, by_build=False) | _direct(had - has)
    # The detours of a file that broke the rule before count on, even if they run through other includes now.
    offenders = {file for file, _ in (*had, *_detours(bans, old))}
    blamed = {edge for files, _ in gained.values() for edge in pairwise(files)}
    old_detours = {edge for edge in _detours(bans, new) if edge[0] in offenders} - blamed
    remaining = [edge for edge in (has & had).difference(widened) | old_detours if new.is_reported(edge[0])]
    return Breaches(_worded(new, gained), _worded(old, lost), remaining)


def _detours(bans: Bans, graph: SearchGraph) -> dict[Edge, Detours]:
    searches = ((Detours(graph, bans, ban), files) for ban, files in bans.bound_indirectly(graph).items())
    return {edge: detours for detours, files in searches for file in files for edge in detours.of(file)}


def _direct(edges: Iterable[Edge]) -> Chains:
    """A forbidden include is its own chain."""
    return {edge: ([*edge], NEVER) for edge in edges}


def _worded(graph: SearchGraph, chains: Chains) -> dict[Edge, Violation]:
    """A breach for each chain, sorted by path. It is kept if the bound file or the file to blame is reported."""
    found = {}
    for edge, (files, had) in sorted(chains.items(), key=lambda item: ([*map(graph.path, item[1][0])], item[0])):
        if graph.is_reported(files[0]) or graph.is_reported(edge[0]):
            first, *between, last = paths = [graph.path(file) or graph.ref(file).text for file in files]
            text = f"{first} must not " + (f"reach {last}: {' → '.join(paths)}" if between else f"include {last}")
            ways = graph.routes.ways_along(files)
            conditions = worded((further_ways(had, ways) or ways)[0])
            text += _in_builds(conditions, was_in_others=bool(had))
            found[edge] = Violation("", tuple(map(graph.ref, files)), text, conditions=conditions)
    return found


def _of_cycles(bans: Bans, old: Units, new: Units, added: Collection[Edge]) -> Breaches:
    links = _bound_links(bans, new)
    if old.graph is new.graph:
        return Breaches(_cycles(new, links, list(links)), {}, [])
    had = cache(lambda link: old.ways(*new.as_named_in(old, link)))
    fresh = [link for link in links if further_ways(had(link), new.ways(*link))]
    # An include that was written just now is a better place to point at than one whose file only moved.
    fresh.sort(key=lambda link: all(edge not in added for edge in new.includes(link)))
    found, cut = {}, {link for link in fresh if not had(link)}
    for cycle in _cycles_through_all(new, fresh):
        before = reduce(both, map(had, (cycle.link, *cycle.way_back)))
        # A link that more builds have makes no new cycle if the other links keep those builds out.
        if ways := further_ways(before, cycle.ways):
            cut.add(cycle.link)
            # Each new include of the link is named, since all of them must go.
            for edge in [edge for edge in links[cycle.link] if edge in added] or links[cycle.link][:1]:
                violation = _violation(new, cycle._replace(ways=ways), edge, was_in_others=bool(before))
                found[edge] = violation._replace(text=f"new {violation.text}")
    old_links = _bound_links(bans, old)
    fixed = _cycles(old, old_links, [link for link in old_links if is_new(new, old, link)])
    remaining = (links[cycle.link][0] for cycle in CycleFinder(new, cut).cycles(list(links)))
    return Breaches(found, fixed, list(remaining) if len(links) <= MOST_LINKS_COUNTED else None)


def _bound_links(bans: Bans, units: Units) -> dict[UnitLink, list[Edge]]:
    return units.cyclic_links(lambda file: units.graph.is_reported(file) and bool(bans.of(units.graph.path(file))))


def _cycles(units: Units, links: dict[UnitLink, list[Edge]], through: list[UnitLink]) -> dict[Edge, Violation]:
    found = ((cycle, links[cycle.link][0]) for cycle in CycleFinder(units).cycles(through))
    return {edge: _violation(units, cycle, edge, was_in_others=False) for cycle, edge in found}


def _cycles_through_all(units: Units, links: list[UnitLink]) -> Iterator[UnitCycle]:
    """Enough cycles that each of these links which is in a cycle is in one of them."""
    while cycles := list(CycleFinder(units).cycles(links)):
        yield from cycles
        shown = {link for cycle in cycles for link in (cycle.link, *cycle.way_back)}
        links = [link for link in links if link not in shown]


def _violation(units: Units, cycle: UnitCycle, edge: Edge, *, was_in_others: bool) -> Violation:
    _, relation, path, text, _, _, conditions, includes = described(units, cycle, edge)
    if units.kind != "files":  # The names of larger units do not tell which includes are meant.
        back = ", ".join(f"{source.text} → {target.text}" for source, target, _ in includes[1:])
        text += f", as {includes[0].source.text} includes {includes[0].target.text} (back by {back})"
    text += _in_builds(conditions, was_in_others=was_in_others)
    return Violation("", path, text, cycle=relation, conditions=conditions, includes=includes)


def _in_builds(conditions: Sequence[str], *, was_in_others: bool) -> str:
    """An ending that says which builds have a violation."""
    earlier = "only in other builds before" if conditions else "in every build now, and only in some before"
    return if_clause(conditions) + f" ({earlier})" * was_in_others
