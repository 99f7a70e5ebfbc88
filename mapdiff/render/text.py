"""For people at a terminal: real changes first, layout in one line."""

from collections.abc import Iterable, Iterator

from mapdiff.render import words
from mapdiff.report import Box, Cause, Finding, MapDiff, Report, plural

_COLOURS = {"added": "32", "removed": "31", "altered": "33", "error": "31", "quiet": "2", "bold": "1"}
_COLUMN = 72

Line = tuple[str, str]
"""A style, which may be empty, and the text."""


def _where(identifier: str | None, line: int | None, change: str) -> str:
    side = "old " if change == "removed" else ""
    return ", ".join(filter(None, (identifier, f"{side}line {line}" if line else None)))


def _changes(report: Report, indent: str, *, verbose: bool) -> Iterator[Line]:
    found = words.changes(report)
    width = max((len(each.text) for each in found if len(each.text) <= _COLUMN), default=0)
    for each in found:
        place = each.place
        note = _where(place.id, place.line, each.change) if report.single else plural(len(each.maps), "map")
        yield each.change, f"{indent}{words.SIGNS[each.change]} {each.text:{width}}    {note}".rstrip()
        if isinstance(each, Cause) and each.brought:
            yield "", f"{indent}    {words.brought(each, len(each.brought) if verbose else 4)}"
        if verbose and not report.single:
            yield from _maps_of(each)


def _maps_of(change: Cause | Finding) -> Iterator[Line]:
    return (("quiet", f"    in {path}") for path in change.maps)


def _match(old: Box, new: Box) -> str:
    parts = []
    if old.id != new.id and old.id and new.id:
        parts.append(f"renumbered {old.id} → {new.id}")
    if (old.x, old.y) != (new.x, new.y):
        parts.append(f"moved {new.x - old.x:+},{new.y - old.y:+}")
    if max(abs(old.width - new.width), abs(old.height - new.height)) > 1:
        parts.append(f"resized {old.width}x{old.height} → {new.width}x{new.height}")
    return ", ".join(parts)


def _details(diff: MapDiff) -> Iterator[Line]:
    for change, nodes, edges in ("added", diff.added, diff.edges_added), ("removed", diff.removed, diff.edges_removed):
        sign = words.SIGNS[change]
        for node in nodes:
            via = node.via and f"via {node.via.ref.text} ({node.via.certainty})"
            about = filter(None, (_where(node.id, node.line, change), via, "likely the node limit" * node.capped))
            yield change, f"  {sign} {node.ref.text}    {', '.join(about)}"
        for edge in edges:
            yield change, f"  {sign} edge {edge.source.text} → {edge.target.text}"
    for each in diff.altered:
        yield from (("altered", f"  ~ {each.ref.text}    {what}") for what in words.differences(each))
    for box in diff.new.boxes if diff.old and diff.new else ():
        before = diff.old.boxes[box.partner] if diff.old and box.partner is not None else None
        if before and before.line and box.line and (what := _match(before, box)):
            yield "quiet", f"  = {box.ref.text}    {what}; matched by {box.rule}"


def _single(report: Report, *, verbose: bool) -> Iterator[Line]:
    diff = report.maps[0]
    yield "bold", words.heading(diff)
    yield from _changes(report, "  ", verbose=verbose)
    if not report.real_changes:
        seen = " in the part that the patch holds" * diff.partial
        yield "", f"  no {'change' if diff.status == 'same' else 'real change'}{seen}"
    for sign, nodes in ("+", diff.added), ("-", diff.removed):
        if capped := [node.ref for node in nodes if node.capped]:
            yield "quiet", f"  {'let in' if sign == '+' else 'pushed out'}: {words.names(capped)}"
    if layout := words.layout([diff]):
        yield "quiet", f"  layout: {layout}"
    yield from (("quiet", f"  note: {note}") for note in report.notes)
    if verbose:
        yield from _details(diff)


def _tree(report: Report, *, verbose: bool) -> Iterator[Line]:
    for diff in report.maps if verbose else ():
        if diff.status != "error":
            renamed = f" (was {diff.old_path})" if diff.old_path not in (None, diff.path) else ""
            yield "bold", f"{diff.path}{renamed}: {diff.status}, {words.heading(diff)}"
            yield from _details(diff)
    yield from _changes(report, "", verbose=verbose)
    if layout := words.layout(report.maps):
        yield "quiet", f"layout: {layout}"
    yield from (("quiet", f"note: {note}") for note in report.notes)
    yield "bold", words.verdict(report)


def styled(style: str, text: str, *, colour: bool) -> str:
    return f"\x1b[{_COLOURS[style]}m{text}\x1b[0m\n" if colour and style else text + "\n"


def printed(lines: Iterable[Line], *, colour: bool) -> str:
    return "".join(styled(style, words.line_start(words.printable(text)), colour=colour) for style, text in lines)


def render(report: Report, *, verbose: bool = False, colour: bool = False) -> str:
    return printed((_single if report.single and report.maps else _tree)(report, verbose=verbose), colour=colour)
