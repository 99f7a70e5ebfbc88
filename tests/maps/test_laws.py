"""What must hold for any map."""

import difflib
import io
import random
import re

from hypothesis import given
from hypothesis import strategies as st

import mapdiff
from mapdiff.maps.parse.imagemap import read_maps
from mapdiff.maps.read.ancestry import ancestry_of
from mapdiff.maps.read.from_areas import graph_of
from tests.support import compare_maps, said
from tests.synthetic import include_map, random_project, walk, with_include

NAME = "a_8c__incl.map"
seeds = st.integers(0, 1 << 30).map(random.Random)


def project(rng):
    return random_project(rng, "a.c", rng.randint(3, 40))


def edited(rng, old):
    """Some includes come and go. Every new name has a width of its own."""
    new = old
    for size in range(rng.randint(1, 3)):
        includer = rng.choice(list(new))
        if rng.random() < 0.6:
            new = with_include(new, includer, "n" * (30 + size), rng.randint(0, 3))
        elif includer != "a.c":
            new = {**new, includer: new[includer][1:]}
    return new


def pair(rng):
    old, edged = project(rng), rng.random() < 0.5
    return include_map(old, "a.c", edged=edged), include_map(edited(rng, old), "a.c", edged=edged, shift=3)


def ids(nodes):
    return sorted(node.id for node in nodes)


@given(seeds)
def test_a_map_equals_itself(rng):
    text = pair(rng)[0]
    report = compare_maps(text, text)
    assert (report.maps[0].status, report.real_changes) == ("same", 0)


@given(seeds, st.booleans())
def test_shifting_and_renumbering_add_nothing(rng, edged):
    old = project(rng)
    shifted = include_map(old, "a.c", edged=edged, shift=rng.randint(1, 500))
    renumbered = re.sub(r"(?<=ode)\d+", lambda found: f"{int(found[0]) * 3 - 2:0{len(found[0])}}", shifted)
    report = compare_maps(include_map(old, "a.c", edged=edged), renumbered, NAME)
    assert (report.maps[0].status, report.real_changes) == ("layout", 0)
    assert report.maps[0].renumbered == report.maps[0].moved - 1


@given(seeds)
def test_swapping_sides_swaps_added_and_removed(rng):
    old, new = pair(rng)
    (there,), (back,) = compare_maps(old, new, NAME).maps, compare_maps(new, old, NAME).maps
    assert (ids(there.added), ids(there.removed)) == (ids(back.removed), ids(back.added))


@given(seeds)
def test_every_node_is_accounted_for_once(rng):
    texts = pair(rng)
    (found,) = compare_maps(*texts, NAME, drawings=True).maps
    for text, lone, here, there in zip(
        texts, (found.removed, found.added), (found.old, found.new), (found.new, found.old), strict=True
    ):
        matched = [(at, box) for at, box in enumerate(here.boxes) if box.partner is not None]
        assert sorted(ids(lone) + [box.id for _, box in matched]) == sorted(re.findall(r'id="([Nn]ode\d+)', text))
        assert all(there.boxes[box.partner].partner == at and box.rule for at, box in matched)


@given(seeds)
def test_a_patch_and_its_two_files_agree(rng):
    old, new = pair(rng)
    lines = difflib.unified_diff(old.splitlines(True), new.splitlines(True), f"a/{NAME}", f"b/{NAME}", n=999)
    assert mapdiff.compare_patch(io.BytesIO("".join(lines).encode())) == compare_maps(old, new, NAME)


@given(seeds, st.booleans())
def test_one_new_header_is_found_with_its_includer(rng, edged):
    old = project(rng)
    includer = rng.choice(list(old))
    new = with_include(old, includer, "n" * 30, rng.randint(0, 3))
    report = compare_maps(include_map(old, "a.c", edged=edged), include_map(new, "a.c", edged=edged), NAME)
    (node,) = report.maps[0].added
    assert (int(node.id[4:]), report.maps[0].removed) == (walk(new, "a.c")[0]["n" * 30], ())
    if node.via.certainty == "proved":
        assert said(report) == [f"{includer} now includes an external header"]


@given(seeds)
def test_a_proved_includer_is_a_real_one(rng):
    files = project(rng)
    numbers, edges = walk(files, "a.c")
    ancestry = ancestry_of(graph_of(NAME, read_maps(include_map(files, "a.c").encode())[0]._replace(file=NAME)))
    proved = {(ancestry.parent[node] + 1, node + 1) for node in range(len(numbers)) if ancestry.proved(node)}
    assert (1, 2) in proved
    assert proved <= {(numbers[tail], numbers[head]) for tail, head in edges}
