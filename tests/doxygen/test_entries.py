"""The edits that pages and XML show by themselves, on what real Doxygen writes. No graph or listing is made."""

import difflib
import random
import re
import subprocess

import pytest

import mapdiff
from mapdiff.declarations.model import Declaration
from mapdiff.doxygen.entries.compare import UPGRADE, compare_folder
from mapdiff.doxygen.entries.shown import Shown
from mapdiff.doxygen.site import named_pair
from mapdiff.inputs.on_disk import from_disk
from mapdiff.inputs.revision import Content, InMemory, Revisions
from mapdiff.maps.read.inventory import Inventory
from mapdiff.maps.read.sites import find_sites
from mapdiff.options import Options
from tests.support import doxygen_program, run, said, write
from tests.test_fuzz import ROUNDS, damaged

LAMP = """/** \\file
 * \\brief Lamps. */
/** \\defgroup power Power
 * Mains only.
 * @{ */
/** \\brief Plugs it in.
 *
 * Mind the plug. */
void plug(int volts);
/** @} */
/** \\brief The brightest. */
#define MAX 10
/** Swaps. */
#define SWAP(a, b) do { \\
  a ^= b; } while (0)
/** Colours. */
enum Colour { RED = 1, /**< Like blood. */ GREEN = 2 };
/** Counts. */
int count(int from);
/** Indoors. */
namespace home {
/** A light. */
struct Light {
  /** \\brief Shines.
   *
   * Until it is stopped. */
  virtual void shine() = 0;
};
/** A lamp. \\todo Polish it. */
template <class T>
class Lamp : public Light {
 public:
  void shine() override;
  /** Dims it. See [the guide](https://example.org/a).
   * \\param level From 0 to 10. */
  void dim(int level);
  /** Dims it by half. */
  void dim();
  /** Is told when it fails. */
  void (*on_failure)(int);
};
/** Finds one. */
Light *find(int room);
struct Shade { int size; };
}
"""
OLD = {
    "lamp.h": LAMP,
    "lamp.cpp": '/** \\file */\n#include "lamp.h"\n',
    "guide.md": "# Filling {#filling}\n\nUse paraffin.\n",
    "search.md": "# Searching {#search}\n\nLook left.\n",
    "copy.dox": "/** \\page dimming Dimming\n \\copydoc count */",
}
REPLACED = {
    "Lamps.": "Lamps and lights.",
    "Mains only.": "Mains or battery.",
    "plug(int volts)": "plug(long volts)",
    "MAX 10": "MAX 12",
    "a ^= b": "b ^= a",
    "blood": "roses",
    "GREEN = 2": "GREEN = 2, BLUE = 4",
    "Counts.": "Counts up.",
    "it is stopped": "dawn",
    "Polish": "Dust",
    "example.org/a": "example.org/b",
    "  /** Dims it by half. */\n  void dim();\n": "",
    "(*on_failure)(int)": "(*on_failure)(char)",
    "Light *find": "const Light *find",
    "struct Shade": "/** A shade. */ struct Shade",
    "/** A light. */": "/** A torch. */\nstruct Torch : Light { /** Cells. */ int cells; };\n/** A light. */",
}
EDITS = [
    "added class home::Torch",
    "added enumerator Colour::BLUE",
    "added page Storing",
    "altered class home::Lamp: comment",
    "altered class home::Shade: comment",
    "altered enumerator Colour::RED: comment",
    "altered field home::Lamp::on_failure: type",
    "altered file lamp.h: comment",
    "altered function count: comment",
    "altered function home::Lamp::dim: comment",
    "altered function home::Light::shine: comment",
    "altered function home::find: type",
    "altered function plug: parameters",
    "altered group Power: comment",
    "altered macro MAX: value",
    "altered macro SWAP: value",
    "altered page Filling: comment",
    "altered page Searching: comment",
    "removed function home::Lamp::dim",
]
NEW = {
    **OLD,
    "lamp.h": re.sub("|".join(map(re.escape, REPLACED)), lambda found: REPLACED[found[0]], LAMP),
    "lamp.cpp": OLD["lamp.cpp"] + "int count(int start) { return start; }\n",
    "guide.md": "# Filling {#filling}\n\nNever use petrol.\n",
    "search.md": "# Searching {#search}\n\nLook right.\n",
    "storing.md": "# Storing\n\nKeep it dry.\n",
}
ODD_TEXTS = b"\x1b &#0;&#xD800;\xff <?a?><!--c--> ( ) &lt; :: { = \\ enum #define operator struct &#160;&#160;".split()
SETTINGS = "GENERATE_LATEX=NO HAVE_DOT=NO CLASS_GRAPH=NO VERBATIM_HEADERS=NO SEARCHENGINE=NO"


def documented(folder, files, settings=""):
    """All files of the docs, by their path."""
    write(folder, files)
    config = f"{SETTINGS} OUTPUT_DIRECTORY=out {settings}".replace(" ", "\n").encode()
    subprocess.run([doxygen_program(), "-"], input=config, cwd=folder, capture_output=True, check=True)
    paths = [each for each in (folder / "out").rglob("*") if each.suffix in (".html", ".xml")]
    return {each.relative_to(folder / "out").as_posix(): each.read_bytes() for each in paths}


def both(folder, old, new, settings=""):
    return documented(folder / "old", old, settings), documented(folder / "new", new, settings)


def compared(pair):
    return compare_folder(pair, [Shown(site) for site in pair.sides])


def pair_of(old, new, revision=InMemory):
    revisions = Revisions(revision(old), revision(new), lambda path: old[path] != new[path])
    (pair,) = find_sites(Inventory(revisions, Options())).pairs
    return pair


def told(edits):
    def line(edit):
        parts = ", ".join(each.part for each in edit.altered)
        target = f" {edit.relation} {edit.target.name}" if edit.target else ""
        return f"{edit.change} {edit.subject.what} {edit.subject.full_name}{target}{parts and f': {parts}'}"

    return sorted(map(line, edits))


@pytest.fixture(scope="module")
def sites(tmp_path_factory):
    return both(tmp_path_factory.mktemp("entries"), OLD, NEW)


def class_page(site):
    return next(path for path in site if re.search(r"classhome_1_1_?[lL]amp\.html", path))


def test_each_edit_is_told_once(sites):
    found = compared(pair_of(*sites))
    assert told(found.edits) == EDITS and not found.unread and not found.doubt
    by_name = {each.subject.name: each for each in found.edits}
    assert by_name["shine"].altered[0][1:] == ("Shines. Until it is stopped.", "Shines. Until dawn.")
    assert by_name["find"].subject.path == by_name["plug"].subject.path == "lamp.h"
    assert re.fullmatch(r"html/group__power\.html#ga\w{32}", by_name["plug"].subject.page)
    assert "cells" in [each.subject.name for each in by_name["Torch"].members]


@pytest.mark.parametrize(
    "settings",
    [
        "SHORT_NAMES=YES OUTPUT_LANGUAGE=French",
        "CREATE_SUBDIRS=YES SEPARATE_MEMBER_PAGES=YES OUTPUT_LANGUAGE=Japanese",
        "SOURCE_BROWSER=YES INLINE_SOURCES=YES REFERENCED_BY_RELATION=YES GENERATE_TREEVIEW=YES JAVADOC_AUTOBRIEF=YES",
        "EXTRACT_ALL=YES INLINE_INHERITED_MEMB=YES REPEAT_BRIEF=NO CASE_SENSE_NAMES=NO",
        "GENERATE_XML=YES",
        "GENERATE_XML=YES GENERATE_HTML=NO",
    ],
)
def test_other_settings_give_the_same_edits(tmp_path, settings):
    assert told(compared(pair_of(*both(tmp_path, OLD, NEW, settings))).edits) == EDITS


@pytest.mark.parametrize("settings", ["", "GENERATE_XML=YES GENERATE_HTML=NO"])
def test_other_languages(tmp_path, settings):
    old = {
        "pots.py": '"""Pots."""\ndef boil(water, minutes=2):\n    """Boils."""\nclass Pot:\n    """A pot."""\n',
        "Pan.java": "package org.x;\n/** A pan. */\npublic class Pan { /** Fry. */ public int fry(String[] eggs) {} }",
        "Oven.cs": "/// An oven.\npublic class Oven {\n/// Heat.\npublic int Heat { get; set; }\n}",
        "stove.php": "<?php\n/** A stove. */\nclass Stove { /** Lights. */ public function light($ring) {} }",
        "grill.f90": "!> Grills.\nmodule grill\ncontains\n!> Sears.\nsubroutine sear(a)\nend subroutine\nend module\n",
    }
    replaced = {
        "minutes=2": "minutes=3",
        "String[]": "Egg[]",
        "int Heat": "long Heat",
        "$ring": "",
        "sear(a": "sear(a, b",
    }
    new = {path: re.sub("|".join(map(re.escape, replaced)), lambda at: replaced[at[0]], old[path]) for path in old}
    new["pots.py"] += '    def fill(self):\n        """Fills."""\n'
    assert told(compared(pair_of(*both(tmp_path, old, new, settings))).edits) == [
        "added function pots::Pot::fill",
        "altered field Oven::Heat: type",
        "altered function Stove::light: parameters",
        "altered function grill::sear: parameters",
        "altered function org::x::Pan::fry: parameters",
        "altered function pots::boil: default",
    ]


@pytest.mark.parametrize("settings", ["", "GENERATE_XML=YES GENERATE_HTML=NO"])
def test_bases_and_calls(tmp_path, settings):
    old = "struct A {};\nstruct B {};\nstruct C : A {};\nvoid f() {}\nvoid g() {}\nvoid h()\n{\n  f();\n}\n"
    new = old.replace("C : A", "C : A, B").replace("  f();", "  g();")
    sides = both(tmp_path, {"a.h": old}, {"a.h": new}, f"EXTRACT_ALL=YES REFERENCES_RELATION=YES {settings}")
    assert told(compared(pair_of(*sides)).edits) == [
        "added class C inherits B",
        "added function h calls g",
        "removed function h calls f",
    ]


def test_the_sentence_on_bases_is_no_text_in_any_language(tmp_path):
    old = "/** A. */ public class A {}\n/** B. */ public class B {}\n/** C. */ public class C : A {}\n"
    sides = both(
        tmp_path, {"a.cs": old}, {"a.cs": old.replace(": A", ": B")}, "CLASS_GRAPH=TEXT OUTPUT_LANGUAGE=German"
    )
    assert told(compared(pair_of(*sides)).edits) == ["added class C inherits B", "removed class C inherits A"]


def test_an_old_thing_that_joins_a_group(tmp_path):
    old = "/** \\file */\n/** \\defgroup tools Tools */\n/** A saw. */\nstruct Saw {};\n/** Cuts. */\nvoid cut();\n"
    new = f"{old}/** Bores. */\nvoid bore();\n".replace(". */", ". \\ingroup tools */")
    edits = compared(pair_of(*both(tmp_path, {"a.h": old}, {"a.h": new}))).edits
    assert told(edits) == ["added function bore", "altered group Tools: comment"]
    assert edits[-1].altered[0].new == "Members: Saw, cut"


def test_what_only_enters_the_docs_gains_its_text(tmp_path):
    header = "/** Starts it. */\nvoid start();\nvoid stop();\n"
    sides = both(tmp_path, {"a.h": header}, {"a.h": f"/** \\file */\n{header}"}, "VERBATIM_HEADERS=YES")
    assert told(compared(pair_of(*sides)).edits) == ["altered function start: comment"]


def test_dates_and_the_projects_version_are_no_change(sites, tmp_path):
    later = documented(tmp_path, OLD, "PROJECT_NUMBER=2.0 HTML_TIMESTAMP=YES TIMESTAMP=YES GENERATE_TREEVIEW=YES")
    assert later != sites[0] and not any(compared(pair_of(sites[0], later)))


def test_differences_across_a_change_of_doxygen_or_language_are_doubtful(sites, tmp_path):
    upgraded = {path: re.sub(rb'"Doxygen [\d.]+', b'"Doxygen 9.0', data) for path, data in sites[1].items()}
    found = compared(pair_of(sites[0], upgraded))
    assert told(found.edits) == EDITS and found.doubt == UPGRADE
    found = compared(pair_of(sites[0], documented(tmp_path, OLD, "OUTPUT_LANGUAGE=German")))
    assert found.doubt == "OUTPUT_LANGUAGE"


@pytest.mark.parametrize(
    "damage",
    [
        lambda page: page[: len(page) // 2],
        lambda page: b"",
        lambda page: page.replace(b'class="mem', b'class="card').replace(b"Dims", b"Dulls"),
        lambda page: page[: page.index(b'<table class="memberdecls">')] + page[page.index(b"</div><!-- contents") :],
        lambda page: b"<html><body><main>Loading</main></body></html>",
    ],
)
def test_a_page_without_readable_entries_is_named_and_deletes_nothing(sites, damage):
    old = sites[0]
    for path in class_page(old), "html/group__power.html":
        new = old | {path: damage(old[path].replace(b"Plugs", b"Dims"))}
        found = compared(pair_of(old, new))
        assert not found.edits and list(found.unread) == [path]


@pytest.mark.parametrize(
    "resave",
    [
        lambda page: page.replace(b"\n", b"\r\n"),
        lambda page: b"\xef\xbb\xbf" + page,
        lambda page: re.sub(rb"<!--.*?-->|(?<=>)\n+(?=<)", b"", page),
    ],
)
def test_pages_as_they_are_saved_or_minified(sites, resave):
    old, new = ({path: resave(data) for path, data in side.items()} for side in sites)
    assert told(compared(pair_of(old, new)).edits) == EDITS
    assert not any(compared(pair_of(sites[0], old)))


def test_a_part_of_a_page_is_named_unless_it_is_only_the_footer(sites):
    class Partial(InMemory):
        def read(self, path):
            return Content(super().read(path).data, partial=True)

    footer = b'Generated on %s by <a href="https://www.doxygen.org/index.html">'
    old = {"a_8h.html": footer % b"Monday", "b_8h.html": b"<p>Cold.</p>"}
    new = {"a_8h.html": footer % b"Friday", "b_8h.html": b"<p>Hot.</p>"}
    assert compared(pair_of(old, new, Partial)).unread == {"b_8h.html": "only partly in the patch"}


def test_a_page_that_the_index_still_links_to_is_not_deleted(sites):
    old, path = sites[0], class_page(sites[0])
    found = compared(pair_of(old, {each: old[each] for each in old if each != path}))
    assert not found.edits and list(found.unread) == [path]


def test_two_single_pages_of_any_name(sites, tmp_path):
    for name, site in zip(("before.html", "after.html"), sites, strict=True):
        (tmp_path / name).write_bytes(site["html/filling.html"])
        (tmp_path / f"class-{name}").write_text(site[class_page(site)].decode(), encoding="utf-16")
    (line,) = said(mapdiff.compare_paths(tmp_path / "before.html", tmp_path / "after.html"))
    assert "Filling" in line and "Never use petrol" in line
    found = compared(named_pair(from_disk(*(str(tmp_path / f"class-{each}.html") for each in ("before", "after")))))
    inherited = "altered function home::Lamp::shine: comment"
    assert told(found.edits) == sorted([inherited, *(each for each in EDITS if "home::Lamp" in each)])


@pytest.mark.parametrize(("context", "status", "words"), [(1000, 1, "Never use petrol"), (3, 2, "partly in the patch")])
def test_a_patch_of_a_page_that_the_author_named(sites, tmp_path, context, status, words):
    old, new = (side["html/filling.html"].decode().splitlines(keepends=True) for side in sites)
    write(tmp_path, {"a.diff": "".join(difflib.unified_diff(old, new, "a/filling.html", "b/filling.html", n=context))})
    done = run(tmp_path / "a.diff", "--exit-code")
    assert done.returncode == status and words in done.stdout


@pytest.mark.parametrize("settings", ["", "INLINE_SIMPLE_STRUCTS=YES"])
def test_what_doxygen_adds_is_no_text(tmp_path, settings):
    def header(brief, subclass, code, field):
        return {
            "a.h": f"""/** \\file */
/** {brief} Helps */
struct Helper {{
  /** Runs. \\verbatim go \\endverbatim */
  virtual void run() {{ {code} }}
}};
{subclass}
/** Turns. */
struct Knob {{ /** A dial. */ {field} dial; }};"""
        }

    old = header("", "", "", "int")
    new = header("\\brief", "/** Better. */ struct Better : Helper { void run(); };", "return;", "long")
    sides = both(tmp_path, old, new, f"INLINE_SOURCES=YES SOURCE_BROWSER=YES OUTPUT_LANGUAGE=Dutch {settings}")
    assert told(compared(pair_of(*sides)).edits) == ["added class Better", "altered field Knob::dial: type"]


def test_the_page_that_shows_a_thing(sites):
    shown = Shown(pair_of(*sites).sides[0])

    def page_of(thing):
        return (entry := shown.entry_for(thing)) and entry.page

    assert page_of(Declaration("function", "dim", "home::Lamp", access="public")).startswith(class_page(sites[0]))
    assert page_of(Declaration("function", "plug", path="src/lamp.h")).startswith("html/group__power.html#")
    assert page_of(Declaration("enumerator", "RED", "Colour", "lamp.h")).startswith("html/lamp_8h.html#")
    assert page_of(Declaration("file", "src/lamp.h")) == "html/lamp_8h.html"
    in_macro_namespace = Declaration("function", "dim", "lib::home::Lamp", "lamp.h", access="public")
    assert page_of(in_macro_namespace).startswith(class_page(sites[0]))
    assert page_of(Declaration("function", "count", "lib", "lamp.h")).startswith("html/lamp_8h.html#")
    assert page_of(Declaration("function", "count", "lib", "other.h")) is None
    assert page_of(Declaration("function", "count", "home::Lamp", "lamp.h", access="private")) is None
    assert page_of(Declaration("function", "unplug", path="lamp.h")) is None


def test_control_characters_stay_in_a_text(sites):
    new = sites[0] | {"html/filling.html": sites[0]["html/filling.html"].replace(b"paraffin", b"\x1b[2J")}
    (edit,) = compared(pair_of(sites[0], new)).edits
    assert edit.altered[0].new == "Use \x1b[2J."


def with_pieces_moved(rng, page):
    """Damage that leaves the end of the page alone, and so reaches past the test for one that is cut off."""
    pieces = re.split(rb"(?=<)|(?<=>)", page)
    for _ in range(rng.randint(1, 6)):
        at = rng.randrange(len(pieces) - 10)
        pieces[at] = rng.choice([b"", rng.choice(pieces), pieces[at] * 2, rng.choice(ODD_TEXTS)])
    return b"".join(pieces)


def test_damage_gives_edits_or_names_the_page(sites):
    rng, named = random.Random(0), 0
    paths = sorted(path for path in sites[0] if sites[0][path] != sites[1][path] and b"memitem:a" in sites[1][path])
    for _ in range(ROUNDS):
        path = rng.choice(paths)
        old, new = ({"html/files.html": side["html/files.html"], path: side[path]} for side in sites)
        start = new[path].index(b'<div class="header">')
        new[path] = new[path][:start] + rng.choice([damaged, with_pieces_moved])(rng, new[path][start:])
        found = compared(pair_of(old, new))
        named += bool(found.edits or found.unread)
    assert named > ROUNDS / 2
