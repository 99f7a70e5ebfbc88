"""Runs a comparison under its config, and again under the old config where the change edits that."""

from collections.abc import Callable, Collection, Sequence
from typing import NamedTuple

from mapdiff import config
from mapdiff.config import Request
from mapdiff.config_file import Config
from mapdiff.errors import MapdiffError
from mapdiff.gate import violations
from mapdiff.gate.subjects import Subject, is_sources, why_never_met
from mapdiff.options import Options
from mapdiff.report import Report
from mapdiff.report.basics import plural


class ConfigEdit(NamedTuple):
    """The config file of each side. A side without one has the default Config."""

    old: Config
    new: Config


class Case(NamedTuple):
    """A subject, made ready to be compared."""

    compare: Callable[[Options], Report]
    file: Config
    """The config file that counts, as it was read."""
    edit: Callable[[], ConfigEdit | None] = lambda: None
    """None where the sides are known to have the same config. Raises if a side's cannot be read."""


class Outcome(NamedTuple):
    report: Report
    fail_on: Sequence[str]
    config_edit: str = ""
    """A sentence, where the change edits the config and excuses no violation by that."""


def _settled(file: Config, subject: Subject, request: Request) -> Config:
    """One config serves docs and sources, so its values of `fail-on` count only where they apply."""
    options, fail_on, path = config.overridden(file, request)
    fail_on = [value for value in fail_on if not why_never_met(subject, value)]
    return Config(options._replace(check_docs=options.check_docs or "stale" in fail_on), fail_on, path)


def _meaning(settled: Config) -> Config:
    return settled._replace(path=None)


def _excused(case: Case, subject: Subject, edit: ConfigEdit, used: Config, report: Report) -> Report:
    """The report with each violation that counts for less under the new config than under the old."""

    def judged(settled: Config) -> violations.Judged:
        if _meaning(settled) == _meaning(used):
            return violations.Judged(report.violations, used.fail_on)
        options = violations.only_for_rules(settled.options, sources=is_sources(subject))
        return violations.Judged(case.compare(options).violations if options.rules else (), settled.fail_on)

    # The config on disk may be that of neither side. What it reports anyway is not excused.
    excused = violations.weakened(judged(edit.old), judged(edit.new), judged(used))
    sentences = (f"{_sentence(edit)}, which excuses a violation: {each.text}" for each in excused)
    return report._replace(excused=excused, warnings=(*sentences, *report.warnings))


def _sentence(edit: ConfigEdit) -> str:
    verb = "deletes" if not edit.new.path else "adds" if edit.old.path != edit.new.path else "edits"
    return f"this change also {verb} {edit.new.path or edit.old.path}"


def _with_config_edit(case: Case, subject: Subject, request: Request, used: Config, report: Report) -> Outcome:
    try:
        if files := case.edit():
            edit = ConfigEdit(*(_settled(file, subject, request) for file in files))
            if _meaning(edit.old) != _meaning(edit.new):
                report = _excused(case, subject, edit, used, report)
                return Outcome(report, used.fail_on, "" if report.excused else _sentence(edit))
    except MapdiffError as error:
        warning = f"this change also edits the config, and what that excuses could not be checked: {error}"
        report = report._replace(warnings=(warning, *report.warnings))
    return Outcome(report, used.fail_on)


def undecided(report: Report, fail_on: Collection[str]) -> str:
    """A sentence, where the run must not pass because `fail_on` covers something that could not be looked for."""
    if report.left_out and (values := sorted({"added", "change"}.intersection(fail_on))):
        return f"fail-on {values[0]} also covers {' and '.join(report.left_out)}, which could not be compared"
    if report.unchecked and "rule" in fail_on and not report.fails("rule"):
        return f"fail-on rule covers {plural(len(report.unchecked), 'rule')} that could not be checked"
    return ""


def judge(case: Case, subject: Subject, request: Request) -> Outcome:
    used = _settled(case.file, subject, request)
    config.check_has_rules(used)
    report = case.compare(used.options)
    if reason := undecided(report, used.fail_on):
        report = report._replace(warnings=(*report.warnings, reason))
    return _with_config_edit(case, subject, request, used, report)
