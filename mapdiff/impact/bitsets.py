"""Sets of files as the bits of an integer.

Comparing what each file reaches takes one set operation for each include. With Python's sets that costs time and
memory by files times headers; with bits, a few thousand headers cost about as much as one.
"""

from collections.abc import Iterable, Iterator
from functools import reduce
from itertools import islice
from operator import or_

from mapdiff.impact.walks import Step, groups


class Numbering:
    """Gives each of some files a bit."""

    def __init__(self, files: Iterable[str]) -> None:
        self.numbers = {file: number for number, file in enumerate(dict.fromkeys(files))}

    def bit(self, file: str) -> int:
        return 1 << self.numbers[file] if file in self.numbers else 0

    def holds(self, bits: int, file: str) -> bool:
        return bool(bits & self.bit(file))

    def members(self, bits: int) -> list[str]:
        digits = reversed(f"{bits:b}")
        return [file for file, digit in zip(self.numbers, digits, strict=False) if digit == "1"]


class Reached:
    """Which of some headers each file reaches. A header reaches itself. Worked out on demand, once for each file."""

    def __init__(self, includes: Step, headers: Numbering) -> None:
        self._includes, self._headers = includes, headers
        self._bits: dict[str, int] = {}

    def by(self, file: str) -> int:
        known = self._bits
        if file not in known:
            for group in groups([file], self._includes, known):
                parts = [known[each] for member in group for each in self._includes(member) if known.get(each)]
                bits = reduce(or_, map(self._headers.bit, group), reduce(or_, parts, 0))
                known.update(dict.fromkeys(group, bits))
        return known[file]


# For each bit of a byte, a table that turns the byte into that bit's digit.
_DIGITS = [(b"0" * 2**bit + b"1" * 2**bit) * (128 >> bit) for bit in range(8)]


class Table:
    """Takes each file's set of headers, and gives each header's set of files."""

    def __init__(self, rows: Iterator[int], headers: Numbering) -> None:
        self._numbers = headers.numbers
        width = len(headers.numbers) // 8 + 1
        # Each strip holds the same byte of every row. They are cut from a few rows at a time, which stay in the cache.
        self._strips = [bytearray() for _ in range(width)]
        while block := b"".join(row.to_bytes(width, "little") for row in islice(rows, 256)):
            for byte, strip in enumerate(self._strips):
                strip.extend(block[byte::width])

    def column(self, header: str) -> int:
        """The rows that hold this header, with the first row as the lowest bit."""
        byte, bit = divmod(self._numbers[header], 8)
        return int(self._strips[byte].translate(_DIGITS[bit])[::-1] or b"0", 2)
