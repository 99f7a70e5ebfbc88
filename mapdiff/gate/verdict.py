"""Runs a comparison under its config, and says whether it passes."""

import contextlib
from collections.abc import Sequence
from typing import NamedTuple

from mapdiff.age import OLD
from mapdiff.config import FILE_NAME, Request, overridden
from mapdiff.config_file import Config
from mapdiff.errors import MapdiffError
from mapdiff.gate.excuses import describe_edit, with_excuses
from mapdiff.gate.subjects import Case, Subject, why_never_met
from mapdiff.inputs.revision import some
from mapdiff.options import Rule
from mapdiff.report import Report
from mapdiff.report.basics import plural


class Outcome(NamedTuple):
    """A report, with what decides the exit status."""

    report: Report
    fail_on: Sequence[str] = ()
    is_undecided: bool = False
    """`fail_on` covers something that could not be looked for. A warning in the report says what."""
    config_edit: str = ""
    """A sentence, where the change edits the config and no warning says so."""


def _settings(file: Config, subject: Subject, request: Request) -> Config:
    """The file with the request laid over it, and without the values of `fail-on` that do not apply to the subject."""
    options, fail_on, path = overridden(file, request)
    fail_on = [value for value in fail_on if not why_never_met(subject, value)]
    return Config(options._replace(check_docs=options.check_docs or "stale" in fail_on), fail_on, path)


def _lack_of_rules(used: Config) -> str:
    """A sentence for a gate on rules that has none, and so would pass everything."""
    if "rule" not in used.fail_on or used.options.rules:
        return ""
    if used.path:
        return f"fail-on is rule, but {used.path} has no [[rule]]"
    return f"fail-on is rule, but there is no {FILE_NAME} in the working folder or at the top of the repository"


def _why_breaking_is_open(report: Report) -> str:
    """A sentence, where no change is known to break others' code, and yet one may."""
    if any(each.breaking for each in report.changes):
        return ""
    if not report.has_declarations:
        return "fail-on breaking needs declarations, and there are no pages or XML here; use --build or --doxyfile"
    if report.omits_declarations:
        return "fail-on breaking needs declarations, which the chosen kinds leave out; add the kind declaration"
    if unjudged := [each.text for each in report.changes if each.breaking is None]:
        return f"fail-on breaking cannot tell whether this breaks others' code: {some(unjudged)}"
    return ""


def _not_looked_for(report: Report, used: Config) -> str:
    """A sentence, where the run must not pass because `fail-on` covers something that could not be looked for."""
    fail_on = used.fail_on
    if report.left_out and (values := sorted({"added", "change", "breaking"}.intersection(fail_on))):
        return f"fail-on {values[0]} also covers {' and '.join(report.left_out)}, which could not be compared"
    if report.unchecked and "rule" in fail_on and not report.meets("rule"):
        return f"fail-on rule covers {plural(len(report.unchecked), 'rule')} that could not be checked"
    if "stale" in fail_on and report.docs and not report.meets("stale"):
        sites = [each.path for each in report.docs.sites if not each.checked]
        if sites or not report.docs.checked:
            place = f" in {some(sites)}" if report.docs.checked else ""
            advice = "if their sources lie elsewhere, give --sources OLD NEW"
            return f"fail-on stale found no docs that it could check{place}; {advice}"
    return _why_breaking_is_open(report) if "breaking" in fail_on else ""


def _marked_if_edited(rules: Sequence[Rule], case: Case) -> Sequence[Rule]:
    """Sets `is_edited`, which tells a rule renamed with its folder from a folder renamed into a rule."""
    with contextlib.suppress(MapdiffError):  # `judge` warns of it.
        if rules and ((edit := case.edit()) or case.is_tracked):
            return [rule._replace(is_edited=edit is not None and rule not in edit[OLD].options.rules) for rule in rules]
    return rules


def judge(case: Case, subject: Subject, request: Request) -> Outcome:
    """Compares under the config that counts, and adds what could not be decided and what a config edit excuses."""
    used = _settings(case.file, subject, request)
    # A change that deletes the last rule is still compared, so that the report names what that excuses.
    if (no_rules := _lack_of_rules(used)) and not ((edit := case.edit()) and edit[OLD].options.rules):
        raise MapdiffError(no_rules)
    report = case.compare(used.options._replace(rules=_marked_if_edited(used.options.rules, case)))
    if used.options.kinds and "declaration" not in used.options.kinds:
        report = report._replace(omits_declarations=True)
    if reason := no_rules or _not_looked_for(report, used):
        report = report._replace(warnings=(*report.warnings, reason))
    warnings, config_edit = report.warnings, ""
    try:
        old, new = (_settings(file, subject, request) for file in case.edit() or (case.file, case.file))
        if not old.means_the_same_as(new):
            report = with_excuses(report, case, old, new, used)
            config_edit = describe_edit(old, new) if report.warnings == warnings else ""
    except MapdiffError as error:
        warning = f"the config may differ between the sides, and what that excuses could not be checked: {error}"
        report = report._replace(warnings=(warning, *warnings))
    return Outcome(report, used.fail_on, bool(reason), config_edit)
