"""Getting about in the matrix: its address, what stays in sight, and the names of its rows."""

import pytest
from playwright.sync_api import expect

from tests import reports
from tests.browser import NARROW, WIDE, visit
from tests.html_reports import shape
from tests.render.html.test_summary import cell, rows

MEDIUM = {"width": 900, "height": 700}
LONG = "plant_controller_component_"
PARTS = [f"{LONG}{name}{number}" for number in range(12) for name in ("pump", "valve")]
INCLUDES = {f"{part}/{file}.h {PARTS[-1]}/base.h": {} for part in PARTS for file in ("one", "two")}
REVISION = reports.report(at="HEAD", shape=shape(INCLUDES | {f"{PARTS[0]}/one.h <map>": {}}), notes=("a remark",))
SHOWN_WHOLE = """(span) => {
  const letter = document.createRange();
  letter.setStart(span.firstChild, span.textContent.search(/\\d\\//));
  letter.setEnd(span.firstChild, span.textContent.search(/\\d\\//) + 1);
  return letter.getBoundingClientRect().right <= span.getBoundingClientRect().right;
}"""


def row(page, part):
    return page.locator(f"#matrix tbody th[title^='{part}/ ']")


def test_the_address_holds_the_open_folders_and_the_chosen_cell(report):
    page = report(REVISION)
    row(page, PARTS[0]).click()
    cell(page, f"{PARTS[0]}/one.h → external headers").click()
    expect(page.locator("#cell li")).to_have_count(1)
    page.reload()
    expect(page.locator("#cell li")).to_have_text(f"{PARTS[0]}/one.h:7 → <map>")
    expect(page.locator("#matrix [aria-selected]")).to_be_focused()
    page.go_back()
    expect(page.locator("#cell")).to_be_empty()
    expect(rows(page)).to_have_count(26)
    page.go_back()
    expect(rows(page)).to_have_count(24)
    for address in "#summary?open=nowhere/", "#summary/list-99", "#summary?show=a&show=b":
        visit(page, address)
        expect(page.locator("#notice")).to_be_visible()


@pytest.mark.parametrize("size", [NARROW, MEDIUM, WIDE], ids=["narrow", "medium", "wide"])
def test_a_cell_s_includes_are_in_sight_with_names_that_can_be_told_apart(report, size):
    page = report(REVISION, size=size)
    assert page.locator("#matrix tbody th span").evaluate_all(f"spans => spans.every({SHOWN_WHOLE})")
    cell(page, f"{PARTS[18]}/ → {PARTS[-1]}/").click()
    expect(page.locator("#cell li").first).to_be_in_viewport(ratio=0.9)
    expect(page.locator(f"#matrix thead [title='{PARTS[-1]}/']")).to_be_in_viewport(ratio=0.9)
    row(page, PARTS[16]).click()
    expect(row(page, PARTS[16])).to_be_focused()
    expect(page.locator("#cell li").first).to_be_in_viewport(ratio=0.9)
    row(page, PARTS[18]).click()
    expect(page.locator("#cell")).to_be_empty()


def test_a_link_to_a_list_below_the_matrix_works_each_time(report):
    page = report(REVISION, size={"width": 900, "height": 400})
    for _ in range(2):
        page.locator("#contents").get_by_text("Notes").click()
        expect(page.locator("#lists").get_by_text("a remark")).to_be_in_viewport()
        expect(page.locator("#contents")).not_to_be_in_viewport()


def test_what_includes_nothing_has_no_row_and_is_opened_by_its_column(report):
    page = report(reports.report(at="HEAD", shape=shape({"src/a.c api/a.h": {}, "src/b.c api/b.h": {}})))
    expect(rows(page)).to_have_text(["src/", "a.c", "b.c"])
    rows(page).first.focus()
    for key in "ArrowUp", "Enter":
        page.keyboard.press(key)
    expect(page.get_by_role("columnheader")).to_contain_text(["a.h", "b.h"])
    page.get_by_role("columnheader", name="b.h").click()
    expect(page.locator("#cell li")).to_have_text("src/b.c:7 → api/b.h")
