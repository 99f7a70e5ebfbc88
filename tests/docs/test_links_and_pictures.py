"""Edits that leave a text's words as they were: to its links, its pictures and its diagrams."""

import pytest

import mapdiff
from mapdiff.doxygen.entries.text import linked_words, split_links
from mapdiff.doxygen.parse.markup import parse_html
from tests.projects import docs, doxygen, plainly
from tests.support import Repo, write

SETTINGS = "HAVE_DOT=NO EXTRACT_ALL=NO IMAGE_PATH=. DOTFILE_DIRS=."
PUMP = """/** \\file */
/** Starts it. {} */
void start();
/** Stops it. */
void stop();
/** Stops it later. */
void stop(int s);
/** Lets all the water out. */
void drain();
"""
SVG = '<svg xmlns="http://www.w3.org/2000/svg">\n<text>{}</text>\n</svg>\n'
PROJECT = {"pump.h": PUMP.format(""), "a.md": "# Valves\n\nAll about them.\n", "b.md": "# Pipes\n\nAll about those.\n"}


def guide(text, path="guide.md"):
    return {path: f"# Guide\n\n{text}\n"}


def compared(folder, old, edits, settings="", new_settings=""):
    trees = docs(folder, PROJECT | old, edits, f"{SETTINGS} {settings}", f"{SETTINGS} {settings} {new_settings}")
    return mapdiff.compare_paths(*trees, sources=(folder / "src-old", folder / "src-new"))


def from_pages(folder, **options):
    return mapdiff.compare_paths(folder / "old", folder / "new", **options)


@pytest.mark.parametrize(
    ("link", "old", "new", "names"),
    [
        ('\\ref {}\n * "this"', "stop()", "drain", ("stop()", "drain()")),
        ("\\link {} this\\endlink", "stop()", "stop(int)", ("stop()", "stop(int s)")),
        ('<a href="{}">this</a>', "v1.pdf", "v2.pdf", ("v1.pdf", "v2.pdf")),
        ('<a href="../{}/index.html">this</a>', "v1", "v2", ("v1/index.html", "v2/index.html")),
    ],
    ids=["function", "overload", "no page", "other docs"],
)
def test_a_link_in_a_comment_leads_elsewhere(tmp_path, link, old, new, names):
    before, after = ({"pump.h": PUMP.format(f"Undo this with {link.format(each)} one.")} for each in (old, new))
    report = compared(tmp_path, before, after)
    (change,) = report.changes
    assert change.values == tuple(f"Starts it. Undo this with this (→ {each}) one." for each in names)
    assert (change.new.name, change.location[:2], change.breaking) == ("start", ("pump.h", 2), False)
    assert report.fails("change")
    assert plainly(from_pages(tmp_path)) == plainly(report)


ENUMS = """/** Speeds. */ enum Mode { FAST /**< A. */, SLOW /**< B. */ };
/** Lamps. */ enum class Lamp { Off /**< C. */ };
/** Fans. */ enum class Fan { Off /**< D. */ };
/** Limits. */ enum { MOST /**< E. */ };
/** T. */ struct Tank { /** States. */ enum State { Full /**< F. */ }; };
/** I. */ namespace in { /** Ways. */ enum Way { Up /**< G. */ }; }
/** O. */ namespace out { /** Ways. */ enum Way { Up /**< H. */ }; }
/** \\defgroup g G */
/** \\ingroup g\nSizes. */ enum Size { BIG /**< I. */ };
"""


@pytest.mark.parametrize(
    ("old", "new", "names", "settings"),
    [
        ('FAST "this one"', 'SLOW "this one"', ("Mode::FAST", "Mode::SLOW"), ""),
        ('Lamp::Off "this"', 'Fan::Off "this"', ("Lamp::Off", "Fan::Off"), ""),
        ('in::Up "this"', 'out::Up "this"', ("in::Way::Up", "out::Way::Up"), ""),
        ('MOST "this"', 'BIG "this"', ("MOST", "Size::BIG"), ""),
        ('Tank::Full "this"', 'BIG "this"', ("Tank::State::Full", "Size::BIG"), "SEPARATE_MEMBER_PAGES=YES"),
    ],
    ids=["one enum", "two enums", "two namespaces", "unnamed and grouped", "member pages"],
)
def test_a_link_to_an_enumerator_is_told_by_its_name(tmp_path, old, new, names, settings):
    before, after = ({"pump.h": PUMP.format(f"See \\ref {each} too.") + ENUMS} for each in (old, new))
    report = compared(tmp_path, before, after, settings)
    (change,) = report.changes
    words = old.split('"')[1]
    assert change.values == tuple(f"Starts it. See {words} (→ {each}) too." for each in names)
    assert plainly(from_pages(tmp_path)) == plainly(report)


def test_an_automatic_link_to_an_enumerator_is_no_edit(tmp_path):
    old, new = ({"pump.h": PUMP.format(each) + ENUMS} for each in ("If Tank::Full.", "If %Tank::Full."))
    assert not compared(tmp_path, old, new).changes


def test_a_link_leads_to_a_namesake_in_another_namespace(tmp_path):
    spaces = "".join(f"/** N. */ namespace {each} {{ /** Opens. */ void open(); }}\n" for each in ("in", "out"))
    old, new = ({"pump.h": PUMP.format(f'See \\ref {each}::open "it".') + spaces} for each in ("in", "out"))
    (change,) = compared(tmp_path, old, new).changes
    assert change.values == ("Starts it. See it (→ in::open()).", "Starts it. See it (→ out::open()).")


@pytest.mark.parametrize(
    ("old", "new", "values", "line"),
    [
        ("[it](a.md), [it](a.md).", "[it](a.md), [it](b.md).", ("it, it (→ Valves).", "it, it (→ Pipes)."), 3),
        ("[x](a.md) [x](b.md)", "[x](b.md) [x](a.md)", ("x (→ Valves) x (→ Pipes)", "x (→ Pipes) x (→ Valves)"), 3),
        (
            "Go see [it][b].\n\n[b]: a.md",
            "Go see [it][b].\n\n[b]: b.md",
            ("Go see it (→ Valves).", "Go see it (→ Pipes)."),
            5,
        ),
        ("Mind\nthe flow.", "Mind\n[the flow](a.md).", ("Mind the flow.", "Mind the flow (→ Valves)."), 4),
        ("Mind [the flow](a.md).", "Mind the flow.", ("Mind the flow (→ Valves).", "Mind the flow."), 3),
        ("See [it](@ref typo).", "See [it](@ref drain).", ("See it.", "See it (→ drain())."), 3),
        ("See [it](a.md).", "Do read [it](b.md).", ("See it (→ Valves).", "Do read it (→ Pipes)."), 3),
        ("See it.", "Do read [it](b.md).", ("See it.", "Do read it."), 3),
    ],
    ids=["second", "swapped", "label", "added", "removed", "mended", "and reworded", "with new words"],
)
def test_a_link_in_a_guide(tmp_path, old, new, values, line):
    (change,) = compared(tmp_path, guide(old), guide(new)).changes
    assert (change.values, change.location[:2], change.proved) == (values, ("guide.md", line), True)


def test_a_link_over_two_lines_in_a_file_of_several_pages(tmp_path):
    text = (
        '/** \\page p P\nSee \\ref {}\n"this". */\n/** \\page q Q\nMany other words stand on the next page, too. */\n'
    )
    (change,) = compared(tmp_path, {"p.dox": text.format("q")}, {"p.dox": text.format("drain")}).changes
    assert (change.values[1], change.location[:2]) == ("See this (→ drain()).", ("p.dox", 2))


def test_a_link_changes_in_a_guide_that_moves(tmp_path):
    moved = {"guide.md": None, **guide("See [it](b.md).", "manual.md")}
    assert plainly(compared(tmp_path, guide("See [it](a.md)."), moved)) == ["Guide: See it (→ [-Valves-]{+Pipes+})."]


def test_an_inherited_link_is_told_once_where_it_was_edited(tmp_path):
    text = "/** Z. */\nstruct Z {{ /** [It]({}). */ virtual void f(); }};\n/** B. */ struct B : Z {{ void f(); }};\n"
    (change,) = compared(tmp_path, {"z.h": text.format("a.md")}, {"z.h": text.format("b.md")}).changes
    assert change.new.name == "Z::f"


LINKED = (
    PUMP.format('Undo it with \\ref drain "this", as \\ref hot "told".') + "/** \\page p P\n\\anchor hot\nIf hot. */\n"
)


@pytest.mark.parametrize(
    ("old", "new", "told"),
    [
        ("drain", "empty", ["drain() was renamed to empty()"]),
        (' hot "told"', ' hot  "told"', []),
        ('\\ref drain "this"', "[this](@ref drain)", []),
        ("/** Lets all", "/** \\defgroup g G */\n/** \\ingroup g\nLets all", ["new group G"]),
    ],
    ids=["renamed", "spaced", "respelled", "grouped"],
)
def test_a_link_that_leads_to_the_same_thing_gets_no_line(tmp_path, old, new, told):
    assert plainly(compared(tmp_path, {"pump.h": LINKED}, {"pump.h": LINKED.replace(old, new)})) == told


def test_a_lone_page_does_not_show_whether_a_target_was_renamed(tmp_path):
    old = {"pump.h": PUMP.format(""), **guide("Undo it with [this](@ref drain).")}
    compared(tmp_path, old, {path: text.replace("drain", "empty") for path, text in old.items()})
    for side in "old", "new":
        next((tmp_path / side).glob("md_*guide.html")).rename(tmp_path / f"{side}.html")
    assert not mapdiff.compare_paths(tmp_path / "old.html", tmp_path / "new.html").changes


def test_a_link_to_a_renamed_anchor_gets_no_line(tmp_path):
    renamed = LINKED.replace("ref hot", "ref hot_pump").replace("anchor hot", "anchor hot_pump")
    assert not compared(tmp_path, {"pump.h": LINKED}, {"pump.h": renamed}).changes


def test_a_link_whose_words_name_its_target_needs_no_more(tmp_path):
    text = "/** Z. */\nstruct Z {{ /** A. */ int n; void f(); }};\n/** Y. */\nstruct Y {{ /** B. */ int n; }};\n"
    source = '#include "z.h"\n/** See {0}::n, and [it]({1}). */\nvoid Z::f() {{}}\n'
    old = {"z.h": text.format().replace("void f", "/** Runs. */ void f"), "z.cpp": source.format("Z", "a.md")}
    (change,) = compared(tmp_path, old, {"z.cpp": source.format("Y", "b.md")}).changes
    assert change.values == ("Runs. See Z::n, and it (→ Valves).", "Runs. See Y::n, and it (→ Pipes).")


@pytest.mark.parametrize(
    ("declared", "told"),
    [
        (("void halt();", "/** Halts. */ void halt();"), "halt(): description none → {+Halts.+}"),
        (("/** A. */ void halt(int);", "/** B. */ void halt();\n/** A. */ void halt(int);"), "new function halt()"),
    ],
    ids=["documented", "overloaded"],
)
def test_a_link_that_doxygen_resolves_anew_is_no_edit(tmp_path, declared, told):
    old, new = ({"pump.h": PUMP.format('Use \\ref halt "the brake".') + each} for each in declared)
    assert plainly(compared(tmp_path, old | guide("Use [the brake](@ref halt)."), new)) == [told]


def test_a_dead_link_stays_what_it_is_when_its_page_moves(tmp_path):
    text = '<a href="#ideas">Ideas</a> and [it]({}).'
    edits = {"guide.md": None, **guide(text.format("b.md"), "manual.md")}
    (change,) = compared(tmp_path, guide(text.format("a.md")), edits).changes
    assert change.values == ("Ideas and it (→ Valves).", "Ideas and it (→ Pipes).")


def test_an_automatic_link_to_a_macro_is_no_edit(tmp_path):
    macros = "/** A. */\n#define UP(a) ((a) + 1)\n/** B. */\n#define DOWN(a) ((a) - 1)\n"
    old, new = ({"pump.h": PUMP.format(each) + macros} for each in ("As UP() does.", "As %UP() does."))
    assert not compared(tmp_path, old, new).changes


def test_the_counters_of_short_names_shift_without_an_edit(tmp_path):
    old = guide("See [this](@ref Tank) and [that](@ref Well).") | {"t.h": "/** T. */ struct Tank {};\n"}
    old["w.h"] = "/** W. */ struct Well {};\n"
    report = compared(tmp_path, old, {"t.h": "/** A. */ struct Air {};\n" + old["t.h"]}, "SHORT_NAMES=YES")
    assert plainly(report) == ["new class Air"]


def test_a_name_that_doxygen_links_once_it_is_documented_is_no_edit(tmp_path):
    old = {
        "pump.h": PUMP.format("It fills a Tank, as full(int) does.") + "Tank* full(int);\n",
        **guide("A Tank leaks."),
    }
    new = old["pump.h"].replace("Tank* full", "/** Fills. */ Tank* full") + "/** Holds water. */\nstruct Tank {};\n"
    told = ["full(): description none → {+Fills.+}", "new class Tank"]
    assert plainly(compared(tmp_path, old, {"pump.h": new})) == plainly(from_pages(tmp_path)) == told


HASH = "a" + "0" * 32
PAGE = """<html><div class="header"><div class="headertitle"><div class="title">{}</div></div></div>
<div class="contents"><div class="textblock">{}</div></div><!-- contents --></html>"""
ANCHORS = "".join(f'<i id="{each}"></i>' for each in ("x", "y", "autotoc_md1", "autotoc_md2", "md_setup"))


def link(href, words="it"):
    return f'<a class="el" href="{href}">{words}</a>'


TARGETS = {
    "setup.html": PAGE.format("Setup", f"First. {ANCHORS}"),
    "structTank.html": PAGE.format("Tank Struct Reference", f'A tank. <i id="{HASH}"></i>'),
    "a_8h_source.html": PAGE.format("a.h", ""),
}


@pytest.mark.parametrize(
    ("old", "new", "values"),
    [
        (link("setup.html", "Tank"), link("structTank.html", "Tank"), ("Tank (→ Setup)", "Tank (→ Tank)")),
        (link("#x"), link("#y"), ("it (→ Guide#x)", "it (→ Guide#y)")),
        (link("structTank.html", "Setup"), link("setup.html", "Setup"), ("Setup (→ Tank)", "Setup (→ Setup)")),
        (link("setup.html#autotoc_md1"), link("setup.html#autotoc_md2"), None),
        (link("setup.html#md_setup"), link("setup.html"), None),
        ("it", link("setup.html"), None),
        (link("setup.html", "the") + " way", link("setup.html", "the way"), None),
        (link("structTank.html", "Tank(f(int))"), link(f"structTank.html#{HASH}", "Tank(f(int))"), None),
        (link("a_8h_source.html", "Tank"), link("structTank.html", "Tank"), None),
    ],
    ids=["to code", "same page", "by title", "heading", "top", "added", "longer", "enumerator", "listing"],
)
def test_which_links_count_from_pages_alone(tmp_path, old, new, values):
    write(tmp_path / "old", TARGETS | {"guide.html": PAGE.format("Guide", old + ANCHORS)})
    write(tmp_path / "new", TARGETS | {"guide.html": PAGE.format("Guide", new + ANCHORS)})
    assert [each.values for each in from_pages(tmp_path).findings] == [values] * bool(values)


@pytest.mark.parametrize(
    ("markup", "text", "links"),
    [
        ('<a href="a">one</a> <a href="b">two </a> three', "one two three", (("one", "a", 3), ("two", "b", 7))),
        ('<a href="a"><b></b></a> one<a href="doxygen_crawl.html"></a>', "one", (("", "a", 0),)),
        ('<dl><dt><a class="el" href="todo">Todo:</a> </dt><dd>it</dd></dl>', "Todo: it", ()),
        ('<a class="code" href="a">f</a> <a class="elRef" href="b">g</a> <a href="mailto:c">c</a>', "f g c", ()),
        ('<a href="https://x">one</a>', "one (https://x)", ()),
        ('<iframe src="https://x">one</iframe>', "one", ()),
        ("Icon \ue001 and \ue002 &#0;.", "Icon \ue001 and \ue002 \ufffd.", ()),
    ],
)
def test_links_leave_no_trace_in_the_words(markup, text, links):
    assert split_links(linked_words([parse_html(markup)])) == (text, links)


@pytest.mark.parametrize("name", ["wiring.svg", "dot_product.png", "a&b.jpg"])
@pytest.mark.parametrize("settings", ["", "CREATE_SUBDIRS=YES"])
def test_a_picture_is_replaced(tmp_path, name, settings):
    shown = f'\\image html "{name}"'
    old = {"pump.h": PUMP.format(shown), **guide(shown), name: SVG.format(1)}
    (change,) = compared(tmp_path, old, {name: SVG.format(2)}, settings).changes
    assert change.values == tuple(f"[{name}] ({age} picture)" for age in ("old", "new"))
    assert (change.location, change.in_source, change.breaking) == (None, None, False)
    assert len(from_pages(tmp_path).changes) == 1
    assert not from_pages(tmp_path, exclude=[name]).changes
    assert not from_pages(tmp_path, kinds=["declaration"]).changes


def test_a_picture_is_told_with_the_other_edits_to_its_text(tmp_path):
    old = guide("Wired so:\n\n![](wiring.svg)") | {"wiring.svg": SVG.format(1)}
    edits = {"guide.md": None, **guide("Wired thus:\n\n![](wiring.svg)", "manual.md"), "wiring.svg": SVG.format(2)}
    (change,) = compared(tmp_path, old, edits).changes
    assert change.values == ("Wired so: [wiring.svg] (old picture)", "Wired thus: [wiring.svg] (new picture)")


def test_a_picture_goes_with_a_text_that_showed_it_before(tmp_path):
    old = guide("![](wiring.svg)") | {"wiring.svg": SVG.format(1)}
    report = compared(tmp_path, old, {"aa.md": "# Intro\n\nSee:\n\n![](wiring.svg)\n", "wiring.svg": SVG.format(2)})
    assert plainly(report) == ["Guide: [wiring.svg] ([-old-]{+new+} picture)", "new page Intro"]


def test_a_picture_of_which_git_lfs_has_only_the_id(tmp_path):
    repo, pointer = Repo(tmp_path / "repo"), "version https://git-lfs.github.com/spec/v1\noid sha256:{}\nsize 9\n"
    pages = TARGETS | {"guide.html": PAGE.format("Guide", '<img src="a.png"/>')}
    for digit in "12":
        repo.commit(pages | {"a.png": pointer.format(digit * 64)})
    assert plainly(mapdiff.compare_git("HEAD^!", repository=repo.path)) == ["Guide: [a.png] ([-old-]{+new+} picture)"]


def test_other_line_ends_and_doxygens_own_pictures_are_no_edit(tmp_path):
    text = "/** Base. */\nstruct A {};\n/** Derived. \\image html wiring.svg */\nstruct B : A {};\n"
    compared(tmp_path, {"a.h": text, "wiring.svg": SVG.format(1)}, {}, new_settings="HTML_COLORSTYLE_HUE=9")
    write(tmp_path / "new", {"wiring.svg": SVG.format(1).replace("\n", "\r\n").encode(), "structB.png": b"drawn anew"})
    assert not from_pages(tmp_path).changes


DIAGRAMS = (
    "/** \\page flow Flow\n * It runs so.\n * \\dot\n * digraph { a -> b }\n * \\enddot\n * \\dotfile x.dot\n */\n"
)
DRAWN = {"flow.dox": DIAGRAMS, "x.dot": "digraph { c -> d }\n", "unused.dot": "digraph { e }\n"}


@pytest.mark.parametrize(("path", "line"), [("flow.dox", 3), ("x.dot", 1)])
def test_a_diagram_is_edited_in_committed_docs(tmp_path, path, line):
    repo = Repo(tmp_path / "repo")
    for files in PROJECT | DRAWN, {path: DRAWN[path].replace("->", "-> z ->"), "unused.dot": "digraph { f }\n"}:
        doxygen(write(repo.path / "src", files), repo.path / "docs", f"{SETTINGS} HAVE_DOT=YES")
        repo.commit()
    (change,) = mapdiff.compare_git("HEAD^!", repository=repo.path).changes
    assert (change.location[:2], change.values[1]) == ((f"src/{path}", line), change.values[0].replace("->", "-> z ->"))


def test_diagrams_are_paired_by_what_they_say(tmp_path):
    page = "/** \\page {0} {0}\n\\f$\\dot{{x}}\\f$\n\\dot\ndigraph {{ {1} }}\n\\enddot\n*/\n".format
    hidden = "/** \\dot\ndigraph {{ {} }}\n\\enddot */\nint hidden;\n".format
    old = {"d.dox": page("A", "a -> b") + page("B", "c -> d -> e") + page("C", "f"), "h.h": hidden("g")}
    new = {
        "d.dox": page("N", "n") + page("C", "  f") + page("B", "c -> d -> z") + page("A", "a -> b"),
        "h.h": hidden("h"),
    }
    report = compared(tmp_path, old, new, "HAVE_DOT=YES USE_MATHJAX=YES VERBATIM_HEADERS=NO")
    assert plainly(report) == ["d.dox: digraph { c -> d -> [-e-]{+z+} }", "new page N"]


@pytest.mark.parametrize("setting", ["DOT_IMAGE_FORMAT=svg", "DOT_FONTSIZE=20"])
def test_diagrams_that_are_drawn_or_numbered_anew_are_no_edit(tmp_path, setting):
    first = {"a.dox": "/** \\page a A\n * \\dot\n * digraph { q }\n * \\enddot\n */\n"}
    changes = compared(tmp_path, DRAWN, first, "HAVE_DOT=YES", setting).changes
    assert [each.text for each in changes if each.what] == ["new page A"]
