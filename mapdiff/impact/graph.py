"""What this stage asks of the project graph, and what it gives back. A file has one key in both revisions."""

from collections.abc import Collection, Mapping, Sequence
from typing import NamedTuple, Protocol

from mapdiff.report import Chain, Change, Cycle, Location, Reach, Ref, Violation


class IncludeGraph(Protocol):
    """One revision's includes, less the conditional ones. Each question may read files, so ask only what is needed."""

    def has(self, file: str) -> bool:
        """Whether the project has this file in this revision. False for an external header."""

    def includes(self, file: str) -> Collection[str]: ...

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


class ChangedInclude(NamedTuple):
    """An edge that only one of the two graphs has. The edges of a new or deleted file are among them."""

    change: Change
    source: str
    target: str
    cause: int | None
    """An index into `Report.causes`. None where `--ignore` or `--kind` leaves the cause out of the report."""
    location: Location | None


class Impact(NamedTuple):
    reach: Sequence[Reach] = ()
    reach_by_cause: Mapping[int, tuple[Reach, ...]] = {}
    cycles: Sequence[Cycle] = ()
    violations: Sequence[Violation] = ()
    chains: Sequence[Chain] = ()
    warnings: Sequence[str] = ()
