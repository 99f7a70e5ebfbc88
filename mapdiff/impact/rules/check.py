"""Checks one rule of the config file: its new, mended and old violations, and what it could not see."""

from collections.abc import Collection, Mapping, Sequence
from functools import cache
from typing import NamedTuple

from mapdiff.errors import MapdiffError
from mapdiff.impact import sentences
from mapdiff.impact.graph import Caveat
from mapdiff.impact.patterns import is_matched, pair_test, path_test, wanted
from mapdiff.impact.rules.breaches import BanCheck, CycleCheck
from mapdiff.impact.rules.renames import across_renames
from mapdiff.impact.rules.unseen import doubts_about, idle_patterns, stale_exceptions, submodule_doubts, told_apart
from mapdiff.impact.search import Direction, Edge, SearchGraph
from mapdiff.options import Rule
from mapdiff.report.basics import Location
from mapdiff.report.impact import Debt, Violation

_INCOMPLETE = "was checked on incomplete evidence, so it may miss a violation or take an old one for new"


class Verdict(NamedTuple):
    debt: Debt
    warnings: Sequence[Caveat]
    violations: Sequence[Violation] = ()
    fixed: Sequence[Violation] = ()
    includes: Collection[Edge] = ()
    """Those that are to blame for its new and its old violations."""


def verdict(rule: Rule, forwards: Direction, backwards: Direction, submodules: Sequence[str]) -> Verdict:
    """In a change, only what the old revision lacked can break a rule. A budget is checked with the cost."""
    seen = _without_allowed(rule, renamed := across_renames(rule, forwards))
    if rule.max_cost:
        return Verdict(Debt(rule.name, 0), [*submodule_doubts(rule, seen.after, submodules)][:1])
    if not (forwards.before.has_evidence() and forwards.after.has_evidence()):
        raise MapdiffError(sentences.no_evidence(rule))
    found = (check := _check(rule)).breaches(seen)
    violations, fixed = _placed(rule, forwards, found.new), _placed(rule, backwards, found.fixed)
    doubts = [*doubts_about(rule, seen), *submodule_doubts(rule, seen.after, submodules)]
    if (widest := forwards.widest()) is not forwards:
        possible = check.breaches(_without_allowed(rule, across_renames(rule, widest))).new
        sure, doubtful = told_apart(
            forwards.after, {edge: possible[edge] for edge in possible if edge not in found.new}
        )
        violations += _placed(rule, widest, sure)
        doubts += _may_be_broken(rule, doubtful, "set include-path, or correct input, under [build]")
    if (patterns := wanted(rule.sources)) and not any(is_matched(each, seen.after, seen.before) for each in patterns):
        # A mistyped `from` may have been meant for any file, so the rule is tried on all.
        possible = _check(rule._replace(sources=(*rule.sources, "*"))).breaches(seen).new
        doubts += (each._replace(kind="unused") for each in _may_be_broken(rule, possible, "correct its from"))
    warnings = [*idle_patterns(rule, forwards), *stale_exceptions(rule, check.includes_at_stake, renamed)]
    may_be_unnamed = any(pattern.startswith(("<", "!")) for pattern in rule.forbid)
    is_exact = forwards.is_exact() and (not may_be_unnamed or all(seen.after.path(to) for _, to in forwards.added))
    warnings += doubts[:1] or [Caveat(f"{sentences.named(rule)} {_INCOMPLETE}")] * (not is_exact)
    count = len(found.remaining) if is_exact and found.remaining is not None else None
    debt = Debt(rule.name, 0 if forwards.before is forwards.after else count)
    return Verdict(debt, warnings, violations, fixed, {*found.new, *(found.remaining or ())})


def _check(rule: Rule) -> BanCheck | CycleCheck:
    return CycleCheck(rule, rule.cycles) if rule.cycles else BanCheck(rule)


def _without_allowed(rule: Rule, direction: Direction) -> Direction:
    tests = [(path_test([source]), pair_test(source, target)) for source, target in rule.allow]
    tests_for = cache(lambda path: [test for is_source, test in tests if is_source(path)])

    def view(graph: SearchGraph) -> SearchGraph:
        path = graph.path
        return SearchGraph(
            graph, lambda file, to: not any(test(path(file), path(to)) for test in tests_for(path(file)))
        )

    return direction.viewed(view) if tests else direction


def _may_be_broken(rule: Rule, possible: Mapping[Edge, Violation], way_out: str) -> list[Caveat]:
    return [sentences.unchecked(rule, f"it may be broken ({each.text}); {way_out}") for each in possible.values()]


def _placed(rule: Rule, direction: Direction, breaches: Mapping[Edge, Violation]) -> list[Violation]:
    """Ties each violation to its rule, and to the include that made or mended it, or else names the move that did."""
    change, before, after, added = direction
    old, new = (before, after) if change == "added" else (after, before)
    found = []
    for edge, violation in breaches.items():
        include = added.get(edge)
        location = (include and include.location) or after.location(*edge) or Location(after.path(edge[0]))
        moves = [(old.path(file), new.path(file)) for file in edge if not include and old.path(file) != new.path(file)]
        text, cause = violation.text + sentences.after_moves(moves, change), include.cause if include else None
        found.append(sentences.with_rule(rule, violation._replace(text=text, location=location, cause=cause)))
    return found
