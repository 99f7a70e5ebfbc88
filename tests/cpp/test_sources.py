"""Two revisions' sources: what differs, what is read, and what is said of the rest."""

import pytest

from mapdiff.cpp.suffixes import touches_sources
from tests.cpp.test_against_gcc import INCLUDE_PATH, Author
from tests.cpp.trees import Link, compared, edited_files, graph_of

PROJECT = {"a.h": '#include "b.h"\nint a;', "b.h": "#if B\n#include <map>\n#endif", "m.c": '#include "a.h"'}


@pytest.mark.parametrize(
    ("test", "changes"),
    [("1", ["added"]), ("B || C", ["added"]), ("B && C", ["removed"]), ("!B", ["removed", "added"]), ("B != 0", [])],
)
def test_an_include_changes_also_when_other_builds_take_it(test, changes):
    read = compared(PROJECT, {"b.h": f"#if {test}\n#include <map>\n#endif"})
    assert read.edges == [(change, "b.h", "<map>") for change in changes]


def test_an_edit_of_code_alone_reads_no_other_file():
    read = compared(PROJECT, {"a.h": '\n#include "b.h" // why\nlong a;', "README.md": "# include <x>"})
    assert (read.edges, read.warnings, read.sources.unreadable(), read.notes) == ([], [], {}, ())
    assert edited_files(read) == []
    assert {*read.sources.pair.old.reads, *read.sources.pair.new.reads} == {"a.h"}


def test_an_unchanged_file_is_read_once():
    pair = compared(PROJECT, {"a.h": "#include <set>"}).sources.pair
    assert sorted(pair.old.reads + pair.new.reads) == ["a.h", "a.h", "b.h", "m.c"]


def test_a_file_of_any_name_is_read_once_it_is_included_and_is_no_new_file_for_that():
    old = PROJECT | {"ops.def": '#include ".x/list"', ".x/list": "#include <set>", ".x/other.h": "#include <set>"}
    read = compared(old, {"m.c": '#include "a.h"\n#include "ops.def"'})
    assert read.edges == [("added", "m.c", "ops.def")]
    assert list(read.graphs[1].includers("<set>")) == [".x/list"]


@pytest.mark.parametrize("name", ["parse.y", "version.cpp.in", "prefix.pch"])
def test_a_file_that_holds_c_is_read_for_its_name(name):
    assert compared({name: ""}, {name: "#include <set>"}).edges == [("added", name, "<set>")]


@pytest.mark.parametrize(("start", "predefined"), [('#define B "t.def"\n#define A B\n', ()), ("", ('A="t.def"',))])
def test_a_file_is_read_however_a_macro_comes_to_name_it(start, predefined):
    read = compared({"m.c": start + "#include A", "t.def": ""}, {"t.def": "#include <set>"}, predefined=predefined)
    assert read.edges == [("added", "t.def", "<set>")]


def test_an_edit_of_code_alone_counts_in_a_header_without_a_suffix_and_in_a_hidden_input():
    old = {"m.c": '#include "Core"', "Core": "#pragma once\nint a;", ".own/b.c": "int b;"}
    read = compared(old, {"Core": "#pragma once\nlong a;", ".own/b.c": "long b;"}, input=(".", ".own"))
    assert read.sources.changed_files == [".own/b.c", "Core"]


@pytest.mark.parametrize("age", [0, 1])
def test_a_file_that_is_no_text_is_named_and_makes_up_no_change(age):
    texts = [PROJECT["a.h"], bytes(99)] if age else [bytes(99), PROJECT["a.h"]]
    read = compared(PROJECT | {"a.h": texts[0]}, {"a.h": texts[1]})
    assert list(read.sources.unreadable()) == ["a.h"]
    assert (read.edges, edited_files(read)) == ([], [])
    assert list(read.graphs[age].includes("a.h")) == ["b.h"]


def test_an_unchanged_file_that_is_no_text_gets_a_note():
    read = compared(PROJECT | {"b.h": bytes(99), "logo.bin": bytes(99)}, {"m.c": "", "logo.bin": bytes(98)})
    assert not read.sources.unreadable()
    assert [note.endswith(": b.h.") for note in read.notes] == [True]
    assert not read.graphs[1].is_exact()


def test_a_file_that_is_no_text_can_be_excluded_unless_it_is_included():
    old = PROJECT | {"data/x.inc": bytes(99)}
    assert compared(old, {"m.c": ""}, exclude=("data",)).graphs[1].is_exact()
    assert not compared(old, {"m.c": '#include "x.inc"'}, exclude=("data",)).graphs[1].is_exact()


def test_headers_of_one_name_read_differently():
    paths = ["chain.h", "src/chain.h", "src/io/chain.h", "test/io/chain.h", "src/util/chain.h", "src/only.h"]
    graph = graph_of(dict.fromkeys(paths, ""))
    texts = ["./chain.h", "src/chain.h", "src/io/chain.h", "test/io/chain.h", "util/chain.h", "only.h"]
    assert [graph.ref(each).text for each in paths] == texts


def test_settings_narrow_what_is_reported_and_not_the_graph():
    old = {"src/a.h": "", "src/vendor/v.h": "", "tools/t.c": ""}
    read = compared(old, dict.fromkeys(old, "#include <map>"), input=("./src",), exclude=("vendor",))
    assert len(read.edges) == 3
    assert edited_files(read) == ["src/a.h"]


@pytest.mark.parametrize("seed", range(40))
def test_what_the_old_revision_takes_from_the_new_is_what_it_would_find_alone(seed):
    author = Author(seed)
    old = author.files()
    edited, gone = author.rng.sample(author.headers, 2)
    changes = {edited: author.body(edited), gone: None if seed % 2 else old[gone]}
    shared, alone = (
        compared(old, changes, include_path=INCLUDE_PATH).graphs[0],
        graph_of(old, include_path=INCLUDE_PATH),
    )
    for file in old:
        assert {each: line.ways for each, line in shared.edges(file).items()} == {
            each: line.ways for each, line in alone.edges(file).items()
        }


@pytest.mark.parametrize(
    ("changes", "expected"),
    [
        ({"README.md": "#include <x>", "notes.txt": "# include this", "tools/run": "#!/bin/sh"}, False),
        ({"list": "B"}, False),
        ({"list": '#include "a.h"'.encode("utf-16")}, True),
        ({"ops.def": "OP"}, True),
        ({"lib": Link("src")}, True),
        ({"a.h": None}, True),
    ],
)
def test_whether_a_change_touches_sources(changes, expected):
    assert touches_sources(compared(PROJECT | {"list": "A"}, changes).sources.pair) == expected
