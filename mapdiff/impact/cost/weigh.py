"""The ways into this stage: the cost of a change with the verdict on its budgets, and the cost of one revision."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import NamedTuple

from mapdiff.age import NEW
from mapdiff.cpp.graph import SourceGraph
from mapdiff.impact.cost import caveats, change, ranking
from mapdiff.impact.cost.build import Build, whole
from mapdiff.impact.cost.compilation import Compilation
from mapdiff.impact.graph import ChangedInclude
from mapdiff.impact.patterns import path_test
from mapdiff.impact.sentences import named, unchecked, with_rule
from mapdiff.options import Options, Rule
from mapdiff.report.basics import plural
from mapdiff.report.cost import Cost, Cut, HeaderCost, Weight
from mapdiff.report.impact import PlacedInclude, Violation

_NO_SOURCE_FILE = "Cost is the lines that source files read, and there is no source file here."
_ONLY_DOCS = "cost is worked out from the sources, so it needs --build or --at"
_NO_BLAME = Violation("", (), "")


class Weighed(NamedTuple):
    cost: Cost | None = None
    weights: Mapping[int, Weight] = {}
    """By the cause's index."""
    headers: Sequence[HeaderCost] = ()
    cuts: Sequence[Cut] = ()
    violations: Sequence[Violation] = ()
    unchecked: Sequence[str] = ()
    """The names of the budgets that would fail the change if exceeded, and could not be checked."""
    notes: Sequence[str] = ()
    warnings: Sequence[str] = ()


def weigh_change(
    old: SourceGraph,
    new: SourceGraph,
    changed: Sequence[ChangedInclude],
    options: Options,
    checkouts: Sequence[str],
) -> Weighed:
    """Weighs the change and its includes, and checks the budgets. No compiler inside `checkouts` is run."""
    compilation = Compilation([old, new], changed, checkouts, options.progress)
    answer, pairs = compilation.answer, _builds_for(changed, compilation)
    costs = [each for before, after in pairs for each in change.source_costs(before, after)]
    weights = change.weights(pairs, changed, options.progress)
    differences = [change.gained(*ends) for pair in pairs for ends in (pair, pair[::-1])]
    everything = [whole(build) for pair in pairs for build in pair]
    missing = list(dict.fromkeys(caveats.not_weighed(differences) + caveats.not_weighed(everything)))
    # A header that was not weighed may have brought what a source seems to gain, or bring what it seems to lose.
    is_blurred = any(each.old != each.new and not each.old_is_exact for each in costs)
    is_blurred |= any(each.new < each.old and each.gained_unweighed for each in costs)
    may_be_less = is_blurred or caveats.has_open_conditions(differences)
    cost = change.total(costs, answer.compiler, exact=not missing, may_be_less=may_be_less)
    outcomes = {rule: each for rule in options.rules if (each := _check_budget(rule, costs, answer.failure))}
    # Where no source gains or loses a header, those that were not weighed are as they were.
    told = missing if any(any(part.read.values()) for part in differences) else []
    notes = caveats.weight_note(told, answer.failure) if costs else [_NO_SOURCE_FILE]
    notes += caveats.left_out_note(differences)
    notes += caveats.conditions_note(differences, "the headers' lines that came or went")
    return _with_budgets(Weighed(cost, weights, notes=notes), outcomes, lambda: _to_blame(pairs, changed, weights))


def weigh_revision(graph: SourceGraph, options: Options, checkouts: Sequence[str]) -> Weighed:
    """The cost, the costliest headers and the best cuts. A budget is for a change, so none is checked."""
    compilation = Compilation([graph], (), checkouts, options.progress)
    answer, builds = compilation.answer, [build for (build,) in compilation.builds()]
    costs = [build.cost(source) for build in builds for source in build.counted]
    everything = [whole(build) for build in builds]
    missing = caveats.not_weighed(everything)
    notes = caveats.weight_note(missing, answer.failure) if costs else [_NO_SOURCE_FILE]
    notes += caveats.options_note(builds, compilation.options)
    notes += caveats.conditions_note(everything, "the headers' lines")
    may_be_less = caveats.has_open_conditions(everything)
    cost = Cost(0, 0, sum(costs), sum(costs), not missing, len(costs), answer.compiler, may_be_less)
    headers, cuts = ranking.header_costs(graph, builds), ranking.best_cuts(graph, builds, options.progress)
    return Weighed(cost, headers=headers, cuts=cuts, notes=notes)


def unweighed(options: Options) -> Weighed:
    """For input without sources. Says that the cost that was asked for cannot be given."""
    outcomes = {rule: _NotKept(_ONLY_DOCS) for rule in options.rules if rule.max_cost}
    if options.cost and not outcomes:
        return Weighed(warnings=[f"nothing was weighed: {_ONLY_DOCS}"])
    return _with_budgets(Weighed(), outcomes, lambda: _NO_BLAME)


def _builds_for(changed: Sequence[ChangedInclude], compilation: Compilation) -> list[list[Build]]:
    """The builds to weigh. Options are undefined, unless that hides a changed include from the budgets."""

    def is_taken(include: ChangedInclude, pairs: list[list[Build]]) -> bool:
        """Whether either revision reads it, since an include with another condition is both removed and added."""
        return any(build.steps(include.source, include.target) for pair in pairs for build in pair)

    def growth(pairs: list[list[Build]]) -> int:
        return sum(each.new - each.old for pair in pairs for each in change.source_costs(*pair))

    plain = compilation.builds()
    skipped = [each for each in changed if each.is_reported and not is_taken(each, plain)]
    if not (skipped and compilation.options):
        return plain
    with_options = compilation.builds(options_open=True)
    # Open options can also hide what a plain build gains.
    hides_nothing = growth(with_options) >= growth(plain) or growth(plain) <= 0
    return with_options if hides_nothing and any(is_taken(each, with_options) for each in skipped) else plain


class _NotKept(NamedTuple):
    """Why a budget is not known to be kept."""

    text: str
    is_exceeded: bool = False
    """False if it could not be checked."""


def _check_budget(rule: Rule, costs: Sequence[change.SourceCost], failure: str) -> _NotKept | None:
    """Checks a `max-cost` rule, and gives None if it is kept. `failure` is why the compiler gave no answer."""
    if not (budget := rule.max_cost):
        return None
    binds = path_test(rule.sources)
    costs = [each for each in costs if binds(each.source)]
    if not costs:
        return _NotKept("there is no source file to compile, and cost is what source files read")
    old, added = sum(each.old for each in costs), sum(each.new - each.old for each in costs)
    old_is_exact = all(each.old_is_exact for each in costs)
    gained = {header for each in costs for header in each.gained_unweighed}
    lost = {header for each in costs for header in each.lost_unweighed}
    if added <= (old * budget.amount / 100 if budget.is_percent else budget.amount):
        return _NotKept(_not_weighed("adds", gained, failure)) if gained else None
    if lost:
        return _NotKept(_not_weighed("removes", lost, failure))
    figure = plural(added, "weighed line" if gained else "line")
    if not budget.is_percent:
        return _NotKept(f"the change adds {figure}, and the budget is {budget.amount:,.0f}", is_exceeded=True)
    if failure and not old_is_exact:
        # External headers are nearly all of the cost, so a share of the rest would mean nothing.
        return _NotKept(f"the change adds {figure}, but the old total is not known, since {failure}")
    whole = f"{old:,}" if old_is_exact else f"the {old:,} that were weighed"
    return _NotKept(f"the change adds {figure} to {whole}, and the budget is {budget.amount:g}%", is_exceeded=True)


def _not_weighed(verb: str, headers: Iterable[str], failure: str) -> str:
    way_out = 'install it, rule out its #if with undefined under [build], or give the rule level = "warning"'
    why = f"and {failure}" if failure else f"which could not be weighed; {way_out}"
    return f"the change {verb} {caveats.listed(sorted(headers))}, {why}"


def _to_blame(
    pairs: Sequence[Sequence[Build]], changed: Sequence[ChangedInclude], weights: Mapping[int, Weight]
) -> Violation:
    """A violation without its words. It points at what adds most lines: a new include, or a file that grew."""
    graph = pairs[0][NEW].graph
    lines = {each: weights[each.cause].lines for each in changed if each.change == "added" and each.cause is not None}
    heavy = sorted(filter(lines.get, lines), key=lambda each: -lines[each])
    found = [(lines[each], each.location, each.cause) for each in heavy[:1]]
    found += ((more, graph.location(file, ""), None) for old, new in pairs for file, more in change.growth(old, new))
    _, location, cause = max(found, key=lambda each: each[0], default=(0, None, None))
    includes = tuple(PlacedInclude(graph.ref(each.source), graph.ref(each.target), each.location) for each in heavy)
    return _NO_BLAME._replace(location=location, cause=cause, includes=includes)


def _with_budgets(weighed: Weighed, outcomes: Mapping[Rule, _NotKept], blame: Callable[[], Violation]) -> Weighed:
    exceeded = {rule: f"{named(rule)}: {each.text}" for rule, each in outcomes.items() if each.is_exceeded}
    left_open = {rule: each.text for rule, each in outcomes.items() if not each.is_exceeded}
    return weighed._replace(
        violations=[with_rule(rule, blame()._replace(rule=rule.name, text=text)) for rule, text in exceeded.items()],
        unchecked=[rule.name for rule in left_open if rule.level == "error"],
        warnings=[unchecked(rule, reason) for rule, reason in left_open.items()],
    )
