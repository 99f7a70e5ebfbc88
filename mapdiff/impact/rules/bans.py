"""What a `forbid` or `layers` rule bans, and the includes of one revision that break it."""

from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from mapdiff.graphs.bitsets import Reached
from mapdiff.graphs.walks import Test, paths, reverse, walk
from mapdiff.impact.patterns import Patterns
from mapdiff.impact.search.revisions import Edge, SearchGraph
from mapdiff.impact.search.routes import Node, file_of
from mapdiff.options import Rule


class Ban(NamedTuple):
    """Files that a rule forbids the same headers have the same ban. A `forbid` rule counts as two layers."""

    layer: int
    name: str
    """What `{name}` stands for in their paths."""


class Bans:
    """Gives each path its ban under one rule, and each ban its forbidden headers. A file with a ban is *bound*."""

    def __init__(self, rule: Rule) -> None:
        self._is_forbid, self._is_indirect = bool(rule.forbid), rule.indirect
        self._layers = [Patterns(each) for each in rule.layers or (rule.forbid, rule.sources)]
        self.of, self.forbids = cache(self._of), cache(self._forbids)

    def _of(self, path: str) -> Ban | None:
        """The ban of the first layer that the path fits. None for a file that the rule leaves free."""
        for layer in range(1 if self._is_forbid else 0, len(self._layers)):
            if (name := self._layers[layer].name(path)) is not None:
                return Ban(layer, name) if layer else None
        return None

    def _forbids(self, ban: Ban) -> Test:
        above = self._layers[: ban.layer]
        return cache(lambda path: any(layer.match(path, ban.name) for layer in above))

    def bound_files(self, graph: SearchGraph) -> dict[Ban, list[str]]:
        found: dict[Ban, list[str]] = {}
        for file in graph.files():
            if ban := self.of(graph.path(file)):
                found.setdefault(ban, []).append(file)
        return dict(sorted(found.items()))

    def banned_includes(self, graph: SearchGraph) -> Iterator[Edge]:
        for ban, files in self.bound_files(graph).items():
            forbids = self.forbids(ban)
            for file in files:
                own = graph.path(file)
                yield from (
                    (file, each) for each in graph.includes(file) if own != (to := graph.path(each)) and forbids(to)
                )

    def includes_on_banned_chains(self, graph: SearchGraph) -> Iterator[Edge]:
        """The forbidden includes, and with `indirect` every include on a way to a forbidden header."""
        if not self._is_indirect:
            yield from self.banned_includes(graph)
            return
        for ban, files in self.bound_files(graph).items():
            forbids, below = self.forbids(ban), list(walk(files, graph.includes))
            includers = reverse(below, graph.includes)
            for header in walk((each for each in below if forbids(graph.path(each))), includers):
                yield from ((file, header) for file in includers(header))


class Detours:
    """The includes by which the files of one ban reach a forbidden header through files that the rule leaves free.

    A chain through another bound file is that file's violation, and does not count again for each of its includers.
    """

    def __init__(self, graph: SearchGraph, bans: Bans, ban: Ban) -> None:
        self._graph, self._bans, self._ban = graph, bans, ban
        self._step = cache(self._find_step)
        self._reaches = Reached(self._step, self._is_forbidden)

    def of(self, file: str) -> Iterator[Edge]:
        for node in self._graph.routes.step(file):
            if not self._is_forbidden(node) and self._reaches.by(node):
                yield file, file_of(node)

    def chain(self, edge: Edge) -> list[str]:
        """From this include to a forbidden header: the shortest unconditional chain, or else the shortest of all."""
        routes = self._graph.routes

        def unconditional(node: Node) -> list[Node]:
            return [each for each in routes.always(node) if self._reaches.by(each)] if self._step(node) else []

        def possible(node: Node) -> list[Node]:
            return list(filter(self._reaches.by, self._step(node)))

        steps = [unconditional, possible] if self._graph.is_always(*edge) else [possible]
        found = (path for step in steps for path in paths(routes.along(edge), step, self._is_forbidden))
        return [edge[0], *map(file_of, next(found))]

    def _is_forbidden(self, node: Node) -> bool:
        return self._bans.forbids(self._ban)(self._graph.path(file_of(node)))

    def _find_step(self, node: Node) -> list[Node]:
        own = self._bans.of(self._graph.path(file_of(node)))
        return [] if own and own.name == self._ban.name else list(self._graph.routes.step(node))
