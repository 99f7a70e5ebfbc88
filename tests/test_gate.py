"""From source code to a broken rule, through each way in: the command, Python, the Action and pre-commit."""

import json
import os
import shutil
import signal
import subprocess
import time

import pytest
import yaml

import mapdiff
from tests.runner import ACTION, rest_api, run_action
from tests.support import (
    MAPDIFF,
    ROOT,
    Repo,
    annotations,
    code_blocks,
    documented,
    need,
    run,
    run_json,
    said,
    shell,
    write,
)

RULES = '[[rule]]\nname = "core stays light"\nfrom = ["core/*"]\nforbid = ["<iostream>"]\nindirect = true\n'
CLEAN = {
    ".mapdiff.toml": RULES,
    "src/core/a.h": '#include "b.h"\n',
    "src/core/b.h": "#pragma once\n#include <vector>\n",
    "src/io/log.h": "#include <iostream>\n",
    "tools/t.cpp": "int main() {}\n",
}
BREACH = {"src/core/b.h": '#pragma once\n#include <vector>\n#include "../io/log.h"\n'}
HARMLESS = {"tools/t.cpp": "#include <iostream>\nint main() {}\n"}


@pytest.fixture
def project(repo):
    need("doxygen")
    repo.commit(CLEAN)
    return repo


def pull_request(project, files):
    """Commits the files, and gives the event of a pull request for them."""
    base = project.git("rev-parse", "HEAD").decode().strip()
    request = {"number": 7, "base": {"ref": "main", "sha": base}, "head": {"sha": project.commit(files)}}
    return "pull_request", {"pull_request": request}


def test_commits_from_a_subfolder(project):
    project.commit(BREACH | HARMLESS)
    arguments = "--git", "HEAD~1..HEAD", "--build", "--fail-on", "rule"
    done = run(*arguments, cwd=project.path / "tools")
    assert (done.returncode, "core stays light" in done.stdout, "src/core/b.h:3" in done.stdout) == (1, True, True)
    done = run(*arguments, "src/io", "src/core/a.h", "tools", "--format", "json", cwd=project.path)
    assert [each["location"]["path"] for each in json.loads(done.stdout)["causes"]] == ["tools/t.cpp"]
    assert done.returncode == 0


def test_two_folders_with_why_summary_and_sarif(repo):
    need("doxygen")
    write(repo.path / "old", CLEAN)
    write(repo.path / "new", CLEAN | BREACH)
    arguments = "--build", "old", "new", "--config", "new/.mapdiff.toml"
    assert "a.h → b.h → log.h → <iostream>" in run(*arguments, "--why", "iostream", cwd=repo.path).stdout
    summary = run(*arguments, "--summary", cwd=repo.path).stdout
    assert ("core stays light" in summary, summary == run(*arguments, cwd=repo.path).stdout) == (True, False)
    first = json.loads(run(*arguments, "--format", "sarif", cwd=repo.path).stdout)["runs"][0]["results"][0]
    place = first["locations"][0]["physicalLocation"]
    assert (first["ruleId"], place["region"]["startLine"]) == ("rule/core stays light", 3)
    assert place["artifactLocation"]["uri"] == "new/src/core/b.h"


def test_json_tells_apart_two_headers_of_one_name(project):
    project.commit({"src/core/log.h": "", "tools/t.cpp": '#include "core/log.h"\n'})
    write(project.path, {"tools/t.cpp": '#include "io/log.h"\n'})
    found = run_json("--git", "HEAD", "--build", cwd=project.path)
    assert {each["to"]["text"]: each["change"] for each in found["causes"]} == {
        "src/core/log.h": "removed",
        "src/io/log.h": "added",
    }
    assert {each["text"]: each["lost"] for each in found["reach"]} == {
        "src/core/log.h": 1,
        "src/io/log.h": 0,
        "<iostream>": 0,
    }


def test_exclude_leaves_out_sources(project):
    write(project.path, BREACH | HARMLESS)
    report = mapdiff.compare_git("HEAD", repository=project.path, build=True, exclude=["tools"])
    assert said(report) == ["b.h now includes log.h"]


def test_a_pattern_that_matches_nothing_is_told_even_with_the_report_in_a_file(project):
    write(project.path, {".mapdiff.toml": RULES.replace("core/*", "kore/*"), **BREACH})
    done = run("--git", "HEAD", "--build", "-o", os.devnull, cwd=project.path)
    assert (done.returncode, done.stderr.startswith("mapdiff: warning: "), "kore/*" in done.stderr) == (0, True, True)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["--build"], "--build needs commits"),
        (["--build", "tools/t.cpp", "src"], "t.cpp: not a directory"),
        (["--build", "src", "absent"], "absent: no such file"),
        (["--staged", "--git", "HEAD..HEAD"], "not with a range"),
        (["--git", "HEAD", "--summary", "--format", "json"], "text and markdown"),
        (["--git", "HEAD", "--fail-on", "rule"], "--build"),
    ],
)
def test_misuse(project, arguments, cause):
    done = run(*arguments, cwd=project.path)
    assert (done.returncode, cause in done.stderr) == (2, True), done.stderr


def test_a_link_out_of_a_source_folder_is_named(project, tmp_path):
    new = write(tmp_path / "new", CLEAN)
    (new / "vendor").symlink_to(project.path / "src")
    report = mapdiff.compare_paths(project.path, new, build=True)
    assert (said(report), "links out of the compared folders (vendor)" in " ".join(report.notes)) == ([], True)


def test_a_header_that_links_to_another_one_now_is_named(project, tmp_path):
    new = write(tmp_path / "new", CLEAN)
    for side, target in (project.path, "core/a.h"), (new, "io/log.h"):
        (side / "src/chosen.h").symlink_to(target)
    assert (
        "not followed: 1 changed symbolic link (src/chosen.h)"
        in mapdiff.compare_paths(project.path, new, build=True).notes
    )


def test_python(project):
    write(project.path, BREACH)
    options = {"repository": project.path, "build": True, "config": project.path / ".mapdiff.toml"}
    assert not mapdiff.compare_git("HEAD", staged=True, **options).fails("rule")
    report = mapdiff.compare_git("HEAD", why="iostream", **options)
    assert (report.fails("rule"), report.violations[0].location[:2]) == (True, ("src/core/b.h", 3))
    assert len(report.chains) == 2


def test_the_documented_workflow(project):
    workflow = code_blocks("docs/ci.md", "yaml")[0]
    inputs = yaml.load(workflow, yaml.BaseLoader)["jobs"]["mapdiff"]["steps"][-1]["with"]
    event = pull_request(project, BREACH | HARMLESS)
    with rest_api() as api:
        result = run_action(project.path, *event, inputs | {"comment": "true"}, api=api.url)
    first = annotations(result.log)[0]
    assert (result.status, first["level"], first["file"], first["line"]) == (1, "error", "src/core/b.h", "3")
    assert (result.outputs["verdict"], result.outputs["violations"]) == ("changed", "1")
    assert "core stays light" in api.comments[0]["body"]
    assert (workflow.count("\n") <= 10, "also edits" in result.log) == (True, False)


def test_action_takes_fail_on_from_its_input_or_else_the_config(project):
    project.commit({"ci/rules.toml": f'fail-on = "added"\n{RULES}'})
    event, inputs = pull_request(project, HARMLESS), {"build": "true", "config": "ci/rules.toml"}
    results = [run_action(project.path, *event, inputs | {"fail-on": each}) for each in ("", "rule", "rule, added")]
    assert [each.status for each in results] == [1, 0, 1]


def test_action_says_when_a_change_loosens_its_own_rules(project):
    event = pull_request(project, BREACH | {".mapdiff.toml": RULES + 'allow = [["b.h", "log.h"]]\n'})
    result = run_action(project.path, *event, {"build": "true", "fail-on": "rule"})
    assert (result.status, "also edits" in result.log, "also edits" in result.summary) == (0, True, True)


def test_action_says_when_a_change_deletes_its_rules(project):
    project.git("rm", "-q", ".mapdiff.toml")
    result = run_action(project.path, *pull_request(project, BREACH), {"build": "true", "working-directory": "src"})
    assert "deletes .mapdiff.toml, and was checked without it" in result.log


def test_action_on_a_change_beside_the_sources(project):
    result = run_action(project.path, *pull_request(project, {"README": ""}), {"build": "true", "fail-on": "rule"})
    assert (result.status, result.outputs["verdict"], result.outputs["violations"]) == (0, "same", "0")


def programs(folder, scripts):
    write(folder, {name: f"#!/bin/sh\n{script}\n" for name, script in scripts.items()})
    for name in scripts:
        (folder / name).chmod(0o755)
    return folder


APT = "apt-get update -qq", "apt-get install -qq -y --no-install-recommends doxygen"


@pytest.mark.parametrize(
    ("runner", "scripts", "calls"),
    [
        ({}, {}, [f"sudo {each}" for each in APT]),
        ({}, {"id": "echo 0"}, [*APT]),
        ({"RUNNER_OS": "macOS"}, {}, ["brew install --formula doxygen"]),
        ({"RUNNER_OS": "Windows"}, {}, ["choco install --yes --no-progress doxygen.install"]),
        (
            {},
            {"sudo": "exit 1"},
            ["::warning title=mapdiff::Doxygen could not be installed. Install it in an earlier step."],
        ),
        ({}, {"doxygen": ""}, []),
        ({"RUNNER_ENVIRONMENT": "self-hosted"}, {}, []),
        ({"INPUT_BUILD": "false"}, {}, []),
    ],
)
def test_action_installs_doxygen_where_it_should(tmp_path, runner, scripts, calls):
    stand_ins = {name: f'echo {name} "$@"' for name in ("sudo", "apt-get", "brew", "choco")}
    env = {
        "PATH": programs(tmp_path / "bin", stand_ins | {"id": "echo 1001"} | scripts),
        "GITHUB_OUTPUT": tmp_path / "output",
        "INPUT_BUILD": "true",
        "RUNNER_ENVIRONMENT": "github-hosted",
        "RUNNER_OS": "Linux",
        "RUNNER_TEMP": tmp_path,
    }
    (step,) = (each for each in ACTION["runs"]["steps"] if each["id"] == "doxygen")
    assert shell(step["run"], tmp_path, env | runner).stdout.splitlines() == calls


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM])
def test_a_stopped_build_leaves_nothing(project, tmp_path, stop):
    started, scratch = write(tmp_path / "started", {}), write(tmp_path / "scratch", {})
    slow = f"case $1 in -v|--version) echo 1.9.4;; *) : > '{started}'/$$; exec {need('sleep')} 60;; esac"
    path = f"{programs(tmp_path / 'bin', {'doxygen': slow})}:{os.environ['PATH']}"
    with subprocess.Popen(
        [*MAPDIFF, "--git", "HEAD", "--build"],
        cwd=write(project.path, BREACH),
        env=os.environ | {"PATH": path, "TMPDIR": str(scratch)},
        stderr=subprocess.PIPE,
        preexec_fn=lambda: signal.signal(stop, signal.SIG_DFL),  # A test run in the background ignores SIGINT.
    ) as process:
        while len(os.listdir(started)) < 2 and process.poll() is None:
            time.sleep(0.05)
        time.sleep(0.1)
        process.send_signal(stop)
        assert (process.communicate()[1], process.returncode, os.listdir(scratch)) == (b"", 128 + stop, [])
    for doxygen in os.listdir(started):
        with pytest.raises(ProcessLookupError):
            os.kill(int(doxygen), 0)


def _pre_commit_config(folder):
    """The documented config, for a copy of this project. Only CI lets pre-commit install it, which downloads."""
    hooks = Repo(folder)
    shutil.copytree(ROOT / "mapdiff", folder / "mapdiff", ignore=shutil.ignore_patterns("__pycache__"))
    commit = hooks.commit(
        {name: (ROOT / name).read_bytes() for name in (".pre-commit-hooks.yaml", "pyproject.toml", "README.md")}
    )
    (block,) = (each for each in code_blocks("docs/ci.md", "yaml") if each.startswith("repos:"))
    installed = "" if os.environ.get("MAPDIFF_REQUIRE_TOOLS") else "        language: system\n"
    return block.replace("https://github.com/OWNER/mapdiff", str(folder)).replace("COMMIT", f"'{commit}'") + installed


def test_pre_commit(repo, tmp_path):
    need("doxygen")

    def attempt(script, files=None):
        done = shell(script, write(repo.path, files or {}), {"PRE_COMMIT_HOME": tmp_path / "cache"}, check=False)
        return done.returncode, "src/core/b.h must not reach <iostream>" in done.stdout + done.stderr

    files = CLEAN | BREACH | {".pre-commit-config.yaml": _pre_commit_config(tmp_path / "hooks")}
    assert attempt("pre-commit install && git add . && git commit -m first", files) == (1, True)
    assert attempt("git commit -a -m first", CLEAN) == (0, False)
    write(repo.path, BREACH | {"src/core/untracked.h": "#include <iostream>\n"})
    assert attempt("git add tools && git commit -m 'not staged'", HARMLESS) == (0, False)
    assert attempt("git commit -a -m breach") == (1, True)
    assert attempt("git add -u; " + documented("docs/ci.md", "--staged")) == (1, True)
    assert attempt("git commit -n -m breach && pre-commit run --from-ref HEAD~1 --to-ref HEAD") == (1, True)
    assert attempt("git add README && git commit -m 'an old violation'", {"README": ""}) == (0, False)
