"""Checks a `max-cost` rule. A header that was not weighed can leave the answer open, and then the rule says so."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from mapdiff.impact.cost.caveats import listed
from mapdiff.impact.cost.change import SourceCost
from mapdiff.impact.patterns import path_test
from mapdiff.options import Budget
from mapdiff.report.basics import plural


class NotKept(NamedTuple):
    """Why a budget is not known to be kept."""

    text: str
    is_exceeded: bool = False
    """False if it could not be checked."""


def check(budget: Budget, sources: Sequence[str], costs: Sequence[SourceCost], failure: str) -> NotKept | None:
    """None if the change is within the budget. `failure` is why the compiler gave no answer, if it gave none."""
    binds = path_test(sources)
    costs = [each for each in costs if binds(each.source)]
    if not costs:
        return NotKept("there is no source file to compile, and cost is what source files read")
    old, added = sum(each.old for each in costs), sum(each.new - each.old for each in costs)
    old_is_exact = all(each.old_is_exact for each in costs)
    gained = {header for each in costs for header in each.gained_unweighed}
    lost = {header for each in costs for header in each.lost_unweighed}
    if added <= (old * budget.amount / 100 if budget.is_percent else budget.amount):
        return NotKept(_not_weighed("adds", gained, failure)) if gained else None
    if lost:
        return NotKept(_not_weighed("removes", lost, failure))
    figure = plural(added, "weighed line" if gained else "line")
    if not budget.is_percent:
        return NotKept(f"the change adds {figure}, and the budget is {budget.amount:,.0f}", is_exceeded=True)
    if failure and not old_is_exact:
        # External headers are nearly all of the cost, so a share of the rest would mean nothing.
        return NotKept(f"the change adds {figure}, but the old total is not known, since {failure}")
    whole = f"{old:,}" if old_is_exact else f"the {old:,} that were weighed"
    return NotKept(f"the change adds {figure} to {whole}, and the budget is {budget.amount:g}%", is_exceeded=True)


def _not_weighed(verb: str, headers: Iterable[str], failure: str) -> str:
    way_out = 'install it, rule out its #if with undefined under [build], or give the rule level = "warning"'
    why = f"and {failure}" if failure else f"which could not be weighed; {way_out}"
    return f"the change {verb} {listed(sorted(headers))}, {why}"
