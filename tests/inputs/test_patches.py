"""Patches as git and diff really write them."""

import io
import os
import re
import subprocess

import pytest

import mapdiff
from mapdiff import limits
from mapdiff.inputs import patch_entries
from tests.support import SAMPLES, git, need, run, said, write
from tests.synthetic import include_map, with_include

PROJECT = {"a.c": ["b.h", "stdio"], "b.h": ["set"]}
OLD, NEW = include_map(PROJECT, "a.c"), include_map(with_include(PROJECT, "b.h", "vector"), "a.c", shift=4)
EDIT = ["b.h now includes an external header"]
EDITS = ["sensor.h no longer includes log.h", "series.h now includes <algorithm>"]
WIDE = {"a.c": [f"h{at}.h" for at in range(30)]} | {f"h{at}.h": [] for at in range(31)}
LONG = include_map(WIDE, "a.c"), include_map(with_include(WIDE, "a.c", "h30.h", 30), "a.c")


def read(patch, tmp_path):
    """Away from any repository, so that the patch must speak for itself."""
    return mapdiff.compare_patch(io.BytesIO(patch), repository=tmp_path)


def patch_of(repo, *options, name="docs/a_8c__incl.map", old=OLD, new=NEW, config=()):
    repo.commit({name: old, "notes.txt": "-- a\n"})
    repo.commit({name: new, "notes.txt": "++ b\n"})
    return repo.git(*config, "diff", *options, "HEAD~1")


@pytest.mark.parametrize(
    "options", [[], ["--no-prefix"], ["--src-prefix=was/x/", "--dst-prefix=is:"], ["--color=always"], ["--stat", "-p"]]
)
@pytest.mark.parametrize("name", ["a/x.map", "docs/with space b/x.map", 'dö "q"\t/x.map'])
def test_git_options_and_paths(repo, tmp_path, options, name):
    (found,) = (report := read(patch_of(repo, *options, name=name), tmp_path)).maps
    assert (said(report), found.path, found.old_path) == (EDIT, name, name)


SAVED = {
    "crlf": lambda text: text.replace("\n", "\r\n").encode(),
    "utf-16 crlf": lambda text: text.replace("\n", "\r\n").encode("utf-16"),
    "cr": lambda text: text.replace("\n", "\r").encode(),
    "trailing spaces": lambda text: text.replace("\n", "  \n").encode(),
    "bom": lambda text: text.encode("utf-8-sig"),
    "no final newline": lambda text: text[: text.index("diff --git a/notes")].rstrip().encode(),
    "fenced": lambda text: f"See:\n```diff\n{text}```\n".encode(),
    "flattened": lambda text: ("Diffstat\n" + text.replace("\n", " ") + " |").encode(),
    "flattened and folded": lambda text: re.sub(r"\s+", " ", text).encode(),
}


@pytest.mark.parametrize("save", SAVED.values(), ids=SAVED)
def test_saved_patch_reads_as_the_clean_one(repo, tmp_path, save):
    patch = patch_of(repo)
    assert said(read(patch, tmp_path)) == EDIT
    assert read(save(patch.decode()), tmp_path) == read(patch, tmp_path)


@pytest.mark.parametrize("dialect", ["edgeless", "edged"])
@pytest.mark.parametrize("command", [["diff", "-ruN"], ["git", "diff", "--no-index"]])
def test_patch_of_two_directories(tmp_path, dialect, command):
    done = subprocess.run([need(command[0]), *command[1:], "old", "new"], cwd=SAMPLES / dialect, capture_output=True)
    report = read(done.stdout, tmp_path)
    whole = mapdiff.compare_paths(SAMPLES / dialect / "old", SAMPLES / dialect / "new")
    assert said(report) == EDITS
    assert [(each.path, each.status) for each in report.maps] == [(each.path, each.status) for each in whole.maps]


def test_new_deleted_and_renamed_maps(repo, tmp_path):
    other = include_map({"z.c": ["zz" * 9]}, "z.c", edged=True)
    repo.commit({"inherit_graph_1.map": LONG[0], "z_8c__incl.map": other})
    repo.git("mv", "inherit_graph_1.map", "inherit_graph_2.map")
    repo.git("rm", "z_8c__incl.map")
    repo.commit({"a_8c__incl.map": OLD})
    found = [(each.old_path, each.path, each.status) for each in read(repo.git("show"), tmp_path).maps]
    assert found == [
        (None, "a_8c__incl.map", "added"),
        ("inherit_graph_1.map", "inherit_graph_2.map", "same"),
        ("z_8c__incl.map", "z_8c__incl.map", "removed"),
    ]


def test_series_is_one_change_from_first_to_last(repo, tmp_path):
    for text in LONG[0], LONG[0].replace("$h3_8h", "$temporary_8h"), LONG[1]:
        repo.commit({"a_8c__incl.map": text})
    assert said(read(repo.git("format-patch", "--stdout", "HEAD~2"), tmp_path)) == ["h30.h added"]


def test_log_which_is_newest_first(repo, tmp_path):
    for text in OLD, OLD.replace(",5,", ",6,"), NEW:
        repo.commit({"a_8c__incl.map": text})
    assert said(read(repo.git("log", "-p", "-2"), tmp_path)) == EDIT


def test_part_of_a_map_has_true_lines_and_says_so(repo, tmp_path):
    patch = patch_of(repo, old=LONG[0], new=LONG[1])
    (found,) = (report := read(patch, tmp_path)).maps
    assert (found.partial, [(node.ref.name, node.line) for node in found.added]) == (True, [("h30.h", 33)])
    assert "holds only part" in report.notes[0]


@pytest.mark.parametrize("committed", [True, False], ids=["both blobs", "old blob only"])
def test_git_completes_a_part(repo, committed):
    repo.commit({"a_8c__incl.map": LONG[0]})
    repo.commit({"a_8c__incl.map": LONG[1]}) if committed else write(repo.path, {"a_8c__incl.map": LONG[1]})
    report = read(repo.git("diff", "HEAD~1" if committed else "HEAD"), repo.path)
    assert (said(report), report.maps[0].partial, report.maps[0].nodes) == (["a.c now includes h30.h"], False, (31, 32))


def test_split_is_byte_exact(repo, tmp_path):
    sides = [text.replace("\n", "\r\n").replace("a.c", "\xe9.c").rstrip().encode("latin-1") for text in (OLD, NEW)]
    done = run("--split", "out", stdin=patch_of(repo, old=sides[0], new=sides[1]), cwd=tmp_path)
    assert done.stdout == "Wrote 2 whole maps under out\n"
    assert [(tmp_path / "out" / side / "docs/a_8c__incl.map").read_bytes() for side in ("old", "new")] == sides


def test_split_marks_a_part(repo, tmp_path):
    run("--split", "out", stdin=patch_of(repo, old=LONG[0], new=LONG[1]), cwd=tmp_path)
    assert {path.name for path in (tmp_path / "out").rglob("*.map*")} == {"a_8c__incl.map.partial"}


def test_split_stays_inside(tmp_path):
    patch = "".join(
        f"--- /dev/null\n+++ {path}\n@@ -0,0 +1 @@\n+<map></map>\n"
        for path in ("b/../../x.map", f"{tmp_path.as_posix().removeprefix(tmp_path.drive)}/y.map")
    )
    done = run("--split", "deep/out", stdin=patch.encode(), cwd=tmp_path)
    assert (done.returncode, "leads out" in done.stderr) == (2, True)
    assert [path.relative_to(tmp_path).parts[:3] for path in tmp_path.rglob("*.map")] == [("deep", "out", "new")]


def test_split_refuses_a_used_directory(tmp_path):
    write(tmp_path, {"out/old/kept.map": "kept"})
    done = run("--split", "out", cwd=tmp_path)
    assert (done.returncode, done.stderr) == (
        2,
        f"mapdiff: out{os.sep}old: already exists and is not an empty directory\n",
    )


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda _: OLD, "one map, not a patch"),
        (lambda _: "Dear maintainer,\n", "not a unified diff"),
        (lambda _: "*** a.map\n--- b.map\n***************\n*** 1 ****\n! x\n", "context diff"),
        (lambda text: text[: text.index("+<area")], "cut off"),
        (lambda text: text[: text.index("@@")], "cut off"),
        (lambda text: re.sub("(?m)^", "> ", text), "quoted"),
        (lambda text: re.sub(r"@@ -1,(\d+) \+1,(\d+)", "@@ -1,1 +1,1", text, count=1), "more lines"),
        (lambda _: "Only in new: a_8c__incl.map\n", "does not hold it"),
    ],
)
def test_input_that_was_not_understood_is_an_error(repo, tmp_path, spoil, cause):
    done = run(stdin=spoil(patch_of(repo).decode()).encode(), cwd=tmp_path)
    assert (done.returncode, done.stderr.count("\n")) == (2, 1)
    assert cause in done.stderr
    assert "No real change" not in done.stdout


def test_word_diff_is_an_error(repo, tmp_path):
    assert "not in unified form" in read(patch_of(repo, "--word-diff"), tmp_path).errors[0].error


def test_combined_diff_is_an_error(repo):
    repo.commit({"x.map": OLD})
    repo.git("checkout", "-qb", "side")
    repo.commit({"x.map": NEW})
    repo.git("checkout", "-q", "main")
    repo.commit({"x.map": LONG[0]})
    git(repo.path, "merge", "side", statuses=(1,))
    done = run(stdin=repo.git("diff"), cwd=repo.path)
    assert done.returncode == 2
    assert done.stderr.startswith("mapdiff: x.map: a combined merge diff")


def test_one_bad_entry_costs_only_itself(repo, tmp_path):
    report = read(
        b"diff --git a/y.map b/y.map\n--- a/y.map\n+++ b/y.map\n@@ -1,9 +1,9 @@\n <map>\n" + patch_of(repo), tmp_path
    )
    assert (said(report), [each.path for each in report.errors]) == (EDIT, ["y.map"])


@pytest.mark.parametrize("patch", [b"", b"--- a/x.c\n+++ b/x.c\n@@ -1 +1 @@\n-a\n+b\n"])
def test_patch_without_maps_says_so(patch):
    done = run(stdin=patch)
    assert done.returncode == 0
    assert done.stdout.splitlines()[-1].startswith("No docs to compare.")
    assert "With --git RANGE" in done.stdout  # A patch does not go with --build.


@pytest.mark.parametrize("options", [[], ["--color=always"]])
def test_it_does_not_matter_where_the_stream_is_cut(repo, tmp_path, monkeypatch, options):
    patch = patch_of(repo, *options)
    whole = read(patch, tmp_path)
    for size in range(1, 40):
        monkeypatch.setattr(patch_entries, "_CHUNK", size)
        assert read(patch, tmp_path) == whole


def test_a_hunk_after_an_interruption_is_not_passed_over(tmp_path):
    patch = b"--- a/x.map\n+++ b/x.map\n@@ -2 +2 @@\n-<area>\n+<area >\n[...]\n@@ -9 +9 @@\n-<area>\n+<area >\n"
    assert "more lines" in read(patch, tmp_path).errors[0].error


def test_a_file_past_the_limit_costs_only_itself(repo, tmp_path, monkeypatch):
    monkeypatch.setattr(patch_entries, "_CHUNK", 500)
    monkeypatch.setattr(limits, "MAX_FILE_BYTES", 2000)
    report = read(b"--- a/y.map\n+++ b/y.map\n@@ -1 +1 @@\n-\n+" + b"x" * 9000 + b"\n" + patch_of(repo), tmp_path)
    assert (said(report), "larger than the limit" in report.errors[0].error) == (EDIT, True)
