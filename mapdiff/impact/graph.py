"""What this stage asks of the project graph, and what it gives back. A file has one key in both revisions."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from typing import Literal, NamedTuple, Protocol, TypeVar

from mapdiff.cpp.conditions import Passage, Ways
from mapdiff.options import Progress
from mapdiff.report.basics import Change, Location, Ref
from mapdiff.report.impact import Chain, Cycle, Debt, Reach, Shape, Violation

T = TypeVar("T")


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

    def has_evidence(self) -> bool:
        """Whether the input says anything at all about includes."""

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
        """With an include to each file of a tie, and without a mistyped `input`. Itself if that is the same."""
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
    """A warning about a rule or about `--why`."""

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


def unchecked_rules(warnings: Sequence[Caveat]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(each.unchecked for each in warnings if each.unchecked))


def counted(stage: str, items: Collection[T], progress: Progress | None) -> Iterator[T]:
    """The items, with a report of progress before each."""
    for done, item in enumerate(items):
        if progress:
            progress(stage, done, len(items))
        yield item
