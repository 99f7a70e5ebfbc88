"""Searches and sets for any directed graph. They know nothing of C or of includes.

A graph is given only by a function, so that a search asks about no more nodes than it visits. None of them recurses,
since a chain of includes can be longer than Python's stack.

A set of files is the bits of an integer. Comparing what each file reaches takes one set operation for each include.
With Python's sets that costs time and memory by files times headers; with bits, thousands of headers cost about as one.
"""

from collections.abc import Callable, Container, Hashable, Iterable, Iterator, Mapping
from functools import reduce
from itertools import compress
from operator import or_
from typing import Generic, TypeVar

N = TypeVar("N", bound=Hashable)
Step = Callable[[str], Iterable[str]]
"""From a node to its neighbours."""
Test = Callable[[str], bool]
_FLAGS = bytes.maketrans(b"01", b"\0\1")


def walk(
    starts: Iterable[N], step: Callable[[N], Iterable[N]], keep: Callable[[N], bool] = lambda _: True
) -> Iterator[N]:
    """The starts and all that they lead to, the nearest first. A node that fails `keep` is a dead end, and left out."""
    queue = list(dict.fromkeys(starts))
    seen = set(queue)
    yield from queue
    for node in queue:
        for each in step(node):
            if each not in seen:
                seen.add(each)
                if keep(each):
                    queue.append(each)
                    yield each


def paths(
    starts: Iterable[N], step: Callable[[N], Iterable[N]], is_goal: Callable[[N], bool], most_nodes: int | None = None
) -> Iterator[list[N]]:
    """The shortest path from a start to each goal, the nearest first, with both ends. None is over `most_nodes`."""
    previous: dict[N, N | None] = dict.fromkeys(starts)
    level, nodes = list(previous), 1
    yield from ([each] for each in level if is_goal(each))
    while level and nodes != most_nodes:
        reached, level, nodes = level, [], nodes + 1
        for node in reached:
            for each in step(node):
                if each not in previous:
                    previous[each] = node
                    level.append(each)
                    if is_goal(each):
                        yield _path_to(each, previous)


def _path_to(end: N, previous: Mapping[N, N | None]) -> list[N]:
    path = [end]
    while (node := previous[path[-1]]) is not None:
        path.append(node)
    return path[::-1]


def groups(starts: Iterable[N], step: Callable[[N], Iterable[N]], known: Container[N] = ()) -> Iterator[list[N]]:
    """The strongly connected groups that the starts lead to, each after all that it leads to. Skips `known` nodes.

    This is the path-based algorithm: `pending` holds the visited nodes that have no group yet, and `firsts` the
    positions in it at which a group may begin. An edge back to a pending node merges the groups from there on.
    """
    pending: list[N] = []
    firsts: list[int] = []
    positions: dict[N, int | None] = {}
    stack = [iter(starts)]
    path: list[int] = []
    while stack:
        for node in stack[-1]:
            if node in positions:
                while (position := positions[node]) is not None and firsts[-1] > position:
                    firsts.pop()
            elif node not in known:
                positions[node] = len(pending)
                firsts.append(len(pending))
                path.append(len(pending))
                pending.append(node)
                stack.append(iter(step(node)))
                break
        else:
            stack.pop()
            if path and path.pop() == firsts[-1]:
                group = pending[firsts[-1] :]
                del pending[firsts.pop() :]
                positions.update(dict.fromkeys(group))
                yield group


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
