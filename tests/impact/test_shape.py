"""The list of includes for the picture of the whole project."""

from mapdiff.impact import shape
from mapdiff.options import Rule
from tests.graphs import graph, impact, state

OLD = "app/main.c: core/a.h <stdio.h> core/c.h; core/a.h: core/b.h; core/b.h: app/app.h; core/c.h:; t.c: core/a.h"
RULES = Rule("layers", layers=(("app/*",), ("core/*",))), Rule("parts", cycles="components", components=("/{name}/*",))


def listed(found):
    return {(found.files[each.source].path, found.files[each.target].path): each[2:] for each in found.includes}


def test_a_change():
    new = f"{OLD}; app/main.c: core/a.h core/c.h; core/b.h: app/app.h core/a.h?X"
    found = impact(*(graph(each, unreported={"t.c"}) for each in (OLD, new)), RULES[0], shape=True).shape
    assert listed(found) == {
        ("app/main.c", "core/a.h"): (1, None, (), None, False, (), 0),
        ("app/main.c", "core/c.h"): (2, None, (), None, False, (), 0),
        ("app/main.c", "<stdio.h>"): (2, "removed", (), 1, False, (), 0),
        ("core/a.h", "core/b.h"): (1, None, (), None, True, (), 0),
        ("core/b.h", "app/app.h"): (1, None, (), None, False, ("layers",), 0),
        ("core/b.h", "core/a.h"): (2, "added", ("X",), 0, True, (), 0),
    }
    assert impact(OLD, new).shape is None


def test_one_revision_with_components():
    found = state(OLD, *RULES, shape=True).shape
    assert {each.component for each in found.files} == {"app", "core", ""}
    assert {edge: each[-2] for edge, each in listed(found).items() if each[-2]} == {
        ("core/b.h", "app/app.h"): ("layers", "parts")
    }


def test_a_large_project_keeps_its_counts_and_its_marks(monkeypatch):
    monkeypatch.setattr(shape, "MOST_INCLUDES_LISTED", 3)
    found = listed(state(f"{OLD}; core/c.h: app/app.h", RULES[0], shape=True).shape)
    assert (len(found), sum(1 + each[-1] for each in found.values())) == (6, 7)
    assert found["core/c.h", "app/app.h"][-2:] == found["core/b.h", "app/app.h"][-2:] == (("layers",), 0)


def test_a_header_has_all_of_its_chains_or_none(monkeypatch):
    monkeypatch.setattr("mapdiff.impact.reach.MOST_CHAINS_LISTED", 6)
    reach = impact(OLD, f"{OLD}; core/b.h: app/app.h <x> <y>; core/c.h: <z>", chains=True).reach
    assert [(each.gained, len(each.chains)) for each in reach] == [(4, 4), (4, 0), (2, 2)]
