"""What a change does to the lines that each source reads, and how much of that each changed include does."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from mapdiff.graphs.bitsets import set_bits, union
from mapdiff.impact.cost.build import Build, Portion
from mapdiff.impact.graph import ChangedInclude, counted
from mapdiff.impact.search.routes import Node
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


def total(costs: Sequence[SourceCost], compiler: str | None, *, exact: bool, may_be_less: bool) -> Cost:
    return Cost(
        added=sum(max(each.new - each.old, 0) for each in costs),
        removed=sum(max(each.old - each.new, 0) for each in costs),
        old=sum(each.old for each in costs),
        new=sum(each.new for each in costs),
        exact=exact,
        sources=sum(each.old != each.new for each in costs),
        compiler=compiler,
        may_be_less=may_be_less,
    )


def gained(before: Build, after: Build) -> Portion:
    """What the sources read only in `after`."""
    sources = (before.counted | after.counted) & after.sources
    return Portion(after, {source: after.reads[source] & ~_reads(before, source) for source in sources})


def growth(old: Build, new: Build) -> Iterator[tuple[str, int]]:
    """Each file that has more lines than before, with those lines times the sources that read it."""
    for file, readers in new.by_file(new.readers(sorted(new.counted))).items():
        if (more := new.lines_of(file) - old.lines_of(file)) > 0:
            yield file, more * readers.bit_count()


def weights(
    pairs: Sequence[Sequence[Build]], changed: Sequence[ChangedInclude], progress: Progress | None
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
    for cause, includes in counted("weighing includes", by_cause.items(), progress):
        # An include with other macros is both added and removed, and is weighed as added.
        gains = [gain for each in directions[min(each.change for each in includes)] for gain in each.through(includes)]
        found[cause] = Weight(len(gains), sum(lines for lines, _ in gains), all(is_exact for _, is_exact in gains))
    return found


class _NewReading:
    """What sources come to read, going from one build to the other."""

    def __init__(self, before: Build, after: Build) -> None:
        self._before, self.after = before, after
        self._sources = sorted((before.counted | after.counted) & after.sources)
        self._readers_before = before.by_file(before.readers(self._sources))
        self._readers_after = after.readers(self._sources)
        self._in_both = union(1 << number for number, each in enumerate(self._sources) if each in before.sources)

    def through(self, includes: Sequence[ChangedInclude]) -> Iterator[tuple[int, bool]]:
        """For each source that gains a file by these includes, the lines that it gains, and whether that is exact."""
        after, brought = self.after, defaultdict[str, int](int)
        new_files = {each.source for each in includes if not self._before.graph.has(each.source)}
        for file, header in {(each.source, "" if each.source in new_files else each.target) for each in includes}:
            for sources, node in self._gainers(file, header):
                for number in set_bits(sources):
                    brought[self._sources[number]] |= after.reads[node]
        for source, files in brought.items():
            had = _reads(self._before, source)
            files &= ~had
            is_new_itself = source in new_files and not after.own(source)
            if files or is_new_itself:
                # A header that was not weighed may have brought the same external files before.
                is_blurred = files & after.headers.library and had & self._before.unweighed
                is_exact = not (files & after.unweighed or is_blurred)
                yield after.lines(files) + is_new_itself * after.lines_of(source), is_exact

    def _gainers(self, file: str, header: str) -> Iterator[tuple[int, Node]]:
        """The sources that gain something by this include, with the node that they gain.

        A new file is gained whole. A new source counts only for new files.
        """
        before, readers = self._before, self._readers_after
        if not before.graph.has(file):
            yield from ((readers[node], node) for node in self.after.nodes.get(file, ()))
            return
        had = 0 if header in before.graph.includes(file) else self._readers_before.get(header, 0)
        yield from ((readers[node] & self._in_both & ~had, to) for node, to in self.after.steps(file, header))


def _reads(build: Build, source: str) -> int:
    """The files that a source reads. They hold its own bit, even if only the other revision includes it."""
    if source not in build.sources:
        return 0
    return build.reads[source] | (build.headers.own(source) if source in build.headers.numbers else 0)
