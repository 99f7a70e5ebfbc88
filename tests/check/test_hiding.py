"""A plain comparison does not see what an earlier build left behind."""

import re

import pytest

from mapdiff.check.hiding import without_leftovers
from mapdiff.options import Options
from mapdiff.pipeline import compare
from tests.check.sites import PROJECT, built, revisions

NO_RAFT = {"src/raft/raft.cpp": None}
NO_CALL = {"src/boat.cpp": PROJECT["src/boat.cpp"].replace("{ splash(); }", "{}")}


def evidence(paths):
    return {path for path in paths if re.search(r"\.map$|__incl\.svg$|(Raft|_8cpp|a0000\d_source)\.html$", path)}


@pytest.mark.parametrize(
    ("before", "after", "edits"),
    [
        ("", "", NO_RAFT),
        ("", "", NO_CALL),
        ("SHORT_NAMES=YES", "", None),
        ("SHORT_NAMES=YES", "SHORT_NAMES=YES", NO_RAFT),
        ("", "CREATE_SUBDIRS=YES", None),
        ("DOT_IMAGE_FORMAT=svg", "", None),
    ],
)
def test_docs_built_over_old_ones_read_as_a_clean_build(before, after, edits):
    old, clean = built(before), built(after, edits)
    assert evidence(old) - evidence(clean)
    shown = without_leftovers(revisions(old, old | clean))
    assert (set(shown.old.paths()), evidence(shown.new.paths())) == (set(old), evidence(clean))
    cleaned = without_leftovers(revisions(old | clean, clean))
    assert (evidence(cleaned.old.paths()), set(cleaned.new.paths())) == (evidence(clean), set(clean))


def test_a_note_counts_them():
    shown = without_leftovers(revisions(built(), built() | built(edits=NO_CALL)))
    assert shown.notes == ("not compared: 1 graph that only the new docs hold as leftovers",)


@pytest.mark.parametrize(
    "spoil",
    [
        lambda files: {path: data for path, data in files.items() if path != "index.html"},
        lambda files: files | {"files.html": files["files.html"][:2500]},
    ],
)
def test_nothing_is_hidden_unless_both_sides_have_their_indexes(spoil):
    over = built() | built(edits=NO_RAFT)
    old = spoil(over)
    shown = without_leftovers(revisions(old, over))
    assert (set(shown.old.paths()), set(shown.new.paths())) == (set(old), set(over))


def test_a_patch_stays_as_it_is():
    trees = revisions(built(), built() | built(edits=NO_RAFT))
    assert "leftovers" in " ".join(compare(trees, Options()).notes)
    assert "leftovers" not in " ".join(compare(trees._replace(whole=False), Options()).notes)


def test_only_indexes_and_changed_pages_are_read():
    old, new = built(), built()
    new["structOar.html"] += b"\n"
    both = revisions(old, new)
    without_leftovers(both)
    assert {
        path for path in both.new.was_read if path.startswith(("structOar", "structRaft", "dir_")) or "_8" in path
    } == {"structOar.html"}
