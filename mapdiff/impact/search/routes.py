"""The chains of includes that some build can take. A chain that needs a condition and its opposite does not exist.

A search keeps to such chains by carrying the terms that the way so far rules out. It carries only those that some
include further down has. Nearly always there are none, and the search is a plain one among files.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache
from itertools import pairwise

from mapdiff.impact.search.bitsets import Numbering, Reached, union
from mapdiff.impact.search.walks import Step, paths
from mapdiff.project.conditions import ALWAYS, Condition, Term, Ways

Node = str | tuple[str, int]
"""A file, or a file with the bits of the terms that the way to it rules out."""

# The problem is NP-complete. Past this many nodes for one file, nothing more is ruled out there, so no chain is lost.
MOST_NODES_OF_A_FILE = 256


def file_of(node: Node) -> str:
    return node if isinstance(node, str) else node[0]


class Routes:
    def __init__(self, includes: Step, ways: Callable[[str, str], Ways], *, of_cycles: bool = False) -> None:
        """A cycle has no first include, so with `of_cycles` a later term rules out an earlier one as well."""
        self._includes, self._ways, self._of_cycles = includes, ways, of_cycles
        self._term_bits: dict[Term, int] = {}
        self._nodes: dict[str, set[int]] = {}
        self._conditional, self._bits = cache(self._find_conditional), cache(self._find_bits)
        self._terms_below = Reached(includes, self._terms_of)
        self.always, self.step = cache(self._always), cache(self._step)
        self.met_condition = False
        """Whether any answer so far had to look at a conditional include."""

    def along(self, path: Sequence[str]) -> list[Node]:
        """The nodes at which this path of files can end. Empty if no build takes it."""
        nodes: list[Node] = [path[0]]
        for file in path[1:]:
            nodes = list(dict.fromkeys(each for node in nodes for each in self._cross(node, file)))
        return nodes

    def reached(self, headers: Numbering) -> Reached[Node]:
        """Which of these headers each file reaches. A header reaches itself."""
        return Reached(self.step, lambda node: headers.bit(file_of(node)))

    def shortest(self, file: str, headers: Iterable[str]) -> Iterator[list[str]]:
        """To each header that the file reaches, the shortest unconditional chain, or else the shortest of all."""
        wanted = set(headers)
        start: list[Node] = [file]
        for step in self.always, self.step:
            found = paths(start, step, lambda node: file_of(node) in wanted)
            while wanted and (path := next(found, None)):
                wanted.remove(file_of(path[-1]))
                yield list(map(file_of, path))

    def conditions(self, path: Sequence[str]) -> tuple[str, ...]:
        """What must hold for a build to take this path. Of several ways, the one that asks for least."""
        options: list[Condition] = [()]
        for file, header in pairwise(path):
            if ways := self._conditional(file).get(header):
                pairs = [(before, way) for before in options for way in ways]
                possible = [(before, way) for before, way in pairs if not self._bits(before)[1] & self._bits(way)[0]]
                joined = {tuple(dict.fromkeys(before + way)): None for before, way in possible or pairs}
                options = sorted(joined, key=len)[:MOST_NODES_OF_A_FILE]
        return tuple(dict.fromkeys(map(str, options[0])))

    def _always(self, node: Node) -> list[Node]:
        conditional = self._conditional(file := file_of(node))
        return [each for each in self._includes(file) if each not in conditional]

    def _step(self, node: Node) -> Iterable[Node]:
        if isinstance(node, str) and not self._conditional(node):
            return self._includes(node)
        return [each for header in self._includes(file_of(node)) for each in self._cross(node, header)]

    def _cross(self, node: Node, header: str) -> Iterator[Node]:
        file, ruled_out = (node, 0) if isinstance(node, str) else node
        for way in self._conditional(file).get(header, ALWAYS):
            needs, rules_out = self._bits(way)
            if not needs & ruled_out:
                yield self._node(header, ruled_out | rules_out)

    def _node(self, file: str, ruled_out: int) -> Node:
        if not (ruled_out := ruled_out and ruled_out & self._terms_below.by(file)):
            return file
        known = self._nodes.setdefault(file, set())
        if len(known) < MOST_NODES_OF_A_FILE:
            known.add(ruled_out)
        return (file, ruled_out) if ruled_out in known else file

    def _find_conditional(self, file: str) -> dict[str, Ways]:
        found = {each: ways for each in self._includes(file) if (ways := self._ways(file, each)) != ALWAYS}
        self.met_condition |= bool(found)
        return found

    def _terms_of(self, file: str) -> int:
        return union(self._bits(way)[0] for ways in self._conditional(file).values() for way in ways)

    def _find_bits(self, way: Condition) -> tuple[int, int]:
        """The terms that a way needs, and those that it rules out."""
        needs = rules_out = 0
        for term in way:
            needs |= self._bit(term)
            if term.lasts or self._of_cycles:
                rules_out |= self._bit(term.opposite)
            if term.lasts:
                rules_out |= self._bit(term.opposite._replace(lasts=False))
        return needs, rules_out

    def _bit(self, term: Term) -> int:
        return self._term_bits.setdefault(term, 1 << len(self._term_bits))
