"""Cuts C and C++ into tokens, groups those into names and brackets, and spells them in one way."""

import re
from collections.abc import Iterable, Sequence

from mapdiff.declarations.keywords import KEYWORDS, POINTERS, TYPE_OPERATORS
from mapdiff.grouping import word_set

Tokens = tuple[str, ...]

WORD = re.compile(r"\w+")
WORD_OR_SIGN = re.compile(r"\w+|\S")
_OPERATOR_SIGNS = r"""\(\s*\)|\[\s*\]|(?:new|delete)\b(?:\s*\[\s*\])?|""\s*\w+|<=>|->\*?|\+\+|--|&&|\|\||<<=?|>>=?"""
# `>>` stays two tokens, as it may close two templates. So does the `>=` in `enable_if_t<A, int>=0>`.
_TOKEN = re.compile(
    rf"operator\b\s*+(?:{_OPERATOR_SIGNS}|[-+*/%^&|~!=<>]=?|,)"
    r"""|(?:u8|[uUL])?R?"(?>(?:[^"\\]++|\\.)*)"|(?:u8|[uUL])?'(?>(?:[^'\\\n]++|\\.)*)'"""
    r"|\.?\d(?>(?:[eEpP][-+]|'\w|[\w.])*)|[\w$]++"
    r"|::|\.\.\.|->|&&|\|\||\+\+|--|\#\#|<=>|<<=?|(?<=\s)>=|>=(?!\s*(?:0|nullptr|true)\s*[>,])|[-+*/%^&|<=!]=|[^\s\\]",
    re.DOTALL,
)
_OPENING, _CLOSING = frozenset("([{"), frozenset(")]}")
_NO_SPACE_AFTER = word_set("( [ { :: ~ ! . # ##")
_NO_SPACE_BEFORE = word_set(") ] } , ; . ... ## ++ --")
_NOT_IN_TEMPLATE_ARGUMENTS = _CLOSING | {";"}
_NOT_IN_A_BODYS_TEMPLATE_ARGUMENTS = _NOT_IN_TEMPLATE_ARGUMENTS | word_set("|| && . -> ? == != =")
_LONGEST_TEMPLATE_ARGUMENTS = 1000
_DEEPEST_TEMPLATE_ARGUMENTS = 25
_NEAR = 300


def tokenize(text: str) -> list[str]:
    """Gives the tokens of a text that holds no comment."""
    found: list[str] = _TOKEN.findall(text)
    return list(map(_one_operator, found)) if "operator" in text else found


def tokenize_part(code: str, text: str, start: int, end: int) -> list[str]:
    """Gives the tokens in a part of `code`, which is `text` masked. Strings get their contents back."""
    part = code[start:end]
    if '"' not in part and "'" not in part:
        return tokenize(part)
    return [_one_operator(text[each.start() : each.end()]) for each in _TOKEN.finditer(code, start, end)]


def _one_operator(token: str) -> str:
    """Gives an operator's name its one spelling, and any other token as it is."""
    if not token.startswith("operator") or token.isidentifier():
        return token
    sign = "".join(token.removeprefix("operator").split())
    return f"operator {sign}" if sign[0].isalpha() else f"operator{sign}"


def is_word(token: str) -> bool:
    return (token[0].isalpha() or token[0] in "_$") and token[-1] not in "\"'"


def spell(tokens: Iterable[str], *, is_value: bool = False) -> str:
    """Joins tokens with the usual spaces. In a value, `*` and `&` may be operators, and so stand apart."""
    text: list[str] = []
    is_joined, follows_operand, open_angles = True, False, 0
    for token in tokens:
        opens_angle = token == "<" and follows_operand and text[-1][-1] not in ")]" and not text[-1][0].isdigit()
        closes_angle = token == ">" and (open_angles > 0 or text[-1:] == [">"])
        is_suffix = opens_angle or closes_angle or (follows_operand and token in ("(", "[", "::", "->"))
        if not (is_joined or is_suffix or token in _NO_SPACE_BEFORE or (token in POINTERS and not is_value)):
            text.append(" ")
        text.append(token)
        is_prefix = not follows_operand and (token in ("-", "+") or (is_value and token in POINTERS))
        is_joined = opens_angle or is_prefix or token in _NO_SPACE_AFTER or token == "->"
        follows_operand = closes_angle or token[-1].isalnum() or token[-1] in "_)]\"'"
        open_angles = max(0, open_angles + opens_angle - closes_angle)
    return "".join(text)


def closing(tokens: Sequence[str], at: int) -> int:
    """Gives the position after the bracket that closes the one at `at`, or else the end."""
    depth = 0
    for end in range(at, len(tokens)):
        token = tokens[end]
        if token in _OPENING:
            depth += 1
        elif token in _CLOSING:
            depth -= 1
            if not depth:
                return end + 1
    return len(tokens)


def pieces(tokens: Sequence[str], *, in_body: bool = False) -> list[Tokens]:
    """Groups tokens: a bracket with all in it, a whole name such as `std::map<K, V>::iterator`, or one token."""
    found, at = [], 0
    while at < len(tokens):
        token = tokens[at]
        if token in _OPENING:
            end = closing(tokens, at)
        elif token == "::" or token == "~" or (token not in KEYWORDS and is_word(token)):
            end = _end_of_name(tokens, at, in_body=in_body)
        else:
            end = at + 1
        found.append(tuple(tokens[at:end]))
        at = end
    return found


def is_name(piece: Tokens) -> bool:
    first = piece[0]
    return piece[-1] != "::" and first not in KEYWORDS and (is_word(first) or (first in ("::", "~") and len(piece) > 1))


def flat(parts: Iterable[Tokens]) -> Tokens:
    return tuple(token for piece in parts for token in piece)


def split(parts: Sequence[Tokens], sign: str = ",") -> list[list[Tokens]]:
    """Cuts pieces into the runs between the signs. No pieces give no run."""
    runs: list[list[Tokens]] = [[]]
    for piece in parts:
        if piece == (sign,):
            runs.append([])
        else:
            runs[-1].append(piece)
    return runs if parts else []


def position(parts: Sequence[Tokens], sign: str) -> int:
    """Gives the index of the first piece that is this sign, or else the end."""
    return parts.index((sign,)) if (sign,) in parts else len(parts)


def spell_value(parts: Iterable[Tokens]) -> str:
    return spell(flat(parts), is_value=True)


def name_parts(name: Sequence[str]) -> list[Tokens]:
    """Cuts `a::B<c::D>::e` at the `::` that are outside its template arguments."""
    parts: list[list[str]] = [[]]
    depth = 0
    for token in name:
        depth += (token in ("<", "(")) - (token in (">", ")"))
        if token == "::" and not depth and parts[-1][:1] != ["operator"]:
            parts.append([])
        elif token != "template" or depth:
            parts[-1].append(token)
    return [tuple(each) for each in parts if each] or ([tuple(name)] if name else [])


def _end_of_name(tokens: Sequence[str], start: int, *, in_body: bool) -> int:
    at, count = start, len(tokens)
    while True:
        while at < count and (tokens[at] in ("::", "~") or (tokens[at] == "template" and at > start)):
            at += 1
        if at == count or not is_word(tokens[at]) or tokens[at] in KEYWORDS:
            return max(at, start + 1)
        word, at = tokens[at], at + 1
        if word == "operator":  # A conversion, whose type is part of its name.
            return next((end for end in range(at, min(count, at + 100)) if tokens[end] == "("), at)
        if at < count and tokens[at] == "<":
            at = _end_of_angles(tokens, at, in_body=in_body)
        elif at < count and tokens[at] == "(" and word in TYPE_OPERATORS:
            at = closing(tokens, at)
        if at == count or tokens[at] != "::" or word == "template":
            return at


def _end_of_angles(tokens: Sequence[str], start: int, *, in_body: bool) -> int:
    """Gives the position after the `>` that closes a template's arguments, or `start` if the `<` is a comparison."""
    stops = _NOT_IN_A_BODYS_TEMPLATE_ARGUMENTS if in_body else _NOT_IN_TEMPLATE_ARGUMENTS
    depth, at, end = 1, start + 1, min(len(tokens), start + _LONGEST_TEMPLATE_ARGUMENTS)
    while at < end and tokens[at] not in stops and depth < _DEEPEST_TEMPLATE_ARGUMENTS:
        token = tokens[at]
        if token == "<" and not _is_comparison(tokens, at):
            depth += 1
        elif token == ">":
            depth -= 1
            if not depth:
                return at + 1
        at = closing(tokens, at) if token in _OPENING else at + 1
    return start


def _is_comparison(tokens: Sequence[str], at: int) -> bool:
    """Tells whether a `<` compares. After a constant such as `N`, it does if too few `>` are near to close it."""
    before = tokens[at - 1]
    if not is_word(before):
        return True
    if not before.isupper() and before != "value":
        return False
    near = tokens[max(0, at - _NEAR) : at + _NEAR]
    return near.count("<") > near.count(">")
