"""A change may loosen its own rules, but each violation that it excuses by that is named."""

import shutil

import pytest

import mapdiff
from mapdiff import gate, pipeline
from tests.gate.project import ALLOW, BREACH, CLEAN, HARMLESS, OTHER_BREACH, RULES, judged, places
from tests.support import SAMPLES, Repo, annotations, run, write

GATED = f'fail-on = "rule"\n{RULES}'
LAST = gate.Commits("HEAD~1..HEAD", build=True)
STAGED = gate.Commits("HEAD", build=True, staged=True)
B = ["src/core/b.h"]


@pytest.mark.parametrize(
    "edited",
    [
        GATED + ALLOW,
        f'exclude = ["core"]\n{GATED}',
        GATED + 'level = "warning"\n',
        GATED + '[build]\nexclude = ["core"]\n',
        GATED + '[build]\ninput = ["tools"]\n',
        GATED + '[build]\nundefined = ["LOG"]\n',
        GATED.replace("true", "false"),
        GATED.replace('"core/*"', '"core/*", "!a.h", "!b.h"'),
        GATED.replace('"rule"', '"never"'),
        RULES,
        "",
    ],
)
def test_each_way_to_excuse_a_violation(project, edited):
    project.commit({".mapdiff.toml": GATED})
    project.commit({"src/core/b.h": '#ifdef LOG\n#include "../io/log.h"\n#endif\n', ".mapdiff.toml": edited})
    status, report = judged(LAST)
    assert (status, places(report.excused)) == (0, B)
    assert (
        report.warnings[0]
        == f"this change also edits .mapdiff.toml, which excuses a violation: {report.excused[0].text}"
    )


def test_ignore_excuses_no_violation_but_can_hide_a_change(project):
    project.commit(BREACH | {".mapdiff.toml": f'ignore = ["log.h"]\n{RULES}'})
    assert judged(LAST, fail_on=["rule"])[0] == 1
    status, report = judged(LAST, fail_on=["added"])
    assert status == 0
    assert report.warnings[0].endswith("without which fail-on added would be met by: b.h now includes log.h")


@pytest.mark.parametrize(("old", "new", "cause"), [("t.cpp", "x.h", "b.h now includes log.h"), ("x.h", "log.h", None)])
def test_an_excused_violation_has_its_cause_in_the_report_that_names_it(project, old, new, cause):
    project.commit({".mapdiff.toml": f'ignore = ["{old}"]\n{RULES}'})
    project.commit(BREACH | HARMLESS | {".mapdiff.toml": f'ignore = ["{new}"]'})
    report = judged(LAST)[1]
    (excused,) = report.excused
    assert (None if excused.cause is None else report.causes[excused.cause].text) == cause
    assert run("--git", "HEAD~1..HEAD", "--build", "--format", "html").returncode == 0


def test_a_raised_budget_is_an_excuse(project):
    budget = '[[rule]]\nname = "budget"\nmax-cost = {}\n'
    project.commit({".mapdiff.toml": budget.format(10), "big.h": "int x;\n" * 100})
    project.commit({".mapdiff.toml": budget.format(1000), "tools/t.cpp": '#include "../big.h"\n'})
    assert [each.rule for each in judged(LAST)[1].excused] == ["budget"]


def test_what_still_breaks_a_rule_is_not_excused(project):
    project.commit(BREACH | OTHER_BREACH | {".mapdiff.toml": RULES.replace("stays", "is") + ALLOW})
    status, report = judged(LAST, fail_on=["rule"])
    assert (status, places(report.violations), places(report.excused)) == (1, ["src/core/c.h"], B)


@pytest.mark.parametrize(
    ("edited", "count"), [(RULES, 1), (f"# A comment.\n{RULES}", 1), (RULES + ALLOW, 2)], ids=range(3)
)
def test_only_a_config_that_means_something_else_costs_a_second_comparison(project, monkeypatch, edited, count):
    calls, compare = [], pipeline.compare_sources
    monkeypatch.setattr(pipeline, "compare_sources", lambda *given: calls.append(given) or compare(*given))
    project.commit(BREACH | {".mapdiff.toml": edited})
    judged(LAST)
    assert len(calls) == count


def test_the_command_names_it_in_the_headline_and_in_an_annotation(project):
    project.commit(BREACH | {".mapdiff.toml": RULES + ALLOW})
    arguments = "--git", "HEAD~1..HEAD", "--build", "--kind", "include", "--fail-on", "rule", "--format"
    done = run(*arguments, "markdown")
    assert (done.returncode, "excuse" in done.stdout.split("\n")[0], "core stays light" in done.stderr) == (
        0,
        True,
        True,
    )
    first = annotations(run(*arguments, "github").stdout)[0]
    assert (first["level"], first["file"], first["line"]) == ("warning", "src/core/b.h", "3")


def test_the_working_tree_and_python(project):
    write(project.path, BREACH | {".mapdiff.toml": RULES + ALLOW})
    report = mapdiff.compare_git("HEAD", build=True, kinds="include", config=project.path / ".mapdiff.toml")
    assert places(report.excused) == B


def test_a_deleted_config_and_one_that_hides_another(project, monkeypatch):
    monkeypatch.chdir(project.path / "src")
    project.commit(BREACH | {"src/.mapdiff.toml": ""})
    assert (
        judged(LAST)[1]
        .warnings[0]
        .startswith("this change also adds .mapdiff.toml in place of ../.mapdiff.toml, which excuses")
    )
    project.git("rm", "-q", "src/.mapdiff.toml", ".mapdiff.toml")
    project.commit()
    report = judged(LAST._replace(span="HEAD~2..HEAD"))[1]
    assert report.warnings[0].startswith("this change also deletes ../.mapdiff.toml, which excuses")


@pytest.mark.parametrize("emptied", [True, False])
def test_deleting_the_last_rule_is_named_and_the_gate_cannot_pass(project, emptied):
    project.git("rm", "-q", ".mapdiff.toml")
    project.commit(BREACH | ({".mapdiff.toml": ""} if emptied else {}))
    status, report = judged(LAST, fail_on=["rule"])
    assert (status, places(report.excused), report.warnings[-1].startswith("fail-on is rule, but")) == (2, B, True)


def test_a_config_in_a_submodule(project):
    inner = Repo(project.path / "ci")
    first = inner.commit({"rules.toml": RULES})
    project.commit()
    inner.commit({"rules.toml": RULES + ALLOW})
    write(project.path, BREACH)
    project.git("add", "src")
    assert judged(STAGED, config="ci/rules.toml", fail_on=["rule"])[0] == 1
    project.commit()
    assert places(judged(LAST, config="ci/rules.toml")[1].excused) == B
    (inner.path / ".git/objects" / first[:2] / first[2:]).unlink()
    assert f"the submodule ci lacks {first}" in judged(LAST, config="ci/rules.toml")[1].warnings[0]


def test_a_config_outside_a_sparse_checkout_counts(project):
    project.commit({".mapdiff.toml": GATED})
    project.commit(BREACH)
    project.git("sparse-checkout", "set", "--no-cone", "/src")
    assert [judged(each)[0] for each in (LAST, LAST._replace(span="HEAD~1"))] == [1, 1]


def test_a_patch_that_edits_the_config_says_so(repo):
    repo.commit({".mapdiff.toml": ""}, docs=SAMPLES / "edged/old")
    repo.commit({".mapdiff.toml": 'ignore = ["<algorithm>"]'}, docs=SAMPLES / "edged/new")
    whole, docs = (run(stdin=repo.git("show", each), cwd=repo.path).stderr for each in (".", "docs"))
    assert ("the patch holds only a part of .mapdiff.toml" in whole, docs) == (True, "")


@pytest.mark.parametrize("edit", ["the file", "the link", "a link to its folder"])
def test_a_config_that_is_a_link(project, edit):
    def link(name, target):
        (project.path / name).unlink(missing_ok=True)
        (project.path / name).symlink_to(target)

    link("ci", "strict")
    link(".mapdiff.toml", "ci/rules.toml")
    project.commit({"strict/rules.toml": RULES, "loose/rules.toml": RULES + ALLOW})
    if edit == "the file":
        write(project.path, {"strict/rules.toml": RULES + ALLOW})
    else:
        link(*((".mapdiff.toml", "loose/rules.toml") if edit == "the link" else ("ci", "loose")))
    write(project.path, BREACH)
    project.git("add", "-A")
    assert places(judged(STAGED)[1].excused) == B
    project.commit()
    assert places(judged(LAST)[1].excused) == places(judged(LAST, config="ci/../.mapdiff.toml")[1].excused) == B


@pytest.mark.parametrize("config", [None, ".mapdiff.toml"])
def test_staged_reads_the_staged_config(project, config):
    write(project.path, BREACH)
    project.git("add", "-A")
    write(project.path, {".mapdiff.toml": RULES + ALLOW})
    assert judged(STAGED, fail_on=["rule"], config=config)[0] == 1
    project.git("add", "-A")
    write(project.path, {".mapdiff.toml": "not [ TOML"})
    status, report = judged(STAGED, fail_on=["rule"], config=config)
    assert (status, places(report.excused)) == (0, B)


def test_staged_obeys_a_config_that_git_does_not_track(project):
    project.git("rm", "-q", "--cached", ".mapdiff.toml")
    project.git("commit", "-qm", "keep it to myself")
    write(project.path, BREACH)
    project.git("add", "src")
    assert judged(STAGED, fail_on=["rule"])[0] == 1


def test_a_config_of_neither_side_excuses_nothing_in_the_range(project):
    project.commit(BREACH | {".mapdiff.toml": f'ignore = ["other.h"]\n{RULES}'})
    write(project.path, {".mapdiff.toml": RULES + ALLOW})
    assert judged(LAST)[1].excused == ()


def test_a_broken_old_config_can_be_mended(project):
    project.commit({".mapdiff.toml": "not [ TOML"})
    project.commit({".mapdiff.toml": RULES})
    status, report = judged(LAST, fail_on=["rule"])
    assert (status, "could not be checked: .mapdiff.toml (old): not valid TOML" in report.warnings[0]) == (0, True)


@pytest.mark.parametrize(
    ("working", "old", "new", "config"),
    [(".", "old", "new", "new/.mapdiff.toml"), ("new", "../old", ".", None), ("new", "../old/src", "src", None)],
)
def test_two_folders(tmp_path, monkeypatch, working, old, new, config):
    write(tmp_path / "old", CLEAN)
    write(tmp_path / "new", CLEAN | BREACH | {".mapdiff.toml": RULES + ALLOW})
    monkeypatch.chdir(tmp_path / working)
    assert [each.rule for each in judged(gate.TwoPaths(old, new, True), config=config)[1].excused] == [
        "core stays light"
    ]


def test_docs(repo, monkeypatch):
    monkeypatch.chdir(repo.path)
    rule = '[[rule]]\nname = "light"\nforbid = ["<algorithm>"]\n'
    repo.commit({".mapdiff.toml": rule}, docs=SAMPLES / "edged/old")
    repo.commit({".mapdiff.toml": rule + 'allow = [["series.h", "<algorithm>"]]'}, docs=SAMPLES / "edged/new")
    assert [each.rule for each in judged(gate.Commits("HEAD~1..HEAD"), kinds=None)[1].excused] == ["light"]


@pytest.mark.parametrize(("pattern_before", "status"), [("legacy/*", 1), ("util/*", 0)])
@pytest.mark.parametrize("keys", ['from = ["{}"]\nforbid = ["log.h"]', 'from = ["main.cpp"]\nforbid = ["{}"]'])
def test_a_renamed_folder_has_old_violations_only_if_the_rule_is_renamed_too(repo, keys, pattern_before, status):
    for folder, pattern in ("util", pattern_before), ("legacy", "legacy/*"):
        files = {f"{folder}/a.h": '#include "log.h"\nint a;\n', "log.h": "", "main.cpp": '#include "a.h"\n'}
        shutil.rmtree(repo.path / "util", ignore_errors=True)
        repo.commit(files | {".mapdiff.toml": f'[[rule]]\nname = "r"\n{keys.format(pattern)}'})
    done = run("--git", "HEAD^!", "--build", "--kind", "include", "--fail-on", "rule", cwd=repo.path)
    assert done.returncode == status
