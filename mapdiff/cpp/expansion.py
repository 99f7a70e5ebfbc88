"""Replaces the macros in the test of an `#if`, as far as they are known."""

import functools
import re
from collections.abc import Callable, Sequence
from typing import NamedTuple

_TOKEN = re.compile(r"""\d[\w']*|\w+|'(?:\\.|[^'])*'|&&|\|\||[<>=!]=|<<|>>|\S""")
_SIGNS = {"not": "!", "and": "&&", "or": "||", "not_eq": "!=", "compl": "~", "bitand": "&", "bitor": "|", "xor": "^"}
_OPERATOR = re.compile(r"[-+*/%&|^<>=?]|!=")
_QUERY = re.compile(r"__has_\w+\s*\([^()]*\)")
"""As in `__has_include(<version>)`, which names no macro."""
_MOST_STEPS = 1000
_LONGEST_VALUE = 200


class MacroState(NamedTuple):
    """What is known of a macro at one place. None is for what is not known."""

    is_defined: bool | None = None
    value: str | None = None
    function: str | None = None
    """For a macro with arguments, all that follows its name, as in `(a, b) (a > b)`."""
    is_guess: bool = False
    """It comes from a header that was found only by its name."""
    is_loose: bool = False
    """It may stand for operators without brackets, which would mix with those around it."""


UNKNOWN, UNDEFINED = MacroState(), MacroState(False)
Macros = Callable[[str], MacroState]


def defined_as(text: str) -> MacroState:
    """The macro whose name this text follows in a `#define`. A template's blank, as `@SIZE@`, is no value."""
    if len(text) > _LONGEST_VALUE or (("@" in text or "${" in text) and '"' not in text):
        return MacroState(True)
    return MacroState(True, function=text) if text.startswith("(") else MacroState(True, text.strip())


def predefined(entry: str) -> tuple[str, MacroState]:
    """An entry of the setting of that name. `NAME` alone has the value 1, as with a compiler's `-D`."""
    head, equals, value = entry.partition("=")
    name, bracket, parameters = head.removesuffix(":").partition("(")
    return name.strip(), defined_as(f"{bracket}{parameters} {value if equals else 1}")


@functools.lru_cache(4096)
def names_in(test: str) -> frozenset[str]:
    return frozenset(filter(str.isidentifier, _TOKEN.findall(_QUERY.sub("", test)))) - {"defined"}


def has_bare_operator(macro: MacroState) -> bool:
    """Whether a macro's body has an operator between two operands, and no brackets around them."""
    depth = 0
    for at, token in enumerate(_TOKEN.findall(macro.function or macro.value or "")):
        depth += (token == "(") - (token == ")")
        if at and not depth and _OPERATOR.match(_SIGNS.get(token, token)):
            return True
    return False


def expand(test: str, macros: Macros) -> list[str]:
    """The test's tokens, with the unknown macros left as they are. Raises ValueError or IndexError where it fails."""
    done: list[str] = []
    pending = _with_origin(test, ())[::-1]
    for _ in range(_MOST_STEPS):
        if not pending:
            return done
        token, origin = pending.pop()
        macro = macros(token) if token.isidentifier() and token != "defined" and token not in origin else UNKNOWN
        if macro.value is not None:
            pending += _with_origin(macro.value, (*origin, token))[::-1]
            continue
        arguments = _take_brackets(pending) if token.isidentifier() else []
        if token == "defined":
            (name,) = [each for each, _ in arguments[1:-1] or [pending.pop()]]
            is_defined = macros(name).is_defined
            done += [token, name] if is_defined is None else [str(int(is_defined))]
        elif macro.function and (body := _called(macro.function, arguments, (*origin, token))):
            pending += body[::-1]
        elif macro.is_loose and (done or pending):
            raise ValueError(token)
        else:
            is_zero = macro.is_defined is False and not arguments and token != "true"
            done.append("0" if is_zero else token + "".join(each for each, _ in arguments).replace(",", ", "))
    raise ValueError(test)


class _Token(NamedTuple):
    text: str
    origin: tuple[str, ...]
    """The macros that it came out of. None of them is replaced again."""


def _with_origin(text: str, origin: tuple[str, ...]) -> list[_Token]:
    return [_Token(_SIGNS.get(token, token), origin) for token in _TOKEN.findall(text)]


def _take_brackets(pending: list[_Token]) -> list[_Token]:
    """Takes a pair of brackets with all that it holds, if one comes next."""
    taken: list[_Token] = []
    depth = 0
    while depth or (not taken and pending and pending[-1].text == "("):
        taken.append(pending.pop())
        depth += (taken[-1].text == "(") - (taken[-1].text == ")")
    return taken


def _called(function: str, brackets: Sequence[_Token], origin: tuple[str, ...]) -> list[_Token]:
    """A macro's body with the arguments put in. Empty if that depends on more than their values, as with `##`."""
    head, _, body = function.partition(")")
    names = re.findall(r"\w+", head)
    if not brackets or "#" in body or "." in head or set(re.findall(r"defined\W+(\w+)", body)).intersection(names):
        return []
    arguments: list[list[_Token]] = [[]]
    pending = list(brackets[-2:0:-1])
    while pending:
        if pending[-1].text == ",":
            pending.pop()
            arguments.append([])
        else:
            arguments[-1] += _take_brackets(pending) or [pending.pop()]
    values = dict(zip(names, arguments, strict=bool(names)))
    return [each for token in _with_origin(body, origin) for each in values.get(token.text, [token])]
