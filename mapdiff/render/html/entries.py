"""The rows of the list of changes, each with its address and all that the page says of it."""

from collections import Counter, defaultdict
from typing import NamedTuple

from mapdiff.render import outline, words
from mapdiff.render.html import diagram
from mapdiff.report import Report
from mapdiff.report.changes import Cause, Finding
from mapdiff.report.impact import Cycle, Violation

_MOST_CHAINS = 3
"""How many of its violations and cycles a change draws. It links to all."""


class Fact(NamedTuple):
    text: str
    address: str = ""
    """Of the entry that it links to."""


class Entry(NamedTuple):
    item: outline.Item
    address: str
    section: str
    group: str
    change: int | None
    """As in `outline.Entry`."""
    facts: tuple[Fact, ...] = ()
    figures: tuple[diagram.Figure, ...] = ()

    @property
    def state(self) -> str:
        return "violation" if isinstance(self.item, Violation) else self.item.change

    @property
    def is_change(self) -> bool:
        return isinstance(self.item, Cause | Finding)


def _addressed(report: Report) -> list[Entry]:
    found = []
    counts: Counter[str] = Counter()
    for section in outline.sections(report):
        word = {outline.VIOLATIONS: "violation", outline.CYCLES: "cycle"}.get(section.title, "change")
        for each in section.entries:
            counts[word] += 1
            found.append(Entry(each.item, f"{word}-{counts[word]}", section.title, each.group, each.change))
    return found


def _figure(entry: Entry, report: Report) -> diagram.Figure:
    if isinstance(entry.item, Violation):
        cause = None if entry.change is None else report.causes[entry.change]
        return diagram.of_violation(entry.item, cause)
    return diagram.of_cycle(entry.item) if isinstance(entry.item, Cycle) else diagram.of_change(entry.item)


def entries(report: Report) -> list[Entry]:
    """In the order of the text report. A change and the violations and cycles that it made link to each other."""
    found = _addressed(report)
    changes = {each.change: each for each in found if each.is_change}
    results = defaultdict(list)
    for each in found:
        if not each.is_change:
            results[each.change].append(each)

    def completed(entry: Entry) -> Entry:
        if not entry.is_change:
            cause = changes.get(entry.change)
            facts = [Fact(f"Because {cause.item.text}", cause.address)] if cause else []
            return entry._replace(facts=tuple(facts), figures=(_figure(entry, report),))
        made = results[entry.change]
        facts = [Fact(each.item.text, each.address) for each in made]
        facts += map(Fact, words.consequences(entry.item, verbose=True))
        figures = (_figure(each, report) for each in (entry, *made[:_MOST_CHAINS]))
        return entry._replace(facts=tuple(facts), figures=tuple(figures))

    return [completed(each) for each in found]
