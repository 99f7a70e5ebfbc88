"""The steps from the command's arguments to its exit status: compare, render, deliver."""

import contextlib
import os
import sys
from collections.abc import Sequence

from mapdiff import __version__, gate, output
from mapdiff.cli import arguments
from mapdiff.cli.arguments import Arguments
from mapdiff.destination import check_destination, write_file
from mapdiff.render.words import printable
from mapdiff.report import Report
from mapdiff.report.basics import plural

_FORMAT_OF_ENDING = {".html": "html", ".htm": "html", ".json": "json", ".md": "markdown", ".sarif": "sarif"}


def _base(given: Arguments) -> str | None:
    """The directory that the report's paths start from; None for the top of the repository."""
    if given.span is not None or given.at is not None or len(given.inputs) != 2:
        return None
    return given.inputs[1] if os.path.isdir(given.inputs[1]) else "."


def _ways_to_docs(given: Arguments) -> tuple[str, str]:
    """The paths from the report's folder to the two folders that were compared. Empty where there are none."""
    if _base(given) not in (None, "."):
        with contextlib.suppress(ValueError):  # On Windows, no path leads to another drive.
            old, new = (os.path.relpath(each, os.path.dirname(given.file or "") or ".") for each in given.inputs)
            return old.replace(os.sep, "/"), new.replace(os.sep, "/")
    return "", ""


def _rendered(report: Report, given: Arguments, fail_on: Sequence[str]) -> str:
    """The report in the chosen format. Only that is imported, which keeps the start quick."""
    if given.form == "json":
        from mapdiff.render import json

        return json.render(report, verbose=given.verbose)
    if given.form == "markdown":
        from mapdiff.render import markdown

        return markdown.render(report, summary=given.summary, verbose=given.verbose)
    if given.form == "html":
        from mapdiff.render import html

        return html.render(report, folders=_ways_to_docs(given))
    if given.form in ("github", "sarif"):
        from mapdiff.integrations.checkout import locator
        from mapdiff.render import github, sarif

        locate = locator(_base(given))
        if given.form == "github":
            return github.render(report, locate, fail_on=fail_on, verbose=given.verbose)
        return sarif.render(report, locate, version=__version__, fail_on=fail_on, verbose=given.verbose)
    from mapdiff.render import text

    colour = given.file is None and output.wants_colour()
    return text.render(report, verbose=given.verbose, colour=colour, summary=given.summary)


def _deliver(text: str, given: Arguments) -> None:
    """Sends the text to a file, the pager or standard output."""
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


def _split(patch: gate.Patch, directory: str) -> int:
    from mapdiff.inputs.copies import PARTIAL_SUFFIX, split
    from mapdiff.inputs.patch import open_patch

    with open_patch(patch.patch) as revisions:
        whole, partial, errors = split(revisions, directory)
    parts = f", and {plural(partial, 'part')} of maps as *{PARTIAL_SUFFIX}" if partial else ""
    output.say(printable(f"Wrote {plural(whole, 'whole map')}{parts} under {directory}") + "\n")
    for error in errors:
        output.complain(error)
    return output.TROUBLE if errors else output.SUCCESS


def _compare(given: Arguments) -> gate.Outcome:
    progress = output.ProgressLine() if output.is_terminal(sys.stderr) else None
    request = given.request._replace(options=given.request.options._replace(progress=progress))
    try:
        return gate.run(arguments.subject_of(given), request)
    finally:
        if progress:
            progress.clear()


def _run(given: Arguments) -> int:
    arguments.check(given)
    if given.file is not None:
        check_destination(given.file)
    if given.split is not None:
        return _split(arguments.patch_of(given), given.split)
    outcome = _compare(given)
    _deliver(_rendered(outcome.report, given, outcome.fail_on), given)
    for warning in outcome.report.warnings:
        output.complain(f"warning: {warning}")
    for each in outcome.report.errors:
        output.complain(f"{each.path}: {each.error}")
    return output.status(outcome)


def run(given: Arguments) -> int:
    return output.guarded(lambda: _run(arguments.spelled_out(given)))
