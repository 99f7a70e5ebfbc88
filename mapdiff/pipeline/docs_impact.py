"""Reach, cycles and rules for the includes that docs show. Two docs folders can hold the docs of the same code."""

import os
from collections.abc import Iterable, Iterator, Sequence
from typing import TypeVar

from mapdiff.age import AGES, NEW, OLD
from mapdiff.assemble.impact import with_cost, with_impact
from mapdiff.assemble.worded_docs import WordedDocs
from mapdiff.errors import MapdiffError
from mapdiff.impact.assess import assess
from mapdiff.impact.graph import Caveat, ChangedInclude, Impact, IncludeGraph, named, unchecked
from mapdiff.inputs.revision import Revisions
from mapdiff.options import Options, Rule
from mapdiff.report import Report
from mapdiff.report.impact import Debt, Reach

_LONG_REPORT = 20
"""With more changes than this, the HTML report opens on the project's shape, for which all files are read."""
T = TypeVar("T")


def _graphs(folder: WordedDocs, options: Options) -> tuple[IncludeGraph, IncludeGraph, Sequence[ChangedInclude]]:
    """Reads the includes from the files' texts, unless only the maps show some edit, or the input lacks most files."""
    pages, in_maps = folder.docs.pages, any(each.relation == "includes" for each in folder.docs.own_claims)
    if pages and pages.texts.paths and folder.docs.projects.revisions.are_trees and not in_maps:
        from mapdiff.assemble.text_graph import text_graphs

        return text_graphs(folder, pages.texts, options)
    from mapdiff.assemble.map_graph import MapGraph, MapIncludes

    includes = MapIncludes(folder, with_unnamed=bool(options.rules))
    return MapGraph(includes, OLD), MapGraph(includes, NEW), includes.changed


def _once(lists: Iterable[Sequence[T]]) -> list[T]:
    return list(dict.fromkeys(each for found in lists for each in found))


def _with_names(reach: Iterable[Reach]) -> tuple[Reach, ...]:
    return tuple(each for each in reach if each.header.name)


def _caveats(impacts: Sequence[Impact], revisions: Revisions) -> Iterator[Caveat]:
    """The folders' warnings. A pattern gets none if it matches in one folder, or may match what the input omits."""
    for caveat in _once(each.warnings for each in impacts):
        is_everywhere = all(caveat in each.warnings for each in impacts)
        if caveat.kind == "other" or (is_everywhere and (revisions.are_trees or caveat.kind == "no header")):
            yield caveat


def _debts(impacts: Sequence[Impact]) -> Iterator[Debt]:
    """Each rule's debt. It is not known where several folders have old violations, which may be the same ones."""
    for debts in zip(*(each.debts for each in impacts), strict=True):
        counts = [each.remaining for each in debts if each.remaining != 0] or [0]
        yield debts[0]._replace(remaining=counts[0] if len(counts) == 1 else None)


def _joined(impacts: Sequence[Impact], revisions: Revisions) -> Impact:
    return Impact(
        reach=sorted(_with_names(_once(each.reach for each in impacts)), key=lambda each: -each.gained - each.lost),
        reach_by_cause={at: _with_names(reach) for each in impacts[::-1] for at, reach in each.reach_by_cause.items()},
        cycles=_once(each.cycles for each in impacts),
        violations=_once(each.violations for each in impacts),
        fixed=_once(each.fixed for each in impacts),
        debts=list(_debts(impacts)),
        chains=_once(each.chains for each in impacts),
        warnings=list(_caveats(impacts, revisions)),
        shape=next((each.shape for each in impacts if each.shape), None),
    )


def _with_set_aside_includes(impact: Impact, folders: Sequence[WordedDocs], rules: Sequence[Rule]) -> Impact:
    """Keeps the rules from passing if a new include is put down to another Doxygen, since it may be an edit."""
    for folder, edit in ((each, edit) for each in folders for edit in each.docs.set_aside):
        if rules and edit.relation == "includes" and edit.change == "added":
            why = f'some includes are put down to another Doxygen or other settings, such as "{folder.sentence(edit)}"'
            doubts = [unchecked(rule, f"{why}; give --sources OLD NEW, or use --build") for rule in rules]
            debts = [each._replace(remaining=None) for each in impact.debts]
            return impact._replace(warnings=[*impact.warnings, *doubts], debts=debts)
    return impact


def _has_blind_side(folder: WordedDocs) -> bool:
    """Whether a setting left one revision without files and include graphs, so that no changed include can be seen."""
    compared, pages = folder.docs.projects.compared, folder.docs.pages
    with_graphs = {age for age in AGES for kind in compared.gaps.drawn[age] if kind.relation == "includes"}
    if len(with_graphs) != 1 or (pages and all(pages.texts.files)):
        return False
    graphs = (pair.first for pair in compared.pairs if pair.graph.kind.relation == "includes")
    return any(compared.gaps.reason_missing(each) == "switched" for each in graphs)


def _no_evidence(rule: Rule) -> str:
    return (
        f"{named(rule)} cannot be checked without the include graphs of both revisions; "
        f"compare the sources with --build, or leave out the rules with --config {os.devnull}"
    )


def with_what_follows(report: Report, folders: Sequence[WordedDocs], revisions: Revisions, options: Options) -> Report:
    with_includes = [each for each in folders if each.docs.shows_includes]
    if options.rules and not folders:
        raise MapdiffError(f"the input holds no docs, and {_no_evidence(options.rules[0])}")
    on_includes = [rule for rule in options.rules if not rule.max_cost]
    if on_includes and (not with_includes or any(map(_has_blind_side, with_includes))):
        raise MapdiffError(_no_evidence(on_includes[0]))
    shape = options.is_for_html and (report.real_changes > _LONG_REPORT or bool(options.rules))
    impacts = [assess(*_graphs(each, options), options, shape=shape) for each in with_includes or folders[:1]]
    report = with_impact(report, _with_set_aside_includes(_joined(impacts, revisions), folders, on_includes))
    if options.cost:
        from mapdiff.impact.cost.weigh import unweighed

        report = with_cost(report, unweighed(options), {})
    return report
