"""Pairs the things of two revisions by their names. Each rule sees only what the rules before it left."""

import re
from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence

from mapdiff.age import AGES, NEW, OLD, Age
from mapdiff.declarations.model import UNNAMED_TYPE, Body, Declaration, is_implementation
from mapdiff.declarations.spelling import innermost, is_named_after_class, is_operator, join_scopes, scope_parts
from mapdiff.declarations.tokens import WORD
from mapdiff.diff.merge import family
from mapdiff.diff.sameness import Sameness, overload, share, template_overload
from mapdiff.grouping import collect, grouped

_STATEMENT_END = re.compile(r"[;{}]")
_MOST_COMPARISONS = 2500
_NOT_CODE = ("file", "page", "group")
_Group = tuple[list[int], list[int]]
"""Some old things and some new ones."""


class Matching:
    """Which old thing is which new one, so far. Things go by their indexes in `sides`."""

    def __init__(
        self, old: Sequence[Declaration], new: Sequence[Declaration], moves: Mapping[str, str], same: Sameness
    ) -> None:
        """`moves` has the new path of each file that has another."""
        self.sides, self.same, self._moves = (old, new), same, moves
        self.partners: tuple[dict[int, int], dict[int, int]] = ({}, {})
        self.guessed: set[int] = set()
        """The old things whose partners are only likely."""
        self._new_names: dict[str, str] = {}
        self._owners = [_owners(side) for side in self.sides]
        self._members = [
            collect((owner, self.sides[age][at]) for at, owner in self._owners[age].items()) for age in AGES
        ]

    def alone(self, age: Age) -> list[int]:
        return [at for at in range(len(self.sides[age])) if at not in self.partners[age]]

    def are_alone(self, old: int, new: int) -> bool:
        return old not in self.partners[OLD] and new not in self.partners[NEW]

    def pairs(self) -> Iterator[tuple[int, Declaration, Declaration]]:
        """Gives each old thing's index, the thing, and its partner."""
        old, new = self.sides
        return ((at, old[at], new[partner]) for at, partner in sorted(self.partners[OLD].items()))

    def owner(self, age: Age, at: int) -> int | None:
        """Gives the class or enum that a thing is in."""
        return self._owners[age].get(at)

    def members(self, age: Age, at: int) -> Sequence[Declaration]:
        return self._members[age].get(at, ())

    def _join(self, old: int, new: int) -> None:
        self.partners[OLD][old], self.partners[NEW][new] = new, old

    def rename(self, old: int, new: int, *, is_proved: bool) -> None:
        self._join(old, new)
        before, after = self.sides[OLD][old], self.sides[NEW][new]
        self.same.add_rename(before, after)
        self._new_names[before.full_name] = after.full_name
        if not is_proved:
            self.guessed.add(old)

    def give_name(self, holder: Declaration, named: Declaration) -> None:
        """Notes that the members of an unnamed struct, which go by the name of its holder, are now those of a class."""
        self._new_names[holder.full_name] = named.full_name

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

        def key(age: Age, at: int) -> Hashable:
            found = self.sides[age][at]
            return family(found), self.scope(age, found), self.name(age, found)

        for group in grouped([self.alone(age) for age in AGES], key):
            for detail in (lambda each: each.text), template_overload, overload:
                self._by_detail(group, detail, in_same_file=True)
            for detail in template_overload, overload:
                self._by_detail(group, detail, in_same_file=False)
            self._by_likeness(group)

    def _by_detail(self, group: _Group, detail: Callable[[Declaration], Hashable], *, in_same_file: bool) -> None:
        """Pairs the namesakes that agree in a detail, and takes them out of their group."""
        if not all(group):
            return

        def key(age: Age, at: int) -> Hashable:
            found = self.sides[age][at]
            return detail(found), self.path(age, found) if in_same_file else ""

        for olds, news in grouped(group, key):
            for old, new in zip(olds, news, strict=False):
                if self.may_be_one(old, new):
                    self._join(old, new)
        for age in AGES:
            group[age][:] = [at for at in group[age] if at not in self.partners[age]]

    def _by_likeness(self, group: _Group) -> None:
        """Pairs the overloads whose parameters changed. Where there are very many, they go in their order."""
        olds, news = group
        if len(olds) * len(news) > _MOST_COMPARISONS:
            candidates = list(zip(olds, news, strict=False))
        else:
            candidates = [(old, new) for old in olds for new in news]
        scored = [(self._likeness(old, new), old, new) for old, new in candidates if self.may_be_one(old, new)]
        for likeness, old, new in sorted(scored, key=lambda each: -each[0]):
            # Operators of one name, outside a class, have no more to do with each other than their types have.
            before = self.sides[OLD][old]
            is_unrelated = likeness < 0.4 and not before.access and is_operator(before.name)
            if self.are_alone(old, new) and not is_unrelated:
                self._join(old, new)

    def _likeness(self, old: int, new: int) -> float:
        before, after = self.sides[OLD][old], self.sides[NEW][new]
        heads = share(WORD.findall(before.text), WORD.findall(after.text))
        return heads + share(self.content(OLD, old), self.content(NEW, new))

    def may_be_one(self, old: int, new: int) -> bool:
        """Tells whether two namesakes can be one thing. In different source files, only their content can say so."""
        before, after = self.sides[OLD][old], self.sides[NEW][new]
        is_elsewhere = self.path(OLD, before) != after.path and before.what not in _NOT_CODE
        if not is_elsewhere or not (is_implementation(before.path) or is_implementation(after.path)):
            return True
        if (owner := self.owner(OLD, old)) is not None:
            return self.partners[OLD].get(owner) == self.owner(NEW, new)
        contents = self.content(OLD, old), self.content(NEW, new)
        return share(*contents) >= 0.5 if all(contents) else overload(before) == overload(after)

    def content(self, age: Age, at: int) -> list[str]:
        """Gives the statements of a function, the members and bases of a class, or the value of anything else."""
        found = self.sides[age][at]
        if members := [each.text + "".join(_statements(each)) for each in self.members(age, at)]:
            return [*members, *(base.name for base in found.bases)]
        value = found.parts.get("counted") or found.parts.get("value")  # A number that was counted is a coincidence.
        return _statements(found) + [base.name for base in found.bases] + ([value] if value else [])


def _statements(function: Declaration) -> list[str]:
    found = (" ".join(WORD.findall(each)) for body in function.bodies for each in _STATEMENT_END.split(body.text))
    return list(filter(None, found))


def _owners(side: Sequence[Declaration]) -> dict[int, int]:
    """Gives for each member the class or enum that it is in, or the field whose type is its unnamed struct."""
    holders: dict[tuple[str, str | None], int] = {}
    for at, each in enumerate(side):
        if each.what in ("class", "enum") or UNNAMED_TYPE in each.type:
            holders[each.full_name, each.path] = holders[each.full_name, None] = at
    found = (
        (at, holders.get((each.scope, each.path), holders.get((each.scope, None)))) for at, each in enumerate(side)
    )
    return {at: owner for at, owner in found if owner is not None}
