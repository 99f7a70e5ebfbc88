"""The ways into this stage: `assess` for a change, and `survey` for one revision."""

from collections.abc import Iterator, Sequence
from typing import Literal

from mapdiff.impact import sentences
from mapdiff.impact.cycles.find import CycleFinder, new_links
from mapdiff.impact.cycles.units import UnitKind, Units
from mapdiff.impact.graph import ChangedInclude, Impact, IncludeGraph, counted
from mapdiff.impact.reach.chains import no_answer, why_at, why_gained, with_chains
from mapdiff.impact.reach.gains import AllGains, overall_reach, reach_by_cause
from mapdiff.impact.rules.check import Verdict, verdict_on_change, verdict_on_revision
from mapdiff.impact.rules.cycle_check import CycleCheck
from mapdiff.impact.search.revisions import Direction, SearchGraph
from mapdiff.impact.shape import shape_of
from mapdiff.options import Progress, Rule
from mapdiff.report.basics import Change
from mapdiff.report.impact import Chain, Cycle, if_clause

_ALWAYS_REPORTED: dict[UnitKind, Literal["includes", "depends"]] = {"files": "includes", "directories": "depends"}
"""The cycles that need no rule, with their relation."""


def assess(
    old: IncludeGraph,
    new: IncludeGraph,
    changed: Sequence[ChangedInclude],
    *,
    rules: Sequence[Rule],
    why: str | None,
    chains: bool = False,
    shape: bool = False,
    progress: Progress | None = None,
) -> Impact:
    """The reach, cycles and violations that follow from `changed`, which is all that the two graphs differ by.

    Raises MapdiffError for a rule that they cannot check.
    `chains` and `shape` ask for `Reach.chains` and `Impact.shape`. Rules and the shape read every file's includes.
    """
    if not rules and why is None and not shape and not any(include.is_reported for include in changed):
        return Impact()
    before, after = SearchGraph(old), SearchGraph(new)
    both = _direction("added", before, after, changed), _direction("removed", after, before, changed)
    # A graph's `is_exact` covers every answer so far, so what reads least is worked out first.
    gains, losses = (AllGains(each) for each in counted("following includes", both, progress))
    exact = before.is_exact() and after.is_exact()
    overall, by_cause = overall_reach(gains, losses, exact), reach_by_cause(gains, losses, exact)
    totals = list(with_chains(overall, (gains, losses), progress) if chains else overall.values())
    cycles = [cycle for each in counted("finding cycles", both, progress) for cycle in _changed_cycles(each)]
    verdicts = [verdict_on_change(rule, *both) for rule in counted("checking rules", rules, progress)]
    answer = [] if why is None else [*why_gained(gains, why), *why_gained(losses, why)]
    return _with_verdicts(verdicts, why, answer, [after, before])._replace(
        reach=totals,
        reach_by_cause=by_cause,
        cycles=cycles,
        shape=shape_of(before, after, changed, rules, verdicts) if shape else None,
    )


def survey(
    graph: IncludeGraph,
    *,
    rules: Sequence[Rule],
    why: str | None,
    shape: bool = False,
    progress: Progress | None = None,
) -> Impact:
    """All violations, rule by rule, and all cycles."""
    only = SearchGraph(graph)
    cycles = [each for kind in counted("finding cycles", [*_ALWAYS_REPORTED], progress) for each in _cycles(only, kind)]
    verdicts = [verdict_on_revision(rule, only) for rule in counted("checking rules", rules, progress)]
    answer = [] if why is None else list(why_at(only, why))
    return _with_verdicts(verdicts, why, answer, [only])._replace(
        cycles=cycles, shape=shape_of(only, only, (), rules, verdicts) if shape else None
    )


def _direction(change: Change, before: SearchGraph, after: SearchGraph, changed: Sequence[ChangedInclude]) -> Direction:
    added = {(include.source, include.target): include for include in changed if include.change == change}
    return Direction(change, before, after, dict(sorted(added.items())))


def _with_verdicts(
    verdicts: Sequence[Verdict], why: str | None, answer: Sequence[Chain], graphs: Sequence[SearchGraph]
) -> Impact:
    warnings = [each for verdict in verdicts for each in verdict.warnings]
    if why is not None and not answer:
        warnings.append(no_answer(why, graphs))
    return Impact(
        violations=[each for verdict in verdicts for each in verdict.violations],
        chains=answer,
        warnings=warnings,
        fixed=[each for verdict in verdicts for each in verdict.fixed],
        unchecked=[verdict.debt.rule for verdict in verdicts if verdict.is_unchecked],
        debts=[verdict.debt for verdict in verdicts],
    )


def _changed_cycles(direction: Direction) -> Iterator[Cycle]:
    """One for each group of files or directories that gained a link."""
    change, before, after, added = direction
    for kind, relation in _ALWAYS_REPORTED.items():
        units = Units(after, kind)
        edges = [edge for edge in direction.reported() if kind != "files" or direction.can_matter(edge)]
        links = new_links(Units(before, kind), units, edges)
        cycles = list(CycleFinder(units).cycles(list(links), one_for_each_group=True))
        exact = direction.is_exact()
        for cycle in cycles:
            path, include = tuple(map(units.ref, cycle.path)), added[links[cycle.link]]
            text = f"{'new' if change == 'added' else 'broken'} {sentences.cycle(kind, path, exact)}"
            text += if_clause(cycle.conditions)
            includes = after.for_report([links[cycle.link], *map(units.one_include, cycle.links[1:])])
            yield Cycle(change, relation, path, text, include.location, include.cause, cycle.conditions, includes)


def _cycles(graph: SearchGraph, kind: UnitKind) -> Iterator[Cycle]:
    for each in CycleCheck(kind).survey(graph):
        text, location = each.text + if_clause(each.conditions), graph.location(*each.edge)
        includes = graph.for_report([each.edge, *each.way_back])
        yield Cycle("added", _ALWAYS_REPORTED[kind], each.path, text, location, None, each.conditions, includes)
