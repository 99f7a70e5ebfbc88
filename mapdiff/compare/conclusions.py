"""The ledger's entries as the report's causes: each with its sentence and its place, the widest first."""

from collections import Counter
from collections.abc import Collection, Iterable

from mapdiff.compare.ledger import Entry
from mapdiff.report import Cause, Certainty, Location, Place, Ref

_VERBS = {
    "includes": "includes",
    "calls": "calls",
    "inherits": "derives from",
    "uses": "uses",
    "depends": "depends on",
    "links": "links to",
}


def _sentence(entry: Entry, target: Ref) -> str:
    if entry.source:
        verb = ("now " if entry.change == "added" else "no longer ") + _VERBS[entry.relation]
        text = f"{entry.source.text} {verb} {target.text}"
    else:
        text = f"{'new' if entry.change == 'added' else 'deleted'} {entry.noun} {entry.target.text}"
    return text if entry.proved else text + " (likely)"


def _place(entry: Entry) -> Place:
    _, side, near, far = entry.shown
    graph, area = side.graph, side.graph.nodes[far]
    line = area.line
    if side.partner[far] >= 0 and graph.edge_lines:  # Only the edge is new, so its own area shows it.
        ends = ({near, far} == set(edge) for edge in graph.edges or ())
        line = next((at for at, found in zip(graph.edge_lines, ends, strict=True) if found), line)
    file, new_line = graph.file, None
    if side.index:
        new_line = line or 1
    elif side.other:  # A removal is marked on its includer's line, if the new side still has that node.
        new, twin = side.other.graph, side.partner[near]
        file, new_line = new.file, (twin >= 0 and new.nodes[twin].line) or 1
    return Place(side.path, file, area.id or None, line or None, new_line)


def _brought(entry: Entry) -> tuple[Ref, ...]:
    """What came with an edge; for a new subject, what it refers to directly."""
    _, side, _, far = entry.shown
    if entry.source:
        nodes = [
            node for node in side.lone if side.node_causes.get(node) is entry and node != far and (node or side.other)
        ]
    else:
        nodes = [target for (source, target), cause in side.edge_causes.items() if cause is entry and source == far]
    return tuple(map(side.ref, nodes))


def _cause(entry: Entry, shown: Collection[str]) -> Cause:
    maps = tuple(sorted(path for path in entry.maps if path in shown))
    certainty: Certainty = "proved" if entry.proved else "likely"
    target = entry.target
    if entry.source and entry.source_key == entry.target_key:  # An edge from a root to itself, which has no link.
        target = Ref(target.name, None, "itself")
    return Cause(
        entry.change,
        entry.relation,
        entry.source,
        target,
        certainty,
        _sentence(entry, target),
        maps,
        _brought(entry),
        _place(entry),
        Location(entry.source_path) if entry.source_path else None,
    )


def conclude(entries: Iterable[Entry], shown: Collection[str]) -> tuple[list[Cause], dict[int, int]]:
    """An edit seen in several docs sites is one cause. Returns the causes, and each entry's index by its id()."""
    groups: dict[object, list[tuple[Entry, Cause]]] = {}
    repeats: Counter[object] = Counter()
    for entry in entries:
        cause = _cause(entry, shown)
        key = cause.change, cause.relation, cause.source, cause.target
        repeats[entry.site, key] += 1
        groups.setdefault((key, repeats[entry.site, key]), []).append((entry, cause))
    merged = [
        (group[0][1]._replace(maps=tuple(sorted(path for _, cause in group for path in cause.maps))), group)
        for group in groups.values()
    ]
    merged.sort(key=lambda each: (-len(each[0].maps), each[0].text, each[0].maps))
    return [cause for cause, _ in merged], {id(entry): at for at, (_, group) in enumerate(merged) for entry, _ in group}
