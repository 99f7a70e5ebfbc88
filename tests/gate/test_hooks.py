"""Commits, merges and pushes through real git hooks. Only what is new against every parent is a violation."""

import os
import shutil

import pytest

from mapdiff import gate
from tests.gate.project import ALLOW, BREACH, CLEAN, HARMLESS, OTHER_BREACH, RULES, judged, places
from tests.support import ROOT, Repo, code_blocks, documented, need, run, shell, write

HOOK = "mapdiff --pre-commit --build --fail-on rule --no-pager"
STAGED = gate.Commits("HEAD", build=True, staged=True)


@pytest.fixture
def forked(project):
    """On a branch, while main has gained a violation."""
    project.git("branch", "topic")
    project.commit(BREACH)
    project.git("checkout", "-q", "topic")
    project.commit(HARMLESS)
    return project


def test_the_hook_is_the_one_that_is_published():
    assert f"entry: {HOOK}\n" in (ROOT / ".pre-commit-hooks.yaml").read_text()


def test_merging_what_main_has_passes_the_hook(forked):
    (write(forked.path / ".git/hooks", {"pre-merge-commit": f"#!/bin/sh\n{HOOK}\n"}) / "pre-merge-commit").chmod(0o755)
    done = shell("git merge --no-edit main", forked.path)
    assert "not counted as new: 1 violation" in done.stderr


def test_what_a_merge_adds_of_its_own_is_new(forked):
    forked.git("merge", "--no-commit", "main")
    assert judged(STAGED, fail_on=["rule"])[0] == 0
    write(forked.path, OTHER_BREACH)
    forked.git("add", "-A")
    report = judged(STAGED)[1]
    assert (places(report.violations), report.debts[0].remaining) == (["src/core/c.h"], 1)


def test_a_chain_that_only_the_merge_completes_is_new(project):
    project.commit({"src/util.h": ""})
    project.git("branch", "topic")
    project.commit({"src/util.h": "#include <iostream>\n"})
    project.git("checkout", "-q", "topic")
    project.commit({"src/core/b.h": '#include "../util.h"\n'})
    project.git("merge", "--no-commit", "main")
    assert judged(STAGED, fail_on=["rule"])[0] == 1


def test_a_cycle_that_only_the_merge_closes_is_new(project):
    """The include in a.h closes a long cycle. Against the other parent, the shortest is another one."""

    def includes(**files):
        return {f"{name}.h": "".join(f'#include "{each}.h"\n' for each in targets) for name, targets in files.items()}

    project.commit(
        {".mapdiff.toml": '[[rule]]\nname = "c"\ncycles = "files"\n'} | includes(a="", b="p", p="c", c="", d="a")
    )
    project.git("branch", "topic")
    project.commit(includes(a="b", d="aq", q="c"))
    project.git("checkout", "-q", "topic")
    project.commit(includes(c="d"))
    project.git("merge", "--no-commit", "main")
    assert places(judged(STAGED)[1].violations).count("a.h") == 1


def test_the_merge_commit_of_a_pull_request_still_shows_its_violation(forked):
    forked.git("merge", "--no-edit", "main")
    merge = gate.Commits("HEAD^1..HEAD", build=True)
    assert [judged(each, fail_on=["rule"])[0] for each in (merge, merge._replace(parents=["main"]))] == [1, 0]


def hook_status(**variables):
    return run(*HOOK.split()[1:], env={f"PRE_COMMIT_{name}": value for name, value in variables.items()}).returncode


@pytest.mark.parametrize(("update", "remote"), [(["merge", "--no-edit"], "origin"), (["rebase"], "upstream")])
def test_a_push_after_catching_up_with_main(forked, update, remote):
    pushed = forked.git("rev-parse", "topic").decode().strip()
    forked.git("update-ref", f"refs/remotes/{remote}/main", "main")
    forked.git("update-ref", "refs/remotes/origin/topic", "topic")
    forked.git(*update, "main")
    push = {"FROM_REF": pushed, "TO_REF": "HEAD", "LOCAL_BRANCH": "refs/heads/topic", "REMOTE_NAME": "origin"}
    assert hook_status(**push) == 0
    forked.commit(OTHER_BREACH)
    write(forked.path, {".mapdiff.toml": RULES + 'level = "warning"'})  # Not pushed, so it does not count.
    assert hook_status(**push) == 1


def test_the_hook_needs_no_source_and_no_doxygen(repo, tmp_path):
    (write(tmp_path / "bin", {}) / "git").symlink_to(need("git"))
    statuses = []
    for files in {".mapdiff.toml": RULES}, CLEAN, BREACH:
        write(repo.path, files)
        repo.git("add", "-A")
        statuses.append(run(*HOOK.split()[1:], cwd=repo.path, env={"PATH": str(tmp_path / "bin")}).returncode)
        repo.commit()
    assert statuses == [0, 0, 1]


def _pre_commit_config(folder, *, installed=False):
    """The documented config, for a copy of this project. Only CI lets pre-commit install it, which downloads."""
    hooks = Repo(folder)
    shutil.copytree(ROOT / "mapdiff", folder / "mapdiff", ignore=shutil.ignore_patterns("__pycache__"))
    commit = hooks.commit(
        {name: (ROOT / name).read_bytes() for name in (".pre-commit-hooks.yaml", "pyproject.toml", "README.md")}
    )
    (block,) = (each for each in code_blocks("docs/git.md", "yaml") if each.startswith("repos:"))
    if installed or not os.environ.get("MAPDIFF_REQUIRE_TOOLS"):
        block += "        language: system\n"
    return block.replace("https://github.com/OWNER/mapdiff", str(folder)).replace("COMMIT", f"'{commit}'")


def test_pre_commit(repo, tmp_path):
    def attempt(script, files=None):
        done = shell(script, write(repo.path, files or {}), {"PRE_COMMIT_HOME": tmp_path / "cache"}, check=False)
        return done.returncode, "src/core/b.h must not reach <iostream>" in done.stdout + done.stderr

    files = CLEAN | BREACH | {".pre-commit-config.yaml": _pre_commit_config(tmp_path / "hooks")}
    assert attempt("pre-commit install && git add . && git commit -m first", files) == (1, True)
    assert attempt("git commit -a -m first", CLEAN) == (0, False)
    write(repo.path, BREACH | {"src/core/untracked.h": "#include <iostream>\n"})
    assert attempt("git add tools && git commit -m 'not staged'", HARMLESS) == (0, False)
    assert attempt("git commit -a -m breach") == (1, True)
    assert attempt("git add -u; " + documented("docs/git.md", "--staged")) == (1, True)
    assert attempt("git commit -n -m breach && pre-commit run --from-ref HEAD~1 --to-ref HEAD") == (1, True)
    assert attempt("git add README && git commit -m 'an old violation'", {"README": ""}) == (0, False)
    assert attempt("git commit -a -m mended", CLEAN)[0] == 0
    assert attempt("git commit -a -m excused", BREACH | {".mapdiff.toml": RULES + ALLOW}) == (0, True)


def test_pre_commit_checks_the_first_push(repo, tmp_path):
    config = _pre_commit_config(tmp_path / "hooks") + "        stages: [pre-push]\n"
    repo.commit(CLEAN | BREACH | {".pre-commit-config.yaml": config})
    script = "git init -q --bare ../remote; git remote add origin ../remote; pre-commit install -t pre-push"
    done = shell(f"{script}; git push origin main", repo.path, {"PRE_COMMIT_HOME": tmp_path / "cache"}, check=False)
    assert (done.returncode, "core stays light" in done.stdout + done.stderr) == (1, True)


def test_pre_commit_passes_on_only_the_first_ref_of_a_push(repo, tmp_path):
    """The manual warns of this. Should pre-commit come to pass on all refs, the warning can go."""
    config = _pre_commit_config(tmp_path / "hooks", installed=True) + "        stages: [pre-push]\n"
    repo.commit(CLEAN | {".pre-commit-config.yaml": config})
    repo.git("checkout", "-q", "-b", "topic")
    repo.commit(BREACH)
    script = "git init -q --bare ../remote; git remote add origin ../remote; pre-commit install -t pre-push"
    env = {"PRE_COMMIT_HOME": tmp_path / "cache"}
    assert shell(f"{script}; git push origin topic", repo.path, env, check=False).returncode == 1
    assert shell("git push origin main topic", repo.path, env, check=False).returncode == 0
