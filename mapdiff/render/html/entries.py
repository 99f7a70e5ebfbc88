"""The rows of the list of changes, each with its address and all that the page says of it."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

from mapdiff.render import difference, effects, lists, outline, words
from mapdiff.render.html import diagram
from mapdiff.render.html.reach import ReachLists, Sentence
from mapdiff.report import Report
from mapdiff.report.changes import Cause, Finding
from mapdiff.report.impact import Cycle, Violation

EntryKind = Literal["violation", "excused", "mended", "cycle", "change"]
_KINDS: dict[str, EntryKind] = {
    outline.VIOLATIONS: "violation",
    lists.EXCUSED: "excused",
    lists.MENDED: "mended",
    outline.CYCLES: "cycle",
}
_SIGNS = {**words.SIGNS, "violation": "!", "warning": "!", "mended": "✓", "cycle": "↻"}
_MOST_CHAINS = 3
"""How many of its violations and cycles a change draws. It links to all."""


class Entry(NamedTuple):
    item: outline.Item
    kind: EntryKind
    address: str
    state: str
    """The style that gives it its colour."""
    section: str
    group: str
    change: int | None
    """As in `outline.SectionItem`."""
    facts: tuple[Sentence, ...] = ()
    figures: tuple[diagram.Figure, ...] = ()

    @property
    def sign(self) -> str:
        return _SIGNS[self.state]

    @property
    def values(self) -> tuple[str, str] | None:
        return difference.values(self.item) if isinstance(self.item, Finding) else None

    @property
    def title(self) -> str:
        """Without an old and a new signature or description, which stand under it."""
        if isinstance(self.item, Finding) and self.values:
            return difference.title(self.item)
        if self.kind in ("excused", "mended"):
            return f"{self.kind}: {self.item.text}"
        return words.sentence(self.item)

    @property
    def where(self) -> str:
        is_gone = self.kind == "mended" and self.item.location and self.item.location.line
        return words.where(self.item) + (" (old)" if is_gone else "")


def _sections(report: Report) -> Iterator[outline.Section]:
    """Those of the text report, with the excused and the mended violations after the new ones."""
    found = outline.sections(report)
    yield from (each for each in found if each.title == outline.VIOLATIONS)
    for title, violations in (lists.EXCUSED, report.excused), (lists.MENDED, report.fixed):
        yield outline.Section(title, tuple(outline.SectionItem(each, each.cause) for each in violations))
    yield from (each for each in found if each.title != outline.VIOLATIONS)


def _state(item: outline.Item, kind: EntryKind, report: Report) -> str:
    if not isinstance(item, Violation):
        return "cycle" if report.at else item.change
    if kind == "mended":
        return kind
    return "warning" if kind == "excused" or item.level == "warning" else "violation"


def _addressed(report: Report) -> Iterator[Entry]:
    counts: Counter[str] = Counter()
    for title, section in _sections(report):
        kind = _KINDS.get(title, "change")
        for item, change, group in section:
            counts[kind] += 1
            group = item.rule if isinstance(item, Violation) else group
            yield Entry(item, kind, f"{kind}-{counts[kind]}", _state(item, kind, report), title, group, change)


def _chain_figure(entry: Entry, item: Violation | Cycle, report: Report) -> list[diagram.Figure]:
    """None for a budget, which has no chain. In a report of one revision no include is marked."""
    if not item.path:
        return []
    if isinstance(item, Cycle):
        return [diagram.of_cycle(item, "" if report.at else item.change)]
    cause = None if entry.change is None else report.causes[entry.change]
    return [diagram.of_violation(item, cause, "" if report.at else "removed" if entry.kind == "mended" else "added")]


def _completed_change(
    entry: Entry, change: Cause | Finding, made: Sequence[Entry], report: Report, reach_lists: ReachLists
) -> Entry:
    """`made` are the violations and cycles that it made or ended."""
    reach = change.reach if isinstance(change, Cause) else ()
    rest = effects.consequences(
        change._replace(reach=()) if isinstance(change, Cause) else change, report, verbose=True
    )
    facts = (
        *(((each.title, each.address),) for each in made),
        *(((line, ""),) for line in (words.in_source(change), *rest) if line),
        *reach_lists.sentences(reach, entry.change, entry.address),
    )
    files_address = reach_lists.address(reach[0], entry.change, entry.address) if reach else ""
    own = diagram.of_change(change, files_address)
    return entry._replace(facts=facts, figures=(own, *(one for each in made[:_MOST_CHAINS] for one in each.figures)))


def entries(report: Report, reach_lists: ReachLists) -> list[Entry]:
    """In the order of the text report. A change and the violations and cycles that it made link to each other."""
    found = list(_addressed(report))
    changes = {each.change: each for each in found if each.kind == "change"}
    made = defaultdict(list)
    for at, entry in enumerate(found):
        if isinstance(entry.item, Violation | Cycle):
            cause = changes.get(entry.change)
            facts = (((f"Because {cause.title}", cause.address),),) if cause else ()
            found[at] = entry._replace(facts=facts, figures=tuple(_chain_figure(entry, entry.item, report)))
            made[entry.change].append(found[at])
    return [
        _completed_change(each, each.item, made[each.change], report, reach_lists)
        if isinstance(each.item, Cause | Finding)
        else each
        for each in found
    ]
