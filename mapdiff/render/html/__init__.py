"""One self-contained page. The verdict and the summary are plain HTML; the scripts list the entries and draw them."""

import base64
import hashlib
import string
from collections import Counter
from html import escape
from importlib import resources

from mapdiff.render import headline, lines, text
from mapdiff.render.html import overview
from mapdiff.render.html.data import encode
from mapdiff.render.html.reach_lists import ReachLists
from mapdiff.report import Report

_STYLES = "page.css drawing.css diagram.css summary.css matrix.css"
_SCRIPTS = (
    "dom.js theme.js report.js marks.js labels.js drawing.js diagram.js camera.js viewer.js gestures.js "
    "groups.js cells.js matrix.js reach.js summary.js difference.js lists.js heading.js navigation.js "
    "search.js keys.js start.js"
)
"""Joined into one script, so each may use what the others define."""
_LONGEST_LARGE_HEADLINE = 48


def _joined(names: str) -> str:
    return "".join(resources.files(__name__).joinpath(name).read_text(encoding="utf-8") for name in names.split())


def _permit(source: str) -> str:
    """For the content security policy, under which nothing else runs and nothing is fetched."""
    return f"'sha256-{base64.b64encode(hashlib.sha256(source.encode()).digest()).decode()}'"


def _addressed(report: Report) -> lines.Blocks:
    """The sections, with the lines of each role numbered, as in `change-2`."""
    found, counts = lines.sections(report), Counter[str]()
    for section in found.values():
        for at, line in enumerate(section):
            counts[line.role] += 1
            section[at] = line._replace(address=f"{line.role}-{counts[line.role]}")
    return found


def render(report: Report, *, folders: tuple[str, str] = ("", "")) -> str:
    """The whole page. `folders` lead from it to where the old and the new pages' paths start, if they are on disk."""
    style, script = _joined(_STYLES), _joined(_SCRIPTS)
    lead, _, gaps = headline.outcome(report).partition(". ")
    sections, reach_lists, notes = _addressed(report), ReachLists(report), overview.notes(report)
    return string.Template(_joined("page.html")).substitute(
        style=style,
        script=script,
        style_permit=_permit(style),
        script_permit=_permit(script),
        lead=overview.text(lead.rstrip(".")),
        lead_length="long" if len(lead) > _LONGEST_LARGE_HEADLINE else "",
        gaps=overview.text(gaps),
        tally=overview.text(headline.compared(report)),
        built_from=overview.text(headline.built_from(report)),
        maps_title="Unread" if report.from_sources else "Maps",
        entries_title="Findings" if report.at else "Changes",
        as_text=escape(text.render(report)),
        notes="".join(notes),
        note_count=len(notes),
        notes_tone="warning" if report.warnings else "",
        summary=overview.render(report, sections, reach_lists, _joined("matrix.html")),
        data=encode(report, sections, reach_lists, folders),
    )
