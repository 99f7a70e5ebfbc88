"""Subtracts the bases that classes have, the classes that their fields use, and the functions that bodies call."""

import functools
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple

from mapdiff.age import AGES, NEW, OLD, Age
from mapdiff.declarations.bodies import Contents
from mapdiff.declarations.calls import Callees
from mapdiff.declarations.lookup import Declared, Lookup
from mapdiff.declarations.model import Base, Body, Declaration
from mapdiff.declarations.spelling import bare, base_text, scope_parts
from mapdiff.diff.match import Matching
from mapdiff.diff.model import CHANGES, Altered, Edit, lone_edit


class _Called(NamedTuple):
    known: dict[str, tuple[Declaration, tuple[str, int]]]
    """Each by its new name, with the path and line of its first call."""
    unknown: set[str]
    """The names that are called where it cannot be told which function is meant."""


class Dependencies:
    def __init__(self, matching: Matching, declared: Sequence[Declared]) -> None:
        self._matching, self._same = matching, matching.same
        self._lookup = functools.cache(lambda age, path: Lookup(declared[age], path))
        self._contents = functools.cache(Contents)
        self._gained_by = functools.cache(self._find_gained_by)

    def of_one(self, age: Age, at: int) -> Iterator[Edit]:
        """Gives all that a new or deleted thing depends on."""
        found = self._matching.sides[age][at]
        pair = lone_edit(age, found)
        yield from (pair._replace(relation="inherits", target=self._base(age, found, each)) for each in found.bases)
        used = self._used(age, found, self._matching.members(age, at))
        yield from (pair._replace(relation="uses", target=each) for each, _ in used.values())
        contents = [self._contents(body) for body in found.bodies]
        callees = self._callees(age, found, contents, {call.name for each in contents for call in each.calls})
        yield from (pair._replace(relation="calls", target=each) for each, _ in callees.known.values())

    def of_bases(self, old: Declaration, new: Declaration) -> Iterator[Edit]:
        """Gives the bases that a class gained or lost, those of another kind now, and a change to their order."""
        if old.bases == new.bases or (old.written and old.written == new.written):
            return
        pair = Edit("altered", old, new, "inherits")
        twins = {one: other for one in old.bases for other in new.bases if self._is_same_base(old, new, one, other)}
        for age, found, kept in (OLD, old, twins.keys()), (NEW, new, twins.values()):
            lone = (self._base(age, found, each) for each in found.bases if each not in kept)
            yield from (pair._replace(change=CHANGES[age], target=each) for each in lone)
        for one, other in twins.items():
            if (one.access, one.is_virtual) != (other.access, other.is_virtual):
                kinds = (base_text(each._replace(name="")).strip() for each in (one, other))
                yield pair._replace(target=self._base(NEW, new, other), altered=(Altered("base", *kinds),))
        if list(twins.values()) != [each for each in new.bases if each in twins.values()]:
            listed = (", ".join(each.name for each in side.bases) for side in (old, new))
            yield Edit("altered", old, new, altered=(Altered("bases", *listed),))

    def _is_same_base(self, old: Declaration, new: Declaration, one: Base, other: Base) -> bool:
        if self._same.of_code(one.name, other.name, old, new):
            return True
        before, after = self._base(OLD, old, one), self._base(NEW, new, other)
        return bool(before.path) and before.full_name == after.full_name

    def _base(self, age: Age, derived: Declaration, base: Base) -> Declaration:
        """Gives the class, with its written arguments and its access. One from outside the project has no path."""
        *scope, name = scope_parts(base.name) or (base.name,)
        is_open = base.name in derived.placeholders
        found = None if is_open else self._lookup(age, derived.path).class_named(base.name, derived.scope)
        found = found or Declaration("class", bare(name), "::".join(scope))
        is_alias = found.name != bare(name)  # Its arguments are not those of the class.
        return found._replace(name=found.name if is_alias else name, access=base.access)

    def of_fields(self, at: int, edits: Sequence[Edit]) -> Iterator[Edit]:
        """Gives the classes that one came to use or ceased to, each with the edits to its fields that did it."""
        indexes = at, self._matching.partners[OLD][at]
        old, new = sides = [self._matching.sides[age][indexes[age]] for age in AGES]
        for age in AGES:
            edited = {id(field): each for each in edits if (field := (each.old, each.new)[age])}
            fields = [each for each in self._matching.members(age, indexes[age]) if id(each) in edited]
            if not (used := self._used(age, sides[age], fields)):
                continue
            other = self._used(age.other, sides[age.other], self._matching.members(age.other, indexes[age.other]))
            for name, (target, by) in used.items():
                if name not in other:
                    behind = tuple(edited[id(each)] for each in by)
                    yield Edit(CHANGES[age], old, new, "uses", target, (by[0].path, by[0].line), members=behind)

    def _used(
        self, age: Age, owner: Declaration, members: Sequence[Declaration]
    ) -> dict[str, tuple[Declaration, list[Declaration]]]:
        """Gives by its new name each class that some fields use, with those fields."""
        found: dict[str, tuple[Declaration, list[Declaration]]] = {}
        for field in (each for each in members if each.what == "field"):
            for target in self._lookup(age, field.path).classes_in(field):
                if target.full_name != owner.full_name:
                    found.setdefault(self._matching.new_name(age, target), (target, []))[1].append(field)
        return found

    def of_calls(self, old: Declaration, new: Declaration) -> Iterator[Edit]:
        """Gives the functions that one came to call or ceased to. Both revisions must have a body for it."""
        found: dict[tuple[Age, str], Edit] = {}
        for bodies in _paired_bodies(old, new, self._matching):
            contents = [[self._contents(body) for body in side] for side in bodies]
            names = self._differently_called(contents)
            callees = [
                self._callees(age, side, contents[age], names) for age, side in zip(AGES, (old, new), strict=True)
            ]
            for age in AGES:
                other = callees[age.other]
                for key, (target, place) in callees[age].known.items():
                    may_be_called = key in other.known or target.name in other.unknown
                    if not may_be_called and target.name not in self._through_helpers(age.other, contents[age.other]):
                        found.setdefault((age, key), Edit(CHANGES[age], old, new, "calls", target, place))
        yield from found.values()

    def _differently_called(self, contents: Sequence[Sequence[Contents]]) -> set[str]:
        """Only these names are looked up, since a call that reads as before is no edit."""
        spelled = [{each.as_written(call) for each in side for call in each.calls} for side in contents]
        names = {name for name, *_ in spelled[OLD] ^ spelled[NEW]}
        return names | {new for old in names for new in self._same.new_names(old)}

    def _callees(
        self, age: Age, function: Declaration, contents: Sequence[Contents], names: Collection[str]
    ) -> _Called:
        """Looks up a function's calls to some names. Those to itself are left out."""
        found = _Called({}, set())
        for each in contents:
            if not (calls := [call for call in each.calls if call.name in names]):
                continue
            callees = Callees(function, each, self._lookup(age, each.body.path))
            for call in calls:
                if not (target := callees.of(call)):
                    found.unknown.add(call.name)
                elif target.full_name != function.full_name:
                    place = each.body.path, each.lines[call.position]
                    found.known.setdefault(self._matching.new_name(age, target), (target, place))
        return found

    def _through_helpers(self, age: Age, contents: Sequence[Contents]) -> set[str]:
        """Gives the names that some bodies reach through functions that call them in this revision only."""
        unseen = {call.name for each in contents for call in each.calls}
        reached: set[str] = set()
        while unseen:
            gained = self._gained_by(age, unseen.pop())
            unseen |= gained - reached
            reached |= gained
        return reached

    @functools.cached_property
    def _functions(self) -> list[dict[str, list[Body]]]:
        found: list[dict[str, list[Body]]] = [defaultdict(list), defaultdict(list)]
        for age in AGES:
            for each in self._matching.sides[age]:
                found[age][self._matching.new_name(age, each).rpartition("::")[2]] += each.bodies
        return found

    def _find_gained_by(self, age: Age, name: str) -> set[str]:
        """Gives the names that the functions of this name call in this revision only."""
        own, other = (self._functions[each].get(name, []) for each in (age, age.other))
        if Counter(body.text for body in own) == Counter(body.text for body in other):
            return set()
        called = [{call.name for body in side for call in self._contents(body).calls} for side in (own, other)]
        return called[0] - called[1]


def _paired_bodies(old: Declaration, new: Declaration, matching: Matching) -> Iterator[Sequence[Sequence[Body]]]:
    """Compares each branch's definition with its own, if both revisions have as many. Otherwise all count as one."""
    if not old.bodies or not new.bodies:
        return
    places = [[matching.path(age, body) for body in side.bodies] for age, side in zip(AGES, (old, new), strict=True)]
    is_paired = places[OLD] == places[NEW]
    pairs = [([one], [other]) for one, other in zip(old.bodies, new.bodies, strict=False)]
    for before, after in pairs if is_paired else [(list(old.bodies), list(new.bodies))]:
        if [body.text.split() for body in before] != [body.text.split() for body in after]:
            yield before, after
