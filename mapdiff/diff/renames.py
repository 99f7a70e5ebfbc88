"""Knows a thing again under another name or in another scope, by its content, its users and its place."""

import difflib
import itertools
from collections import Counter, defaultdict
from collections.abc import Collection, Hashable, Iterator, Mapping, Sequence
from typing import NamedTuple

from mapdiff.age import AGES, NEW, OLD, Age
from mapdiff.declarations.lookup import main_name
from mapdiff.declarations.model import UNNAMED_TYPE, Declaration
from mapdiff.declarations.spelling import bare, innermost, is_named_after_class, is_operator
from mapdiff.declarations.tokens import WORD
from mapdiff.diff.match import Matching
from mapdiff.diff.merge import family
from mapdiff.diff.sameness import overload, share
from mapdiff.grouping import collect, grouped

_ROUNDS = 4
"""The members of a renamed class are looked at only in the round after it."""
_COMMON = 32
"""A trait that more things than this share says too little to be worth the comparisons."""
_TYPES = ("class", "enum")
_OTHER_KINDS = ("alias", "concept", "variable", "enumerator", "macro", "function", "page")
_CLEAR_LEAD = 0.1
_TELLING_LENGTH = 30
"""Two contents that have this many characters in common are no coincidence."""


class _Traits(NamedTuple):
    at: int
    name: str
    shape: Hashable
    """Its types."""
    content: frozenset[str]
    comment: str
    users: frozenset[int]
    """The matched things that name it less often in the other revision."""
    place: Hashable


def find_renames(matching: Matching) -> None:
    """Adds to the matching each thing that was renamed, or moved to another scope."""
    _name_structs(matching)
    for _ in range(_ROUNDS):
        if not all(matching.alone(age) for age in AGES):
            return
        count = len(matching.partners[OLD])
        for kinds in _TYPES, _OTHER_KINDS:
            if len(matching.partners[OLD]) == count:  # What is in a renamed type must first be paired by name.
                _moved(matching, kinds)
                _renamed(matching, kinds)
        if len(matching.partners[OLD]) == count:
            return
        matching.by_name()


def _name_structs(matching: Matching) -> None:
    """Pairs the members of each unnamed struct that became a class of its own."""
    classes = {each.name: each for at in matching.alone(NEW) if (each := matching.sides[NEW][at]).what == "class"}
    for _, old, new in matching.pairs():
        if UNNAMED_TYPE in old.type and (named := classes.get(main_name(new.type))):
            matching.give_name(old, named)
            matching.by_name()


def _lone(matching: Matching, age: Age, kinds: Collection[str]) -> list[int]:
    """Gives the unpaired things of some kinds, but those that get another name only with their class."""
    side = matching.sides[age]
    return [at for at in matching.alone(age) if family(side[at]) in kinds and not is_named_after_class(side[at])]


def _is_on_its_own(matching: Matching, age: Age, at: int) -> bool:
    """Tells whether a thing came or went without its class or enum."""
    owner = matching.owner(age, at)
    return owner is None or owner in matching.partners[age]


def _moved(matching: Matching, kinds: Collection[str]) -> None:
    """Pairs those that kept their name, and went to another namespace, to a base class or from one."""

    def key(age: Age, at: int) -> Hashable:
        found = matching.sides[age][at]
        return family(found), found.name, overload(found)

    for olds, news in grouped([_lone(matching, age, kinds) for age in AGES], key):
        pairs = itertools.product(olds[:_COMMON], news[:_COMMON])
        for old, new in [pair for pair in pairs if _may_have_moved(matching, *pair)]:
            if matching.are_alone(old, new):
                matching.rename(old, new, is_proved=True)


def _may_have_moved(matching: Matching, old: int, new: int) -> bool:
    before, after = matching.sides[OLD][old], matching.sides[NEW][new]
    if not _is_on_its_own(matching, OLD, old) and not _is_on_its_own(matching, NEW, new):
        return False
    is_pushed_down = _derives(matching, matching.owner(NEW, new), before.scope)
    if is_pushed_down or is_pulled_up(matching, old, new):
        return True
    contents = matching.content(OLD, old), matching.content(NEW, new)
    is_alike = share(*contents) >= 0.5 and sum(map(len, contents[OLD])) >= _TELLING_LENGTH
    is_free = not (before.access or after.access) and before.what != "enumerator"
    is_in_place = before.what == "class" and matching.path(OLD, before) == after.path
    is_like_enough = is_in_place or share(*contents) >= 0.5 or not any(contents)
    return is_alike or (is_free and matching.may_be_one(old, new) and is_like_enough)


def is_pulled_up(matching: Matching, old: int, new: int) -> bool:
    """Tells whether a member's new class is a base of its old one."""
    owner = matching.owner(OLD, old)
    kept = None if owner is None else matching.partners[OLD].get(owner)
    return _derives(matching, kept, matching.sides[NEW][new].scope)


def _derives(matching: Matching, new: int | None, base: str) -> bool:
    bases = () if new is None else matching.sides[NEW][new].bases
    return any(innermost(each.name) == innermost(base) for each in bases)


def _renamed(matching: Matching, kinds: Collection[str]) -> None:
    """Pairs those that stayed in their scope under another name, the best fit first."""
    alone = [[at for at in _lone(matching, age, kinds) if _may_be_renamed(matching, age, at)] for age in AGES]
    if not all(alone):
        return
    unsure = {bare(matching.sides[age][at].name) for age in AGES for at in matching.alone(age)}
    users = _users(matching, unsure)
    olds, news = (list(_traits(matching, age, alone[age], unsure, users[age])) for age in AGES)
    scored = [(*_judge(old, new), old.at, new.at) for old, new in _candidates(matching, olds, news)]
    # Where the proof fits two partners almost as well, it proves neither.
    proofs = collect((end, score) for score, is_proved, *pair in scored if is_proved for end in enumerate(pair))
    for score, is_proved, old, new in sorted(scored, key=lambda each: -each[0]):
        if score and matching.are_alone(old, new):
            rivals = (each for end in enumerate((old, new)) for each in proofs.get(end, ()))
            as_good = sum(abs(score - each) < _CLEAR_LEAD for each in rivals)
            matching.rename(old, new, is_proved=is_proved and as_good == 2)


def _may_be_renamed(matching: Matching, age: Age, at: int) -> bool:
    return not is_operator(matching.sides[age][at].name) and _is_on_its_own(matching, age, at)


def _code_of(found: Declaration) -> str:
    return " ".join([found.text, *(body.text for body in found.bodies)])


def _users(matching: Matching, names: Collection[str]) -> tuple[dict[str, set[int]], ...]:
    """Gives for each revision and name the matched things that have the name more often there."""
    users: tuple[dict[str, set[int]], ...] = defaultdict(set), defaultdict(set)
    for at, old, new in matching.pairs():
        if (before := _code_of(old)) != (after := _code_of(new)):
            counts = [Counter(word for word in WORD.findall(code) if word in names) for code in (before, after)]
            for age in AGES:
                for name in counts[age] - counts[age.other]:
                    users[age][name].add(at)
    return users


def _traits(
    matching: Matching, age: Age, alone: Sequence[int], unsure: Collection[str], users: Mapping[str, set[int]]
) -> Iterator[_Traits]:
    places = _places(matching, age)
    for at in alone:
        found = matching.sides[age][at]
        own = {*found.placeholders, *(each.name for each in found.parameters or ())}

        def blurred(text: str, own: Collection[str] = own) -> str:
            """What a thing names may have been renamed with it, so those names all read alike."""
            return WORD.sub(lambda word: "_" if word[0] in unsure or word[0] in own else word[0], text)

        # The members of a class that came or went are all unsure, yet their names are the best of its content.
        is_type = found.what in _TYPES
        content = (
            each.replace(bare(found.name), "_") if is_type else blurred(each) for each in matching.content(age, at)
        )
        listed = None if found.parameters is None else [blurred(each.type) for each in found.parameters]
        shape = str((listed, blurred(found.type)))
        comment = (found.comment or "").replace(found.name, "_")
        named_by = frozenset(users.get(bare(found.name), ()))
        yield _Traits(at, found.name, shape, frozenset(content), comment, named_by, places[at])


def _places(matching: Matching, age: Age) -> dict[int, Hashable]:
    """Gives for each lone thing the matched one before it in its scope, and how many lone ones are in between."""
    last: dict[Hashable, tuple[int | None, int]] = {}
    places: dict[int, Hashable] = {}
    for at, found in enumerate(matching.sides[age]):
        row = matching.path(age, found), matching.scope(age, found), family(found)
        if at in matching.partners[age]:
            last[row] = at if age is NEW else matching.partners[age][at], 0
        else:
            before, count = last.get(row, (None, 0))
            places[at], last[row] = (row, before, count), (before, count + 1)
    return places


def _candidates(
    matching: Matching, olds: Sequence[_Traits], news: Sequence[_Traits]
) -> Iterator[tuple[_Traits, _Traits]]:
    """Gives the pairs of one kind and scope that have some trait in common."""

    def keys(age: Age, traits: _Traits) -> Iterator[Hashable]:
        found = matching.sides[age][traits.at]
        row = family(found), matching.scope(age, found)
        return ((row, each) for each in (*traits.content, *traits.users, traits.place, traits.comment or traits))

    holders = collect((key, at) for at, new in enumerate(news) for key in keys(NEW, new))
    for old in olds:
        lists = (holders.get(key, ()) for key in keys(OLD, old))
        yield from ((old, news[at]) for at in sorted({at for each in lists if len(each) <= _COMMON for at in each}))


def _judge(old: _Traits, new: _Traits) -> tuple[float, bool]:
    """Gives how well two fit, which is 0 if they are two things, and whether that is proof."""
    content = share(old.content, new.content) if old.content or new.content else 1.0
    users, is_in_place, is_shaped_alike = share(old.users, new.users), old.place == new.place, old.shape == new.shape
    names = difflib.SequenceMatcher(None, old.name.lower(), new.name.lower()).ratio()
    is_name_longer = old.name.lower() in new.name.lower() or new.name.lower() in old.name.lower()
    if old.content == {"counted"} and not (is_in_place or is_name_longer):
        return 0, False  # The enumerators of one enum are all named alike, and have the same users.
    is_named_alike = is_name_longer or names >= (0.5 if old.content else 0.7)
    is_telling = content >= 0.7 and sum(map(len, old.content & new.content)) >= _TELLING_LENGTH
    is_telling |= old.comment == new.comment and old.comment.count(" ") > 1 and is_shaped_alike and content >= 0.3
    has_its_users = users >= 0.5 and is_shaped_alike and content >= 0.5
    score = content + users + names + is_in_place + is_shaped_alike
    if (is_telling and (is_in_place or is_named_alike or users)) or (has_its_users and (is_in_place or is_named_alike)):
        return score + 2, True
    signs = is_in_place + is_named_alike + (users >= 0.5)
    is_likely = has_its_users or (signs >= 2 and content >= 0.3 and (is_shaped_alike or signs == 3))
    return score if is_likely or (is_telling and is_shaped_alike) else 0, False
