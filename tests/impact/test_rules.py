"""Each kind of rule, kept and broken, on graphs of a given shape."""

import pytest

from mapdiff.options import Rule
from mapdiff.report.basics import Location
from tests.graphs import Graph, graph, impact, names, project, state, texts

OLD = """app/main.cpp: io/log.h core/a.h <net/if.h>; io/log.h: <iostream>; io/file.h: core/b.h; core/a.h: core/b.h;
    core/b.h: util.h; core/legacy.h: io/log.h; core/c.h:; print.h: <iostream>; app/app.h:; x/p.h: x/q.h; x/q.h: x/p.h"""
DIRECT = Rule("light", sources=("core/*",), forbid=("io/*", "<iostream>"))
INDIRECT = DIRECT._replace(indirect=True)
ALLOW = (("core/c.h", "io/log.h"), ("core/legacy.h", "io/*"))
LAYERS = Rule("layers", layers=(("app/*",), ("io/*",), ("core/*",)))
WIDE_LAYER = Rule("layers", layers=(("app/*",), ("io/*", "x/*"), ("core/*",)))
ONLY = Rule("only", sources=("core/*",), forbid=("!core/*", "!<vector>"))
MODULES = Rule("modules", cycles="modules")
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
        (FILES, "x/p.h: x/r.h; x/r.h: x/q.h", ["x/r.h x/q.h x/p.h"]),
        (FILES, "x/p.h: util.h; core/c.h: core/a.h", []),
        (FILES._replace(sources=("core/*",)), "util.h: core/a.h", []),
        (FILES._replace(allow=(("core/b.h", "util.h"),)), "util.h: core/a.h", []),
        (FILES, "core/b.h: core/a.h; util.h: core/b.h", ["core/b.h core/a.h", "util.h core/b.h"]),
        (FILES, "core/c.h: core/c.h", ["core/c.h"]),
        (DIRECT._replace(sources=("core/*", "!c.h")), "core/c.h: io/log.h; core/a.h: io/log.h", ["core/a.h io/log.h"]),
        (DIRECT._replace(sources=("!io/*",)), "io/file.h: io/log.h; util.h: io/log.h", ["util.h io/log.h"]),
        (DIRECT._replace(sources=("/core/*",)), "tests/core/t.cpp: io/log.h", []),
        (DIRECT._replace(forbid=("io/*", "!log.h")), "core/c.h: io/log.h io/file.h", ["core/c.h io/file.h"]),
        (ONLY, "core/c.h: core/a.h <vector> <map> print.h", ["core/c.h <map>", "core/c.h print.h"]),
        (
            WIDE_LAYER,
            "io/log.h: x/p.h; x/q.h: io/file.h app/app.h; core/c.h: x/p.h",
            ["core/c.h x/p.h", "x/q.h app/app.h"],
        ),
        (DIRECTORIES, "core/c.h: app/app.h; core/a.h: app/app.h", ["core app", "core app"]),
        (DIRECTORIES, "core/c.h: app/app.h", ["core app"]),
        (DIRECTORIES, "core/c.h: io/file.h", []),
        (DIRECTORIES._replace(allow=ALLOW), "core/c.h: io/file.h", ["core io"]),
        (DIRECTORIES._replace(allow=ALLOW), "core/c.h: io/log.h", []),
    ],
)
def test_rule(rule, additions, chains):
    result = impact(OLD, edited(additions), rule)
    assert [names(each.path) for each in result.violations] == chains
    assert all(each.cycle == {"files": "includes", None: ""}.get(rule.cycles, "depends") for each in result.violations)
    assert all("excuses nothing" in each.text for each in result.warnings)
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
    assert (violation.location, violation.cause) == (Location("core/b.h", 1), None)


def test_only_angle_brackets_match_an_external_header():
    new = edited("core/a.h: <linux/io/ring.h> <boost/asio.hpp>")
    result = impact(OLD, new, Rule("r", forbid=("io/*", "<boost/*>")))
    assert [names(each.path) for each in result.violations] == ["core/a.h <boost/asio.hpp>"]


def test_patterns_that_match_nothing():
    rule = Rule("r", ("croe/*", "new.h"), ("<regex>", "iostream", "print.h"), allow=(("gone.h", "util.h"),))
    new = {file: includes for file, includes in edited("new.h:").items() if file != "print.h"}
    assert texts(impact(OLD, new, rule).warnings) == [
        'rule "r": "croe/*" matches nothing in either revision',
        'rule "r": "iostream" matches nothing in either revision; for the external header, write "<iostream>"',
        'rule "r": "print.h" matches nothing any more, so it checks nothing from now on',
        'rule "r": "gone.h" matches nothing in either revision',
    ]


@pytest.mark.parametrize("rule", [DIRECT, INDIRECT, LAYERS, FILES, DIRECTORIES])
def test_incomplete_evidence(rule):
    (warning,) = impact(OLD, Graph(project(OLD), exact=False), rule).warnings
    assert warning.text.startswith(f'rule "{rule.name}" was checked on incomplete evidence')


def test_a_new_header_without_a_name_could_be_a_forbidden_one():
    result = impact(OLD, Graph(edited("core/a.h: <?>"), {"<?>": ""}), DIRECT, LAYERS)
    assert result.violations == []
    assert [each.text.split(" was checked")[0] for each in result.warnings] == ['rule "light"']


def test_directories_that_the_input_does_not_show():
    assert texts(impact("a.h: b.h", "a.h: b.h; b.h: a.h", DIRECTORIES).warnings) == [
        'rule "folders" can find nothing, since the input shows all files in one directory'
    ]


PLUGINS = (
    "plugins/csv/a.h:; plugins/csv/private/b.h:; plugins/xml/c.h:; plugins/xml/d.h:; main.c:; via.h: plugins/xml/d.h"
)
OWN = "plugins/{name}/*"


@pytest.mark.parametrize(
    ("rule", "chains"),
    [
        (Rule("", ("plugins/*",), ("plugins/*",), allow=((OWN, OWN),)), ["c.h b.h"]),
        (Rule("", (OWN,), ("plugins/*", f"!{OWN}")), ["c.h b.h"]),
        (Rule("", (OWN,), ("plugins/*", f"!{OWN}"), indirect=True), ["a.h via.h d.h", "c.h b.h"]),
        (Rule("", (OWN,), ("plugins/{name}/private/*",)), ["a.h b.h"]),
        (Rule("", (OWN, "*"), ("private/*", f"!{OWN}")), ["main.c b.h", "c.h b.h"]),
        (Rule("", (), ("plugins/{name}/private/*",), allow=((OWN, OWN),)), ["main.c b.h", "c.h b.h"]),
        (Rule("", layers=(("plugins/{name}/private/*",), (OWN,))), ["a.h b.h"]),
        (Rule("", ("plugins/x{name}/*",), ("plugins/x{name}/*",)), ["c.h d.h"]),
    ],
)
def test_name_is_the_same_folder_on_both_sides(rule, chains):
    private = "plugins/csv/private/b.h"
    new = f"{PLUGINS}; plugins/csv/a.h: {private} via.h; plugins/xml/c.h: plugins/xml/d.h {private}; main.c: {private}"
    for result in impact(PLUGINS, new, rule), state(new, rule):
        found = [" ".join(ref.name.split("/")[-1] for ref in each.path) for each in result.violations]
        assert (found, result.warnings) == (chains, [])


@pytest.mark.parametrize(
    ("files", "cycles"),
    [
        ("a.cpp: a.h b.h; b.cpp: b.h a.h", ["b a"]),
        ("a.cpp: b.h; b.h: a.h.in", ["b a"]),
        ("a.cpp: a.h; a.h: a.inl; a.inl: a.h", []),
        ("x/a.cpp: b.h; b.cpp: y/a.h; x/a.h:", []),
        ("src/a.cpp: include/acme/a.h b.h; b.h: include/acme/a.h", ["include/acme/a b"]),
        ("tests/a.cpp: src/a.h src/b.h; src/b.h: src/a.h", []),
        ("a.cpp: a.h b.h?X; b.cpp: b.h a.h?!X", []),
    ],
)
def test_modules(files, cycles):
    assert [names(each.path) for each in state(files, MODULES).violations] == cycles


def test_components():
    rule = Rule("r", cycles="components", components=("libs/{name}/*", "/app/*", "!*_test.c"))
    old = "libs/a/src/a.c: libs/b/include/b.h; libs/a/a.h:; libs/b/b.c:; app/main.c: libs/a/a.h; app/app.h:"
    new = f"{old}; libs/b/b.c: app/app.h; libs/b/b_test.c: libs/a/a.h"
    assert texts(impact(old, new, rule).violations) == [
        'rule "r": new component cycle: libs/b → app → libs/a → libs/b, as libs/b/b.c includes app/app.h '
        "(back by app/main.c → libs/a/a.h, libs/a/src/a.c → libs/b/include/b.h)"
    ]
    moved = {file: file.replace("libs/b/", "libs/c/") for file in project(new)}
    result = impact(new, graph(new, paths=moved), rule)
    assert (result.violations, result.fixed, result.debts) == ([], [], [("r", 1)])


def test_message_and_level():
    rule = DIRECT._replace(message="Pass a callback.", level="warning")
    (violation,) = impact(OLD, f"{OLD}; core/c.h: io/log.h?X", rule).violations
    assert violation.text == 'rule "light": core/c.h must not include io/log.h (if X) — Pass a callback.'
    assert violation.level == "warning"


@pytest.mark.parametrize(
    ("rule", "edit", "fixed", "remaining"),
    [
        (DIRECT, "", [], 1),
        (DIRECT, "core/c.h: io/log.h", [], 1),
        (DIRECT, "core/legacy.h: util.h", ["core/legacy.h must not include io/log.h"], 0),
        (DIRECT, "core/legacy.h: io/log.h?X", [], 1),
        (INDIRECT._replace(sources=("app/*",), forbid=("<iostream>",)), "", [], 1),
        (
            INDIRECT._replace(sources=("app/*",), forbid=("<iostream>",)),
            "io/log.h:",
            ["app/main.cpp must not reach <iostream>: app/main.cpp → io/log.h → <iostream>"],
            0,
        ),
        (FILES, "util.h: core/a.h", [], 1),
        (FILES, "x/q.h:", ["include cycle: x/q.h → x/p.h → x/q.h"], 0),
    ],
)
def test_debt(rule, edit, fixed, remaining):
    result = impact(OLD, f"{OLD}; {edit}", rule)
    assert texts(result.fixed) == [f'rule "{rule.name}": {each}' for each in fixed]
    assert all(each.cause is not None and each.location.line == 1 for each in result.fixed)
    assert result.debts == [(rule.name, remaining)]


def test_debt_is_not_known_on_incomplete_evidence():
    assert impact(OLD, graph(OLD, exact=False), DIRECT).debts == [("light", None)]


def test_a_move_can_mend():
    assert texts(impact(OLD, graph(OLD, paths={"core/legacy.h": "io/legacy.h"}), DIRECT).fixed) == [
        'rule "light": core/legacy.h must not include io/log.h (until core/legacy.h became io/legacy.h)'
    ]


@pytest.mark.parametrize(
    ("patterns", "moves", "violations"),
    [
        (("sys/*",), {"io/log.h": "sys/log.h", "io/file.h": "sys/file.h"}, 0),
        (("io/trace.h",), {"io/log.h": "io/trace.h"}, 0),
        (("sys/*",), {"io/log.h": "sys/log.h"}, 1),
        (("sys/*", "!io/*"), {"io/log.h": "sys/log.h", "io/file.h": "sys/file.h"}, 1),
    ],
)
def test_a_pattern_that_is_renamed_with_its_files(patterns, moves, violations):
    for rule in DIRECT, INDIRECT:
        result = impact(OLD, graph(OLD, paths=moves), rule._replace(forbid=patterns))
        assert (len(result.violations), result.fixed, result.debts[0].remaining) == (violations, [], 1 - violations)


@pytest.mark.parametrize(("edit", "violations"), [("", 0), ("core/a.h: io/b.h", 1), ("kern/new.h: io/b.h", 1)])
def test_a_rule_still_binds_a_folder_that_is_renamed_without_it(edit, violations):
    old, rule = "core/a.h:; core/b.h: io/b.h", Rule("r", ("core/*",), ("io/*",))
    result = impact(old, graph(f"{old}; {edit}", paths={"core/a.h": "kern/a.h", "core/b.h": "kern/b.h"}), rule)
    assert (len(result.violations), result.fixed, result.debts[0].remaining) == (violations, [], 1)
    (warning,) = texts(result.warnings)
    assert '"core/*" matches nothing any more (since core/a.h became kern/a.h)' in warning


@pytest.mark.parametrize(("pattern", "warned"), [("<ev/old.h>", 1), ("<ev/*>", 1), ("<time.h>", 0), ("<*.h>", 0)])
def test_a_header_of_the_project_in_angle_brackets(pattern, warned):
    warnings = state("a.c: include/ev/old.h util/time.h", Rule("r", (), (pattern,))).warnings
    assert [f'write "{pattern[1:-1]}"' in each.text for each in warnings] == [True] * warned


def test_a_template_answers_to_the_name_of_its_header():
    result = state("a.c: ev/config.h.cmake", Rule("r", (), ("ev/config.h",)))
    assert (len(result.violations), result.warnings) == (1, [])


@pytest.mark.parametrize(
    ("rule", "pair", "edit", "is_stale"),
    [
        (DIRECT, ("legacy.h", "io/*"), "", False),
        (DIRECT, ("legacy.h", "io/*"), "core/legacy.h:", True),
        (DIRECT, ("io/log.h", "<iostream>"), "", True),
        (INDIRECT, ("io/log.h", "<iostream>"), "", False),
        (INDIRECT, ("print.h", "<iostream>"), "", True),
        (DIRECT, ("*", "<iostream>"), "", False),
        (DIRECT, ("*", "io/log.h"), "core/legacy.h:", True),
        (FILES, ("x/p.h", "x/q.h"), "", False),
        (FILES, ("x/p.h", "x/q.h"), "x/q.h:", True),
    ],
)
def test_an_exception_that_excuses_nothing(rule, pair, edit, is_stale):
    warnings = impact(OLD, f"{OLD}; {edit}", rule._replace(allow=(pair,))).warnings
    assert [(each.kind, pair[0] in each.text) for each in warnings] == [("unused", True)] * is_stale


@pytest.mark.parametrize(
    ("unreported", "count"), [({"core/b.h", "core/a.h"}, 1), ({"util.h"}, 1), ({"util.h", "core/b.h"}, 1), ("all", 0)]
)
def test_a_chain_passes_through_files_that_are_not_reported(unreported, count):
    unreported = project(OLD) if unreported == "all" else unreported
    sides = (graph(each, unreported=unreported) for each in (OLD, f"{OLD}; util.h: print.h"))
    assert len(impact(*sides, INDIRECT).violations) == count


def test_one_revision():
    result = state(f"{OLD}; util.h: print.h", INDIRECT, FILES, why="print.h")
    assert [(each.text, *each.location[:2]) for each in (*result.violations, *result.cycles)] == [
        ('rule "light": core/b.h must not reach <iostream>: core/b.h → util.h → print.h → <iostream>', "core/b.h", 1),
        ('rule "light": core/legacy.h must not include io/log.h', "core/legacy.h", 1),
        ('rule "files": include cycle: x/q.h → x/p.h → x/q.h', "x/q.h", 1),
        ("include cycle: x/q.h → x/p.h → x/q.h", "x/q.h", 1),
        ("directory cycle: io/ → core/ → io/", "io/file.h", 1),
    ]
    assert [each.path[0].name for each in result.chains] == [
        "util.h",
        "core/b.h",
        "core/a.h",
        "io/file.h",
        "app/main.cpp",
    ]
    assert texts(state(OLD, why="print.h").warnings) == ['--why: no file reaches "print.h"']
