"""Checks the rules of the config file, and turns what the checks find into violations and warnings."""

from collections.abc import Sequence
from typing import NamedTuple

from mapdiff.errors import MapdiffError
from mapdiff.impact import sentences
from mapdiff.impact.graph import Breach, Caveat
from mapdiff.impact.rules.as_seen import across_renames, without_allowed
from mapdiff.impact.rules.ban_check import BanCheck
from mapdiff.impact.rules.cycle_check import CycleCheck
from mapdiff.impact.rules.idle import emptied_patterns, idle_parts
from mapdiff.impact.rules.unseen import doubts_about, includes_in_doubt, told_apart
from mapdiff.impact.search.revisions import Direction, Edge, SearchGraph
from mapdiff.options import Rule
from mapdiff.report.basics import Location
from mapdiff.report.impact import Debt, Violation, if_clause

_INCOMPLETE = "{} was checked on incomplete evidence, so it may miss a violation or take an old one for new"


class Verdict(NamedTuple):
    """What the check of one rule found."""

    debt: Debt
    violations: Sequence[Violation] = ()
    fixed: Sequence[Violation] = ()
    warnings: Sequence[Caveat] = ()
    includes: Sequence[Edge] = ()
    """The includes that are to blame for its new and its old violations."""
    is_unchecked: bool = False
    """It would fail a run, and what it could not see may break it."""


def verdict_on_change(rule: Rule, forwards: Direction, backwards: Direction) -> Verdict:
    """Checks a rule, which only what the old revision lacked can break. A budget is checked with the cost."""
    if rule.max_cost:
        return Verdict(Debt(rule.name, 0))
    if not (forwards.before.has_evidence() and forwards.after.has_evidence()):
        raise MapdiffError(sentences.no_evidence(rule))
    check, (old, new) = _check(rule), across_renames(forwards.before, forwards.after, rule)
    seen = _as_the_rule_sees(rule, forwards)
    found = check.compare(seen)
    violations = [_of_change(rule, forwards, each) for each in found.new]
    doubts = list(doubts_about(rule, seen.after, seen.before))
    if (widest := forwards.widest()) is not forwards:
        sure, open_ended = told_apart(forwards.after, check.compare(_as_the_rule_sees(rule, widest)).new, found.new)
        violations += (_of_change(rule, widest, each) for each in sure)
        doubts += open_ended
    may_be_unnamed = any(pattern.startswith(("<", "!")) for pattern in rule.forbid)
    warnings = [*emptied_patterns(rule, forwards.before, forwards.after), *_idle(rule, check, [new, old])]
    is_exact = forwards.is_exact() and (not may_be_unnamed or all(new.path(target) for _, target in forwards.added))
    verdict = Verdict(
        Debt(rule.name, len(found.remaining) if is_exact and found.remaining is not None else None),
        violations,
        [_of_change(rule, backwards, each) for each in found.fixed],
        warnings,
        [*(each.edge for each in found.new), *(found.remaining or ())],
    )
    return _finished(rule, verdict, doubts, is_exact=is_exact)


def verdict_on_revision(rule: Rule, graph: SearchGraph) -> Verdict:
    """Checks a rule on one revision, in which every violation counts as new."""
    if rule.max_cost:
        return Verdict(Debt(rule.name, 0))
    check, seen = _check(rule), without_allowed(graph, rule)
    breaches, doubts = check.survey(seen), list(doubts_about(rule, seen))
    violations = [_violation(rule, graph, each) for each in breaches]
    if (widest := graph.widest()) is not graph:
        sure, open_ended = told_apart(graph, check.survey(without_allowed(widest, rule)), breaches)
        violations += (_violation(rule, widest, each) for each in sure)
        doubts += open_ended
    verdict = Verdict(Debt(rule.name, 0), violations, (), _idle(rule, check, [graph]), [each.edge for each in breaches])
    return _finished(rule, verdict, doubts, is_exact=graph.is_exact())


def _as_the_rule_sees(rule: Rule, direction: Direction) -> Direction:
    old, new = across_renames(direction.before, direction.after, rule)
    return direction._replace(before=without_allowed(old, rule), after=without_allowed(new, rule))


def _idle(rule: Rule, check: BanCheck | CycleCheck, graphs: Sequence[SearchGraph]) -> list[Caveat]:
    return list(idle_parts(rule, lambda each: [*check.includes_at_stake(each), *includes_in_doubt(rule, each)], graphs))


def _finished(rule: Rule, verdict: Verdict, doubts: Sequence[str], *, is_exact: bool) -> Verdict:
    """Adds the rule's level and message, and what it could not see. With a doubt it does not pass."""
    warnings = list(verdict.warnings)
    if doubts:
        warnings.append(Caveat(sentences.unchecked(rule, doubts[0])))
    elif not is_exact:
        warnings.append(Caveat(_INCOMPLETE.format(sentences.named(rule))))
    return verdict._replace(
        violations=[sentences.with_rule(rule, each) for each in verdict.violations],
        warnings=warnings,
        is_unchecked=bool(doubts) and rule.level == "error",
    )


def _check(rule: Rule) -> BanCheck | CycleCheck:
    return CycleCheck(rule.cycles, rule.sources, rule.components) if rule.cycles else BanCheck(rule)


def _violation(rule: Rule, graph: SearchGraph, breach: Breach) -> Violation:
    includes = graph.for_report([breach.edge, *breach.way_back] if rule.cycles else ())
    # The names of larger units do not tell which includes are meant.
    include = ""
    if includes and rule.cycles != "files":
        (file, header, _), *way_back = includes
        back = ", ".join(f"{source.text} → {target.text}" for source, target, _ in way_back)
        include = f", as {file.text} includes {header.text} (back by {back})"
    return Violation(
        rule.name,
        breach.path,
        f"{sentences.named(rule)}: {breach.text}{include}{if_clause(breach.conditions)}",
        graph.location(*breach.edge) or Location(graph.path(breach.edge[0])),
        cycle="includes" if rule.cycles == "files" else "depends" if rule.cycles else "",
        conditions=breach.conditions,
        level=rule.level,
        includes=includes,
    )


def _of_change(rule: Rule, direction: Direction, breach: Breach) -> Violation:
    """Ties a violation to the include that made or mended it, or else names the move that did."""
    change, before, after, added = direction
    violation = _violation(rule, after, breach)
    earlier = "only in other builds before" if breach.conditions else "in every build now, and only in some before"
    text = violation.text + f" ({earlier})" * breach.was_conditional
    if include := added.get(breach.edge):
        return violation._replace(text=text, location=include.location or violation.location, cause=include.cause)
    old, new = (before, after) if change == "added" else (after, before)
    moves = [(old.path(file), new.path(file)) for file in breach.edge if old.path(file) != new.path(file)]
    return violation._replace(text=text + sentences.after_moves(moves, change))
