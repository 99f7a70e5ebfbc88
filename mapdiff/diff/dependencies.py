"""Subtracts the bases that classes have, the classes that their fields use, and the functions that bodies call."""

import functools
from collections.abc import Iterable, Iterator, Sequence

from mapdiff.age import AGES, NEW, OLD, Age
from mapdiff.declarations.calls import Call, Callees, calls_in
from mapdiff.declarations.lookup import Declared, Lookup
from mapdiff.declarations.model import Base, Body, Declaration
from mapdiff.declarations.spelling import bare, base_text, scope_parts
from mapdiff.diff.match import Matching, Thing
from mapdiff.diff.model import CHANGES, Altered, Edit, lone_edit
from mapdiff.graphs import walk
from mapdiff.grouping import collect


class Dependencies:
    def __init__(self, matching: Matching, declared: Sequence[Declared]) -> None:
        self._matching, self._same = matching, matching.same
        self._lookup = functools.cache(lambda age, path: Lookup(declared[age], path))
        self._calls_in = functools.cache(lambda body: list(calls_in(body)))
        self._gained_by = functools.cache(self._find_gained_by)

    def of_one(self, thing: Thing) -> Iterator[Edit]:
        """Gives all that a new or deleted thing depends on."""
        age, found = thing.age, thing.found
        pair = lone_edit(age, found)
        yield from (pair._replace(relation="inherits", target=self._base(age, found, each)) for each in found.bases)
        used = self._used(thing, thing.members)
        yield from (pair._replace(relation="uses", target=each) for each, _ in used.values())
        called, _ = self._called(age, found, self._calls(found.bodies))
        yield from (pair._replace(relation="calls", target=each) for each, _ in called.values())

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

    def of_fields(self, old: Thing, new: Thing, edits: Sequence[Edit]) -> Iterator[Edit]:
        """Gives the classes that one came to use or ceased to, each with the edits to its fields that did it."""
        for own, other in (old, new), (new, old):
            edited = {id(field): each for each in edits if (field := (each.old, each.new)[own.age])}
            used = self._used(own, [each for each in own.members if id(each) in edited])
            kept = self._used(other, other.members) if used else {}
            for name, (target, by) in used.items():
                if name not in kept:
                    place, behind = (by[0].path, by[0].line), tuple(edited[id(each)] for each in by)
                    yield Edit(CHANGES[own.age], old.found, new.found, "uses", target, place, members=behind)

    def _used(self, owner: Thing, members: Sequence[Declaration]) -> dict[str, tuple[Declaration, list[Declaration]]]:
        """Gives by its new name each class that some fields use, with those fields."""
        found: dict[str, tuple[Declaration, list[Declaration]]] = {}
        for field in (each for each in members if each.what == "field"):
            for target in self._lookup(owner.age, field.path).classes_in(field):
                if target.full_name != owner.found.full_name:
                    found.setdefault(self._matching.new_name(owner.age, target), (target, []))[1].append(field)
        return found

    def of_calls(self, old: Declaration, new: Declaration) -> Iterator[Edit]:
        """Gives the functions that one came to call or ceased to. Both revisions must have a body for it."""
        found: dict[tuple[Age, str], Edit] = {}
        for bodies in _paired_bodies(old, new, self._matching):
            calls = [self._calls(side) for side in bodies]
            before, after = self._differing(calls)
            callees = self._called(OLD, old, before), self._called(NEW, new, after)
            for age in AGES:
                (own, _), (other, unknown) = callees[age], callees[age.other]
                for key, (target, call) in own.items():
                    may_be_called = key in other or target.name in unknown
                    if not may_be_called and not self._is_in_helper(target.name, age.other, calls[age.other]):
                        found.setdefault((age, key), Edit(CHANGES[age], old, new, "calls", target, call.place))
        yield from found.values()

    def _calls(self, bodies: Iterable[Body]) -> list[Call]:
        return [call for body in bodies for call in self._calls_in(body)]

    def _differing(self, calls: Sequence[Sequence[Call]]) -> list[list[Call]]:
        """Keeps the calls to names that are called otherwise now, since a call that reads as before is no edit."""
        old, new = ({call.as_written() for call in side} for side in calls)
        names = {name for name, *_ in old ^ new}
        names = names.union(*map(self._same.new_names, names))
        return [[call for call in side if call.name in names] for side in calls]

    def _called(
        self, age: Age, function: Declaration, calls: Sequence[Call]
    ) -> tuple[dict[str, tuple[Declaration, Call]], set[str]]:
        """Gives by its new name each other function that is called, and the names whose callees cannot be told."""
        known: dict[str, tuple[Declaration, Call]] = {}
        unknown: set[str] = set()
        for call in calls:
            if not (target := Callees(function, self._lookup(age, call.place[0])).of(call)):
                unknown.add(call.name)
            elif target.full_name != function.full_name:
                known.setdefault(self._matching.new_name(age, target), (target, call))
        return known, unknown

    def _is_in_helper(self, name: str, age: Age, calls: Sequence[Call]) -> bool:
        """Tells whether some calls reach a name through functions that call it in this revision only."""
        gained_by = functools.partial(self._gained_by, age)
        return any(name in gained_by(each) for each in walk((call.name for call in calls), gained_by))

    @functools.cached_property
    def _bodies(self) -> dict[tuple[Age, str], list[Body]]:
        things = ((age, each) for age in AGES for each in self._matching.sides[age] if each.bodies)
        named = ((age, self._matching.new_name(age, each).rpartition("::")[2], each) for age, each in things)
        return collect(((age, name), body) for age, name, each in named for body in each.bodies)

    def _find_gained_by(self, age: Age, name: str) -> set[str]:
        """Gives the names that the functions of this name call in this revision only."""
        own, other = (self._bodies.get((each, name), []) for each in (age, age.other))
        if {body.text for body in own} == {body.text for body in other}:
            return set()
        return {call.name for call in self._calls(own)} - {call.name for call in self._calls(other)}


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
