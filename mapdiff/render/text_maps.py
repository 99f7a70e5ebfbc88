"""The lines of the text report on each node and edge of a map."""

from collections.abc import Iterator

from mapdiff.render import words
from mapdiff.report.maps import Box, MapDiff


def area(identifier: str | None, line: int | None, change: str) -> str:
    side = "old " if change == "removed" else ""
    return ", ".join(filter(None, (identifier, f"{side}line {line}" if line else None)))


def _match(old: Box, new: Box) -> str:
    parts = []
    if old.id != new.id and old.id and new.id:
        parts.append(f"renumbered {old.id} → {new.id}")
    if (old.x, old.y) != (new.x, new.y):
        parts.append(f"moved {new.x - old.x:+},{new.y - old.y:+}")
    if max(abs(old.width - new.width), abs(old.height - new.height)) > 1:
        parts.append(f"resized {old.width}x{old.height} → {new.width}x{new.height}")
    return ", ".join(parts)


def details(diff: MapDiff) -> Iterator[tuple[str, str]]:
    """Each line with its style."""
    for change, nodes, edges in ("added", diff.added, diff.edges_added), ("removed", diff.removed, diff.edges_removed):
        sign = words.SIGNS[change]
        for node in nodes:
            via = node.via and f"via {node.via.ref.text} ({node.via.certainty})"
            about = filter(
                None, (area(node.id, node.line, change), via, "likely the node limit" if node.capped else "")
            )
            yield change, f"  {sign} {node.ref.text}    {', '.join(about)}"
        for edge in edges:
            yield change, f"  {sign} edge {edge.source.text} → {edge.target.text}"
    for each in diff.altered:
        yield from (("altered", f"  ~ {each.ref.text}    {what}") for what in words.differences(each))
    for box in diff.new.boxes if diff.old and diff.new else ():
        before = diff.old.boxes[box.partner] if diff.old and box.partner is not None else None
        if before and before.line and box.line and (what := _match(before, box)):
            yield "quiet", f"  = {box.ref.text}    {what}; matched by {box.rule}"
