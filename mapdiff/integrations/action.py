"""The step that action.yml runs. Its inputs arrive as INPUT_* variables, beside the runner's own."""

import gc
import json
import os
import sys
import tempfile
from collections import Counter
from pathlib import Path

from mapdiff import output
from mapdiff.doxygen.kinds import KINDS
from mapdiff.errors import MapdiffError
from mapdiff.integrations import comment
from mapdiff.integrations.checkout import Checkout
from mapdiff.integrations.events import Event, find_span
from mapdiff.integrations.history import History
from mapdiff.options import Options
from mapdiff.pipeline import compare
from mapdiff.render import github, html, markdown, words
from mapdiff.render import json as json_format
from mapdiff.report import Report
from mapdiff.sources.files import from_disk
from mapdiff.sources.git import from_git
from mapdiff.sources.repository import Repository


def _input(name: str) -> str:
    return os.environ.get("INPUT_" + name.upper().replace("-", "_"), "").strip()


def _lines(name: str) -> list[str]:
    return [line.strip() for line in _input(name).splitlines() if line.strip()]


def _checked(name: str, value: str, *allowed: str) -> str:
    if value and value not in allowed:
        raise MapdiffError(f"the input {name} is {value!r}, and must be one of: {', '.join(allowed)}")
    return value


def _append(variable: str, text: str) -> None:
    with open(os.environ[variable], "a", encoding="utf-8") as file:
        file.write(text)


def _set_outputs(values: dict[str, object]) -> None:
    """No value comes from the pull request or holds a line break, so none needs a delimiter."""
    _append("GITHUB_OUTPUT", "".join(f"{name}={value}\n" for name, value in values.items()))


def _compare(event: Event) -> Report:
    names = [kind.name for kind in KINDS]
    kinds = [_checked("kind", each, *names) for each in _input("kind").replace(",", " ").split()]
    options = Options(_lines("exclude"), kinds, _lines("ignore")).illustrated()
    old, new = _input("old"), _input("new")
    if old or new:
        if not (os.path.isdir(old) and os.path.isdir(new)):
            raise MapdiffError(f"the inputs old and new must both be directories, and are {old!r} and {new!r}")
        if _input("base") or _input("paths"):
            raise MapdiffError("the inputs base and paths are for commits, and do not go with old and new")
        return compare(from_disk(old, new), options)
    with Repository() as repository:
        try:
            repository.run("rev-parse", "--git-dir")
        except MapdiffError as error:
            raise MapdiffError(f"{error}; run actions/checkout first") from None
        span = find_span(History(repository), os.environ["GITHUB_EVENT_NAME"], event, _input("base"))
        if not span.old:
            return Report((), (), (), (f"nothing to compare with: {span.note}",), 0, 0)
        output.say(f"Comparing {span.old}..{span.new}\n")
        report = compare(from_git(repository, f"{span.old}..{span.new}", _lines("paths")), options)
    return report._replace(notes=(span.note, *report.notes)) if span.note else report


def _verdict(report: Report) -> str:
    if report.errors or report.real_changes:
        return "error" if report.errors else "changed"
    return "layout" if report.maps else "same" if report.same else "none"


def _write_reports(report: Report) -> None:
    folder = tempfile.mkdtemp(prefix="mapdiff-", dir=os.environ["RUNNER_TEMP"])
    page, data = (os.path.join(folder, f"mapdiff.{ending}") for ending in ("html", "json"))
    output.write_file(page, html.render(report))
    output.write_file(data, json_format.render(report))
    _append("GITHUB_STEP_SUMMARY", markdown.render(report, limit=markdown.SUMMARY_BYTES))
    changes = Counter(each.change for each in words.changes(report))
    counts = {"real-changes": report.real_changes, "added": changes["added"], "removed": changes["removed"]}
    _set_outputs({"verdict": _verdict(report), **counts, "maps": len(report.maps), "report": page, "json": data})


def _comment(report: Report, event: Event) -> bool:
    """False after a warning. A refused comment fails nothing, since the summary holds the same."""
    api = comment.Api(os.environ["GITHUB_API_URL"], _input("token"))
    repository, number = os.environ["GITHUB_REPOSITORY"], event["pull_request"]["number"]
    try:
        comment.publish(api, repository, number, markdown.render(report), create=bool(report.maps))
    except MapdiffError as error:
        output.say(github.command("warning", f"No comment was posted: {error}. See the job summary."), utf8=True)
        return False
    return True


def _run() -> int:
    fail_on = _checked("fail-on", _input("fail-on"), "added", "change", "never")
    comments = _checked("comment", _input("comment").lower(), "true", "false") == "true"
    event = json.loads(Path(os.environ["GITHUB_EVENT_PATH"]).read_bytes())
    report = _compare(event)
    _write_reports(report)
    warned = comments and "pull_request" in event and not _comment(report, event)
    locate = Checkout(_input("new") or None).locate
    output.say(github.render(report, locate, fail_on=[fail_on], spent=int(warned)), utf8=True)
    return output.status(report, fail_on)


def _give_up(message: str) -> None:
    output.say(github.command("error", message), utf8=True)
    _append("GITHUB_STEP_SUMMARY", f"### mapdiff: Nothing could be compared.\n\nCause: {markdown.prose(message)}\n")
    _set_outputs({"verdict": "error"})


if __name__ == "__main__":
    gc.disable()
    sys.exit(output.guarded(_run, _give_up))
