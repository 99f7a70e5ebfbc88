"""The HTML report, in a real browser."""

import random
import re
import shutil

import pytest
from playwright.sync_api import expect

from mapdiff.render import html
from tests.browser import chromium
from tests.support import SAMPLES, compare_files, hostile_maps, run, write
from tests.synthetic import include_map, random_project, with_include

EDGED = SAMPLES / "edged/old", SAMPLES / "edged/new"


@pytest.fixture(scope="module")
def browser():
    with chromium() as started:
        yield started


@pytest.fixture
def report(browser, tmp_path):
    """Opens the report on some inputs. A console message, a dialog or a request for anything else fails the test."""
    page, faults, file = browser.new_page(viewport={"width": 1440, "height": 800}), [], tmp_path / "report.html"
    for event in "console", "pageerror", "dialog":
        page.on(event, faults.append)
    page.on("request", lambda request: request.url.startswith((file.as_uri(), "data:")) or faults.append(request))

    def opened(*arguments, address=""):
        run(*arguments, "--format", "html", "-o", file)
        page.goto(file.as_uri() + address)
        return page

    yield opened
    page.close()
    assert faults == []


def node(page, side, name):
    return page.locator(f"#{side} .node").filter(has_text=re.compile(f"^{re.escape(name)}$"))


def within(page, side, locator):
    inner, outer = locator.bounding_box(), page.locator(f"#{side}").bounding_box()
    return all(
        outer[start] <= inner[start] and inner[start] + inner[size] <= outer[start] + outer[size]
        for start, size in (("x", "width"), ("y", "height"))
    )


def test_opens_on_the_widest_cause(report):
    page = report(*EDGED)
    expect(page.locator("h1")).to_have_text("2 real changes")
    expect(page.locator("#changes span")).to_have_text(
        ["sensor.h no longer includes log.h", "series.h now includes <algorithm>"]
    )
    expect(page.locator("#where")).to_contain_text("sensor_8h__incl.map")
    expect(page.locator("#old .node.removed")).to_have_text(["log.h", "iostream"])
    expect(page.locator("#old .badge")).to_have_text(["- removed", "-"])
    expect(page.locator("#new .node.chosen")).to_have_text(["sensor.h"])
    expect(page.locator(".edge.inferred")).to_have_count(0)


def test_choosing_a_cause_and_its_other_maps(report):
    page = report(*EDGED)
    page.get_by_text("series.h now includes").click()
    expect(page.locator("#new .node.added")).to_have_text(["algorithm"])
    expect(page.locator("#others a")).to_have_count(3)
    page.locator("#others").get_by_text("main.cpp").click()
    expect(node(page, "new", "main.cpp")).to_be_attached()
    page.reload()
    expect(page.locator("#where")).to_contain_text("main_8cpp__incl.map")
    expect(page.locator("#new .node.chosen")).to_have_text(["series.h", "algorithm"])
    page.go_back()
    expect(page.locator("#where")).to_contain_text("series_8h__incl.map")


def test_pointing_marks_the_partner(report):
    page = report(SAMPLES / "edgeless/old", SAMPLES / "edgeless/new", address="#change-2")
    node(page, "new", "chrono").hover()
    expect(page.locator("#old .pointed")).to_have_text("chrono")
    expect(page.locator("#info")).to_have_text(
        "<chrono> · matched by label · old node4 (line 5) → new node5 (line 6) · moved +110,+0 px"
    )


def test_search_and_filters(report):
    page = report(*EDGED)
    maps, changes = page.locator("#maps a"), page.locator("#changes li:visible")
    expect(maps).to_have_count(5)
    page.get_by_label("layout only").check()
    expect(maps).to_have_count(6)
    page.select_option("#kind", "included-by")
    expect(maps).to_contain_text(["log.h"])
    expect(changes).to_have_count(1)
    page.select_option("#kind", "")
    page.fill("#search", "ALGORITHM")
    expect(maps).to_have_count(3)
    expect(changes).to_contain_text(["series.h now includes"])
    page.fill("#search", "cstdint")
    expect(page.locator("#new .found")).to_have_text(["cstdint"])
    expect(page.locator("#no-changes")).to_be_visible()


def test_keyboard(report):
    page = report(*EDGED)
    page.keyboard.press("j")
    expect(page.locator("#new .node.added")).to_have_text(["algorithm"])
    page.keyboard.press("]")
    expect(page.locator("#info")).to_contain_text("series.h · matched by root")
    page.keyboard.press("n")
    expect(page.locator("#where")).to_contain_text("station_8h__incl.map")
    page.keyboard.type("/log\n")
    expect(page.locator("#title")).to_contain_text("no longer includes log.h")


def test_a_wide_graph_opens_on_the_change_and_pans_and_zooms(report, corpus):
    page = report(corpus / "pasted/conv3d-old.map", corpus / "pasted/conv3d-new.map")
    added = page.locator("#new .node.added")
    expect(page.locator("#new .node")).to_have_count(130)
    first = added.bounding_box()
    assert first["height"] > 30
    assert within(page, "new", added)
    assert within(page, "old", node(page, "old", "ArmComputeTensorUtils.hpp"))
    expect(page.locator("#new .edge.chosen.inferred:not(.led) path").first).not_to_have_css("stroke-dasharray", "none")
    page.locator("#new").get_by_role("button", name="ArmComputeTensorUtils.hpp").click()
    assert within(page, "new", node(page, "new", "ArmComputeTensorUtils.hpp"))
    page.click("#fit")
    assert within(page, "new", page.locator("#new svg > g").first)
    page.click("#to-change")
    page.mouse.move(1000, 600)
    page.mouse.down()
    page.mouse.move(960, 570)
    page.mouse.up()
    assert added.bounding_box()["x"] == pytest.approx(first["x"] - 40, abs=1)
    page.click("#zoom-in")
    assert added.bounding_box()["width"] > first["width"] * 1.2


def test_picture_shows_through_an_unnamed_box(report, tmp_path):
    for side in EDGED:
        for file in side.glob("series_8h__incl.*"):
            write(tmp_path / side.name, {file.name: file.read_bytes()})
    shutil.copy(EDGED[0] / "log_8h__incl.png", tmp_path / "old/series_8h__incl.png")
    page = report(tmp_path / "old", tmp_path / "new")
    expect(page.locator("#new .node.added.unnamed")).to_have_count(1)
    expect(page.locator("#new image[clip-path]")).to_be_visible()
    expect(page.locator("#old image")).to_have_count(0)  # It is some other graph's.
    page.uncheck("#picture")
    expect(page.locator("#new image[clip-path]")).to_be_hidden()


def test_light_and_dark(report):
    page = report(*EDGED)
    page.emulate_media(color_scheme="dark")
    expect(page.locator("body")).to_have_css("background-color", "rgb(17, 21, 27)")
    page.click("#theme")
    expect(page.locator("body")).to_have_css("background-color", "rgb(255, 255, 255)")


def test_text_stays_text(report, tmp_path):
    for side, content in zip(("old", "new"), hostile_maps(), strict=True):
        write(tmp_path / side, {"<img src=x>${data}.map": content})
    page = report(tmp_path / "old", tmp_path / "new")
    page.locator("#new .node").click()
    expect(page.locator("#info")).to_contain_text("javascript:alert(1)//</script><img src=x onerror=alert(1)>")
    expect(page.locator("#where")).to_contain_text("<img src=x>${data}.map")
    expect(page.locator("img, a:not([href^='#'])")).to_have_count(0)
    expect(page.locator("script")).to_have_count(2)


def test_shapes_alterations_and_unreadable_maps(report, tmp_path):
    shapes = '<area shape=circle href=a coords="30,30,20" title={}><area shape=poly href=b coords="60,0,90,0,75,40,9">'
    write(
        tmp_path / "old",
        {"a.map": f"<map>{shapes.format('one')}<area shape=default href=c></map>", "b.map": "<map></map>"},
    )
    write(
        tmp_path / "new",
        {"a.map": f"<map>{shapes.format('two')}<area shape=default href=c></map>", "b.map": "<map><area"},
    )
    page = report(tmp_path / "old", tmp_path / "new")
    expect(page.locator("#new .node polygon")).to_have_attribute("points", "60,0,90,0,75,40")
    expect(page.locator("#new .badge.altered")).to_have_text("~ altered")
    page.locator("#maps .error").click()
    expect(page.locator("#where")).to_contain_text("cut off")
    expect(page.locator("#viewer")).to_be_hidden()


def test_layout_only(report):
    page = report(*(side / "clock_8h__incl.map" for side in EDGED))
    expect(page.locator("h1")).to_have_text("No real change")
    expect(page.locator("#new .node.matched")).to_have_count(3)


def changed_maps(count):
    sides = {}, {}
    for seed in range(count):
        rng, root = random.Random(seed), f"unit{seed}.cpp"
        old = random_project(rng, root, 50)
        for side, project in zip(sides, (old, with_include(old, root, "extra")), strict=True):
            side[f"unit{seed}_8cpp__incl.map"] = include_map(project, root, edged=True)
    return sides


def test_a_thousand_maps_fit_and_are_drawn_on_demand(report, tmp_path):
    old, new = changed_maps(1000)
    page = report(write(tmp_path / "old", old), write(tmp_path / "new", new), address="#change-1000")
    assert (tmp_path / "report.html").stat().st_size < 10e6
    expect(page.locator(".node")).to_have_count(101)
    page.click("#all-maps")
    expect(page.locator("#maps a")).to_have_count(1000)


def test_budgets_go_to_the_side_that_shows_the_widest_change():
    old, new = ({path.name: path.read_bytes() for path in side.iterdir()} for side in EDGED)
    picture = old["sensor_8h__incl.png"]
    result = compare_files(old, new, drawings=True, most_drawn=2, picture_bytes=len(picture))
    drawn = {each.path: (each.old.picture, each.new.picture) for each in result.maps if each.old}
    assert drawn == {"sensor_8h__incl.map": (picture, None), "series_8h__incl.map": (None, None)}
    assert html.render(result).count('"packed":null') == 4
