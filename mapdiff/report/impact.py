"""What follows from the includes: reach, cycles, rules, cost in lines that a compiler reads, and the shape."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

from mapdiff.report.basics import Change, Location, Ref

Level = Literal["error", "warning"]


def if_clause(conditions: Sequence[str]) -> str:
    """The ending that names a chain's conditions, as in ` (if defined(_WIN32) and LEVEL > 2)`. Empty without any."""
    several = len(conditions) > 1
    parts = (f"({each})" if several and "||" in each and not each.startswith("!(") else each for each in conditions)
    return f" (if {' and '.join(parts)})" if conditions else ""


class Chain(NamedTuple):
    """A file that gained or lost a header, and its shortest way there: the new one for a gain, the old for a loss."""

    change: Change
    path: tuple[Ref, ...]
    conditions: tuple[str, ...] = ()
    """What must hold for a build to take it, each as in `defined(_WIN32)`."""
    causes: tuple[int, ...] = ()
    """The includes that count this file in their own reach, as indexes into `Report.causes`. Set in `Reach.chains`."""
    of_always: bool = False
    """Its file is one of those that `Reach.always` counts. Set in `Reach.chains`."""


class Reach(NamedTuple):
    """A header that some files came to include, directly or not, or ceased to. Only files on both sides count."""

    header: Ref
    gained: int
    lost: int
    exact: bool
    """False where the evidence makes the counts lower bounds."""
    files: tuple[Ref, ...] = ()
    """A few of those files, the nearest first. Set only where the reach belongs to one cause."""
    shared: int = 0
    """How many of those files are counted under another cause too. Set only where the reach belongs to one cause."""
    always: tuple[int, int] = (0, 0)
    """The files that gained and lost it, going only by the includes that every build takes."""
    sources: tuple[int, int] = (0, 0)
    """How many of the files that gained and lost it are compiled, and so are no headers."""
    chains: tuple[Chain, ...] = ()
    """One for each file that gained or lost it, and for each in `always` if the report tells of those.

    Set only in `Report.reach`, for the HTML report, and within a budget."""


class PlacedInclude(NamedTuple):
    """One of the includes behind a cycle or a violation, with its line."""

    source: Ref
    target: Ref
    location: Location | None


class Cycle(NamedTuple):
    change: Change
    relation: Literal["includes", "depends"]
    """`depends` for a cycle of directories, modules or components."""
    path: tuple[Ref, ...]
    """Starts with the two ends of the changed edge. The last leads back to the first, which is not repeated."""
    text: str
    location: Location | None = None
    cause: int | None = None
    """The include that closed or broke it, as an index into `Report.causes`."""
    conditions: tuple[str, ...] = ()
    includes: tuple[PlacedInclude, ...] = ()
    """One for each step of the path."""


class Violation(NamedTuple):
    """Something new that a rule of the config file forbids."""

    rule: str
    path: tuple[Ref, ...]
    """The chain of includes, or the cycle."""
    text: str
    location: Location | None = None
    """Of the new include that made it."""
    cause: int | None = None
    cycle: Literal["", "includes", "depends"] = ""
    """Where the path is a cycle, its relation."""
    conditions: tuple[str, ...] = ()
    level: Level = "error"
    """A warning is reported, and fails nothing."""
    includes: tuple[PlacedInclude, ...] = ()
    """For a cycle, one for each step. For a budget, the new includes that add lines, the costliest first."""


class Debt(NamedTuple):
    """How many of a rule's old violations are still there."""

    rule: str
    remaining: int | None
    """None where the evidence cannot tell."""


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


class ShapeFile(NamedTuple):
    path: str
    """The new one, where the file has two. As in `<vector>` for an external header."""
    ref: Ref
    component: str = ""
    """By the first rule that has `components`. Empty for a file in none."""


class ShapeInclude(NamedTuple):
    source: int
    """An index into `Shape.files`, as `target` is."""
    target: int
    line: int | None
    """On the old side for a removal."""
    change: Change | None = None
    """None where both revisions have it, and in a report of one revision."""
    conditions: tuple[str, ...] = ()
    cause: int | None = None
    in_cycle: bool = False
    """It is part of a cycle of files in the new revision."""
    rules: tuple[str, ...] = ()
    """The names of the rules that it breaks in the new revision, whether the violation is new or old."""
    more: int = 0
    """How many more includes between the same two folders it stands for. Only a very large project leaves some out."""


class Shape(NamedTuple):
    """Which files include which, in both revisions at once."""

    files: tuple[ShapeFile, ...]
    includes: tuple[ShapeInclude, ...]
    exact: bool
    """False where the evidence may lack includes."""
