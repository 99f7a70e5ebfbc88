"""The report on sources: its changes and notes, and the includes that `impact` is to follow."""

from collections.abc import Iterator, Sequence

from mapdiff.assemble.selection import Selection, WordedEdits, causes_and_findings
from mapdiff.cpp.graph import SourceGraph
from mapdiff.cpp.sources import Sources
from mapdiff.cpp.suffixes import is_c
from mapdiff.diff.includes import IncludeDiff, is_included_otherwise, keeps_name
from mapdiff.diff.model import CHANGES, Edit
from mapdiff.doxygen.kinds import INCLUDE
from mapdiff.impact.graph import ChangedInclude
from mapdiff.inputs.revision import some
from mapdiff.options import CODE_KINDS, Options
from mapdiff.report import Report
from mapdiff.report.maps import MapDiff


def changed_includes(diff: IncludeDiff, edits: Sequence[Edit]) -> list[ChangedInclude]:
    """Ties each changed include to its edit, by position, since the order of the report depends on what they cost."""
    key, found = diff.sources.key, []
    of_edges, of_files, of_names = {}, {}, {}
    for at, edit in enumerate(edits):
        path = edit.subject.path
        if edit.relation == "includes" and edit.target:
            of_edges[key(edit.age, path), key(edit.age, edit.target.path) or f"<{edit.target.name}>"] = at
        elif edit.subject.what == "file" and edit.change != "altered":
            of_files[key(edit.age, path)] = of_names[path.rpartition("/")[2]] = at
    for age, file, header in diff.edges:
        # Where no line was edited, a new or deleted file of the header's name made the include find another.
        namesake, graph = of_names.get(header.strip("<>").rpartition("/")[2]), diff.graphs[age]
        cause, location = of_edges.get((file, header), of_files.get(file, namesake)), graph.location(file, header)
        found.append(ChangedInclude(CHANGES[age], file, header, cause, location, graph.is_reported(file)))
    return found


def as_selected(changed: Sequence[ChangedInclude], worded: WordedEdits, options: Options) -> list[ChangedInclude]:
    """Makes each `cause` an index into `Report.causes`, and marks the includes that the report leaves out."""
    is_asked_for = not options.kinds or INCLUDE.name in options.kinds

    def is_reported(include: ChangedInclude) -> bool:
        return include.is_reported and is_asked_for and (include.cause is None or include.cause in worded.positions)

    return [each._replace(cause=worded.causes.get(each.cause), is_reported=is_reported(each)) for each in changed]


def _notes(sources: Sources, options: Options) -> Iterator[str]:
    moves = ((old, new) for old, new, _ in sources.moves if keeps_name(old, new) and sources.is_reported(new))
    if moved := [f"{old} → {new}" for old, new in moves if not is_included_otherwise(old, new)]:
        yield f"moved: {some(moved)}"
    for kind in (kind for kind in options.kinds if kind not in (INCLUDE.name, *CODE_KINDS)):
        yield f"--build draws no {kind} graphs, so --kind {kind} shows nothing"


def assemble_sources(sources: Sources, selection: Selection, options: Options) -> Report:
    causes, findings = causes_and_findings(line.change for line in selection.lines)
    return Report((), causes, findings, (*_notes(sources, options), *selection.notes), from_sources=True)


def with_what_was_read(report: Report, sources: Sources, graph: SourceGraph, warnings: Sequence[str]) -> Report:
    """Adds the files that could not be read. This comes last, since any stage may be the first to meet one."""
    unreadable = sources.unreadable()
    unread = set(graph.unread()) - unreadable.keys()
    ends = [f"Not read, so chains of includes end there: {some(unread)}."] if unread else []
    return report._replace(
        maps=tuple(MapDiff(path, path, "error", file=path, error=cause) for path, cause in sorted(unreadable.items())),
        notes=(*sources.pair.notes, *report.notes, *ends),
        warnings=(*warnings, *report.warnings),
        entities=sum(is_c(path) and sources.is_reported(path) for path in sources.pair.new.paths()),
    )
