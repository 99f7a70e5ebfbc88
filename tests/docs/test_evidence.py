"""Docs that differ in more than the code does: another generator or folder, and pages that cannot be trusted."""

import re
import shutil
import subprocess

import pytest

import mapdiff
from tests.projects import CALLS, changes, docs, doxygen
from tests.support import SAMPLES, need, said, write

EDITS = ["sensor.h no longer includes log.h", "series.h now includes <algorithm>"]
PROJECT = {
    "a.h": "/** @file */\n#include <set>\n/** Known. */\nstruct Known {};\nstruct Plain : Known {};\nvoid beep();\n",
    "b.h": '#include "a.h"\nstruct Other {\n    Plain plain;\n};\n',
    "a.cpp": '#include "b.h"\nvoid beep() {}\nvoid run() { beep(); }\n',
}


@pytest.fixture(params=["edgeless", "edged"])
def samples(request, tmp_path):
    return [shutil.copytree(SAMPLES / request.param / side, tmp_path / side) for side in ("old", "new")]


def rewrite(tree, change, pattern="*.html"):
    for path in tree.glob(pattern):
        path.write_text(change(path.read_text()))


def noted(report, words):
    return sum(words in note for note in report.notes)


def test_extract_all_is_one_note(tmp_path):
    trees = docs(tmp_path, PROJECT, {}, f"{CALLS} EXTRACT_ALL=NO", CALLS)
    for report in mapdiff.compare_paths(*trees), mapdiff.compare_paths(*trees[::-1]):
        assert (said(report), noted(report, "a setting such as EXTRACT_ALL changed")) == ([], 1)
        assert any("a.cpp" in each for each in report.set_aside)


def test_documenting_a_class_does_not_make_it_new(tmp_path):
    header = PROJECT["a.h"].replace("struct Plain", "/** Now known too. */\nstruct Plain").replace("<set>", "<map>")
    report = mapdiff.compare_paths(*docs(tmp_path, PROJECT, {"a.h": header}, "EXTRACT_ALL=NO"))
    text = "Plain: description none → {+Now known too.+}"
    assert sorted(said(report)) == [text, "a.h no longer includes <set>", "a.h now includes <map>"]


@pytest.mark.parametrize("header_edited", [False, True])
def test_what_another_doxygen_finds_in_a_file_without_a_listing(tmp_path, header_edited):
    edits = {
        "a.cpp": "#include <list>\n" + PROJECT["a.cpp"],
        "b.h": "#include <map>\n" * header_edited + PROJECT["b.h"],
    }
    trees = docs(tmp_path, PROJECT, edits)
    rewrite(trees[1], lambda text: re.sub(r'content="Doxygen [\d.]+', 'content="Doxygen 9.9', text))
    report = mapdiff.compare_paths(*trees)
    assert noted(report, "to 9.9") == 1
    if header_edited:
        assert sorted(said(report)) == ["a.cpp now includes <list> (likely)", "b.h now includes <map>"]
    else:
        assert (said(report), report.set_aside, report.reach) == ([], ("a.cpp now includes <list>",), ())


def test_a_flood_from_another_doxygen_is_set_aside_though_code_changed(tmp_path):
    includes = "".join(f"#include <old{number}.h>\n" for number in range(30))
    trees = docs(tmp_path, PROJECT, {"a.cpp": includes + PROJECT["a.cpp"], "b.h": "#include <map>\n" + PROJECT["b.h"]})
    rewrite(trees[1], lambda text: re.sub(r'content="Doxygen [\d.]+', 'content="Doxygen 9.9', text))
    report = mapdiff.compare_paths(*trees)
    assert (said(report), len(report.set_aside)) == (["b.h now includes <map>"], 30)


def test_another_checkout_folder(tmp_path):
    files = {f"src/{'lib' if name == 'a.h' else 'app'}/{name}": text for name, text in PROJECT.items()}
    trees = [doxygen(write(tmp_path / each, files), tmp_path / f"{each}-docs", "STRIP_FROM_PATH=..") for each in "xy"]
    report = mapdiff.compare_paths(*trees)
    assert (said(report), noted(report, "new path or name: x/src/")) == ([], 1)


def test_a_reused_output_folder_keeps_the_page_of_a_deleted_class(tmp_path):
    old = doxygen(write(tmp_path / "a", PROJECT), tmp_path / "old")
    source = write(tmp_path / "b", PROJECT | {"b.h": '#include "a.h"\n'})
    new = doxygen(source, shutil.copytree(old, tmp_path / "new"), reuse=True)
    assert (new / "structOther.html").exists()
    assert changes([old, new]) == ["deleted class Other"]


def test_moved_docs(samples, tmp_path):
    (tmp_path / "before").mkdir()
    samples[0].rename(tmp_path / "before/html")
    report = mapdiff.compare_paths(tmp_path / "before", samples[1])
    assert (sorted(said(report)), noted(report, "the docs moved from html/ to the top folder")) == (EDITS, 1)


def test_a_second_copy_of_the_docs(samples, tmp_path):
    shutil.copytree(samples[1], samples[1] / "v2")
    report = mapdiff.compare_paths(*samples)
    assert (sorted(said(report)), noted(report, "v2/ is a new second copy")) == (EDITS, 1)


@pytest.mark.parametrize(
    "change",
    [
        lambda text: re.sub(r"\n|<!--.*?-->|</html>|</body>", "", text),
        lambda text: (
            text.replace("<code>", "\n    <code>\n      ").replace("<br />", "\n    <br>").replace("<div", "\n  <div")
        ),
        lambda text: text.replace("\n", "\r\n"),
    ],
    ids=["minified", "indented", "crlf"],
)
def test_pages_are_read_as_html(samples, change):
    rewrite(samples[1], change)
    report = mapdiff.compare_paths(*samples)
    assert (sorted(said(report)), noted(report, "set aside")) == (EDITS, 0)
    assert [each.location.line for each in report.causes] == [6, 4]


def test_pages_in_utf_16(samples):
    for path in samples[1].glob("*.html"):
        path.write_bytes(path.read_text().encode("utf-16"))
    assert changes(samples) == EDITS
    saved = (samples[1] / "station_8h.html").rename(samples[1] / "saved.txt")
    assert changes([samples[0] / "station_8h.html", saved]) == EDITS


def test_cut_off_pages_are_set_aside(samples):
    rewrite(samples[1], lambda text: text[: text.index("#include") + 12], "series_8h*.html")
    report = mapdiff.compare_paths(*samples)
    assert sorted(said(report)) == [EDITS[0], "series.h now includes an external header"]
    assert noted(report, "page set aside, cut off: series_8h.html") == 1


def test_stale_pages_are_set_aside(samples):
    for path in samples[0].glob("*.html"):
        shutil.copyfile(path, samples[1] / path.name)
    report = mapdiff.compare_paths(*samples)
    assert sorted(said(report)) == [EDITS[0], "series.h now includes an external header"]
    assert noted(report, "page set aside, stale") == 1


def test_pages_on_one_side_only_are_no_other_dialect(samples):
    for path in samples[0].glob("*.html"):
        path.unlink()
    report = mapdiff.compare_paths(*samples)
    assert (sorted(said(report)), noted(report, "dialect")) == (EDITS, 0)


def test_a_kind_of_graph_that_neither_side_has_is_named(samples):
    for path in [path for tree in samples for path in tree.iterdir() if not path.name.endswith("graph.map")]:
        path.unlink()
    report = mapdiff.compare_paths(*samples)
    assert said(report) == []
    assert "neither side has include graphs, so #include lines were not compared" in report.notes


@pytest.mark.parametrize("beside", ["svg", "dot"])
def test_edges_of_a_plain_graph(tmp_path, beside):
    for side, edges in ("old", "app -> {ui log}; ui -> db"), ("new", "app -> {ui log db}; ui -> db -> disk"):
        text = f'digraph {{ // parts\n rankdir=LR; app [URL="a"]; ui [URL="u"]; db [URL="d", label="data"]; {edges} }}'
        folder = write(tmp_path / side, {"deps.dot": text})
        subprocess.run(
            [need("dot"), "-Tcmapx", "-odeps.map", "-Tsvg", "-odeps.svg", "deps.dot"], cwd=folder, check=True
        )
        (folder / f"deps.{'dot' if beside == 'svg' else 'svg'}").unlink()
    assert changes([tmp_path / "old", tmp_path / "new"]) == ["disk added (next to data)", "edge app → data added"]


@pytest.mark.parametrize("setting", ["EXTRACT_STATIC", "EXTRACT_PRIVATE"])
def test_other_members_are_extracted(tmp_path, setting):
    def source(name):
        return f'#include "a.h"\nclass {name} {{\n    Known known;\n}};\nstatic void in{name}() {{ beep(); }}\n'

    files = PROJECT | {"p.cpp": source("P"), "q.cpp": source("Q")}
    report = mapdiff.compare_paths(*docs(tmp_path, files, {}, CALLS, f"{CALLS} {setting}=YES"))
    assert (said(report), noted(report, setting), bool(report.set_aside)) == ([], 1, True)


def test_a_map_whose_page_the_other_side_lacks(samples):
    for path in [path for path in samples[0].iterdir() if path.suffix != ".html"]:
        path.unlink()
    assert changes(samples) == EDITS
