"""Searches in a graph that is given only by a function, so that they ask about no more nodes than they visit.

None of them recurses, since a chain of includes can be longer than Python's stack.
"""

from collections.abc import Callable, Container, Iterable, Iterator

Step = Callable[[str], Iterable[str]]
"""From a node to its neighbours."""
Test = Callable[[str], bool]


def walk(starts: Iterable[str], step: Step, keep: Test = lambda _: True) -> Iterator[str]:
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


class Paths:
    """The shortest paths from one node."""

    def __init__(self, start: str, step: Step) -> None:
        self._step = step
        self._previous: dict[str, str | None] = {start: None}
        self._levels = [[start]]

    def to_nearest(self, is_goal: Test, most_nodes: int | None = None) -> list[str]:
        """Both ends are in the path. It is empty if no goal can be reached, or none with so few nodes."""
        for nodes, level in enumerate(self._levels, 1):
            for node in filter(is_goal, level):
                return self._path(node)
            if nodes == most_nodes:
                break
            if nodes == len(self._levels):
                self._widen()
        return []

    def to(self, goal: str) -> list[str]:
        while goal not in self._previous and self._widen():
            pass
        return self._path(goal) if goal in self._previous else []

    def _widen(self) -> bool:
        """Goes one step further from the start, if that finds anything."""
        level = []
        for node in self._levels[-1]:
            for each in self._step(node):
                if each not in self._previous:
                    self._previous[each] = node
                    level.append(each)
        if level:
            self._levels.append(level)
        return bool(level)

    def _path(self, end: str) -> list[str]:
        path = [end]
        while (node := self._previous[path[-1]]) is not None:
            path.append(node)
        return path[::-1]


def groups(starts: Iterable[str], step: Step, known: Container[str] = ()) -> Iterator[list[str]]:
    """The strongly connected groups that the starts lead to, each after all that it leads to. Skips `known` nodes.

    This is the path-based algorithm: `pending` holds the visited nodes that have no group yet, and `firsts` the
    positions in it at which a group may begin. An edge back to a pending node merges the groups from there on.
    """
    pending: list[str] = []
    firsts: list[int] = []
    positions: dict[str, int | None] = {}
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
    sources: dict[str, list[str]] = {}
    for node in nodes:
        for each in step(node):
            sources.setdefault(each, []).append(node)
    return lambda node: sources.get(node, ())
