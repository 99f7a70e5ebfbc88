"""Getting about in the HTML report: small screens, the keyboard, the search and the address."""

import pytest
from playwright.sync_api import expect

from mapdiff.report.basics import Location
from tests.browser import NARROW, WIDE, node, scrolled, visit, wait_for, within
from tests.html_reports import drawn, in_maps, include, one_include, refs, without_maps
from tests.reports import release
from tests.support import SAMPLES

LONG = "XilinxConfigurationAccessPort::outputCAPheaderConstant"
NEAR = in_maps(include("a.h", "b.h"), [one_include()])
FAR = in_maps(include(LONG, "b.h"), [one_include(LONG, at=(3000, 80), width=200)])
MANY = in_maps(
    include("a.h", "b.h"), [one_include(path=f"{at}.map") for at in range(132)], [129, *range(129), 130, 131]
)
ON_TOP = """(node) => {
  const { left, right, top, bottom } = node.getBoundingClientRect();
  const corners = [left + 4, (left + right) / 2, right - 4].flatMap((x) => [[x, top + 4], [x, bottom - 4]]);
  return corners.every((corner) => node.contains(document.elementFromPoint(...corner)));
}"""


def test_narrow_panes_are_stacked_and_stay_in_view(report):
    page = report(MANY, size=NARROW)
    old, new = (page.locator(side).bounding_box() for side in ("#old", "#new"))
    assert old["width"] == new["width"] > 350
    assert old["y"] >= new["y"] + new["height"]
    page.select_option("#map-menu", "map-90")
    wait_for(page, "#change-1/map-90")
    expect(page.locator("#panes")).to_be_in_viewport(ratio=0.99)
    page.click("#menu")
    page.click("#map-count")
    page.click("#maps [href='#map-100']")
    wait_for(page, "#map-100")
    expect(page.locator("#panes")).to_be_in_viewport(ratio=0.99)
    assert page.evaluate("document.documentElement.scrollWidth") == NARROW["width"]


@pytest.mark.parametrize("size", [NARROW, WIDE], ids=["narrow", "wide"])
def test_the_button_for_a_far_end_covers_nothing_and_has_its_whole_name(report, size):
    page = report(FAR, address="#change-1/map-1", size=size)
    button = page.locator("#new").get_by_role("button", name=LONG)
    assert button.evaluate("button => button.scrollWidth <= button.clientWidth")
    place = button.bounding_box()
    assert place["y"] + place["height"] <= page.locator("#new .canvas").bounding_box()["y"]
    assert node(page, "new", "b.h").evaluate(ON_TOP)
    button.click()
    assert node(page, "new", LONG).evaluate(ON_TOP)


def test_a_pinch_zooms_about_the_fingers(report):
    page = report(NEAR, size=NARROW)
    before = node(page, "new", "b.h").bounding_box()
    x, y = before["x"] + before["width"] / 2, before["y"] + before["height"] / 2
    session = page.context.new_cdp_session(page)
    for kind, spread in ("touchStart", 30), ("touchMove", 45), ("touchMove", 60), ("touchEnd", 0):
        fingers = [{"x": x + side * spread, "y": y} for side in (-1, 1) if spread]
        session.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": fingers})
    after = node(page, "new", "b.h").bounding_box()
    assert after["width"] == pytest.approx(2 * before["width"], rel=0.1)
    assert after["x"] + after["width"] / 2 == pytest.approx(x, abs=3)


def test_the_button_for_a_far_end_shows_and_keeps_the_focus(report):
    page = report(FAR, address="#change-1/map-1")
    page.focus("#new")
    page.keyboard.press("Tab")
    button = page.locator("#new").get_by_role("button", name=LONG)
    expect(button).to_have_css("outline-style", "solid")
    expect(button).to_have_css("outline-offset", "1px")
    page.keyboard.press("Enter")
    assert within(page, "new", node(page, "new", LONG))
    expect(button).to_be_focused()


def test_a_list_is_one_tab_stop_and_arrows_move_in_it(report):
    page = report(MANY._replace(causes=MANY.causes * 100), address="#change-1")
    before = node(page, "new", "b.h").bounding_box()
    page.focus("#search")
    for _ in range(4):
        page.keyboard.press("Tab")
    expect(page.locator("#changes [aria-current]")).to_be_focused()
    for key in "End", "ArrowUp":
        page.keyboard.press(key)
    expect(page.locator("#changes [href='#change-99']")).to_be_in_viewport()
    assert node(page, "new", "b.h").bounding_box() == before
    page.keyboard.press("Enter")
    wait_for(page, "#change-99")
    page.keyboard.press("Tab")
    expect(page.locator("main :focus")).to_have_count(1)
    page.focus("#new")
    page.keyboard.press("ArrowDown")
    assert node(page, "new", "b.h").bounding_box()["y"] == pytest.approx(before["y"] - 80, abs=1)


def test_keys_work_in_the_kind_menu_and_with_altgr(report):
    page = report(NEAR._replace(causes=NEAR.causes * 2))
    page.focus("#kind")
    page.keyboard.press("j")
    wait_for(page, "#change-2")
    page.keyboard.press("/")
    expect(page.locator("#search")).to_be_focused()
    page.keyboard.press("Escape")
    for key in "Control+]", "Control+Alt+]":
        page.keyboard.press(key)
    expect(page.locator("#info strong")).to_have_text("a.h")


def test_each_search_goes_to_its_node_which_keeps_its_colour(report):
    places = {"a.h": (0, 0), "left.h": (-2000, 0), "right.h": (2000, 0), "bright.h": (4000, 0), "b.h": (0, 80)}
    page = report(in_maps(include("a.h", "b.h"), [drawn(places, [("a.h", "b.h", "includes")], added=["b.h"])]))
    for keys, name in ("/left\n", "left.h"), ("/right\n", "right.h"), ("\n", "bright.h"):
        page.keyboard.type(keys)
        assert within(page, "new", node(page, "new", name))
    expect(page.locator("#hits")).to_have_text("Found 1 map, 2 nodes in this map")
    page.keyboard.type("/b.h\n")
    expect(page.locator("#new .node:has(.ring) > :first-child")).to_have_css("fill", "rgb(201, 245, 211)")
    expect(page.locator("#new .node:has(.ring) > :first-child")).to_have_css("stroke", "rgb(18, 118, 47)")


@pytest.mark.parametrize(("name", "title"), [("part11.h", "db.h now includes"), ("parse.cpp", "emit.h no longer")])
def test_the_search_finds_names_that_the_list_leaves_out(report, name, title):
    page = report(without_maps())
    expect(page.locator("#changes")).not_to_contain_text(name)
    page.keyboard.type(f"/{name}\n")
    expect(page.locator("#title")).to_contain_text(title)
    expect(page.locator("#hits")).to_contain_text("Found 1 change")
    expect(page.locator("#changes h2:visible")).to_have_text(["Includes"])
    expect(page.locator("mark, .found")).to_have_text(name)


def test_the_best_map_comes_first_and_the_lists_follow(report):
    page = report(MANY)
    expect(page.locator("#position")).to_have_text("1 of 132")
    expect(page.locator("#where")).to_contain_text("129.map")
    page.click("#map-count")
    expect(page.locator("#maps [aria-current]")).to_be_in_viewport()
    page.keyboard.type("nn")
    expect(page.locator("#position")).to_have_text("3 of 132")
    expect(page.locator("#map-menu")).to_have_value("map-2")
    expect(page.locator("#maps [aria-current]")).to_have_attribute("href", "#map-2")
    expect(page.locator("#maps [aria-current]")).to_be_in_viewport()


def test_the_list_of_changes_scrolls_to_a_far_row_of_any_height(report):
    causes = tuple(include(f"{LONG}{at // 3}", LONG) for at in range(150))
    page = report(NEAR._replace(causes=causes), address="#change-140")
    page.evaluate("async () => { for (let frame = 0; frame < 6; frame++) await new Promise(requestAnimationFrame); }")
    expect(page.locator("#changes [aria-current]")).to_be_in_viewport(ratio=0.9)


def test_a_stale_address_says_so(report):
    maps = one_include(), drawn({"other.h": (0, 0)}, path="b.map")
    page = report(in_maps(include("a.h", "b.h"), maps, order=[0]))
    for address, said in {
        "#change-999": "no #change-999",
        "#map-3": "no #map-3",
        "#cycle-1/map-1": "no #cycle-1/map-1",
        "#change-1/map-2": "#map-2 does not show this change",
        "#change-1/map-9": "#map-9 does not show this change",
    }.items():
        visit(page, address)
        expect(page.locator("#notice")).to_contain_text(said)
        expect(page.locator("#new .node.added")).to_have_text("b.h")
    visit(page, "#map-2")
    expect(page.locator("#notice")).to_be_hidden()


def test_the_theme_follows_the_system_until_one_is_chosen(report):
    page = report(NEAR)
    page.emulate_media(color_scheme="dark")
    expect(page.locator("body")).to_have_css("background-color", "rgb(17, 21, 27)")
    page.click("#theme")
    page.reload()
    wait_for(page, "")
    expect(page.locator("body")).to_have_css("background-color", "rgb(255, 255, 255)")


@pytest.mark.parametrize("size", [NARROW, WIDE], ids=["narrow", "wide"])
def test_a_side_without_a_map_gives_its_room_to_the_other(report, size):
    page = report(in_maps(include("a.h", "b.h"), [one_include()._replace(status="added", old=None)]), size=size)
    old, new = (page.locator(side).bounding_box() for side in ("#old", "#new"))
    assert new["width"] * new["height"] > 3 * old["width"] * old["height"]
    page.click("#fit")
    assert node(page, "new", "b.h").bounding_box()["width"] > 80


def test_a_report_without_maps_has_a_filter_and_nothing_about_maps(report):
    page = report(without_maps())
    page.select_option("#section", "Includes")
    expect(page.locator("#changes h2:visible")).to_have_text(["Includes"])
    expect(page.locator("#change-count")).to_have_text("4")
    expect(page.locator("#tabs button:visible")).to_contain_text(["Changes", "Notes"])
    expect(page.locator("#map-count")).to_be_hidden()
    assert "map" not in page.locator("footer").inner_text()


def test_the_filter_by_section_holds_for_maps_and_leaves_the_search_its_width(report):
    base = in_maps(include("Pump", "Device", relation="inherits"), [one_include(), one_include(path="b.map")], [1])
    page = report(base._replace(causes=(*base.causes, *NEAR.causes)), size={"width": 900, "height": 700})
    page.select_option("#section", "Includes")
    expect(page.locator("#maps a")).to_contain_text(["a.map"])
    expect(page.locator("#map-count")).to_have_text("1")
    assert page.locator("#search").bounding_box()["width"] > 240


def test_a_line_number_is_never_broken(report):
    causes = tuple(include(f"a{at}.h", "b.h", location=Location("x" * at, 12345)) for at in range(25, 50))
    page = report(NEAR._replace(causes=causes), address="#change-1")
    lines = page.locator("data").evaluate_all("all => all.map((each) => each.getClientRects().length)")
    assert len(lines) == 26
    assert set(lines) == {1}


def test_a_narrow_window_cuts_no_text_without_a_sign_and_opens_at_the_top(report):
    size, is_whole = {"width": 390, "height": 664}, "each => each.scrollHeight <= each.clientHeight + 1"
    page = report(SAMPLES / "edged/old", SAMPLES / "edged/new", size=size)
    assert scrolled(page) == 0
    expect(page.locator("#title")).to_be_in_viewport(ratio=1)
    assert page.locator("#where").evaluate("each => each.scrollWidth <= each.clientWidth")
    page.goto("about:blank")
    page = report(in_maps(include(LONG * 4, "b.h", brought=refs([LONG] * 9)), [one_include()]), size=size)
    assert page.locator("#title span").evaluate(is_whole)
    assert not page.locator("#facts").evaluate(is_whole)
    page.get_by_role("button", name="Show more").click()
    assert page.locator("#facts").evaluate(is_whole)


def test_the_keys_scroll_at_once_and_back_returns_to_the_place(report):
    page = report(release(), size={"width": 900, "height": 400})
    page.keyboard.press("End")
    expect(page.locator("footer")).to_be_in_viewport(ratio=1)
    link = page.locator("#summary").get_by_role("link", name="h26.h", exact=True)
    link.focus()
    place = scrolled(page)
    page.keyboard.press("Enter")
    wait_for(page, "#reach-4")
    page.go_back()
    wait_for(page, "")
    assert scrolled(page) == pytest.approx(place, abs=20)
    assert place > 200
    expect(link).to_be_focused()


def test_the_maps_go_on_where_they_were_after_the_diagram(report):
    page = report(MANY, address="#change-1/map-5")
    page.keyboard.press("d")
    wait_for(page, "#change-1/diagram")
    page.keyboard.press("n")
    wait_for(page, "#change-1/map-6")
    page.keyboard.press("d")
    wait_for(page, "#change-1/diagram")
    page.click("#to-map")
    expect(page.locator("#position")).to_have_text("7 of 132")


def test_a_link_to_a_hidden_change_ends_the_search_and_leaving_it_shows_the_focus(report):
    page = report(release())
    page.keyboard.type("/a7.h")
    page.keyboard.press("Escape")
    expect(page.locator("main")).to_have_css("outline-style", "solid")
    page.locator("#counts").get_by_role("link", name="Calls").click()
    expect(page.locator("#changes [aria-current]")).to_contain_text("f0() now calls")
    expect(page.locator("#search")).to_have_value("")
    page.keyboard.type("/a7.h\n")
    expect(page.locator("#title")).to_contain_text("a7.h")
    expect(page.locator("main")).to_have_css("outline-style", "solid")
