"""One self-contained page. The verdict, the changes and the summary are plain HTML; the scripts draw what is chosen."""

import base64
import hashlib
import string
from importlib import resources

from mapdiff.render import outline, verdict
from mapdiff.render.html import markup
from mapdiff.render.html.data import encode
from mapdiff.render.html.entries import entries
from mapdiff.render.html.overview import overview
from mapdiff.render.html.reach import ReachLists
from mapdiff.report import Report

_STYLES = "page.css drawing.css diagram.css summary.css matrix.css"
_SCRIPTS = (
    "dom.js theme.js report.js marks.js labels.js drawing.js diagram.js camera.js viewer.js gestures.js "
    "groups.js cells.js matrix.js reach.js summary.js lists.js heading.js navigation.js search.js keys.js start.js"
)
"""Joined into one script, so each may use what the others define."""
_LONGEST_LARGE_HEADLINE = 48


def _joined(names: str) -> str:
    return "".join(resources.files(__name__).joinpath(name).read_text(encoding="utf-8") for name in names.split())


def _permit(source: str) -> str:
    """For the content security policy, under which nothing else runs and nothing is fetched."""
    return f"'sha256-{base64.b64encode(hashlib.sha256(source.encode()).digest()).decode()}'"


def _opens_on_summary(report: Report) -> bool:
    """Whether it is long, or has an answer that no single change tells of."""
    return outline.is_long(report) or bool(report.at or report.chains or report.docs or report.cost)


def render(report: Report) -> str:
    style, script = _joined(_STYLES), _joined(_SCRIPTS)
    lead, _, gaps = verdict.outcome(report).partition(". ")
    reach_lists = ReachLists(report)
    rows, notes, opens_on_summary = entries(report, reach_lists), markup.notes(report), _opens_on_summary(report)
    return string.Template(_joined("page.html")).substitute(
        style=style,
        script=script,
        style_permit=_permit(style),
        script_permit=_permit(script),
        lead=markup.text(lead.rstrip(".")),
        lead_length="long" if len(lead) > _LONGEST_LARGE_HEADLINE else "",
        gaps=markup.text(gaps),
        tally=markup.text(verdict.compared(report)),
        maps_title="Unread" if report.from_sources else "Maps",
        entries_title="Findings" if report.at else "Changes",
        changes=markup.changes(report, rows, with_summary=opens_on_summary or bool(report.shape)),
        notes="".join(notes),
        note_count=len(notes),
        notes_tone="warning" if report.warnings else "",
        summary=overview(report, rows, reach_lists, _joined("matrix.html")),
        data=encode(report, rows, reach_lists.all, opens_on_summary=opens_on_summary),
    )
