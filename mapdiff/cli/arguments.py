"""The command's arguments: which go together, and what they ask the gate for."""

import os
import re
import sys
from collections.abc import Sequence
from typing import NamedTuple

from mapdiff import gate
from mapdiff.config import Request
from mapdiff.errors import MapdiffError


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


def spelled_out(given: Arguments) -> Arguments:
    """Adds what each flag implies."""
    request = given.request
    fail_on = [*(request.fail_on or ()), "change"] if given.exit_code else request.fail_on
    # The hook shows its report only for a broken rule, and rules need only the includes.
    includes_suffice = given.pre_commit and given.build and set(fail_on or ()) == {"rule"}
    kinds = request.kinds or (["include"] if includes_suffice else None)
    options = request.options._replace(drawings=given.verbose, annotating=given.form in ("github", "sarif"))
    options = options.illustrated() if given.form == "html" else options
    return given._replace(
        span="HEAD" if (given.staged or given.pre_commit) and given.span is None else given.span,
        file=None if given.file == "-" else given.file,
        request=request._replace(fail_on=fail_on, kinds=kinds, options=options),
    )


def check(given: Arguments) -> None:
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


def subject_of(given: Arguments) -> gate.Subject:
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
    return patch_of(given)


def patch_of(given: Arguments) -> gate.Patch:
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
