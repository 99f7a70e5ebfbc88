"""What folders, files and patches offer to the comparison, and what they say they left out."""

import io
import os
import shutil
import tarfile

import pytest

import mapdiff
from mapdiff import limits
from mapdiff.errors import MapdiffError
from mapdiff.inputs.on_disk import Folder, from_disk
from mapdiff.inputs.patch import open_patch
from tests.inputs.opening import open_git
from tests.support import SAMPLES, Repo, git, run, said, write

EDITS = ["sensor.h no longer includes log.h", "series.h now includes <algorithm>"]
OLD, NEW = SAMPLES / "edged/old", SAMPLES / "edged/new"
LEADS_OUT = "a symbolic link that leads out of the compared directory"


@pytest.fixture
def sides(tmp_path):
    return write(tmp_path / "old", {}), write(tmp_path / "new", {})


def opened(old, new, exclude=()):
    return from_disk(str(old), str(new), exclude)


def link_each_file(source, folder):
    folder.mkdir(exist_ok=True)
    for path in source.iterdir():
        (folder / path.name).symlink_to(path)


def test_folder_of_sources_has_regular_files_only(tmp_path):
    root = write(tmp_path / "root", {"a.h": "a", "deep/b": "b", ".git/config": ""})
    write(tmp_path, {"outside/c.h": "secret"})
    for name, target in ("in.h", "a.h"), ("out.h", "../outside/c.h"), ("out", "../outside"), ("loop", "."):
        (root / name).symlink_to(target)
    os.mkfifo(root / "pipe.h")
    folder = Folder(str(root))
    assert {path: folder.read(path) for path in folder.paths()} == {"a.h": b"a", "deep/b": b"b"}
    for path in "out.h", "out/c.h", "../outside/c.h":
        with pytest.raises(MapdiffError, match="leads out"):
            folder.read(path)


@pytest.mark.parametrize("linked", [["old", "new"], ["old"], ["new"]])
def test_docs_folder_that_is_a_link_out_is_one_error(sides, linked):
    for side, docs in zip(sides, (OLD, NEW), strict=True):
        (side / "html").symlink_to(docs) if side.name in linked else shutil.copytree(docs, side / "html")
    done = run(*sides)
    assert done.returncode == 2
    assert done.stderr.startswith(f"mapdiff: html: {LEADS_OUT}; give the folders that really hold the docs")
    assert (done.stderr.count("\n"), [each.status for each in mapdiff.compare_paths(*sides).maps]) == (1, ["error"])
    assert said(mapdiff.compare_paths(*(side / "html" for side in sides))) == EDITS


@pytest.mark.parametrize("target", [NEW, "/no/such/folder"])
def test_link_out_beside_the_docs_is_a_note(sides, target):
    for side, docs in zip(sides, (OLD, NEW), strict=True):
        shutil.copytree(docs, side / "html")
        (side / "LICENSE").symlink_to(__file__)
    (sides[1] / "api").symlink_to(target)
    revisions = opened(*sides)
    assert revisions.unreadable == ()
    assert [note.partition(";")[0] for note in revisions.notes] == [
        "not compared: 1 symbolic link out of the compared directory (api)"
    ]
    assert opened(*sides, ["api"]).notes == ()


def test_link_inside_is_named_when_it_changed(sides):
    for side in sides:
        write(side, {"v1/x.map": "", "v2/x.map": "", "v1/stable.txt": ""})
        (side / "stable").symlink_to(side / "v1")
        (side / "latest").symlink_to("v1" if side.name == "old" else "v2")
    assert opened(*sides).notes == ("not followed: 1 changed symbolic link (latest)",)


def test_forest_of_links_is_said_once_and_costs_no_other_file(sides, tmp_path):
    for side, docs in zip(sides, (OLD, NEW), strict=True):
        link_each_file(docs, side / "bazel")
        shutil.copytree(docs, side / "real")
    done = run(*sides)
    (error,) = done.stderr.splitlines()
    assert (done.returncode, LEADS_OUT in error, "cp -RL" in error) == (2, True, True)
    assert all(edit in done.stdout for edit in EDITS)
    assert opened(*sides, ["bazel"]).unreadable == ()
    copies = [shutil.copytree(side / "bazel", tmp_path / f"{side.name}-copy") for side in sides]
    assert said(mapdiff.compare_paths(*copies)) == EDITS


def test_forest_on_one_side_removes_no_map(sides):
    link_each_file(NEW, sides[1])
    for path in NEW.iterdir():
        shutil.copyfile(path, sides[0] / path.name)
    assert [each.status for each in mapdiff.compare_paths(*sides).maps] == ["error"]


def test_xml_beside_each_folder_is_evidence(tmp_path):
    for side in "old", "new":
        write(tmp_path / side, {"html/a.map": "", "xml/index.xml": side, "secret.xml": ""})
    (tmp_path / "new/xml/link.xml").symlink_to("../secret.xml")
    revisions = opened(tmp_path / "old/html", f"{tmp_path}/new/html/")
    assert [side.read("../xml/index.xml").data for side in revisions[:2]] == [b"old", b"new"]
    assert (revisions.new.has("../xml/index.xml"), revisions.differs("../xml/index.xml")) == (True, True)
    assert list(revisions.new.paths()) == ["a.map"]
    assert not any(map(revisions.new.has, ["../xml/none.xml", "../xml/../secret.xml", "../secret.xml"]))
    with pytest.raises(MapdiffError, match="leads out"):
        revisions.new.read("../xml/link.xml")


def test_xml_beside_both_folders_belongs_to_neither(sides, tmp_path):
    write(tmp_path, {"xml/index.xml": ""})
    assert not any(side.has("../xml/index.xml") for side in opened(*sides)[:2])


def test_any_suffix_and_any_case_is_offered(repo, tmp_path):
    page = "<!DOCTYPE html>\n" + "<p>text</p>\n" * 9 + '<div class="line">{}</div>\n'
    docs = {"a.MAP": "{}\n", "a.Html": "{}\n", "a.xml": "{}\n", "a.jsp": page, "b.JSP": "{}\n"}
    for side in "old", "new":
        files = {name: text.format(side) for name, text in (docs | {"a.c": "int {};\n"}).items()}
        write(tmp_path / side, files)
        repo.commit(files)
    assert set(opened(tmp_path / "old", tmp_path / "new").new.paths()) == {*docs, "a.c"}
    for span in "HEAD~1..HEAD", "HEAD~1":
        with open_git(span, [], str(repo.path)) as revisions:
            assert set(revisions.new.paths()) == {*docs, "a.c"}
    with open_patch(io.BytesIO(repo.git("show")), str(repo.path)) as revisions:
        assert (set(revisions.new.paths()), len(revisions.others)) == (set(docs), 1)
        assert revisions.new.read("a.jsp").data.decode() == page.format("new")
    done = run("--split", tmp_path / "out", stdin=repo.git("show"), cwd=repo.path)
    assert (done.returncode, (tmp_path / "out/new/a.MAP").read_text()) == (0, "new\n")


@pytest.mark.parametrize(
    ("old", "new", "beside"),
    [(".map", ".MAP", ".html"), (".html", ".Html", None), (".html", ".jsp", ".map"), (".html", ".jsp", None)],
)
def test_docs_under_another_suffix_give_the_same_edits(repo, tmp_path, old, new, beside):
    """Only a page can name <algorithm>."""
    for docs in OLD, NEW:
        paths = [path for path in docs.iterdir() if path.suffix in (old, beside)]
        files = {path.name.replace(old, new): path.read_bytes().replace(old.encode(), new.encode()) for path in paths}
        shutil.rmtree(repo.path / "docs", ignore_errors=True)
        repo.commit(docs=write(tmp_path / docs.name, files))
    assert said(mapdiff.compare_paths(tmp_path / "old", tmp_path / "new")) == EDITS
    assert said(mapdiff.compare_git("HEAD~1..HEAD", repository=repo.path)) == EDITS
    assert said(mapdiff.compare_patch(io.BytesIO(repo.git("show")), repository=repo.path)) == EDITS


def test_diff_of_two_directories_that_leaves_something_out(tmp_path):
    patch = b"Only in new: api\nOnly in new: x.MAP\nOnly in new: notes.txt\n"
    with open_patch(io.BytesIO(patch), str(tmp_path)) as revisions:
        assert revisions.notes[0].startswith("not compared: new/api, which the patch names but does not hold")
        with pytest.raises(MapdiffError, match="diff -ruNa"):
            revisions.new.read("new/x.MAP")
    with pytest.raises(MapdiffError, match="diff -ruNa"):
        mapdiff.compare_patch(io.BytesIO(b"Only in new: api\n"), repository=tmp_path)


@pytest.mark.parametrize("side", ["old", "new"])
def test_a_page_that_diff_only_names_is_not_compared_and_costs_no_other_result(tmp_path, side):
    patch = git(SAMPLES / "edged", "diff", "--no-index", "old", "new", statuses=(1,))
    patch += f"Only in {side}: classPump.html\n".encode()
    report = mapdiff.compare_patch(io.BytesIO(patch), repository=tmp_path)
    assert [(each.path, "diff -ruNa" in each.error) for each in report.errors] == [("classPump.html", True)]
    assert said(report) == EDITS
    done = run("-", stdin=patch, cwd=tmp_path)
    assert (done.returncode, "1 file could not be compared" in done.stdout) == (2, True)
    assert not mapdiff.compare_patch(io.BytesIO(patch), repository=tmp_path, exclude=["classPump.html"]).errors


def test_checkout_around_the_docs(repo, tmp_path, monkeypatch):
    repo.commit({"src/a.h": "code", "docs/a.map": ""})
    pages, other = Repo(repo.path / "pages"), Repo(tmp_path / "other")
    loose = write(tmp_path / "loose", {"a.map": ""})
    other.commit({"b.h": ""})
    pages.commit({"a.map": ""})
    for folder, new in (repo.path, loose), (repo.path, pages.path), (other.path, repo.path / "docs"):
        monkeypatch.chdir(folder)
        for name in "", "a.map":
            old, checkout = opened(loose / name, new / name).sources
            assert (bool(old and old.paths()), checkout.read("src/a.h")) == (False, b"code")
    monkeypatch.chdir(loose)
    assert not opened(loose, loose).sources[1].paths()


def test_checkout_that_came_with_the_docs_runs_no_program(repo, tmp_path, monkeypatch):
    repo.commit({"a.h": "code", "away.h": "more", ".gitattributes": "* filter=mark", "html/a.map": ""})
    name = repo.git("rev-parse", "HEAD:away.h").decode().strip()
    repo.git("update-index", "--skip-worktree", "away.h")
    for path in "away.h", f".git/objects/{name[:2]}/{name[2:]}":
        (repo.path / path).unlink()
    os.utime(repo.path / "a.h", (1, 1))
    for key in "core.fsmonitor", "filter.mark.clean", "remote.origin.uploadpack":
        repo.git("config", key, f"touch '{tmp_path}/ran'; false")
    repo.git("config", "remote.origin.url", repo.path)
    repo.git("config", "remote.origin.promisor", "true")
    monkeypatch.chdir(tmp_path)
    checkout = opened(repo.path / "html", repo.path / "html").sources[1]
    assert checkout.read("a.h") == b"code"
    with pytest.raises(MapdiffError, match="cannot fetch"):
        checkout.read("away.h")
    assert not (tmp_path / "ran").exists()


def test_null_device_twice():
    done = run(os.devnull, os.devnull)
    assert done.returncode == 2
    assert done.stderr == f"mapdiff: {os.devnull} is given for both sides, so there is nothing to compare\n"


@pytest.mark.parametrize("form", ["zip", "tar", "gztar", "bztar", "xztar"])
def test_archive_gets_a_hint_to_unpack(tmp_path, monkeypatch, form):
    folder = write(
        tmp_path / "docs", {"a.diff": "--- a/x.map\n+++ b/x.map\n@@ -1 +1 @@\n-<map></map>\n+<map> </map>\n"}
    )
    packed = shutil.make_archive(str(tmp_path / "artifact"), form, folder)
    monkeypatch.setattr(limits, "MAX_FILE_BYTES", 50)
    for old, new in (packed, packed), (folder, packed), (packed, os.devnull):
        with pytest.raises(MapdiffError, match=r"artifact\..*; unpack it first"):
            mapdiff.compare_paths(old, new)
    with pytest.raises(MapdiffError, match=r"artifact\..*; unpack it first"):
        mapdiff.compare_patch(packed)


def test_archive_in_a_pipe_or_alone_in_a_folder(sides):
    with tarfile.open(sides[1] / "artifact.tar", "w", format=tarfile.GNU_FORMAT) as archive:
        archive.add(NEW / "series_8h__incl.map", "x.map")
    assert opened(*sides).notes == ("not compared: what is packed in artifact.tar; unpack it first",)
    for arguments in [[]] if os.name == "nt" else [[], [os.devnull, "/dev/stdin"]]:
        done = run(*arguments, stdin=(sides[1] / "artifact.tar").read_bytes())
        assert (done.returncode, "a tar archive; unpack it first" in done.stderr) == (2, True)
