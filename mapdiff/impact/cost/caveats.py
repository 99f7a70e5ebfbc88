"""What keeps the figures from being those of a real build: headers that were not weighed, and open conditions."""

from collections import Counter
from collections.abc import Mapping, Sequence

from mapdiff.impact.cost.build import Build, Part, closures, union
from mapdiff.impact.search.walks import groups
from mapdiff.project.conditions import ALWAYS

_NOTABLE_SHARE = 0.05


def listed(names: Sequence[str], most: int = 5) -> str:
    """As in `<a>, <b> and 3 more`."""
    *first, last = names if len(names) <= most + 1 else [*names[:most], f"{len(names) - most:,} more"]
    return f"{', '.join(first)} and {last}" if first else last


def not_weighed(parts: Sequence[Part]) -> list[str]:
    """The headers that have no weight, first those that most sources read."""
    return _ranked(
        Counter(name for build, read in parts for files in read.values() for name in build.unweighed_names(files))
    )


def weight_note(missing: Sequence[str], failure: str) -> list[str]:
    """`failure` is why the compiler gave no answer, if it gave none."""
    why = failure or "they are missing or cannot be read"
    return [f"Not weighed, since {why}: {listed(missing)}."] if missing else []


def conditions_note(parts: Sequence[Part], whole: str) -> list[str]:
    """Where open conditions bring a notable share of these lines. `whole` says which lines they are."""
    total = conditional = 0
    by_condition: Counter[str] = Counter()
    for build, read in parts:
        always = _always_read(build)
        total += sum(map(build.lines, read.values()))
        doubtful = {source: files & ~always[source] for source, files in read.items()}
        conditional += sum(map(build.lines, doubtful.values()))
        by_condition += _by_condition(Part(build, doubtful), always)
    if conditional <= _NOTABLE_SHARE * total:
        return []
    return [
        f"{conditional / total:.0%} of {whole} are read only under conditions, such as "
        f"{listed(_ranked(by_condition)[:3])}. "
        "All their branches count, until predefined or undefined under [build] decides them."
    ]


def _always_read(build: Build) -> dict[str, int]:
    """As `Build.reads`, without the conditional includes."""
    plain = {file: [to for to in build.includes(file) if build.ways(file, to) == ALWAYS] for file in build.files}
    return closures(groups(plain, plain.__getitem__), plain.__getitem__, build.own)


def _by_condition(doubtful: Part, always: Mapping[str, int]) -> Counter[str]:
    """Roughly how many of these lines each condition brings. An include goes under the outermost of its conditions."""
    build, read = doubtful
    readers, files = build.readers([source for source in read if read[source]]), union(read.values())
    lines: Counter[str] = Counter()
    for file in filter(readers.__getitem__, build.files):
        for header in build.includes(file):
            if conditions := build.conditions(file, header):
                brought = build.reads[header] & files & ~always[file]
                lines[conditions[0]] += readers[file].bit_count() * build.lines(brought)
    return lines


def _ranked(counts: Counter[str]) -> list[str]:
    return sorted(+counts, key=lambda name: (-counts[name], name))
