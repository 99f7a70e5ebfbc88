"""A report in a few lines: the opening of a long one, and the one screen of `--summary` and `--at`."""

from collections import Counter
from collections.abc import Sequence

from mapdiff.render import blocks, cost_words, effects, headline, outline, words
from mapdiff.render.blocks import Block, Line
from mapdiff.render.outline import Section
from mapdiff.report import Report
from mapdiff.report.basics import plural
from mapdiff.report.changes import Cause, Finding

_SCREEN = 23
"""A terminal of 24 rows shows this many above its prompt."""
_MOST_NOUNS = 3
_MOST_OF_THE_GREATEST = 3
_MOST_REMARKS = 2


def _is_likely(item: outline.Item) -> bool:
    return item.certainty == "likely" if isinstance(item, Cause) else isinstance(item, Finding) and not item.proved


def counts(entries: Sequence[outline.ReportEntry]) -> str:
    """As in `9 includes added, 2 removed; 1 file renamed`, or for many kinds of thing `9 added, 3 altered`."""
    kinds = Counter(words.kind_of(each.item) for each in entries if isinstance(each.item, Cause | Finding))
    by_noun: dict[str, list[tuple[int, str]]] = {noun: [] for (noun, _), _ in kinds.most_common()}
    for (noun, happened), count in sorted(kinds.items()):
        by_noun[noun].append((count, happened))
    text = "; ".join(words.tally(counted, noun) for noun, counted in by_noun.items())
    if len(by_noun) > _MOST_NOUNS:
        text = ", ".join(f"{count:,} {state}" for state, count in sorted(Counter(map(words.state, entries)).items()))
    likely = sum(_is_likely(each.item) for each in entries)
    return f"{text} ({likely:,} of the {len(entries):,} only likely)" if likely else text


def _counted(sections: Sequence[Section]) -> Block:
    lines = (Line(f"{each.title}: {counts(each.entries)}") for each in sections if each.has_changes)
    return Block("Changes", tuple(lines))


def _widest(report: Report) -> Block:
    """An unnamed header means nothing without its includer, and a single file is the edited one."""
    wide = (each for each in report.reach if each.header.name and max(each.gained, each.lost, *each.always) > 1)
    return Block("Greatest changes in reach", tuple(map(Line, effects.reach_by_count(wide))))


def opening(report: Report) -> list[Block]:
    """What stands between the headline of a long report and its lists."""
    sections = outline.sections(report)
    ranked = *blocks.by_cost(sections, report), _widest(report)
    found = _counted(sections), *(each._replace(lines=each.lines[:_MOST_OF_THE_GREATEST]) for each in ranked)
    return [block for block in found if block.lines]


def _shared_out(found: Sequence[Block], rows: int) -> list[Block]:
    """The blocks, cut to so many rows with their titles. Each keeps a line; a short one leaves room to others."""
    kept, spare = [1] * len(found), rows - 2 * len(found)
    for wanted in range(2, rows):
        for at, block in enumerate(found):
            if spare > 0 and len(block.lines) >= wanted:
                kept[at], spare = wanted, spare - 1
    return [
        Block(title + words.aside(f"{count} of {len(lines):,}" if count < len(lines) else ""), lines[:count])
        for (title, lines, _), count in zip(found, kept, strict=True)
    ]


def on_one_screen(report: Report, remarks: Sequence[str], *, verbose: bool) -> tuple[list[Block], list[str]]:
    """The lists that follow the headline and its `standing`, and the lines that close them. `verbose` cuts nothing."""
    if report.chains and not verbose:  # The answer to --why takes the place of the lists on cost.
        report = report._replace(headers=(), cuts=())
    sections = outline.sections(report)
    counted = [block for block in [_counted(sections)] if block.lines]
    listed = [
        *blocks.problems(sections, report, verbose=verbose),
        *blocks.of_sections([each for each in sections if each.title == outline.BREAKING], report),
        *([blocks.leftovers(report)] if verbose else []),
        *blocks.by_cost(sections, report),
        _widest(report),
    ]
    caveat = [cost_words.CUT_CAVEAT] if report.cuts else []
    if verbose:
        return [block for block in (*counted, *listed) if block.lines], [*caveat, *remarks]
    whole = [Block(title, tuple(line._replace(below=()) for line in lines)) for title, lines, _ in listed if lines]
    closing, untold = [*caveat, *remarks[:_MOST_REMARKS]], len(remarks[_MOST_REMARKS:])
    # The headline and the last line take a row each.
    used = 2 + len(headline.standing(report)) + sum(1 + len(block.lines) for block in counted) + len(closing)
    kept = _shared_out(whole, _SCREEN - used)
    if untold or kept != whole:
        notes = f", and there {'is' if untold == 1 else 'are'} {plural(untold, 'more note')}" if untold else ""
        closing.append(f"With --verbose, every list is whole{notes}.")
    return [*counted, *kept], closing
