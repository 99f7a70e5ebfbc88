"""Arguments in, exit status out."""

import os
import re
import sys
from collections.abc import Sequence
from contextlib import AbstractContextManager
from typing import Any, NamedTuple

import click

from mapdiff import __version__, config, output
from mapdiff.config_file import CHOICES
from mapdiff.destination import check_destination, write_file
from mapdiff.errors import MapdiffError
from mapdiff.inputs.modes import open_commits, open_paths
from mapdiff.inputs.open import open_patch
from mapdiff.inputs.revision import Revisions
from mapdiff.options import Options
from mapdiff.output import SUCCESS, TROUBLE
from mapdiff.pipeline import compare
from mapdiff.report import Report
from mapdiff.report.basics import plural

_FORMATS = ["text", "json", "markdown", "github", "sarif", "html"]
_FORMAT_OF_ENDING = {".html": "html", ".htm": "html", ".json": "json", ".md": "markdown", ".sarif": "sarif"}
_EXAMPLES = """\b
Examples:
  mapdiff old.map new.map            two maps, or two HTML pages
  mapdiff old/html new/html          two docs trees
  mapdiff change.diff                the two sides of a patch
  git diff | mapdiff
  mapdiff --git main...HEAD docs     two commits
  mapdiff --git main...HEAD --build  their sources, through Doxygen
  mapdiff old new --format json -o report.json

\b
Exit status:
  0  compared, whatever was found
  1  --fail-on was met
  2  trouble
"""


class _Arguments(NamedTuple):
    inputs: Sequence[str]
    span: str | None
    staged: bool
    build: bool
    pre_commit: bool
    form: str | None
    file: str | None
    summary: bool
    why: str | None
    config: str | None
    fail_on: Sequence[str]
    exit_code: bool
    exclude: Sequence[str]
    kinds: Sequence[str]
    ignore: Sequence[str]
    split: str | None
    verbose: bool
    no_pager: bool


def _suggest_git(inputs: Sequence[str], *, build: bool) -> None:
    """Raises if the arguments are no files but look like the commits that one would give to `git diff`."""
    if not inputs or inputs[0] == "-" or os.path.lexists(inputs[0]):
        return
    import shlex

    from mapdiff.inputs.repository import Repository

    first, *rest = inputs
    commit = Repository().commit
    if not re.search(r"[^./\\]\.\.\.?(?:[^./\\]|$)", first):
        if not commit(first):
            return
        if rest and not os.path.lexists(rest[0]) and commit(rest[0]):
            first = f"{first}..{rest.pop(0)}"
    words = [first, *["--build"] * build, *rest]
    call = " ".join(each if re.fullmatch(r"[\w./~^-]+", each) else shlex.quote(each) for each in words)
    raise MapdiffError(f"{inputs[0]}: no such file or directory; to compare commits, use: mapdiff --git {call}")


def _open(given: _Arguments, options: Options) -> AbstractContextManager[Revisions]:
    inputs = given.inputs
    if given.span is not None:
        return open_commits(given.span, inputs, options, build=given.build, staged=given.staged)
    _suggest_git(inputs, build=given.build)
    if len(inputs) == 2:
        return open_paths(inputs[0], inputs[1], options, build=given.build)
    if given.build:
        raise click.UsageError("--build needs commits, as in --git main...HEAD, or two folders of sources")
    if len(inputs) > 2:
        raise click.UsageError(f"expected a patch, or OLD and NEW, but got {len(inputs)} arguments")
    if inputs and os.path.isdir(inputs[0]):
        raise MapdiffError(f"{inputs[0]}: one directory, not a patch; give two to compare: mapdiff OLD NEW")
    if inputs and inputs[0] != "-":
        return open_patch(inputs[0])
    if sys.stdin is None or (not inputs and sys.stdin.isatty()):
        raise click.exceptions.NoArgsIsHelpError(click.get_current_context())
    return open_patch(sys.stdin.buffer)


def _base(given: _Arguments) -> str | None:
    """The directory that the report's paths start from; None for the top of the repository."""
    if given.span is not None or len(given.inputs) != 2:
        return None
    return given.inputs[1] if os.path.isdir(given.inputs[1]) else "."


def _render(report: Report, given: _Arguments, fail_on: Sequence[str]) -> str:
    if given.form == "json":
        from mapdiff.render import json

        return json.render(report, verbose=given.verbose)
    if given.form == "markdown":
        from mapdiff.render import markdown

        return markdown.render(report, summary=given.summary)
    if given.form == "html":
        from mapdiff.render import html

        return html.render(report)
    if given.form == "github":
        from mapdiff.integrations.checkout import Checkout
        from mapdiff.render import github

        return github.render(report, Checkout(_base(given)).locate, fail_on=fail_on)
    if given.form == "sarif":
        from mapdiff.integrations.checkout import Checkout
        from mapdiff.render import sarif

        return sarif.render(report, Checkout(_base(given)).locate, version=__version__, fail_on=fail_on)
    from mapdiff.render import text

    colour = given.file is None and output.wants_colour()
    return text.render(report, verbose=given.verbose, colour=colour, summary=given.summary)


def _split(revisions: Revisions, directory: str) -> int:
    from mapdiff.inputs.split import PARTIAL_SUFFIX, split
    from mapdiff.render.words import printable

    whole, partial, errors = split(revisions, directory)
    parts = f", and {plural(partial, 'part')} of maps as *{PARTIAL_SUFFIX}" if partial else ""
    output.say(printable(f"Wrote {plural(whole, 'whole map')}{parts} under {directory}") + "\n")
    for error in errors:
        output.complain(error)
    return TROUBLE if errors else SUCCESS


def _compare(given: _Arguments, options: Options) -> Report:
    progress = output.ProgressLine() if sys.stderr and sys.stderr.isatty() else None
    annotating = given.form in ("github", "sarif")
    options = options._replace(drawings=given.verbose, progress=progress, why=given.why, annotating=annotating)
    try:
        with _open(given, options) as revisions:
            return compare(revisions, options.illustrated() if given.form == "html" else options)
    finally:
        if progress:
            progress.clear()


def _deliver(text: str, given: _Arguments) -> None:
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


def _with_implied(given: _Arguments) -> _Arguments:
    """Spells out the arguments that stand for others."""
    if given.pre_commit:  # At a push, and in `pre-commit run --from-ref`, it names commits and nothing is staged.
        old, new = os.environ.get("PRE_COMMIT_FROM_REF"), os.environ.get("PRE_COMMIT_TO_REF")
        given = given._replace(span=f"{old}...{new}") if old and new else given._replace(staged=True)
    return given._replace(
        span="HEAD" if given.staged and given.span is None else given.span,
        file=None if given.file == "-" else given.file,
        fail_on=[*given.fail_on, "change"] if given.exit_code else given.fail_on,
    )


def _check(given: _Arguments) -> None:
    if given.split is not None and (given.span is not None or given.build or len(given.inputs) > 1):
        raise click.UsageError("--split takes one patch")
    if given.summary and given.form not in (None, "text", "markdown"):
        raise click.UsageError("--summary goes with the formats text and markdown")
    if given.file is not None:
        check_destination(given.file)


def _run(given: _Arguments) -> int:
    _check(given)
    if given.split is not None:
        with _open(given, Options()) as revisions:
            return _split(revisions, given.split)
    options, fail_on, _ = config.load(
        given.config,
        search=True,
        exclude=given.exclude or None,
        kinds=given.kinds or None,
        ignore=given.ignore or None,
        fail_on=given.fail_on or None,
    )
    report = _compare(given, options)
    _deliver(_render(report, given, fail_on), given)
    for warning in report.warnings:
        output.complain(f"warning: {warning}")
    for each in report.errors:
        output.complain(f"{each.path}: {each.error}")
    return output.status(report, fail_on)


@click.command(epilog=_EXAMPLES, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100})
@click.argument("inputs", nargs=-1, metavar="[OLD NEW | PATCH | --git RANGE [PATH]...]")
@click.option("--git", "span", metavar="RANGE", help="Compare A..B, A...B, or A with the working tree.")
@click.option("--staged", is_flag=True, help="Compare HEAD, or the A of --git A, with what is staged.")
@click.option("--build", is_flag=True, help="Compare the sources, by running Doxygen on both revisions.")
@click.option("--pre-commit", is_flag=True, hidden=True, help="Compare what pre-commit is checking.")
@click.option("--format", "form", type=click.Choice(_FORMATS), help="Default: text.")
@click.option("-o", "--output", "file", metavar="FILE", help="Write the report to FILE.")
@click.option("--summary", is_flag=True, help="Print only the summary that opens a long report.")
@click.option("--why", metavar="NAME", help="Show how each file came to include this header, or ceased to.")
@click.option("--config", metavar="FILE", help=f"Read FILE in place of {config.FILE_NAME}.")
@click.option(
    "--fail-on",
    multiple=True,
    type=click.Choice(CHOICES["fail-on"]),
    help="Exit 1 for an addition, any real change or a broken rule. Repeatable.",
)
@click.option("--exit-code", is_flag=True, help="The same as --fail-on change.")
@click.option("--exclude", multiple=True, metavar="GLOB", help="Leave out maps or sources by path. Repeatable.")
@click.option(
    "--kind",
    "kinds",
    multiple=True,
    type=click.Choice(CHOICES["kind"]),
    metavar="KIND",
    help=f"Report only such graphs: {', '.join(CHOICES['kind'])}. Repeatable.",
)
@click.option(
    "--ignore",
    multiple=True,
    metavar="NAME-PATTERN",
    help="Leave out changes to or from such names or paths. Repeatable.",
)
@click.option("--split", metavar="DIR", help="Write the maps in a patch under DIR/old and DIR/new.")
@click.option("-v", "--verbose", is_flag=True, help="List every node that differs, and the rule that matched it.")
@click.option("--no-pager", is_flag=True, help="Print a long report without the pager.")
@click.version_option(__version__, prog_name="mapdiff", message="%(prog)s %(version)s")
def main(**arguments: Any) -> None:
    """Compare revisions of Doxygen and Graphviz image maps, and report the real changes apart from layout."""
    sys.exit(output.guarded(lambda: _run(_with_implied(_Arguments(**arguments)))))
