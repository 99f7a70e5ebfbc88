"""The report on sources: its changes, its notes, and the includes that `impact` is to follow."""

from collections.abc import Iterator, Sequence

from mapdiff.age import NEW, OLD
from mapdiff.assemble.changes import write_changes
from mapdiff.assemble.selection import Selection, WordedEdits
from mapdiff.cpp.read import ReadSources
from mapdiff.cpp.sources import IncludeChange, Sources
from mapdiff.doxygen.kinds import FORWARD, INCLUDE
from mapdiff.edits.model import Edit
from mapdiff.impact.graph import ChangedInclude
from mapdiff.inputs.revision import some
from mapdiff.options import Options
from mapdiff.project.model import Entity
from mapdiff.project.suffixes import is_c
from mapdiff.report import Report
from mapdiff.report.basics import plural
from mapdiff.report.maps import MapDiff


class _IncludeEdits:
    """Finds the edit that accounts for an edge of the include graph. Edits go by their position."""

    def __init__(self, worded: WordedEdits) -> None:
        self._worded = worded
        self._of_edges: dict[tuple[str, str], int] = {}
        self._of_files: dict[str, int] = {}
        self._of_names: dict[str | None, int] = {}
        for at, edit in enumerate(worded.edits):
            if edit.relation == "includes" and edit.source:
                self._of_edges[self._key(edit, edit.source), self._key(edit, edit.target)] = at
            elif edit.relation == "includes" and edit.change != "altered":
                self._of_files[self._key(edit, edit.target)] = self._of_names[edit.target.name] = at

    def _key(self, edit: Edit, file: Entity) -> str:
        """As the include graphs name a file."""
        return f"<{file.name}>" if file.is_external else self._worded.counterparts.new_key(edit.revision, file.key).name

    def behind(self, edge: IncludeChange) -> int | None:
        """Where no line was edited, a new or deleted file of the header's name made it find another."""
        name = edge.target.strip("<>").rpartition("/")[2]
        found = (
            self._of_edges.get((edge.source, edge.target)),
            self._of_files.get(edge.source),
            self._of_names.get(name),
        )
        return next((at for at in found if at is not None), None)


def changed_includes(read: ReadSources, worded: WordedEdits) -> list[ChangedInclude]:
    """Each `cause` is the position of an edit, since the order of the report depends on what they cost."""
    edits, found = _IncludeEdits(worded), []
    for edge in read.edges:
        graph = read.graphs[NEW if edge.change == "added" else OLD]
        location = graph.location(edge.source, edge.target)
        found.append(ChangedInclude(*edge, edits.behind(edge), location, graph.is_reported(edge.source)))
    return found


def as_selected(changed: Sequence[ChangedInclude], worded: WordedEdits, options: Options) -> list[ChangedInclude]:
    """With each `cause` as an index into `Report.causes`."""
    is_asked_for = not options.kinds or INCLUDE.name in options.kinds

    def is_reported(include: ChangedInclude) -> bool:
        return include.is_reported and (is_asked_for if include.cause is None else include.cause in worded.positions)

    return [each._replace(cause=worded.causes.get(each.cause), is_reported=is_reported(each)) for each in changed]


def _notes(read: ReadSources, selection: Selection, options: Options) -> Iterator[str]:
    moves = (each for each in read.sources.moves if each.old.rpartition("/")[2] == each.new.rpartition("/")[2])
    if moved := [f"{each.old} → {each.new}" for each in moves if read.sources.is_reported(each.new)]:
        yield f"moved: {some(moved)}"
    for kind in (kind for kind in options.kinds if kind not in (each.name for each in FORWARD.values())):
        yield f"--build draws no {kind} graphs, so --kind {kind} shows nothing"
    if selection.ignored_edits:
        yield f"{plural(selection.ignored_edits, 'change')} left out by --ignore"


def assemble_sources(read: ReadSources, selection: Selection, options: Options) -> Report:
    return Report((), *write_changes(selection, {}), tuple(_notes(read, selection, options)), 0, 0, from_sources=True)


def with_what_was_read(report: Report, sources: Sources, warnings: Sequence[str]) -> Report:
    """This comes last, since any stage may be the first to meet a file that cannot be read."""
    unreadable = sorted(sources.unreadable().items())
    return report._replace(
        maps=tuple(MapDiff(path, path, "error", file=path, error=cause) for path, cause in unreadable),
        notes=(*sources.pair.notes, *report.notes, *sources.notes()),
        warnings=(*warnings, *report.warnings),
        entities=sum(is_c(path) and sources.is_reported(path) for path in sources.pair.new.paths()),
    )
