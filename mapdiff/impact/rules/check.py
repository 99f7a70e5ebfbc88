"""Checks the rules of the config file, and turns what the checks find into violations and warnings."""

from collections.abc import Iterator, Sequence
from itertools import starmap
from typing import NamedTuple

from mapdiff.cpp.system_headers import is_system_header
from mapdiff.errors import MapdiffError
from mapdiff.graphs.bitsets import Numbering, union
from mapdiff.graphs.walks import walk
from mapdiff.impact import sentences
from mapdiff.impact.graph import Breach, Caveat
from mapdiff.impact.patterns import exists, pair_test, path_test, patterns_of, wanted_patterns
from mapdiff.impact.rules.ban_check import BanCheck
from mapdiff.impact.rules.bans import Bans
from mapdiff.impact.rules.cycle_check import CycleCheck
from mapdiff.impact.rules.renames import across_renames, without_allowed
from mapdiff.impact.search.graph import Direction, Edge, SearchGraph
from mapdiff.options import NAME, Rule
from mapdiff.report.basics import Location
from mapdiff.report.impact import Debt, Violation, if_clause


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
        doubts += map(sentences.may_be_broken, open_ended)
    warnings = [*_emptied_patterns(rule, forwards), *_warnings(rule, check, [new, old])]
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
    doubts = [sentences.not_read(graph.path(each)) for each in _unread_within_reach(rule, seen)]
    if (widest := graph.widest()) is not graph:
        sure, open_ended = _told_apart(graph, check.survey(without_allowed(widest, rule)), breaches)
        violations += (_violation(rule, widest, each) for each in sure)
        doubts += map(sentences.may_be_broken, open_ended)
    violations = [sentences.with_rule(rule, each) for each in violations]
    warnings = list(_warnings(rule, check, [graph]))
    verdict = Verdict(Debt(rule.name, 0), violations, (), warnings, [each.edge for each in breaches])
    return _with_doubts(rule, verdict, doubts, is_exact=graph.is_exact())


def _as_the_rule_sees(rule: Rule, direction: Direction) -> Direction:
    old, new = across_renames(direction.before, direction.after, rule)
    return direction._replace(before=without_allowed(old, rule), after=without_allowed(new, rule))


def _with_doubts(rule: Rule, verdict: Verdict, doubts: Sequence[str], *, is_exact: bool) -> Verdict:
    """A rule that could not see everything does not pass."""
    said = [sentences.unchecked(rule, doubts[0])] if doubts else [] if is_exact else [sentences.incomplete(rule)]
    warnings = [*verdict.warnings, *map(Caveat, said)]
    return verdict._replace(warnings=warnings, is_unchecked=bool(doubts) and rule.level == "error")


def _told_apart(
    graph: SearchGraph, possible: Sequence[Breach], known: Sequence[Breach]
) -> tuple[list[Breach], list[Breach]]:
    """Of the further breaches in the widest graph: one for each include whose every fit has one, and all others."""
    edges = {each.edge for each in known}
    further = {each.edge: each for each in possible if each.edge not in edges}
    sure = []
    for file in dict.fromkeys(file for file, _ in further if graph.is_reported(file)):
        for fits in graph.ties(file).values():
            if all((file, each) in further for each in fits):
                first, *_ = [further.pop((file, each)) for each in fits]
                sure.append(first._replace(text=first.text + sentences.WHICHEVER_FIT))
    return sure, list(further.values())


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
    return [sentences.not_read(new.path(each)) for each in unread.members(gained)]


def _check(rule: Rule) -> BanCheck | CycleCheck:
    return CycleCheck(rule.cycles, rule.sources, rule.components) if rule.cycles else BanCheck(rule)


def _violation(rule: Rule, graph: SearchGraph, breach: Breach) -> Violation:
    includes = graph.for_report([breach.edge, *breach.way_back] if rule.cycles else ())
    # The names of larger units do not tell which includes are meant.
    include = sentences.by_includes(includes) if includes and rule.cycles != "files" else ""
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
    text = violation.text + (sentences.was_conditional(breach.conditions) if breach.was_conditional else "")
    if include := added.get(breach.edge):
        return violation._replace(text=text, location=include.location or violation.location, cause=include.cause)
    old, new = (before, after) if change == "added" else (after, before)
    moves = [(old.path(file), new.path(file)) for file in breach.edge if old.path(file) != new.path(file)]
    return violation._replace(text=text + sentences.after_moves(moves, change))


def _emptied_patterns(rule: Rule, forwards: Direction) -> Iterator[Caveat]:
    """The patterns whose last file this change moves or deletes, so that they check nothing from now on."""
    _, old, new, _ = forwards
    for pattern in wanted_patterns(rule):
        fits = path_test([pattern])
        if not exists(fits, [new]) and (files := [file for file in old.files() if fits(old.path(file))]):
            moves = [(old.path(file), new.path(file)) for file in files if new.has(file)]
            yield Caveat(sentences.emptied_pattern(rule, pattern, moves[:1]), "unused")


def _means_own_header(pattern: str, graphs: Sequence[SearchGraph]) -> bool:
    """Whether a pattern in angle brackets fits no external header, and would fit a file of the project without them."""
    name = pattern.strip("<>")
    if name == pattern or name.startswith("*") or is_system_header(name):
        return False
    return exists(path_test([name]), graphs) and not exists(path_test([pattern]), graphs, external=True)


def _warnings(rule: Rule, check: BanCheck | CycleCheck, graphs: Sequence[SearchGraph]) -> Iterator[Caveat]:
    """What may keep the rule from finding a violation. The newest graph comes first."""
    # An external header that nobody includes is the aim of a ban, and no sign of a typing error.
    unmatched = [
        each for each in patterns_of(rule) if not each.startswith("<") and not exists(path_test([each]), graphs)
    ]
    for pattern in unmatched:
        lacks_brackets = exists(path_test([f"<{pattern}>"]), graphs, external=True)
        yield Caveat(sentences.unmatched_pattern(rule, pattern, lacks_brackets, len(graphs)), "unused")
    for pattern in patterns_of(rule):
        if _means_own_header(pattern, graphs):
            yield Caveat(sentences.own_header_in_brackets(rule, pattern))
    for pair in _stale_exceptions(rule, check, graphs):
        if set(pair).isdisjoint(unmatched):
            yield Caveat(sentences.stale_exception(rule, pair), "unused")
    if isinstance(check, CycleCheck) and rule.cycles == "directories" and len(check.units(graphs[0]).files) < 2:
        yield Caveat(sentences.one_directory(rule))


def _stale_exceptions(rule: Rule, check: BanCheck | CycleCheck, graphs: Sequence[SearchGraph]) -> list[Edge]:
    """The pairs of `allow` that excuse nothing, and would let a violation back unseen.

    A pair for every file, or for each `{name}`, can be part of the rule. It is stale only if it has just lost its use.
    """
    unused = _unused(rule.allow, check, graphs[0])
    general = [(source, target) for source, target in unused if source == "*" or NAME in source]
    never_used = _unused(general, check, graphs[-1])
    return [pair for pair in unused if pair not in never_used] if graphs[0].is_exact() else []


def _unused(pairs: Sequence[Edge], check: BanCheck | CycleCheck, graph: SearchGraph) -> list[Edge]:
    includes = check.includes_at_stake(graph) if pairs else ()
    paths = [(graph.path(file), graph.path(header)) for file, header in includes]
    return [pair for pair in pairs if not any(starmap(pair_test(*pair), paths))]
