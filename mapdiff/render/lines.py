"""Words each thing that a report lists, and puts it into its section, in the order that every format follows."""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from mapdiff.grouping import collect
from mapdiff.render import effects, map_words, words
from mapdiff.report import Report
from mapdiff.report.basics import Location, plural
from mapdiff.report.changes import Cause, Finding
from mapdiff.report.difference import marked
from mapdiff.report.impact import Cycle, Violation

VIOLATIONS, EXCUSED = "Rule violations", "Excused, since this change also edits the config"
WARNINGS, STALE, BREAKING, CYCLES = "New Doxygen warnings", "Stale docs", "May break users' code", "Cycles"
INCLUDES, DECLARATIONS, TEXT, OTHER = "Includes", "Declarations", "Text", "Other changes"
MENDED, INTERNAL, CALLS = "Mended violations", "Private and internal", "Calls"
URGENT = EXCUSED, VIOLATIONS, WARNINGS, STALE, BREAKING
MINOR = INTERNAL, CALLS
"""A long report only counts these."""
_ORDER = *URGENT, CYCLES, INCLUDES, DECLARATIONS, TEXT, OTHER, MENDED, *MINOR

IN_SOURCE = {"now": "edited in the source", "earlier": "catching up with the source", "absent": "not in the source"}
MAY_BREAK = "This may break code that uses the project."
_DEPENDENCIES = {"includes": "include", "inherits": "base", "uses": "use", "calls": "call", "links": "link"}
_MOST_WITHOUT_SUMMARY = 20
_LONG_NAME = 100
"""Two names that are longer than this are hard to compare by eye."""
_BRIEF = "now has a brief description", "lost its brief description"
"""A map shows no more of a text than that."""


class Line(NamedTuple):
    """One thing that a report says, as plain text that each format must still escape."""

    text: str
    location: Location | None = None
    state: str = ""
    """What gives it its sign and colour: a key of `words.SIGNS`."""
    role: str = ""
    """`violation`, `excused`, `mended`, `warning`, `stale`, `cycle`, `change`, `error`, `leftovers` or `cut`."""
    item: Violation | Cycle | Cause | Finding | None = None
    change: int | None = None
    """The index in `Report.changes` of the item, or of the include that made a violation or a cycle."""
    group: str = ""
    """The file or class that was edited, or the rule that is broken."""
    values: tuple[str, str] | None = None
    """An old and a new text, whose difference follows `text`."""
    figure: int = 0
    """The lines of source by which it is ranked."""
    below: Sequence[str] = ()
    about: str = ""
    address: str = ""
    """In the HTML report."""

    @property
    def is_on_old_side(self) -> bool:
        return self.state == "mended" or (isinstance(self.item, Cause | Finding) and self.item.change == "removed")

    @property
    def where(self) -> str:
        """As in `src/a.h:3`, or `src/a.h:3 (old)` for a line that is gone."""
        is_gone = self.location and self.location.line and self.is_on_old_side
        return words.path_and_line(self.location, self.text) + (" (old)" if is_gone else "")

    def sentence(self, *, verbose: bool = False) -> str:
        """The text, with the difference of its values marked."""
        return f"{self.text}: {marked(*self.values, verbose=verbose)}" if self.values else self.text


Blocks = dict[str, list[Line]]
"""Lists of lines by their titles."""


def is_long(report: Report) -> bool:
    """Whether the report opens with a summary."""
    stale = report.docs.stale if report.docs else ()
    lists = report.causes, report.findings, report.violations, report.cycles, report.fixed, report.doxygen_warnings
    return sum(map(len, lists)) + len(stale) > _MOST_WITHOUT_SUMMARY


def is_text(item: object) -> bool:
    """Whether the item is a change to what the docs say."""
    return isinstance(item, Finding) and (item.aspect == "description" or item.what in ("page", "group"))


def subject(change: Cause | Finding) -> str:
    """The name of what a change edited."""
    ref = (change.source or change.target) if isinstance(change, Cause) else (change.new or change.old)
    return ref.text if ref else ""


def kind_of(change: Cause | Finding) -> tuple[str, str]:
    """What to count a change as: a noun such as `include` or `macro`, and what happened to it."""
    if isinstance(change, Cause):
        return _DEPENDENCIES.get(change.relation, "dependency") if change.source else change.noun, change.change
    if change.aspect == "description":
        old, new = change.values or ("old", "new")
        return "text", "changed" if old and new else "lost" if old else "added"
    if change.aspect in ("signature", "access"):
        return "signature" if change.aspect == "signature" else "access level", "changed"
    noun = change.what or ("item" if change.noun == "node" else change.noun)
    if change.aspect == "renamed":
        return noun, "renamed"
    is_condition = noun == "file" and change.change == "altered"  # An include gained or lost its `#if`.
    return "include" if is_condition else noun, change.change


def cycles(report: Report) -> list[Cycle]:
    """The cycles that no violation tells of, the new ones first."""
    told = {frozenset(each.path) for each in (*report.violations, *report.excused, *report.fixed) if each.cycle}
    untold = (each for each in report.cycles if frozenset(each.path) not in told)
    return sorted(untold, key=lambda each: each.change != "added")


def _title_and_values(finding: Finding) -> tuple[str, tuple[str, str] | None]:
    """Splits a finding's sentence into a title and the two texts whose difference is to be marked, if it has those."""
    old, new, values = finding.old, finding.new, finding.values
    likely = "" if finding.proved else " (likely)"
    if finding.aspect == "renamed" and old and new and min(len(old.text), len(new.text)) > _LONG_NAME:
        return f"a {finding.what or finding.noun} was renamed{likely}", (old.text, new.text)
    if finding.aspect == "signature" and new and values and all(values):  # Maps alone give only an anchor.
        return f"{new.name}{'()' if finding.noun == 'function' else ''} has a new signature{likely}", values
    if finding.aspect == "description" and values:
        name = f"{finding.what} {subject(finding)}" if finding.what in ("page", "group") else subject(finding)
        came, went = _BRIEF if finding.maps and not any(finding.pages) else ("is now documented", "lost its docs")
        happened = "has changed text" if all(values) else went if values[0] else came
        return f"{name} {happened}{likely}", values
    has_marks = "[-" in finding.text or "{+" in finding.text
    if values and has_marks and (title := finding.text.rpartition(f": {marked(*values)}")[0]):
        return title + likely, values
    return finding.text, None


def _of_change(at: int, change: Cause | Finding) -> Line:
    text, values = _title_and_values(change) if isinstance(change, Finding) else (change.text, None)
    state = change.change if not values or all(values) else "removed" if values[0] else "added"
    figure = change.weight.lines if isinstance(change, Cause) and change.weight else 0
    return Line(text, change.location, state, "change", change, at, change.group or subject(change), values, figure)


def _section_of(change: Cause | Finding) -> str:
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


def _rank(line: Line) -> tuple[int, int]:
    """Sorts the heaviest first, and among equals the widest."""
    return -line.figure, -effects.widest_reach(line.item) if isinstance(line.item, Cause) else 0


def _place_in_group(line: Line) -> tuple[int, int, str, int]:
    location = line.location or Location("")
    return *_rank(line), location.path, location.line or 0


def _grouped(lines: Iterable[Line], *, by_name: bool) -> list[Line]:
    """Puts each group's changes together. Unless `by_name`, the group with the greatest cost or reach comes first."""
    groups = collect((line.group, line) for line in sorted(lines, key=_rank))
    names = sorted(groups, key=str.casefold) if by_name else groups
    return [line for name in names for line in sorted(groups[name], key=_place_in_group)]


def _of_chain(item: Violation | Cycle, role: str, *, verbose: bool) -> Line:
    """Names the includes behind a budget or a cycle of folders. The sentence of any other already has them."""
    if isinstance(item, Cycle):
        prefix, rule, state = "", "", "cycle" if item.change == "added" else "mended"
    else:
        prefix = f"{role}: " if role != "violation" else "" if item.level == "error" else "warning: "
        rule, state = item.rule, "warning" if prefix and role != "mended" else role
    is_unnamed = not item.path or (isinstance(item, Cycle) and item.relation == "depends")
    below = [effects.include_and_place(each) for each in item.includes if is_unnamed]
    if len(below) > words.FEW and not verbose:
        below[words.FEW - 1 :] = [f"and {len(below) - words.FEW + 1:,} more"]
    return Line(prefix + item.text, item.location, state, role, item, item.cause, rule, below=below)


def sections(report: Report, *, verbose: bool = False) -> Blocks:
    """Everything that the report lists, once. No section is empty."""
    changes = collect((_section_of(each), _of_change(at, each)) for at, each in enumerate(report.changes))
    found = {title: _grouped(lines, by_name=title not in (INCLUDES, OTHER)) for title, lines in changes.items()}
    for title, role, items in (
        (VIOLATIONS, "violation", sorted(report.violations, key=lambda each: each.level != "error")),
        (EXCUSED, "excused", report.excused),
        (MENDED, "mended", report.fixed),
        (CYCLES, "cycle", cycles(report)),
    ):
        found[title] = [_of_chain(each, role, verbose=verbose) for each in items]
    found[WARNINGS] = [Line(f"Doxygen: {text}", at, "warning", "warning") for text, at in report.doxygen_warnings]
    found[STALE] = [
        Line(f"stale docs: {path} {text}", Location(path, line, in_repository=True), "warning", "stale")
        for path, text, line in (report.docs.stale if report.docs else ())
    ]
    return {title: found[title] for title in _ORDER if found.get(title)}


def explained(found: Blocks, report: Report, *, verbose: bool = False, apart: bool = False) -> Blocks:
    """Adds what goes beside and below each change. Unless they are read `apart`, a tag that many share is left out."""
    tags = Counter(each.in_source for each in report.changes if each.in_source in ("now", "earlier"))
    usual = next((tag for tag, count in tags.most_common(1) if count > words.FEW and not (verbose or apart)), None)
    long = is_long(report)

    def explain(line: Line) -> Line:
        if not isinstance(item := line.item, Cause | Finding):
            return line
        # A text is best read on its page, which is also named where no line of source is known.
        page = (item.pages[1] or item.pages[0]) if is_text(item) or not item.location else None
        shown_in = page.partition("#")[0] if page else plural(len(item.maps), "map") if item.maps else ""
        tag = IN_SOURCE[item.in_source] if item.in_source and item.in_source != usual else ""
        area = map_words.area(item.place.id, item.place.line, item.change) if report.single and not apart else ""
        below = effects.in_full(item, report.cost) if verbose else effects.in_short(item, report.cost, is_long=long)
        return line._replace(below=below, about=area or words.joined(shown_in, tag))

    return {title: list(map(explain, section)) for title, section in found.items()}
