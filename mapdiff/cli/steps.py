"""The steps from the command's arguments to its exit status."""

import sys

from mapdiff import gate, output
from mapdiff.cli import arguments
from mapdiff.cli.arguments import Arguments
from mapdiff.cli.delivery import deliver, rendered
from mapdiff.destination import check_destination
from mapdiff.render.words import printable
from mapdiff.report.basics import plural


def _split(patch: gate.Patch, directory: str) -> int:
    from mapdiff.inputs.patch_file import open_patch
    from mapdiff.inputs.split import PARTIAL_SUFFIX, split

    with open_patch(patch.patch) as revisions:
        whole, partial, errors = split(revisions, directory)
    parts = f", and {plural(partial, 'part')} of maps as *{PARTIAL_SUFFIX}" if partial else ""
    output.say(printable(f"Wrote {plural(whole, 'whole map')}{parts} under {directory}") + "\n")
    for error in errors:
        output.complain(error)
    return output.TROUBLE if errors else output.SUCCESS


def _compare(given: Arguments) -> gate.Outcome:
    progress = output.ProgressLine() if output.is_terminal(sys.stderr) else None
    try:
        return gate.run(arguments.subject_of(given), arguments.request_of(given, progress))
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
    deliver(rendered(outcome.report, given, outcome.fail_on), given)
    for warning in outcome.report.warnings:
        output.complain(f"warning: {warning}")
    for each in outcome.report.errors:
        output.complain(f"{each.path}: {each.error}")
    return output.status(outcome)


def run(given: Arguments) -> int:
    return output.guarded(lambda: _run(arguments.spelled_out(given)))
