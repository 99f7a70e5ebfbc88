"""Maps in every dialect, as people save them, and the files that are not maps."""

import re

import pytest

from mapdiff import limits
from mapdiff.errors import MapdiffError
from mapdiff.maps.parse.areas import box, shape_named
from mapdiff.maps.parse.imagemap import read_maps
from mapdiff.maps.read.from_areas import graph_of
from tests.support import SAMPLES, compare_maps, run, said, write

OLD, NEW = ((SAMPLES / "edgeless" / side / "main_8cpp__incl.map").read_text() for side in ("old", "new"))
EDITS = ["sensor.h no longer includes log.h", "series.h now includes an external header"]


def graph(text, name="x.map"):
    return graph_of(name, read_maps(text.encode())[0]._replace(file=name))


@pytest.mark.parametrize(
    ("dialect", "text", "names"),
    [
        ("imap", "base referer\nrect $b_8h.html 90,40 5,10\n", ["a.c", "b.h"]),
        ("cmap", '<area shape="rect" href="$b_8h.html" title="b.h" alt="" coords="5,10,90,40">\r\n', ["a.c", "b.h"]),
        (
            "sparse",
            '<map id="a.c"><area id="node3" href="$b_8h.html" title="b.h" coords="5,10,90,40"/></map>',
            ["a.c", "b.h"],
        ),
        ("dense", '<map id="a.c"><area id="node1" title=" " coords="5,10,90,40"/></map>', ["a.c"]),
        ("edged", '<map id="a.c"><area id="Node000001" title=" " coords="5,10,90,40"/></map>', ["a.c"]),
    ],
)
def test_dialect_is_decided_by_content(dialect, text, names):
    found = graph(text, "a_8c__incl.map")
    assert (found.dialect, [link.name for link in found.links]) == (dialect, names)
    assert found.nodes[-1][4:8] == (5, 10, 85, 30)


@pytest.mark.parametrize("text", ["", "\r\n", '<map id="G" name="G">\n</map>\n', "<map/>", "base referer\n"])
def test_empty_map(text):
    assert list(graph(text).nodes) == []


@pytest.mark.parametrize(
    ("shape", "coords", "expected"),
    [
        ("", "30,40,10,20", (10, 20, 20, 20)),
        ("RECTANGLE", "1;2 3.4px, x8,9", (1, 2, 2, 6)),
        ("rect", "-0,a,1e1,5", (0, 0, 10, 5)),
        ("rect", "1,2,3", (0, 0, 0, 0)),
        ("circ", "10,10,4", (6, 6, 8, 8)),
        ("circle", "10,10,-4", (0, 0, 0, 0)),
        ("Polygon", "0,0 8,2 4,6 99", (0, 0, 8, 6)),
        ("poly", "0,0,8,2", (0, 0, 0, 0)),
        ("default", "1,2,3,4", (0, 0, 0, 0)),
    ],
)
def test_html_rules_for_shapes(shape, coords, expected):
    assert box(shape_named(shape), coords) == expected


def test_line_is_where_the_area_starts_however_far_down():
    text = "<map>" + "\n" * 70000 + '<area title="a\nb" coords="1,2,3,4">\n<area\ncoords="1,2,3,4"></map>'
    assert [area.line for area in read_maps(text.encode())[0].areas] == [70001, 70003]


def test_area_in_a_comment_is_no_node():
    areas = read_maps(b'<map>\n<!-- <area href="a"> -->\n<area href="b">\n</map>')[0].areas
    assert [(area.href, area.line) for area in areas] == [("b", 3)]


def _reorder(text):
    return re.sub(r'<area (.*) (coords="[^"]*")/>', r"<area \2 \1/>", text)


SAVED = {
    "bom": lambda text: text.encode("utf-8-sig"),
    "utf-16": lambda text: text.encode("utf-16"),
    "utf-16-be": lambda text: ("\ufeff" + text).encode("utf-16-be"),
    "crlf": lambda text: text.replace("\n", "\r\n"),
    "cr": lambda text: text.replace("\n", "\r"),
    "no final newline": str.rstrip,
    "upper-case tags": lambda text: re.sub(r"</?\w+| \w+=|(?<=shape=\")\w+", lambda found: found[0].upper(), text),
    "single quotes": lambda text: text.replace('"', "'"),
    "no quotes": lambda text: re.sub(r'"([^" ]+)"', r"\1", text).replace("/>", ">"),
    "no quotes, self-closing": lambda text: re.sub(r'"([^" ]+)"', r"\1", text),
    "reordered": _reorder,
    "reformatted": lambda text: text.replace('" ', '"\n    ').replace('"\n    "', '" "'),
    "minified": lambda text: text.replace("\n", "").replace(' alt=""', ""),
    "fenced": lambda text: f"Here it is:\n\n```html\n{text}```\n",
    "xml declaration": lambda text: f'<?xml version="1.0" encoding="ISO-8859-1"?>\n{text}',
}


@pytest.mark.parametrize("save", SAVED.values(), ids=SAVED)
def test_saved_map_reads_as_the_clean_one(save):
    assert sorted(said(compare_maps(save(OLD), save(NEW)))) == sorted(said(compare_maps(OLD, save(NEW)))) == EDITS
    assert compare_maps(NEW, save(NEW)).maps[0].status == "same"


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ('{"version":3,"sourcesContent":["<map><area>"],"mappings":""}', "source map"),
        ("Memory Configuration\n\nLinker script and memory map\n std::vector<map<int>>", "linker map"),
        (NEW[: NEW.index("</map>")], "cut off"),
        (NEW[:400], "cut off"),
        (NEW[NEW.index("<area") :], "cut off"),
        ('<area href="$a.html" coords="1,2,3,4">\n<area hr', "cut off"),
        ("base referer\nrect $a.html 1,2", "cut off"),
        (f"<<<<<<< HEAD\n{OLD}=======\n{NEW}>>>>>>> other\n", "conflict markers"),
        ("version https://git-lfs.github.com/spec/v1\noid sha256:00\nsize 5\n", "Git LFS pointer"),
        ("--- a/x.map\n+++ b/x.map\n@@ -1 +1 @@\n-<map></map>\n+<map id='a'></map>\n", "a patch"),
        (b"\x89PNG\r\n\x1a\n\0\0", "binary data"),
        ("V1 { global: f; };", "not an image map"),
        (None, "no such file"),
    ],
)
def test_bad_map_gets_one_line_and_status_2(tmp_path, content, cause):
    write(tmp_path, {"good.map": OLD} | ({} if content is None else {"bad.map": content}))
    done = run("good.map", "bad.map", cwd=tmp_path)
    assert (done.returncode, done.stdout) == (2, "")
    assert re.fullmatch(f"mapdiff: bad.map: .*{cause}.*\n", done.stderr)


def test_empty_file_is_no_edit_to_the_code():
    report = compare_maps(OLD, "")
    assert (report.causes, said(report)) == ((), ["include graph of app/main.cpp removed"])
    assert "empty file" in report.notes[0]


def test_too_many_areas():
    with pytest.raises(MapdiffError, match="limit of 100,000 areas"):
        read_maps(b"<map>" + b"<area>" * (limits.MAX_AREAS + 1) + b"</map>")


def test_entities_load_nothing(tmp_path):
    secret = write(tmp_path, {"secret": "hidden"}) / "secret"
    text = f'<!DOCTYPE map [<!ENTITY e SYSTEM "{secret.as_uri()}"><!ENTITY i "inner">]><map><area title="&e;&i;"></map>'
    assert read_maps(text.encode())[0].areas[0].title == "&e;&i;"


def test_graphvizs_own_spelling_reads_as_any_other():
    maps = [each.read_bytes() for each in (SAMPLES / "edged/new").glob("*.map")]
    assert sum(len(edges.ids) for data in maps if (edges := read_maps(data)[0].edge_areas)) > 20
    for data in maps:
        assert read_maps(data) == read_maps(data + b"<!-- a comment -->")
        assert read_maps(data) == read_maps(data.replace(b"<area ", b"<area  ").replace(b" alt=", b"  alt="))


def test_an_edge_in_a_comment_is_no_edge():
    data = (SAMPLES / "edged/new/station_8h__incl.map").read_bytes()
    edge = next(line for line in data.splitlines() if b'id="edge' in line)
    without = read_maps(data.replace(edge, b"<!-- " + edge + b" -->"))[0].edge_areas
    assert without == tuple(column[1:] for column in read_maps(data)[0].edge_areas)


@pytest.mark.parametrize(
    ("old", "new"),
    [
        (b'coords="', b'coords="&#49;'),
        (b'coords="', b'coords="\n'),
        (b'coords="', b'coords="1,2,3,4" coords="'),
        (b"<area ", b'<area href="x"/><area '),
        (b"<area ", b"\n<area "),
        (b'title=" "', b'title="a coords=" target="b"'),
        (b'" id="', b'" alt="a id=" id="'),
        (b'" id="', b'" id="first" id="'),
        (b' id="Node', b' id="&#78;ode'),
        (b"\n", b"\r\n"),
    ],
)
def test_tags_met_before_do_not_change_how_a_map_is_read(old, new):
    data = (SAMPLES / "edged/new/station_8h__incl.map").read_bytes()
    read_maps(data)
    for count in 1, -1:
        edited = data.replace(old, new, count)
        assert read_maps(edited) == read_maps(edited) == read_maps(edited + b"<!-- a comment -->")


def test_a_call_from_every_function_to_itself_is_left_out():
    nodes = [f'id="Node00000{at}" title=" " coords="{at}00,5,{at}50,32"' for at in (1, 2)]
    ends = enumerate([(1, 1), (1, 2), (2, 2)], 1)
    calls = [f'shape="poly" id="edge{at}_Node00000{a}_Node00000{b}" coords="0,0,1,1,2,0"' for at, (a, b) in ends]
    found = graph(
        "\n".join(['<map id="f">', *(f"<area {each}>" for each in nodes + calls), "</map>"]), "a_b_cgraph.map"
    )
    assert (found.edges, list(found.edge_lines), found.false_loops) == ([(0, 1)], [5], True)
