"""The words for a pair of maps: its heading, its counts, and a line for each node and edge."""

import re
from collections.abc import Iterator, Sequence

from mapdiff.render.words import SIGNS, joined, tally
from mapdiff.report.maps import Alteration, Box, MapDiff

STATUSES = {
    "changed": "changed",
    "added": "added",
    "removed": "removed",
    "layout": "changed in layout only",
    "same": "the same",
}
_ABSOLUTE = r"(?:[A-Za-z]:)?[/\\]"


def heading(diff: MapDiff) -> str:
    kind = {"other": "map", "hierarchy": "class hierarchy"}.get(diff.kind, f"{diff.kind} graph")
    name = diff.subject or diff.path
    if re.match(_ABSOLUTE, diff.subject):  # The builder's own folders are of no use to a reader.
        name = "/".join(name.replace("\\", "/").split("/")[-2:])
    return f"{name} ({kind}{', partial' if diff.partial else ''})"


def layout(maps: Sequence[MapDiff]) -> str:
    """As in `3 nodes moved, 1 resized`. Empty if no node did anything."""
    counts = ((sum(getattr(each, how) for each in maps), how) for how in ("moved", "resized", "renumbered"))
    return tally(counts, "node")


def summary(diff: MapDiff) -> str:
    """What differs in one map, as in `1 node added, 2 edges added; 3 nodes moved`, or why it could not be read."""
    nodes = tally([(len(diff.added), "added"), (len(diff.removed), "removed")], "node")
    edges = tally([(len(diff.edges_added), "added"), (len(diff.edges_removed), "removed")], "edge")
    altered = f"{len(diff.altered):,} altered" if diff.altered else ""
    return diff.error or joined(joined(nodes, edges, altered), layout([diff]), by="; ")


def differences(altered: Alteration) -> list[str]:
    return [f"{attribute}: {old or 'none'} → {new or 'none'}" for attribute, old, new in altered.differences]


def area(identifier: str | None, line: int | None, change: str) -> str:
    side = "old " if change == "removed" else ""
    return joined(identifier, f"{side}line {line}" if line else None)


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
            about = joined(area(node.id, node.line, change), via, "likely the node limit" if node.capped else "")
            yield change, f"  {sign} {node.ref.text}    {about}"
        for edge in edges:
            yield change, f"  {sign} edge {edge.source.text} → {edge.target.text}"
    for each in diff.altered:
        yield from (("altered", f"  ~ {each.ref.text}    {what}") for what in differences(each))
    for old, new in diff.matches:
        if what := _match(old, new):
            yield "quiet", f"  = {new.ref.text}    {what}; matched by {new.rule}"
