"""The lines of a source file that hold code, without its comments."""

from collections.abc import Sequence
from typing import NamedTuple

from mapdiff import limits
from mapdiff.cpp import preprocess
from mapdiff.cpp.lexer import blank
from mapdiff.cpp.preprocess import IncludeLine
from mapdiff.errors import MapdiffError


class Code(NamedTuple):
    numbers: Sequence[int]
    lines: Sequence[str]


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
