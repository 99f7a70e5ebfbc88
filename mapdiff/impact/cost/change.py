"""What a change does to the lines that each source reads, and how much of that each changed include does."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from mapdiff.impact.cost.build import Build, Part
from mapdiff.impact.graph import ChangedInclude
from mapdiff.impact.search.bitsets import set_bits, union
from mapdiff.options import Progress
from mapdiff.report.cost import Cost, Weight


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


def total(costs: Sequence[SourceCost], compiler: str | None, *, exact: bool) -> Cost:
    return Cost(
        added=sum(max(each.new - each.old, 0) for each in costs),
        removed=sum(max(each.old - each.new, 0) for each in costs),
        old=sum(each.old for each in costs),
        new=sum(each.new for each in costs),
        exact=exact,
        sources=sum(each.old != each.new for each in costs),
        compiler=compiler,
    )


def gained(before: Build, after: Build) -> Part:
    """What the sources read only in `after`."""
    sources = (before.counted | after.counted) & after.sources
    return Part(after, {source: after.reads[source] & ~_reads(before, source) for source in sources})


def growth(old: Build, new: Build) -> Iterator[tuple[str, int]]:
    """Each file that has more lines than before, with those lines times the sources that read it."""
    for file, readers in new.readers(sorted(new.counted)).items():
        before = old.graph.lines(file) if old.graph.has(file) else 0
        if new.graph.has(file) and (more := new.graph.lines(file) - before) > 0:
            yield file, more * readers.bit_count()


def weights(
    pairs: Sequence[Sequence[Build]], changed: Sequence[ChangedInclude], progress: Progress
) -> dict[int, Weight]:
    """The weight of each cause, from each language's old and new build.

    A header that two new includes bring is counted under both.
    """
    by_cause: dict[int, list[ChangedInclude]] = defaultdict(list)
    for include in changed:
        if include.cause is not None:
            by_cause[include.cause].append(include)
    # What a removal saves is what it would add, going from the new revision to the old.
    directions = {
        "added": [_NewReading(*pair) for pair in pairs],
        "removed": [_NewReading(*pair[::-1]) for pair in pairs],
    }
    found = {}
    for done, (cause, includes) in enumerate(by_cause.items()):
        progress("weighing includes", done, len(by_cause))
        gains = [(each.after, files) for each in directions[includes[0].change] for files in each.through(includes)]
        is_exact = not any(files & build.unweighed for build, files in gains)
        found[cause] = Weight(len(gains), sum(build.lines(files) for build, files in gains), is_exact)
    return found


class _NewReading:
    """What sources come to read, going from one build to the other."""

    def __init__(self, before: Build, after: Build) -> None:
        self._before, self.after = before, after
        self._sources = sorted((before.counted | after.counted) & after.sources)
        self._readers_before, self._readers_after = before.readers(self._sources), after.readers(self._sources)
        self._in_both = union(1 << number for number, each in enumerate(self._sources) if each in before.sources)

    def through(self, includes: Sequence[ChangedInclude]) -> list[int]:
        """For each source that gains a header by these includes, the files that it gains with it."""
        brought: dict[str, int] = defaultdict(int)
        for include in includes:
            for number in set_bits(self._gainers(include.source, include.target)):
                brought[self._sources[number]] |= self.after.reads[include.target]
        return [files & ~_reads(self._before, source) for source, files in brought.items()]

    def _gainers(self, file: str, header: str) -> int:
        """The sources that gain the header by this include. A new source counts only for the includes of new files."""
        if not self.after.takes(file, header):
            return 0
        sources = self._readers_after[file] & ~self._readers_before.get(header, 0)
        return sources & self._in_both if self._before.graph.has(file) else sources


def _reads(build: Build, source: str) -> int:
    """The files that a source reads. They hold its own bit, even if only the other revision includes it."""
    if source not in build.sources:
        return 0
    return build.reads[source] | (build.headers.own(source) if source in build.headers.numbers else 0)
