"""What keeps the figures from being those of a real build: headers that were not weighed, and conditions."""

from collections import Counter
from collections.abc import Collection, Sequence

from mapdiff.cpp.expansion import names_in
from mapdiff.graphs.bitsets import union
from mapdiff.impact.cost.build import Build, Portion
from mapdiff.impact.search.routes import file_of
from mapdiff.report.basics import plural

_NOTABLE_SHARE = 0.05


def listed(names: Sequence[str], most: int = 5) -> str:
    """As in `<a>, <b> and 3 more`."""
    *first, last = names if len(names) <= most + 1 else [*names[:most], f"{len(names) - most:,} more"]
    return f"{', '.join(first)} and {last}" if first else last


def not_weighed(parts: Sequence[Portion]) -> list[str]:
    """The headers that have no weight, first those that most sources read."""
    return _ranked(
        Counter(name for build, read in parts for files in read.values() for name in build.unweighed_names(files))
    )


def weight_note(missing: Sequence[str], failure: str) -> list[str]:
    """Names the headers that were not weighed. `failure` is why the compiler gave no answer, if it gave none."""
    why = failure or "they are missing or cannot be read"
    return [f"Not weighed, since {why}: {listed(missing)}."] if missing else []


def left_out_note(parts: Sequence[Portion]) -> list[str]:
    """Reach counts only the reported sources, so this tells why cost counts more."""
    sources = {each for build, read in parts for each in read if read[each] and not build.graph.is_reported(each)}
    text = f"The cost also counts {plural(len(sources), 'source')} outside the report, for reading headers inside it."
    return [text] if sources else []


def options_note(builds: Sequence[Build], options: Collection[str]) -> list[str]:
    """Names the options that keep an include from being read, first those that do so for most sources."""
    sources: Counter[str] = Counter()
    for build in builds if options else ():
        for file, readers in build.by_file(build.readers(sorted(build.counted))).items():
            for option in _tested_by_skipped_includes(build, file).intersection(options):
                sources[option] += readers.bit_count()
    if not (names := _ranked(sources)):
        return []
    return [f"Taken as undefined, until predefined under [build] sets them: {listed(names, 3)}."]


def _tested_by_skipped_includes(build: Build, file: str) -> set[str]:
    taken = {file_of(each) for node in build.nodes[file] for each in build.routes.step(node)}
    skipped = set(build.graph.includes(file)) - taken
    terms = (term for header in skipped for way in build.graph.ways(file, header) for term in way)
    return {name for term in terms for name in names_in(term.text)}


def conditions_note(parts: Sequence[Portion], whole: str) -> list[str]:
    """A note if open conditions bring a notable share of these lines. `whole` says which lines they are."""
    total = conditional = 0
    by_condition: Counter[str] = Counter()
    for build, read in parts:
        always = build.always_reads
        total += sum(map(build.lines, read.values()))
        doubtful = {source: files & ~always.by(source) for source, files in read.items()}
        conditional += sum(map(build.lines, doubtful.values()))
        by_condition += _by_condition(Portion(build, doubtful))
    if conditional <= _NOTABLE_SHARE * total:
        return []
    return [
        f"{conditional / total:.0%} of {whole} are read only under conditions, such as "
        f"{listed(_ranked(by_condition)[:3])}. "
        "All their branches count, until predefined or undefined under [build] decides them."
    ]


def has_open_conditions(parts: Sequence[Portion]) -> bool:
    return any(
        build.lines(files & ~build.always_reads.by(source)) for build, read in parts for source, files in read.items()
    )


def _by_condition(doubtful: Portion) -> Counter[str]:
    """Roughly how many of these lines each condition brings. An include goes under the outermost of its conditions."""
    build, read = doubtful
    readers, files = build.readers([source for source in read if read[source]]), union(read.values())
    lines: Counter[str] = Counter()
    for node in filter(readers.__getitem__, build.reads):
        for header in build.routes.step(node):
            if conditions := build.conditions(file_of(node), file_of(header)):
                brought = build.reads[header] & files & ~build.always_reads.by(file_of(node))
                lines[conditions[0]] += readers[node].bit_count() * build.lines(brought)
    return lines


def _ranked(counts: Counter[str]) -> list[str]:
    return sorted(+counts, key=lambda name: (-counts[name], name))
