"""The external diff driver and difftool, driven by real git with the set-up that the docs give."""

import pytest

from tests.support import SAMPLES, documented, shell, write

NAME = "series_8h__incl.map"
OLD, NEW = ((SAMPLES / "edgeless" / side / NAME).read_bytes() for side in ("old", "new"))
FOUND = "+ series.h now includes an external header"


@pytest.fixture
def driven(repo):
    repo.commit({f"docs/{NAME}": OLD, "app.js.map": '{"version": 3}\n'})
    shell(documented("docs/git.md", "diff.mapdiff.command"), repo.path)
    return repo


def shown(repo, command):
    return shell(command, repo.path).stdout


def test_diff_and_show(driven):
    write(driven.path, {f"docs/{NAME}": NEW})
    view = shown(driven, "git diff")
    assert view.startswith(f"mapdiff docs/{NAME}\ncore/series.h (include graph)\n  {FOUND}")
    assert shown(driven, "cd docs && git diff") == view
    driven.commit()
    assert shown(driven, "git show --format= --ext-diff") == view


def test_new_deleted_and_renamed(driven):
    driven.commit({"docs/a b é.map": (SAMPLES / "edgeless/old/main_8cpp__incl.map").read_bytes()})
    assert shown(driven, "git diff HEAD~1").startswith("mapdiff docs/a b é.map (new map)\n")
    assert shown(driven, "git diff -R HEAD~1").startswith("mapdiff docs/a b é.map (deleted)\n")
    driven.git("mv", f"docs/{NAME}", "docs/other.map")
    assert shown(driven, "git diff HEAD").startswith(f"mapdiff docs/{NAME} → docs/other.map\n")


def test_file_that_gains_or_loses_its_first_map_is_not_called_new_or_deleted(driven):
    driven.commit({"docs/log_8h__incl.map": (SAMPLES / "edged/old/log_8h__incl.map").read_bytes()})
    gained, lost = (shown(driven, f"git diff {option} HEAD~1") for option in ("", "-R"))
    assert ("log.h now includes" in gained, "new file" in gained) == (True, False)
    assert ("log.h no longer includes" in lost, "deleted file" in lost) == (True, False)


def test_suffix_in_another_case(driven):
    driven.commit({"docs/a.MAP": OLD, ".gitattributes": "*.MAP diff=mapdiff"})
    write(driven.path, {"docs/a.MAP": NEW})
    assert shown(driven, "git diff").startswith("mapdiff docs/a.MAP\n")


def test_no_index(driven):
    write(driven.path, {"a.map": OLD, "b.map": NEW})
    view = shown(driven, "git diff --no-index a.map b.map || test $? = 1")
    assert view.startswith("mapdiff a.map → b.map\n")
    assert FOUND in view


def test_eight_arguments(driven):
    write(driven.path, {"one": OLD, "two": NEW})
    view = shown(driven, "mapdiff-git-driver a.map one 0 100644 two 0 100644 b.map")
    assert view.startswith("mapdiff a.map → b.map\n")


def test_unmerged(driven):
    driven.git("checkout", "-q", "-b", "other")
    driven.commit({f"docs/{NAME}": NEW})
    driven.git("checkout", "-q", "main")
    driven.commit({f"docs/{NAME}": OLD.replace(b"node", b"n")})
    driven.git("merge", "other", statuses=(1,))
    assert shown(driven, "git diff --cached") == f"* Unmerged path docs/{NAME}\n"
    assert "conflict markers" in shown(driven, "git diff HEAD")


@pytest.mark.parametrize("content", ['{"version": 4}', "\ttab\r\n"])
def test_another_kind_of_map_gets_an_ordinary_diff(driven, content):
    write(driven.path, {"app.js.map": content})
    ours, theirs = (shown(driven, f"git diff {option} | grep -v ^index") for option in ("", "--no-ext-diff"))
    assert ours == theirs != ""


def test_a_broken_map_does_not_stop_git(driven):
    write(driven.path, {f"docs/{NAME}": NEW[:200]})
    view = shown(driven, "git diff")
    assert "cut off" in view.splitlines()[0]
    assert f"+++ b/docs/{NAME}" in view


def test_called_by_hand(driven):
    done = shell("mapdiff-git-driver a b", driven.path, check=False)
    assert (done.returncode, "git config" in done.stdout) == (2, True)


def test_difftool(repo):
    for side in "old", "new":
        repo.commit(docs=SAMPLES / "edged" / side)
    view = shown(repo, documented("docs/git.md", "difftool.mapdiff.cmd"))
    assert "series.h now includes <algorithm>" in view
    assert "2 real changes." in view
    assert "series.h now includes" in shown(repo, f"git difftool -y -t mapdiff HEAD~1 -- docs/{NAME}")
