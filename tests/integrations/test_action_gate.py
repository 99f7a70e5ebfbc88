"""The Action on sources: rules, merges, edits of the config, and cost."""

import pytest

from tests.gate.project import ALLOW, BREACH, CLEAN, HARMLESS, OTHER_BREACH, RULES
from tests.integrations.api import rest_api
from tests.integrations.test_action import ZEROS, push
from tests.runner import run_action
from tests.support import annotations, need, shell, write

GATE = {"build": "true", "kind": "include", "fail-on": "rule"}


@pytest.fixture
def project(repo):
    repo.commit(CLEAN)
    return repo


def pull_request(project, files):
    """Commits the files, and gives the event of a pull request for them."""
    base = project.git("rev-parse", "HEAD").decode().strip()
    request = {"number": 7, "base": {"ref": "main", "sha": base}, "head": {"sha": project.commit(files)}}
    return "pull_request", {"pull_request": request}


def test_fail_on_comes_from_the_input_or_else_the_config(project):
    project.commit({"ci/rules.toml": f'fail-on = "added"\n{RULES}'})
    event, inputs = pull_request(project, HARMLESS), GATE | {"config": "ci/rules.toml"}
    results = [run_action(project.path, *event, inputs | {"fail-on": each}) for each in ("", "rule", "rule, added")]
    assert [each.status for each in results] == [1, 0, 1]


@pytest.mark.parametrize("config", [RULES + ALLOW, RULES.replace("core/*", "tools/*")])
def test_a_change_that_excuses_itself_is_named(project, config):
    result = run_action(project.path, *pull_request(project, BREACH | {".mapdiff.toml": config}), GATE)
    first = annotations(result.log)[0]
    assert (result.status, result.outputs["excused"], first["level"], first["line"]) == (0, "1", "warning", "3")
    assert "1 violation excused" in result.summary.splitlines()[0]


def test_a_change_that_deletes_its_rules_is_named(project):
    project.git("rm", "-q", ".mapdiff.toml")
    inputs = GATE | {"fail-on": "", "working-directory": "src"}
    assert "also deletes" in run_action(project.path, *pull_request(project, HARMLESS), inputs).log


def test_a_change_beside_the_sources(project):
    result = run_action(project.path, *pull_request(project, {"README": ""}), GATE)
    assert (result.status, result.outputs["verdict"], "--build" in result.summary) == (0, "same", False)


def test_breaking_changes_are_counted(project):
    project.commit({"src/core/pump.h": "void start();\nvoid stop();\n"})
    event = pull_request(project, {"src/core/pump.h": "void start();\nint level;\n"})
    result = run_action(project.path, *event, {"build": "true", "fail-on": "breaking"})
    assert (result.status, result.outputs["real-changes"], result.outputs["breaking"]) == (1, "2", "1")
    assert run_action(project.path, *event, {"build": "true", "kind": "include"}).outputs["breaking"] == ""


def test_a_first_commit_is_checked(repo):
    repo.commit(CLEAN | BREACH)
    result = run_action(repo.path, *push("main", ZEROS), GATE)
    assert (result.status, "first commit" in result.summary, "--build" in result.summary) == (1, True, False)


@pytest.mark.parametrize(("on_main", "on_topic", "status"), [(BREACH, HARMLESS, 0), (HARMLESS, BREACH, 1)])
def test_a_pushed_merge_answers_only_for_what_is_new_to_every_parent(project, on_main, on_topic, status):
    project.git("branch", "topic")
    project.commit(on_main)
    project.git("checkout", "-q", "topic")
    before = project.commit({"README": ""})
    project.commit(on_topic)
    project.git("merge", "-q", "-m", "merge", "main")
    assert run_action(project.path, *push("topic", before), GATE).status == status


def test_summary_and_comment_show_debt_and_cost(project):
    need("c++")
    project.commit(BREACH | OTHER_BREACH | {"src/core/a.cpp": '#include "a.h"\n'})
    event = pull_request(project, CLEAN)
    with rest_api() as api:
        result = run_action(project.path, *event, GATE | {"cost": "true", "comment": "true"}, api=api.url)
    for shown in result.summary, api.comments[0]["body"]:
        assert "1 violation mended, 1 old violation remains" in shown
        assert f"1 source reads {-int(result.outputs['cost']):,} fewer lines" in shown


@pytest.mark.parametrize(("inputs", "status"), [({"check-docs": "true"}, 0), ({"fail-on": "stale"}, 1)])
def test_docs_that_lag_behind_a_pull_request(project, inputs, status):
    need("doxygen")
    settings = "INPUT=src\nRECURSIVE=YES\nEXTRACT_ALL=YES\nGENERATE_LATEX=NO\nHAVE_DOT=NO\nHTML_OUTPUT=docs\n"
    shell("doxygen", write(project.path, {"Doxyfile": settings}))
    project.commit()
    result = run_action(project.path, *pull_request(project, BREACH), inputs | {"config": "/dev/null"})
    assert (result.status, result.outputs["stale"], result.outputs["leftovers"]) == (status, "1", "0")
    assert annotations(result.log)[0]["file"] == "src/core/b.h"
