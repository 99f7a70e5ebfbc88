"""Reach, cycles and rules for the includes that docs show."""

from collections.abc import Sequence

from mapdiff.age import NEW, OLD
from mapdiff.assemble.impact import with_cost, with_impact
from mapdiff.assemble.joined_impact import joined, with_set_aside_includes
from mapdiff.assemble.map_graph import MapGraph, MapIncludes
from mapdiff.assemble.worded_docs import WordedDocs
from mapdiff.errors import MapdiffError
from mapdiff.impact.assess import assess
from mapdiff.impact.graph import ChangedInclude, Impact, IncludeGraph
from mapdiff.impact.sentences import no_evidence
from mapdiff.inputs.revision import Revisions
from mapdiff.options import Options
from mapdiff.report import Report

_LONG_REPORT = 20
"""With more changes than this, the HTML report opens on the project's shape, for which all files are read."""


def _graphs(folder: WordedDocs, options: Options) -> tuple[IncludeGraph, IncludeGraph, Sequence[ChangedInclude]]:
    """By the files' texts, unless only the maps show some of the changed includes, or the input lacks most files."""
    pages, in_maps = folder.docs.pages, any(each.relation == "includes" for each in folder.docs.own_claims)
    if pages and pages.texts.paths and folder.docs.projects.revisions.are_trees and not in_maps:
        from mapdiff.assemble.text_graph import text_graphs

        return text_graphs(folder, pages.texts, options)
    includes = MapIncludes(folder, with_unnamed=bool(options.rules))
    return MapGraph(includes, OLD), MapGraph(includes, NEW), includes.changed


def _assess(folder: WordedDocs, options: Options, *, is_long: bool) -> Impact:
    return assess(*_graphs(folder, options), options, shape=options.is_for_html and (is_long or bool(options.rules)))


def with_what_follows(report: Report, folders: Sequence[WordedDocs], revisions: Revisions, options: Options) -> Report:
    if options.rules and not folders:
        raise MapdiffError(f"the input holds no docs, and {no_evidence(options.rules[0])}")
    with_includes = [each for each in folders if each.docs.shows_includes] or folders[:1]
    impacts = [_assess(each, options, is_long=report.real_changes > _LONG_REPORT) for each in with_includes]
    report = with_set_aside_includes(with_impact(report, joined(impacts, revisions)), folders)
    if options.cost:
        from mapdiff.impact.cost.weigh import unweighed

        report = with_cost(report, unweighed(options), {})
    return report
