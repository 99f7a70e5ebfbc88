"""The HTML report's list of entries, the view of each, and finding them."""

import re
import subprocess

import pytest
from playwright.sync_api import expect

from mapdiff.report import DocsCheck, DoxygenWarning
from mapdiff.report.impact import PlacedInclude, Violation
from tests import projects, reports
from tests.browser import NARROW, node, visit, wait_for, within
from tests.html_reports import in_maps, include, one_include, refs, reshaped
from tests.reports import at, cause, cycle, declared, reach, ref, release, reworded
from tests.support import HOSTILE, need, write


def test_text_is_shown_old_beside_new_and_members_under_their_change(report):
    changes = [
        declared("deleted enum Mode", "Mode", "enum", "removed", f"slow {HOSTILE[:13]}", breaking=True),
        reworded("a()", "Starts the pump.", "Starts the motor.", pages=("a.html#x", "b.html#x")),
        reworded("b()", HOSTILE, ""),
    ]
    warning = DoxygenWarning("argument 'rpm' is not found", at("src/pump.h", 12))
    page = report(reports.report(*changes, doxygen_warnings=(warning,), built_from=("v1", "v2")))
    expect(page.locator("#changes h2")).to_have_text(["New Doxygen warnings", "May break users' code", "Text"])
    expect(page.locator("#tally")).to_contain_text("Sources read: v1 → v2")
    expect(page.locator("#facts")).to_have_text("src/pump.h:12")
    visit(page, "#change-1")
    expect(page.locator("#facts")).to_contain_text("may break")
    expect(page.locator("#members li")).to_have_text(["int slow", f"int {HOSTILE[:13]}"])
    visit(page, "#change-2")
    old, new = page.locator("#values section").all()
    expect(old).to_have_text("Olda.htmlStarts the pump.")
    expect(page.locator("#values :is(del, ins)")).to_have_text(["pump", "motor"])
    assert old.bounding_box()["y"] == new.bounding_box()["y"]
    visit(page, "#change-3")
    expect(page.locator("#title")).to_contain_text("b() lost its docs")
    expect(page.locator("#values p")).to_contain_text([HOSTILE[:30], "Nothing"])
    expect(page.locator("img, a:not([href^='#'])")).to_have_count(0)


def test_calls_and_the_rest_of_a_long_section_open_on_a_click_and_the_focus_stays_in_sight(report):
    page = report(release(130), size={"width": 900, "height": 500})
    calls, text = (
        page.locator("#changes section", has=page.get_by_role("heading", name=name)) for name in ("Calls", "Text")
    )
    expect(calls.locator("li")).to_have_count(0)
    text.get_by_role("button", name="and 30 more").click()
    expect(text.locator("li a").nth(100)).to_be_focused()
    calls.get_by_role("button", name="Show 130").click()
    page.keyboard.press("End")
    expect(calls.locator("li a").nth(129)).to_be_focused()
    expect(page.locator(":focus")).to_be_in_viewport(ratio=0.9)
    page.locator("#counts a").first.focus()
    page.keyboard.press("End")
    expect(page.locator("main")).to_be_focused()
    visit(page, "#violation-1")
    page.locator("#facts a").first.focus()
    page.keyboard.press("k")
    wait_for(page, "#summary")
    expect(page.locator(":focus")).to_be_in_viewport()
    expect(page.locator(":focus")).to_have_css("outline-style", "solid")


@pytest.mark.parametrize("width", [390, 900])
def test_the_addition_is_in_view_under_long_names(report, width):
    long, size = "plant_controller_component_for_the_main_", {"width": width, "height": 560}
    wide = reach("b.h", 30, files=refs(f"{long}{number}.h" for number in range(8)))
    found = in_maps(include(f"{long}pump.h", "b.h", reach=(wide,), brought=refs("c.h")), [one_include(f"{long}pump.h")])
    page = report(found, address="#change-1/diagram", size=size)
    expect(page.locator("#diagram .end.added")).to_be_in_viewport(ratio=0.9)
    sign, name = (page.locator(f"#changes a {part}").first for part in ("b", "span"))
    assert width < 800 or sign.bounding_box()["y"] == pytest.approx(name.bounding_box()["y"], abs=5)
    visit(page, "#change-1/map-1")
    expect(page.locator("#new .node.added")).to_be_in_viewport(ratio=0.9)


def test_a_cycle_of_folders_and_a_budget_name_their_includes_and_are_not_green(report):
    added = cause("a.h", "b.h", location=at("core/a.h"))
    behind = PlacedInclude(ref("a.h"), ref("b.h"), at("core/a.h")), PlacedInclude(ref("c.h"), ref("d.h"), at("io/c.h"))
    folders = cycle("core/", "io/")._replace(relation="depends", includes=behind)
    budget = Violation("budget", (), "over the budget", includes=behind[:1])
    page = report(reports.report(added, cycles=(folders,), violations=(budget,)), address="#cycle-1")
    expect(page.locator("#facts li")).to_contain_text(["a.h includes b.h (core/a.h:7)", "c.h includes d.h (io/c.h:7)"])
    expect(page.locator("#diagram .link.cycle")).to_be_visible()
    expect(page.locator("main .added, #changes .added[href='#cycle-1']")).to_have_count(0)
    visit(page, "#violation-1")
    page.locator("#facts").get_by_role("link", name="a.h includes b.h").click()
    wait_for(page, "#change-1")


def test_the_search_gives_own_changes_first_and_then_lines_of_the_summary(report):
    users = [cause(f"User{number}", "Pump", relation="inherits") for number in range(22)]
    own = reworded("Pump::start()", "Starts.", "Stops.", location=at("src/plant/machine.h"))
    docs = DocsCheck((), tuple(f"docs/gone{number}.html" for number in range(61)), 9)
    page = report(reshaped()._replace(causes=(*reshaped().causes, *users), findings=(own,), docs=docs))
    for wanted in "Pump", "plant/machine.h":
        page.fill("#search", wanted)
        expect(page.locator("#entries a").first).to_contain_text("Pump::start()")
    assert set(re.findall(r"(\d+) (?:leftover|files? left over)", page.inner_text("body"))) == {"61"}
    page.fill("#search", "gone60")
    expect(page.locator("#hits")).to_have_text("Found 1 line of the summary")
    page.locator("#found-rows").get_by_role("link", name="docs/gone60.html").click()
    expect(page.locator("#leftovers li:visible")).to_be_in_viewport()
    page.fill("#search", "800 fewer")
    expect(page.locator("#found-rows a")).to_contain_text("pool.h no longer includes <regex>")


@pytest.mark.parametrize(("sides", "said"), [(("without", "with"), "40 more"), (("with", "without"), "40 fewer")])
def test_a_new_or_deleted_header_s_cost_agrees_with_the_total(report, tmp_path, sides, said):
    write(tmp_path, {"without/a.cpp": "int a;\n", "with/a.cpp": '#include "b.h"\n', "with/b.h": "int b;\n" * 40})
    page = report("--build", "--kind", "include", "--cost", *(tmp_path / side for side in sides))
    expect(page.locator("#summary")).to_contain_text(f"Cost: 1 source reads {said} lines")
    expect(page.locator(".bar").first).to_contain_text(f"1 source reads {said} lines")


def test_an_entry_links_to_both_versions_of_its_page(report, tmp_path):
    header = "/// Starts the {}.\nvoid start();\n"
    edited = header.format("motor") + "/// Stops.\nvoid stop(int now);\n"
    built = projects.docs(tmp_path, {"a.h": header.format("pump")}, {"a.h": edited}, "HAVE_DOT=NO")
    sides = [each.rename(tmp_path / f"{each.name} #docs") for each in built]
    page = report(*sides, address="#change-1")
    expect(page.locator("#values section")).to_contain_text(["Nothing", "void stop(int now)"])
    expect(page.locator("#values a")).to_have_count(1)
    visit(page, "#change-2")
    links = page.locator("#values a").evaluate_all("links => links.map((link) => link.href)")
    for link, side in zip(links, sides, strict=True):
        address, anchor = link.split("#")
        assert address == (side / "a_8h.html").as_uri()
        assert f'id="{anchor}"' in (side / "a_8h.html").read_text(encoding="utf-8")


def sparse_graph(folder, linked):
    """Draws an include graph as Doxygen 1.8.13 did on Windows: the root is grey, and only linked nodes have areas."""
    root = "C:/Users/builder/plant/core/pump.h"
    lines = [f'Node1 [label="{root}", fillcolor=grey75, style=filled]', *(f"Node1 -> {name}" for name in linked)]
    lines += (f'{name} [label="{name}.h", URL="${name}_8h.html"]' for name in linked)
    lines += (f"Node1 -> external{number}" for number in range(5))
    folder.mkdir()
    outputs = "-Tpng", "-opump_8h__incl.png", "-Tcmapx", "-opump_8h__incl.map"
    source = f'digraph "{root}" {{ node [shape=box]; {"; ".join(lines)} }}'
    subprocess.run([need("dot"), *outputs], input=source, text=True, cwd=folder, check=True)
    return folder


def test_a_map_without_areas_for_its_root_shows_its_whole_picture_under_a_short_title(report, tmp_path):
    sides = sparse_graph(tmp_path / "old", ["valve"]), sparse_graph(tmp_path / "new", ["valve", "motor"])
    page = report(*sides, address="#map-1")
    expect(page.locator("#title")).to_have_text("core/pump.h (include graph)")
    picture = page.locator("#new image").first
    expect(picture).to_have_css("opacity", "1")
    expect(node(page, "new", "motor.h")).to_contain_class("added")
    page.click("#fit")
    assert within(page, "new", picture)


def test_an_added_node_without_an_area_is_named_above_its_map(report):
    diff = one_include()
    root = diff.new.boxes[0]._replace(line=None)
    page = report(
        in_maps(include("a.h", "<map>"), [diff._replace(new=diff.new._replace(boxes=(root,), strokes=()))]),
        address="#map-1",
        size=NARROW,
    )
    expect(page.locator("#new .pins .added")).to_contain_text("<map>, which has no area")
