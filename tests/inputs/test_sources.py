"""Two source trees, from commits, the index, the working tree or folders."""

import hashlib
import io
import os
from contextlib import nullcontext
from types import SimpleNamespace

import pytest

import mapdiff
from mapdiff import limits
from mapdiff.errors import MapdiffError
from mapdiff.inputs import on_disk
from mapdiff.inputs.on_disk import sources_of_folders
from mapdiff.inputs.repository import Repository
from mapdiff.options import Options
from tests.inputs.opening import open_one_revision, open_source_commits
from tests.support import SAMPLES, said, write

OLD = {"same.h": "same", "src/edited.h": "old", "src/gone.h": "gone", "mode.h": "mode"}
NEW = {"same.h": "same", "src/edited.h": "new", "src/é b.h": "added", "mode.h": "mode"}


def texts(tree):
    return {path: data.decode() for path, data in tree.read_all(tree.paths())}


def fill(folder, files, target):
    write(folder, files)
    (folder / "src/link.h").unlink(missing_ok=True)
    (folder / "src/link.h").symlink_to(target)
    return str(folder)


@pytest.fixture(params=["commits", "index", "working tree", "folders"])
def pair(request, repo, tmp_path):
    fill(repo.path, OLD, "../same.h")
    repo.commit()
    (repo.path / "src/gone.h").unlink()
    fill(repo.path, NEW, "edited.h")
    (repo.path / "mode.h").chmod(0o755)
    if request.param == "folders":
        opened = nullcontext(sources_of_folders(fill(tmp_path / "old", OLD, "../same.h"), str(repo.path), Options()))
    elif request.param == "commits":
        opened = open_source_commits(f"HEAD~1..{repo.commit()}", (), str(repo.path / "src"))
    else:
        repo.git("add", "-A" if request.param == "index" else "-n", ".")
        opened = open_source_commits("HEAD", (), str(repo.path / "src"), staged=request.param == "index")
    with opened as found:
        yield found


def test_every_kind_of_pair_gives_the_same(pair):
    assert set(pair.changed) - {"mode.h"} == {"src/edited.h", "src/gone.h", "src/é b.h", "src/link.h"}
    assert (texts(pair.old), texts(pair.new), pair.notes) == (OLD, NEW, ())
    assert (pair.old.links(), pair.new.links()) == ({"src/link.h": "../same.h"}, {"src/link.h": "edited.h"})
    assert pair.old.content_id("same.h") == pair.new.content_id("same.h")
    assert pair.new.content_id("src/edited.h") != (pair.old.content_id("src/edited.h") or None)
    assert isinstance(dict(pair.new.read_all(["src/gone.h"]))["src/gone.h"], MapdiffError)


def test_pathspecs_select_but_hide_nothing(repo):
    repo.commit(OLD)
    with open_one_revision("HEAD", ["src"], str(repo.path)) as pair:
        assert (texts(pair.old), texts(pair.new)) == ({}, OLD)
        assert sorted(filter(pair.is_selected, pair.changed)) == ["src/edited.h", "src/gone.h"]


def test_more_than_a_pipe_holds_and_a_reader_that_stops(repo, monkeypatch):
    files = {f"{at}.h": "x" * (100 + at % 2) for at in range(2500)}
    repo.commit(files | {"large.h": "x" * 200})
    monkeypatch.setattr(limits, "MAX_FILE_BYTES", 150)
    with open_one_revision("HEAD", (), str(repo.path)) as pair:
        assert next(pair.new.read_all(files)) == ("0.h", b"x" * 100)
        read = dict(pair.new.read_all([*list(files)[:-1], "large.h", "2499.h"]))
    assert "larger than the limit" in str(read.pop("large.h"))
    assert read == {path: text.encode() for path, text in files.items()}


@pytest.mark.parametrize("switch", ["LITERAL", "GLOB", "NOGLOB", "ICASE"])
def test_pathspec_switches_change_nothing(repo, monkeypatch, switch):
    repo.commit(OLD | {"other.H": ""})
    monkeypatch.setenv(f"GIT_{switch}_PATHSPECS", "1")
    with open_source_commits("HEAD", ["*.h"], str(repo.path)) as pair:
        assert (pair.changed, set(filter(pair.is_selected, pair.new.paths()))) == (set(), set(OLD))


def test_what_a_smudge_filter_writes_is_no_edit(repo):
    repo.git("config", "filter.stamp.smudge", "echo stamp; cat")
    repo.git("config", "filter.stamp.clean", "grep -v stamp")
    repo.commit({".gitattributes": "*.h filter=stamp", "src/a.h": "stamp\na\n", "src/b.h": "stamp\nb\n"})
    write(repo.path, {"src/b.h": "stamp\nb\nedit\n"})
    with open_source_commits("HEAD", (), str(repo.path / "src")) as pair:
        assert pair.changed == {"src/b.h"}
        assert texts(pair.new) == texts(pair.old) | {"src/b.h": pair.old.read("src/b.h").decode() + "edit\n"}


def pointer(data):
    name = hashlib.sha256(data).hexdigest()
    return f"version https://git-lfs.github.com/spec/v1\noid sha256:{name}\nsize {len(data)}\n"


def store(repo, data):
    name = hashlib.sha256(data).hexdigest()
    write(repo.path / ".git/lfs/objects" / name[:2] / name[2:4], {name: data})


def test_a_pointer_of_git_lfs_is_never_taken_for_the_source(repo, tmp_path):
    repo.commit({"a.h": pointer(b"old")})
    repo.commit({"a.h": pointer(b"new")})
    store(repo, b"new")
    with open_source_commits("HEAD~1..HEAD", (), str(repo.path)) as pair:
        assert texts(pair.new) == {"a.h": "new"}
        assert "git lfs fetch" in str(dict(pair.old.read_all(["a.h"]))["a.h"])
    pair = sources_of_folders(str(repo.path), str(repo.path), Options())
    assert "git lfs pull" in str(dict(pair.new.read_all(["a.h"]))["a.h"])


def test_maps_in_git_lfs_are_compared_once_they_are_fetched(repo):
    maps = [(SAMPLES / "edged" / side / "series_8h__incl.map").read_bytes() for side in ("old", "new")]
    for data in maps:
        repo.commit({"series_8h__incl.map": pointer(data)})
    assert "git lfs fetch" in mapdiff.compare_git("HEAD~1..HEAD", repository=repo.path).errors[0].error
    assert "--git" in mapdiff.compare_patch(io.BytesIO(repo.git("show")), repository=repo.path).errors[0].error
    for data in maps:
        store(repo, data)
    assert said(mapdiff.compare_git("HEAD~1..HEAD", repository=repo.path))[0].startswith("series.h now includes")


def test_no_git_of_the_working_folder_is_run(repo, monkeypatch):
    (write(repo.path, {"git": "#!/bin/sh\necho planted\n"}) / "git").chmod(0o755)
    monkeypatch.chdir(repo.path)
    monkeypatch.setenv("PATH", os.pathsep.join(["", ".", os.environ["PATH"]]))
    assert Repository().run("--version").startswith("git version")


def test_a_message_in_latin_1_is_read_as_on_windows(repo, monkeypatch):
    repo.git("config", "i18n.commitEncoding", "latin1")
    repo.git("commit", "-q", "--allow-empty", "-F", write(repo.path, {"message": b"caf\xe9"}) / "message")
    with monkeypatch.context() as windows:
        windows.setattr(os, "fsdecode", lambda name: name.decode("utf-8", "surrogatepass"))
        text = Repository(str(repo.path)).run("cat-file", "commit", "HEAD")
    assert text.endswith("caf\udce9")


def test_a_junction_is_a_link(tmp_path):
    """Only Windows has junctions, so the entry is a stand-in."""
    entry = SimpleNamespace(stat=lambda follow_symlinks: SimpleNamespace(st_reparse_tag=0xA0000003))
    (tmp_path / "folder").mkdir()
    with os.scandir(tmp_path) as entries:
        assert list(map(on_disk._is_junction, [entry, *entries])) == [True, False]
