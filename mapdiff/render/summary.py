"""The few lines that open a long report: counts, violations, cycles and the greatest changes in reach."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from mapdiff.render import outline, words
from mapdiff.report import Report
from mapdiff.report.basics import plural
from mapdiff.report.changes import Cause, Finding

_MOST_LINES = 25
# With their titles, the four lines of counts and the verdict, these leave two lines for notes.
_MOST_VIOLATIONS, _MOST_CYCLES, _MOST_REACH = 5, 4, 5
_ASPECTS = {"signature": "signature", "access": "access level", "description": "description"}


class Line(NamedTuple):
    sign: str
    text: str
    where: str = ""


class Block(NamedTuple):
    title: str
    lines: tuple[Line, ...]


def _kind(change: Cause | Finding) -> tuple[str, str]:
    """What to count it as: a noun, and what happened."""
    if isinstance(change, Cause):
        return words.what_changed(change), change.change
    if change.aspect in _ASPECTS:
        return _ASPECTS[change.aspect], "changed"
    if change.aspect == "renamed":
        return change.noun, "renamed"
    return "item" if change.noun == "node" else change.noun, change.change


def _is_likely(item: outline.Item) -> bool:
    return item.certainty == "likely" if isinstance(item, Cause) else isinstance(item, Finding) and not item.proved


def _counts(section: outline.Section) -> str:
    """As in `9 includes added, 2 removed; 1 file renamed`."""
    kinds = Counter(_kind(item) for item, _, _ in section.entries if isinstance(item, Cause | Finding))
    by_noun: dict[str, list[tuple[int, str]]] = {noun: [] for (noun, _), _ in kinds.most_common()}
    for (noun, happened), count in sorted(kinds.items()):
        by_noun[noun].append((count, happened))
    text = "; ".join(words.tally(counts, noun) for noun, counts in by_noun.items())
    likely = sum(_is_likely(item) for item, _, _ in section.entries)
    return f"{text} ({likely:,} of these only likely)" if likely else text


def _block(title: str, lines: Sequence[Line], most: int) -> Block:
    cut = f" ({most} of {len(lines):,})" * (len(lines) > most)
    return Block(title + cut, tuple(lines[:most]))


def blocks(report: Report) -> list[Block]:
    """What follows the verdict. No block is empty."""
    counts, found = [], []
    for section in outline.sections(report):
        if most := {outline.VIOLATIONS: _MOST_VIOLATIONS, outline.CYCLES: _MOST_CYCLES}.get(section.title):
            lines = [Line(words.sign(item), item.text, words.where(item)) for item, _, _ in section.entries]
            found.append(_block(section.title, lines, most))
        else:
            counts.append(Line("", f"{section.title}: {_counts(section)}"))
    named = (each for each in report.reach if each.header.name)  # An unnamed one means nothing without its includer.
    reach = [Line("", sentence) for sentence in words.reach_by_count(named)]
    found = [Block("Changes", tuple(counts)), *found, Block("Greatest changes in reach", tuple(reach[:_MOST_REACH]))]
    return [block for block in found if block.lines]


def remarks_beside_summary(report: Report, found: list[str]) -> list[str]:
    """As many of these warnings and notes as a summary that stands alone has room for."""
    room = _MOST_LINES - 1 - sum(1 + len(block.lines) for block in blocks(report))
    if len(found) <= room:
        return found
    return [*found[: room - 1], f"note: the full report has {plural(len(found) - room + 1, 'more note')}"]
