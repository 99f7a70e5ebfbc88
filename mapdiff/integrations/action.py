"""The step of action.yml that compares, and writes the summary, the annotations, the outputs and the comment."""

import gc
import json
import os
import sys
import tempfile
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from mapdiff import __version__, config, gate, output
from mapdiff.config import Request
from mapdiff.destination import write_file
from mapdiff.errors import MapdiffError
from mapdiff.inputs.repository import Repository
from mapdiff.integrations import comment, step
from mapdiff.integrations.checkout import Checkout
from mapdiff.integrations.events import Event, find_span
from mapdiff.integrations.history import History
from mapdiff.integrations.rest import Api
from mapdiff.render import github, html, markdown, markdown_text, sarif
from mapdiff.render import json as json_format
from mapdiff.report import Report


def _trust_checkout() -> None:
    """In a `container:` job the checkout is another user's, and git refuses to find it unless it is named.

    Naming it trusts no other folder and ends with this process. Unlike `safe.directory` in the environment, it also
    works with the older gits of long-term distributions.
    """
    top, workspace = config.repository_top(), os.path.realpath(os.environ["GITHUB_WORKSPACE"])
    if top and Path(top).is_relative_to(workspace) and not Repository().commit("HEAD"):
        os.environ.update(GIT_DIR=os.path.join(top, ".git"), GIT_WORK_TREE=top)


def _compare_folders(request: Request) -> gate.Outcome:
    old, new = step.text("old"), step.text("new")
    if not (os.path.isdir(old) and os.path.isdir(new)):
        raise MapdiffError(f"the inputs old and new must both be directories, and are {old!r} and {new!r}")
    if step.text("base") or step.text("paths"):
        raise MapdiffError("the inputs base and paths are for commits, and do not go with old and new")
    return gate.run(gate.Paths(old, new, step.switch("build")), request)


def _compare_commits(event: Event, request: Request) -> gate.Outcome:
    repository, build, settings = Repository(), step.switch("build"), step.settings()
    checks_docs = not build and (settings.options.check_docs or "stale" in settings.fail_on)
    if not config.repository_top():  # Without git, as in many containers, actions/checkout only unpacks an archive.
        raise MapdiffError("there is no git repository here; run actions/checkout first, with git installed")
    repository.run("rev-parse", "--git-dir")  # Raises with git's own reason for refusing it.
    history = History(repository)
    span = find_span(history, os.environ["GITHUB_EVENT_NAME"], event, step.text("base"))
    # The sources of a first commit can break a rule, and its docs can be stale.
    old = span.old or (repository.empty_tree if (build or checks_docs) and span.new else None)
    if not (old and span.new):
        nothing = Report(notes=(f"nothing to compare with: {span.note}",), from_sources=build)
        return gate.Outcome(nothing)
    output.say(f"Comparing {old}..{span.new}\n")
    if not build:
        history.reach_last_builds(old, span.new, unchanged_too=checks_docs)
    outcome = gate.run(gate.Commits(f"{old}..{span.new}", step.lines("paths"), build, parents=span.merged), request)
    notes = (span.note, *outcome.report.notes) if span.note else outcome.report.notes
    return outcome._replace(report=outcome.report._replace(notes=notes))


def _is_changed(report: Report) -> bool:
    return bool(report.real_changes or report.violations or report.excused or report.fixed)


def _verdict(outcome: gate.Outcome) -> str:
    report = outcome.report
    if output.status(outcome) == output.TROUBLE:
        return "error"
    if _is_changed(report):
        return "changed"
    if report.left_out:  # What was not looked for cannot be called the same.
        return "error"
    if report.maps:
        return "layout"
    return "same" if report.same or report.entities or report.from_sources else "none"


def _counts(report: Report) -> dict[str, object]:
    """What was not asked for is empty, so that no workflow takes it for nought."""
    changes, docs, cost = Counter(each.change for each in report.changes), report.docs, report.cost
    return {
        "real-changes": report.real_changes,
        "added": changes["added"],
        "removed": changes["removed"],
        "violations": sum(each.level == "error" for each in report.violations),
        "excused": len(report.excused),
        "fixed": len(report.fixed),
        "maps": len(report.maps),
        "stale": len(docs.stale) if docs else "",
        "leftovers": len(docs.leftovers) if docs else "",
        "cost": cost.added - cost.removed if cost else "",
    }


def _write_reports(report: Report, checkout: Checkout, fail_on: Sequence[str]) -> dict[str, str]:
    """Returns the outputs that name the files."""
    folder = tempfile.mkdtemp(prefix="mapdiff-", dir=os.environ["RUNNER_TEMP"])
    page, data, results = (os.path.join(folder, f"mapdiff.{ending}") for ending in ("html", "json", "sarif"))
    write_file(page, html.render(report))
    write_file(data, json_format.render(report))
    write_file(results, sarif.render(report, checkout.locate, version=__version__, fail_on=fail_on))
    step.add_to_summary(markdown.render(report, limit=markdown.SUMMARY_BYTES))
    return {"report": page, "json": data, "sarif": results}


def _comment(report: Report, number: int) -> bool:
    """False after a warning. A refused comment fails nothing, since the summary holds the same."""
    url = os.environ["GITHUB_API_URL"]
    api = Api(url, os.environ.get("GITHUB_GRAPHQL_URL") or f"{url}/graphql", step.text("token"))
    has_news = _is_changed(report) or bool(report.maps) or bool(report.docs and report.fails("stale"))
    try:
        comment.publish(api, os.environ["GITHUB_REPOSITORY"], number, markdown.render(report), create=has_news)
    except MapdiffError as error:
        output.say(github.command("warning", f"No comment was posted: {error}. See the job summary."), utf8=True)
        return False
    return True


def _run() -> int:
    _trust_checkout()
    request, comments = step.request(), step.switch("comment")
    event = json.loads(Path(os.environ["GITHUB_EVENT_PATH"]).read_bytes())
    folders = step.text("old") or step.text("new")
    outcome = _compare_folders(request) if folders else _compare_commits(event, request)
    report, fail_on = outcome.report, outcome.fail_on
    if outcome.config_edit:  # A change can loosen the rules for those after it, so its reviewers are told.
        report = report._replace(warnings=(outcome.config_edit, *report.warnings))
    checkout = Checkout(step.text("new") or None)
    files = _write_reports(report, checkout, fail_on)
    step.set_outputs({"verdict": _verdict(outcome), **_counts(report), **files})
    number = event.get("pull_request", {}).get("number")
    warned = bool(comments and number) and not _comment(report, number)
    output.say(github.render(report, checkout.locate, fail_on=fail_on, spent=int(warned)), utf8=True)
    return output.status(outcome)


def _give_up(message: str) -> None:
    output.say(github.command("error", message), utf8=True)
    step.add_to_summary(f"### mapdiff: Nothing could be compared.\n\nCause: {markdown_text.prose(message)}\n")
    step.set_outputs({"verdict": "error"})


if __name__ == "__main__":
    gc.disable()
    sys.exit(output.guarded(_run, _give_up))
