"""One self-contained page. The verdict and the changes are plain HTML; the scripts draw a map when it is chosen."""

import base64
import hashlib
import string
from html import escape
from importlib import resources

from mapdiff.render import words
from mapdiff.render.html.data import encode
from mapdiff.report import Cause, Finding, Report, plural

_SCRIPTS = "drawing.js", "viewer.js", "report.js"
"""Joined into one script, so each may use what the ones before it define."""


def _asset(name: str) -> str:
    return resources.files(__name__).joinpath(name).read_text(encoding="utf-8")


def _permit(source: str) -> str:
    """For the content security policy, under which nothing else runs and nothing is fetched."""
    return f"'sha256-{base64.b64encode(hashlib.sha256(source.encode()).digest()).decode()}'"


def _text(text: str) -> str:
    return escape(words.printable(text))


def _change(number: int, change: Cause | Finding) -> str:
    about = plural(len(change.maps), "map"), words.brought(change) if isinstance(change, Cause) else ""
    return (
        f'<li><a href="#change-{number}" class="{change.change}"><b>{words.SIGNS[change.change]}</b> '
        f"<span>{_text(change.text)}</span> <small>{_text('; '.join(filter(None, about)))}</small></a></li>\n"
    )


def render(report: Report) -> str:
    style, script = _asset("report.css"), "".join(map(_asset, _SCRIPTS))
    lead, _, tally = words.verdict(report).partition(". ")
    layout = words.layout(report.maps)
    notes = [f"Layout: {layout}"] * bool(layout) + [f"Note: {note}" for note in report.notes]
    return string.Template(_asset("page.html")).substitute(
        style=style,
        script=script,
        style_permit=_permit(style),
        script_permit=_permit(script),
        lead=_text(lead.rstrip(".")),
        tally=_text(tally),
        notes="".join(f"<li>{_text(note)}</li>\n" for note in notes),
        changes="".join(_change(number, each) for number, each in enumerate(words.changes(report), 1)),
        data=encode(report),
    )
