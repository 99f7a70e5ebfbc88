"""End to end: real Doxygen and Graphviz, on edited sources."""

import shutil
import subprocess

import pytest

import mapdiff
from tests.projects import CALLS, doxygen, plainly
from tests.support import SAMPLES, need, run, said, write

EDITS = {
    "core/series.h": [("#include <vector>", "#include <vector>\n#include <iterator>")],
    "io/sensor.h": [("class SerialSensor : public Sensor", "class SerialSensor")],
    "io/clock.h": [("#include <thread>", '#include <thread>\n#include "core/units.h"')],
    "app/main.cpp": [("        wait_a_minute();", '        log_line("tick");')],
    "app/station.h": [("public:", "public:\n    Reading last;")],
}
FOUND = [
    "SerialSensor no longer derives from Sensor",
    "Station now uses Reading",
    "clock.h now includes units.h",
    "main() no longer calls wait_a_minute()",
    "main() now calls log_line()",
    "series.h now includes <iterator>",
]
ON_PAGES = [
    FOUND[0],
    "SerialSensor::read(): description [-Takes one reading.-] → none",
    *FOUND[2:5],
    "new field Station::last (Reading), so Station now uses Reading",
    FOUND[5],
]


def sources(folder, edits=None, added=None):
    shutil.copytree(SAMPLES / "src/old", folder, dirs_exist_ok=True)
    for name, replacements in (edits or {}).items():
        text = (folder / name).read_text()
        for old, new in replacements:
            assert old in text
            text = text.replace(old, new)
        (folder / name).write_text(text)
    return write(folder, added or {})


def keep_only(suffixes, trees):
    for path in (path for tree in trees for path in tree.rglob("*.*") if path.suffix not in suffixes):
        path.unlink()


def compared(tmp_path, edits=None, added=None, *, settings="", keep=None):
    trees = [
        doxygen(sources(tmp_path / "a"), tmp_path / "old", f"{CALLS} {settings}"),
        doxygen(sources(tmp_path / "b", edits, added), tmp_path / "new", f"{CALLS} {settings}"),
    ]
    if keep:
        keep_only(keep, trees)
    return mapdiff.compare_paths(*trees)


@pytest.fixture(scope="module")
def default_docs(tmp_path_factory):
    folder = tmp_path_factory.mktemp("default")
    return doxygen(sources(folder / "a"), folder / "old", CALLS)


def test_edits_in_a_git_repository_are_found_exactly(repo):
    for edits in None, EDITS:
        doxygen(sources(repo.path / "src", edits), repo.path / "docs", f"{CALLS} DOT_CLEANUP=NO")
        repo.commit()
    assert plainly(mapdiff.compare_git("HEAD~1..HEAD", repository=repo.path)) == ON_PAGES
    done = run("--exit-code", stdin=repo.git("show"), cwd=repo.path)
    assert (done.returncode, done.stdout.splitlines()[-1].split(" (")[0]) == (1, "7 real changes")


@pytest.mark.parametrize(
    ("settings", "keep"),
    [
        ("DOT_IMAGE_FORMAT=svg", None),
        ("DOT_IMAGE_FORMAT=svg INTERACTIVE_SVG=YES", [".svg"]),
        ("DOT_CLEANUP=NO CREATE_SUBDIRS=YES", None),
        ("DOT_CLEANUP=NO SHORT_NAMES=YES", None),
    ],
)
def test_evidence_in_other_forms(tmp_path, settings, keep):
    assert plainly(compared(tmp_path, EDITS, settings=settings, keep=keep)) == (FOUND if keep else ON_PAGES)


@pytest.mark.parametrize(
    "setting",
    [
        "SHORT_NAMES=YES",
        "CREATE_SUBDIRS=YES",
        "CASE_SENSE_NAMES=NO",
        "HTML_FILE_EXTENSION=.xhtml",
        "DOT_FONTSIZE=14 DOT_COMMON_ATTR=fontname=Courier,fontsize=14",
        "FULL_PATH_NAMES=NO",
    ],
)
def test_a_setting_is_no_real_change(tmp_path, default_docs, setting):
    old = shutil.copytree(default_docs, tmp_path / "old")
    new = doxygen(sources(tmp_path / "b"), tmp_path / "new", f"{CALLS} {setting}")
    of_sites = mapdiff.compare_paths(old, new)
    keep_only([".map"], [old, new])
    of_maps = mapdiff.compare_paths(old, new)
    for report in of_sites, of_maps:
        assert said(report) == []
        assert {each.status for each in report.maps} <= {"same", "layout"}
        assert report.maps


@pytest.mark.parametrize("settings", ["", "SHORT_NAMES=YES"])
def test_new_file_and_class(tmp_path, settings):
    added = {"app/alarm.h": '/// \\file\n#include "io/sensor.h"\n#include <deque>\nstruct Alarm : Sensor {};\n'}
    report = compared(
        tmp_path, {"app/main.cpp": [('"io/clock.h"', '"io/clock.h"\n#include "alarm.h"')]}, added, settings=settings
    )
    assert plainly(report) == ["main.cpp now includes alarm.h", "new class Alarm", "new file alarm.h"]


@pytest.mark.parametrize("limit", ["DOT_GRAPH_MAX_NODES=8", "MAX_DOT_GRAPH_DEPTH=2"])
def test_limits_make_no_cause(tmp_path, limit):
    edits = {"app/station.h": [("#include <memory>", '#include <memory>\n#include <list>\n#include "core/units.h"')]}
    report = compared(tmp_path, edits, settings=limit)
    assert plainly(report) == ["station.h now includes <list>", "station.h now includes units.h"]


def test_new_signature_is_one_alteration(tmp_path):
    report = compared(tmp_path, {"io/clock.h": [("void wait_a_minute()", "int wait_a_minute()")]}, keep=[".map"])
    assert said(report) == ["wait_a_minute(): new anchor, so likely a new signature"]


def test_groups(tmp_path):
    top = "/// \\defgroup top Top\n\n/// \\defgroup one One\n/// \\ingroup top\n\n"
    texts = top, top + "/// \\defgroup two Two\n/// \\ingroup top\n"
    trees = [doxygen(write(tmp_path / f"src{at}", {"a.h": text}), tmp_path / str(at)) for at, text in enumerate(texts)]
    assert plainly(mapdiff.compare_paths(*trees, kinds=["group"])) == ["new group Two"]


@pytest.mark.parametrize("form", ["cmapx", "cmap"])
def test_plain_graphviz(tmp_path, form):
    nodes = 'node [URL="\\N.html"]; edge [URL="e.html"]; a [shape=circle]; b [shape=diamond]; c [shape=box];'
    for name, edges in ("old", "a -> b; b -> c"), ("new", "a -> b; b -> c; a -> c; c -> d"):
        dot = f"digraph {{ {nodes} {edges} }}".encode()
        subprocess.run([need("dot"), f"-T{form}", "-o", tmp_path / name], input=dot, check=True)
    report = mapdiff.compare_paths(tmp_path / "old", tmp_path / "new")
    assert said(report) == ["d added (likely next to c)", "edge a → c added"]
