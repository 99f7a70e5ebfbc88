"""Which file an include names, and the warnings where that is in doubt."""

import pytest

from tests.cpp.trees import Link, compared, graph_of

FROM_SRC = {"src/m.c": "#include <util/u.h>", "src/util/u.h": ""}


def project(files):
    return dict.fromkeys(files.split(), "") if isinstance(files, str) else files


@pytest.mark.parametrize(
    ("includer", "name", "files", "expected"),
    [
        ("a/m.c", '"x.h"', "x.h a/x.h", "a/x.h"),
        ("a/m.c", "<x.h>", "x.h a/x.h", "x.h"),
        ("a/m.c", '"..\\b\\.\\X.H"', "b/x.h", "b/x.h"),
        ("a/m.c", '"X.h"', "a/x.h b/X.h", "b/X.h"),
        ("a/b/m.c", '"../c/x.h"', "c/x.h", "c/x.h"),
        ("a/src/m.c", '"x.h"', "a/inc/x.h b/inc/x.h", "a/inc/x.h"),
        ("a/m.c", '"x.h"', "b/x.h c/x.h", "<x.h>"),
        ("a/m.c", '"x.h"', "b/x.h third_party/c/x.h", "b/x.h"),
        ("a/m.c", '"u.h"', FROM_SRC | project("lib/u.h"), "lib/u.h"),
        ("a/m.c", '"x.h"', "b/x.h c/x.h.in", "c/x.h.in"),
        ("a/m.c", '"x.h"', "a/x.h a/x.h.in", "a/x.h"),
        ("a/m.c", '"lib/x.h"', "cmake/x.h.cmake lib/y.h", "cmake/x.h.cmake"),
        ("a/m.c", '"other/x.h"', "cmake/x.h.cmake", "<other/x.h>"),
        ("src/api/m.c", "<x.h>", FROM_SRC | project("src/x.h src/api/x.h"), "src/x.h"),
        ("a/m.c", "<time.h>", FROM_SRC | project("src/time.h"), "<time.h>"),
        ("a/m.c", '"time.h"', "src/time.h", "src/time.h"),
        ("a/m.c", '"string.h"', "a/String.h", "<string.h>"),
        ("a/m.c", "<error.h>", "src/error.h", "<error.h>"),
        ("a/m.c", "<error.h>", FROM_SRC | project("src/error.h"), "src/error.h"),
        ("a/m.c", "<version>", "version", "<version>"),
        ("a/m.c", "<zlib.h>", {"b/zlib.h": "#include <zlib.h>"}, "<zlib.h>"),
        ("a/x.h", '"x.h"', "", "a/x.h"),
        ("inc/me/fmt/x.h", "<fmt/x.h>", {"inc/me/fmt/y.h": "#include <fmt/y.h>"}, "<fmt/x.h>"),
        ("src/util/x.h", "<util/x.h>", FROM_SRC, "src/util/x.h"),
        ("a/m.c", "<x.h>", "test/x.h examples/deps/x.h .venv/x.h", "<x.h>"),
        ("a/m.c", "<x.h>", "a/sample/x.h", "a/sample/x.h"),
        ("a/m.c", '"x.h"', "tests/x.h", "tests/x.h"),
        ("a/m.c", "<fake_x.h>", "tests/fakes/fake_x.h", "tests/fakes/fake_x.h"),
        ("a/m.c", '"config.h"', "tests/config.h", "<config.h>"),
        ("a/m_test.c", "<x.h>", "test/mock/x.h examples/x.h", "test/mock/x.h"),
        ("a/m.c", "<test/x.h>", "src/test/x.h", "src/test/x.h"),
        ("a/m.c", '"lib/x.h"', {"a/lib": Link("../b"), "b": Link("c"), "c/x.h": ""}, "c/x.h"),
        ("a/m.c", "<me/c/x.h>", {"inc/me": Link(".."), "c/x.h": ""}, "c/x.h"),
        ("a/m.c", "<y.h>", {"inc/y.h": Link("../c/x.h"), "c/x.h": ""}, "c/x.h"),
        ("a/m.c", '"y.h"', {"a/y.h": Link("/etc/x.h"), "b": Link("b"), "etc/x.h": ""}, "<y.h>"),
    ],
)
def test_lookup(includer, name, files, expected):
    assert list(graph_of(project(files) | {includer: f"#include {name}"}).includes(includer)) == [expected]


def test_the_include_path_comes_before_guesses_and_include_next_goes_on_in_it():
    files = {"m.c": "#include <time.h>", "c/time.h": ""} | dict.fromkeys(
        ["a/time.h", "b/time.h"], "#include_next <time.h>"
    )
    graph = graph_of(files, include_path=("./b/", "a"))
    assert [list(graph.includes(each)) for each in ("m.c", "b/time.h", "a/time.h")] == [
        ["b/time.h"],
        ["a/time.h"],
        ["<time.h>"],
    ]


def test_a_template_counts_as_in_the_folder_from_which_its_header_is_included():
    graph = graph_of(FROM_SRC | {"a.c": "#include <util/made.h>", "made.h.in": "#include <set>", "own.h.in": ""})
    assert (graph.path("made.h.in"), graph.path("own.h.in")) == ("src/util/made.h", "own.h.in")
    assert graph.location("made.h.in", "<set>").path == "made.h.in"


def test_modules():
    graph = graph_of(
        {
            "a.cppm": "module;\n#include <x>\nexport module lib.a;\nexport import :part;\nimport std;",
            "part.cppm": "export module lib.a:part;\nmodule :private;",
            "a.cpp": "module lib.a;",
            "m.cpp": "import lib.a;",
        }
    )
    assert {file: list(graph.includes(file)) for file in graph.files()} == {
        "a.cppm": ["<x>", "part.cppm"],
        "part.cppm": [],
        "a.cpp": ["a.cppm"],
        "m.cpp": ["a.cppm"],
    }


@pytest.mark.parametrize(
    ("name", "files", "said"),
    [
        ('"x.h"', "b/x.h c/x.h", "fits b/x.h, c/x.h alike"),
        ("USER_H", "", "predefined"),
        ("QUOTE(x.h)", "", "takes arguments"),
        ('"acme/b/x.h"', "b/x.h", "the project has b/x.h"),
        ('"acme/x.h"', "src/x.h", "the project has src/x.h"),
        ('"x.h"', "test/mocks/x.h", "the project has test/mocks/x.h"),
        ('"gen/order.pb.h"', "rpc/order.proto", "If the build makes it"),
        ("<util/gone.h>", FROM_SRC, "If the build makes it"),
        ('"config.h"', "", "is not found"),
        ('"config.h"', {"b/m.c": '#include "config.h"'}, None),
        ('"stdio.h"', "", None),
        ("<boost/config.hpp>", "src/config.hpp", None),
        ("<crypt/sha.h>", "test/stubs/crypt/sha.h", None),
        ('"curl/curl.h"', "", None),
    ],
)
def test_a_new_include_in_doubt_gets_a_warning_and_an_old_one_none(name, files, said):
    old, line = project(files) | {"a/m.c": ""}, f"#include {name}\n"
    warnings = compared(old, {"a/m.c": line}).warnings
    assert [said in each and each.startswith("a/m.c:1: ") and name in each for each in warnings] == [True] * bool(said)
    assert not compared(old | {"a/m.c": line}, {"a/m.c": line + "#include <map>"}).warnings


def test_a_new_namesake_takes_no_include_away():
    read = compared({"a/m.c": '#include "x.h"', "b/x.h": "int b;"}, {"c/x.h": "int c;"})
    assert not read.edges
    assert "counts as b/x.h" in read.warnings[0]


def test_a_deleted_header_that_is_still_included_gets_a_warning():
    (warning,) = compared({"m.c": "#include <x.h>", "b/x.h": ""}, {"b/x.h": None}).warnings
    assert "<x.h> is not found" in warning


def test_many_warnings_are_counted():
    warnings = compared({"m.c": ""}, {"m.c": "".join(f"#include H{number}\n" for number in range(30))}).warnings
    assert len(warnings) == 11
    assert warnings[-1].startswith("20 more includes")
