"""Tells how two declarations differ, given what was renamed and which scopes need not be written."""

import functools
import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator

from mapdiff.declarations.model import Declaration, Parameter
from mapdiff.declarations.spelling import bare, scope_parts
from mapdiff.declarations.tokens import WORD, WORD_OR_SIGN, is_word, tokenize
from mapdiff.declarations.types import without_outer_const
from mapdiff.diff.model import Altered

_INTEGER = r"(0[xX][\da-fA-F]{1,40}|0[bB][01]{1,200}|[1-9]\d{0,40})([uUlL]*)"
_SCOPE = re.compile(r"(?:\w+(?:<[^<>]*>)?)?::")
_NAMESPACE = re.compile(r"\w*::")
_DEFAULT_IN_TEMPLATE = re.compile(r" = [^,]*?(?=,|>$)")
_NO_ALTERATIONS = frozenset(("override", "defaulted", "extern", "counted", "friend", "using"))
"""Parts that help to read a declaration, and change nothing for its users."""


class Sameness:
    def __init__(self, open_scopes: Iterable[str] = ()) -> None:
        """`open_scopes` are the names of those that a `using` makes needless."""
        self._open = frozenset(open_scopes)
        self._new_names: dict[str, set[str]] = defaultdict(set)
        self._moved: set[str] = set()

    def add_rename(self, old: Declaration, new: Declaration) -> None:
        self._new_names[bare(old.name)].add(bare(new.name))
        if old.scope != new.scope:
            self._moved |= {old.name, new.name}

    def new_names(self, old: str) -> Collection[str]:
        return self._new_names.get(old, ())

    def alterations(self, old: Declaration, new: Declaration) -> Iterator[Altered]:
        """Compares the declarations themselves: their access, linkage, type, parameters and other parts."""
        if old.access != new.access and old.access and new.access and old.what != "enumerator":
            yield Altered("access", old.access, new.access)
        if _linkage(old) != _linkage(new) and not (old.access or new.access):
            yield Altered("linkage", _linkage(old), _linkage(new))
        if old.written and old.written == new.written:
            return  # Only a macro can have changed it, and that has its own line.
        is_constant = "constexpr" in (*old.parts, *new.parts) and old.parameters is None  # That implies `const`.
        before, after = (without_outer_const(side.type) if is_constant else side.type for side in (old, new))
        if not self.of_code(before, after, old, new):
            yield Altered("type", old.type, new.type)
        yield from (each for each in _parts_side_by_side(old, new) if not self.of_code(each.old, each.new, old, new))

    def of_code(self, before: str, after: str, old: Declaration, new: Declaration) -> bool:
        """Compares a type or a value of two matched declarations."""
        if before == after:
            return True
        around = self._open.union(map(bare, scope_parts(old.scope)), map(bare, scope_parts(new.scope)))
        return self._are_equal(self._tokens(before, around), self._tokens(after, around), _own_names(old, new))

    def of_comments(self, before: str, after: str) -> bool:
        return before == after or self._are_equal(WORD_OR_SIGN.findall(before), WORD_OR_SIGN.findall(after), {})

    def _are_equal(self, before: list[str], after: list[str], own: dict[str, str]) -> bool:
        if len(before) != len(after):
            return False
        pairs = zip(before, after, strict=True)
        return all(own.get(one, one) == other or other in self.new_names(one) for one, other in pairs)

    def _tokens(self, text: str, around: Collection[str]) -> list[str]:
        """Leaves out the scopes that need not be written, and gives each integer in decimal."""
        kept: list[str] = []
        for token in reversed(tokenize(text)):
            if kept[-1:] == ["::"] and token != ">":
                name = kept[-2] if len(kept) > 1 else ""
                is_needless = token in around or name in self._moved or (token == "std" and name.endswith("_t"))
                if is_needless or not is_word(token) or token == "const":
                    kept.pop()
                if is_needless and is_word(token):
                    continue
            number = re.fullmatch(_INTEGER, token.replace("'", "")) if token[0].isdigit() else None
            kept.append(f"{int(number[1], 0)}{number[2].lower()}" if number else token)
        return kept[-2::-1] if kept[-1:] == ["::"] else kept[::-1]


def _linkage(found: Declaration) -> str:
    is_linked = found.what in ("function", "variable")
    return "internal" if is_linked and found.is_local else found.parts.get("linkage", "")


def _parts_side_by_side(old: Declaration, new: Declaration) -> Iterator[Altered]:
    """Gives the parameters, their defaults and the other parts of two declarations, whether or not they differ."""
    yield Altered("parameters", _listed(old.parameters), _listed(new.parameters))
    for one, other in zip(old.parameters or (), new.parameters or (), strict=False):
        yield Altered("default", one.default, other.default)
    parts = {*old.parts, *new.parts}
    if "override" in parts or "final" in parts:  # It is virtual then, whether or not that is said too.
        parts.discard("virtual")
    for part in sorted(parts - _NO_ALTERATIONS - {"linkage"}):
        yield Altered(part, old.parts.get(part, ""), new.parts.get(part, ""))


def _listed(parameters: tuple[Parameter, ...] | None) -> str:
    return "" if parameters is None else f"({', '.join(each.type for each in parameters)})"


def _own_names(old: Declaration, new: Declaration) -> dict[str, str]:
    """Maps the renamed parameters of a template, a function or a macro to their new names."""
    found: dict[str, str] = {}
    names = [[each.name for each in side.parameters or ()] for side in (old, new)]
    for before, after in (old.placeholders, new.placeholders), names:
        gone, come = [each for each in before if each not in after], [each for each in after if each not in before]
        if len(before) == len(after):
            found |= {one: other for one, other in zip(before, after, strict=True) if one != other and one and other}
        elif len(gone) == len(come):
            found |= dict(zip(gone, come, strict=True))
    return found


def overload(function: Declaration) -> tuple[str, ...]:
    """Gives what tells a function from others of its name, however its scopes and placeholders are written."""
    if function.what != "function":
        return ()
    listed = (_rough(each.type, function.placeholders, _SCOPE) for each in function.parameters or ())
    return (*listed, function.parts.get("qualifiers", ""))


def template_overload(function: Declaration) -> tuple[str, ...]:
    """Gives the same, with all else by which templates can differ, such as the trait in `is_enum<T>::value`."""
    if function.what != "function" or "template" not in function.parts:
        return overload(function)
    head = _DEFAULT_IN_TEMPLATE.sub("", function.parts["template"])
    more = head, function.parts.get("constraint", ""), function.type, *(each.type for each in function.parameters or ())
    return (*overload(function), *(_rough(each, function.placeholders, _NAMESPACE) for each in more))


@functools.lru_cache(maxsize=1 << 14)
def _rough(spelled: str, placeholders: tuple[str, ...], scopes: re.Pattern[str]) -> str:
    """Drops some scopes, and numbers the placeholders."""
    numbers = {name: f"${at}" for at, name in enumerate(placeholders)}
    return WORD.sub(lambda word: numbers.get(word[0], word[0]), scopes.sub("", spelled))


def share(first: Collection[object], second: Collection[object]) -> float:
    """Tells how much of all that two collections have is in both."""
    return len(set(first) & set(second)) / (len({*first, *second}) or 1)
