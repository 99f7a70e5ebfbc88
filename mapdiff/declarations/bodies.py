"""Finds the calls and the local variables in a function's body, by its text alone."""

import functools
import re
from collections import defaultdict, deque
from collections.abc import Sequence
from typing import NamedTuple

from mapdiff.declarations import types
from mapdiff.declarations.model import Body
from mapdiff.declarations.tokens import (
    BUILT_IN,
    CV,
    KEYWORDS,
    POINTERS,
    Tokens,
    flat,
    is_name,
    name_parts,
    pieces,
    tokenize,
)
from mapdiff.grouping import word_set

_DEEPEST = 100
_LONGEST_RECEIVER = 60
_NO_NAMES = word_set(
    "if for while switch do goto catch sizeof alignof typeid and or not co_await co_return co_yield emit Q_EMIT defined"
)
_CALLED_NAME = re.compile(r"\b\w++(?=\s*+(?:[(<]|$))")
_BRACKETS = ("(", "[", "{")
_BEFORE_A_TYPE = KEYWORDS - word_set("return new else case throw delete") | {";", "{", ":", ",", "["}


class Call(NamedTuple):
    name: str
    chain: Sequence[Tokens]
    """All from the start of its receiver to its name, as `app.log()->open`."""
    position: int
    """Among the body's calls and variables."""


class Variable(NamedTuple):
    name: str
    type: str
    value: Sequence[Tokens] = ()
    is_element: bool = False
    """It runs through its value, in a `for`."""
    position: int = -1


class Contents:
    """The calls of one body, and the variables that are in scope at each."""

    def __init__(self, body: Body) -> None:
        self.body = body
        self.calls: list[Call] = []
        self._variables = {each.name: [Variable(each.name, each.type)] for each in body.parameters}
        self._count = 0
        self._in_scope: list[int] = []
        self._ends: dict[int, int] = {}
        """For each variable's position, that at which its block ends."""
        self._walk(pieces(tokenize(body.text), in_body=True), 0, are_parameters=False)

    def variable(self, name: str, position: int) -> Variable | None:
        """Gives the last one of this name that is in scope at a position."""
        named = reversed(self._variables.get(name, ()))
        return next(
            (each for each in named if each.position < position <= self._ends.get(each.position, position)), None
        )

    def as_written(self, call: Call) -> tuple[str, Tokens, str]:
        """Gives a call's name, its receiver, and the type of the local variable that this starts with."""
        local = self.variable(call.chain[0][0], call.position)
        typed = " ".join(flat(local.value) if "auto" in local.type else [local.type]) if local else ""
        return call.name, flat(call.chain), typed

    @functools.cached_property
    def lines(self) -> dict[int, int]:
        """For each call's position, its line. The tokens have none, so the names are found again in the text."""
        written: dict[str, deque[int]] = defaultdict(deque)
        for number, line in enumerate(self.body.text.split("\n"), self.body.line):
            for name in _CALLED_NAME.findall(line):
                written[name].append(number)
        return {
            each.position: lines.popleft() if (lines := written[each.name]) else self.body.line for each in self.calls
        }

    def _walk(self, parts: Sequence[Tokens], depth: int, *, are_parameters: bool) -> None:
        for at, piece in enumerate(parts):
            before = parts[at - 1][0] if at else ""
            if piece[0] in _BRACKETS and depth < _DEEPEST:
                if not self._read_bracketed_names(parts, at):
                    is_list = piece[0] == "(" and before in ("[", "catch")
                    outer = len(self._in_scope)
                    self._walk(pieces(piece[1:-1], in_body=True), depth + 1, are_parameters=is_list)
                    while piece[0] == "{" and len(self._in_scope) > outer:
                        self._ends[self._in_scope.pop()] = self._count
            elif not _is_name(piece) or self._read_variable(parts, at, are_parameters=are_parameters):
                continue
            elif _has_arguments(parts, at) and before != "new":
                chain = parts[_start_of_chain(parts, at) : at + 1]
                self.calls.append(Call(name_parts(piece)[-1][0], chain, self._next_position()))

    def _next_position(self) -> int:
        self._count += 1
        return self._count

    def _add(self, variable: Variable) -> None:
        self._variables.setdefault(variable.name, []).append(variable._replace(position=self._next_position()))
        self._in_scope.append(self._count)

    def _read_bracketed_names(self, parts: Sequence[Tokens], at: int) -> bool:
        """Reads `auto [key, value]` and `void (*done)()`, whose names hide others."""
        is_typed = any(piece[0] in BUILT_IN for piece in parts[max(0, at - 2) : at])
        is_binding = parts[at][0] == "[" and (parts[at - 1][0] == "auto" or parts[at - 1][0] in POINTERS)
        if not is_typed or not (is_binding or types.is_pointer_bracket(parts, at)):
            return False
        for name in filter(is_name, pieces(parts[at][1:-1])):
            self._add(Variable(name[0], ""))
        return True

    def _read_variable(self, parts: Sequence[Tokens], at: int, *, are_parameters: bool) -> bool:
        """Adds the name at `at` as a variable if a type precedes it, and tells whether one did."""
        start = at - 1
        while start >= 0 and (parts[start][0] in POINTERS or parts[start][0] in CV):
            start -= 1
        if start < 0 or not (_is_name(parts[start]) or parts[start][0] in BUILT_IN):
            return False
        after = parts[at + 1][0] if at + 1 < len(parts) else ","
        # `a * b(c)` and `f(a & b, c)` compute, and declare nothing.
        allowed = ("=", ";", ":", "{", "(", ",", "[") if start == at - 1 or are_parameters else ("=", ";", ":", "{")
        is_typed = parts[start][0] in BUILT_IN
        if not is_typed and (after not in allowed or (start and parts[start - 1][0] not in _BEFORE_A_TYPE)):
            return False
        value = parts[at + 2 : at + 2 + _LONGEST_RECEIVER] if after in ("=", ":") else ()
        end = next((end for end, piece in enumerate(value) if piece[0] in (";", ",")), len(value))
        self._add(Variable(parts[at][0], types.read_type(parts[start:at]).type, value[:end], is_element=after == ":"))
        return True


def _is_name(piece: Tokens) -> bool:
    return is_name(piece) and piece[0] not in _NO_NAMES


def _has_arguments(parts: Sequence[Tokens], at: int) -> bool:
    """Tells whether a round bracket follows a name, also past the `<<<...>>>` that starts a kernel of CUDA."""
    following = parts[at + 1 : at + 3]
    if following == [("<<",), ("<",)]:
        ends = (end for end in range(at + 5, min(at + _LONGEST_RECEIVER, len(parts))) if parts[end - 1] == (">",))
        following = [parts[end] for end in ends if parts[end][0] == "("]
    return bool(following) and following[0][0] == "("


def _start_of_chain(parts: Sequence[Tokens], at: int) -> int:
    start = at
    while start > max(1, at - _LONGEST_RECEIVER) and parts[start - 1][0] in (".", "->", "template"):
        start -= 2
        while start and parts[start][0] in _BRACKETS and _goes_on(parts, start):
            start -= 1
    return start


def _goes_on(parts: Sequence[Tokens], at: int) -> bool:
    """Tells whether a bracket applies to what precedes it, as the second in `if (ok) (*log).open()` does not."""
    before = parts[at - 1]
    return _is_name(before) or (before[0] in ("(", "[") and parts[at][0] == "[")
