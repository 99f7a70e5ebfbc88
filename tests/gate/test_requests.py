"""The flags for one revision, cost and the check of the docs: what they do, and what they do not go with."""

import json

import pytest
from click.testing import CliRunner

import mapdiff
from mapdiff import config_file, gate, output
from mapdiff.cli.flags import FORMATS
from mapdiff.cli.flags import command as mapdiff_command
from mapdiff.config import Request
from mapdiff.gate.verdict import Case, judge
from mapdiff.report import Report
from tests.gate.project import BREACH, RULES, judged, places
from tests.support import SAMPLES, write

MAPS = [str(SAMPLES / "edged" / side / "series_8h__incl.map") for side in ("old", "new")]


def command(*arguments):
    return CliRunner().invoke(mapdiff_command, arguments, catch_exceptions=False)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["--at", "HEAD", "--git", "HEAD"], "does not go with --git or --staged"),
        (["--at", ".", "--staged"], "does not go with --git or --staged"),
        (["--at", "HEAD", "--exit-code"], "--fail-on change needs two revisions"),
        (["--at", "HEAD", "--check-docs"], "--check-docs needs docs"),
        (["--at", "HEAD..HEAD"], "use --git HEAD..HEAD --build"),
        (["--at", "absent"], "absent: no such revision"),
        (["--at", "src"], "write --at . src"),
        (["--at", ".", "absent"], "absent: no such path in this revision"),
        (["--git", "HEAD", "--build", "--fail-on", "stale"], "--fail-on stale needs docs"),
        (["--check-docs"], "--check-docs needs commits"),
        (["--check-docs", "src"], "--check-docs needs commits"),
        (["--check-docs", *MAPS], "give two folders"),
        (["--fail-on", "stale", "-"], "a patch holds only what changed"),
        (["--split", "out", "--cost", "-"], "--split takes one patch"),
    ],
)
def test_misuse(project, arguments, cause):
    done = command(*arguments)
    assert (done.exit_code, done.stdout, cause in done.stderr) == (2, "", True), done.stderr


@pytest.mark.parametrize("form", FORMATS)
def test_one_revision_is_a_strict_gate_in_every_format(project, monkeypatch, form):
    project.commit(BREACH)
    monkeypatch.chdir(project.path / "tools")
    done = command("--at", "HEAD", "--fail-on", "rule", "--format", form)
    assert (done.exit_code, "src/core/b.h" in done.stdout, "core stays light" in done.stdout) == (1, True, True)


def test_one_revision_in_python(project):
    write(project.path, BREACH)
    options = {"repository": project.path, "config": ".mapdiff.toml"}
    assert places(mapdiff.survey(**options).violations) == ["src/core/b.h"]
    assert not mapdiff.survey("HEAD", **options).violations
    assert not mapdiff.survey(".", "tools", **options).violations
    assert "a.h" in {chain.path[0].name for chain in mapdiff.survey(why="iostream").chains}


def test_the_working_tree_of_a_folder_without_git(tmp_path, monkeypatch):
    monkeypatch.chdir(write(tmp_path, {".mapdiff.toml": RULES, "core/a.h": "#include <iostream>\n", "b.cpp": ""}))
    assert [judged(gate.OneRevision(".", paths), fail_on=["rule"])[0] for paths in ([], ["core/"], ["*.cpp"])] == [
        1,
        1,
        0,
    ]


def test_a_fail_on_of_the_config_counts_only_where_it_applies(project):
    project.commit({".mapdiff.toml": f'fail-on = ["stale", "added", "rule"]\n{RULES}'})
    assert [judged(each)[0] for each in (gate.OneRevision("."), gate.Commits("HEAD", build=True))] == [0, 0]


@pytest.mark.parametrize(
    ("flags", "config", "weighed"), [([], "", False), (["--cost"], "", True), ([], "cost = true", True)]
)
def test_cost_from_the_flag_or_the_config(project, flags, config, weighed):
    project.commit({".mapdiff.toml": config, "big.h": "int x;\n" * 40})
    write(project.path, {"tools/t.cpp": '#include "../big.h"\nint main() {}\n'})
    done = command("--git", "HEAD", "--build", "--kind", "include", "--format", "json", *flags)
    assert (json.loads(done.stdout)["cost"] or {}).get("added") == (41 if weighed else None)


@pytest.mark.parametrize(("flags", "status"), [(["--check-docs"], 0), (["--fail-on", "stale"], 1)])
def test_fail_on_stale_checks_the_docs(repo, monkeypatch, flags, status):
    monkeypatch.chdir(repo.path)
    sources = SAMPLES / "src/new"
    repo.commit(
        {f"src/{each.relative_to(sources)}": each.read_bytes() for each in sources.glob("*/*")},
        docs=SAMPLES / "edged/new",
    )
    repo.commit({"src/core/units.h": "#include <map>\n"})
    done = command("--git", "HEAD~1..HEAD", "--format", "json", *flags)
    assert (done.exit_code, [each["path"] for each in json.loads(done.stdout)["docs"]["stale"]]) == (
        status,
        ["src/core/units.h"],
    )


@pytest.mark.parametrize(
    ("missing", "statuses"), [({"left_out": ("calls",)}, [0, 0, 2, 2]), ({"unchecked": ("budget",)}, [0, 2, 0, 0])]
)
def test_a_fail_on_that_covers_what_was_not_looked_for(missing, statuses):
    case = Case(lambda _: Report((), (), (), (), 0, 0, **missing), config_file.parse(RULES.encode()))
    requests = [Request(fail_on=[each]) for each in ("never", "rule", "added", "change")]
    assert [output.status(judge(case, gate.Commits("HEAD"), each)) for each in requests] == statuses
