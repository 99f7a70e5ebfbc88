"""Runs a comparison under its config, and says whether it passes.

Only a second comparison tells what an edited config excuses, and which violations a merge merely brings along.
"""

import contextlib
from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Sequence
from itertools import pairwise
from operator import attrgetter
from typing import NamedTuple

from mapdiff.age import OLD
from mapdiff.config import FILE_NAME, Request, overridden
from mapdiff.config_file import Config
from mapdiff.errors import MapdiffError
from mapdiff.gate.subjects import Subject, why_never_met
from mapdiff.grouping import collect
from mapdiff.inputs.revision import some
from mapdiff.options import Options, Rule
from mapdiff.report import Report
from mapdiff.report.basics import plural
from mapdiff.report.changes import Cause, Finding
from mapdiff.report.impact import Violation

ConfigEdit = tuple[Config, Config]
"""The config file of the old and of the new side. A side without one has the default Config."""


class Case(NamedTuple):
    """A subject that is ready to be compared."""

    compare: Callable[[Options], Report]
    file: Config
    """The config file that counts, as it was read."""
    edit: Callable[[], ConfigEdit | None] = lambda: None
    """None where the config belongs to neither side, or both share the one file. Raises if a side's cannot be read."""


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
        if rules and (edit := case.edit()):
            return [rule._replace(is_edited=rule not in edit[OLD].options.rules) for rule in rules]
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
            report = _with_excuses(report, case, old, new, used)
            config_edit = _describe_edit(old, new) if report.warnings == warnings else ""
    except MapdiffError as error:
        warning = f"the config may differ between the sides, and what that excuses could not be checked: {error}"
        report = report._replace(warnings=(warning, *warnings))
    return Outcome(report, used.fail_on, bool(reason), config_edit)


def only_for_rules(options: Options, *, sources: bool) -> Options:
    """Without the work that no violation depends on."""
    kinds, cost = ("include",) if sources else options.kinds, any(rule.max_cost for rule in options.rules)
    return options._replace(kinds=kinds, cost=cost, drawings=False, is_for_html=False, why=None, check_docs=False)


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


def _describe_edit(old: Config, new: Config) -> str:
    if not new.path:
        return f"this change also deletes {old.path}"
    if old.path == new.path:
        return f"this change also edits {new.path}"
    return f"this change also adds {new.path}" + (f" in place of {old.path}" if old.path else "")


def _violations_as_in(report: Report, other: Report) -> list[Violation]:
    """Those of another report on the same change, each with its cause's index in this one, if that has the cause."""
    identity = attrgetter("change", "relation", "source", "target")
    indexes = {identity(cause): at for at, cause in enumerate(report.causes)}
    own = {at: indexes.get(identity(cause)) for at, cause in enumerate(other.causes)}
    return [each if each.cause is None else each._replace(cause=own[each.cause]) for each in other.violations]


def _severities(case: Case, config: Config, used: Config, report: Report) -> dict[Violation, int]:
    """The violations under a config: 1 for a warning, 2 for an error, and 3 for an error that fails the run."""
    found: Sequence[Violation] = report.violations
    if not config.means_the_same_as(used):
        options = only_for_rules(config.options, sources=report.from_sources)
        found = _violations_as_in(report, case.compare(options)) if options.rules else ()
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


def _with_excuses(report: Report, case: Case, old: Config, new: Config, used: Config) -> Report:
    """Adds what the edit excuses to a report that was made under `used`, which may be neither `old` nor `new`."""
    before, *others = (_severities(case, each, used, report) for each in (old, new, used))
    # A rule's name may have changed, so violations are known by their marks.
    kept = collect((mark, severity) for found in others for each, severity in found.items() for mark in _marks(each))
    excused = tuple(each for each in before if all(before[each] > max(kept.get(mark, [0])) for mark in _marks(each)))
    edit = _describe_edit(old, new)
    warnings = [f"{edit}, which excuses a violation: {each.text}" for each in excused]
    warnings += [f"{edit}, without which {each}" for each in _escaped_failures(case, old, used, report)]
    return report._replace(excused=excused, warnings=(*warnings, *report.warnings))
