"""The costliest headers and the best cuts of one revision."""

from collections import Counter
from collections.abc import Sequence
from functools import cache

from mapdiff.impact.cost.build import Build
from mapdiff.impact.cost.cuts import savings
from mapdiff.impact.cost.graph import CompiledGraph
from mapdiff.options import Progress
from mapdiff.report.cost import Cut, HeaderCost


def header_costs(graph: CompiledGraph, builds: Sequence[Build]) -> list[HeaderCost]:
    """Of the reported headers, and of the external ones that a reported file includes. The costliest first."""
    sources: Counter[str] = Counter()
    costs: Counter[str] = Counter()
    for build in builds:
        readers = build.readers(sorted(build.counted))
        reported = {file for file in build.files if graph.has(file) and graph.is_reported(file)}
        external = {header for file in reported for header in build.includes(file) if not graph.has(header)}
        for header in {file for file in reported if not graph.is_source(file)} | external:
            count = readers[header].bit_count()
            sources[header] += count
            costs[header] += count * build.lines(build.reads[header])
    ranked = sorted(+costs, key=lambda header: (-costs[header], header))
    return [HeaderCost(graph.ref(header), sources[header], costs[header]) for header in ranked]


def best_cuts(graph: CompiledGraph, builds: Sequence[Build], progress: Progress) -> list[Cut]:
    """Of the includes in reported files. The greatest saving first."""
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

    return [cut(*include) for include in sorted(saved, key=lambda include: (-saved[include], include))]


def _stem(path: str) -> str:
    return path.rpartition("/")[2].rpartition(".")[0]
