"""A revision's includes, and the change between two revisions, in the form that the searches use."""

import copy
from collections.abc import Callable, Container
from functools import cache, cached_property
from typing import NamedTuple

from mapdiff.cpp.conditions import ALWAYS
from mapdiff.graphs.bitsets import Reached
from mapdiff.impact.graph import ChangedInclude, IncludeGraph
from mapdiff.impact.routes import Routes
from mapdiff.report.basics import Change

Edge = tuple[str, str]


class SearchGraph:
    """Asks a graph each question once, and sorts the answers, so that the same input gives the same shortest paths."""

    def __init__(
        self,
        graph: IncludeGraph,
        counts: Callable[[str, str], bool] | None = None,
        path: Callable[[str], str] | None = None,
    ) -> None:
        """With `counts`, only the includes that pass this test are there. `path` replaces the graph's own."""
        self.includes = cache(lambda file: sorted(to for to in graph.includes(file) if not counts or counts(file, to)))
        self.includers = cache(
            lambda file: sorted(by for by in graph.includers(file) if not counts or counts(by, file))
        )
        self.files = cache(lambda: sorted(graph.files()))
        self.has, self.path, self.ref = cache(graph.has), cache(path or graph.path), cache(graph.ref)
        self.is_exact, self.has_evidence = graph.is_exact, graph.has_evidence
        self.ways, self.location, self.is_reported = graph.ways, graph.location, cache(graph.is_reported)
        self.passages, self.unread, self.ties = cache(graph.passages), graph.unread, graph.ties
        self._graph, self.unfollowed = graph, cache(graph.unfollowed)
        self.widest = cache(self._find_widest)
        self.routes = Routes(self.includes, graph.ways, self.passages)

    @cached_property
    def always(self) -> "SearchGraph":
        """The same graph, with only the routes that every build takes."""
        twin = copy.copy(self)
        twin.always, twin.routes = twin, Routes(self.includes, self.ways, self.passages, only_sure=True)
        return twin

    def leading_to(self, headers: Container[str]) -> "SearchGraph":
        """With only the includes by which some chain gets to one of these headers."""
        leads = Reached(self.includes, headers.__contains__)
        return SearchGraph(self, lambda _, header: bool(leads.by(header)))

    def _find_widest(self) -> "SearchGraph":
        graph = self._graph.widest()
        return self if graph is self._graph else SearchGraph(graph)

    def is_always(self, file: str, header: str) -> bool:
        return self.ways(file, header) == ALWAYS


class Direction(NamedTuple):
    """The change from one revision to the other. What is lost going forwards is found as a gain going backwards.

    For one revision alone, `before` is `after`.
    """

    change: Change
    before: SearchGraph
    after: SearchGraph
    added: dict[Edge, ChangedInclude]
    """The includes that some build takes only in `after`, or with other macros."""

    def viewed(self, view: Callable[[SearchGraph], SearchGraph]) -> "Direction":
        before, after = map(cache(view), (self.before, self.after))
        return self._replace(before=before, after=after)

    def widest(self) -> "Direction":
        """The change between the widest graphs. A new include that is a tie stands for one of each file that fits."""
        if (after := self.after.widest()) is self.after:
            return self
        ties = cache(self.after.ties)
        added = {(file, fit): each for (file, to), each in self.added.items() for fit in ties(file).get(to, [to])}
        return Direction(self.change, self.before.widest(), after, added)

    def is_exact(self) -> bool:
        return self.before.is_exact() and self.after.is_exact()

    def reported(self) -> list[Edge]:
        """The added includes, less those that the user left out of the report."""
        return [edge for edge, include in self.added.items() if include.is_reported]

    def can_matter(self, edge: Edge) -> bool:
        """False for the includes of a new file that nothing includes: they give no older file a header or a cycle."""
        return self.before.has(edge[0]) or bool(self.after.includers(edge[0]))
