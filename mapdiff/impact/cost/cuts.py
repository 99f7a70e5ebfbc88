"""What each include would save if it went: all that a source reads only through it.

Walking the graph again without each include would take includes times sources walks. Instead, each file gets a table,
made from those of its headers, of what it would cease to read without each include behind it. An include that has a
way round it drops out of the table, which keeps the tables short.
"""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from mapdiff.impact.cost.build import Build
from mapdiff.impact.graph import counted
from mapdiff.impact.search.routes import Node, file_of
from mapdiff.options import Progress


class _Table(NamedTuple):
    files: int
    """All that a file reads."""
    lost_without: dict[int, int]
    """From the number of an include to the files that are read only through it, if there are any."""


_NOTHING = _Table(0, {})


def savings(build: Build, progress: Progress | None) -> list[tuple[tuple[str, str], int]]:
    """The lines saved over all sources, for each include that would save any."""
    includes = [(file, header) for file in build.nodes for header in build.includes(file)]
    numbers = {include: number for number, include in enumerate(includes)}
    users = Counter(header for node in build.reads for header in build.routes.step(node))
    saved = [0] * len(includes)
    tables: dict[Node, _Table] = {}
    for group in counted("finding cuts", build.order, progress):
        _read_group(group, build, numbers, tables)
        for source in build.counted.intersection(group):
            for number, files in tables[source].lost_without.items():
                saved[number] += build.lines(files)
        # A table is dropped after its last use, to save memory.
        used = [header for node in group for header in build.routes.step(node)]
        users.subtract(used)
        for node in {*group, *used}:
            if not users[node]:
                del tables[node]
    return [(include, lines) for include, lines in zip(includes, saved, strict=True) if lines]


def _read_group(
    group: Sequence[Node], build: Build, numbers: dict[tuple[str, str], int], tables: dict[Node, _Table]
) -> None:
    """Makes the tables of files that include each other. They start empty, and are made again until none grows."""
    is_growing = True
    while is_growing:
        is_growing = False
        for node in reversed(group):
            parts = [_Table(build.own(node), {})]
            for header in build.routes.step(node):
                files, lost_without = tables.get(header, _NOTHING)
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
