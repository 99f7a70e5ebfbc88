"""Finds the classes, functions and typedefs in the text of a file, so that a claim can be held against their words.

It reads the languages with braces by their braces, and Python by its indentation. What a macro makes is not found.
"""

import bisect
import functools
import re
from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

from mapdiff.cpp.branches import side_by_side, spaces, without_directives
from mapdiff.cpp.heads import Head, is_macro_name, read_head
from mapdiff.cpp.lexer import masked
from mapdiff.cpp.signatures import parameter_types
from mapdiff.project.names import unscoped

_STOP = re.compile(r"[{}(;]")
_PAIRS = {"(": re.compile(r"[()]"), "{": re.compile(r"[{}]"), "[": re.compile(r"[][]")}
_WORD = re.compile(r"\w+")
_LONGEST_HEAD = 5000
_OLD_STYLE_PARAMETERS = re.compile(r"(?:[^{};]*+;){1,20}?\s*+\{")
_NAME_AFTER_CLASS = re.compile(r"\s*+(?:[A-Z_]++\s++(?=\w))?(\w++)\s*+[;,]")
_ADDED_BY_DOXYGEN = re.compile(r"anonymous_namespace\{[^}]*\}|@\d+")
_PYTHON_TEXT = re.compile(r"""#.*|(?s:""\".*?""\"|'''.*?''')|"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*'""")
_PYTHON_LINE = re.compile(r"^([ \t]*+)(?:(?:async\s+)?(def|class)\s+(\w+)\s*|(?=[^\s)\]}]))", re.MULTILINE)


class Definition(NamedTuple):
    """A definition or a mere declaration. Its texts have spaces in place of comments and of what strings hold."""

    kind: Literal["class", "function", "typedef"]
    name: str
    scope: tuple[str, ...]
    """The namespaces and classes that it is written in, and then those that qualify its name."""
    head: str
    """All before the body. A constructor's initializers are in the body."""
    parameters: str
    """With the brackets. A macro's have their strings, which may be the name of a test."""
    body: str | None
    start: int
    """An offset into the text, as are the next two."""
    at: int
    """Of the name."""
    end: int
    line: int = 0
    """Of the name."""
    first: int = 0
    last: int = 0

    @property
    def result(self) -> str:
        """What precedes a function's name on its line, or else on the line before. So no macro further up."""
        lines = self.head[: self.at - self.start].split("\n")
        return " ".join(lines[-1:] if lines[-1].strip(" *&") else lines[-2:]).strip()

    @property
    def is_macro(self) -> bool:
        """Whether it is a macro with a body, such as `TEST(Log, Opens) {}`."""
        is_constructor = self.scope[-1:] == (self.name,)
        before = self.head[: self.at - self.start].rpartition("\n")[2].strip()
        is_bare = self.kind == "function" and before in ("", "static") and bool(self.body)
        return is_bare and is_macro_name(self.name) and not is_constructor

    @property
    def overload(self) -> tuple[str, ...]:
        """What tells it from others of its name and scope."""
        if self.is_macro:
            return ("".join(self.parameters.split()),)
        return parameter_types(self.parameters) if self.kind == "function" else ()

    def is_same_function(self, other: "Definition") -> bool:
        return (self.scope, self.overload, self._is_const) == (other.scope, other.overload, other._is_const)

    @property
    def _is_const(self) -> bool:
        return bool(re.search(r"\)\s*const\b", self.head))

    def may_be_in(self, scope: Sequence[str]) -> bool:
        """Either may lack names: a macro can open a namespace, and Doxygen leaves an inline namespace out."""
        shorter, longer = sorted((self.scope, scope), key=len)
        rest = iter(longer)
        return all(each in rest for each in shorter)


@functools.lru_cache(maxsize=1 << 14)
def bare_name(name: str) -> str:
    """Without scope, template arguments or spaces, so that the source and Doxygen spell it alike."""
    return "".join(unscoped(name).split())


def scope_of(name: str) -> list[str]:
    """`["ns", "Log"]` of `ns::Log< T >::open`."""
    scope = _ADDED_BY_DOXYGEN.sub("", re.split(r"\boperator\b", name)[0] + "_")
    while scope != (shorter := re.sub(r"<[^<>]*>", "", scope)):
        scope = shorter
    return [each for each in re.split(r"::|[.\\]", scope)[:-1] if each]


def closing(text: str, opening: int) -> int:
    """Where the bracket ends that closes the one at `opening`. The end of the text if none does."""
    depth = 0
    for found in _PAIRS[text[opening]].finditer(text, opening):
        depth += 1 if found[0] == text[opening] else -1
        if not depth:
            return found.end()
    return len(text)


def read_definitions(lines: Sequence[str], numbers: Sequence[int], *, is_python: bool) -> list[Definition]:
    """Those in all branches of the file's `#if`s."""
    text = "\n".join(lines)
    if is_python:
        found = list(_in_python(_PYTHON_TEXT.sub(lambda each: spaces(each[0]), text)))
    else:
        mask = masked(text)
        found = in_braces(side_by_side(mask), text, bodies=without_directives(mask))
    breaks = [each.start() for each in re.finditer("\n", text)]

    def line(offset: int) -> int:
        return numbers[bisect.bisect_left(breaks, offset)]

    return [each._replace(line=line(each.at), first=line(each.start), last=line(each.end - 1)) for each in found]


def in_braces(code: str, text: str, bodies: str | None = None) -> list[Definition]:
    """Without line numbers. `code` is `text` masked and without `#if`s. `bodies` may have more of their branches."""
    code = without_directives(code)
    return sorted(_Scanner(code, text, bodies or code).scan(), key=lambda each: each.at)


class _Open(NamedTuple):
    """A namespace or class whose closing brace is still to come."""

    head: Head
    start: int
    brace: int
    scope: tuple[str, ...]
    """Of what is in it."""


class _Scanner:
    def __init__(self, code: str, text: str, bodies: str) -> None:
        self._code, self._text, self._bodies = code, text, bodies
        self._open: list[_Open] = []

    def scan(self) -> Iterator[Definition]:
        code, start, position = self._code, 0, 0
        while stop := _STOP.search(code, position):
            at, position = stop.span()
            if stop[0] == "(":
                position = closing(code, at)
                continue
            if stop[0] == "}":
                yield from self._close(position)
                start = position
                continue
            start = max(at - _LONGEST_HEAD, at - len(code[start:at].lstrip()))
            head = read_head(code[start:at], has_brace=stop[0] == "{")
            if head.kind in ("namespace", "class"):
                scope = (*self._scope(head), *filter(None, [head.name]))
                self._open.append(_Open(head, start, at, scope))
            else:
                at = at if stop[0] == "{" else self._old_style_body(head, start, at)
                position = closing(code, at) if code[at] == "{" else position
                if head.kind == "value":
                    continue
                if head.kind != "other":
                    yield self._definition(head, start, at, position)
            start = position

    def _scope(self, head: Head) -> tuple[str, ...]:
        return (*(self._open[-1].scope if self._open else ()), *head.qualifiers)

    def _old_style_body(self, head: Head, start: int, semicolon: int) -> int:
        """The brace of a function whose parameters have their types after the `)`. Otherwise the semicolon."""
        goes_on = head.kind == "function" and self._code[start + head.parameters[1] : semicolon].strip()
        found = _OLD_STYLE_PARAMETERS.match(self._code, semicolon) if goes_on else None
        return found.end() - 1 if found else semicolon

    def _definition(self, head: Head, start: int, stop: int, end: int) -> Definition:
        """`stop` is at the `{` or the `;`."""
        first, last = (start + each for each in head.parameters)
        has_body = self._code[stop] == "{"
        parameters = self._text[first:last] if is_macro_name(head.name) else self._code[first:last]
        if parameters.startswith("((") and not is_macro_name(head.name):
            parameters = parameters[1:-1]
        elif head.kind == "function" and ";" in self._code[last:stop]:
            parameters = _with_types(parameters, self._code[last:stop])
        if has_body and head.kind == "function" and (colon := re.search(r"(?<!:):(?!:)", self._code[last:stop])):
            stop = last + colon.start()
        return Definition(
            "function" if head.kind == "function" else "class" if has_body else "typedef",
            head.name,
            self._scope(head),
            self._code[start + head.start : stop],
            parameters,
            self._bodies[stop:end] if has_body else None,
            start + head.start,
            start + head.at,
            end,
        )

    def _close(self, end: int) -> Iterator[Definition]:
        """A struct with a typedef is found under both its names."""
        if not self._open or (opened := self._open.pop()).head.kind != "class":
            return
        found = self._definition(opened.head, opened.start, opened.brace, end)
        if found.name:
            yield found
        after = _NAME_AFTER_CLASS.match(self._code, end) if "typedef" in found.head else None
        if after and after[1] != found.name:
            yield found._replace(name=after[1], at=after.start(1), end=after.end(1))


def _with_types(names: str, declarations: str) -> str:
    """`(int a, int *b)` of `(a, b)` and `int a, *b;`."""
    typed: dict[str, str] = {}
    for declaration in declarations.split(";"):
        first, *more = [declaration] if "(" in declaration else declaration.split(",")
        base = re.sub(r"[\s*]*\w+\s*(?:\[.*)?$", "", first)
        for each in first, *(f"{base} {other}" for other in more):
            typed |= dict.fromkeys(re.findall(r"(\w+)\s*(?:\)\s*\(|\[|$)", each)[:1], each.strip())
    return f"({', '.join(typed.get(name, f'int {name}') for name in re.findall(_WORD, names))})"


def _in_python(code: str) -> Iterator[Definition]:
    opened: list[tuple[int, Definition]] = []

    def close(indent: int, end: int) -> Iterator[Definition]:
        while opened and opened[-1][0] >= indent:
            each = opened.pop()[1]
            body = code[each.end : end].rstrip()
            yield each._replace(body=body, end=each.end + len(body))

    position = 0
    for line in _PYTHON_LINE.finditer(code):
        if line.start() < position:
            continue
        yield from close(len(line[1]), line.start())
        if line[2]:
            position = closing(code, line.end()) if code.startswith("(", line.end()) else line.end()
            kind: Literal["class", "function"] = "class" if line[2] == "class" else "function"
            scope, head = tuple(each.name for _, each in opened), code[line.end(1) : position]
            found = Definition(kind, line[3], scope, head, code[line.end() : position], "", line.end(1), 0, position)
            opened.append((len(line[1]), found._replace(at=line.start(3))))
    yield from close(0, len(code))
