"""Reading source code and `.dot` files."""

import pytest

from mapdiff.cpp.code import include_lines, read_code
from mapdiff.maps.parse.dot import read_dot


@pytest.mark.parametrize(
    ("text", "found"),
    [
        ('#include <a>\n  #  include"b/c.h" // why\n#import <d>', [("a", 1), ("b/c.h", 2), ("d", 3)]),
        ('/* #include <a>\n#include <b> */\nchar *s = "/*";\n#include <c>\n// \\\n#include <d>', [("c", 4)]),
        ('auto s = R"x(\n#include <a>\n)x";\n#include <b>', [("b", 4)]),
        ('#define IMPL "a.h"\n#include IMPL\n# include \\\n  <b>', [("a.h", 2), ("b", 3)]),
        ("#if 0\n#ifdef X\n#include <a>\n#endif\n#else\n#include <b>\n#endif", [("b", 6)]),
        ("#ifndef G\n#define G\n#include <a>\n#if X\n#include <b>\n#endif\n#endif", [("a", 3), ("b", 5, "if")]),
        ("#if !defined(G)\n#define G 1\n#include <a>\n#else\n#include <b>\n#endif", [("a", 3), ("b", 5, "if")]),
        ("#ifndef _WIN32\n#include <a>\n#endif\n#endif\n#include MACRO\n#include <b>", [("a", 2, "if"), ("b", 6)]),
    ],
)
def test_include_lines(text, found):
    lines = include_lines(read_code(text.split("\n")))
    assert [(each.spelling, each.line, *["if"] * bool(each.condition)) for each in lines] == found


@pytest.mark.parametrize(
    ("text", "edges"),
    [
        ("digraph G { a -> b -> c [color=red]; /* c -> a */ }", "ab bc"),
        ('strict graph { rankdir=LR node [shape=box] "a":n -- {b; c} }', "ab ac"),
        ("digraph { subgraph cluster_x { label=<x]>; a b } a -> subgraph { b c } -> d }", "ab ac bd cd"),
    ],
)
def test_dot_edges(text, edges):
    sketch = read_dot(text.encode())
    assert " ".join(sketch.names[tail] + sketch.names[head] for tail, head in sketch.edges) == edges
    assert set(sketch.names) == set(edges) - {" "}
