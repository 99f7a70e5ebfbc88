"""For a job summary, a pull request comment or release notes, in GitHub's Markdown."""

import sys
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby

from mapdiff.render import effects, headline, lines, map_words, markdown_text, mermaid, outline, words
from mapdiff.render.lines import Blocks, Line
from mapdiff.render.markdown_text import path, prose
from mapdiff.report import Report
from mapdiff.report.basics import plural

# In bytes, a little under GitHub's limits: it refuses a comment over 65,536 characters and drops a summary over 1 MiB.
COMMENT_BYTES = 65_000
SUMMARY_BYTES = 1_000_000
_MOST_UNFOLDED = 30
_MOST_UNGROUPED = 8
_HEADINGS_BYTES = 3000
"""Kept back for the lists' headings, and for saying what is cut."""
_FOLDED = "\n<details><summary>{}</summary>\n\n{}\n</details>\n"


class _Room:
    """The bytes that are left. Each list takes what it needs, so what is written last is cut first."""

    def __init__(self, size: int) -> None:
        self.left = size

    def fit(self, rows: Iterable[str], total: int, noun: str = "line", share: int = 1) -> str:
        """Writes as many of `total` rows as fit into that share of the room, and says how many did not."""
        kept, kept_back = [], self.left - self.left // share
        for row in rows:
            if (left := self.left - len(row.encode())) < kept_back:
                break
            kept.append(row)
            self.left = left
        if rest := total - len(kept):
            kept.append(f"\nShortened to fit: `--verbose` lists {plural(rest, f'more {noun}')}.\n")
        return "".join(kept)

    def notes(self, said: Sequence[str], share: int = 4) -> str:
        return self.fit((f"- {prose(text[0].upper() + text[1:])}\n" for text in said), len(said), "note", share)


def _bullet(line: Line, indent: str = "", *, verbose: bool = False) -> str:
    said = prose(line.text)
    if line.values:
        said += ": " + markdown_text.marked(*line.values, is_code=not lines.is_text(line.item), verbose=verbose)
    figure = f"{line.figure:,}" if line.figure and not line.state else ""
    said = words.joined(figure, said, markdown_text.where(line.where), prose(line.about), by=" · ")
    below = (path(text) if isinstance(text, words.CodeLine) else prose(text) for text in line.below)
    return f"{indent}- {said}\n" + "".join(f"{indent}  - {text}\n" for text in below)


def _bullets(section: Sequence[Line], *, verbose: bool) -> Iterator[str]:
    """In a long list, the changes to one class or file stand under its name."""
    is_grouped = len(section) > _MOST_UNGROUPED and section[0].role == "change"
    for name, (first, *rest) in groupby(section, lambda line: line.group if is_grouped else ""):
        heading, indent = (f"- **{path(name)}**\n", "  ") if name and rest else ("", "")
        yield heading + _bullet(first, indent, verbose=verbose)
        yield from (_bullet(line, indent, verbose=verbose) for line in rest)


def _summary(found: Blocks, room: _Room) -> str:
    """One nested list, which needs no blank lines and so is as short as the same in text."""
    return "".join(
        room.fit([f"- **{prose(title)}**\n"], 1) + room.fit((_bullet(line, "  ") for line in listed), len(listed))
        for title, listed in found.items()
    )


def _sections(found: Blocks, report: Report, room: _Room, *, verbose: bool) -> Iterator[str]:
    """What a reviewer must not miss comes first, since the end may be cut. The titles are plain words of our own."""
    errors = [Line(f"{each.path}: {each.error}") for each in report.errors]
    why = [Line(outline.why_sentence(each)) for each in outline.why(report)]
    shown = {"Not compared": errors, **(found if verbose else outline.shortened(found)), "Why": why}
    for title, section in shown.items():
        rows = room.fit(_bullets(section, verbose=verbose), len(section))
        is_bulky = len(section) > _MOST_UNFOLDED and title not in (*lines.URGENT, lines.DECLARATIONS)
        if not verbose and (is_bulky or (title in lines.MINOR and lines.is_long(report))):
            yield _FOLDED.format(f"{title} ({len(found.get(title, section)):,})", rows)
        elif rows:
            yield f"\n#### {title}\n\n{rows}"


def _maps(report: Report, room: _Room) -> str:
    found = [each for status in map_words.STATUSES for each in report.maps if each.status == status]
    cells = ((path(each.path), each.status, prose(map_words.summary(each))) for each in found)
    rows = ("| " + " | ".join(cell.replace("|", "\\|") for cell in row) + " |\n" for row in cells)
    table = "| Map | Status | What differs |\n|---|---|---|\n" + room.fit(rows, len(found), "map")
    return _FOLDED.format(plural(len(found), "map"), table) if found else ""


def _screen(report: Report, room: _Room, *, verbose: bool) -> str:
    """What stands under the heading of a summary, or of one revision's report."""
    said = headline.notes(report, "not compared", "warning", "note")
    found, closing = outline.on_one_screen(report, said, verbose=verbose)
    notes = room.notes(closing)
    return _summary(found, room) + room.notes([*map(outline.why_sentence, outline.why(report))], 1) + notes


def _body(report: Report, room: _Room, *, verbose: bool) -> str:
    """What stands under the heading of a whole report on a change."""
    found, said = outline.sections(report, verbose=verbose), headline.notes(report, "layout", "warning", "note")
    if lines.is_long(report):
        opening, diagram = _summary(outline.opening(found, report), room), ""
    else:
        opening, diagram, said = "", mermaid.diagram(report), [*effects.joint_reach(report), *said]
    # The notes say what could not be seen, so their room comes first.
    notes = f"\n#### Notes\n\n{room.notes(said)}" if said else ""
    room.left -= len(diagram.encode())
    return "".join([opening, *_sections(found, report, room, verbose=verbose), diagram, notes, _maps(report, room)])


def render(report: Report, *, limit: int = COMMENT_BYTES, summary: bool = False, verbose: bool = False) -> str:
    """The report in at most `limit` bytes, unless `verbose`. With `summary`, the summary alone."""
    title = prose(headline.line(report)) if report.at else headline.line(report)  # Only `at` comes from the input.
    room = _Room(sys.maxsize if verbose else limit - len(title.encode()) - _HEADINGS_BYTES)
    heading = f"### mapdiff: {title}\n" + room.notes(headline.standing(report, verbose=verbose))
    return heading + (_screen if report.at or summary else _body)(report, room, verbose=verbose)
