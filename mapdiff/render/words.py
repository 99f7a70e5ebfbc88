"""The sentences that all formats share, as plain text that each must still escape."""

import unicodedata
from collections import Counter
from collections.abc import Sequence

from mapdiff.report import Alteration, Cause, Finding, MapDiff, Ref, Report, plural

SIGNS = {"added": "+", "removed": "-", "altered": "~"}


def _visible(char: str) -> str:
    """An escape for controls, invisible characters and the stand-ins for bytes that are not UTF-8. Spaces stay."""
    return char if char.isprintable() or unicodedata.category(char) == "Zs" else char.encode("unicode_escape").decode()


def printable(text: str) -> str:
    """One line that neither a terminal nor a CI runner will act on. GitHub obeys `##[` anywhere in a line."""
    if not text.isprintable():
        text = "".join(map(_visible, text))
    return text.replace("##[", "##\\[")


def clipped(text: str, most: int) -> str:
    """Printable, and no longer than this."""
    text = printable(text)
    return text if len(text) <= most else text[: most - 1] + "…"


def line_start(text: str) -> str:
    """For printable text that begins a line, where GitHub also obeys `::`."""
    return text.replace("::", "\\::", 1) if text.lstrip().startswith("::") else text


def heading(diff: MapDiff) -> str:
    kind = {"other": "map", "hierarchy": "class hierarchy"}.get(diff.kind, f"{diff.kind} graph")
    return f"{diff.subject or diff.path} ({kind}{', partial' * diff.partial})"


def layout(maps: Sequence[MapDiff]) -> str:
    """As in `129 nodes moved, 52 renumbered`. Empty if no node did anything."""
    counts = [
        (sum(each.moved for each in maps), "moved"),
        (sum(each.resized for each in maps), "resized"),
        (sum(each.renumbered for each in maps), "renumbered"),
    ]
    found = [(count, word) for count, word in counts if count]
    return ", ".join(
        f"{f'{count:,}' if at else plural(count, 'node')} {word}" for at, (count, word) in enumerate(found)
    )


def _counts(diff: MapDiff) -> str:
    """As in `1 node added, 2 edges added`. Empty for a map that differs in layout only."""
    found = [
        (len(diff.added), "node", "added"),
        (len(diff.removed), "node", "removed"),
        (len(diff.edges_added), "edge", "added"),
        (len(diff.edges_removed), "edge", "removed"),
    ]
    parts = [f"{plural(count, noun)} {change}" for count, noun, change in found if count]
    return ", ".join(parts + [f"{len(diff.altered):,} altered"] * bool(diff.altered))


def summary(diff: MapDiff) -> str:
    """What differs in one map, or why it could not be read."""
    return diff.error or "; ".join(filter(None, (_counts(diff), layout([diff]))))


def differences(altered: Alteration) -> list[str]:
    return [f"{attribute}: {old or 'none'} → {new or 'none'}" for attribute, old, new in altered.differences]


def names(refs: Sequence[Ref], most: int = 4) -> str:
    """As in `a.h, b.h and 3 more`. Unnamed ones come last."""
    named = [ref.text for ref in refs if ref.name][:most]
    if not named and len(refs) == 1:
        return refs[0].text
    rest = len(refs) - len(named)
    return ", ".join(named) + (f" and {rest:,} more" if rest else "") if named else plural(rest, "unnamed node")


def brought(cause: Cause, most: int = 4) -> str:
    """What came or went with a cause; empty if nothing did."""
    if not cause.brought:
        return ""
    lead = "brings" if cause.change == "added" else "takes with it"
    if cause.source is None:
        lead = {"includes": "includes", "calls": "calls", "inherits": "derives from", "links": "links to"}.get(
            cause.relation, "uses"
        )
        lead = lead if cause.change == "added" else "had"
    return f"{lead} {names(cause.brought, most)}"


def changes(report: Report) -> list[Cause | Finding]:
    """The real changes, in the order in which every format gives them."""
    return [*report.causes, *report.findings]


def verdict(report: Report) -> str:
    """As in `1 real change. 132 maps changed, 497 the same.`"""
    statuses: Counter[str] = Counter(each.status for each in report.maps)
    statuses["same"] += report.same
    words = {
        "changed": "changed",
        "added": "added",
        "removed": "removed",
        "layout": "changed in layout only",
        "same": "the same",
        "error": "unreadable",
    }
    found = [(statuses[status], word) for status, word in words.items() if statuses[status]]
    tally = ", ".join(
        f"{f'{count:,}' if at else plural(count, 'map')} {word}" for at, (count, word) in enumerate(found)
    )
    if report.real_changes:
        lead = plural(report.real_changes, "real change") + "."
    elif not found:
        lead = "No image maps to compare."
    elif statuses["error"]:
        lead = (
            "Incomplete: no real change in the maps that could be read."
            if len(found) > 1
            else "Nothing could be compared."
        )
    else:
        lead = (
            "No real change in the part that the patch holds."
            if any(each.partial for each in report.maps)
            else "No real change."
        )
    skipped = f"Skipped {plural(report.skipped, 'file')} named .map but not an image map." if report.skipped else ""
    return " ".join(filter(None, (lead, tally and tally + ".", skipped)))
