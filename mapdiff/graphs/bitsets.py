"""Sets of files as the bits of an integer.

Comparing what each file reaches takes one set operation for each include. With Python's sets that costs time and
memory by files times headers; with bits, a few thousand headers cost about as much as one.
"""

from collections.abc import Callable, Iterable, Iterator
from functools import reduce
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
