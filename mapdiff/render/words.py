"""The sentences that all formats share, as plain text that each must still escape."""

import unicodedata
from collections import Counter
from collections.abc import Callable, Iterable, Sequence

from mapdiff.render import cost
from mapdiff.render.outline import Item, widest_reach
from mapdiff.report import Report
from mapdiff.report.basics import Location, Ref, plural
from mapdiff.report.changes import Cause, Finding
from mapdiff.report.impact import Chain, Reach, Violation, if_clause
from mapdiff.report.maps import Alteration, MapDiff

SIGNS = {"added": "+", "removed": "-", "altered": "~"}
IN_SOURCE = {"now": "edited in the source", "earlier": "catching up with the source", "absent": "not in the source"}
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


def sentence(item: Item) -> str:
    """The item's own line. In a new signature or description, the difference is marked and the rest shortened."""
    if isinstance(item, Finding) and item.values:
        from mapdiff.render import difference

        return f"{difference.title(item)}: {difference.marked(*item.values)}"
    return "warning: " * (isinstance(item, Violation) and item.level == "warning") + item.text


def in_source(item: Item) -> str:
    """How a change in the docs stands to the sources. Empty where that is not known."""
    return IN_SOURCE[item.in_source] if isinstance(item, Cause | Finding) and item.in_source else ""


def path_and_line(location: Location | None, beside: str = "") -> str:
    """In the form that editors and terminals make a link of. Empty if it would add nothing to the text `beside` it."""
    if not location:
        return ""
    if location.line:
        return f"{location.path}:{location.line}"
    return "" if location.path.rpartition("/")[2] in beside else location.path


def where(item: Item) -> str:
    """As in `src/a.h:3`, or `src/a.h:3 (old)` for a line that is gone."""
    is_gone = bool(item.location and item.location.line and is_removal(item))
    return path_and_line(item.location, item.text) + " (old)" * is_gone


def map_count(item: Item) -> str:
    """Empty where no map shows it."""
    return plural(len(item.maps), "map") if isinstance(item, Cause | Finding) and item.maps else ""


def _which_files(count: int, sources: int, shared: int) -> str:
    """As in ` (9 sources; 2 files through other changes too)`, of the `count` files that gained or lost a header."""
    parts = [plural(sources, "source")] * bool(sources)
    of_them = f"{plural(shared, 'file')} " if sources else f"{shared:,} of them "
    parts += [f"{of_them * (shared < count)}through other changes too"] * bool(shared)
    return f" ({'; '.join(parts)})" * bool(parts)


def _files_reach(count: int, when: str, *, exact: bool) -> str:
    return "at least " * (not exact) + f"{plural(count, 'file')} {when} {'reaches' if count == 1 else 'reach'} "


def reach_groups(reaches: Iterable[Reach]) -> list[tuple[str, list[Reach], str]]:
    """The headers that can share a sentence, the most files first, between its start and its end.

    Each reach is cut down to the gain or the loss that the sentence tells of.
    """
    groups: dict[tuple[int, str, str], list[Reach]] = {}
    for each in reaches:
        gain = each._replace(lost=0, sources=(each.sources[0], 0), always=(each.always[0], 0))
        loss = each._replace(gained=0, sources=(0, each.sources[1]), always=(0, each.always[1]))
        for half, when in (gain, "now"), (loss, "no longer"):
            if count := half.gained + half.lost:
                end = _which_files(count, sum(half.sources), half.shared)
                groups.setdefault((count, _files_reach(count, when, exact=half.exact), end), []).append(half)
            elif count := sum(half.always):  # The same files reach it, but an #if on their way came or went.
                groups.setdefault((count, _files_reach(count, f"{when} always", exact=half.exact), ""), []).append(half)
    return [(start, groups[count, start, end], end) for count, start, end in sorted(groups, key=lambda key: -key[0])]


def _reach_sentences(reaches: Iterable[Reach], listed: Callable[[list[Ref]], str]) -> list[str]:
    return [start + listed([each.header for each in group]) + end for start, group, end in reach_groups(reaches)]


def reach_by_count(reaches: Iterable[Reach], most: int | None = FEW) -> list[str]:
    """As in `14 files no longer reach <iostream>`, the most files first. Headers with one count share a sentence."""
    return _reach_sentences(reaches, lambda refs: names(refs, most))


def reach(header: Reach) -> str:
    return "; ".join(reach_by_count([header]))


def joint_reach(report: Report) -> list[str]:
    """The greatest totals that several changes make together, and that so stand under none of them."""
    causes = Counter(each.header for cause in report.causes for each in cause.reach if each.header.name)
    joint = (each for each in report.reach if causes[each.header] > 1 and each.gained + each.lost > 1)
    return [f"in all, {total}" for total in reach_by_count(joint)[:3]]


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


def consequences(item: Item, report: Report | None = None, *, verbose: bool = False) -> list[str]:
    """The lines that go under an item. With its report, a weight also has its share of the whole."""
    if not isinstance(item, Cause):
        return list(item.details) if isinstance(item, Finding) else []
    if verbose:
        lines = [brought(item, None), *reach_by_count(item.reach, None)]
    elif item.source:  # The reach names what the include brought, and says more.
        lines = [reach_of(item) or brought(item)]
    else:
        lines = [brought(item), reach_of(item)]
    return [line for line in (*lines, cost.weight(item, report.cost if report else None), *item.details) if line]


def chain(why: Chain) -> str:
    return " → ".join(ref.text for ref in why.path) + if_clause(why.conditions)


def other_warnings(report: Report) -> list[str]:
    """The warnings, for a format that lists the excused violations itself."""
    return [each for each in report.warnings if not any(violation.text in each for violation in report.excused)]


def verdict(report: Report) -> str:
    from mapdiff.render.verdict import line

    return line(report)
