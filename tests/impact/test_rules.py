"""Each kind of rule, kept and broken, on graphs of a given shape."""

import pytest

from mapdiff.errors import MapdiffError
from mapdiff.options import Rule
from mapdiff.report.basics import Location
from tests.graphs import Graph, impact, names, project

OLD = """app/main.cpp: io/log.h core/a.h <net/if.h>; io/log.h: <iostream>; io/file.h: core/b.h; core/a.h: core/b.h;
    core/b.h: util.h; core/legacy.h: io/log.h; core/c.h:; print.h: <iostream>; app/app.h:; x/p.h: x/q.h; x/q.h: x/p.h"""
DIRECT = Rule("light", sources=("core/*",), forbid=("io/*", "<iostream>"))
INDIRECT = DIRECT._replace(indirect=True)
ALLOW = (("core/c.h", "io/log.h"), ("core/legacy.h", "io/*"))
LAYERS = Rule("layers", layers=(("app/*",), ("io/*",), ("core/*",)))
FILES, DIRECTORIES = Rule("files", cycles="files"), Rule("folders", cycles="directories")


def edited(additions):
    old, more = project(OLD), project(additions)
    return {file: old.get(file, []) + more.get(file, []) for file in old | more}


@pytest.mark.parametrize(
    ("rule", "additions", "chains"),
    [
        (DIRECT, "core/a.h: <iostream>", ["core/a.h <iostream>"]),
        (DIRECT, "core/new.h: io/log.h", ["core/new.h io/log.h"]),
        (DIRECT, "core/legacy.h: io/file.h", ["core/legacy.h io/file.h"]),
        (DIRECT, "core/legacy.h: <vector>; app/app.h: <iostream>; util.h: <iostream>", []),
        (DIRECT._replace(allow=ALLOW), "core/c.h: io/log.h", []),
        (DIRECT._replace(allow=ALLOW), "core/c.h: io/file.h", ["core/c.h io/file.h"]),
        (DIRECT._replace(sources=()), "util.h: <iostream>", ["util.h <iostream>"]),
        (INDIRECT, "util.h: <iostream>", ["core/b.h util.h <iostream>"]),
        (
            INDIRECT,
            "core/c.h: print.h core/legacy.h",
            ["core/c.h core/legacy.h io/log.h", "core/c.h print.h <iostream>"],
        ),
        (INDIRECT, "util.h: new.h; new.h: <iostream>", ["core/b.h util.h new.h <iostream>"]),
        (INDIRECT, "core/a.h: core/new.h; core/new.h: <iostream>", ["core/new.h <iostream>"]),
        (INDIRECT, "core/legacy.h: <iostream>", ["core/legacy.h <iostream>"]),
        (INDIRECT, "core/legacy.h: print.h; app/app.h: print.h", []),
        (INDIRECT._replace(allow=ALLOW), "core/a.h: core/legacy.h", []),
        (INDIRECT._replace(allow=ALLOW), "core/legacy.h: print.h", ["core/legacy.h print.h <iostream>"]),
        (LAYERS, "core/c.h: app/app.h; io/log.h: app/app.h", ["core/c.h app/app.h", "io/log.h app/app.h"]),
        (LAYERS, "app/app.h: core/c.h; io/log.h: io/file.h core/c.h; util.h: app/app.h", []),
        (LAYERS._replace(allow=ALLOW), "core/c.h: io/log.h", []),
        (LAYERS._replace(indirect=True), "util.h: io/log.h", ["core/b.h util.h io/log.h"]),
        (
            Rule("first fit", layers=(("app/*",), ("*",))),
            "app/main.cpp: app/app.h; util.h: app/app.h",
            ["util.h app/app.h"],
        ),
        (FILES, "util.h: core/a.h", ["util.h core/a.h core/b.h"]),
        (FILES, "x/p.h: x/r.h; x/r.h: x/q.h", ["x/p.h x/r.h x/q.h"]),
        (FILES, "x/p.h: util.h; core/c.h: core/a.h", []),
        (FILES._replace(sources=("core/*",)), "util.h: core/a.h", []),
        (FILES._replace(allow=(("core/b.h", "util.h"),)), "util.h: core/a.h", []),
        (DIRECTORIES, "core/c.h: app/app.h", ["core app"]),
        (DIRECTORIES, "core/c.h: io/file.h", []),
        (DIRECTORIES._replace(allow=ALLOW), "core/c.h: io/file.h", ["core io"]),
        (DIRECTORIES._replace(allow=ALLOW), "core/c.h: io/log.h", []),
    ],
)
def test_rule(rule, additions, chains):
    result = impact(OLD, edited(additions), rule)
    assert [names(each.path) for each in result.violations] == chains
    assert all(
        each.cycle == {"files": "includes", "directories": "depends"}.get(rule.cycles, "") for each in result.violations
    )
    assert result.warnings == []
    assert impact(edited(additions), OLD, rule).violations == []


def test_a_violation_names_its_rule_its_chain_and_the_new_include():
    (violation,) = impact(OLD, edited("util.h: <vector> print.h"), INDIRECT).violations
    assert violation.text == (
        'rule "light": core/b.h must not reach <iostream>: core/b.h → util.h → print.h → <iostream>'
    )
    assert (violation.rule, violation.location, violation.cause) == ("light", Location("util.h", 2), 1)


@pytest.mark.parametrize(
    ("rule", "moves", "chains"),
    [
        (DIRECT, {"print.h": "core/print.h"}, ["print.h <iostream>"]),
        (DIRECT, {"util.h": "io/util.h"}, ["core/b.h util.h"]),
        (INDIRECT, {"app/main.cpp": "core/main.cpp"}, ["app/main.cpp io/log.h"]),
        (INDIRECT, {"core/legacy.h": "core/old.h", "io/log.h": "io/trace.h"}, []),
        (LAYERS, {"core/b.h": "app/b.h"}, ["core/a.h core/b.h", "io/file.h core/b.h"]),
        (LAYERS._replace(indirect=True), {"io/log.h": "app/log.h"}, []),
        (DIRECTORIES, {"util.h": "app/util.h"}, ["core app"]),
        (DIRECTORIES, {"io/log.h": "stream/log.h", "io/file.h": "stream/file.h"}, []),
        (FILES, {"x/p.h": "y/p.h"}, []),
    ],
)
def test_moves(rule, moves, chains):
    assert [names(each.path) for each in impact(OLD, Graph(project(OLD), moves), rule).violations] == chains


def test_a_violation_by_a_move_says_so():
    (violation,) = impact(OLD, Graph(project(OLD), {"util.h": "io/util.h"}), DIRECT).violations
    assert violation.text == 'rule "light": core/b.h must not include io/util.h (since util.h became io/util.h)'
    assert (violation.location, violation.cause) == (Location("core/b.h"), None)


def test_only_angle_brackets_match_an_external_header():
    new = edited("core/a.h: <linux/io/ring.h> <boost/asio.hpp>")
    result = impact(OLD, new, Rule("r", forbid=("io/*", "<boost/*>")))
    assert [names(each.path) for each in result.violations] == ["core/a.h <boost/asio.hpp>"]


def test_patterns_that_match_nothing():
    rule = Rule("r", ("croe/*", "new.h"), ("<regex>", "iostream", "print.h"), allow=(("gone.h", "util.h"),))
    new = {file: includes for file, includes in edited("new.h:").items() if file != "print.h"}
    assert impact(OLD, new, rule).warnings == [
        'rule "r": "croe/*" matches nothing in either revision',
        'rule "r": "<regex>" matches nothing in either revision',
        'rule "r": "iostream" matches nothing in either revision; for the external header, write "<iostream>"',
        'rule "r": "gone.h" matches nothing in either revision',
    ]


@pytest.mark.parametrize("rule", [DIRECT, INDIRECT, LAYERS, FILES, DIRECTORIES])
def test_evidence(rule):
    for sides in (OLD, {}), ({}, OLD):
        with pytest.raises(MapdiffError, match=f'rule "{rule.name}" cannot be checked without the include graphs'):
            impact(*sides, rule)
    (warning,) = impact(OLD, Graph(project(OLD), exact=False), rule).warnings
    assert warning.startswith(f'rule "{rule.name}" was checked on incomplete evidence')


def test_a_new_header_without_a_name_could_be_a_forbidden_one():
    result = impact(OLD, Graph(edited("core/a.h: <?>"), {"<?>": ""}), DIRECT, LAYERS)
    assert result.violations == []
    assert [each.split(" was checked")[0] for each in result.warnings] == ['rule "light"']


def test_directories_that_the_input_does_not_show():
    assert impact("a.h: b.h", "a.h: b.h; b.h: a.h", DIRECTORIES).warnings == [
        'rule "folders" can find nothing, since the input shows all files in one directory'
    ]
