"""Folders of XML that the user's own Doxygen wrote, alone or beside the docs."""

import contextlib
import random
import shutil
import subprocess

import pytest

import mapdiff
from mapdiff.errors import MapdiffError
from mapdiff.inputs.revision import InMemory, Revisions
from mapdiff.options import Options
from mapdiff.pipeline import compare
from mapdiff.render import json, text
from tests.doxygen.test_xml import rearranged
from tests.support import doxygen_program, need, run, said, write
from tests.test_fuzz import ROUNDS, damaged

OLD = {
    "a.h": "struct A {};\nstruct B {};\nstruct C : A {};\nvoid f();\n/** @ingroup g */\nvoid h();\n",
    "a.cpp": '#include "a.h"\nvoid f()\n{\n}\nvoid h()\n{\n}\n/** @defgroup g G */\nvoid k()\n{\n  h();\n}\n',
}
NEW = {
    "a.h": "#include <map>\n" + OLD["a.h"].replace("C : A {", "C : private A { B b; "),
    "a.cpp": OLD["a.cpp"].replace("h()\n{", "h()\n{\n  f();"),
}
EDITS = [
    "C now has A as a private base, no longer a public one",
    "a.h now includes <map>",
    "h() now calls f()",
    "new field C::b (B), so C now uses B",
]


def documented(folder, settings="REFERENCES_RELATION=YES GENERATE_HTML=NO"):
    common = "INPUT=src EXTRACT_ALL=YES GENERATE_XML=YES GENERATE_LATEX=NO HAVE_DOT=NO SEARCHENGINE=NO"
    for side, files in ("old", OLD), ("new", NEW):
        write(folder / side / "src", files)
        config = f"{common} {settings}".replace(" ", "\n").encode()
        subprocess.run([doxygen_program(), "-"], input=config, cwd=folder / side, capture_output=True, check=True)
    return folder


@pytest.fixture(scope="module")
def alone(tmp_path_factory):
    return documented(tmp_path_factory.mktemp("alone"))


@pytest.fixture(scope="module")
def with_docs(tmp_path_factory):
    need("dot")
    return documented(tmp_path_factory.mktemp("docs"), "REFERENCES_RELATION=YES HAVE_DOT=YES CALL_GRAPH=YES")


def compared(folder, below=""):
    return mapdiff.compare_paths(folder / "old" / below, folder / "new" / below)


@pytest.mark.parametrize("below", ["", "xml"])
def test_alone(alone, below):
    report = compared(alone, below)
    assert sorted(said(report)) == EDITS and not report.notes
    assert [(each.header.name, each.gained) for each in report.reach] == [("map", 2)]
    same = mapdiff.compare_paths(alone / "old" / below, alone / "old" / below)
    assert not same.changes and same.entities


@pytest.mark.parametrize("setting", ["SHORT_NAMES=YES", "CREATE_SUBDIRS=YES"])
def test_other_names_for_the_files(tmp_path, setting):
    assert sorted(said(compared(documented(tmp_path, f"REFERENCES_RELATION=YES GENERATE_HTML=NO {setting}")))) == EDITS


def test_without_references_calls_are_said_to_be_unseen(tmp_path):
    documented(tmp_path, "GENERATE_HTML=NO")
    assert sorted(said(compared(tmp_path))) == [each for each in EDITS if "calls" not in each]
    assert "neither side has call graphs" in mapdiff.compare_paths(tmp_path / "old", tmp_path / "old").notes[0]


@pytest.mark.parametrize("below", ["", "html"])
def test_beside_docs_each_edit_comes_once_and_with_its_maps(with_docs, below):
    report = compared(with_docs, below)
    assert sorted(said(report)) == EDITS  # No map or page shows the access.
    assert all(each.maps and each.source.href for each in report.causes)


def test_in_a_commit(with_docs, repo):
    for side in "old", "new":
        repo.commit(docs=with_docs / side)
    assert sorted(said(mapdiff.compare_git("HEAD~1..HEAD", ["docs/html"], repository=repo.path))) == EDITS


def test_stale_xml_hides_nothing(with_docs, tmp_path):
    shutil.copytree(with_docs, tmp_path, dirs_exist_ok=True)
    shutil.copytree(with_docs / "old/xml", tmp_path / "new/xml", dirs_exist_ok=True)
    assert set(EDITS[1:]) <= {each.removesuffix(" (likely)") for each in said(compared(tmp_path))}


def test_a_broken_file_costs_only_its_own_result(alone, with_docs, tmp_path):
    for name, source in ("alone", alone), ("docs", with_docs):
        (broken,) = shutil.copytree(source, tmp_path / name).glob("new/xml/struct*[cC].xml")
        broken.write_bytes(broken.read_bytes()[:500])
    done = run(tmp_path / "alone/old", tmp_path / "alone/new")
    assert done.returncode == 2 and "not well-formed XML, or cut off" in done.stdout + done.stderr
    assert sorted(said(compared(tmp_path / "alone"))) == EDITS[1:3]
    beside = compared(tmp_path / "docs")
    assert set(EDITS[1:]) <= set(said(beside)) and not beside.errors
    assert any(note.startswith("XML set aside, not well-formed") for note in beside.notes)


def test_xml_on_one_side_only_is_not_taken_for_no_change(alone, tmp_path):
    (error,) = mapdiff.compare_paths(tmp_path, alone / "new/xml").errors
    assert (error.path, error.error) == ("index.xml", "only one revision has it")


def test_damage_gives_a_report(alone):
    trees = [{path.name: path.read_bytes() for path in alone.glob(f"{side}/xml/*.xml")} for side in ("old", "new")]
    rng, changes = random.Random(0), 0
    for _ in range(ROUNDS):
        sides = [dict(each) for each in trees]
        for side in rng.choices(sides, k=2):
            name = rng.choice(sorted(name for name in side if name != "Doxyfile.xml"))
            side[name] = rng.choice([damaged, rearranged, rearranged])(rng, trees[side is sides[1]][name])
        with contextlib.suppress(MapdiffError):
            report = compare(Revisions(*map(InMemory, sides), lambda _: True), Options())
            changes += bool(report.changes and text.render(report) and json.render(report))
    assert changes > ROUNDS / 2
