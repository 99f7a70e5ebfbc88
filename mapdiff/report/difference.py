"""Finds the words that differ between two signatures or texts."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import Literal, NamedTuple

from mapdiff.report.basics import plural

_SENTENCE = r"(?s).+?(?:[.!?:](?=\s)|\Z)"
_WORD = r"\s*(?:\w+|\S)"
_MOST_PAIRS = 4_000_000
"""Comparing can take time for each pair of an old and a new part. Beyond this, a passage is replaced as a whole."""
_TRIFLE = 5
"""Shared text no longer than this, such as `::` or ` the`, does not part two differences."""
_SHORT = 100
"""Of texts no longer than this, nothing is cut."""
_CONTEXT = 30
"""How many unchanged characters stay on each side of a difference."""
_LONGEST_CHANGE = 160
_MOST_CHANGES = 3
_MARKS = {"": "{}", "removed": "[-{}-]", "added": "{{+{}+}}"}

_Run = tuple[str, str]
"""A stretch of the old text, and what stands for it in the new one."""


class Piece(NamedTuple):
    text: str
    change: Literal["", "removed", "added"] = ""
    """Empty for text that both sides have."""


def _runs(old: str, new: str, cuts: Sequence[str]) -> Iterator[_Run]:
    """Cuts both texts into runs that are equal and runs that are not. Each pattern cuts finer than the one before."""
    if old == new or not cuts:
        yield old, new
        return
    old_parts, new_parts = re.findall(cuts[0], old), re.findall(cuts[0], new)
    if len(old_parts) * len(new_parts) > _MOST_PAIRS and len(cuts) == 1:
        yield old, new
        return
    from difflib import SequenceMatcher  # One pair of maps seldom needs it, and must start quickly.

    for _, old_start, old_end, new_start, new_end in SequenceMatcher(None, old_parts, new_parts).get_opcodes():
        yield from _runs("".join(old_parts[old_start:old_end]), "".join(new_parts[new_start:new_end]), cuts[1:])


def _joined(runs: Sequence[_Run]) -> Iterator[_Run]:
    """Joins neighbouring runs of one sort, and differences that only a trifle parts."""

    def differs(at: int) -> bool:
        old, new = runs[at]
        is_between = 0 < at < len(runs) - 1 and all(one != other for one, other in (runs[at - 1], runs[at + 1]))
        return old != new or (is_between and len(old) <= _TRIFLE and "," not in old)

    for _, places in groupby(range(len(runs)), differs):
        olds, news = zip(*(runs[at] for at in places), strict=True)
        yield "".join(olds), "".join(news)


def _pieces_of(old: str, new: str) -> list[Piece]:
    """Gives the pieces of one run. A blank that starts all of the changed text is no part of the difference."""
    if old == new:
        return [Piece(old)]
    if all(text.startswith(" ") for text in (old, new) if text):
        return [Piece(" "), Piece(old[1:], "removed"), Piece(new[1:], "added")]
    return [Piece(old, "removed"), Piece(new, "added")]


def pieces(old: str, new: str) -> list[Piece]:
    """One text that holds both: what they share once, and between that what was removed and added."""
    # With a blank before it, the first word equals the same word in any other place.
    runs = list(_runs(old and f" {old}", new and f" {new}", (_SENTENCE, _WORD)))
    found = (piece for run in _joined(runs) for piece in _pieces_of(*run) if piece.text)
    groups = groupby(found, key=lambda each: each.change)
    joined = [Piece("".join(each.text for each in group), change) for change, group in groups]
    joined[:1] = [Piece(first.text[1:]) for first in joined[:1] if first.text != " "]
    return joined


def _ends_of(text: str, start: int, end: int) -> str:
    """Keeps about so many characters of its start and of its end, in whole words where it has blanks."""
    if len(text) <= start + end + 10:
        return text
    head, tail = text[:start], text[len(text) - end :]
    return " ".join(filter(None, (head.rpartition(" ")[0] or head, "…", tail.partition(" ")[2] or tail)))


def excerpt(whole: Sequence[Piece], *, verbose: bool = False) -> list[Piece]:
    """The differences with what stands next to them. Unless `verbose`, only the first few, and the ends of each."""
    if sum(len(piece.text) for piece in whole) <= _SHORT:
        return list(whole)
    starts = [at for at, piece in enumerate(whole) if piece.change and not (at and whole[at - 1].change)]
    rest = [] if verbose else starts[_MOST_CHANGES:]
    kept, found = whole[: rest[0]] if rest else whole, []
    for at, (text, change) in enumerate(kept):
        if not change:
            text = _ends_of(text, _CONTEXT * (at > 0), _CONTEXT * (at < len(kept) - 1))
        elif not verbose:
            text = _ends_of(text, _LONGEST_CHANGE * 3 // 4, _LONGEST_CHANGE // 4)
        found.append(Piece(text, change))
    return [*found, Piece(f" (and {plural(len(rest), 'more difference')})")] if rest else found


def marked(old: str, new: str, *, verbose: bool = False) -> str:
    """The excerpt as `git diff --word-diff` marks it: `void stop([-int-]{+long+} n)`."""
    return "".join(_MARKS[change].format(text) for text, change in excerpt(pieces(old, new), verbose=verbose))
