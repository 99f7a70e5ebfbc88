"""Which entity of the new revision is which of the old, where the key alone does not tell."""

import os
import re
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator
from itertools import product

from mapdiff.age import AGES, NEW, OLD, Age
from mapdiff.maps import labels
from mapdiff.maps.claims.claim import RELATIONS, Belief, Entity, Key, Twins
from mapdiff.maps.claims.projects import DrawnProjects

_MOST_NAMESAKES = 40


def base_name(entity: Entity) -> str:
    name = entity.name or ""
    return name.rpartition("/")[2] if entity.noun == "file" else labels.unscoped(name)


def _can_be_edited(entity: Entity) -> bool:
    is_anonymous = entity.noun == "class" and labels.is_anonymous(entity.name or "")
    return entity.noun in ("file", "class", "group", "function") and not is_anonymous


class Counterparts:
    def __init__(self, projects: DrawnProjects, known: Iterable[Twins]) -> None:
        """`known` has the things that a better reader has found again under another name or signature."""
        self._projects = projects
        self.changed = [{each.key: each for each in maps.changed() if _can_be_edited(each)} for maps in projects.maps]
        """For each revision, the entities whose maps or boxes differ."""
        self.pairs: list[Twins] = []
        """Those whose key changed."""
        self._twins: list[dict[Key, Entity]] = [{}, {}]
        self._new_names: dict[str, str] = {}
        for old, new in known:
            self.join(old, new)
        for old, new in projects.maps[NEW].matches():
            if self._may_be_one(old, new):
                self.join(old, new)
        self._join_moved_files()
        self.join_functions()

    def join(self, old: Entity, new: Entity) -> bool:
        """Records two entities as one thing. Gives False if either has a counterpart already."""
        if old.key in self._twins[OLD] or new.key in self._twins[NEW]:
            return False
        self._twins[OLD][old.key], self._twins[NEW][new.key] = new, old
        self.changed[OLD][old.key], self.changed[NEW][new.key] = old, new
        self.pairs.append((old, new))
        if old.noun == "class":
            self._new_names[base_name(old)] = base_name(new)
        return True

    def of(self, age: Age, entity: Entity) -> Entity | None:
        """The entity as the other revision has it."""
        return self._twins[age].get(entity.key) or self._projects.in_other(age, entity).entity

    def has_new_key(self, age: Age, key: Key | None) -> bool:
        return key in self._twins[age]

    def new_key(self, age: Age, key: Key) -> Key:
        twin = self._twins[OLD].get(key) if age is OLD else None
        return twin.key if twin else key

    def respelled(self, old_text: str) -> str:
        """An old text with the new names of the renamed classes."""
        if not self._new_names:
            return old_text
        return re.sub(r"\w+", lambda word: self._new_names.get(word[0], word[0]), old_text)

    def alone(self, age: Age) -> list[Entity]:
        """The entities of which the other revision shows no sign."""
        return [each for each in self.changed[age].values() if not self.of(age, each)]

    def _may_be_one(self, old: Entity, new: Entity) -> bool:
        """Whether two matched boxes are one thing. A reused output folder may still have a map of one of them."""
        if old.key == new.key or old.is_unidentified or new.is_unidentified or old.noun not in RELATIONS:
            return False
        beliefs = self._projects.in_other(OLD, old).belief, self._projects.in_other(NEW, new).belief
        same_name = not (old.name and new.name) or base_name(old) == base_name(new)
        return same_name and max(beliefs) < Belief.YES and min(beliefs) < Belief.LIKELY

    def _candidates(self, noun: str, key: Callable[[Age, Entity], Hashable]) -> Iterator[Twins]:
        """The possible pairs among those that are alone and agree in a key."""
        groups: dict[Hashable, tuple[list[Entity], list[Entity]]] = defaultdict(lambda: ([], []))
        for age in AGES:
            for each in self.alone(age):
                if each.noun == noun and (value := key(age, each)):
                    groups[value][age].append(each)
        for olds, news in groups.values():
            yield from product(olds[:_MOST_NAMESAKES], news[:_MOST_NAMESAKES])

    def _shared_folders(self, pair: Twins) -> int:
        old, new = (self._projects.path(age, pair[age]) or pair[age].name or "" for age in AGES)
        return len(os.path.commonprefix([old.split("/")[::-1], new.split("/")[::-1]]))

    def _join_moved_files(self) -> None:
        """Joins files of one name. Their keys differ after a move, or once a second file takes that name."""
        namesakes = self._candidates("file", lambda _, file: base_name(file))
        for old, new in sorted(namesakes, key=self._shared_folders, reverse=True):
            self.join(old, new)

    def _homes(self, age: Age, function: Entity) -> set[Key]:
        return {self.new_key(age, each) for each in self._projects.scopes(age, function)}

    def join_functions(self) -> None:
        """Joins the functions that moved and kept their anchor, and then those that have a new signature."""
        for old, new in self._candidates("function", lambda _, each: not each.is_external and each.key.name):
            self.join(old, new)

        def name(age: Age, function: Entity) -> str:
            return base_name(function) if age is NEW else self.respelled(base_name(function))

        for old, new in self._candidates("function", name):
            if self._homes(OLD, old) & self._homes(NEW, new):
                self.join(old, new)
