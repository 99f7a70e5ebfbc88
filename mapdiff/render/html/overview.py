"""The summary as plain HTML: the verdicts, the counts, the place of the matrix, and the lists."""

import itertools
import string
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from mapdiff.render import cost, outline, summary, verdict, words
from mapdiff.render.html import markup
from mapdiff.render.html.entries import Entry
from mapdiff.render.html.markup import breakable, text
from mapdiff.render.html.reach import ReachLists, Sentence
from mapdiff.report import Report
from mapdiff.report.basics import Location
from mapdiff.report.changes import Cause
from mapdiff.report.docs import StaleFile

_FIRST_ROWS = 6
_TONES = {"added": "heavier", "removed": "lighter"}
"""A bar has the colour of what a change does to the cost, since a saving in red would read as bad news."""


class _List(NamedTuple):
    title: str
    items: Sequence[str]
    """As HTML."""
    remark: str = ""
    first: int = _FIRST_ROWS
    """How many of them are in view at the start."""


def _link(said: str, address: str) -> str:
    return f'<a href="#{address}">{breakable(said)}</a>' if address else breakable(said)


def _place(where: str) -> str:
    return f" <code>{markup.location(where)}</code>" if where else ""


def _rows(items: Sequence[str], first: int = _FIRST_ROWS) -> str:
    """The first few list items, and the rest behind a line that opens. One item alone is not worth that line."""
    if len(items) <= first + 1:
        return f"<ul>\n{''.join(items)}</ul>"
    more = f"and {len(items) - first:,} more" if first else f"{len(items):,} lines"
    rest = f"<details><summary>{more}</summary><ul>\n{''.join(items[first:])}</ul></details>"
    return f"<ul>\n{''.join(items[:first])}</ul>{rest}"


def _section(listed: _List, name: str) -> str:
    remark = f"<p>{text(listed.remark)}</p>" if listed.remark else ""
    rows = _rows(listed.items, listed.first)
    return f'<section class="rows" data-name="{name}"><h3>{text(listed.title)}</h3>{remark}{rows}</section>\n'


def _bar(size: int, largest: int, said: str, tone: str = "") -> str:
    """The text beside a bar gives its figure, so a screen reader can pass over the bar."""
    width = max(100 * size / largest, 1) if size else 0
    bar = f'<svg aria-hidden="true"><rect width="{width:.0f}%" height="12"/></svg>'
    return f'<li class="{f"bar {tone}".strip()}">{bar}<div>{said}</div></li>\n'


def _stale_row(file: StaleFile) -> str:
    where = words.path_and_line(Location(file.path, file.line))
    return f"<li><code>{markup.location(where)}</code> {text(file.text)}</li>\n"


def _leftovers(paths: Sequence[str]) -> str:
    lines = "".join(f"{text(path)}\n" for path in paths)
    return (
        '<p class="row">Leftovers <button id="copy">Copy the list</button><small id="copied" role="status"></small></p>'
        f'<pre id="leftovers" tabindex="0" aria-label="Leftovers">{lines}</pre>'
    )


def _docs(report: Report) -> str:
    if not (docs := report.docs):
        return ""
    is_clean = docs.checked and not docs.leftovers and not docs.unchecked
    tone = "error" if docs.stale else "mended" if is_clean else "warning"
    stale = f'<div id="stale" class="rows">{_rows(list(map(_stale_row, docs.stale)))}</div>' if docs.stale else ""
    leftovers = _leftovers(docs.leftovers) if docs.leftovers else ""
    return f'<section id="docs" class="{tone}"><h3>{text(verdict.docs(report))}</h3>{stale}{leftovers}</section>\n'


def _counts(report: Report, entries: Sequence[Entry]) -> str:
    """A line for each section of changes, which leads to its first entry."""
    firsts = {each.section: each.address for each in reversed(entries) if each.kind == "change"}
    items = [
        f"<li>{_link(each.title, firsts[each.title])}: {text(summary.counts(each))}</li>\n"
        for each in outline.sections(report)
        if each.title in firsts
    ]
    return f'<ul id="counts">\n{"".join(items)}</ul>' if items else ""


def _entry_row(entry: Entry) -> str:
    return (
        f'<li><b class="{entry.state}">{entry.sign}</b>{_link(entry.title, entry.address)}{_place(entry.where)}</li>\n'
    )


def _rules(report: Report, entries: Sequence[Entry]) -> Iterator[_List]:
    """The violations of each sort, or in one revision of each rule, then the cycles and the debt."""
    rows: dict[str, list[str]] = {}
    for entry in (each for each in entries if each.kind != "change"):
        title = f'Violations of "{entry.group}"' if report.at and entry.kind == "violation" else entry.section
        rows.setdefault(title, []).append(_entry_row(entry))
    yield from itertools.starmap(_List, rows.items())
    yield _List("Debt", _plain(verdict.debt(report)))


def _weights(report: Report, entries: Sequence[Entry]) -> _List:
    weighed = [
        (lines, entry, cost.weight(entry.item, report.cost))
        for entry in entries
        if isinstance(entry.item, Cause) and (lines := outline.lines_weighed(entry.item))
    ]
    weighed.sort(key=lambda each: -each[0])
    bars = [
        _bar(
            lines,
            weighed[0][0],
            f"{_link(entry.title, entry.address)} <small>{text(said)}</small>",
            _TONES[entry.state],
        )
        for lines, entry, said in weighed
    ]
    return _List("Greatest changes in cost", bars)


def _bars(rows: Sequence[tuple[int, str]]) -> list[str]:
    largest = max((size for size, _ in rows), default=0)
    return [_bar(size, largest, said) for size, said in rows]


def _headers_and_cuts(report: Report) -> Iterator[_List]:
    headers = [(each.cost, breakable(cost.header(each, report))) for each in report.headers]
    yield _List("Costliest headers", _bars(headers), first=10)
    cuts = [
        (each.cost, breakable(cost.cut(each, report)) + _place(words.path_and_line(each.location)))
        for each in cost.best_cuts(report)
    ]
    yield _List("Best cuts", _bars(cuts), cost.CUT_CAVEAT, first=10)


def _reach_row(sentence: Sentence) -> str:
    return f"<li>{''.join(itertools.starmap(_link, sentence))}</li>\n"


def _plain(lines: Sequence[str]) -> list[str]:
    return [f"<li>{breakable(line)}</li>\n" for line in lines]


def _matrix(report: Report, template: str) -> str:
    if not (report.shape and report.shape.includes):
        return ""
    caveats = []
    if not report.shape.exact:
        caveats.append("Some includes may be missing, since the input does not show them all.")
    if any(each.more for each in report.shape.includes):
        caveats.append("To keep the report small, most unchanged includes are only counted, for whole folders.")
    return string.Template(template).substitute(caveat=" ".join(caveats))


def _lists(report: Report, entries: Sequence[Entry], reach_lists: ReachLists) -> dict[str, _List]:
    """By the name that each has in an address. None is empty."""
    found = [
        *_rules(report, entries),
        _weights(report, entries),
        *_headers_and_cuts(report),
        _List("Changes in reach", list(map(_reach_row, reach_lists.totals))),
        _List("Not compared", _plain([f"{each.path}: {each.error}" for each in report.errors])),
        _List("Notes", markup.notes(report), first=12),
        _List("Put down to the generator", _plain(report.set_aside), first=0),
    ]
    return {f"list-{at}": listed for at, listed in enumerate((each for each in found if each.items), 1)}


def _why(report: Report) -> str:
    chains = []
    for each in report.chains:
        sign = "" if report.at else f'<b class="{each.change}">{words.SIGNS[each.change]}</b>'
        chains.append(f"<li>{sign}{breakable(words.chain(each))}</li>\n")
    return _section(_List("Why", chains, first=20), "why") if chains else ""


def overview(report: Report, entries: Sequence[Entry], reach_lists: ReachLists, matrix_template: str) -> str:
    found, matrix, weight = _lists(report, entries, reach_lists), _matrix(report, matrix_template), cost.total(report)
    contents = " · ".join(_link(listed.title, f"summary/{name}") for name, listed in found.items())
    parts = [
        _docs(report),
        f"<div><p>{text(verdict.line(report))}</p>",
        f"<p>Cost: {text(weight)}</p>" if weight else "",
        _counts(report, entries),
        f'<p id="contents">Below the matrix: {contents}</p>' if matrix and contents else "",
        f"</div>\n{_why(report)}{matrix}",
        f'<div id="lists">\n{"".join(_section(listed, name) for name, listed in found.items())}</div>',
    ]
    return "".join(parts)
