"""Works out the test of an `#if`: replaces the macros that are known, and gives what stays open as conditions."""

import functools
import operator
import re
from collections.abc import Callable, Sequence
from typing import NamedTuple

from mapdiff.cpp.conditions import ALWAYS, COMPARISONS, NEVER, Term, Ways, both

_TOKEN = re.compile(r"""\d[\w']*|\w+|'(?:\\.|[^'])*'|&&|\|\||[<>=!]=|<<|>>|\S""")
_SIGNS = {"not": "!", "and": "&&", "or": "||", "not_eq": "!=", "compl": "~", "bitand": "&", "bitor": "|", "xor": "^"}
_OPERATOR = re.compile(r"[-+*/%&|^<>=?]|!=")
_QUERY = re.compile(r"__has_\w+\s*\([^()]*\)")
"""As in `__has_include(<version>)`, which names no macro."""
_MOST_STEPS = 1000
_LONGEST_VALUE = 200
_NUMBER = re.compile(r"(?i)(0x[0-9a-f]{1,16}|0b[01]{1,64}|0[0-7]{0,22}|[1-9]\d{0,19})([ul]*)")
_LEVELS = "|| ; && ; | ; ^ ; & ; == != ; < > <= >= ; << >> ; + - ; * / %"
_PRECEDENCE = {sign: level for level, signs in enumerate(_LEVELS.split(";"), 1) for sign in signs.split()}
_UNARY: dict[str, Callable[[int], int]] = {"!": operator.not_, "-": operator.neg, "+": operator.pos, "~": operator.inv}
_BINARY: dict[str, Callable[[int, int], int]] = {
    **COMPARISONS,
    "|": operator.or_,
    "^": operator.xor,
    "&": operator.and_,
    "<<": operator.lshift,
    ">>": operator.rshift,
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": operator.floordiv,
    "%": operator.mod,
}
_MIRRORED = {"==": "==", "!=": "!=", "<": ">", ">": "<", "<=": ">=", ">=": "<="}
_OPPOSITE = {"!=": "==", "<": ">=", "<=": ">"}
_MOST_TOKENS = 200
MOST_WAYS = 16
"""A test that can be passed in more ways than this is kept as one term."""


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


class _Part(NamedTuple):
    """A test, or an operand in one."""

    text: str
    ways: tuple[Ways, Ways]
    """When it is false, and when it is true."""
    value: int | None = None
    is_unsigned: bool = False


def ways_to(holds: bool, test: str, macros: Macros) -> Ways:
    """When the test comes out so. One that cannot be worked out is a single term."""
    try:
        return _parsed(tuple(expand(test, macros))).ways[holds]
    except (ValueError, IndexError):
        return _open(" ".join(test.split())).ways[holds]


@functools.lru_cache(4096)
def _parsed(tokens: tuple[str, ...]) -> _Part:
    """Works out a whole test. Raises ValueError or IndexError if the tokens are no expression."""
    if len(tokens) > _MOST_TOKENS:
        raise ValueError(tokens)
    return _until("", ["", *reversed(tokens)])


def _until(end: str, tokens: list[str]) -> _Part:
    """Takes an expression and the token that must end it. The next token is the last of the list."""
    part = _operations(1, tokens)
    if (token := tokens.pop()) == "?":
        first, second = _until(":", tokens), _until(end, tokens)
        text = f"{part.text} ? {first.text} : {second.text}"
        if part.value is None or first.value is None or second.value is None:
            return _open(text)
        return _number(text, first.value if part.value else second.value, first.is_unsigned or second.is_unsigned)
    if token != end:
        raise ValueError(token)
    return part


def _operations(least: int, tokens: list[str]) -> _Part:
    """Takes a row of operands, as long as the operators between them have this precedence at least."""
    left = _operand(tokens)
    while _PRECEDENCE.get(tokens[-1], 0) >= least:
        sign = tokens.pop()
        right = _operations(_PRECEDENCE[sign] + 1, tokens)
        apply = _logical if sign in ("&&", "||") else _binary
        left = apply(f"{left.text} {sign} {right.text}", sign, left, right)
    return left


def _operand(tokens: list[str]) -> _Part:
    token = tokens.pop()
    if token == "(":
        is_single = tokens[-2 - (tokens[-1] == "defined")] == ")"
        inner = _until(")", tokens)
        return inner if is_single else inner._replace(text=f"({inner.text})")
    if token in _UNARY:
        text, ways, value, is_unsigned = _operand(tokens)
        if value is not None:
            return _number(token + text, _UNARY[token](value), is_unsigned and token != "!")
        return _Part(token + text, (ways[True], ways[False])) if token == "!" else _open(token + text)
    if number := _NUMBER.fullmatch(token.replace("'", "")) if token[0].isdigit() else None:
        value = int(number[1], 8 if number[1].startswith("0") and number[1].isdigit() else 0)
        return _number(token, value, "u" in number[2].lower() or value >= 1 << 63)
    if token in ("true", "false"):
        return _number(token, token == "true")
    return _open(f"defined({tokens.pop()})" if token == "defined" else token)


def _open(text: str) -> _Part:
    return _Part(text, (((Term(text, False),),), ((Term(text, True),),)))


def _number(text: str, value: int, is_unsigned: bool = False) -> _Part:
    value = _in_64_bits(value, is_unsigned)
    return _Part(text, (NEVER, ALWAYS) if value else (ALWAYS, NEVER), value, is_unsigned)


def _in_64_bits(value: int, is_unsigned: bool) -> int:
    least = 0 if is_unsigned else -(1 << 63)
    return (value - least) % (1 << 64) + least


def _logical(text: str, sign: str, left: _Part, right: _Part) -> _Part:
    found = []
    for holds in False, True:
        first, second = left.ways[holds], right.ways[holds]
        ways = both(first, second) if holds == (sign == "&&") else first + second
        if () in ways:
            return _number(text, holds)
        found.append(ways if len(ways) <= MOST_WAYS else _open(text).ways[holds])
    return _Part(text, (found[False], found[True]))


def _binary(text: str, sign: str, left: _Part, right: _Part) -> _Part:
    """Works it out as C does, where one unsigned operand makes both so. It stays open where compilers differ."""
    if left.value is None or right.value is None:
        return _Part(text, _comparison(sign, left, right)) if sign in COMPARISONS else _open(text)
    if sign in ("<<", ">>"):
        is_portable = 0 <= right.value < 64
        return _number(text, _BINARY[sign](left.value, right.value), left.is_unsigned) if is_portable else _open(text)
    is_unsigned = left.is_unsigned or right.is_unsigned
    first, second = _in_64_bits(left.value, is_unsigned), _in_64_bits(right.value, is_unsigned)
    if sign not in ("/", "%"):
        return _number(text, _BINARY[sign](first, second), is_unsigned and sign not in COMPARISONS)
    if not second:
        return _open(text)
    is_negative = (first < 0) != (sign == "/" and second < 0)  # C rounds towards zero, and Python downwards.
    result = _BINARY[sign](abs(first), abs(second))
    return _number(text, -result if is_negative else result, is_unsigned)


def _comparison(sign: str, left: _Part, right: _Part) -> tuple[Ways, Ways]:
    """Gives all spellings of a comparison one term: `2 < A` is `A > 2`, and `A <= 2` is its opposite."""
    if left.value is not None:
        sign, left, right = _MIRRORED[sign], right, left
    if sign in ("==", "!=") and right.text == "0":
        return left.ways[::-1] if sign == "==" else left.ways
    ways = _open(f"{left.text} {_OPPOSITE.get(sign, sign)} {right.text}").ways
    return ways[::-1] if sign in _OPPOSITE else ways
