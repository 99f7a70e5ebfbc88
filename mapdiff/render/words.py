"""The sentences that all formats share, as plain text that each must still escape."""

import unicodedata
from collections import Counter
from collections.abc import Callable, Iterable, Sequence

from mapdiff.render.outline import Item, widest_reach
from mapdiff.report import Report
from mapdiff.report.basics import Ref, plural
from mapdiff.report.changes import Cause, Finding
from mapdiff.report.impact import Chain, Reach, Violation
from mapdiff.report.maps import Alteration, MapDiff

SIGNS = {"added": "+", "removed": "-", "altered": "~"}
FEW = 4
"""How many names a sentence lists, unless all are asked for."""
_LINE = 100
# For each relation, what a new thing does and what a deleted one did.
_VERBS = {
    "includes": ("includes", "included"),
    "inherits": ("derives from", "derived from"),
    "uses": ("uses", "used"),
    "calls": ("calls", "called"),
    "instantiates": ("instantiates", "instantiated"),
    "depends": ("depends on", "depended on"),
    "links": ("links to", "linked to"),
}
_STATUSES = {
    "changed": "changed",
    "added": "added",
    "removed": "removed",
    "layout": "changed in layout only",
    "same": "the same",
    "error": "unreadable",
}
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


def heading(diff: MapDiff) -> str:
    kind = {"other": "map", "hierarchy": "class hierarchy"}.get(diff.kind, f"{diff.kind} graph")
    return f"{diff.subject or diff.path} ({kind}{', partial' * diff.partial})"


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
    return ", ".join(parts + [f"{len(diff.altered):,} altered"] * bool(diff.altered))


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
    return ", ".join(named) + f" and {others}" * bool(rest)


def what_changed(cause: Cause) -> str:
    """As in `include` or `base`, or `file` or `class` for a new or deleted one."""
    return _DEPENDENCIES.get(cause.relation, "dependency") if cause.source else cause.noun


def sign(item: Item) -> str:
    return "!" if isinstance(item, Violation) else SIGNS[item.change]


def is_removal(item: Item) -> bool:
    """Whether its location is on the old side."""
    return not isinstance(item, Violation) and item.change == "removed"


def path_and_line(item: Item) -> str:
    """In the form that editors and terminals make a link of. Empty if it would add nothing to the item's sentence."""
    if not item.location:
        return ""
    path, line = item.location.path, item.location.line
    if line:
        return f"{path}:{line}"
    return "" if path.rpartition("/")[2] in item.text else path


def where(item: Item) -> str:
    """As in `src/a.h:3`, or `src/a.h:3 (old)` for a line that is gone."""
    return path_and_line(item) + " (old)" * bool(item.location and item.location.line and is_removal(item))


def map_count(item: Item) -> str:
    """Empty where no map shows it."""
    return plural(len(item.maps), "map") if isinstance(item, Cause | Finding) and item.maps else ""


def _reach_sentences(reaches: Iterable[Reach], listed: Callable[[list[Ref]], str]) -> list[str]:
    headers: dict[tuple[int, str, bool, int], list[Ref]] = {}
    for each in reaches:
        for count, when in (each.gained, "now"), (each.lost, "no longer"):
            if count:
                headers.setdefault((count, when, each.exact, each.shared), []).append(each.header)
    sentences = []
    for (count, when, exact, shared), refs in sorted(headers.items(), key=lambda each: -each[0][0]):
        files = "at least " * (not exact) + plural(count, "file")
        too = f" ({f'{shared:,} of them ' * (shared < count)}through other changes too)" * bool(shared)
        sentences.append(f"{files} {when} {'reaches' if count == 1 else 'reach'} {listed(refs)}{too}")
    return sentences


def reach_by_count(reaches: Iterable[Reach], most: int | None = FEW) -> list[str]:
    """As in `14 files no longer reach <iostream>`, the most files first. Headers with one count share a sentence."""
    return _reach_sentences(reaches, lambda refs: names(refs, most))


def reach(header: Reach) -> str:
    return "; ".join(reach_by_count([header]))


def joint_reach(report: Report) -> list[str]:
    """The greatest totals that several changes make together, and that so stand under none of them."""
    causes = Counter(each.header for cause in report.causes for each in cause.reach if each.header.name)
    joint = (each for each in report.reach if causes[each.header] > 1 and each.gained + each.lost > 1)
    return [f"in all, {sentence}" for sentence in reach_by_count(joint)[:3]]


def own_dependencies(cause: Cause) -> list[tuple[str, Ref]]:
    """For a new or deleted thing, each relation with its target."""
    return list(zip(cause.brought_relations or [cause.relation] * len(cause.brought), cause.brought, strict=True))


def verb(relation: str, *, past: bool = False) -> str:
    return _VERBS.get(relation, _VERBS["uses"])[past]


def brought(cause: Cause, most: int | None = FEW) -> str:
    """What came or went with a cause; empty if nothing did."""
    if not cause.brought:
        return ""
    if cause.source:
        return f"{'brings' if cause.change == 'added' else 'takes with it'} {names(cause.brought, most)}"
    targets: dict[str, list[Ref]] = {}
    for relation, target in own_dependencies(cause):
        targets.setdefault(verb(relation, past=is_removal(cause)), []).append(target)
    return "; ".join(f"{does} {names(refs, most)}" for does, refs in targets.items())


def reach_of(cause: Cause) -> str:
    """The greatest change in reach, and the next if it fits the line. Empty where only the edited file is affected."""
    if not widest_reach(cause):
        return ""
    # A cause may hold only the nearest of its headers, so the rest cannot be counted.
    sentences = _reach_sentences(cause.reach, lambda refs: names(refs, count_rest=False))
    both = "; ".join(sentences[:2])
    return both if len(both) <= _LINE else sentences[0]


def consequences(item: Item, *, verbose: bool = False) -> list[str]:
    """The lines that go under an item."""
    if not isinstance(item, Cause):
        return list(item.details) if isinstance(item, Finding) else []
    if verbose:
        lines = [brought(item, None), *reach_by_count(item.reach, None)]
    elif item.source:  # The reach names what the include brought, and says more.
        lines = [reach_of(item) or brought(item)]
    else:
        lines = [brought(item), reach_of(item)]
    return [line for line in (*lines, *item.details) if line]


def chain(why: Chain) -> str:
    return " → ".join(ref.text for ref in why.path)


def compared_anything(report: Report) -> bool:
    return bool(report.same or report.entities or len(report.maps) > len(report.errors))


def _outcome(report: Report) -> str:
    found = [
        (report.real_changes, "real change"),
        (len(report.violations), "rule violation"),
        (sum(each.change == "added" for each in report.cycles), "new cycle"),
    ]
    if counts := [plural(count, noun) for count, noun in found if count]:
        return ", ".join(counts) + "."
    if not compared_anything(report):
        hint = "No image maps to compare. Use --build to compare the source code itself."
        return "Nothing could be compared." if report.errors else hint
    if report.errors:
        return f"Incomplete: no real change in {'what' if report.entities else 'the maps that'} could be read."
    if any(each.partial for each in report.maps):
        return "No real change in the part that the patch holds."
    return "No real change."


def verdict(report: Report) -> str:
    """As in `1 real change. 132 maps changed, 497 the same.`"""
    statuses: Counter[str] = Counter(each.status for each in report.maps)
    statuses["same"] += report.same
    parts = [_outcome(report)]
    if maps := tally(((statuses[status], word) for status, word in _STATUSES.items()), "map"):
        parts.append(f"{maps}.")
    elif report.entities:
        things = "file, class or function" if report.entities == 1 else "files, classes and functions"
        parts.append(f"{report.entities:,} {things} compared.")
    if report.skipped:
        parts.append(f"Skipped {plural(report.skipped, 'file')} named .map but not an image map.")
    return " ".join(parts)
