"""Cycles that run through a new include, among files and among directories."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from mapdiff.impact.directories import Directories, new_links
from mapdiff.impact.revision import Direction, Edge
from mapdiff.impact.walks import Paths, Step, groups
from mapdiff.report.basics import Ref


class Closed(NamedTuple):
    """A cycle, and the include that closes it."""

    path: tuple[Ref, ...]
    include: Edge


def among_files(direction: Direction, edges: Iterable[Edge]) -> Iterator[Closed]:
    # A file that includes itself is no cycle here: Doxygen shows one where a header wraps a system header of its name.
    edges = [edge for edge in edges if edge[0] != edge[1] and direction.can_matter(edge)]
    for path in _shortest_cycles(edges, direction.after.includes):
        yield Closed(tuple(map(direction.after.ref, path)), (path[0], path[1]))


def among_directories(direction: Direction, edges: Iterable[Edge]) -> Iterator[Closed]:
    before, after = Directories(direction.before), Directories(direction.after)
    links = new_links(before, after, edges)
    for path in _shortest_cycles(list(links), after.used_by):
        yield Closed(tuple(Ref(name, None, f"{name}/") for name in path), links[path[0], path[1]])


def _shortest_cycles(edges: Sequence[Edge], step: Step) -> Iterator[list[str]]:
    """For each strongly connected group that holds some of these edges, the shortest cycle through one of them."""
    group_of = _group_numbers(edges, step)
    inside: dict[int, list[Edge]] = {}
    for source, target in edges:
        if group_of.get(source) == group_of[target]:
            inside.setdefault(group_of[target], []).append((source, target))
    for group_edges in inside.values():
        yield _shortest_cycle(group_edges, step, group_of)


def _shortest_cycle(edges: Sequence[Edge], step: Step, group_of: dict[str, int]) -> list[str]:
    """Searches from each edge in turn, no further than the best cycle so far.

    No better cycle runs through an edge that was tried, so it is taken out. Now and then the groups are found anew,
    which drops the edges that are in no cycle any more. Otherwise a long ring would be searched once for each edge.
    """
    best: list[str] = []
    tried: set[Edge] = set()

    def remaining(node: str) -> list[str]:
        return [each for each in step(node) if group_of.get(each) == group_of[node] and (node, each) not in tried]

    while edges:
        for source, target in edges[: len(tried) + 1]:
            if way_back := Paths(target, remaining).to_nearest(source.__eq__, len(best) - 1 if best else None):
                best = [source, *way_back[:-1]]
            tried.add((source, target))
        edges = [edge for edge in edges if edge not in tried and len(best) > 2]
        group_of = _group_numbers(edges, remaining)
        edges = [(source, target) for source, target in edges if group_of.get(source) == group_of[target]]
    return best


def _group_numbers(edges: Sequence[Edge], step: Step) -> dict[str, int]:
    found = groups((target for _, target in edges), step)
    return {node: number for number, group in enumerate(found) for node in group}
