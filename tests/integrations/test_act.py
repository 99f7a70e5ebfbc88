"""The documented workflows under a real runner, nektos/act, from the installation to the comment.

On every start, even for --version, act opens a socket towards a public address. So it is started in one place only,
in a network namespace that has nothing but loopback. Where no such namespace is allowed, the tests are skipped.
"""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace

import pytest
import yaml

from tests.doxygen.run.test_build import DOXYFILE, OPEN, TAP
from tests.gate.project import BREACH, CLEAN
from tests.integrations.test_action import WORKFLOWS, push
from tests.support import GIT_ENV, ROOT, Repo, need, shell, write

ACT, WHEELS = os.environ.get("ACT_PROGRAM"), os.environ.get("ACT_WHEELS")
pytestmark = pytest.mark.skipif(not (ACT and WHEELS), reason="needs ACT_PROGRAM and ACT_WHEELS, which .ci/run sets")

PORT = 8080  # Each run has a loopback of its own, so the port is free.
ISOLATED = ["unshare", "-n", "sh", "-c", 'ip link set lo up && exec "$@"', "sh"]
# Like actions/checkout, this fetches no branch.
CHECKOUT = """
inputs: {fetch-depth: {default: "1"}, persist-credentials: {}}
runs:
  using: composite
  steps:
    - shell: bash
      env: {DEPTH: "${{ inputs.fetch-depth }}"}
      run: |
        git init -q && git remote add origin "$ORIGIN"
        git fetch -q --no-tags --depth="$DEPTH" origin "$CHECKED_OUT" && git checkout -q --detach FETCH_HEAD
"""
UPLOAD = """
inputs: {name: {}, path: {}}
runs:
  using: composite
  steps:
    - {shell: bash, env: {FILES: "${{ inputs.path }}"}, run: 'cp $FILES "$RESULTS"'}
"""
SAVE_OUTPUTS = {
    "if": "always()",
    "env": {"OUTPUTS": "${{ toJSON(steps.mapdiff.outputs) }}"},
    "run": 'printenv OUTPUTS > "$RESULTS/outputs.json"',
}


@pytest.fixture(autouse=True)
def _namespace():
    need("unshare"), need("ip")
    tried = subprocess.run([*ISOLATED, "true"], capture_output=True, text=True)
    if tried.returncode:
        pytest.skip(f"act runs only in a network namespace, and none is allowed here ({tried.stderr.strip()})")


@pytest.fixture
def origin(tmp_path):
    found = Repo(tmp_path / "origin")
    found.git("config", "uploadpack.allowAnySHA1InWant", "true")
    return found


def documented_steps(text):
    """The steps of the first documented job that holds this text."""
    workflow = next(each for each in WORKFLOWS if text in each)
    *_, job = yaml.safe_load(workflow)["jobs"].values()
    (action,) = (each for each in job["steps"] if each.get("uses") == "OWNER/mapdiff@main")
    action["id"] = "mapdiff"
    return job["steps"]


def local_actions(folder):
    """The options that give act each action from a folder, in place of GitHub."""
    own = folder / "mapdiff"
    shutil.copytree(ROOT / "mapdiff", own / "mapdiff", ignore=shutil.ignore_patterns("__pycache__"))
    for name in "action.yml", "action-requirements.txt", "pyproject.toml", "README.md":
        shutil.copy(ROOT / name, own)
    actions = {
        "OWNER/mapdiff@main": own,
        "actions/checkout@v7": write(folder / "checkout", {"action.yml": CHECKOUT}),
        "actions/upload-artifact@v7": write(folder / "upload", {"action.yml": UPLOAD}),
    }
    return [f"--local-repository={name}={path}" for name, path in actions.items()]


def run_act(origin, checked_out, name, event, steps):
    folder = origin.path.parent
    workflow = {"on": name, "jobs": {"job": {"runs-on": "ubuntu-latest", "steps": [*steps, SAVE_OUTPUTS]}}}
    write(folder, {"workflow.yml": yaml.safe_dump(workflow), "event.json": json.dumps(event)})
    results = write(folder / "results", {})
    variables = {
        "GITHUB_API_URL": f"http://127.0.0.1:{PORT}",
        "GITHUB_GRAPHQL_URL": f"http://127.0.0.1:{PORT}/graphql",
        "GITHUB_REPOSITORY": "owner/project",
        "PIP_NO_INDEX": "1",
        "PIP_FIND_LINKS": WHEELS,
        "ORIGIN": origin.path.as_uri(),
        "CHECKED_OUT": checked_out,
        "RESULTS": results,
    }
    act = [
        *(ACT, name, "--json", "--workflows", folder / "workflow.yml", "--eventpath", folder / "event.json"),
        *("--directory", origin.path, "--platform", "ubuntu-latest=-self-hosted", "--no-skip-checkout"),
        *("--no-cache-server", "--artifact-server-addr", "127.0.0.1", "--container-daemon-socket", "-"),
        *("--secret", "GITHUB_TOKEN=job-token"),
        *(f"--env={key}={value}" for key, value in variables.items()),
        *local_actions(folder),
    ]
    environment = GIT_ENV | {
        "ACT_DISABLE_VERSION_CHECK": "1",
        "GITHUB_TOKEN": "job-token",
        "HOME": str(write(folder / "home", {})),
        "PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}",
    }
    with_api = [sys.executable, "-m", "tests.integrations.api", str(PORT), results / "comments.json"]
    done = subprocess.run([*ISOLATED, *with_api, *act], cwd=ROOT, env=environment, capture_output=True, text=True)
    entries = [json.loads(line) for line in done.stdout.splitlines() if line.startswith("{")]
    log = "".join(each["msg"].rstrip() + "\n" for each in entries if "msg" in each) + done.stderr
    print(log)  # pytest shows it if the test fails.
    return SimpleNamespace(
        status=done.returncode,
        log=log,
        annotations=[each for each in entries if each.get("command") in ("error", "warning", "notice")],
        summary=next((each["content"] for each in entries if each.get("command") == "summary"), ""),
        outputs=json.loads((results / "outputs.json").read_text()),
        comments=json.loads((results / "comments.json").read_text()),
        artifacts=results,
    )


def run_pull_request(origin, files, steps):
    """Proposes the files, and runs the steps on the merge commit, as GitHub does."""
    base = origin.git("rev-parse", "HEAD").decode().strip()
    origin.git("checkout", "-q", "-b", "topic")
    head = origin.commit(files)
    origin.git("checkout", "-q", "--detach", "main")
    origin.git("merge", "-q", "--no-ff", "-m", "merge", "topic")
    origin.git("update-ref", "refs/pull/7/merge", "HEAD")
    request = {"number": 7, "head": {"ref": "topic", "sha": head}, "base": {"ref": "main", "sha": base}}
    return run_act(origin, "refs/pull/7/merge", "pull_request", {"number": 7, "pull_request": request}, steps)


def place(annotation):
    return annotation["command"], annotation["kvPairs"].get("file"), annotation["kvPairs"].get("line")


def test_a_docs_pull_request(origin):
    need("doxygen")
    origin.commit({"Doxyfile": DOXYFILE, "src/tap.h": TAP})
    result = run_pull_request(origin, {"src/tap.h": TAP + OPEN}, documented_steps("uses: actions/upload-artifact"))
    outputs = {name: result.outputs[name] for name in ("verdict", "added", "breaking", "doxygen-warnings", "stale")}
    assert (result.status, list(outputs.values())) == (1, ["changed", "1", "0", "1", ""])
    assert [place(each) for each in result.annotations[:2]] == [
        ("error", "src/tap.h", "5"),
        ("notice", "src/tap.h", "6"),
    ]
    for report in result.summary, *((result.artifacts / name).read_text() for name in ("mapdiff.html", "mapdiff.md")):
        assert "Tapp" in report
    assert result.comments == []


def test_a_push_to_a_docs_branch(origin, tmp_path):
    """One deploy names its sources by a short hash, and one by the whole. The clone has neither commit."""
    need("doxygen")
    site, sources, deploys = Repo(tmp_path / "site"), [], []
    for text, length in (TAP, 7), (TAP.replace("Shuts it", "Closes it"), 40):
        sources.append(
            origin.commit(
                {"Doxyfile": f"{DOXYFILE}GENERATE_LATEX = NO\nHTML_OUTPUT = {site.path}\n", "src/tap.h": text}
            )
        )
        shell("doxygen", origin.path)
        site.git("add", "-A")
        site.git("commit", "-q", "-m", f"deploy: {sources[-1][:length]}")
        deploys.append(site.git("rev-parse", "HEAD").decode().strip())
    site.git("push", "-q", origin.path, "HEAD:refs/heads/gh-pages")
    result = run_act(origin, "gh-pages", *push("gh-pages", deploys[0]), documented_steps("[gh-pages]"))
    assert (result.status, result.outputs["verdict"], result.outputs["real-changes"]) == (0, "changed", "1")
    assert all(each[:10] in result.summary for each in sources)
    assert place(result.annotations[0])[:2] == ("notice", "src/tap.h")


def test_the_gate_fails_the_job_and_comments(origin):
    origin.commit(CLEAN)
    result = run_pull_request(origin, BREACH, documented_steps("fail-on: rule"))
    assert (result.status, result.outputs["verdict"], result.outputs["violations"]) == (1, "changed", "1")
    assert place(result.annotations[0]) == ("error", "src/core/b.h", "3")
    (comment,) = result.comments
    assert "core stays light" in comment["body"]
    assert "core stays light" in result.summary
