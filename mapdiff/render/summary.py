"""A report on one screen: the opening of a long one, or the whole of one revision's."""

from collections import Counter
from collections.abc import Sequence

from mapdiff.render import cost, effects, lists, outline, verdict, words
from mapdiff.render.lists import Block, Line
from mapdiff.report import Report
from mapdiff.report.basics import plural
from mapdiff.report.changes import Cause, Finding

_MOST_LINES = 25
_ROWS_FOR_LISTS = 17
"""With the verdict and five lines of counts, this leaves two lines for notes."""
_SCREEN = 23
"""A terminal of 24 rows shows this many above its prompt."""
_MOST_OF_ONE_LIST = 5
_COST, _REACH = "Greatest changes in cost", "Greatest changes in reach"
_ASPECTS = {"signature": "signature", "access": "access level", "description": "description"}


def _kind(change: Cause | Finding) -> tuple[str, str]:
    """What to count it as: a noun, and what happened."""
    if isinstance(change, Cause):
        return words.what_changed(change), change.change
    if change.aspect in _ASPECTS:
        return _ASPECTS[change.aspect], "changed"
    if change.aspect == "renamed":
        return change.noun, "renamed"
    if change.noun == "file" and change.change == "altered":  # An include gained or lost its condition.
        return "include", "altered"
    return "item" if change.noun == "node" else change.noun, change.change


def _is_likely(item: outline.Item) -> bool:
    return item.certainty == "likely" if isinstance(item, Cause) else isinstance(item, Finding) and not item.proved


def counts(section: outline.Section) -> str:
    """As in `9 includes added, 2 removed; 1 file renamed`."""
    kinds = Counter(_kind(item) for item, _, _ in section.entries if isinstance(item, Cause | Finding))
    by_noun: dict[str, list[tuple[int, str]]] = {noun: [] for (noun, _), _ in kinds.most_common()}
    for (noun, happened), count in sorted(kinds.items()):
        by_noun[noun].append((count, happened))
    text = "; ".join(words.tally(counted, noun) for noun, counted in by_noun.items())
    likely = sum(_is_likely(item) for item, _, _ in section.entries)
    return f"{text} ({likely:,} of the {len(section.entries):,} only likely)" if likely else text


def _shortened(block: Block, most: int) -> Block:
    """Its first lines. The title says of how many, unless it promises only the greatest."""
    is_cut = len(block.lines) > most and block.title not in (_COST, _REACH)
    return Block(f"{block.title} ({most} of {len(block.lines):,})" if is_cut else block.title, block.lines[:most])


def _shared_out(found: Sequence[Block], rows: int, most: int) -> list[Block]:
    """The blocks, cut to so many rows with their titles. Each keeps a line; a short one leaves room to others."""
    kept, spare = [1] * len(found), rows - 2 * len(found)
    for wanted in range(2, most + 1):
        for at, block in enumerate(found):
            if spare > 0 and len(block.lines) >= wanted:
                kept[at], spare = wanted, spare - 1
    return [_shortened(block, count) for block, count in zip(found, kept, strict=True)]


def _heaviest(report: Report) -> Block:
    weighed = sorted(filter(outline.lines_weighed, report.causes), key=outline.lines_weighed, reverse=True)
    lines = (Line(words.sign(each), f"{each.text}: {cost.weight(each, report.cost)}") for each in weighed)
    return Block(_COST, tuple(lines))


def _widest(report: Report) -> Block:
    named = (each for each in report.reach if each.header.name)  # An unnamed one means nothing without its includer.
    lines = (Line("", sentence) for sentence in effects.reach_by_count(named))
    return Block(_REACH, tuple(lines))


def blocks(report: Report) -> list[Block]:
    """What follows the verdict of a change and its `standing`. No block is empty."""
    sections = [each for each in outline.sections(report) if each.title not in (outline.VIOLATIONS, outline.CYCLES)]
    changes = Block("Changes", tuple(Line("", f"{each.title}: {counts(each)}") for each in sections))
    found = [
        Block(outline.VIOLATIONS, tuple(map(lists.line_of, outline.violations(report)))),
        *lists.beside_changes(report),
        Block(outline.CYCLES, tuple(map(lists.line_of, outline.cycles(report)))),
        _heaviest(report),
        _widest(report),
    ]
    found = [block for block in found if block.lines]
    rows = _ROWS_FOR_LISTS - len(verdict.standing(report))
    return ([changes] if sections else []) + _shared_out(found, rows, _MOST_OF_ONE_LIST)


def _within(room: int, remarks: Sequence[str], whole: str) -> list[str]:
    if len(remarks) <= room:
        return list(remarks)
    kept = max(room - 1, 0)
    return [*remarks[:kept], f"note: {whole} has {plural(len(remarks) - kept, 'more note')}"]


def on_one_screen(report: Report, remarks: Sequence[str], *, verbose: bool) -> tuple[list[Block], list[str]]:
    """What follows the verdict and its `standing`: the lists, and as many of the remarks as there is room for."""
    if report.at:
        return _of_revision(report, remarks, verbose=verbose)
    found = blocks(report)
    used = 1 + len(verdict.standing(report)) + sum(1 + len(block.lines) for block in found)
    return found, _within(_MOST_LINES - used, remarks, "the full report")


def _of_revision(report: Report, remarks: Sequence[str], *, verbose: bool) -> tuple[list[Block], list[str]]:
    if report.chains and not verbose:  # The answer to --why takes the place of the lists on cost.
        report = report._replace(headers=(), cuts=())
    whole = lists.of_revision(report, verbose=verbose)
    caveat = [cost.CUT_CAVEAT] if report.cuts else []
    if verbose:
        return whole, [*caveat, *remarks]
    closing = [*caveat, *_within(3, remarks, "the report with --verbose")]
    rows = _SCREEN - 1 - len(verdict.standing(report)) - len(closing)
    if _shared_out(whole, rows, rows) == whole:
        return whole, closing
    return _shared_out(whole, rows - 1, rows), [*closing, "With --verbose, every list is whole."]
