"""Cuts a source file down to what Doxygen needs to see of it. Each declaration stays on its line.

What comes out is not yet safe: see `guards.py`.
"""

import bisect
import functools
import re
from collections.abc import Callable, Collection, Hashable, Iterable, Iterator

from mapdiff.cpp.branches import DIRECTIVE, side_by_side
from mapdiff.cpp.definitions import Definition, bare_name, in_braces
from mapdiff.cpp.expressions import Macros
from mapdiff.cpp.lexer import masked, splice
from mapdiff.doxygen.build.aliases import Aliases, unmarked
from mapdiff.doxygen.build.comments import Replacement, brief_comments
from mapdiff.doxygen.build.stumbles import line_ends, plain_c, plain_python
from mapdiff.inputs.revision import suffix
from mapdiff.project.suffixes import PYTHON, WITH_C_COMMENTS

_VERBATIM_STRING = re.compile(r'@\$?"(?>(?:[^"]|"")*)"')
_SPACES = re.compile(r"[ \t]{2,}")
_NEXT_CODE = re.compile(r"\S|\Z")
_WRAPPED = re.compile(r"\w++\s++[A-Z_]++\s*+\(\(")
_MACRO_ALONE = re.compile(r"^\s*[A-Z_][A-Z0-9_]+\s*(?:\(|$)", re.MULTILINE)
_QUALIFIERS = re.compile(r"(?<![\w:])(?:\w++::)+$")
_WORD = re.compile(r"\w+")
_USING = re.compile(r"\busing\s+(?:namespace\s+)?([\w:]+)\s*;")
_DEFINE = re.compile(r"#[ \t]*define[ \t]+(\w+)")
_WORD_OR_DIRECTIVE = re.compile(r"#.*|\w+")
_SEMICOLON = re.compile(r"\s*;")


class BracedFile:
    """A file in C, C++ or a language like them."""

    def __init__(self, path: str, text: str, macros: Macros) -> None:
        if suffix(path) == ".cs":
            text = _VERBATIM_STRING.sub(lambda string: '""' + line_ends(string[0]), text)
        self._text = splice(text)
        self._mask = masked(self._text)
        self._code = side_by_side(self._mask, macros)

    def directives(self) -> str:
        """All that an includer needs of it. The `#if`s stay, so that Doxygen gives each macro one value."""
        return plain_c("".join(f"{found[0].strip()}\n" for found in DIRECTIVE.finditer(self._mask)))

    def includes(self) -> str:
        """The `#include` lines of the branches that are read."""
        return "".join(f"{found[0]}\n" for found in DIRECTIVE.finditer(self._code) if found[1][:1] == "i")

    @functools.cached_property
    def _definitions(self) -> list[Definition]:
        return in_braces(self._code, self._text)

    @functools.cached_property
    def names(self) -> set[str]:
        """Of what it defines or declares."""
        return {each.name for each in self._definitions}

    @functools.cached_property
    def type_names(self) -> set[str]:
        return {each.name for each in self._definitions if each.kind != "function"}

    @functools.cached_property
    def function_names(self) -> set[str]:
        """Of those with a result, which tells them from the use of a macro."""
        return {each.name for each in self._definitions if each.kind == "function" and each.result}

    @functools.cached_property
    def macro_names(self) -> set[str]:
        return set(_DEFINE.findall(self._mask))

    @functools.cached_property
    def classes(self) -> set[tuple[str, ...]]:
        """Each as its name after its innermost scope."""
        return {(*each.scope[-1:], each.name) for each in self._definitions if each.kind == "class"}

    @functools.cached_property
    def functions(self) -> dict[Definition, Hashable]:
        """Those with a body, each with what another revision's must equal to be unchanged."""
        found = (each for each in self._definitions if each.kind == "function" and each.body)
        return {each: (each.scope, each.parameters, *f"{each.head}{each.body}".split()) for each in found}

    @functools.cached_property
    def usings(self) -> set[str]:
        return set(_USING.findall(self._code))

    @functools.cached_property
    def _line_starts(self) -> list[int]:
        return [0, *(each.end() for each in re.finditer("\n", self._code))]

    def definitions_at(self, name: str, line: int) -> list[Definition]:
        """The function of this name that is on the line, and its doubles in other branches of an `#if`."""
        line_of = functools.partial(bisect.bisect_right, self._line_starts)
        named = [each for each in self.functions if bare_name(each.name) == bare_name(unmarked(name))]
        found = [each for each in named if line_of(each.start) <= line <= line_of(each.end - 1)]
        return [each for each in named if found and each.is_same_function(found[-1])]

    def as_changed(
        self,
        aliases: Aliases,
        unchanged: Collection[Hashable],
        is_class: Callable[[str], bool],
        macros: Collection[str],
    ) -> str:
        """Functions that are `unchanged` lose their bodies, since they can give no edit."""
        bodies = (
            self._without_body(each) if text in unchanged else self._without_macros(each, macros)
            for each, text in self.functions.items()
        )
        comments = filter(self._is_in_code, brief_comments(self._text, aliases))
        scopes = (each for function in self.functions for each in self._inside_its_namespace(function, is_class))
        return self._with(aliases, [*filter(None, bodies), *scopes, *comments])

    def _inside_its_namespace(self, function: Definition, is_class: Callable[[str], bool]) -> Iterator[Replacement]:
        """Doxygen can lose `void io::open() {}`, so that becomes `namespace io { void open() {} }`."""
        found = _QUALIFIERS.search(function.head, 0, function.at - function.start)
        qualifiers = _WORD.findall(found[0]) if found else []
        if not found or any(map(is_class, qualifiers)) or "#" in self._code[function.start : function.at]:
            return
        opened = [each for each in qualifiers if each not in function.scope[: -len(qualifiers)]]
        head = "".join(f"namespace {each} {{ " for each in opened) + function.head[: found.start()]
        yield Replacement(function.start, function.at, head)
        yield Replacement(function.end, function.end, " }" * len(opened))

    def as_included(self, aliases: Aliases, words: Collection[str]) -> str:
        """It only lends its declarations, and of its functions only those that the changed files have among `words`."""
        found = []
        for each in self._definitions:
            if each.kind == "function" and each.name not in words and self._can_go(each):
                found.append(Replacement(each.start, each.end, line_ends(self._code[each.start : each.end])))
            elif each.kind == "function" and (shorter := self._without_body(each)):
                found.append(shorter)
        return self._with(aliases, found)

    def _with(self, aliases: Aliases, replacements: Iterable[Replacement]) -> str:
        code = _replaced(self._code, [*replacements, *self._test_heads(aliases), *self._prototypes()])
        return plain_c(_SPACES.sub(" ", code))

    def _can_go(self, function: Definition) -> bool:
        """Not if a macro in it may open a namespace or make a class, or if it holds a directive."""
        has_directive = "#" in self._code[function.start : function.end]
        return function.name.isidentifier() and not has_directive and not _MACRO_ALONE.search(function.head)

    def _without_body(self, function: Definition) -> Replacement | None:
        if not function.body or self._may_be_class(function):
            return None
        return Replacement(function.end - len(function.body), function.end, f"{{{line_ends(function.body)}}}")

    def _without_macros(self, function: Definition, macros: Collection[str]) -> Replacement | None:
        """Doxygen finds no call by expanding a macro in a body, and loses the rest of the file if it drops a brace."""
        if not function.body or self._may_be_class(function):
            return None
        start = function.end - len(function.body)
        body = _WORD_OR_DIRECTIVE.sub(
            lambda word: word[0] + "_" * (word[0] in macros), self._code[start : function.end]
        )
        return Replacement(start, function.end, body)

    def _may_be_class(self, function: Definition) -> bool:
        """As in `INTERFACE(Log) { ... };`."""
        return function.is_macro and bool(_SEMICOLON.match(self._code, function.end))

    def _test_heads(self, aliases: Aliases) -> Iterator[Replacement]:
        """`TEST(Log, Opens) {}` becomes a plain function, which comes back under that name and without a result."""
        for each in self.functions:
            if each.is_macro and not self._may_be_class(each):
                arguments = " ".join(each.parameters[1:-1].split())
                head = f"{aliases.of('')} {aliases.of(each.name, salt=arguments)}({aliases.of(arguments)})"
                end = each.start + len(each.head)
                yield Replacement(each.at, end, head + line_ends(self._code[each.at : end]))

    def _prototypes(self) -> Iterator[Replacement]:
        """Doxygen garbles parameters that are written as before 1989, or that a macro wraps for such compilers."""
        for each in self._definitions:
            if each.kind == "function" and (";" in each.head or _WRAPPED.match(self._code, each.at)):
                end = each.start + len(each.head)
                head = each.name + " ".join(each.parameters.split())
                yield Replacement(each.at, end, head + line_ends(self._code[each.at : end]))

    def _is_in_code(self, comment: Replacement) -> bool:
        """Not in a directive, and not about code that was left out."""
        line = self._mask[self._mask.rfind("\n", 0, comment.start) + 1 : comment.start].lstrip()
        following = _NEXT_CODE.search(self._mask, comment.start - len(line))
        at = following.start() if following else 0
        return not line.startswith("#") and (self._mask[at : at + 1] in ("#", self._code[at : at + 1]))


def other_code(path: str, text: str, aliases: Aliases) -> str:
    """For the languages that are no `BracedFile`."""
    if suffix(path) in WITH_C_COMMENTS:
        # One that follows code on its line may be part of a string that goes over several lines.
        found = brief_comments(text, aliases)
        alone = (each for each in found if not text[text.rfind("\n", 0, each.start) + 1 : each.start].strip())
        return _replaced(text, alone)
    return plain_python(text) if suffix(path) in PYTHON else text


def _replaced(text: str, replacements: Iterable[Replacement]) -> str:
    """One that lies inside another is passed over."""
    pieces: list[str] = []
    position = 0
    for start, end, replacement in sorted(replacements):
        if start >= position:
            pieces += text[position:start], replacement
            position = end
    return "".join(pieces) + text[position:]
