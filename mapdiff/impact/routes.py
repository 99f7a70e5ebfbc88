"""The chains of includes that some build can take.

A chain does not exist if it needs two tests that exclude each other, or one that an includer's macros rule out.
A search keeps to the others by carrying the terms that the way so far rules out, of those that some include further
down has. Nearly always there are none, and the search is a plain one among files.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import cache
from itertools import pairwise

from mapdiff.cpp.conditions import ALWAYS, Passage, Term, Ways, excludes, worded
from mapdiff.graphs import Numbering, Reached, Step, Test, groups, paths, set_bits, union

Node = str | tuple[str, int]
"""A file, or a file with the bits of the terms that the way to it rules out."""

# The problem is NP-complete. Past this many nodes for one file, nothing more is ruled out there, so no chain is lost.
MOST_NODES_OF_A_FILE = 256
_PLAIN = (Passage(()),)


def file_of(node: Node) -> str:
    return node if isinstance(node, str) else node[0]


class Routes:
    def __init__(
        self,
        includes: Step,
        ways: Callable[[str, str], Ways],
        passages: Callable[[str], Mapping[str, Sequence[Passage]]] | None = None,
        *,
        of_cycles: bool = False,
        only_sure: bool = False,
    ) -> None:
        """A cycle has no first include, so with `of_cycles` a later term rules out an earlier one as well.

        `only_sure` keeps to the chains that every build takes. A node's bits are then the terms that are met.
        """
        self._includes, self._ways, self._passages = includes, ways, passages
        self._of_cycles, self._only_sure = of_cycles, only_sure
        self._term_bits: dict[Term, int] = {}
        self._terms: list[Term] = []
        self._subject_bits: dict[str, int] = {}
        self._nodes: dict[str, set[int]] = {}
        self._special, self._ruled_out_by = cache(self._find_special), cache(self._find_ruled_out)
        self._needs = cache(lambda way: union(map(self._bit, way)))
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

    def readers(self, files: Numbering) -> Iterator[tuple[Node, int]]:
        """The reverse of `reached`: each node that these files reach, with the set of those that do."""
        handed_down: dict[Node, int] = {}
        for group in reversed(list(groups(list[Node](files.numbers), self.step))):
            bits = union(handed_down.pop(node, 0) | (files.bit(node) if isinstance(node, str) else 0) for node in group)
            for node in group:
                yield node, bits
                for each in self.step(node):
                    handed_down[each] = handed_down.get(each, 0) | bits

    def chains(self, start: Sequence[str], is_goal: Test, keep: Callable[[Node], object] = bool) -> Iterator[list[str]]:
        """The shortest ways on from this path to each goal, over nodes that pass `keep`. Unconditional ones first."""

        def by(step: Callable[[Node], Iterable[Node]]) -> Iterator[list[Node]]:
            return paths(self.along(start), lambda node: filter(keep, step(node)), lambda node: is_goal(file_of(node)))

        return ([*start[:-1], *map(file_of, path)] for step in (self.always, self.step) for path in by(step))

    def passages(self, file: str, header: str) -> Sequence[Passage]:
        return self._special(file).get(header, _PLAIN)

    def ways_along(self, path: Sequence[str]) -> Ways:
        """When a build takes this path. The ways that ask for least come first."""
        ways = ALWAYS
        for edge in reversed(list(pairwise(path))):
            if (passages := self.passages(*edge)) is not _PLAIN:
                possible = dict.fromkeys(way for each in passages for way in each.before(ways))
                ways = tuple(sorted(possible, key=len)[:MOST_NODES_OF_A_FILE]) or (passages[0].needs + ways[0],)
        return ways

    def conditions(self, path: Sequence[str]) -> tuple[str, ...]:
        return worded(self.ways_along(path)[0])

    def _always(self, node: Node) -> list[Node]:
        special = self._special(file := file_of(node))
        return [
            each for each in self._includes(file) if each not in special or not all(way.needs for way in special[each])
        ]

    def _step(self, node: Node) -> Iterable[Node]:
        if isinstance(node, str) and not self._special(node):
            return self._includes(node)
        return [each for header in self._includes(file_of(node)) for each in self._cross(node, header)]

    def _cross(self, node: Node, header: str) -> Iterator[Node]:
        file, carried = (node, 0) if isinstance(node, str) else node
        for passage in self.passages(file, header):
            needs = self._needs(passage.needs)
            if not needs & (~carried if self._only_sure else carried):
                below = self._terms_below.by(header) if carried or needs or passage.sets else 0
                yield self._node(header, below and below & (carried | self._carried_from(passage, below)))

    def _carried_from(self, passage: Passage, below: int) -> int:
        settled = ((term.text, term.holds == self._only_sure) for term in passage.sets)
        bits = union(self._term_bits.get(Term(*term, lasts), 0) for term in settled for lasts in (True, False))
        for term in () if self._only_sure else passage.needs:
            if related := below & self._subject_bits[term.subject]:
                bits |= self._ruled_out_by(term, related)
        return bits

    def _find_ruled_out(self, term: Term, related: int) -> int:
        later = (self._terms[number] for number in set_bits(related))
        lasting = (each for each in later if term.lasts or (self._of_cycles and each.lasts))
        return union(self._term_bits[each] for each in lasting if excludes([term], each))

    def _node(self, file: str, carried: int) -> Node:
        if not carried:
            return file
        known = self._nodes.setdefault(file, set())
        if len(known) < MOST_NODES_OF_A_FILE:
            known.add(carried)
        return (file, carried) if carried in known else file

    def _find_special(self, file: str) -> dict[str, Sequence[Passage]]:
        """The includes that have a condition, or settle one."""
        conditional = ((each, ways) for each in self._includes(file) if (ways := self._ways(file, each)) != ALWAYS)
        found: dict[str, Sequence[Passage]] = {each: [*map(Passage, ways)] for each, ways in conditional}
        self.met_condition |= bool(found)
        # A file's macros are costly to work out, and matter only where some include further down has a condition.
        if self._passages and any(map(self._terms_below.by, self._includes(file))):
            found |= self._passages(file)
        return found

    def _terms_of(self, file: str) -> int:
        bits = union(self._needs(way) for header in self._includes(file) for way in self._ways(file, header) if way)
        self.met_condition |= bool(bits)
        return bits

    def _bit(self, term: Term) -> int:
        term = Term(*term[:3])
        if term not in self._term_bits:
            self._term_bits[term] = bit = 1 << len(self._terms)
            self._terms.append(term)
            self._subject_bits[term.subject] = self._subject_bits.get(term.subject, 0) | bit
        return self._term_bits[term]
