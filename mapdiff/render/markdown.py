"""For a job summary, a pull request comment or release notes, in GitHub's Markdown."""

import sys
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from mapdiff.render import blocks, effects, headline, map_words, markdown_text, mermaid, outline, words
from mapdiff.render import summary as summaries
from mapdiff.render.blocks import Block, Line
from mapdiff.render.markdown_text import prose
from mapdiff.report import Report
from mapdiff.report.basics import plural
from mapdiff.report.maps import MapDiff

# In bytes, a little under GitHub's limits: it refuses a comment over 65,536 characters and drops a summary over 1 MiB.
COMMENT_BYTES = 65_000
SUMMARY_BYTES = 1_000_000
_MOST_UNFOLDED = 30
_MOST_UNGROUPED = 8
_HEADINGS_BYTES = 3000
"""Kept back for the lists' headings, and for saying what is cut."""
_STATUSES = "changed", "added", "removed", "layout", "same"


class _Rows(NamedTuple):
    """Rows of Markdown, which are only written while there is room, with what stands around them."""

    before: str
    rows: Iterable[str]
    total: int
    noun: str = "line"
    after: str = ""


def _folded(listed: _Rows, title: str) -> _Rows:
    return listed._replace(before=f"<details><summary>{title}</summary>\n\n{listed.before}", after="\n</details>\n")


def _bullet(line: Line, indent: str = "", *, verbose: bool = False) -> str:
    said = prose(line.text)
    if line.entry and line.values:
        said += ": " + markdown_text.marked(*line.values, is_code=not outline.is_text(line.entry.item), verbose=verbose)
    figure = "" if line.entry or line.figure is None else f"{line.figure:,}"
    parts = figure, said, markdown_text.where(line.where), prose(line.about)
    below = (markdown_text.path(text) if isinstance(text, words.CodeLine) else prose(text) for text in line.below)
    return f"{indent}- {' · '.join(filter(None, parts))}\n" + "".join(f"{indent}  - {text}\n" for text in below)


def _bullets(lines: Sequence[Line], *, verbose: bool) -> Iterator[str]:
    """In a long list, the changes to one class or file stand under its name."""

    def group_of(line: Line) -> str:
        return line.entry.group if line.entry and line.entry.role == "change" and len(lines) > _MOST_UNGROUPED else ""

    for name, group in groupby(lines, group_of):
        first, *rest = group
        heading, indent = (f"- **{markdown_text.path(name)}**\n", "  ") if name and rest else ("", "")
        yield heading + _bullet(first, indent, verbose=verbose)
        yield from (_bullet(line, indent, verbose=verbose) for line in rest)


def _sections(report: Report, *, verbose: bool) -> Iterator[_Rows]:
    """What a reviewer must not miss comes first, since the end may be cut. The titles are plain words of our own."""
    errors = Block("Not compared", tuple(Line(f"{each.path}: {each.error}") for each in report.errors))
    chains = Block("Why", tuple(Line(words.why(each, report)) for each in report.chains))
    for title, lines, total in errors, *blocks.of_change(report, verbose=verbose), chains:
        listed = _Rows("", _bullets(lines, verbose=verbose), len(lines))
        is_minor = title in outline.MINOR and outline.is_long(report)
        is_bulky = len(lines) > _MOST_UNFOLDED and title not in (*outline.URGENT, outline.DECLARATIONS)
        if not verbose and (is_minor or is_bulky):
            yield _folded(listed, f"{title} ({total or len(lines):,})")
        else:
            yield listed._replace(before=f"#### {title}\n\n")


def _map_row(diff: MapDiff) -> str:
    cells = markdown_text.path(diff.path), diff.status, prose(map_words.summary(diff))
    return "| " + " | ".join(cell.replace("|", "\\|") for cell in cells) + " |\n"


def _maps(report: Report) -> _Rows:
    found = [each for status in _STATUSES for each in report.maps if each.status == status]
    table = _Rows("| Map | Status | What differs |\n|---|---|---|\n", map(_map_row, found), len(found), "map")
    return _folded(table, plural(len(found), "map"))


def _remarks(lines: Sequence[str]) -> _Rows:
    return _Rows("", (f"- {prose(line[0].upper() + line[1:])}\n" for line in lines), len(lines), "note")


def _nested(found: Iterable[Block]) -> list[_Rows]:
    """Together one nested list, which needs no blank lines and so is as short as the same in text."""
    return [
        _Rows(f"- **{prose(title)}**\n", (_bullet(each, "  ") for each in lines), len(lines))
        for title, lines, _ in found
    ]


def _within(room: int, listed: _Rows) -> str:
    kept = []
    for row in listed.rows:
        room -= len(row.encode())
        if room < 0:
            break
        kept.append(row)
    if rest := listed.total - len(kept):
        kept.append(f"\nShortened to fit: `--verbose` lists {plural(rest, f'more {listed.noun}')}.\n")
    return listed.before + "".join(kept) + listed.after if listed.total else ""


def _fitted(room: int, lists: Iterable[_Rows]) -> list[str]:
    """Gives each list what room the ones before it leave."""
    texts = []
    for listed in lists:
        texts.append(_within(room, listed))
        room -= len(texts[-1].encode())
    return texts


def _screen(report: Report, remarks: Sequence[str], room: int, *, verbose: bool) -> str:
    """What stands under the heading of a summary, or of one revision's report."""
    errors = [f"not compared: {each.path}: {each.error}" for each in report.errors]
    found, closing = summaries.on_one_screen(report, [*errors, *remarks], verbose=verbose)
    notes = _within(room // 4, _remarks(closing))
    chains = _remarks([words.why(each, report) for each in report.chains])
    return "".join(_fitted(room - len(notes.encode()), [*_nested(found), chains])) + notes


def _body(report: Report, remarks: Sequence[str], room: int, *, verbose: bool) -> str:
    """What stands under the heading of a whole report on a change."""
    if layout := map_words.layout(report.maps):
        remarks = [f"layout: {layout}", *remarks]
    if outline.is_long(report):
        opening, diagram = "".join(_fitted(room, _nested(summaries.opening(report)))), ""
    else:
        opening, diagram = "", mermaid.diagram(report)
        remarks = [*effects.joint_reach(report), *remarks]
    # The notes say what could not be seen, so their room comes first.
    notes = _within(room // 4, _remarks(remarks)._replace(before="#### Notes\n\n"))
    room -= len((opening + diagram + notes).encode())
    *sections, table = _fitted(room, [*_sections(report, verbose=verbose), _maps(report)])
    return opening + "".join(f"\n{part}" for part in (*sections, diagram, notes, table) if part)


def render(report: Report, *, limit: int = COMMENT_BYTES, summary: bool = False, verbose: bool = False) -> str:
    """The report in at most `limit` bytes, unless `verbose`. With `summary`, the summary alone."""
    limit = sys.maxsize if verbose else limit
    title = prose(headline.line(report)) if report.at else headline.line(report)  # Only `at` comes from the input.
    heading = f"### mapdiff: {title}\n" + _within(limit // 4, _remarks(headline.standing(report, verbose=verbose)))
    room = limit - len(heading.encode()) - _HEADINGS_BYTES
    remarks = [f"warning: {each}" for each in words.other_warnings(report)] + [f"note: {each}" for each in report.notes]
    return heading + (_screen if report.at or summary else _body)(report, remarks, room, verbose=verbose)
