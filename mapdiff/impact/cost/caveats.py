"""What keeps the figures from being those of a real build: headers that were not weighed, and open conditions."""

from collections import Counter
from collections.abc import Iterator, Sequence

from mapdiff.impact.cost.build import Build, closures
from mapdiff.impact.walks import groups
from mapdiff.project.conditions import ALWAYS

_NOTABLE_SHARE = 0.05


def listed(names: Sequence[str], most: int = 5) -> str:
    """As in `<a>, <b> and 3 more`."""
    *first, last = names if len(names) <= most + 1 else [*names[:most], f"{len(names) - most:,} more"]
    return f"{', '.join(first)} and {last}" if first else last


def not_weighed(builds: Sequence[Build]) -> list[str]:
    """The external headers that have no weight, first those that most sources read."""
    sources = Counter(
        header for build in builds for source in build.counted for header in build.unweighed_names(build.reads[source])
    )
    return _ranked(sources)


def notes(builds: Sequence[Build], missing: Sequence[str], failure: str) -> Iterator[str]:
    """`failure` is why the compiler gave no answer, if it gave none."""
    if not any(build.counted for build in builds):
        yield "Cost is the lines that source files read, and there is no source file here."
    if missing:
        yield f"Not weighed, since {failure or 'the compiler could not read them'}: {listed(missing)}."
    total = sum(build.cost(source) for build in builds for source in build.counted)
    lines, conditions = _under_open_conditions(builds)
    if lines > _NOTABLE_SHARE * total:
        yield (
            f"{lines / total:.0%} of the cost is read only under conditions, such as {listed(conditions[:3])}. "
            "All their branches count, until predefined or undefined under [build] decides them."
        )


def _under_open_conditions(builds: Sequence[Build]) -> tuple[int, list[str]]:
    """The lines that only conditional includes bring, and the conditions, the weightiest first."""
    total = 0
    by_condition: Counter[str] = Counter()
    for build in builds:
        always = {
            file: [header for header in build.includes(file) if build.ways(file, header) == ALWAYS]
            for file in build.files
        }
        reads = closures(groups(always, always.__getitem__), always.__getitem__, build.own)
        total += sum(build.lines(build.reads[source] & ~reads[source]) for source in build.counted)
        readers = build.readers(sorted(build.counted))
        for file, plain in always.items():
            for header in set(build.includes(file)).difference(plain):
                lines = readers[file].bit_count() * build.lines(build.reads[header] & ~reads[file])
                by_condition.update(dict.fromkeys(build.conditions(file, header)[:1], lines))
    return total, _ranked(by_condition)


def _ranked(counts: Counter[str]) -> list[str]:
    return sorted(+counts, key=lambda name: (-counts[name], name))
