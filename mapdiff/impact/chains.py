"""How each file gets to a header: the answer to `--why`, and the full lists of reach for the HTML report."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence

from mapdiff.graphs.bitsets import Numbering
from mapdiff.graphs.walks import Test, walk
from mapdiff.grouping import collect
from mapdiff.impact.graph import Caveat, counted
from mapdiff.impact.reach import AllGains, Gains
from mapdiff.impact.search import Direction, SearchGraph
from mapdiff.options import Progress, matcher
from mapdiff.report.basics import Change
from mapdiff.report.impact import Chain, Reach

MOST_CHAINS_LISTED = 300_000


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


def with_chains(reach: Mapping[str, Reach], both: Sequence[AllGains], progress: Progress | None) -> Iterator[Reach]:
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
    change: Change, graph: SearchGraph, files_of: Mapping[str, Iterable[str]], progress: Progress | None = None
) -> Iterator[tuple[list[str], Chain]]:
    """From each of a header's files to that header. One search from a file finds all of its chains."""
    headers_of = collect((file, header) for header, files in files_of.items() for file in files)
    routes = graph.leading_to(files_of).routes
    for file, headers in counted("listing chains", headers_of.items(), progress):
        wanted = set(headers)
        found = routes.chains([file], wanted.__contains__)
        while wanted and (path := next(found, None)):
            wanted.remove(path[-1])
            yield path, Chain(change, tuple(map(graph.ref, path)), routes.conditions(path))
