"""What only a second comparison tells: which violations a merge brings along, and what an edited config excuses."""

from collections import Counter
from collections.abc import Hashable, Iterable
from itertools import pairwise

from mapdiff.config_file import Config
from mapdiff.gate.subjects import Case
from mapdiff.grouping import collect
from mapdiff.inputs.revision import some
from mapdiff.options import Options
from mapdiff.report import Report
from mapdiff.report.basics import plural
from mapdiff.report.changes import Cause, Finding
from mapdiff.report.impact import Violation


def only_for_rules(options: Options, *, sources: bool) -> Options:
    """Without the work that no violation depends on."""
    kinds = ("include",) if sources else options.kinds
    return options._replace(kinds=kinds, drawings=False, picture_bytes=0, why=None, check_docs=False)


def _marks(violation: Violation) -> set[Hashable]:
    """Two violations that share one of these are the same offence, although their chains may differ."""
    files = [each.text for each in violation.path]
    if not files:  # A budget is broken by the change as a whole.
        return {violation.rule}
    if violation.cycle:
        return {frozenset(files), (violation.cycle, violation.location)}
    return {(files[0], files[-1]), (violation.location, violation.path[-1].name)}


def _steps(violation: Violation) -> list[Hashable]:
    """The steps round a cycle. The first is the new one that closed it."""
    files = [each.text for each in violation.path] if violation.cycle else []
    return [("step", *pair) for pair in pairwise(files + files[:1])]


def without_inherited(report: Report, against_parent: Iterable[Violation], parent: str) -> Report:
    """Keeps the violations that are new against this parent too. The others count as old ones."""
    # Where each parent adds a part of a cycle, each comparison blames another include and may go another way round.
    new = {(each.rule, mark) for each in against_parent for mark in (*_marks(each), *_steps(each)[:1])}
    kept = tuple(
        each for each in report.violations if any((each.rule, mark) in new for mark in (*_marks(each), *_steps(each)))
    )
    inherited = Counter(each.rule for each in report.violations) - Counter(each.rule for each in kept)
    if not inherited:
        return report
    debts = tuple(
        debt if debt.remaining is None else debt._replace(remaining=debt.remaining + inherited[debt.rule])
        for debt in report.debts
    )
    note = f"not counted as new: {plural(inherited.total(), 'violation')} that {parent[:12]} has already"
    return report._replace(violations=kept, debts=debts, notes=(*report.notes, note))


def describe_edit(old: Config, new: Config) -> str:
    if not new.path:
        return f"this change also deletes {old.path}"
    if old.path == new.path:
        return f"this change also edits {new.path}"
    return f"this change also adds {new.path}" + (f" in place of {old.path}" if old.path else "")


def _weighed(case: Case, config: Config, used: Config, report: Report) -> dict[Violation, int]:
    """The violations under a config: 1 for a warning, 2 for an error, and 3 for an error that fails the run."""
    found, options = report.violations, only_for_rules(config.options, sources=report.from_sources)
    if not config.means_the_same_as(used):
        found = case.compare(options).violations if options.rules else ()
    return {each: 1 if each.level == "warning" else 3 if "rule" in config.fail_on else 2 for each in found}


def _meets(change: Cause | Finding, fail_on: str) -> bool:
    return change.breaking is not False if fail_on == "breaking" else fail_on in ("change", change.change)


def _escaped_failures(case: Case, old: Config, used: Config, report: Report) -> list[str]:
    """For a run that passes, each `fail-on` but `rule` that the old config would have met, as after a new `ignore`."""
    values = [value for value in old.fail_on if value not in ("rule", "never")]
    if not values or any(report.meets(value) for value in used.fail_on) or old.means_the_same_as(used):
        return []
    before, escaped = case.compare(old.options), []
    for value in filter(before.meets, values):
        changes = [each.text for each in before.changes if _meets(each, value)]
        escaped.append(f"fail-on {value} would be met" + (f" by: {some(changes)}" if changes else ""))
    return escaped


def with_excuses(report: Report, case: Case, old: Config, new: Config, used: Config) -> Report:
    """Adds what the edit excuses to a report that was made under `used`, which may be neither `old` nor `new`."""
    before, *others = (_weighed(case, each, used, report) for each in (old, new, used))
    # A rule's name may have changed, so violations are known by their marks.
    kept = collect((mark, weight) for found in others for each, weight in found.items() for mark in _marks(each))
    excused = tuple(each for each in before if all(before[each] > max(kept.get(mark, [0])) for mark in _marks(each)))
    edit = describe_edit(old, new)
    warnings = [f"{edit}, which excuses a violation: {each.text}" for each in excused]
    warnings += [f"{edit}, without which {each}" for each in _escaped_failures(case, old, used, report)]
    return report._replace(excused=excused, warnings=(*warnings, *report.warnings))
