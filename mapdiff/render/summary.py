"""A report on one screen: the opening of a long one, or the whole of one revision's."""

from collections import Counter
from collections.abc import Sequence

from mapdiff.render import blocks, cost_words, effects, headline, outline, words
from mapdiff.render.blocks import Block, Line
from mapdiff.report import Report
from mapdiff.report.basics import plural
from mapdiff.report.changes import Cause, Finding

_MOST_LINES = 25
_ROWS = 21
"""With the verdict and the title of the counts, this leaves two lines for notes."""
_SCREEN = 23
"""A terminal of 24 rows shows this many above its prompt."""
_MOST_OF_ONE_LIST = 5
_COST, _REACH = "Greatest changes in cost", "Greatest changes in reach"


def _is_likely(item: outline.Item) -> bool:
    return item.certainty == "likely" if isinstance(item, Cause) else isinstance(item, Finding) and not item.proved


def counts(entries: Sequence[outline.Entry]) -> str:
    """As in `9 includes added, 2 removed; 1 file renamed`."""
    kinds = Counter(words.kind_of(each.item) for each in entries if isinstance(each.item, Cause | Finding))
    by_noun: dict[str, list[tuple[int, str]]] = {noun: [] for (noun, _), _ in kinds.most_common()}
    for (noun, happened), count in sorted(kinds.items()):
        by_noun[noun].append((count, happened))
    text = "; ".join(words.tally(counted, noun) for noun, counted in by_noun.items())
    likely = sum(_is_likely(each.item) for each in entries)
    return f"{text} ({likely:,} of the {len(entries):,} only likely)" if likely else text


def _without_details(found: Sequence[Block]) -> list[Block]:
    """The blocks that are not empty, with one row for each line."""
    return [Block(title, tuple(line._replace(below=()) for line in lines)) for title, lines in found if lines]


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
    lines = (Line(f"{each.text}: {cost_words.weight(each, report.cost)}") for each in weighed)
    return Block(_COST, tuple(lines))


def _widest(report: Report) -> Block:
    named = (each for each in report.reach if each.header.name)  # An unnamed one means nothing without its includer.
    lines = (Line(sentence) for sentence in effects.reach_by_count(named))
    return Block(_REACH, tuple(lines))


def of_change(report: Report, *, alone: bool) -> list[Block]:
    """What follows the verdict and its `standing`. Only a summary that stands `alone` repeats what is urgent."""
    sections = outline.sections(report)
    counted = [Line(f"{each.title}: {counts(each.entries)}") for each in sections if each.entries[0].role == "change"]
    listed = (each for each in sections if alone and (each.entries[0].role != "change" or each.title in outline.URGENT))
    found = _without_details(
        [*(blocks.of_section(each, report) for each in listed), _heaviest(report), _widest(report)]
    )
    rows = _ROWS - len(counted) - len(headline.standing(report))
    return ([Block("Changes", tuple(counted))] if counted else []) + _shared_out(found, rows, _MOST_OF_ONE_LIST)


def _within(room: int, remarks: Sequence[str], whole: str) -> list[str]:
    if len(remarks) <= room:
        return list(remarks)
    kept = max(room - 1, 0)
    return [*remarks[:kept], f"note: {whole} has {plural(len(remarks) - kept, 'more note')}"]


def on_one_screen(report: Report, remarks: Sequence[str], *, verbose: bool) -> tuple[list[Block], list[str]]:
    """What follows the verdict and its `standing`: the lists, and as many of the remarks as there is room for."""
    if report.at:
        return _of_revision(report, remarks, verbose=verbose)
    found = of_change(report, alone=True)
    used = 1 + len(headline.standing(report)) + sum(1 + len(block.lines) for block in found)
    return found, _within(_MOST_LINES - used, remarks, "the full report")


def _of_revision(report: Report, remarks: Sequence[str], *, verbose: bool) -> tuple[list[Block], list[str]]:
    if report.chains and not verbose:  # The answer to --why takes the place of the lists on cost.
        report = report._replace(headers=(), cuts=())
    whole = blocks.of_revision(report, verbose=verbose)
    caveat = [cost_words.CUT_CAVEAT] if report.cuts else []
    if verbose:
        return whole, [*caveat, *remarks]
    whole = _without_details(whole)
    closing = [*caveat, *_within(3, remarks, "the report with --verbose")]
    rows = _SCREEN - 1 - len(headline.standing(report)) - len(closing)
    if _shared_out(whole, rows, rows) == whole:
        return whole, closing
    return _shared_out(whole, rows - 1, rows), [*closing, "With --verbose, every list is whole."]
