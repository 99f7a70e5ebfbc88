"""The lists of a report that are no changes: excused and mended violations, stale docs, and one revision's state."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from mapdiff.render import cost, words
from mapdiff.report import Report
from mapdiff.report.docs import StaleFile
from mapdiff.report.impact import Cycle, Violation

EXCUSED, MENDED = "Excused, since this change also edits the config", "Mended violations"


class Line(NamedTuple):
    sign: str
    text: str
    where: str = ""


class Block(NamedTuple):
    title: str
    lines: tuple[Line, ...]


def shortened(block: Block, most: int) -> Block:
    """Its first lines, under a title that says how many there are."""
    cut = f" ({most} of {len(block.lines):,})" * (len(block.lines) > most)
    return Block(block.title + cut, block.lines[:most])


def shared_out(blocks: Sequence[Block], rows: int) -> list[Block]:
    """The blocks, cut to so many rows with their titles. Each keeps a line; a short one leaves room to others."""
    counts, spare = [1] * len(blocks), rows - 2 * len(blocks)
    for wanted in range(2, rows):
        for at, block in enumerate(blocks):
            if spare > 0 and len(block.lines) >= wanted:
                counts[at], spare = wanted, spare - 1
    return [shortened(block, count) for block, count in zip(blocks, counts, strict=True)]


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
    title = "Violations: " + ", ".join(f'{count:,} of "{rule}"' for rule, count in counts.most_common())
    return [Block(title, tuple(line for _, line in in_turn))]


def headers(report: Report) -> Block:
    exact = cost.is_exact(report)
    return Block("Costliest headers", tuple(Line("", cost.header(each, exact=exact)) for each in report.headers))


def cuts(report: Report) -> Block:
    exact = cost.is_exact(report)
    lines = (Line("", cost.cut(each, exact=exact), words.path_and_line(each.location)) for each in report.cuts)
    return Block("Best cuts", tuple(lines))


def of_revision(report: Report, *, verbose: bool) -> list[Block]:
    """All that a report of one revision lists. No block is empty."""
    cycles = Block("Cycles", tuple(line_of(each)._replace(sign="") for each in report.cycles))
    found = [*_by_rule(report, verbose=verbose), cycles, headers(report), cuts(report)]
    return [block for block in found if block.lines]
