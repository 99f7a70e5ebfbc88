"""Knows a renamed file, class or function again, by its neighbours or by its content."""

import re
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterator, Sequence, Set
from typing import NamedTuple

from mapdiff.age import AGES, NEW, OLD, Age
from mapdiff.cpp.definitions import bare_name, scope_of
from mapdiff.edits.counterparts import Counterparts
from mapdiff.edits.model import Edit, Rename
from mapdiff.edits.subtract import own_dependencies
from mapdiff.project import names, suffixes
from mapdiff.project.model import RELATIONS, Entity, Key
from mapdiff.project.project import Project, Projects

_WORD = re.compile(r"\w+")
_STATEMENT_END = re.compile(r"[;{}]")
_TELLING_LENGTH = 30
"""Two short bodies that are equal and have this many characters are no coincidence."""
_COMMON = 32
"""A neighbour or a line that more candidates than this share says too little to be worth the comparisons."""


class _Traits(NamedTuple):
    entity: Entity
    sort: Hashable
    neighbours: Set[tuple[str, str, Key]]
    """Each with the direction and the relation."""
    content: Set[Hashable]
    is_code: bool
    """The content is lines of code, and not just a class's members."""


def _content(counterparts: Counterparts, revision: Age, entity: Entity, unsure: Set[str]) -> tuple[set[Hashable], bool]:
    """A file's lines, or the statements of a definition. For a class with no code, its members.

    The `unsure` names all read alike, since what a function calls may have been renamed with it.
    """
    places = counterparts.places[revision]
    if entity.noun == "file":
        code = places.project.code(entity)
        pieces = code.telling_lines() if code else None
    elif defined := [each.definition for each in places.of(entity) if each.definition.body]:
        pieces = _STATEMENT_END.split(defined[0].body or "") if ";" in (defined[0].body or "") else None
        pieces = pieces or (defined[0].body or "").split("\n")
    else:
        pieces = None
    if pieces is None:
        return set(places.project.details(entity).members), False
    text = "\0".join(pieces) if revision is NEW else counterparts.respelled("\0".join(pieces))
    text = _WORD.sub(lambda word: "_" if word[0] in unsure else word[0], text)
    return {each for each in "".join(text.split()).split("\0") if len(each) > 3}, True


def _may_be_renamed(counterparts: Counterparts, entity: Entity) -> bool:
    """A constructor or destructor changes its name only with its class."""
    name = entity.name or ""
    if entity.noun == "function" and scope_of(name)[-1:] == [bare_name(name).removeprefix("~")]:
        return False
    return bool(name) and entity.noun in RELATIONS and (entity.noun != "file" or not counterparts.knows_all_moves)


def _traits(projects: Projects, counterparts: Counterparts, revision: Age, edits: Sequence[Edit]) -> list[_Traits]:
    alone = [each for each in counterparts.alone(revision) if _may_be_renamed(counterparts, each)]
    neighbours: dict[Key, set[tuple[str, str, Key]]] = defaultdict(set)
    links = [(edit.source, edit.relation, edit.target) for edit in edits if edit.source and edit.revision == revision]
    links += [
        (each, relation, own.target) for each in alone for relation, own in own_dependencies(projects, revision, each)
    ]
    for source, relation, target in links:
        if not target.is_unidentified:
            neighbours[source.key].add(("to", relation, counterparts.new_key(revision, target.key)))
            neighbours[target.key].add(("from", relation, counterparts.new_key(revision, source.key)))
    unsure = {
        names.unscoped(each.name or "") for age in AGES for each in counterparts.alone(age) if each.noun != "file"
    }
    return [
        _Traits(
            each,
            _sort(projects.sides[revision], each),
            neighbours[each.key],
            *_content(counterparts, revision, each, unsure),
        )
        for each in alone
    ]


def _share(first: Set[Hashable], second: Set[Hashable], least: int) -> float:
    """How much of all that the two have both have; 0 if that is fewer items than `least`."""
    both = len(first & second)
    return both / len(first | second) if both >= least else 0


def _sort(project: Project, entity: Entity) -> Hashable:
    """A header does not become a source file, nor a class of C++ one of Java."""
    is_c_like = all(suffixes.is_c_like(each.name or "") for each in project.details(entity).files)
    return entity.noun, suffixes.is_compiled(entity.name), is_c_like


def _candidates(olds: Sequence[_Traits], news: Sequence[_Traits]) -> Iterator[tuple[_Traits, _Traits]]:
    holders: dict[Hashable, list[int]] = defaultdict(list)
    for at, new in enumerate(news):
        for trait in new.neighbours | new.content:
            holders[new.sort, trait].append(at)
    for old in olds:
        lists = (holders[old.sort, trait] for trait in old.neighbours | old.content)
        near = Counter(at for found in lists if len(found) <= _COMMON for at in found)
        yield from ((old, news[at]) for at in sorted(near))


def _lasting_name(projects: Projects, counterparts: Counterparts, revision: Age, entity: Entity) -> Hashable:
    """What stays of a name when a class or function goes to another namespace, or a template gains a parameter."""
    name, bracket, arguments = (entity.name or "").partition("<")
    if entity.noun == "class" and bracket:  # As when `Of<list<T>>` becomes `Of<list<T, A>>`.
        return name, re.sub(r"\b[A-Z]\d?\b|[\s,]", "", arguments)
    details = projects.sides[revision].details(entity)
    if entity.noun == "file" or details.owner or not details.files:
        return None
    is_test = entity.noun == "function" and name.isupper() and details.parameters  # `TEST` may become `TEST_F`.
    return (
        entity.noun,
        is_test or names.unscoped(name),
        details.parameters,
        counterparts.new_key(revision, details.files[0].key),
    )


def _by_lasting_name(projects: Projects, counterparts: Counterparts) -> Iterator[Rename]:
    alike: dict[Hashable, tuple[list[Entity], list[Entity]]] = defaultdict(lambda: ([], []))
    for revision in AGES:
        for each in counterparts.alone(revision):
            if each.name and each.noun in RELATIONS and (key := _lasting_name(projects, counterparts, revision, each)):
                alike[key][revision].append(each)
    return (Rename(olds[0], news[0], False, 0) for olds, news in alike.values() if len(olds) == len(news) == 1)


def _is_same_short_code(old: _Traits, new: _Traits) -> bool:
    """Any two getters may be equal, so the code must be long enough, or have taken the other's place in a user."""
    if not old.is_code or not old.content or old.content != new.content:
        return False
    has_user = any(direction == "from" for direction, _, _ in old.neighbours & new.neighbours)
    return has_user or sum(len(str(each)) for each in old.content) >= _TELLING_LENGTH


def find_renames(projects: Projects, counterparts: Counterparts, edits: Sequence[Edit]) -> list[Rename]:
    """The best first. `edits` has the dependencies that changed, among them those on the old and the new name."""
    scored = []
    similar = [pair for pair in counterparts.similar_files if not counterparts.has_new_key(OLD, pair[OLD].key)]
    similar = [(old, new) for old, new in similar if not counterparts.has_new_key(NEW, new.key)]
    for old, new in _candidates(*(_traits(projects, counterparts, revision, edits) for revision in AGES)):
        neighbours, content = _share(old.neighbours, new.neighbours, 2), _share(old.content, new.content, 3)
        unlike = min(len(old.content), len(new.content)) >= 3 and _share(old.content, new.content, 1) < 0.2
        # Classes that implement one interface have the same members, so only lines of code count alone.
        by_content = (content >= 0.7 or _is_same_short_code(old, new)) and (old.entity.noun != "class" or old.is_code)
        by_content |= (old.entity, new.entity) in similar
        # Any two files may include <string> and <vector>.
        in_project = any(key.kind != "external header" for _, _, key in old.neighbours & new.neighbours)
        if by_content or (neighbours >= 0.5 and in_project and not unlike):
            uses = sum(direction == "from" for direction, _, _ in old.neighbours & new.neighbours)
            # Of the parts of a file that was split, the one that its users went to has taken its place.
            users = sum(direction == "from" for direction, _, _ in old.neighbours)
            scored.append(
                (neighbours + content + uses / max(users, 1), Rename(old.entity, new.entity, by_content, uses))
            )
    scored += ((0, Rename(old, new, True, 0)) for old, new in similar)
    return [*_by_lasting_name(projects, counterparts), *(each for _, each in sorted(scored, key=lambda each: -each[0]))]
