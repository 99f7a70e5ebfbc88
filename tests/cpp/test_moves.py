"""Knowing a moved or renamed file again."""

import pytest

from tests.cpp.trees import compared

HEAD = '#pragma once\n#include "io/log.h"\n#include <map>\n'
COPIES = "char *{0}_copy(const char *text);\nvoid *{0}_resize(void *block, size_t length);"


def code(name, numbers):
    return HEAD + f"struct {name} {{\n" + "".join(f"  {name} step{each}();\n" for each in numbers) + "};\n"


def prefixed(prefix):
    """Three lines in five have the prefix."""
    names = [first + second for first in "abcde" for second in "vwxyz"]
    return "".join(f"int {prefix * (at % 5 < 3)}x_{name}();\n" for at, name in enumerate(names))


@pytest.mark.parametrize(
    ("old", "new", "is_move"),
    [
        (("a/v.h", "int v();"), ("b/w.hpp", "int v();"), True),
        (("a/v.h", "#ifndef A_V_H\n#define A_V_H\nint v();\n#endif"), ("b/w.h", "// W\nint  v();"), True),
        (("a/v.h", code("Van", range(9))), ("b/w.h", code("Van", range(2, 11))), True),
        (("a/van.h", code("Van", range(5))), ("a/big_car.h", code("BigCar", range(5))), True),
        (("a/v.h", code("Van", range(9))), ("b/v.h", code("Van", range(5, 14))), True),
        (("a/dup.h", COPIES.format("old")), ("b/dup.h", COPIES.format("new")), True),
        (("a/all.h", '#include "a/v.h"'), ("b/all.h", '#include "b/v.h"'), True),
        (("a/v.h", "#define V 1\nint v;"), ("a/v.h.in", "#define V @V@"), True),
        (("oio.c", prefixed("oio")), ("uv.c", prefixed("uv")), True),
        (("a/v.h", code("Van", [1]) + "void drive(int);"), ("a/w.h", HEAD + "void drive(int);"), True),
        (("a/v.h", code("Van", range(9)) + "void drive(int);"), ("a/w.h", HEAD + "void drive(int);"), False),
        (("a/v.h", code("Van", range(9))), ("b/w.h", code("Van", range(7, 16))), False),
        (("a/v.h", HEAD + "int a();"), ("b/v.h", HEAD + "int b();"), False),
        (("a/van.h", HEAD + "struct Van;"), ("a/car.h", HEAD + "struct Car;"), False),
        (("a/v.h", "#pragma once"), ("a/w.h", "#pragma once"), False),
        (("a/all.h", "#include <a>"), ("b/all.h", "#include <b>"), False),
    ],
)
def test_moves(old, new, is_move):
    moves = compared(dict([old]), dict([(old[0], None), new])).sources.moves
    assert [each[:2] for each in moves] == [(old[0], new[0])] * is_move


def test_a_split_file_goes_on_where_most_of_its_text_is():
    fields = "".join(f"int a{number};\n" for number in range(6))
    functions = "".join(f"/** Takes step {number}, and then waits. */\nvoid step{number}();\n" for number in range(4))
    changes = {"step.h": None, "shared.h": fields, "core.h": functions}
    assert [each.new for each in compared({"step.h": fields + functions}, changes).sources.moves] == ["core.h"]


def test_a_licence_is_no_content():
    start = "".join(f"// Line {number} of a long licence.\n" for number in range(20)) + "f();\ng();\n"
    assert not compared(
        {"a.c": start + code("A", [1])}, {"a.c": None, "b.c": start + code("Other", [2, 3, 4])}
    ).sources.moves


def test_files_of_one_content_keep_their_own_folders():
    old = {f"src/part{number}/x.h": "int x;" for number in range(50)}
    new = {path.replace("src", "lib"): text for path, text in old.items()}
    moves = compared(old, dict.fromkeys(old) | new).sources.moves
    assert {each.old: each.new for each in moves} == dict(zip(old, new, strict=True))


def test_a_moved_file_keeps_its_key_and_so_its_includers():
    read = compared(
        {"m.c": '#include "a/v.h"', "a/v.h": HEAD}, {"m.c": '#include "b/v.h"', "a/v.h": None, "b/v.h": HEAD}
    )
    old, new = read.graphs
    assert not read.edges
    assert list(old.files()) == list(new.files()) == ["b/v.h", "m.c"]
    assert (old.path("b/v.h"), old.location("b/v.h", "<map>")[:2]) == ("a/v.h", ("a/v.h", 3))


@pytest.mark.parametrize("rest", ["", '\n#warning "moved"\nusing OldVan = Van;'])
def test_a_move_behind_a_forwarding_header_changes_no_include(rest):
    text = code("Van", range(3))
    read = compared({"m.c": '#include "a/v.h"', "a/v.h": text}, {"a/v.h": '#include "b/v.h"' + rest, "b/v.h": text})
    assert [tuple(each) for each in read.sources.moves] == [("a/v.h", "b/v.h", True)]
    assert not read.edges
