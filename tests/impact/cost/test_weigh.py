"""Weights, budgets and what is said of headers that were not weighed."""

import pytest

from mapdiff.cpp.compiler import Answer
from mapdiff.impact.cost import build, weigh
from mapdiff.impact.graph import unchecked_rules
from mapdiff.options import Budget, Options, Rule
from tests.impact.cost.weighed import Sized, of_change, of_revision

pytestmark = pytest.mark.usefixtures("_made_up_compiler")


def budget(text, **keys):
    return Rule("budget", max_cost=Budget(float(text.rstrip("%")), text.endswith("%")), **keys)


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        # What a source had already is no gain.
        ("a.cpp: a.h <set>; b.cpp: a.h", "a.cpp: a.h <set>; b.cpp: a.h; a.h: <map>", {"a.h <map>": (2, 30000, True)}),
        # What two includes bring is counted under both.
        ("a.cpp:", "a.cpp: <map> <set>", {"a.cpp <map>": (1, 29000, True), "a.cpp <set>": (1, 30000, True)}),
        # An include that moves from a header to its source adds nothing.
        (
            "a.cpp: a.h; b.cpp: a.h; a.h: <map>",
            "a.cpp: a.h <map>; b.cpp: a.h",
            {"a.cpp <map>": (0, 0, True), "a.h <map>": (1, 29000, True)},
        ),
        # A second way to a header is not to blame for what that header gains.
        (
            "a.cpp: a.h; a.h: b.h",
            "a.cpp: a.h b.h; a.h: b.h; b.h: <map>",
            {"a.cpp b.h": (0, 0, True), "b.h <map>": (1, 29000, True)},
        ),
        ("a.cpp: a.h; b.c: a.h", "a.cpp: a.h; b.c: a.h; a.h: <map>", {"a.h <map>": (2, 29000, False)}),
        # A new source would have read a header anyway, so it counts only for itself, with its own lines.
        (
            "a.cpp: a.h b.h",
            "a.cpp: a.h b.h; a.h: b.h; new.cpp: a.h b.h",
            {"a.h b.h": (0, 0, True), "new.cpp a.h": (1, 30, True), "new.cpp b.h": (1, 30, True)},
        ),
        ("a.cpp:; a.h:", "a.cpp:; a.h: <map>", {"a.h <map>": (0, 0, True)}),
    ],
)
def test_weights(old, new, expected):
    assert of_change(old, new)[1] == expected


@pytest.mark.parametrize(
    ("old", "new", "limit", "expected"),
    [
        ("a.cpp:", "a.cpp: a.h", "10", ""),
        ("a.cpp:", "a.cpp: a.h", "9", "the change adds 10 lines, and the budget is 9"),
        ("a.cpp:", "a.cpp: a.h", "0", "the change adds 10 lines, and the budget is 0"),
        ("a.cpp:", "a.cpp: a.h", "100%", ""),
        ("a.cpp:", "a.cpp: a.h", "99.5%", "the change adds 10 lines to 10, and the budget is 99.5%"),
        ("a.cpp: <map>; b.cpp:", "a.cpp:; b.cpp: <map>", "0", ""),
        ("a.cpp: <absent>", "a.cpp: <absent> a.h", "10", ""),
        ("a.cpp: <absent>", "a.cpp: a.h", "10", ""),
        ("a.cpp: <absent>", "a.cpp: <absent> a.h", "5%", "adds 10 lines to the 10 that were weighed"),
        ("a.cpp:", "a.cpp: <absent> a.h", "9", "adds 10 weighed lines"),
        ("a.cpp:", "a.cpp: <absent>", "9", "could not be checked: the change adds <absent>"),
        ("a.cpp: <absent>", "a.cpp: a.h", "9", "could not be checked: the change removes <absent>"),
        ("a.h:", "a.h: <map>", "9", "could not be checked: there is no source file"),
    ],
)
def test_budgets(old, new, limit, expected):
    weighed, _ = of_change(old, new, budget(limit))
    is_unchecked = "could not be checked" in expected
    said = [each.text for each in (weighed.warnings if is_unchecked else weighed.violations)]
    assert [expected in text for text in said] == [True] * bool(expected)
    assert len(weighed.warnings) + len(weighed.violations) == len(said)
    assert unchecked_rules(weighed.warnings) == ("budget",) * is_unchecked


def test_a_broken_budget_points_at_the_heaviest_include():
    rule = budget("5", level="warning", message="Ask first.")
    (violation,) = of_change("a.cpp:", "a.cpp: a.h <set> <map>", rule)[0].violations
    assert (violation.location[:2], violation.level) == (("a.cpp", 2), "warning")
    assert violation.text.endswith("Ask first.")
    assert [each.target.name for each in violation.includes] == ["<set>", "<map>", "a.h"]


def test_a_budget_that_only_warns_is_not_required_to_be_checked():
    weighed, _ = of_change("a.cpp:", "a.cpp: <absent>", budget("5", level="warning"))
    assert (len(weighed.warnings), unchecked_rules(weighed.warnings)) == (1, ())


def test_without_a_compiler(monkeypatch):
    monkeypatch.setattr(build, "ask_compiler", lambda *_: Answer({}, None, "there is none"))
    weighed, weights = of_change("a.cpp: <map>", "a.cpp: <map> a.h", budget("5%"), budget("5"))
    assert (weighed.cost.added, weighed.cost.exact, weights["a.cpp a.h"].exact) == (10, False, True)
    assert weighed.notes == ["Not weighed, since there is none: <map>."]
    assert "the old total is not known, since there is none" in weighed.warnings[0].text
    assert len(weighed.violations) == 1
    assert of_change("a.cpp:", "a.cpp: a.h")[0].cost.exact


def test_without_sources_nothing_passes_in_silence():
    assert weigh.unweighed(Options(cost=True, rules=[budget("5%")])).warnings[0].unchecked == "budget"
    assert "needs --build" in weigh.unweighed(Options(cost=True)).warnings[0].text
    assert "no source file" in of_revision("a.h: <map>").notes[0]


def test_a_narrowed_report_keeps_the_figures_of_what_it_shows():
    files = "a.cpp: a.h; b.cpp: b.h; c.cpp: <set>; b.h: a.h; a.h: deep.h <map>"
    whole, narrowed = of_revision(files), of_revision(Sized(files, reported={"a.h"}))
    assert narrowed.headers == [each for each in whole.headers if each.header.name in ("a.h", "<map>")]
    assert narrowed.cuts == [each for each in whole.cuts if each.source.name == "a.h"]
    assert (narrowed.cost.sources, whole.cost.sources) == (2, 3)
