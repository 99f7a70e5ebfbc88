"""What differs between two signatures or descriptions, with the rest shortened."""

import re
from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from typing import Literal, NamedTuple

from mapdiff.report.changes import Finding

_TOKEN = re.compile(r"\s*(?:\w+|\S)")
_CONTEXT = 30
"""How many unchanged characters stay on each side of a difference."""
_LONGEST_CHANGE = 80
_MOST_CHANGES = 4
"""With more differences than this, one that spans them all is easier to read."""
_MARKS = {"": "{}", "removed": "[-{}-]", "added": "{{+{}+}}"}


class Piece(NamedTuple):
    text: str
    change: Literal["", "removed", "added"] = ""
    """Empty for text that both sides have."""


def _runs(old: Sequence[str], new: Sequence[str]) -> Iterator[tuple[str, str]]:
    """Both texts, cut at the same places into runs that are equal and runs that are not."""
    steps = SequenceMatcher(None, old, new).get_opcodes()
    changed = [at for at, step in enumerate(steps) if step[0] != "equal"]
    if len(changed) > _MOST_CHANGES:
        first, last = steps[changed[0]], steps[changed[-1]]
        steps[changed[0] : changed[-1] + 1] = [("replace", first[1], last[2], first[3], last[4])]
    for _, old_start, old_end, new_start, new_end in steps:
        yield "".join(old[old_start:old_end]), "".join(new[new_start:new_end])


def _shortened(text: str, start: int, end: int) -> str:
    """Keeps about so many characters of its start and of its end, in whole words where it has blanks."""
    if len(text) <= start + end + 10:
        return text
    head, tail = text[:start], text[len(text) - end :]
    return " ".join(filter(None, (head.rpartition(" ")[0] or head, "…", tail.partition(" ")[2] or tail)))


def _changed(old: str, new: str) -> Iterator[Piece]:
    """A blank that starts all of the changed text is no part of the difference."""
    if all(text.startswith(" ") for text in (old, new) if text):
        yield Piece(" ")
        old, new = old[1:], new[1:]
    half = _LONGEST_CHANGE // 2
    both = Piece(_shortened(old, half, half), "removed"), Piece(_shortened(new, half, half), "added")
    yield from (piece for piece in both if piece.text)


def pieces(old: str, new: str) -> list[Piece]:
    """One text that holds both: what they share once, and between that what was removed and added."""
    runs = list(_runs(_TOKEN.findall(old), _TOKEN.findall(new)))
    found: list[Piece] = []
    for at, (before, after) in enumerate(runs):
        if before == after:
            found.append(Piece(_shortened(before, _CONTEXT * (at > 0), _CONTEXT * (at < len(runs) - 1))))
        else:
            found += _changed(before, after)
    return found


def marked(old: str, new: str) -> str:
    """As `git diff --word-diff` marks it: `void stop([-int-]{+long+} n)`."""
    return "".join(_MARKS[change].format(text) for text, change in pieces(old, new))


def title(finding: Finding) -> str:
    """The sentence of a finding that has `values`, without them."""
    if not finding.new:
        return finding.text
    if finding.aspect == "signature":  # An overload's own text holds the signature once more.
        text = f"{finding.new.name}{'()' * (finding.noun == 'function')} has a new signature"
    else:
        text = f"{finding.new.text} has a new description"
    return text + " (likely)" * (not finding.proved)
