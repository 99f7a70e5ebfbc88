"""`--check-docs` holds the entries on pages against comments, guides and declarations that no listing shows."""

import pytest

import mapdiff
from mapdiff.doxygen.entries.shown import Shown
from tests.check.sites import PROJECT, built
from tests.support import write

LAMP, CODE, GUIDE, PAGE, SAMPLE = "src/lamp.h", "src/lamp.cpp", "guide.md", "doc/care.dox", "doc/sample.txt"
SOURCES = {
    LAMP: """/** \\file */
/** Anything that shines. */
struct Light { /** Puts it out at once. */ virtual void off(); };
/** A lamp. */
class Lamp : public Light {
 public:
  /** Puts it out at once. */
  void off() override;
  /** Lights it. Safe to call from any thread.
   * \\param level From 0 to 10. */
  void light(int level = 1);
  /** Trims the wick. \\deprecated Use a new one. */
  int trim();
  /** Returns true if it is full. */
  bool full();
  void fill();
};
""",
    CODE: '#include "lamp.h"\n/** Pours in as much paraffin as fits. */\nvoid Lamp::fill() {}\n',
    GUIDE: "# Filling\n\nUse [paraffin](https://example.org) only.\n\n## The `safe` way\n\nLet it cool first.\n"
    "```c\nfill(1);\n```\n",
    PAGE: "/** \\page care Care\n * Wipe the glass daily. Keep the wick short.\n * \\verbinclude sample.txt\n */\n",
    SAMPLE: "turn the knob left until it clicks\n",
}
SETTINGS = "HAVE_DOT=NO VERBATIM_HEADERS=NO EXAMPLE_PATH=doc EXCLUDE=doc/sample.txt"


def site(edits=None, settings=""):
    return built(f"{SETTINGS} {settings}", dict.fromkeys(PROJECT) | SOURCES | (edits or {}), "docs/")


def edited(*edits):
    files = {}
    for path, old, new in edits:
        assert old in SOURCES[path]
        files[path] = files.get(path, SOURCES[path]).replace(old, new)
    return files


EDITS = [
    (LAMP, "from any", "from one", 'has a comment on Lamp::light that says "Safe to call from one thread'),
    (LAMP, " Safe to call from any thread.", "", 'has a comment on Lamp::light that no longer says "Safe to call'),
    (LAMP, " \\deprecated Use a new one.", "", 'no longer says "Use a new one"'),
    (LAMP, "level = 1", "level = 2", "declares Lamp::light otherwise than its docs"),
    (LAMP, "bool full();", "bool full() const;", "declares Lamp::full otherwise than its docs"),
    (LAMP, "  /** Returns true if it is full. */\n  bool full();\n", "", "no longer declares Lamp::full"),
    (
        LAMP,
        "  void fill();",
        "  void fill();\n  /** Dims it. */\n  void dim();",
        "declares Lamp::dim, which its docs lack",
    ),
    (LAMP, "\\param level", "\\param[in] level", 'says "[in] level From 0 to'),
    (GUIDE, "# Filling", "# Refuelling", 'says "# Refuelling'),
    (PAGE, "care Care", "care Upkeep", 'says "Upkeep'),
    (CODE, "as fits.", "as fits. Wait a minute.", 'has a comment on Lamp::fill that says "Wait a minute'),
    (GUIDE, "Let it cool first.", "Let it cool first.\n\nNever smoke.", 'says "Never smoke'),
    (GUIDE, "fill(1)", "fill(2)", 'no longer says "fill(1);"'),
    (GUIDE, SOURCES[GUIDE], "# Fuel\n\nAny oil burns.\n", 'says "# Fuel'),
    (PAGE, " Keep the wick short.", "", 'no longer says "Keep the wick short"'),
    (SAMPLE, "left", "right", 'no longer says "turn the knob left until it clicks"'),
]


@pytest.mark.parametrize(("path", "old", "new", "text"), EDITS)
def test_an_edit_that_the_docs_lack_is_stale(check, path, old, new, text):
    (stale,) = check(SOURCES | site(), edited((path, old, new)), {}).docs.stale
    assert stale.path == path
    assert text in stale.text


@pytest.mark.parametrize("path", [GUIDE, PAGE])
def test_a_deleted_guide_is_stale(check, path):
    assert check(SOURCES | site(), {path: None}).docs.stale == ((path, "is gone, but still has docs", None),)


@pytest.mark.parametrize("settings", ["", "EXTRACT_ALL=YES SHORT_NAMES=YES OUTPUT_LANGUAGE=French"])
def test_docs_that_were_built_anew_match(check, settings):
    edits = edited(*(each[:3] for each in EDITS if each[2].strip() and each[1] != SOURCES[GUIDE]))
    report = check(SOURCES | site(settings=settings), edits | site(edits, settings))
    assert (report.docs.stale, report.docs.unchecked) == ((), 0)
    assert report.docs.checked >= 4


def test_edits_that_leave_the_pages_as_they_are_make_nothing_stale(check):
    edits = edited(
        (LAMP, "  /** Puts it out at once. */\n  void off() override;", "  void off() override;"),
        (LAMP, "Safe to call", "Safe to <b>call</b>"),
        (LAMP, "/** A lamp. */", "/** A lamp.\n * \\internal Brass is cheaper. */"),
        (LAMP, "  void fill();", "  void fill();\n#ifdef GAS\n  /** Lights it. */\n  void light(char gas);\n#endif"),
        (LAMP, "bool full();", "bool full();\n private:\n  /** Leaks. */\n  void leak();\n public:"),
        (GUIDE, "Let it cool first.", "Let it\n*cool* first. <!-- Or not. -->"),
    )
    assert check(SOURCES | site(), edits).docs.stale == ()


@pytest.mark.parametrize(("path", "old", "new"), [each[:3] for each in EDITS if each[0] != SAMPLE])
def test_without_history_an_edit_is_not_proved_and_not_said_to_match(tmp_path, path, old, new):
    docs, sources = write(tmp_path / "site", site()), write(tmp_path / "sources", SOURCES | edited((path, old, new)))
    report = mapdiff.compare_paths(str(docs), str(docs), sources=(str(sources), str(sources)), check_docs=True)
    assert (report.docs.stale, report.docs.checked) == ((), 3)
    assert any("(it differs" in note for note in report.notes)


def test_a_line_that_a_code_block_gained_is_not_said_to_match(check):
    report = check(SOURCES | edited((GUIDE, "fill(1);", "fill(1);\nlight();")) | site(), {})
    assert any(f"{GUIDE} (it differs" in note for note in report.notes)


def test_what_is_on_a_page_that_cannot_be_parsed_is_not_said_to_match(check, monkeypatch):
    opened = Shown._try_open
    monkeypatch.setattr(Shown, "_try_open", lambda self, stem: None if stem == "classLamp" else opened(self, stem))
    report = check(SOURCES | site(), {})
    assert any("docs/classLamp.html" in note and "usual markup" in note for note in report.notes)
    assert any(LAMP in note for note in report.notes)


def test_words_that_doxygen_puts_together_or_that_come_from_elsewhere_prove_nothing(check):
    groups = "".join(
        f"/** \\name {name}\n * @{{ */\n/** Is. */\nint {name}s;\n/** @}} */\n" for name in ("Fuel", "Heat", "Soot")
    )
    sources = edited(
        (LAMP, "  void fill();\n", f"  void fill();\n{groups}"), (LAMP, "A lamp.", "A lamp by <me@example.org>.")
    )
    wiki = {
        "wiki.md": "# Notes\n\nOn cold days it helps to turn the knob left until the flame is low and quite steady.\n"
    }
    before = {"tools/note.cpp": "// turn the knob left until the flame\n"}
    assert check(SOURCES | sources | before | site(sources | wiki), dict.fromkeys(before)).docs.stale == ()


def test_text_that_doxygen_drops_or_reorders_is_no_proof_beside_edits_that_it_shows(check):
    edits = edited(
        (LAMP, "  /** Trims", "  /** \\name Care\n   * @{ */\n  /** Trims"),
        (LAMP, "  /** Returns true", "  /// @} // The end of care\n\n  /** Returns true"),
        (LAMP, "/** A lamp. */", "/** \\author Us\n * \\brief A lamp\n *\n * It burns all night long. */"),
    )
    assert check(SOURCES | site(), edits | site(edits)).docs.stale == ()


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_sources_as_windows_saves_them_give_the_same_verdict(check, encoding):
    def saved(files):
        return {path: text.replace("\n", "\r\n").encode(encoding) for path, text in files.items()}

    assert check(SOURCES | site(), saved(SOURCES)).docs[::3] == ((), 0)
    assert [each.path for each in check(saved(edited(EDITS[0][:3], EDITS[11][:3]))).docs.stale] == [GUIDE, LAMP]


def test_a_docs_branch_is_held_against_the_commit_that_its_last_deploy_names(repo):
    repo.commit(SOURCES)
    repo.commit(edited(EDITS[0][:3]))
    new, old = repo.git("rev-list", "HEAD").decode().split()
    repo.git("switch", "-q", "--orphan", "pages")
    write(repo.path, {path.removeprefix("docs/"): data for path, data in site().items()})
    repo.git("add", "-A")
    for commit, stale in (old, []), (old, []), (new, [LAMP]):
        repo.git("commit", "-q", "--allow-empty", "-m", f"deploy: {commit}")
        docs = mapdiff.compare_git("HEAD^!", repository=repo.path, check_docs=True).docs
        assert ([each.path for each in docs.stale], docs.checked) == (stale, 4)


@pytest.mark.parametrize(("names_its_commit", "later_commits"), [(True, 2), (False, 0), (False, 2)])
def test_named_sources_are_proved_edited_by_the_deploy_or_their_history(repo, names_its_commit, later_commits):
    repo.commit(SOURCES)
    base = repo.git("rev-parse", "HEAD").decode().strip()
    repo.git("switch", "-q", *(["--orphan"] if names_its_commit else ["-c"]), "edited")
    repo.commit(SOURCES | edited(EDITS[0][:3]))
    for number in range(later_commits):
        repo.commit({"notes.txt": str(number)})
    repo.git("switch", "-q", "--orphan", "pages")
    write(repo.path, {path.removeprefix("docs/"): data for path, data in site().items()})
    repo.git("add", "-A")
    repo.git("commit", "-q", "-m", f"deploy: {base}" if names_its_commit else "deploy")
    for name, stale in (base, []), ("edited", [LAMP]):
        docs = mapdiff.compare_git("pages..pages", repository=repo.path, sources=(name, name), check_docs=True).docs
        assert ([each.path for each in docs.stale], docs.checked) == (stale, 4)
