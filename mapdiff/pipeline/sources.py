"""Sources: they are read, edits are found, and the report is put together with their cost and what follows."""

from collections.abc import Sequence

from mapdiff.age import AGES, NEW, OLD
from mapdiff.assemble.impact import with_cost, with_impact
from mapdiff.assemble.locations import Locator
from mapdiff.assemble.selection import WordedEdits, select
from mapdiff.assemble.sources import as_selected, assemble_sources, changed_includes, with_what_was_read
from mapdiff.cpp import doubts
from mapdiff.cpp.read import ReadSources, read_sources
from mapdiff.cpp.sources import Sources
from mapdiff.edits.find import find_edits
from mapdiff.impact.assess import assess, survey
from mapdiff.inputs.revision import SourcePair
from mapdiff.options import Options
from mapdiff.project.evidence import Evidence
from mapdiff.project.project import Projects
from mapdiff.project.suffixes import is_code
from mapdiff.report import Report


def compare_includes(pair: SourcePair, options: Options) -> Report:
    return _report(read_sources(pair, options), ((), ()), (), options)


def compare_code(pair: SourcePair, options: Options) -> Report:
    """Classes and calls too, for which Doxygen is run."""
    from mapdiff.doxygen.build.evidence import build_evidence

    read = read_sources(pair, options, is_code)
    with build_evidence(read, options) as built:
        return _report(read, built.evidence, built.warnings, options)._replace(left_out=built.left_out)


def _report(
    read: ReadSources, of_classes: Sequence[Sequence[Evidence]], warnings: Sequence[str], options: Options
) -> Report:
    projects = Projects(*([read.evidence[age], *of_classes[age]] for age in AGES))
    worded = WordedEdits(find_edits(projects), Locator(projects, read.sources.pair.prefixes))
    return with_what_was_read(_assemble(read, worded, options), read.sources, [*warnings, *read.warnings])


def _assemble(read: ReadSources, worded: WordedEdits, options: Options) -> Report:
    """Cost comes first, since the changes are ranked by it."""
    changed, weighed = changed_includes(read, worded), None
    if options.cost:
        from mapdiff.impact.cost.weigh import weigh_change

        weighed = weigh_change(read.graphs[OLD], read.graphs[NEW], changed, options, read.sources.pair.folders)
    lines = {at: weight.lines for at, weight in weighed.weights.items()} if weighed else {}
    report = assemble_sources(read, select([worded], options, lines), options)
    impact = assess(
        read.graphs[OLD],
        read.graphs[NEW],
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
