"""The summary as plain HTML: the verdicts, the counts, the place of the matrix, and the lists."""

import itertools
import re
import string
from collections.abc import Iterable, Mapping, Sequence
from html import escape
from typing import NamedTuple

from mapdiff.render import blocks, cost_words, headline, map_words, outline, summary, words
from mapdiff.render.blocks import Block, Line
from mapdiff.render.html.reach_lists import ReachLists, Sentence
from mapdiff.render.html.views import View
from mapdiff.render.outline import ReportEntry, Section
from mapdiff.report import Report

_LINE_NUMBER = re.compile(r":(\d+)(?: \(old\))?$")
_FIRST_ROWS = 6
_TONES = {"added": " heavier", "removed": " lighter"}
"""A bar has the colour of what a change does to the cost, since a saving in red would read as bad news."""


class _SummaryList(NamedTuple):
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


def _section(listed: _SummaryList, name: str) -> str:
    remark = f"<p>{text(listed.remark)}</p>" if listed.remark else ""
    rows = _rows(listed.items, listed.first)
    return f'<section class="rows" data-name="{name}"><h3>{text(listed.title)}</h3>{remark}{rows}</section>\n'


def _row(line: Line, views: Mapping[ReportEntry, View], largest: int) -> str:
    """A line with a figure gets a bar. Its text gives the figure too, so a screen reader can pass over the bar."""
    view = line.entry and views[line.entry]
    said = _linked(view.link) if view else _link(line.text if line.figure is None else f"{line.figure:,}: {line.text}")
    said += _place(line.where) + (f" <small>{text(line.about)}</small>" if line.about else "")
    if line.figure is None:
        return (
            f'<li><b class="{words.state(view.entry)}">{view.sign}</b>{said}</li>\n' if view else f"<li>{said}</li>\n"
        )
    width = max(100 * line.figure / largest, 1) if line.figure else 0
    bar = f'<svg aria-hidden="true"><rect width="{width:.0f}%" height="12"/></svg>'
    return f'<li class="bar{_TONES[words.state(view.entry)] if view else ""}">{bar}<div>{said}</div></li>\n'


def _listed(block: Block, views: Mapping[ReportEntry, View]) -> _SummaryList:
    largest = max((line.figure or 0 for line in block.lines), default=0)
    remark = cost_words.CUT_CAVEAT if block.title.startswith("Best cuts") else ""
    return _SummaryList(
        block.title, [_row(line, views, largest) for line in block.lines], remark, 10 if largest else _FIRST_ROWS
    )


def _docs(report: Report, stale: _SummaryList | None) -> str:
    if not (docs := report.docs):
        return ""
    is_clean = docs.checked and not docs.leftovers and not docs.unchecked
    tone = "error" if docs.stale else "mended" if is_clean else "warning"
    parts = [f"<h3>{text(headline.docs(report))}</h3>"]
    if stale:
        parts.append(f'<div id="stale" class="rows">{_rows(stale.items)}</div>')
    if docs.leftovers:
        parts.append(
            '<div id="leftovers" class="rows" data-name="leftovers"><p class="row">Leftovers '
            '<button id="copy">Copy the list</button><small id="copied" role="status"></small></p>'
            f"{_rows(_plain(docs.leftovers))}</div>"
        )
    return f'<section id="docs" class="{tone}">{"".join(parts)}</section>\n'


def _counts(sections: Sequence[Section], views: Mapping[ReportEntry, View]) -> str:
    """A line for each section of changes, which leads to its first entry."""
    items = "".join(
        f"<li>{_link(each.title, views[each.entries[0]].address)}: {text(summary.counts(each.entries))}</li>\n"
        for each in sections
        if each.has_changes
    )
    return items and f'<ul id="counts">\n{items}</ul>'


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


def _lists(
    report: Report, problems: Iterable[_SummaryList], costs: Iterable[_SummaryList], reach_lists: ReachLists
) -> dict[str, _SummaryList]:
    """By the name that each has in an address. None is empty."""
    found = [
        *problems,
        _SummaryList("Debt", _plain(headline.debt(report, verbose=False))),
        *costs,
        _SummaryList("Changes in reach", [f"<li>{_linked(each)}</li>\n" for each in reach_lists.totals]),
        _SummaryList("Not compared", _plain([f"{each.path}: {each.error}" for each in report.errors])),
        _SummaryList("Notes", notes(report), first=12),
        _SummaryList("Put down to the generator", _plain(report.set_aside), first=0),
    ]
    return {f"list-{at}": listed for at, listed in enumerate((each for each in found if each.items), 1)}


def _why(report: Report) -> str:
    chains = []
    for each in report.chains:
        sign = "" if report.at else f'<b class="{each.change}">{words.SIGNS[each.change]}</b>'
        chains.append(f"<li>{sign}{_link(words.chain(each))}</li>\n")
    return _section(_SummaryList("Why", chains, first=20), "why") if chains else ""


def render(
    report: Report, sections: Sequence[Section], views: Sequence[View], reach_lists: ReachLists, matrix_template: str
) -> str:
    by_entry = {each.entry: each for each in views}
    problems = {each.title: _listed(each, by_entry) for each in blocks.problems(sections, report, verbose=True)}
    stale = problems.pop(outline.STALE, None)
    costs = (_listed(each, by_entry) for each in blocks.by_cost(sections, report))
    found = _lists(report, problems.values(), costs, reach_lists)
    matrix, weight = _matrix(report, matrix_template), cost_words.total(report)
    contents = " · ".join(_link(listed.title, f"summary/{name}") for name, listed in found.items())
    parts = [
        _docs(report, stale),
        f"<div><p>Cost: {text(weight)}</p>" if weight else "<div>",
        _counts(sections, by_entry),
        f'<p id="contents">Below the matrix: {contents}</p>' if matrix and contents else "",
        f"</div>\n{_why(report)}{matrix}",
        f'<div id="lists">\n{"".join(_section(listed, name) for name, listed in found.items())}</div>',
    ]
    return "".join(parts)
