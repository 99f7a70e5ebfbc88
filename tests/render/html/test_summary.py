"""The HTML report's summary and what it leads to: the matrix, the lists of files, cost, debt and the docs' verdict."""

import random

import pytest
from playwright.sync_api import expect

from mapdiff.report import DocsCheck, StaleFile
from mapdiff.report.basics import Location
from mapdiff.report.impact import Chain, Cost, Cut, HeaderCost, Violation
from mapdiff.report.maps import MapDiff
from tests import reports
from tests.browser import NARROW, visit, wait_for
from tests.html_reports import include, refs, reshaped, shape
from tests.reports import cycle, reach, ref, violation
from tests.support import HOSTILE


def cell(page, title):
    return page.get_by_role("gridcell", name=f"{title}:")


def rows(page):
    return page.locator("#matrix tbody th")


def widths(page, title):
    bars = page.locator(".rows", has_text=title).locator("rect:visible")
    return [bar.bounding_box()["width"] for bar in bars.all()]


def test_the_matrix_marks_what_is_new_and_gone_and_cycles_and_rules(report):
    page = report(reshaped())
    expect(rows(page)).to_have_text(["app/", "io/", "core/"])
    marked = {
        ".kept:not(:has(b))": "app/ → core/: 20 includes",
        ".added:not(.whole)": "app/ → io/: 2 includes, 1 new",
        ".added.whole.in-cycle:has(.violation)": "core/ → io/: 1 include, 1 new, in a cycle, 1 rule violation",
        ".removed.whole": "core/ → external headers: 0 includes, 1 gone",
        ".kept:has(.other)": "io/ → core/: 1 include, 1 part of a violation",
    }
    for mark, said in marked.items():
        expect(page.locator(f"#matrix td{mark}")).to_have_accessible_name(said)
    expect(cell(page, "core/ → io/")).to_have_css("background-color", "rgb(138, 63, 209)")  # A cycle is not green.
    head, box = page.get_by_role("columnheader", name="io/").bounding_box(), cell(page, "app/ → io/").bounding_box()
    assert head["x"] == box["x"]
    page.get_by_text("The matrix as text").click()
    expect(page.locator("#matrix-text li").first).to_have_text(
        "app/ includes io/ (2 includes, 1 new); core/ (20 includes)"
    )


def test_the_keys_open_a_cell_and_a_folder(report):
    page = report(reshaped())
    rows(page).first.focus()
    for key in "End", "Enter":
        page.keyboard.press(key)
    expect(page.locator("#cell li")).to_have_count(20)
    expect(page.locator("#cell li").first).to_have_text("app/user0.cpp:7 → core/db.h (if defined(WITH_DB))")
    for key in "ArrowLeft", "ArrowDown", "ArrowDown", "Enter":
        page.keyboard.press(key)
    expect(page.locator("#cell .cycle")).to_have_text("core/ → io/ → core/")
    for key in "Escape", "Home", "ArrowUp", "ArrowDown", "Enter":
        page.keyboard.press(key)
    expect(page.locator("#cell")).to_be_empty()
    expect(rows(page)).to_have_text(["app/", "io/", "core/", "db.h", "pool.h"])
    expect(rows(page).nth(2)).to_be_focused()
    cell(page, "core/db.h → io/").click()
    page.locator("#cell").get_by_role("link", name="rule light").click()
    wait_for(page, "#violation-1")
    page.go_back()
    expect(page.locator("#cell h4")).to_have_text("core/db.h → io/")


def test_components_come_first_and_a_finger_opens_them(report):
    page = report(reshaped({"core/db.h": "base", "core/pool.h": "base", "io/log.h": "base"}), size=NARROW)
    session = page.context.new_cdp_session(page)

    def tap(target):
        target.scroll_into_view_if_needed()
        box = target.bounding_box()
        assert min(box["width"], box["height"]) >= 24
        for kind, fingers in ("touchStart", [{"x": box["x"] + 12, "y": box["y"] + 12}]), ("touchEnd", []):
            session.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": fingers})

    expect(rows(page)).to_have_text(["in no component", "base"])
    tap(rows(page).nth(1))
    expect(rows(page)).to_have_text(["in no component", "base", "core/"])
    tap(cell(page, "core/ → io/"))
    expect(page.locator("#cell li code")).to_be_in_viewport()
    assert page.locator("main").evaluate("main => main.scrollWidth") == NARROW["width"]
    page.click("#by-folder")
    expect(rows(page).first).to_have_text("app/")


def test_one_revision_of_1500_files_in_100_folders_can_be_read_and_searched(report):
    rng = random.Random(1)
    paths = [f"src/lib{at // 15}/file{at}.h" for at in range(1500)]
    includes = {f"{path} {rng.choice(paths[at + 1 :])}": {} for at, path in enumerate(paths[:-1]) for _ in range(6)}
    cuts = tuple(Cut(ref(f"cut{at}.h"), ref("<regex>"), Location("a.h", at + 1), 1000 - at) for at in range(300))
    headers = HeaderCost(ref("big.h"), 3, 900), HeaderCost(ref("small.h"), 3, 300)
    state = reports.report(at="HEAD", shape=shape(includes), cuts=cuts, headers=headers, cycles=(cycle("a.h", "b.h"),))
    page = report(state._replace(cost=Cost(0, 0, 9000, 9000, exact=False, sources=3)))
    expect(page.locator("#matrix table")).to_be_in_viewport(ratio=1)
    expect(page.locator("#matrix [aria-expanded=false]", has_text="and 4 more")).to_have_count(20)
    expect(page.locator("#matrix .in-cycle")).to_have_count(0)
    big, small = widths(page, "Costliest headers")
    assert big == pytest.approx(3 * small, rel=0.05)
    page.locator("#contents").get_by_text("Best cuts").click()
    expect(page.get_by_text("not a claim that the include is unused")).to_be_in_viewport()
    page.keyboard.type("/cut299\n")
    expect(page.locator(".bar:visible")).to_have_text("701: cut299.h → <regex> a.h:300")
    wait_for(page, "#summary")  # Drawing it takes the focus from the search.
    page.keyboard.type("/file777.h\n")
    expect(page.locator("#hits")).to_have_text("Found 1 file in the matrix")
    expect(page.locator("#cell h4")).to_have_text("src/lib51/file777.h")
    visit(page, "#cycle-1")
    expect(page.locator("#diagram .thing")).to_have_text(["a.h", "b.h"])
    expect(page.locator("main .added:visible")).to_have_count(0)


def test_a_violation_of_one_revision_is_marked_at_its_own_include(report):
    broken = violation("x.h", "y.h")._replace(location=Location("project/a/x.h", 7))
    page = report(reports.report(at="HEAD", shape=shape({"a/x.h b/y.h": {}, "c/x.h b/y.h": {}}), violations=(broken,)))
    expect(page.locator("#matrix td:has(.violation)")).to_have_accessible_name("a/ → b/: 1 include, 1 rule violation")


def test_includes_that_are_only_counted_count_for_folders_and_not_for_files(report):
    folded = shape({"a/x.h b/y.h": {"more": 1999}, "a/z.h c/w.h": {}, "c/w.h b/y.h": {}})
    page = report(reports.report(at="HEAD", shape=folded))
    expect(page.locator("#shape")).to_contain_text("most unchanged includes are only counted")
    expect(cell(page, "a/ → b/")).to_have_text("2k")
    rows(page).first.click()
    expect(cell(page, "a/x.h → b/")).to_have_text("1")


def test_a_total_leads_to_all_of_its_parts_and_each_file_has_its_chain(report):
    page = report(reshaped())
    page.locator("#summary li", has_text="22 files now reach").get_by_role("link").click()
    expect(page.locator("#title")).to_contain_text("22 files now reach log.h")
    expect(page.locator("#reach h3")).to_have_text(
        ["21 files through +db.h now includes log.h", "1 file through +tool.cpp now includes log.h"]
    )
    expect(page.locator("#reach li")).to_have_count(22)
    expect(page.locator("#reach li").nth(1)).to_have_text("user0.cpp → db.h → log.h (if defined(WITH_DB))")
    page.locator("#reach").get_by_role("link", name="tool.cpp now").click()
    page.locator("#facts").get_by_role("link", name="log.h").click()
    expect(page.locator("#reach h3").first).to_contain_text("1 file through")
    page.locator("#reach").get_by_role("link", name="db.h now").click()
    page.get_by_role("link", name="and 16 more").click()
    expect(page.locator("#reach h3").first).to_contain_text("21 files through")


def test_the_search_finds_each_file_of_a_list_and_says_which_lists_it_lacks(report):
    alone = reach("far.h", 1, chains=(Chain("added", refs("alone.cpp far.h")),))
    page = report(reshaped()._replace(reach=(*reshaped().reach, alone, reach("wide.h", 9000))))
    page.keyboard.type("/app/user19\n")
    expect(page.locator("#hits")).to_contain_text(
        "Found 1 change, 1 line of the summary, 1 file in the matrix. Not searched"
    )
    page.locator("#facts").get_by_role("link", name="user19.cpp").click()
    expect(page.locator("#reach .found")).to_contain_text("user19.cpp")
    page.keyboard.type("/alone.cpp\n")
    expect(page.locator("#lists li:visible")).to_have_text("1 file now reaches far.h")
    visit(page, "#reach-1")
    expect(page.locator("#reach")).to_contain_text("These files are not listed")


def test_cost_debt_conditions_and_each_sort_of_violation_are_shown(report):
    budget, mild = Violation("budget", (), "over the budget"), violation("a.h", "b.h", level="warning")
    whole = reshaped()._replace(excused=(violation("c.h", "d.h"),))
    page = report(whole._replace(violations=(mild, *whole.violations, budget)))
    saved, added = widths(page, "Greatest changes in cost")
    assert saved == pytest.approx(2 * added, rel=0.05)
    expect(page.locator(".bar.heavier")).to_contain_text("20 sources read 400 more lines (+10%)")
    expect(page.locator("#summary")).to_contain_text("1 violation mended, 3 old violations remain")
    expect(page.locator("#changes .violation")).to_have_count(2)
    expect(page.locator("#changes .warning")).to_contain_text(["excused: rule light", "warning: rule light"])
    visit(page, "#change-3")
    expect(page.locator("#facts")).to_contain_text("catching up with the source")
    visit(page, "#mended-1")
    expect(page.locator("#facts li")).to_have_text(["core/pool.h:7 (old)", "Because pool.h no longer includes <regex>"])
    expect(page.locator("#diagram .link.removed")).to_be_visible()
    visit(page, "#violation-1")
    expect(page.locator("#diagram")).to_contain_text("if A and B")
    visit(page, "#violation-2")
    expect(page.locator("#title")).to_contain_text("over the budget")


def test_the_docs_verdict_is_on_the_first_screen_and_the_leftovers_can_be_copied(report):
    page = report(reshaped(), size=NARROW)
    expect(page.get_by_role("heading", name="The docs do not match the source")).to_be_in_viewport(ratio=1)
    expect(page.locator("#stale li")).to_contain_text("core/db.h the listing differs core/db.h:4")
    page.click("#copy")
    expect(page.locator("#copied")).to_have_text("Copied.")
    page.evaluate("document.querySelector('main').append(document.createElement('textarea'))")
    page.locator("textarea").press("ControlOrMeta+v")
    expect(page.locator("textarea")).to_have_value("docs/a b.html\ndocs/c.map\n")


def test_what_was_left_out_is_said_first_even_in_a_narrow_window(report):
    unread = MapDiff("src/a.h", None, "error", error="not text")
    partial = reports.report(include("a.h", "b.h"), left_out=("calls",), maps=(unread,), from_sources=True)
    page = report(partial, size=NARROW)
    expect(page.locator("#gaps")).to_contain_text("calls were left out")
    expect(page.locator("#gaps")).to_be_in_viewport()
    page.click("#menu")
    expect(page.locator("#kind")).to_be_hidden()
    page.get_by_role("button", name="Unread").click()
    expect(page.locator("#maps a")).to_contain_text("not text")


def test_text_stays_text_in_the_matrix_and_the_lists(report):
    name = HOSTILE.replace(" ", "\N{NO-BREAK SPACE}")
    fields = {"conditions": (name,), "rules": (name,)}
    hostile = reports.report(
        reports.finding(name, "description", "class", values=(name, f"{name}{name}")),
        shape=shape({f"a{name}/a b{name}/b": fields}, {f"a{name}/a": name}),
        reach=(reach(name, 1, chains=(Chain("added", refs([name, name]), (name,)),)),),
        docs=DocsCheck((StaleFile(name, name, 1),), (name,), 1),
        cuts=(Cut(ref(name), ref(name), Location(name, 1), 1),),
        headers=(HeaderCost(ref(name), 1, 1),),
    )
    page = report(hostile)
    page.locator("#matrix td.kept").click()
    expect(page.locator("#cell")).not_to_be_empty()  # The page skips an address that is left before it is drawn.
    visit(page, "#reach-1")
    visit(page, "#change-1")
    for part in "#matrix", "#cell", "#stale", "#leftovers", "#lists", "#reach", "#values":
        expect(page.locator(part)).to_contain_text("</script><img src=x onerror=alert(1)>")
    expect(page.locator("img, a:not([href^='#'])")).to_have_count(0)
