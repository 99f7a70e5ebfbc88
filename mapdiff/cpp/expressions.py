"""Works out the test of an `#if` as far as the known macros allow, and gives the rest as conditions."""

import functools
import operator
import re
from collections.abc import Callable, Sequence
from typing import NamedTuple

from mapdiff.cpp.conditions import ALWAYS, NEVER, Term, Ways, both
from mapdiff.cpp.expansion import Macros, expand

_NUMBER = re.compile(r"(?i)(0x[0-9a-f]{1,16}|0b[01]{1,64}|0[0-7]{0,22}|[1-9]\d{0,19})([ul]*)")
_LEVELS = "|| ; && ; | ; ^ ; & ; == != ; < > <= >= ; << >> ; + - ; * / %"
PRECEDENCE = {sign: level for level, signs in enumerate(_LEVELS.split(";"), 1) for sign in signs.split()}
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
_MIRRORED = {"==": "==", "!=": "!=", "<": ">", ">": "<", "<=": ">=", ">=": "<="}
_OPPOSITE = {"!=": "==", "<": ">=", "<=": ">"}
_MOST_TOKENS = 200
MOST_WAYS = 16
"""A test that can be passed in more ways than this is kept as one term."""


class _Node(NamedTuple):
    sign: str
    """An operator, or empty for a number, a macro, a call or `defined`."""
    text: str
    parts: tuple["_Node", ...] = ()


class _Number(NamedTuple):
    value: int
    is_unsigned: bool = False


def ways_to(holds: bool, test: str, macros: Macros) -> Ways:
    """When the test comes out so. One that cannot be worked out is a single term."""
    try:
        return _ways_of_tokens(tuple(expand(test, macros)), holds)
    except (ValueError, IndexError):
        return ((Term(" ".join(test.split()), holds),),)


@functools.lru_cache(4096)
def _ways_of_tokens(tokens: tuple[str, ...], holds: bool) -> Ways:
    parser = _Parser(tokens)
    if len(tokens) <= _MOST_TOKENS:
        node = parser.choice()
        if not parser.tokens:
            return _ways(node, holds)
    raise ValueError(tokens)


def _ways(node: _Node, holds: bool) -> Ways:
    if node.sign in ("!", "("):
        return _ways(node.parts[0], holds == (node.sign == "("))
    if node.sign in ("&&", "||"):
        left, right = (_ways(part, holds) for part in node.parts)
        ways = both(left, right) if holds == (node.sign == "&&") else left + right
        return ALWAYS if () in ways else ways if len(ways) <= MOST_WAYS else ((Term(node.text, holds),),)
    if number := _value(node):
        return ALWAYS if bool(number.value) == holds else NEVER
    if node.sign not in _MIRRORED:
        return ((Term(node.text, holds),),)
    sign, (first, second) = node.sign, node.parts
    if _value(first):  # `2 < LEVEL` is `LEVEL > 2`.
        sign, first, second = _MIRRORED[sign], second, first
    if sign in ("==", "!=") and second.text == "0":
        return _ways(first, holds == (sign == "!="))
    return ((Term(f"{first.text} {_OPPOSITE.get(sign, sign)} {second.text}", holds != (sign in _OPPOSITE)),),)


def _value(node: _Node) -> _Number | None:
    if not node.sign:
        return _literal(node.text)
    values = [_value(part) for part in node.parts]
    known = [each for each in values if each]
    if node.sign in ("&&", "||"):
        decisive = node.sign == "||"
        if any(bool(each.value) == decisive for each in known):
            return _Number(decisive)
        return _Number(not decisive) if len(known) == 2 else None
    if len(known) < len(values):
        return None
    if node.sign == "?":
        test, first, second = known
        return _in_64_bits((first if test.value else second).value, first.is_unsigned or second.is_unsigned)
    if len(known) == 2:
        return _arithmetic(node.sign, *known)
    value, is_unsigned = known[0]
    return known[0] if node.sign == "(" else _in_64_bits(_UNARY[node.sign](value), is_unsigned and node.sign != "!")


def _in_64_bits(value: int, is_unsigned: bool) -> _Number:
    least = 0 if is_unsigned else -(1 << 63)
    return _Number((value - least) % (1 << 64) + least, is_unsigned)


def _arithmetic(sign: str, left: _Number, right: _Number) -> _Number | None:
    """As C has it, where one unsigned operand makes both so. None where compilers differ."""
    if sign in ("<<", ">>"):
        return _in_64_bits(_BINARY[sign](left.value, right.value), left.is_unsigned) if 0 <= right.value < 64 else None
    is_unsigned = left.is_unsigned or right.is_unsigned
    first, second = (_in_64_bits(each.value, is_unsigned).value for each in (left, right))
    if sign not in ("/", "%"):
        return _in_64_bits(_BINARY[sign](first, second), is_unsigned and sign not in _MIRRORED)
    if not second:
        return None
    is_negative = (first < 0) != (sign == "/" and second < 0)  # C rounds towards zero, and Python downwards.
    result = _BINARY[sign](abs(first), abs(second))
    return _in_64_bits(-result if is_negative else result, is_unsigned)


def _literal(word: str) -> _Number | None:
    if number := _NUMBER.fullmatch(word.replace("'", "")) if word[0].isdigit() else None:
        value = int(number[1], 8 if number[1].startswith("0") and number[1].isdigit() else 0)
        return _in_64_bits(value, "u" in number[2].lower() or value >= 1 << 63)
    return _Number(word == "true") if word in ("true", "false") else None


class _Parser:
    """Raises ValueError or IndexError if the tokens are no expression."""

    def __init__(self, tokens: Sequence[str]) -> None:
        self.tokens = list(reversed(tokens))

    def _expect(self, token: str) -> None:
        if self.tokens.pop() != token:
            raise ValueError(token)

    def choice(self) -> _Node:
        test = self._binary(1)
        if self.tokens[-1:] != ["?"]:
            return test
        self._expect("?")
        first = self.choice()
        self._expect(":")
        second = self.choice()
        return _Node("?", f"{test.text} ? {first.text} : {second.text}", (test, first, second))

    def _binary(self, least: int) -> _Node:
        left = self._operand()
        while self.tokens and PRECEDENCE.get(self.tokens[-1], 0) >= least:
            sign = self.tokens.pop()
            right = self._binary(PRECEDENCE[sign] + 1)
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
            return _Node("(", f"({inner.text})", (inner,)) if inner.sign else inner
        return _Node("", f"defined({self.tokens.pop()})" if token == "defined" else token)
