"""One revision's project: all kinds of evidence, best first. Nothing is read until it is asked for."""

import functools
from collections.abc import Iterable, Iterator, Sequence
from typing import TYPE_CHECKING, NamedTuple, TypeVar

from mapdiff.age import Age
from mapdiff.project.evidence import Evidence
from mapdiff.project.model import Belief, Dependencies, Details, Entity, Key

if TYPE_CHECKING:
    from mapdiff.cpp.code import Code

T = TypeVar("T")


def _first(answers: Iterable[T | None]) -> T | None:
    return next(filter(None, answers), None)


class Project:
    def __init__(self, evidence: Sequence[Evidence]) -> None:
        self.evidence = evidence
        self.details = functools.cache(self._details)

    def knows(self, relation: str) -> bool:
        return any(evidence.knows(relation) for evidence in self.evidence)

    def has_code(self) -> bool:
        return any(evidence.has_code() for evidence in self.evidence)

    def changed(self) -> Iterator[Entity]:
        return (entity for evidence in self.evidence for entity in evidence.changed())

    def files(self) -> Iterator[Entity]:
        return (file for evidence in self.evidence for file in evidence.files())

    def dependencies(self, source: Entity, relation: str) -> Dependencies | None:
        """By the first evidence that is certain, or else by the first that knows anything."""
        first = None
        for evidence in self.evidence:
            if (found := evidence.dependencies(source, relation)) and found.is_certain and not found.partial:
                return found
            first = first or found
        return first

    def _details(self, entity: Entity) -> Details:
        if entity.noun == "file":
            return Details((entity,))
        return _first(evidence.details(entity) for evidence in self.evidence) or Details()

    def scopes(self, function: Entity) -> Sequence[Key]:
        return _first(evidence.scopes(function) for evidence in self.evidence) or ()

    def description(self, entity: Entity) -> str | None:
        return next((found for each in self.evidence if (found := each.description(entity)) is not None), None)

    def code(self, file: Entity) -> "Code | None":
        return _first(evidence.code(file) for evidence in self.evidence)

    def path(self, file: Entity) -> str | None:
        """None where only the file's name is known."""
        return _first(evidence.path(file) for evidence in self.evidence)

    def label(self, file: Entity) -> str | None:
        return _first(evidence.label(file) for evidence in self.evidence)

    def page_path(self, entity: Entity) -> str | None:
        return _first(evidence.page_path(entity) for evidence in self.evidence)


class Found(NamedTuple):
    entity: Entity | None
    belief: Belief
    """That the entity exists in the revision in which it was looked for."""


class Projects:
    """The old and the new project."""

    def __init__(self, old: Sequence[Evidence], new: Sequence[Evidence]) -> None:
        """Both have the same kinds of evidence in the same order, so that like is compared with like."""
        self.old, self.new = self.sides = Project(old), Project(new)
        self._found: dict[tuple[Age, Key], Found] = {}

    def shows(self, relation: str) -> bool:
        return any(side.knows(relation) for side in self.sides)

    def shows_all(self, relation: str) -> bool:
        return all(any(each.covers_all and each.knows(relation) for each in side.evidence) for side in self.sides)

    def in_other(self, revision: Age, entity: Entity) -> Found:
        """Looks for one revision's entity in the other. The best evidence that can tell decides."""
        if (revision, entity.key) not in self._found:
            self._found[revision, entity.key] = self._look_up(revision, entity)
        return self._found[revision, entity.key]

    def _look_up(self, revision: Age, entity: Entity) -> Found:
        if entity.is_external or entity.is_unidentified:
            return Found(entity, Belief.LIKELY)
        for own, other in zip(self.sides[revision].evidence, self.sides[revision.other].evidence, strict=True):
            if found := other.find(entity):
                return Found(found, other.presence)
            if own.find(entity) and (belief := other.absence(entity)) < Belief.UNKNOWN:
                return Found(None, belief)
        return Found(None, Belief.UNKNOWN)
