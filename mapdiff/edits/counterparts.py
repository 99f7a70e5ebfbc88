"""Which entity of the new revision is which of the old, where the key alone does not tell."""

import os
import re
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterator
from itertools import product

from mapdiff.doxygen import names
from mapdiff.doxygen.evidence.entities import is_anonymous
from mapdiff.doxygen.evidence.functions import signature_hash
from mapdiff.project.model import RELATIONS, Belief, Entity
from mapdiff.project.project import Projects

Pair = tuple[Entity, Entity]
_MOST_NAMESAKES = 40


def _base_name(entity: Entity) -> str:
    name = entity.name or ""
    return name.rpartition("/")[2] if entity.noun == "file" else names.unscoped(name)


def _shared_ending(first: str, second: str) -> int:
    return len(os.path.commonprefix([first.split("/")[::-1], second.split("/")[::-1]]))


class Counterparts:
    def __init__(self, projects: Projects) -> None:
        self._projects = projects
        # Docs that show no calls are not about functions, and a list of every new one would bury the rest.
        nouns = {"file", "class", "group", *["function"] * projects.shows("calls")}
        self.changed: list[dict[str, Entity]] = [
            {each.key: each for each in side.changed() if each.noun in nouns and not is_anonymous(each)}
            for side in projects.sides
        ]
        """For each revision, the entities of which some evidence differs."""
        self.pairs: list[Pair] = []
        """Those whose key changed."""
        self._twins: list[dict[str, Entity]] = [{}, {}]
        self._new_names: dict[str, str] = {}
        self._replaced: set[str] = set()
        """The keys that a deleted file and an unrelated new one in another folder both have."""
        self._replaced.update(old.key for old, new in self._files_on_both_sides() if self._are_strangers(old, new))
        self._join_matched_boxes()
        self._join_moved_files()
        self.join_functions()

    def join(self, old: Entity, new: Entity) -> None:
        if old.key not in self._twins[0] and new.key not in self._twins[1]:
            self._twins[0][old.key], self._twins[1][new.key] = new, old
            self.changed[0][old.key], self.changed[1][new.key] = old, new
            self.pairs.append((old, new))
            if old.noun == "class":
                self._new_names[_base_name(old)] = _base_name(new)

    def of(self, revision: int, entity: Entity) -> Entity | None:
        """The entity as the other revision has it."""
        if entity.key in self._replaced:
            return None
        return self._twins[revision].get(entity.key) or self._projects.in_other(revision, entity).entity

    def belief(self, revision: int, entity: Entity) -> Belief:
        """That the other revision has the entity."""
        return Belief.NO if entity.key in self._replaced else self._projects.in_other(revision, entity).belief

    def _files_on_both_sides(self) -> Iterator[Pair]:
        old, new = self.changed
        return ((old[key], each) for key, each in new.items() if each.noun == "file" and key in old)

    def has_new_key(self, revision: int, key: str | None) -> bool:
        return key in self._twins[revision]

    def new_key(self, revision: int, key: str) -> str:
        if not revision and key in self._replaced:
            return f"{key} (deleted)"
        twin = None if revision else self._twins[0].get(key)
        return twin.key if twin else key

    def respelled(self, old_text: str) -> str:
        """With the new names of the renamed classes."""
        return re.sub(r"\w+", lambda word: self._new_names.get(word[0], word[0]), old_text)

    def alone(self, revision: int) -> list[Entity]:
        """The entities of which the other revision shows no sign."""
        return [each for each in self.changed[revision].values() if not self.of(revision, each)]

    def _may_be_one(self, old: Entity, new: Entity) -> bool:
        """One of the two may still have a map, since a reused output folder keeps them."""
        if old.key == new.key or old.is_unidentified or new.is_unidentified or old.noun not in RELATIONS:
            return False
        beliefs = self._projects.in_other(0, old).belief, self._projects.in_other(1, new).belief
        same_name = not (old.name and new.name) or _base_name(old) == _base_name(new)
        is_gone = max(beliefs) < Belief.YES and min(beliefs) < Belief.LIKELY
        return same_name and is_gone and not self._are_strangers(old, new)

    def _are_strangers(self, old: Entity, new: Entity) -> bool:
        """Whether two things of one name in different places have next to no line of code in common."""
        before, after = self._projects.sides
        if new.noun == "function":
            # A static function is no other file's, unless its own file was renamed.
            home = before.details(old).files[:1]
            is_static = before.details(old).signature.startswith("static ") and not before.details(old).owner
            twin = self.of(0, home[0]) if home and is_static else None
            return bool(twin) and twin not in after.details(new).files
        if new.noun != "file" or before.path(old) == after.path(new):
            return False
        first, second = (
            {"".join(line.split()) for line in code.telling_lines()} if code else set()
            for code in (before.code(old), after.code(new))
        )
        return min(len(first), len(second)) >= 2 and len(first & second) < 0.2 * len(first | second)

    def _join_matched_boxes(self) -> None:
        for pair in self._projects.compared.pairs:
            if pair.old and pair.new and pair.graph.dialect != "plain":
                for node in dict.fromkeys([*[0] * (pair.old.graph.rooted and pair.graph.rooted), *pair.layout.touched]):
                    twin = pair.old.partner[node]
                    before, after = pair.old.graph.links[node], pair.graph.links[twin]
                    if before and after and before != after:
                        old, new = (
                            self._projects.of_box(pair, pair.old, node),
                            self._projects.of_box(pair, pair.new, twin),
                        )
                        if self._may_be_one(old, new):
                            self.join(old, new)

    def _groups(self, noun: str, key: Callable[[int, Entity], Hashable]) -> Iterator[list[Pair]]:
        """The possible pairs among those that are alone and agree in a key."""
        groups: dict[Hashable, tuple[list[Entity], list[Entity]]] = defaultdict(lambda: ([], []))
        for revision in 0, 1:
            for each in self.alone(revision):
                if each.noun == noun and (value := key(revision, each)):
                    groups[value][revision].append(each)
        for olds, news in groups.values():
            pairs = product(olds[:_MOST_NAMESAKES], news[:_MOST_NAMESAKES])
            yield [pair for pair in pairs if not self._are_strangers(*pair)]

    def _join_moved_files(self) -> None:
        """A file's key also gains folders when a second file takes its name."""
        before, after = self._projects.sides

        def likeness(pair: Pair) -> int:
            return _shared_ending(before.path(pair[0]) or pair[0].name or "", after.path(pair[1]) or pair[1].name or "")

        for pairs in self._groups("file", lambda _, file: _base_name(file)):
            for old, new in sorted(pairs, key=likeness, reverse=True):
                self.join(old, new)

    def _homes(self, revision: int, function: Entity) -> set[str]:
        """The new keys of the files and scopes whose pages have the function."""
        entities, link = self._projects.sides[revision].entities, function.link
        pages = map(entities.site.page_of, [link, *entities.functions.links(revision, link)]) if link else ()
        return {
            self.new_key(revision, f"{'file' if names.is_file_name(page.name or '') else 'class'} {page.key}")
            for page in pages
        }

    def join_functions(self) -> None:
        """Those that moved and kept their anchor, and then those that have a new signature."""
        for pairs in self._groups("function", lambda _, each: each.link and signature_hash(each.link)):
            for old, new in pairs:
                self.join(old, new)

        def name(revision: int, function: Entity) -> str:
            return _base_name(function) if revision else self.respelled(_base_name(function))

        for pairs in self._groups("function", name):
            at_home = [(old, new) for old, new in pairs if self._homes(0, old) & self._homes(1, new)]
            for old, new in sorted(at_home, key=self._signature_likeness, reverse=True) if at_home[1:] else at_home:
                self.join(old, new)

    def _signature_likeness(self, pair: Pair) -> float:
        from difflib import SequenceMatcher

        old, new = (side.details(each).signature for side, each in zip(self._projects.sides, pair, strict=True))
        # By words, since by letters `int128` is as like `uint128` as itself.
        before, after = (re.findall(r"\w+|\S", each) for each in (self.respelled(old), new))
        return SequenceMatcher(None, before, after).ratio()
