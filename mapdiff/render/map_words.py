"""The words for a pair of maps: its heading, its counts, and a line for each node and edge."""

import re
from collections.abc import Iterator, Sequence

from mapdiff.render.words import SIGNS, tally
from mapdiff.report.basics import plural
from mapdiff.report.maps import Alteration, Box, MapDiff

_ABSOLUTE = re.compile(r"(?:[A-Za-z]:)?[/\\]")


def heading(diff: MapDiff) -> str:
    kind = {"other": "map", "hierarchy": "class hierarchy"}.get(diff.kind, f"{diff.kind} graph")
    name = diff.subject or diff.path
    if _ABSOLUTE.match(diff.subject):  # The builder's own folders are of no use to a reader.
        name = "/".join(name.replace("\\", "/").split("/")[-2:])
    return f"{name} ({kind}{', partial' if diff.partial else ''})"


def layout(maps: Sequence[MapDiff]) -> str:
    """As in `3 nodes moved, 1 resized`. Empty if no node did anything."""
    counts = [
        (sum(each.moved for each in maps), "moved"),
        (sum(each.resized for each in maps), "resized"),
        (sum(each.renumbered for each in maps), "renumbered"),
    ]
    return tally(counts, "node")


def _counts(diff: MapDiff) -> str:
    """As in `1 node added, 2 edges added`. Empty for a map that differs in layout only."""
    found = [
        (len(diff.added), "node", "added"),
        (len(diff.removed), "node", "removed"),
        (len(diff.edges_added), "edge", "added"),
        (len(diff.edges_removed), "edge", "removed"),
    ]
    parts = [f"{plural(count, noun)} {change}" for count, noun, change in found if count]
    if diff.altered:
        parts.append(f"{len(diff.altered):,} altered")
    return ", ".join(parts)


def summary(diff: MapDiff) -> str:
    """What differs in one map, or why it could not be read."""
    return diff.error or "; ".join(filter(None, (_counts(diff), layout([diff]))))


def differences(altered: Alteration) -> list[str]:
    return [f"{attribute}: {old or 'none'} → {new or 'none'}" for attribute, old, new in altered.differences]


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
    """Gives the lines of a verbose text report, each with its style."""
    for change, nodes, edges in ("added", diff.added, diff.edges_added), ("removed", diff.removed, diff.edges_removed):
        sign = SIGNS[change]
        for node in nodes:
            via = node.via and f"via {node.via.ref.text} ({node.via.certainty})"
            about = filter(
                None, (area(node.id, node.line, change), via, "likely the node limit" if node.capped else "")
            )
            yield change, f"  {sign} {node.ref.text}    {', '.join(about)}"
        for edge in edges:
            yield change, f"  {sign} edge {edge.source.text} → {edge.target.text}"
    for each in diff.altered:
        yield from (("altered", f"  ~ {each.ref.text}    {what}") for what in differences(each))
    for box in diff.new.boxes if diff.old and diff.new else ():
        before = diff.old.boxes[box.partner] if diff.old and box.partner is not None else None
        if before and before.line and box.line and (what := _match(before, box)):
            yield "quiet", f"  = {box.ref.text}    {what}; matched by {box.rule}"
