"""Holds a call, a base or a member against the text of its own function or class, in both revisions."""

import re
from collections import Counter

from mapdiff.age import NEW, Age
from mapdiff.cpp.definitions import bare_name, scope_of
from mapdiff.cpp.mentions import Mention, calls, mentions, variables
from mapdiff.edits.counterparts import Counterparts
from mapdiff.edits.model import Edit
from mapdiff.edits.verdict import Verdict
from mapdiff.project.model import Entity
from mapdiff.project.suffixes import is_c_like

_USING = re.compile(r"\busing\s[^;=]*;")


class DependencyCheck:
    def __init__(self, counterparts: Counterparts, *, only_calls: bool) -> None:
        """Doxygen takes any mention of a function for a call. With `only_calls`, it needs brackets."""
        self._counterparts, self._places, self._only_calls = counterparts, counterparts.places, only_calls

    def verdict(self, edit: Edit, source: Entity) -> Verdict:
        """`source` is of the revision that has the dependency, which is called `here`, and the other `there`."""
        if not (twin := self._counterparts.of(edit.revision, source)):
            return Verdict.SILENT
        if edit.relation != "includes" and self.crosses_languages(edit.revision, source, edit.target):
            return Verdict.REFUTED
        here, there = self._file_code(edit.revision, source), self._file_code(edit.revision.other, twin)
        if here and here == there:
            return Verdict.REFUTED
        if edit.relation == "calls":
            return self._of_call(edit, source, twin)
        if edit.relation not in ("inherits", "uses"):
            return Verdict.SILENT
        return self._of_class(edit, source, twin, same_usings=_USING.findall(here) == _USING.findall(there))

    def _file_code(self, revision: Age, entity: Entity) -> str:
        """Of the file that defines it. Empty if that is not known."""
        places, project = self._places[revision], self._places[revision].project
        if defined := [each for each in places.of(entity) if each.definition.body]:
            return defined[0].code.words
        details = project.details(entity)
        code = project.code(details.files[0]) if details.files and (details.line or entity.noun != "function") else None
        return code.words if code else ""

    def _is_c(self, revision: Age, entity: Entity) -> bool | None:
        files = self._places[revision].project.details(entity).files
        return is_c_like(files[0].name or "") if files else None

    def crosses_languages(self, revision: Age, source: Entity, target: Entity) -> bool:
        """Doxygen can take a name in a script for the C++ function of that name."""
        return {self._is_c(revision, source), self._is_c(revision, target)} == {True, False}

    def calls_in(self, revision: Age, function: Entity, callee: Entity, callee_revision: Age) -> Counter[Mention]:
        """The ways in which a function's body names another."""
        places, name = self._places[revision], bare_name(callee.name or "")
        body = places.body(function) or ""
        if not places.of(function) and not (self._is_c(revision, function) and "[" not in body):
            return mentions(body.lower(), name.lower())  # Fortran knows no case, and Objective-C no brackets.
        found = calls(body, name) if self._only_calls else mentions(body, name)
        if self._only_calls and self._is_free_c_function(callee_revision, callee):
            found = Counter({each: count for each, count in found.items() if each.sign in ("", "::")})
        heads = "".join(each.definition.parameters for each in places.of(function)[:1])
        if any(not each.sign for each in found) and name in variables(heads + body):
            found = Counter({each: count for each, count in found.items() if each.sign})
        return found

    def _is_free_c_function(self, revision: Age, function: Entity) -> bool:
        return bool(self._is_c(revision, function)) and not self._places[revision].project.details(function).owner

    def _of_call(self, edit: Edit, source: Entity, twin: Entity) -> Verdict:
        revision, target = edit.revision, edit.target
        bodies = self._places[revision].body(source), self._places[revision.other].body(twin)
        if bodies[0] is None or bodies[1] is None:
            return Verdict.SILENT
        if self._reads_the_same(revision, bodies[0], bodies[1]):
            return Verdict.REFUTED
        if not bare_name(target.name or "").removeprefix("~").isidentifier():
            return Verdict.SILENT  # An operator is called without its name.
        here = self.calls_in(revision, source, target, revision)
        there = self.calls_in(revision.other, twin, target, revision)
        if here.keys() - there.keys() and here.total() > there.total():
            return Verdict.CONFIRMED
        # The same name may now mean a function of another class. Otherwise Doxygen only changed its mind.
        scope = "".join(scope_of(target.name or "")[-1:])
        texts = (self._text(each, entity) for each, entity in ((revision, source), (revision.other, twin)))
        names_scope = next(texts).count(scope) > next(texts).count(scope)
        is_redirected = here and (here.keys() - there.keys() or names_scope) and self._has_namesake(edit, twin)
        return Verdict.CONFIRMED if is_redirected else Verdict.REFUTED

    def _text(self, revision: Age, entity: Entity) -> str:
        return " ".join(f"{each.definition.head}{each.definition.body}" for each in self._places[revision].of(entity))

    def _reads_the_same(self, revision: Age, here: str, there: str) -> bool:
        old, new = (there, here) if revision is NEW else (here, there)
        return "".join(self._counterparts.respelled(old).split()) == "".join(new.split())

    def _has_namesake(self, edit: Edit, twin: Entity) -> bool:
        """Whether the other revision depends on something of the target's name in another scope."""
        name = edit.target.name or ""
        found = self._places[edit.revision.other].project.dependencies(twin, edit.relation)
        others = [each.target.name or "" for each in found.listed] if found else []
        return name not in others and any(
            bare_name(each) == bare_name(name) and scope_of(each) and scope_of(name) for each in others
        )

    def _class_text(self, revision: Age, entity: Entity, relation: str) -> str | None:
        """The part of the class that can hold the dependency."""
        places = self._places[revision].of(entity)
        if relation == "inherits":
            return " ".join(each.definition.head for each in places) if places else None
        return " ".join(each.members().without_strings().partition("{")[2] for each in places) if places else None

    def _of_class(self, edit: Edit, source: Entity, twin: Entity, *, same_usings: bool) -> Verdict:
        here = self._class_text(edit.revision, source, edit.relation)
        there = self._class_text(edit.revision.other, twin, edit.relation)
        if here is None or there is None:
            return Verdict.SILENT
        is_same = self._reads_the_same(edit.revision, here, there)
        if edit.aspect == "access":
            return Verdict.REFUTED if is_same else Verdict.CONFIRMED
        if not edit.target.name:
            return Verdict.REFUTED if is_same else Verdict.SILENT
        name = bare_name(edit.target.name)
        if not (named := mentions(here, name)):
            return Verdict.SILENT  # It has the class through an alias, which may have changed.
        if is_same:
            return Verdict.SILENT if not same_usings and self._has_namesake(edit, twin) else Verdict.REFUTED
        if named.total() > mentions(there, name).total():
            return Verdict.CONFIRMED
        has_arguments = edit.dependency and edit.dependency.arguments != "" and edit.relation == "inherits"
        return Verdict.SILENT if has_arguments or self._has_namesake(edit, twin) else Verdict.REFUTED
