"""Knows a thing again under another name or in another scope, by its content, its users and its place."""

import difflib
import itertools
from collections import Counter, defaultdict
from collections.abc import Collection, Hashable, Iterable, Iterator, Mapping, Sequence

from mapdiff.age import AGES, NEW, OLD, Age
from mapdiff.declarations.model import Declaration
from mapdiff.declarations.spelling import bare, innermost, is_named_after_class, is_operator
from mapdiff.declarations.tokens import WORD
from mapdiff.diff.match import Matching, Thing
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
_Users = Mapping[tuple[Age, str], set[Thing]]
"""For each revision and name, the matched things that have the name more often there."""


class _Traits:
    """What a thing can be known by, other than its name."""

    def __init__(self, thing: Thing, unsure: Collection[str], users: _Users, place: Hashable) -> None:
        found, self.thing, self.place = thing.found, thing, place
        own = {*found.placeholders, *(each.name for each in found.parameters or ())}

        def blurred(text: str) -> str:
            """What a thing names may have been renamed with it, so those names all read alike."""
            return WORD.sub(lambda word: "_" if word[0] in unsure or word[0] in own else word[0], text)

        # The members of a class that came or went are all unsure, yet their names are the best of its content.
        is_type = found.what in _TYPES
        self.content = {each.replace(bare(found.name), "_") if is_type else blurred(each) for each in thing.content()}
        listed = None if found.parameters is None else [blurred(each.type) for each in found.parameters]
        self.shape = listed, blurred(found.type)
        self.comment = (found.comment or "").replace(found.name, "_")
        self.users = users.get((thing.age, bare(found.name)), set())


def find_renames(matching: Matching) -> None:
    """Adds to the matching each thing that was renamed, or moved to another scope."""
    matching.name_structs()
    for _ in range(_ROUNDS):
        # What is in a renamed type must be paired by name before the other kinds have their turn.
        if not (_pair_some(matching, _TYPES) or _pair_some(matching, _OTHER_KINDS)):
            break
        matching.by_name()
    _pair_namespaces(matching)


def _pair_namespaces(matching: Matching) -> None:
    lone = [
        {each.found.full_name: each for each in matching.alone(age) if each.found.what == "namespace"} for age in AGES
    ]
    for before, after in renamed_namespaces(((old.found, new.found) for old, new in matching.pairs()), lone).items():
        old, new = lone[OLD][before], lone[NEW][after]
        old.partner, new.partner = new, old


def renamed_namespaces(
    pairs: Iterable[tuple[Declaration, Declaration]], lone: Sequence[Collection[str]]
) -> dict[str, str]:
    """Gives the new name of each namespace whose contents went to one other. `lone` has those of only one revision."""
    found = set()
    for old, new in pairs if all(lone) else ():
        before, after = old.scope, new.scope
        while before != after:
            if before in lone[OLD] and after in lone[NEW]:
                found.add((before, after))
            before, after = before.rpartition("::")[0], after.rpartition("::")[0]
    counts = Counter(name for pair in found for name in pair)
    return {before: after for before, after in sorted(found) if counts[before] == counts[after] == 1}


def _pair_some(matching: Matching, kinds: Collection[str]) -> bool:
    """Tells whether it could pair any. Those that get another name only with their class are left to that."""
    of_kinds = ([each for each in matching.alone(age) if family(each.found) in kinds] for age in AGES)
    lone = [[each for each in side if not is_named_after_class(each.found)] for side in of_kinds]
    if all(lone):
        _moved(matching, lone)
        _renamed(matching, lone)
    return any(each.partner for each in lone[OLD])


def _moved(matching: Matching, lone: Sequence[Sequence[Thing]]) -> None:
    """Pairs those that kept their name, and went to another namespace, to a base class or from one."""
    for olds, news in grouped(lone, lambda _, each: (family(each.found), each.found.name, overload(each.found))):
        pairs = itertools.product(olds[:_COMMON], news[:_COMMON])
        for old, new in [pair for pair in pairs if _may_have_moved(matching, *pair)]:
            if not (old.partner or new.partner):
                matching.rename(old, new, is_proved=True)


def _may_have_moved(matching: Matching, old: Thing, new: Thing) -> bool:
    before, after = old.found, new.found
    if old.goes_with_owner and new.goes_with_owner:
        return False
    is_pushed_down = _derives(new.owner, before.scope)
    if is_pushed_down or is_pulled_up(old, new):
        return True
    contents = old.content(), new.content()
    is_alike = share(*contents) >= 0.5 and sum(map(len, contents[OLD])) >= _TELLING_LENGTH
    is_free = not (before.access or after.access) and before.what != "enumerator"
    is_in_place = before.what == "class" and matching.path(OLD, before) == after.path
    is_like_enough = is_in_place or share(*contents) >= 0.5 or not any(contents)
    return is_alike or (is_free and matching.may_be_one(old, new) and is_like_enough)


def is_pulled_up(old: Thing, new: Thing) -> bool:
    """Tells whether a member's new class is a base of its old one."""
    return _derives(old.owner and old.owner.partner, new.found.scope)


def _derives(derived: Thing | None, base: str) -> bool:
    return derived is not None and any(innermost(each.name) == innermost(base) for each in derived.found.bases)


def _renamed(matching: Matching, lone: Sequence[Sequence[Thing]]) -> None:
    """Pairs those that stayed in their scope under another name, the best fit first."""
    left = ([each for each in side if not (each.partner or each.goes_with_owner)] for side in lone)
    alone = [[each for each in side if not is_operator(each.found.name)] for side in left]
    if not all(alone):
        return
    unsure = {bare(each.found.name) for age in AGES for each in matching.alone(age)}
    users, places = _users(matching, unsure), _places(matching)
    olds, news = ([_Traits(each, unsure, users, places[each]) for each in side] for side in alone)
    scored = [(*_judge(old, new), old.thing, new.thing) for old, new in _candidates(matching, olds, news)]
    # Where the proof fits two partners almost as well, it proves neither.
    proofs = collect((end, score) for score, is_proved, *pair in scored if is_proved for end in pair)
    for score, is_proved, old, new in sorted(scored, key=lambda each: -each[0]):
        if score and not (old.partner or new.partner):
            as_good = sum(abs(score - rival) < _CLEAR_LEAD for end in (old, new) for rival in proofs.get(end, ()))
            matching.rename(old, new, is_proved=is_proved and as_good == 2)


def _code_of(found: Declaration) -> str:
    return " ".join([found.text, *(body.text for body in found.bodies)])


def _users(matching: Matching, names: Collection[str]) -> _Users:
    users: dict[tuple[Age, str], set[Thing]] = defaultdict(set)
    for old, new in matching.pairs():
        if (before := _code_of(old.found)) != (after := _code_of(new.found)):
            counts = [Counter(word for word in WORD.findall(code) if word in names) for code in (before, after)]
            for age in AGES:
                for name in counts[age] - counts[age.other]:
                    users[age, name].add(old)
    return users


def _places(matching: Matching) -> dict[Thing, Hashable]:
    """Gives for each lone thing the matched one before it in its scope, and how many lone ones are in between."""
    places: dict[Thing, Hashable] = {}
    for age in AGES:
        last: dict[Hashable, tuple[Thing | None, int]] = {}
        for thing in matching.things[age]:
            row = matching.path(age, thing.found), matching.scope(age, thing.found), family(thing.found)
            if thing.partner:
                last[row] = thing if age is NEW else thing.partner, 0
            else:
                before, count = last.get(row, (None, 0))
                places[thing], last[row] = (row, before, count), (before, count + 1)
    return places


def _candidates(matching: Matching, olds: list[_Traits], news: list[_Traits]) -> Iterator[tuple[_Traits, _Traits]]:
    """Gives the pairs of one kind and scope that have some trait in common."""

    def keys(age: Age, traits: _Traits) -> Iterator[Hashable]:
        row = family(traits.thing.found), matching.scope(age, traits.thing.found)
        return ((row, each) for each in (*traits.content, *traits.users, traits.place, traits.comment or traits))

    holders = collect((key, at) for at, new in enumerate(news) for key in keys(NEW, new))
    for old in olds:
        lists = (holders.get(key, ()) for key in keys(OLD, old))
        yield from ((old, news[at]) for at in sorted({at for each in lists if len(each) <= _COMMON for at in each}))


def _judge(old: _Traits, new: _Traits) -> tuple[float, bool]:
    """Gives how well two fit, which is 0 if they are two things, and whether that is proof."""
    content = share(old.content, new.content) if old.content or new.content else 1.0
    users, is_in_place, is_shaped_alike = share(old.users, new.users), old.place == new.place, old.shape == new.shape
    before, after = old.thing.found.name.lower(), new.thing.found.name.lower()
    names = difflib.SequenceMatcher(None, before, after).ratio()
    is_name_longer = before in after or after in before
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
