"""Cost from real files, with the real compiler."""

import functools
import subprocess
from pathlib import Path

import pytest

from mapdiff.cpp.sources import Sources
from mapdiff.impact.cost.weigh import weigh_change, weigh_revision
from mapdiff.inputs.sources import open_source_folders
from mapdiff.options import BuildSettings, Options
from tests.support import need, write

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


def graphs(folder, old, new, **settings):
    write(folder / "old", old)
    write(folder / "new", new)
    with open_source_folders(str(folder / "old"), str(folder / "new"), Options()) as pair:
        return Sources(pair, BuildSettings(**settings)).graphs


@functools.cache
def lines(path):
    return len(path.read_bytes().splitlines())


def listed_by_gcc(folder):
    sources = [path.name for path in folder.glob("*.c*")]
    words = subprocess.check_output(["gcc", "-M", *sources], cwd=folder, text=True).replace("\\\n", " ")
    rules = ({(folder / Path(word)).resolve() for word in rule.split()[1:]} for rule in words.splitlines())
    return sum(lines(path) for files in rules for path in files)


def test_cost_is_the_lines_of_the_files_that_gcc_lists(tmp_path):
    weighed = weigh_change(*graphs(tmp_path, OLD, NEW), [], Options(), [])
    old, new = listed_by_gcc(tmp_path / "old"), listed_by_gcc(tmp_path / "new")
    assert weighed.cost[:4] == pytest.approx((new - old, 0, old, new), rel=0.02)
    assert (weighed.cost.exact, weighed.cost.sources, weighed.notes) == (True, 3, [])


def test_an_open_condition_counts_and_is_named_until_the_config_decides_it(tmp_path):
    files = {"a.cc": '#ifdef WITH_GPU\n#include "gpu.h"\n#endif\n', "gpu.h": "\n" * 7}
    weighed = weigh_revision(graphs(tmp_path, files, files)[1], Options(), [])
    assert [(cut.cost, cut.conditions, cut.location.line) for cut in weighed.cuts] == [(7, ("defined(WITH_GPU)",), 2)]
    assert weighed.notes[0].startswith(
        "100% of the headers' lines are read only under conditions, such as defined(WITH"
    )
    edited = files | {"a.cc": files["a.cc"] + '#include "b.h"\n', "b.h": "\n"}
    assert weigh_change(*graphs(tmp_path / "edit", files, edited), [], Options(), []).notes == []
    decided = weigh_revision(graphs(tmp_path, files, files, undefined=("WITH_GPU",))[1], Options(), [])
    assert (decided.cost.new, decided.cuts, decided.notes) == (3, [], [])
