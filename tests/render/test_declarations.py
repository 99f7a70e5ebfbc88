"""How every format shows declarations, breaking changes, text and Doxygen's warnings."""

import json

import pytest

from mapdiff.render import json as json_format
from mapdiff.render import markdown, text
from mapdiff.render.lines import sections
from mapdiff.report import DoxygenWarning
from mapdiff.report.difference import marked
from tests.render.test_markdown import lines_of, rendered
from tests.render.test_report_text import lines
from tests.render.test_sarif import results
from tests.render.test_standing import FORMATS, in_github, in_sarif
from tests.reports import at, cause, declared, release, report, reworded, violation
from tests.support import HOSTILE, annotations, compare_maps

GONE = declared("deleted field Pump::rate", "Pump::rate", "field", "removed", breaking=True)
ENUM = declared("new enum Mode", "Mode", "enum", "added", " ".join(f"mode{number}" for number in range(10)))
BRIEF = reworded("Pump::start()", "Starts the pump.", "Starts the motor.", pages=("old.html#a1", "classPump.html#a1"))
WARNING = DoxygenWarning("argument 'rpm' is not found", at("src/pump.h", 12))
each_format = pytest.mark.parametrize("render", FORMATS.values(), ids=FORMATS)


def test_the_order_of_the_sections():
    found = report(
        cause("f()", "g()", relation="calls"),
        declared("new field Pump::hidden", "Pump::hidden", "field", "added", is_private=True),
        BRIEF,
        ENUM,
        cause("a.h", "b.h", is_private=True),
        GONE,
        doxygen_warnings=(WARNING,),
        violations=(violation("a.h", "b.h"),),
    )
    assert [(title, len(entries)) for title, entries in sections(found).items()] == [
        ("Rule violations", 1),
        ("New Doxygen warnings", 1),
        ("May break users' code", 1),
        ("Includes", 1),
        ("Declarations", 1),
        ("Text", 1),
        ("Private and internal", 1),
        ("Calls", 1),
    ]


@pytest.mark.parametrize(
    ("old", "new", "line"),
    [
        ("Starts the pump.", "Starts the motor.", "~ f() has changed text: Starts the [-pump-]{+motor+}."),
        ("Starts it.", "", "- f() lost its docs: [-Starts it.-]"),
        ("", "Starts it.", "+ f() is now documented: {+Starts it.+}"),
    ],
)
def test_text_is_a_diff_of_words_with_its_line_and_page(old, new, line):
    found = report(reworded("f()", old, new, pages=("a.html#a1", "a.html#a2")))
    assert lines(found)[0] == f"{line} src/pump.h:7 a.html"


@each_format
def test_members_stand_under_their_change_and_all_can_be_asked_for(render):
    assert "with mode0, mode1, mode2, mode3, mode4, mode5, mode6, mode7 and 2 more" in render(report(ENUM))
    assert "int mode9" in render(report(ENUM), verbose=True)


@each_format
def test_each_format_tells_of_breaking_changes_warnings_and_sources(render):
    shown = render(report(GONE, BRIEF, doxygen_warnings=(WARNING,), built_from=("4f2a" * 10, "v2")))
    said = "2 real changes (1 may break users' code), 1 new Doxygen warning.", "Sources read: 4f2a4f2a4f → v2"
    said += WARNING.text, "src/pump.h:12", "classPump.html"
    assert [each for each in said if each not in shown] == []


def test_many_texts_with_the_same_edit_are_one_line():
    same = [reworded(f"f{n}()", f"Opens the lock {n} times.", f"Opens the door {n} times.") for n in range(6)]
    found = report(*same, BRIEF)
    assert [line.partition(" src/")[0] for line in lines(found)[:3]] == [
        "~ f0() has changed text: Opens the [-lock-]{+door+} 0 times.",
        "the same edit in f1(), f2() and 3 more",
        "~ Pump::start() has changed text: Starts the [-pump-]{+motor+}.",
    ]
    assert "f5() has changed text" in text.render(found, verbose=True)


def test_a_long_report_names_neither_pages_nor_the_usual_standing_beside_a_line_of_source():
    fields = {"pages": (None, "classPump.html#a"), "in_source": "earlier"}
    usual = [declared(f"new field Pump::f{n}", f"Pump::f{n}", "field", "added", **fields) for n in range(5)]
    shown = lines(report(*usual[:4], usual[4]._replace(location=None), ENUM._replace(in_source="now")))
    assert shown[0].endswith("edited in the source")
    assert shown[2:4] == ["+ new field Pump::f4 classPump.html", "+ new field Pump::f0 src/pump.h:7"]
    assert "5 catching up with the source" in shown[-1]


@pytest.mark.parametrize("name", ["text", "markdown"])
def test_a_long_list_of_includes_ends_with_a_count(name):
    found = release(33)
    assert ["a0.h now includes" in FORMATS[name](found, verbose=verbose) for verbose in (False, True)] == [False, True]
    assert "and 3 more, which --verbose lists" in FORMATS[name](found)


def test_markdown_shows_code_as_code():
    values = "#define A f(one, two)", "#define A f(one, six)"
    altered = declared(f"A has a new value: {marked(*values)}", "A", "macro", values=values)
    new = cause(None, "f()", relation="calls", signature="const char* f(int a)")
    page = rendered(
        markdown.render(report(altered, new, declared("new macro B_MAX = 1<<3", "B_MAX", "macro", "added")))
    )
    assert (page.xpath("//del/code/text()"), page.xpath("//ins/code/text()")) == (["two"], ["six"])
    assert {"const char* f(int a)", "B_MAX = 1<<3"} <= set(page.xpath("//code/text()"))
    assert "[-" not in page.text_content()


def test_only_what_needs_a_look_is_a_warning_and_edited_lines_come_first():
    lost = cause("a.h", "gone.h", "removed")
    found = report(lost, cause("a.h", "b.h"), GONE, ENUM, BRIEF, doxygen_warnings=(WARNING,))
    assert [(each["level"], each["title"], each.get("line")) for each in in_github(found)] == [
        ("warning", "New Doxygen warning", "12"),
        ("warning", "Field removed", None),
        ("warning", "Include added", "7"),
        ("notice", "Enum added", "7"),
        ("notice", "Text changed", "7"),
        ("notice", "Include removed", None),
    ]


@pytest.mark.parametrize(
    ("fail_on", "levels"),
    [([], ["warning", "warning"]), (["warning"], ["error", "warning"]), (["breaking"], ["warning", "error"])],
)
def test_what_fails_the_run_is_an_error(fail_on, levels):
    found = in_sarif(report(GONE, ENUM, doxygen_warnings=(WARNING,)), fail_on=fail_on)
    assert [level for _, level, _, _ in results(found)] == [*levels, "note"]
    assert results(found)[0][::2] == ("docs/warning", "src/pump.h")


def test_markdown_reads_as_a_list_of_api_changes():
    fields = [declared(f"new field Pump::f{n}", f"Pump::f{n}", "field", "added") for n in range(9)]
    page = rendered(markdown.render(report(*fields, ENUM, GONE, BRIEF)))
    assert page.xpath("h4/text()") == ["May break users' code", "Declarations", "Text"]
    assert lines_of(page.xpath("ul[2]/li[2]")[0])[:2] == ["Pump", "new field Pump::f0 · src/pump.h:7"]
    assert (page.xpath("//del/text()"), page.xpath("//ins/text()")) == (["pump"], ["motor"])


def test_json_has_the_pages_and_the_members():
    enum, brief = json.loads(json_format.render(report(ENUM, BRIEF)))["findings"]
    assert (enum["what"], enum["members"][9]) == ("enum", {"name": "Mode::mode9", "text": "int mode9"})
    assert brief["pages"] == {"old": "old.html#a1", "new": "classPump.html#a1"}


def test_hostile_text_stays_text():
    changes = [
        reworded(f"{HOSTILE}{n}", HOSTILE, f"[a](b) {HOSTILE} www.a.org", pages=(HOSTILE,) * 2) for n in range(9)
    ]
    changes += declared(HOSTILE, HOSTILE, "enum", "added", HOSTILE), cause(None, "f()", signature=HOSTILE)
    found = report(*changes, doxygen_warnings=(DoxygenWarning(HOSTILE, at(HOSTILE)),), built_from=(HOSTILE, HOSTILE))
    for verbose in False, True:
        page = rendered(markdown.render(found, verbose=verbose))
        assert not page.xpath("//a | //img | //script")
        assert not {"@team", "www.a.org"} & set(" ".join(page.xpath("//text()[not(parent::code)]")).split())
        assert all("title" in each for each in in_github(found, verbose=verbose))
        assert not annotations(text.render(found, verbose=verbose))


def test_a_map_tells_only_of_the_brief_description():
    old, new = (
        f'<map id="f" name="f">\n<area shape="rect" id="node1" title="{title}" alt="" coords="5,5,60,30"/>\n</map>\n'
        for title in ("Starts it.", " ")
    )
    found = compare_maps(old, new, "a_8h_a0123456789abcdef0123456789abcdef_cgraph.map")
    assert lines(found)[1].startswith("- f() lost its brief description")
