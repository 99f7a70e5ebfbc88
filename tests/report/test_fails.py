"""`Report.fails` passes just what the command passes."""

import pytest

import mapdiff
from mapdiff import config_file, gate, output
from mapdiff.config import Request
from mapdiff.gate.verdict import Case, judge
from mapdiff.report import DocsCheck, SiteVerdict
from mapdiff.report.maps import MapDiff
from tests.reports import cause, report, violation
from tests.support import run, write

CONFIG = config_file.parse(b'[[rule]]\nname = "light"\ncycles = "files"')
CLEAN = report(shows_declarations=True, built_docs=True, docs=DocsCheck((), (), 1))
FAILING = {
    "": {},
    "added change": {"causes": (cause("a.h", "b.h", breaking=False),)},
    "added change breaking": {"left_out": ("some pages",)},
    "added change breaking rule stale warning": {"maps": (MapDiff("a.map", None, "error", error="cut off"),)},
    "rule": {"unchecked": ("light",)},
    "rule change": {"violations": (violation("a.h", "b.h"),), "causes": (cause("a", "b", "removed", breaking=False),)},
    "stale": {"docs": DocsCheck((), (), 1, 0, (SiteVerdict("api/", 0, 1, 0), SiteVerdict("other/", 0, 0, 0)))},
}


@pytest.mark.parametrize("failing", FAILING)
def test_python_and_the_command_fail_alike(failing):
    found = CLEAN._replace(**FAILING[failing])
    for value in "added", "change", "breaking", "rule", "stale", "warning":
        commits = gate.Commits("A..B", doxyfile="Doxyfile" if value == "warning" else None)
        status = output.status(judge(Case(lambda _: found, CONFIG), commits, Request(fail_on=[value])))
        assert found.fails(value) == bool(status) == (value in failing), value
    assert not found.fails("never")


@pytest.mark.parametrize(("kinds", "status"), [(["include"], 2), (["include", "declaration"], 0), ([], 0)])
def test_breaking_does_not_pass_where_the_kinds_leave_declarations_out(tmp_path, kinds, status):
    write(tmp_path, {"old/a.h": "int f();", "new/a.h": "int f();\nint g();", "c.toml": f"kind = {kinds}"})
    old, new, config = tmp_path / "old", tmp_path / "new", tmp_path / "c.toml"
    assert run(old, new, "--build", "--config", config, "--fail-on", "breaking").returncode == status
    for chosen in {"kinds": kinds}, {"config": config}:
        found = mapdiff.compare_paths(old, new, build=True, **chosen)
        assert (found.fails("breaking"), found.fails("rule")) == (bool(status), False)
