"""Commits, the index and the working tree, in the clones that CI makes."""

import io
import os
import shutil
import subprocess

import pytest

import mapdiff
from mapdiff.errors import MapdiffError
from mapdiff.inputs.patch import open_patch
from mapdiff.inputs.repository import Blobs
from tests.inputs.opening import open_git, open_source_commits
from tests.support import SAMPLES, Repo, git, run, said, write

EDITS = ["sensor.h no longer includes log.h", "series.h now includes <algorithm>"]
OLD, NEW = SAMPLES / "edged/old", SAMPLES / "edged/new"


@pytest.fixture
def history(repo):
    repo.git("config", "uploadpack.allowFilter", "true")
    repo.git("config", "uploadpack.allowAnySHA1InWant", "true")
    repo.commit({"src/a.h": "old", "assets/old/film.bin": "large"}, docs=OLD)
    repo.commit({"src/a.h": "new"}, docs=NEW)
    return repo


def clone(repo, *options):
    git(repo.path.parent, "clone", "-q", *options, repo.path.as_uri(), "clone")
    return repo.path.parent / "clone"


@pytest.fixture
def started(monkeypatch, tmp_path):
    """Gives the git commands that have run since it was last called, those that git itself starts among them."""
    trace = tmp_path / "trace"
    trace.touch()
    monkeypatch.setenv("GIT_TRACE", str(trace))

    def commands():
        lines = trace.read_text().splitlines()
        trace.write_text("")
        return [line.partition("built-in: git ")[2].split()[0] for line in lines if "built-in: git " in line]

    return commands


def sources(folder, span, *pathspecs, **options):
    """The selected files of both trees as dicts, and the notes."""
    with open_source_commits(span, pathspecs, str(folder), **options) as pair:
        read = (tree.read_all(filter(pair.is_selected, tree.paths())) for tree in pair[:2])
        return *({path: data.decode() for path, data in each} for each in read), pair.notes


def notes(folder, span, *pathspecs):
    with open_git(span, pathspecs, str(folder)) as revisions:
        return revisions.notes


def test_commit_index_and_working_tree_are_told_apart(repo):
    repo.commit({"a.h": "committed", "gone.h": "x", ".gitignore": "*.o"})
    write(repo.path, {"a.h": "staged", "planned.h": "planned"})
    repo.git("add", "a.h")
    repo.git("add", "--intent-to-add", "planned.h")
    write(repo.path, {"a.h": "on disk", "sub dir/é.h": "untracked", "a.o": "ignored"})
    (repo.path / "gone.h").unlink()
    old, new, _ = sources(repo.path / "sub dir", "HEAD")
    assert old == {"a.h": "committed", "gone.h": "x", ".gitignore": "*.o"}
    assert new == {"a.h": "on disk", "planned.h": "planned", "sub dir/é.h": "untracked", ".gitignore": "*.o"}
    assert sources(repo.path / "sub dir", "HEAD", staged=True) == (old, old | {"a.h": "staged"}, ())


def test_index_before_the_first_commit(repo):
    write(repo.path, {"a.h": "staged", "b.h": "untracked"})
    repo.git("add", "a.h")
    assert sources(repo.path, "HEAD", staged=True) == ({}, {"a.h": "staged"}, ())


def test_index_with_a_conflict_is_refused(repo):
    repo.commit({"a.h": "base"})
    repo.git("checkout", "-qb", "side")
    repo.commit({"a.h": "theirs"})
    repo.git("checkout", "-q", "main")
    repo.commit({"a.h": "ours"})
    repo.git("merge", "side", statuses=(1,))
    with pytest.raises(MapdiffError, match=r"a\.h: has a merge conflict"):
        sources(repo.path, "HEAD", staged=True)
    assert "<<<<<<<" in sources(repo.path, "HEAD")[1]["a.h"]


def test_pathspecs_select_sources_also_in_a_bare_repository(history):
    expected = {"src/a.h": "old"}, {"src/a.h": "new"}, ()
    assert sources(clone(history, "--bare"), "HEAD~1..HEAD", "*.h") == expected
    assert sources(history.path / "src", "HEAD~1", ".") == expected
    assert sources(history.path / "src", "HEAD~1", "a.h", staged=True) == expected


def test_sources_of_the_docs_are_the_whole_repository(history):
    with open_git("HEAD~1..HEAD", ["docs"], str(history.path)) as revisions:
        assert "src/a.h" not in revisions.new.paths()
        assert [tree.read("src/a.h") for tree in revisions.sources] == [b"old", b"new"]


def test_no_link_is_a_source(repo, tmp_path):
    write(tmp_path, {"outside/a.h": "secret"})
    (repo.path / "link.h").symlink_to(tmp_path / "outside/a.h")
    repo.commit({"src/a.h": "inside"})
    shutil.rmtree(repo.path / "src")
    (repo.path / "src").symlink_to(tmp_path / "outside")
    assert sources(repo.path, "HEAD") == ({"src/a.h": "inside"}, {}, ("not followed: 1 changed symbolic link (src)",))


def test_changed_submodule_is_named(repo, tmp_path):
    site = Repo(tmp_path / "site")
    site.commit(docs=OLD)
    repo.git("-c", "protocol.file.allow=always", "submodule", "add", "-q", site.path.as_uri(), "site")
    repo.git("config", "-f", ".gitmodules", "submodule.site.ignore", "all")
    repo.commit({"other": "text"})
    assert notes(repo.path, "HEAD") == ()
    assert notes(repo.path, "HEAD..HEAD", "site") == ()
    named = ("not compared: 1 changed submodule (site); run mapdiff inside a submodule",)
    shutil.copytree(NEW, repo.path / "site/docs", dirs_exist_ok=True)
    assert notes(repo.path, "HEAD") == named
    git(repo.path / "site", "commit", "-qam", "rebuild")
    assert notes(repo.path, "HEAD") == named
    repo.git("add", "--force", "site")
    assert sources(repo.path, "HEAD", staged=True)[2] == named
    repo.commit()
    assert notes(repo.path, "HEAD~1..HEAD") == notes(repo.path, "HEAD~1..HEAD", "site") == named
    assert notes(repo.path, "HEAD~1..HEAD", "other") == ()
    assert named[0] in run("--git", "HEAD~1..HEAD", cwd=repo.path).stdout
    for form in "short", "log":
        patch = repo.git("diff", "--ignore-submodules=none", f"--submodule={form}", "HEAD~1")
        with open_patch(io.BytesIO(patch), str(tmp_path)) as revisions:
            assert revisions.notes == named


def test_path_inside_a_submodule_is_explained(repo):
    repo.git("update-index", "--add", "--cacheinfo", f"160000,{'1' * 40},site")
    write(repo.path, {"docs/a.map": ""})
    repo.git("add", "docs")
    repo.git("commit", "-qm", "add")
    with pytest.raises(
        MapdiffError, match=r"^not compared: site/html, since site is a submodule; run mapdiff inside it"
    ):
        notes(repo.path, "HEAD..HEAD", "site/html")
    assert notes(repo.path / "docs", "HEAD..HEAD", ".", "../site/html") == (
        "not compared: ../site/html, since site is a submodule; run mapdiff inside it",
    )


def test_link_to_the_docs_is_named(history):
    (history.path / "latest").symlink_to("docs")
    history.commit()
    assert notes(history.path, "HEAD~1..HEAD") == ("not followed: 1 changed symbolic link (latest)",)
    assert "since latest is a symbolic link" in notes(history.path, "HEAD..HEAD", "latest")[0]
    os.utime(history.path / "latest", (1, 1), follow_symlinks=False)
    assert notes(history.path, "HEAD") == ()
    with open_patch(io.BytesIO(history.git("show")), str(history.path)) as revisions:
        assert revisions.notes == ("not followed: 1 changed symbolic link (latest)",)


@pytest.mark.parametrize("index", ["--no-sparse-index", "--sparse-index"])
def test_sparse_checkout_lacks_nothing(history, index):
    folder = clone(history, "--sparse", "--filter=blob:none")
    git(folder, "sparse-checkout", "set", index, "src")
    assert not (folder / "docs").exists()
    assert run("--git", "HEAD", "--exit-code", cwd=folder).returncode == 0
    assert mapdiff.compare_git("HEAD~1", repository=folder) == mapdiff.compare_git("HEAD~1", repository=history.path)
    assert sources(folder, "HEAD", ":/assets")[1] == {"assets/old/film.bin": "large"}
    assert sources(folder, "HEAD", "*.bin", staged=True)[1] == {"assets/old/film.bin": "large"}
    write(folder, {"src/a.h": "staged"})
    git(folder, "add", "src")
    with open_source_commits("HEAD~1", (), str(folder), staged=True) as pair:
        changed = history.git("diff", "--name-only", "--no-renames", "HEAD~1").decode().split()
        assert (sorted(pair.changed), pair.new.read("assets/old/film.bin")) == (changed, b"large")


@pytest.mark.parametrize("flag", ["--skip-worktree", "--assume-unchanged"])
def test_map_that_git_was_told_to_overlook_is_compared(history, flag):
    name = "series_8h__incl.map"
    history.git("update-index", flag, f"docs/{name}")
    shutil.copyfile(OLD / name, history.path / "docs" / name)
    with open_git("HEAD", [], str(history.path)) as revisions:
        assert list(filter(revisions.differs, revisions.new.paths())) == [f"docs/{name}"]


@pytest.mark.parametrize("objects", ["blob:none", "tree:0"])
def test_partial_clone_fetches_in_batches(history, started, objects):
    folder = clone(history, "--no-checkout", f"--filter={objects}")
    started()
    report = mapdiff.compare_git("HEAD~1..HEAD", repository=folder)
    assert 1 <= started().count("fetch") <= 6
    assert report == mapdiff.compare_git("HEAD~1..HEAD", repository=history.path)
    film = history.git("rev-parse", "HEAD:assets/old/film.bin").strip()
    assert b"?" + film in git(folder, "rev-list", "--objects", "--missing=print", "HEAD")
    started()
    mapdiff.compare_git("HEAD~1..HEAD", repository=folder)
    assert "fetch" not in started()


def test_fetches_do_not_grow_with_the_sites(history, started):
    for text in "old", "new":
        changed = {f"v{site}/d1/d2a/m{at}.map": f"{text}{site} {at}" for site in range(10) for at in range(5)}
        history.commit(changed | {f"v{site}/d7/d00/page.html": f"page {site}" for site in range(10)})
    folder = clone(history, "--bare", "--filter=blob:none")
    started()
    with open_git("HEAD~1..HEAD", ["v*"], str(folder)) as revisions:
        read = {side.read(path).data for side in revisions[:2] for path in side.paths()}
    assert (len(read), started().count("fetch")) == (110, 2)


def test_reading_all_is_one_fetch_and_no_new_reader(history, started):
    with open_source_commits("HEAD~1..HEAD", (), str(clone(history, "--bare", "--filter=blob:none"))) as pair:
        started()
        assert {type(data) for _, data in pair.new.read_all(pair.new.paths())} == {bytes}
    commands = started()
    assert (commands.count("fetch"), commands.count("cat-file")) == (1, 0)


def test_patch_is_completed_in_a_partial_clone(history):
    patch = history.git("show", "--full-index", "-U0")
    report = mapdiff.compare_patch(io.BytesIO(patch), repository=clone(history, "--no-checkout", "--filter=blob:none"))
    assert (said(report), any(each.partial for each in report.maps)) == (EDITS, False)


def test_partial_clone_without_its_remote_is_an_error(history, started):
    folder = clone(history, "--no-checkout", "--filter=blob:none")
    history.path.rename(history.path.with_name("moved"))
    started()
    done = run("--git", "HEAD~1..HEAD", cwd=folder)
    assert (done.returncode, "cannot fetch it from origin" in done.stderr) == (2, True)
    assert started().count("fetch") <= 4


def test_corrupt_blob_costs_only_itself(repo):
    repo.commit({"a.h": "first", "b.h": "second"})
    name = repo.git("rev-parse", "HEAD:a.h").decode().strip()
    stored = repo.path / ".git/objects" / name[:2] / name[2:]
    data = stored.read_bytes()
    stored.unlink()
    stored.write_bytes(data[:-6])
    with open_source_commits("HEAD..HEAD", (), str(repo.path)) as pair:
        read = dict(pair.new.read_all(["a.h", "b.h"]))
    assert ("cannot supply" in str(read["a.h"]), read["b.h"]) == (True, b"second")


def test_few_processes_and_each_blob_once(history, started, monkeypatch):
    asked, exchange = [], Blobs._exchange
    monkeypatch.setattr(Blobs, "_exchange", lambda self, names: asked.extend(names) or exchange(self, names))
    started()
    assert said(mapdiff.compare_git("HEAD~1..HEAD", repository=history.path)) == EDITS
    assert len(started()) <= 9
    assert len(asked) == len(set(asked)) > 10


@pytest.mark.parametrize(
    "span", [":/first..HEAD", ":/first...:/second", ":/first step..", "HEAD^{/f..st}..HEAD", ":/first st..", ":/f..s"]
)
def test_revision_found_by_its_message(repo, span):
    for text in "first step", "second":
        write(repo.path, {"a.h": text})
        repo.git("add", "-A")
        repo.git("commit", "-qm", text)
    if span == ":/f..s":  # No cut gives two revisions, so it is one, and the new side is the working tree.
        write(repo.path, {"a.h": "on disk"})
    old, new, _ = sources(repo.path, span)
    assert (old["a.h"], new["a.h"]) == ("first step", "on disk" if span == ":/f..s" else "second")


def test_git_is_not_started_for_sources_that_nobody_asks_for(history, monkeypatch):
    with open_patch(io.BytesIO(history.git("show", "-U9999")), str(history.path)) as revisions:
        with monkeypatch.context() as patched:
            patched.setattr(subprocess, "Popen", None)
            assert revisions.new.read("docs/series_8h__incl.map").data == (NEW / "series_8h__incl.map").read_bytes()
        assert revisions.sources[0] is None
        assert revisions.sources[1].read("src/a.h") == b"new"
