"""How each file gets to a header: the answer to `--why`, and the full lists of reach for the HTML report."""

from collections.abc import Iterable, Iterator, Mapping, Sequence

from mapdiff.graphs.bitsets import Numbering
from mapdiff.graphs.walks import Test, walk
from mapdiff.impact.graph import Caveat, counted
from mapdiff.impact.patterns import exists
from mapdiff.impact.reach.gains import AllGains, Gains
from mapdiff.impact.search.revisions import SearchGraph
from mapdiff.options import Progress, matcher
from mapdiff.report.basics import Change
from mapdiff.report.impact import Chain, Reach

MOST_CHAINS_LISTED = 300_000


def _name_test(name: str) -> Test:
    """A test for a path. The name may be spelled as in an `#include` line, or bare."""
    matches = matcher([name.strip().strip('<>"')])
    return lambda path: bool(path) and matches(path.strip("<>"))


def why_gained(found: AllGains, name: str) -> Iterator[Chain]:
    """How the files that gained a header of this name get there."""
    change, before, after, _ = found.maybe.direction
    is_named = _name_test(name)
    headers = [
        header
        for gains in found
        for header in gains.headers(gains.direction.added)
        if is_named(after.path(header)) or (before.has(header) and is_named(before.path(header)))
    ]
    files_of = {header: found.told_of(header)[0].files(header) for header in headers}
    return _in_order(change, after, files_of)


def why_at(graph: SearchGraph, name: str) -> Iterator[Chain]:
    """How each file of one revision that reaches a header of this name gets there."""
    is_named, files = _name_test(name), list(filter(graph.is_reported, graph.files()))
    headers = Numbering(each for each in walk(files, graph.includes) if is_named(graph.path(each)))
    reached = graph.routes.reached(headers)
    files_of: dict[str, list[str]] = {}
    for file in files:
        for header in headers.members(reached.by(file) & ~headers.bit(file)):
            files_of.setdefault(header, []).append(file)
    return _in_order("added", graph, files_of)


def no_answer(name: str, graphs: Sequence[SearchGraph]) -> Caveat:
    """Says why there is no chain to a header of this name, in one revision or between two."""
    is_change = len(graphs) > 1
    if not any(exists(_name_test(name), graphs, external) for external in (False, True)):
        return Caveat(f'--why: "{name}" matches no header{" in either revision" * is_change}', "no header")
    doubt = "" if all(each.is_exact() for each in graphs) else ", as far as the incomplete evidence shows"
    return Caveat(f'--why: no file {"gained or lost" if is_change else "reaches"} "{name}"{doubt}')


def with_chains(reach: Mapping[str, Reach], both: Sequence[AllGains], progress: Progress | None) -> Iterator[Reach]:
    """Gives each header a chain for every file, or none at all if that would overrun the budget."""
    files_of: dict[Gains, dict[str, list[str]]] = {gains: {} for found in both for gains in found}
    room = MOST_CHAINS_LISTED
    for header in reach:
        own = [gains for found in both for gains in found.told_of(header)]
        if (count := sum(gains.counts(header)[0] for gains in own)) <= room:
            room -= count
            for gains in own:
                files_of[gains][header] = gains.files(header)
    chains: dict[str, list[Chain]] = {}
    for gains, files in files_of.items():
        change, _, after, _ = gains.direction
        causes, is_always = _causes(gains), all(gains is not found.maybe for found in both)
        for path, chain in _chains(change, after, files, progress):
            own_causes = causes.get((path[0], path[-1]), ())
            chains.setdefault(path[-1], []).append(chain._replace(causes=own_causes, of_always=is_always))
    return (each._replace(chains=tuple(chains.get(header, ()))) for header, each in reach.items())


def _causes(gains: Gains) -> dict[tuple[str, str], tuple[int, ...]]:
    """For a file and a header, the causes that count the file."""
    found: dict[tuple[str, str], tuple[int, ...]] = {}
    for credit in gains.credits:
        if (cause := gains.direction.added[credit.edge].cause) is not None:
            for file in gains.credited_files(credit):
                found[file, credit.header] = (*found.get((file, credit.header), ()), cause)
    return found


def _in_order(change: Change, graph: SearchGraph, files_of: Mapping[str, Iterable[str]]) -> Iterator[Chain]:
    """By header, and for each the shortest first."""

    def rank(item: tuple[list[str], Chain]) -> tuple[str, int, str]:
        return graph.path(item[0][-1]), len(item[0]), graph.path(item[0][0])

    return (chain for _, chain in sorted(_chains(change, graph, files_of), key=rank))


def _chains(
    change: Change, graph: SearchGraph, files_of: Mapping[str, Iterable[str]], progress: Progress | None = None
) -> Iterator[tuple[list[str], Chain]]:
    """From each of a header's files to that header. One search from a file finds all of its chains."""
    headers_of: dict[str, list[str]] = {}
    for header, files in files_of.items():
        for file in files:
            headers_of.setdefault(file, []).append(header)
    routes = graph.leading_to(files_of).routes
    for file, headers in counted("listing chains", headers_of.items(), progress):
        for path in routes.shortest(file, headers):
            yield path, Chain(change, tuple(map(graph.ref, path)), routes.conditions(path))
