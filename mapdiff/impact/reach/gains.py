"""Which files came to include a header, directly or not, and through which new include."""

from collections.abc import Iterable, Iterator
from functools import cached_property
from itertools import islice
from typing import NamedTuple

from mapdiff.cpp.suffixes import is_compiled
from mapdiff.graphs.bitsets import Numbering, columns
from mapdiff.graphs.walks import walk
from mapdiff.impact.search.revisions import Direction, Edge
from mapdiff.impact.search.routes import file_of
from mapdiff.report.basics import Change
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
    sources: int
    """How many of those files are compiled."""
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
        self._headers = headers = Numbering([*(source for source, _ in edges), *below])
        self._had, self._has = before.routes.reached(headers), after.routes.reached(headers)
        self._always_had = before.always.routes.reached(headers)
        # A direct include of what the file always reached opens no way to anything, unless it brings other macros.
        self._openings = [
            (source, target)
            for source, target in edges
            if not headers.holds(self._surely_had(source), target)
            or target in after.passages(source)
            or any(before.passages(source))
        ]
        sources = Numbering(source for source, _ in self._openings)
        above = walk(sources.numbers, after.includers, self._may_pass_on_gains)
        self._files = Numbering(filter(self._is_counted, above))
        self._sources = self._files.where(lambda file: is_compiled(after.path(file)))
        self._gainers = columns(list(map(self._gained_by, self._files.numbers)), headers)
        self._leading_to = columns(list(map(after.routes.reached(sources).by, self._files.numbers)), sources)

    def headers(self, through: Iterable[Edge]) -> list[str]:
        """The headers that some file gained, and that one of these includes may have brought."""
        bits = 0
        for source, target in set(through).intersection(self._openings):
            bits |= self._has.by(target) & ~self._surely_had(source)
        return list(filter(self._gainers, self._headers.members(bits)))

    def counts(self, header: str) -> tuple[int, int]:
        """How many files gained it, and how many of them are compiled."""
        files = self._gainers(header)
        return files.bit_count(), (files & self._sources).bit_count()

    def files(self, header: str) -> list[str]:
        return self._files.members(self._gainers(header))

    @cached_property
    def credits(self) -> list[Credit]:
        """Which include brought which header to how many files.

        An include has the credit for the files that lead to it and gained its target, and for what they gained behind
        that target. A new file's own includes have none, since the includes of that file say the same.
        """
        _, before, _, added = self.direction
        edges = [edge for edge in self._openings if added[edge].cause is not None and before.has(edge[0])]
        files = {edge: through for edge in edges if (through := self._through(edge))}
        most = max(HEADERS_LISTED // max(len(files), 1), LEAST_HEADERS_LISTED)
        pairs = [(edge, header) for edge in files for header in islice(self._brought(edge), most)]
        once: dict[str, int] = {}
        twice: dict[str, int] = {}
        for edge, header in pairs:
            twice[header] = twice.get(header, 0) | (once.get(header, 0) & files[edge])
            once[header] = once.get(header, 0) | files[edge]
        return [
            Credit(edge, header, *map(int.bit_count, (credited, credited & self._sources, credited & twice[header])))
            for edge, header in pairs
            if (credited := files[edge] & self._gainers(header))
        ]

    def credited_files(self, credit: Credit) -> list[str]:
        return self._files.members(self._through(credit.edge) & self._gainers(credit.header))

    def nearest_files(self, credit: Credit) -> list[str]:
        source, target = credit.edge
        wanted = self._headers.bit(target) | self._headers.bit(credit.header)
        above = walk([source], self.direction.after.includers, lambda file: self._gained_by(file) & wanted == wanted)
        return list(islice(filter(self._files.numbers.__contains__, above), min(credit.files, MOST_FILES_NAMED)))

    def _through(self, edge: Edge) -> int:
        """The files that lead to the include and gained its target."""
        return self._leading_to(edge[0]) & self._gainers(edge[1])

    def _brought(self, edge: Edge) -> Iterator[str]:
        """The target, then what is new behind it, the nearest first."""
        routes, had, seen = self.direction.after.routes, self._had.by(edge[0]), set()
        for node in walk(routes.along(edge), routes.step, lambda node: not self._headers.holds(had, file_of(node))):
            if (header := file_of(node)) not in seen and not self._headers.holds(had, header):
                seen.add(header)
                yield header

    def _surely_had(self, file: str) -> int:
        """What every build of the file reached. Any includer of the file then reached that too."""
        had = self._had.by(file)
        return self._always_had.by(file) if self.direction.before.routes.met_condition else had

    def _may_pass_on_gains(self, file: str) -> bool:
        """Whether its includers can gain: also where it had the header, under a condition that they rule out."""
        return bool(self._has.by(file) & ~self._surely_had(file))

    def _gained_by(self, file: str) -> int:
        return self._has.by(file) & ~self._had.by(file)

    def _is_counted(self, file: str) -> bool:
        _, before, after, _ = self.direction
        return before.has(file) and after.has(file) and after.is_reported(file)


class AllGains:
    """The gains of one direction: `maybe` in any build, and `always` by the includes that every build takes."""

    def __init__(self, direction: Direction) -> None:
        direction = direction.narrowed()
        self.maybe = Gains(direction)
        self.always = Gains(direction.always()) if direction.met_condition() else self.maybe

    def __iter__(self) -> Iterator[Gains]:
        return iter(dict.fromkeys((self.maybe, self.always)))

    @cached_property
    def only_always(self) -> list[Credit]:
        """Where an include brings a header to every build of files that had it in some."""
        outright = {(credit.edge, credit.header) for credit in self.maybe.credits}
        return [credit for credit in self.always.credits if (credit.edge, credit.header) not in outright]

    @cached_property
    def _headers_only_always(self) -> set[str]:
        return {credit.header for credit in self.only_always}

    def told_of(self, header: str) -> list[Gains]:
        """The gains whose count of this header's files the report gives somewhere."""
        if not self.maybe.counts(header)[0]:
            return [self.always]
        return [self.maybe, self.always] if header in self._headers_only_always else [self.maybe]


def overall_reach(gains: AllGains, losses: AllGains, exact: bool) -> dict[str, Reach]:
    """The reach of each header, the greatest first. A header that only ignored includes brought is left out."""
    refs = {
        header: each.direction.after.ref(header)
        for each in (*losses, *gains)
        for header in each.headers(each.direction.reported())
    }
    found = {}
    for header, ref in refs.items():
        (gained, gaining_sources), (lost, losing_sources) = gains.maybe.counts(header), losses.maybe.counts(header)
        always = gains.always.counts(header)[0], losses.always.counts(header)[0]
        found[header] = Reach(ref, gained, lost, exact, always=always, sources=(gaining_sources, losing_sources))
    return dict(sorted(found.items(), key=lambda item: (-item[1].gained - item[1].lost, item[1].header.text)))


def reach_by_cause(gains: AllGains, losses: AllGains, exact: bool) -> dict[int, tuple[Reach, ...]]:
    """The reach under each cause, the most files first. That puts the include's own target first."""
    found: dict[int, list[Reach]] = {}
    for each in gains, losses:
        for cause, reach in _credited(each, exact):
            if cause is not None:
                found.setdefault(cause, []).append(reach)
    return {cause: tuple(reach) for cause, reach in found.items()}


def _credited(gains: AllGains, exact: bool) -> Iterator[tuple[int | None, Reach]]:
    change, _, after, added = gains.maybe.direction
    always = {(credit.edge, credit.header): credit for credit in gains.always.credits}
    for credit in sorted(gains.maybe.credits, key=lambda credit: -credit.files):
        files = tuple(map(after.ref, gains.maybe.nearest_files(credit)))
        twin = always.get((credit.edge, credit.header))
        counts = _gained_and_lost(change, twin.files if twin else 0), _gained_and_lost(change, credit.sources)
        reach = Reach(
            after.ref(credit.header), *_gained_and_lost(change, credit.files), exact, files, credit.shared, *counts
        )
        yield added[credit.edge].cause, reach
    for credit in sorted(gains.only_always, key=lambda credit: -credit.files):
        reach = Reach(after.ref(credit.header), 0, 0, exact, always=_gained_and_lost(change, credit.files))
        yield added[credit.edge].cause, reach


def _gained_and_lost(change: Change, count: int) -> tuple[int, int]:
    return (count, 0) if change == "added" else (0, count)
