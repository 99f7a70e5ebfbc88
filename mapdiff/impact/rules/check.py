"""Checks one rule of the config file: its new, mended and old violations, and what it could not see.

A *doubt* is something that the rule could not see and that may break it, worded with a way out. It keeps the rule from
passing. A pattern or an exception that does nothing gets only a warning.
"""

from collections.abc import Collection, Iterator, Mapping, Sequence
from functools import cache
from itertools import starmap
from posixpath import dirname
from typing import NamedTuple

from mapdiff.cpp.conditions import further_ways
from mapdiff.cpp.system_headers import is_system_header
from mapdiff.graphs import Numbering, union, walk
from mapdiff.impact.graph import Caveat, Direction, Edge, SearchGraph, named, unchecked
from mapdiff.impact.patterns import Bans, is_matched, pair_test, path_test, patterns_of, project_patterns
from mapdiff.impact.rules.breaches import breaches, includes_at_stake
from mapdiff.impact.rules.renames import across_renames
from mapdiff.options import NAME, Rule
from mapdiff.report.basics import Change, Location
from mapdiff.report.impact import Debt, Violation

_INCOMPLETE = "was checked on incomplete evidence, so it may miss a violation or take an old one for new"


class CheckedRule(NamedTuple):
    debt: Debt
    warnings: Sequence[Caveat]
    violations: Sequence[Violation] = ()
    fixed: Sequence[Violation] = ()
    includes: Collection[Edge] = ()
    """Those that are to blame for its new and its old violations."""


def check_rule(rule: Rule, forwards: Direction, backwards: Direction, submodules: Sequence[str]) -> CheckedRule:
    """Checks a rule against a change, where only what is new can break it. A budget is left to the cost."""
    renamed = across_renames(rule, forwards)
    seen = _without_allowed(rule, renamed)
    if rule.max_cost:
        return CheckedRule(Debt(rule.name, 0), [*_submodule_doubts(rule, seen.after, submodules)][:1])
    found = breaches(rule, seen)
    violations, fixed = _placed(rule, forwards, found.new), _placed(rule, backwards, found.fixed)
    doubts = [*_doubts_about(rule, seen), *_submodule_doubts(rule, seen.after, submodules)]
    if (widest := forwards.widest()) is not forwards:
        possible = breaches(rule, _without_allowed(rule, across_renames(rule, widest))).new
        further = {edge: each for edge, each in possible.items() if edge not in found.new}
        sure, doubtful = _told_apart(forwards.after, further)
        violations += _placed(rule, widest, sure)
        doubts += _may_be_broken(rule, doubtful, "use --build, and set include-path or correct input under [build]")
    patterns = project_patterns(rule.sources)
    if patterns and not any(is_matched(each, seen.after, seen.before) for each in patterns):
        # A mistyped `from` may have been meant for any file, so the rule is tried on all.
        possible = breaches(rule._replace(sources=(*rule.sources, "*")), seen).new
        doubts += (each._replace(kind="unused") for each in _may_be_broken(rule, possible, "correct its from"))
    warnings = [*_idle_patterns(rule, forwards), *_stale_exceptions(rule, renamed)]
    may_be_unnamed = any(pattern.startswith(("<", "!")) for pattern in rule.forbid)
    is_exact = forwards.is_exact() and (not may_be_unnamed or all(seen.after.path(to) for _, to in forwards.added))
    warnings += doubts[:1] or [Caveat(f"{named(rule)} {_INCOMPLETE}")] * (not is_exact)
    count = len(found.remaining) if is_exact and found.remaining is not None else None
    debt = Debt(rule.name, 0 if forwards.before is forwards.after else count)
    return CheckedRule(debt, warnings, violations, fixed, {*found.new, *(found.remaining or ())})


def _without_allowed(rule: Rule, direction: Direction) -> Direction:
    is_allowed = pair_test(rule.allow)

    def view(graph: SearchGraph) -> SearchGraph:
        return SearchGraph(graph, lambda file, header: not is_allowed(graph.path(file), graph.path(header)))

    return direction.viewed(view) if rule.allow else direction


def _may_be_broken(rule: Rule, possible: Mapping[Edge, Violation], way_out: str) -> list[Caveat]:
    return [unchecked(rule, f"it may be broken ({each.text}); {way_out}") for each in possible.values()]


def _placed(rule: Rule, direction: Direction, breaches: Mapping[Edge, Violation]) -> list[Violation]:
    """Ties each violation to its rule, and to the include that made or mended it, or else names the move that did."""
    change, before, after, added = direction
    old, new = (before, after) if change == "added" else (after, before)
    found = []
    for edge, violation in breaches.items():
        include = added.get(edge)
        location = (include and include.location) or after.location(*edge) or Location(after.path(edge[0]))
        moves = [(old.path(file), new.path(file)) for file in edge if not include and old.path(file) != new.path(file)]
        text, cause = violation.text + _after_moves(moves, change), include.cause if include else None
        found.append(with_rule(rule, violation._replace(text=text, location=location, cause=cause)))
    return found


def _doubts_about(rule: Rule, direction: Direction) -> Iterator[Caveat]:
    """The unreadable files and unknown macros in the rule's sight, less those that an older revision had there too."""
    _, old, new, _ = direction
    for file in _newly_reached(rule, Numbering(sorted(new.unread())), direction) if new.unread() else ():
        way_out = "make it text, or allow the include that leads there"
        yield unchecked(rule, f"{new.path(file)} could not be read, so its includes are not known; {way_out}")
    had = {edge: old.ways(*edge) for edge in _unfollowed(rule, old)} if old is not new else {}
    for edge in _unfollowed(rule, new):
        if further_ways(had.get(edge, ()), new.ways(*edge)):
            way_out = f"give it in predefined or undefined under [build], or allow the include of {edge[1]}"
            yield unchecked(rule, f"{new.path(edge[0])} includes a header by a macro that is not known; {way_out}")


def _submodule_doubts(rule: Rule, graph: SearchGraph, changed: Sequence[str]) -> Iterator[Caveat]:
    """Doubts from changed submodules. They are not read, so any external header but the system's may be in one."""
    way_out = "review the update and override the check, or exclude the submodule"
    for path in changed if project_patterns(rule.sources, *rule.layers) else ():
        if Bans(rule).of(f"{path}/*"):
            yield unchecked(rule, f"it binds the submodule {path}, which changed and is not read; {way_out}")
    for each in walk(_bound(rule, graph), graph.includes) if changed and (rule.indirect or rule.max_cost) else ():
        if not graph.has(each) and not is_system_header(each.strip("<>")):
            why = f"it reaches external headers such as {each}, and a changed submodule may hold some"
            yield unchecked(rule, f"{why} ({', '.join(changed)}); {way_out}")


def _told_apart(graph: SearchGraph, further: dict[Edge, Violation]) -> tuple[dict[Edge, Violation], ...]:
    """Of the widest graph's further breaches: one for each tie whose every fit has one, and the doubtful others."""
    sure, doubtful = {}, dict(further)
    for file in dict.fromkeys(file for file, _ in further if graph.is_reported(file)):
        for fits in graph.ties(file).values():
            if all((file, each) in doubtful for each in fits):
                first, *_ = [doubtful.pop((file, each)) for each in fits]
                sure[file, fits[0]] = first._replace(text=f"{first.text}, nor any other file that the include fits")
    return sure, doubtful


def _bound(rule: Rule, graph: SearchGraph) -> list[str]:
    binds = Bans(rule).of
    return [file for file in graph.files() if graph.is_reported(file) and binds(graph.path(file))]


def _may_offend(rule: Rule, graph: SearchGraph, file: str) -> bool:
    """Whether the file's includes can break the rule. One that nothing includes closes no cycle of files."""
    return rule.cycles != "files" or bool(graph.includers(file))


def _unfollowed(rule: Rule, graph: SearchGraph) -> list[Edge]:
    """The includes by an unknown macro that can break the rule."""
    edges = [(file, header) for file, header in graph.unfollowed() if header in graph.includes(file)]
    bound = _bound(rule, graph) if edges else []
    in_sight = set(walk(bound, graph.includes) if rule.indirect or rule.cycles else bound)
    return [edge for edge in edges if edge[0] in in_sight and _may_offend(rule, graph, edge[0])]


def _newly_reached(rule: Rule, unread: Numbering, direction: Direction) -> list[str]:
    """Those of the unreadable files that the rule newly binds, or that a bound file newly reaches."""
    _, old, new, _ = direction
    had, has = old.routes.reached(unread), new.routes.reached(unread)
    was_bound = set(_bound(rule, old) if old is not new else ())
    files = (file for file in _bound(rule, new) if rule.indirect or rule.cycles or file in unread.numbers)
    files = (file for file in files if old is new or _may_offend(rule, new, file))
    return unread.members(union(has.by(file) & ~(had.by(file) if file in was_bound else 0) for file in files))


def _idle_patterns(rule: Rule, direction: Direction) -> Iterator[Caveat]:
    """The patterns that match nothing. An external header that nobody includes is the aim of a ban, and no mistake."""
    _, old, new, _ = direction
    for pattern in (each for each in patterns_of(rule) if not is_matched(each, new)):
        start, name, fits = f'{named(rule)}: "{pattern}" matches', pattern.strip("<>"), path_test([pattern])
        if pattern.startswith("<"):
            may_mean_own = name[:1] != "*" and not is_system_header(name) and is_matched(name, new)
            if may_mean_own and not is_matched(pattern, old):
                yield Caveat(f'{start} only external headers; for the project\'s own, write "{name}"')
        elif files := [file for file in old.files() if fits(old.path(file))]:
            why = _after_moves([(old.path(file), new.path(file)) for file in files if new.has(file)][:1], "added")
            yield Caveat(f"{start} nothing any more{why}, so it checks nothing from now on", "unused")
        else:
            hint = f'; for the external header, write "<{pattern}>"' * is_matched(f"<{pattern}>", new, old)
            yield Caveat(f"{start} nothing{' in either revision' * (old is not new)}{hint}", "unused")
    if rule.cycles == "directories" and len({dirname(new.path(file)) for file in new.files()}) < 2:
        yield Caveat(f"{named(rule)} can find nothing, since the input shows all files in one directory")


def _stale_exceptions(rule: Rule, direction: Direction) -> Iterator[Caveat]:
    """The pairs of `allow` that excuse none of the includes at stake, nor one behind which the rule sees nothing."""
    _, old, new, _ = direction

    def is_used(pair: Edge, graph: SearchGraph) -> bool:
        return any(starmap(pair_test([pair]), paths(graph)))

    @cache
    def paths(graph: SearchGraph) -> list[Edge]:
        unread = graph.unread() if rule.indirect or rule.cycles else ()
        to_unread = ((file, each) for each in unread for file in graph.includers(each))
        edges = *includes_at_stake(rule, graph), *_unfollowed(rule, graph), *to_unread
        return [(graph.path(file), graph.path(header)) for file, header in edges]

    for pair in rule.allow:
        is_warned_of = not all(each.startswith("<") or is_matched(each.lstrip("!"), new) for each in pair)
        # A pair for every file, or for each `{name}`, can be part of the rule. It is stale only as it loses its use.
        is_general = pair[0] == "*" or NAME in pair[0]
        if not (is_warned_of or is_used(pair, new)) and (not is_general or is_used(pair, old)) and new.is_exact():
            text = f'["{pair[0]}", "{pair[1]}"] in allow excuses nothing; remove it, or it will hide a violation'
            yield Caveat(f"{named(rule)}: {text}", "unused")


def with_rule(rule: Rule, violation: Violation) -> Violation:
    """Gives a violation its rule's name, level and message."""
    text = f"{named(rule)}: {violation.text}" + (f" — {rule.message}" if rule.message else "")
    return violation._replace(rule=rule.name, text=text, level=rule.level)


def _after_moves(moves: Sequence[tuple[str, str]], change: Change) -> str:
    """An ending for a violation that came or went without an edit to its include."""
    became = " and ".join(f"{old} became {new}" for old, new in moves)
    return f" ({'since' if change == 'added' else 'until'} {became})" if moves else ""
