"""Single rules, each on the smallest graph that shows it."""

import pytest

from mapdiff.maps.read import inventory
from tests.support import compare_files, compare_maps, said
from tests.synthetic import include_map, site, with_include

BOTH = pytest.mark.parametrize("edged", [False, True], ids=["edge-less", "edged"])
PROJECT = {"a.c": ["b.h", "c.h", "stdio"], "b.h": ["exception", "set"], "c.h": ["vector", "set"]}
ANCHORS = ["a" + digit * 32 for digit in "123"]


def diff(old, new, **options):
    return compare_maps(*(include_map(each, "a.c", **options) for each in (old, new)), "a_8c__incl.map")


def plain(*areas):
    return "\n".join(['<map name="m">', *(f"<area {area}>" for area in areas), "</map>"])


def calls(*callees):
    boxes = (
        f'id="node{at + 2}" href="${href}" title=" " coords="100,{50 * at},{100 + width},{50 * at + 27}"'
        for at, (href, width) in enumerate(callees)
    )
    return plain('id="node1" title=" " coords="5,5,50,32"', *boxes)


@BOTH
def test_includer_tells_equal_widths_apart(edged):
    report = diff(PROJECT, with_include(PROJECT, "c.h", "stdexcept"), edged=edged)
    (node,) = report.maps[0].added
    assert (int(node.id[4:]), node.via.ref.name, node.via.certainty) == (6, "c.h", "proved")
    assert said(report) == ["c.h now includes an external header"]


@BOTH
def test_header_first_met_elsewhere_is_the_same_node(edged):
    new = {**PROJECT, "a.c": ["c.h", "b.h", "stdio"]}
    (found,) = diff(PROJECT, new, edged=edged).maps
    assert (found.status, found.added, found.removed) == ("layout", (), ())
    assert "reordered" in found.notes


@BOTH
def test_subtree_is_folded_under_its_include(edged):
    new = with_include(PROJECT, "b.h", "d.h") | {"d.h": ["e.h", "atomic_thing"], "e.h": []}
    report = diff(PROJECT, new, edged=edged)
    assert said(report) == ["b.h now includes d.h"]
    assert [ref.text for ref in report.causes[0].brought] == ["e.h", "an external header"]


@BOTH
def test_a_tree_large_enough_to_be_packed_gives_the_same_report(edged, monkeypatch):
    trees = site(PROJECT, edged=edged), site(with_include(PROJECT, "c.h", "stdexcept"), edged=edged)
    usual = compare_files(*trees, drawings=True)
    monkeypatch.setattr(inventory, "_MANY_MAPS", 0)
    assert usual.causes
    assert compare_files(*trees, drawings=True) == usual


def test_new_edge_with_no_new_node():
    report = diff(PROJECT, with_include(PROJECT, "c.h", "exception", 2), edged=True)
    (edge,) = report.maps[0].edges_added
    assert (edge.from_id, edge.to_id, report.maps[0].added) == ("Node000005", "Node000003", ())
    assert said(report) == ["c.h now includes an external header"]


def test_edge_less_layout_says_what_it_cannot_see():
    report = compare_maps(include_map(PROJECT, "a.c"), include_map(PROJECT, "a.c", shift=7))
    assert report.maps[0].status == "layout"
    assert report.notes == ("not every edge has an area, so a new edge between old nodes would look like layout",)


def test_equal_md5_proves_layout():
    old, new = ({"a_8c__incl.map": include_map(PROJECT, "a.c", shift=at), "a_8c__incl.md5": "0" * 32} for at in (0, 7))
    report = compare_files(old, new)
    assert (report.maps[0].status, report.maps[0].notes) == ("layout", ())


def test_stale_md5_hides_nothing():
    old, new = (site(each) | {"a_8c__incl.md5": "0" * 32} for each in (PROJECT, with_include(PROJECT, "a.c", "new")))
    assert said(compare_files(old, new)) == ["a.c now includes an external header"]


def test_cause_elsewhere_changes_an_edge_less_map():
    old = {"top.c": ["a.c"], **PROJECT}
    new = with_include(old, "c.h", "b.h")
    report = compare_files(site(old), site(new))
    assert said(report) == ["c.h now includes b.h"]
    assert {each.status for each in report.maps} == {"changed"}
    assert report.causes[0].maps == ("a_8c__incl.map", "c_8h__incl.map", "top_8c__incl.map")


@pytest.mark.parametrize(("gained", "explained"), [(["tuple"], True), (["tuple", "unordered_map"], False)])
def test_edge_less_map_must_have_room_for_every_new_external_header(gained, explained):
    other = {"top.c": ["d.h", "c.h"], "c.h": ["set"], "d.h": ["tuple"]}
    old = site({"c.h": ["set"]}) | {"top_8c__incl.map": include_map(other, "top.c")}
    new = site({"c.h": ["set", *gained]}) | {"top_8c__incl.map": include_map(other, "top.c", shift=9)}
    report = compare_files(old, new)
    assert {"top_8c__incl.map" in cause.maps for cause in report.causes} == {explained}


@BOTH
def test_another_font(edged):
    wide = include_map(PROJECT, "a.c", edged=edged, width=lambda name: 19 + 8 * len(name))
    (found,) = compare_maps(include_map(PROJECT, "a.c", edged=edged), wide).maps
    assert (found.status, found.resized) == ("layout", 7)


@BOTH
def test_node_cap_is_no_cause(edged):
    old = {"a.c": ["b.h"], "b.h": ["c.h"], "c.h": ["x" * size for size in range(1, 12)]}
    report = diff(old, with_include(old, "a.c", "a_long_new_header"), edged=edged, cap=10)
    assert said(report) == ["a.c now includes an external header"]
    assert [node.capped for node in report.maps[0].removed] == [True]


def test_graph_dropped_for_its_size_is_no_cause():
    report = compare_files(
        site({"a.c": [f"h{at}" for at in range(48)], "b.c": ["x"]}), site({"b.c": ["x"]}) | {"a_8c.html": ""}
    )
    assert (said(report), report.maps[0].notes) == ([], ("too-big",))


def test_new_anchor_is_one_altered_node():
    report = compare_maps(
        *(calls((f"b_8c.html#{anchor}", 80)) for anchor in ANCHORS[:2]), f"a_8c_{ANCHORS[2]}_cgraph.map"
    )
    assert said(report) == ["a function in b.c: new anchor, so likely a new signature"]
    assert (report.maps[0].added, report.maps[0].altered[0].differences[0].attribute) == ((), "href")


def test_another_function_on_the_same_page_is_not():
    old, new = calls((f"b_8c.html#{ANCHORS[0]}", 80)), calls((f"b_8c.html#{ANCHORS[1]}", 120))
    assert said(compare_maps(old, new)) == ["m() no longer calls a function in b.c", "m() now calls a function in b.c"]


def test_second_file_of_a_name_renames_the_first():
    old = include_map({"a.c": ["same.h"], "same.h": []}, "a.c")
    (found,) = compare_maps(old, old.replace("$same_8h", "$core_2same_8h")).maps
    assert (found.status, [each.real for each in found.altered]) == ("layout", [False])


def test_one_href_twice():
    one, two = 'href="x" alt="left" coords="0,0,9,9"', 'href="x" alt="right" coords="20,0,29,9"'
    assert [node.ref.name for node in compare_maps(plain(one, two), plain(two)).maps[0].removed] == ["left"]


def test_attributes_of_a_hand_written_map():
    old = plain('shape="circle" coords="5,5,4" href="a.html" alt="A"', 'shape="default" href="home.html"')
    new = plain('shape="circle" coords="9,5,4" href="b.html" alt="A" target="_top"', 'shape="default" href="home.html"')
    assert said(compare_maps(old, new)) == ['A: href "a.html" → "b.html"; target none → "_top"']


def test_nodes_that_an_old_dialect_cannot_hold():
    dense = include_map(PROJECT, "a.c")
    lines = [
        line.replace('title=" "', 'title="Text."') for line in dense.split("\n") if "href" in line or "map" in line
    ]
    (found,) = compare_maps("\n".join(lines), dense).maps
    assert (found.status, found.added, "dialect" in found.notes) == ("layout", (), True)


def test_ambiguous_file_graph_gets_no_verb_it_cannot_know():
    old = {"a.h": ["b.h"], "b.h": []}
    new = {"a.h": ["b.h", "c.h"], "b.h": [], "c.h": []}
    assert said(compare_maps(include_map(old, "a.h"), include_map(new, "a.h"))) == ["a.h now links to c.h"]


def test_a_new_map_with_no_area():
    assert said(compare_files(site(PROJECT), site(PROJECT) | {"x.map": plain()})) == ["map m added"]
