"""Committed docs, with the repository's sources as evidence."""

import re
import shutil

import pytest

import mapdiff
from tests.projects import doxygen, plainly
from tests.support import Repo, git, run, write

SETTINGS = "EXTRACT_ALL=NO DIRECTORY_GRAPH=NO INCLUDED_BY_GRAPH=NO COLLABORATION_GRAPH=NO GRAPHICAL_HIERARCHY=NO"
DOCUMENTED = "/** \\file */\n"
OAR = (
    DOCUMENTED + "#pragma once\n/** Rows. Needs a rower. */\nstruct Oar {};\n/** Steers. */\nstruct Rudder : Oar {};\n"
)
BOAT = DOCUMENTED + '#include "oar.h"\n'
FIRST = {"src/oar.h": OAR, "src/boat.cpp": BOAT, "src/raft.cpp": '#include "oar.h"\n#include <list>\n'}
EDIT = {"src/boat.cpp": BOAT + "#include <cmath>\n"}
SAID = "boat.cpp now includes <cmath>"


def build(repo, files=None, settings=""):
    doxygen(write(repo.path, files or {}) / "src", repo.path / "docs", f"{SETTINGS} {settings}")


@pytest.fixture(scope="module")
def first(tmp_path_factory):
    repo = Repo(tmp_path_factory.mktemp("witness") / "repo")
    build(repo, FIRST)
    repo.commit()
    return repo.path


@pytest.fixture
def repo(first, tmp_path):
    """A repository whose one commit has the sources and their docs."""
    copy = Repo(tmp_path / "repo")
    shutil.copytree(first, copy.path, dirs_exist_ok=True, copy_function=shutil.copyfile)
    return copy


@pytest.fixture
def no_cmath(tmp_path):
    return write(tmp_path, {"rules.toml": '[[rule]]\nname = "no"\nforbid = ["<cmath>"]'}) / "rules.toml"


def last(repo, **options):
    return mapdiff.compare_git("HEAD~1..HEAD", repository=repo.path, **options)


def standing(report):
    return [(each.text, each.in_source, *each.location[:2]) for each in (*report.causes, *report.findings)]


def test_sources_that_a_partial_clone_cannot_fetch_are_not_called_wrong(repo, tmp_path):
    build(repo, EDIT)
    repo.commit()
    repo.git("config", "uploadpack.allowFilter", "true")
    git(tmp_path, "clone", "-q", "--filter=blob:none", "--no-checkout", repo.path.as_uri(), "clone")
    repo.path.rename(tmp_path / "moved")
    done = run("--git", "HEAD^!", cwd=tmp_path / "clone")
    assert (done.returncode, "boat.cpp could not be read" in done.stdout) == (2, True)
    assert "not those of the docs" not in done.stdout


def upgrade(folder):
    for page in folder.glob("*.html"):
        page.write_text(re.sub(r"Doxygen [\d.]+", "Doxygen 9.9.9", page.read_text()))


def test_an_edit_of_this_range(repo):
    build(repo, EDIT)
    repo.commit()
    assert standing(last(repo)) == [(SAID, "now", "src/boat.cpp", 3)]


def test_docs_that_catch_up_keep_their_edit(repo):
    repo.commit(EDIT)
    build(repo)
    repo.commit()
    assert standing(last(repo)) == [(SAID, "earlier", "src/boat.cpp", 3)]


def test_docs_that_the_source_does_not_bear_out(repo, no_cmath):
    build(repo, EDIT)
    repo.commit(FIRST)
    report = last(repo, config=no_cmath)
    assert [(each.target.name, each.in_source) for each in report.causes] == [("cmath", "absent")]
    assert (report.violations, report.debts[0].remaining) == ((), 0)


def test_old_docs_that_lagged_when_committed_refute_only_for_files_that_were_at_rest(repo):
    """The old witness has both edits already. The listing of oar.h shows that its docs are older."""
    repo.commit(EDIT | {"src/oar.h": OAR + "int rowers;\n", "docs/by-hand.html": ""})
    build(repo, {"src/raft.cpp": DOCUMENTED + FIRST["src/raft.cpp"]})
    repo.commit()
    variable = "new variable rowers (int)", "earlier", "src/oar.h", 7
    assert standing(last(repo)) == [(SAID, "earlier", "src/boat.cpp", 3), variable]


def test_another_file_in_the_docs_folder_is_no_build(repo):
    repo.commit({"src/mast.h": DOCUMENTED + '#include "oar.h"\n', "docs/.nojekyll": ""})
    build(repo)
    repo.commit()
    assert plainly(last(repo)) == ["new file mast.h"]


def test_docs_that_were_not_built_again_say_so(repo):
    repo.commit(EDIT)
    assert last(repo).notes[-1].startswith("1 source file changed and no docs did")


def test_a_generated_file_is_not_new_but_a_forgotten_one_is(repo):
    made = DOCUMENTED + '#include "oar.h"\n/** Made. */\nstruct %s : Oar {};\n'
    build(repo, {"src/out/moc.h": made % "Moc", "src/mast.h": made % "Mast"})
    shutil.rmtree(repo.path / "src/out")
    (repo.path / "src/mast.h").unlink()
    repo.commit()
    report = last(repo)
    assert sorted(each[:2] for each in standing(report)) == [
        ("new class Mast", "absent"),
        ("new file mast.h", "absent"),
    ]
    assert [note for note in report.notes if "only came into the docs" in note and "Moc, moc.h" in note]


def test_a_class_that_moves_to_a_file_without_docs_is_not_deleted(repo):
    header, rudder = OAR.split("/** Steers. */")
    build(repo, {"src/oar.h": header, "src/raft.cpp": FIRST["src/raft.cpp"] + rudder})
    repo.commit()
    assert plainly(last(repo)) == ["Rudder moved from oar.h to raft.cpp", "Rudder: description [-Steers.-] → none"]


def test_quotes_name_the_twin_beside_the_includer(repo):
    build(repo, {"src/a/keel.h": DOCUMENTED, "src/b/keel.h": DOCUMENTED, "src/b/hull.h": DOCUMENTED})
    repo.commit()
    build(repo, {"src/b/hull.h": DOCUMENTED + '#ifdef DEEP\n#include "keel.h"\n#endif\n'})
    repo.commit()
    assert [each.target.text for each in last(repo).causes] == ["b/keel.h"]


def test_a_first_comment_is_no_new_file_but_its_new_include_counts(repo):
    build(repo, {"src/raft.cpp": DOCUMENTED + FIRST["src/raft.cpp"] + "#include <set>\n"})
    repo.commit()
    report = last(repo)
    assert plainly(report) == ["raft.cpp now includes <set>"]
    assert [note for note in report.notes if "only came into the docs" in note and "raft.cpp" in note]


def test_the_first_docs_make_old_code_no_newer(tmp_path):
    repo = Repo(tmp_path / "repo")
    repo.commit(FIRST)
    build(repo, EDIT)
    repo.commit()
    assert plainly(last(repo)) == [SAID]


def test_without_history_the_sources_refute_nothing(repo, tmp_path):
    repo.commit({"README": ""})
    build(repo, {"src/raft.cpp": DOCUMENTED + FIRST["src/raft.cpp"]})
    repo.commit()
    git(tmp_path, "clone", "-q", "--depth=2", repo.path.as_uri(), "shallow")
    assert plainly(last(repo)) == []
    assert plainly(mapdiff.compare_git("HEAD~1..HEAD", repository=tmp_path / "shallow")) == ["new file raft.cpp"]


def test_a_setting_is_no_new_description_beside_one_that_is(repo):
    build(repo, {"src/oar.h": OAR.replace("Steers.", "Turns.")}, "JAVADOC_AUTOBRIEF=YES")
    repo.commit()
    assert plainly(last(repo)) == ["Rudder: [-Steers-]{+Turns+}."]


def test_a_renamed_file_is_one_line_and_its_new_include_another(repo):
    body = "".join(f"int stroke{at}() {{ return {at}; }}\n" for at in range(5))
    build(repo, {"src/boat.cpp": BOAT + body})
    repo.commit()
    (repo.path / "src/boat.cpp").unlink()
    build(repo, {"src/ship.cpp": BOAT + "#include <cmath>\n" + body})
    repo.commit()
    assert plainly(last(repo)) == ["boat.cpp was renamed to ship.cpp", "ship.cpp now includes <cmath>"]


def test_an_upgrade_of_doxygen_hides_no_forbidden_include(repo, tmp_path, no_cmath):
    old = shutil.copytree(repo.path / "docs", tmp_path / "old")
    build(repo, EDIT)
    upgrade(repo.path / "docs")
    repo.commit()
    assert [each.location[:2] for each in last(repo, config=no_cmath).violations] == [("src/boat.cpp", 3)]
    patch = write(tmp_path, {"all.diff": repo.git("diff", "HEAD~1")}) / "all.diff"
    assert len(mapdiff.compare_patch(patch, repository=repo.path, config=no_cmath).violations) == 1
    alone = mapdiff.compare_paths(old, shutil.copytree(repo.path / "docs", tmp_path / "new"), config=no_cmath)
    assert (alone.violations, alone.debts[0].remaining, alone.fails("rule")) == ((), None, True)
    assert [each for each in alone.warnings if 'rule "no" could not be checked' in each and SAID in each]


def test_two_checkouts_and_the_working_tree(repo, tmp_path):
    repo.git("worktree", "add", "-q", tmp_path / "before")
    build(repo, EDIT | {"src/raft.cpp": DOCUMENTED + FIRST["src/raft.cpp"]})
    expected = [(SAID, "now", "src/boat.cpp", 3)]
    assert standing(mapdiff.compare_paths(tmp_path / "before/docs", repo.path / "docs")) == expected
    assert standing(mapdiff.compare_git("HEAD", repository=repo.path)) == expected


def test_an_undocumented_base_is_no_new_class(tmp_path):
    texts = (
        "struct Hull {};\n/** Floats. */\nstruct Boat {};\n",
        "struct Hull {};\n/** Floats. */\nstruct Boat : Hull {};\n",
    )
    trees = [
        doxygen(write(tmp_path / f"src{at}", {"a.h": OAR + text}), tmp_path / str(at), "EXTRACT_ALL=NO")
        for at, text in enumerate(texts)
    ]
    assert plainly(mapdiff.compare_paths(*trees)) == ["Boat now derives from Hull"]


def test_an_includer_under_a_condition_that_no_graph_shows_counts_for_reach(tmp_path):
    repo, settings = Repo(tmp_path / "repo"), "EXTRACT_ALL=YES INCLUDED_BY_GRAPH=YES"
    files = {"core.h": '#ifdef GPU\n#include "mid.h"\n#endif\n', "other.h": '#include "mid.h"\n', "io.h": "int io;\n"}
    build(repo, {f"src/{name}": text for name, text in files.items()} | {"src/mid.h": "int mid;\n"}, settings)
    repo.commit()
    build(repo, {"src/mid.h": '#include "io.h"\nint mid;\n'}, settings)
    repo.commit()
    assert [each.gained for each in last(repo).reach] == [3]
