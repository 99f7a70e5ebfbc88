"""One delta as the report's MapDiff."""

from collections.abc import Callable
from itertools import pairwise

from mapdiff.compare.delta import Delta, Side
from mapdiff.compare.ledger import Entry
from mapdiff.doxygen.ancestry import edge_to
from mapdiff.doxygen.graph import Edge, outward_edges
from mapdiff.doxygen.kinds import HIERARCHY
from mapdiff.report import Alteration, EdgeChange, MapDiff, NodeChange, Ref, Status, Via

CauseIndex = Callable[[Entry | None], int | None]


def parents(side: Side) -> dict[int, tuple[int, bool]]:
    """For each lone node, the node it hangs from and whether that is proved. A cause's edge comes first."""
    graph, ancestry = side.graph, side.ancestry
    found = {node: (ancestry.parent[node], ancestry.proved(node)) for node in side.lone if ancestry.parent[node] >= 0}
    if side.edges_compared:
        outward = outward_edges(graph)
        for near, far in (outward[at] for at in reversed(side.lone_edges)):
            if far in found and side.partner[near] >= 0:
                found[far] = near, graph.exact
            elif near in side.lone and near not in found and not graph.rooted:
                found[near] = far, graph.exact
    elif graph.kind.outward > 0:
        for (source, target), entry in side.edge_causes.items():
            sure = entry.proved and entry.source_key == side.identity(source) and bool(graph.links[target])
            if sure and side.partner[target] < 0 and not found.get(target, (0, False))[1]:
                found[target] = source, True
    return found


def lone_ref(side: Side, node: int) -> Ref:
    """An unlinked node has its cause's name, where it is the one node that the cause's edge can lead to."""
    ref = side.ref(node)
    entry = side.node_causes.get(node)
    if ref.name is None and entry and entry.target.name and entry.sole and entry.is_at(side, node):
        direct = any(target == node and cause is entry for (_, target), cause in side.edge_causes.items())
        return entry.target if direct else ref
    return ref


def _nodes(side: Side, index: CauseIndex) -> tuple[NodeChange, ...]:
    if not side.lone:
        return ()
    nodes, hangs_from = side.graph.nodes, parents(side)
    found = []
    for node in side.lone:
        via = None
        if node in hangs_from:
            parent, proved = hangs_from[node]
            via = Via(nodes[parent].id or None, side.ref(parent), "proved" if proved else "likely")
        area, cause = nodes[node], index(side.node_causes.get(node))
        found.append(
            NodeChange(area.id or None, area.line or None, lone_ref(side, node), via, cause, node in side.capped)
        )
    return tuple(found)


def _edges(side: Side, index: CauseIndex) -> tuple[EdgeChange, ...]:
    graph = side.graph
    lines: dict[Edge, int | None]
    if side.edges_compared:
        edges = graph.edges or ()
        lines = {edges[at]: graph.edge_lines[at] if graph.edge_lines else None for at in side.lone_edges}
    else:
        lines = {edge_to(graph, side.ancestry, node): None for node in side.lone if side.ancestry.proved(node)}
    found = []
    for (a, b), line in lines.items():
        entry = side.edge_causes.get((a, b)) or side.node_causes.get(a) or side.node_causes.get(b)
        ids = graph.nodes[a].id or None, graph.nodes[b].id or None
        found.append(EdgeChange(*ids, side.ref(a), lone_ref(side, b), line, index(entry)))
    return tuple(found)


def _quiet_notes(delta: Delta, old: Side, new: Side, *, redrawn: bool) -> list[str]:
    """Why a map with no real change differs, and what it might be hiding."""
    if delta.same_source:
        return []
    graph = delta.graph
    if not redrawn:
        unnamed = any(not link and not label for link, label in zip(graph.links, graph.labels, strict=True))
        return ["label-unseen"] * (
            delta.equal_md5 is False and unnamed and not graph.skips_ids and old.graph.path == graph.path
        )
    order = [twin for twin in old.partner if twin >= 0]
    comparable = graph.kind.noun == "file" and graph.numbered and graph.dialect == old.graph.dialect
    reordered = comparable and any(a > b for a, b in pairwise(order))
    notes = ["reordered"] * reordered
    if len(graph.nodes) > 2 and not (new.edges_compared and graph.exact) and graph.kind.name != "directory":
        notes += ["edges-unseen"] * (graph.dialect != "plain" or graph.edges is not None)
    if not graph.holds_unlinked and not old.graph.holds_unlinked and graph.kind.name == "include":
        notes.append("unlinked-unseen")
    return notes


def describe(
    delta: Delta, altered: tuple[Alteration, ...], index: CauseIndex, *, has_cause: bool, single: bool
) -> MapDiff:
    old, new, graph = delta.old, delta.new, delta.graph
    removed, added = (_nodes(side, index) if side else () for side in (old, new))
    edges_removed, edges_added = (_edges(side, index) if side else () for side in (old, new))
    # A patch entry with no lines at all is a plain rename, which leaves nothing unknown about the change.
    partial = any(side.graph.partial and (side.graph.order or side.graph.edges) for side in delta.sides)
    notes = [*delta.notes, *["partial"] * partial, *["capped"] * any(side.capped for side in delta.sides)]
    layout = delta.layout
    status: Status = "added" if new else "removed"
    if old and new:
        before = old.graph
        redrawn = bool(layout.redrawn or layout.touched or old.uncompared or new.uncompared)
        redrawn |= before.splines != graph.splines
        redrawn |= [each[4:] for each in before.frames] != [each[4:] for each in graph.frames]
        if added or removed or edges_added or edges_removed or has_cause or any(each.real for each in altered):
            status = "changed"
        else:
            status = "layout" if redrawn or altered else "same"
            notes += _quiet_notes(delta, old, new, redrawn=redrawn)
        quiet = {difference.attribute for each in altered if not each.real for difference in each.differences}
        notes += ["renamed"] * (before.path != graph.path and not single and "#" not in graph.path)
        notes += ["moved-subject"] * ("label" in quiet) + ["relinked"] * ("href" in quiet)
        unequal = before.holds_unlinked != graph.holds_unlinked or (before.edges is None) != (graph.edges is None)
        notes += ["dialect"] * unequal
    subject = graph.label if graph.kind is not HIERARCHY else ""
    if not subject and graph.nodes and (graph.rooted or graph.kind is HIERARCHY):
        subject = delta.sides[-1].ref(0).name or ""
    return MapDiff(
        delta.path,
        old.graph.path if old else None,
        status,
        graph.kind.name,
        subject,
        graph.file,
        partial,
        (len(old.graph.order) if old else 0, len(new.graph.order) if new else 0),
        added,
        removed,
        altered,
        edges_added,
        edges_removed,
        layout.moved,
        layout.resized,
        layout.renumbered,
        tuple(notes),
    )
