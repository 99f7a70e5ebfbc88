"""The report on sources: its changes, its notes, and the includes that `impact` is to follow."""

from collections.abc import Iterator, Sequence

from mapdiff.age import NEW, OLD, Age
from mapdiff.assemble.breaking import Public
from mapdiff.assemble.files import FileWriter
from mapdiff.assemble.selection import Selection, Worded, WordedEdits, causes_and_findings
from mapdiff.cpp.sources import IncludeChange, Sources
from mapdiff.cpp.suffixes import is_c
from mapdiff.diff.includes import is_included_otherwise
from mapdiff.diff.model import Edit
from mapdiff.doxygen.kinds import INCLUDE
from mapdiff.impact.graph import ChangedInclude
from mapdiff.inputs.revision import some
from mapdiff.options import CODE_KINDS, Options
from mapdiff.report import Report
from mapdiff.report.basics import Location, plural
from mapdiff.report.maps import MapDiff


class EditWriter:
    """Words the edits that were read from text."""

    def __init__(self, sources: Sources, public: Public) -> None:
        self._sources, self._public, self._files = sources, public, FileWriter(self.label, self.locate)

    def label(self, age: Age, path: str) -> str:
        """A file's name, with as many folders as tell it from its namesakes. A renamed file keeps its old name."""
        name, label = path.rpartition("/")[2], self._sources.short_name(self._sources.graphs[age].key(path))
        return label if label.endswith(f"/{name}") else name

    def locate(self, age: Age, path: str, line: int | None) -> Location | None:
        prefix = self._sources.pair.prefixes[age]
        return Location((prefix or "") + path, line, prefix is not None)

    def worded(self, edit: Edit) -> Worded:
        ends = [each for each in (edit.subject, edit.target) if each]
        if edit.is_about_files:
            names = [name for end in ends for name in (end.name, self._files.ref(edit.age, end).text)]
            change = self._files.change(edit)._replace(breaking=self._public.is_broken_by(edit))
            change = change._replace(is_private=not edit.relation and self._public.is_unseen(edit))
            is_declared = any(not each.relation for each in edit.members) or bool(change.breaking)
            return Worded(change, [INCLUDE.name, *["declaration"] * is_declared], names)
        from mapdiff.assemble.declarations import as_change, kinds_of

        names = [name for end in ends for name in (end.full_name, end.path) if name]
        return Worded(as_change(edit, self.locate, self._public), kinds_of(edit), names)


class _IncludeEdits:
    """Finds the edit that accounts for an edge of the include graph. Edits go by their position."""

    def __init__(self, sources: Sources, edits: Sequence[Edit]) -> None:
        self._of_edges: dict[tuple[str, str], int] = {}
        self._of_files: dict[str, int] = {}
        self._of_names: dict[str, int] = {}
        for at, edit in enumerate(edits):
            key, path = sources.graphs[edit.age].key, edit.subject.path
            if edit.relation == "includes" and edit.target:
                self._of_edges[key(path), key(edit.target.path) or f"<{edit.target.name}>"] = at
            elif edit.subject.what == "file" and edit.change != "altered":
                self._of_files[key(path)] = self._of_names[path.rpartition("/")[2]] = at

    def behind(self, edge: IncludeChange) -> int | None:
        """Where no line was edited, a new or deleted file of the header's name made it find another."""
        name = edge.target.strip("<>").rpartition("/")[2]
        found = (
            self._of_edges.get((edge.source, edge.target)),
            self._of_files.get(edge.source),
            self._of_names.get(name),
        )
        return next((at for at in found if at is not None), None)


def changed_includes(sources: Sources, edits: Sequence[Edit]) -> list[ChangedInclude]:
    """Each `cause` is the position of an edit, since the order of the report depends on what they cost."""
    index, found = _IncludeEdits(sources, edits), []
    for edge in sources.changed_edges:
        graph = sources.graphs[NEW if edge.change == "added" else OLD]
        location = graph.location(edge.source, edge.target)
        found.append(ChangedInclude(*edge, index.behind(edge), location, graph.is_reported(edge.source)))
    return found


def as_selected(changed: Sequence[ChangedInclude], worded: WordedEdits, options: Options) -> list[ChangedInclude]:
    """With each `cause` as an index into `Report.causes`."""
    is_asked_for = not options.kinds or INCLUDE.name in options.kinds

    def is_reported(include: ChangedInclude) -> bool:
        return include.is_reported and is_asked_for and (include.cause is None or include.cause in worded.positions)

    return [each._replace(cause=worded.causes.get(each.cause), is_reported=is_reported(each)) for each in changed]


def _notes(sources: Sources, selection: Selection, options: Options) -> Iterator[str]:
    moves = (each for each in sources.moves if each.old.rpartition("/")[2] == each.new.rpartition("/")[2])
    if moved := [
        f"{each.old} → {each.new}"
        for each in moves
        if sources.is_reported(each.new) and not is_included_otherwise(each.old, each.new)
    ]:
        yield f"moved: {some(moved)}"
    for kind in (kind for kind in options.kinds if kind not in (INCLUDE.name, *CODE_KINDS)):
        yield f"--build draws no {kind} graphs, so --kind {kind} shows nothing"
    if selection.ignored_edits:
        yield f"{plural(selection.ignored_edits, 'change')} left out by --ignore"


def assemble_sources(sources: Sources, selection: Selection, options: Options) -> Report:
    causes, findings = causes_and_findings(line.change for line in selection.lines)
    return Report((), causes, findings, tuple(_notes(sources, selection, options)), from_sources=True)


def with_what_was_read(report: Report, sources: Sources, warnings: Sequence[str]) -> Report:
    """This comes last, since any stage may be the first to meet a file that cannot be read."""
    unreadable = sorted(sources.unreadable().items())
    return report._replace(
        maps=tuple(MapDiff(path, path, "error", file=path, error=cause) for path, cause in unreadable),
        notes=(*sources.pair.notes, *report.notes, *sources.notes()),
        warnings=(*warnings, *report.warnings),
        entities=sum(is_c(path) and sources.is_reported(path) for path in sources.pair.new.paths()),
    )
