"""A report's lists as titled blocks of lines, which the text and the Markdown format print."""

from collections import Counter
from typing import NamedTuple

from mapdiff.render import cost_words, effects, map_words, outline, words
from mapdiff.render.outline import Entry, Section
from mapdiff.report import Report
from mapdiff.report.basics import plural
from mapdiff.report.changes import Cause, Finding


class Line(NamedTuple):
    text: str
    where: str = ""
    entry: Entry | None = None
    """Set where the line tells of one."""
    about: str = ""
    below: tuple[str, ...] = ()
    figure: int | None = None
    """What the list is ranked by. It stands before the text."""

    @property
    def values(self) -> tuple[str, str] | None:
        return self.entry and words.values(self.entry.item)


class Block(NamedTuple):
    title: str
    lines: tuple[Line, ...]


def _line(entry: Entry, report: Report, *, verbose: bool) -> Line:
    item, about = entry.item, words.about(entry.item)
    if report.single and isinstance(item, Cause | Finding):
        about = map_words.area(item.place.id, item.place.line, item.change) or about
    below = effects.consequences(item, report, verbose=verbose)
    return Line(words.title(entry), words.where(entry), entry, about, tuple(below))


def of_section(section: Section, report: Report, *, verbose: bool = False) -> Block:
    return Block(section.title, tuple(_line(entry, report, verbose=verbose) for entry in section.entries))


def of_change(report: Report, *, verbose: bool) -> list[Block]:
    """All that a report of a change lists. No block is empty."""
    found = [of_section(each, report, verbose=verbose) for each in outline.sections(report)]
    if verbose and report.docs and report.docs.leftovers:
        found.append(Block("Leftovers", tuple(Line(f"leftover: {path}") for path in report.docs.leftovers)))
    return found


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


def _ranked_by_cost(report: Report) -> list[Block]:
    """The headers and the cuts as tables, whose titles say what the figures are."""
    lines = f"lines, {cost_words.vagueness(report.cost)}".rstrip(", ")
    saved = f"lines, {cost_words.vagueness_of_cuts(report.cost)}".rstrip(", ")
    costs = (
        Line(f"{each.header.text}, in {plural(each.sources, 'source')}", figure=each.cost) for each in report.headers
    )
    savings = (
        Line(cost_words.include_of(each), words.path_and_line(each.location), figure=each.cost)
        for each in cost_words.best_cuts(report)
    )
    return [Block(f"Costliest headers, in {lines}", tuple(costs)), Block(f"Best cuts, in {saved}", tuple(savings))]


def of_revision(report: Report, *, verbose: bool) -> list[Block]:
    """All that a report of one revision lists. No block is empty."""
    found = []
    for block in of_change(report, verbose=verbose):
        found += _by_rule(block, verbose=verbose) if block.title == outline.VIOLATIONS else [block]
    return [block for block in (*found, *_ranked_by_cost(report)) if block.lines]
