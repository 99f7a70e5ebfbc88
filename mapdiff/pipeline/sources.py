"""Sources: they are read, edits are found, and the report is put together with their cost and what follows."""

from collections.abc import Sequence

from mapdiff.age import AGES, NEW
from mapdiff.assemble.breaking import Public
from mapdiff.assemble.edits import EditWriter
from mapdiff.assemble.impact import with_cost, with_impact
from mapdiff.assemble.selection import WordedEdits, select
from mapdiff.assemble.sources import as_selected, assemble_sources, changed_includes, with_what_was_read
from mapdiff.cpp import doubts
from mapdiff.cpp.graph import SourceGraph
from mapdiff.cpp.sources import Sources
from mapdiff.diff.includes import IncludeDiff, changed_pairs, moved_headers
from mapdiff.diff.model import Edit
from mapdiff.impact.assess import assess, survey
from mapdiff.inputs.revision import SourcePair
from mapdiff.options import Options
from mapdiff.report import Report


def compare_changed_sources(pair: SourcePair, options: Options) -> Report:
    sources = Sources(pair, options)
    diff = IncludeDiff(sources)
    edits: Sequence[Edit] = [*diff.edits(), *moved_headers(sources)]
    unread: Sequence[str] = ()
    if options.wants_code:
        from mapdiff.declarations.library import libraries
        from mapdiff.diff.code import compare_code, with_contents

        code = compare_code(*libraries(sources, options.build), changed_pairs(sources))
        edits, unread = with_contents(edits, code.edits), code.warnings
    public = Public(options.public, lambda: (*pair.old.paths(), *pair.new.paths()))
    warnings = [*unread, *public.warnings(), *doubts.warnings(sources, diff.graphs)]
    worded = WordedEdits(list(map(EditWriter(sources, public).worded, edits)))
    report = with_what_was_read(_assemble(diff, edits, worded, options), sources, diff.graphs[NEW], warnings)
    left_out = {"some declarations": unread, "the sources that `input` misses": sources.unmatched_inputs}
    return report._replace(left_out=tuple(what for what, found in left_out.items() if found))


def _assemble(diff: IncludeDiff, edits: Sequence[Edit], worded: WordedEdits, options: Options) -> Report:
    """Reports the edits and what follows from them. Cost comes first, since the changes are ranked by it."""
    sources, (old, new) = diff.sources, diff.graphs
    changed, weighed = changed_includes(diff, edits), None
    if options.cost:
        from mapdiff.impact.cost.weigh import weigh_change

        weighed = weigh_change(old, new, changed, options, sources.pair.folders)
    lines = {at: weight.lines for at, weight in weighed.weights.items()} if weighed else {}
    report = assemble_sources(sources, select([worded], options, lines), options)
    changed, submodules = as_selected(changed, worded, options), sources.pair.submodules
    impact = assess(old, new, changed, options, shape=options.is_for_html, submodules=submodules)
    report = with_impact(report, impact)
    return with_cost(report, weighed, worded.causes) if weighed else report


def survey_sources(pair: SourcePair, name: str, options: Options) -> Report:
    """Reports on the new revision's sources alone. `name` is what the user called it."""
    from mapdiff.impact.cost.weigh import weigh_revision

    sources = Sources(pair, options)
    _, graph = graphs = [SourceGraph(sources, age) for age in AGES]
    report = with_impact(Report(from_sources=True, at=name), survey(graph, options))
    report = with_cost(report, weigh_revision(graph, options, pair.folders), {})
    return with_what_was_read(report, sources, graph, doubts.warnings(sources, graphs))
