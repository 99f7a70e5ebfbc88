"""Arguments in, exit status out."""

import contextlib
import os
import sys
from collections.abc import Sequence
from contextlib import AbstractContextManager
from typing import Any

import click

from mapdiff import __version__, output
from mapdiff.doxygen.kinds import KINDS
from mapdiff.errors import MapdiffError
from mapdiff.options import Options
from mapdiff.output import SUCCESS, TROUBLE
from mapdiff.pipeline import compare
from mapdiff.report import Report, plural
from mapdiff.sources.files import from_disk
from mapdiff.sources.open import open_git, open_patch
from mapdiff.sources.revision import Revisions

_FORMATS = ["text", "json", "markdown", "github", "html"]
_EXAMPLES = """\b
Examples:
  mapdiff old.map new.map            two maps, or two HTML pages
  mapdiff old/html new/html          two docs trees
  mapdiff change.diff                the two sides of a patch
  git diff | mapdiff
  mapdiff --git main...HEAD docs     two commits
  mapdiff old new --format json -o report.json

\b
Exit status:
  0  compared, whatever was found
  1  --fail-on was met
  2  trouble
"""


def _open(inputs: Sequence[str], span: str | None) -> AbstractContextManager[Revisions]:
    if span is not None:
        return open_git(span, inputs)
    if len(inputs) == 2:
        return contextlib.nullcontext(from_disk(*inputs))
    if len(inputs) > 2:
        raise click.UsageError(f"expected a patch, or OLD and NEW, but got {len(inputs)} arguments")
    if inputs and os.path.isdir(inputs[0]):
        raise MapdiffError(f"{inputs[0]}: one directory, not a patch; give two to compare: mapdiff OLD NEW")
    if inputs and inputs[0] != "-":
        return open_patch(inputs[0])
    if sys.stdin is None or (not inputs and sys.stdin.isatty()):
        raise click.exceptions.NoArgsIsHelpError(click.get_current_context())
    return open_patch(sys.stdin.buffer)


def _base(inputs: Sequence[str], span: str | None) -> str | None:
    """The directory that the report's paths start from; None for the top of the repository."""
    if span is not None or len(inputs) != 2:
        return None
    return inputs[1] if os.path.isdir(inputs[1]) else "."


def _render(report: Report, form: str, *, verbose: bool, colour: bool, fail_on: str | None, base: str | None) -> str:
    if form == "json":
        from mapdiff.render import json

        return json.render(report, verbose=verbose)
    if form == "markdown":
        from mapdiff.render import markdown

        return markdown.render(report)
    if form == "html":
        from mapdiff.render import html

        return html.render(report)
    if form == "github":
        from mapdiff.integrations.checkout import Checkout
        from mapdiff.render import github

        return github.render(report, Checkout(base).locate, fail_on=[fail_on] if fail_on else [])
    from mapdiff.render import text

    return text.render(report, verbose=verbose, colour=colour)


def _split(revisions: Revisions, directory: str) -> int:
    from mapdiff.render.words import printable
    from mapdiff.sources.split import PARTIAL_SUFFIX, split

    whole, partial, errors = split(revisions, directory)
    parts = f", and {plural(partial, 'part')} of maps as *{PARTIAL_SUFFIX}" if partial else ""
    output.say(printable(f"Wrote {plural(whole, 'whole map')}{parts} under {directory}") + "\n")
    for error in errors:
        output.complain(error)
    return TROUBLE if errors else SUCCESS


def _run(
    inputs: Sequence[str],
    span: str | None,
    form: str,
    file: str | None,
    fail_on: str | None,
    exit_code: bool,
    split: str | None,
    verbose: bool,
    **filters: Any,
) -> int:
    if split is not None and (span is not None or len(inputs) > 1):
        raise click.UsageError("--split takes one patch")
    progress = output.ProgressLine() if sys.stderr and sys.stderr.isatty() else None
    options = Options(**filters, drawings=verbose, progress=progress)
    if form == "html":
        options = options.illustrated()
    with _open(inputs, span) as revisions:
        if split is not None:
            return _split(revisions, split)
        try:
            report = compare(revisions, options)
        finally:
            if progress:
                progress.clear()
    fail_on = "change" if exit_code else fail_on
    colour = file in (None, "-") and output.wants_colour()
    text = _render(report, form, verbose=verbose, colour=colour, fail_on=fail_on, base=_base(inputs, span))
    if file is None or file == "-":
        output.say(text, utf8=form != "text")
    else:
        output.write_file(file, text)
    for each in report.errors:
        output.complain(f"{each.path}: {each.error}")
    return output.status(report, fail_on)


@click.command(epilog=_EXAMPLES, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100})
@click.argument("inputs", nargs=-1, metavar="[OLD NEW | PATCH | --git RANGE [PATH]...]")
@click.option("--git", "span", metavar="RANGE", help="Compare A..B, A...B, or A with the working tree.")
@click.option("--format", "form", type=click.Choice(_FORMATS), default="text", help="Default: text.")
@click.option("-o", "--output", "file", metavar="FILE", help="Write the report to FILE.")
@click.option(
    "--fail-on", type=click.Choice(["added", "change"]), help="Exit 1 for such a real change, never for layout."
)
@click.option("--exit-code", is_flag=True, help="The same as --fail-on change.")
@click.option("--exclude", multiple=True, metavar="GLOB", help="Leave out maps by path. Repeatable.")
@click.option(
    "--kind",
    "kinds",
    multiple=True,
    type=click.Choice([kind.name for kind in KINDS]),
    metavar="KIND",
    help=f"Report only such graphs: {', '.join(kind.name for kind in KINDS)}. Repeatable.",
)
@click.option(
    "--ignore", multiple=True, metavar="NAME-PATTERN", help="Leave out changes to or from such names. Repeatable."
)
@click.option("--split", metavar="DIR", help="Write the maps in a patch under DIR/old and DIR/new.")
@click.option("-v", "--verbose", is_flag=True, help="List every node that differs, and the rule that matched it.")
@click.version_option(__version__, prog_name="mapdiff", message="%(prog)s %(version)s")
def main(**arguments: Any) -> None:
    """Compare revisions of Doxygen and Graphviz image maps, and report the real changes apart from layout."""
    sys.exit(output.guarded(lambda: _run(**arguments)))
