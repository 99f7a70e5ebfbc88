"""Puts all that a report lists into sections, in the order that every format for people follows."""

from collections.abc import Iterable, Iterator
from typing import Literal, NamedTuple

from mapdiff.report import Report
from mapdiff.report.basics import Location
from mapdiff.report.changes import Cause, Finding
from mapdiff.report.impact import Cycle, Violation

VIOLATIONS, EXCUSED = "Rule violations", "Excused, since this change also edits the config"
WARNINGS, STALE, BREAKING, CYCLES = "New Doxygen warnings", "Stale docs", "May break users' code", "Cycles"
INCLUDES, DECLARATIONS, TEXT, OTHER = "Includes", "Declarations", "Text", "Other changes"
MENDED, INTERNAL, CALLS = "Mended violations", "Private and internal", "Calls"
URGENT = EXCUSED, VIOLATIONS, WARNINGS, STALE, BREAKING
MINOR = INTERNAL, CALLS
"""A long report only counts these."""
_ORDER = *URGENT, CYCLES, INCLUDES, DECLARATIONS, TEXT, OTHER, MENDED, *MINOR
_MOST_WITHOUT_SUMMARY = 20

Role = Literal["violation", "excused", "mended", "warning", "stale", "cycle", "change"]
_TITLES: dict[Role, str] = {
    "violation": VIOLATIONS,
    "excused": EXCUSED,
    "mended": MENDED,
    "warning": WARNINGS,
    "stale": STALE,
    "cycle": CYCLES,
}


class Remark(NamedTuple):
    """A warning of Doxygen's, or a file with stale docs."""

    text: str
    location: Location | None


Item = Violation | Remark | Cycle | Cause | Finding


class ReportEntry(NamedTuple):
    """One thing that a report lists."""

    role: Role
    item: Item
    change: int | None = None
    """The index in `Report.changes` of the item, or of the include that made a violation or a cycle."""
    group: str = ""
    """The file or class that was edited, or the rule that is broken."""


class Section(NamedTuple):
    title: str
    entries: tuple[ReportEntry, ...]

    @property
    def has_changes(self) -> bool:
        return self.entries[0].role == "change"


def is_long(report: Report) -> bool:
    """Whether the report opens with a summary."""
    lists = report.changes, report.violations, report.cycles, report.fixed, report.doxygen_warnings
    return sum(map(len, lists)) + len(report.docs.stale if report.docs else ()) > _MOST_WITHOUT_SUMMARY


def is_text(item: Item) -> bool:
    """Whether the item is a change to what the docs say."""
    return isinstance(item, Finding) and (item.aspect == "description" or item.what in ("page", "group"))


def widest_reach(item: Item) -> int:
    """The most files that gained or lost one header through it. Nought for the edited file alone, which is no news."""
    reaches = item.reach if isinstance(item, Cause) else ()
    most = max((each.gained + each.lost or sum(each.always) for each in reaches), default=0)
    return most if most > 1 else 0


def lines_weighed(item: Item) -> int:
    """How many lines an include adds or saves. Nought where cost was not asked for."""
    return item.weight.lines if isinstance(item, Cause) and item.weight else 0


def subject(item: Item) -> str:
    """The name of what a change edited."""
    if isinstance(item, Cause):
        return (item.source or item.target).text
    ref = (item.new or item.old) if isinstance(item, Finding) else None
    return ref.text if ref else ""


def cycles(report: Report) -> list[Cycle]:
    """The cycles that no violation tells of, the new ones first."""
    told = {frozenset(each.path) for each in (*report.violations, *report.excused, *report.fixed) if each.cycle}
    untold = (each for each in report.cycles if frozenset(each.path) not in told)
    return sorted(untold, key=lambda each: each.change != "added")


def _section_of(entry: ReportEntry) -> str:
    change = entry.item
    if not isinstance(change, Cause | Finding):
        return _TITLES[entry.role]
    if change.breaking:
        return BREAKING
    if isinstance(change, Cause) and change.source and change.relation == "calls":
        return CALLS
    if is_text(change) and (any(change.pages) or not change.is_private):  # What a page shows has readers.
        return TEXT
    if change.noun == "file" and ((isinstance(change, Cause) and change.source) or not change.members):
        return INCLUDES
    if change.is_private:
        return INTERNAL
    return DECLARATIONS if change.what or change.noun in ("class", "function") else OTHER


def _entries(report: Report) -> Iterator[ReportEntry]:
    errors_first = sorted(report.violations, key=lambda each: each.level != "error")
    yield from (ReportEntry("violation", each, each.cause, each.rule) for each in errors_first)
    yield from (ReportEntry("excused", each, each.cause, each.rule) for each in report.excused)
    yield from (ReportEntry("mended", each, each.cause, each.rule) for each in report.fixed)
    yield from (ReportEntry("warning", Remark(each.text, each.location)) for each in report.doxygen_warnings)
    for each in report.docs.stale if report.docs else ():
        yield ReportEntry(
            "stale", Remark(f"{each.path} {each.text}", Location(each.path, each.line, in_repository=True))
        )
    yield from (ReportEntry("cycle", each, each.cause) for each in cycles(report))
    yield from (ReportEntry("change", each, at, each.group or subject(each)) for at, each in enumerate(report.changes))


def _rank(entry: ReportEntry) -> tuple[int, int]:
    """Sorts the heaviest first, and among equals the widest."""
    return -lines_weighed(entry.item), -widest_reach(entry.item)


def _place_in_group(entry: ReportEntry) -> tuple[int, int, str, int]:
    location = entry.item.location or Location("")
    return *_rank(entry), location.path, location.line or 0


def _grouped(entries: Iterable[ReportEntry], *, by_name: bool) -> Iterator[ReportEntry]:
    """Puts each group's changes together. Unless `by_name`, the group with the greatest cost or reach comes first."""
    groups: dict[str, list[ReportEntry]] = {}
    for entry in sorted(entries, key=_rank):
        groups.setdefault(entry.group, []).append(entry)
    for name in sorted(groups, key=str.casefold) if by_name else groups:
        yield from sorted(groups[name], key=_place_in_group)


def sections(report: Report) -> list[Section]:
    """Everything that the report lists, once. No section is empty."""
    found: dict[str, list[ReportEntry]] = {title: [] for title in _ORDER}
    for entry in _entries(report):
        found[_section_of(entry)].append(entry)
    for title in found.keys() - _TITLES.values():
        found[title] = list(_grouped(found[title], by_name=title not in (INCLUDES, OTHER)))
    return [Section(title, tuple(entries)) for title, entries in found.items() if entries]
