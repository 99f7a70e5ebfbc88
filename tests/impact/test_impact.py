"""Reach, cycles and `--why` on graphs of a given shape."""

import pytest

from mapdiff.impact.graph import Impact
from mapdiff.options import Rule
from mapdiff.report.basics import Location
from tests.graphs import Graph, impact, names, project, state, texts

USERS = "main.cpp: app.h; app.h: util.h; tool.cpp: util.h <iostream>; log.h: <iostream>"


def counts(reach):
    return [(each.header.name, each.gained, each.lost) for each in reach]


def test_a_file_that_has_another_way_to_a_header_does_not_lose_it():
    result = impact(f"{USERS}; util.h: log.h", USERS)
    (own,) = result.reach_by_cause.values()
    assert counts(result.reach) == counts(own) == [("log.h", 0, 4), ("<iostream>", 0, 3)]
    assert [names(each.files) for each in own] == ["util.h app.h tool.cpp main.cpp", "util.h app.h main.cpp"]
    assert all(each.exact and not each.shared for each in own)


def test_a_direct_include_of_what_was_reached_changes_no_reach():
    result = impact("a.h: b.h; b.h: c.h", "a.h: b.h c.h; b.h: c.h <x>")
    ((only,),) = result.reach_by_cause.values()
    assert (only.header.name, names(only.files)) == ("<x>", "b.h a.h")


def test_two_includes_share_the_credit():
    result = impact("main.cpp: a.h b.h; c.cpp: a.h", "main.cpp: a.h b.h; c.cpp: a.h; a.h: <x>; b.h: <x>")
    assert counts(result.reach) == [("<x>", 4, 0)]
    assert sorted((each.gained, each.shared) for (each,) in result.reach_by_cause.values()) == [(2, 1), (3, 1)]


def test_a_new_file_is_not_counted_and_the_include_of_it_has_the_credit():
    result = impact("main.cpp: a.h", "main.cpp: a.h; a.h: new.h; new.h: <x>")
    assert [counts(each) for each in result.reach_by_cause.values()] == [[("new.h", 2, 0), ("<x>", 2, 0)]]


def test_incomplete_evidence_is_marked():
    result = impact(Graph(project("a.h: b.h"), exact=False), "a.h: b.h; b.h: a.h")
    assert [each.exact for each in (*result.reach, *result.reach_by_cause[0])] == [False, False]
    assert texts(result.cycles) == ["new include cycle, likely: b.h → a.h → b.h"]


def test_what_follows_from_an_ignored_include_is_left_out_but_still_breaks_a_rule():
    sides = "a.h: b.h", "a.h: b.h <x>; b.h: a.h"
    result = impact(*sides, Rule("r", cycles="files"), ignored=[("b.h", "a.h")])
    assert (counts(result.reach), result.cycles) == ([("<x>", 2, 0)], [])
    assert [(each.cause, each.location) for each in result.violations] == [(None, Location("b.h", 1))]


def test_a_cycle_is_the_shortest_through_a_new_include():
    old = "a.h: b.h; b.h: c.h; c.h: d.h; d.h: <x>"
    new = "a.h: b.h; b.h: c.h; c.h: d.h; d.h: <x> a.h b.h"
    (added,), (removed,) = impact(old, new).cycles, impact(new, old).cycles
    assert (added.text, added.location) == ("new include cycle: d.h → b.h → c.h → d.h", Location("d.h", 3))
    assert (removed.change, removed.text) == ("removed", "broken include cycle: d.h → b.h → c.h → d.h")


def test_a_file_that_includes_itself_is_a_cycle():
    assert texts(impact("time.h:", "time.h: time.h").cycles) == ["new include cycle: time.h → time.h"]


def test_directories_can_form_a_cycle_where_their_files_do_not():
    old = "io/a.h: core/b.h; core/c.h:; io/d.h:; core/e.h:"
    (cycle,) = impact(old, f"{old}; core/c.h: io/d.h").cycles
    assert (cycle.relation, names(cycle.path), cycle.cause) == ("depends", "core io", 0)
    assert cycle.text == "new directory cycle: core/ → io/ → core/"
    assert impact(f"{old}; core/e.h: io/e.h", f"{old}; core/e.h: io/e.h; core/c.h: io/d.h").cycles == []


@pytest.mark.parametrize("name", ["iostream", "<iostream>", "iostr*"])
def test_why(name):
    result = impact(f"{USERS}; util.h: log.h", USERS, why=name)
    assert [(each.change, names(each.path)) for each in result.chains] == [
        ("removed", "util.h log.h <iostream>"),
        ("removed", "app.h util.h log.h <iostream>"),
        ("removed", "main.cpp app.h util.h log.h <iostream>"),
    ]
    assert result.warnings == []


@pytest.mark.parametrize("name", ["log.h", '"log.h"', "io/log.h", "./src/io/log.h"])
def test_why_takes_the_end_of_a_path(name):
    result = impact("a.h:; src/io/log.h:", "a.h: src/io/log.h src/catalog.h", why=name)
    assert [names(each.path) for each in result.chains] == ["a.h src/io/log.h"]


@pytest.mark.parametrize(
    ("name", "warning"),
    [
        ("iostraem", '--why: "iostraem" matches no header in either revision'),
        ("", '--why: "" matches no header in either revision'),
        ("iostream", '--why: no file gained or lost "iostream"'),
    ],
)
def test_why_without_an_answer(name, warning):
    assert impact(USERS, USERS, why=name).warnings == [(warning, "other" if "gained" in warning else "no header", "")]


def asked(old, new):
    graphs = Graph(project(old)), Graph(project(new))
    impact(*graphs)
    return {(question, file) for graph in graphs for question, file in graph.asked if question != "has"}


def test_nothing_is_asked_where_nothing_changed():
    graphs = Graph(project(USERS)), Graph(project(USERS))
    assert impact(*graphs) == Impact()
    assert [graph.asked for graph in graphs] == [[], []]


def test_the_search_stops_at_a_file_that_gains_nothing():
    old = "top.cpp: b.h; b.h: a.h <x>; other.cpp: other.h"
    files = {file for _, file in asked(old, f"{old}; a.h: <x>")}
    assert files == {"a.h", "b.h", "<x>"}


def test_the_files_are_listed_only_for_a_link_between_directories_that_may_be_new():
    old = "io/a.h: core/b.h; io/c.h:; core/d.h:"
    for added in "io/a.h: core/b.h core/d.h", "io/c.h: core/b.h", "io/c.h: io/a.h <x>":
        assert ("files", None) not in asked(old, f"{old}; {added}")
    assert ("files", None) in asked(old, f"{old}; io/c.h: core/d.h")


def test_a_chain_longer_than_the_stack():
    count = 3000
    old = {f"d{number}/f.h": [f"d{number + 1}/f.h"] for number in range(count)} | {f"d{count}/f.h": []}
    new = old | {f"d{count}/f.h": ["d0/f.h", "<x>"]}
    result = impact(old, new, Rule("r", sources=("d0/*",), forbid=("<x>",), indirect=True))
    assert counts(result.reach[:2]) == [("<x>", count + 1, 0), ("d0/f.h", count, 0)]
    assert [len(each.path) for each in (*result.cycles, *result.violations)] == [count + 1, count + 1, count + 2]


def test_a_cycle_of_folders_carries_an_include_for_each_step():
    old, new = "a/x.h: b/y.h", "a/x.h: b/y.h; b/z.h: a/w.h"
    result = impact(old, new, Rule("r", cycles="directories"))
    for each in *result.cycles, *result.violations, *state(new).cycles:
        steps = {(step.source.name, step.target.name, step.location.line) for step in each.includes}
        assert steps == {("b/z.h", "a/w.h", 1), ("a/x.h", "b/y.h", 1)}
