"""Lists the project's includes for the HTML report's picture of the whole."""

import posixpath
from collections.abc import Sequence

from mapdiff.grouping import collect
from mapdiff.impact.cycles import component_namer, includes_in_cycles
from mapdiff.impact.graph import Direction, Edge
from mapdiff.impact.rules.check import CheckedRule
from mapdiff.options import Rule
from mapdiff.report.impact import Shape, ShapeFile, ShapeInclude

MOST_INCLUDES_LISTED = 60_000


def shape_of(forwards: Direction, backwards: Direction, rules: Sequence[Rule], checked: Sequence[CheckedRule]) -> Shape:
    """The files and includes of both revisions, marked with changes, cycles and rules."""
    _, old, new, _ = forwards
    # An include that only gained or lost a condition is neither new nor gone.
    added, removed = (
        {(file, to): include for (file, to), include in each.added.items() if to not in each.before.includes(file)}
        for each in (forwards, backwards)
    )
    edges = {(file, each): new for file in new.files() for each in new.includes(file)} | dict.fromkeys(removed, old)
    edges = {edge: graph for edge, graph in edges.items() if graph.is_reported(edge[0]) and graph.path(edge[1])}
    component = component_namer(next((rule.components for rule in rules if rule.components), ()))
    numbers = {file: at for at, file in enumerate(dict.fromkeys(file for edge in edges for file in edge))}
    graphs = ((file, old if old.has(file) and not new.has(file) else new) for file in numbers)
    files = [ShapeFile(graph.path(file), graph.ref(file), component(graph.path(file)) or "") for file, graph in graphs]
    in_cycles = includes_in_cycles(new)

    def listed(edge: Edge) -> ShapeInclude:
        graph, changed = edges[edge], added.get(edge) or removed.get(edge)
        location = (changed and changed.location) or graph.location(*edge)
        return ShapeInclude(
            numbers[edge[0]],
            numbers[edge[1]],
            location.line if location else None,
            changed.change if changed else None,
            () if graph.is_always(*edge) else graph.routes.conditions(edge),
            changed.cause if changed else None,
            edge in in_cycles,
            tuple(each.debt.rule for each in checked if edge in each.includes),
        )

    includes = list(map(listed, edges))
    shown = _folded(includes, files) if len(includes) > MOST_INCLUDES_LISTED else includes
    return Shape(tuple(files), tuple(shown), forwards.is_exact())


def _folded(includes: Sequence[ShapeInclude], files: Sequence[ShapeFile]) -> list[ShapeInclude]:
    """Of the unmarked includes between two folders, the first stands for all. External headers are one folder."""
    folders = ["<>" if each.path.startswith("<") else (posixpath.dirname(each.path), each.component) for each in files]
    alike = collect(
        (at if each.change or each.rules else (folders[each.source], folders[each.target], each.in_cycle), each)
        for at, each in enumerate(includes)
    )
    return [first._replace(more=len(others)) for first, *others in alike.values()]
