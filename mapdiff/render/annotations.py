"""What the formats that tie a report to a repository's lines share: what to say, where, and how loudly."""

from collections.abc import Callable, Collection, Iterator
from typing import Literal, NamedTuple

from mapdiff.render import cost_words, effects, headline, outline, words
from mapdiff.render.outline import ReportEntry
from mapdiff.report import Report
from mapdiff.report.basics import Location, plural
from mapdiff.report.changes import Cause, Finding
from mapdiff.report.impact import Cycle, Violation

Severity = Literal["error", "warning", "note"]
_MOST_OF_A_REVISION = 5
"""How many of one revision's cuts and headers are told, unless all are asked for."""
_FOR_REVIEW = "This is a change between the two revisions, for the reviewer to know of. It breaks no rule by itself."
_REBUILD = "Build the docs again, into an empty folder."
_FINDINGS = {
    "renamed": "Renamed",
    "description": "Text changed",
    "signature": "Signature changed",
    "access": "Access changed",
}


class Spot(NamedTuple):
    """A file, and a line of its new revision."""

    file: str | None = None
    line: int | None = None


Locate = Callable[[Spot], Spot]
"""Takes a spot in what was compared, and gives it from the top of the repository. It is empty if it lies outside."""


class Category(NamedTuple):
    """A kind of annotation. Code scanning keeps its alerts by the id, so an id must not change."""

    id: str
    title: str
    help: str = _FOR_REVIEW
    level: Severity = "note"


class Annotation(NamedTuple):
    kind: Category
    level: Severity
    sentence: str
    """It holds no line number, so it stays the same while lines move."""
    lines: tuple[str, ...]
    """The whole message."""
    spot: Spot
    """From the top of the repository."""
    shown: Spot
    """As the report gives it, for where `spot` is empty."""
    entry: ReportEntry | None = None


def _kind(entry: ReportEntry) -> Category:
    item = entry.item
    if isinstance(item, Violation) and entry.role == "excused":
        advice = (
            "This change would break the rule, had it not edited the config too. Check that the exception is meant."
        )
        return Category(f"excused/{item.rule}", f"Excused from the rule: {item.rule}", advice, "warning")
    if isinstance(item, Violation):
        ways = "Remove the include, or change the rule or its `allow` list"
        advice = f"{ways if item.path else 'Include less, or raise the budget'} in mapdiff's config file."
        return Category(f"rule/{item.rule}", f"Breaks the rule: {item.rule}", advice, item.level)
    if isinstance(item, Cycle):
        noun = "include" if item.relation == "includes" else "directory"
        if item.change == "removed":
            return Category(f"{noun}-cycle/removed", f"Broken {noun} cycle")
        return Category(f"{noun}-cycle/added", f"{noun.capitalize()} cycle", "Remove one of its includes.", "warning")
    if isinstance(item, Finding) and (item.aspect in _FINDINGS or item.what in (None, "file")):
        how = item.aspect if item.aspect and item.aspect in _FINDINGS else item.change
        return Category(f"finding/{how}", _FINDINGS.get(how, item.change.capitalize()))
    if isinstance(item, Cause | Finding):
        noun, _ = words.kind_of(item)
        return Category(f"{noun}/{item.change}", f"{noun.capitalize()} {item.change}")
    if entry.role == "stale":
        return Category("docs/stale", "Stale docs", _REBUILD, "warning")
    return Category(
        "docs/warning", "New Doxygen warning", "Mend the comment, or the code that it describes.", "warning"
    )


def _level(entry: ReportEntry, kind: Category, fail_on: Collection[str]) -> Severity:
    """What meets `--fail-on` is an error. A violation has the level of its rule."""
    item = entry.item
    if not isinstance(item, Cause | Finding):
        return "error" if entry.role in fail_on else kind.level
    if "change" in fail_on or item.change in fail_on or (item.breaking and "breaking" in fail_on):
        return "error"
    return "warning" if item.breaking else kind.level


def _in_docs(entry: ReportEntry, report: Report) -> Spot:
    """Where the docs show the entry's change, or the include that made its violation or cycle."""
    change = entry.item if entry.change is None or entry.role == "change" else report.causes[entry.change]
    if report.built_docs or not isinstance(change, Cause | Finding):
        return Spot()
    return Spot(change.place.file, change.place.new_line)


def _spots(location: Location | None, in_docs: Spot, report: Report, locate: Locate) -> tuple[Spot, Spot]:
    """An annotation's `spot` and `shown`: the source line if it can be found, or else the place in the docs."""
    if not location:
        return locate(in_docs), in_docs
    source = Spot(location.path, location.line)
    return source if location.in_repository else locate(source if report.from_sources else in_docs), source


def _of_entry(
    entry: ReportEntry, report: Report, locate: Locate, fail_on: Collection[str], *, verbose: bool
) -> Annotation:
    item, kind, location = entry.item, _kind(entry), entry.item.location
    where = words.path_and_line(location, item.text)
    if location and location.line and words.is_on_old_side(entry):
        where = f"was at {where}"
    if location and (words.is_on_old_side(entry) or (isinstance(item, Cause | Finding) and item.in_source == "absent")):
        location = location._replace(line=None)  # In the new file, that number is some other line's.
    sentence = words.sentence(words.title(entry), words.values(item), verbose=verbose)
    lines = [sentence + words.aside(", ".join(filter(None, (where, words.about(item)))))]
    if isinstance(item, Cause | Finding) and item.breaking:
        lines.append(words.BREAKING)
    lines += effects.consequences(item, report, verbose=verbose)
    spots = _spots(location, _in_docs(entry, report), report, locate)
    return Annotation(kind, _level(entry, kind, fail_on), sentence, tuple(lines), *spots, entry)


def _not_compared(report: Report, locate: Locate) -> Iterator[Annotation]:
    kind = Category(
        "not-compared", "Not compared", "The report says nothing of this file until it can be read.", "error"
    )
    for each in report.errors:
        text = f"{each.path}: {each.error}"
        spot = Spot() if report.built_docs else locate(Spot(each.file))
        yield Annotation(kind, kind.level, text, (text,), spot, Spot(each.file or each.path))


def _leftovers(report: Report, fail_on: Collection[str]) -> Iterator[Annotation]:
    if paths := report.docs and report.docs.leftovers:
        kind = Category("docs/leftovers", "Leftovers in the docs", _REBUILD, "warning")
        text, spot = f"{plural(len(paths), 'file')} left over from an earlier build, such as {paths[0]}", Spot(paths[0])
        yield Annotation(kind, "error" if "stale" in fail_on else kind.level, kind.title, (text,), spot, spot)


def _cuts(report: Report, locate: Locate, most: int | None) -> Iterator[Annotation]:
    kind = Category("cut", "Costly include", cost_words.CUT_CAVEAT)
    for each in cost_words.best_cuts(report)[:most]:
        text, where = cost_words.cut(each, report), words.path_and_line(each.location)
        lines = text + words.aside(where), cost_words.CUT_CAVEAT
        yield Annotation(kind, kind.level, text, lines, *_spots(each.location, Spot(), report, locate))


def collect(report: Report, locate: Locate, fail_on: Collection[str], *, verbose: bool) -> list[Annotation]:
    """All that is tied to a place. What a reviewer must not miss comes first, since both formats have limits."""
    urgent: list[Annotation] = []
    others: list[Annotation] = []
    for title, entries in outline.sections(report):
        if title != outline.MENDED:
            found = (_of_entry(entry, report, locate, fail_on, verbose=verbose) for entry in entries)
            (urgent if title in outline.URGENT else others).extend(found)
    cuts = _cuts(report, locate, None if verbose else _MOST_OF_A_REVISION)
    return [*_not_compared(report, locate), *urgent, *_leftovers(report, fail_on), *others, *cuts]


def remarks(report: Report, *, verbose: bool) -> list[str]:
    """What has no place in the new revision: cost, debt, the docs' verdict, and the costliest headers."""
    most = None if verbose else _MOST_OF_A_REVISION
    mended = (f"mended: {each.text}" for each in report.fixed[:most])
    headers = (cost_words.header(each, report) for each in report.headers[:most])
    leftovers = (f"leftover: {path}" for path in (report.docs.leftovers if verbose and report.docs else ()))
    return [*headline.standing(report, verbose=verbose), *mended, *headers, *leftovers]
