"""Source code, as far as mapdiff reads it: its lines without comments, its `#include` lines, and its blocks."""

from __future__ import annotations

import bisect
import functools
import re
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING

from mapdiff import limits
from mapdiff.cpp import preprocess
from mapdiff.cpp.lexer import blank
from mapdiff.cpp.preprocess import IncludeLine as IncludeLine
from mapdiff.errors import MapdiffError

if TYPE_CHECKING:
    from mapdiff.cpp.definitions import Definition

_WORD = re.compile(r"\w+")
_BOILERPLATE = re.compile(r"\s*(?:#\s*(?:pragma|endif)|namespace\b|(?:public|protected|private)\s*:)")


class Code:
    """The lines of one file that hold code, each with its number."""

    def __init__(self, numbers: Sequence[int], lines: Sequence[str]) -> None:
        self.numbers, self.lines = numbers, lines
        self._by_name: dict[str, list[Definition]] | None = None

    def definitions(self, file_name: str) -> Mapping[str, Sequence[Definition]]:
        """Its classes, functions and typedefs, by `bare_name`. The file's name tells the language."""
        if self._by_name is None:
            from mapdiff.cpp.definitions import bare_name, read_definitions  # Includes need none of it.

            self._by_name = {}
            # A backslash before an empty line, which is not among ours, continues nothing.
            following = zip(self.numbers, self.lines, [*self.numbers[1:], 0], strict=False)
            lines = [line if after == number + 1 else line.rstrip("\\") for number, line, after in following]
            for each in read_definitions(lines, self.numbers, is_python=file_name.endswith((".py", ".pyw"))):
                self._by_name.setdefault(bare_name(each.name), []).append(each)
        return self._by_name

    def named(self, file_name: str, name: str) -> list[Definition]:
        """Those that a name such as `ns::Log::open` or `pkg.Log.open` can mean, definitions before declarations."""
        from mapdiff.cpp.definitions import bare_name, scope_of

        scope = scope_of(name)
        found = self.definitions(file_name).get(bare_name(name), ())
        return sorted((each for each in found if each.may_be_in(scope)), key=lambda each: each.body is None)

    @functools.cached_property
    def text(self) -> str:
        """Without white space, so that it is equal for equal code however that is laid out."""
        return "".join("".join(self.lines).split())

    @functools.cached_property
    def words(self) -> str:
        """On one line, with single spaces."""
        return " ".join(" ".join(self.lines).split())

    def without_strings(self) -> str:
        return blank("\n".join(self.lines), strings=True).replace("\n", " ")

    def telling_lines(self) -> list[str]:
        """Those that are not much the same in any file."""
        return [line for line in self.lines if not _BOILERPLATE.match(line) and len("".join(line.split())) > 3]

    def naming(self, name: str) -> list[int]:
        """The numbers of the lines that have this word."""
        pairs = zip(self.numbers, self.lines, strict=True)
        return [number for number, line in pairs if name in line and _has_word(line, name)]

    def between(self, first: int, last: int) -> Code:
        start, end = bisect.bisect_left(self.numbers, first), bisect.bisect_right(self.numbers, last)
        return Code(self.numbers[start:end], self.lines[start:end])


def _has_word(line: str, name: str) -> bool:
    if name.isidentifier():  # Compiling a pattern for each name would take longer than the search.
        return name in _WORD.findall(line)
    return bool(re.search(rf"(?<!\w){re.escape(name)}(?!\w)", line))


def read_code(lines: Sequence[str], numbers: Sequence[int] | None = None) -> Code:
    """`numbers` is for a listing, which leaves lines out. No line may hold a line break."""
    if len(lines) > limits.MAX_LINES:
        raise MapdiffError(f"more than the limit of {limits.MAX_LINES:,} lines for one file")

    plain = blank("\n".join(lines)).split("\n")
    kept = [pair for pair in zip(numbers or range(1, len(lines) + 1), plain, strict=False) if pair[1].strip()]
    return Code([number for number, _ in kept], [line for _, line in kept])


def include_lines(code: Code) -> list[IncludeLine]:
    """In order, less those that no build takes."""
    return preprocess.include_lines("\n".join(code.lines), code.numbers)
