"""The real differences that no cause explains, each gathered across the maps that show it."""

from collections.abc import Collection, Iterator, Sequence
from typing import Literal

from mapdiff.compare.delta import CHANGES
from mapdiff.report import Alteration, Change, Finding, MapDiff, NodeChange, Place

_VIA = {
    "include": "included by",
    "included-by": "includes",
    "call": "called by",
    "caller": "calls",
    "collaboration": "used by",
    "directory": "used by",
}

Sighted = tuple[Literal["added", "removed", "altered"], str, Place]


def _clipped(value: str | None) -> str:
    return (
        "none"
        if value is None
        else value
        if value.isdecimal()
        else f'"{value if len(value) <= 60 else value[:59] + "…"}"'
    )


def _altered(each: Alteration) -> str:
    parts = []
    for attribute, old, new in each.differences:
        anchors = (
            attribute == "href"
            and each.ref.text != each.ref.name
            and all("#a" in (value or "") for value in (old, new))
        )
        parts.append(
            "new anchor, so likely a new signature" if anchors else f"{attribute} {_clipped(old)} → {_clipped(new)}"
        )
    return f"{each.ref.text}: {'; '.join(parts)}"


def _node(diff: MapDiff, change: Change, node: NodeChange) -> str:
    text = f"{node.ref.text} {change}"
    if not node.via:
        return text
    likely = "likely " if node.via.certainty == "likely" else ""
    return f"{text} ({likely}{_VIA.get(diff.kind, 'next to')} {node.via.ref.text})"


def _unexplained(diff: MapDiff, explained: Sequence[Alteration], *, has_cause: bool) -> Iterator[Sighted]:
    def place(identifier: str | None, line: int | None, change: str) -> Place:
        return Place(
            diff.path,
            diff.file,
            identifier,
            line,
            line if change != "removed" else None if diff.status == "removed" else 1,
        )

    for change in reversed(CHANGES):
        nodes, edges = (diff.added, diff.edges_added) if change == "added" else (diff.removed, diff.edges_removed)
        if diff.status == change:
            if "no-other-side" in diff.notes:
                yield change, f"all maps {change}: the other side has none", place(None, 1, change)
            elif not {"too-big", "empty", "switched"} & set(diff.notes) and not has_cause:
                kind = "map" if diff.kind == "other" else f"{diff.kind} graph of"
                yield change, f"{kind} {diff.subject or diff.path} {change}", place(None, 1, change)
            continue
        lone = {node.id or node.ref for node in nodes}
        for node in nodes:
            if (
                node.cause is None
                and not node.capped
                and not (node.via and node.via.id in lone and diff.kind != "other")
            ):
                yield change, _node(diff, change, node), place(node.id, node.line, change)
        for edge in edges:
            if edge.cause is None and not lone & {edge.from_id or edge.source, edge.to_id or edge.target}:
                yield change, f"edge {edge.source.text} → {edge.target.text} {change}", place(None, edge.line, change)
    for each in diff.altered:
        if each.real and each not in explained:
            yield "altered", _altered(each), place(each.id, each.line, "altered")


def find_unexplained(
    maps: Sequence[MapDiff], explained: Sequence[Alteration], caused: Collection[str]
) -> tuple[Finding, ...]:
    places: dict[tuple[Literal["added", "removed", "altered"], str, int], list[Place]] = {}
    for diff in maps:
        repeats: dict[str, int] = {}
        for change, text, place in _unexplained(diff, explained, has_cause=diff.path in caused):
            repeats[text] = repeats.get(text, 0) + 1
            places.setdefault((change, text, repeats[text]), []).append(place)
    found = [
        Finding(change, text, tuple(each.map for each in where), where[0])
        for (change, text, _), where in places.items()
    ]
    return tuple(sorted(found, key=lambda each: (each.change == "altered", -len(each.maps))))
