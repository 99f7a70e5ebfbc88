"""What a change does to the lines that each source reads, and how much of that each changed include does."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from mapdiff.impact.cost.build import Build, Part, members, union
from mapdiff.impact.graph import ChangedInclude
from mapdiff.options import Progress
from mapdiff.report.cost import Weight


class SourceCost(NamedTuple):
    """The lines that a source reads before and after the change. 0 where it does not exist."""

    source: str
    old: int
    new: int
    old_is_exact: bool
    gained_unweighed: Sequence[str]
    lost_unweighed: Sequence[str]


def source_costs(old: Build, new: Build) -> Iterator[SourceCost]:
    for source in sorted(old.counted | new.counted):
        before, after = _reads(old, source), _reads(new, source)
        yield SourceCost(
            source,
            old.cost(source) if source in old.sources else 0,
            new.cost(source) if source in new.sources else 0,
            not before & old.unweighed,
            new.unweighed_names(after & ~before),
            old.unweighed_names(before & ~after),
        )


def gained(before: Build, after: Build) -> Part:
    """What the sources read only in `after`."""
    sources = (before.counted | after.counted) & after.sources
    return Part(after, {source: after.reads[source] & ~_reads(before, source) for source in sources})


def weights(
    old: Build, new: Build, changed: Sequence[ChangedInclude], progress: Progress
) -> Iterator[tuple[int, Weight]]:
    """The weight of each cause. A header that two new includes bring is counted under both.

    All that a new source reads is new to it, so it counts only for the includes of new files.
    """
    sources = sorted(old.counted | new.counted)
    old_readers, new_readers = old.readers(sources), new.readers(sources)
    in_both = union(1 << number for number, each in enumerate(sources) if each in old.sources and each in new.sources)
    by_cause: dict[int, list[ChangedInclude]] = defaultdict(list)
    for include in changed:
        if include.cause is not None:
            by_cause[include.cause].append(include)
    # What a removal saves is what it would add, going from the new revision to the old.
    directions = {"added": (old, old_readers, new, new_readers), "removed": (new, new_readers, old, old_readers)}
    for done, (cause, includes) in enumerate(by_cause.items()):
        progress("weighing includes", done, len(by_cause))
        before, before_readers, after, after_readers = directions[includes[0].change]
        gains: dict[str, int] = defaultdict(int)
        for include in includes:
            if include.source in after_readers and include.target in after.includes(include.source):
                readers = after_readers[include.source] & ~before_readers.get(include.target, 0)
                for number in members(readers & in_both if before.graph.has(include.source) else readers):
                    gains[sources[number]] |= after.reads[include.target]
        yield cause, _weight([files & ~_reads(before, source) for source, files in gains.items()], after)


def _reads(build: Build, source: str) -> int:
    """The source's own bit is among them, even if it has one only because the other revision includes it."""
    if source not in build.sources:
        return 0
    return build.reads[source] | (build.headers.own(source) if source in build.headers.numbers else 0)


def _weight(gains: Sequence[int], build: Build) -> Weight:
    """From the files that each source gains."""
    is_exact = not any(files & build.unweighed for files in gains)
    return Weight(sum(map(bool, gains)), sum(map(build.lines, gains)), is_exact)
