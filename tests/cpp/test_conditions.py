"""When an include is taken: always, under conditions, or never."""

import pytest

from mapdiff.cpp.conditions import both
from mapdiff.cpp.macros import Compiler
from tests.cpp.trees import graph_of, includes_of

NEVER = None
X = "#include <x>\n"


def when(text, headers=(), **settings):
    return includes_of(graph_of({"a.h": text, **dict(headers)}, **settings), "a.h").get("<x>")


@pytest.mark.parametrize(
    ("test", "expected"),
    [
        ("(0)", NEVER),
        ("false || 2 * 3 < 0x5L", NEVER),
        ("1 ? 010 == 8 : 0", ""),
        ("0 && A", NEVER),
        ("A || 1", ""),
        ("defined A && !defined (B)", "defined(A) && !defined(B)"),
        ("!(A && B)", "!A || !B"),
        ("A==0", "!A"),
        ("A != 2 && B<3", "A != 2 && B < 3"),
        ("A && !A", NEVER),
        ("__has_include(<a/b.h>) && 1", "__has_include(<a/b.h>)"),
        ("1 / 0", "1 / 0"),
        ("-1 < 0u", NEVER),
        ("not defined A and (B or 0)", "!defined(A) && B"),
        ("2 < A", "A > 2"),
        ("A == 1 && A == 2", NEVER),
        ("A > 2 && A <= 1", NEVER),
        ("A && !defined(A)", NEVER),
        ("@WITH_X@", "@WITH_X@"),
    ],
)
def test_expressions(test, expected):
    assert when(f"#if {test}\n{X}#endif") == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (f"#if A\n#elif B\n#else\n{X}#endif", "!A && !B"),
        (f"#if 1\n#elifdef B\n{X}#endif", NEVER),
        (f"#if A && B\n{X}#else\n{X}#endif", ""),
        (f"#endif\n#else\n{X}", ""),
        (f"#ifndef G\n#define G\n{X}#endif", ""),
        (f"#include <y>\n#if !defined(A_H)\n{X}#define A_H 1\n#endif", ""),
        (f"#ifndef G\n#define G\n#else\n{X}#endif", "defined(G)"),
        (f"#pragma once\n#ifndef NOMINMAX\n#define NOMINMAX\n{X}#endif", "!defined(NOMINMAX)"),
        (f"#ifndef A\n#define A 0\n#endif\n#if A\n{X}#endif", "A"),
        (f"#define A B\n#define B (1 - 1)\n#if A\n{X}#endif", NEVER),
        (f"#define A 1\n#undef A\n#ifdef A\n{X}#endif", NEVER),
        (f"#define A 0\n#if B\n#undef A\n#endif\n#ifndef A\n{X}#endif", "!defined(A)"),
        (f"#if B\n#define A 1\n#if A\n{X}#endif\n#endif", "B"),
        (f'#undef A\n#pragma pop_macro("A")\n#ifdef A\n{X}#endif', "defined(A)"),
        (f"#define A (~0UL)\n#if A > 0xffff\n{X}#endif", ""),
        (f"#define A B || C\n#if 0 && A\n{X}#endif", "C"),
        (f"#ifndef A\n#define A B || C\n#endif\n#if 0 && A\n{X}#endif", "0 && A"),
        (f"#define V(a, b) ((a) << 8 | b)\n#if V(1, 2) != 258\n{X}#endif", NEVER),
        (f"#define J(a, b) a##b\n#if J(1, B)\n{X}#endif", "J(1, B)"),
        (f"#undef A\n#include <y>\n#ifdef A\n{X}#endif", "defined(A)"),
        (f"#ifndef A\n#include <y>\n#ifdef A\n{X}#endif\n#endif", "!defined(A) && defined(A)"),
        (f"#define PATH_MAX 9\n#include <limits.h>\n#if PATH_MAX > 9\n{X}#endif", "PATH_MAX > 9"),
        (f"#define A 9\n#include <limits.h>\n#if A > 9\n{X}#endif", NEVER),
        (f"#if A == 1\n{X}#elif A != 1\n{X}#endif", ""),
        ("".join(f"#{'el' * bool(at)}if B{at}\n" for at in range(99)) + X, "many earlier tests allow it && B98"),
        ("#define A B\n#define B <x>\n#include A", ""),
        ("#if B\n#define A <x>\n#else\n#define A <y>\n#endif\n#include A", "B"),
    ],
)
def test_one_file(text, expected):
    assert when(text) == expected


@pytest.mark.parametrize(
    ("headers", "expected"),
    [
        ({"b.h": "#define A 0"}, NEVER),
        ({"b.h": '#include "c.h"', "c.h": "#ifndef C_H\n#define C_H\n#define A 1\n#endif"}, ""),
        ({"b.h": '#if B\n#include "c.h"\n#endif', "c.h": "#define A 0"}, "A"),
        ({"b.h": '#define B 1\n#if B\n#include "c.h"\n#endif', "c.h": "#define A 0"}, NEVER),
        ({"b.h": "#pragma once\n#ifndef A\n#define A 0\n#endif"}, "A"),
        ({"b.h": "", "unrelated.h": "#define A 0"}, "A"),
        ({"b.h": "#define A 0", "m.c": '#include "b.h"\n#undef A\n#define A 1\n#include "a.h"'}, "A"),
        ({"b.h": '#pragma once\n#include "a.h"\n#define A 0'}, "A"),
        ({"b.h.in": "#undef A"}, "A"),
        ({"b.h.in": "#define A @A@"}, "A"),
    ],
)
def test_macros_of_headers(headers, expected):
    assert when(f'#pragma once\n#include "b.h"\n#if A\n{X}#endif', headers) == expected


@pytest.mark.parametrize("path", ["msvc/b.h", "third_party/z/b.h", "include/b.h"])
def test_a_header_that_is_found_only_by_its_name_decides_nothing(path):
    text, headers = f'#include "b.h"\n#ifndef A\n{X}#endif', {path: "#define A 1"}
    assert when(text, headers) == "!defined(A)"
    assert when(text, headers, include_path=(path.removesuffix("b.h"),)) is NEVER


@pytest.mark.parametrize(("path", "expected"), [("a.c", NEVER), ("a.cpp", ""), ("a.h", "defined(__cplusplus)")])
def test_a_source_has_its_language_unless_another_includes_it(path, expected):
    files = {path: f"#ifdef __cplusplus\n{X}#endif"}
    assert includes_of(graph_of(files), path).get("<x>") == expected
    assert includes_of(graph_of(files | {"all.cc": f'#include "{path}"'}), path) == {"<x>": "defined(__cplusplus)"}


def test_a_macro_comes_up_a_chain_longer_than_the_stack():
    files = {f"h{at}.h": f'#include "h{at + 1}.h"\n#if A\n{X}#endif' for at in range(1100)}
    assert when(f'#include "h0.h"\n#if A\n{X}#endif', files | {"h1100.h": "#define A 0"}) is NEVER


def test_a_header_may_be_named_by_a_macro_of_its_includer():
    others = {"m.c": '#define A <x>\n#include "a.h"', "unrelated.c": "#define A <y>\n#include <z>"}
    assert includes_of(graph_of({"a.h": "#include A"} | others), "a.h") == {"<x>": "A is <x>"}


def test_a_macro_may_name_any_number_of_headers():
    text = "".join(f"#if BOARD == {number}\n#define A <h{number}>\n#endif\n" for number in range(40))
    assert len(graph_of({"a.h": text + "#include A"}).includes("a.h")) == 40


def test_settings_decide_unless_the_source_overrules_them():
    text = f"#if defined(_WIN32) || LEVEL > 1\n{X}#endif"
    assert when(text, undefined=("_WIN32",)) == "LEVEL > 1"
    assert when(text, undefined=("_WIN32",), predefined=("LEVEL",)) is NEVER
    assert when(text, predefined=("LEVEL=2",)) == ""
    assert when("#define LEVEL 2\n" + text, predefined=("LEVEL=0",)) == ""
    assert when("#include USER", predefined=("USER=<x>",)) == ""


@pytest.mark.parametrize(
    ("first", "second", "is_possible"),
    [
        ("", "", False),
        ("#define A\n", "", True),
        ('#include "sets.h"\n', "", True),
        ("", '#include "sets.h"\n', True),
        ("", "#define A\n", True),
    ],
)
def test_opposite_tests_exclude_each_other_unless_the_macro_changes_between(first, second, is_possible):
    files = {
        "a.h": f'#pragma once\n#ifndef A\n{first}#include "b.h"\n#endif',
        "b.h": f"{second}#ifdef A\n{X}#endif",
        "sets.h": "#pragma once\n#if B\n#define A\n#endif",
    }
    graph = graph_of(files)
    assert bool(both(graph.ways("a.h", "b.h"), graph.ways("b.h", "<x>"))) == is_possible


def test_a_header_that_was_read_before_the_test_changes_nothing_after_it():
    graph = graph_of(
        {
            "common.h": "#pragma once\n#ifndef COMPILED\n#define INLINE\n#endif",
            "a.h": '#pragma once\n#include "common.h"\n#ifdef INLINE\n#include "a-inl.h"\n#endif',
            "a-inl.h": '#pragma once\n#ifndef INLINE\n#include "a.h"\n#endif\n#include "common.h"',
        }
    )
    assert not both(graph.ways("a.h", "a-inl.h"), graph.ways("a-inl.h", "a.h"))


def test_a_compiler_decides_its_own_macros_and_those_that_follow_from_them():
    tests = {"w": "defined(_WIN32)", "mine": "MY_WINDOWS", "new": "__cplusplus >= 201703L", "open": "OPTION"}
    text = "".join(f"#if {test}\n#include <{name}>\n#endif\n" for name, test in tests.items())
    graph = graph_of({"a.cc": text, "os.h": "#ifdef _WIN32\n#define MY_WINDOWS 1\n#endif\n"})
    compiled = graph.under(Compiler({"__cplusplus": "201703L"}, lambda name, _: name.startswith("_")))
    assert includes_of(compiled, "a.cc") == {"<new>": "", "<open>": "OPTION"}
    assert len(graph.includes("a.cc")) == 4
    assert (graph.lines("os.h"), graph.is_source("os.h"), graph.is_source("a.cc")) == (3, False, True)
