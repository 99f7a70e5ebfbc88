"""Which entity of the new revision is which of the old, where the key alone does not tell."""

import functools
import os
import re
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterator
from itertools import product
from typing import TYPE_CHECKING

from mapdiff.age import AGES, NEW, OLD, Age
from mapdiff.project import names
from mapdiff.project.model import RELATIONS, Belief, Entity, Key, Twins
from mapdiff.project.project import Projects

if TYPE_CHECKING:
    from mapdiff.edits.places import Places

_MOST_NAMESAKES = 40


def base_name(entity: Entity) -> str:
    name = entity.name or ""
    return name.rpartition("/")[2] if entity.noun == "file" else names.unscoped(name)


def _is_anonymous(entity: Entity) -> bool:
    return entity.noun == "class" and names.is_anonymous(entity.name or "")


def _shared_ending(first: str, second: str) -> int:
    return len(os.path.commonprefix([first.split("/")[::-1], second.split("/")[::-1]]))


class Counterparts:
    def __init__(self, projects: Projects) -> None:
        self._projects = projects
        # Pages without calls are not about functions, and a list of every new one would bury the rest. XML has all.
        nouns = {"file", "class", "group", *["function"] * (projects.shows("calls") or projects.shows_all("uses"))}
        self.changed: list[dict[Key, Entity]] = [
            {each.key: each for each in side.changed() if each.noun in nouns and not _is_anonymous(each)}
            for side in projects.sides
        ]
        """For each revision, the entities of which some evidence differs."""
        self.pairs: list[Twins] = []
        """Those whose key changed."""
        self._twins: list[dict[Key, Entity]] = [{}, {}]
        self._new_names: dict[str, str] = {}
        self._replaced: set[Key] = set()
        """The keys that stand for two files, as when a file moves and another takes its place."""
        self.knows_all_moves = any(each.covers_all and each.moves() is not None for each in projects.new.evidence)
        moves = [pair for each in projects.new.evidence for pair in each.moves() or ()]
        self.moves = [pair for pair in moves if self.knows_all_moves or base_name(pair[OLD]) == base_name(pair[NEW])]
        """The files that are known to be moved or renamed."""
        self.similar_files = [pair for pair in moves if pair not in self.moves] if not self.knows_all_moves else []
        """These have much the same content, and so are renames unless their users say otherwise."""
        self._replaced.update(old.key for old, new in self._files_on_both_sides() if self._are_strangers(old, new))
        for old, new in self.moves:
            self.join(old, new)
            self._replaced.update((old.key, new.key))
        self._join_matches()
        if not self.knows_all_moves:
            self._join_moved_files()
        self.join_functions()

    @functools.cached_property
    def places(self) -> "list[Places]":
        from mapdiff.edits.places import Places

        return [Places(self._projects.sides[age], functools.partial(self._files_by_twin, age)) for age in AGES]

    def _files_by_twin(self, revision: Age, entity: Entity) -> list[Entity]:
        twin = self.of(revision, entity)
        found = self.places[revision.other].by_own_evidence(twin) if twin else ()
        return list(filter(None, (self.of(revision.other, each.file) for each in found if each.definition.body)))

    def has_code(self) -> bool:
        return any(evidence.has_code() for side in self._projects.sides for evidence in side.evidence)

    def join(self, old: Entity, new: Entity) -> bool:
        """False if either has a counterpart already."""
        if old.key in self._twins[OLD] or new.key in self._twins[NEW]:
            return False
        self._twins[OLD][old.key], self._twins[NEW][new.key] = new, old
        self.changed[OLD][old.key], self.changed[NEW][new.key] = old, new
        self.pairs.append((old, new))
        if old.noun == "class":
            self.respell(old, new)
        return True

    def respell(self, old: Entity, new: Entity) -> None:
        """Notes a type's new name."""
        self._new_names[base_name(old)] = base_name(new)

    def is_respelled(self, old_name: str) -> bool:
        return old_name in self._new_names

    def of(self, revision: Age, entity: Entity) -> Entity | None:
        """The entity as the other revision has it."""
        if entity.key in self._replaced or entity.key in self._twins[revision]:
            return self._twins[revision].get(entity.key)
        return self._projects.in_other(revision, entity).entity

    def belief(self, revision: Age, entity: Entity) -> Belief:
        """That the other revision has the entity."""
        return Belief.NO if entity.key in self._replaced else self._projects.in_other(revision, entity).belief

    def _files_on_both_sides(self) -> Iterator[Twins]:
        old, new = self.changed
        return ((old[key], each) for key, each in new.items() if each.noun == "file" and key in old)

    def has_new_key(self, revision: Age, key: Key | None) -> bool:
        return key in self._twins[revision]

    def new_key(self, revision: Age, key: Key) -> Key:
        if revision is NEW:
            return key
        if twin := self._twins[OLD].get(key):
            return twin.key
        return key._replace(file="(deleted)") if key in self._replaced else key

    def respelled(self, old_text: str) -> str:
        """With the new names of the renamed classes and typedefs."""
        if not self._new_names:
            return old_text
        return re.sub(r"\w+", lambda word: self._new_names.get(word[0], word[0]), old_text)

    def alone(self, revision: Age) -> list[Entity]:
        """The entities of which the other revision shows no sign."""
        return [each for each in self.changed[revision].values() if not self.of(revision, each)]

    def _may_be_one(self, old: Entity, new: Entity) -> bool:
        """One of the two may still have a map, since a reused output folder keeps them."""
        if old.key == new.key or old.is_unidentified or new.is_unidentified or old.noun not in RELATIONS:
            return False
        beliefs = self._projects.in_other(OLD, old).belief, self._projects.in_other(NEW, new).belief
        same_name = not (old.name and new.name) or base_name(old) == base_name(new)
        is_gone = max(beliefs) < Belief.YES and min(beliefs) < Belief.LIKELY
        return same_name and is_gone and not self._are_strangers(old, new)

    def _are_strangers(self, old: Entity, new: Entity) -> bool:
        """Whether two things of one name in different places have next to no line of code in common."""
        before, after = self._projects.sides
        if new.noun == "function":
            # A static function is no other file's, unless its own file was renamed.
            home = before.details(old).files[:1]
            is_static = before.details(old).signature.startswith("static ") and not before.details(old).owner
            twin = self.of(OLD, home[0]) if home and is_static else None
            return bool(twin) and twin not in after.details(new).files
        if new.noun != "file" or before.path(old) == after.path(new):
            return False
        first, second = (
            {"".join(line.split()) for line in code.telling_lines()} if code else set()
            for code in (before.code(old), after.code(new))
        )
        return min(len(first), len(second)) >= 2 and len(first & second) < 0.2 * len(first | second)

    def _join_matches(self) -> None:
        for old, new in (pair for evidence in self._projects.new.evidence for pair in evidence.matches()):
            if self._may_be_one(old, new):
                self.join(old, new)

    def _groups(self, noun: str, key: Callable[[Age, Entity], Hashable]) -> Iterator[list[Twins]]:
        """The possible pairs among those that are alone and agree in a key."""
        groups: dict[Hashable, tuple[list[Entity], list[Entity]]] = defaultdict(lambda: ([], []))
        for revision in AGES:
            for each in self.alone(revision):
                if each.noun == noun and (value := key(revision, each)):
                    groups[value][revision].append(each)
        for olds, news in groups.values():
            pairs = product(olds[:_MOST_NAMESAKES], news[:_MOST_NAMESAKES])
            yield [pair for pair in pairs if not self._are_strangers(*pair)]

    def _join_moved_files(self) -> None:
        """A file's key also gains folders when a second file takes its name."""
        before, after = self._projects.sides

        def likeness(pair: Twins) -> int:
            return _shared_ending(before.path(pair[0]) or pair[0].name or "", after.path(pair[1]) or pair[1].name or "")

        for pairs in self._groups("file", lambda _, file: base_name(file)):
            for old, new in sorted(pairs, key=likeness, reverse=True):
                self.join(old, new)

    def _homes(self, revision: Age, function: Entity) -> set[Key]:
        return {self.new_key(revision, each) for each in self._projects.sides[revision].scopes(function)}

    def join_functions(self) -> None:
        """Those that moved and kept their anchor, and then those that have a new signature."""
        for pairs in self._groups("function", lambda _, each: not each.is_external and each.key.name):
            for old, new in pairs:
                self.join(old, new)

        def name(revision: Age, function: Entity) -> str:
            return base_name(function) if revision else self.respelled(base_name(function))

        for pairs in self._groups("function", name):
            at_home = [(old, new) for old, new in pairs if self._homes(OLD, old) & self._homes(NEW, new)]
            for old, new in sorted(at_home, key=self._signature_likeness, reverse=True) if at_home[1:] else at_home:
                self.join(old, new)

    def _signature_likeness(self, pair: Twins) -> float:
        from difflib import SequenceMatcher

        old, new = (self._head(revision, function) for revision, function in zip(AGES, pair, strict=True))
        # By words, since by letters `int128` is as like `uint128` as itself.
        before, after = (re.findall(r"\w+|\S", each) for each in (self.respelled(old), new))
        return SequenceMatcher(None, before, after).ratio()

    def _head(self, revision: Age, function: Entity) -> str:
        """As it is written, if that is at hand, since the template's head and the parameters' names tell much."""
        found = self.places[revision].by_own_evidence(function) if self.has_code() else ()
        return found[0].definition.head if found else self._projects.sides[revision].details(function).signature
