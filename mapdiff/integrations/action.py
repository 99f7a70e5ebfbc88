"""The step that action.yml runs. Its inputs arrive as INPUT_* variables, beside the runner's own."""

import gc
import json
import os
import sys
import tempfile
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from mapdiff import __version__, config, output
from mapdiff.config_file import check_choice
from mapdiff.destination import write_file
from mapdiff.errors import MapdiffError
from mapdiff.inputs.modes import open_commits, open_paths
from mapdiff.inputs.repository import Repository
from mapdiff.integrations import comment
from mapdiff.integrations.checkout import Checkout
from mapdiff.integrations.events import Event, find_span
from mapdiff.integrations.history import History
from mapdiff.options import Options
from mapdiff.pipeline import compare
from mapdiff.render import github, html, inline, markdown, sarif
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


def _append(variable: str, text: str) -> None:
    with open(os.environ[variable], "a", encoding="utf-8") as file:
        file.write(text)


def _set_outputs(values: dict[str, object]) -> None:
    """No value comes from the pull request or holds a line break, so none needs a delimiter."""
    _append("GITHUB_OUTPUT", "".join(f"{name}={value}\n" for name, value in values.items()))


def _trust_checkout() -> None:
    """In a `container:` job the checkout is another user's, and git refuses to find it unless it is named.

    Naming it trusts no other folder and ends with this process. Unlike `safe.directory` in the environment, it also
    works with the older gits of long-term distributions.
    """
    top, workspace = config.repository_top(), os.path.realpath(os.environ["GITHUB_WORKSPACE"])
    if top and Path(top).is_relative_to(workspace) and not Repository().commit("HEAD"):
        os.environ.update(GIT_DIR=os.path.join(top, ".git"), GIT_WORK_TREE=top)


def _compare_folders(options: Options) -> Report:
    old, new = _input("old"), _input("new")
    if not (os.path.isdir(old) and os.path.isdir(new)):
        raise MapdiffError(f"the inputs old and new must both be directories, and are {old!r} and {new!r}")
    if _input("base") or _input("paths"):
        raise MapdiffError("the inputs base and paths are for commits, and do not go with old and new")
    with open_paths(old, new, options, build=_switch("build")) as revisions:
        return compare(revisions, options)


def _config_warnings(history: History, old: str, new: str, path: str | None) -> list[str]:
    """A change can loosen the rules that it is checked by, so its reviewers are told."""
    if path and history.changes_file(old, new, path):
        return [f"this change also edits {path}, and was checked with that file as it is checked out"]
    usual = os.path.join(config.repository_top() or ".", config.FILE_NAME)
    if not path and history.changes_file(old, new, usual):
        return [f"this change also adds or deletes {config.FILE_NAME}, and was checked without it"]
    return []


def _compare_commits(event: Event, options: Options, config_path: str | None) -> Report:
    repository = Repository()
    if not config.repository_top():  # Without git, as in many containers, actions/checkout only unpacks an archive.
        raise MapdiffError("there is no git repository here; run actions/checkout first, with git installed")
    repository.run("rev-parse", "--git-dir")  # Raises with git's own reason for refusing it.
    history = History(repository)
    span = find_span(history, os.environ["GITHUB_EVENT_NAME"], event, _input("base"))
    if not span.old:
        return Report((), (), (), (f"nothing to compare with: {span.note}",), 0, 0)
    output.say(f"Comparing {span.old}..{span.new}\n")
    with open_commits(f"{span.old}..{span.new}", _lines("paths"), options, build=_switch("build")) as revisions:
        report = compare(revisions, options)
    warnings = (*_config_warnings(history, span.old, span.new, config_path), *report.warnings)
    return report._replace(notes=(span.note, *report.notes) if span.note else report.notes, warnings=warnings)


def _verdict(report: Report) -> str:
    if report.errors:
        return "error"
    if report.real_changes or report.violations:
        return "changed"
    return "layout" if report.maps else "same" if report.same or report.entities else "none"


def _write_reports(report: Report, checkout: Checkout, fail_on: Sequence[str]) -> None:
    folder = tempfile.mkdtemp(prefix="mapdiff-", dir=os.environ["RUNNER_TEMP"])
    page, data, results = (os.path.join(folder, f"mapdiff.{ending}") for ending in ("html", "json", "sarif"))
    write_file(page, html.render(report))
    write_file(data, json_format.render(report))
    write_file(results, sarif.render(report, checkout.locate, version=__version__, fail_on=fail_on))
    _append("GITHUB_STEP_SUMMARY", markdown.render(report, limit=markdown.SUMMARY_BYTES))
    changes = Counter(each.change for each in report.changes)
    counts = {"real-changes": report.real_changes, "added": changes["added"], "removed": changes["removed"]}
    counts |= {"violations": len(report.violations), "maps": len(report.maps)}
    _set_outputs({"verdict": _verdict(report), **counts, "report": page, "json": data, "sarif": results})


def _comment(report: Report, event: Event) -> bool:
    """False after a warning. A refused comment fails nothing, since the summary holds the same."""
    api = comment.Api(os.environ["GITHUB_API_URL"], _input("token"))
    repository, number = os.environ["GITHUB_REPOSITORY"], event["pull_request"]["number"]
    differs = bool(report.maps or report.real_changes or report.violations)
    try:
        comment.publish(api, repository, number, markdown.render(report), create=differs)
    except MapdiffError as error:
        output.say(github.command("warning", f"No comment was posted: {error}. See the job summary."), utf8=True)
        return False
    return True


def _run() -> int:
    _trust_checkout()
    options, fail_on, config_path = config.load(
        _input("config") or None,
        search=True,
        exclude=_lines("exclude") or None,
        kinds=_words("kind") or None,
        ignore=_lines("ignore") or None,
        fail_on=_words("fail-on") or None,
    )
    options = options._replace(annotating=True).illustrated()
    comments = _switch("comment")
    event = json.loads(Path(os.environ["GITHUB_EVENT_PATH"]).read_bytes())
    folders = _input("old") or _input("new")
    report = _compare_folders(options) if folders else _compare_commits(event, options, config_path)
    checkout = Checkout(_input("new") or None)
    _write_reports(report, checkout, fail_on)
    warned = comments and "pull_request" in event and not _comment(report, event)
    output.say(github.render(report, checkout.locate, fail_on=fail_on, spent=int(warned)), utf8=True)
    return output.status(report, fail_on)


def _give_up(message: str) -> None:
    output.say(github.command("error", message), utf8=True)
    _append("GITHUB_STEP_SUMMARY", f"### mapdiff: Nothing could be compared.\n\nCause: {inline.prose(message)}\n")
    _set_outputs({"verdict": "error"})


if __name__ == "__main__":
    gc.disable()
    sys.exit(output.guarded(_run, _give_up))
