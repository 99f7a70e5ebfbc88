"""The costliest headers of one revision, and the best cuts: what each include would save if it went.

Walking the graph again without each include would take includes times sources walks. Instead, each file gets a table,
made from those of its headers, of what it would cease to read without each include behind it. An include that has a
way round it drops out of the table, which keeps the tables short.
"""

from collections import Counter
from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

from mapdiff.cpp.graph import SourceGraph
from mapdiff.doxygen.kinds import stem_of
from mapdiff.graphs import groups
from mapdiff.impact.cost.build import Build
from mapdiff.impact.graph import Edge
from mapdiff.impact.routes import Node, file_of
from mapdiff.options import Progress, with_progress
from mapdiff.report.impact import Cut, HeaderCost


def header_costs(graph: SourceGraph, builds: Sequence[Build]) -> list[HeaderCost]:
    """The cost of each reported header, and of each external one that a reported file includes. The greatest first.

    What belongs to a copy of another project comes last, since nobody will edit that.
    """
    sources: Counter[str] = Counter()
    costs: Counter[str] = Counter()
    own: set[str] = set()
    for build in builds:
        reported = {file for file in build.nodes if graph.has(file) and graph.is_reported(file)}
        external = {header for file in reported for header in build.includes(file) if not graph.has(header)}
        own_files = [file for file in reported if not graph.is_vendored(file)]
        own.update(own_files, (header for file in own_files for header in build.includes(file) if header in external))
        for header in {file for file in reported if not graph.is_source(file)} | external:
            # A source that reads a header under two sets of macros counts once, with the costlier.
            left = build.counted
            for node in sorted(build.nodes.get(header, ()), key=lambda node: -build.lines(build.reads[node])):
                count, left = (build.readers[node] & left).bit_count(), left & ~build.readers[node]
                sources[header] += count
                costs[header] += count * build.lines(build.reads[node])
    ranked = sorted(+costs, key=lambda header: (header not in own, -costs[header], header))
    return [HeaderCost(graph.ref(header), sources[header], costs[header]) for header in ranked]


def best_cuts(graph: SourceGraph, builds: Sequence[Build], progress: Progress) -> list[Cut]:
    """What each include of a reported file would save, the most first. A copy of another project comes last."""
    saved: Counter[Edge] = Counter()
    needs: dict[Edge, tuple[str, ...]] = {}
    for build in builds:
        for include, lines in _savings(build, progress).items():
            if lines and graph.is_reported(include[0]):
                saved[include] += lines
                needs[include] = build.routes.conditions(include)
    ref = cache(graph.ref)

    def cut(file: str, header: str) -> Cut:
        is_own_header = graph.is_source(file) and graph.has(header) and stem_of(file) == stem_of(header)
        location = graph.location(file, header)
        return Cut(ref(file), ref(header), location, saved[file, header], needs[file, header], is_own_header)

    ranked = sorted(saved, key=lambda include: (graph.is_vendored(include[0]), -saved[include], include))
    return [cut(*include) for include in ranked]


class _Table(NamedTuple):
    files: int
    """All that a file reads."""
    lost_without: dict[int, int]
    """From the number of an include to the files that are read only through it, if there are any."""


def _savings(build: Build, progress: Progress) -> dict[Edge, int]:
    """The lines that each include would save, over all sources."""
    includes = [(file, header) for file in build.nodes for header in build.includes(file)]
    numbers = {include: number for number, include in enumerate(includes)}
    users = Counter(header for node in build.reads for header in build.routes.step(node))
    saved, tables, (_, sources) = [0] * len(includes), dict[Node, _Table](), build.whole()
    for group in with_progress("finding cuts", list(groups(build.reads, build.routes.step)), progress):
        _read_group(group, build, numbers, tables)
        for source in filter(sources.__contains__, group):
            for number, files in tables[source].lost_without.items():
                saved[number] += build.lines(files)
        # A table is dropped after its last use, to save memory.
        used = [header for node in group for header in build.routes.step(node)]
        users.subtract(used)
        for node in {*group, *used}:
            if not users[node]:
                del tables[node]
    return dict(zip(includes, saved, strict=True))


def _read_group(group: Sequence[Node], build: Build, numbers: dict[Edge, int], tables: dict[Node, _Table]) -> None:
    """Makes the tables of files that include each other. They start empty, and are made again until none grows."""
    is_growing = True
    while is_growing:
        is_growing = False
        for node in reversed(group):
            parts = [_Table(build.own(node), {})]
            for header in build.routes.step(node):
                files, lost_without = tables.get(header, (0, {}))
                parts.append(_Table(files, lost_without | {numbers[file_of(node), file_of(header)]: files}))
            table = _merge_all(parts)
            is_growing |= len(group) > 1 and table != tables.get(node)
            tables[node] = table


def _merge_all(parts: Sequence[_Table]) -> _Table:
    """Merges by halves, so that a header with a thousand includes does not go through its table a thousand times."""
    half = len(parts) // 2
    return _merge(_merge_all(parts[:half]), _merge_all(parts[half:])) if half else parts[0]


def _merge(one: _Table, other: _Table) -> _Table:
    """The table of a file that includes both. It loses a file only if each of the two that reads it loses it."""
    both = one.files & other.files
    only_one, only_other = one.files ^ both, other.files ^ both
    first, second = one.lost_without, other.lost_without
    if not both:  # Copying the tables whole is much faster, which tells on a deep chain.
        return _Table(one.files | other.files, first | second)
    lost = {number: left for number, files in first.items() if (left := files & only_one)}
    lost |= {number: left for number, files in second.items() if (left := files & only_other)}
    for number in first.keys() & second.keys():
        a, b = first[number], second[number]
        lost[number] = a if a == b else a & b | a & only_one | b & only_other
    return _Table(one.files | other.files, lost)
