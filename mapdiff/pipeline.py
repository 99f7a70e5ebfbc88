"""The stages of a run, in order. Each takes what the one before it made, and changes none of that.

A stage is imported where it begins, since most runs need only some of them, and imports are much of a short run.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from mapdiff.age import AGES, NEW, OLD
from mapdiff.errors import MapdiffError
from mapdiff.inputs.revision import Revisions, SourcePair
from mapdiff.options import Options
from mapdiff.report import Report
from mapdiff.report.impact import Debt

if TYPE_CHECKING:
    from mapdiff.assemble.docs import WordedDocs
    from mapdiff.assemble.selection import WordedEdits
    from mapdiff.cpp.read import ReadSources
    from mapdiff.impact.graph import ChangedInclude, Impact, IncludeGraph
    from mapdiff.project.evidence import Evidence

_LONG_REPORT = 20
"""With more changes than this, the HTML report opens on the project's shape, for which all files are read."""


def _is_for_html(options: Options) -> bool:
    return options.most_drawn is not None


def compare(revisions: Revisions, options: Options) -> Report:
    """Compares two revisions of docs."""
    shown = revisions
    if revisions.whole and not revisions.named:
        from mapdiff.doxygen.check.hiding import without_leftovers

        shown = without_leftovers(revisions)
    report = _compare_docs(shown, options)
    if options.check_docs:
        from mapdiff.doxygen.check.verdict import with_docs_check

        report = with_docs_check(report, revisions, options)
    return report


def _compare_docs(revisions: Revisions, options: Options) -> Report:
    from mapdiff.assemble.docs import WordedDocs, assemble_docs
    from mapdiff.maps.explain.projects import DocsProjects
    from mapdiff.maps.explain.site import explain
    from mapdiff.maps.match.compare import compare_maps, is_one_pair
    from mapdiff.maps.read.inventory import Inventory
    from mapdiff.maps.read.sites import find_sites

    inventory = Inventory(revisions, options)
    sites = find_sites(inventory)
    compared = compare_maps(inventory, sites.pairs, options.progress)
    patch_of_one = not revisions.whole and not inventory.errors and not inventory.same
    single = sum(len(each.pairs) for each in compared) == 1 and (is_one_pair(inventory) or patch_of_one)
    edited = [explain(DocsProjects(each), directories_asked="directory" in options.kinds) for each in compared]
    # Looking in the checkout starts git, which takes longer than comparing one pair of maps does.
    folders = [WordedDocs(site, locating=options.annotating or not single) for site in edited]
    report = assemble_docs(folders, sites, inventory, options, single=single)
    # One map shows too little of the project for reach to mean much, so there it is worked out only if asked for.
    has_includes = any(edit.relation == "includes" for site in edited for edit in site.edits)
    if options.rules or options.why or options.cost or (has_includes and not single):
        report = _follow_docs(report, folders, revisions, options)
    return report


def _assess(
    graphs: Sequence[IncludeGraph], changed: Sequence[ChangedInclude], options: Options, *, shape: bool
) -> Impact:
    from mapdiff.impact.assess import assess

    return assess(
        graphs[OLD],
        graphs[NEW],
        changed,
        rules=options.rules,
        why=options.why,
        chains=_is_for_html(options),
        shape=_is_for_html(options) and shape,
        progress=options.progress,
    )


def _follow_docs(report: Report, folders: Sequence[WordedDocs], revisions: Revisions, options: Options) -> Report:
    """Adds what follows from the includes of each docs folder that shows any."""
    from mapdiff.assemble.docs_graph import DocsGraph
    from mapdiff.assemble.docs_impact import joined, unchecked_warnings
    from mapdiff.assemble.docs_includes import DocsIncludes
    from mapdiff.assemble.impact import with_cost, with_impact
    from mapdiff.impact.sentences import no_evidence

    if options.rules and not folders:
        raise MapdiffError(no_evidence(options.rules[0]))
    impacts, is_worth_reading_all = [], bool(options.rules) or report.real_changes > _LONG_REPORT
    for folder in [each for each in folders if each.projects.shows("includes")] or folders[:1]:
        includes = DocsIncludes(folder, with_unnamed=bool(options.rules))
        graphs = [DocsGraph(includes, age) for age in AGES]
        impacts.append(_assess(graphs, includes.changed, options, shape=is_worth_reading_all))
    report = report._replace(warnings=(*report.warnings, *unchecked_warnings(folders, options.rules)))
    report = with_impact(report, joined(impacts, revisions))
    if options.cost:
        from mapdiff.impact.cost.weigh import unweighed

        report = with_cost(report, unweighed(options), {})
    return report


def compare_sources(pair: SourcePair, options: Options) -> Report:
    """Compares two revisions of sources."""
    from mapdiff.cpp.touched import touches_sources
    from mapdiff.project.suffixes import is_code

    # Includes, and all that follows from them, need no Doxygen.
    with_classes = not options.kinds or not {"inheritance", "collaboration", "call"}.isdisjoint(options.kinds)
    if not (options.why or (with_classes and any(map(is_code, pair.changed()))) or touches_sources(pair)):
        debts = tuple(Debt(rule.name, None) for rule in options.rules)  # Counting them would take reading every file.
        return Report((), (), (), pair.notes, 0, 0, debts=debts, from_sources=True)
    from mapdiff.cpp.read import read_sources

    if not with_classes:
        return _report_on_sources(read_sources(pair, options), ((), ()), (), options)
    from mapdiff.doxygen.build.evidence import build_evidence

    read = read_sources(pair, options, is_code)
    with build_evidence(read, options) as built:
        return _report_on_sources(read, built.evidence, built.warnings, options)._replace(left_out=built.left_out)


def _report_on_sources(
    read: ReadSources, of_classes: Sequence[Sequence[Evidence]], warnings: Sequence[str], options: Options
) -> Report:
    from mapdiff.assemble.locations import Locator
    from mapdiff.assemble.selection import WordedEdits
    from mapdiff.assemble.sources import with_what_was_read
    from mapdiff.edits.find import find_edits
    from mapdiff.project.project import Projects

    projects = Projects(*([read.evidence[age], *of_classes[age]] for age in AGES))
    worded = WordedEdits(find_edits(projects), Locator(projects, read.sources.pair.prefixes))
    return with_what_was_read(_follow_sources(read, worded, options), read.sources, [*warnings, *read.warnings])


def _follow_sources(read: ReadSources, worded: WordedEdits, options: Options) -> Report:
    """Cost comes first, since the changes are ranked by it."""
    from mapdiff.assemble.impact import with_cost, with_impact
    from mapdiff.assemble.selection import select
    from mapdiff.assemble.sources import as_selected, assemble_sources, changed_includes

    changed, weighed = changed_includes(read, worded), None
    if options.cost:
        from mapdiff.impact.cost.weigh import weigh_change

        weighed = weigh_change(read.graphs[OLD], read.graphs[NEW], changed, options, read.sources.pair.folders)
    lines = {at: weight.lines for at, weight in weighed.weights.items()} if weighed else {}
    report = assemble_sources(read, select([worded], options, lines), options)
    report = with_impact(report, _assess(read.graphs, as_selected(changed, worded, options), options, shape=True))
    return with_cost(report, weighed, worded.causes) if weighed else report


def survey(pair: SourcePair, name: str, options: Options) -> Report:
    """Reports on the new revision's sources alone. `name` is what the user called it."""
    from mapdiff.assemble.impact import with_cost, with_impact
    from mapdiff.assemble.sources import with_what_was_read
    from mapdiff.cpp import doubts
    from mapdiff.cpp.sources import Sources
    from mapdiff.impact import assess
    from mapdiff.impact.cost.weigh import weigh_revision

    sources = Sources(pair, options)
    graph, shape = sources.graphs[NEW], _is_for_html(options)
    impact = assess.survey(graph, rules=options.rules, why=options.why, shape=shape, progress=options.progress)
    report = with_impact(Report((), (), (), (), 0, 0, from_sources=True, at=name), impact)
    report = with_cost(report, weigh_revision(graph, options, pair.folders), {})
    return with_what_was_read(report, sources, doubts.warnings(sources))
