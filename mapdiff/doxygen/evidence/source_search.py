"""Looks for an edit that the docs show in the repository's sources: where it is, and when it was made."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from mapdiff.age import NEW, OLD
from mapdiff.cpp.code import Code, include_lines
from mapdiff.cpp.definitions import Definition
from mapdiff.doxygen.evidence.repository import CodeTree, RepositorySources
from mapdiff.doxygen.evidence.witness import Witnesses
from mapdiff.edits.find import Edited
from mapdiff.edits.model import Edit
from mapdiff.project.endings import may_name
from mapdiff.project.model import Dependency, Entity
from mapdiff.project.names import unscoped
from mapdiff.project.suffixes import is_c_like
from mapdiff.report.changes import InSource

_WORD = re.compile(r"\w+")
_COMPUTED_INCLUDE = re.compile(r"#include(?!_next)\w")


class Spot(NamedTuple):
    path: str
    line: int


def words(text: str) -> str:
    """So that a description is found however its comment is laid out."""
    return " ".join(_WORD.findall(text))


def _include_lines(code: Code, edit: Edit, dependency: Dependency, header: str | None) -> list[int] | None:
    """An external header goes by its spelling. One of the project may be spelled with any ending of its path."""
    target = dependency.target
    lines = [
        each.line
        for each in include_lines(code)
        if each.spelling in (target.name, dependency.spelling)
        or (not target.is_external and may_name(each.spelling, header or target.name or ""))
        if edit.change != "altered" or (() not in each.ways) == dependency.conditional
    ]
    return None if not lines and _COMPUTED_INCLUDE.search(code.text) else lines


def _has_new_signature(definition: Definition, edit: Edit) -> bool:
    old, new = (set(_WORD.findall(each)) for each in edit.values)
    head = set(_WORD.findall(definition.head))
    return new - old <= head and head.isdisjoint(old - new)


def _definition_lines(code: Code, path: str, edit: Edit, dependency: Dependency | None) -> list[int] | None:
    """The lines that define the subject or, given a dependency, those of its definition that name the target."""
    found = code.named(path, edit.subject.name or "")
    if not dependency:
        return [each.line for each in found if edit.aspect != "signature" or _has_new_signature(each, edit)]
    name, bodies = unscoped(dependency.target.name or ""), [each for each in found if each.body is not None]
    if not bodies or not name.isidentifier():
        return None
    return [line for each in bodies for line in code.between(each.first, each.last).naming(name)]


class SourceSearch:
    def __init__(self, edited: Edited, sources: RepositorySources, witnesses: Witnesses | None) -> None:
        self._projects, self._counterparts = edited.projects, edited.counterparts
        self._sources, self._witnesses = sources, witnesses

    def files(self, edit: Edit) -> list[Entity]:
        """The one that defines the subject comes first, also where the docs name only its header."""
        if edit.place or edit.part_of_map or edit.subject.is_external:
            return list(edit.place[:1]) if edit.place else []
        defining = (each.file for each in self._counterparts.places[edit.revision].of(edit.subject))
        return [*defining, *self._projects.sides[edit.revision].details(edit.subject).files]

    def paths(self, edit: Edit) -> list[str]:
        """The files in which the edit would be: as its own revision has them, and then as the other does."""
        revision, subject = edit.revision, edit.subject
        files = self.files(edit)
        twins = (
            ()
            if subject.noun == "file" and not edit.source
            else (self._counterparts.of(revision, each) for each in files)
        )
        found = [self._sources.path(revision, each) for each in files]
        found += (self._sources.path(revision.other, each) for each in twins if each)
        if subject.noun == "class" and not (files and (edit.source or edit.before)):
            found += self._defining(subject)
        return list(dict.fromkeys(filter(None, found)))

    def _defining(self, entity: Entity) -> list[str]:
        """The edited files that define a class. The docs name no file for one that only their hierarchy has."""
        witnesses, name = self._witnesses, entity.name
        if not witnesses or not name or entity.is_external:
            return []
        codes = ((path, tree.code(path)) for path in witnesses.naming(name) for tree in witnesses.trees)
        return list(dict.fromkeys(path for path, code in codes if code and code.named(path, name)))

    def spots(self, edit: Edit, dependency: Dependency | None, tree: CodeTree) -> list[Spot] | None:
        """Where a tree has what the edit adds, removes or alters. None if that cannot be told."""
        paths = self.paths(edit)
        if not paths or not edit.subject.name or (dependency and not dependency.target.name):
            return None
        by_path = {path: self._lines(edit, dependency, tree, path) for path in paths if tree.has(path)}
        if by_path and all(lines is None for lines in by_path.values()):
            return None
        return [Spot(path, line) for path, lines in by_path.items() for line in lines or ()]

    def _lines(self, edit: Edit, dependency: Dependency | None, tree: CodeTree, path: str) -> list[int] | None:
        if edit.subject.noun == "file" and not dependency:
            return [1]
        if not (code := tree.code(path)):
            return None
        if edit.subject.noun != "file":
            return _definition_lines(code, path, edit, dependency)
        if not dependency or not is_c_like(path):
            return None
        return _include_lines(code, edit, dependency, self._sources.path(edit.revision, dependency.target))

    def count(self, edit: Edit, tree: CodeTree | None) -> int | None:
        """How often a tree has what the edit is about."""
        if not tree or edit.aspect == "access" or (edit.aspect == "other" and not edit.dependency):
            return None
        if edit.aspect == "description":
            wanted = words(edit.values[NEW])
            return sum(words(tree.text(path) or "").count(wanted) for path in self.paths(edit)) if wanted else None
        spots = self.spots(edit, edit.dependency, tree)
        return None if spots is None else len(spots)

    def _is_made_between(self, edit: Edit, old: CodeTree | None, new: CodeTree | None) -> bool:
        before, after = self.count(edit, old), self.count(edit, new)
        if before is None or after is None:
            return False
        return after < before if edit.change == "removed" else after > before

    def confirms(self, edit: Edit) -> bool:
        """Whether the sources were edited so, in this range or since the old docs were built."""
        olds = self._sources.trees(OLD)
        return any(self._is_made_between(edit, old, self._sources.beside[NEW]) for old in olds)

    def standing(self, edit: Edit) -> InSource | None:
        """How the edit stands to the sources of the two compared revisions."""
        old, new = self._sources.beside
        if not old or not new:
            return None
        if not (paths := self.paths(edit)):
            files = self.files(edit) if edit.revision is NEW else ()
            return "absent" if files and self._witnesses and self._witnesses.is_uncommitted(files[0]) else None
        if self._is_made_between(edit, old, new):
            return "now"
        if self._are_up_to_date(paths):
            return "now" if any(old.differs(new, path) for path in paths) else None
        if self.confirms(edit):
            return "earlier"
        count = self.count(edit, new)
        # Only an include or a file is sure to be found if it is there. A macro can make a class or a call.
        if count is None or edit.subject.noun != "file" or edit.aspect == "description":
            return self._standing_of_code(edit, count)
        return "earlier" if bool(count) == (edit.change != "removed") else "absent"

    def _standing_of_code(self, edit: Edit, count: int | None) -> InSource | None:
        if count is None or edit.change == "removed":
            return None
        if count:
            return "earlier"
        return "absent" if any(self.count(edit, each) for each in self._sources.trees(NEW)) else None

    def _are_up_to_date(self, paths: Sequence[str]) -> bool:
        """Whether the docs of these files were built from the compared sources themselves, in both revisions."""
        if not self._witnesses or not self._witnesses.all_speak_for(paths):
            return False
        pairs = zip(self._witnesses.trees, self._sources.beside, strict=True)
        return not any(not beside or witness.differs(beside, path) for witness, beside in pairs for path in paths)
