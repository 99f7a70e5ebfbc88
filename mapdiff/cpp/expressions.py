"""Works out the test of an `#if` as far as the known macros allow, and gives the rest as conditions."""

import functools
import operator
import re
from collections.abc import Callable
from typing import NamedTuple

from mapdiff.project.conditions import ALWAYS, NEVER, Term, Ways, both

_TOKEN = re.compile(r"""\d[\w']*|\w+|'(?:\\.|[^'])*'|&&|\|\||[<>=!]=|<<|>>|\S""")
_NUMBER = re.compile(r"(?i)(0x[0-9a-f]{1,16}|0b[01]{1,64}|0[0-7]{0,22}|[1-9]\d{0,19})[ul]*")
_LEVELS = "|| ; && ; | ; ^ ; & ; == != ; < > <= >= ; << >> ; + - ; * / %"
_PRECEDENCE = {sign: level for level, signs in enumerate(_LEVELS.split(";"), 1) for sign in signs.split()}
_UNARY: dict[str, Callable[[int], int]] = {"!": operator.not_, "-": operator.neg, "+": operator.pos, "~": operator.inv}
_BINARY: dict[str, Callable[[int, int], int]] = {
    "|": operator.or_,
    "^": operator.xor,
    "&": operator.and_,
    "<<": operator.lshift,
    ">>": operator.rshift,
    "==": operator.eq,
    "!=": operator.ne,
    "<": operator.lt,
    ">": operator.gt,
    "<=": operator.le,
    ">=": operator.ge,
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": operator.floordiv,
    "%": operator.mod,
}
_OPPOSITE = {"!=": "==", "<": ">=", "<=": ">"}
_MOST_TOKENS = 200
MOST_ALIASES = 4
"""How many macros in a row may each stand for the next."""
MOST_WAYS = 16
"""A test that can be passed in more ways than this is kept as one term."""


class Macro(NamedTuple):
    """What is known of a macro at one place. None is for what is not known."""

    is_defined: bool | None = None
    value: str | None = None


UNKNOWN, UNDEFINED = Macro(), Macro(False)
Macros = Callable[[str], Macro]


def predefined(entry: str) -> tuple[str, Macro]:
    """An entry of the setting of that name. `NAME` alone has the value 1, as with a compiler's `-D`."""
    name, equals, value = entry.partition("=")
    name, bracket, _ = name.removesuffix(":").partition("(")
    if bracket:
        return name.strip(), Macro(True)
    return name.strip(), Macro(True, value.strip() if equals else "1")


class _Node(NamedTuple):
    sign: str
    """An operator, `defined` or `word`. Empty for what cannot be worked out, such as a call."""
    text: str
    parts: tuple["_Node", ...] = ()


def ways_to(holds: bool, test: str, macros: Macros) -> Ways:
    """When the test comes out so."""
    return _ways(_parse(test), holds, macros)


def _ways(node: _Node, holds: bool, macros: Macros) -> Ways:
    if node.sign in ("!", "("):
        return _ways(node.parts[0], holds == (node.sign == "("), macros)
    if node.sign in ("&&", "||"):
        left, right = (_ways(part, holds, macros) for part in node.parts)
        ways = both(left, right) if holds == (node.sign == "&&") else left + right
        return ALWAYS if () in ways else ways if len(ways) <= MOST_WAYS else ((Term(node.text, holds),),)
    if (value := _value(node, macros, ())) is not None:
        return ALWAYS if bool(value) == holds else NEVER
    if node.sign in ("==", "!=") and node.parts[1].text == "0":
        return _ways(node.parts[0], holds == (node.sign == "!="), macros)
    if node.sign in _OPPOSITE:
        return ((Term(f"{node.parts[0].text} {_OPPOSITE[node.sign]} {node.parts[1].text}", not holds),),)
    return ((Term(node.text, holds),),)


def _value(node: _Node, macros: Macros, expanding: tuple[str, ...]) -> int | None:
    if node.sign == "word":
        return _word_value(node.text, macros, expanding)
    if node.sign == "defined":
        return macros(node.parts[0].text).is_defined
    values = [_value(part, macros, expanding) for part in node.parts]
    known = [value for value in values if value is not None]
    if node.sign in ("&&", "||"):
        decisive = node.sign == "||"
        return decisive if decisive in map(bool, known) else not decisive if len(known) == 2 else None
    if node.sign == "?":
        return None if values[0] is None else values[1 if values[0] else 2]
    if not node.sign or len(known) < len(values):
        return None
    if len(known) == 1:
        return known[0] if node.sign == "(" else _UNARY[node.sign](known[0])
    return _arithmetic(node, *known)


def _arithmetic(node: _Node, left: int, right: int) -> int | None:
    """None where Python's numbers may not behave as C's do."""
    is_signed = min(left, right) < 0
    if is_signed and (node.sign in ("/", "%", "<<", ">>") or re.search(r"(?i)\b\d\w*u", node.text)):
        return None
    if (node.sign in ("/", "%") and not right) or (node.sign == "<<" and right > 63):
        return None
    result = _BINARY[node.sign](left, right)
    return result if abs(result) < 1 << 63 else None


def _word_value(word: str, macros: Macros, expanding: tuple[str, ...]) -> int | None:
    if number := _NUMBER.fullmatch(word.replace("'", "")):
        return int(number[1], 8 if number[1].startswith("0") and number[1].isdigit() else 0)
    if word in ("true", "false"):
        return word == "true"
    if not word.isidentifier() or word in expanding or len(expanding) > MOST_ALIASES:
        return None
    macro = macros(word)
    if not macro.value:
        return 0 if macro.is_defined is False else None
    node = _parse(macro.value)
    # Without brackets, a value such as `1 + 1` would mix with the operators around the macro.
    return _value(node, macros, (*expanding, word)) if len(node.parts) < 2 else None


@functools.lru_cache(4096)
def _parse(test: str) -> _Node:
    parser = _Parser(test)
    try:
        node = parser.choice() if len(parser.tokens) <= _MOST_TOKENS else None
    except (ValueError, IndexError):
        node = None
    return node if node and not parser.tokens else _Node("", " ".join(test.split()))


class _Parser:
    """Raises ValueError or IndexError if the text is no expression."""

    def __init__(self, text: str) -> None:
        self.tokens: list[str] = _TOKEN.findall(text)[::-1]

    def _takes(self, token: str) -> bool:
        return self.tokens[-1:] == [token] and bool(self.tokens.pop())

    def _expect(self, token: str) -> None:
        if not self._takes(token):
            raise ValueError(token)

    def choice(self) -> _Node:
        test = self._binary(1)
        if not self._takes("?"):
            return test
        first = self.choice()
        self._expect(":")
        second = self.choice()
        return _Node("?", f"{test.text} ? {first.text} : {second.text}", (test, first, second))

    def _binary(self, least: int) -> _Node:
        left = self._operand()
        while self.tokens and _PRECEDENCE.get(self.tokens[-1], 0) >= least:
            sign = self.tokens.pop()
            right = self._binary(_PRECEDENCE[sign] + 1)
            left = _Node(sign, f"{left.text} {sign} {right.text}", (left, right))
        return left

    def _operand(self) -> _Node:
        token = self.tokens.pop()
        if token in _UNARY:
            inner = self._operand()
            return _Node(token, token + inner.text, (inner,))
        if token == "(":
            inner = self.choice()
            self._expect(")")
            return inner if inner.sign in ("word", "defined") else _Node("(", f"({inner.text})", (inner,))
        if token == "defined":
            if (name := self._operand()).sign != "word":
                raise ValueError(token)
            return _Node("defined", f"defined({name.text})", (name,))
        return _Node("", token + self._arguments()) if self.tokens[-1:] == ["("] else _Node("word", token)

    def _arguments(self) -> str:
        text = self.tokens.pop()
        while text.count("(") > text.count(")"):
            text += self.tokens.pop()
        return text.replace(",", ", ")
