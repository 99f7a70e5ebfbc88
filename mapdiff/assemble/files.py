"""The edits to files and their includes, as the report's causes and findings."""

from collections.abc import Callable

from mapdiff.age import OLD, Age
from mapdiff.declarations.model import Declaration
from mapdiff.diff.includes import CONDITION
from mapdiff.diff.model import Altered, Edit
from mapdiff.report.basics import Location, Ref
from mapdiff.report.changes import Cause, Finding, FoldedMember, Place

Locate = Callable[[Age, str, int | None], Location | None]


class FileWriter:
    def __init__(self, label: Callable[[Age, str], str], locate: Locate) -> None:
        """`label` gives as much of a path as tells the file from its namesakes."""
        self._label, self._locate = label, locate

    def ref(self, age: Age, file: Declaration) -> Ref:
        if not file.path:
            return Ref(file.name, None, f"<{file.name}>")
        return Ref(file.path.rpartition("/")[2], None, self._label(age, file.path))

    def change(self, edit: Edit) -> Cause | Finding:
        age = edit.age
        path, line = edit.place or (edit.subject.path, None)
        subject, place = self.ref(age, edit.subject), Place(path, path, None, None, None)
        if edit.change == "altered":
            change: Cause | Finding = self._alteration(edit, subject, place)
        elif edit.target:
            change = self._include(edit, subject, edit.target, place)
        else:
            change = self._whole_file(edit, subject, place)
        return change._replace(location=self._locate(age, path, line), group=subject.text, what="file")

    def _target(self, edit: Edit, target: Declaration) -> Ref:
        ref = self.ref(edit.age, target)
        return ref._replace(text="itself") if target.path == edit.subject.path else ref

    def _include(self, edit: Edit, subject: Ref, header: Declaration, place: Place) -> Cause:
        target, is_conditional = self._target(edit, header), CONDITION in header.parts
        text = f"{subject.text} {'now' if edit.change == 'added' else 'no longer'} includes {target.text}"
        cause = _cause(edit, subject, target, text, place)
        return cause._replace(text=cause.text + " (conditional)" * is_conditional, conditional=is_conditional)

    def _whole_file(self, edit: Edit, file: Ref, place: Place) -> Cause:
        cause = _cause(edit, None, file, f"{'new' if edit.new else 'deleted'} file {file.text}", place)
        headers = [each.target for each in edit.members if each.relation == "includes" and each.target]
        contents = [each.subject for each in edit.members if not each.relation]
        return cause._replace(
            brought=tuple(self.ref(edit.age, each) for each in headers),
            brought_relations=("includes",) * len(headers),
            members=tuple(FoldedMember(each.full_name, each.text) for each in contents),
        )

    def _alteration(self, edit: Edit, subject: Ref, place: Place) -> Finding:
        old = self.ref(OLD, edit.old or edit.subject)
        if not edit.target:
            is_moved = old.name == subject.name
            text = (
                "{} moved to {}".format(*edit.altered[0][1:])
                if is_moved
                else f"{old.text} was renamed to {subject.text}"
            )
            return Finding("altered", text, (), place, "renamed", old, subject, "file")
        text = f"{subject.text} now includes {self._target(edit, edit.target).text} {_how(edit.altered[0])}"
        return Finding("altered", text, (), place, "other", old, subject, "file")


def _how(altered: Altered) -> str:
    """What is new about an include that was there before."""
    part, old, new = altered
    if part != CONDITION:
        return f"with {new}" if new else f"without {old}"
    if old and new:
        return f"if {new} (before: if {old})"
    return "only conditionally" if new else "unconditionally"


def _cause(edit: Edit, source: Ref | None, target: Ref, text: str, place: Place) -> Cause:
    return Cause(
        "added" if edit.change == "added" else "removed",
        "includes",
        source,
        target,
        "proved" if edit.proved else "likely",
        text + " (likely)" * (not edit.proved),
        (),
        (),
        place,
    )
