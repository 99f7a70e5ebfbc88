"""The lists of a report that are no changes: excused and mended violations, stale docs, and one revision's state."""

from collections import Counter
from typing import NamedTuple

from mapdiff.render import cost, words
from mapdiff.report import Report
from mapdiff.report.basics import plural
from mapdiff.report.docs import StaleFile
from mapdiff.report.impact import Cycle, Violation

EXCUSED, MENDED = "Excused, since this change also edits the config", "Mended violations"


class Line(NamedTuple):
    sign: str
    text: str
    where: str = ""
    figure: int | None = None
    """What the list is ranked by. It stands before the text."""


class Block(NamedTuple):
    title: str
    lines: tuple[Line, ...]


def line_of(item: Violation | Cycle) -> Line:
    return Line(words.sign(item), words.sentence(item), words.where(item))


def excused(report: Report) -> Block:
    lines = (line._replace(text=f"excused: {line.text}") for line in map(line_of, report.excused))
    return Block(EXCUSED, tuple(lines))


def mended(report: Report) -> Block:
    return Block(MENDED, tuple(Line("-", f"mended: {each.text}") for each in report.fixed))


def stale_text(file: StaleFile) -> str:
    return f"stale docs: {file.path} {file.text}"


def stale(report: Report) -> Block:
    files = report.docs.stale if report.docs else ()
    lines = (Line("!", stale_text(each), f"{each.path}:{each.line}" if each.line else "") for each in files)
    return Block("Stale docs", tuple(lines))


def leftovers(report: Report) -> Block:
    return Block(
        "Leftovers", tuple(Line("", f"leftover: {path}") for path in (report.docs.leftovers if report.docs else ()))
    )


def beside_changes(report: Report, *, verbose: bool = False) -> list[Block]:
    """What a report of a change lists besides its sections. No block is empty."""
    found = [excused(report), mended(report), stale(report), *([leftovers(report)] if verbose else [])]
    return [block for block in found if block.lines]


def _by_rule(report: Report, *, verbose: bool) -> list[Block]:
    """A block for each broken rule. Without `verbose`, their counts and then one violation of each rule in turn."""
    rules: dict[str, list[Line]] = {}
    for each in report.violations:
        rules.setdefault(each.rule, []).append(line_of(each))
    if verbose or len(rules) < 2:
        return [Block(f'Violations of "{rule}"', tuple(lines)) for rule, lines in rules.items()]
    counts = Counter({rule: len(lines) for rule, lines in rules.items()})
    in_turn = sorted((pair for lines in rules.values() for pair in enumerate(lines)), key=lambda pair: pair[0])
    title = "Violations by rule: " + ", ".join(f'"{rule}" {count:,}' for rule, count in counts.most_common())
    return [Block(title, tuple(line for _, line in in_turn))]


def _ranked_by_cost(report: Report) -> list[Block]:
    """The headers and the cuts as tables, whose titles say what the figures are."""
    lines = "lines" if cost.is_exact(report) else "lines, at least"
    costs = (
        Line("", f"{each.header.text}, in {plural(each.sources, 'source')}", "", each.cost) for each in report.headers
    )
    savings = (
        Line("", cost.include_of(each), words.path_and_line(each.location), each.cost)
        for each in cost.best_cuts(report)
    )
    return [Block(f"Costliest headers, in {lines}", tuple(costs)), Block(f"Best cuts, in {lines}", tuple(savings))]


def of_revision(report: Report, *, verbose: bool) -> list[Block]:
    """All that a report of one revision lists. No block is empty."""
    cycles = Block("Cycles", tuple(line_of(each)._replace(sign="") for each in report.cycles))
    found = [*_by_rule(report, verbose=verbose), cycles, *_ranked_by_cost(report)]
    return [block for block in found if block.lines]
