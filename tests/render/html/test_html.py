"""What the HTML report shows, in a real browser. Other files have its use, the summary and the matrix."""

import random
import re
import shutil
import struct
import zlib

import pytest
from playwright.sync_api import expect

from mapdiff.render import html, text
from mapdiff.report import Report
from mapdiff.report.basics import Location
from mapdiff.report.impact import Chain, Cycle, Reach, Violation
from mapdiff.report.maps import Alteration, AttributeChange, NodeChange
from tests.browser import node, visit, wait_for, within
from tests.firefox import firefox
from tests.html_reports import drawn, in_maps, include, one_include, refs, reshaped, without_maps
from tests.reports import finding, ref, violation
from tests.support import HOSTILE, SAMPLES, compare_files, hostile_maps, run, write
from tests.synthetic import include_map, random_project, site, with_include

EDGED = SAMPLES / "edged/old", SAMPLES / "edged/new"
PNG = (EDGED[0] / "sensor_8h__incl.png").read_bytes()


def test_opens_on_the_widest_cause(report):
    page = report(*EDGED)
    expect(page.locator("h1")).to_have_text("2 real changes")
    expect(page.locator("#changes span")).to_have_text(
        ["sensor.h no longer includes log.h", "series.h now includes <algorithm>"]
    )
    expect(page.locator("#where")).to_contain_text("sensor_8h__incl.map")
    expect(page.locator("#old .node.removed")).to_have_text(["iostream", "log.h"])
    expect(page.locator("#old .badge")).to_have_text(["-", "- removed"])
    expect(page.locator("#new .node.chosen")).to_have_text(["sensor.h"])
    expect(page.locator(".edge.inferred")).to_have_count(0)


def test_choosing_a_cause_and_its_other_maps(report):
    page = report(*EDGED)
    page.get_by_text("series.h now includes").click()
    expect(page.locator("#new .node.added")).to_have_text(["algorithm"])
    expect(page.locator("#map-menu option")).to_have_count(3)
    page.select_option("#map-menu", label="app/main.cpp (include graph)")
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
    maps, changes = page.locator("#maps a"), page.locator("#changes li:not([hidden])")
    expect(maps).to_have_count(5)
    page.click("#map-count")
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
    expect(page.locator("#new .node:has(.ring)")).to_have_text(["cstdint"])
    page.click("#change-count")
    expect(page.locator("#no-changes")).to_be_visible()


def test_keyboard(report):
    page = report(*EDGED)
    page.keyboard.press("j")
    expect(page.locator("#new .node.added")).to_have_text(["algorithm"])
    page.keyboard.press("]")
    expect(page.locator("#info")).to_contain_text("series.h · matched by root")
    page.keyboard.press("n")
    expect(page.locator("#position")).to_have_text("2 of 3")
    page.keyboard.type("/no longer\n")
    expect(page.locator("#title")).to_contain_text("no longer includes log.h")


def test_a_wide_graph_opens_on_the_change_and_pans_and_zooms(report, corpus):
    page = report(corpus / "pasted/conv3d-old.map", corpus / "pasted/conv3d-new.map")
    expect(page.locator("#diagram .end")).to_have_text(["ArmComputeTensorUtils.hpp", "an external header"])
    page.click("#to-map")
    added = page.locator("#new .node.added")
    expect(page.locator("#new .node")).to_have_count(130)
    expect(added).to_be_visible()
    first = added.bounding_box()
    assert first["height"] > 30
    assert within(page, "new", added)
    assert within(page, "old", node(page, "old", "ArmComputeTensorUtils.hpp"))
    expect(page.locator("#new .edge.chosen.inferred path").first).not_to_have_css("stroke-dasharray", "none")
    page.locator("#new").get_by_role("button", name="ArmComputeTensorUtils.hpp").click()
    assert within(page, "new", node(page, "new", "ArmComputeTensorUtils.hpp"))
    page.click("#fit")
    assert within(page, "new", page.locator("#new svg > g").first)
    page.click("#to-change")
    page.mouse.move(1000, 550)
    page.mouse.down()
    page.mouse.move(960, 520)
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
    expect(page.locator("#old image")).to_have_count(0)
    expect(page.locator("#no-picture")).to_have_text("The old picture does not fit this map.")
    page.uncheck("#picture")
    expect(page.locator("#new image[clip-path]")).to_be_hidden()
    page.click("#to-diagram")
    expect(page.locator("#diagram .end.added image")).to_be_visible()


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
    page.click("#map-count")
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


def test_many_maps_are_listed_and_drawn_on_demand(report, tmp_path):
    old, new = changed_maps(210)
    page = report(write(tmp_path / "old", old), write(tmp_path / "new", new), address="#map-210")
    assert (tmp_path / "report.html").stat().st_size < 210 * 10_000
    expect(page.locator(".node")).to_have_count(101)
    page.click("#map-count")
    expect(page.locator("#maps [aria-current]")).to_be_in_viewport()
    page.evaluate("location.hash = 'summary'")
    page.fill("#search", "unit")
    expect(page.locator("#maps a")).to_have_count(200)
    page.click("#all-maps")
    expect(page.locator("#maps a")).to_have_count(210)


def test_budgets_go_to_the_side_that_shows_the_widest_change(monkeypatch):
    old, new = ({path.name: path.read_bytes() for path in side.iterdir()} for side in EDGED)
    picture = old["sensor_8h__incl.png"]
    monkeypatch.setattr("mapdiff.assemble.drawing.MOST_DRAWN", 2)
    monkeypatch.setattr("mapdiff.assemble.drawing.PICTURE_BYTES", len(picture))
    result = compare_files(old, new, drawings=True, is_for_html=True)
    drawn = {each.path: (each.old.picture, each.new.picture) for each in result.maps if each.old}
    assert drawn == {"sensor_8h__incl.map": (picture, None), "series_8h__incl.map": (None, None)}
    assert html.render(result).count('"packed":null') == 4


def test_sections_follow_the_text_report(report):
    page = report(without_maps())
    expect(page.locator("#changes h2")).to_have_text(["Rule violations", "Cycles", "Includes", "Declarations"])
    printed = text.render(without_maps())
    places = [printed.index(each) for each in page.locator("#changes span").all_text_contents()]
    assert len(places) == 7
    assert places == sorted(places)
    expect(page.locator("#title")).to_contain_text("rule light")
    expect(page.locator("[href='#change-1'] small")).to_have_text(
        "src/emit.h:7 (old) · 14 files no longer reach <iostream>"
    )


def test_a_long_report_opens_on_the_summary_whose_lines_are_links(report):
    page = report(without_maps(more=30))
    summary = page.locator("#summary")
    expect(summary).to_contain_text("32 includes added, 1 removed")
    expect(summary).to_contain_text("log.h → <fstream> src/store.h:7")
    expect(summary).to_contain_text("a pattern matches nothing")
    expect(page.locator("#changes h3").first).to_have_text("unit0.h")
    for line, title in (
        ("<iostream>", "14 files no longer reach"),
        ("Declarations", "Pump"),
        ("new include cycle", "cycle"),
    ):
        summary.get_by_role("link", name=line).first.click()
        expect(page.locator("#title")).to_contain_text(title)
        page.go_back()
    page.keyboard.press("j")
    wait_for(page, "#violation-1")


def test_the_diagram_has_the_ends_and_the_files_that_lost_by_it(report):
    page = report(without_maps(), address="#change-1")
    expect(page.locator("#facts code")).to_have_text("src/emit.h:7 (old)")
    expect(page.locator("#diagram .group > *")).to_have_text(
        ["14 files no longer reach <iostream>", "node.h", "parse.cpp", "and 11 more"]
    )
    expect(page.locator("#diagram .end")).to_have_text(["emit.h", "<iostream>"])
    expect(page.locator("#diagram .link.removed")).to_have_text("-no longer includes")
    expect(page.locator("#views")).to_be_hidden()
    visit(page, "#change-3")
    expect(page.locator("#diagram .link.added")).to_contain_text("under an #if")
    visit(page, "#change-4")
    expect(page.locator("#diagram :is(.thing, .link)")).to_have_text(["old.h", "~renamed to", "new.h"])
    visit(page, "#change-5")
    expect(page.locator("#diagram .branch:has([data-kind=base]) .thing")).to_have_text(["Device"])
    expect(page.locator("#diagram .branch:has([data-kind=member]) .thing")).to_have_text(["Valve", "Timer"])


def test_the_chains_of_a_violation_and_a_cycle_mark_the_new_include(report):
    page = report(without_maps())
    expect(page.locator("#diagram :is(.thing, .link.violation)")).to_have_text(
        ["store.h", "db.h", "+includes", "log.h", "<fstream>"]
    )
    expect(page.locator(".loop")).to_have_count(0)
    page.locator("#facts").get_by_role("link", name="db.h now includes log.h").click()
    expect(page.locator("figcaption")).to_contain_text(["light", "The new cycle"])
    page.locator("#facts").get_by_role("link", name="new include cycle").click()
    expect(page.locator("#diagram :is(.thing, .link.cycle)")).to_have_text(["db.h", "+includes", "log.h", "sink.h"])
    expect(page.locator(".loop")).to_be_visible()


def test_a_build_has_no_maps_and_opens_on_diagrams(report):
    page = report(
        "--build", "--kind", "include", SAMPLES / "src/new", SAMPLES / "src/tangled", "--config", SAMPLES / "rules.toml"
    )
    expect(page.locator("#diagram :is(.thing, .link.violation)")).to_have_text(
        ["reading.h", "+includes", "log.h", "<iostream>"]
    )
    page.locator("#facts").get_by_role("link").first.click()
    expect(page.locator("#facts code")).to_contain_text("core/reading.h:6")
    expect(page.locator("#diagram .group")).to_contain_text("6 files now reach log.h")


def test_a_forbidden_cycle_of_directories_is_drawn_closed(report):
    page = report(without_maps()._replace(violations=(violation("core/", "io/", cycle="depends"),)))
    expect(page.locator("#diagram :is(.thing, .link.violation)")).to_have_text(["core/", "+depends on", "io/"])
    expect(page.locator(".loop")).to_be_visible()


@pytest.mark.parametrize(
    ("diff", "opens"),
    [
        (one_include(), "viewer"),
        (one_include(at=(3000, 80)), "diagram"),
        (drawn({"other.h": (0, 0)}), "diagram"),
        (drawn({}), "diagram"),
        (one_include()._replace(old=None, new=None), "diagram"),
    ],
    ids=["near", "far apart", "not marked", "no areas", "not drawn"],
)
def test_a_map_opens_only_if_it_shows_the_change_at_a_glance(report, diff, opens):
    page = report(in_maps(include("a.h", "b.h"), [diff]))
    expect(page.locator(f"#{opens} :is(.node.chosen, .end).added")).to_have_text("b.h")
    expect(page.locator(f"#{opens}")).to_be_visible()
    page.click("#to-map" if opens == "diagram" else "#to-diagram")
    wait_for(page, "#change-1/map-1" if opens == "diagram" else "#change-1/diagram")
    expect(page.locator("#diagram")).to_be_visible(visible=opens == "viewer")


def test_edges_show_their_kind(report):
    relations = {"inherits": "base", "uses": "member", "calls": "call", "includes": "include"}
    places = {"top": (150, 0)} | {each: (100 * at, 90) for at, each in enumerate(relations)}
    diff = drawn(places, [("top", each, each) for each in relations], added=["includes"])
    page = report(in_maps(include("top", "includes"), [diff]))
    expect(page.locator("#legend li:has(svg)")).to_have_text(list(relations.values()))
    heads = {page.locator(f"#new [data-kind={kind}] .head").get_attribute("d") for kind in relations.values()}
    assert len(heads) == 4


def hierarchy(base, *derived):
    areas = (
        f'<area shape="rect" id="node{at + 1}" href="$class{name}.html" title=" " alt="" '
        f'coords="{5 + 120 * bool(at)},{5 + 50 * at},{75 + 120 * bool(at)},{32 + 50 * at}"/>\n'
        for at, name in enumerate((base, *derived))
    )
    return f'<map id="Graphical Class Hierarchy" name="Graphical Class Hierarchy">\n{"".join(areas)}</map>\n'


def test_a_change_opens_its_own_map_of_two_with_one_path(report):
    old = {"inherit_graph_0.map": hierarchy("Gone", "Lost"), "inherit_graph_1.map": hierarchy("Kept")}
    new = {"inherit_graph_0.map": hierarchy("Fresh", "Young"), "inherit_graph_1.map": hierarchy("Kept")}
    result = compare_files(old, new, drawings=True)
    assert [each.path for each in result.maps] == ["inherit_graph_0.map"] * 2
    assert {each.change for each in result.causes} == {"added", "removed"}
    page = report(result)
    for cause in result.causes:
        page.locator("#changes").get_by_text(cause.text, exact=True).click()
        expect(page.locator("#title")).to_contain_text(cause.text)
        expect(page.locator(f"#viewer:visible .node.chosen.{cause.change}")).to_contain_text([cause.target.name])


def test_a_renamed_thing_is_marked_under_both_names(report):
    removed = drawn({"old.h": (0, 0), "c.h": (0, 80)}, added=["old.h", "c.h"]).new
    removed = removed._replace(boxes=tuple(box._replace(state="removed") for box in removed.boxes))
    diff = one_include("c.h", "new.h")._replace(old=removed)
    (renamed,) = without_maps().findings
    page = report(Report((diff,), (), (renamed._replace(map_indexes=(0,)),), (), 0, 0), address="#change-1/map-1")
    expect(page.locator(".node.chosen")).to_have_text(["old.h", "new.h"])


def test_what_a_change_brings_is_given_in_full_and_hashes_are_not(report):
    names, digest = [f"header{at}.h" for at in range(40)], "0123456789abcdef" * 2
    link = AttributeChange("href", f"classA.html#a{digest}", f"classB.html#a{digest}")
    diff = one_include(path=f"class_{digest * 5}_cgraph.map")
    diff = diff._replace(altered=(Alteration("a.h", "a.h", 1, ref("a.h"), (link,), True),) * 3)
    page = report(in_maps(include("a.h", "b.h", brought=refs(names)), [diff]))
    expect(page.locator("#facts")).to_have_text(f"brings {', '.join(names)}")
    visit(page, "#map-1")
    expect(page.locator("#facts")).to_contain_text("a.h, another link")
    expect(page.locator("#facts")).not_to_contain_text(digest)
    assert page.locator("#where").bounding_box()["height"] < 20


def test_notes_and_maps_are_one_click_away_however_long_the_list(report):
    page = report(without_maps(more=300)._replace(maps=(one_include(),)), address="#change-300")
    for tab, first in ("Notes", "#notes li"), ("Maps", "#maps a"), ("Changes", "#changes [aria-current]"):
        button = page.locator("#tabs").get_by_role("button", name=tab)
        expect(button).to_be_in_viewport()
        button.click()
        expect(page.locator(first).first).to_be_in_viewport()


STRONGEST_CONTRAST = """async (png) => {
  const image = await createImageBitmap(new Blob([Uint8Array.from(png)]));
  const canvas = new OffscreenCanvas(image.width, image.height).getContext("2d");
  canvas.drawImage(image, 0, 0);
  const greens = canvas.getImageData(0, 0, image.width, image.height).data.filter((_, at) => at % 4 === 1);
  const light = (value) => ((value / 255 + 0.055) / 1.055) ** 2.4 + 0.05;
  return light(Math.max(...greens)) / light(Math.min(...greens));
}"""


@pytest.mark.parametrize("sample", ["edged", "edgeless"])
def test_unchanged_edges_can_be_seen_over_the_picture(report, sample):
    page = report(SAMPLES / sample / "old", SAMPLES / sample / "new")
    expect(page.locator("#new .backdrop")).to_be_visible()
    upper, lower = (node(page, "new", name).bounding_box() for name in ("units.h", "cstdint"))
    between = lower | {"y": upper["y"] + upper["height"] + 6, "height": 10}
    for scheme in "light", "dark":
        page.emulate_media(color_scheme=scheme)
        expect(page.locator("html")).to_have_css("color-scheme", scheme)
        assert page.evaluate(STRONGEST_CONTRAST, list(page.screenshot(clip=between))) >= 3


def test_long_names_keep_a_size_that_can_be_read(report):
    name = "XilinxConfigurationAccessPort::outputCAPheaderConstant"
    places = {"a.h": (0, 0), f"{name}Too": (2000, 0), name: (440, 80)}
    page = report(in_maps(include("a.h", name), [drawn(places, [("a.h", name, "calls")], added=[name])]))
    expect(page.locator("#new .chosen.node")).to_have_text(["a.h", name])
    expect(page.locator("#new .node:not(.chosen)")).to_have_text(re.compile("^….*ConstantToo$"))
    sizes = "texts => texts.map((text) => text.getAttribute('font-size') * text.getScreenCTM().a)"
    assert min(page.locator(".node text").evaluate_all(sizes)) >= 9


def png_with_bad_pixels():
    """Its checksums are right, so only the browser can tell."""
    chunks = b"IHDR" + struct.pack(">IIBBBBB", 500, 500, 7, 9, 0, 0, 0), b"IDATnonsense", b"IEND"
    return PNG[:8] + b"".join((len(each) - 4).to_bytes(4) + each + zlib.crc32(each).to_bytes(4) for each in chunks)


@pytest.mark.parametrize(
    ("fields", "said"),
    [
        ({"picture_left_out": True}, "The picture is left out, to keep the report small."),
        ({"picture": PNG[: len(PNG) // 2]}, "The picture is damaged."),
        ({"picture": PNG[:200] + bytes(50) + PNG[250:]}, "The picture is damaged."),
        ({"picture": png_with_bad_pixels()}, "The picture is damaged."),
    ],
    ids=["left out", "cut", "overwritten", "not decoded"],
)
def test_a_picture_that_is_not_shown_is_mentioned_and_blanks_nothing(report, fields, said):
    diff = drawn({"a.h": (0, 0), "c.h": (90, 80), "b.h": (0, 80)}, [("a.h", "c.h", "")], added=["b.h"], **fields)
    page = report(in_maps(include("a.h", "b.h"), [diff]))
    expect(page.locator("#no-picture")).to_have_text(said)
    expect(page.locator("#new .edge.matched")).to_be_visible()
    expect(page.locator("#picture-switch")).to_be_hidden()


def test_text_stays_text_in_the_summary_and_the_diagrams(report):
    place, things = Location(HOSTILE, 1), refs([HOSTILE, f"{HOSTILE}2"])
    reach = Reach(things[0], 2, 0, exact=True, files=things)
    cause = include(HOSTILE, HOSTILE, location=place, reach=(reach,), brought=things, details=(HOSTILE,))
    hostile = Report((), (cause,) * 21, (), (HOSTILE,), 0, 0, reach=(reach,), warnings=(HOSTILE,))._replace(
        cycles=(Cycle("added", "includes", things, HOSTILE, place, 0),),
        violations=(Violation(HOSTILE, things, HOSTILE, place, 0),),
        chains=(Chain("added", things),),
        set_aside=(HOSTILE,),
    )
    page = report(hostile, address="#change-1")
    expect(page.locator("#changes h3")).to_contain_text([HOSTILE[:30]])
    page.fill("#search", "<img")
    for part in "#summary", "#diagram", "#facts", "#notes", "#changes":
        expect(page.locator(part)).to_contain_text("</script><img src=x onerror=alert(1)>")
    expect(page.locator("img, a:not([href^='#'])")).to_have_count(0)


def test_a_new_signature_has_its_difference_marked_and_can_be_read_whole(report):
    start = "void stop(" + "const Valve &valve, " * 40
    values = f"{start}int n)", f"{start}long n)"
    page = report(Report((), (), (finding("stop", "signature", "function", values=values),), (), 0, 0))
    expect(page.locator("#title span")).to_have_text("stop() has a new signature")
    for part in "#values", "#changes":
        expect(page.locator(f"{part} :is(del, ins)")).to_have_text(["int", "long"])
        assert len(page.locator(part).inner_text()) < 500
    page.get_by_role("button", name="Show the whole text").first.click()
    expect(page.locator("#values p")).to_have_text(list(values))


def test_what_only_the_node_limit_let_in_looks_like_no_edit_and_says_why(report):
    edges = [("a.h", "b.h", "includes"), ("a.h", "far.h", "includes")]
    diff = drawn({"a.h": (0, 0), "b.h": (0, 80), "far.h": (120, 80)}, edges, added=["b.h", "far.h"])
    strokes = diff.new.strokes[0], diff.new.strokes[1]._replace(state="capped")
    let_in = NodeChange("far.h", 3, ref("far.h"), None, None, capped=True)
    boxes = *diff.new.boxes[:2], diff.new.boxes[2]._replace(state="capped")
    diff = diff._replace(added=(let_in,), new=diff.new._replace(boxes=boxes, strokes=strokes))
    page = report(in_maps(include("a.h", "b.h"), [diff]))
    expect(page.locator("#new .node.added")).to_have_text(["b.h"])
    expect(page.locator("#new .edge.added")).to_have_count(1)
    expect(page.locator("#new .edge.capped title")).to_contain_text("no edit: likely let in by Doxygen's limit")
    expect(page.locator("#new .badge.limit")).to_have_text("node limit")
    node(page, "new", "far.h").hover()
    expect(page.locator("#info")).to_contain_text("no edit: likely let in by Doxygen's limit")


@pytest.mark.parametrize("ignore", [(), ("part*",)])
def test_a_node_that_the_limit_pushed_out_is_no_removal_even_if_it_is_ignored(report, ignore):
    old = {"a.c": ["b.h", "c.h"], "c.h": [f"part{at}.h" for at in range(9)]}
    old |= {name: [] for name in ("b.h", "x.h", *old["c.h"])}
    sides = (site(each, edged=True, cap=10) for each in (old, with_include(old, "a.c", "x.h")))
    result = compare_files(*sides, drawings=True, ignore=ignore)
    page = report(result, address=f"#map-{[each.subject for each in result.maps].index('a.c') + 1}")
    expect(page.locator("#old .badge.limit")).to_have_text("node limit")
    expect(page.locator("#old .removed")).to_have_count(0)


def test_an_old_edge_that_the_node_limit_hid_is_no_edit(report):
    old = {"a.c": ["b.h", "c.h"], "c.h": [*(f"part{at}.h" for at in range(8)), "far.h"], "far.h": []}
    old |= {name: [] for name in ("b.h", *old["c.h"])}
    sides = (site(each, edged=True, cap=10) for each in (old, with_include(old, "b.h", "far.h")))
    result = compare_files(*sides, drawings=True)
    page = report(result, address=f"#map-{[each.subject for each in result.maps].index('a.c') + 1}")
    expect(page.locator("#new .edge.added title")).to_contain_text(["b.h → far.h"])
    expect(page.locator("#new .edge.capped title")).to_contain_text(["c.h → far.h"])
    expect(page.locator("#old .removed")).to_have_count(0)


def test_firefox_draws_each_view(tmp_path):
    file = tmp_path / "report.html"
    run(*EDGED, "--format", "html", "-o", file)
    with firefox(tmp_path / "profile") as send:

        def element(selector):
            (found,) = send("FindElement", using="css selector", value=selector).values()
            return found

        send("Navigate", url=file.as_uri())
        removed = element("#old .node.chosen.removed")
        assert send("GetElementText", id=removed) == "log.h"
        scale = "return document.querySelector('.chosen.removed text').getScreenCTM().a"
        assert send("ExecuteScript", script=scale) > 0.8
        send("ElementClick", id=element("#to-diagram"))
        assert send("GetElementText", id=element("#diagram .end.removed")) == "log.h"

        file = tmp_path / "shape.html"
        file.write_text(html.render(reshaped()), encoding="utf-8")
        send("Navigate", url=file.as_uri())
        assert send("GetElementText", id=element("#stale code")) == "core/db.h:4"
        assert send("ExecuteScript", script="return document.querySelector('.bar rect').getBBox().width") > 40
        send("ElementClick", id=element("#matrix td:has(.violation)"))
        assert send("GetElementText", id=element("#cell li.added code")) == "core/db.h:7"
        send("ElementClick", id=element("#summary [href='#reach-1']"))
        assert send("GetElementText", id=element("#reach li")) == "db.h → log.h"
