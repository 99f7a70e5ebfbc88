"""The files and includes behind the matrix, each include with the entries that tell of it."""

from collections import defaultdict
from collections.abc import Sequence

from mapdiff.render.html.entries import Entry
from mapdiff.render.html.packing import Texts, columns
from mapdiff.report.impact import if_clause
from mapdiff.report.shape import Shape, ShapeInclude


def _entries_by_include(shape: Shape, entries: Sequence[Entry]) -> dict[ShapeInclude, list[int]]:
    """A change belongs to its includes. A violation or a cycle belongs to the include at its location, or else to
    those of its cause."""
    at_line, of_cause = defaultdict(list), defaultdict(list)
    for include in shape.includes:
        if include.line:
            at_line[shape.files[include.source].path, include.line, include.change == "removed"].append(include)
        if include.cause is not None:
            of_cause[include.cause].append(include)
    found = defaultdict(list)
    for at, entry in enumerate(entries):
        location, is_gone = entry.item.location, entry.state in ("removed", "mended")
        located = at_line.get((location.path, location.line or 0, is_gone)) if location else None
        caused = of_cause.get(entry.change, []) if entry.change is not None else []
        for include in caused if entry.kind == "change" else located or caused:
            found[include].append(at)
    return found


def encode_shape(shape: Shape, entries: Sequence[Entry], texts: Texts) -> object:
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
