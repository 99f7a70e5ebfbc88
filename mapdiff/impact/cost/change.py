"""What a change does to the lines that each source reads, and how much of that each changed include does."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from mapdiff.grouping import collect
from mapdiff.impact.cost.build import Build, Portion
from mapdiff.impact.graph import ChangedInclude
from mapdiff.impact.routes import Node
from mapdiff.options import Progress, with_progress
from mapdiff.report.impact import Weight

Pairs = Sequence[Sequence[Build]]
"""For each language, its old and its new build."""


class SourceCost(NamedTuple):
    """The lines that a source reads before and after the change. 0 where it does not exist."""

    source: str
    old: int
    new: int
    old_is_exact: bool
    gained_unweighed: Sequence[str]
    lost_unweighed: Sequence[str]
    is_blurred: bool
    """A header that was not weighed may have brought what the source seems to gain, or bring what it seems to lose."""


def source_costs(pairs: Pairs) -> Iterator[SourceCost]:
    for old, new in pairs:
        for source in old.numbering.members(old.counted | new.counted):
            before, after, lines = _reads(old, source), _reads(new, source), (old.cost(source), new.cost(source))
            gains, losses = after & ~before, before & ~after
            is_blurred = (gains or lines[0] < lines[1]) and before & old.unweighed
            is_blurred = is_blurred or ((losses or lines[0] > lines[1]) and after & new.unweighed)
            unweighed = new.unweighed_names(gains), old.unweighed_names(losses)
            yield SourceCost(source, *lines, not before & old.unweighed, *unweighed, bool(is_blurred))


def gained(before: Build, after: Build) -> Portion:
    """What the sources read only in `after`."""
    sources = after.numbering.members((before.counted | after.counted) & after.sources)
    return after, {source: after.reads[source] & ~_reads(before, source) for source in sources}


def weights(pairs: Pairs, changed: Sequence[ChangedInclude], progress: Progress) -> dict[int, Weight]:
    """The weight of each cause. A header that two new includes bring is counted under both."""
    by_cause, found = collect((each.cause, each) for each in changed if each.cause is not None), {}
    for cause, includes in with_progress("weighing includes", by_cause.items(), progress):
        # What a removal saves is what it would add, going backwards. An include with other macros is both, and adds.
        ends = pairs if any(each.change == "added" for each in includes) else [pair[::-1] for pair in pairs]
        gains = [gain for before, after in ends for gain in _gains(before, after, includes)]
        found[cause] = Weight(len(gains), sum(lines for lines, _ in gains), all(is_exact for _, is_exact in gains))
    return found


def _gains(before: Build, after: Build, includes: Sequence[ChangedInclude]) -> Iterator[tuple[int, bool]]:
    """For each source that gains a file by these includes, the lines that it gains, and whether that is exact."""
    brought = defaultdict[str, int](int)
    new_files = {each.source for each in includes if not before.graph.has(each.source)}
    for file, header in {(each.source, "" if each.source in new_files else each.target) for each in includes}:
        for sources, node in _gainers(before, after, file, header):
            for source in after.numbering.members(sources & (before.counted | after.counted)):
                brought[source] |= after.reads[node]
    for source, files in brought.items():
        files &= ~(had := _reads(before, source))
        is_new_itself = source in new_files and not after.own(source)
        if files or is_new_itself:
            # A header that was not weighed may have brought the same external files before.
            is_exact = not (files & after.unweighed or (files & after.headers.library and had & before.unweighed))
            yield after.lines(files) + is_new_itself * after.graph.lines(source), is_exact


def _gainers(before: Build, after: Build, file: str, header: str) -> list[tuple[int, Node]]:
    """The sources that gain something by an include, with the node that they gain.

    A new file is gained whole. A new source counts only for new files.
    """
    if not before.graph.has(file):
        return [(after.readers[node], node) for node in after.nodes.get(file, ())]
    had = 0 if header in before.graph.includes(file) else before.readers_of(header)
    return [(after.readers[node] & before.sources & ~had, to) for node, to in after.steps(file, header)]


def _reads(build: Build, source: str) -> int:
    """The files that a source reads. They hold its own bit, even if only the other revision includes it."""
    return build.reads[source] | build.headers.bit(source) if build.has_source(source) else 0
