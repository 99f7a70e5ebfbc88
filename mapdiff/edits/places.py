"""Finds a class or function in the code of its revision."""

import functools
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

from mapdiff.cpp.code import Code
from mapdiff.cpp.definitions import Definition, bare_name, scope_of
from mapdiff.cpp.signatures import parameter_list, parameter_types
from mapdiff.project.model import Dependency, Details, Entity
from mapdiff.project.project import Project


class Place(NamedTuple):
    file: Entity
    code: Code
    definition: Definition

    def members(self) -> Code:
        """A class's lines, less those that only its methods have."""
        own = self.definition
        inner = (each for found in self.code.definitions(self.file.name or "").values() for each in found)
        methods = [each for each in inner if each.kind == "function" and own.start < each.start < own.end]
        methods = [each for each in methods if each.body or not each.name.isupper()]  # Not `a GUARDED_BY(mutex);`.
        skipped = {line for each in methods for line in range(each.first, each.last + 1)} - {own.line, own.last}
        block = self.code.between(own.first, own.last)
        kept = [at for at, number in enumerate(block.numbers) if number not in skipped]
        return Code([block.numbers[at] for at in kept], [block.lines[at] for at in kept])


def _named(files: Iterable[Entity], project: Project, entity: Entity) -> list[Place]:
    codes = ((file, code) for file in files if (code := project.code(file)))
    found = [Place(file, code, each) for file, code in codes for each in code.named(file.name or "", entity.name or "")]
    return _in_scope(found, entity)


def _in_scope(places: Sequence[Place], entity: Entity) -> list[Place]:
    scope = scope_of(entity.name or "")
    fitting = [each for each in places if each.definition.kind == entity.noun and each.definition.may_be_in(scope)]
    return [each for each in fitting if list(each.definition.scope[-1:]) == scope[-1:]] or fitting


def _own_overload(places: list[Place], details: Details) -> list[Place]:
    """By its line, or else by its signature. All of them, if neither tells."""
    if len(places) < 2:
        return places
    line = details.line or 0
    at_line = [each for each in places if each.definition.first <= line <= each.definition.last]
    at_line = [each for each in at_line if details.files and each.file == details.files[0]]
    if at_line and (at_line[0].definition.kind == "class" or at_line[0].definition.is_macro):
        return at_line[-1:]
    written = parameter_list(details.signature)
    for wanted in parameter_types(written), *(each.definition.overload for each in at_line[-1:]):
        if found := [each for each in places if each.definition.overload == wanted]:
            return found
    return places


def places_of(project: Project, entity: Entity) -> list[Place]:
    """Its definitions and declarations in the files that the evidence names for it, definitions first."""
    if entity.noun not in ("class", "function") or entity.is_external or not entity.name:
        return []
    details = project.details(entity)
    found = _own_overload(_named(details.files, project, entity), details)
    return sorted(found, key=lambda each: each.definition.body is None)


def line_in_code(project: Project, subject: Entity, dependency: Dependency | None) -> int | None:
    """The line of the subject's definition that names the target, or else the line of its own name."""
    details = project.details(subject)
    place = next((each for each in places_of(project, subject) if each.file == details.files[0]), None)
    if not place or not dependency or not dependency.target.name:
        return details.line or (place.definition.line if place else None)
    own, name = place.definition, bare_name(dependency.target.name)
    block = place.members() if own.kind == "class" else place.code.between(own.line, own.last)
    lines = block.naming(name)
    calls = [line for line in lines if f"{name}(" in block.between(line, line).text and line != own.line]
    return next(iter(calls if own.kind == "function" and calls else lines), details.line or own.line)


class Places:
    """Those of one revision. It also looks in the changed files, since docs may name only a function's header."""

    def __init__(self, project: Project, files_by_twin: Callable[[Entity], Iterable[Entity]]) -> None:
        """`files_by_twin` gives the files that have the entity's definition in the other revision."""
        self.project, self._files_by_twin = project, files_by_twin
        self.of, self.by_own_evidence = functools.cache(self._of), functools.cache(self._by_own_evidence)

    @functools.cached_property
    def in_changed_files(self) -> dict[str, list[Place]]:
        """By bare name."""
        found: dict[str, list[Place]] = defaultdict(list)
        for file in {file.key: file for each in self.project.evidence for file in each.changed_code()}.values():
            if code := self.project.code(file):
                for name, definitions in code.definitions(file.name or "").items():
                    found[name] += (Place(file, code, each) for each in definitions)
        return found

    def _by_own_evidence(self, entity: Entity) -> list[Place]:
        found = places_of(self.project, entity)
        return self._with_body(entity, found, lambda name: _in_scope(self.in_changed_files.get(name, ()), entity))

    def _of(self, entity: Entity) -> list[Place]:
        """Its definitions and declarations, definitions first."""
        found = self.by_own_evidence(entity)
        return self._with_body(entity, found, lambda _: _named(self._files_by_twin(entity), self.project, entity))

    @staticmethod
    def _with_body(entity: Entity, found: list[Place], look_for: Callable[[str], Iterable[Place]]) -> list[Place]:
        """Adds a definition from elsewhere to mere declarations, if just one file has any."""
        if any(each.definition.body for each in found) or entity.is_external or not entity.name:
            return found
        defined = [each for each in look_for(bare_name(entity.name)) if each.definition.body]
        keys = {each.definition.overload for each in found}
        defined = [each for each in defined if not keys or each.definition.overload in keys]
        return defined + found if len({each.file.key for each in defined}) == 1 else found

    def namesakes(self, name: str, files: Iterable[Entity]) -> list[Place]:
        """All of this bare name, in these files and the changed ones."""
        found = list(self.in_changed_files.get(name, ()))
        searched = {each.file.key for each in found}
        for file in files:
            if file.key not in searched and (code := self.project.code(file)):
                found += (Place(file, code, each) for each in code.definitions(file.name or "").get(name, ()))
        return found

    def body(self, function: Entity) -> str | None:
        """Where it is not found by its braces, as in Fortran, the lines that the evidence gives for it."""
        if bodies := [each.definition.body for each in self.of(function) if each.definition.body]:
            return "\n".join(bodies)
        details = self.project.details(function)
        code = self.project.code(details.files[0]) if details.line and details.last_line else None
        return "\n".join(code.between(details.line or 0, details.last_line or 0).lines) if code else None
