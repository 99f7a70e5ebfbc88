"""Once the causes are known: what else in each map they account for."""

from collections.abc import Sequence

from mapdiff.compare.delta import Delta, Side
from mapdiff.compare.ledger import Entry, Ledger
from mapdiff.doxygen.graph import neighbours, outward_edges
from mapdiff.doxygen.kinds import DIRECTORY


def _inherit(side: Side, children: Sequence[Sequence[int]]) -> None:
    """A lone node that hangs from one with a cause came in with it."""
    queue = list(side.node_causes)
    lone = set(side.lone)
    for node in queue:
        for child in children[node]:
            if child in lone and child not in side.node_causes:
                side.node_causes[child] = side.node_causes[node]
                queue.append(child)


def spread(side: Side, ledger: Ledger) -> None:
    """Gives each lone node and edge the cause that brought it, or marks it as the node cap's doing."""
    graph, causes = side.graph, side.node_causes
    if len(causes) < len(side.lone):
        parent = side.ancestry.parent
        edges = (
            outward_edges(graph) if graph.edges else [(parent[node], node) for node in side.lone if parent[node] >= 0]
        )
        children = neighbours(len(graph.nodes), edges)
        if not side.other and graph.rooted and 0 not in causes and causes:
            causes[0] = next(iter(causes.values()))
        _inherit(side, children)
        for node in side.lone:
            if node not in causes and node not in side.capped and (entry := _stray_cause(side, node, ledger)):
                causes[node] = entry
                entry.maps[side.path] = None
                _inherit(side, children) if children[node] else None
        explained = any(each.node_causes or each.edge_causes for each in (side, side.other) if each)
        if explained and graph.dialect != "edged":  # Only edged ids show a depth limit; elsewhere it may be at work.
            side.capped.update(node for node in side.lone if node in side.refuted)
        queue = [node for node in side.capped if node not in causes]
        side.capped = set(queue)
        for node in queue:
            fresh = [child for child in children[node] if side.partner[child] < 0 and child not in causes]
            queue += set(fresh) - side.capped
            side.capped.update(fresh)
    for at in side.lone_edges:
        edge = (graph.edges or ())[at]
        if edge not in side.edge_causes and (entry := causes.get(edge[0]) or causes.get(edge[1])):
            side.edge_causes[edge] = entry


def _stray_cause(side: Side, node: int, ledger: Ledger) -> Entry | None:
    """The cause of a node whose includer is unknown, or was guessed wrongly."""
    if entry := ledger.subjects.get((side.change, side.identity(node))):
        return entry
    if side.edges_compared:
        return None
    if side.graph.kind.outward > 0 and (entry := ledger.find_by_target(side, node)):
        return entry
    if node not in side.refuted:
        return None
    before = [other for other in side.node_causes if other < node]
    return side.node_causes[max(before)] if before else next(iter(side.edge_causes.values()), None)


def include_behind(entries: Sequence[Entry], change: str, user: str | None) -> Entry | None:
    """The changed include, in a file below the using directory, that would change a directory's dependency."""
    for entry in entries:
        under = f"/{user}/" in f"/{entry.source_path}"
        if (
            under
            and entry.change == change
            and entry.relation == "includes"
            and (entry.target.href or not entry.source)
        ):
            return entry
    return None


def fold_directories(entries: list[Entry], deltas: Sequence[Delta]) -> list[Entry]:
    """A directory depends on another because one of its files includes something there, so the include is the cause."""
    folded: dict[int, Entry] = {}
    for entry in entries:
        if (
            entry.relation == "depends"
            and entry.source
            and (behind := include_behind(entries, entry.change, entry.source.name))
        ):
            behind.maps.update(entry.maps)
            folded[id(entry)] = behind
    for side in (side for delta in deltas if folded and delta.graph.kind is DIRECTORY for side in delta.sides):
        side.node_causes = {node: folded.get(id(entry), entry) for node, entry in side.node_causes.items()}
        side.edge_causes = {edge: folded.get(id(entry), entry) for edge, entry in side.edge_causes.items()}
    return [entry for entry in entries if id(entry) not in folded]
