"""Finds what a change gets past the gate by editing the config, with a second comparison under the old config."""

from mapdiff.config_file import Config
from mapdiff.gate import violations
from mapdiff.gate.subjects import Case
from mapdiff.gate.violations import Judged
from mapdiff.inputs.revision import some
from mapdiff.report import Report
from mapdiff.report.changes import Cause, Finding


def describe_edit(old: Config, new: Config) -> str:
    if not new.path:
        return f"this change also deletes {old.path}"
    if old.path == new.path:
        return f"this change also edits {new.path}"
    return f"this change also adds {new.path}" + (f" in place of {old.path}" if old.path else "")


def _judged(case: Case, config: Config, used: Config, report: Report) -> Judged:
    if config.means_the_same_as(used):
        return Judged(report.violations, used.fail_on)
    options = violations.only_for_rules(config.options, sources=report.from_sources)
    return Judged(case.compare(options).violations if options.rules else (), config.fail_on)


def _meets(change: Cause | Finding, fail_on: str) -> bool:
    return change.breaking is not False if fail_on == "breaking" else fail_on in ("change", change.change)


def _escaped_failures(case: Case, old: Config, used: Config, report: Report) -> list[str]:
    """For a run that passes, each `fail-on` but `rule` that the old config would have met, as after a new `ignore`."""
    values = [value for value in old.fail_on if value not in ("rule", "never")]
    if not values or any(map(report.fails, used.fail_on)) or old.means_the_same_as(used):
        return []
    before, escaped = case.compare(old.options), []
    for value in filter(before.fails, values):
        changes = [each.text for each in before.changes if _meets(each, value)]
        escaped.append(f"fail-on {value} would be met" + (f" by: {some(changes)}" if changes else ""))
    return escaped


def with_excuses(report: Report, case: Case, old: Config, new: Config, used: Config) -> Report:
    """Adds what the edit excuses to a report that was made under `used`, which may be neither `old` nor `new`."""
    excused = violations.weakened(*(_judged(case, each, used, report) for each in (old, new, used)))
    edit = describe_edit(old, new)
    warnings = [f"{edit}, which excuses a violation: {each.text}" for each in excused]
    warnings += [f"{edit}, without which {each}" for each in _escaped_failures(case, old, used, report)]
    return report._replace(excused=excused, warnings=(*warnings, *report.warnings))
