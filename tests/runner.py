"""A quick stand-in for a runner, for the many cases of the Action. integrations/test_act.py uses a real one."""

import json
import re
import sys
import tempfile
from pathlib import Path
from types import SimpleNamespace

import yaml

from tests.support import ROOT, shell

ACTION = yaml.safe_load((ROOT / "action.yml").read_text())


def run_action(workspace, name, event, inputs=None, *, api="", runner=None):
    """The step that installs is taken to have found this Python. `runner` holds variables."""
    temp = Path(tempfile.mkdtemp(dir=workspace.parent))
    (temp / "event.json").write_text(json.dumps(event))
    values = {"github.token": "job-token", "steps.install.outputs.python": sys.executable}

    def expanded(text):
        return re.sub(r"\$\{\{ (.*?) \}\}", lambda found: values.get(found[1], ""), text)

    assert set(inputs or ()) <= set(ACTION["inputs"])
    given = {key: expanded(about.get("default", "")) for key, about in ACTION["inputs"].items()} | (inputs or {})
    values |= {f"inputs.{key}": value for key, value in given.items()}
    values["inputs.comment == 'true' && inputs.token || ''"] = given["token"] if given["comment"] == "true" else ""
    summary, log = temp / "summary", ""
    summary.touch()
    for step in ACTION["runs"]["steps"][1:]:
        outputs = temp / f"{step['id']}.outputs"
        outputs.touch()
        env = {key: expanded(value) for key, value in step.get("env", {}).items()} | {
            "GITHUB_API_URL": api,
            "GITHUB_EVENT_NAME": name,
            "GITHUB_EVENT_PATH": temp / "event.json",
            "GITHUB_GRAPHQL_URL": f"{api}/graphql",
            "GITHUB_OUTPUT": outputs,
            "GITHUB_REPOSITORY": "owner/project",
            "GITHUB_STEP_SUMMARY": summary,
            "GITHUB_WORKSPACE": workspace,
            "RUNNER_TEMP": temp,
            **(runner or {}),
        }
        done = shell(expanded(step["run"]), workspace / expanded(step.get("working-directory", ".")), env, check=False)
        log += done.stdout + done.stderr
        for line in outputs.read_text().splitlines():
            key, value = line.split("=", 1)
            values[f"steps.{step['id']}.outputs.{key}"] = value
        if done.returncode:
            break
    assert "Traceback" not in log, log
    outputs = {key: expanded(about["value"]) for key, about in ACTION["outputs"].items()}
    return SimpleNamespace(status=done.returncode, log=log, summary=summary.read_text(), outputs=outputs)
