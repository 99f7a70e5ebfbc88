"""Puts what follows from the includes, and what they cost, into the report."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING

from mapdiff.impact.graph import Impact
from mapdiff.report import Report

if TYPE_CHECKING:
    from mapdiff.impact.cost.weigh import Weighed


def with_impact(report: Report, impact: Impact) -> Report:
    def cause(change: int | None) -> int | None:
        """An include that came out of an `#if` is a finding."""
        return change if change is not None and change < len(report.causes) else None

    return report._replace(
        causes=tuple(each._replace(reach=impact.reach_by_cause.get(at, ())) for at, each in enumerate(report.causes)),
        reach=tuple(impact.reach),
        cycles=tuple(each._replace(cause=cause(each.cause)) for each in impact.cycles),
        violations=tuple(each._replace(cause=cause(each.cause)) for each in impact.violations),
        chains=tuple(impact.chains),
        warnings=(*report.warnings, *impact.warnings),
    )


def with_cost(report: Report, weighed: Weighed, positions: Mapping[int, int]) -> Report:
    """`weighed` knows the edits by their own positions, and `positions` has their indexes in `Report.changes`."""
    causes: dict[int | None, int] = {edit: at for edit, at in positions.items() if at < len(report.causes)}
    weights = {causes[edit]: weight for edit, weight in weighed.weights.items() if edit in causes}
    return report._replace(
        causes=tuple(each._replace(weight=weights.get(at)) for at, each in enumerate(report.causes)),
        violations=(*report.violations, *(each._replace(cause=causes.get(each.cause)) for each in weighed.violations)),
        cost=weighed.cost,
        headers=tuple(weighed.headers),
        cuts=tuple(weighed.cuts),
        unchecked=(*report.unchecked, *weighed.unchecked),
        notes=(*report.notes, *weighed.notes),
        warnings=(*report.warnings, *weighed.warnings),
    )
