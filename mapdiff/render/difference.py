"""What differs between two signatures or descriptions, with the rest shortened."""

import re
from collections.abc import Iterator, Sequence
from difflib import Match, SequenceMatcher
from itertools import groupby
from typing import Literal, NamedTuple

from mapdiff.report.changes import Finding

_TOKEN = re.compile(r"\s*(?:\w+|\S)")
_SHORT = 100
"""Of texts no longer than this, nothing is cut."""
_CONTEXT = 30
"""How many unchanged characters stay on each side of a difference."""
_LONGEST_CHANGE = 80
_MOST_CHANGES = 4
"""With more differences than this, one that spans them all is easier to read."""
_TRIFLE = 2
"""Shared text no longer than this, such as `::`, does not part two differences."""
_MARKS = {"": "{}", "removed": "[-{}-]", "added": "{{+{}+}}"}


class Piece(NamedTuple):
    text: str
    change: Literal["", "removed", "added"] = ""
    """Empty for text that both sides have."""


def _runs(old: Sequence[str], new: Sequence[str]) -> Iterator[tuple[str, str]]:
    """Both texts, cut at the same places into runs that are equal and runs that are not."""
    *shared, _ = SequenceMatcher(None, old, new).get_matching_blocks()

    def is_at_an_end(match: Match) -> bool:
        return match.a == match.b == 0 or (match.a + match.size, match.b + match.size) == (len(old), len(new))

    inner = [each for each in shared if not is_at_an_end(each) and len("".join(old[each.a :][: each.size])) > _TRIFLE]
    kept = [each for each in shared if is_at_an_end(each) or (each in inner and len(inner) < _MOST_CHANGES)]
    old_at = new_at = 0
    for old_start, new_start, size in (*kept, (len(old), len(new), 0)):
        yield "".join(old[old_at:old_start]), "".join(new[new_at:new_start])
        old_at, new_at = old_start + size, new_start + size
        yield "".join(old[old_start:old_at]), "".join(new[new_start:new_at])


def _shortened(text: str, start: int, end: int) -> str:
    """Keeps about so many characters of its start and of its end, in whole words where it has blanks."""
    if len(text) <= start + end + 10:
        return text
    head, tail = text[:start], text[len(text) - end :]
    return " ".join(filter(None, (head.rpartition(" ")[0] or head, "…", tail.partition(" ")[2] or tail)))


def _pieces_of(old: str, new: str) -> Iterator[Piece]:
    """Of one run. A blank that starts all of the changed text is no part of the difference."""
    if old == new:
        if old:
            yield Piece(old)
        return
    if all(text.startswith(" ") for text in (old, new) if text):
        yield Piece(" ")
        old, new = old[1:], new[1:]
    yield from (piece for piece in (Piece(old, "removed"), Piece(new, "added")) if piece.text)


def _cut(found: Sequence[Piece]) -> Iterator[Piece]:
    """Keeps both ends of each difference, and what stands next to it."""
    half = _LONGEST_CHANGE // 2
    for at, (text, change) in enumerate(found):
        start, end = (half, half) if change else (_CONTEXT * (at > 0), _CONTEXT * (at < len(found) - 1))
        yield Piece(_shortened(text, start, end), change)


def pieces(old: str, new: str) -> list[Piece]:
    """One text that holds both: what they share once, and between that what was removed and added."""
    runs = _runs(_TOKEN.findall(old), _TOKEN.findall(new))
    groups = groupby((piece for run in runs for piece in _pieces_of(*run)), key=lambda each: each.change)
    joined = [Piece("".join(each.text for each in group), change) for change, group in groups]
    return joined if max(len(old), len(new)) <= _SHORT else list(_cut(joined))


def marked(old: str, new: str) -> str:
    """As `git diff --word-diff` marks it: `void stop([-int-]{+long+} n)`."""
    return "".join(_MARKS[change].format(text) for text, change in pieces(old, new))


def values(finding: Finding) -> tuple[str, str] | None:
    """The old and the new text whose difference is to be marked. Two names are such only if they are long."""
    old, new = finding.old, finding.new
    if finding.aspect == "renamed" and old and new and min(len(old.text), len(new.text)) > _SHORT:
        return old.text, new.text
    is_unknown = finding.aspect == "signature" and not all(finding.values or ())  # Maps alone give only an anchor.
    return None if is_unknown else finding.values


def title(finding: Finding) -> str:
    """The sentence of a finding that has `values`, without them."""
    if not finding.new:
        return finding.text
    if finding.aspect == "renamed":
        text = f"a {finding.noun} was renamed"
    elif finding.aspect == "signature":  # An overload's own text holds the signature once more.
        text = f"{finding.new.name}{'()' if finding.noun == 'function' else ''} has a new signature"
    else:
        text = f"{finding.new.text} has a new description"
    return text if finding.proved else f"{text} (likely)"
