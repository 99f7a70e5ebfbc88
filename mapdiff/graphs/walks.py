"""Searches in a graph that is given only by a function, so that they ask about no more nodes than they visit.

None of them recurses, since a chain of includes can be longer than Python's stack.
"""

from collections.abc import Callable, Container, Hashable, Iterable, Iterator, Mapping
from typing import TypeVar

from mapdiff.grouping import collect

N = TypeVar("N", bound=Hashable)
Step = Callable[[str], Iterable[str]]
"""From a node to its neighbours."""
Test = Callable[[str], bool]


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


def reverse(nodes: Iterable[str], step: Step) -> Step:
    """The edges that start at these nodes, turned round."""
    sources = collect((each, node) for node in nodes for each in step(node))
    return lambda node: sources.get(node, ())
