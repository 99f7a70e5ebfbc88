"""Sets of files as the bits of an integer.

Comparing what each file reaches takes one set operation for each include. With Python's sets that costs time and
memory by files times headers; with bits, a few thousand headers cost about as much as one.
"""

from collections.abc import Callable, Iterable, Iterator
from functools import reduce
from itertools import compress, islice
from operator import or_
from typing import Generic

from mapdiff.impact.walks import N, Test, groups

_FLAGS = bytes.maketrans(b"01", b"\0\1")


class Numbering:
    """Gives each of some files a bit."""

    def __init__(self, files: Iterable[str]) -> None:
        self.numbers = {file: number for number, file in enumerate(dict.fromkeys(files))}

    def bit(self, file: str) -> int:
        return 1 << self.numbers[file] if file in self.numbers else 0

    def holds(self, bits: int, file: str) -> bool:
        return bool(bits & self.bit(file))

    def members(self, bits: int) -> list[str]:
        return list(compress(self.numbers, f"{bits:b}".encode()[::-1].translate(_FLAGS)))

    def where(self, test: Test) -> int:
        """The files that pass."""
        return int("0" + "".join("01"[test(file)] for file in reversed(self.numbers)), 2)


class Reached(Generic[N]):
    """For each node, its own bits with those of all that it leads to. Worked out on demand, once for each node."""

    def __init__(self, step: Callable[[N], Iterable[N]], own: Callable[[N], int]) -> None:
        self._step, self._own = step, own
        self._bits: dict[N, int] = {}

    def by(self, node: N) -> int:
        known = self._bits
        if node not in known:
            for group in groups([node], self._step, known):
                bits = 0
                for member in group:
                    bits = reduce(or_, filter(None, map(known.get, self._step(member))), bits | self._own(member))
                known.update(dict.fromkeys(group, bits))
        return known[node]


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
