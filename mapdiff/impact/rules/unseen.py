"""What a rule could not see: an unreadable file, an include by an unknown macro, or one that fits several files.

A *doubt* is the reason why the rule may be broken, with a way out.
"""

from collections.abc import Iterator, Sequence

from mapdiff.cpp.conditions import further_ways
from mapdiff.graphs.bitsets import Numbering, union
from mapdiff.graphs.walks import walk
from mapdiff.impact.graph import Breach
from mapdiff.impact.patterns import path_test
from mapdiff.impact.rules.bans import Bans
from mapdiff.impact.search.revisions import Edge, SearchGraph
from mapdiff.options import Rule
from mapdiff.report.impact import if_clause


def doubts_about(rule: Rule, new: SearchGraph, old: SearchGraph | None = None) -> Iterator[str]:
    """The rule's doubts in one revision, less those that an older one had too."""
    unread = sorted(_in_sight(rule, new).intersection(new.unread())) if new.unread() else []
    for file in _newly_reached(rule, Numbering(unread), old, new) if old and unread else unread:
        way_out = "make it text, or allow the include that leads there"
        yield f"{new.path(file)} could not be read, so its includes are not known; {way_out}"
    had = {edge: old.ways(*edge) for edge in _unfollowed(rule, old)} if old else {}
    for edge in _unfollowed(rule, new):
        if further_ways(had.get(edge, ()), new.ways(*edge)):
            way_out = f"give it in predefined or undefined under [build], or allow the include of {edge[1]}"
            yield f"{new.path(edge[0])} includes a header by a macro that is not known; {way_out}"


def includes_in_doubt(rule: Rule, graph: SearchGraph) -> list[Edge]:
    """The includes behind which the rule sees nothing, so that a pair in `allow` has a use for them."""
    unread = graph.unread() if rule.indirect or rule.cycles else ()
    return [*_unfollowed(rule, graph), *((file, each) for each in unread for file in graph.includers(each))]


def told_apart(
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


def _may_offend(rule: Rule, graph: SearchGraph, file: str) -> bool:
    """Whether the file's includes can break the rule. One that nothing includes closes no cycle of files."""
    return rule.cycles != "files" or bool(graph.includers(file))


def _in_sight(rule: Rule, graph: SearchGraph) -> set[str]:
    """The files whose includes can break the rule."""
    bound = _bound(rule, graph)
    return set(walk(bound, graph.includes) if rule.indirect or rule.cycles else bound)


def _unfollowed(rule: Rule, graph: SearchGraph) -> list[Edge]:
    """The includes by an unknown macro that can break the rule."""
    edges = [(file, header) for file, header in graph.unfollowed() if header in graph.includes(file)]
    in_sight = _in_sight(rule, graph) if edges else set()
    return [edge for edge in edges if edge[0] in in_sight and _may_offend(rule, graph, edge[0])]


def _newly_reached(rule: Rule, unread: Numbering, old: SearchGraph, new: SearchGraph) -> list[str]:
    """Those of the unreadable files that the rule newly binds, or that a bound file newly reaches."""
    had, has, was_bound = old.routes.reached(unread), new.routes.reached(unread), set(_bound(rule, old))
    files = (file for file in _bound(rule, new) if rule.indirect or rule.cycles or file in unread.numbers)
    files = (file for file in files if _may_offend(rule, new, file))
    return unread.members(union(has.by(file) & ~(had.by(file) if file in was_bound else 0) for file in files))
