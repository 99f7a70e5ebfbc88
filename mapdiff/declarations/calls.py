"""Finds the calls in a body. A callee is named only where its scope or its receiver's type settles it."""

import re
from collections import defaultdict, deque
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from mapdiff.declarations import types
from mapdiff.declarations.keywords import BUILT_IN, CV, KEYWORDS, POINTERS
from mapdiff.declarations.lookup import Lookup, main_name
from mapdiff.declarations.model import EMPTY, Body, Declaration
from mapdiff.declarations.spelling import is_named_after_class
from mapdiff.declarations.tokens import WORD, Tokens, flat, is_name, name_parts, pieces, spell, split, tokenize
from mapdiff.grouping import word_set

_Locals = Mapping[str, "_Variable"]
_DEEPEST = 100
_LONGEST_RECEIVER = 60
_NO_NAMES = word_set(
    "if for while switch do goto catch sizeof alignof typeid and or not co_await co_return co_yield emit Q_EMIT defined"
)
_CALLED_KEYWORDS = word_set("static_assert static_cast dynamic_cast const_cast reinterpret_cast")
_CALLED_NAME = re.compile(r"\b\w++(?=\s*+(?:[(<]|$))")
_BRACKETS = ("(", "[", "{")
_BEFORE_A_TYPE = KEYWORDS - word_set("return new else case throw delete") | {";", "{", ":", ",", "["}
_MOST_STEPS = 10
_MAKES_POINTER = re.compile(r"make_(?:unique|shared)|\w+_pointer_cast")
_POINTER = re.compile(r"(?:_ptr|Ptr|Pointer|optional|Optional)$")
_SEQUENCES = word_set("vector deque list array span set unordered_set queue stack QList QVector QSet")
_MAPS = word_set("map unordered_map QMap QHash")
_GIVES_POINTER = word_set("get lock data begin cbegin rbegin")
_GIVES_ELEMENT = word_set("at front back top first last value")


class _Type(NamedTuple):
    spelled: str
    scope: str
    """Where it is written."""


class _Variable(NamedTuple):
    type: str
    value: Sequence[Tokens] = ()
    variables: _Locals = EMPTY
    """Those that its value names."""
    is_element: bool = False
    """It runs through its value, in a `for`."""


class Call(NamedTuple):
    name: str
    chain: Sequence[Tokens]
    """All from the start of its receiver to its name, as `app.log()->open`."""
    variables: _Locals
    """The local ones that its chain names."""
    place: tuple[str, int]

    def as_written(self) -> tuple[str, Tokens, str]:
        """Gives its name, its receiver, and the type of the local variable that this starts with."""
        local = self.variables.get(self.chain[0][0], _Variable(""))
        return self.name, flat(self.chain), " ".join(flat(local.value)) if "auto" in local.type else local.type


def calls_in(body: Body) -> Iterator[Call]:
    # Tokens have no lines, so the names are found again in the text.
    lines: dict[str, deque[int]] = defaultdict(deque)
    for number, line in enumerate(body.text.split("\n"), body.line):
        for name in _CALLED_NAME.findall(line):
            lines[name].append(number)
    parameters = {each.name: _Variable(each.type) for each in body.parameters}
    for chain, variables in _chains(pieces(tokenize(body.text), in_body=True), parameters):
        name = name_parts(chain[-1])[-1][0]
        yield Call(name, chain, variables, (body.path, lines[name].popleft() if lines[name] else body.line))


class Callees:
    """Looks up the calls of one function."""

    def __init__(self, function: Declaration, lookup: Lookup) -> None:
        self._function, self._lookup, self._scope = function, lookup, function.scope
        if "(" in function.name:  # A test is a method of the fixture that its macro names.
            fixture = lookup.class_named("".join(re.findall(r"\(([\w:]+)", function.name)[:1]), function.scope)
            self._scope = fixture.full_name if fixture else function.scope

    def of(self, call: Call) -> Declaration | None:
        """Gives one of the functions of the name that is called. A constructor is none."""
        found = self._named(call.chain, call.variables, 0)
        function = next((each for each in found if each.what == "function"), None)
        return None if function and is_named_after_class(function) else function

    def _named(self, chain: Sequence[Tokens], variables: _Locals, steps: int) -> Sequence[Declaration]:
        """Gives the declarations that the last name in a chain means."""
        chain = [piece for piece in chain if piece != ("template",)]
        name = name_parts(chain[-1])[-1][0]
        if len(chain) > 2 and len(name_parts(chain[-1])) > 1:  # As in `file->Log::open`.
            return self._lookup.find(spell(chain[-1]), self._scope)
        if len(chain) > 2:
            receiver = self._type_of(chain[:-2], variables, steps + 1)
            owner = self._class_of(self._inside(receiver) if chain[-2] == ("->",) else receiver)
            return self._lookup.members(owner, name) if owner else ()
        is_local = variables.get(chain[0][0]) or chain[0][0] in self._function.placeholders
        if is_local or len(chain) > 1 or name in _CALLED_KEYWORDS:
            return ()
        found = self._lookup.find(spell(chain[0]), self._scope)
        return found or (self._lookup.by_arguments(name, self._scope) if len(chain[0]) == 1 else ())

    def _type_of(self, chain: Sequence[Tokens], variables: _Locals, steps: int) -> _Type | None:
        """Gives the type of an expression, or None if it cannot be told."""
        if not chain or steps > _MOST_STEPS:
            return None
        first, last = chain[0], chain[-1]
        if first == ("new",) and len(chain) > 1:
            return _Type(f"{spell(chain[1])}*", self._scope)
        if first in (("*",), ("&",)):
            inner = self._type_of(chain[1:], variables, steps + 1)
            return self._inside(inner) if first == ("*",) else inner and inner._replace(spelled=f"{inner.spelled}*")
        if first[0] == "(" and len(chain) > 1 and (is_name(chain[1]) or chain[1][0] in ("(", "&")):  # A cast.
            return _Type(types.declarator(pieces(first[1:-1])).type, self._scope)
        if not all(is_name(piece) or piece[0] in ("(", "[", "{", ".", "->", "template") for piece in chain):
            return None
        if last[0] == "[":
            return self._inside(self._type_of(chain[:-1], variables, steps + 1))
        if last[0] in ("(", "{"):
            if len(chain) == 1:
                return self._type_of(pieces(last[1:-1], in_body=True), variables, steps + 1)
            return self._result_of(chain[:-1], variables, steps) if is_name(chain[-2]) else None
        return self._type_of_variable(chain, variables, steps) if is_name(last) else None

    def _type_of_variable(self, chain: Sequence[Tokens], variables: _Locals, steps: int) -> _Type | None:
        if chain == [("this",)]:
            return _Type(f"{self._scope}*", "")
        local = variables.get(chain[0][0]) if len(chain) == 1 else None
        if not local:
            named = self._named(chain, variables, steps)
            return _agreed([each for each in named if each.what in ("field", "variable")])
        if "auto" not in WORD.findall(local.type):
            is_open = main_name(local.type).partition("::")[0] in self._function.placeholders
            return None if is_open else _Type(local.type, self._scope)
        value = self._type_of(local.value, local.variables, steps + 1)
        return self._inside(value, is_loop=True) if local.is_element else value

    def _result_of(self, chain: Sequence[Tokens], variables: _Locals, steps: int) -> _Type | None:
        """Gives the type of a call's result, of a cast or of a temporary."""
        name, *rest = name_parts(chain[-1])[-1]
        if len(chain) == 1 and rest and (name.endswith("_cast") or _MAKES_POINTER.fullmatch(name)):
            target = types.declarator(split(pieces(rest[1:-1]) or [("void",)])[0]).type
            return _Type(f"{target}*" if _MAKES_POINTER.fullmatch(name) else target, self._scope)
        found = self._named(chain, variables, steps)
        if found and (found[0].what in ("class", "alias") or not found[0].type):
            return _Type(spell(chain[-1]), self._scope)
        is_generic = all(main_name(each.type) in each.placeholders[:1] for each in found)
        if is_generic and len(chain) > 2 and (name in _GIVES_ELEMENT or name in _GIVES_POINTER):
            inner = self._inside(self._type_of(chain[:-2], variables, steps + 1), is_loop=name.endswith("begin"))
            return inner if name in _GIVES_ELEMENT or not inner else inner._replace(spelled=f"{inner.spelled}*")
        return _agreed([each for each in found if each.what == "function"])

    def _inside(self, outer: _Type | None, *, is_loop: bool = False) -> _Type | None:
        """Gives what a pointer, an array or a well-known template holds."""
        for _ in range(_MOST_STEPS):
            if not outer:
                break
            spelled = outer.spelled.rstrip("&").removesuffix(" const")
            if spelled.endswith(("*", "]")):
                return outer._replace(spelled=spelled[:-1] if spelled[-1] == "*" else spelled.rpartition("[")[0])
            name, bracket, rest = main_name(spelled).partition("<")
            template = name.rpartition("::")[2]
            if bracket and rest.endswith(">"):
                is_map = template in _MAPS and not is_loop
                if is_map or template in _SEQUENCES or _POINTER.search(template) or self._points_to_argument(outer):
                    arguments = split(pieces(tokenize(rest[:-1])))
                    held = arguments[1:] if is_map else arguments
                    return outer._replace(spelled=types.declarator(held[0]).type) if held else None
            alias = self._lookup.type_named(name, outer.scope)
            outer = _agreed([alias]) if alias and alias.what == "alias" else None
        return None

    def _points_to_argument(self, typed: _Type) -> bool:
        """Tells whether a template of the project's is a smart pointer to its first argument."""
        owner = self._class_of(typed)
        arrows = self._lookup.members(owner, "operator->") if owner else ()
        return any(main_name(each.type) in each.placeholders[:1] for each in arrows)

    def _class_of(self, typed: _Type | None) -> Declaration | None:
        return self._lookup.class_named(main_name(typed.spelled), typed.scope) if typed else None


def _agreed(found: Sequence[Declaration]) -> _Type | None:
    """Gives the type that all of these have, unless it depends on a template's argument."""
    names = {main_name(each.type) for each in found}
    if len(names) != 1 or names.pop().partition("::")[0] in found[0].placeholders:
        return None
    return _Type(found[0].type, found[0].scope)


def _chains(
    parts: Sequence[Tokens], variables: dict[str, _Variable], depth: int = 0, *, are_parameters: bool = False
) -> Iterator[tuple[Sequence[Tokens], dict[str, _Variable]]]:
    """Gives each call's chain with the variables that it names. Adds to `variables` those that it passes."""
    for at, piece in enumerate(parts):
        before = parts[at - 1][0] if at else ""
        if piece[0] in _BRACKETS and _declares_names(parts, at):
            variables |= dict.fromkeys(piece, _Variable(""))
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


def _named_in(parts: Sequence[Tokens], variables: _Locals) -> dict[str, _Variable]:
    return {token: variables[token] for piece in parts for token in piece if token in variables}


def _declares_names(parts: Sequence[Tokens], at: int) -> bool:
    """Tells whether a bracket is that of `auto [key, value]` or of `void (*done)()`, whose names hide others."""
    is_typed = any(piece[0] in BUILT_IN for piece in parts[max(0, at - 2) : at])
    is_binding = parts[at][0] == "[" and (parts[at - 1][0] == "auto" or parts[at - 1][0] in POINTERS)
    return is_typed and (is_binding or types.is_pointer_bracket(parts, at))


def _variable(parts: Sequence[Tokens], at: int, *, are_parameters: bool) -> _Variable | None:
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
    return _Variable(types.read_type(parts[start:at]).type, value[:end], is_element=after == ":")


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
