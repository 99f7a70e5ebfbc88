"""From source code to a broken rule, through each way in: the command and Python."""

import json
import os

import pytest

import mapdiff
from tests.gate.project import BREACH, CLEAN, HARMLESS, RULES
from tests.support import (
    annotations,
    need,
    run,
    run_json,
    said,
    write,
)


@pytest.fixture
def project(repo):
    need("doxygen")
    repo.commit(CLEAN)
    return repo


def test_commits_from_a_subfolder(project):
    project.commit(BREACH | HARMLESS)
    arguments = "--git", "HEAD~1..HEAD", "--build", "--fail-on", "rule"
    done = run(*arguments, cwd=project.path / "tools")
    assert (done.returncode, "core stays light" in done.stdout, "src/core/b.h:3" in done.stdout) == (1, True, True)
    done = run(*arguments, "src/io", "tools", "--format", "json", cwd=project.path)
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


def test_two_folders_outside_a_repository_keep_the_line(tmp_path):
    write(tmp_path / "old", CLEAN)
    write(tmp_path / "new", CLEAN | BREACH)
    done = run("--build", "old", "new", "--kind", "include", "--format", "github", cwd=tmp_path)
    assert [(each["file"], each["line"]) for each in annotations(done.stdout)] == [("new/src/core/b.h", "3")]


def test_json_tells_apart_two_headers_of_one_name(project):
    project.commit({"src/core/log.h": "", "tools/t.cpp": '#include "core/log.h"\n'})
    write(project.path, {"tools/t.cpp": '#include "io/log.h"\n'})
    found = run_json("--git", "HEAD", "--build", cwd=project.path)
    assert {each["to"]["text"]: each["change"] for each in found["causes"]} == {
        "core/log.h": "removed",
        "io/log.h": "added",
    }
    assert {each["text"]: each["lost"] for each in found["reach"]} == {
        "core/log.h": 1,
        "io/log.h": 0,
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
        (["--staged", "--git", "HEAD^!"], "not with a range"),
        (["HEAD^!"], "use: mapdiff --git 'HEAD^!'"),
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


def test_a_header_that_links_to_another_one_now_is_followed(project, tmp_path):
    new = write(tmp_path / "new", CLEAN)
    for side, target in (project.path, "core/b.h"), (new, "io/log.h"):
        (side / "src/chosen.h").symlink_to(target)
        write(side, {"src/core/c.h": '#include "../chosen.h"\n'})
    report = mapdiff.compare_paths(project.path, new, build=True, kinds="include", config=new / ".mapdiff.toml")
    assert (report.fails("rule"), "not followed" in " ".join(report.notes)) == (True, False)


def test_python(project):
    write(project.path, BREACH)
    options = {"repository": project.path, "build": True, "config": project.path / ".mapdiff.toml"}
    assert not mapdiff.compare_git("HEAD", staged=True, **options).fails("rule")
    report = mapdiff.compare_git("HEAD", why="iostream", **options)
    assert (report.fails("rule"), report.violations[0].location[:2]) == (True, ("src/core/b.h", 3))
    assert len(report.chains) == 2
