"""The three laws of the gate, from the sources to the verdict. `accuracy/cases/gate.toml` has more of each."""

import pytest

from mapdiff import config_file, pipeline
from mapdiff.errors import MapdiffError
from mapdiff.impact.assess import survey
from mapdiff.impact.graph import unchecked_rules
from tests.cpp.trees import graph_of, pair_of
from tests.support import Repo, run

NO_STREAMS = 'from = ["core/*"]\nforbid = ["<iostream>"]\nindirect = true'
LAYERS = 'layers = ["io/*", "core/*"]'
STREAM, LOG = "#include <iostream>\n", '#include "io/log.h"\n'
PROJECT = {"io/log.h": STREAM, "core/a.cpp": "int a;\n"}
LFS_POINTER = "version https://git-lfs.github.com/spec/v1\n"
SINGLE_HEADER = {"lib/x.h": f"#pragma once\n#ifdef X_IMPLEMENTATION\n{STREAM}#endif\n"}


def under(test, text):
    return f"#if {test}\n{text}#endif\n"


def report(rule, old, changes, build=""):
    config = config_file.parse(f'kind = "include"\n[[rule]]\nname = "r"\n{rule}\n[build]\n{build}'.encode())
    return pipeline.compare_sources(pair_of(old, changes), config.options)


def verdict(*arguments):
    found = report(*arguments)
    return "broken" if found.meets("rule") else "open" if found.unchecked else "passes"


@pytest.mark.parametrize("folder", ["msvc", "third_party/lib"])
def test_a_header_that_is_found_only_by_its_name_decides_no_test(folder):
    old = PROJECT | {f"{folder}/config.h": "#define ON_WINDOWS 1\n"}
    assert verdict(LAYERS, old, {"core/a.cpp": '#include "config.h"\n' + under("!ON_WINDOWS", LOG)}) == "broken"


def test_a_header_beside_its_includer_decides_a_test():
    old = PROJECT | {"core/config.h": "#define ON_WINDOWS 1\n"}
    assert verdict(LAYERS, old, {"core/a.cpp": '#include "config.h"\n' + under("!ON_WINDOWS", LOG)}) == "passes"


@pytest.mark.parametrize("folder", ["tests", "sample"])
def test_an_include_whose_only_match_is_of_tests_or_samples_is_kept(folder):
    rule, old = f'from = ["core/*"]\nforbid = ["{folder}/*"]', PROJECT | {f"{folder}/helper.h": ""}
    assert verdict(rule, old, {"core/a.cpp": '#include "helper.h"'}) == "broken"


@pytest.mark.parametrize(
    ("folders", "expected"), [("io/posix io/win", "broken"), ("io/posix os/win", "open"), ("os/posix os/win", "passes")]
)
def test_an_include_that_fits_several_files(folders, expected):
    old = PROJECT | {f"{folder}/port.h": "" for folder in folders.split()}
    assert verdict(LAYERS, old, {"core/a.cpp": '#include "port.h"'}) == expected


@pytest.mark.parametrize(
    ("before", "after", "expected"),
    [
        ("", "#define X_IMPLEMENTATION\n", "broken"),
        ("#define X_IMPLEMENTATION\n", "", "passes"),
        ("#define X_IMPLEMENTATION\n", "#define X_IMPLEMENTATION 1\n#include <map>\n", "passes"),
    ],
)
def test_a_chain_has_the_macros_of_its_source(before, after, expected):
    old = SINGLE_HEADER | {"core/a.cpp": f'{before}#include "lib/x.h"\n'}
    assert verdict(NO_STREAMS, old, {"core/a.cpp": f'{after}#include "lib/x.h"\n'}) == expected


def test_a_macro_that_switches_includes_behind_an_include_is_a_change():
    old = SINGLE_HEADER | {"core/a.cpp": '#include "lib/x.h"\n'}
    found = report(LAYERS, old, {"core/a.cpp": '#define X_IMPLEMENTATION\n#include "lib/x.h"\n'})
    assert [each.text for each in found.changes] == ["a.cpp now includes x.h with defined(X_IMPLEMENTATION)"]


@pytest.mark.parametrize(("source", "expected"), [("core/b.c", "passes"), ("core/b.cpp", "broken")])
def test_a_chain_has_the_language_of_its_source(source, expected):
    old = {"lib/api.h": under("defined(__cplusplus)", STREAM), source: ""}
    assert verdict(NO_STREAMS, old, {source: '#include "lib/api.h"'}) == expected


@pytest.mark.parametrize(("level", "expected"), [(1, "broken"), (2, "passes")])
def test_two_values_of_a_macro_do_not_stand_together(level, expected):
    old = PROJECT | {"lib/x.h": under("LEVEL == 1", STREAM)}
    assert verdict(NO_STREAMS, old, {"core/a.cpp": under(f"LEVEL == {level}", '#include "lib/x.h"\n')}) == expected


@pytest.mark.parametrize(("test", "expected"), [("!A", "broken"), ("A || B", "broken"), ("A && B", "passes")])
def test_another_condition_is_a_change_and_breaks_a_rule_in_the_builds_that_it_adds(test, expected):
    arguments = LAYERS, PROJECT | {"core/a.cpp": under("A", LOG)}, {"core/a.cpp": under(test, LOG)}
    assert [each.text for each in report(*arguments).changes] == [f"a.cpp now includes log.h if {test} (before: if A)"]
    assert verdict(*arguments) == expected


@pytest.mark.parametrize(("test", "expected"), [("!defined(_WIN32)", "broken"), ("defined(_WIN32)", "passes")])
def test_an_old_chain_excuses_a_new_one_only_in_its_own_builds(test, expected):
    old = PROJECT | {"lib/debug.h": under("defined(_WIN32)", STREAM), "core/a.cpp": '#include "lib/debug.h"\n'}
    assert verdict(NO_STREAMS, old, {"core/a.cpp": old["core/a.cpp"] + under(test, LOG)}) == expected


def test_a_macro_that_switches_includes_in_many_files_is_a_change_in_each():
    old = PROJECT | {f"core/f{at}.cpp": '#include "on.h"\n' + under("TRACE", LOG) for at in range(9)}
    assert report(LAYERS, old | {"core/on.h": ""}, {"core/on.h": "#define TRACE 1"}).real_changes == 9


@pytest.mark.parametrize(
    ("rule", "edit", "expected"),
    [
        (NO_STREAMS, '#include "data/table.h"\n', "open"),
        (NO_STREAMS, '#include "data/table.h"\n' + LOG, "broken"),
        (NO_STREAMS, "#include <map>\n", "passes"),
        (NO_STREAMS + '\nlevel = "warning"', '#include "data/table.h"\n', "passes"),
        (LAYERS, '#include "data/table.h"\n', "passes"),
    ],
)
def test_a_chain_that_ends_in_an_unreadable_header(rule, edit, expected):
    assert verdict(rule, PROJECT | {"data/table.h": LFS_POINTER}, {"core/a.cpp": edit}) == expected


@pytest.mark.parametrize("entry", ["cores", "core/*"])
def test_an_input_that_matches_nothing_is_refused(entry):
    with pytest.raises(MapdiffError, match="matches no source file"):
        report(LAYERS, PROJECT, {"core/a.cpp": LOG}, f'input = ["{entry}"]')


def test_an_input_whose_folder_the_change_renames_is_refused():
    with pytest.raises(MapdiffError, match="matches no source file"):
        report(LAYERS, PROJECT, {"core/a.cpp": None, "kernel/a.cpp": "int a;\n"}, 'input = ["core"]')


@pytest.mark.parametrize(("edit", "expected"), [(LOG, "open"), ("#include <map>", "passes")])
def test_one_mistyped_input_leaves_open_what_may_break_a_rule(edit, expected):
    assert verdict(LAYERS, PROJECT, {"core/a.cpp": edit}, 'input = ["io", "croe"]') == expected


def test_a_folder_that_is_renamed_into_a_pattern_brings_new_violations():
    text = LOG + "int one;\nint two;\n"
    assert verdict(LAYERS, {"io/log.h": "", "app/a.cpp": text}, {"app/a.cpp": None, "core/a.cpp": text}) == "broken"


@pytest.mark.parametrize(("headers", "sources"), [("src/main/include", "src/main/cpp"), ("api", "impl")])
def test_a_module_cycle_where_headers_and_sources_lie_apart(headers, sources):
    old = {f"{headers}/a.h": "", f"{headers}/b.h": "", f"{sources}/a.cpp": '#include "a.h"\n#include "b.h"'}
    old[f"{sources}/b.cpp"] = '#include "b.h"'
    assert verdict('cycles = "modules"', old, {f"{sources}/b.cpp": '#include "b.h"\n#include "a.h"'}) == "broken"


def test_a_rule_is_open_when_one_of_the_files_that_an_old_include_fits_gains_a_forbidden_header():
    old = {"core/a.cpp": '#include "os.h"', "posix/os.h": "", "win/os.h": ""}
    assert verdict(NO_STREAMS, old, {"win/os.h": STREAM}) == "open"
    assert verdict(NO_STREAMS, old, {"win/os.h": "#include <map>"}) == "passes"


BY_MACRO = "#include PORT_H\n"


@pytest.mark.parametrize(
    ("rule", "changes", "build", "expected"),
    [
        (LAYERS, {"core/a.cpp": BY_MACRO}, "", "open"),
        (LAYERS, {"core/a.cpp": "#include PORT(log)\n"}, "", "open"),
        (LAYERS, {"core/a.cpp": BY_MACRO}, "predefined = ['PORT_H=<map>']", "passes"),
        (LAYERS, {"core/a.cpp": BY_MACRO}, """predefined = ['PORT_H="io/log.h"']""", "broken"),
        (LAYERS, {"core/a.cpp": under("defined(PORT_H)", BY_MACRO)}, "undefined = ['PORT_H']", "passes"),
        (LAYERS, {"lib/x.h": BY_MACRO}, "", "passes"),
        (NO_STREAMS, {"lib/x.h": BY_MACRO}, "", "open"),
        (NO_STREAMS, {"io/log.h": BY_MACRO}, "", "passes"),
        ('cycles = "files"', {"lib/x.h": BY_MACRO}, "", "open"),
        ('cycles = "files"', {"core/a.cpp": BY_MACRO}, "", "passes"),
    ],
)
def test_a_new_include_by_an_unknown_macro(rule, changes, build, expected):
    assert verdict(rule, PROJECT | {"lib/x.h": "", "core/b.cpp": '#include "lib/x.h"\n'}, changes, build) == expected


@pytest.mark.parametrize("rule", [LAYERS, NO_STREAMS, 'cycles = "modules"'])
def test_an_old_include_by_an_unknown_macro_fails_nothing_until_more_builds_take_it(rule):
    old = PROJECT | {"core/port.h": under("A", BY_MACRO)}
    changes = {"core/port.h": "#include <map>\n" + old["core/port.h"], "core/new.cpp": '#include "port.h"\n'}
    assert verdict(rule, old, changes) == "passes"
    assert verdict(rule, old, {"core/port.h": BY_MACRO}) == "open"


@pytest.mark.parametrize(("header", "edit"), [("<PORT_H>", BY_MACRO), ("data/*", '#include "data/table.h"\n')])
def test_a_pair_in_allow_that_settles_a_doubt_is_not_called_idle(header, edit):
    rule = f'{NO_STREAMS}\nallow = [["core/a.cpp", "{header}"]]'
    old = PROJECT | ({} if edit == BY_MACRO else {"data/table.h": LFS_POINTER})
    found = report(rule, old, {"core/a.cpp": edit})
    assert not found.unchecked
    assert not [each for each in found.warnings if "excuses nothing" in each]


@pytest.mark.parametrize(
    ("text", "folders", "expected"),
    [
        (BY_MACRO, "", (0, ["r"])),
        ('#include "port.h"', "io/posix os/win", (0, ["r"])),
        ('#include "port.h"', "io/posix io/win", (1, [])),
    ],
)
def test_one_revision_is_open_or_broken_as_a_change_is(text, folders, expected):
    graph = graph_of(PROJECT | {"core/a.cpp": text} | {f"{folder}/port.h": "" for folder in folders.split()})
    options = config_file.parse(f'[[rule]]\nname = "r"\n{LAYERS}'.encode()).options
    found = survey(graph, options)
    assert (len(found.violations), [*unchecked_rules(found.warnings)]) == expected


def test_a_header_that_is_found_only_by_its_name_can_switch_an_include_on():
    old = PROJECT | {"msvc/config.h": "#define TRACE 0\n", "core/a.cpp": '#include "config.h"\n' + under("TRACE", LOG)}
    assert verdict(LAYERS, old, {"msvc/config.h": "#define TRACE 1\n"}) == "broken"


@pytest.mark.parametrize(
    ("patterns", "changes", "expected"),
    [
        ('"croe/*"', {"core/a.cpp": LOG}, "open"),
        ('"croe/*"', {"core/a.cpp": "#include <map>"}, "passes"),
        ('"croe/*", "!core/*"', {"core/a.cpp": LOG}, "passes"),
        ('"core/*", "*.hpp"', {"app/b.cpp": LOG}, "passes"),
        ('"core/*"', {"core/a.cpp": None, "app/b.cpp": LOG}, "passes"),
    ],
)
def test_a_from_that_matches_nothing_leaves_open_what_may_break_the_rule(patterns, changes, expected):
    assert verdict(f'from = [{patterns}]\nforbid = ["io/*"]', PROJECT, changes) == expected


@pytest.mark.parametrize(
    ("rule", "header", "status"),
    [
        (NO_STREAMS, "fmt/core.h", 2),
        (NO_STREAMS, "map", 0),
        (NO_STREAMS + '\nallow = [["*", "<fmt/*>"]]', "fmt/core.h", 0),
        (NO_STREAMS + '\n[build]\nexclude = ["deps/*"]', "fmt/core.h", 0),
        ("max-cost = 100", "fmt/core.h", 2),
        (LAYERS, "fmt/core.h", 0),
        ('layers = ["core/*", "deps/*"]', "map", 2),
        ('forbid = ["<iostream>"]', "fmt/core.h", 0),
    ],
)
def test_a_changed_submodule_leaves_open_a_rule_that_could_reach_it(tmp_path, rule, header, status):
    repo = Repo(tmp_path / "repo")
    repo.commit(PROJECT | {"core/a.cpp": f"#include <{header}>\n", ".mapdiff.toml": f'[[rule]]\nname = "r"\n{rule}'})
    for digit in "12":
        repo.git("update-index", "--add", "--cacheinfo", f"160000,{digit * 40},deps/fmt")
        repo.git("commit", "-m", "Update fmt")
    done = run("--git", "HEAD~..HEAD", "--build", "--fail-on", "rule", cwd=repo.path)
    assert (done.returncode, "exclude the submodule" in done.stderr) == (status, bool(status))
