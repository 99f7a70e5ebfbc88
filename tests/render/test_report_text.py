"""The order and the words of a report, in text and JSON."""

import json

import jsonschema
import pytest

from mapdiff.render import headline, text, words
from mapdiff.render import json as json_format
from mapdiff.render.lines import sections
from mapdiff.report import DocsCheck, Report, StaleFile
from mapdiff.report.basics import Location, Ref
from mapdiff.report.impact import Chain, Cost, Cut, Debt, HeaderCost, PlacedInclude, Weight
from mapdiff.report.maps import MapDiff
from tests.reports import cause, cycle, finding, reach, ref, release, report, violation
from tests.support import ROOT


def lines(found, **options):
    return [" ".join(line.split()) for line in text.render(found, **options).splitlines()]


def test_sections_groups_and_reach_give_the_order():
    found = report(
        finding("D", "description", "class"),
        cause("z()", "g()", relation="calls"),
        cause("a()", "g()", relation="calls"),
        cause("C", "Base", relation="inherits"),
        cause("a.h", "small.h", reach=(reach("small.h", 2),)),
        cause("b.h", "middle.h", "removed", reach=(reach("middle.h", lost=5),)),
        cause("a.h", "wide.h", reach=(reach("wide.h", 9),)),
        cycles=(cycle("x.h", "y.h", change="removed"), cycle("a.h", "wide.h")),
        violations=(violation("a.h", "wide.h"),),
    )
    assert [(title, [entry.item.text for entry in entries]) for title, entries in sections(found).items()] == [
        ("Rule violations", ["rule light: a.h → wide.h"]),
        ("Cycles", ["new include cycle: a.h → wide.h → a.h", "broken include cycle: x.h → y.h → x.h"]),
        ("Includes", ["a.h now includes wide.h", "a.h now includes small.h", "b.h no longer includes middle.h"]),
        ("Declarations", ["C now derives from Base"]),
        ("Text", ["D: new description"]),
        ("Calls", ["a() now calls g()", "z() now calls g()"]),
    ]


def test_one_file_s_changes_of_no_reach_go_by_line():
    found = report(*(cause("a.h", f"{line}.h", location=Location("a.h", line)) for line in (6, 3)))
    assert [line.split()[-1] for line in lines(found)[:2]] == ["a.h:3", "a.h:6"]


def test_the_summary_says_how_many_are_only_likely():
    found = report(cause("a.h", "b.h", certainty="likely"), cause("a.h", "c.h", "removed"), cause(None, "d.h"))
    assert (
        lines(found, summary=True)[2] == "Includes: 1 include added, 1 removed; 1 file added (1 of the 3 only likely)"
    )


def test_the_summary_gives_the_reach_of_named_headers():
    unnamed = reach("x", 9)._replace(header=Ref(None, None, "an external header"))
    assert lines(report(reach=(unnamed, reach("b.h", 2))), summary=True)[2:] == ["2 files now reach b.h"]


@pytest.mark.parametrize(("most", "said"), [(1, "a.h and 2 more"), (None, "a.h, b.h and 1 unnamed")])
def test_a_full_list_does_not_read_as_cut(most, said):
    assert words.names([ref("a.h"), Ref(None, None, "an external header"), ref("b.h")], most) == said


def test_one_include_takes_one_line():
    found = report(cause("a.h", "<iostream>", "removed", reach=(reach("<iostream>", lost=14),)))
    assert lines(found) == [
        "- a.h no longer includes <iostream> src/a.h:7 (old) 14 files no longer reach <iostream>",
        "1 real change. 50 files, classes and functions compared.",
    ]


@pytest.mark.parametrize(
    ("reaches", "below"),
    [
        ([reach("b.h", 3, exact=False)], "at least 3 files now reach b.h"),
        ([reach("b.h", 3), reach("c.h", 3), reach("d.h", 1)], "3 files now reach b.h, c.h; 1 file now reaches d.h"),
        ([reach(f"{name}.h", 3) for name in "bcdef"], "3 files now reach b.h, c.h, d.h, e.h and more"),
        ([reach("b.h", 3, shared=2)], "3 files now reach b.h (2 of them through other changes too)"),
        ([reach("b.h", 3), reach("long" * 20, 2)], "3 files now reach b.h"),
        ([reach("b.h", 1), reach("c.h", 1)], "brings c.h"),
    ],
)
def test_reach(reaches, below):
    assert lines(report(cause("a.h", "b.h", reach=tuple(reaches), brought=(ref("c.h"),))))[1] == below


def test_a_reach_that_several_changes_make_is_totalled():
    causes = (cause(name, "<iostream>", "removed", reach=(reach("<iostream>", lost=7),)) for name in ("a.h", "b.h"))
    assert "in all, 14 files no longer reach <iostream>" in lines(report(*causes, reach=(reach("<iostream>", 0, 14),)))


@pytest.mark.parametrize(
    ("change", "below"),
    [
        ("added", "derives from Base; uses A, B; instantiates List"),
        ("removed", "derived from Base; used A, B; instantiated List"),
    ],
)
def test_own_dependencies_have_their_verbs(change, below):
    brought = {"Base": "inherits", "A": "uses", "List": "instantiates", "B": "uses"}
    new = cause(None, "C", change, "inherits", brought=tuple(map(ref, brought)), relations=(*brought.values(),))
    assert lines(report(new._replace(details=("a detail",))))[1:3] == [below, "a detail"]


@pytest.mark.parametrize(("path", "where"), [("a.h", ""), ("src/a.h", "src/a.h")])
def test_a_path_without_a_line_is_given_where_it_tells_something(path, where):
    found = report(cause("a.h", "b.h", "removed", location=Location(path)))
    assert lines(found)[0] == f"- a.h no longer includes b.h {where}".rstrip()


def test_what_was_set_aside_is_listed_if_all_is_asked_for():
    found = report(set_aside=("x.h lost an include",))
    assert [len(lines(found)), lines(found, verbose=True)[0]] == [1, "set aside: x.h lost an include"]


def test_a_long_report_opens_with_its_summary_and_counts_the_calls():
    found = release()
    alone, whole = lines(found, summary=True), lines(found)
    assert len(alone) == 23
    assert alone[0].startswith("120 real changes, 30 rule violations, 30 new cycles.")
    assert {"Declarations: 30 bases removed", "Rule violations (4 of 30)", "31 files now reach h29.h"} <= set(alone)
    assert alone[-2:] == ["note: remark 1", "With --verbose, every list is whole, and there are 28 more notes."]
    assert whole[0] == alone[0]
    assert "Calls (30): --verbose lists them" in whole
    for listed, shown in (found.causes[30:], whole), (found.causes, lines(found, verbose=True)):
        once = (*listed, *found.cycles, *found.violations, *found.findings)
        assert {"\n".join(shown).count(f" {each.text}") for each in once} == {1}
    assert "now calls" not in "".join(whole)


@pytest.mark.parametrize(("count", "opens"), [(20, False), (21, True)])
def test_the_size_from_which_there_is_a_summary(count, opens):
    assert ("real changes" in lines(report(*(cause(f"{n}.h", "b.h") for n in range(count))))[0]) == opens


@pytest.mark.parametrize("summary", [False, True])
def test_chains(summary):
    found = report(chains=(Chain("removed", tuple(map(ref, ("a.cpp", "a.h", "<iostream>")))),))
    assert "why: - a.cpp → a.h → <iostream>" in lines(found, summary=summary)


UNREADABLE = (MapDiff("a.xml", None, "error", error="cut off"),)


@pytest.mark.parametrize(
    ("fields", "start"),
    [
        ({}, "No real change. 50 files, classes and functions compared."),
        ({"entities": 0}, "No docs to compare. With --git RANGE, --doxyfile FILE"),
        ({"maps": UNREADABLE}, "Incomplete: 1 file could not be compared. Nothing was found in the rest."),
        ({"maps": UNREADABLE, "entities": 0}, "Nothing could be compared."),
        ({"violations": (violation("a.h", "b.h"),)}, "1 rule violation."),
    ],
)
def test_verdict(fields, start):
    assert headline.line(report(**fields)).startswith(start)


def every_field():
    new = cause(None, "C", relation="inherits", brought=(ref("List"),), relations=("instantiates",))
    found = release(1)
    return found._replace(
        causes=(*found.causes, new._replace(weight=Weight(1, 2, True), in_source="now")),
        findings=(found.findings[0]._replace(values=("a", "b")),),
        chains=(Chain("added", (ref("a0.h"), ref("h0.h")), ("A",)),),
        fixed=(found.violations[0]._replace(includes=(PlacedInclude(ref("a.h"), ref("b.h"), None),)),),
        excused=found.violations,
        debts=(Debt("light", None),),
        docs=DocsCheck((StaleFile("a.h", "is gone"),), ("docs/a.html",), 1),
        cost=Cost(1, 2, 4, 3, True),
        headers=(HeaderCost(ref("a.h"), 3, 54),),
        cuts=(Cut(ref("a.h"), ref("b.h"), None, 41),),
    )


def test_json():
    found = json.loads(json_format.render(every_field()))
    location = {"path": "src/a0.h", "line": 7, "in_repository": True}
    assert (found["causes"][2]["location"], found["causes"][2]["conditional"]) == (location, False)
    assert found["causes"][3]["brought"] == [
        {"name": "List", "href": "List.html", "text": "List", "relation": "instantiates"}
    ]
    assert (found["findings"][0]["aspect"], found["findings"][0]["new"]["name"]) == ("description", "D0")
    header, none = {"name": "h0.h", "href": "h0.h.html", "text": "h0.h"}, {"gained": 0, "lost": 0}
    assert found["reach"] == [{**header, "gained": 2, "lost": 0, "exact": True, "always": none, "sources": none}]
    assert [found[name][0]["path"] for name in ("violations", "cycles", "chains")] == [
        ["a0.h", "h0.h", "iostream"],
        ["a0.h", "h0.h"],
        ["a0.h", "h0.h"],
    ]


def test_json_of_rules_docs_and_cost():
    found = json.loads(json_format.render(every_field()))
    assert found["rules"] == [{"name": "light", "remaining": None}]
    assert found["docs"]["stale"] == [{"path": "a.h", "text": "is gone", "line": None}]
    assert found["cost"].items() >= {"added": 1, "removed": 2, "old": 4, "new": 3, "exact": True}.items()
    assert found["headers"][0].items() >= {"text": "a.h", "sources": 3, "cost": 54}.items()
    assert [found["cuts"][0][end]["text"] for end in ("from", "to")] == ["a.h", "b.h"]
    assert (found["fixed"][0]["level"], found["chains"][0]["conditions"]) == ("error", ["A"])


def test_json_has_every_field_of_a_report():
    internal = "single", "debts", "shape", "built_docs", "shows_declarations", "omits_declarations"
    known = {*json.loads(json_format.render(report())), *internal}
    assert set(Report._fields) - known == set()


def _closed(schema):
    """The schema with no field allowed that it does not describe."""
    if not isinstance(schema, dict):
        return schema
    closed = {key: _closed(value) for key, value in schema.items()}
    return closed | {"additionalProperties": False} if "required" in schema else closed


def test_the_schema_describes_every_field():
    schema = json.loads((ROOT / "mapdiff/render/schema.json").read_text())
    jsonschema.validate(json.loads(json_format.render(every_field())), _closed(schema))
