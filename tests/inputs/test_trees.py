"""Directories and commits, and narrowing the report."""

import io
import os
import shutil

import pytest

import mapdiff
from mapdiff.inputs.ranges import resolve
from mapdiff.inputs.repository import Repository
from mapdiff.maps.read import mapfiles
from tests.support import SAMPLES, compare_files, git, run, run_json, said, write
from tests.synthetic import site, with_include

EDITS = ["sensor.h no longer includes log.h", "series.h now includes <algorithm>"]
OLD, NEW = SAMPLES / "edged/old", SAMPLES / "edged/new"
PROJECT = {"a.c": ["b.h", "stdio"], "b.h": ["set"]}


@pytest.fixture
def history(repo):
    repo.commit(docs=OLD)
    repo.commit(docs=NEW)
    return repo


def copy(dialect, tmp_path, *left_out):
    return shutil.copytree(SAMPLES / dialect, tmp_path / dialect, ignore=shutil.ignore_patterns(*left_out))


@pytest.mark.parametrize("dialect", ["edgeless", "edged"])
def test_directories_commits_and_patch_give_one_report(repo, tmp_path, dialect):
    source = copy(dialect, tmp_path, "*.html", "*.png")
    for side in "old", "new":
        repo.commit(docs=source / side)
        shutil.copytree(source / side, tmp_path / side / "docs")
    trees = mapdiff.compare_paths(tmp_path / "old", tmp_path / "new")
    assert said(trees) == [EDITS[0], "series.h now includes an external header"]
    assert mapdiff.compare_git("HEAD~1..HEAD", repository=repo.path) == trees
    patch = mapdiff.compare_patch(io.BytesIO(repo.git("show", "-U0")), repository=repo.path)
    assert (patch.maps, patch.notes) == (trees.maps, trees.notes)
    # A patch lacks the unchanged maps, so its reach is only a lower bound.
    assert [each._replace(reach=()) for each in patch.causes] == [each._replace(reach=()) for each in trees.causes]


def test_ranges(history, tmp_path):
    history.git("checkout", "-qb", "side", "HEAD~1")
    history.commit({"other": "text"})
    git(tmp_path, "clone", "-q", "--bare", history.path, "bare")
    assert said(mapdiff.compare_git("side...main", repository=tmp_path / "bare")) == EDITS
    assert said(mapdiff.compare_git("main...side", repository=history.path)) == []
    assert said(mapdiff.compare_git("..main", ["*series*"], repository=history.path / "docs")) == EDITS[1:]


def test_one_commit_in_gits_short_form(history):
    assert said(mapdiff.compare_git("HEAD^!", repository=history.path)) == EDITS
    assert resolve(Repository(str(history.path)), "HEAD~1^!").old is None


@pytest.mark.parametrize("rest", ["", "--build", "src --build --exit-code", "--doxyfile Doxyfile"])
def test_a_second_revision_is_not_taken_for_a_path(repo, rest):
    repo.commit({"src/a.h": ""})
    repo.git("branch", "topic")
    done = run("--git", "main", "topic", *rest.split(), cwd=repo.path)
    assert (done.returncode, "write main..topic" in done.stderr) == (2, True), done.stderr


def test_a_deleted_folder_may_be_named_like_a_branch(repo):
    repo.commit({"src/a.h": "", "b.h": ""})
    repo.git("branch", "src")
    shutil.rmtree(repo.path / "src")
    assert mapdiff.compare_git("main", ["src"], repository=repo.path, build=True).real_changes == 1


@pytest.mark.parametrize("build", [False, True])
def test_a_range_that_is_written_backwards_says_that_it_is_one_commit(repo, build):
    first = repo.commit({"a.h": ""})
    repo.git("branch", "base")
    repo.commit({"a.h": "#include <set>\n"})
    backwards, forwards = (
        mapdiff.compare_git(span, repository=repo.path, build=build).notes for span in ("main...base", "base...main")
    )
    assert backwards[0] == f"both sides are the commit {first[:12]}; A...B compares only what B has and A lacks"
    assert "both sides" not in " ".join(forwards)


def test_python_is_told_that_there_are_no_docs(repo):
    repo.commit({"a.h": ""})
    assert "pass build=True" in mapdiff.compare_git("HEAD", repository=repo.path).notes[-1]


def test_working_tree_has_untracked_maps_too(history):
    write(history.path / "docs", site({"fresh.c": ["stdio"]}))
    assert said(mapdiff.compare_git("HEAD~1", repository=history.path)) == [*EDITS, "new file fresh.c (likely)"]


@pytest.mark.parametrize(
    ("where", "arguments", "message"),
    [
        ("repo", ["nope..HEAD"], "nope: no such revision\n"),
        ("repo", ["--output=x..HEAD"], "--output=x: no such revision\n"),
        ("repo", ["HEAD~1..HEAD", "nowhere"], "nowhere: no such path in either revision\n"),
        ("shallow", ["HEAD~1..HEAD"], "HEAD~1: no such revision; this clone is shallow"),
        ("bare", ["HEAD"], "HEAD: a bare repository has no working tree"),
        (".", ["HEAD"], "git: not a git repository"),
    ],
)
def test_git_errors(history, tmp_path, where, arguments, message):
    git(tmp_path, "clone", "-q", "--depth=1", history.path.as_uri(), "shallow")
    git(tmp_path, "clone", "-q", "--bare", history.path, "bare")
    done = run(f"--git={arguments[0]}", *arguments[1:], cwd=tmp_path / where, env={"LC_ALL": "C"})
    assert done.returncode == 2
    assert done.stderr.startswith(f"mapdiff: {message}")
    assert not list(tmp_path.rglob("x"))


def test_missing_git(history):
    done = run("--git", "HEAD~1..HEAD", cwd=history.path, env={"PATH": ""})
    assert (done.returncode, "cannot run git" in done.stderr) == (2, True)
    assert run(stdin=history.git("show"), cwd=history.path, env={"PATH": ""}).returncode == 0
    assert run(OLD, NEW, "--sources", SAMPLES / "src/old", SAMPLES / "src/new", env={"PATH": ""}).returncode == 0


def test_only_changed_maps_are_parsed(monkeypatch):
    parsed, parse = [], mapfiles.read_maps
    monkeypatch.setattr(mapfiles, "read_maps", lambda data, **how: parsed.append(data) or parse(data, **how))
    others = site({f"f{at}.c": ["x"] for at in range(200)})
    report = compare_files(others | site(PROJECT), others | site(with_include(PROJECT, "b.h", "map")))
    assert (len(parsed), report.same) == (4, 200)


@pytest.mark.parametrize("dialect", ["edgeless", "edged"])
@pytest.mark.parametrize("sides", [["old", "new"], ["new"]])
def test_pages_stand_in_for_deleted_maps(tmp_path, dialect, sides):
    folder = copy(dialect, tmp_path, "class*", "struct*", "inherit*", "dir_*")
    for path in (path for side in sides for path in (folder / side).glob("*.m[ad][p5]")):
        path.unlink()
    assert said(mapdiff.compare_paths(folder / "old", folder / "new")) == EDITS


def test_two_pages():
    report = mapdiff.compare_paths(OLD / "station_8h.html", NEW / "station_8h.html")
    assert sorted(said(report)) == EDITS
    assert report.maps[0].file.endswith("new/station_8h.html")


@pytest.mark.parametrize("name", ["station_8h.HTML", "station_8h.html.orig", "page.txt"])
def test_page_is_known_under_another_name(tmp_path, name):
    folder = copy("edgeless", tmp_path)
    saved = shutil.copyfile(folder / "new/station_8h.html", folder / "new" / f"my {name}")
    report = mapdiff.compare_paths(folder / "old/station_8h.html", saved)
    assert sorted(said(report)) == EDITS
    assert not {each.status for each in report.maps} & {"added", "removed"}


def test_emptied_page_is_an_error_and_no_deleted_file(tmp_path):
    folder = copy("edgeless", tmp_path)
    (folder / "new/station_8h.html").write_text("")
    with pytest.raises(mapdiff.MapdiffError, match=r"station_8h\.html: the file is empty"):
        mapdiff.compare_paths(folder / "old/station_8h.html", folder / "new/station_8h.html")
    for path in folder.glob("*/*.m[ad][p5]"):
        path.unlink()
    report = mapdiff.compare_paths(folder / "old", folder / "new")
    assert [each.path for each in report.errors] == ["station_8h.html"]
    assert sorted(said(report)) == EDITS


def test_pages_outrank_a_map():
    name = "reading_8h__dep__incl.map"
    old, new = (
        {path.name: path.read_bytes() for path in (*folder.glob("*.html"), folder / name)}
        for folder in (SAMPLES / "edgeless/old", SAMPLES / "edgeless/new")
    )
    new[name] = b"".join(line for line in new[name].splitlines(True) if b"series_8h" not in line)
    assert sorted(said(compare_files(old, new))) == EDITS


def test_two_sites_share_a_cause():
    old, new = (
        {f"{version}/{name}": text for version in ("v1", "v2") for name, text in site(project).items()}
        for project in (PROJECT, with_include(PROJECT, "b.h", "vector"))
    )
    assert [len(cause.maps) for cause in compare_files(old, new).causes] == [4]


def test_other_files_named_map_are_skipped_and_counted():
    others = {"app.js.map": "{}", "same.map": "Linker script and memory map", "exports.map": "V { global: f; };"}
    report = compare_files(site(PROJECT) | others, site(PROJECT) | others | {"exports.map": "V { global: g; };"})
    assert (report.skipped, report.same, report.maps) == (3, 2, ())


def test_no_maps_is_said_plainly(tmp_path):
    done = run(write(tmp_path / "a", {"x.txt": "1"}), write(tmp_path / "b", {"x.html": "<p>"}))
    assert (done.returncode, done.stdout) == (
        0,
        "No docs to compare. With --git RANGE, --doxyfile FILE builds them, and --build compares the sources.\n",
    )


@pytest.mark.parametrize(
    ("options", "texts", "status"),
    [
        (["--ignore", "algo*"], EDITS[:1], 0),
        (["--ignore", "log.h"], EDITS[1:], 1),
        (["--ignore", "*.h"], [], 0),
        (["--kind", "included-by"], EDITS[:1], 0),
        (["--kind", "call"], [], 0),
        (["--exclude", "s*", "--exclude", "main*"], EDITS[:1], 0),
    ],
)
def test_filters_narrow_the_report_and_the_status(options, texts, status):
    report = run_json(OLD, NEW, *options)
    assert [cause["text"] for cause in report["causes"]] == texts
    assert report["real_changes"] == len(texts)
    assert run(OLD, NEW, *options, "--fail-on", "added").returncode == status


def test_one_unreadable_map_costs_only_itself(tmp_path):
    folder = copy("edged", tmp_path)
    write(folder, {"new/units_8h__incl.map": "<map><area", "outside.map": "<map></map>"})
    (folder / "new/loop.map").symlink_to("loop.map")
    (folder / "new/again").symlink_to(".")
    (folder / "new/out.map").symlink_to("../outside.map")
    os.mkfifo(folder / "new/pipe.map")
    done = run(folder / "old", folder / "new", "--exit-code")
    assert (done.returncode, all(edit in done.stdout for edit in EDITS)) == (2, True)
    assert done.stderr.splitlines() == [
        "mapdiff: loop.map: too many levels of symbolic links",
        "mapdiff: out.map: a symbolic link that leads out of the compared directory",
        "mapdiff: pipe.map: not a regular file",
        "mapdiff: units_8h__incl.map: cut off: <map> is never closed",
    ]


def test_href_reads_nothing_outside(tmp_path):
    page = "<code>#include &lt;secret&gt;</code><br />"
    for side, project in ("old", PROJECT), ("new", with_include(PROJECT, "b.h", "vector")):
        text = site(project, edged=True)["a_8c__incl.map"].replace("$b_8h", "$x/../../b_8h")
        write(tmp_path, {f"{side}/a_8c__incl.map": text, f"{side}/x/y": "", "b_8h.html": page})
    for name in "", "a_8c__incl.map":
        report = mapdiff.compare_paths(tmp_path / "old" / name, tmp_path / "new" / name)
        assert said(report) == ["b.h now includes an external header"]


@pytest.mark.parametrize(
    ("mistake", "message"),
    [
        (lambda: mapdiff.compare_paths(OLD, NEW).fails("changed"), "not 'changed'"),
        (lambda: mapdiff.compare_paths(OLD, NEW).fails("stale"), "check_docs=True"),
        (lambda: mapdiff.compare_patch(io.StringIO("")), '"rb"'),
        (lambda: mapdiff.compare_patch(io.BytesIO(b"mapdiff a.map\na.h (include graph)\n")), "--no-ext-diff"),
    ],
)
def test_a_mistake_names_the_way_out(mistake, message):
    with pytest.raises(mapdiff.MapdiffError, match=message):
        mistake()


def test_a_kind_that_neither_side_draws_is_named():
    report = compare_files(site(PROJECT), site(with_include(PROJECT, "b.h", "map")), kinds=["directory"])
    assert report.notes[-1] == "neither side has directory graphs, so --kind directory shows nothing"


def test_one_pair_of_maps_cannot_show_that_a_pattern_matches_nothing():
    report = mapdiff.compare_paths(
        NEW / "sensor_8h__incl.map", OLD / "sensor_8h__incl.map", config=SAMPLES / "rules.toml"
    )
    assert [each for each in report.warnings if "matches nothing" in each] == []
