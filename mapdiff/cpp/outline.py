"""What one file's directives say: its includes and macros, each with the branch of an `#if` that it stands in.

An outline depends on the file's text alone, so two revisions share it.
"""

import re
import sys
from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

from mapdiff.cpp.conditions import ALWAYS, Ways
from mapdiff.cpp.expressions import UNDEFINED, UNKNOWN, MacroState, defined_as
from mapdiff.cpp.lexer import Directive, directives

Form = Literal["quotes", "brackets", "macro", "module"]

_TESTS = {"#if": "{0}", "#ifdef": "defined({1})", "#ifndef": "!defined({1})"}
"""The test that a directive makes, from all that follows it or from the first word of that."""
_LATER_TESTS = {"#elif": "{0}", "#elifdef": "defined({1})", "#elifndef": "!defined({1})", "#else": "1"}
_INCLUDES = frozenset(("#include", "#include_next", "#import"))
_WRITES = frozenset(("#define", "#undef", "#cmakedefine", "#cmakedefine01", "#mesondefine"))
_NOT_IN_NAME = re.compile(r"\W")
_POP_MACRO = re.compile(r'pop_macro\s*\(\s*"(\w+)')
_MACRO_USE = re.compile(r"\w+(?:\s*\(.*\))?")
_NOT_DEFINED = re.compile(r"\(?\s*!\s*defined\b\s*\(?\s*(\w+)[\s)]*")
_GUARD_NAME = re.compile(r"(?i)(?!HAVE_).*(?:_(?:H|HH|HPP|HXX|CUH|INL|IPP)(?:_|$)|INCLUDED|GUARD)")


class Branch:
    """The lines from an `#if`, `#elif` or `#else` to the next of them."""

    __slots__ = "earlier", "line", "outer", "start", "test"

    def __init__(self, test: str, line: int, outer: "Branch | None", earlier: "Branch | None" = None) -> None:
        self.test, self.line, self.outer = test, line, outer
        self.earlier = earlier
        """The branch of the same `#if` that comes right before it."""
        self.start: int = earlier.start if earlier else line
        """The line of that `#if`."""

    def before(self) -> list["Branch"]:
        """The branch whose test a build makes just before this one's, if there is one."""
        return [each] if (each := self.earlier or self.outer) else []


class IncludeLine(NamedTuple):
    spelling: str
    form: Form
    is_next: bool = False
    line: int = 1
    branch: Branch | None = None
    ways: Ways = ALWAYS
    """When a build takes it. In an outline, that is not yet worked out."""

    @property
    def written(self) -> str:
        return {"quotes": '"{}"', "brackets": "<{}>"}.get(self.form, "{}").format(self.spelling)


class Write(NamedTuple):
    """A `#define` or an `#undef`."""

    macro: MacroState
    line: int
    branch: Branch | None
    is_default: bool = False
    """It comes right after a test that the macro is not defined, so it changes no earlier definition."""

    def changes(self, macro: MacroState) -> bool:
        """Whether a macro that stood so may stand otherwise after it."""
        return macro == UNKNOWN or not (self.macro == macro or (self.is_default and macro.is_defined))


class Outline:
    __slots__ = "digest", "includes", "is_read_once", "is_whole", "lines", "module", "writes"

    def __init__(self, lines: int = 0, is_whole: bool = True) -> None:
        self.lines, self.is_whole = lines, is_whole
        """If it is not whole, it lacks the macros after the last include, which only an includer can use."""
        self.digest = 0
        """Equal for two files whose directives are the same, wherever they stand. 0 if there are none."""
        self.includes: list[IncludeLine] = []
        self.writes: dict[str, list[Write]] = {}
        self.is_read_once = False
        """It has an include guard or `#pragma once`."""
        self.module = ""
        """The C++20 module or partition that importers get from this file."""

    @property
    def is_plain(self) -> bool:
        """Whether no include depends on a macro."""
        return not any(each.branch or each.form == "macro" for each in self.includes)


def header_name(text: str) -> tuple[str, Form] | None:
    """The spelling and the form of `"a.h"` or `<a.h>`."""
    if text[:1] + text[-1:] not in ('""', "<>") or not (spelling := text[1:-1].strip()):
        return None
    return sys.intern(spelling), "quotes" if text[0] == '"' else "brackets"


def read_outline(text: str, *, is_whole: bool = True, is_template: bool = False) -> Outline:
    outline = Outline(text.count("\n") + (text[-1:] not in ("", "\n")), is_whole)
    found = list(directives(text, with_macros=is_whole))
    outline.digest = hash(tuple(each[1:] for each in found)) if found else 0
    module = ""
    for at, branch, guard_line in _with_branches(found):
        line, word, rest = found[at]
        if word in _INCLUDES and (header_name(rest) or _MACRO_USE.fullmatch(rest)):
            spelling, form = header_name(rest) or (rest, "macro")
            outline.includes.append(IncludeLine(spelling, form, word == "#include_next", line, branch))
        elif word in _WRITES:
            name = _name(rest)
            is_default = at > 0 and _tested_as_undefined(found[at - 1]) == name
            if is_default and found[at - 1].line == guard_line:
                macro = MacroState(True)  # What looks like a guard may be a default, which the build overrides.
            elif word == "#define":
                macro = defined_as(rest[len(name) :])
            else:  # In a template, `#undef` marks the place where the build writes its own choice.
                macro = UNDEFINED if word == "#undef" and not is_template else UNKNOWN
            outline.writes.setdefault(name, []).append(Write(macro, line, branch, is_default))
        elif word == "#pragma" and (restored := _POP_MACRO.match(rest)):
            outline.writes.setdefault(restored[1], []).append(Write(UNKNOWN, line, branch))
        elif word in ("import", "module", "export module"):
            module = _note_module_line(outline, found[at], branch, module)
        if not branch and (guard_line or (word, rest) == ("#pragma", "once")):
            outline.is_read_once = True
    return outline


def _note_module_line(outline: Outline, directive: Directive, branch: Branch | None, module: str) -> str:
    """Adds a line of C++20's modules. Takes the module that the file belongs to before it, and gives that after."""
    line, word, rest = directive
    name = "".join(re.split(r"[;\[]", rest)[0].split())
    if word == "export module" or (word == "module" and name.find(":") > 0):
        outline.module = name
    elif word == "import" or not name.startswith(":"):  # `module a;` imports the interface of `a`.
        spelling, form = header_name(rest) or (module + name if name.startswith(":") else name, "module")
        outline.includes.append(IncludeLine(spelling, form, False, line, branch))
    return module if word == "import" else name.partition(":")[0] or module


def _with_branches(found: Sequence[Directive]) -> Iterator[tuple[int, Branch | None, int]]:
    """The index of each directive that is no test, its branch, and the line of the include guard around it, or 0."""
    blocks: list[Branch] = []
    branch: Branch | None = None
    guard = 0
    for at, (line, word, rest) in enumerate(found):
        if word in _TESTS:
            blocks.append(Branch(_TESTS[word].format(rest, _name(rest)), line, branch))
            if not branch and not guard and _is_guard(found, at):
                guard = line
            else:
                branch = blocks[-1]
        elif blocks and (word in _LATER_TESTS or word == "#endif"):
            ended = blocks.pop()
            branch, guard = ended.outer, 0 if ended.start == guard else guard
            if word != "#endif":
                branch = Branch(_LATER_TESTS[word].format(rest, _name(rest)), line, branch, ended)
                blocks.append(branch)
        else:
            yield at, branch, guard


def _name(text: str) -> str:
    return _NOT_IN_NAME.split(text, 1)[0]


def _tested_as_undefined(directive: Directive) -> str | None:
    if directive.word == "#ifndef":
        return _name(directive.rest)
    found = _NOT_DEFINED.fullmatch(directive.rest) if directive.word == "#if" else None
    return found[1] if found else None


def _is_guard(found: Sequence[Directive], at: int) -> bool:
    """Whether this tests a macro and then defines it, and either opens the file or has the name of a guard."""
    if not (name := _tested_as_undefined(found[at])):
        return False
    is_named_so = _GUARD_NAME.match(name)
    if not is_named_so and at > 0:
        return False
    depth = 0
    for later in range(at + 1, len(found) if is_named_so else min(at + 2, len(found))):
        _, word, rest = found[later]
        depth += (word in _TESTS) - (word == "#endif")
        if depth < 0:
            break
        if not depth and word == "#define" and rest.split()[:1] == [name]:
            return bool(re.fullmatch(r"\s*\w*", rest[len(name) :]))
    return False
