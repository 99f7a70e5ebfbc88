"""A revision's includes as this stage asks for them and searches them, and what it gives back.

A file has one key in both revisions.
"""

import copy
from collections.abc import Callable, Collection, Container, Mapping, Sequence
from functools import cache, cached_property
from typing import Literal, NamedTuple, Protocol

from mapdiff.cpp.conditions import ALWAYS, Passage, Ways
from mapdiff.graphs import Reached
from mapdiff.impact.routes import Routes
from mapdiff.options import Rule
from mapdiff.report.basics import Change, Location, Ref
from mapdiff.report.impact import Chain, Cycle, Debt, Reach, Shape, Violation

Edge = tuple[str, str]


class IncludeGraph(Protocol):
    """One revision's includes, the conditional ones too. Each question may read files, so ask only what is needed."""

    def has(self, file: str) -> bool:
        """Whether the project has this file in this revision. False for an external header."""

    def includes(self, file: str) -> Collection[str]:
        """The headers that the file includes directly."""

    def ways(self, file: str, header: str) -> Ways:
        """When the file takes this one of its includes."""

    def location(self, file: str, header: str) -> Location | None:
        """Where the file includes this header. For an empty `header`, the file without a line."""

    def is_reported(self, file: str) -> bool:
        """False where pathspecs, `input` or `exclude` leave the file out. A chain may still pass through it."""

    def includers(self, file: str) -> Collection[str]: ...

    def files(self) -> Collection[str]:
        """Every file of the project. Their includes, and their paths, can mean reading the whole site."""

    def path(self, file: str) -> str:
        """As in `src/core/a.h`, or `<iostream>` for an external header. Empty for a header that nothing names."""

    def ref(self, file: str) -> Ref: ...

    def is_exact(self) -> bool:
        """Whether every answer so far was complete and proved."""

    def passages(self, file: str) -> Mapping[str, Sequence[Passage]]:
        """For those of its includes behind which the file's macros decide a test: each way through them."""
        return {}

    def unread(self) -> Collection[str]:
        """The files that could not be read."""
        return ()

    def unfollowed(self) -> Collection[tuple[str, str]]:
        """The includes whose header a macro names, if that is not known. The header counts as `<MACRO>`."""
        return ()

    def ties(self, file: str) -> Mapping[str, Sequence[str]]:
        """For each of its includes that counts as external since several files fit it alike: those files."""
        return {}

    def widest(self) -> "IncludeGraph":
        """With each file of a tie, and what a mistyped `input` or the docs leave out. Itself if that is the same."""
        return self


class ChangedInclude(NamedTuple):
    """An edge that some build takes in only one graph, or with other macros. Those of new and deleted files count."""

    change: Change
    source: str
    target: str
    cause: int | None
    """An index into `Report.causes`. None where no line of the report stands for it."""
    location: Location | None
    is_reported: bool = True
    """False where `--ignore`, `--kind` or a pathspec leaves it out of the report. It can still break a rule."""


class Caveat(NamedTuple):
    """A warning about a rule, the cost or `--why`."""

    text: str
    kind: Literal["unused", "no header", "other"] = "other"
    """`unused` is for a rule's pattern or exception, and `no header` for the name given to `--why`. Both say that
    something is absent, which holds only if the graphs show the whole project."""
    unchecked: str = ""
    """The name of a rule that must not pass, since what it could not see may break it."""


class Impact(NamedTuple):
    reach: Sequence[Reach] = ()
    reach_by_cause: Mapping[int, tuple[Reach, ...]] = {}
    cycles: Sequence[Cycle] = ()
    violations: Sequence[Violation] = ()
    chains: Sequence[Chain] = ()
    warnings: Sequence[Caveat] = ()
    fixed: Sequence[Violation] = ()
    debts: Sequence[Debt] = ()
    shape: Shape | None = None


def named(rule: Rule) -> str:
    return f'rule "{rule.name}"'


def unchecked(rule: Rule, reason: str) -> Caveat:
    name = rule.name if rule.level == "error" else ""
    return Caveat(f"{named(rule)} could not be checked: {reason}", unchecked=name)


def unchecked_rules(warnings: Sequence[Caveat]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(each.unchecked for each in warnings if each.unchecked))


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
        self.includers = cache(lambda to: sorted(by for by in graph.includers(to) if not counts or counts(by, to)))
        self.files = cache(lambda: sorted(graph.files()))
        self.has, self.path, self.ref = cache(graph.has), cache(path or graph.path), cache(graph.ref)
        self.ways, self.location, self.is_reported = graph.ways, graph.location, cache(graph.is_reported)
        self.passages, self.unread, self.ties = cache(graph.passages), graph.unread, graph.ties
        self.is_exact, self.unfollowed = graph.is_exact, cache(graph.unfollowed)
        self.widest = cache(lambda: self if (wider := graph.widest()) is graph else SearchGraph(wider))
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
