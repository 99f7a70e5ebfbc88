"""What the formats that tie a report to a repository's lines share: what to say, and where."""

from collections.abc import Callable, Collection
from typing import NamedTuple

from mapdiff.render import outline, words
from mapdiff.render.outline import Entry, Item
from mapdiff.report import Report
from mapdiff.report.basics import Location
from mapdiff.report.changes import Cause, Finding
from mapdiff.report.impact import Violation
from mapdiff.report.maps import MapDiff


class Spot(NamedTuple):
    """A path from the top of the repository, and a line of its new revision."""

    file: str | None = None
    line: int | None = None


Subject = Cause | Finding | MapDiff
"""A real change, or a map that could not be read."""
Locate = Callable[[Subject], Spot]
"""Finds the place in the docs that shows a subject. The spot is empty where the docs are outside the repository."""


def change_behind(entry: Entry, report: Report) -> Cause | Finding | None:
    """The entry's own change, or the include that made its violation or cycle."""
    if isinstance(entry.item, Cause | Finding):
        return entry.item
    return None if entry.change is None else report.causes[entry.change]


def in_source(item: Item, location: Location) -> Spot:
    """A removed line is not in the new file, where its number would point at some other line."""
    return Spot(location.path, None if words.is_removal(item) else location.line)


def spot(entry: Entry, report: Report, locate: Locate) -> Spot:
    """The source line if it is known in the repository, and otherwise the place in the docs that shows the change."""
    if entry.item.location and entry.item.location.in_repository:
        return in_source(entry.item, entry.item.location)
    change = change_behind(entry, report)
    return locate(change) if change else Spot()


def fails(item: Item, fail_on: Collection[str]) -> bool:
    """Whether it is marked as an error. A violation always is."""
    if isinstance(item, Cause | Finding):
        return "change" in fail_on or item.change in fail_on
    return isinstance(item, Violation)


def headline(item: Item) -> str:
    """The sentence, with where it is and how many maps show it."""
    where = words.path_and_line(item)
    if item.location and item.location.line and words.is_removal(item):
        where = f"was at {where}"
    about = ", ".join(filter(None, (where, words.map_count(item))))
    return f"{item.text} ({about})" if about else item.text


def entries(report: Report) -> list[Entry]:
    return [entry for section in outline.sections(report) for entry in section.entries]
