"""The sentences on what follows from a change: what it brings, and which files gain or lose a header by it."""

from collections import Counter
from collections.abc import Callable, Iterable

from mapdiff.render import cost_words
from mapdiff.render.outline import Item, is_long, widest_reach
from mapdiff.render.words import FEW, CodeLine, aside, at_least, names, path_and_line
from mapdiff.report import Report
from mapdiff.report.basics import Ref, first_few, plural
from mapdiff.report.changes import Cause, Finding
from mapdiff.report.impact import Cycle, PlacedInclude, Reach, Violation

_LINE = 100
_MOST_MEMBERS = 8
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


def _which_files(count: int, sources: int, shared: int) -> str:
    """As in ` (9 sources; 2 files through other changes too)`, of the `count` files that gained or lost a header."""
    parts = [plural(sources, "source")] if sources else []
    if shared:
        of_them = f"{plural(shared, 'file')} " if sources else f"{shared:,} of them "
        parts.append(f"{of_them if shared < count else ''}through other changes too")
    return aside("; ".join(parts))


def _files_reach(count: int, when: str, *, exact: bool) -> str:
    return f"{at_least(plural(count, 'file'), exact=exact)} {when} {'reaches' if count == 1 else 'reach'} "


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
        targets.setdefault(verb(relation, past=cause.change == "removed"), []).append(target)
    return "; ".join(f"{does} {names(refs, most)}" for does, refs in targets.items())


def reach_of(cause: Cause) -> str:
    """The greatest change in reach, and the next if it fits the line. Empty where only the edited file is affected."""
    if not widest_reach(cause):
        return ""
    # A cause may hold only the nearest of its headers, so the rest cannot be counted.
    sentences = _reach_sentences(cause.reach, lambda refs: names(refs, count_rest=False))
    both = "; ".join(sentences[:2])
    return both if len(both) <= _LINE else sentences[0]


def _members(change: Cause | Finding, *, verbose: bool) -> list[str]:
    """What came or went with a change: each declaration if `verbose`, or else one line of their names."""
    if verbose:
        return [CodeLine(each.text) for each in change.members]
    if isinstance(change, Cause) and change.source:  # The sentence names the field behind a use.
        return []
    found = list(dict.fromkeys(each.name.rpartition("::")[2] for each in change.members))
    return [f"with {first_few(found, _MOST_MEMBERS)}"] if found else []


def _of_cause(cause: Cause, report: Report, *, verbose: bool) -> list[str]:
    weight = cost_words.weight(cause, report.cost)
    if verbose:
        return [CodeLine(cause.signature), brought(cause, None), *reach_by_count(cause.reach, None), weight]
    if is_long(report):  # These would stand under half of its lines.
        is_free = cause.weight and cause.weight.exact and not cause.weight.lines
        weight = "" if is_free else weight
        cause = cause._replace(reach=tuple(each._replace(shared=0) for each in cause.reach))
        cause = cause if cause.source or cause.noun == "class" else cause._replace(brought=())
    if cause.source:  # The reach names what the include brought, and says more.
        return [reach_of(cause) or brought(cause), weight]
    return [CodeLine(cause.signature), brought(cause), reach_of(cause), weight]


def include_and_place(include: PlacedInclude) -> str:
    return f"{include.source.text} includes {include.target.text}{aside(path_and_line(include.location))}"


def _includes_behind(item: Cycle | Violation, *, verbose: bool) -> list[str]:
    """Names those of a budget or of a cycle of folders. The sentence of any other violation or cycle has them."""
    is_needed = not item.path or (isinstance(item, Cycle) and item.relation == "depends")
    lines = [include_and_place(each) for each in item.includes if is_needed]
    return lines if verbose or len(lines) <= FEW else [*lines[: FEW - 1], f"and {len(lines) - FEW + 1:,} more"]


def consequences(item: Item, report: Report, *, verbose: bool = False) -> list[str]:
    """The lines that go under an item."""
    if isinstance(item, Cycle | Violation):
        return _includes_behind(item, verbose=verbose)
    if not isinstance(item, Cause | Finding):
        return []
    own = _of_cause(item, report, verbose=verbose) if isinstance(item, Cause) else []
    return [line for line in (*own, *_members(item, verbose=verbose), *item.details) if line]
