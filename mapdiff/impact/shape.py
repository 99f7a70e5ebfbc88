"""Lists the project's includes for the HTML report's picture of the whole."""

import posixpath
from collections.abc import Iterator, Mapping, Sequence

from mapdiff.graphs.walks import walk
from mapdiff.impact.cycles.find import CycleFinder, cyclic_links
from mapdiff.impact.cycles.units import Units, component_namer
from mapdiff.impact.graph import ChangedInclude
from mapdiff.impact.rules.check import Verdict
from mapdiff.impact.search.revisions import Edge, SearchGraph
from mapdiff.options import Rule
from mapdiff.report.shape import Shape, ShapeFile, ShapeInclude

MOST_INCLUDES_LISTED = 60_000


def shape_of(
    old: SearchGraph,
    new: SearchGraph,
    changed: Sequence[ChangedInclude],
    rules: Sequence[Rule],
    verdicts: Sequence[Verdict],
) -> Shape:
    """The files and includes of both revisions, marked with changes, cycles and rules. For one, `old` is `new`."""
    edges = {(file, each): new for file in new.files() for each in new.includes(file)}
    # An include that only gained or lost a condition is neither new nor gone.
    changes = {
        (each.source, each.target): each
        for each in changed
        if each.target not in (old if each.change == "added" else new).includes(each.source)
    }
    edges |= {edge: old for edge, each in changes.items() if each.change == "removed"}
    edges = {edge: graph for edge, graph in edges.items() if graph.is_reported(edge[0]) and graph.path(edge[1])}
    component = component_namer(next((rule.components for rule in rules if rule.components), ()))
    numbers = {file: at for at, file in enumerate(dict.fromkeys(file for edge in edges for file in edge))}
    graphs = ((file, old if old.has(file) and not new.has(file) else new) for file in numbers)
    files = [ShapeFile(graph.path(file), graph.ref(file), component(graph.path(file)) or "") for file, graph in graphs]
    includes = list(_includes(edges, numbers, changes, _in_cycles(new), _rules_broken(verdicts)))
    listed = _folded(includes, files) if len(includes) > MOST_INCLUDES_LISTED else includes
    return Shape(tuple(files), tuple(listed), old.is_exact() and new.is_exact())


def _includes(
    edges: Mapping[Edge, SearchGraph],
    numbers: Mapping[str, int],
    changes: Mapping[Edge, ChangedInclude],
    in_cycles: set[Edge],
    rules: Mapping[Edge, tuple[str, ...]],
) -> Iterator[ShapeInclude]:
    for edge, graph in edges.items():
        changed = changes.get(edge)
        location = (changed and changed.location) or graph.location(*edge)
        yield ShapeInclude(
            numbers[edge[0]],
            numbers[edge[1]],
            location.line if location else None,
            changed.change if changed else None,
            () if graph.is_always(*edge) else graph.routes.conditions(edge),
            changed.cause if changed else None,
            edge in in_cycles,
            rules.get(edge, ()),
        )


def _in_cycles(graph: SearchGraph) -> set[Edge]:
    """The includes within each group of files in which some build has a cycle."""
    units = Units(graph, "files")
    links = cyclic_links(units)
    starts = [cycle.path[0] for cycle in CycleFinder(units).cycles(links, one_for_each_group=True)]
    within = set(links)
    files = set(walk(starts, lambda file: [each for each in units.uses(file) if (file, each) in within]))
    return {link for link in links if link[0] in files}


def _rules_broken(verdicts: Sequence[Verdict]) -> dict[Edge, tuple[str, ...]]:
    found: dict[Edge, tuple[str, ...]] = {}
    for verdict in verdicts:
        for edge in set(verdict.includes):
            found[edge] = (*found.get(edge, ()), verdict.debt.rule)
    return found


def _folded(includes: Sequence[ShapeInclude], files: Sequence[ShapeFile]) -> list[ShapeInclude]:
    """Of the unmarked includes between two folders, the first stands for all. External headers are one folder."""
    folders = ["<>" if each.path.startswith("<") else (posixpath.dirname(each.path), each.component) for each in files]
    alike: dict[object, list[ShapeInclude]] = {}
    for at, each in enumerate(includes):
        key = at if each.change or each.rules else (folders[each.source], folders[each.target], each.in_cycle)
        alike.setdefault(key, []).append(each)
    return [first._replace(more=len(others)) for first, *others in alike.values()]
