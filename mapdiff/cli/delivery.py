"""Renders a report in the chosen format, and sends it to a file, the pager or standard output."""

import os
from collections.abc import Sequence

from mapdiff import __version__, output
from mapdiff.cli.arguments import Arguments
from mapdiff.destination import write_file
from mapdiff.report import Report

FORMATS = ["text", "json", "markdown", "github", "sarif", "html"]
_FORMAT_OF_ENDING = {".html": "html", ".htm": "html", ".json": "json", ".md": "markdown", ".sarif": "sarif"}


def _base(given: Arguments) -> str | None:
    """The directory that the report's paths start from; None for the top of the repository."""
    if given.span is not None or given.at is not None or len(given.inputs) != 2:
        return None
    return given.inputs[1] if os.path.isdir(given.inputs[1]) else "."


def rendered(report: Report, given: Arguments, fail_on: Sequence[str]) -> str:
    """Only the chosen format is imported, which keeps the start quick."""
    if given.form == "json":
        from mapdiff.render import json

        return json.render(report, verbose=given.verbose)
    if given.form == "markdown":
        from mapdiff.render import markdown

        return markdown.render(report, summary=given.summary, verbose=given.verbose)
    if given.form == "html":
        from mapdiff.render import html

        return html.render(report)
    if given.form == "github":
        from mapdiff.integrations.checkout import Checkout
        from mapdiff.render import github

        return github.render(report, Checkout(_base(given)).locate, fail_on=fail_on, verbose=given.verbose)
    if given.form == "sarif":
        from mapdiff.integrations.checkout import Checkout
        from mapdiff.render import sarif

        return sarif.render(
            report, Checkout(_base(given)).locate, version=__version__, fail_on=fail_on, verbose=given.verbose
        )
    from mapdiff.render import text

    colour = given.file is None and output.wants_colour()
    return text.render(report, verbose=given.verbose, colour=colour, summary=given.summary)


def deliver(text: str, given: Arguments) -> None:
    if given.file is not None:
        write_file(given.file, text)
        meant = _FORMAT_OF_ENDING.get(os.path.splitext(given.file)[1].lower())
        if meant and given.form is None:
            output.complain(f"hint: {given.file} holds plain text; for {meant}, add --format {meant}")
    elif given.form not in (None, "text"):
        output.say(text, utf8=True)
    elif given.no_pager:
        output.say(text)
    else:
        output.page(text)
