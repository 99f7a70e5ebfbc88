"""Which files came to include a header, directly or not: through which new include, and by which chain."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from itertools import islice

from mapdiff.cpp.suffixes import is_compiled
from mapdiff.graphs import Numbering, Test, union, walk
from mapdiff.grouping import collect
from mapdiff.impact.graph import Caveat, Direction, Edge, SearchGraph
from mapdiff.impact.routes import file_of
from mapdiff.options import Progress, matcher, no_progress, with_progress
from mapdiff.report.basics import Change
from mapdiff.report.impact import Chain, Reach

# One include can bring thousands of headers, and a release can have thousands of such includes. So they share a budget
# of headers to list, with a least number for each.
HEADERS_LISTED, LEAST_HEADERS_LISTED = 4000, 20
MOST_FILES_NAMED = 5
MOST_CHAINS_LISTED = 300_000


class Gains:
    """What the files gained in one direction. A set of files is the bits that `files` gives them.

    Only what a new include leads to can be gained, and only by the files that lead to that include. So the search
    goes up from the new includes, and stops at a file that gained nothing.
    """

    def __init__(self, direction: Direction, headers: Numbering) -> None:
        """`headers` are the ends of the new includes, and all that lies behind them."""
        self.direction, self._headers = direction, headers
        _, before, after, added = direction
        self._had, self._has = before.routes.reached(headers), after.routes.reached(headers)
        self._always_had = before.always.routes.reached(headers)
        # A direct include of what the file always reached opens no way to anything, unless it brings other macros.
        self._openings = [
            (source, target)
            for source, target in filter(direction.can_matter, added)
            if not headers.holds(self._surely_had(source), target)
            or target in after.passages(source)
            or any(before.passages(source))
        ]
        above = walk((source for source, _ in self._openings), after.includers, self._may_pass_on_gains)
        self.files = Numbering(
            file for file in above if before.has(file) and after.has(file) and after.is_reported(file)
        )
        self._sources = self.files.where(lambda file: is_compiled(after.path(file)))
        self._readers, had = self._find_readers(after), self._find_readers(before)
        self.gainers = defaultdict(int, {each: bits & ~had.get(each, 0) for each, bits in self._readers.items()})

    def headers(self, through: Iterable[Edge]) -> list[str]:
        """The headers that some file gained, and that one of these includes may have brought."""
        edges = set(through).intersection(self._openings)
        bits = union(self._has.by(target) & ~self._surely_had(source) for source, target in edges)
        return list(filter(self.gainers.get, self._headers.members(bits)))

    def compiled(self, files: int) -> int:
        """How many of these files are sources."""
        return (files & self._sources).bit_count()

    def credited(self, edge: Edge, header: str) -> int:
        """The files that gained a header by an include: they lead to the include, and gained its target too."""
        return self._readers.get(edge[0], 0) & self.gainers[edge[1]] & self.gainers[header]

    @cached_property
    def credits(self) -> dict[tuple[Edge, str], int]:
        """Which include brought which header to how many files, the most first.

        A new file's own includes have no credit, since the includes of that file say the same.
        """
        _, before, _, added = self.direction
        edges = [edge for edge in self._openings if added[edge].cause is not None and before.has(edge[0])]
        edges = [edge for edge in edges if self.credited(edge, edge[1])]
        most = max(HEADERS_LISTED // max(len(edges), 1), LEAST_HEADERS_LISTED)
        pairs = ((edge, header) for edge in edges for header in islice(self._brought(edge), most))
        counts = [(pair, count) for pair in pairs if (count := self.credited(*pair).bit_count())]
        return dict(sorted(counts, key=lambda item: -item[1]))

    def credited_twice(self) -> dict[str, int]:
        """For each header, the files that more than one include has the credit for."""
        once, twice = defaultdict[str, int](int), defaultdict[str, int](int)
        for edge, header in self.credits:
            twice[header] |= once[header] & (files := self.credited(edge, header))
            once[header] |= files
        return twice

    def nearest_files(self, edge: Edge, header: str) -> Iterator[str]:
        wanted, includers = self._headers.bit(edge[1]) | self._headers.bit(header), self.direction.after.includers
        above = walk(edge[:1], includers, lambda file: self._has.by(file) & ~self._had.by(file) & wanted == wanted)
        return islice(filter(self.files.numbers.__contains__, above), min(self.credits[edge, header], MOST_FILES_NAMED))

    def _find_readers(self, graph: SearchGraph) -> dict[str, int]:
        """For each of the headers, the files that reach it."""
        found = defaultdict[str, int](int)
        for node, files in graph.routes.readers(self.files):
            if file_of(node) in self._headers.numbers:
                found[file_of(node)] |= files
        return found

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


class AllGains:
    """The gains of one direction: `maybe` in any build, and `always` by the includes that every build takes."""

    def __init__(self, direction: Direction) -> None:
        edges, after = list(filter(direction.can_matter, direction.added)), direction.after
        headers = Numbering([*(source for source, _ in edges), *walk((target for _, target in edges), after.includes)])
        direction = direction.viewed(lambda graph: graph.leading_to(headers.numbers))
        self.maybe = self.always = Gains(direction, headers)
        if direction.before.routes.met_condition or direction.after.routes.met_condition:
            added = {edge: include for edge, include in direction.added.items() if after.is_always(*edge)}
            self.always = Gains(direction.viewed(lambda graph: graph.always)._replace(added=added), headers)

    def __iter__(self) -> Iterator[Gains]:
        return iter(dict.fromkeys((self.maybe, self.always)))

    def by_cause(self, *, exact: bool) -> Iterator[tuple[int | None, Reach]]:
        """Each include's cause with its reach. Last is what it brings to every build of files that had it in some."""
        (change, _, after, added), maybe, twice = self.maybe.direction, self.maybe, self.maybe.credited_twice()

        def as_change(count: int) -> tuple[int, int]:
            return (count, 0) if change == "added" else (0, count)

        for edge, header in maybe.credits | self.always.credits:
            always = as_change(self.always.credits.get((edge, header), 0))
            reach = Reach(after.ref(header), *as_change(maybe.credits.get((edge, header), 0)), exact, always=always)
            if (edge, header) in maybe.credits:
                files, nearest = maybe.credited(edge, header), tuple(map(after.ref, maybe.nearest_files(edge, header)))
                shared, sources = (files & twice[header]).bit_count(), as_change(maybe.compiled(files))
                reach = reach._replace(files=nearest, shared=shared, sources=sources)
            yield added[edge].cause, reach


def overall_reach(gains: AllGains, losses: AllGains, *, exact: bool) -> dict[str, Reach]:
    """The reach of each header, the greatest first. A header that only ignored includes brought is left out."""
    found = {}
    for each in *losses, *gains:
        for header in each.headers(each.direction.reported()):
            gained, lost = gains.maybe.gainers[header], losses.maybe.gainers[header]
            always = gains.always.gainers[header].bit_count(), losses.always.gainers[header].bit_count()
            ref, sources = each.direction.after.ref(header), (gains.maybe.compiled(gained), losses.maybe.compiled(lost))
            found[header] = Reach(ref, gained.bit_count(), lost.bit_count(), exact, always=always, sources=sources)
    return dict(sorted(found.items(), key=lambda item: (-item[1].gained - item[1].lost, item[1].header.text)))


def reach_by_cause(both: Sequence[AllGains], *, exact: bool) -> dict[int, tuple[Reach, ...]]:
    """The reach under each cause, the most files first. That puts the include's own target first."""
    found = collect(pair for gains in both for pair in gains.by_cause(exact=exact))
    return {cause: tuple(reach) for cause, reach in found.items() if cause is not None}


def _name_test(name: str, *graphs: SearchGraph) -> Test:
    """A test for a header, by its path in any of the graphs. The name may be spelled as in an `#include`, or bare."""
    matches = matcher([name.strip().strip('<>"')])
    return lambda header: any((path := graph.path(header)) and matches(path.strip("<>")) for graph in graphs)


def why_gained(found: AllGains, name: str) -> list[Chain]:
    """How the files that gained a header of this name get there."""
    change, before, after, _ = found.maybe.direction
    files_of: dict[str, list[str]] = {}
    for gains in found:
        for header in filter(_name_test(name, after, before), gains.headers(gains.direction.added)):
            files_of.setdefault(header, gains.files.members(gains.gainers[header]))
    return _in_order(change, after, files_of)


def why_at(graph: SearchGraph, name: str) -> list[Chain]:
    """How each file of one revision that reaches a header of this name gets there."""
    files = list(filter(graph.is_reported, graph.files()))
    headers = Numbering(filter(_name_test(name, graph), walk(files, graph.includes)))
    reached = graph.routes.reached(headers)
    pairs = ((header, file) for file in files for header in headers.members(reached.by(file)) if header != file)
    return _in_order("added", graph, collect(pairs))


def no_answer(name: str, direction: Direction) -> Caveat:
    """Says why there is no chain to a header of this name, in one revision or between two."""
    _, old, new, _ = direction
    is_change = old is not new
    if not any(any(map(_name_test(name, graph), walk(graph.files(), graph.includes))) for graph in (new, old)):
        return Caveat(f'--why: "{name}" matches no header{" in either revision" * is_change}', "no header")
    doubt = "" if direction.is_exact() else ", as far as the incomplete evidence shows"
    return Caveat(f'--why: no file {"gained or lost" if is_change else "reaches"} "{name}"{doubt}')


def with_chains(reach: Mapping[str, Reach], both: Sequence[AllGains], progress: Progress) -> Iterator[Reach]:
    """Gives each header a chain for every file that the report counts, or none if that would overrun the budget."""
    told = {gains: _told_headers(found, gains) for found in both for gains in found}
    files_of: dict[Gains, dict[str, list[str]]] = defaultdict(dict)
    room = MOST_CHAINS_LISTED
    for header in reach:
        own = {gains: gains.gainers[header] for gains in told if header in told[gains]}
        if (count := sum(map(int.bit_count, own.values()))) <= room:
            room -= count
            for gains, files in own.items():
                files_of[gains][header] = gains.files.members(files)
    chains = defaultdict(list)
    for gains in told:
        change, _, after, added = gains.direction
        causes = collect(
            ((file, header), cause)
            for edge, header in gains.credits
            if (cause := added[edge].cause) is not None
            for file in gains.files.members(gains.credited(edge, header))
        )
        of_always = all(gains is not found.maybe for found in both)
        for (file, *_, header), chain in _chains(change, after, files_of[gains], progress):
            chains[header].append(chain._replace(causes=tuple(causes.get((file, header), ())), of_always=of_always))
    return (each._replace(chains=tuple(chains[header])) for header, each in reach.items())


def _told_headers(found: AllGains, gains: Gains) -> set[str]:
    """The headers for which the report gives the count of these gains."""
    maybe, headers = found.maybe, {header for header, files in gains.gainers.items() if files}
    if gains is maybe:
        return headers
    only_here = {header for edge, header in gains.credits if (edge, header) not in maybe.credits}
    return {header for header in headers if header in only_here or not maybe.gainers[header]}


def _in_order(change: Change, graph: SearchGraph, files_of: Mapping[str, Iterable[str]]) -> list[Chain]:
    """By header, and for each the shortest first."""
    found = _chains(change, graph, files_of)
    ranked = sorted(found, key=lambda item: (graph.path(item[0][-1]), len(item[0]), graph.path(item[0][0])))
    return [chain for _, chain in ranked]


def _chains(
    change: Change, graph: SearchGraph, files_of: Mapping[str, Iterable[str]], progress: Progress = no_progress
) -> Iterator[tuple[list[str], Chain]]:
    """From each of a header's files to that header. One search from a file finds all of its chains."""
    headers_of = collect((file, header) for header, files in files_of.items() for file in files)
    routes = graph.leading_to(files_of).routes
    for file, headers in with_progress("listing chains", headers_of.items(), progress):
        wanted = set(headers)
        found = routes.chains([file], wanted.__contains__)
        while wanted and (path := next(found, None)):
            wanted.remove(path[-1])
            yield path, Chain(change, tuple(map(graph.ref, path)), routes.conditions(path))
