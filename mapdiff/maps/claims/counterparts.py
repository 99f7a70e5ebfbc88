"""Which entity of the new revision is which of the old, where the key alone does not tell."""

import os
import re
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from itertools import product

from mapdiff.age import AGES, NEW, OLD, Age
from mapdiff.cpp.suffixes import is_compiled
from mapdiff.grouping import collect, grouped
from mapdiff.maps.claims.claim import RELATIONS, Belief, Claim, Entity, Key, Twins, is_anonymous
from mapdiff.maps.claims.projects import DrawnProjects
from mapdiff.maps.match.known_links import unscoped

_MOST_ALIKE = 40
"""A name or a neighbour that more entities than this share says too little to be worth the comparisons."""
_Neighbours = dict[Entity, set[tuple[str, str, Key]]]
"""Each with the direction and the relation."""


def base_name(entity: Entity) -> str:
    name = entity.name or ""
    return name.rpartition("/")[2] if entity.noun == "file" else unscoped(name)


def _can_be_edited(entity: Entity) -> bool:
    return entity.noun in (*RELATIONS, "group") and not (entity.noun == "class" and is_anonymous(entity.name or ""))


def _can_be_renamed(entity: Entity) -> bool:
    """Whether it has a name of its own. A constructor or destructor only follows its class."""
    scope = (entity.name or "").rpartition("::")[0]
    is_special = entity.noun == "function" and unscoped(scope) == base_name(entity).removeprefix("~")
    return bool(entity.name) and entity.noun in RELATIONS and not is_special


def _without_parameters(_: Age, template: Entity) -> Hashable:
    """What `Of<list<T>>` and `Of<list<T, A>>` have in common."""
    name, bracket, arguments = (template.name or "").partition("<")
    return bracket and (name, re.sub(r"\b[A-Z]\d?\b|[\s,]", "", arguments))


def _changed(projects: DrawnProjects, age: Age) -> Iterator[Entity]:
    """The subjects of the changed maps, and what came, went or has a changed edge in them."""
    for pair in projects.code_maps:
        if (side := pair.side(age)) and pair.md5 != "equal":
            nodes = {*side.lone, *(each.edge[0] for each in side.changed_edges), *[0] * side.graph.rooted}
            yield from (projects.of_box(side, node) for node in sorted(nodes) if side.graph.links[node] or not node)


def _relinked(projects: DrawnProjects) -> Iterator[Twins]:
    """The boxes that the matcher took for one, though their links differ."""
    for pair in projects.code_maps:
        if (old := pair.old) and (new := pair.new):
            for node in dict.fromkeys([*[0] * (old.graph.rooted and new.graph.rooted), *pair.layout.touched]):
                before, after = old.graph.links[node], new.graph.links[old.partner[node]]
                if before and after and before != after:
                    yield projects.of_box(old, node), projects.of_box(new, old.partner[node])


class Counterparts:
    def __init__(self, projects: DrawnProjects, known: Iterable[Twins]) -> None:
        """`known` has the things that a better reader has found again under another name or signature."""
        self._projects = projects
        self.changed = [{each.key: each for each in _changed(projects, age) if _can_be_edited(each)} for age in AGES]
        """For each revision, the entities whose maps or boxes differ."""
        self.twins: list[dict[Key, Entity]] = [{}, {}]
        """For each revision, by a key that changed: the entity as the other revision has it."""
        self._new_names: dict[str, str] = {}
        self.join(known)
        self.join(filter(self._may_be_one, _relinked(projects)))
        # A file's key changes when it moves, or once a second file takes its name.
        self.join(sorted(self._alike("file", lambda _, file: base_name(file)), key=self._shared_folders, reverse=True))
        self.join_functions()

    def join(self, pairs: Iterable[Twins]) -> list[Twins]:
        """Records each pair as one thing, unless either has a counterpart already. Gives those that it recorded."""
        joined = []
        for old, new in pairs:
            if old.key not in self.twins[OLD] and new.key not in self.twins[NEW]:
                self.twins[OLD][old.key], self.twins[NEW][new.key] = new, old
                self.changed[OLD][old.key], self.changed[NEW][new.key] = old, new
                joined.append((old, new))
        self._new_names.update((base_name(old), base_name(new)) for old, new in joined if old.noun == "class")
        return joined

    def of(self, age: Age, entity: Entity) -> Entity | None:
        """The entity as the other revision has it."""
        return self.twins[age].get(entity.key) or self._projects.in_other(age, entity).entity

    def new_key(self, age: Age, key: Key) -> Key:
        twin = self.twins[OLD].get(key) if age is OLD else None
        return twin.key if twin else key

    def new_text(self, age: Age, text: str) -> str:
        """A text with the new names of the renamed classes."""
        names = self._new_names
        return re.sub(r"\w+", lambda word: names.get(word[0], word[0]), text) if names and age is OLD else text

    def alone(self, age: Age) -> list[Entity]:
        """The entities of which the other revision shows no sign."""
        return [each for each in self.changed[age].values() if not self.of(age, each)]

    def _may_be_one(self, pair: Twins) -> bool:
        """Whether two matched boxes are one thing. A reused output folder may still have a map of one of them."""
        old, new = pair
        if old.key == new.key or old.is_unidentified or new.is_unidentified or old.noun not in RELATIONS:
            return False
        beliefs = [self._projects.in_other(age, pair[age]).belief for age in AGES]
        same_name = not (old.name and new.name) or base_name(old) == base_name(new)
        return same_name and max(beliefs) < Belief.YES and min(beliefs) < Belief.LIKELY

    def _alike(self, noun: str, key: Callable[[Age, Entity], Hashable]) -> Iterator[Twins]:
        """The possible pairs among those that are alone and agree in a key."""
        alone = [[each for each in self.alone(age) if each.noun == noun and key(age, each)] for age in AGES]
        for olds, news in grouped(alone, key):
            yield from product(olds[:_MOST_ALIKE], news[:_MOST_ALIKE])

    def _shared_folders(self, pair: Twins) -> int:
        old, new = (self._projects.path(age, pair[age]) or pair[age].name or "" for age in AGES)
        return len(os.path.commonprefix([old.split("/")[::-1], new.split("/")[::-1]]))

    def join_functions(self) -> None:
        """Joins the functions that moved and kept their anchor, and then those that have a new signature."""

        def scope_and_name(age: Age, function: Entity) -> Hashable:
            scope, name = self._projects.scope(age, function), self.new_text(age, base_name(function))
            return scope and name and (self.new_key(age, scope), name)

        self.join(self._alike("function", lambda _, each: not each.is_external and each.key.name))
        self.join(self._alike("function", scope_and_name))

    def _neighbours(self, age: Age, claims: Sequence[Claim]) -> _Neighbours:
        alone, maps = list(filter(_can_be_renamed, self.alone(age))), self._projects.maps[age]
        links = [(each.source, each.relation, each.target) for each in claims if each.source and each.age == age]
        links += [(each, relation, own.target) for each in alone for relation, own in maps.all_dependencies(each)]
        found = defaultdict(set)
        for source, relation, target in links:
            if not target.is_unidentified:
                found[source.key].add(("to", relation, self.new_key(age, target.key)))
                found[target.key].add(("from", relation, self.new_key(age, source.key)))
        return {each: found[each.key] for each in alone}

    def renames(self, claims: Sequence[Claim]) -> dict[Twins, int]:
        """Knows a renamed thing again by its neighbours, among the changed dependencies that `claims` has.

        Gives the possible pairs, the best first, each with the number of its users that followed the rename.
        """
        olds, news = (self._neighbours(age, claims) for age in AGES)
        # A header does not become a source file.
        holders = collect(((new.noun, is_compiled(new.name), each), new) for new in news for each in news[new])
        places, scored = {new: at for at, new in enumerate(news)}, []
        for old, neighbours in olds.items():
            lists = (holders.get((old.noun, is_compiled(old.name), each), ()) for each in neighbours)
            candidates = {new for found in lists if len(found) <= _MOST_ALIKE for new in found}
            for new in sorted(candidates, key=places.__getitem__):
                shared = neighbours & news[new]
                share = len(shared) / len(neighbours | news[new])
                # Any two files may include <string> and <vector>.
                if share >= 0.5 and len(shared) >= 2 and any(key.kind != "external header" for _, _, key in shared):
                    uses, users = (sum(each[0] == "from" for each in found) for found in (shared, neighbours))
                    # Of the parts of a file that was split, the one that its users went to has taken its place.
                    scored.append((share + uses / max(users, 1), (old, new), uses))
        by_neighbours = {pair: uses for _, pair, uses in sorted(scored, key=lambda each: -each[0])}
        return dict.fromkeys(self._alike("class", _without_parameters), 0) | by_neighbours
