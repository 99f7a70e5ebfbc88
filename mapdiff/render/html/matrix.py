"""The files and includes behind the matrix, each include with the entries that tell of it."""

import posixpath
from collections import defaultdict
from collections.abc import Sequence

from mapdiff.render import words
from mapdiff.render.html.packing import TextTable, columns
from mapdiff.render.outline import ReportEntry
from mapdiff.report.impact import Cycle, Violation, if_clause
from mapdiff.report.shape import Shape, ShapeInclude


def _at_location(
    entry: ReportEntry, shape: Shape, by_line: dict[tuple[str, int | None], list[ShapeInclude]]
) -> list[ShapeInclude]:
    """A location starts at the top of the repository, and so can have more folders than the path of its file."""
    location, is_gone = entry.item.location, words.is_on_old_side(entry)
    if not (location and location.line):
        return []
    return [
        each
        for each in by_line.get((posixpath.basename(location.path), location.line), [])
        if (each.change == "removed") == is_gone and f"/{location.path}".endswith(f"/{shape.files[each.source].path}")
    ]


def _entries_by_include(shape: Shape, entries: Sequence[ReportEntry]) -> dict[ShapeInclude, list[int]]:
    """A change belongs to its includes. A violation or cycle belongs to the one at its location, or to its cause's."""
    by_line, by_cause = defaultdict(list), defaultdict(list)
    for include in shape.includes:
        by_line[posixpath.basename(shape.files[include.source].path), include.line].append(include)
        by_cause[include.cause].append(include)
    found = defaultdict(list)
    for at, entry in enumerate(entries):
        located = _at_location(entry, shape, by_line) if isinstance(entry.item, Violation | Cycle) else []
        for include in located or ([] if entry.change is None else by_cause[entry.change]):
            found[include].append(at)
    return found


def encode_shape(shape: Shape, entries: Sequence[ReportEntry], texts: TextTable) -> object:
    marks = _entries_by_include(shape, entries)
    files = (
        [texts[file.path], texts[file.component], file.path.startswith("<"), texts[file.ref.text]]
        for file in shape.files
    )
    includes = (
        [
            *(each.source, each.target, each.line, each.change, texts[if_clause(each.conditions)]),
            *(marks.get(each, ()), int(each.in_cycle), texts.numbered(each.rules), each.more),
        ]
        for each in shape.includes
    )
    return {"files": columns(files), "includes": columns(includes)}
