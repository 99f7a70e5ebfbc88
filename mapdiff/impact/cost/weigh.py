"""The ways into this stage: the cost of a change with the verdict on its budgets, and the cost of one revision."""

from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from mapdiff.cpp.graph import SourceGraph
from mapdiff.impact.cost import notes, revision
from mapdiff.impact.cost.change import Pairs, SourceCost, gained, source_costs, weights
from mapdiff.impact.cost.compilation import Compilation
from mapdiff.impact.graph import Caveat, ChangedInclude
from mapdiff.impact.patterns import path_test
from mapdiff.impact.sentences import unchecked, with_rule
from mapdiff.options import Options, Rule
from mapdiff.report.basics import plural
from mapdiff.report.impact import Cost, Cut, HeaderCost, PlacedInclude, Violation, Weight

_ONLY_DOCS = "cost is worked out from the sources, so it needs --build or --at"


class Weighed(NamedTuple):
    cost: Cost | None = None
    notes: Sequence[str] = ()
    weights: Mapping[int, Weight] = {}
    """By the cause's index."""
    violations: Sequence[Violation] = ()
    warnings: Sequence[Caveat] = ()
    headers: Sequence[HeaderCost] = ()
    cuts: Sequence[Cut] = ()


def weigh_change(
    old: SourceGraph, new: SourceGraph, changed: Sequence[ChangedInclude], options: Options, checkouts: Sequence[str]
) -> Weighed:
    """Weighs the change and its includes, and checks the budgets. No compiler inside `checkouts` is run."""
    compilation = Compilation([old, new], changed, checkouts, options.progress)
    answer, pairs = compilation.answer, _builds_for(changed, compilation)
    costs, by_cause = list(source_costs(pairs)), weights(pairs, changed, options.progress)
    differences = [gained(*ends) for pair in pairs for ends in (pair, pair[::-1])]
    everything = [build.whole() for pair in pairs for build in pair]
    missing = list(dict.fromkeys(notes.not_weighed(differences) + notes.not_weighed(everything)))
    cost = Cost(
        added=sum(max(each.new - each.old, 0) for each in costs),
        removed=sum(max(each.old - each.new, 0) for each in costs),
        old=sum(each.old for each in costs),
        new=sum(each.new for each in costs),
        exact=not missing,
        sources=sum(each.old != each.new for each in costs),
        compiler=answer.compiler,
        may_be_less=any(each.is_blurred for each in costs) or compilation.may_read_less(everything),
    )
    # Where no source gains or loses a header, those that were not weighed are as they were.
    told = missing if any(any(read.values()) for _, read in differences) else []
    said = notes.on_weights(told, answer.failure, has_sources=bool(costs)) + notes.on_left_out(differences)
    said += notes.on_conditions(differences, "the headers' lines that came or went")
    outcomes = {rule: _check_budget(rule, costs, answer.failure) for rule in options.rules}
    broken = [
        with_rule(rule, _blamed(each, pairs, changed, by_cause))
        for rule, each in outcomes.items()
        if isinstance(each, str)
    ]
    return Weighed(cost, said, by_cause, broken, [each for each in outcomes.values() if isinstance(each, Caveat)])


def weigh_revision(graph: SourceGraph, options: Options, checkouts: Sequence[str]) -> Weighed:
    """The cost, the costliest headers and the best cuts. A budget is for a change, so none is checked."""
    compilation = Compilation([graph], (), checkouts, options.progress)
    answer, builds = compilation.answer, [build for (build,) in compilation.builds()]
    everything = [build.whole() for build in builds]
    costs, missing = (
        [build.cost(source) for build, read in everything for source in read],
        notes.not_weighed(everything),
    )
    said = notes.on_weights(missing, answer.failure, has_sources=bool(costs))
    said += notes.on_options(graph, builds, compilation.options) + notes.on_conditions(everything, "the headers' lines")
    cost = Cost(
        0, 0, sum(costs), sum(costs), not missing, len(costs), answer.compiler, compilation.may_read_less(everything)
    )
    headers, cuts = revision.header_costs(graph, builds), revision.best_cuts(graph, builds, options.progress)
    return Weighed(cost, said, headers=headers, cuts=cuts)


def unweighed(options: Options) -> Weighed:
    """For input without sources. Says that the cost that was asked for cannot be given."""
    budgets = [unchecked(rule, _ONLY_DOCS) for rule in options.rules if rule.max_cost]
    return Weighed(warnings=budgets or [Caveat(f"nothing was weighed: {_ONLY_DOCS}")])


def _builds_for(changed: Sequence[ChangedInclude], compilation: Compilation) -> Pairs:
    """The builds to weigh. Options are undefined, unless that hides a changed include from the budgets."""

    def is_taken(include: ChangedInclude, pairs: Pairs) -> bool:
        """Whether either revision reads it, since an include with another condition is both removed and added."""
        return any(build.steps(include.source, include.target) for pair in pairs for build in pair)

    plain = compilation.builds()
    skipped = [each for each in changed if each.is_reported and not is_taken(each, plain)]
    if not (skipped and compilation.options):
        return plain
    opened = compilation.builds(options_open=True)
    # Open options can also hide what a plain build gains.
    growth, open_growth = (sum(each.new - each.old for each in source_costs(pairs)) for pairs in (plain, opened))
    return (
        opened if (open_growth >= growth or growth <= 0) and any(is_taken(each, opened) for each in skipped) else plain
    )


def _check_budget(rule: Rule, costs: Sequence[SourceCost], failure: str) -> str | Caveat | None:
    """By how much a `max-cost` rule is broken, or why it cannot be checked. `failure` is the compiler's."""

    def open_by(verb: str, headers: Iterable[str]) -> Caveat:
        way_out = 'install it, rule out its #if with undefined under [build], or give the rule level = "warning"'
        why = f"and {failure}" if failure else f"which could not be weighed; {way_out}"
        return unchecked(rule, f"the change {verb} {notes.listed(sorted(headers))}, {why}")

    if not (budget := rule.max_cost):
        return None
    binds = path_test(rule.sources)
    if not (costs := [each for each in costs if binds(each.source)]):
        where = "that from matches" if rule.sources else "to compile"
        return unchecked(rule, f"there is no source file {where}, and cost is what source files read")
    old, added = sum(each.old for each in costs), sum(each.new - each.old for each in costs)
    old_is_exact = all(each.old_is_exact for each in costs)
    unweighed_gains = {header for each in costs for header in each.gained_unweighed}
    if added <= (old * budget.amount / 100 if budget.is_percent else budget.amount):
        return open_by("adds", unweighed_gains) if unweighed_gains else None
    if lost := {header for each in costs for header in each.lost_unweighed}:
        return open_by("removes", lost)
    figure = f"the change adds {plural(added, 'weighed line' if unweighed_gains else 'line')}"
    if not budget.is_percent:
        return f"{figure}, and the budget is {budget.amount:,.0f}"
    if (
        failure and not old_is_exact
    ):  # External headers are nearly all of the cost, so a share of the rest means nothing.
        return unchecked(rule, f"{figure}, but the old total is not known, since {failure}")
    whole = f"{old:,}" if old_is_exact else f"the {old:,} that were weighed"
    return f"{figure} to {whole}, and the budget is {budget.amount:g}%"


def _blamed(text: str, pairs: Pairs, changed: Sequence[ChangedInclude], by_cause: Mapping[int, Weight]) -> Violation:
    """A violation that points at what adds most lines: a new include, or a file that grew."""
    graph = pairs[0][-1].graph
    lines = {each: by_cause[each.cause].lines for each in changed if each.change == "added" and each.cause is not None}
    heavy = sorted(filter(lines.get, lines), key=lambda each: -lines[each])
    found = [(lines[each], each.location, each.cause) for each in heavy[:1]]
    for old, new in pairs:
        grown = ((file, more) for file in new.nodes if (more := new.graph.lines(file) - old.graph.lines(file)) > 0)
        found += (
            (more * (new.readers_of(file) & new.counted).bit_count(), graph.location(file, ""), None)
            for file, more in grown
        )
    _, location, cause = max(found, key=lambda each: each[0], default=(0, None, None))
    includes = tuple(PlacedInclude(graph.ref(each.source), graph.ref(each.target), each.location) for each in heavy)
    return Violation("", (), text, location, cause, includes=includes)
