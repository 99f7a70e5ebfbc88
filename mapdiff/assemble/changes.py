"""The edits that Doxygen's output shows, as the report's causes and findings."""

from mapdiff.age import NEW, OLD
from mapdiff.assemble.locations import Locator
from mapdiff.assemble.selection import Worded
from mapdiff.assemble.wording import Wording
from mapdiff.doxygen.kinds import FORWARD
from mapdiff.edits.find import Edited
from mapdiff.edits.model import Edit
from mapdiff.report.changes import Cause, Finding, Place


class ChangeWriter:
    def __init__(self, edited: Edited, words: Wording, locator: Locator) -> None:
        self._edited, self._words, self._locator = edited, words, locator

    def worded(self, at: int) -> Worded:
        edit = self._edited.edits[at]
        change = self._finding(edit) if edit.change == "altered" or edit.part_of_map else self._cause(edit)
        change = change._replace(
            location=self._locator.locate(edit, edit.dependency),
            group=self._group(edit),
            details=self._words.details(at),
            in_source=self._locator.in_source(edit),
        )
        ends = [each for each in (edit.source, edit.target) if each]
        project, names = self._edited.projects.sides[edit.revision], []
        for end in ends:
            if end.name:
                files = () if end.is_external else project.details(end).files[:1]
                names += [end.name, self._words.ref(edit.revision, end).text]
                names += (project.path(file) or file.name or "" for file in files)
        kinds = [FORWARD[edit.relation].name] if edit.relation in FORWARD else []
        if edit.part_of_map:
            return Worded(change, kinds, names, map_file=None if edit.part_of_map == "all" else edit.file)
        return Worded(change, kinds, names, tuple(end.link.href for end in ends if end.link))

    def _cause(self, edit: Edit) -> Cause:
        words, revision = self._words, edit.revision
        return Cause(
            "added" if revision else "removed",
            edit.relation,
            edit.source and words.ref(revision, edit.source),
            words.target(edit),
            "proved" if edit.proved else "likely",
            words.sentence(edit),
            (),
            tuple(words.dependency(revision, each) for _, each in edit.own),
            Place(edit.file, edit.file, None, None, None),
            conditional=bool(edit.dependency and edit.dependency.conditional),
            brought_relations=tuple(relation for relation, _ in edit.own),
        )

    def _finding(self, edit: Edit) -> Finding:
        new = self._words.ref(NEW, edit.subject) if edit.change == "altered" else None
        return Finding(
            edit.change,
            self._words.sentence(edit),
            (),
            Place(edit.file, edit.file, None, None, None),
            edit.aspect,
            self._words.ref(OLD, edit.before) if edit.before else new,
            new,
            edit.subject.noun,
            proved=edit.proved,
            values=edit.values if edit.aspect in ("signature", "description") else None,
        )

    def _group(self, edit: Edit) -> str:
        """A function goes with its class, or else with its file."""
        subject = edit.subject
        if subject.noun == "function":
            details = self._edited.projects.sides[edit.revision].details(subject)
            subject = details.owner or next(iter(details.files), subject)
        return self._words.ref(edit.revision, subject).text
