"""Third-party docs with known answers. The data is not part of this repository."""

import re

import pytest

import mapdiff
from mapdiff.maps.parse.imagemap import read_maps
from tests.support import git, run, said

CONV3D = """\
src/backends/cl/workloads/ClConvolution3dWorkload.cpp (include graph)
  + ArmComputeTensorUtils.hpp now includes an external header    node78, line 84
  layout: 129 nodes moved, 52 renumbered
"""


def test_conv3d_three_ways(corpus):
    pair = "conv3d-old.map", "conv3d-new.map"
    patch = git(corpus / "pasted", "diff", "--no-index", *pair, statuses=(1,))
    for arguments, stdin in (pair, b""), (["cgit-diff-one-line.txt"], b""), ([], patch):
        assert run(*arguments, stdin=stdin, cwd=corpus / "pasted").stdout == CONV3D


def test_flattened_diff_splits_into_the_two_maps(corpus, tmp_path):
    run(corpus / "pasted/cgit-diff-one-line.txt", "--split", tmp_path)
    for side in "old", "new":
        written = tmp_path / side / "latest/_cl_convolution3d_workload_8cpp__incl.map"
        assert written.read_bytes() == (corpus / f"pasted/conv3d-{side}.map").read_bytes()


@pytest.mark.parametrize(
    ("name", "nodes", "linked"),
    [
        ("gitiles-blame", 75, 39),
        ("gitiles-blame-2", 51, 21),
        ("cgit-line-numbers", 76, 43),
        ("path-above-map", 117, 60),
    ],
)
def test_pasted_maps(corpus, name, nodes, linked):
    (found,) = read_maps((corpus / f"pasted/{name}.txt").read_bytes())
    assert (len(found.areas), sum(bool(area.href) for area in found.areas)) == (nodes, linked)


@pytest.fixture(params=["directories", "patch"])
def case(request, published):
    def compare(name):
        folder = published(name)
        if request.param == "patch":
            report = mapdiff.compare_patch(folder / "change.diff", repository=folder)
        else:
            report = mapdiff.compare_paths(folder / "old", folder / "new")
        assert report.errors == ()
        return report

    return compare


def includes(report):
    found = (cause for cause in report.causes if cause.relation == "includes" and cause.source)
    return [(cause.change, cause.source.name, cause.target.name) for cause in found]


def lone_nodes(report):
    return [node for each in report.maps for node in each.added + each.removed]


def test_mimir_one_edge(case):
    report = case("mimir-one-edge")
    assert (said(report), len(report.causes[0].maps)) == (["util.h now includes an external header"], 33)


def test_byteman_one_include(case):
    report = case("byteman-one-include")
    assert [each.status for each in report.maps] == ["changed"] * 31
    assert includes(report) == [("added", "parse.h", "iomanip")]
    assert [cause.relation for cause in report.causes].count("calls") == report.real_changes - 1


def test_sc2_include_edits(case):
    report = case("sc2-include-edits")
    assert said(report) == [
        "database.hpp no longer includes replay_interface.hpp",
        "units.hpp no longer includes enums.hpp",
    ]
    assert [each.differences for diff in report.maps for each in diff.altered] == [(("file pairs", "7", "6"),)]


def test_sc2_moved_headers(case):
    report = case("sc2-moved-headers")
    assert {each.status for each in report.maps} == {"changed", "layout"}
    for each in report.maps:
        assert not {node.ref.name for node in each.added} & {node.ref.name for node in each.removed} - {None}
    assert sorted(includes(report), key=str) == [
        ("added", "instance_transform.hpp", None),
        ("added", "soa.hpp", None),
        ("added", "soa.hpp", None),
        ("removed", "instance_transform.hpp", "common.hpp"),
    ]


@pytest.mark.parametrize(("name", "maps"), [("mimir-upgrade", 212), ("ochamcrest-layout", 42), ("pypahdb-layout", 2)])
def test_no_real_change(case, name, maps):
    report = case(name)
    assert (said(report), [each.status for each in report.maps]) == ([], ["layout"] * maps)


@pytest.mark.parametrize(("name", "renamed"), [("wombat-short-names", 153), ("pypahdb-renamed", 2)])
def test_only_renamed(case, name, renamed):
    report = case(name)
    assert (said(report), lone_nodes(report)) == ([], [])
    assert sum(each.old_path not in (None, each.path) for each in report.maps) == renamed


def test_ecstasy_tagfile(case):
    report = case("ecstasy-tagfile")
    assert includes(report) == [("added", "util/meta/include.hpp", "is_type_bounded_array.hpp")]
    new = {cause.target.name for cause in report.causes if not cause.source and cause.relation == "includes"}
    assert new == {"JsonSerializer.hpp", "is_type_bounded_array.hpp"}
    hierarchies = [each for each in report.maps if each.kind == "hierarchy"]
    assert not [each for each in hierarchies if each.removed or each.status == "removed"]
    assert sum(each.old_path not in (None, each.path) for each in hierarchies) == 30
    assert not [text for text in said(report) if "ISerializer now derives" in text]


def test_isensor_calls(case, published):
    report = case("isensor-calls")
    edits = set()
    for path, text in re.findall(r"(?m)^- `(.*?)`.*?: (.*)", (published("isensor-calls") / "ABOUT.md").read_text()):
        for part in text.split("; "):
            edits |= {(part.split()[0], path.split("/")[-1], name) for name in re.findall(r'`["<](.*?)[">]`', part)}
    named = {edit for edit in includes(report) if edit[2]}
    assert named <= edits
    assert len(named) > 80
    assert any(each.differences[0].attribute == "href" for diff in report.maps for each in diff.altered)


def test_cfgfile_doxygen_1_5(case):
    assert said(case("cfgfile-doxygen-1.5")) == ["new class QtConfFile::TagScalar< bool > (likely)"]


def test_cfgfile_sparse_to_dense(case):
    report = case("cfgfile-sparse-to-dense")
    assert [node for each in report.maps if each.status != "added" for node in each.added if not node.ref.href] == []
    assert includes(report) == []
