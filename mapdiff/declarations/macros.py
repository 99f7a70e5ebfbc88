"""Expands the project's macros where they shape a declaration.

A macro that only stands for a type, a name or a value is kept. The author knows a signature by that name, and an edit
to the macro is then one line, not one for each use. `cpp/expressions.py` cannot serve here, since it
expands every macro, to work out the tests of `#if`s.
"""

import bisect
import functools
import re
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from mapdiff.cpp.lexer import blank
from mapdiff.declarations.branches import DirectiveSpan
from mapdiff.declarations.keywords import SPECIFIERS, looks_like_macro
from mapdiff.declarations.tokens import WORD, Tokens, closing, tokenize
from mapdiff.graphs import walk
from mapdiff.grouping import word_set

_MAX_TOKENS = 20_000
"""The most that the macros of one statement may make, all steps counted."""
_MAX_TOKENS_IN_A_FILE = 1_000_000
_MAX_DEPTH = 60
_DEFINE = re.compile(r"#[ \t]*+define[ \t]++(\w++)((?>(?:[^\n]*\\\n)*)[^\n]*+)")
_STRUCTURE = word_set("{ } ; namespace typedef template using requires public protected private operator")
_ANNOTATIONS = SPECIFIERS | word_set("noexcept throw override final alignas const")
_KEYWORDS = SPECIFIERS | _STRUCTURE | {"const"}
_DECLARING = re.compile(r"[{};]|##|\bnamespace\b")
_WELL_KNOWN = {
    "_Pragma": "(text)",
    "__pragma": "(text)",
    "Q_DECLARE_FLAGS": "(F, E) typedef QFlags<E> F;",
    "Q_DECL_OVERRIDE": " override",
    "Q_DECL_NOEXCEPT": " noexcept",
    "MOCK_METHOD": "(result, name, parameters, ...) result name parameters",
    **{f"MOCK_{const}METHOD{count}": "(name, type)" for const in ("", "CONST_") for count in range(11)},
}
"""What matters of some macros that compilers, Qt and GoogleMock define. A project's copy of those is passed over."""


class Macro(NamedTuple):
    parameters: Tokens | None
    body: Tokens


class _TooLarge(Exception):
    """A macro's expansion passed its bound."""


def definitions(text: str) -> dict[str, str]:
    """Gives what follows each macro's name in a header, without the cost of lexing all of it."""
    found: dict[str, str] = {}
    for each in _DEFINE.finditer(text):
        is_directive = not text[text.rfind("\n", 0, each.start()) + 1 : each.start()].strip()
        if is_directive and _replaces(each[2], found.get(each[1])):
            found[each[1]] = each[2]
    return found


def _replaces(rest: str, earlier: str | None) -> bool:
    """A macro keeps its first definition, unless that only turns off what a later branch means, such as `noexcept`."""
    return earlier is None or (not parse_macro(earlier).body and "{" not in rest and "}" not in rest)


@functools.lru_cache(maxsize=1 << 12)
def parse_macro(rest: str) -> Macro:
    """Reads all that follows a macro's name in its `#define`."""
    tokens = tokenize(blank(rest.replace("\\\n", " ")))
    if not rest.startswith("(") or ")" not in tokens:
        return Macro(None, tuple(tokens))
    end = tokens.index(")")
    return Macro(tuple("".join(tokens[1:end]).split(",")) if end > 1 else (), tuple(tokens[end + 1 :]))


class Macros:
    """The macros of a file: those of its headers, and its own from the offsets at which they are defined."""

    def __init__(self, included: Mapping[str, str], directives: Sequence[DirectiveSpan] = ()) -> None:
        self._included = {**included, **_WELL_KNOWN}
        self._own: dict[str, list[DirectiveSpan]] = {}
        for each in directives:
            name, rest = each.macro, each.definition
            earlier = self._own[name][-1].definition if name in self._own else None
            # Only an old compiler needs a keyword defined away.
            is_idle = name in _KEYWORDS or name == (rest or "").strip()
            if name and (rest is None or (not is_idle and _replaces(rest, earlier))):
                self._own.setdefault(name, []).append(each)
        self.names = {*self._included, *self._own}
        self.function_heads: set[str] = set()
        """Those that have headed a function. A test framework's are slow to expand, and used by the hundred."""
        self._offset, self._left, self._left_in_file = 0, _MAX_TOKENS, _MAX_TOKENS_IN_A_FILE
        self._kept: dict[tuple[str, Macro], bool] = {}
        self._may_declare = functools.cache(self._find_may_declare)

    def _rest(self, name: str) -> str | None:
        """Gives what follows a macro's name where the present statement stands, or None if it is no macro there."""
        own = self._own.get(name, ())
        count = bisect.bisect_left(own, (self._offset,))
        return own[count - 1].definition if count else self._included.get(name)

    def may_declare(self, code: str, offset: int) -> bool:
        """Tells, without expanding any, whether the macros in some code may make braces, statements or names."""
        self._offset, names = offset, self.names.intersection(WORD.findall(code)) - self.function_heads
        return any(self._may_declare(self._rest(name) or "") for name in names)

    def _find_may_declare(self, rest: str) -> bool:
        reached = walk([rest], lambda text: filter(None, map(self._rest, WORD.findall(text))))
        return any(count > _MAX_DEPTH or _DECLARING.search(text) for count, text in enumerate(reached))

    def expand(self, tokens: list[str], offset: int) -> list[str]:
        """Expands the macros of the statement at an offset. Past the bound, gives one that cannot be parsed."""
        if self.names.isdisjoint(tokens) or tokens.count("(") > tokens.count(")"):
            return tokens
        self._offset, self._left = offset, min(_MAX_TOKENS, self._left_in_file)
        try:
            return self._expand(tokens, frozenset(), everything=False)
        except _TooLarge:
            return [")", ";"]

    def _expand(self, tokens: Sequence[str], active: frozenset[str], *, everything: bool) -> list[str]:
        """`active` are the macros that are being expanded. With `everything`, those for types and values are too."""
        found: list[str] = []
        tokens, at = list(tokens), 0
        while at < len(tokens):
            name, end = tokens[at], at + 1
            made = None
            if name in ("=", "[") and not everything:
                end = _end_of_value(tokens, end)
            elif name in self.names and name not in active:
                is_scope = tokens[at - 1 : at] == ["namespace"] or tokens[end : end + 1] == ["::"]
                made, end = self._replacement(tokens, at, active, everything=everything or is_scope)
            if made and tokens[end : end + 1] == ["("] and self._ends_in_macro(made, name):
                end -= 1  # Its arguments follow, so it is read again.
                tokens[end] = made.pop()
                self._spend(100)
            found += tokens[at:end] if made is None else made
            at = end
        return found

    def _ends_in_macro(self, made: Sequence[str], maker: str) -> bool:
        return bool(made) and made[-1] != maker and self._rest(made[-1]) is not None

    def _replacement(
        self, tokens: Sequence[str], at: int, active: frozenset[str], *, everything: bool
    ) -> tuple[list[str] | None, int]:
        """Gives what the macro at `at` becomes, or None if it stays, and where its arguments end."""
        name, end = tokens[at], at + 1
        if (rest := self._rest(name)) is None:
            return None, end
        if len(active) > _MAX_DEPTH:
            raise _TooLarge
        macro = parse_macro(rest)
        if macro.parameters is None:
            if not everything and self._is_kept(name, macro, active):
                return None, end
            body: Sequence[str] = macro.body
        else:
            # A function may have a macro of its own name beside it.
            may_be_function = not looks_like_macro(name) and at > 0 and not active and ";" not in macro.body[-1:]
            if tokens[end : end + 1] != ["("] or (may_be_function and not everything):
                return None, end
            end = closing(tokens, end)
            deeper = active | {str(len(active))}  # No macro has such a name, but it counts towards the depth.
            body = self._substituted(macro.body, _arguments(macro.parameters, tokens[at + 2 : end - 1]), deeper)
        self._spend(len(body) + 1)
        return self._expand(body, active | {name}, everything=everything), end

    def _spend(self, tokens: int) -> None:
        self._left_in_file -= min(tokens, self._left)
        self._left -= tokens
        if self._left < 0:
            raise _TooLarge

    def _is_kept(self, name: str, macro: Macro, active: frozenset[str]) -> bool:
        """Tells whether a macro without parameters keeps its name, as one for a type or a value does."""
        if (name, macro) not in self._kept:
            made = self._expand(macro.body, active | {name}, everything=True)
            gives_shape = not _STRUCTURE.isdisjoint(made) or _is_annotation(made) or self._ends_in_macro(made, name)
            gives_shape |= made[-1:] == [","]  # A list of enumerators.
            self._kept[name, macro] = name in _ANNOTATIONS or name in _STRUCTURE or not gives_shape
        return self._kept[name, macro]

    def _substituted(self, body: Tokens, values: Mapping[str, list[str]], active: frozenset[str]) -> list[str]:
        """Puts the arguments into a macro's body, and carries out `#` and `##`."""
        # A macro passes its arguments on to another so that they are expanded before they are pasted.
        passes_on = any("##" in (self._rest(each) or "") for each in self.names.intersection(body))
        found: list[str] = []
        for before, token, after in zip(("", *body), body, (*body[1:], ""), strict=False):
            made = values.get(token, [token])
            if token in values and before == "#":
                found[-1:], made = [], ['"' + " ".join(made).replace('"', "'") + '"']
            elif token in values and "##" not in (before, after):
                made = self._expand(made, active, everything=passes_on)
            self._spend(len(made))
            if before == "##" and made and found and found[-1][-1].replace("_", "a").isalnum():
                found[-1] += made[0]
                made = made[1:]
            if token != "##":
                found += made
        return found


def _end_of_value(tokens: Sequence[str], start: int) -> int:
    """Gives the position at which an initializer, a default or an array's size ends."""
    depth = 0
    for at in range(start, len(tokens)):
        depth += (tokens[at] in ("(", "[", "{", "<")) - (tokens[at] in (")", "]", "}", ">"))
        if depth < 0 or tokens[at] == ";" or (tokens[at] == "," and not depth):
            return at
    return len(tokens)


def _is_annotation(tokens: Sequence[str]) -> bool:
    """Tells whether the tokens are only specifiers and attributes, with no type and no name among them."""
    at = 0
    while at < len(tokens):
        token = tokens[at]
        if token == "[" or (token == "(" and at):
            at = closing(tokens, at)
        elif token == "=":  # As in `= delete`.
            at += 2
        elif token in _ANNOTATIONS or token == '"C"' or (token[0] == "_" and not token.startswith("__int")):
            at += 1
        else:
            return False
    return True


def _arguments(parameters: Tokens, tokens: Sequence[str]) -> dict[str, list[str]]:
    """Gives each parameter its tokens. The last one takes all that are left."""
    found: list[list[str]] = [[]]
    depth = 0
    for token in tokens:
        depth += (token == "(") - (token == ")")
        if token == "," and not depth and len(found) < len(parameters):
            found.append([])
        else:
            found[-1].append(token)
    names = (each.removesuffix("...") or "__VA_ARGS__" for each in parameters)
    return dict(zip(names, found + [[]] * len(parameters), strict=False))
