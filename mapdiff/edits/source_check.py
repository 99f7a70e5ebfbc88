"""The source outranks Doxygen: where both revisions' code is at hand, it confirms or refutes an edit."""

import enum
import re
from collections import Counter
from typing import TYPE_CHECKING

from mapdiff.age import Age
from mapdiff.edits.counterparts import Counterparts
from mapdiff.edits.model import Edit
from mapdiff.project import names
from mapdiff.project.model import Belief, Entity
from mapdiff.project.project import Project, Projects

if TYPE_CHECKING:
    from mapdiff.cpp.code import Code


class Verdict(enum.Enum):
    CONFIRMED = enum.auto()
    REFUTED = enum.auto()
    SILENT = enum.auto()


def code_of(project: Project, entity: Entity) -> tuple["Code | None", bool]:
    """The code that holds an entity's definition, and whether it is that alone rather than its whole file."""
    details = project.details(entity)
    code = project.code(details.files[0]) if details.files else None
    if not code or entity.noun == "file":
        return code, True
    if not details.line:  # A function may be only declared here.
        return code if entity.noun == "class" else None, False
    if details.last_line:
        block: Code | None = code.between(details.line, details.last_line)
    else:
        block = code.block(details.line) if names.is_c_like(details.files[0].name or "") else None
    # Doxygen can give the line of something else.
    name = names.unscoped(entity.name or "")
    if block and name.isidentifier() and not block.naming(name):
        block = None
    return block or code, bool(block)


def _text_of_file(project: Project, entity: Entity) -> str | None:
    code = project.code(project.details(entity).files[0])
    return code.text if code else None


def _lines_naming(code: "Code", name: str) -> Counter[str]:
    numbers = set(code.naming(name))
    return Counter(
        "".join(line.split()) for number, line in zip(code.numbers, code.lines, strict=True) if number in numbers
    )


def _uses(code: "Code", name: str) -> Counter[str]:
    """The ways in which the code names something, such as `name`, `name(`, `log.name` and `Log::name`."""
    found = re.findall(rf"(?<!\w)(?:\w++\s*(?:::|\.|->)\s*)?{re.escape(name)}(?!\w)(?:\s*\()?", code.without_strings())
    return Counter("".join(each.split()) for each in found)


class SourceCheck:
    def __init__(self, projects: Projects, counterparts: Counterparts) -> None:
        self._projects, self._counterparts = projects, counterparts

    def verdict(self, edit: Edit) -> Verdict:
        if edit.source:
            return self._of_dependency(edit, edit.source)
        if edit.aspect == "description":
            return Verdict.SILENT
        return self._of_entity(edit.revision, edit.target, edit.before)

    def _of_dependency(self, edit: Edit, source: Entity) -> Verdict:
        if edit.dependency and edit.dependency.line:
            return Verdict.CONFIRMED
        twin = self._counterparts.of(edit.revision, source)
        project, other = self._projects.sides[edit.revision], self._projects.sides[edit.revision.other]
        here, is_own = code_of(project, source)
        there, is_own_there = code_of(other, twin) if twin and here else (None, False)
        if not twin or not here or not there:
            return Verdict.SILENT
        # Old versions of Doxygen can be wrong about a function's first line, but not about the whole file.
        if _text_of_file(project, source) == _text_of_file(other, twin):
            return Verdict.REFUTED
        if is_own != is_own_there or edit.relation == "includes":
            return Verdict.SILENT
        verdict = self._by_definitions(edit, here, there) if is_own else Verdict.SILENT
        return Verdict.REFUTED if verdict is Verdict.SILENT and self._is_only_undocumented(edit, there) else verdict

    def _by_definitions(self, edit: Edit, here: "Code", there: "Code") -> Verdict:
        """`here` is the source's definition in the revision that has the dependency, and `there` in the other."""
        old, new = (there, here) if edit.revision else (here, there)
        if edit.relation == "inherits":  # The bases are all before the first brace.
            old, new = old.head(), new.head()
        is_same = "".join(self._counterparts.respelled(" ".join(old.lines)).split()) == new.text
        name = edit.values[1] or names.unscoped(edit.target.name or "")
        uses = _uses(here, name) if name.isidentifier() else Counter()  # An operator is called without its name.
        if uses - _uses(there, name):
            return Verdict.REFUTED if is_same else Verdict.CONFIRMED
        if edit.relation != "calls":
            # A class that does not name its base or member has it through an alias, which may have changed.
            return Verdict.REFUTED if is_same and uses else Verdict.SILENT
        # The same words call another function if the body now names its class. Otherwise Doxygen changed its mind.
        scope = names.unscoped((edit.target.name or "").removesuffix(name).rstrip(":."))
        new_receiver = uses and scope.isidentifier() and _uses(here, scope) - _uses(there, scope)
        return Verdict.SILENT if new_receiver or not (is_same or name.isidentifier()) else Verdict.REFUTED

    def _is_only_undocumented(self, edit: Edit, there: "Code") -> bool:
        """Whether the code has the target in both revisions, and only one of them documents it."""
        name = names.unscoped(edit.target.name or "")
        if not name or self._counterparts.of(edit.revision, edit.target) or not there.naming(name):
            return False
        return self._of_entity(edit.revision, edit.target) is Verdict.REFUTED

    def _of_entity(self, revision: Age, entity: Entity, before: Entity | None = None) -> Verdict:
        """Whether a line that names the entity is in this revision only."""
        project = self._projects.sides[revision]
        details, verdicts = project.details(entity), set()
        for file in details.files:
            if here := project.code(file):
                twin = before if entity.noun == "file" else self._counterparts.of(revision, file)
                line = details.line if file is details.files[0] else None
                if there := self._projects.sides[revision.other].code(twin) if twin else None:
                    verdicts.add(self._compare_lines(entity, here, there, line, is_altered=bool(before)))
                elif self._projects.in_other(revision, file).belief is Belief.NO:
                    verdicts.add(Verdict.CONFIRMED)
        return next((each for each in Verdict if each in verdicts), Verdict.SILENT)

    def _compare_lines(
        self, entity: Entity, here: "Code", there: "Code", line: int | None, *, is_altered: bool
    ) -> Verdict:
        if entity.noun == "file":
            return Verdict.CONFIRMED
        if here.text == there.text:
            return Verdict.REFUTED
        name = names.unscoped(entity.name or "")
        lines = _lines_naming(here, name) if name else Counter()
        gained = lines - _lines_naming(there, name)
        # Other lines may only use the name, so the definition's own decides where it is known.
        first = "".join(here.lines[here.numbers.index(line)].split()) if line in here.numbers else ""
        if first in gained or (gained and first not in lines):
            return Verdict.CONFIRMED
        # A signature or a scope can change in lines that lack the name.
        return Verdict.REFUTED if lines and not is_altered else Verdict.SILENT
