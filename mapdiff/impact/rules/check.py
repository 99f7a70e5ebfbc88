"""Checks the rules of the config file, and turns what the checks find into violations and warnings."""

from collections.abc import Sequence
from typing import NamedTuple

from mapdiff.errors import MapdiffError
from mapdiff.graphs.bitsets import Numbering, union
from mapdiff.graphs.walks import walk
from mapdiff.impact import sentences
from mapdiff.impact.graph import Breach, Caveat
from mapdiff.impact.patterns import path_test
from mapdiff.impact.rules.as_seen import across_renames, without_allowed
from mapdiff.impact.rules.ban_check import BanCheck
from mapdiff.impact.rules.bans import Bans
from mapdiff.impact.rules.cycle_check import CycleCheck
from mapdiff.impact.rules.idle import emptied_patterns, idle_parts
from mapdiff.impact.search.revisions import Direction, Edge, SearchGraph
from mapdiff.options import Rule
from mapdiff.report.basics import Location
from mapdiff.report.impact import Debt, Violation, if_clause

_NOT_READ = "{} could not be read, so its includes are not known; make it text, or allow the include that leads there"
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
    """Only what the old revision did not have breaks the rule. A budget is checked with the cost, and has no debt."""
    if rule.max_cost:
        return Verdict(Debt(rule.name, 0))
    if not (forwards.before.has_evidence() and forwards.after.has_evidence()):
        raise MapdiffError(sentences.no_evidence(rule))
    check, (old, new) = _check(rule), across_renames(forwards.before, forwards.after, rule)
    seen = _as_the_rule_sees(rule, forwards)
    found = check.compare(seen)
    breaches, doubts = found.new, _newly_unread(rule, seen)
    violations = [_of_change(rule, forwards, each) for each in breaches]
    if (widest := forwards.widest()) is not forwards:
        sure, open_ended = _told_apart(forwards.after, check.compare(_as_the_rule_sees(rule, widest)).new, breaches)
        violations += (_of_change(rule, widest, each) for each in sure)
        doubts += open_ended
    warnings = [
        *emptied_patterns(rule, forwards.before, forwards.after),
        *idle_parts(rule, check.includes_at_stake, [new, old]),
    ]
    may_be_unnamed = any(pattern.startswith(("<", "!")) for pattern in rule.forbid)
    is_exact = forwards.is_exact() and (not may_be_unnamed or all(new.path(target) for _, target in forwards.added))
    verdict = Verdict(
        Debt(rule.name, len(found.remaining) if is_exact and found.remaining is not None else None),
        [sentences.with_rule(rule, each) for each in violations],
        [_of_change(rule, backwards, each) for each in found.fixed],
        warnings,
        [*(each.edge for each in breaches), *(found.remaining or ())],
    )
    return _with_doubts(rule, verdict, doubts, is_exact=is_exact)


def verdict_on_revision(rule: Rule, graph: SearchGraph) -> Verdict:
    """In one revision, every violation counts as new."""
    if rule.max_cost:
        return Verdict(Debt(rule.name, 0))
    check, seen = _check(rule), without_allowed(graph, rule)
    breaches = check.survey(seen)
    violations = [_violation(rule, graph, each) for each in breaches]
    doubts = [_NOT_READ.format(graph.path(each)) for each in _unread_within_reach(rule, seen)]
    if (widest := graph.widest()) is not graph:
        sure, open_ended = _told_apart(graph, check.survey(without_allowed(widest, rule)), breaches)
        violations += (_violation(rule, widest, each) for each in sure)
        doubts += open_ended
    violations = [sentences.with_rule(rule, each) for each in violations]
    warnings = list(idle_parts(rule, check.includes_at_stake, [graph]))
    verdict = Verdict(Debt(rule.name, 0), violations, (), warnings, [each.edge for each in breaches])
    return _with_doubts(rule, verdict, doubts, is_exact=graph.is_exact())


def _as_the_rule_sees(rule: Rule, direction: Direction) -> Direction:
    old, new = across_renames(direction.before, direction.after, rule)
    return direction._replace(before=without_allowed(old, rule), after=without_allowed(new, rule))


def _with_doubts(rule: Rule, verdict: Verdict, doubts: Sequence[str], *, is_exact: bool) -> Verdict:
    """A rule that could not see everything does not pass."""
    said = (
        [sentences.unchecked(rule, doubts[0])]
        if doubts
        else []
        if is_exact
        else [_INCOMPLETE.format(sentences.named(rule))]
    )
    warnings = [*verdict.warnings, *map(Caveat, said)]
    return verdict._replace(warnings=warnings, is_unchecked=bool(doubts) and rule.level == "error")


def _told_apart(
    graph: SearchGraph, possible: Sequence[Breach], known: Sequence[Breach]
) -> tuple[list[Breach], list[str]]:
    """Of the widest graph's further breaches: one for each tie whose every fit has one, and a doubt for each other."""
    edges = {each.edge for each in known}
    further = {each.edge: each for each in possible if each.edge not in edges}
    sure = []
    for file in dict.fromkeys(file for file, _ in further if graph.is_reported(file)):
        for fits in graph.ties(file).values():
            if all((file, each) in further for each in fits):
                first, *_ = [further.pop((file, each)) for each in fits]
                sure.append(first._replace(text=f"{first.text}, nor any other file that the include fits"))
    way_out = "set include-path, or correct input, under [build]"
    return sure, [f"it may be broken ({each.text}{if_clause(each.conditions)}); {way_out}" for each in further.values()]


def _bound(rule: Rule, graph: SearchGraph) -> list[str]:
    binds = path_test(rule.sources) if rule.cycles else Bans(rule).of
    return [file for file in graph.files() if graph.is_reported(file) and binds(graph.path(file))]


def _unread_within_reach(rule: Rule, graph: SearchGraph) -> list[str]:
    """The files that could not be read, of those whose includes can break the rule."""
    files = walk(_bound(rule, graph), graph.includes if rule.indirect or rule.cycles else lambda _: ())
    return sorted(set(files).intersection(graph.unread()))


def _newly_unread(rule: Rule, direction: Direction) -> list[str]:
    """A reason for each file that could not be read, and that the rule newly binds or a bound file newly reaches."""
    _, old, new, _ = direction
    if not (new.unread() and (unread := Numbering(_unread_within_reach(rule, new))).numbers):
        return []
    had, has, was_bound = old.routes.reached(unread), new.routes.reached(unread), set(_bound(rule, old))
    # A new file that nothing includes closes no cycle of files, and a direct ban looks at no file but the bound ones.
    files = (file for file in _bound(rule, new) if rule.indirect or rule.cycles or file in unread.numbers)
    files = (file for file in files if rule.cycles != "files" or new.includers(file))
    gained = union(has.by(file) & ~(had.by(file) if file in was_bound else 0) for file in files)
    return [_NOT_READ.format(new.path(each)) for each in unread.members(gained)]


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
