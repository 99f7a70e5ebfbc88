"""The sentences that all formats share, as plain text that each must still escape."""

import unicodedata
from collections.abc import Iterable, Sequence

from mapdiff.render.outline import Item
from mapdiff.report import Report
from mapdiff.report.basics import Location, Ref, plural
from mapdiff.report.changes import Cause, Finding
from mapdiff.report.impact import Chain, Violation, if_clause
from mapdiff.report.maps import Alteration, MapDiff

SIGNS = {"added": "+", "removed": "-", "altered": "~"}
IN_SOURCE = {"now": "edited in the source", "earlier": "catching up with the source", "absent": "not in the source"}
FEW = 4
"""How many names a sentence lists, unless all are asked for."""
_DEPENDENCIES = {"includes": "include", "inherits": "base", "uses": "use", "calls": "call", "links": "link"}
_PLURALS = {"class": "classes", "directory": "directories", "dependency": "dependencies"}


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


def aside(text: str) -> str:
    """In brackets, to end a sentence with. Empty for an empty text."""
    return f" ({text})" if text else ""


def at_least(figure: str, *, exact: bool) -> str:
    return figure if exact else f"at least {figure}"


def heading(diff: MapDiff) -> str:
    kind = {"other": "map", "hierarchy": "class hierarchy"}.get(diff.kind, f"{diff.kind} graph")
    return f"{diff.subject or diff.path} ({kind}{', partial' if diff.partial else ''})"


def _counted(count: int, noun: str) -> str:
    return f"{count:,} {_PLURALS[noun]}" if count != 1 and noun in _PLURALS else plural(count, noun)


def tally(counts: Iterable[tuple[int, str]], noun: str) -> str:
    """As in `129 nodes moved, 52 renumbered`. A count of nought is left out."""
    found = [(count, word) for count, word in counts if count]
    return ", ".join(
        f"{f'{count:,}' if at else _counted(count, noun)} {word}" for at, (count, word) in enumerate(found)
    )


def layout(maps: Sequence[MapDiff]) -> str:
    """Empty if no node did anything."""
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


def names(refs: Sequence[Ref], most: int | None = FEW, *, count_rest: bool = True) -> str:
    """As in `a.h, b.h and 3 more`. Unnamed ones come last."""
    named = [ref.text for ref in refs if ref.name][:most]
    rest = len(refs) - len(named)
    if not named:
        return refs[0].text if rest == 1 else plural(rest, "unnamed node")
    others = f"{rest:,} {'unnamed' if most is None else 'more'}" if count_rest else "more"
    return ", ".join(named) + (f" and {others}" if rest else "")


def what_changed(cause: Cause) -> str:
    """As in `include` or `base`, or `file` or `class` for a new or deleted one."""
    return _DEPENDENCIES.get(cause.relation, "dependency") if cause.source else cause.noun


def sign(item: Item) -> str:
    return "!" if isinstance(item, Violation) else SIGNS[item.change]


def is_warning(item: Item) -> bool:
    return isinstance(item, Violation) and item.level == "warning"


def is_removal(item: Item) -> bool:
    """Whether its location is on the old side."""
    return not isinstance(item, Violation) and item.change == "removed"


def sentence(item: Item) -> str:
    """The item's own line. In a new signature or description, the difference is marked and the rest shortened."""
    if isinstance(item, Finding) and item.aspect:
        from mapdiff.render import difference

        if values := difference.values(item):
            return f"{difference.title(item)}: {difference.marked(*values)}"
    return f"warning: {item.text}" if is_warning(item) else item.text


def in_source(item: Item) -> str:
    """How a change in the docs stands to the sources. Empty where that is not known."""
    return IN_SOURCE[item.in_source] if isinstance(item, Cause | Finding) and item.in_source else ""


def path_and_line(location: Location | None, beside: str = "") -> str:
    """In the form that editors and terminals make a link of. Empty if it would add nothing to the text `beside` it."""
    if not location:
        return ""
    if location.line:
        return f"{location.path}:{location.line}"
    return "" if location.path in beside else location.path


def where(item: Item) -> str:
    """As in `src/a.h:3`, or `src/a.h:3 (old)` for a line that is gone."""
    is_gone = bool(item.location and item.location.line and is_removal(item))
    return path_and_line(item.location, item.text) + (" (old)" if is_gone else "")


def map_count(item: Item) -> str:
    """Empty where no map shows it."""
    return plural(len(item.maps), "map") if isinstance(item, Cause | Finding) and item.maps else ""


def chain(each: Chain) -> str:
    return " → ".join(ref.text for ref in each.path) + if_clause(each.conditions)


def chain_sign(each: Chain, report: Report) -> str:
    """In one revision, nothing is gained or lost."""
    return "" if report.at else SIGNS[each.change]


def why(each: Chain, report: Report) -> str:
    return " ".join(filter(None, ("why:", chain_sign(each, report), chain(each))))


def other_warnings(report: Report) -> list[str]:
    """The warnings, for a format that lists the excused violations itself."""
    return [each for each in report.warnings if not any(violation.text in each for violation in report.excused)]
