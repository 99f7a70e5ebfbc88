"""`--check-docs` holds committed docs against the sources beside them."""

import pytest

from mapdiff.render import headline
from tests.check.sites import PROJECT, built

OAR, BOAT, RAFT = "src/oar.h", "src/boat.cpp", "src/raft/raft.cpp"


def edited(path, old, new):
    assert old in PROJECT[path]
    return {path: PROJECT[path].replace(old, new)}


def with_docs(edits=None, settings=""):
    return PROJECT | (edits or {}) | built(f"HAVE_DOT=NO {settings}" if settings or edits else "", edits, "docs/")


@pytest.mark.parametrize(
    "settings", ["", "SHORT_NAMES=YES", "STRIP_FROM_PATH=/", "FULL_PATH_NAMES=NO SOURCE_BROWSER=YES"]
)
def test_fresh_docs_match(check, settings):
    report = check(with_docs(settings=settings) | {"test/boat.cpp": "#include <map>\n"}, {})
    assert report.docs == ((), (), 5, 0, (("docs/", 0, 5, 0),))


def test_what_doxygen_changes_or_skips_is_no_alarm(check):
    lines = ["/** \\file */", "#ifdef WET", "#include <map>", "#endif", "/*", "/// Odd.", "Text.", "*/"]
    text = "\r\n".join([*lines, '\tchar* a = "\xe4"; ///< A.', ""])
    assert check(with_docs({OAR: text.encode("latin-1"), BOAT: text.encode("latin-1")}), {}).docs[::3] == ((), 0)


@pytest.mark.parametrize(
    ("edits", "stale"),
    [
        (edited(BOAT, '"oar.h"\n', '"oar.h"\n#include <map>\n'), (BOAT, "includes <map>, which its docs lack", 3)),
        (edited(BOAT, '#include "oar.h"', ""), (BOAT, "no longer includes oar.h, which its docs show", None)),
        (edited(OAR, "#include <vector>", ""), (OAR, "no longer includes <vector>, which its docs show", 6)),
        (edited(OAR, "void splash", "int splash"), (OAR, "differs from its listing in the docs", 8)),
        (
            edited(OAR, "Splashes.", "Splashes\nloudly."),
            (OAR, "has other comments or another layout than when it was listed", 9),
        ),
        ({RAFT: None}, (RAFT, "is gone, but still has docs", None)),
        ({BOAT: None, "test/boat.cpp": "#include <map>\n"}, (BOAT, "is gone, but still has docs", None)),
    ],
)
def test_an_edit_in_an_earlier_commit_makes_the_docs_stale(check, edits, stale):
    report = check(with_docs(), edits, {})
    assert report.docs.stale == (stale,)
    assert report.fails("stale")


@pytest.mark.parametrize(
    ("others", "stale"),
    [
        ({}, [BOAT]),
        ({"src/boat.cpp.in": ""}, []),
        ({".gitignore": "/src/boat.*\n"}, []),
        ({".gitignore": "# What src is compiled to\n*.o\n"}, [BOAT]),
    ],
)
def test_a_file_that_was_never_committed_is_stale_unless_a_build_makes_it(check, others, stale):
    docs = check(with_docs() | {BOAT: None} | others, {}).docs
    assert ([each.path for each in docs.stale], docs.unchecked) == (stale, 1 - len(stale))


@pytest.mark.parametrize(
    ("files", "reason"),
    [
        ({"Doxyfile": 'FILTER_PATTERNS = *.py=a \\\n  "*.cpp=b"\n'}, "through a filter"),
        ({"src/oar.h": PROJECT[OAR] + "#define LOW(x) (x & 0xFF'FF)\n"}, "digit separator"),
    ],
)
def test_a_difference_that_doxygen_may_have_made_is_not_judged(check, files, reason):
    report = check(with_docs() | edited(BOAT, '"oar.h"\n', '"oar.h"\n#include <map>\n') | files, {})
    assert BOAT not in [each.path for each in report.docs.stale]
    assert any(BOAT in note and reason in note for note in report.notes)


def test_an_edit_since_the_docs_were_built_is_judged_in_spite_of_a_filter(check):
    report = check(with_docs() | {"Doxyfile": "INPUT_FILTER = a\n"}, edited(BOAT, '#include "oar.h"', ""))
    assert [each.path for each in report.docs.stale] == [BOAT]


def test_a_digit_separator_does_not_excuse_an_include_before_a_listed_one(check):
    edits = edited(BOAT, '#include "oar.h"', '#include <map>\n#include "oar.h"')
    report = check(with_docs(), edits | {OAR: PROJECT[OAR] + "#define LOW(x) (x & 0xFF'FF)\n"})
    assert BOAT in [each.path for each in report.docs.stale]


@pytest.mark.parametrize(
    ("edits", "reason"),
    [
        (edited(BOAT, "void splash() {}", "void splash() { row(); }"), "edited since"),
        ({"src/raft/mast/sail.cpp": ""}, "new since"),
        ({"src/sail.h": "", "src/notes.txt": "", "test/main.cpp": ""}, "new since"),
    ],
)
def test_a_later_edit_that_the_docs_cannot_show_is_not_said_to_match(check, edits, reason):
    report = check(with_docs(), edits, {})
    assert (report.docs.stale, report.docs.unchecked) == ((), 1)
    assert any(f": {next(iter(edits))} ({reason}" in note for note in report.notes)


def test_a_generated_file_with_an_absolute_path_is_only_unchecked(check):
    files = with_docs(settings="STRIP_FROM_PATH=/nowhere") | {RAFT: None}
    assert check(files, {"src/net/socket.h": ""}).docs[::3] == ((), 2)


def test_a_page_that_was_committed_without_its_graph_is_stale(check):
    edits = edited(BOAT, '"oar.h"\n', '"oar.h"\n#include <map>\n')
    pages = {path: data for path, data in built(edits=edits, under="docs/").items() if path.endswith(".html")}
    report = check(with_docs(), edits | pages)
    assert report.docs.stale == ((BOAT, "has a page and an include graph from different builds", None),)


def test_a_file_is_named_with_each_site_in_which_it_is_stale(check):
    sites = built(under="a/") | built(under="b/") | built(edits={RAFT: None}, under="c/")
    report = check(PROJECT | sites, {RAFT: None})
    assert [(each.path, each.stale) for each in report.docs.sites] == [("a/", 1), ("b/", 1), ("c/", 0)]
    assert "in b/ do not match the source in 1 file. The docs in c/ match" in headline.docs(report)
    (stale,) = report.docs.stale
    assert stale.text == "is gone, but still has docs (in a/); is gone, but still has docs (in b/)"


def test_a_change_that_deletes_all_docs_is_an_error(check):
    report = check(with_docs(), dict.fromkeys(built(under="docs/")))
    assert [each.error.partition(":")[0] for each in report.errors] == ["no docs to check"]


def test_a_file_of_which_nothing_can_be_compared_is_not_said_to_match(check):
    report = check(with_docs({"src/tide.py": "## \\file\n\n## Turns.\ndef turn(): pass\n"}), {})
    assert any("src/tide.py (the docs show nothing" in note for note in report.notes)


def test_an_edit_inside_a_raw_string_is_stale(check):
    text = PROJECT[OAR] + 'auto help = R"(\n  Row. // Hard.\n  Rest.\n)";\n'
    assert check(with_docs({OAR: text}), {}).docs.stale == ()
    assert check({OAR: text.replace("Rest", "Sleep")}).docs.stale == (
        (OAR, "differs from its listing in the docs", 12),
    )


@pytest.mark.parametrize("encoding", ["cp932", "gbk"])
def test_fresh_docs_of_sources_in_a_legacy_encoding_match(check, encoding):
    text = '/** \\file */\n/** 表示する能力 of a lamp. */\nconst char* name = "表"; // 能\n#include <map>\n'.encode(
        encoding
    )
    files = with_docs({OAR: text, BOAT: text}, f"INPUT_ENCODING={encoding} FILE_PATTERNS=oar.h FILE_PATTERNS+=boat.cpp")
    docs = check(PROJECT, files).docs
    assert (docs.stale, docs.leftovers, docs.checked > 0) == ((), (), True)


def test_a_source_that_cannot_be_read_is_an_error(check):
    report = check(with_docs(), {BOAT: bytes(300)})
    assert (report.docs.unchecked, [each.path for each in report.errors]) == (1, [BOAT])


def test_docs_without_sources_get_their_leftovers_and_a_note(check):
    report = check(built() | built(edits={RAFT: None}), {})
    assert (report.docs.checked, report.docs.stale, "structRaft.html" in report.docs.leftovers) == (0, (), True)
    assert any("no sources" in note for note in report.notes)


def test_the_docs_of_an_earlier_release_are_left_alone(check):
    edits = edited(OAR, "void splash", "int splash")
    report = check(PROJECT | edits | built(under="docs/1.0/") | built(edits=edits, under="docs/latest/"), {})
    assert report.docs.sites == (("docs/latest/", 0, 5, 0),)
    assert any("docs/1.0/" in note for note in report.notes)
