"""The summary as plain HTML: the verdicts, the counts, the place of the matrix, and the lists."""

import itertools
import re
import string
from collections.abc import Iterator, Sequence
from html import escape
from typing import NamedTuple

from mapdiff.render import cost_words, headline, map_words, outline, summary, words
from mapdiff.render.html.reach_lists import ReachLists, Sentence
from mapdiff.render.html.views import View
from mapdiff.report import Report
from mapdiff.report.changes import Cause

_LINE_NUMBER = re.compile(r":(\d+)(?: \(old\))?$")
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


def text(plain: str) -> str:
    return escape(words.printable(plain))


def _link(said: str, address: str = "") -> str:
    """Lets a long name wrap after `::`, and a path after a folder. Without an address it is no link."""
    said = text(said).replace("::", "::<wbr>").replace("/", "/<wbr>")
    return f'<a href="#{address}">{said}</a>' if address else said


def _place(where: str) -> str:
    """Keeps the line number in one piece."""
    marked = _LINE_NUMBER.sub(r'<data value="\1">\g<0></data>', _link(where))
    return f" <code>{marked}</code>" if where else ""


def _linked(sentence: Sentence) -> str:
    return "".join(itertools.starmap(_link, sentence))


def notes(report: Report) -> list[str]:
    """As list items, the warnings first."""
    plain = [f"Note: {each}" for each in report.notes]
    if layout := map_words.layout(report.maps):
        plain.append(f"Layout: {layout}")
    return [*(f'<li class="warning">Warning: {text(each)}</li>\n' for each in report.warnings), *_plain(plain)]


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


def _entry_row(view: View) -> str:
    sign = f'<b class="{words.state(view.entry)}">{view.sign}</b>'
    return f"<li>{sign}{_linked(view.link)}{_place(words.where(view.entry))}</li>\n"


def _docs(report: Report, views: Sequence[View]) -> str:
    if not (docs := report.docs):
        return ""
    is_clean = docs.checked and not docs.leftovers and not docs.unchecked
    tone = "error" if docs.stale else "mended" if is_clean else "warning"
    parts = [f"<h3>{text(headline.docs(report))}</h3>"]
    if docs.stale:
        rows = [_entry_row(each) for each in views if each.entry.role == "stale"]
        parts.append(f'<div id="stale" class="rows">{_rows(rows)}</div>')
    if docs.leftovers:
        parts.append(
            '<div id="leftovers" class="rows" data-name="leftovers"><p class="row">Leftovers '
            '<button id="copy">Copy the list</button><small id="copied" role="status"></small></p>'
            f"{_rows(_plain(docs.leftovers))}</div>"
        )
    return f'<section id="docs" class="{tone}">{"".join(parts)}</section>\n'


def _counts(views: Sequence[View]) -> str:
    """A line for each section of changes, which leads to its first entry."""
    items = []
    for title, section in itertools.groupby(
        (each for each in views if each.entry.role == "change"), lambda each: each.section
    ):
        found = list(section)
        items.append(
            f"<li>{_link(title, found[0].address)}: {text(summary.counts([each.entry for each in found]))}</li>\n"
        )
    return f'<ul id="counts">\n{"".join(items)}</ul>' if items else ""


def _problems(report: Report, views: Sequence[View]) -> Iterator[_List]:
    """The violations of each sort, or in one revision of each rule, Doxygen's warnings, the cycles and the debt."""
    rows: dict[str, list[str]] = {}
    for view in (each for each in views if each.entry.role not in ("change", "stale")):
        title = f'Violations of "{view.entry.group}"' if report.at and view.entry.role == "violation" else view.section
        rows.setdefault(title, []).append(_entry_row(view))
    yield from itertools.starmap(_List, rows.items())
    yield _List("Debt", _plain(headline.debt(report, verbose=True)))


def _weights(report: Report, views: Sequence[View]) -> _List:
    weighed = [
        (each, item) for each in views if isinstance(item := each.entry.item, Cause) and outline.lines_weighed(item)
    ]
    weighed.sort(key=lambda each: outline.lines_weighed(each[1]), reverse=True)
    bars = []
    for view, cause in weighed:
        said = f"{_linked(view.link)} <small>{text(cost_words.weight(cause, report.cost))}</small>"
        bars.append(
            _bar(outline.lines_weighed(cause), outline.lines_weighed(weighed[0][1]), said, _TONES[cause.change])
        )
    return _List("Greatest changes in cost", bars)


def _bars(rows: Sequence[tuple[int, str]]) -> list[str]:
    largest = max((size for size, _ in rows), default=0)
    return [_bar(size, largest, said) for size, said in rows]


def _headers_and_cuts(report: Report) -> Iterator[_List]:
    headers = [(each.cost, _link(cost_words.header(each, report))) for each in report.headers]
    yield _List("Costliest headers", _bars(headers), first=10)
    cuts = [
        (each.cost, _link(cost_words.cut(each, report)) + _place(words.path_and_line(each.location)))
        for each in cost_words.best_cuts(report)
    ]
    yield _List("Best cuts", _bars(cuts), cost_words.CUT_CAVEAT, first=10)


def _plain(lines: Sequence[str]) -> list[str]:
    return [f"<li>{_link(line)}</li>\n" for line in lines]


def _matrix(report: Report, template: str) -> str:
    if not (report.shape and report.shape.includes):
        return ""
    caveats = []
    if not report.shape.exact:
        caveats.append("Some includes may be missing, since the input does not show them all.")
    if any(each.more for each in report.shape.includes):
        caveats.append("To keep the report small, most unchanged includes are only counted, for whole folders.")
    return string.Template(template).substitute(caveat=" ".join(caveats))


def _lists(report: Report, views: Sequence[View], reach_lists: ReachLists) -> dict[str, _List]:
    """By the name that each has in an address. None is empty."""
    found = [
        *_problems(report, views),
        _weights(report, views),
        *_headers_and_cuts(report),
        _List("Changes in reach", [f"<li>{_linked(each)}</li>\n" for each in reach_lists.totals]),
        _List("Not compared", _plain([f"{each.path}: {each.error}" for each in report.errors])),
        _List("Notes", notes(report), first=12),
        _List("Put down to the generator", _plain(report.set_aside), first=0),
    ]
    return {f"list-{at}": listed for at, listed in enumerate((each for each in found if each.items), 1)}


def _why(report: Report) -> str:
    chains = []
    for each in report.chains:
        sign = "" if report.at else f'<b class="{each.change}">{words.SIGNS[each.change]}</b>'
        chains.append(f"<li>{sign}{_link(words.chain(each))}</li>\n")
    return _section(_List("Why", chains, first=20), "why") if chains else ""


def render(report: Report, views: Sequence[View], reach_lists: ReachLists, matrix_template: str) -> str:
    found, matrix, weight = (
        _lists(report, views, reach_lists),
        _matrix(report, matrix_template),
        cost_words.total(report),
    )
    contents = " · ".join(_link(listed.title, f"summary/{name}") for name, listed in found.items())
    parts = [
        _docs(report, views),
        f"<div><p>{text(headline.line(report))}</p>",
        f"<p>Cost: {text(weight)}</p>" if weight else "",
        _counts(views),
        f'<p id="contents">Below the matrix: {contents}</p>' if matrix and contents else "",
        f"</div>\n{_why(report)}{matrix}",
        f'<div id="lists">\n{"".join(_section(listed, name) for name, listed in found.items())}</div>',
    ]
    return "".join(parts)
