"""--format markdown."""

import re

import pytest
from lxml import html
from markdown_it import MarkdownIt

from mapdiff.render import markdown, words
from mapdiff.report.basics import Ref
from tests.reports import cause, cycle, many_changes, release, report, violation
from tests.support import HOSTILE, SAMPLES, compare_files, hostile_maps, run


def rendered(text):
    return html.fromstring(f"<div>{MarkdownIt('commonmark').enable('table').render(text)}</div>")


def lines_of(element):
    return [line for line in element.text_content().splitlines() if line]


def test_markdown():
    page = rendered(run(SAMPLES / "edged/old", SAMPLES / "edged/new", "--format", "markdown").stdout)
    assert page[0].text.startswith("mapdiff: 2 real changes.")
    assert lines_of(page.xpath("ul[1]/li[2]")[0]) == [
        "series.h now includes <algorithm> · core/series.h:4 · 3 maps",
        "3 files now reach <algorithm> (1 source)",
    ]
    assert len(page.xpath("details/table/tbody/tr")) == 6


@pytest.mark.parametrize(
    ("text", "spans"),
    [
        ('rule "keep it light": a.h must not reach <map>, b.h', ['"keep it light"', "a.h", "<map>", "b.h"]),
        ("f(int a, bool b) now uses A< B< K, V > > (likely)", ["f(int a, bool b)", "A< B< K, V > >"]),
        ("f() is gone (was at a.h:1), as is g()", ["f()", "a.h:1", "g()"]),
        ("6% of the headers' lines (+0.5%) — not <io.h>.", ["<io.h>"]),
        ("new macro N_MAX = 1<<3 (a.h:1)", ["N_MAX = 1<<3", "(a.h:1)"]),
        ("new enumerator A::b = 0x10 … and more", ["A::b = 0x10"]),
        ("operator<() now calls g() (likely)", ["operator<()", "g()"]),
    ],
)
def test_each_name_is_one_code_span(text, spans):
    page = rendered(markdown.prose(text))
    assert (page.xpath("//code/text()"), page.text_content().strip()) == (spans, text)


def test_hostile_text_is_only_ever_in_code_spans():
    old, new = hostile_maps()
    page = rendered(markdown.render(compare_files({"@a|`b\\|.map": old}, {"@a|`b\\|.map": new})))
    allowed = {"div", "h3", "h4", "ul", "li", "table", "thead", "tbody", "tr", "th", "td", "code", "details", "summary"}
    assert {element.tag for element in page.iter()} <= allowed
    assert {len(row) for row in page.iter("tr")} == {3}
    assert "@team" in page.text_content()
    assert not re.search("[@#<:]\\w", "".join(page.xpath("//text()[not(parent::code)]")))


@pytest.mark.parametrize(("limit", "cut"), [(5500, ["maps"]), (4000, ["lines", "maps"])])
def test_markdown_is_shortened_and_says_so(limit, cut):
    report = compare_files(*many_changes(30))
    text = markdown.render(report, limit=limit)
    assert len(text.encode()) <= limit
    left_out = re.findall(r"Shortened to fit: `--verbose` lists ([\d,]+) more (\w+)", text)
    assert [noun for _, noun in left_out] == cut
    shown = len(rendered(text).xpath("//tbody/tr | //li[contains(., 'now includes')]"))
    assert shown + sum(int(number) for number, _ in left_out) == 60
    assert "Shortened" not in markdown.render(report)


def test_a_long_report_has_a_summary_and_folded_sections():
    page = rendered(markdown.render(release(31)))
    assert page.xpath("ul/li/strong/text()") == ["Changes", "Greatest changes in reach"]
    assert page.xpath("h4/text()") == ["Rule violations", "Declarations", "Notes"]
    titles = ["Cycles", "Includes", "Text", "Calls"]
    assert page.xpath("details/summary/text()") == [f"{title} (31)" for title in titles]
    first = page.xpath("details[2]/ul/li[1]")[0]
    assert lines_of(first) == ["a30.h now includes h30.h · src/a30.h:7", "32 files now reach h30.h"]
    assert not page.xpath("pre")


def test_the_summary_alone():
    text = markdown.render(release(), summary=True)
    assert len(text.splitlines()) == len(rendered(text).xpath("h3 | //li")) == 23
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


def test_calls_and_a_single_include_are_not_drawn():
    calls = cause("f()", "g()", relation="calls"), cause("g()", "h()", relation="calls")
    assert "mermaid" not in markdown.render(report(*calls, cause("a.h", "b.h")))


def test_unnamed_headers_are_not_one_box():
    unnamed = (cause(name, "x")._replace(target=Ref(None, None, "an external header")) for name in ("a.h", "b.h"))
    boxes = re.findall(r'\["(.)', "".join(diagram(report(*unnamed))))
    assert "".join(boxes) == "aaba"


@pytest.mark.parametrize("name", [HOSTILE[:90], HOSTILE[-40:], '"]; click n0 "a', "__a__.h", "```", "%%{init: {}}%%"])
def test_a_name_stays_text_in_the_diagram(name):
    (label,) = re.fullmatch(
        r'n1\["((?:[^\W_]|[ .]|#\d+;)*)"\]', diagram(report(cause("a.h", name), cause("a.h", "z.h")))[2]
    ).groups()
    assert re.sub(r"#(\d+);", lambda found: chr(int(found[1])), label) == words.printable(name)


def test_a_label_is_no_statement_of_direction():
    assert diagram(report(cause("a.h", "set direction TB"), cause("a.h", "z.h")))[2] == 'n1["set direction#32;TB"]'


def test_hostile_rules_and_paths_are_only_ever_in_code_spans():
    found = release()._replace(violations=(violation(HOSTILE, "b.h", rule=HOSTILE),), warnings=(HOSTILE,))
    page = rendered(markdown.render(found))
    assert not page.xpath("//a | //img")
    assert not re.search("[@#<:]\\w", "".join(page.xpath("//text()[not(parent::code)]")))
