"""What the formats that tie a report to a repository's lines share: what to say, where, and how loudly."""

from collections.abc import Callable, Collection, Iterator
from itertools import islice
from typing import Literal, NamedTuple

from mapdiff.render import cost_words, headline, lines, outline, words
from mapdiff.render.lines import Line
from mapdiff.report import Report
from mapdiff.report.basics import Location, plural
from mapdiff.report.changes import Cause, Finding
from mapdiff.report.impact import Cycle, Violation

Severity = Literal["error", "warning", "note"]
_MOST_OF_A_REVISION = 5
"""How many of one revision's cuts and headers are told, unless all are asked for."""
Locate = Callable[[Location], Location | None]
"""Takes a place in what was compared, and gives it from the top of the repository, or None if it lies outside."""


class Category(NamedTuple):
    """A kind of annotation. Code scanning keeps its alerts by the id, so an id must not change."""

    id: str
    title: str
    help: str = "This is a change between the two revisions, for the reviewer to know of. It breaks no rule by itself."
    level: Severity = "note"


class Annotation(NamedTuple):
    line: Line
    kind: Category
    level: Severity
    sentence: str
    """It holds no line number, so it stays the same while lines move."""
    message: tuple[str, ...]
    place: Location | None
    """In the new revision."""


_REBUILD = "Build the docs again, into an empty folder."
_BY_ROLE = {
    "error": Category("not-compared", "Not compared", "Make this file readable, or exclude it.", "error"),
    "warning": Category("docs/warning", "New Doxygen warning", "Mend the comment, or its code.", "warning"),
    "stale": Category("docs/stale", "Stale docs", _REBUILD, "warning"),
    "leftovers": Category("docs/leftovers", "Leftovers in the docs", _REBUILD, "warning"),
    "cut": Category("cut", "Costly include", cost_words.CUT_CAVEAT),
}
_TITLES = {"renamed": "Renamed", "description": "Text changed"}


def _kind(line: Line) -> Category:
    item = line.item
    if item is None:
        return _BY_ROLE[line.role]
    if isinstance(item, Violation) and line.role == "excused":
        advice = "This change would break the rule, had it not edited the config. Check that the exception is meant."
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
    if isinstance(item, Finding) and item.aspect and item.aspect != "other":
        return Category(f"finding/{item.aspect}", _TITLES.get(item.aspect, f"{item.aspect.capitalize()} changed"))
    if isinstance(item, Finding) and item.what in (None, "file"):
        return Category(f"finding/{item.change}", item.change.capitalize())
    noun, _ = lines.kind_of(item)
    return Category(f"{noun}/{item.change}", f"{noun.capitalize()} {item.change}")


def _level(line: Line, kind: Category, fail_on: Collection[str]) -> Severity:
    """What meets `--fail-on` is an error. A violation has the level of its rule."""
    item = line.item
    if not isinstance(item, Cause | Finding):
        return "error" if ("stale" if line.role == "leftovers" else line.role) in fail_on else kind.level
    if "change" in fail_on or item.change in fail_on or (item.breaking and "breaking" in fail_on):
        return "error"
    return "warning" if item.breaking else kind.level


def _in_docs(line: Line, report: Report) -> Location | None:
    """Where the docs show the line's change, or the include that made its violation or cycle."""
    change = line.item if line.change is None or line.role == "change" else report.causes[line.change]
    if isinstance(change, Cause | Finding) and change.place.file:
        return Location(change.place.file, change.place.new_line)
    return line.location if line.role == "error" else None


def _place(line: Line, report: Report, locate: Locate) -> Location | None:
    """The source line if the repository has it, or else the place in the docs, or else the path that the report has."""
    source, in_docs = line.location, None if report.built_docs else _in_docs(line, report)
    if source and (line.is_on_old_side or (isinstance(line.item, Cause | Finding) and line.item.in_source == "absent")):
        source = source._replace(line=None)  # In the new file, that number is some other line's.
    if source and source.in_repository:
        return source
    sought = source if source and report.from_sources else in_docs
    return (sought and locate(sought)) or source or in_docs


def _lines(report: Report, *, verbose: bool) -> Iterator[Line]:
    """All that is tied to a place. What a reviewer must not miss comes first, since both formats have limits."""
    found = lines.explained(lines.sections(report, verbose=verbose), report, verbose=verbose, apart=True)
    for each in report.errors:
        yield Line(f"{each.path}: {each.error}", Location(each.file or each.path), role="error")
    yield from (line for title in lines.URGENT for line in found.pop(title, ()))
    if paths := report.docs and report.docs.leftovers:
        more, first = f"and {len(paths) - 1:,} more" if paths[1:] else "", Location(paths[0], in_repository=True)
        yield Line("left over from an earlier build", first, role="leftovers", about=more)
    yield from (line for title, section in found.items() if title != lines.MENDED for line in section)
    for cut in islice(outline.cuts(report), None if verbose else _MOST_OF_A_REVISION):
        saving = cost_words.amount(cut.figure, cost_words.vagueness_of_cuts(report.cost))
        yield cut._replace(text=f"{cut.text} would save {saving}", below=[cost_words.CUT_CAVEAT])


def of_report(report: Report, locate: Locate, fail_on: Collection[str], *, verbose: bool) -> Iterator[Annotation]:
    for line in _lines(report, verbose=verbose):
        kind, sentence, where = _kind(line), line.sentence(verbose=verbose), line.where
        if where.endswith(" (old)"):
            where = f"was at {where.removesuffix(' (old)')}"
        breaking = [lines.MAY_BREAK] if isinstance(line.item, Cause | Finding) and line.item.breaking else []
        message = sentence + words.aside(where, line.about), *breaking, *line.below
        yield Annotation(line, kind, _level(line, kind, fail_on), sentence, message, _place(line, report, locate))


def remarks(report: Report, *, verbose: bool) -> list[str]:
    """What has no place in the new revision: cost, debt, the docs' verdict, and the costliest headers."""
    most = None if verbose else _MOST_OF_A_REVISION
    mended = (f"mended: {each.text}" for each in report.fixed[:most])
    costs = ((each, cost_words.amount(each.cost, cost_words.vagueness(report.cost))) for each in report.headers[:most])
    headers = (f"{each.header.text} costs {cost} in {plural(each.sources, 'source')}" for each, cost in costs)
    leftovers = headline.notes(report, "leftover") if verbose else []
    return [*headline.standing(report, verbose=verbose), *mended, *headers, *leftovers]
