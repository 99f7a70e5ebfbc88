"""For a job summary or a pull request comment, in GitHub's Markdown."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from mapdiff.render import effects, lists, markdown_text, mermaid, outline, verdict, words
from mapdiff.render import summary as summaries
from mapdiff.render.lists import Block
from mapdiff.render.markdown_text import prose
from mapdiff.render.outline import Item
from mapdiff.report import Report
from mapdiff.report.basics import plural
from mapdiff.report.changes import Cause, Finding
from mapdiff.report.maps import MapDiff

# In bytes, a little under GitHub's limits: it refuses a comment over 65,536 characters and drops a summary over 1 MiB.
COMMENT_BYTES = 65_000
SUMMARY_BYTES = 1_000_000
_MOST_UNFOLDED = 10
_MOST_CONSEQUENCES = 5
_HEADINGS_BYTES = 3000
"""Kept back for the tables' headings, and for saying what is cut."""
_STATUSES = "changed", "added", "removed", "layout", "same"


def _row(*cells: str) -> str:
    return "| " + " | ".join(cell.replace("|", "\\|") for cell in cells) + " |\n"


class _Table(NamedTuple):
    """A table with what stands around it."""

    before: str
    rows: Iterable[str]
    total: int
    noun: str
    after: str = ""


def _folded(table: _Table, title: str, *, is_open: bool = False) -> _Table:
    before = f"<details{' open' if is_open else ''}><summary>{title}</summary>\n\n{table.before}"
    return table._replace(before=before, after="\n</details>\n")


def _cells(item: Item, report: Report) -> dict[str, str]:
    below = effects.consequences(item, report)
    if len(below) > _MOST_CONSEQUENCES + 1:
        below[_MOST_CONSEQUENCES:] = [f"and {len(below) - _MOST_CONSEQUENCES:,} more"]
    return {
        "": words.sign(item),
        "Change": "<br>".join((markdown_text.sentence(item), *map(prose, below))),
        "Where": markdown_text.where(words.where(item)),
        "Source": words.in_source(item),
        "Maps": f"{len(item.maps):,}" if isinstance(item, Cause | Finding) and item.maps else "",
    }


def _items(items: Sequence[Item], report: Report) -> _Table:
    """A column that would be empty is left out."""
    columns = {"": ":-:", "Change": "---"}
    if any(map(words.where, items)):
        columns["Where"] = "---"
    if any(map(words.in_source, items)):
        columns["Source"] = "---"
    if any(map(words.map_count, items)):
        columns["Maps"] = "--:"
    rows = (_row(*(cells[name] for name in columns)) for cells in (_cells(item, report) for item in items))
    return _Table(_row(*columns) + _row(*columns.values()), rows, len(items), "change")


def _titled(table: _Table, title: str, *, titled: bool = True) -> _Table:
    """The title must be plain words of our own."""
    if table.total > _MOST_UNFOLDED:
        return _folded(table, f"{title} ({table.total:,})", is_open=title in (outline.VIOLATIONS, lists.EXCUSED))
    return table._replace(before=f"#### {title}\n\n{table.before}") if titled else table


def _bullet(line: lists.Line) -> str:
    parts = "" if line.figure is None else f"{line.figure:,}", prose(line.text), markdown_text.where(line.where)
    return f"- {' · '.join(filter(None, parts))}\n"


def _listed(block: Block) -> _Table:
    return _titled(_Table("", map(_bullet, block.lines), len(block.lines), "line"), block.title)


def _not_compared(report: Report) -> _Table:
    rows = (_row(markdown_text.path(each.path), prose(each.error or "")) for each in report.errors)
    return _titled(_Table("| File | Why |\n|---|---|\n", rows, len(report.errors), "file"), "Not compared")


def _chains(report: Report) -> _Table:
    rows = (_row(words.chain_sign(each, report), prose(words.chain(each))) for each in report.chains)
    table = _Table("| | Why |\n|:-:|---|\n", rows, len(report.chains), "chain")
    return _folded(table, plural(table.total, "chain")) if table.total > _MOST_UNFOLDED else table


def _map(diff: MapDiff) -> str:
    return _row(markdown_text.path(diff.path), diff.status, prose(words.summary(diff)))


def _maps(report: Report) -> _Table:
    maps = [each for status in _STATUSES for each in report.maps if each.status == status]
    table = _Table("| Map | Status | What differs |\n|---|---|---|\n", map(_map, maps), len(maps), "map")
    return _folded(table, plural(len(maps), "map"))


def _remark(line: str) -> str:
    return f"- {prose(line[0].upper() + line[1:])}\n"


def _remarks(lines: Sequence[str]) -> _Table:
    return _Table("", map(_remark, lines), len(lines), "note")


def _nested(blocks: Iterable[Block]) -> list[_Table]:
    """Together one nested list, which needs no blank lines and so is as short as the same in text."""
    return [
        _Table(f"- **{prose(title)}**\n", (f"  {_bullet(line)}" for line in lines), len(lines), "line")
        for title, lines in blocks
    ]


def _within(room: int, table: _Table) -> str:
    kept = []
    for row in table.rows:
        room -= len(row.encode())
        if room < 0:
            break
        kept.append(row)
    if len(kept) < table.total:
        kept.append(f"\nShortened to fit: {plural(table.total - len(kept), f'more {table.noun}')} not shown.\n")
    return table.before + "".join(kept) + table.after if table.total else ""


def _fitted(room: int, tables: Iterable[_Table]) -> list[str]:
    """Each table has what room the ones before it leave."""
    texts = []
    for table in tables:
        texts.append(_within(room, table))
        room -= len(texts[-1].encode())
    return texts


def _overview(report: Report, blocks: Iterable[Block], closing: Sequence[str], room: int) -> str:
    """What stands under the heading of a summary, or of one revision's report."""
    notes = _within(room // 4, _remarks(closing))
    *listed, chains = _fitted(room - len(notes.encode()), [*_nested(blocks), _chains(report)])
    return "".join(listed) + notes + (chains and f"\n{chains}")


def _tables(report: Report, blocks: Sequence[Block]) -> Iterator[_Table]:
    """What a reviewer must not miss comes first, since the end may be cut."""
    sections = outline.sections(report)
    titled = len(sections) > 1 or bool(blocks or report.errors)
    yield _not_compared(report)
    yield from (_listed(each) for each in blocks if each.title == lists.EXCUSED)
    for title, entries in sections:
        yield _titled(_items([entry.item for entry in entries], report), title, titled=titled)
    yield from (_listed(each) for each in blocks if each.title != lists.EXCUSED)
    yield _chains(report)


def _body(report: Report, remarks: Sequence[str], room: int, *, verbose: bool) -> str:
    """What stands under the heading of a whole report on a change."""
    is_long, layout = outline.is_long(report), words.layout(report.maps)
    opening = "".join(_fitted(room, _nested(summaries.blocks(report)))) if is_long else mermaid.diagram(report)
    if layout:
        remarks = [f"layout: {layout}", *remarks]
    if not is_long:
        remarks = [*effects.joint_reach(report), *remarks]
    notes = _within(room // 4, _remarks(remarks))  # They say what could not be seen, so their room comes first.
    blocks = lists.beside_changes(report, verbose=verbose)
    *tables, maps = _fitted(room - len((opening + notes).encode()), [*_tables(report, blocks), _maps(report)])
    if notes and blocks:  # Two lists with nothing between them would read as one.
        notes = f"#### Notes\n\n{notes}"
    text = "\n".join(filter(None, (opening, *tables, notes, maps)))
    return text if is_long or not text else f"\n{text}"  # A summary goes on with the heading's list.


def render(report: Report, *, limit: int = COMMENT_BYTES, summary: bool = False, verbose: bool = False) -> str:
    """With `summary`, the summary alone. `limit` is in bytes."""
    title = prose(verdict.line(report)) if report.at else verdict.line(report)  # Only `at` comes from the input.
    heading = f"### mapdiff: {title}\n" + _within(limit // 4, _remarks(verdict.standing(report)))
    room = limit - len(heading.encode()) - _HEADINGS_BYTES
    remarks = [f"warning: {each}" for each in words.other_warnings(report)] + [f"note: {each}" for each in report.notes]
    if report.at or summary:
        errors = [f"not compared: {each.path}: {each.error}" for each in report.errors]
        blocks, closing = summaries.on_one_screen(report, errors + remarks, verbose=verbose)
        return heading + _overview(report, blocks, closing, room)
    return heading + _body(report, remarks, room, verbose=verbose)
