"""Warns of what in a rule may keep it from finding a violation: a pattern or an exception that does nothing."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import starmap
from posixpath import dirname

from mapdiff.cpp.system_headers import is_system_header
from mapdiff.impact.graph import Caveat
from mapdiff.impact.patterns import exists, pair_test, path_test, patterns_of, wanted_patterns
from mapdiff.impact.search.revisions import Edge, SearchGraph
from mapdiff.impact.sentences import after_moves, named
from mapdiff.options import NAME, Rule

AtStake = Callable[[SearchGraph], Iterable[Edge]]
"""Gives the includes that a pair in `allow` could excuse."""


def emptied_patterns(rule: Rule, old: SearchGraph, new: SearchGraph) -> Iterator[Caveat]:
    """The patterns whose last file this change moves or deletes."""
    for pattern in wanted_patterns(rule):
        fits = path_test([pattern])
        if not exists(fits, [new]) and (files := [file for file in old.files() if fits(old.path(file))]):
            why = after_moves([(old.path(file), new.path(file)) for file in files if new.has(file)][:1], "added")
            text = f'"{pattern}" matches nothing any more{why}, so it checks nothing from now on'
            yield Caveat(f"{named(rule)}: {text}", "unused")


def idle_parts(rule: Rule, at_stake: AtStake, graphs: Sequence[SearchGraph]) -> Iterator[Caveat]:
    """The patterns that match nothing, and the pairs of `allow` that excuse nothing. The newest graph comes first."""

    def matches(pattern: str) -> bool:
        return exists(path_test([pattern]), graphs, external=pattern.startswith("<"))

    # An external header that nobody includes is the aim of a ban, and no sign of a typing error.
    unmatched = [each for each in patterns_of(rule) if not each.startswith("<") and not matches(each)]
    for pattern in unmatched:
        where = " in either revision" * (len(graphs) > 1)
        hint = f'; for the external header, write "<{pattern}>"' * matches(f"<{pattern}>")
        yield Caveat(f'{named(rule)}: "{pattern}" matches nothing{where}{hint}', "unused")
    for pattern in (each for each in patterns_of(rule) if each.startswith("<") and not each.startswith("<*")):
        if not is_system_header(name := pattern.strip("<>")) and matches(name) and not matches(pattern):
            text = f'"{pattern}" matches only external headers; for the project\'s own, write "{name}"'
            yield Caveat(f"{named(rule)}: {text}")
    for source, target in _stale_exceptions(rule, at_stake, graphs):
        if source not in unmatched and target not in unmatched:
            text = f'["{source}", "{target}"] in allow excuses nothing; remove it, or it will hide a violation'
            yield Caveat(f"{named(rule)}: {text}", "unused")
    if rule.cycles == "directories" and len({dirname(graphs[0].path(file)) for file in graphs[0].files()}) < 2:
        yield Caveat(f"{named(rule)} can find nothing, since the input shows all files in one directory")


def _stale_exceptions(rule: Rule, at_stake: AtStake, graphs: Sequence[SearchGraph]) -> list[Edge]:
    """The pairs of `allow` that excuse nothing, and would let a violation back unseen.

    A pair for every file, or for each `{name}`, can be part of the rule. It is stale only if it has just lost its use.
    """

    def unused_in(graph: SearchGraph, pairs: Sequence[Edge]) -> list[Edge]:
        paths = [(graph.path(file), graph.path(header)) for file, header in (at_stake(graph) if pairs else ())]
        return [pair for pair in pairs if not any(starmap(pair_test(*pair), paths))]

    unused = unused_in(graphs[0], rule.allow)
    never_used = unused_in(graphs[-1], [pair for pair in unused if pair[0] == "*" or NAME in pair[0]])
    return [pair for pair in unused if pair not in never_used] if graphs[0].is_exact() else []
