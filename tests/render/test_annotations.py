"""--format github."""

import shutil

import pytest

from mapdiff.render import github
from mapdiff.report.basics import Location
from mapdiff.report.maps import MapDiff
from tests.render.test_sarif import checked, results
from tests.reports import cause, cycle, many_changes, release, report, violation
from tests.support import SAMPLES, annotations, hostile_maps, run, write


def spots(log):
    return [(each["level"], each.get("file"), each.get("line")) for each in annotations(log)]


def line_of(path, text):
    return str(next(number for number, line in enumerate(path.read_text().splitlines(), 1) if text in line))


@pytest.fixture
def edited(repo):
    for side in "old", "new":
        shutil.copytree(SAMPLES / "src" / side, repo.path / "src", dirs_exist_ok=True)
        repo.commit(docs=SAMPLES / "edged" / side)
    return repo


@pytest.mark.parametrize("folder", [".", "docs"])
def test_an_addition_is_on_its_line_and_a_removal_on_its_file(edited, folder):
    log = run("--git", "HEAD~1..HEAD", "--format", "github", cwd=edited.path / folder).stdout
    added = line_of(SAMPLES / "src/new/core/series.h", "<algorithm>")
    removed = line_of(SAMPLES / "src/old/io/sensor.h", "log.h")
    assert spots(log) == [
        ("warning", "src/core/series.h", added),
        ("notice", "src/io/sensor.h", None),
        ("notice", None, None),
    ]
    assert [each["message"] for each in annotations(log)[1::-1]] == [
        f"sensor.h no longer includes log.h (was at src/io/sensor.h:{removed}, 4 maps, edited in the source)\n"
        "3 files no longer reach log.h, <iostream> (1 source)",
        f"series.h now includes <algorithm> (src/core/series.h:{added}, 3 maps, edited in the source)\n"
        "3 files now reach <algorithm> (1 source)",
    ]


@pytest.mark.parametrize(
    ("files", "line"),
    [
        ({"vendor/core/series.h": "#include <algorithm>\n"}, "4"),
        ({"src/core/series.h": "#include <algorithm>\n"}, "1"),
        ({"src/core/series.h": "/*\n#include <algorithm>\n*/\n"}, None),
    ],
    ids=["a namesake", "moved", "gone"],
)
def test_the_line_is_the_new_revision_s_where_the_source_changed_after_the_docs(edited, files, line):
    edited.commit(files)
    log = run("--git", "HEAD~2..HEAD", "--format", "github", cwd=edited.path).stdout
    assert spots(log)[0] == ("warning", "src/core/series.h", line)


def test_docs_are_located_from_the_top_of_the_repository(repo):
    repo.commit(docs=SAMPLES / "edged/new")
    _, file, line = spots(run(SAMPLES / "edged/old", ".", "--format", "github", cwd=repo.path / "docs").stdout)[1]
    assert (file, line) == ("docs/sensor_8h__incl.map", line_of(repo.path / file, 'id="Node000001"'))


def test_built_folders_are_located_from_the_top_of_the_repository(repo, tmp_path):
    inside, outside = (shutil.copytree(SAMPLES / "src/new", top / "lib") for top in (repo.path, tmp_path))
    line = line_of(inside / "core/series.h", "<algorithm>")
    for new, spot in (inside, ("lib/core/series.h", line)), (outside, (None, None)):
        log = run("--build", "--kind", "include", SAMPLES / "src/old", new, "--format", "github", cwd=repo.path).stdout
        assert spots(log)[0] == ("warning", *spot)


@pytest.mark.parametrize("in_repository", [False, True])
def test_a_source_that_was_not_compared_is_an_error_on_that_file(repo, tmp_path, in_repository):
    top = write(repo.path if in_repository else tmp_path / "plain", {"old/a.h": "\n", "new/a.h": b"\0\1\2#\0\0\0\xff"})
    log = run("--build", "--kind", "include", "old", "new", "--format", "github", cwd=top).stdout
    assert spots(log)[0] == ("error", "new/a.h", None)


def test_built_folders_keep_their_lines_outside_a_repository(tmp_path):
    write(tmp_path, {"old/a.h": "\n", "new/a.h": "\n#include <map>\n"})
    github_log, sarif_log = (
        run("--build", "--kind", "include", "old", "new", "--format", form, cwd=tmp_path).stdout
        for form in ("github", "sarif")
    )
    assert spots(github_log)[0] == ("warning", "new/a.h", "2")
    assert results(checked(sarif_log)) == [("include/added", "note", "new/a.h", 2)]


@pytest.mark.parametrize(("value", "levels"), [("added", ["error", "notice"]), ("change", ["error", "error"])])
def test_fail_on_makes_errors(edited, value, levels):
    done = run("--git", "HEAD~1..HEAD", "--format", "github", "--fail-on", value, cwd=edited.path)
    assert (done.returncode, [level for level, _, _ in spots(done.stdout)]) == (1, [*levels, "notice"])


def test_the_tenth_says_how_many_more(tmp_path):
    old, new = many_changes(25)
    log = run(write(tmp_path / "old", old), write(tmp_path / "new", new), "--format", "github").stdout
    warnings = [each["message"] for each in annotations(log) if each["level"] == "warning"]
    assert (len(warnings), "15 more" in warnings[-1]) == (10, True)
    assert all(f"file{number}.h now includes" in log for number in range(25))


def test_hostile_text_is_one_annotation(repo):
    for content in hostile_maps():
        repo.commit({"a,line=9::b%0A.map": content})
    (found,) = annotations(run("--git", "HEAD~1..HEAD", "--format", "github", cwd=repo.path).stdout)
    assert (found["file"], found["line"]) == ("a,line=9::b%0A.map", "1")
    assert "%0A" in found["message"]


def printed(found, **options):
    return github.render(found, lambda place: Location(f"docs/{place.path}", place.line, True), **options)


def test_a_removal_is_on_its_file_and_on_no_line():
    (found,) = annotations(printed(report(cause("a.h", "b.h", "removed"))))
    assert (found["file"], found.get("line")) == ("src/a.h", None)
    assert found["message"] == "a.h no longer includes b.h (was at src/a.h:7)"


def test_a_path_that_may_not_be_the_repository_s_is_not_annotated():
    elsewhere = {"location": Location("a.h", 7)}
    broken = violation("a.h", "b.h", cause=0)._replace(**elsewhere)
    found = report(cause("a.h", "b.h", **elsewhere), violations=(broken,))
    assert spots(printed(found)) == [("error", "docs/a.map", "3"), ("warning", "docs/a.map", "3")]


def test_docs_that_mapdiff_built_are_no_files_of_the_repository():
    unread = MapDiff("b.map", None, "error", file="b.map", error="cut off")
    found = report(cause("a.h", "b.h", location=None), maps=(unread,), built_docs=True)
    assert spots(printed(found)) == [("error", None, None), ("warning", None, None)]


def test_violations_and_includes_get_the_places():
    found = release()
    log = printed(found, fail_on=["added"])
    assert [each["title"] for each in annotations(log)[:10]] == ["Breaks the rule: light"] * 10
    assert all(each.text in log for each in (*found.changes, *found.cycles, *found.violations))
    warnings = [each["message"].split(" (")[0] for each in annotations(printed(found)) if each["level"] == "warning"]
    assert warnings == [f"a{n}.h now includes h{n}.h" for n in range(10)]
    assert "x/* matches nothing" in annotations(log)[-1]["message"]


def test_a_cycle_is_told_with_its_include_which_comes_first():
    found = report(cause("x.h", "y.h"), cause("a.h", "b.h"), cycles=(cycle("a.h", "b.h", cause=1),))
    assert [each["message"] for each in annotations(printed(found))] == [
        "a.h now includes b.h (src/a.h:7)\nnew include cycle: a.h → b.h → a.h",
        "x.h now includes y.h (src/x.h:7)",
    ]
