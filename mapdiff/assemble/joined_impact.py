"""Joins what follows from the includes of several docs folders. Two of them can hold the docs of the same code."""

from collections.abc import Iterable, Iterator, Sequence
from typing import TypeVar

from mapdiff.assemble.worded_docs import WordedDocs
from mapdiff.impact.graph import Caveat, Impact
from mapdiff.inputs.revision import Revisions
from mapdiff.report import Report
from mapdiff.report.impact import Debt, Reach

T = TypeVar("T")


def _once(lists: Iterable[Sequence[T]]) -> list[T]:
    return list(dict.fromkeys(each for found in lists for each in found))


def _named(reach: Iterable[Reach]) -> list[Reach]:
    return [each for each in reach if each.header.name]


def _caveats(impacts: Sequence[Impact], revisions: Revisions) -> Iterator[Caveat]:
    """A pattern is in order if it matches in one folder, or may match what a patch or a pair of maps does not show."""
    is_whole = revisions.are_trees
    for caveat in _once(each.warnings for each in impacts):
        is_everywhere = all(caveat in each.warnings for each in impacts)
        if caveat.kind == "other" or (is_everywhere and (is_whole or caveat.kind == "no header")):
            yield caveat


def _debts(impacts: Sequence[Impact]) -> Iterator[Debt]:
    """Where several folders have old violations, they may or may not be the same ones."""
    for debts in zip(*(each.debts for each in impacts), strict=True):
        counts = [each.remaining for each in debts if each.remaining != 0] or [0]
        yield debts[0]._replace(remaining=counts[0] if len(counts) == 1 else None)


def joined(impacts: Sequence[Impact], revisions: Revisions) -> Impact:
    return Impact(
        reach=sorted(_named(_once(each.reach for each in impacts)), key=lambda each: -each.gained - each.lost),
        reach_by_cause={
            at: tuple(_named(reach)) for each in reversed(impacts) for at, reach in each.reach_by_cause.items()
        },
        cycles=_once(each.cycles for each in impacts),
        violations=_once(each.violations for each in impacts),
        fixed=_once(each.fixed for each in impacts),
        debts=list(_debts(impacts)),
        chains=_once(each.chains for each in impacts),
        warnings=list(_caveats(impacts, revisions)),
        shape=next((each.shape for each in impacts if each.shape), None),
    )


def with_set_aside_includes(report: Report, folders: Sequence[WordedDocs]) -> Report:
    """An include that was put down to another Doxygen may be an edit after all, and then its violation is not old."""
    set_aside = (
        folder.sentence(edit)
        for folder in folders
        for edit in folder.docs.set_aside
        if edit.relation == "includes" and edit.change == "added"
    )
    if not (example := next(set_aside, None)):
        return report
    warnings = (
        f'rule "{each.rule}" went unchecked for the includes that are put down to a change of Doxygen or its '
        f'settings, such as "{example}"; --build checks the sources'
        for each in report.debts
    )
    debts = tuple(each._replace(remaining=None) for each in report.debts)
    return report._replace(warnings=(*report.warnings, *warnings), debts=debts)
