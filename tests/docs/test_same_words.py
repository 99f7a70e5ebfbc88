"""Edits that leave a text's words as they were: to its links, and to its pictures."""

import pytest

import mapdiff
from tests.projects import docs, plainly
from tests.support import write

SETTINGS = "HAVE_DOT=NO EXTRACT_ALL=NO IMAGE_PATH=. EXCLUDE_PATTERNS=*.svg"
PUMP = """/** \\file */
/** Starts it. {} */
void start();
/** Stops it. */
void stop();
/** Lets all the water out. */
void drain();
"""
SVG = '<svg xmlns="http://www.w3.org/2000/svg">\n<text>{}</text>\n</svg>\n'
PROJECT = {"pump.h": PUMP.format(""), "a.md": "# Valves\n\nAll about them.\n", "b.md": "# Pipes\n\nAll about those.\n"}


def compared(folder, old, edits, new_settings=None, **options):
    trees = docs(folder, PROJECT | old, edits, SETTINGS, new_settings and f"{SETTINGS} {new_settings}")
    return mapdiff.compare_paths(*trees, sources=(folder / "src-old", folder / "src-new"), **options)


@pytest.mark.parametrize(
    ("link", "old", "new"),
    [
        ('\\ref {} "this"', "stop", "drain"),
        ('@ref {} "this"', "stop()", "drain()"),
        ("\\link {} this\\endlink", "stop", "drain"),
        ("[this]({})", "@ref stop", "@ref drain"),
        ("[this]({})", "@ref misspelled", "@ref drain"),
        ('<a href="{}">this</a>', "index.html", "files.html"),
    ],
)
def test_a_link_in_a_comment_leads_elsewhere(tmp_path, link, old, new):
    before, after = ({"pump.h": PUMP.format(f"Undo it with {link.format(each)} one.")} for each in (old, new))
    report = compared(tmp_path, before, after)
    (change,) = report.changes
    assert change.values == tuple(f"Starts it. Undo it with this ({each}) one." for each in (old, new))
    assert (change.new.name, change.location[:2], change.breaking) == ("start", ("pump.h", 2), False)
    assert report.fails("change")


@pytest.mark.parametrize(
    ("old", "new", "values", "line"),
    [
        ("Where? [here](a.md).", "Where? [here](b.md).", ("Where? here (a.md).", "Where? here (b.md)."), 3),
        ("See [it][x].\n\n[x]: a.md", "See [it][x].\n\n[x]: b.md", ("See it (a.md).", "See it (b.md)."), 5),
        ("See [it].\n\n[It]: a.md", "See [it].\n\n[It]: b.md", ("See it (a.md).", "See it (b.md)."), 5),
        ("Mind the flow.", "Mind\n[the flow](a.md).", ("Mind the flow.", "Mind the flow (a.md)."), 4),
        ("Mind [the flow](a.md).", "Mind the flow.", ("Mind the flow (a.md).", "Mind the flow."), None),
        ("See [this](a.md).", "Read [this](b.md).", ("See this (a.md).", "Read this (b.md)."), 3),
    ],
    ids=["inline", "label", "own label", "added", "removed", "and reworded"],
)
def test_a_link_in_a_guide(tmp_path, old, new, values, line):
    before, after = ({"guide.md": f"# Guide\n\n{each}\n"} for each in (old, new))
    (change,) = compared(tmp_path, before, after).changes
    assert (change.values, change.location[:2]) == (values, ("guide.md", line))


def test_links_with_the_same_words_go_with_their_own_texts(tmp_path):
    text = "/** \\file */\n/** Opens the valve, as told [here]({}). */\nvoid f();\n" + "// Filler.\n" * 20
    text += "/** Bleeds every pipe: see [here]({}). */\nvoid g();\n/** Waits. Look [here](a.md). */\nvoid h();\n"
    report = compared(tmp_path, {"p.h": text.format("a.md", "b.md")}, {"p.h": text.format("@ref g", "@ref f")})
    told = [(each.new.name, each.location.line, each.values[1].split("(")[1]) for each in report.changes]
    assert sorted(told) == [("f", 2, "@ref g)."), ("g", 24, "@ref f).")]


def test_a_link_that_follows_a_rename_gets_no_line(tmp_path):
    old = PUMP.format('Undo it with \\ref drain "this".')
    report = compared(tmp_path, {"pump.h": old}, {"pump.h": old.replace("drain", "empty")})
    assert plainly(report) == ["drain() was renamed to empty()"]


def test_another_spelling_of_a_link_is_no_edit(tmp_path):
    old, new = ({"pump.h": PUMP.format(each)} for each in ('\\ref stop "this"', "[this](@ref stop)"))
    assert not compared(tmp_path, old, new).changes


def test_a_link_that_doxygen_points_elsewhere_is_no_edit(tmp_path):
    old = {"guide.md": "# Guide\n\nSee [this](a.md).\n"}
    assert not compared(tmp_path, old, {}, "SHORT_NAMES=YES").changes


@pytest.mark.parametrize("shown", ["![](wiring.svg)", "\\image html wiring.svg"])
@pytest.mark.parametrize("settings", ["", "CREATE_SUBDIRS=YES"])
def test_a_picture_is_replaced(tmp_path, shown, settings):
    old = {"pump.h": PUMP.format(shown), "guide.md": f"# Guide\n\nWired so:\n\n{shown}\n", "wiring.svg": SVG.format(1)}
    trees = docs(tmp_path, old, {"wiring.svg": SVG.format(2)}, f"{SETTINGS} {settings}")
    (change,) = mapdiff.compare_paths(*trees).changes
    assert [each.partition("[")[2] for each in change.values] == [
        f"wiring.svg] ({age} picture)" for age in ("old", "new")
    ]
    assert (change.location, change.in_source, change.breaking) == (None, None, False)
    assert not mapdiff.compare_paths(*trees, exclude=["*.svg"]).changes
    assert not mapdiff.compare_paths(*trees, kinds=["declaration"]).changes


def test_a_picture_is_told_with_the_other_edits_to_its_text(tmp_path):
    old = {"guide.md": "# Guide\n\nWired so:\n\n![](wiring.svg)\n", "wiring.svg": SVG.format(1)}
    edits = {"guide.md": old["guide.md"].replace("so", "thus"), "wiring.svg": SVG.format(2)}
    (change,) = compared(tmp_path, old, edits).changes
    assert change.values == ("Wired so: [wiring.svg] (old picture)", "Wired thus: [wiring.svg] (new picture)")


def test_other_line_ends_and_doxygens_own_pictures_are_no_edit(tmp_path):
    text = "/** Base. */\nstruct A {};\n/** Derived. \\image html wiring.svg */\nstruct B : A {};\n"
    trees = docs(
        tmp_path, {"a.h": text, "wiring.svg": SVG.format(1)}, {}, SETTINGS, f"{SETTINGS} HTML_COLORSTYLE_HUE=9"
    )
    write(trees[1], {"wiring.svg": SVG.format(1).replace("\n", "\r\n").encode(), "structB.png": b"drawn anew"})
    assert not mapdiff.compare_paths(*trees).changes
