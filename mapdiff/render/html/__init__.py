"""One self-contained page. The verdict and the summary are plain HTML; the scripts list the entries and draw them."""

import base64
import hashlib
import re
import string
from collections import Counter
from collections.abc import Iterable, Sequence
from html import escape
from importlib import resources
from itertools import starmap

from mapdiff.render import cost_words, headline, lines, outline, text, words
from mapdiff.render.html.data import SIGNS, encode
from mapdiff.render.html.reach_lists import ReachLists
from mapdiff.render.lines import Blocks, Line
from mapdiff.report import Report

_LINE_NUMBER = re.compile(r":(\d+)(?: \(old\))?$")
_FIRST_ROWS = 10
_TONES = {"added": " heavier", "removed": " lighter", "": ""}
"""A bar has the colour of what a change does to the cost, since a saving in red would read as bad news."""
_STYLES = "page.css drawing.css diagram.css summary.css matrix.css"
_SCRIPTS = (
    "dom.js theme.js report.js marks.js labels.js drawing.js diagram.js camera.js viewer.js gestures.js "
    "groups.js cells.js matrix.js reach.js summary.js difference.js lists.js heading.js navigation.js "
    "search.js keys.js start.js"
)
"""Joined into one script, so each may use what the others define."""
_LONGEST_LARGE_HEADLINE = 48


def _escaped(plain: str) -> str:
    return escape(words.printable(plain))


def _link(said: str, address: str = "") -> str:
    """Lets a long name wrap after `::`, and a path after a folder. Without an address it is no link."""
    said = _escaped(said).replace("::", "::<wbr>").replace("/", "/<wbr>")
    return f'<a href="#{address}">{said}</a>' if address else said


def _row(line: Line, largest: int) -> str:
    """A line with a figure gets a bar. Its text gives the figure too, so a screen reader can pass over the bar."""
    said = _link(f"{line.figure:,}: {line.text}" if largest and not line.state else line.text, line.address)
    if where := _LINE_NUMBER.sub(r'<data value="\1">\g<0></data>', _link(line.where)):  # Keeps the number in one piece.
        said += f" <code>{where}</code>"
    said += f" <small>{_escaped(line.about)}</small>" if line.about else ""
    if largest:
        bar = f'<svg aria-hidden="true"><rect width="{max(100 * line.figure / largest, 1):.0f}%" height="12"/></svg>'
        return f'<li class="bar{_TONES[line.state]}">{bar}<div>{said}</div></li>\n'
    return f'<li><b class="{line.state}">{SIGNS[line.state]}</b>{said}</li>\n' if line.state else f"<li>{said}</li>\n"


def _rows(listed: Sequence[Line]) -> list[str]:
    largest = max((line.figure for line in listed), default=0)
    return [_row(line, largest) for line in listed]


def _plain(said: Iterable[str]) -> list[str]:
    return [f"<li>{_link(each)}</li>\n" for each in said]


def _notes(report: Report) -> list[str]:
    """As list items, the warnings first."""
    others = (each[0].upper() + each[1:] for each in headline.notes(report, "note", "layout"))
    return [*(f'<li class="warning">Warning: {_escaped(each)}</li>\n' for each in report.warnings), *_plain(others)]


def _list(rows: Sequence[str]) -> str:
    """The first few rows, and the rest behind a line that opens. One row alone is not worth that line."""
    first, rest = rows[:_FIRST_ROWS], rows[_FIRST_ROWS:]
    if len(rest) < 2:
        return f"<ul>\n{''.join(rows)}</ul>"
    return f"{_list(first)}<details><summary>and {len(rest):,} more</summary><ul>\n{''.join(rest)}</ul></details>"


def _section(name: str, title: str, rows: Sequence[str]) -> str:
    remark = f"<p>{cost_words.CUT_CAVEAT}</p>" if title.startswith("Best cuts") else ""
    return f'<section class="rows" data-name="{name}"><h3>{_escaped(title)}</h3>{remark}{_list(rows)}</section>\n'


def _docs(report: Report, stale: Sequence[Line]) -> str:
    if not (docs := report.docs):
        return ""
    is_clean = docs.checked and not docs.leftovers and not docs.unchecked
    tone = "error" if docs.stale else "mended" if is_clean else "warning"
    said = f"<h3>{_escaped(headline.docs(report))}</h3>"
    if stale:
        said += f'<div id="stale" class="rows">{_list(_rows(stale))}</div>'
    if docs.leftovers:
        said += (
            '<div id="leftovers" class="rows" data-name="leftovers"><p class="row">Leftovers '
            '<button id="copy">Copy the list</button><small id="copied" role="status"></small></p>'
            f"{_list(_plain(docs.leftovers))}</div>"
        )
    return f'<section id="docs" class="{tone}">{said}</section>\n'


def _matrix(report: Report) -> str:
    if not (report.shape and report.shape.includes):
        return ""
    caveats = [] if report.shape.exact else ["Some includes may be missing, since the input does not show them all."]
    if any(each.more for each in report.shape.includes):
        caveats.append("To keep the report small, most unchanged includes are only counted, for whole folders.")
    return string.Template(_assets("matrix.html")).substitute(caveat=" ".join(caveats))


def _lists(report: Report, sections: Blocks, reach_lists: ReachLists) -> list[tuple[str, str, list[str]]]:
    """What stands below the matrix: each list's name in an address, its title, and its rows."""
    problems = outline.problems(sections, report, verbose=True)
    found = {
        **{title: _rows(listed) for title, listed in problems.items() if title != lines.STALE},
        "Debt": _plain(headline.debt(report, verbose=False)),
        **{title: _rows(listed) for title, listed in outline.by_cost(sections, report).items()},
        "Changes in reach": [f"<li>{''.join(starmap(_link, each))}</li>\n" for each in reach_lists.totals],
        "Not compared": _plain(headline.asides(report)["not compared"]),
        "Notes": _notes(report),
        "Put down to the generator": _plain(report.set_aside),
    }
    return [(f"list-{at}", title, found[title]) for at, title in enumerate(filter(found.get, found), 1)]


def _summary(report: Report, sections: Blocks, reach_lists: ReachLists) -> str:
    """The verdicts, the counts, the place of the matrix, and the lists."""
    lists, matrix = _lists(report, sections, reach_lists), _matrix(report)
    weight, why = cost_words.total(report), _plain(headline.asides(report)["why"])
    contents = " · ".join(_link(title, f"summary/{name}") for name, title, _ in lists)
    counts = "".join(
        f"<li>{_link(title, sections[title][0].address)}: {_escaped(said)}</li>\n"
        for title, said in outline.counts(sections).items()
    )
    parts = [
        _docs(report, sections.get(lines.STALE, [])),
        f"<div><p>Cost: {_escaped(weight)}</p>" if weight else "<div>",
        counts and f'<ul id="counts">\n{counts}</ul>',
        f'<p id="contents">Below the matrix: {contents}</p>' if matrix and contents else "",
        f"</div>\n{_section('why', 'Why', why) if why else ''}{matrix}",
        f'<div id="lists">\n{"".join(starmap(_section, lists))}</div>',
    ]
    return "".join(parts)


def _assets(names: str) -> str:
    return "".join(resources.files(__name__).joinpath(name).read_text(encoding="utf-8") for name in names.split())


def _permit(source: str) -> str:
    """For the content security policy, under which nothing else runs and nothing is fetched."""
    return f"'sha256-{base64.b64encode(hashlib.sha256(source.encode()).digest()).decode()}'"


def _addressed(report: Report) -> Blocks:
    """The sections, with the lines of each role numbered, as in `change-2`."""
    found, counts = lines.sections(report), Counter[str]()
    for section in found.values():
        for at, line in enumerate(section):
            counts[line.role] += 1
            section[at] = line._replace(address=f"{line.role}-{counts[line.role]}")
    return found


def render(report: Report, *, folders: tuple[str, str] = ("", "")) -> str:
    """The whole page. `folders` lead from it to where the old and the new pages' paths start, if they are on disk."""
    style, script = _assets(_STYLES), _assets(_SCRIPTS)
    lead, _, gaps = headline.outcome(report).partition(". ")
    sections, reach_lists, notes = _addressed(report), ReachLists(report), _notes(report)
    return string.Template(_assets("page.html")).substitute(
        style=style,
        script=script,
        style_permit=_permit(style),
        script_permit=_permit(script),
        lead=_escaped(lead.rstrip(".")),
        lead_length="long" if len(lead) > _LONGEST_LARGE_HEADLINE else "",
        gaps=_escaped(gaps),
        tally=_escaped(headline.compared(report)),
        built_from=_escaped(headline.built_from(report)),
        maps_title="Unread" if report.from_sources else "Maps",
        entries_title="Findings" if report.at else "Changes",
        as_text=escape(text.render(report)),
        notes="".join(notes),
        note_count=len(notes),
        notes_tone="warning" if report.warnings else "",
        summary=_summary(report, sections, reach_lists),
        data=encode(report, sections, reach_lists, folders),
    )
