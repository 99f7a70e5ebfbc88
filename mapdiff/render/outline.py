"""The order of a report, which every format for people follows."""

from typing import NamedTuple

from mapdiff.report import Report
from mapdiff.report.changes import Cause, Finding
from mapdiff.report.impact import Cycle, Violation

Item = Violation | Cycle | Cause | Finding

VIOLATIONS, CYCLES = "Rule violations", "Cycles"
INCLUDES, CLASSES, CALLS, OTHER = "Includes", "Classes", "Calls", "Other changes"
_TITLES = {"file": INCLUDES, "class": CLASSES, "function": CALLS}
_MOST_WITHOUT_SUMMARY = 20


class SectionItem(NamedTuple):
    item: Item
    change: int | None
    """The index in `Report.changes` of the item, or of the include that made a violation or a cycle."""
    group: str = ""
    """The file or class that was edited. The entries of one group are next to each other."""


class Section(NamedTuple):
    title: str
    entries: tuple[SectionItem, ...]


def size(report: Report) -> int:
    return report.real_changes + len(report.violations) + len(report.cycles)


def is_long(report: Report) -> bool:
    """Whether the report opens with a summary."""
    return size(report) + len(report.fixed) + len(report.docs.stale if report.docs else ()) > _MOST_WITHOUT_SUMMARY


def is_description(item: Item) -> bool:
    return isinstance(item, Finding) and item.aspect == "description"


def widest_reach(item: Item) -> int:
    """The most files that gained or lost one header through it. Nought for the edited file alone, which is no news."""
    reaches = item.reach if isinstance(item, Cause) else ()
    most = max((each.gained + each.lost or sum(each.always) for each in reaches), default=0)
    return most if most > 1 else 0


def lines_weighed(item: Item) -> int:
    """How many lines an include adds or saves. Nought where cost was not asked for."""
    return item.weight.lines if isinstance(item, Cause) and item.weight else 0


def _rank(entry: SectionItem) -> tuple[int, int]:
    """The heaviest first, and among equals the widest."""
    return -lines_weighed(entry.item), -widest_reach(entry.item)


def _title(change: Cause | Finding) -> str:
    return OTHER if is_description(change) else _TITLES.get(change.noun, OTHER)


def subject(item: Item) -> str:
    """The name of what a change edited. Empty for a violation or a cycle."""
    if isinstance(item, Cause):
        return (item.source or item.target).text
    ref = (item.new or item.old) if isinstance(item, Finding) else None
    return ref.text if ref else ""


def _place_in_group(entry: SectionItem) -> tuple[int, int, int]:
    location = entry.item.location
    return *_rank(entry), (location and location.line) or 0


def _grouped(entries: list[SectionItem], *, by_name: bool) -> tuple[SectionItem, ...]:
    """Unless `by_name`, the group with the greatest cost or reach comes first. Equal ones keep their order."""
    groups: dict[str, list[SectionItem]] = {}
    for entry in sorted(entries, key=_rank):
        groups.setdefault(entry.group, []).append(entry)
    names = sorted(groups, key=str.casefold) if by_name else groups
    return tuple(entry for name in names for entry in sorted(groups[name], key=_place_in_group))


def violations(report: Report) -> list[Violation]:
    """Errors before warnings."""
    return sorted(report.violations, key=lambda each: each.level != "error")


def cycles(report: Report) -> list[Cycle]:
    """New ones before broken ones."""
    return sorted(report.cycles, key=lambda each: each.change != "added")


def sections(report: Report) -> list[Section]:
    """Every violation, cycle and real change, once. No section is empty."""
    changes: dict[str, list[SectionItem]] = {title: [] for title in (INCLUDES, CLASSES, CALLS, OTHER)}
    for index, change in enumerate(report.changes):
        changes[_title(change)].append(SectionItem(change, index, change.group or subject(change)))
    found = [
        Section(VIOLATIONS, tuple(SectionItem(each, each.cause) for each in violations(report))),
        Section(CYCLES, tuple(SectionItem(each, each.cause) for each in cycles(report))),
        *(Section(title, _grouped(entries, by_name=title in (CLASSES, CALLS))) for title, entries in changes.items()),
    ]
    return [section for section in found if section.entries]
