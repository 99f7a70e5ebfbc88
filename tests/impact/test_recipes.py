"""The rules in the manual do what it says: each lets one include pass, and refuses another."""

import tomllib

import pytest

import mapdiff
from tests.graphs import project
from tests.support import code_blocks, write

OLD = """app/main.c: app/app.h net/socket.h core/a.h; io/log.h: core/a.h; net/socket.h: net/detail/poll.h;
    net/tls.h:; core/a.c: core/a.h; core/b.c: core/b.h core/a.h; plugins/csv/csv.c:; plugins/csv/csv.h:;
    plugins/xml/xml.h:; plugins/api.h:; libs/mail/src/mail.c: libs/user/user.h; libs/mail/mail.h:; libs/user/user.c:"""
EDITS = {
    "layers": ("io/log.h: net/tls.h", "net/tls.h: app/app.h"),
    "no new cycles": ("core/b.h: core/a.h", "core/a.c: core/b.h"),
    "net's details are private": ("net/tls.h: net/detail/poll.h", "app/app.h: net/detail/poll.h"),
    "plugins are independent": (
        "plugins/csv/csv.c: plugins/csv/csv.h plugins/api.h",
        "plugins/csv/csv.c: plugins/xml/xml.h",
    ),
    "core needs little": ("core/b.h: core/a.h <vector>", "core/b.h: <map>"),
    "budget": ("io/log.h: net/tls.h", "core/a.h: net/tls.h"),
    "no cycles of libraries": ("app/app.h: libs/mail/mail.h", "libs/user/user.c: libs/mail/mail.h"),
}
RECIPES = {tomllib.loads(block)["rule"][0]["name"]: block for block in code_blocks("docs/rules.md", "toml")}


def sources(edit=""):
    old, more = project(OLD), project(edit)
    includes = {file: old[file] + more.get(file, []) for file in old}
    lines = {file: [each if each[0] == "<" else f'"{each}"' for each in own] for file, own in includes.items()}
    return {file: "".join(f"#include {each}\n" for each in own) + "int x;\n" * 20 for file, own in lines.items()}


@pytest.mark.parametrize("name", RECIPES)
def test_recipe(name, tmp_path):
    config, old = write(tmp_path, {"c.toml": RECIPES[name]}) / "c.toml", write(tmp_path / "old", sources())
    for count, edit in enumerate(EDITS[name]):
        new = write(tmp_path / f"new{count}", sources(edit))
        report = mapdiff.compare_paths(old, new, build=True, kinds="include", config=config)
        assert (len(report.violations), report.fails("rule"), report.warnings) == (count, bool(count), ())
