"""The full list of leftovers, against its definition: what a build over old output has, and a clean build lacks."""

import os
import random

import pytest

from mapdiff.check.hiding import without_leftovers
from mapdiff.check.verdict import DocsChecker
from mapdiff.options import Options
from mapdiff.report import Report
from tests.check.sites import PROJECT, built, revisions
from tests.projects import doxygen
from tests.support import documented, need, run_json, shell, write

SHORT, SUBDIRS, SVG = "SHORT_NAMES=YES", "CREATE_SUBDIRS=YES", "DOT_IMAGE_FORMAT=svg INTERACTIVE_SVG=YES"
TREE, ASP = "GENERATE_TREEVIEW=YES", "HTML_FILE_EXTENSION=.asp"
MEMBERS = "SEPARATE_MEMBER_PAGES=YES"
NO_MENUS = "HTML_HEADER=../header.html DISABLE_INDEX=YES GENERATE_TREEVIEW=NO"
NO_RAFT = {"src/raft/raft.cpp": None}


def checked(files, **options):
    return DocsChecker(revisions({}, files), Options(**options)).added_to(Report())


def leftovers(files, **options):
    return set(checked(files, **options).docs.leftovers)


@pytest.mark.parametrize("settings", ["", SHORT, SUBDIRS, SVG, TREE, NO_MENUS, ASP, "SHOW_FILES=NO SEARCHENGINE=NO"])
def test_a_clean_build_has_none(settings):
    assert leftovers(built(settings)) == set()


def oddly_named(rng):
    """A project whose files, folder, classes and guide have what Doxygen escapes badly or not at all in their names."""
    signs = rng.sample([*"'\"`~;&=+,@#%?[]() é日", "%41", "&amp;", "x" * 130], 5)
    files = {
        f"src/a{signs[0]}b/{number}{sign}s.h": f"/** \\file */\n#include <map>\n/** Fits. */\nvoid fit{number}();\n"
        for number, sign in enumerate(signs)
    }
    tokens = (
        f"/** One. */\ntemplate <> struct Token<'{sign}'> : Oar {{ int n; ///< N.\n}};\n"
        for sign in rng.sample('ab&;=#"', 3)
    )
    header = '/** \\file */\n#include "oar.h"\n/** Any. */\ntemplate <char> struct Token;\n' + "".join(tokens)
    return files | {"src/it's.h": header, f"how{signs[1]}to.md": "# How\nText.\n"}


@pytest.mark.parametrize("seed", range(int(os.environ.get("FUZZ_ROUNDS", "5")) % 1000))
def test_a_fresh_build_has_none_whatever_its_names_and_settings(seed):
    rng = random.Random(seed)
    choices = [SHORT, SUBDIRS, SVG, TREE, NO_MENUS, ASP, MEMBERS, "ALLOW_UNICODE_NAMES=YES", "CASE_SENSE_NAMES=NO"]
    choices += ["EXTRACT_ALL=YES", "SOURCE_BROWSER=YES", "INLINE_SIMPLE_STRUCTS=YES", "HAVE_DOT=NO", "HAVE_DOT=NO"]
    files = built(" ".join(rng.sample(choices, 4)), oddly_named(rng))
    assert len(files) > 50
    assert leftovers(files) == set()
    assert set(without_leftovers(revisions({}, files)).new.paths()) == set(files)


def test_a_deleted_member_leaves_its_page_behind():
    edits = {"src/oar.h": PROJECT["src/oar.h"].replace("/** Rows. */ void row();", "")}
    old, clean = built(f"{MEMBERS} HAVE_DOT=NO"), built(f"{MEMBERS} HAVE_DOT=NO", edits)
    (page,) = (path for path in old.keys() - clean.keys() if path.startswith("structOar_a"))
    assert page in leftovers(old | clean)
    assert not without_leftovers(revisions(old, old | clean)).new.has(page)


@pytest.mark.parametrize(
    ("before", "after"),
    [
        *((each, "") for each in (SHORT, SUBDIRS, SVG)),
        *(("", each) for each in (SHORT, SUBDIRS, SVG)),
        (TREE, f"{TREE} {SHORT}"),
    ],
)
def test_a_changed_setting_leaves_files_behind(before, after):
    old, clean = built(before), built(after)
    found, left = leftovers(old | clean), old.keys() - clean.keys()
    assert found <= left
    assert len(found) >= 0.9 * len(left) > 0, left - found


def test_a_deleted_file_leaves_its_pages_graphs_and_directory_behind():
    old, clean = built(), built(edits=NO_RAFT)
    found = leftovers(old | clean)
    assert found <= old.keys() - clean.keys()
    assert found >= {path for path in old.keys() - clean.keys() if "raft" in path.lower() or path.startswith("dir_")}


def test_a_search_page_of_another_doxygen_is_left_over():
    page = b'<html><head><meta name="generator" content="Doxygen 1.8.1"/></head></html>'
    assert leftovers(built() | {"search/all_0.html": page}) == {"search/all_0.html"}


def test_a_deleted_markdown_file_leaves_its_page_behind():
    old = built("HAVE_DOT=NO", {"guide.md": "# Guide\nText.\n"})
    assert [path for path in leftovers(old | built("HAVE_DOT=NO")) if path.startswith("md_")] == ["md_guide.html"]


def test_the_authors_files_and_what_they_link_to_stay():
    over = built() | built(edits=NO_RAFT)
    own = {
        **dict.fromkeys(
            ["CNAME", "a00001.png", "group__photo.png", "structure.png", "my__incl.png", "search/mine_1.js"], b"x"
        ),
        "classroom.html": b"<html>Made with Doxygen</html>",
        "README.md": b"![The former raft](raft_8cpp__incl.png)",
        "404.html": over["index.html"],
        "guide/old.html": b"<a href=../structRaft.html>the former raft</a>",
    }
    assert "structRaft__coll__graph.png" in leftovers(over)
    assert leftovers(over | own).isdisjoint({*own, "structRaft.html", "structRaft__coll__graph.png"})
    assert "raft_8cpp__incl.png" in leftovers(over) - leftovers(over | {"README.md": own["README.md"]})


def test_a_graph_whose_picture_is_not_committed_is_in_use():
    assert leftovers({path: data for path, data in built().items() if not path.endswith(".png")}) == set()


def test_a_name_that_differs_in_case_alone_is_in_use():
    assert leftovers({path.replace("Raft", "raft"): data for path, data in built().items()}) == set()


@pytest.mark.parametrize("missing", [["index.html"], ["files.html", "annotated.html", "modules.html", "topics.html"]])
def test_nothing_is_named_without_the_indexes(missing):
    over = {path: data for path, data in (built() | built(edits=NO_RAFT)).items() if path not in missing}
    assert not [path for path in leftovers(over) if path.endswith(".html") and "aft" in path]


@pytest.mark.parametrize(("page", "length"), [("files.html", 2500), ("files.html", 0), ("structOar.html", 2500)])
def test_a_page_that_is_cut_off_is_an_error(page, length):
    report = checked(built() | {page: built()[page][:length]})
    assert not report.docs.leftovers
    assert f"{page}: the page is cut off" in report.errors[0].error


def test_each_site_of_a_tree_goes_by_its_own_index():
    files = built(under="a/") | built(under="a/b/") | built(edits=NO_RAFT, under="a/b/")
    assert {path.partition("/b/")[0] for path in leftovers(files)} == {"a"}
    assert "a/b/structRaft.html" in leftovers(files)
    assert leftovers(files, exclude=["a/b"]) == set()


def test_the_manual_removes_them_with_git_rm(repo, tmp_path):
    need("jq")
    odd = "src/-o *.cpp"
    sources = write(tmp_path / "project", {"src/oar.h": PROJECT["src/oar.h"], odd: '/** \\file */\n#include "oar.h"\n'})
    docs = doxygen(sources, tmp_path / "html")
    (sources / odd).unlink()
    repo.commit({"docs/keep.txt": ""}, docs=doxygen(sources, docs, reuse=True))
    (repo.path / "docs").rename(repo.path / "[a] docs")
    repo.commit({"a docs/-o_01_5_8cpp.html": "The author's."})
    folders = run_json("[a] docs", "[a] docs", "--check-docs", cwd=repo.path)["docs"]["leftovers"]
    for _ in range(2):  # The second time, the list is empty.
        shell(documented("docs/check-docs.md", "git --literal-pathspecs rm"), repo.path / "a docs")
        gone = repo.git("diff", "--cached", "--name-only", "-z").decode().split("\0")[:-1]
        assert "[a] docs/-o_01_5_8cpp.html" in gone
        assert gone == folders
    assert (repo.path / "a docs/-o_01_5_8cpp.html").exists()
