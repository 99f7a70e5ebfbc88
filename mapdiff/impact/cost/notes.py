"""What keeps the figures from being those of a real build: headers that were not weighed, and conditions."""

from collections import Counter
from collections.abc import Collection, Sequence

from mapdiff.cpp.expansion import names_in
from mapdiff.cpp.graph import SourceGraph
from mapdiff.graphs.bitsets import Reached, union
from mapdiff.impact.cost.build import Build, Portion
from mapdiff.impact.routes import Routes, file_of
from mapdiff.report.basics import plural

_NOTABLE_SHARE = 0.05


def listed(names: Sequence[str], most: int = 5) -> str:
    """As in `<a>, <b> and 3 more`."""
    *first, last = names if len(names) <= most + 1 else [*names[:most], f"{len(names) - most:,} more"]
    return f"{', '.join(first)} and {last}" if first else last


def not_weighed(parts: Sequence[Portion]) -> list[str]:
    """The headers that have no weight, first those that most sources read."""
    names = (name for build, read in parts for files in read.values() for name in build.unweighed_names(files))
    return _ranked(Counter(names))


def on_weights(missing: Sequence[str], failure: str, *, has_sources: bool) -> list[str]:
    """Names the headers that were not weighed. `failure` is why the compiler gave no answer, if it gave none."""
    if not has_sources:
        return ["Cost is the lines that source files read, and there is no source file here."]
    return (
        [f"Not weighed, since {failure or 'they are missing or cannot be read'}: {listed(missing)}."] if missing else []
    )


def on_left_out(parts: Sequence[Portion]) -> list[str]:
    """Reach counts only the reported sources, so this tells why cost counts more."""
    sources = {each for build, read in parts for each in read if read[each] and not build.graph.is_reported(each)}
    text = f"The cost also counts {plural(len(sources), 'source')} outside the report, for reading headers inside it."
    return [text] if sources else []


def on_options(graph: SourceGraph, builds: Sequence[Build], options: Collection[str]) -> list[str]:
    """Names the options that keep an include of the graph from being read, first those that do so for most sources."""
    sources: Counter[str] = Counter()
    for build in builds if options else ():
        for file, nodes in build.nodes.items():
            skipped = set(graph.includes(file)) - {file_of(each) for node in nodes for each in build.routes.step(node)}
            terms = (term for header in skipped for way in graph.ways(file, header) for term in way)
            for option in {name for term in terms for name in names_in(term.text)}.intersection(options):
                sources[option] += (build.readers_of(file) & build.counted).bit_count()
    names = _ranked(sources)
    return [f"Taken as undefined, until predefined under [build] sets them: {listed(names, 3)}."] if names else []


def on_conditions(parts: Sequence[Portion], whole: str) -> list[str]:
    """A note if open conditions bring a notable share of these lines. `whole` says which lines they are."""
    total = conditional = 0
    by_condition: Counter[str] = Counter()
    for build, read in parts:
        always = Reached(Routes(build.includes, build.graph.ways, build.graph.passages, only_sure=True).step, build.own)
        doubtful = {each: left for each, files in read.items() if files and (left := files & ~always.by(each))}
        total += sum(map(build.lines, read.values()))
        conditional += sum(map(build.lines, doubtful.values()))
        # Roughly how many of these lines each condition brings. An include goes under the outermost of its conditions.
        sources, files = build.numbering.where(doubtful.__contains__), union(doubtful.values())
        for node in (node for node in build.reads if files and build.readers[node] & sources):
            for header in build.routes.step(node):
                for outermost in build.routes.conditions((file_of(node), file_of(header)))[:1]:
                    brought = build.reads[header] & files & ~always.by(file_of(node))
                    by_condition[outermost] += (build.readers[node] & sources).bit_count() * build.lines(brought)
    if conditional <= _NOTABLE_SHARE * total:
        return []
    return [
        f"{conditional / total:.0%} of {whole} are read only under conditions, such as "
        f"{listed(_ranked(by_condition)[:3])}. "
        "All their branches count, until predefined or undefined under [build] decides them."
    ]


def _ranked(counts: Counter[str]) -> list[str]:
    return sorted(+counts, key=lambda name: (-counts[name], name))
