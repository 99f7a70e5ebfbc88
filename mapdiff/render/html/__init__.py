"""One self-contained page. The verdict, the changes and the summary are plain HTML; the scripts draw what is chosen."""

import base64
import hashlib
import string
from importlib import resources

from mapdiff.render import words
from mapdiff.render.html import markup
from mapdiff.render.html.data import encode
from mapdiff.render.html.entries import entries
from mapdiff.report import Report

_STYLES = "page.css drawing.css diagram.css"
_SCRIPTS = (
    "dom.js theme.js report.js marks.js labels.js drawing.js diagram.js camera.js viewer.js gestures.js "
    "lists.js heading.js navigation.js search.js keys.js start.js"
)
"""Joined into one script, so each may use what the others define."""


def _joined(names: str) -> str:
    return "".join(resources.files(__name__).joinpath(name).read_text(encoding="utf-8") for name in names.split())


def _permit(source: str) -> str:
    """For the content security policy, under which nothing else runs and nothing is fetched."""
    return f"'sha256-{base64.b64encode(hashlib.sha256(source.encode()).digest()).decode()}'"


def render(report: Report) -> str:
    style, script = _joined(_STYLES), _joined(_SCRIPTS)
    lead, _, tally = words.verdict(report).partition(". ")
    rows, notes = entries(report), markup.notes(report)
    return string.Template(_joined("page.html")).substitute(
        style=style,
        script=script,
        style_permit=_permit(style),
        script_permit=_permit(script),
        lead=markup.text(lead.rstrip(".")),
        tally=markup.text(tally),
        changes=markup.changes(report, rows),
        notes="".join(notes),
        note_count=len(notes),
        notes_tone="warning" if report.warnings else "",
        summary=markup.overview(report, rows),
        data=encode(report, rows),
    )
