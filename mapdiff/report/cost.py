"""What includes cost, in lines that a compiler reads."""

from typing import NamedTuple

from mapdiff.report.basics import Location, Ref


class Cost(NamedTuple):
    """Of the whole change. For one revision, `old` and `new` are equal."""

    added: int
    removed: int
    old: int
    new: int
    exact: bool
    """False where some header was not weighed."""
    sources: int = 0
    """How many source files read more or fewer lines."""
    compiler: str | None = None
    """The one that weighed the external headers."""
    may_be_less: bool = False
    """Some lines may count that no one build reads, or reads anew. Then no figure is a lower bound."""


class Weight(NamedTuple):
    """What one changed include adds or saves."""

    sources: int
    lines: int
    exact: bool


class HeaderCost(NamedTuple):
    header: Ref
    sources: int
    cost: int
    """The sources that reach it, times the lines that it brings."""


class Cut(NamedTuple):
    """An include, with the lines that would be saved if it went. It may well be needed."""

    source: Ref
    target: Ref
    location: Location | None
    cost: int
    conditions: tuple[str, ...] = ()
    """What must hold for a build to take the include at all, each as in `defined(WITH_GPU)`."""
    own_header: bool = False
    """A source includes the header of its own name, which it can hardly do without."""
