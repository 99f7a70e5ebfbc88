"""Sources: they are read, edits are found, and the report is put together with their cost and what follows."""

from collections.abc import Sequence

from mapdiff.age import AGES, NEW, OLD
from mapdiff.assemble.impact import with_cost, with_impact
from mapdiff.assemble.selection import Worded, WordedEdits, select
from mapdiff.assemble.sources import EditWriter, as_selected, assemble_sources, changed_includes, with_what_was_read
from mapdiff.cpp import doubts
from mapdiff.cpp.sources import Sources
from mapdiff.diff.includes import include_edits
from mapdiff.diff.model import Edit
from mapdiff.impact.assess import assess, survey
from mapdiff.inputs.revision import SourcePair
from mapdiff.options import Options
from mapdiff.project.suffixes import is_code
from mapdiff.report import Report


def compare_includes(pair: SourcePair, options: Options) -> Report:
    sources = Sources(pair, options)
    return _report(sources, include_edits(sources), (), (), options)


def compare_code(pair: SourcePair, options: Options) -> Report:
    """Classes and calls too, for which Doxygen is run."""
    from mapdiff.assemble.changes import ChangeWriter
    from mapdiff.assemble.locations import Locator
    from mapdiff.assemble.wording import Wording
    from mapdiff.cpp.read import read_sources
    from mapdiff.doxygen.build.evidence import build_evidence
    from mapdiff.edits.find import find_edits
    from mapdiff.project.project import Projects

    read = read_sources(pair, options, is_code)
    with build_evidence(read, options) as built:
        projects = Projects(*([read.evidence[age], *built.evidence[age]] for age in AGES))
        edited = find_edits(projects)
        writer = ChangeWriter(edited, Wording(edited, {}), Locator(projects, pair.prefixes))
        by_doxygen = [writer.worded(at) for at, edit in enumerate(edited.edits) if edit.subject.noun != "file"]
    report = _report(read.sources, include_edits(read.sources), by_doxygen, built.warnings, options)
    return report._replace(left_out=built.left_out)


def _report(
    sources: Sources, edits: Sequence[Edit], by_doxygen: Sequence[Worded], warnings: Sequence[str], options: Options
) -> Report:
    warnings = [*warnings, *doubts.warnings(sources)]
    worded = WordedEdits([*map(EditWriter(sources).worded, edits), *by_doxygen])
    return with_what_was_read(_assemble(sources, edits, worded, options), sources, warnings)


def _assemble(sources: Sources, edits: Sequence[Edit], worded: WordedEdits, options: Options) -> Report:
    """Cost comes first, since the changes are ranked by it."""
    changed, weighed = changed_includes(sources, edits), None
    if options.cost:
        from mapdiff.impact.cost.weigh import weigh_change

        weighed = weigh_change(sources.graphs[OLD], sources.graphs[NEW], changed, options, sources.pair.folders)
    lines = {at: weight.lines for at, weight in weighed.weights.items()} if weighed else {}
    report = assemble_sources(sources, select([worded], options, lines), options)
    impact = assess(
        sources.graphs[OLD],
        sources.graphs[NEW],
        as_selected(changed, worded, options),
        rules=options.rules,
        why=options.why,
        chains=options.is_for_html,
        shape=options.is_for_html,
        progress=options.progress,
    )
    report = with_impact(report, impact)
    return with_cost(report, weighed, worded.causes) if weighed else report


def survey_sources(pair: SourcePair, name: str, options: Options) -> Report:
    from mapdiff.impact.cost.weigh import weigh_revision

    sources = Sources(pair, options)
    graph = sources.graphs[NEW]
    impact = survey(graph, rules=options.rules, why=options.why, shape=options.is_for_html, progress=options.progress)
    report = with_impact(Report(from_sources=True, at=name), impact)
    report = with_cost(report, weigh_revision(graph, options, pair.folders), {})
    return with_what_was_read(report, sources, doubts.warnings(sources))
