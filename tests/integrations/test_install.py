"""What the Action installs, and with which Python. The package managers are stand-ins that print their arguments."""

import re
import tomllib

import pytest
from packaging.requirements import Requirement

from tests.runner import ACTION
from tests.support import ROOT, need, shell, write

SCRIPTS = {step["id"]: step["run"] for step in ACTION["runs"]["steps"]}
APT = "apt-get update -qq", "apt-get install -qq -y --no-install-recommends doxygen"
SUDO_APT = [f"sudo {each}" for each in APT]

DOXYFILES = {"Doxyfile": "# HAVE_DOT = YES\n", "graphs": "HAVE_DOT   = YES\r\n", "outer": "@INCLUDE = graphs\n"}


def programs(folder, scripts):
    write(folder, {name: f"#!/bin/sh\n{script}\n" for name, script in scripts.items()})
    for name in scripts:
        (folder / name).chmod(0o755)
    return folder


def test_the_pins_meet_what_the_project_requires():
    """After a change to pyproject.toml, .ci/pin-action renews them."""
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())
    text = (ROOT / "action-requirements.txt").read_text()
    pins = dict(re.findall(r"^(\S+)==(\S+) .*\n +--hash=sha256:", text, re.MULTILINE))
    for each in map(Requirement, project["project"]["dependencies"] + project["build-system"]["requires"]):
        assert pins[each.name] in each.specifier
    assert "://" not in text


@pytest.mark.parametrize(("program", "separator"), [("bin/python3", "/"), ("python.exe", "\\")])
def test_python_is_found_in_the_tool_cache(tmp_path, program, separator):
    fitting = 'if [ "$2" = -m ]; then echo "$0"; exit 9; fi'
    scripts = {f"Python/3.10.11/x64/{program}": "exit 1", f"Python/3.12.10/x64/{program}": fitting}
    cache = programs(tmp_path / "tool cache", scripts)
    env = {
        "PATH": programs(tmp_path / "bin", {"python3": "exit 1", "mktemp": ""}),
        "RUNNER_TOOL_CACHE": str(cache).replace("/", separator),
    }
    done = shell(SCRIPTS["install"], tmp_path, env, check=False)
    assert done.stdout == f"{cache}/Python/3.12.10/x64/{program}\n"


def test_a_runner_without_python_is_told_what_to_do(tmp_path):
    done = shell(SCRIPTS["install"], tmp_path, {"PATH": tmp_path, "RUNNER_TOOL_CACHE": tmp_path}, check=False)
    assert (done.returncode, "actions/setup-python" in done.stdout) == (2, True)


@pytest.mark.parametrize(
    ("runner", "scripts", "calls"),
    [
        ({}, {}, SUDO_APT),
        ({}, {"id": "echo 0"}, [*APT]),
        ({"RUNNER_OS": "macOS"}, {}, ["brew install --formula doxygen"]),
        ({"RUNNER_OS": "Windows"}, {}, ["choco install --yes --no-progress doxygen.install"]),
        (
            {},
            {"sudo": "exit 1"},
            ["::warning title=mapdiff::Could not install doxygen. Do so in an earlier step."],
        ),
        ({}, {"doxygen": ""}, []),
        ({"RUNNER_ENVIRONMENT": "self-hosted"}, {}, []),
        ({"INPUT_DOXYFILE": ""}, {}, []),
        ({"INPUT_DOXYFILE": "graphs"}, {}, [SUDO_APT[0], f"{SUDO_APT[1]} graphviz"]),
        ({"INPUT_DOXYFILE": "graphs"}, {"dot": ""}, SUDO_APT),
        ({"INPUT_DOXYFILE": "outer", "RUNNER_OS": "macOS"}, {"doxygen": ""}, ["brew install --formula graphviz"]),
    ],
)
def test_doxygen_is_installed_only_where_it_is_needed(tmp_path, runner, scripts, calls):
    scripts = (
        {name: f'echo {name} "$@"' for name in ("sudo", "apt-get", "brew", "choco")} | {"id": "echo 1001"} | scripts
    )
    scripts["grep"] = f'exec {need("grep")} "$@"'
    env = {
        "PATH": programs(tmp_path / "bin", scripts),
        "GITHUB_OUTPUT": tmp_path / "output",
        "INPUT_DOXYFILE": "Doxyfile",
        "RUNNER_ENVIRONMENT": "github-hosted",
        "RUNNER_OS": "Linux",
        "RUNNER_TEMP": write(tmp_path, DOXYFILES),
    }
    assert shell(SCRIPTS["doxygen"], tmp_path, env | runner).stdout.splitlines() == calls
