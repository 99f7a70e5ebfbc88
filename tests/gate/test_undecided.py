"""A gate does not pass what it could not tell."""

import pytest

from mapdiff import config_file, gate, output
from mapdiff.config import Request
from mapdiff.config_file import Config
from mapdiff.errors import MapdiffError
from mapdiff.gate.verdict import Case, judge
from mapdiff.report import DocsCheck, Report, SiteVerdict
from mapdiff.report.changes import Finding, Place

COMMITS = gate.Commits("A..B")


def with_changes(*breaking):
    place = Place("a.h", "a.h", None, None, None)
    findings = (
        Finding("altered", f"change {number}", (), place, breaking=each) for number, each in enumerate(breaking)
    )
    return Report(findings=tuple(findings), from_sources=True)


def judged(report, **request):
    outcome = judge(Case(lambda _: report, Config()), COMMITS, Request(**request))
    return output.status(outcome), " ".join(outcome.report.warnings)


@pytest.mark.parametrize(("breaking", "status"), [((), 0), ((False,), 0), ((False, None), 2), ((None, True), 1)])
def test_a_change_that_may_break_does_not_pass(breaking, status):
    found, warnings = judged(with_changes(*breaking), fail_on=["breaking"])
    assert (found, "cannot tell whether this breaks others' code: change 1" in warnings) == (status, status == 2)
    assert with_changes(*breaking).fails("breaking") == bool(status)


def test_python_does_not_pass_maps_alone_as_breaking_nothing():
    with pytest.raises(MapdiffError, match="needs pages, XML or sources"):
        Report(same=3).fails("breaking")


@pytest.mark.parametrize(
    ("report", "kinds", "status"),
    [
        (Report(same=3), None, 2),
        (Report(shows_declarations=True), None, 0),
        (with_changes(), ["include"], 2),
        (with_changes(), ["include", "declaration"], 0),
    ],
)
def test_breaking_needs_declarations(report, kinds, status):
    found, warnings = judged(report, fail_on=["breaking"], kinds=kinds)
    assert (found, "needs declarations" in warnings) == (status, bool(status))


def test_a_change_that_narrows_public_is_told_what_that_excuses():
    old, new = (config_file.parse(f'public = ["{each}/*"]'.encode(), "c.toml") for each in ("include", "api"))
    case = Case(lambda options: with_changes(False, "include/*" in options.public), new, lambda: (old, new))
    outcome = judge(case, COMMITS, Request(fail_on=["breaking"]))
    assert outcome.report.warnings == (
        "this change also edits c.toml, without which fail-on breaking would be met by: change 1",
    )


def test_public_must_name_something():
    with pytest.raises(MapdiffError, match="nothing would be public"):
        config_file.parse(b'public = ["!tests/*"]')


@pytest.mark.parametrize(("checked", "status"), [(0, 2), (1, 0)])
def test_stale_needs_something_to_check(checked, status):
    found, warnings = judged(Report(docs=DocsCheck((), (), checked)), fail_on=["stale"])
    assert (found, "--sources" in warnings) == (status, bool(status))


def test_stale_needs_something_to_check_in_each_site():
    sites = SiteVerdict("api/", 0, 1, 0), SiteVerdict("other/", 0, 0, 0)
    found, warnings = judged(Report(docs=DocsCheck((), (), 1, 0, sites)), fail_on=["stale"])
    assert (found, "in other/;" in warnings) == (2, True)


def test_warning_needs_a_build():
    with pytest.raises(MapdiffError, match="--doxyfile"):
        gate.run(COMMITS, Request(fail_on=["warning"]))
    with pytest.raises(MapdiffError, match="doxyfile="):
        Report().fails("warning")
