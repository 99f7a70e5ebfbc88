"""Cost from real files, with the real compiler."""

import functools
import subprocess
from pathlib import Path

import pytest

import mapdiff
from tests.support import Repo, need, run, write

OLD = {
    "util.h": '#pragma once\n#include <string>\n#include "platform.h"\n',
    "platform.h": (
        "#ifdef _WIN32\n#define ON_WINDOWS\n#endif\n"
        "#ifdef ON_WINDOWS\n#include <windows.h>\n#include <future>\n#else\n#include <unistd.h>\n#endif\n"
        "#if defined(__cplusplus) && __cplusplus >= 201103L\n#include <cstdint>\n#else\n#include <stdint.h>\n#endif\n"
    ),
    "graph.h": '#pragma once\n#include <map>\n#include <vector>\n#include "util.h"\n',
    "graph.cc": '#include "graph.h"\n#include <algorithm>\n',
    "util.cc": '#include "util.h"\n#include <math.h>\n',
    "main.cc": '#include <iostream>\n#include "graph.h"\nint main() {}',
    "getopt.c": '#include <math.h>\n#include <stdio.h>\n#include "platform.h"\n',
}
NEW = OLD | {"util.h": OLD["util.h"] + "#include <regex>\n"}


@pytest.fixture(autouse=True)
def _gcc(monkeypatch):
    need("g++")
    monkeypatch.setenv("CXX", "g++")


def config_file(folder, text):
    write(folder, {"config.toml": text})
    return folder / "config.toml"


def compare(folder, old, new, config="cost = true"):
    write(folder / "old", old)
    write(folder / "new", new)
    sides = folder / "old", folder / "new"
    return mapdiff.compare_paths(*sides, build=True, kinds="include", config=config_file(folder, config))


def budget(limit):
    return f'[[rule]]\nname = "budget"\nmax-cost = {limit}\n'


@functools.cache
def lines(path):
    return len(path.read_bytes().splitlines())


def listed_by_gcc(folder):
    sources = [path.name for path in folder.glob("*.c*")]
    words = subprocess.check_output(["gcc", "-M", *sources], cwd=folder, text=True).replace("\\\n", " ")
    rules = ({(folder / Path(word)).resolve() for word in rule.split()[1:]} for rule in words.splitlines())
    return sum(lines(path) for files in rules for path in files)


def test_cost_is_the_lines_of_the_files_that_gcc_lists(tmp_path):
    report = compare(tmp_path, OLD, NEW)
    old, new = listed_by_gcc(tmp_path / "old"), listed_by_gcc(tmp_path / "new")
    assert report.cost[:4] == pytest.approx((new - old, 0, old, new), rel=0.02)
    assert (report.cost.exact, report.cost.sources, report.notes) == (True, 3, ())
    assert report.causes[0].weight == (3, report.cost.added - 3, True)  # Less the line of the include itself.


def test_the_heaviest_include_comes_first(tmp_path):
    old = {"a.cc": '#include "a.h"\n', "b.cc": '#include "a.h"\n', "a.h": "\n", "small.h": "\n", "big.h": "\n" * 9}
    new = old | {"a.h": '#include "small.h"\n', "b.cc": old["b.cc"] + '#include "big.h"\n'}
    assert [(each.target.name, each.weight.lines) for each in compare(tmp_path, old, new).causes] == [
        ("big.h", 9),
        ("small.h", 2),
    ]


def test_a_file_that_only_grows_costs_each_source_that_reads_it(tmp_path):
    old = {"a.cc": '#include "a.h"\n', "b.cc": '#include "a.h"\n', "a.h": "\n"}
    report = compare(tmp_path, old, old | {"a.h": "\n" * 4}, budget(5))
    assert (report.cost.added, report.real_changes, report.fails("rule")) == (6, 0, True)
    assert report.violations[0].location[:2] == ("a.h", None)


def test_a_move_costs_nothing(tmp_path):
    header, source = "int a();\nint b();\n", "int a() { return 1; }\nint b() { return 2; }\n"
    old = {"a.cc": f'#include "a.h"\n{source}', "a.h": header}
    report = compare(tmp_path, old, {"lib/b.cc": f'#include "b.h"\n{source}', "lib/b.h": header})
    assert report.cost[:4] == (0, 0, 5, 5)


GPU = {"a.cc": '#ifdef WITH_GPU\n#include "gpu.h"\n#endif\n', "gpu.h": "\n" * 7}


def test_a_macro_that_nothing_defines_is_off_and_named_until_the_config_sets_it(tmp_path):
    repo = Repo(tmp_path / "repo")
    repo.commit(GPU)
    report = mapdiff.survey(repository=repo.path)
    assert (report.cost.new, report.cuts) == (3, ())
    assert report.notes == ("Taken as undefined, until predefined under [build] sets them: WITH_GPU.",)
    decided = mapdiff.survey(repository=repo.path, config=config_file(tmp_path, '[build]\npredefined = ["WITH_GPU"]'))
    assert (decided.cost.new, decided.notes) == (10, ())


def test_a_macro_that_a_template_may_define_stays_open_and_is_named(tmp_path):
    repo = Repo(tmp_path / "repo")
    repo.commit(GPU | {"config.h.in": "#cmakedefine WITH_GPU\n"})
    report = mapdiff.survey(repository=repo.path)
    assert [(cut.cost, cut.conditions, cut.location.line) for cut in report.cuts] == [(7, ("defined(WITH_GPU)",), 2)]
    assert "100% of the headers' lines are read only under conditions, such as defined(WITH_GPU)." in report.notes[0]


@pytest.mark.parametrize(
    ("edit", "added"),
    [
        # The source had the header only under the option, so a plain build gains it.
        ({"a.cc": GPU["a.cc"] + '#include "b.h"\n', "b.h": '#include "gpu.h"\n'}, 1 + 1 + 7),
        # An include that only the option lets a source read must not slip past a budget.
        ({"gpu.h": GPU["gpu.h"] + '#include "b.h"\n', "b.h": "\n" * 20}, 1 + 20),
        # A definition in an unrelated file changes nothing for the others.
        ({"b.cc": "#define WITH_GPU\n"}, 1),
    ],
)
def test_an_option_hides_no_cost_of_a_change(tmp_path, edit, added):
    assert compare(tmp_path, GPU, GPU | edit).cost.added == added


@pytest.mark.parametrize(("header", "unchecked"), [("mach/mach_time.h", ()), ("some_library.h", ("budget",))])
def test_only_a_header_of_another_platform_may_be_missing_under_an_open_condition(tmp_path, header, unchecked):
    old = {"a.c": "\n", "config.h.in": "#cmakedefine HAVE_IT\n"}
    new = old | {"a.c": f"#ifdef HAVE_IT\n#include <{header}>\n#endif\n"}
    assert compare(tmp_path, old, new, budget(100)).unchecked == unchecked


@pytest.mark.parametrize("own", ["a.h", "a"])
def test_the_own_header_of_a_source_is_the_last_cut_to_be_shown(tmp_path, own):
    repo = Repo(tmp_path / "repo")
    repo.commit({"src/a.cc": f'#include "../{own}"\n#include "b.h"\n', own: "\n" * 9, "src/b.h": "\n"})
    cuts = mapdiff.survey(repository=repo.path).cuts
    assert [(each.target.name, each.own_header) for each in cuts] == [(own, True), ("b.h", False)]
    shown = [line for line in run("--at", "HEAD", cwd=repo.path).stdout.splitlines() if "→" in line]
    assert [f"{own} (its own header)" in line for line in shown] == [False, True]


def test_a_budget_is_not_checked_when_the_change_includes_a_file_that_cannot_be_read(tmp_path):
    old = {"a.cc": "\n", "binary.h": b"\0\1\2\0\0\xff"}
    report = compare(tmp_path, old, old | {"a.cc": '#include "binary.h"\n'}, budget(100))
    assert (report.cost.exact, report.unchecked) == (False, ("budget",))
    assert "the change adds binary.h" in report.warnings[0]


def test_the_compiler_runs_only_for_cost_and_never_from_the_repository(tmp_path, monkeypatch):
    script = f'#!/bin/sh\necho >> {tmp_path}/runs\nexec g++ "$@"\n'
    repo = Repo(tmp_path / "repo")
    repo.commit({"a.cc": "\n", "cxx": script})
    write(tmp_path, {"cxx": script, "repo/a.cc": "#include <vector>\n"})
    checked = ["--config", config_file(tmp_path, budget(100)), "--fail-on", "rule"]
    for folder, options, status, runs in (tmp_path, [], 0, 0), (repo.path, checked, 2, 0), (tmp_path, checked, 1, 1):
        (folder / "cxx").chmod(0o755)
        monkeypatch.setenv("CXX", str(folder / "cxx"))
        (tmp_path / "runs").write_text("")
        done = run("--git", "HEAD", "--build", "--kind", "include", *options, cwd=repo.path)
        assert (done.returncode, len((tmp_path / "runs").read_text())) == (status, runs), done.stderr


@pytest.mark.parametrize("name", ["ops.def", "Ops"])
def test_a_budget_is_checked_when_only_a_file_of_another_name_grows(tmp_path, name):
    old = {"a.cc": f'#include "{name}"\n', name: "OP(a)\n"}
    (violation,) = compare(tmp_path, old, old | {name: "OP(a)\n" * 30}, budget(10)).violations
    assert violation.location.path == name


def test_a_header_of_a_newer_standard_is_weighed_with_that_standard(tmp_path, monkeypatch):
    sides = {"a.cc": ""}, {"a.cc": "#include <ranges>\n"}
    unasked = compare(tmp_path, *sides).cost.added
    monkeypatch.setenv("CXX", "g++ -std=gnu++20")
    assert unasked == compare(tmp_path, *sides).cost.added


def test_only_the_source_that_defines_a_macro_pays_for_what_it_switches_on(tmp_path):
    old = {"x.h": "#ifdef X_IMPLEMENTATION\n#include <map>\n#endif\n", "a.cc": "", "x.cc": '#include "x.h"\n'}
    new = old | {"a.cc": '#include "x.h"\n', "x.cc": '#define X_IMPLEMENTATION\n#include "x.h"\n'}
    weights = {each.text: each.weight for each in compare(tmp_path, old, new).causes}
    assert weights == {"a.cc now includes x.h": (1, 3, True)}
    assert compare(tmp_path, old, new).cost.added > 10_000


def test_new_sources_outside_the_input_break_no_budget(tmp_path):
    old = {"src/a.h": "#include <map>\n", "src/a.cc": '#include "a.h"\n'}
    new = old | {"src/a.h": "#include <map>\nint a;\n"} | {f"tests/t{at}.cc": '#include "a.h"\n' for at in (1, 2)}
    report = compare(tmp_path, old, new, budget(10) + '[build]\ninput = ["src"]')
    assert (report.violations, report.cost.added, report.cost.sources) == ((), 1, 1)


@pytest.mark.parametrize("is_new", [True, False])
def test_a_new_or_deleted_header_weighs_its_own_lines_too(tmp_path, is_new):
    sides = [{"a.cc": "\n", "c.h": ""}, {"a.cc": '#include "b.h"\n', "b.h": '#include "c.h"\n' * 50, "c.h": ""}]
    report = compare(tmp_path, *(sides if is_new else sides[::-1]))
    assert [each.weight.lines for each in report.causes] == [50, 50]
    assert report.cost.added + report.cost.removed == 50


def test_a_copy_of_another_project_comes_last(tmp_path):
    files = {"a.cc": '#include "a.h"\n', "a.h": "int a;\n", "test/gtest-1.11.0/g.h": "#include <map>\n"}
    report = mapdiff.survey(".", repository=write(tmp_path, files | {"test/gtest-1.11.0/g.cc": '#include "g.h"\n'}))
    assert (report.headers[0].header.text, report.cuts[0].source.text) == ("a.h", "a.cc")


def test_a_figure_with_branches_that_no_build_takes_together_is_no_lower_bound(tmp_path):
    text = '#include "config.h"\n#include <missing/lib.h>\n#if A\n#include <map>\n#else\n#include <regex>\n#endif\n'
    old = {"config.h.in": "#cmakedefine A\n", "a.cc": ""}
    cost = compare(tmp_path, old, old | {"a.cc": text}).cost
    assert (cost.exact, cost.may_be_less) == (False, True)


@pytest.mark.parametrize(("edit", "notes"), [("int a;\n", 0), ("#include <map>\n", 1)])
def test_what_was_not_weighed_is_named_only_if_headers_come_or_go(tmp_path, edit, notes):
    old = {"a.cc": "#include <missing/lib.h>\n"}
    assert len(compare(tmp_path, old, {"a.cc": old["a.cc"] + edit}).notes) == notes


@pytest.mark.parametrize(("old", "new"), [("<map>", "<missing/lib.h>"), ("<missing/lib.h>", "<map>")])
def test_a_header_that_was_not_weighed_may_bring_what_seems_to_come_or_go(tmp_path, old, new):
    report = compare(tmp_path, {"a.cc": f"#include {old}\n"}, {"a.cc": f"#include {new}\n"})
    assert report.cost.may_be_less and not any(each.weight.exact for each in report.causes)


def test_the_header_in_has_include_is_no_option(tmp_path):
    files = {"a.cc": '#include "a.h"\n', "a.h": "#if A && __has_include(<version>)\n#include <map>\n#endif\n"}
    assert [each.rpartition(": ")[2] for each in mapdiff.survey(".", repository=write(tmp_path, files)).notes] == ["A."]


def test_sources_outside_the_input_that_the_cost_counts_are_told_of(tmp_path):
    old = {"src/a.h": "", "src/a.cc": '#include "a.h"\n', "tests/t.cc": '#include "a.h"\n'}
    report = compare(tmp_path, old, old | {"src/a.h": "#include <map>\n"}, 'cost = true\n[build]\ninput = ["src"]')
    assert (report.reach[0].sources, report.cost.sources) == ((1, 0), 2)
    assert report.notes == ("The cost also counts 1 source outside the report, for reading headers inside it.",)


def test_an_edit_to_a_test_outside_the_input_breaks_no_budget(tmp_path):
    old = {"src/a.h": "", "tests/help.h": '#include "../src/a.h"\n', "tests/t.cc": '#include "help.h"\n'}
    old["src/a.cc"] = '#include "a.h"\n'
    new = old | {"src/a.h": "int a;\n", "tests/help.h": old["tests/help.h"] + "#include <map>\n"}
    report = compare(tmp_path, old, new, budget(10) + '[build]\ninput = ["src"]')
    assert (report.violations, report.cost.added) == ((), 1)


MISSING = "#include <missing/lib.h>\n"


@pytest.mark.parametrize(
    ("old", "edit", "may_be_less"),
    [
        ({"a.cc": ""}, {"a.cc": MISSING + "#include <map>\n"}, False),
        # The missing header may bring what seems to go, though the source reads more in all.
        ({"a.cc": "#include <cstddef>\n"}, {"a.cc": MISSING + "#include <cctype>\n" + "\n" * 9000}, True),
        # It may define the macro.
        ({"a.cc": ""}, {"a.cc": MISSING + "#ifndef HAS_MAP\n#include <map>\n#endif\n"}, True),
        # A header that grows may not be read at all.
        (GPU | {"config.h.in": "#cmakedefine WITH_GPU\n", "b.cc": MISSING}, {"gpu.h": "\n" * 20}, True),
    ],
)
def test_only_a_lower_bound_is_given_as_one(tmp_path, old, edit, may_be_less):
    cost = compare(tmp_path, old, old | edit).cost
    assert (cost.exact, cost.may_be_less) == (False, may_be_less)
