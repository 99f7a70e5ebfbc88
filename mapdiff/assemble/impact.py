"""Puts what follows from the includes, and what they cost, into the report."""

from collections.abc import Mapping
from typing import TYPE_CHECKING

from mapdiff.impact.graph import Impact, unchecked_rules
from mapdiff.report import Report

if TYPE_CHECKING:
    from mapdiff.impact.cost.weigh import Weighed


def with_impact(report: Report, impact: Impact) -> Report:
    return report._replace(
        causes=tuple(each._replace(reach=impact.reach_by_cause.get(at, ())) for at, each in enumerate(report.causes)),
        reach=tuple(impact.reach),
        cycles=tuple(impact.cycles),
        violations=tuple(impact.violations),
        fixed=tuple(impact.fixed),
        debts=tuple(impact.debts),
        chains=tuple(impact.chains),
        shape=impact.shape,
        unchecked=unchecked_rules(impact.warnings),
        warnings=(*report.warnings, *(each.text for each in impact.warnings)),
    )


def with_cost(report: Report, weighed: "Weighed", causes: Mapping[int | None, int]) -> Report:
    """Adds the cost. `weighed` knows the edits by their positions, and `causes` has their indexes in the report."""
    weights = {causes[edit]: weight for edit, weight in weighed.weights.items() if edit in causes}
    return report._replace(
        causes=tuple(each._replace(weight=weights.get(at)) for at, each in enumerate(report.causes)),
        violations=(*report.violations, *(each._replace(cause=causes.get(each.cause)) for each in weighed.violations)),
        cost=weighed.cost,
        headers=tuple(weighed.headers),
        cuts=tuple(weighed.cuts),
        unchecked=(*report.unchecked, *unchecked_rules(weighed.warnings)),
        notes=(*report.notes, *weighed.notes),
        warnings=(*report.warnings, *(each.text for each in weighed.warnings)),
    )
