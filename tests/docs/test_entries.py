"""Sites without graphs: what their pages tell, with and without the sources, and when they cannot be read."""

import codecs
import io
import re
import shutil
import subprocess

import pytest

import mapdiff
from mapdiff import limits
from mapdiff.declarations.model import Declaration
from mapdiff.diff.model import Altered, Edit
from mapdiff.docs.read_pages import _under_their_files
from mapdiff.doxygen.entries.entry import is_same_overload
from tests.projects import docs, doxygen, plainly
from tests.support import Repo, run, write

SETTINGS = "HAVE_DOT=NO EXTRACT_ALL=NO"
PUMP = """/** \\file */
/** Litres a minute. */
#define PUMP_MAX 10
/** A pump. */
struct Pump {
    /** Starts it. */
    void start();
};
"""
OLD = {"pump.h": PUMP, "pump.c": '/** \\file */\n#include "pump.h"\n', "guide.md": "# Guide\n\nPrime it first.\n"}
EDITS = {
    "pump.h": PUMP.replace("10", "12").replace("Starts it.", "Starts it slowly."),
    "pump.c": OLD["pump.c"] + "#include <math.h>\n",
    "guide.md": OLD["guide.md"] + "\nNever run it dry.\n",
}
SUBJECTS = ["Guide", "PUMP_MAX", "Pump::start", "pump.c"]


def subjects(report):
    return sorted(re.match(r"[\w.]+(?:::\w+)?", text)[0] for text in plainly(report))


def noted(report, words):
    return sum(words in note for note in report.notes)


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    folder = tmp_path_factory.mktemp("pump")
    docs(folder, OLD, EDITS, SETTINGS)
    return folder


@pytest.fixture
def folder(built, tmp_path):
    """It has `old` and `new`, and their sources in `src-old` and `src-new`."""
    return shutil.copytree(built, tmp_path / "pump")


def compared(folder, **options):
    return mapdiff.compare_paths(folder / "old", folder / "new", **options)


def with_sources(folder):
    return compared(folder, sources=(folder / "src-old", folder / "src-new"))


def deployed(folder, message):
    """A repository with the sources on one branch, and the pages alone on the one that is checked out."""
    repo, commits = Repo(folder / "repo"), []
    for files in OLD, EDITS:
        repo.commit(files)
        commits.append(repo.git("rev-parse", "HEAD").decode().strip())
    repo.git("switch", "-q", "--orphan", "pages")
    for side, commit in zip(("old", "new"), commits, strict=True):
        shutil.copytree(folder / side, repo.path, dirs_exist_ok=True, copy_function=shutil.copyfile)
        repo.git("add", "-A")
        repo.git("commit", "-qm", message(commit))
    return mapdiff.compare_git("HEAD^!", repository=repo.path), commits


def test_pages_alone_say_how_to_give_the_sources(folder):
    report = compared(folder)
    assert (subjects(report), report.built_from) == (SUBJECTS, (None, None))
    assert noted(report, "--sources OLD NEW") == 1
    assert report.shows_declarations
    assert [each.text.split()[0] for each in report.changes if each.breaking] == ["PUMP_MAX"]


def test_a_deploy_message_gives_each_edit_its_line(folder):
    report, commits = deployed(folder, "deploy: {}".format)
    assert (subjects(report), report.built_from, report.notes) == (SUBJECTS, tuple(commits), ())
    lines = [("guide.md", 5), ("pump.c", 3), ("pump.h", 3), ("pump.h", 6)]
    assert sorted(each.location[:2] for each in report.changes) == lines


def test_a_hash_that_names_no_commit_leaves_the_pages(folder):
    report, _ = deployed(folder, lambda _: "deploy: 0123456789abcdef")
    assert (subjects(report), report.built_from) == (SUBJECTS, (None, None))
    assert noted(report, "0123456789abcdef, which this repository lacks") == 1


def test_sources_that_disagree_with_a_listing_are_not_believed(folder):
    write(folder / "src-new", {"pump.h": PUMP.replace("10", "99")})
    report = with_sources(folder)
    assert subjects(report) == SUBJECTS
    assert "PUMP_MAX has a new value: 10 → 12" in plainly(report)
    assert noted(report, "not those of the docs for pump.h") == 1


def test_an_edited_doxyfile_leaves_only_the_texts_that_the_sources_bear_out(folder):
    page = folder / "new/pump_8h.html"
    page.write_text(page.read_text().replace("Litres a minute", "Gallons an hour"))
    assert subjects(with_sources(folder)) == sorted([*SUBJECTS, "PUMP_MAX"])
    write(folder, {"src-old/Doxyfile": "ALIASES = unit=litres\n", "src-new/Doxyfile": "ALIASES = unit=gallons\n"})
    report = with_sources(folder)
    assert (subjects(report), len(report.set_aside), noted(report, "ALIASES changed")) == (SUBJECTS, 1, 1)


@pytest.mark.parametrize(
    "damage",
    [lambda text: text[: text.index("memItemLeft")], lambda text: re.sub(r' (class|id|name)="[^"]*"', "", text)],
    ids=["cut off", "theme"],
)
def test_a_page_that_cannot_be_read_is_named_and_deletes_nothing(folder, damage):
    for page in folder.glob("new/*"):
        if page.is_file() and page.name != "structPump.html" and (folder / "old" / page.name).exists():
            shutil.copyfile(folder / "old" / page.name, page)
    page = folder / "new/structPump.html"
    page.write_text(damage(page.read_text()))
    done = run(folder / "old", folder / "new", "--exit-code")
    assert "structPump.html" in done.stdout
    assert "deleted" not in done.stdout
    assert "No real change" not in done.stdout
    assert done.returncode


@pytest.mark.parametrize("place", ["xml", "spare/xml"])
def test_xml_on_one_side_only_is_passed_over(folder, place):
    write(folder / "new" / place, {"index.xml": '<doxygenindex version="1.9.4"></doxygenindex>'})
    report = compared(folder)
    assert (subjects(report), report.errors) == (SUBJECTS, ())


def test_two_single_pages(folder):
    report = mapdiff.compare_paths(folder / "old/structPump.html", folder / "new/structPump.html")
    assert subjects(report) == ["Pump::start"]


def test_a_patch_is_completed_from_the_repository(folder):
    repo = Repo(folder / "repo")
    for side in "old", "new":
        repo.commit(docs=folder / side)
    patch = write(folder, {"docs.diff": repo.git("diff", "HEAD~1")}) / "docs.diff"
    assert subjects(mapdiff.compare_patch(patch, repository=repo.path)) == SUBJECTS
    alone = mapdiff.compare_patch(patch, repository=folder)
    assert alone.left_out
    assert not [text for text in plainly(alone) if "deleted" in text]


@pytest.mark.parametrize(
    ("page", "old", "new"),
    [
        ("pump_8h.html", '<td class="memItemRight"', '<td>const</td><td class="memItemRight"'),
        ("pump_8h_source.html", ">void<", ">[[deprecated]] void<"),
        ("md_*guide.html", "Prime", "Fill"),
    ],
)
def test_no_gate_passes_on_a_part_of_a_page(folder, page, old, new):
    shutil.copytree(folder / "old", folder / "edited")
    rewrite(folder / "edited", old, new, page)
    diff = subprocess.run(["git", "diff", "--no-index", "-U1", "old", "edited"], cwd=folder, capture_output=True)
    patch = write(folder, {"docs.diff": diff.stdout}) / "docs.diff"
    assert not mapdiff.compare_patch(patch, repository=folder).left_out
    assert mapdiff.compare_patch(patch, repository=folder / "src-old").left_out
    rewrite(folder / "edited", "</html>", "</html> ", page)
    assert mapdiff.compare_patch(patch, repository=folder).left_out


def test_an_enumerator_changes_a_page_in_other_markup(folder):
    shutil.copytree(folder / "old", folder / "edited")
    for side in "old", "edited":
        table = f'<table class="fieldtable"><tr><td>{side}</td></tr></table><div class="theme"'
        rewrite(folder / side, '<div class="contents"', table, "pump_8h.html")
    assert mapdiff.compare_paths(folder / "old", folder / "edited").left_out


@pytest.mark.parametrize("form", ["text", "markdown", "html", "github"])
def test_a_comment_stays_text(folder, form):
    page = folder / "new/structPump.html"
    page.write_text(page.read_text().replace("slowly", "&lt;img src=x&gt; &#27;[2J \u202e&#10;::error::"))
    said = run(folder / "old", folder / "new", "--format", form).stdout
    assert "src=x" in said
    assert not {"\x1b", "\u202e"} & set(said)
    assert "\n::error::" not in said
    assert form in ("text", "github") or "<img src=x" not in re.sub(r"`[^`]*`", "", said)


def test_a_python_call_must_be_in_the_body_that_doxygen_puts_it_in(tmp_path):
    """Doxygen gives the body of a private method to the public one before it."""
    text = "class Pump:\n    def oil(self):\n        pass\n\n    def start(self):\n        pass\n\n"
    text += (
        "    def __run(self):\n        @\n\n    def stop(self):\n        @\n\n    def go(self):\n        self.stop()\n"
    )
    settings = "CALL_GRAPH=YES FILE_PATTERNS=*.py"
    for side, body in ("old", "pass"), ("new", "self.oil()"):
        files = {"pump.py": text.replace("@", body)}
        doxygen(write(tmp_path / f"src-{side}", files), tmp_path / side, settings)
    assert [re.findall(r"(\w+)\(\)", text) for text in plainly(with_sources(tmp_path))] == [["stop", "oil"]]


def test_what_only_pages_and_listings_tell_together(tmp_path):
    text = "/** A tank. */\nclass Tank {\npublic:\n    /** Counts the litres. */\n    int %s() const;\n%s"
    text += "    /** Rinses it. */\n    void rinse();\n};\n"
    trees = docs(tmp_path, {"tank.h": text % ("count", "")}, {"tank.h": text % ("size", "private:\n")}, SETTINGS)
    report = mapdiff.compare_paths(*trees)
    renamed = "Tank::count() was renamed to Tank::size()"
    assert plainly(report) == [renamed, "Tank::rinse() is now private, no longer public"]
    assert not noted(report, "only came into")


def test_the_first_comment_of_a_namespace(tmp_path):
    text = "/** \\file */\n%snamespace valve {}\n"
    docs(tmp_path, {"valve.h": text % ""}, {"valve.h": text % "/** Valves. */\n"}, SETTINGS)
    assert subjects(with_sources(tmp_path)) == ["valve"]


def test_the_pages_alone_tell_that_a_namespace_lost_or_gained_its_text(tmp_path):
    text = "%snamespace valve {\n/** A tap. */\nstruct Tap {};\n}\n"
    trees = docs(tmp_path, {"valve.h": text % "/** Valves. */\n"}, {"valve.h": text % ""}, SETTINGS)
    assert plainly(mapdiff.compare_paths(*trees)) == ["valve: description [-Valves.-] → none"]
    assert plainly(mapdiff.compare_paths(*trees[::-1])) == ["valve: description none → {+Valves.+}"]


@pytest.mark.parametrize("text", ["Valves.", "Taps."])
@pytest.mark.parametrize(
    "content", ["/** A tap. */\nstruct Tap {};", "/** In. */\nnamespace in {\n/** A tap. */\nstruct Tap {};\n}"]
)
def test_a_renamed_namespace_keeps_its_text(tmp_path, text, content):
    old, new = (
        f"/** \\file */\n/** {said} */\nnamespace {name} {{\n{content}\n}}\n"
        for said, name in (("Valves.", "valve"), (text, "tap"))
    )
    trees = docs(tmp_path, {"valve.h": old}, {"valve.h": new}, SETTINGS)
    built = mapdiff.compare_paths(tmp_path / "src-old", tmp_path / "src-new", build=True)
    for report in mapdiff.compare_paths(*trees), with_sources(tmp_path), built:
        texts = [each.values for each in report.findings if each.aspect != "renamed"]
        assert texts == [("Valves.", text)] * (text != "Valves.")


@pytest.mark.parametrize(("test", "lines"), [("#ifndef BIG", ["MAX has a new value: 1 → 2"]), ("#if defined BIG", [])])
def test_an_edited_condition_is_told_where_the_page_shows_another_branch(tmp_path, test, lines):
    text = "/** \\file */\n{}\n/** Most. */\n#define MAX 2\n#else\n/** Most. */\n#define MAX 1\n#endif\n"
    docs(tmp_path, {"a.h": text.format("#ifdef BIG")}, {"a.h": text.format(test)}, SETTINGS)
    assert plainly(with_sources(tmp_path)) == lines


def test_two_words_that_are_joined(tmp_path):
    docs(tmp_path, OLD, {"guide.md": OLD["guide.md"].replace("Prime it", "Primeit")}, SETTINGS)
    assert subjects(compared(tmp_path)) == subjects(with_sources(tmp_path)) == ["Guide"]


@pytest.mark.parametrize(
    ("old", "new", "changes"), [("93", "95", ["altered"]), (r"Heat.*", "Drain it.", ["added", "removed"])]
)
def test_a_page_with_another_title_and_label_is_known_by_its_words(tmp_path, old, new, changes):
    text = "Heat the boiler to 93 degrees before you pull a shot, and never open its valve while it is hot."
    guides = f"# Guide {{#guide}}\n\n{text}\n", f"# Handbook {{#handbook}}\n\n{re.sub(old, new, text)}\n"
    docs(tmp_path, OLD | {"guide.md": guides[0]}, {"guide.md": guides[1]}, SETTINGS)
    assert sorted(each.change for each in compared(tmp_path).changes) == changes


@pytest.mark.parametrize(
    ("edited", "header", "fails"), [("a.tpp", "iostream", True), ("b.tpp", "iostream", True), ("a.tpp", "map", False)]
)
def test_a_rule_does_not_pass_for_a_file_that_the_docs_leave_out(tmp_path, edited, header, fails):
    old = {"a.h": '/** \\file */\n#include "a.tpp"\n', "a.tpp": "", "b.tpp": "", "c.tpp": "#include <iostream>\n"}
    trees = docs(tmp_path, old, {edited: f"#include <{header}>\n"}, f"{SETTINGS} FILE_PATTERNS=*.h")
    write(tmp_path, {"rules.toml": '[[rule]]\nname = "r"\nforbid = ["<iostream>"]\n'})
    sources = tmp_path / "src-old", tmp_path / "src-new"
    assert mapdiff.compare_paths(*trees, sources=sources, config=tmp_path / "rules.toml").fails("rule") == fails


def test_named_sources_without_the_documented_files(folder):
    report = compared(folder, sources=(folder / "old", folder / "new"))
    assert (subjects(report), noted(report, "hold none of"), noted(report, "--sources")) == (SUBJECTS, 1, 0)


def test_a_new_page_of_search_results_is_no_page_to_compare(folder):
    repo = Repo(folder / "repo")
    repo.commit(docs=folder / "old")
    results = '<html><body class="SRPage"><div id="SRIndex">No Matches</div></body></html>'
    repo.commit({f"docs/search/{name}.html": results for name in ("all_d", "functions_9")})
    patch = write(folder, {"docs.diff": repo.git("diff", "HEAD~1")}) / "docs.diff"
    assert not mapdiff.compare_patch(patch, repository=repo.path).left_out


def test_a_function_that_a_macro_heads_is_found_on_its_page(tmp_path):
    case = "TEST(Pump, {}) {{ {}; }}\n".format
    old = {"pump_test.cc": case("Starts", "start()")}
    docs(tmp_path, old, {"pump_test.cc": old["pump_test.cc"] + case("Stops", "stop(1, 2)")}, "HAVE_DOT=NO")
    (line,) = plainly(with_sources(tmp_path))
    assert line.startswith("new function TEST(Pump, Stops)")


def test_a_page_under_a_new_name_gets_a_note(tmp_path):
    docs(tmp_path, OLD, {"guide.md": None, "howto.md": OLD["guide.md"]}, SETTINGS)
    report = compared(tmp_path)
    assert not report.real_changes and noted(report, "guide.html → md_") == 1


def test_words_that_only_went_are_on_no_line(tmp_path):
    docs(tmp_path, OLD | {"guide.md": EDITS["guide.md"]}, {"guide.md": OLD["guide.md"]}, SETTINGS)
    (finding,) = with_sources(tmp_path).findings
    assert finding.location.path.endswith("guide.md") and finding.location.line is None


def test_members_that_only_a_comment_makes_are_compared(tmp_path):
    member = "/// @fn void {}()\n/// @memberof Plugin\n/// {}\n///\n".format
    old = "/** @file */\nint a;\n\n/// @class Plugin\n/// A plugin.\n///\n" + member("start", "Starts.")
    new = old.replace("Starts.", "Begins.") + member("stop", "Stops.")
    docs(tmp_path, {"plugin.h": old}, {"plugin.h": new}, SETTINGS)
    report = with_sources(tmp_path)
    assert subjects(report) == ["Plugin::start", "new"] and "Plugin::stop" in report.causes[0].text


@pytest.mark.parametrize("name", ["valve.c", "valve.h"])
def test_a_file_that_comes_into_the_docs_with_its_comment_gets_one_line(tmp_path, name):
    old = {"pump.h": PUMP, name: "static int opened;\n"}
    docs(tmp_path, old, {name: "/** @file\n * Opens valves. */\n" + old[name]}, SETTINGS)
    report = with_sources(tmp_path)
    assert subjects(report) == [name] and not noted(report, "only came into")


def rewrite(folder, old, new, pages="*.html"):
    for page in folder.glob(pages):
        page.write_text(page.read_text().replace(old, new))


def test_the_sources_give_the_texts_of_pages_in_other_markup(folder):
    rewrite(folder, 'class="contents"', 'class="theme"', "[on]*/*.html")
    report = with_sources(folder)
    assert (subjects(report), noted(report, "not in Doxygen's own markup")) == (SUBJECTS, 1)
    assert "Guide" not in subjects(compared(folder))


def test_a_new_address_changes_a_page_in_other_markup(tmp_path):
    guide = "# Guide\n\nGet [the pump](https://example.org/{}).\n".format
    docs(tmp_path, OLD | {"guide.md": guide("one")}, {"guide.md": guide("two")}, SETTINGS)
    rewrite(tmp_path, 'class="contents"', 'class="theme"', "[on]*/*.html")
    assert compared(tmp_path).left_out and subjects(with_sources(tmp_path)) == ["Guide"]


def test_a_setting_that_chooses_the_input_rewords_nothing(folder):
    rewrite(folder, "Litres a minute", "Gallons an hour", "new/pump_8h.html")
    write(folder, {"src-old/Doxyfile": "INPUT = .\n", "src-new/Doxyfile": "INPUT = . more\n"})
    assert subjects(with_sources(folder)) == sorted([*SUBJECTS, "PUMP_MAX"])


@pytest.mark.parametrize(("text", "is_told"), [("Gallons an hour", True), ("Litres [or so] a minute", False)])
def test_another_doxygen_puts_no_words_in_the_place_of_others(folder, text, is_told):
    rewrite(folder, "Litres a minute", text, "new/pump_8h.html")
    rewrite(folder, 'content="Doxygen 1.', 'content="Doxygen 9.', "new/*.html")
    report = with_sources(folder)
    assert (subjects(report), len(report.set_aside)) == (sorted(SUBJECTS + ["PUMP_MAX"] * is_told), not is_told)


def test_another_doxygen_may_put_other_words_on_the_page_of_an_unedited_file(tmp_path):
    docs(tmp_path, OLD, {}, SETTINGS)
    rewrite(tmp_path, "Litres a minute", "Gallons an hour", "new/pump_8h.html")
    rewrite(tmp_path, 'content="Doxygen 1.', 'content="Doxygen 9.', "new/*.html")
    report = compared(tmp_path)
    assert (report.real_changes, len(report.set_aside)) == (0, 1)


def test_another_doxygen_may_put_other_words_on_a_guide_that_the_sources_show_unedited(tmp_path):
    docs(tmp_path, OLD, {"pump.c": EDITS["pump.c"]}, SETTINGS)
    rewrite(tmp_path, "Prime it first", "Fill them up", "new/md_*.html")
    rewrite(tmp_path, 'content="Doxygen 1.', 'content="Doxygen 9.', "new/*.html")
    assert (subjects(with_sources(tmp_path)), subjects(compared(tmp_path))) == (["pump.c"], ["Guide"])


@pytest.mark.parametrize(("path", "changes"), [("tools/README.md", 0), ("tools/usage.md", 1)])
def test_another_doxygen_may_drop_the_page_of_a_readme_in_a_folder(tmp_path, path, changes):
    settings = f"{SETTINGS} RECURSIVE=YES IMPLICIT_DIR_DOCS=NO"
    docs(tmp_path, OLD | {path: "# Tools\n\nAll about them.\n"}, {path: None}, settings)
    assert compared(tmp_path).real_changes == 1
    rewrite(tmp_path, 'content="Doxygen 1.', 'content="Doxygen 9.', "new/*.html")
    assert compared(tmp_path).real_changes == changes


def test_the_sources_bear_out_a_text_though_the_old_docs_lagged(folder):
    write(folder, {"src-old/pump.h": PUMP + "int not_built_yet;\n"})
    rewrite(folder, 'content="Doxygen 1.', 'content="Doxygen 9.', "new/*.html")
    assert "Pump::start" in subjects(with_sources(folder))


def test_what_only_a_listing_shows_counts(tmp_path):
    valve = "class Valve {{\npublic:\n    {} open();\nprivate:\n    {} turns;\n}};\n".format
    old = {"pump.h": PUMP, "valve.h": valve("int", "int") + "enum Size { SMALL };\n"}
    docs(tmp_path, old, {"valve.h": valve("long", "long")}, SETTINGS)
    for report in compared(tmp_path), with_sources(tmp_path):
        assert [each.split(" has")[0] for each in plainly(report)] == [
            "Valve::open()",
            "Valve::turns",
            "deleted enum Size",
        ]


def test_old_comments_stand_under_the_file_comment_that_brought_them(tmp_path):
    old = "/** Opens. */\nvoid open();\n/** Shuts. */\nvoid shut();\n"
    docs(tmp_path, {"pump.h": PUMP, "valve.h": old}, {"valve.h": "/** @file\n * Valves. */\n" + old}, SETTINGS)
    (change,) = with_sources(tmp_path).changes
    assert (change.new.name, [each.name for each in change.members]) == ("valve.h", ["open", "shut"])


def test_a_move_to_a_namespace_is_one_edit_that_accounts_for_the_graphs(tmp_path):
    old = "struct Pump {};\nstruct Hand : Pump {};\nstruct Foot : Pump {};\n"
    docs(tmp_path, {"pump.h": old}, {"pump.h": f"namespace well {{\n{old}}}\n"})
    report = compared(tmp_path)
    assert plainly(report) == ["3 declarations moved from the global namespace to namespace well"]
    assert report.changes[0].maps
    assert not noted(report, "no edit to the code accounts for it")


def test_a_new_specialization_is_not_the_template_that_the_old_docs_show(tmp_path):
    old = {"flow.h": "template <class T> struct Flows {};\n"}
    docs(tmp_path, old, {"flow.h": old["flow.h"] + "template <> struct Flows<int> {};\n"}, "HAVE_DOT=NO")
    assert plainly(compared(tmp_path)) == ["new class Flows<int>"]


def test_an_inherited_text_is_told_where_it_was_edited(tmp_path):
    text = "/** A pump. */\nstruct Pump {{\n    /** {} */\n    virtual void start();\n}};\n".format
    old = {"pump.h": text("Starts it."), "hand.h": "/** By hand. */\nstruct Hand : Pump { void start(); };\n"}
    docs(tmp_path, old, {"pump.h": text("Primes it.")}, SETTINGS)
    assert subjects(with_sources(tmp_path)) == ["Pump::start"]


@pytest.mark.parametrize("head", ["enum", "enum class Speed"])
def test_the_text_of_an_enumerator(tmp_path, head):
    text = "/** @file */\n/** Speeds. */\n{} {{ SLOW, /**< {} */ FAST }};\n".format
    docs(tmp_path, {"pump.h": text(head, "Drips.")}, {"pump.h": text(head, "Trickles.")}, SETTINGS)
    rewrite(tmp_path, ">SLOW</a>", ">Speed::SLOW</a>" if "Speed" in head else ">SLOW</a>", "[on]*/pump_8h.html")
    (line,) = plainly(compared(tmp_path))
    assert line.endswith("SLOW: [-Drips-]{+Trickles+}.")


def test_a_picture_in_an_object_is_part_of_a_text(folder):
    for side in "old", "new":
        rewrite(folder / side, "Litres", f'<object data="{side}.svg"></object>Litres', "pump_8h.html")
    assert subjects(compared(folder)) == sorted([*SUBJECTS, "PUMP_MAX"])


def test_each_edited_comment_is_told_though_they_say_the_same(tmp_path):
    text = "/** A pump. */\nstruct Pump {{ {0} int size; }};\n/** A tank. */\nstruct Tank {{ {0} int size; }};\n".format
    docs(tmp_path, {"pump.h": text("")}, {"pump.h": text("/** In litres. */")}, SETTINGS)
    assert subjects(with_sources(tmp_path)) == ["Pump::size", "Tank::size"]


def test_two_words_that_become_one(tmp_path):
    docs(tmp_path, OLD, {"pump.h": PUMP.replace("Starts it", "Startsit")}, SETTINGS)
    assert subjects(with_sources(tmp_path)) == ["Pump::start"]


def test_comments_of_what_only_one_revision_has_an_entry_for(tmp_path):
    tank = "/** A tank. */\nstruct Tank {{\n    {}void fill({});\n    int litres;\n    int rust;\n}};\n".format
    old = {"valve.c": "/** @file pump.c\n * Opens valves. */\n", "tank.h": tank("", ""), "pump.h": PUMP}
    edits = {
        "valve.c": old["valve.c"].replace("pump.c", "valve.c"),
        "tank.h": tank("/** Fills it. */\n    ", "int"),
        "pump.h": PUMP.replace("/** Litres", "#if OLD\n/** Litres").replace(" 10\n", " 10\n#endif\n"),
    }
    docs(tmp_path, old, edits, f"{SETTINGS} HIDE_UNDOC_MEMBERS=YES")
    report = with_sources(tmp_path)
    assert sorted(each.text for each in report.findings if each.aspect == "description") == [
        "PUMP_MAX: description [-Litres a minute.-] → none",
        "Tank::fill(): description none → {+Fills it.+}",
        "valve.c: description none → {+Opens valves.+}",
    ]


def test_many_things_that_are_altered_alike_stay_one_line(tmp_path):
    text = "/** @file */\n" + "".join(f"/** Its {name}. */\n% int {name}();\n" for name in ("age", "size", "rate"))
    docs(tmp_path, {"pump.h": text.replace("%", "")}, {"pump.h": text.replace("%", "[[nodiscard]]")}, SETTINGS)
    assert plainly(with_sources(tmp_path)) == ["3 declarations are now nodiscard"]


def test_what_hides_a_mail_address_is_no_text(folder):
    rewrite(folder, "Litres", 'Lit<span style="display: none;">.nosp@m.</span>res', "new/pump_8h.html")
    assert subjects(compared(folder)) == SUBJECTS


def test_a_group_keeps_its_text_when_it_gets_a_first_member_which_is_placed_where_it_is_defined(tmp_path):
    groups = "/** @defgroup all All\n * @brief Parts.\n * @details They all turn. */\n"
    edits = {"z.dox": groups + "\n/** @defgroup pumps Pumps\n * @ingroup all */\n", "pump.h": PUMP + "// Pumps\n"}
    docs(tmp_path, {"pump.h": PUMP, "z.dox": groups}, edits, SETTINGS)
    assert [(each.text, *each.location[:2]) for each in with_sources(tmp_path).changes] == [
        ("new group Pumps", "z.dox", 5)
    ]


def test_a_page_that_a_setting_brings_is_told_if_its_file_was_edited(tmp_path):
    old = OLD | {"Doxyfile": "INPUT = pump.h\n", "notes.md": "# Notes\n\nMind the seals.\n"}
    edits = {"Doxyfile": "INPUT = .\n", "guide.md": OLD["guide.md"] + "Gently.\n"}
    docs(tmp_path, old, edits, f"{SETTINGS} FILE_PATTERNS=pump.*", SETTINGS)
    assert plainly(with_sources(tmp_path)) == ["new page Guide"]


def test_a_method_is_not_placed_at_a_free_namesake_in_another_file(tmp_path):
    docs(tmp_path, {"pump.h": PUMP, "z.h": ""}, {"pump.h": EDITS["pump.h"], "z.h": "void start();\n"}, SETTINGS)
    write(tmp_path / "src-old", {"pump.h": EDITS["pump.h"].replace("12", "10")})
    write(tmp_path / "src-new", {"pump.h": EDITS["pump.h"].replace("12", "10")})
    assert [each.location.path for each in with_sources(tmp_path).changes if "Pump::" in each.text] == ["pump.h"]


def test_an_edit_is_placed_in_what_a_text_quotes_and_told_once(tmp_path):
    pump = "/** A pump. */\nstruct Pump {\n/** Starts it by hand. \\snippet demo.c use */\nvoid start();\n"
    pump += "/** Stops it at once, as shown. \\snippet demo.c use */\nvoid stop();\n"
    pump += "/** Oils all of its moving parts. \\safe */\nvoid oil();\n"
    pump += "/** \\name Care\n * Ways to keep it. */\n/** @{ */\n/** Dries. */\nvoid dry();\n/** @} */\n};\n"
    old = {
        "pump.h": pump,
        "demo.c": "//! [use]\nint turns = 3;\n//! [use]\n",
        "guide.md": "# Guide\n\nSet it to 1 bar.\n",
    }
    old["Doxyfile"] = 'ALIASES = safe="Safe to call."\n'
    words = {"= 3": "= 4", "to 1": "to -1", "keep it": "clean it", "Safe to call": "Never from threads"}
    for side in "old", "new":
        source = write(tmp_path / f"src-{side}", old)
        for before, after in words.items() if side == "new" else ():
            rewrite(source, before, after, "*")
        doxygen(
            source,
            tmp_path / side,
            f"{SETTINGS} FILE_PATTERNS=*.h FILE_PATTERNS+=*.md EXAMPLE_PATH=. @INCLUDE=Doxyfile",
        )
    places = [(each.location.path.rpartition("/")[2], each.location.line) for each in with_sources(tmp_path).changes]
    assert sorted(places) == [("Doxyfile", 1), ("demo.c", 2), ("guide.md", 3), ("pump.h", 10)]


def placed(report):
    return [(each.location.path.rpartition("/")[2], each.location.line, each.in_source) for each in report.changes]


@pytest.mark.parametrize(("old", "new", "line"), [("litres", "gallons", 1), ("", "gallons", 1), ("litres", "", None)])
def test_an_edit_to_an_alias_of_one_word_is_a_change(tmp_path, old, new, line):
    sides = [
        {"Doxyfile": f"ALIASES = unit={word} other=a{word}\n", "A/unrelated.c": f"int rate, {word};\n"}
        for word in (old, new)
    ]
    pump = {"pump.h": "/** A pump for ten \\unit an hour. */\nstruct Pump {};\n"}
    docs(tmp_path, pump | sides[0], sides[1], f"{SETTINGS} FILE_PATTERNS=*.h @INCLUDE=Doxyfile")
    report = with_sources(tmp_path)
    assert (subjects(report), placed(report)) == (["Pump"], [("Doxyfile", line, "now")])


def test_a_line_that_left_a_snippet_is_not_put_down_to_a_setting(tmp_path):
    demo = "int before = 1;\n//! [use]\nprime(10);\npump.start();\n//! [use]\n"
    old = {"pump.h": "/** A pump. \\snippet demo.c use\nThat is all. */\nstruct Pump {};\n", "demo.c": demo}
    edits = {"demo.c": demo.replace("pump.start();\n", "").replace("= 1", "= 2"), "Doxyfile": "ALIASES = a=b\n"}
    docs(tmp_path, old | {"Doxyfile": ""}, edits, f"{SETTINGS} FILE_PATTERNS=*.h EXAMPLE_PATH=.")
    assert placed(with_sources(tmp_path)) == [("demo.c", None, "now")]


def test_the_text_of_a_field_in_an_unnamed_union(tmp_path):
    text = "/** A pump. */\nstruct Pump {{\nunion {{\nint litres; ///< {}.\nfloat rate; ///< A rate.\n}};\n}};\n"
    settings = f"{SETTINGS} JAVADOC_AUTOBRIEF=NO"
    docs(tmp_path, {"pump.h": text.format("Whole")}, {"pump.h": text.format("Rounded")}, settings)
    assert subjects(compared(tmp_path)) == ["Pump::litres"]


@pytest.mark.parametrize(
    ("on_page", "is_same"), [("=default", True), ("noexcept", True), ("const", False), ("&&", False)]
)
def test_only_const_and_a_reference_tell_overloads_of_the_same_types_apart(on_page, is_same):
    in_source = Declaration("function", "Pump", parameters=())
    assert is_same_overload(in_source, in_source._replace(parts={"qualifiers": on_page})) == is_same


def test_a_deleted_const_overload_takes_no_docs_from_the_other(tmp_path):
    text = "/** A pump. */\nstruct Pump {{\n/// To change.\nint& at(int);\n{}}};\n"
    docs(tmp_path, {"pump.h": text.format("/// To read.\nint at(int) const;\n")}, {"pump.h": text.format("")}, SETTINGS)
    assert plainly(compared(tmp_path)) == ["deleted function Pump::at(int) const"]


@pytest.mark.parametrize(
    ("added", "commit", "source", "line"),
    [
        ("open(char*)", "main", None, 5),
        ("open(char*)", "main~1", "\nvoid open(char*);\n", 5),
        ("open(char*)", "main", "void open(int);\n", 5),
        ("open(char*)", "main", "void open(int);\nvoid open(char*);\n", 2),
        ("shut(char*)", "main", "void shut(text);\n", 1),
    ],
    ids=["applied", "another branch", "only an overload", "moved since", "retyped since"],
)
@pytest.mark.parametrize("start", [b"", codecs.BOM_UTF8], ids=["plain", "byte order mark"])
def test_where_a_patch_is_placed_in_the_checkout(tmp_path, start, added, commit, source, line):
    repo, old = Repo(tmp_path / "repo"), "/** \\file */\n/** By number. */\nvoid open(int);\n"
    for text in old, f"{old}/** By name. */\nvoid {added};\n":
        doxygen(write(repo.path, {"src/a.h": text}) / "src", repo.path / "docs", SETTINGS)
        write(repo.path, {"docs/a_8h.html": start + (repo.path / "docs/a_8h.html").read_bytes()})
        repo.commit()
    patch = repo.git("diff", "HEAD~1", "HEAD")
    repo.git("checkout", "-q", commit)
    write(repo.path, {"src/a.h": source} if source else {})
    report = mapdiff.compare_patch(io.BytesIO(patch), repository=repo.path)
    assert [each.location.line for each in report.changes] == [line]


def test_a_page_that_cannot_be_read_is_an_error_and_may_be_the_new_one(folder):
    old, new = (next((folder / side).glob("md_*guide.html")) for side in ("old", "new"))
    new.rename(new.with_name("md_manual.html"))
    (folder / "new/pages.html").unlink()
    old.write_bytes(b" " * (limits.MAX_FILE_BYTES + 1))
    done = run("old", "new", cwd=folder)
    assert (done.returncode, old.name in done.stderr, "new page Guide (likely)" in done.stdout) == (2, True, True)


def test_the_line_of_a_definition_is_no_text_where_it_stands_alone(folder):
    line = '<p>At line <a class="el" href="pump_8h_source.html#l00005">5</a>.</p>'
    rewrite(folder, '<div class="textblock">', f'<div class="textblock">\n{line}', "new/structPump.html")
    assert subjects(compared(folder)) == SUBJECTS


def test_the_text_of_a_specialized_method(tmp_path):
    text = "/** A pump. */\nstruct Pump {{\n/** Any. */\ntemplate <class T> T rate();\n}};\n"
    text += "/** @brief Whole.\n\n{}. */\ntemplate <> int Pump::rate<int>() {{ return 1; }}\n"
    docs(tmp_path, {"pump.h": text.format("Litres")}, {"pump.h": text.format("Gallons")}, SETTINGS)
    rewrite(tmp_path, '"memTemplParams" colspan="2">template&lt;&gt;', '"memItemLeft">template&lt;&gt;', "*/*.html")
    assert subjects(compared(tmp_path)) == ["Pump::rate"]


def test_a_new_class_keeps_its_members_where_the_docs_leave_out_its_file(tmp_path):
    docs(tmp_path, OLD, {"tank.c": "/** A tank. */\nstruct Tank {\n    int litres;\n};\n"}, SETTINGS)
    assert plainly(with_sources(tmp_path)) == ["new class Tank"]


def test_a_text_stays_at_its_declaration_where_only_the_listing_is_read(folder):
    stale = EDITS["pump.h"].replace("Starts it slowly", "Runs").replace("12", "14")
    write(folder / "src-new", {"pump.h": stale, "guide.md": EDITS["guide.md"] + "Pump::start: Starts it slowly.\n"})
    assert [each.location.path for each in with_sources(folder).changes if each.text.startswith("Pump::")] == ["pump.h"]


def test_the_first_comments_of_two_files_that_show_one_path_are_both_kept():
    files = [Declaration("file", "util.h", path="util.h", page=page) for page in ("a_2util_8h.html", "b_2util_8h.html")]
    texts = [Edit("altered", file, file, altered=(Altered("comment", "", file.page),)) for file in files]
    assert list(_under_their_files(texts, ())) == texts


def test_a_member_is_not_placed_at_its_namesake_in_another_class(tmp_path):
    tank = "/** A tank. */\nstruct Tank {\n    int level;\n};\n"
    docs(tmp_path, {"pump.h": PUMP + tank}, {"pump.h": PUMP.replace("};", "int level;\n};") + tank}, SETTINGS)
    write(tmp_path / "src-new", {"pump.h": "\n" * 50 + PUMP + tank})
    assert [(each.text, each.location.line) for each in with_sources(tmp_path).changes] == [
        ("new field Pump::level (int)", 8)
    ]


def test_a_struct_or_enum_that_the_docs_name_by_its_typedef_is_in_scope(tmp_path):
    old = "/** @file */\n/** A pump. */\ntypedef struct pump_s {\n  int rate; /**< Litres. */\n} pump_t;\n"
    old += "/** Modes. */\ntypedef enum mode_e { SLOW } mode_t;\n"
    new = old.replace("int rate;", "int extra; /**< More. */\n  long rate;").replace("SLOW", "SLOW, FAST")
    docs(tmp_path, {"pump.h": old}, {"pump.h": new}, f"{SETTINGS} TYPEDEF_HIDES_STRUCT=YES VERBATIM_HEADERS=NO")
    assert sorted(plainly(with_sources(tmp_path))) == [
        "new enumerator mode_e::FAST",
        "new field pump_s::extra (int)",
        "pump_s::rate has a new type: int → long",
    ]


def test_a_link_to_a_member_in_other_docs_is_part_of_the_text(tmp_path):
    old, new = (f"# Guide\n\nSee [{words}](https://example.org/a.html#a{'1' * 32}).\n" for words in ("tanks", "pipes"))
    docs(tmp_path, {**OLD, "guide.md": old}, {"guide.md": new}, SETTINGS)
    assert [each.values[1].split(" (")[0] for each in compared(tmp_path).changes] == ["See pipes"]


def test_a_patch_tells_a_call_whose_callee_is_declared_outside_it(tmp_path):
    header = "/** @file */\n/** Primes. */\nint prime();\n/** Fills. */\nint fill();\n"
    old = '/** @file */\n#include "a.h"\n/** Runs. */\nint run() { return fill(); }\n'
    new, settings = old.replace("fill()", "fill() + prime()"), "SOURCE_BROWSER=YES REFERENCES_RELATION=YES"
    docs(tmp_path, {"a.h": header, "b.c": old}, {"b.c": new}, f"{SETTINGS} {settings}")
    command = ["git", "diff", "--no-index", "-U9999", "old", "new"]
    patch = subprocess.run(command, cwd=tmp_path, capture_output=True).stdout
    assert plainly(mapdiff.compare_patch(io.BytesIO(patch), repository=tmp_path)) == ["run() now calls prime()"]
