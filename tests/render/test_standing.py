"""What every format says of gaps, debt, cost, the docs and one revision."""

import json

import pytest

from mapdiff.render import cost_words, github, headline, markdown, sarif, text
from mapdiff.report import DocsCheck, StaleFile
from mapdiff.report.impact import Chain, Cost, Cut, Debt, HeaderCost, PlacedInclude, Violation, Weight
from mapdiff.report.maps import MapDiff
from tests.render.test_markdown import rendered
from tests.render.test_sarif import checked, results
from tests.reports import at, cause, cycle, reach, ref, release, report, violation
from tests.support import HOSTILE, annotations

BROKEN = violation("a.h", "b.h")
STALE = DocsCheck(
    (StaleFile("src/boat.cpp", "includes oar.h, which its docs lack", 4),), ("docs/raft.html", "docs/r.map"), 9
)


def located(place):
    return place._replace(in_repository=True)


def in_sarif(found, **options):
    return checked(sarif.render(found, located, version="1", **options))


def in_github(found, **options):
    return annotations(github.render(found, located, **options))


FORMATS = {
    "text": text.render,
    "markdown": lambda found, **options: rendered(markdown.render(found, **options)).text_content(),
    "github": lambda found, **options: github.render(found, located, **options).replace("%25", "%"),
    "sarif": lambda found, **options: json.dumps(in_sarif(found, **options), ensure_ascii=False).replace('\\"', '"'),
}


@pytest.fixture(params=FORMATS)
def render(request):
    return FORMATS[request.param]


@pytest.mark.parametrize(
    ("fields", "said"),
    [
        ({"left_out": ("classes", "calls")}, "Incomplete: classes and calls were left out."),
        ({"unchecked": ("budget",)}, "Incomplete: 1 rule could not be checked."),
        ({"maps": (MapDiff("a.h", "a.h", "error", file="a.h", error="not text"),)}, "1 file could not be compared"),
        ({"excused": (BROKEN,)}, "1 violation excused by an edit to the config."),
        ({"violations": (BROKEN._replace(level="warning"),)}, "1 rule warning."),
        ({"docs": STALE}, "1 file with stale docs, 2 leftovers."),
    ],
)
def test_what_is_no_clean_result_does_not_read_as_one(render, fields, said):
    shown = render(report(**fields))
    assert (said in shown, "no real change" in shown.lower()) == (True, False)


@pytest.mark.parametrize(
    ("fields", "said"),
    [
        ({"changed_pages": 12}, "No real change. 12 pages changed"),
        ({"changed_pages": 12, "set_aside": ("page Guide has changed text",)}, "12 pages changed."),
        ({"docs": DocsCheck((), (), 9)}, "The docs match the source (9 files checked)."),
        ({"docs": DocsCheck((), ("a",), 0)}, "could not be checked against any source. The docs hold 1 file left over"),
        ({"docs": DocsCheck((), (), 9, 2)}, "in the 9 files that could be checked. 2 files could not be checked."),
        ({"docs": STALE}, "src/boat.cpp includes oar.h, which its docs lack"),
        ({"fixed": (BROKEN,), "debts": (Debt("light", 2),)}, '"light": 1 violation mended, 2 old violations remain'),
        ({"fixed": (BROKEN,)}, "mended: rule light: a.h → b.h"),
        ({"excused": (BROKEN,)}, "rule light: a.h → b.h"),
        (
            {"cost": Cost(58, 0, 200, 258, True, 24, "g++ 12")},
            "24 sources read 58 more lines (+29%); compiler: g++ 12",
        ),
        ({"causes": (cause("a.h", "b.h", weight=Weight(2, 7, False)),)}, "2 sources read at least 7 more lines"),
        ({"causes": (cause("a.h", "b.h", reach=(reach("b.h", 3, sources=(2, 0)),)),)}, "reach b.h (2 sources)"),
        ({"causes": (cause("a.h", "b.h", reach=(reach("b.h", always=(3, 0)),)),)}, "3 files now always reach b.h"),
        ({"entities": 0, "from_sources": True}, "No real change. No source file differs."),
    ],
)
def test_each_format_says(render, fields, said):
    assert said in render(report(**fields))


@pytest.mark.parametrize(
    ("kinds", "said"),
    [
        ([None, None], "2 real changes."),
        (["now"], "1 real change (edited in the source)."),
        (["earlier", "earlier"], "2 real changes (all catching up with the source)."),
        (["absent", None, "now"], "3 real changes (1 edited in the source, 1 not in the source)."),
    ],
)
def test_the_verdict_sums_up_the_sources_and_takes_no_more_lines(kinds, said):
    found = report(*(cause(f"{number}.h", "b.h", in_source=kind) for number, kind in enumerate(kinds)))
    assert (headline.outcome(found), len(text.render(found).splitlines())) == (said, len(kinds) + 1)


def test_each_change_says_how_it_stands_to_the_source(render):
    assert render(report(cause("a.h", "b.h", in_source="absent"))).count("not in the source") >= 2


@pytest.mark.parametrize(
    ("debt", "fixed", "said"),
    [
        (0, (), []),
        (None, (), []),
        (1, (), ["1 old violation remains"]),
        (0, (BROKEN,), ["1 violation mended, no old one remains"]),
        (None, (BROKEN,), ["1 violation mended"]),
    ],
)
def test_debt(debt, fixed, said):
    assert headline.standing(report(debts=(Debt("light", debt),), fixed=fixed), verbose=True) == [
        f'rule "light": {each}' for each in said
    ]


@pytest.mark.parametrize(
    ("weighed", "said"),
    [
        (Cost(0, 30, 2000, 1970, True, 1), "1 source reads 30 fewer lines (-1.5%)"),
        (Cost(5, 4, 9000, 9001, True, 2), "2 sources read 5 more lines and 4 fewer lines"),
        (Cost(9, 0, 0, 9, True, 1), "1 source reads 9 more lines"),
        (Cost(9, 0, 9, 18, False, 2), "2 sources read at least 9 more lines (+100% of what was weighed)"),
        (Cost(0, 0, 9, 9, False), "no source reads more or fewer lines, as far as they could be weighed"),
    ],
)
def test_cost(weighed, said):
    assert cost_words.total(report(cost=weighed)) == said


@pytest.mark.parametrize(
    ("fields", "said"),
    [
        ({"debts": (Debt("light", 7),)}, "7 old violations"),
        ({"cost": Cost(29, 0, 9000, 9029, True, 2)}, "29 more lines"),
    ],
)
def test_what_did_not_change_is_told_only_if_all_is_asked_for(render, fields, said):
    assert [said in render(report(**fields), verbose=verbose) for verbose in (False, True)] == [False, True]


def test_a_figure_that_may_be_too_high_is_no_lower_bound(render):
    weighed = cause("a.h", "b.h", weight=Weight(2, 7, False))
    shown = render(report(weighed, cost=Cost(7, 0, 90, 97, False, 2, may_be_less=True)))
    assert ("about 7 more lines" in shown, "at least" in shown) == (True, False)


def test_one_include_s_share_of_an_incomplete_total_says_so():
    weighed = cause("a.h", "b.h", weight=Weight(2, 9, True))
    assert cost_words.weight(weighed, Cost(9, 0, 90, 99, False, 2)).endswith("9 more lines (+10% of what was weighed)")


def test_a_cycle_that_breaks_a_rule_is_told_once(render):
    broken = violation("b.h", "a.h", cycle="includes")
    shown = render(report(cause("a.h", "b.h"), cycles=(cycle("a.h", "b.h", cause=0),), violations=(broken,)))
    assert (broken.text in shown, "cycle" in shown) == (True, False)


def test_a_budget_and_a_cycle_of_folders_name_their_includes(render):
    includes = tuple(PlacedInclude(ref(f"a{n}.h"), ref("b.h"), at(f"src/a{n}.h")) for n in range(9))
    budget = Violation("budget", (), "over the budget", includes=includes)
    folders = cycle("core/", "io/")._replace(relation="depends", includes=includes)
    for found in report(violations=(budget,)), report(cycles=(folders,)):
        assert all(said in render(found) for said in ("a0.h includes b.h (src/a0.h:7)", "and 6 more"))
        assert "a8.h includes b.h" in render(found, verbose=True)


def test_cost_outranks_reach():
    wide = cause("a.h", "wide.h", reach=(reach("wide.h", 50),), weight=Weight(30, 90, True))
    found = report(wide, cause("b.h", "<regex>", weight=Weight(2, 60_000, True)))
    assert text.render(found).startswith("+ b.h now includes <regex>")


@pytest.mark.parametrize(("count", "verbose", "is_said"), [(2, False, True), (30, False, False), (30, True, True)])
def test_only_a_short_report_says_of_each_include_that_it_is_free(count, verbose, is_said):
    found = report(*(cause(f"{number}.h", "b.h", weight=Weight(0, 0, True)) for number in range(count)))
    assert ("no source reads more lines" in text.render(found, verbose=verbose)) == is_said


def test_a_chain_names_its_conditions():
    found = report(chains=(Chain("added", (ref("a.c"), ref("w.h")), ("defined(_WIN32)",)),))
    assert all("if defined(_WIN32)" in FORMATS[name](found) for name in ("text", "markdown", "github"))


def test_leftovers_are_listed_only_if_all_is_asked_for(render):
    found = report(docs=STALE)
    assert ["docs/r.map" in render(found, verbose=verbose) for verbose in (False, True)] == [False, True]


@pytest.mark.parametrize(("fail_on", "level"), [([], "warning"), (["stale"], "error")])
def test_stale_docs_are_annotated_on_their_source(fail_on, level):
    first = in_github(report(docs=STALE), fail_on=fail_on)[0]
    assert (first["level"], first["file"], first["line"]) == (level, "src/boat.cpp", "4")
    assert results(in_sarif(report(docs=STALE), fail_on=fail_on))[0] == ("docs/stale", level, "src/boat.cpp", 4)


def test_excused_and_lenient_violations_are_warnings_that_come_first():
    found = release()._replace(excused=(BROKEN,), violations=(violation("c.h", "d.h", rule="mild", level="warning"),))
    assert [(each["level"], each["title"], each["file"]) for each in in_github(found, fail_on=["rule"])[:2]] == [
        ("warning", "Excused from the rule: light", "src/a.h"),
        ("warning", "Breaks the rule: mild", "src/c.h"),
    ]
    assert [each[:2] for each in results(in_sarif(found))[:2]] == [
        ("excused/light", "warning"),
        ("rule/mild", "warning"),
    ]


def test_what_was_left_out_is_a_warning_within_the_runner_s_allowance():
    warnings = [each for each in in_github(release()._replace(left_out=("calls",))) if each["level"] == "warning"]
    assert (len(warnings), "calls were left out" in warnings[-1]["message"]) == (github.PER_LEVEL, True)


def test_a_summary_with_everything_keeps_its_length():
    found = release()._replace(excused=(BROKEN,) * 9, fixed=(BROKEN,) * 9, docs=STALE, debts=(Debt("light", 3),))
    assert len(text.render(found, summary=True).splitlines()) <= 25


def revision(count, name="HEAD"):
    numbers = range(count)
    return report(
        at=name,
        from_sources=True,
        violations=tuple(violation(f"v{n}.h", "b.h", rule=rule) for rule in ("one", name) for n in numbers),
        cycles=tuple(cycle(f"c{n}.h", "b.h") for n in numbers),
        headers=tuple(HeaderCost(ref(f"h{n}.h"), 3, 900 - n) for n in numbers),
        cuts=tuple(Cut(ref(f"x{n}.h"), ref("heavy.h"), at(f"src/x{n}.h"), 800 - n) for n in numbers),
        cost=Cost(0, 0, 5000, 5000, True, 3),
        notes=tuple(f"remark {n}" for n in numbers),
    )


def test_one_revision(render):
    shown = render(revision(40))
    said = [
        "At HEAD: 80 rule violations, 40 cycles.",
        "3 sources read 5,000 lines",
        "rule one: v0.h",
        "rule HEAD: v0.h",
    ]
    said += ["c0.h → b.h", "h0.h", "900", "in 3 sources", "x0.h → heavy.h", "800", "src/x0.h:7"]
    assert [each for each in (*said, cost_words.CUT_CAVEAT) if each not in shown] == []
    assert ("x39.h" in shown, "h39.h" in shown) == (False, False)
    assert all(each in render(revision(40), verbose=True) for each in ("v39.h", "c39.h", "h39.h", "x39.h", "remark 39"))


@pytest.mark.parametrize("count", [0, 1, 4, 40])
def test_one_revision_fits_a_screen(count):
    assert len(text.render(revision(count)).splitlines()) <= 23
    assert len(markdown.render(revision(count)).splitlines()) <= 23


def test_markdown_has_no_limit_if_all_is_asked_for():
    assert "x1999.h" in markdown.render(revision(2000), verbose=True)


def test_hostile_names_stay_text():
    docs = DocsCheck((StaleFile(HOSTILE, HOSTILE, 1),), (HOSTILE,), 1)
    broken = (violation(HOSTILE, "b.h", rule=HOSTILE),)
    for found in revision(1, HOSTILE), report(docs=docs, excused=broken, fixed=broken, debts=(Debt(HOSTILE, 1),)):
        page = rendered(markdown.render(found, verbose=True))
        assert not page.xpath("//a | //img | //script")
        assert "@team" not in "".join(page.xpath("//text()[not(parent::code)]"))
        assert all("title" in each for each in in_github(found, verbose=True))
        assert not annotations(text.render(found, verbose=True))
