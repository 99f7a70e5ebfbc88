"""What the formats that tie a report to a repository's lines share: what to say, where, and how loudly."""

from collections.abc import Callable, Collection, Iterator
from typing import Literal, NamedTuple

from mapdiff.render import cost, effects, lists, outline, verdict, words
from mapdiff.render.outline import Item, SectionItem
from mapdiff.report import Report
from mapdiff.report.basics import Location, plural
from mapdiff.report.changes import Cause, Finding
from mapdiff.report.impact import Cycle, Violation

Severity = Literal["error", "warning", "note"]
_MOST_OF_A_REVISION = 5
"""How many of one revision's cuts and headers are told, unless all are asked for."""
_FOR_REVIEW = "This is a change between the two revisions, for the reviewer to know of. It breaks no rule by itself."
_REBUILD = "Build the docs again, into an empty folder."


class Spot(NamedTuple):
    """A file, and a line of its new revision."""

    file: str | None = None
    line: int | None = None


Locate = Callable[[Spot], Spot]
"""Takes a spot in what was compared, and gives it from the top of the repository. It is empty if it lies outside."""


class Kind(NamedTuple):
    """A kind of annotation. Code scanning keeps its alerts by the id, so an id must not change."""

    id: str
    title: str
    help: str = _FOR_REVIEW
    level: Severity = "note"


class Annotation(NamedTuple):
    kind: Kind
    level: Severity
    sentence: str
    """It holds no line number, so it stays the same while lines move."""
    lines: tuple[str, ...]
    """The whole message."""
    spot: Spot
    """From the top of the repository."""
    shown: Spot
    """As the report gives it, for where `spot` is empty."""
    entry: SectionItem | None = None
    """Set for a violation, a cycle and a real change."""


def _kind(item: Item) -> Kind:
    if isinstance(item, Violation):
        ways = "Remove the include, or change the rule or its `allow` list"
        advice = f"{ways if item.path else 'Include less, or raise the budget'} in mapdiff's config file."
        return Kind(f"rule/{item.rule}", f"Breaks the rule: {item.rule}", advice, item.level)
    if isinstance(item, Cycle):
        noun = "include" if item.relation == "includes" else "directory"
        if item.change == "removed":
            return Kind(f"{noun}-cycle/removed", f"Broken {noun} cycle")
        return Kind(f"{noun}-cycle/added", f"{noun.capitalize()} cycle", "Remove one of its includes.", "warning")
    if isinstance(item, Cause):
        noun = words.what_changed(item)
        return Kind(f"{noun}/{item.change}", f"{noun.capitalize()} {item.change}")
    return Kind(f"finding/{item.aspect or item.change}", f"Other change: {item.aspect or item.change}")


def _headline(item: Item) -> str:
    """The sentence, with where it is and how many maps show it."""
    where = words.path_and_line(item.location, item.text)
    if item.location and item.location.line and words.is_removal(item):
        where = f"was at {where}"
    about = ", ".join(filter(None, (where, words.map_count(item), words.in_source(item))))
    return words.sentence(item) + words.aside(about)


def _in_docs(entry: SectionItem, report: Report) -> Spot:
    """Where the docs show the entry's change, or the include that made its violation or cycle."""
    if isinstance(entry.item, Cause | Finding):
        return Spot(entry.item.place.file, entry.item.place.new_line)
    return Spot() if entry.change is None else _in_docs(SectionItem(report.causes[entry.change], entry.change), report)


def _spots(location: Location | None, in_docs: Spot, report: Report, locate: Locate) -> tuple[Spot, Spot]:
    """An annotation's `spot` and `shown`: the source line if it can be found, or else the place in the docs."""
    if not location:
        return locate(in_docs), in_docs
    source = Spot(location.path, location.line)
    return source if location.in_repository else locate(source if report.from_sources else in_docs), source


def _of_entry(entry: SectionItem, report: Report, locate: Locate, fail_on: Collection[str]) -> Annotation:
    item, kind, location = entry.item, _kind(entry.item), entry.item.location
    is_absent = isinstance(item, Cause | Finding) and item.in_source == "absent"
    if location and (is_absent or words.is_removal(item)):  # In the new file, that number is some other line's.
        location = location._replace(line=None)
    fails = isinstance(item, Cause | Finding) and ("change" in fail_on or item.change in fail_on)
    spots = _spots(location, _in_docs(entry, report), report, locate)
    lines = _headline(item), *effects.consequences(item, report)
    return Annotation(kind, "error" if fails else kind.level, words.sentence(item), lines, *spots, entry)


def _not_compared(report: Report, locate: Locate) -> Iterator[Annotation]:
    kind = Kind("not-compared", "Not compared", "The report says nothing of this file until it can be read.", "error")
    for each in report.errors:
        text = f"{each.path}: {each.error}"
        yield Annotation(kind, kind.level, text, (text,), locate(Spot(each.file)), Spot(each.file or each.path))


def _excused(report: Report, locate: Locate) -> Iterator[Annotation]:
    advice = "This change would break the rule, had it not edited the config too. Check that the exception is meant."
    for each in report.excused:
        kind = Kind(f"excused/{each.rule}", f"Excused from the rule: {each.rule}", advice, "warning")
        lines = (f"this change also edits the config, which excuses a violation: {_headline(each)}",)
        yield Annotation(kind, kind.level, each.text, lines, *_spots(each.location, Spot(), report, locate))


def _of_docs(report: Report, fail_on: Collection[str]) -> Iterator[Annotation]:
    if not report.docs:
        return
    level: Severity = "error" if "stale" in fail_on else "warning"
    kind = Kind("docs/stale", "Stale docs", _REBUILD, "warning")
    for each in report.docs.stale:
        text, spot = lists.stale_text(each), Spot(each.path, each.line)
        yield Annotation(kind, level, text, (text,), spot, spot)
    if paths := report.docs.leftovers:
        kind = Kind("docs/leftovers", "Leftovers in the docs", _REBUILD, "warning")
        text = f"{plural(len(paths), 'file')} left over from an earlier build, such as {paths[0]}"
        yield Annotation(kind, level, kind.title, (text,), Spot(paths[0]), Spot(paths[0]))


def _cuts(report: Report, locate: Locate, most: int | None) -> Iterator[Annotation]:
    kind = Kind("cut", "Costly include", cost.CUT_CAVEAT)
    for each in cost.best_cuts(report)[:most]:
        text, where = cost.cut(each, report), words.path_and_line(each.location)
        lines = text + words.aside(where), cost.CUT_CAVEAT
        yield Annotation(kind, kind.level, text, lines, *_spots(each.location, Spot(), report, locate))


def collect(report: Report, locate: Locate, fail_on: Collection[str], *, verbose: bool) -> list[Annotation]:
    """All that is tied to a place. What a reviewer must not miss comes first, since both formats have limits."""
    entries = [entry for section in outline.sections(report) for entry in section.entries]
    items = [_of_entry(entry, report, locate, fail_on) for entry in entries]
    violations, changes = items[: len(report.violations)], items[len(report.violations) :]
    return [
        *_excused(report, locate),
        *violations,
        *_not_compared(report, locate),
        *_of_docs(report, fail_on),
        *changes,
        *_cuts(report, locate, None if verbose else _MOST_OF_A_REVISION),
    ]


def remarks(report: Report, *, verbose: bool) -> list[str]:
    """What has no place in the new revision: cost, debt, the docs' verdict, and the costliest headers."""
    most = None if verbose else _MOST_OF_A_REVISION
    mended = (line.text for line in lists.mended(report).lines[:most])
    headers = (cost.header(each, report) for each in report.headers[:most])
    leftovers = (line.text for line in lists.leftovers(report).lines if verbose)
    return [*verdict.standing(report), *mended, *headers, *leftovers]
