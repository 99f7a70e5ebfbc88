"""Knows a renamed file, class or function again by its neighbours, since maps show nothing else of it."""

import re
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterator, Mapping, Sequence
from typing import NamedTuple

from mapdiff.age import AGES, NEW, OLD, Age
from mapdiff.cpp.suffixes import is_compiled
from mapdiff.maps.claims.claim import RELATIONS, Claim, Entity, Key
from mapdiff.maps.claims.counterparts import Counterparts, base_name
from mapdiff.maps.claims.projects import DrawnProjects
from mapdiff.maps.labels import unscoped

_COMMON = 32
"""A neighbour that more candidates than this share says too little to be worth the comparisons."""
_Neighbours = Mapping[Entity, set[tuple[str, str, Key]]]
"""Each with the direction and the relation."""


class Rename(NamedTuple):
    old: Entity
    new: Entity
    uses: int = 0


def _may_be_renamed(entity: Entity) -> bool:
    """Whether an entity can be renamed by itself. A constructor or destructor follows its class."""
    scope = (entity.name or "").rpartition("::")[0]
    is_special = entity.noun == "function" and unscoped(scope) == base_name(entity).removeprefix("~")
    return bool(entity.name) and entity.noun in RELATIONS and not is_special


def _neighbours(projects: DrawnProjects, counterparts: Counterparts, age: Age, claims: Sequence[Claim]) -> _Neighbours:
    alone = list(filter(_may_be_renamed, counterparts.alone(age)))
    links = [(each.source, each.relation, each.target) for each in claims if each.source and each.revision == age]
    links += [(each, relation, own.target) for each in alone for relation, own in projects.own_dependencies(age, each)]
    found = defaultdict(set)
    for source, relation, target in links:
        if not target.is_unidentified:
            found[source.key].add(("to", relation, counterparts.new_key(age, target.key)))
            found[target.key].add(("from", relation, counterparts.new_key(age, source.key)))
    return {each: found[each.key] for each in alone}


def _candidates(olds: _Neighbours, news: _Neighbours) -> Iterator[tuple[Entity, Entity]]:
    """The pairs with two neighbours in common. A header does not become a source file."""
    order, holders = list(news), defaultdict(list)
    for at, new in enumerate(order):
        for neighbour in news[new]:
            holders[new.noun, is_compiled(new.name), neighbour].append(at)
    for old, neighbours in olds.items():
        lists = (holders[old.noun, is_compiled(old.name), each] for each in neighbours)
        near = Counter(at for found in lists if len(found) <= _COMMON for at in found)
        yield from ((old, order[at]) for at in sorted(near) if len(neighbours & news[order[at]]) >= 2)


def _with_other_template_parameters(counterparts: Counterparts) -> Iterator[Rename]:
    """The classes that differ only in a template's parameters, as `Of<list<T>>` and `Of<list<T, A>>` do."""
    alike: dict[Hashable, tuple[list[Entity], list[Entity]]] = defaultdict(lambda: ([], []))
    for age in AGES:
        for each in counterparts.alone(age):
            name, bracket, arguments = (each.name or "").partition("<")
            if each.noun == "class" and bracket:
                alike[name, re.sub(r"\b[A-Z]\d?\b|[\s,]", "", arguments)][age].append(each)
    return (Rename(olds[0], news[0]) for olds, news in alike.values() if len(olds) == len(news) == 1)


def find_renames(projects: DrawnProjects, counterparts: Counterparts, claims: Sequence[Claim]) -> list[Rename]:
    """The best first. `claims` has the dependencies that changed, among them those on the old and the new name."""
    olds, news = (_neighbours(projects, counterparts, age, claims) for age in (OLD, NEW))
    scored = []
    for old, new in _candidates(olds, news):
        shared = olds[old] & news[new]
        share = len(shared) / len(olds[old] | news[new])
        # Any two files may include <string> and <vector>.
        if share >= 0.5 and any(key.kind != "external header" for _, _, key in shared):
            uses, users = (sum(each[0] == "from" for each in found) for found in (shared, olds[old]))
            # Of the parts of a file that was split, the one that its users went to has taken its place.
            scored.append((share + uses / max(users, 1), Rename(old, new, uses)))
    scored.sort(key=lambda each: -each[0])
    return [*_with_other_template_parameters(counterparts), *(rename for _, rename in scored)]
