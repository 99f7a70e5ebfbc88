"""Damaged input gives a report or a MapdiffError, never anything else. FUZZ_ROUNDS=70000 runs each for minutes."""

import difflib
import functools
import importlib
import io
import json
import os
import random
import re

import pytest

from mapdiff.doxygen import kinds, names
from mapdiff.errors import MapdiffError
from mapdiff.inputs.patch import open_patch
from mapdiff.options import Options
from mapdiff.pipeline import compare
from mapdiff.render import github
from tests.projects import CALLS, docs
from tests.support import SAMPLES, compare_files, compare_maps

ROUNDS = int(os.environ.get("FUZZ_ROUNDS", 250))
FORMATS = [importlib.import_module(f"mapdiff.render.{name}") for name in ("text", "json", "markdown", "html")]
TOKENS = [
    *b'" < > / $ # _ _8 _x _xC3 - , ; 0 -1 1e99 99999999999999999999 \xc2\xb2 \\ .. &#0; &#xD800;'.split(),
    *[b"\n", b"\r", b"\0", b"\xff", b"\xff\xfe"],
    *b"<area <map> </map> <!-- node1 node0 Node000001 Node000000 edge1_Node000001_Node000001 clust1 a00003".split(),
    *b"poly circle default dir_000001_000002.html Node1->Node9 @@ +++ --- /dev/null \x1b[31m".split(),
    *[b" ", b' href=""', b' id=""', b"\ndiff --git a/x.map b/y.map\n", b"\n@@ -0,0 +1 @@\n", b"\n\\ No newline\n"],
    *[b"#if 0", b"#endif", b"#include ", b"/*", b"{", b"}", b"[", b"</div>", b"<tr>", b"<h2>", b'<a id="l00001">'],
    *[b"\nrename from x.map\n", b"\nnew file mode 100644\n", b"\nindex 0000000..abcdef0\n"],
]
DOT = b"""digraph "core/units.h" {
  Node1 [label="core/\\lunits.h",tooltip=" "];
  Node1 -> Node2 [color="blue"];
  Node2 [label="cstdint"];
}"""
SVG = b"""<svg xmlns="http://www.w3.org/2000/svg"><g class="graph" transform="translate(4 76)"><title>units.h</title>
<g id="node1" class="node"><title>Node1</title><polygon points="0,-72 60,-53"/><text>units.h</text></g>
<g id="node2" class="node"><title>Node2</title><polygon points="0,-19 50,0"/><text>cstdint</text></g>
<g id="edge1" class="edge"><title>Node1&#45;&gt;Node2</title></g></g></svg>"""


def load(dialect, side):
    return {
        path.name: path.read_bytes() for path in sorted((SAMPLES / dialect / side).iterdir()) if path.suffix != ".png"
    }


TREES = [[load(dialect, side) for side in ("old", "new")] for dialect in ("edgeless", "edged")]
NAMES = sorted(name for name in TREES[0][1] if name.endswith(".map"))


def damaged(rng, data):
    for _ in range(rng.randint(1, 4)):
        pieces = re.split(rng.choice([rb"(\n)", rb'([" ])', rb"(\W)", rb"(\d+)"]), data)
        at, other = rng.randrange(len(pieces)), rng.randrange(len(pieces))
        edits = [[], [rng.choice(TOKENS)], [pieces[at], rng.choice(TOKENS)], [pieces[other]], pieces[other : other + 6]]
        pieces[at : at + rng.choice([1, 1, 1, 2, 9])] = rng.choice(edits)
        data = b"".join(pieces)
    return data


def patch(rng):
    old, new = rng.choice(TREES)
    lines = []
    for name in rng.sample([name for name in new if name.endswith((".map", ".html")) and old[name] != new[name]], 2):
        lines += [f"diff --git a/{name} b/{name}\n"]
        sides = (each[name].decode().splitlines(True) for each in (old, new))
        lines += difflib.unified_diff(*sides, f"a/{name}", f"b/{name}", n=rng.choice([0, 1, 3]))
    return "".join(lines).encode()


def read_patch(data):
    with open_patch(io.BytesIO(data)) as revisions:
        return compare(revisions._replace(sources=(None, None)), Options(drawings=True))


def fuzz_map(rng):
    name = rng.choice(NAMES)
    sides = [rng.choice(TREES)[side][name] for side in (0, 1)]
    sides = [damaged(rng, data) if rng.random() < 0.7 else data for data in sides]
    return compare_maps(
        *sides, rng.choice([name, name, rng.choice(NAMES), "x.map", "a00003.map", "x.html"]), drawings=True
    )


def fuzz_patch(rng):
    return read_patch(damaged(rng, patch(rng)))


def fuzz_paste(rng):
    return read_patch(damaged(rng, patch(rng).replace(b"\n", b" ")))


def fuzz_evidence(rng):
    old, _ = rng.choice(TREES)
    name, data = rng.choice([("units_8h__incl.dot", DOT), ("units_8h__incl.svg", SVG)])
    stem = "units_8h__incl.map"
    kept = {stem: old[stem]} if rng.random() < 0.8 else {}
    return compare_files(
        kept | {name: data},
        {key: value + b"\n" for key, value in kept.items()} | {name: damaged(rng, data)},
        drawings=True,
    )


def fuzz_tree(rng):
    endings = rng.choice([(".map",), (".map", ".md5", ".html"), (".html",)])
    sides = [
        {name: data for name, data in rng.choice(TREES)[side].items() if name.endswith(endings)} for side in (0, 1)
    ]
    for files in sides * 2:
        name = rng.choice(list(files))
        files[rng.choice([name, name, rng.choice(NAMES), "a00004.map"])] = damaged(rng, files.pop(name))
    return compare_files(*sides, drawings=True, ignore=rng.choice([[], ["s*"]]))


def fuzz_pages(site, rng):
    """Listings, class pages and indexes. The maps of classes are damaged too, so that their pages are asked."""
    wanted = rng.choice(["_source.html", r"^(class|struct).*\.(html|map)", r"^(files|annotated|hierarchy)\."])
    sides = [dict(side) for side in site]
    for files in sides * 3:
        name = rng.choice([name for name in files if re.search(wanted, name)])
        files[name] = damaged(rng, files[name])
        if rng.random() < 0.2:
            files[rng.choice(["a00002_source.html", "classNew.html", "new_8h_source.html", "a00005.html"])] = files[
                name
            ]
    return compare_files(*sides, drawings=True, why="*")


@pytest.mark.parametrize("target", [fuzz_map, fuzz_patch, fuzz_paste, fuzz_evidence, fuzz_tree])
def test_damaged_input(target):
    check(target, ROUNDS // 3 if target is fuzz_tree else ROUNDS)


def test_damaged_pages(tmp_path):
    header = "#include <set>\nstruct B {};\nstruct C {};\n"
    header += "struct D : B {\n    C c;\n    void f() { g(); }\n    void g() {}\n};\n"
    files = {"a.h": header, "a.cpp": '#include "a.h"\n'}
    edits = {"a.h": header.replace("set", "map").replace("D : B", "E : C").replace("g(); ", "")}
    trees = docs(tmp_path, files, edits, f"{CALLS} SOURCE_BROWSER=YES REFERENCES_RELATION=YES")
    site = [{path.name: path.read_bytes() for path in sorted(tree.glob("*.[hm][ta][mp]*"))} for tree in trees]
    check(functools.partial(fuzz_pages, site), ROUNDS // 2)


def check(target, rounds):
    reports = 0
    for seed in range(rounds):
        try:
            report = target(random.Random(seed))
        except MapdiffError:
            continue
        texts = [module.render(report) for module in FORMATS]
        assert all(char.isprintable() or char in "\n\xa0" for char in set(texts[0])), seed
        assert json.loads(texts[1])["real_changes"] == report.real_changes, seed
        annotations = github.render(report, lambda _: None)
        assert "##[" not in annotations + "".join(texts), seed
        reports += 1
    assert reports > rounds / 10


def test_damaged_names():
    for seed in range(ROUNDS * 10):
        rng = random.Random(seed)
        text = damaged(rng, rng.choice(NAMES).encode()).decode("utf-8", "surrogateescape")
        kinds.by_name(kinds.stem_of(text))
        assert "$" not in names.doxygen_link(text).href
        assert len(names.unmangle(text)) <= len(text)
