"""Runs a comparison under its config, and again under the old config where the change edits that."""

from collections.abc import Callable, Collection, Iterator, Sequence
from typing import NamedTuple

from mapdiff import config
from mapdiff.config import Request
from mapdiff.config_file import Config
from mapdiff.errors import MapdiffError
from mapdiff.gate import violations
from mapdiff.gate.subjects import Subject, is_sources, why_never_met
from mapdiff.inputs.revision import some
from mapdiff.options import Options
from mapdiff.report import Report
from mapdiff.report.basics import plural
from mapdiff.report.impact import Violation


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


def _excused(case: Case, subject: Subject, edit: ConfigEdit, used: Config, report: Report) -> tuple[Violation, ...]:
    """The violations that count for less under the new config than under the old."""

    def judged(settled: Config) -> violations.Judged:
        if _meaning(settled) == _meaning(used):
            return violations.Judged(report.violations, used.fail_on)
        options = violations.only_for_rules(settled.options, sources=is_sources(subject))
        return violations.Judged(case.compare(options).violations if options.rules else (), settled.fail_on)

    # The config on disk may be that of neither side. What it reports anyway is not excused.
    return violations.weakened(judged(edit.old), judged(edit.new), judged(used))


def _escaped_failures(case: Case, old: Config, used: Config, report: Report) -> Iterator[str]:
    """For a run that passes, each `fail-on` but `rule` that the old config would have met, as after a new `ignore`."""
    values = [value for value in old.fail_on if value not in ("rule", "never")]
    if not values or any(map(report.fails, used.fail_on)) or _meaning(old) == _meaning(used):
        return
    before = case.compare(old.options)
    for value in filter(before.fails, values):
        changes = [each.text for each in before.changes if value in ("change", each.change)]
        yield f"fail-on {value} would be met" + (f" by: {some(changes)}" if changes else "")


def _sentence(edit: ConfigEdit) -> str:
    verb = "deletes" if not edit.new.path else "adds" if edit.old.path != edit.new.path else "edits"
    return f"this change also {verb} {edit.new.path or edit.old.path}"


def _with_config_edit(case: Case, subject: Subject, request: Request, used: Config, report: Report) -> Outcome:
    try:
        files = case.edit()
        edit = files and ConfigEdit(*(_settled(file, subject, request) for file in files))
        if not edit or _meaning(edit.old) == _meaning(edit.new):
            return Outcome(report, used.fail_on)
        sentence, excused = _sentence(edit), _excused(case, subject, edit, used, report)
        warnings = [f"{sentence}, which excuses a violation: {each.text}" for each in excused]
        warnings += [f"{sentence}, without which {each}" for each in _escaped_failures(case, edit.old, used, report)]
    except MapdiffError as error:
        sentence, excused = "", ()
        warnings = [f"this change also edits the config, and what that excuses could not be checked: {error}"]
    report = report._replace(excused=excused, warnings=(*warnings, *report.warnings))
    return Outcome(report, used.fail_on, "" if warnings else sentence)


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
