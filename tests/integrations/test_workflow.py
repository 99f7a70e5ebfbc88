"""The repository's own GitHub workflow, as far as it can be checked away from GitHub."""

import re
import shutil

import yaml

from tests.runner import run_action
from tests.support import ROOT, SAMPLES, need, shell

PATH = ".github/workflows/ci.yml"
JOBS = yaml.safe_load((ROOT / PATH).read_text())["jobs"]


def test_actionlint_accepts_it(repo):
    need("actionlint")
    repo.commit({name: (ROOT / name).read_text() for name in (PATH, "action.yml")})
    shell("actionlint", repo.path)


def test_the_tests_that_it_names_exist():
    names = [name for each in JOBS["tests"]["strategy"]["matrix"]["include"] for name in each["tests"].split()]
    assert names
    assert [name for name in names if not (ROOT / name).exists()] == []


def test_it_runs_each_script_of_the_accuracy():
    steps = "".join(each.get("run", "") for each in JOBS["accuracy"]["steps"])
    named = set(re.findall(r"accuracy/\w+\.py", steps))
    documented = set(re.findall(r"accuracy/\w+\.py", (ROOT / "accuracy/README.md").read_text()))
    assert named == documented - {"accuracy/score_history.py"}  # It needs clones of other projects.
    assert named and all((ROOT / name).exists() for name in named)


def test_the_action_passes_its_check(tmp_path):
    *_, action, check = JOBS["action"]["steps"]
    workspace = tmp_path / "workspace"
    shutil.copytree(SAMPLES / "edged", workspace / "samples/edged")
    outputs = run_action(workspace, "push", {}, action["with"]).outputs
    env = {
        name: re.sub(r"\$\{\{ steps\.mapdiff\.outputs\.(\S+) \}\}", lambda found: outputs[found[1]], value)
        for name, value in check["env"].items()
    }
    shell(check["run"], workspace, env)
