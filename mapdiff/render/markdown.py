"""For a job summary or a pull request comment, in GitHub's Markdown."""

import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from mapdiff.render import mermaid, outline, words
from mapdiff.render.outline import Item
from mapdiff.render.summary import blocks, remarks_beside_summary
from mapdiff.report import Report
from mapdiff.report.basics import plural
from mapdiff.report.changes import Cause, Finding
from mapdiff.report.maps import MapDiff

# In bytes, a little under GitHub's limits: it refuses a comment over 65,536 characters and drops a summary over 1 MiB.
COMMENT_BYTES = 65_000
SUMMARY_BYTES = 1_000_000
_CELL = 400
_MOST_UNFOLDED = 10
_MOST_CONSEQUENCES = 5
_PLAIN_WORD = re.compile(r"→|\(?(?:[\d,]+|[^\W_]+(?:['-][^\W\d_]+)*)\)?[,;.:]?")
_STATUSES = "error", "changed", "added", "removed", "layout", "same"


def _code(text: str) -> str:
    """Only a code span keeps GitHub from making a mention, a link or an emoji of text; a backslash does not."""
    fence = "`" * (1 + max(map(len, re.findall("`+", text)), default=0))
    padding = " " * (len(fence) > 1)
    return f"{fence}{padding}{text}{padding}{fence}"


def _name_end(pieces: Sequence[str], start: int) -> int:
    """A name goes on until its quotes and brackets close, as `f(int a)` does. If they never do, it is one word."""
    quotes = brackets = 0
    for at in range(start, len(pieces)):
        word = pieces[at].lstrip("(") if at == start else pieces[at]
        quotes += word.count('"')
        brackets += word.count("(") + word.count("<") - word.count(")") - word.count(">")
        if quotes % 2 == 0 and brackets <= 0:
            return at + 1
    return start + 1


def _set_off(name: str) -> str:
    """The punctuation of the sentence around it stays outside the code span."""
    bare = name.rstrip(",;:") or name
    if bare.endswith(")") and bare.count(")") > bare.count("("):
        bare = bare[:-1] or bare
    return _code(bare) + name[len(bare) :]


def prose(text: str) -> str:
    """A sentence with all but its plain words in code spans, which also sets off the names of files."""
    pieces, parts, start = words.clipped(text, _CELL).split(), [], 0
    while start < len(pieces):
        plain = _PLAIN_WORD.fullmatch(pieces[start])
        end = start + 1 if plain else _name_end(pieces, start)
        run = " ".join(pieces[start:end])
        parts.append(run if plain else _set_off(run))
        start = end
    return " ".join(parts)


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
    before = f"<details{' open' * is_open}><summary>{title}</summary>\n\n{table.before}"
    return table._replace(before=before, after="\n</details>\n")


def _where(where: str) -> str:
    path = where.removesuffix(" (old)")
    return path and _code(words.clipped(path, _CELL)) + where[len(path) :]


def _cells(item: Item) -> dict[str, str]:
    below = words.consequences(item)
    if len(below) > _MOST_CONSEQUENCES + 1:
        below[_MOST_CONSEQUENCES:] = [f"and {len(below) - _MOST_CONSEQUENCES:,} more"]
    return {
        "": words.sign(item),
        "Change": "<br>".join(map(prose, (item.text, *below))),
        "Where": _where(words.where(item)),
        "Maps": f"{len(item.maps):,}" if isinstance(item, Cause | Finding) and item.maps else "",
    }


def _items(items: Sequence[Item]) -> _Table:
    """A column that would be empty is left out."""
    columns = {"": ":-:", "Change": "---"}
    if any(map(words.where, items)):
        columns["Where"] = "---"
    if any(map(words.map_count, items)):
        columns["Maps"] = "--:"
    rows = (_row(*(cells[name] for name in columns)) for cells in map(_cells, items))
    return _Table(_row(*columns) + _row(*columns.values()), rows, len(items), "change")


def _section(section: outline.Section, *, titled: bool) -> _Table:
    table = _items([entry.item for entry in section.entries])
    if table.total > _MOST_UNFOLDED:
        return _folded(table, f"{section.title} ({table.total:,})", is_open=section.title == outline.VIOLATIONS)
    return table._replace(before=f"#### {section.title}\n\n" * titled + table.before)


def _chains(report: Report) -> _Table:
    rows = (_row(words.SIGNS[each.change], prose(words.chain(each))) for each in report.chains)
    table = _Table("| | Why |\n|:-:|---|\n", rows, len(report.chains), "chain")
    return _folded(table, plural(table.total, "chain")) if table.total > _MOST_UNFOLDED else table


def _map(diff: MapDiff) -> str:
    return _row(_code(words.clipped(diff.path, _CELL)), diff.status, prose(words.summary(diff)))


def _maps(report: Report) -> _Table:
    maps = sorted(report.maps, key=lambda each: _STATUSES.index(each.status))
    table = _Table("| Map | Status | What differs |\n|---|---|---|\n", map(_map, maps), len(maps), "map")
    return _folded(table, plural(len(maps), "map"), is_open=bool(report.errors))


def _bullets(lines: Sequence[str]) -> _Table:
    return _Table("", (f"- {prose(line[0].upper() + line[1:])}\n" for line in lines), len(lines), "note")


def _summary(report: Report) -> str:
    """One nested list, which needs no blank lines and so is as short as the summary in text."""
    bullets = []
    for title, lines in blocks(report):
        bullets.append(f"- **{title}**\n")
        bullets += (f"  - {prose(text)}{where and ' at '}{_where(where)}\n" for _, text, where in lines)
    return "".join(bullets)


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


def render(report: Report, *, limit: int = COMMENT_BYTES, summary: bool = False) -> str:
    """With `summary`, the summary alone."""
    heading, is_long = f"### mapdiff: {words.verdict(report)}\n", outline.is_long(report)
    opening = _summary(report) if summary or is_long else mermaid.diagram(report)
    room = limit - len((heading + opening).encode()) - 2000  # For the tables' headings, and saying what is cut.
    remarks = [f"warning: {each}" for each in report.warnings] + [f"note: {each}" for each in report.notes]
    if summary:
        notes, chains = _fitted(room, [_bullets(remarks_beside_summary(report, remarks)), _chains(report)])
        return heading + opening + notes + (chains and f"\n{chains}")
    layout = words.layout(report.maps)
    remarks[:0] = ([] if is_long else words.joint_reach(report)) + [f"layout: {layout}"] * bool(layout)
    notes = _within(room // 4, _bullets(remarks))  # They say what could not be seen, so their room comes first.
    sections = outline.sections(report)
    tables = [*(_section(each, titled=len(sections) > 1) for each in sections), _chains(report), _maps(report)]
    *changes, maps = _fitted(room - len(notes.encode()), tables)
    return "\n".join(filter(None, (heading, opening, *changes, notes, maps)))
