"""Source code, as far as mapdiff reads it: its lines without comments, its `#include` lines, and its blocks."""

import bisect
import functools
import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from mapdiff import limits
from mapdiff.errors import MapdiffError

_STRING = r""""(?:[^"\\\n]|\\.)*+"|'(?:[^'\\\n]|\\.){1,4}'"""
_RAW_STRING = r'R"(?P<mark>\w{0,16})\(.*?(?:\)(?P=mark)"|\Z)'
_NOT_CODE = re.compile(rf"(?P<blank>//(?:\\\n|[^\n])*+|/\*.*?(?:\*/|\Z)|{_RAW_STRING})|{_STRING}", re.DOTALL)
_WORD = re.compile(r"\w+")
_BOILERPLATE = re.compile(r"\s*(?:#\s*(?:pragma|endif)|namespace\b|(?:public|protected|private)\s*:)")
_DIRECTIVE = re.compile(r"\s*#\s*(\w+)\s*(.*)")
_HEADER = re.compile(r'"\s*([^"]*?)\s*"|<\s*([^>]*?)\s*>')
_UNDEFINED = re.compile(r"(?:!\s*defined\s*\(?\s*)?(\w+)\s*\)?\s*")


class IncludeLine(NamedTuple):
    spelling: str
    quoted: bool
    line: int
    condition: str
    """The `#if` lines that it is under, other than the include guard. Empty if there are none."""


class Code:
    """The lines of one file that hold code, each with its number."""

    def __init__(self, numbers: Sequence[int], lines: Sequence[str]) -> None:
        self.numbers, self.lines = numbers, lines

    @functools.cached_property
    def text(self) -> str:
        """Without white space, so that it is equal for equal code however that is laid out."""
        return "".join("".join(self.lines).split())

    def without_strings(self) -> str:
        return re.sub(_STRING, '""', " ".join(self.lines))

    def telling_lines(self) -> list[str]:
        """Those that are not much the same in any file."""
        return [line for line in self.lines if not _BOILERPLATE.match(line) and len("".join(line.split())) > 3]

    def naming(self, name: str) -> list[int]:
        """The numbers of the lines that have this word."""
        pairs = zip(self.numbers, self.lines, strict=True)
        return [number for number, line in pairs if name in line and _has_word(line, name)]

    def head(self) -> "Code":
        """What comes before the first brace, as one line."""
        return Code(self.numbers[:1], [" ".join(self.lines).partition("{")[0]])

    def between(self, first: int, last: int) -> "Code":
        start, end = bisect.bisect_left(self.numbers, first), bisect.bisect_right(self.numbers, last)
        return Code(self.numbers[start:end], self.lines[start:end])

    def block(self, first: int) -> "Code | None":
        """From a line to the brace that closes the first one opened. None for a mere declaration."""
        start = bisect.bisect_left(self.numbers, first)
        depth = 0
        for at in range(start, len(self.lines)):
            line = re.sub(_STRING, "", self.lines[at])
            if not depth and ";" in line.partition("{")[0]:
                return self.between(first, self.numbers[at]) if re.search(r"=\s*default\s*;", line) else None
            depth += line.count("{") - line.count("}")
            # A constructor's `member{1},` also closes its brace, but the body is still to come.
            following = self.lines[at + 1].lstrip() if at + 1 < len(self.lines) else ""
            goes_on = line.rstrip().endswith(",") or following.startswith(("{", ","))
            if depth <= 0 and "}" in line and not goes_on:
                return Code(self.numbers[start : at + 1], self.lines[start : at + 1])
        return None


def _has_word(line: str, name: str) -> bool:
    if name.isidentifier():  # Compiling a pattern for each name would take longer than the search.
        return name in _WORD.findall(line)
    return bool(re.search(rf"(?<!\w){re.escape(name)}(?!\w)", line))


def read_code(lines: Sequence[str], numbers: Sequence[int] | None = None) -> Code:
    """`numbers` is for a listing, which leaves lines out. No line may hold a line break."""
    if len(lines) > limits.MAX_LINES:
        raise MapdiffError(f"more than the limit of {limits.MAX_LINES:,} lines for one file")

    def blanked(found: re.Match[str]) -> str:
        return " " + "\n" * found[0].count("\n") if found["blank"] else found[0]

    plain = _NOT_CODE.sub(blanked, "\n".join(lines)).split("\n")
    kept = [pair for pair in zip(numbers or range(1, len(lines) + 1), plain, strict=False) if pair[1].strip()]
    return Code([number for number, _ in kept], [line for _, line in kept])


def _directives(code: Code) -> Iterator[tuple[int, str, str]]:
    for at, (number, line) in enumerate(zip(code.numbers, code.lines, strict=True)):
        if "#" in line and (found := _DIRECTIVE.match(line)):
            rest = found[2].strip()
            if rest.endswith("\\"):  # One more line is enough to tell two conditions apart, and to name a header.
                rest = " ".join([rest[:-1], *code.lines[at + 1 : at + 2]]).strip()
            yield number, found[1], rest


def _is_guard(word: str, condition: str, following: Sequence[tuple[int, str, str]]) -> bool:
    """`#ifndef X` or `#if !defined(X)`, with `#define X` as the next directive."""
    name = _UNDEFINED.fullmatch(condition) if word == "ifndef" or condition.startswith("!") else None
    return bool(name and any(each == "define" and rest.split()[:1] == [name[1]] for _, each, rest in following))


class _Branch(NamedTuple):
    """The part of an `#if` that a line is in."""

    condition: str
    """Empty where it is always compiled."""
    is_dead: bool = False


def _next_branch(before: _Branch, word: str, rest: str) -> _Branch:
    return _Branch("" if before.is_dead and word == "else" else f"{before.condition} #{word} {rest}".strip())


def include_lines(code: Code) -> list[IncludeLine]:
    """In order. Those under `#if 0` are left out, since that is a way to write a comment."""
    directives = list(_directives(code))
    found = []
    branches: list[_Branch] = []
    macros: dict[str, str] = {}
    for at, (number, word, rest) in enumerate(directives):
        if word in ("if", "ifdef", "ifndef"):
            always = rest == "1" or (not branches and _is_guard(word, rest, directives[at + 1 : at + 2]))
            branches.append(_Branch("" if always else f"#{word} {rest}", is_dead=rest == "0"))
        elif word.startswith(("elif", "else")) and branches:
            branches[-1] = _next_branch(branches[-1], word, rest)
        elif word == "endif" and branches:
            branches.pop()
        elif word == "define":
            name, _, value = rest.partition(" ")
            macros[name] = value.strip()
        elif word in ("include", "include_next", "import") and not any(each.is_dead for each in branches):
            header = _HEADER.match(macros.get(rest, rest))
            if header and (header[1] or header[2]):
                condition = " ".join(each.condition for each in branches if each.condition)
                found.append(IncludeLine(header[1] or header[2], bool(header[1]), number, condition))
    return found
