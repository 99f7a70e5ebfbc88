"""Pairs the things of two revisions by their names. Each rule sees only what the rules before it left."""

import itertools
import re
from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence

from mapdiff.age import AGES, NEW, OLD, Age
from mapdiff.declarations.lookup import main_name
from mapdiff.declarations.model import UNNAMED_TYPE, Body, Declaration, is_implementation
from mapdiff.declarations.spelling import innermost, is_named_after_class, is_operator, join_scopes, scope_parts
from mapdiff.declarations.tokens import WORD
from mapdiff.diff.merge import family
from mapdiff.diff.sameness import Sameness, overload, share, template_overload
from mapdiff.grouping import grouped

_STATEMENT_END = re.compile(r"[;{}]")
_MOST_COMPARISONS = 2500
_NOT_CODE = ("file", "page", "group")
_Detail = Callable[[Declaration], Hashable]


class Thing:
    """A declaration with its ties to others. Unlike a declaration, it equals only itself."""

    def __init__(self, age: Age, found: Declaration) -> None:
        self.age, self.found = age, found
        self.owner: Thing | None = None
        """The class or enum that it is in, or the field whose type is its unnamed struct."""
        self.members: list[Declaration] = []
        self.partner: Thing | None = None
        self.is_proved = True
        """False for an old thing whose partner is only likely."""

    @property
    def goes_with_owner(self) -> bool:
        """Its class or enum has no partner either."""
        return self.owner is not None and not self.owner.partner

    def content(self) -> list[str]:
        """Gives the statements of a function, the members and bases of a class, or the value of anything else."""
        found, bases = self.found, [base.name for base in self.found.bases]
        if self.members:
            return [each.text + "".join(_statements(each)) for each in self.members] + bases
        value = found.parts.get("counted") or found.parts.get("value")  # A number that was counted is a coincidence.
        return _statements(found) + bases + ([value] if value else [])


class Matching:
    """Which old thing is which new one, so far."""

    def __init__(self, sides: Sequence[Sequence[Declaration]], moves: Mapping[str, str], same: Sameness) -> None:
        """`moves` has the new path of each file that has another."""
        self.sides, self.same, self._moves = sides, same, moves
        self.things = [_things(age, sides[age]) for age in AGES]
        self._new_names: dict[str, str] = {}

    def alone(self, age: Age) -> list[Thing]:
        return [each for each in self.things[age] if not each.partner]

    def pairs(self) -> Iterator[tuple[Thing, Thing]]:
        return ((old, old.partner) for old in self.things[OLD] if old.partner)

    def rename(self, old: Thing, new: Thing, *, is_proved: bool) -> None:
        old.partner, new.partner, old.is_proved = new, old, is_proved
        self.same.add_rename(old.found, new.found)
        self._new_names[old.found.full_name] = new.found.full_name

    def name_structs(self) -> None:
        """Pairs the members of each unnamed struct that became a class. So far they went by its holder's name."""
        classes = {each.found.name: each.found for each in self.alone(NEW) if each.found.what == "class"}
        for old, new in list(self.pairs()):
            if UNNAMED_TYPE in old.found.type and (named := classes.get(main_name(new.found.type))):
                self._new_names[old.found.full_name] = named.full_name
                self.by_name()

    def new_name(self, age: Age, found: Declaration) -> str:
        """Gives a thing's full name as the new revision has it."""
        if age is OLD and (renamed := self._new_names.get(found.full_name)):
            return renamed
        return join_scopes(self.scope(age, found), found.name)

    def path(self, age: Age, found: Declaration | Body) -> str:
        """Gives a thing's file as the new revision calls it."""
        return self._moves.get(found.path, found.path) if age is OLD else found.path

    def scope(self, age: Age, found: Declaration) -> str:
        """Gives a thing's scope as the new revision calls it."""
        parts = scope_parts(found.scope) if age is OLD and self._new_names else ()
        for end in range(len(parts), 0, -1):
            if renamed := self._new_names.get("::".join(parts[:end])):
                return join_scopes(renamed, *parts[end:])
        return found.scope

    def name(self, age: Age, found: Declaration) -> str:
        """Gives a thing's name as the new revision would have it. A constructor's follows that of its class."""
        if found.what == "file":
            return self.path(age, found) or found.name
        if self._new_names and is_named_after_class(found):
            class_name = innermost(self.scope(age, found))
            return f"~{class_name}" if found.name.startswith("~") else class_name
        return found.name

    def by_name(self) -> None:
        """Pairs all that is left and has kept its name and its scope."""

        def key(age: Age, thing: Thing) -> Hashable:
            return family(thing.found), self.scope(age, thing.found), self.name(age, thing.found)

        for group in grouped([self.alone(age) for age in AGES], key):
            for detail in (lambda each: each.text), template_overload, overload:
                self._by_detail(group, detail, in_same_file=True)
            for detail in template_overload, overload:
                self._by_detail(group, detail, in_same_file=False)
            self._by_likeness(*group)

    def _by_detail(self, group: Sequence[list[Thing]], detail: _Detail, *, in_same_file: bool) -> None:
        """Pairs the old and new namesakes that agree in a detail, and takes them out of their group."""
        if not all(group):
            return

        def key(age: Age, thing: Thing) -> Hashable:
            return detail(thing.found), self.path(age, thing.found) if in_same_file else ""

        for olds, news in grouped(group, key):
            for old, new in zip(olds, news, strict=False):
                if self.may_be_one(old, new):
                    old.partner, new.partner = new, old
        for side in group:
            side[:] = [each for each in side if not each.partner]

    def _by_likeness(self, olds: Sequence[Thing], news: Sequence[Thing]) -> None:
        """Pairs the overloads whose parameters changed. Where there are very many, they go in their order."""
        are_many = len(olds) * len(news) > _MOST_COMPARISONS
        candidates = zip(olds, news, strict=False) if are_many else itertools.product(olds, news)
        scored = [(_likeness(old, new), old, new) for old, new in candidates if self.may_be_one(old, new)]
        for likeness, old, new in sorted(scored, key=lambda each: -each[0]):
            # Operators of one name, outside a class, have no more to do with each other than their types have.
            is_unrelated = likeness < 0.4 and not old.found.access and is_operator(old.found.name)
            if not (old.partner or new.partner or is_unrelated):
                old.partner, new.partner = new, old

    def may_be_one(self, old: Thing, new: Thing) -> bool:
        """Tells whether two namesakes can be one thing. In different source files, only their content can say so."""
        before, after = old.found, new.found
        is_elsewhere = self.path(OLD, before) != after.path and before.what not in _NOT_CODE
        if not is_elsewhere or not (is_implementation(before.path) or is_implementation(after.path)):
            return True
        if old.owner:
            return old.owner.partner is new.owner
        contents = old.content(), new.content()
        return share(*contents) >= 0.5 if all(contents) else overload(before) == overload(after)


def _likeness(old: Thing, new: Thing) -> float:
    return share(WORD.findall(old.found.text), WORD.findall(new.found.text)) + share(old.content(), new.content())


def _statements(function: Declaration) -> list[str]:
    found = (" ".join(WORD.findall(each)) for body in function.bodies for each in _STATEMENT_END.split(body.text))
    return list(filter(None, found))


def _things(age: Age, side: Sequence[Declaration]) -> list[Thing]:
    """Makes the things of one revision, and ties each member to its owner. One in its own file comes first."""
    things = [Thing(age, each) for each in side]
    holders: dict[tuple[str, str | None], Thing] = {}
    for thing, found in zip(things, side, strict=True):
        if found.what in ("class", "enum") or UNNAMED_TYPE in found.type:
            holders[found.full_name, found.path] = holders[found.full_name, None] = thing
    for thing, found in zip(things, side, strict=True):
        thing.owner = holders.get((found.scope, found.path)) or holders.get((found.scope, None))
        if thing.owner:
            thing.owner.members.append(found)
    return things
