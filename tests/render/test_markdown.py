"""--format markdown."""

import re

import pytest
from lxml import html
from markdown_it import MarkdownIt

from mapdiff.render import markdown, markdown_text, words
from mapdiff.report.basics import Ref
from tests.reports import cause, cycle, many_changes, release, report, violation
from tests.support import HOSTILE, SAMPLES, compare_files, hostile_maps, run


def rendered(text):
    return html.fromstring(f"<div>{MarkdownIt('commonmark').enable('table').render(text)}</div>")


def test_markdown():
    page = rendered(run(SAMPLES / "edged/old", SAMPLES / "edged/new", "--format", "markdown").stdout)
    assert page[0].text.startswith("mapdiff: 2 real changes.")
    assert [cell.text_content() for cell in page.xpath("table/tbody/tr[2]/td")] == [
        "+",
        "series.h now includes <algorithm>3 files now reach <algorithm> (1 source)",
        "core/series.h:4",
        "3",
    ]
    assert len(page.xpath("details/table/tbody/tr")) == 6


@pytest.mark.parametrize(
    ("text", "spans"),
    [
        ('rule "keep it light": a.h must not reach <map>, b.h', ['"keep it light"', "a.h", "<map>", "b.h"]),
        ("f(int a, bool b) now uses A< B< K, V > > (likely)", ["f(int a, bool b)", "A< B< K, V > >"]),
        ("f() is gone (was at a.h:1), as is g()", ["f()", "a.h:1", "g()"]),
        ("6% of the headers' lines (+0.5%) — not <io.h>.", ["<io.h>"]),
        ("operator<() now calls g() (likely)", ["operator<()", "g()"]),
    ],
)
def test_each_name_is_one_code_span(text, spans):
    page = rendered(markdown_text.prose(text))
    assert (page.xpath("//code/text()"), page.text_content().strip()) == (spans, text)


def test_hostile_text_is_only_ever_in_code_spans():
    old, new = hostile_maps()
    page = rendered(markdown.render(compare_files({"@a|`b\\|.map": old}, {"@a|`b\\|.map": new})))
    allowed = {"div", "h3", "table", "thead", "tbody", "tr", "th", "td", "code", "details", "summary"}
    assert {element.tag for element in page.iter()} <= allowed
    assert {len(row) for row in page.iter("tr")} == {3}
    assert "@team" in page.text_content()
    assert not re.search("[@#<:]\\w", "".join(page.xpath("//text()[not(parent::code)]")))


@pytest.mark.parametrize(("count", "cut"), [(600, ["maps"]), (1500, ["changes", "maps"])])
def test_markdown_is_shortened_and_says_so(count, cut):
    report = compare_files(*many_changes(count))
    text = markdown.render(report)
    assert 60_000 < len(text.encode()) <= markdown.COMMENT_BYTES
    left_out = re.findall(r"Shortened to fit: ([\d,]+) more (\w+) not shown", text)
    assert [noun for _, noun in left_out] == cut
    shown = len(rendered(text).xpath("//tbody/tr"))
    assert shown + sum(int(number.replace(",", "")) for number, _ in left_out) == 2 * count
    assert "Shortened" not in markdown.render(report, limit=markdown.SUMMARY_BYTES)


def test_a_long_report_has_a_summary_and_folded_sections():
    page = rendered(markdown.render(release()))
    assert page.xpath("ul/li/strong/text()")[:3] == ["Changes", "Rule violations (5 of 30)", "Cycles (5 of 30)"]
    titles = ["Rule violations", "Cycles", "Includes", "Classes", "Calls", "Other changes"]
    assert page.xpath("details/summary/text()") == [f"{title} (30)" for title in titles]
    assert page.xpath("details[@open]/summary/text()") == ["Rule violations (30)"]
    assert [cell.text_content() for cell in page.xpath("details[3]/table/tbody/tr[1]/td")] == [
        "+",
        "a29.h now includes h29.h31 files now reach h29.h",
        "src/a29.h:7",
    ]
    assert not page.xpath("pre")


def test_the_summary_alone():
    text = markdown.render(release(), summary=True)
    assert len(text.splitlines()) == len(rendered(text).xpath("h3 | //li")) == 25
    assert "Warning: the pattern `x/*` matches nothing" in text


def test_every_section_together_stays_within_the_limit():
    assert len(markdown.render(release(1500)).encode()) <= markdown.COMMENT_BYTES


def diagram(found):
    (code,) = rendered(markdown.render(found)).xpath("pre/code[@class='language-mermaid']/text()")
    return [line.strip() for line in code.splitlines()]


def test_a_small_change_is_drawn():
    found = report(cause("a.h", "b.h"), cause("b.h", "<map>", "removed"), cycles=(cycle("a.h", "b.h"),))
    assert diagram(found)[1:7] == [
        'n0["a.h"]',
        'n1["b.h"]',
        'n2["#60;map#62;"]',
        'n0 ==>|"now includes"| n1',
        'n1 -.->|"no longer includes"| n2',
        "n1 --> n0",
    ]


def test_one_function_is_one_box_but_unnamed_headers_are_not():
    calls = cause("f()", "g()", relation="calls"), cause("g()", "h()", relation="calls")
    elsewhere = calls[1]._replace(source=calls[1].source._replace(href="other.html"))
    unnamed = (cause(name, "x")._replace(target=Ref(None, None, "an external header")) for name in ("a.h", "b.h"))
    boxes = re.findall(r'\["(.)', "".join(diagram(report(calls[0], elsewhere, *unnamed))))
    assert "".join(boxes) == "fghaaba"


@pytest.mark.parametrize("name", [HOSTILE[:90], HOSTILE[-40:], '"]; click n0 "a', "__a__.h", "```", "%%{init: {}}%%"])
def test_a_name_stays_text_in_the_diagram(name):
    (label,) = re.fullmatch(r'n1\["((?:[^\W_]|[ .]|#\d+;)*)"\]', diagram(report(cause("a.h", name)))[2]).groups()
    assert re.sub(r"#(\d+);", lambda found: chr(int(found[1])), label) == words.printable(name)


def test_a_label_is_no_statement_of_direction():
    assert diagram(report(cause("a.h", "set direction TB")))[2] == 'n1["set direction#32;TB"]'


def test_hostile_rules_and_paths_are_only_ever_in_code_spans():
    found = release()._replace(violations=(violation(HOSTILE, "b.h", rule=HOSTILE),), warnings=(HOSTILE,))
    page = rendered(markdown.render(found))
    assert not page.xpath("//a | //img")
    assert not re.search("[@#<:]\\w", "".join(page.xpath("//text()[not(parent::code)]")))
