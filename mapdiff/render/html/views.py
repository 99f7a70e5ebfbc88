"""What the page shows of each entry: its address, the facts under its title, and its diagram."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from mapdiff.render import effects, words
from mapdiff.render.html import diagram
from mapdiff.render.html.reach_lists import ReachLists, Sentence
from mapdiff.render.outline import ReportEntry, Section
from mapdiff.report import Report
from mapdiff.report.changes import Cause, Finding
from mapdiff.report.impact import Cycle, Violation

_SIGNS = {"mended": "✓", "cycle": "↻"}
_MOST_CHAINS = 3
"""How many of its violations and cycles a change draws. It links to all."""


class View(NamedTuple):
    entry: ReportEntry
    section: str
    address: str
    facts: tuple[Sentence, ...] = ()
    figures: tuple[diagram.Figure, ...] = ()

    @property
    def sign(self) -> str:
        return _SIGNS.get(words.state(self.entry)) or words.sign(self.entry)

    @property
    def link(self) -> Sentence:
        return ((words.title(self.entry), self.address),)


def _addressed(sections: Sequence[Section]) -> Iterator[View]:
    counts: Counter[str] = Counter()
    for title, entries in sections:
        for entry in entries:
            counts[entry.role] += 1
            yield View(entry, title, f"{entry.role}-{counts[entry.role]}")


def _of_chain(view: View, item: Violation | Cycle, changes: Mapping[object, View], report: Report) -> View:
    """Names the include that made or ended it, and the others behind it. `changes` are by index and by location."""
    facts = [(("Because ", ""), *changes[item.cause].link)] if item.cause in changes else []
    for each in item.includes:
        change = changes.get(each.location)
        facts.append(((effects.include_and_place(each), change.address if change else ""),))
    if isinstance(item, Cycle):
        figure = diagram.of_cycle(item, is_change=not report.at)
    else:
        state = "" if report.at else "removed" if view.entry.role == "mended" else "violation"
        figure = diagram.of_violation(item, None if item.cause is None else report.causes[item.cause], state)
    return view._replace(facts=tuple(facts), figures=(figure,) if item.path else ())


def _of_change(view: View, change: Cause | Finding, made: Sequence[View], report: Report, lists: ReachLists) -> View:
    """`made` are the violations and cycles that it made or ended. Its reach and its code have their own places."""
    reach = change.reach if isinstance(change, Cause) else ()
    bare = change._replace(reach=()) if isinstance(change, Cause) else change
    lines = (
        words.BREAKING if change.breaking else "",
        words.in_source(change),
        *effects.consequences(bare, report, verbose=True),
    )
    facts = (
        *(each.link for each in made),
        *(((line, ""),) for line in lines if line and not isinstance(line, words.CodeLine)),
        *lists.sentences(reach, view.entry.change, view.address),
    )
    own = diagram.of_change(change, lists.address(reach[0], view.entry.change, view.address) if reach else "")
    return view._replace(facts=facts, figures=(*own, *(one for each in made[:_MOST_CHAINS] for one in each.figures)))


def views(report: Report, sections: Sequence[Section], reach_lists: ReachLists) -> list[View]:
    """In the order of the text report. A change and the violations and cycles that it made link to each other."""
    found = list(_addressed(sections))
    changes: dict[object, View] = {}
    for view in found:
        if isinstance(cause := view.entry.item, Cause):
            changes[view.entry.change] = view
            if cause.location and cause.change == "added":
                changes[cause.location] = view
    made = defaultdict(list)
    for at, view in enumerate(found):
        if isinstance(view.entry.item, Violation | Cycle):
            found[at] = _of_chain(view, view.entry.item, changes, report)
            made[view.entry.change].append(found[at])
    for at, view in enumerate(found):
        if isinstance(view.entry.item, Cause | Finding):
            found[at] = _of_change(view, view.entry.item, made[view.entry.change], report, reach_lists)
    return found
