"""The costliest headers and the best cuts of one revision."""

from collections import Counter
from collections.abc import Sequence
from functools import cache

from mapdiff.cpp.graph import SourceGraph
from mapdiff.impact.cost.build import Build
from mapdiff.impact.cost.cuts import savings
from mapdiff.options import Progress
from mapdiff.report.cost import Cut, HeaderCost


def header_costs(graph: SourceGraph, builds: Sequence[Build]) -> list[HeaderCost]:
    """The cost of each reported header, and of each external one that a reported file includes. The greatest first.

    What belongs to a copy of another project comes last, since nobody will edit that.
    """
    sources: Counter[str] = Counter()
    costs: Counter[str] = Counter()
    own: set[str] = set()
    for build in builds:
        readers = build.readers(sorted(build.counted))
        reported = {file for file in build.nodes if graph.has(file) and graph.is_reported(file)}
        external = {header for file in reported for header in build.includes(file) if not graph.has(header)}
        own_files = [file for file in reported if not graph.is_vendored(file)]
        own.update(own_files, (header for file in own_files for header in build.includes(file) if header in external))
        for header in {file for file in reported if not graph.is_source(file)} | external:
            counted = 0  # A source that reads a header under two sets of macros counts once, with the costlier.
            for node in sorted(build.nodes.get(header, ()), key=lambda node: -build.lines(build.reads[node])):
                count, counted = (readers[node] & ~counted).bit_count(), counted | readers[node]
                sources[header] += count
                costs[header] += count * build.lines(build.reads[node])
    ranked = sorted(+costs, key=lambda header: (header not in own, -costs[header], header))
    return [HeaderCost(graph.ref(header), sources[header], costs[header]) for header in ranked]


def best_cuts(graph: SourceGraph, builds: Sequence[Build], progress: Progress | None) -> list[Cut]:
    """What each include of a reported file would save, the most first. A copy of another project comes last."""
    saved: Counter[tuple[str, str]] = Counter()
    needs: dict[tuple[str, str], tuple[str, ...]] = {}
    for build in builds:
        found = {include: lines for include, lines in savings(build, progress) if graph.is_reported(include[0])}
        saved.update(found)
        needs |= {include: build.conditions(*include) for include in found}
    ref = cache(graph.ref)

    def cut(file: str, header: str) -> Cut:
        is_own_header = graph.is_source(file) and graph.has(header) and _stem(file) == _stem(header)
        location = graph.location(file, header)
        return Cut(ref(file), ref(header), location, saved[file, header], needs[file, header], is_own_header)

    ranked = sorted(saved, key=lambda include: (graph.is_vendored(include[0]), -saved[include], include))
    return [cut(*include) for include in ranked]


def _stem(path: str) -> str:
    return path.rpartition("/")[2].rpartition(".")[0]
