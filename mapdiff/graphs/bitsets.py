"""Sets of files as the bits of an integer.

Comparing what each file reaches takes one set operation for each include. With Python's sets that costs time and
memory by files times headers; with bits, a few thousand headers cost about as much as one.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache, reduce
from itertools import compress
from operator import or_
from typing import Generic

from mapdiff.graphs.walks import N, Test, groups

_FLAGS = bytes.maketrans(b"01", b"\0\1")


def set_bits(bits: int) -> Iterator[int]:
    """The numbers of the bits that are set."""
    digits = f"{bits:b}"
    place = digits.find("1")
    while place >= 0:
        yield len(digits) - 1 - place
        place = digits.find("1", place + 1)


def union(sets: Iterable[int]) -> int:
    return reduce(or_, sets, 0)


class Numbering:
    """Gives each of some files a bit."""

    def __init__(self, files: Iterable[str]) -> None:
        self._files = list(dict.fromkeys(files))
        self.numbers = {file: number for number, file in enumerate(self._files)}

    def bit(self, file: str) -> int:
        return 1 << self.numbers[file] if file in self.numbers else 0

    def holds(self, bits: int, file: str) -> bool:
        return bool(bits & self.bit(file))

    def members(self, bits: int) -> list[str]:
        if bits.bit_count() * 20 < bits.bit_length():
            return [self._files[number] for number in set_bits(bits)][::-1]
        return list(compress(self._files, f"{bits:b}".encode()[::-1].translate(_FLAGS)))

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
# Setting one bit at a time costs about as much as this many cells of a table that is turned round as a whole.
CELLS_FOR_A_BIT = 200


def columns(rows: Sequence[int], headers: Numbering) -> Callable[[str], int]:
    """Takes each file's set of headers, and gives each header's set of files, with the first row as the lowest bit."""
    is_sparse = sum(map(int.bit_count, rows)) * CELLS_FOR_A_BIT < len(rows) * len(headers.numbers)
    column = _bit_by_bit(rows) if is_sparse else _byte_by_byte(rows, len(headers.numbers) // 8 + 1)
    return cache(lambda header: column(headers.numbers[header]) if header in headers.numbers else 0)


def _bit_by_bit(rows: Sequence[int]) -> Callable[[int], int]:
    found: dict[int, int] = {}
    for at, row in enumerate(rows):
        while row:
            number = row.bit_length() - 1
            found[number] = found.get(number, 0) | 1 << at
            row ^= 1 << number
    return lambda number: found.get(number, 0)


def _byte_by_byte(rows: Sequence[int], width: int) -> Callable[[int], int]:
    """Each strip holds the same byte of every row. They are cut from a few rows at a time, which stay in the cache."""
    strips = [bytearray() for _ in range(width)]
    for start in range(0, len(rows), 256):
        block = b"".join(row.to_bytes(width, "little") for row in rows[start : start + 256])
        for byte, strip in enumerate(strips):
            strip.extend(block[byte::width])
    return lambda number: int(strips[number // 8].translate(_DIGITS[number % 8])[::-1] or b"0", 2)
