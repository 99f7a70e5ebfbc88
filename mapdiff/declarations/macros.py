"""Expands the project's macros where they shape a declaration.

A macro that only stands for a type, a name or a value is kept. The author knows a signature by that name, and an edit
to the macro is then one line, not one for each use. `cpp/expansion.py` cannot serve here, since it
expands every macro, to work out the tests of `#if`s.
"""

import functools
import re
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from mapdiff.cpp.lexer import blank
from mapdiff.declarations.tokens import SPECIFIERS, WORD, Tokens, closing, looks_like_macro, tokenize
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


class Definition(NamedTuple):
    """A `#define`, or with no `rest` an `#undef`."""

    start: int
    name: str
    rest: str | None


class TooLarge(Exception):
    """A macro's expansion passed its bound."""


def definitions(text: str) -> dict[str, str]:
    """Gives what follows each macro's name in a header, without the cost of lexing all of it."""
    found: dict[str, str] = {}
    for each in _DEFINE.finditer(text):
        if not text[text.rfind("\n", 0, each.start()) + 1 : each.start()].strip():
            _add_definition(found, each[1], each[2])
    return found


def _add_definition(known: dict[str, str], name: str, rest: str) -> None:
    """Keeps a macro's first definition, unless that only turns off what a later branch means, such as `noexcept`."""
    if name not in known or (not parse_macro(known[name]).body and "{" not in rest and "}" not in rest):
        known[name] = rest


@functools.lru_cache(maxsize=1 << 12)
def parse_macro(rest: str) -> Macro:
    """Reads all that follows a macro's name in its `#define`."""
    tokens = tokenize(blank(rest.replace("\\\n", " ")))
    if not rest.startswith("(") or ")" not in tokens:
        return Macro(None, tuple(tokens))
    end = tokens.index(")")
    return Macro(tuple("".join(tokens[1:end]).split(",")) if end > 1 else (), tuple(tokens[end + 1 :]))


class Macros:
    """The macros that are known at one point of a file. That point moves with the reading."""

    def __init__(self, included: Mapping[str, str], definitions: Sequence[Definition] = ()) -> None:
        self._included, self._definitions, self._applied = {**included, **_WELL_KNOWN}, definitions, 0
        self._known = dict(self._included)
        self._own: dict[str, str] = {}
        self._kept: dict[str, bool] = {}
        self._declaring: dict[str, bool] = {}
        self._left, self._left_in_file = _MAX_TOKENS, _MAX_TOKENS_IN_A_FILE
        self.function_heads: set[str] = set()
        """Those that have headed a function. A test framework's are slow to expand, and used by the hundred."""

    def __contains__(self, name: str) -> bool:
        return name in self._known

    def go_back_to(self, position: int) -> None:
        if self._applied and self._definitions[self._applied - 1].start >= position:
            self._known, self._own, self._kept, self._applied = dict(self._included), {}, {}, 0

    def define_up_to(self, position: int) -> None:
        while self._applied < len(self._definitions) and self._definitions[self._applied].start < position:
            _, name, rest = self._definitions[self._applied]
            self._applied += 1
            for each in self._kept, self._declaring:
                each.pop(name, None)
            if rest is None:
                self._own.pop(name, None)
                self._known.pop(name, None)
            elif rest.strip() != name and name not in _KEYWORDS:  # Only an old compiler needs a keyword defined away.
                _add_definition(self._own, name, rest)
                self._known[name] = self._own[name]

    def may_declare(self, code: str) -> bool:
        """Tells, without expanding any, whether the macros in some code may make braces, statements or names."""
        names = (self._known.keys() & WORD.findall(code)) - self.function_heads
        self._declaring |= {name: self._may_declare(name) for name in names if name not in self._declaring}
        return any(self._declaring[name] for name in names)

    def _may_declare(self, name: str) -> bool:
        reached = [name]
        for each in reached:  # The list grows by the macros that these use.
            if len(reached) > _MAX_DEPTH or _DECLARING.search(self._known[each]):
                return True
            reached += (self._known.keys() & WORD.findall(self._known[each])).difference(reached)
        return False

    def expand(self, tokens: list[str]) -> list[str]:
        """Expands the macros of one statement. Raises TooLarge."""
        if self._known.keys().isdisjoint(tokens):
            return tokens
        allowed = self._left = min(_MAX_TOKENS, self._left_in_file)
        try:
            return self._expand(tokens, frozenset(), everything=False)
        finally:
            self._left_in_file -= allowed - max(self._left, 0)

    def _expand(self, tokens: Sequence[str], active: frozenset[str], *, everything: bool) -> list[str]:
        """`active` are the macros that are being expanded. With `everything`, those for types and values are too."""
        found: list[str] = []
        tokens, at, values = list(tokens), 0, _Values()
        while at < len(tokens):
            name, end = tokens[at], at + 1
            made = None
            if name in self._known and name not in active and (everything or not values.is_inside):
                is_scope = tokens[at - 1 : at] == ["namespace"] or tokens[end : end + 1] == ["::"]
                made, end = self._replacement(tokens, at, active, everything=everything or is_scope)
            if made is None:
                found.append(name)
                values.step(name)
                end = at + 1
            elif made and made[-1] != name and made[-1] in self._known and tokens[end : end + 1] == ["("]:
                found += made[:-1]  # The last word may be a macro whose arguments follow.
                end -= 1
                tokens[end] = made[-1]
                self._spend(100)
            else:
                found += made
            at = end
        return found

    def _replacement(
        self, tokens: Sequence[str], at: int, active: frozenset[str], *, everything: bool
    ) -> tuple[list[str] | None, int]:
        """Gives what the macro at `at` becomes, or None if it stays, and where its arguments end."""
        name, end = tokens[at], at + 1
        macro = parse_macro(self._known[name])
        if len(active) > _MAX_DEPTH:
            raise TooLarge
        if macro.parameters is None:
            if not everything and self._is_kept(name, active):
                return None, end
            body: Sequence[str] = macro.body
        else:
            # A function may have a macro of its own name beside it.
            may_be_function = not looks_like_macro(name) and at > 0 and not active and ";" not in macro.body[-1:]
            if tokens[end : end + 1] != ["("] or (may_be_function and not everything):
                return None, end
            end = closing(tokens, end)
            deeper = active | {str(len(active))}  # No macro has such a name, but it counts towards the depth.
            body = self._substituted(macro, _arguments(tokens[at + 2 : end - 1]), deeper)
        self._spend(len(body) + 1)
        return self._expand(body, active | {name}, everything=everything), end

    def _spend(self, tokens: int) -> None:
        self._left -= tokens
        if self._left < 0:
            raise TooLarge

    def _is_kept(self, name: str, active: frozenset[str]) -> bool:
        """Tells whether a macro without parameters keeps its name, as one for a type or a value does."""
        if name not in self._kept:
            made = self._expand(parse_macro(self._known[name]).body, active | {name}, everything=True)
            names_macro = bool(made) and made[-1] != name and made[-1] in self._known
            is_keyword = name in _ANNOTATIONS or name in _STRUCTURE
            gives_shape = not _STRUCTURE.isdisjoint(made) or _is_annotation(made)
            self._kept[name] = is_keyword or not (gives_shape or names_macro)
        return self._kept[name]

    def _substituted(self, macro: Macro, arguments: list[list[str]], active: frozenset[str]) -> list[str]:
        """Puts the arguments into a macro's body, and carries out `#` and `##`."""
        values = _by_parameter(macro.parameters or (), arguments)
        # A macro passes its arguments on to another so that they are expanded before they are pasted.
        passes_on = any("##" in self._known.get(each, "") for each in macro.body)
        found: list[str] = []
        for before, token, after in zip(("", *macro.body), macro.body, (*macro.body[1:], ""), strict=False):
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


class _Values:
    """Follows a statement's tokens, to tell whether they are in an initializer, a default or an array's size."""

    def __init__(self) -> None:
        self._depth = 0
        self._start: int | None = None

    @property
    def is_inside(self) -> bool:
        return self._start is not None

    def step(self, token: str) -> None:
        if token in ("(", "[", "{", "<"):
            self._depth += 1
        elif token in (")", "]", "}", ">"):
            self._depth = max(0, self._depth - 1)
        if self._start is None:
            self._start = self._depth if token in ("=", "[") else None
        elif self._depth < self._start or token == ";" or (token == "," and self._depth == self._start):
            self._start = None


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


def _arguments(tokens: Sequence[str]) -> list[list[str]]:
    found: list[list[str]] = [[]]
    depth = 0
    for token in tokens:
        depth += (token == "(") - (token == ")")
        if token == "," and not depth:
            found.append([])
        else:
            found[-1].append(token)
    return found


def _by_parameter(parameters: Tokens, arguments: list[list[str]]) -> dict[str, list[str]]:
    values = {name: arguments[at] if at < len(arguments) else [] for at, name in enumerate(parameters)}
    if parameters and parameters[-1].endswith("..."):
        rest = [token for each in arguments[len(parameters) - 1 :] for token in (",", *each)][1:]
        values[parameters[-1].removesuffix("...") or "__VA_ARGS__"] = rest
        values.pop("...", None)
    return values
