"""For a job summary or a pull request comment, in GitHub's Markdown."""

import itertools
import re
from collections.abc import Iterable

from mapdiff.render import words
from mapdiff.report import Cause, Finding, MapDiff, Report, plural

# In bytes, a little under GitHub's limits: it refuses a comment over 65,536 characters and drops a summary over 1 MiB.
COMMENT_BYTES = 65_000
SUMMARY_BYTES = 1_000_000
_CELL = 400
_PLAIN_WORD = re.compile(r"→|\(?(?:[\d,]+|[^\W_]+(?:['-][^\W\d_]+)*)\)?[,;.:]?")
_STATUSES = "error", "changed", "added", "removed", "layout", "same"


def _code(text: str) -> str:
    """Only a code span keeps GitHub from making a mention, a link or an emoji of text; a backslash does not."""
    fence = "`" * (1 + max(map(len, re.findall("`+", text)), default=0))
    padding = " " * (len(fence) > 1)
    return f"{fence}{padding}{text}{padding}{fence}"


def prose(text: str) -> str:
    """A sentence with all but its plain words in code spans, which also sets off the names of files."""
    parts = []
    pieces = words.clipped(text, _CELL).split()
    for plain, group in itertools.groupby(pieces, lambda word: bool(_PLAIN_WORD.fullmatch(word))):
        run = " ".join(group)
        bare = run.rstrip(",;:") or run
        parts.append(run if plain else _code(bare) + run[len(bare) :])
    return " ".join(parts)


def _row(*cells: str) -> str:
    return "| " + " | ".join(cell.replace("|", "\\|") for cell in cells) + " |\n"


def _change(change: Cause | Finding) -> str:
    brought = words.brought(change) if isinstance(change, Cause) else ""
    text = "<br>".join(prose(each) for each in (change.text, brought) if each)
    return _row(words.SIGNS[change.change], text, f"{len(change.maps):,}")


def _map(diff: MapDiff) -> str:
    return _row(_code(words.clipped(diff.path, _CELL)), diff.status, prose(words.summary(diff)))


def _within(room: int, rows: Iterable[str], total: int, noun: str) -> str:
    kept = []
    for row in rows:
        room -= len(row.encode())
        if room < 0:
            break
        kept.append(row)
    if len(kept) < total:
        kept.append(f"\nShortened to fit: {plural(total - len(kept), f'more {noun}')} not shown.\n")
    return "".join(kept)


def render(report: Report, *, limit: int = COMMENT_BYTES) -> str:
    """The changes have first claim on the room, and the maps get what is left."""
    changes, layout = words.changes(report), words.layout(report.maps)
    notes = [f"- Layout: {layout}\n"] * bool(layout) + [f"- Note: {prose(note)}\n" for note in report.notes]
    parts = [f"### mapdiff: {words.verdict(report)}\n", "".join(notes)]

    def room() -> int:
        return limit - sum(len(part.encode()) for part in parts) - 500  # For the headings, and saying what is cut.

    if changes:
        rows = _within(room(), map(_change, changes), len(changes), "change")
        parts.insert(1, "| | Change | Maps |\n|:-:|---|--:|\n" + rows)
    if report.maps:
        maps = sorted(report.maps, key=lambda each: _STATUSES.index(each.status))
        parts.append(
            f"<details{' open' * bool(report.errors)}><summary>{plural(len(maps), 'map')}</summary>\n\n"
            f"| Map | Status | What differs |\n|---|---|---|\n{_within(room(), map(_map, maps), len(maps), 'map')}\n"
            "</details>\n"
        )
    return "\n".join(filter(None, parts))
