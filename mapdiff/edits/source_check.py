"""The source outranks Doxygen: a claim must show in the text of its own definition."""

import re

from mapdiff.cpp.definitions import bare_name
from mapdiff.edits.counterparts import Counterparts
from mapdiff.edits.dependency_check import DependencyCheck
from mapdiff.edits.entity_check import EntityCheck
from mapdiff.edits.model import Edit
from mapdiff.edits.verdict import Verdict
from mapdiff.project.suffixes import is_c_like

_MADE_UP = re.compile(r"__LINE__|__COUNTER__|__unnamed|@\d")


class SourceCheck:
    def __init__(self, counterparts: Counterparts, *, has_all_code: bool) -> None:
        """With all the code at hand, what it does not show is left out, since a miss costs less than a false line."""
        self._has_all_code, self._places = has_all_code, counterparts.places
        self._dependencies = DependencyCheck(counterparts, only_calls=has_all_code)
        self._entities = EntityCheck(counterparts)

    def verdict(self, edit: Edit) -> Verdict:
        if any(_MADE_UP.search(each.name or "") for each in (edit.subject, edit.target) if each.noun != "file"):
            return Verdict.REFUTED
        if self._has_all_code and edit.subject.noun == "function" and not self._is_written(edit):
            return Verdict.REFUTED
        verdict = self._by_text(edit)
        is_unseen_call = verdict is Verdict.SILENT and self._has_all_code and edit.relation == "calls" and edit.source
        return Verdict.REFUTED if is_unseen_call else verdict

    def _by_text(self, edit: Edit) -> Verdict:
        if (edit.dependency and edit.dependency.line) or edit.place:
            return Verdict.CONFIRMED
        if edit.source:
            return self._dependencies.verdict(edit, edit.source)
        if edit.aspect == "description":
            return Verdict.SILENT
        if edit.aspect == "signature" and edit.before:
            return self._entities.of_signature(edit.before, edit.target)
        return self._entities.of_entity(edit.revision, edit.target, is_altered=bool(edit.before))

    def _is_written(self, edit: Edit) -> bool:
        """A macro can make a class, but a function that only Doxygen sees is mostly a variable or a slip."""
        places, function = self._places[edit.revision], edit.subject
        if places.of(function) or not all(
            is_c_like(each.name or "") for each in places.project.details(function).files
        ):
            return True
        name = bare_name(function.name or "").partition(":")[0]  # Objective-C has a colon for each parameter.
        return name in (places.body(function) or "").partition("{")[0]

    def with_shown_calls(self, edit: Edit) -> Edit:
        """A new or deleted function, with only the calls that its body has."""
        if edit.target.noun != "function" or not edit.own:
            return edit
        check, age, function = self._dependencies, edit.revision, edit.target
        shown = (each for each in edit.own if check.calls_in(age, function, each[1].target, age))
        return edit._replace(
            own=tuple(each for each in shown if not check.crosses_languages(age, function, each[1].target))
        )
