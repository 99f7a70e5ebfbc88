"""Which files came to include a header, directly or not, and through which new include."""

from collections.abc import Iterable, Iterator
from functools import cache
from itertools import islice
from typing import NamedTuple

from mapdiff.impact.bitsets import Numbering, Reached, Table
from mapdiff.impact.revision import Direction, Edge
from mapdiff.impact.walks import walk
from mapdiff.report.impact import Reach

# One include can bring thousands of headers, and a release can have thousands of such includes. So they share a budget
# of headers to list, with a least number for each.
HEADERS_LISTED, LEAST_HEADERS_LISTED = 4000, 20
MOST_FILES_NAMED = 5


class Credit(NamedTuple):
    """A header that some files gained through one new include."""

    edge: Edge
    header: str
    files: int
    shared: int
    """How many of those files another include has the credit for too."""


class Gains:
    """What the files gained in one direction.

    Only what a new include leads to can be gained, and only by the files that lead to that include. So the search
    goes down from the new includes for the headers, and up for the files, and stops at a file that gained nothing.
    """

    def __init__(self, direction: Direction) -> None:
        self.direction = direction
        before, after = direction.before, direction.after
        edges = list(filter(direction.can_matter, direction.added))
        below = walk((target for _, target in edges), after.includes)
        self._headers = Numbering([*(source for source, _ in edges), *below])
        self._had, self._has = Reached(before.includes, self._headers), Reached(after.includes, self._headers)
        # A direct include of what the file already reached opens no way to anything.
        self._openings = [(source, target) for source, target in edges if not self._already_reached(source, target)]
        sources = Numbering(source for source, _ in self._openings)
        above = walk(sources.numbers, after.includers, lambda file: bool(self._gained_by(file)))
        self._files = Numbering(filter(self._is_in_both, above))
        self._gained = Table(map(self._gained_by, self._files.numbers), self._headers)
        self._leads_to = Table(map(Reached(after.includes, sources).by, self._files.numbers), sources)

    def headers(self, through: Iterable[Edge]) -> list[str]:
        """The headers that some of these includes brought to the file that holds them."""
        bits = 0
        for source, target in set(through).intersection(self._openings):
            bits |= self._has.by(target) & ~self._had.by(source)
        return self._headers.members(bits)

    def count(self, header: str) -> int:
        return self._gained.column(header).bit_count() if header in self._headers.numbers else 0

    def files(self, header: str) -> list[str]:
        return self._files.members(self._gained.column(header))

    def credits(self) -> Iterator[Credit]:
        """An include has the credit for the files that lead to it and gained its target, and for what they gained
        behind that target. A new file's own includes have none, since the includes of that file say the same."""
        gainers = cache(self._gained.column)
        edges = [
            edge
            for edge in self._openings
            if self.direction.added[edge].cause is not None and self._is_in_both(edge[0])
        ]
        files = {(source, target): self._leads_to.column(source) & gainers(target) for source, target in edges}
        most = max(HEADERS_LISTED // max(len(edges), 1), LEAST_HEADERS_LISTED)
        pairs = [(edge, header) for edge in edges for header in islice(self._brought(*edge), most)]
        once: dict[str, int] = {}
        twice: dict[str, int] = {}
        for edge, header in pairs:
            twice[header] = twice.get(header, 0) | (once.get(header, 0) & files[edge])
            once[header] = once.get(header, 0) | files[edge]
        for edge, header in pairs:
            credited = files[edge] & gainers(header)
            yield Credit(edge, header, credited.bit_count(), (credited & twice[header]).bit_count())

    def nearest_files(self, credit: Credit) -> list[str]:
        source, target = credit.edge
        wanted = self._headers.bit(target) | self._headers.bit(credit.header)
        above = walk([source], self.direction.after.includers, lambda file: not self._had.by(file) & wanted)
        return list(islice(filter(self._is_in_both, above), min(credit.files, MOST_FILES_NAMED)))

    def _brought(self, source: str, target: str) -> Iterator[str]:
        """The target, then what is new behind it, the nearest first."""
        return walk([target], self.direction.after.includes, lambda each: not self._already_reached(source, each))

    def _already_reached(self, file: str, header: str) -> bool:
        return self._headers.holds(self._had.by(file), header)

    def _gained_by(self, file: str) -> int:
        return self._has.by(file) & ~self._had.by(file)

    def _is_in_both(self, file: str) -> bool:
        return self.direction.before.has(file) and self.direction.after.has(file)


def overall(gains: Gains, losses: Gains, exact: bool) -> list[Reach]:
    """The greatest first. A header is left out if only includes that the user ignores brought or took it."""
    refs = {
        header: each.direction.after.ref(header)
        for each in (losses, gains)
        for header in each.headers(each.direction.reported())
    }
    found = (Reach(ref, gains.count(header), losses.count(header), exact) for header, ref in refs.items())
    changed = (each for each in found if each.gained or each.lost)
    return sorted(changed, key=lambda each: (-each.gained - each.lost, each.header.text))


def by_cause(gains: Gains, losses: Gains, exact: bool) -> dict[int, tuple[Reach, ...]]:
    """No header has more files than the include's own target, so that comes first."""
    found: dict[int, list[Reach]] = {}
    for each in gains, losses:
        change, _, after, added = each.direction
        for credit in sorted(each.credits(), key=lambda credit: -credit.files):
            counts = (credit.files, 0) if change == "added" else (0, credit.files)
            files = tuple(map(after.ref, each.nearest_files(credit)))
            if (cause := added[credit.edge].cause) is not None:
                found.setdefault(cause, []).append(
                    Reach(after.ref(credit.header), *counts, exact, files, credit.shared)
                )
    return {cause: tuple(reach) for cause, reach in found.items()}
