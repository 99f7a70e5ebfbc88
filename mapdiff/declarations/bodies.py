"""Finds the calls in a function's body, and the local variables that they name, by its text alone."""

import re
from collections import defaultdict, deque
from collections.abc import Iterator, Mapping, Sequence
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


class Variable(NamedTuple):
    type: str
    value: Sequence[Tokens] = ()
    variables: Mapping[str, "Variable"] = {}
    """Those that its value names."""
    is_element: bool = False
    """It runs through its value, in a `for`."""


class Call(NamedTuple):
    name: str
    chain: Sequence[Tokens]
    """All from the start of its receiver to its name, as `app.log()->open`."""
    variables: Mapping[str, Variable]
    """The local ones that its chain names."""
    place: tuple[str, int]

    def as_written(self) -> tuple[str, Tokens, str]:
        """Gives its name, its receiver, and the type of the local variable that this starts with."""
        local = self.variables.get(self.chain[0][0], Variable(""))
        return self.name, flat(self.chain), " ".join(flat(local.value)) if "auto" in local.type else local.type


def calls_in(body: Body) -> Iterator[Call]:
    # Tokens have no lines, so the names are found again in the text.
    lines: dict[str, deque[int]] = defaultdict(deque)
    for number, line in enumerate(body.text.split("\n"), body.line):
        for name in _CALLED_NAME.findall(line):
            lines[name].append(number)
    parameters = {each.name: Variable(each.type) for each in body.parameters}
    for chain, variables in _chains(pieces(tokenize(body.text), in_body=True), parameters):
        name = name_parts(chain[-1])[-1][0]
        yield Call(name, chain, variables, (body.path, lines[name].popleft() if lines[name] else body.line))


def _chains(
    parts: Sequence[Tokens], variables: dict[str, Variable], depth: int = 0, *, are_parameters: bool = False
) -> Iterator[tuple[Sequence[Tokens], dict[str, Variable]]]:
    """Gives each call's chain with the variables that it names. Adds to `variables` those that it passes."""
    for at, piece in enumerate(parts):
        before = parts[at - 1][0] if at else ""
        if piece[0] in _BRACKETS and _declares_names(parts, at):
            variables |= dict.fromkeys(piece, Variable(""))
        elif piece[0] in _BRACKETS and depth < _DEEPEST:
            inner, is_list = pieces(piece[1:-1], in_body=True), piece[0] == "(" and before in ("[", "catch")
            visible = dict(variables) if piece[0] == "{" else variables
            yield from _chains(inner, visible, depth + 1, are_parameters=is_list)
        elif not _is_name(piece):
            continue
        elif found := _variable(parts, at, are_parameters=are_parameters):
            variables[piece[0]] = found._replace(variables=_named_in(found.value, variables))
        elif _has_arguments(parts, at) and before != "new":
            chain = parts[_start_of_chain(parts, at) : at + 1]
            yield chain, _named_in(chain, variables)


def _named_in(parts: Sequence[Tokens], variables: Mapping[str, Variable]) -> dict[str, Variable]:
    return {token: variables[token] for piece in parts for token in piece if token in variables}


def _declares_names(parts: Sequence[Tokens], at: int) -> bool:
    """Tells whether a bracket is that of `auto [key, value]` or of `void (*done)()`, whose names hide others."""
    is_typed = any(piece[0] in BUILT_IN for piece in parts[max(0, at - 2) : at])
    is_binding = parts[at][0] == "[" and (parts[at - 1][0] == "auto" or parts[at - 1][0] in POINTERS)
    return is_typed and (is_binding or types.is_pointer_bracket(parts, at))


def _variable(parts: Sequence[Tokens], at: int, *, are_parameters: bool) -> Variable | None:
    """Reads the name at `at` as a variable if a type precedes it."""
    start = at - 1
    while start >= 0 and (parts[start][0] in POINTERS or parts[start][0] in CV):
        start -= 1
    if start < 0 or not (_is_name(parts[start]) or parts[start][0] in BUILT_IN):
        return None
    after = parts[at + 1][0] if at + 1 < len(parts) else ","
    # `a * b(c)` and `f(a & b, c)` compute, and declare nothing.
    allowed = ("=", ";", ":", "{", "(", ",", "[") if start == at - 1 or are_parameters else ("=", ";", ":", "{")
    is_typed = parts[start][0] in BUILT_IN
    if not is_typed and (after not in allowed or (start and parts[start - 1][0] not in _BEFORE_A_TYPE)):
        return None
    value = parts[at + 2 : at + 2 + _LONGEST_RECEIVER] if after in ("=", ":") else ()
    end = next((end for end, piece in enumerate(value) if piece[0] in (";", ",")), len(value))
    return Variable(types.read_type(parts[start:at]).type, value[:end], is_element=after == ":")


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
