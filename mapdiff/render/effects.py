"""The sentences on what follows from a change: what it brings, and which files gain or lose a header by it."""

from collections import Counter
from collections.abc import Iterable, Iterator
from typing import NamedTuple, get_args

from mapdiff.grouping import collect
from mapdiff.render import cost_words
from mapdiff.render.words import FEW, CodeLine, aside, names, path_and_line
from mapdiff.report import Report
from mapdiff.report.basics import WHEN, Change, first_few, plural, verb
from mapdiff.report.changes import Cause, Finding
from mapdiff.report.impact import Cost, PlacedInclude, Reach

BRINGS = {"added": "brings", "removed": "takes with it"}
_LINE = 100
_MOST_MEMBERS = 8


class Tally(NamedTuple):
    """How many files gained a header, or how many lost it, with the words that stand around the header's name."""

    files: int
    change: Change
    is_always: bool
    """The same files reach it, but an `#if` on their way came or went."""
    start: str
    end: str


def _which_files(count: int, sources: int, shared: int) -> str:
    """As in ` (9 sources; 2 files through other changes too)`, of the `count` files that gained or lost a header."""
    some = "" if shared >= count else f"{plural(shared, 'file')} " if sources else f"{shared:,} of them "
    others = f"{some}through other changes too" if shared else ""
    return aside(plural(sources, "source") if sources else "", others, by="; ")


def tallies(reach: Reach) -> Iterator[Tally]:
    """Gives the gain and the loss of one header, where there is any."""
    counts = reach.gained, reach.lost
    for change, count, always, sources in zip(get_args(Change), counts, reach.always, reach.sources, strict=True):
        if files := count or always:
            when = WHEN[change] if count else f"{WHEN[change]} always"
            start = f"{'' if reach.exact else 'at least '}{plural(files, 'file')} {when} reach{'es' * (files == 1)} "
            yield Tally(files, change, not count, start, _which_files(count, sources, reach.shared) if count else "")


def reach_groups(reaches: Iterable[Reach]) -> list[tuple[Tally, list[Reach]]]:
    """The headers that can share a sentence, the most files first."""
    groups = collect((tally, each) for each in reaches for tally in tallies(each))
    return sorted(groups.items(), key=lambda group: -group[0].files)


def reach_sentences(reaches: Iterable[Reach], most: int | None = FEW, *, count_rest: bool = True) -> list[str]:
    """As in `14 files no longer reach <iostream>`, the most files first. Headers with one count share a sentence."""
    return [
        tally.start + names([each.header for each in group], most, count_rest=count_rest) + tally.end
        for tally, group in reach_groups(reaches)
    ]


def joint_reach(report: Report) -> list[str]:
    """The greatest totals that several changes make together, and that so stand under none of them."""
    causes = Counter(each.header for cause in report.causes for each in cause.reach if each.header.name)
    joint = (each for each in report.reach if causes[each.header] > 1 and each.gained + each.lost > 1)
    return [f"in all, {total}" for total in reach_sentences(joint)[:3]]


def widest_reach(cause: Cause) -> int:
    """The most files that gained or lost one header through it. Nought for the edited file alone, which is no news."""
    most = max((each.gained + each.lost or sum(each.always) for each in cause.reach), default=0)
    return most if most > 1 else 0


def reach_of(cause: Cause) -> str:
    """The greatest change in reach, and the next if it fits the line. Empty where only the edited file is affected."""
    if not widest_reach(cause):
        return ""
    # A cause may hold only the nearest of its headers, so the rest cannot be counted.
    sentences = reach_sentences(cause.reach, count_rest=False)
    both = "; ".join(sentences[:2])
    return both if len(both) <= _LINE else sentences[0]


def _brought(cause: Cause, most: int | None = FEW) -> str:
    """What came or went with a cause; empty if nothing did."""
    if cause.source:
        return f"{BRINGS[cause.change]} {names(cause.brought, most)}" if cause.brought else ""
    targets, past = collect(cause.dependencies), cause.change == "removed"
    return "; ".join(f"{verb(relation, past=past)} {names(refs, most)}" for relation, refs in targets.items())


def in_full(change: Cause | Finding, cost: Cost | None) -> list[str]:
    """All the lines that go under a change."""
    own = []
    if isinstance(change, Cause):
        reach = reach_sentences(change.reach, None)
        own = [CodeLine(change.signature), _brought(change, None), *reach, cost_words.weight(change, cost)]
    return [line for line in (*own, *(CodeLine(each.text) for each in change.members), *change.details) if line]


def in_short(change: Cause | Finding, cost: Cost | None, *, is_long: bool) -> list[str]:
    """The lines that go under a change, without what would stand under half of the changes in a long report."""
    members = list(dict.fromkeys(each.name.rpartition("::")[2] for each in change.members))
    own = [f"with {first_few(members, _MOST_MEMBERS)}"] if members else []
    if isinstance(change, Cause):
        is_free = change.weight and change.weight.exact and not change.weight.lines
        weight = "" if is_long and is_free else cost_words.weight(change, cost)
        if is_long and change.reach:
            change = change._replace(reach=tuple(each._replace(shared=0) for each in change.reach))
        if change.source:  # The reach says more than what was brought, and the sentence names the field behind a use.
            own = [reach_of(change) or _brought(change), weight]
        else:
            brought = "" if is_long and change.noun != "class" else _brought(change)
            own = [CodeLine(change.signature), brought, reach_of(change), weight, *own]
    return [line for line in (*own, *change.details) if line]


def include_and_place(include: PlacedInclude) -> str:
    return f"{include.source.text} includes {include.target.text}{aside(path_and_line(include.location))}"
