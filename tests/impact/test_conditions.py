"""Conditional includes: they count, each chain names its conditions, and an impossible chain does not exist."""

import pytest

from mapdiff.impact import routes
from mapdiff.options import Rule
from mapdiff.report.impact import if_clause
from tests.graphs import impact, names, state, texts

NO_X = Rule("r", sources=("a.h",), forbid=("<x>",), indirect=True)
NO_CYCLES = Rule("r", cycles="files")


@pytest.mark.parametrize(
    ("files", "chain"),
    [
        ("a.h: b.h?X; b.h: <x>?!Y&X", ("a.h b.h <x>", ("X", "!Y"))),
        ("a.h: <x>?X b.h; b.h: c.h; c.h: <x>", ("a.h b.h c.h <x>", ())),
        ("a.h: b.h?X; b.h: c.h; c.h: <x>?!X", None),
        ("a.h: b.h?X; b.h: <x>?!~X", None),
        ("a.h: b.h?~X; b.h: <x>?!X", ("a.h b.h <x>", ("X", "!X"))),
        ("a.h: b.h?X b.h?Y; b.h: <x>?!X", ("a.h b.h <x>", ("Y", "!X"))),
        ("a.h: b.h?X c.h; c.h: b.h; b.h: <x>?!X", ("a.h c.h b.h <x>", ("!X",))),
    ],
)
def test_the_chain_of_a_file(files, chain):
    found = [(names(each.path), each.conditions) for each in state(files, why="x").chains if each.path[0].name == "a.h"]
    assert found == [chain] * bool(chain)


@pytest.mark.parametrize("back", ["!X", "!~X"])
def test_a_header_and_its_inline_part_are_no_cycle(back):
    new = f"a.h: a-inl.h?X; a-inl.h: a.h?{back}"
    for old in "a.h: a-inl.h?X", f"a-inl.h: a.h?{back}":
        result = impact(old, new, NO_CYCLES)
        assert (result.cycles, result.violations, result.debts) == ([], [], [("r", 0)])


def test_a_cycle_names_its_conditions():
    (cycle,) = impact("a.h: b.h?X", "a.h: b.h?X; b.h: a.h?Y").cycles
    assert (cycle.text, cycle.conditions) == ("new include cycle: b.h → a.h → b.h (if Y and X)", ("Y", "X"))


@pytest.mark.parametrize(
    ("rule", "old", "new"),
    [
        (NO_X._replace(indirect=False), "a.h: <x>?X", "a.h: <x>"),
        (NO_X, "a.h: b.h; b.h: <x>?X c.h", "a.h: b.h; b.h: <x>?X c.h; c.h: <x>"),
        (NO_CYCLES, "a.h: b.h; b.h: a.h?X", "a.h: b.h; b.h: a.h"),
    ],
)
def test_from_some_builds_to_all_is_new_and_the_reverse_mends_nothing(rule, old, new):
    (violation,) = impact(old, new, rule).violations
    assert violation.text.endswith("(in every build now, and only in some before)") and not violation.conditions
    result = impact(new, old, rule)
    assert (result.violations, result.fixed, result.cycles, result.debts) == ([], [], [], [("r", 1)])


def test_a_forbidden_include_that_loses_its_condition_is_shown_by_itself():
    rule = NO_X._replace(forbid=("b.h", "<x>"))
    assert [
        names(each.path) for each in impact("a.h: b.h?X; b.h: <x>?!X", "a.h: b.h; b.h: <x>?!X", rule).violations
    ] == ["a.h b.h"]


def test_reach_counts_every_build_and_the_sources_apart():
    old = "main.cpp: a.h; a.h: b.h?X; tool.c: b.h; c.h: <x>?Y b.h"
    result = impact(old, f"{old}; b.h: <x>")
    for (reach,) in result.reach, result.reach_by_cause[0]:
        assert (reach.gained, reach.always, reach.sources) == (4, (3, 0), (2, 0))


def test_reach_has_an_entry_where_only_the_conditions_went():
    result = impact("a.h: <x>?X; b.h: a.h", "a.h: <x>; b.h: a.h")
    for (reach,) in result.reach, result.reach_by_cause[0]:
        assert (reach.gained, reach.lost, reach.always) == (0, 0, (2, 0))


def test_an_includer_can_gain_what_its_header_only_had_in_other_builds():
    result = impact("a.h: b.h?X; b.h: <x>?!X", "a.h: b.h?X; b.h: <x>?Y", NO_X)
    assert [(each.header.name, each.gained) for each in result.reach] == [("<x>", 1)]
    assert texts(result.violations) == ['rule "r": a.h must not reach <x>: a.h → b.h → <x> (if X and Y)']


def test_too_many_combinations_lose_no_chain():
    count = routes.MOST_NODES_OF_A_FILE.bit_length() + 20
    steps = "; ".join(f"f{at}: f{at + 1}?M{at} f{at + 1}?!M{at}" for at in range(count))
    last = "&".join(f"M{at}" for at in range(count))
    (violation,) = state(f"a.h: f0; {steps}; f{count}: <x>?{last}", NO_X).violations
    assert len(violation.path) == count + 3


def test_wording():
    assert [if_clause(each) for each in ([], ["A || B"], ["A || B", "!(C || D)"])] == [
        "",
        " (if A || B)",
        " (if (A || B) and !(C || D))",
    ]
