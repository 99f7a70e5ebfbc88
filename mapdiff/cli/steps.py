"""The steps from the command's arguments to its exit status: check them, compare, render, deliver."""

import contextlib
import importlib
import os
import re
import sys
from collections.abc import Sequence
from typing import NamedTuple

from mapdiff import __version__, gate, output
from mapdiff.config import Request
from mapdiff.errors import MapdiffError
from mapdiff.grouping import collect
from mapdiff.options import no_progress
from mapdiff.render.words import printable
from mapdiff.report import Report
from mapdiff.report.basics import first_few, plural

_FORMAT_OF_ENDING = {".html": "html", ".htm": "html", ".json": "json", ".md": "markdown", ".sarif": "sarif"}
_MOST_ERRORS_ALIKE = 10


class Arguments(NamedTuple):
    """The flags that choose the input and the output. All others are in `request`."""

    inputs: Sequence[str] = ()
    request: Request = Request(search=True)
    span: str | None = None
    staged: bool = False
    build: bool = False
    doxyfile: str | None = None
    at: str | None = None
    pre_commit: bool = False
    form: str | None = None
    file: str | None = None
    summary: bool = False
    exit_code: bool = False
    split: str | None = None
    verbose: bool = False
    no_pager: bool = False


def _suggest_git(inputs: Sequence[str], *, build: bool) -> None:
    """Raises if the arguments are no files but look like the commits that one would give to `git diff`."""
    if not inputs or inputs[0] == "-" or os.path.lexists(inputs[0]):
        return
    import shlex

    from mapdiff.inputs.repository import Repository

    first, *rest = inputs
    commit = Repository().commit
    if not re.search(r"[^./\\]\.\.\.?(?:[^./\\]|$)", first):
        if not commit(first.removesuffix("^!")):
            return
        if rest and not os.path.lexists(rest[0]) and commit(rest[0]):
            first = f"{first}..{rest.pop(0)}"
    words = [first, "--build", *rest] if build else [first, *rest]
    call = " ".join(each if re.fullmatch(r"[\w./~^-]+", each) else shlex.quote(each) for each in words)
    raise MapdiffError(f"{inputs[0]}: no such file or directory; to compare commits, use: mapdiff --git {call}")


def _spelled_out(given: Arguments) -> Arguments:
    """Adds what each flag implies."""
    request = given.request
    fail_on = [*(request.fail_on or ()), "change"] if given.exit_code else request.fail_on
    # The hook shows its report only for a broken rule, and rules need only the includes.
    includes_suffice = given.pre_commit and given.build and set(fail_on or ()) == {"rule"}
    kinds = request.kinds or (["include"] if includes_suffice else None)
    is_html, annotating = given.form == "html", given.form in ("github", "sarif")
    options = request.options._replace(drawings=given.verbose or is_html, is_for_html=is_html, annotating=annotating)
    return given._replace(
        span="HEAD" if (given.staged or given.pre_commit) and given.span is None else given.span,
        file=None if given.file == "-" else given.file,
        request=request._replace(fail_on=fail_on, kinds=kinds, options=options),
    )


def _check(given: Arguments) -> None:
    """Refuses flags that do not go together."""
    if given.at is not None and given.span is not None:
        raise MapdiffError("--at shows one revision, and does not go with --git or --staged")
    if given.doxyfile is not None and given.span is None:
        raise MapdiffError(f"--doxyfile needs commits, as in --git main...HEAD --doxyfile {given.doxyfile}")
    options = given.request.options
    compares = given.span is not None or given.at is not None or given.build or options.check_docs or options.cost
    if given.split is not None and (compares or len(given.inputs) > 1):
        raise MapdiffError("--split takes one patch, and compares nothing")
    if given.summary and given.form not in (None, "text", "markdown"):
        raise MapdiffError("--summary goes with the formats text and markdown")


def _subject_of(given: Arguments) -> gate.Subject:
    inputs = given.inputs
    if given.at is not None:
        return gate.OneRevision(given.at, inputs)
    if given.span is not None:
        commits = gate.Commits(given.span, inputs, given.build, given.staged, doxyfile=given.doxyfile)
        if not given.pre_commit:
            return commits
        from mapdiff.gate.commits import hook_subject

        return hook_subject(commits)
    _suggest_git(inputs, build=given.build)
    if len(inputs) == 2:
        return gate.TwoPaths(inputs[0], inputs[1], given.build)
    if given.build:
        raise MapdiffError("--build needs commits, as in --git main...HEAD --build, or two folders of sources")
    if given.request.options.check_docs and len(inputs) < 2:
        raise MapdiffError("--check-docs needs commits, as in --git HEAD --check-docs, or two folders of docs")
    return _patch_of(given)


def _patch_of(given: Arguments) -> gate.Patch:
    inputs = given.inputs
    if len(inputs) > 1:
        raise MapdiffError(f"expected a patch, or OLD and NEW, but got {len(inputs)} arguments")
    if inputs and os.path.isdir(inputs[0]):
        raise MapdiffError(f"{inputs[0]}: one directory, not a patch; give two to compare: mapdiff OLD NEW")
    if inputs and inputs[0] != "-":
        return gate.Patch(inputs[0])
    if sys.stdin is None or (not inputs and sys.stdin.isatty()):
        import click

        raise click.exceptions.NoArgsIsHelpError(click.get_current_context())
    return gate.Patch(sys.stdin.buffer)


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
        from mapdiff.inputs.surrounding import locator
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
        output.write_file(given.file, text)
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


def _import_docs_stages() -> None:
    for name in "pipeline.docs", "check.hiding", "docs.read_pages":
        importlib.import_module(f"mapdiff.{name}")


def _compare(given: Arguments) -> gate.Outcome:
    if given.span is not None and not given.build:
        import threading

        # Imports are a fifth of such a run, and this way they fill the time that it spends waiting for git or Doxygen.
        threading.Thread(target=_import_docs_stages).start()
    with contextlib.closing(output.ProgressLine()) as line:
        options = given.request.options._replace(progress=line if output.is_terminal(sys.stderr) else no_progress)
        return gate.run(_subject_of(given), given.request._replace(options=options))


def _run(given: Arguments) -> int:
    _check(given)
    if given.file is not None:
        output.check_destination(given.file)
    if given.split is not None:
        return _split(_patch_of(given), given.split)
    outcome = _compare(given)
    _deliver(_rendered(outcome.report, given, outcome.fail_on), given)
    for warning in outcome.report.warnings:
        output.complain(f"warning: {warning}")
    for cause, paths in collect((each.error, each.path) for each in outcome.report.errors).items():
        is_long = len(paths) > _MOST_ERRORS_ALIKE and not given.verbose
        for path in [f"{first_few(paths, 3)} (-v lists them)"] if is_long else paths:
            output.complain(f"{path}: {cause}")
    return output.status(outcome)


def run(given: Arguments) -> int:
    return output.guarded(lambda: _run(_spelled_out(given)))
