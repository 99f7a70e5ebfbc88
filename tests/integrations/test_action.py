"""The steps of action.yml, against real repositories cloned as actions/checkout clones them."""

import json
import os
import shutil
import sys
from pathlib import Path

import pytest

from tests.integrations.api import BOT, rest_api
from tests.runner import ACTION, run_action
from tests.support import HOSTILE, ROOT, SAMPLES, Repo, annotations, code_blocks, hostile_maps, need, shell, write
from tests.synthetic import site

ZEROS = "0" * 40
OURS = ["sensor.h no longer includes log.h", "series.h now includes <algorithm>"]
WORKFLOWS = [text for page in ("README.md", "docs/ci.md") for text in code_blocks(page, "yaml") if "jobs:" in text]


class Origin(Repo):
    """A pull request of two commits that changes the docs, while main has moved on and changed other maps."""

    def __init__(self, path):
        super().__init__(path)
        self.git("config", "uploadpack.allowAnySHA1InWant", "true")
        self.fork_point = self.commit(site({"a.h": ["x"]}), docs=SAMPLES / "edged/old")
        self.git("checkout", "-q", "-b", "topic")
        self.commit(docs=SAMPLES / "edged/new")
        self.head = self.commit()
        self.git("checkout", "-q", "main")
        self.tip = self.commit(site({"a.h": ["x", "others"]}))
        self.git("checkout", "-q", "--detach")
        self.git("merge", "-q", "--no-ff", "-m", "merge", "topic")
        self.git("update-ref", "refs/pull/7/merge", "HEAD")
        self.merge = self.git("rev-parse", "HEAD").decode().strip()

    def clone(self, commit, depth=1):
        clone = Repo(self.path.parent / "workspace")
        clone.git("remote", "add", "origin", self.path.as_uri())
        wanted = [f"--depth={depth}", "origin"] if depth else ["origin", "+refs/heads/*:refs/remotes/origin/*"]
        clone.git("fetch", "-q", "--no-tags", *wanted, commit)
        clone.git("checkout", "-q", "--detach", commit)
        return clone.path

    def pull_request(self):
        """Its base.sha lags behind main, as GitHub's can."""
        request = {
            "number": 7,
            "head": {"ref": "topic", "sha": self.head},
            "base": {"ref": "main", "sha": self.fork_point},
        }
        return "pull_request", {"action": "synchronize", "number": 7, "pull_request": request}


def push(branch, before, **more):
    event = {"ref": f"refs/heads/{branch}", "before": before, "created": before == ZEROS, "deleted": False}
    return "push", {**event, "forced": False, "repository": {"default_branch": "main"}, **more}


@pytest.fixture
def origin(tmp_path):
    return Origin(tmp_path / "origin")


@pytest.fixture
def api():
    with rest_api() as server:
        yield server


def found(result):
    """The sentences of the annotations that are on a file, in alphabetical order."""
    return sorted(each["message"].split(" (")[0] for each in annotations(result.log) if "file" in each)


@pytest.mark.parametrize("depth", [1, 2, 0])
@pytest.mark.parametrize("checked_out", ["merge", "head"])
def test_pull_request(origin, checked_out, depth):
    workspace = origin.clone(getattr(origin, checked_out), depth)
    result = run_action(workspace, *origin.pull_request())
    assert (result.status, found(result)) == (0, OURS)
    assert depth or not (workspace / ".git/shallow").exists()


def test_a_long_branch_is_deepened(origin):
    origin.git("checkout", "-q", "topic")
    shell("for n in $(seq 60); do git commit -q --allow-empty -m $n; done", origin.path)
    origin.head = origin.commit()
    assert found(run_action(origin.clone(origin.head), *origin.pull_request())) == OURS


def test_pull_request_target_compares_without_checking_out(origin):
    result = run_action(origin.clone(origin.tip), "pull_request_target", origin.pull_request()[1])
    assert found(result) == OURS


def test_merge_group(origin):
    event = {"action": "checks_requested", "merge_group": {"base_sha": origin.tip, "head_sha": origin.merge}}
    assert found(run_action(origin.clone(origin.merge), "merge_group", event)) == OURS


@pytest.mark.parametrize(
    ("before", "forced", "note"),
    [
        (ZEROS, False, "new branch"),
        ("tip", True, "force push"),
        ("f" * 40, True, "force push"),
    ],
)
def test_push(origin, before, forced, note):
    result = run_action(origin.clone(origin.head), *push("topic", getattr(origin, before, before), forced=forced))
    assert found(result) == OURS
    assert note in result.summary
    assert "left main" in result.summary


def test_a_shallow_clone_learns_that_the_docs_only_catch_up(origin):
    origin.git("checkout", "-q", "--orphan", "lagging")
    for side, docs in ("old", "old"), ("new", None), ("new", None):
        shutil.copytree(SAMPLES / "src" / side, origin.path / "src", dirs_exist_ok=True)
        before = origin.commit({"docs/doxygen.css": ""}, docs=docs and SAMPLES / "edged" / docs)
    head = origin.commit({"docs/doxygen.css": ""}, docs=SAMPLES / "edged/new")
    event = {"merge_group": {"base_sha": before}}
    assert "all catching up" in run_action(origin.clone(head), "merge_group", event, {"paths": "docs"}).summary


def test_first_push_has_nothing_to_compare(origin):
    result = run_action(origin.clone(origin.fork_point), *push("main", ZEROS))
    assert (result.status, result.outputs["verdict"]) == (0, "none")
    assert "first commit" in result.summary


@pytest.mark.parametrize("name", ["pull_request_target", "workflow_run", "issue_comment"])
def test_no_doxyfile_is_run_with_the_repositorys_secrets(origin, name):
    result = run_action(origin.clone(origin.tip), name, origin.pull_request()[1], {"doxyfile": "x", "base": "HEAD"})
    assert (result.status, f"refused on {name}: a pull request's Doxyfile can run" in result.log) == (2, True)


def test_the_input_sources_is_fetched(origin):
    origin.git("checkout", "-q", "--orphan", "code")
    commits = []
    for side in "old", "new":
        shutil.copytree(SAMPLES / "src" / side, origin.path / "src", dirs_exist_ok=True)
        commits.append(origin.commit())
        origin.git("tag", side)
    result = run_action(origin.clone(origin.merge), *origin.pull_request(), {"sources": "old new"})
    assert list(json.loads(Path(result.outputs["json"]).read_text())["built_from"].values()) == commits


@pytest.mark.parametrize(
    ("inputs", "verdict", "expected"),
    [
        ({"ignore": "algo*\nother"}, "changed", OURS[:1]),
        ({"kind": "included-by, call"}, "changed", OURS[:1]),
        ({"paths": "docs/clock*\ndocs/units*"}, "layout", []),
        ({"exclude": "docs"}, "same", []),
    ],
)
def test_filters(origin, inputs, verdict, expected):
    result = run_action(origin.clone(origin.merge), *origin.pull_request(), inputs)
    assert (result.outputs["verdict"], found(result)) == (verdict, expected)


@pytest.mark.skipif(os.geteuid() != 0, reason="only root can give a folder to another user")
def test_in_a_container_the_workspace_is_another_users(origin, tmp_path):
    workspace = origin.clone(origin.merge)
    shell("chown -R 1001 .", workspace)
    result = run_action(workspace, *origin.pull_request(), {"working-directory": "docs", "paths": "."})
    assert (result.status, found(result)) == (0, OURS)
    assert all(each["file"].startswith("docs/") for each in annotations(result.log) if each["level"] != "notice")
    assert "dubious ownership" in shell("git status", workspace, check=False).stderr
    outside = run_action(workspace, *origin.pull_request(), runner={"GITHUB_WORKSPACE": tmp_path / "other"})
    assert (outside.status, "dubious ownership" in outside.log, "actions/checkout" in outside.log) == (2, True, False)


def test_two_directories(repo):
    shutil.copytree(SAMPLES / "src/new", repo.path / "src")
    repo.commit()
    inputs = {"old": str(SAMPLES / "edged/old"), "new": str(SAMPLES / "edged/new")}
    result = run_action(repo.path, "workflow_dispatch", {}, inputs)
    assert [each.get("file") for each in annotations(result.log)] == ["src/core/series.h", "src/io/sensor.h", None]


@pytest.mark.parametrize(
    ("inputs", "cause"),
    [
        ({}, "schedule event has nothing to compare"),
        ({"base": "--upload-pack=touch pwned"}, "cannot be fetched"),
        ({"base": HOSTILE}, "cannot be fetched"),
        ({"old": "docs"}, "must both be directories"),
        ({"old": "docs", "new": "docs", "doxyfile": "Doxyfile"}, "are for commits"),
        ({"old": "docs", "new": "docs", "fail-on": "yes"}, "fail-on"),
    ],
)
def test_trouble_is_one_error(origin, inputs, cause):
    workspace = origin.clone(origin.merge)
    result = run_action(workspace, "schedule", {}, inputs)
    (error,) = annotations(result.log)
    assert (result.status, result.outputs["verdict"], cause in error["message"]) == (2, "error", True)
    assert "Nothing could be compared" in result.summary
    assert not (workspace / "pwned").exists()


@pytest.mark.parametrize(
    ("name", "event"),
    [("push", {}), ("pull_request", {}), ("workflow_dispatch", {}), ("pull_request", {"pull_request": {"head": {}}})],
)
def test_an_empty_event_asks_for_a_base(origin, name, event):
    workspace = origin.clone(origin.merge)
    result = run_action(workspace, name, event)
    assert (result.status, "set the input base" in result.log) == (2, True)
    assert found(run_action(workspace, name, event, {"base": "main", "comment": "true"})) == OURS


def test_nothing_in_the_pull_request_runs(repo):
    old, new = hostile_maps()
    before = repo.commit({"a.map": old})
    repo.commit({"a.map": new, "json.py": "open('pwned', 'w')", "mapdiff/__init__.py": "open('pwned', 'w')"})
    result = run_action(repo.path, *push("main", before), {"ignore": "$(touch pwned)", "exclude": "'; touch pwned #"})
    assert (result.status, len(annotations(result.log)), (repo.path / "pwned").exists()) == (0, 1, False)
    assert not any("${{" in step["run"] for step in ACTION["runs"]["steps"])


@pytest.mark.parametrize(("token", "author"), [("job-token", BOT["login"]), ("maintainer", "maintainer")])
def test_one_comment_is_kept_up_to_date(origin, api, token, author):
    other = {"user": {"login": "visitor", "type": "User"}, "body": "thanks"}
    api.comments += [other | {"id": number} for number in range(130)]
    api.comments[3]["body"] = "<!-- mapdiff -->\npasted"
    workspace = origin.clone(origin.merge)
    for more, verdict in ({}, "2 real changes"), ({"exclude": "docs"}, "No real change"):
        run_action(workspace, *origin.pull_request(), {"comment": "true", "token": token, **more}, api=api.url)
        assert (len(api.comments), api.comments[-1]["user"]["login"]) == (131, author)
        assert verdict in api.comments[-1]["body"]
    assert api.comments[3]["body"].endswith("pasted")


@pytest.mark.parametrize("inputs", [{}, {"comment": "true", "exclude": "docs"}])
def test_no_comment_unasked_or_for_nothing(origin, api, inputs):
    result = run_action(origin.clone(origin.merge), *origin.pull_request(), inputs, api=api.url)
    assert (result.status, api.comments) == (0, [])


def test_a_forks_token_gives_a_warning(origin, api):
    inputs = {"comment": "true", "token": "fork-token"}
    result = run_action(origin.clone(origin.merge), *origin.pull_request(), inputs, api=api.url)
    first = annotations(result.log)[0]
    assert (result.status, first["level"], "403" in first["message"]) == (0, "warning", True)
    assert "fork-token" not in result.log + result.summary


def test_action_and_documented_workflows_are_valid(tmp_path):
    files = {f"{number}.yml": text for number, text in enumerate(WORKFLOWS)}
    check = f"'{sys.executable}' -m check_jsonschema --builtin-schema"
    assert len(files) >= 5
    assert [text for text in WORKFLOWS if "\npermissions:" not in text] == []
    shell(f"{check} github-workflows *.yml; {check} github-actions '{ROOT}/action.yml'", write(tmp_path, files))


def test_actionlint_checks_the_workflows_against_the_action(repo):
    """As a local action, whose inputs and outputs it then knows."""
    need("actionlint")
    files = {
        f".github/workflows/{at}.yml": text.replace("OWNER/mapdiff@main", "./") for at, text in enumerate(WORKFLOWS)
    }
    repo.commit(files | {"action.yml": (ROOT / "action.yml").read_text()})
    assert shell("actionlint", repo.path, check=False).stdout == ""
