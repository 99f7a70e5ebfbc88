"""A report's lists as titled blocks of lines, which each format for people prints."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from mapdiff.render import cost_words, effects, map_words, outline, words
from mapdiff.render.outline import ReportEntry, Section
from mapdiff.report import Report
from mapdiff.report.basics import first_few, plural
from mapdiff.report.changes import Cause, Finding

_MOST_LINES = {outline.INCLUDES: 30, outline.INTERNAL: 100, outline.CALLS: 100}
"""Without `verbose`, these sections end after so many lines. The includes of the greatest effect come first."""


class Line(NamedTuple):
    text: str
    where: str = ""
    entry: ReportEntry | None = None
    """Set where the line tells of one."""
    about: str = ""
    below: tuple[str, ...] = ()
    figure: int | None = None
    """What the list is ranked by. It stands before the text, unless the line is an entry's."""

    @property
    def values(self) -> tuple[str, str] | None:
        return self.entry and words.values(self.entry.item)


class Block(NamedTuple):
    title: str
    lines: tuple[Line, ...]
    total: int = 0
    """How many entries its section has."""


def _usual_tag(report: Report) -> str:
    """How most changes stand to the sources, if that is so common that the headline alone should say it."""
    counts = Counter(each.in_source for each in report.changes if each.in_source in ("now", "earlier"))
    return next((words.IN_SOURCE[str(tag)] for tag, count in counts.most_common(1) if count > words.FEW), "")


def _line(entry: ReportEntry, report: Report, usual_tag: str = "", *, verbose: bool = False) -> Line:
    item, about = entry.item, words.about(entry.item, but=usual_tag)
    if report.single and isinstance(item, Cause | Finding):
        about = map_words.area(item.place.id, item.place.line, item.change) or about
    below = effects.consequences(item, report, verbose=verbose)
    return Line(words.title(entry), words.where(entry), entry, about, tuple(below))


def _without_repeats(lines: Iterable[Line]) -> Iterator[Line]:
    """Many texts in which the same words were replaced are one line, with the names of the others below it."""
    from mapdiff.report.difference import pieces

    alike: dict[object, list[Line]] = {}
    for line in lines:
        edit = line.values and frozenset((text.casefold(), how) for text, how in pieces(*line.values) if how)
        alike.setdefault(edit or line, []).append(line)
    for first, *others in alike.values():
        if len(others) < words.FEW:
            yield from (first, *others)
        else:
            names = [outline.subject(each.entry.item) for each in others if each.entry]
            yield first._replace(below=(*first.below, f"the same edit in {first_few(names, 2)}"))


def of_sections(sections: Sequence[Section], report: Report, *, verbose: bool = False) -> Iterator[Block]:
    usual_tag = "" if verbose else _usual_tag(report)
    for title, entries in sections:
        most = None if verbose or len(sections) == 1 else _MOST_LINES.get(title)
        lines = [_line(entry, report, usual_tag, verbose=verbose) for entry in entries[:most]]
        if rest := len(entries) - len(lines):
            lines.append(Line(f"and {rest:,} more, which --verbose lists"))
        is_folded = title == outline.TEXT and not verbose
        yield Block(title, tuple(_without_repeats(lines) if is_folded else lines), len(entries))


def _by_rule(violations: Block, *, verbose: bool) -> list[Block]:
    """A block for each broken rule. Without `verbose`, their counts and then one violation of each rule in turn."""
    rules: dict[str, list[Line]] = {}
    for line in violations.lines:
        rules.setdefault(line.entry.group if line.entry else "", []).append(line)
    if verbose or len(rules) < 2:
        return [Block(f'Violations of "{rule}"', tuple(lines)) for rule, lines in rules.items()]
    counts = Counter({rule: len(lines) for rule, lines in rules.items()})
    in_turn = sorted((pair for lines in rules.values() for pair in enumerate(lines)), key=lambda pair: pair[0])
    title = "Violations by rule: " + ", ".join(f'"{rule}" {count:,}' for rule, count in counts.most_common())
    return [Block(title, tuple(line for _, line in in_turn))]


def problems(sections: Sequence[Section], report: Report, *, verbose: bool) -> Iterator[Block]:
    """The sections that hold no changes, such as violations and cycles. One revision's violations go by rule."""
    for block in of_sections([each for each in sections if not each.has_changes], report, verbose=verbose):
        yield from _by_rule(block, verbose=verbose) if report.at and block.title == outline.VIOLATIONS else [block]


def leftovers(report: Report) -> Block:
    paths = report.docs.leftovers if report.docs else ()
    return Block("Leftovers", tuple(Line(f"leftover: {path}") for path in paths), len(paths))


def by_cost(sections: Sequence[Section], report: Report) -> list[Block]:
    """The changed includes, or one revision's headers and cuts, each ranked by its lines."""
    weighed = [
        Line(item.text, entry=entry, about=cost_words.weight(item, report.cost), figure=outline.lines_weighed(item))
        for section in sections
        for entry in section.entries
        if isinstance(item := entry.item, Cause) and outline.lines_weighed(item)
    ]
    costs = (
        Line(f"{each.header.text}, in {plural(each.sources, 'source')}", figure=each.cost) for each in report.headers
    )
    savings = (
        Line(cost_words.include_of(each), words.path_and_line(each.location), figure=each.cost)
        for each in cost_words.best_cuts(report)
    )
    unit = f"lines, {cost_words.vagueness(report.cost)}".rstrip(", ")
    saved = f"lines, {cost_words.vagueness_of_cuts(report.cost)}".rstrip(", ")
    return [
        Block("Greatest changes in cost", tuple(sorted(weighed, key=lambda line: line.figure or 0, reverse=True))),
        Block(f"Costliest headers, in {unit}", tuple(costs)),
        Block(f"Best cuts, in {saved}", tuple(savings)),
    ]


def of_change(report: Report, *, verbose: bool) -> list[Block]:
    """All that a report of a change lists. No block is empty."""
    found = [*of_sections(outline.sections(report), report, verbose=verbose), *([leftovers(report)] if verbose else [])]
    return [block for block in found if block.lines]
