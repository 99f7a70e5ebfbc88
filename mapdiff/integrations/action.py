"""The step of action.yml that compares, and writes the summary, the annotations, the outputs and the comment.

Its inputs arrive as INPUT_* variables, and its outputs go into files that the runner names.
"""

import gc
import json
import os
import sys
import tempfile
from collections import Counter
from pathlib import Path

from mapdiff import __version__, config, gate, output
from mapdiff.config import Request
from mapdiff.config_file import check_choice
from mapdiff.errors import MapdiffError
from mapdiff.inputs.repository import Repository
from mapdiff.inputs.surrounding import locator
from mapdiff.integrations import comment
from mapdiff.integrations.events import Event, History, find_span
from mapdiff.options import Options
from mapdiff.render import github, html, markdown, sarif
from mapdiff.render import json as json_format
from mapdiff.report import Report


def _input(name: str) -> str:
    return os.environ.get("INPUT_" + name.upper().replace("-", "_"), "").strip()


def _lines(name: str) -> list[str]:
    return [line.strip() for line in _input(name).splitlines() if line.strip()]


def _words(name: str) -> list[str]:
    return _input(name).replace(",", " ").split()


def _switch(name: str) -> bool:
    value = _input(name).lower() or "false"
    check_choice(f"the input {name}", value, ("true", "false"))
    return value == "true"


def _request() -> Request:
    """What the inputs ask for. An empty one leaves its key of the config file in force."""
    cost, check_docs = _switch("cost"), _switch("check-docs")
    return Request(
        _input("config") or None,
        search=True,
        exclude=_lines("exclude") or None,
        kinds=_words("kind") or None,
        ignore=_lines("ignore") or None,
        fail_on=_words("fail-on") or None,
        options=Options(drawings=True, is_for_html=True, annotating=True, cost=cost, check_docs=check_docs),
        sources=(_lines if "\n" in _input("sources") else _words)("sources") or None,
        sources_in=_input("sources-in") or None,
        find_commit=lambda repository, name: History(repository).named_commit(name),
    )


def _append(variable: str, content: str) -> None:
    with open(os.environ[variable], "a", encoding="utf-8") as file:
        file.write(content)


def _trust_checkout() -> None:
    """In a `container:` job the checkout is another user's, and git refuses to find it unless it is named.

    Naming it trusts no other folder and ends with this process. Unlike `safe.directory` in the environment, it also
    works with the older gits of long-term distributions.
    """
    top, workspace = config.repository_top(), os.path.realpath(os.environ["GITHUB_WORKSPACE"])
    if top and Path(top).is_relative_to(workspace) and not Repository().commit("HEAD"):
        os.environ.update(GIT_DIR=os.path.join(top, ".git"), GIT_WORK_TREE=top)


def _compare_folders(request: Request) -> gate.Outcome:
    old, new = _input("old"), _input("new")
    if not (os.path.isdir(old) and os.path.isdir(new)):
        raise MapdiffError(f"the inputs old and new must both be directories, and are {old!r} and {new!r}")
    if _input("base") or _input("paths") or _input("doxyfile"):
        raise MapdiffError("the inputs base, paths and doxyfile are for commits, and do not go with old and new")
    return gate.run(gate.TwoPaths(old, new, _switch("build")), request)


def _compare_commits(event: Event, request: Request) -> gate.Outcome:
    name, build, doxyfile = os.environ["GITHUB_EVENT_NAME"], _switch("build"), _input("doxyfile") or None
    if doxyfile and name in ("pull_request_target", "workflow_run", "issue_comment"):
        raise MapdiffError(
            f"the input doxyfile is refused on {name}: a pull request's Doxyfile can run any program, "
            "and this event has the repository's secrets and write access; use the event pull_request"
        )
    if not config.repository_top():  # Without git, as in many containers, actions/checkout only unpacks an archive.
        raise MapdiffError("there is no git repository here; run actions/checkout first, with git installed")
    history = History(repository := Repository())
    repository.run("rev-parse", "--git-dir")  # Raises with git's own reason for refusing it.
    reads_docs, settings = not (build or doxyfile), config.overridden(config.load(request), request)
    span = find_span(history, name, event, _input("base"))
    checks_docs = reads_docs and (settings.options.check_docs or "stale" in settings.fail_on)
    # The sources of a first commit can break a rule, and its docs can be stale.
    old = span.old or (repository.empty_tree if build or checks_docs else None)
    if not (old and span.new):
        return gate.Outcome(Report(notes=(f"nothing to compare with: {span.note}",), from_sources=build))
    output.say(f"{'Building the docs of' if doxyfile else 'Comparing'} {old}..{span.new}\n")
    if reads_docs:
        history.reach_last_builds(old, span.new, unchanged_too=checks_docs)
    commits = gate.Commits(f"{old}..{span.new}", _lines("paths"), build, parents=span.merged, doxyfile=doxyfile)
    outcome = gate.run(commits, request)
    notes = (span.note, *outcome.report.notes) if span.note else outcome.report.notes
    return outcome._replace(report=outcome.report._replace(notes=notes))


def _is_changed(report: Report) -> bool:
    return bool(report.real_changes or report.violations or report.excused or report.fixed or report.doxygen_warnings)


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
    return "same" if report.same or report.entities or report.has_declarations else "none"


def _counts(report: Report) -> dict[str, object]:
    """The outputs that are numbers. What was not looked for is empty, so that no workflow takes it for nought."""
    changes, docs, cost = Counter(each.change for each in report.changes), report.docs, report.cost
    breaking = sum(each.breaking is not False for each in report.changes)
    return {
        "real-changes": report.real_changes,
        "added": changes["added"],
        "removed": changes["removed"],
        "breaking": breaking if report.has_declarations and (breaking or not report.omits_declarations) else "",
        "doxygen-warnings": len(report.doxygen_warnings) if report.built_docs else "",
        "violations": sum(each.level == "error" for each in report.violations),
        "excused": len(report.excused),
        "fixed": len(report.fixed),
        "maps": len(report.maps),
        "stale": len(docs.stale) if docs else "",
        "leftovers": len(docs.leftovers) if docs else "",
        "cost": cost.added - cost.removed if cost else "",
    }


def _comment(report: Report, text: str, number: int) -> bool:
    """Posts the comment, or warns and gives False. A refusal fails nothing, since the summary holds the same."""
    url = os.environ["GITHUB_API_URL"]
    api = comment.Api(url, os.environ.get("GITHUB_GRAPHQL_URL") or f"{url}/graphql", _input("token"))
    has_news = _is_changed(report) or bool(report.maps) or report.meets("stale")
    try:
        comment.publish(api, os.environ["GITHUB_REPOSITORY"], number, text, create=has_news)
    except MapdiffError as error:
        output.say(github.command("warning", f"No comment was posted: {error}. See the job summary."), utf8=True)
        return False
    return True


def _run() -> int:
    _trust_checkout()
    request, comments = _request(), _switch("comment")
    event = json.loads(Path(os.environ["GITHUB_EVENT_PATH"]).read_bytes())
    outcome = _compare_folders(request) if _input("old") or _input("new") else _compare_commits(event, request)
    report, fail_on, locate = outcome.report, outcome.fail_on, locator(_input("new") or None)
    if outcome.config_edit:  # A change can loosen the rules for those after it, so its reviewers are told.
        report = report._replace(warnings=(outcome.config_edit, *report.warnings))
    outputs, in_markdown = {"verdict": _verdict(outcome), **_counts(report)}, markdown.render(report)
    folder = tempfile.mkdtemp(prefix="mapdiff-", dir=os.environ["RUNNER_TEMP"])
    for name, ending, text in (
        ("report", "html", html.render(report)),
        ("markdown", "md", in_markdown),
        ("json", "json", json_format.render(report)),
        ("sarif", "sarif", sarif.render(report, locate, version=__version__, fail_on=fail_on)),
    ):
        outputs[name] = path = os.path.join(folder, f"mapdiff.{ending}")
        output.write_file(path, text)
    _append("GITHUB_STEP_SUMMARY", markdown.render(report, limit=markdown.SUMMARY_BYTES))
    # No value comes from the pull request or holds a line break, so none needs a delimiter.
    _append("GITHUB_OUTPUT", "".join(f"{name}={value}\n" for name, value in outputs.items()))
    number = event.get("pull_request", {}).get("number")
    warned = bool(comments and number) and not _comment(report, in_markdown, number)
    output.say(github.render(report, locate, fail_on=fail_on, spent=int(warned)), utf8=True)
    return output.status(outcome)


def _give_up(message: str) -> None:
    output.say(github.command("error", message), utf8=True)
    summary = f"### mapdiff: Nothing could be compared.\n\nCause: {markdown.prose(message)}\n"
    _append("GITHUB_STEP_SUMMARY", summary)
    _append("GITHUB_OUTPUT", "verdict=error\n")


if __name__ == "__main__":
    gc.disable()
    sys.exit(output.guarded(_run, _give_up))
