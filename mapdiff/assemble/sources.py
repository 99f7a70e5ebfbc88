"""The edits that were read from text as the report's changes, and as the includes that `impact` is to follow."""

from collections.abc import Iterator, Sequence

from mapdiff.age import OLD, Age
from mapdiff.assemble.breaking import Public
from mapdiff.assemble.declarations import as_change, cause_of, kinds_of
from mapdiff.assemble.selection import Selection, Worded, WordedEdits, causes_and_findings
from mapdiff.cpp.graph import SourceGraph
from mapdiff.cpp.sources import Sources
from mapdiff.cpp.suffixes import is_c
from mapdiff.declarations.model import Declaration
from mapdiff.diff.includes import CONDITION, IncludeDiff, is_included_otherwise, keeps_name
from mapdiff.diff.model import CHANGES, Altered, Edit
from mapdiff.doxygen.kinds import INCLUDE
from mapdiff.impact.graph import ChangedInclude
from mapdiff.inputs.revision import some
from mapdiff.options import CODE_KINDS, Options
from mapdiff.report import Report
from mapdiff.report.basics import WHEN, Ref
from mapdiff.report.changes import Cause, Finding, FoldedMember, Place
from mapdiff.report.maps import MapDiff


class EditWriter:
    def __init__(self, sources: Sources, public: Public) -> None:
        self._sources, self._public = sources, public

    def worded(self, edit: Edit) -> Worded:
        ends = [each for each in (edit.subject, edit.target) if each]
        if not edit.is_about_files:
            names = [name for end in ends for name in (end.full_name, end.path) if name]
            return Worded(self._placed(edit, as_change(edit)), kinds_of(edit), names)
        refs = [self._ref(edit.age, end) for end in ends]
        word = self._alteration if edit.change == "altered" else self._cause
        change = self._placed(edit, word(edit, refs[0], refs[-1])._replace(group=refs[0].text))
        names = [*(end.name for end in ends), *(ref.text for ref in refs)]
        is_declared = change.breaking or change.members
        return Worded(change, [INCLUDE.name, "declaration"] if is_declared else [INCLUDE.name], names)

    def _placed(self, edit: Edit, change: Cause | Finding) -> Cause | Finding:
        """Adds what is the same for files and declarations: where the edit is, what it holds, and whom it affects."""
        path, line = edit.edited_line or edit.place or (edit.subject.path, edit.subject.line)
        members = (each.subject for each in edit.members if not each.relation)
        return change._replace(
            place=Place(path, path),
            location=self._sources.locate(edit.age, path, line) if path else None,
            what=edit.subject.what,
            members=tuple(FoldedMember(each.full_name, each.text) for each in members),
            breaking=self._public.is_broken_by(edit),
            is_private=edit.relation != "includes" and self._public.is_unseen(edit),
        )

    def _ref(self, age: Age, file: Declaration) -> Ref:
        """With as many folders as tell the file from its namesakes. A renamed file keeps its old name."""
        if not file.path:
            return Ref(file.name, None, f"<{file.name}>")
        name, label = file.path.rpartition("/")[2], self._sources.short_name(self._sources.key(age, file.path))
        return Ref(name, None, label if label.endswith(f"/{name}") else name)

    def _cause(self, edit: Edit, file: Ref, target: Ref) -> Cause:
        """An include or a whole file that came or went."""
        if edit.target:
            target = _or_itself(edit, target)
            text = f"{file.text} {WHEN[edit.change]} includes {target.text}"
        else:
            text = f"{'new' if edit.new else 'deleted'} file {file.text}"
        cause = cause_of(edit, text, (edit.target and file, target), lambda each: self._ref(edit.age, each))
        is_conditional = edit.target and CONDITION in edit.target.parts
        return cause._replace(text=f"{cause.text} (conditional)", conditional=True) if is_conditional else cause

    def _alteration(self, edit: Edit, file: Ref, target: Ref) -> Finding:
        old, altered = self._ref(OLD, edit.old or edit.subject), edit.altered[0]
        if edit.target:
            text = f"{file.text} now includes {_or_itself(edit, target).text} {_how(altered)}"
        elif old.name == file.name:
            text = f"{altered.old} moved to {altered.new}"
        else:
            text = f"{old.text} was renamed to {file.text}"
        return Finding("altered", text, aspect="other" if edit.target else "renamed", old=old, new=file, noun="file")


def _or_itself(edit: Edit, header: Ref) -> Ref:
    return header._replace(text="itself") if edit.target and edit.target.path == edit.subject.path else header


def _how(altered: Altered) -> str:
    """What is new about an include that was there before."""
    part, old, new = altered
    if part != CONDITION:
        return f"with {new}" if new else f"without {old}"
    if old and new:
        return f"if {new} (before: if {old})"
    return "only conditionally" if new else "unconditionally"


def changed_includes(diff: IncludeDiff, edits: Sequence[Edit]) -> list[ChangedInclude]:
    """Each `cause` is the position of an edit, since the order of the report depends on what they cost."""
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
    """With each `cause` as an index into `Report.causes`."""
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
    """This comes last, since any stage may be the first to meet a file that cannot be read."""
    unreadable = sources.unreadable()
    unread = set(graph.unread()) - unreadable.keys()
    ends = [f"Not read, so chains of includes end there: {some(unread)}."] if unread else []
    return report._replace(
        maps=tuple(MapDiff(path, path, "error", file=path, error=cause) for path, cause in sorted(unreadable.items())),
        notes=(*sources.pair.notes, *report.notes, *ends),
        warnings=(*warnings, *report.warnings),
        entities=sum(is_c(path) and sources.is_reported(path) for path in sources.pair.new.paths()),
    )
