"""One pair of maps as the report's MapDiff."""

from collections.abc import Callable, Iterator
from itertools import pairwise

from mapdiff.assemble.views import MapView
from mapdiff.doxygen.kinds import DIRECTORY, HIERARCHY, INCLUDE
from mapdiff.maps.match.attributes import AlteredPart
from mapdiff.maps.match.map_pair import MapPair
from mapdiff.maps.match.side import Side
from mapdiff.maps.read.ancestry import edge_to
from mapdiff.maps.read.graph import Edge, Graph
from mapdiff.report.basics import Ref
from mapdiff.report.maps import Alteration, EdgeChange, MapDiff, NodeChange, Status, Via


class SideWriter:
    def __init__(self, view: MapView, side: Side) -> None:
        self._view, self.side, self.marks = view, side, view.marks[side.revision]
        self._edits = view.site.edits
        # An unlabelled box has its edit's name, unless another such edit of the same source could be meant.
        by_source: dict[int, list[tuple[int, int]]] = {}
        for (source, target), at in self.marks.edges.items():
            is_unlabelled = not side.graph.links[target] and not side.graph.labels[target]
            if is_unlabelled and self.marks.shown.get(at) == (source, target):
                by_source.setdefault(source, []).append((target, at))
        self._names = {found[0][0]: found[0][1] for found in by_source.values() if len(found) == 1}

    def ref(self, node: int) -> Ref:
        words = self._view.words
        ref = self._view.box(self.side, node)
        return words.target(self._edits[self._names[node]]) if ref.name is None and node in self._names else ref

    def position(self, edit: int | None) -> int | None:
        """In `Report.changes`."""
        return None if edit is None else self._view.folder.positions.get(edit)

    def _is_left_out(self, edit: int | None) -> bool:
        return edit is not None and edit not in self._view.folder.positions

    def _parents(self) -> dict[int, tuple[int, bool]]:
        """Where the order of the areas leaves a node's includer open, a proved edit settles it."""
        side, found = self.side, self.side.lone_parents()
        if side.edges_compared or side.graph.kind.outward <= 0:
            return found
        for (source, target), at in self.marks.edges.items():
            sure = self._edits[at].proved and self._edits[at].source and side.graph.links[target]
            if sure and side.partner[target] < 0 and not found.get(target, (0, False))[1]:
                found[target] = source, True
        return found

    def nodes(self) -> Iterator[NodeChange]:
        areas, parents = self.side.graph.nodes, self._parents() if self.side.lone else {}
        for node in self.side.lone:
            via, edit, area = None, self.marks.nodes.get(node), areas[node]
            if node in parents:
                parent, proved = parents[node]
                via = Via(areas[parent].id or None, self.ref(parent), "proved" if proved else "likely")
            if not self._is_left_out(edit):
                yield NodeChange(
                    area.id or None,
                    area.line or None,
                    self.ref(node),
                    via,
                    self._view.folder.causes.get(edit),
                    node in self.marks.capped,
                )

    def edit_of(self, edge: Edge) -> int | None:
        found = (self.marks.edges.get(edge), *map(self.marks.nodes.get, edge))
        return next((each for each in found if each is not None), None)

    def edges(self) -> Iterator[EdgeChange]:
        side, graph = self.side, self.side.graph
        if side.edges_compared:
            lines = {(graph.edges or ())[at]: graph.edge_lines[at] if graph.edge_lines else 0 for at in side.lone_edges}
        else:
            lines = {edge_to(graph, side.ancestry, node): 0 for node in side.lone if side.ancestry.proved(node)}
        for (a, b), line in lines.items():
            if not self._is_left_out(edit := self.edit_of((a, b))):
                ids = graph.nodes[a].id or None, graph.nodes[b].id or None
                yield EdgeChange(*ids, self.ref(a), self.ref(b), line or None, self._view.folder.causes.get(edit))


def _alteration(altered: AlteredPart, old: Side, new: SideWriter) -> Alteration:
    refs = [new.ref(node) for node in altered.nodes]
    if len(refs) == 1:
        ids = new.side.graph.nodes[altered.nodes[0]].id, old.graph.nodes[new.side.partner[altered.nodes[0]]].id
        return Alteration(ids[0] or None, ids[1] or None, altered.line, refs[0], altered.differences, altered.real)
    ref = (
        Ref(refs[0].name, None, f"{refs[0].text} → {refs[1].text}")
        if refs
        else Ref(None, None, "a cluster or edge label")
    )
    return Alteration(None, None, altered.line, ref, altered.differences, altered.real)


def _is_redrawn(pair: MapPair, old: Side, new: Side) -> bool:
    def boxes(graph: Graph) -> list[tuple[int, ...]]:
        return [(each.x, each.y, each.width, each.height) for each in graph.frames]

    nodes = bool(pair.layout.redrawn or pair.layout.touched or old.uncompared or new.uncompared)
    return nodes or old.graph.splines != new.graph.splines or boxes(old.graph) != boxes(new.graph)


def _quiet_notes(pair: MapPair, old: Side, new: Side) -> Iterator[str]:
    """Why a map with no real change differs, and what it might be hiding."""
    graph = new.graph
    if not _is_redrawn(pair, old, new):
        unnamed = any(not link and not label for link, label in zip(graph.links, graph.labels, strict=True))
        if pair.md5 == "different" and unnamed and not graph.skips_ids and old.graph.path == graph.path:
            yield "label-unseen"
        return
    comparable = graph.kind.noun == "file" and graph.numbered and graph.dialect == old.graph.dialect
    if comparable and any(a > b for a, b in pairwise(twin for twin in old.partner if twin >= 0)):
        yield "reordered"
    could_have_edges = graph.kind is not DIRECTORY and (graph.dialect != "plain" or graph.edges is not None)
    if (
        len(graph.nodes) > 2
        and could_have_edges
        and not (new.edges_compared and graph.exact)
        and graph.dialect != "built-in"
    ):
        yield "edges-unseen"
    if not graph.holds_unlinked and not old.graph.holds_unlinked and graph.kind is INCLUDE:
        yield "unlinked-unseen"


def _pair_notes(view: MapView, old: Graph, new: Graph, *, single: bool) -> Iterator[str]:
    roots = [site.root for site in view.site.projects.sites.sides]
    if old.path.removeprefix(roots[0]) != new.path.removeprefix(roots[1]) and not single and "#" not in new.path:
        yield "renamed"
    quiet = {difference.attribute for each in view.altered if not each.real for difference in each.differences}
    yield from ["moved-subject"] * ("label" in quiet) + ["relinked"] * ("href" in quiet)
    if old.holds_unlinked != new.holds_unlinked or (old.edges is None) != (new.edges is None):
        yield "evidence" if old.dialect == new.dialect else "dialect"


def _status_and_notes(view: MapView, *, single: bool) -> tuple[Status, list[str]]:
    pair, old, new = view.pair, view.pair.old, view.pair.new
    capped, explained = any(each.capped for each in view.marks), bool(view.edits())
    unexplained = ["directory" if pair.graph.kind is DIRECTORY else "unexplained"] * (not explained and not capped)
    if not old or not new:
        reason = view.site.projects.compared.gaps.reason_missing(pair.first)
        # Where edits account for the map, Doxygen's reason for not drawing it no longer matters.
        is_worth_saying = not explained or reason in ("no-other-side", "blank")
        return "added" if new else "removed", [reason] if reason and is_worth_saying else unexplained
    notes = [*["capped"] * capped, *_pair_notes(view, old.graph, new.graph, single=single)]
    if old.lone or new.lone or old.lone_edges or new.lone_edges or explained or any(each.real for each in view.altered):
        return "changed", notes + unexplained
    status: Status = "layout" if view.altered or _is_redrawn(pair, old, new) else "same"
    return status, notes + ([] if pair.md5 == "equal" else list(_quiet_notes(pair, old, new)))


def describe(view: MapView, is_ignored: Callable[[Ref], bool], *, single: bool) -> MapDiff:
    pair, graph = view.pair, view.pair.graph
    old, new = (side and SideWriter(view, side) for side in (pair.old, pair.new))
    removed, added = (
        tuple(each for each in side.nodes() if not is_ignored(each.ref)) if side else () for side in (old, new)
    )
    edges_removed, edges_added = (
        tuple(each for each in side.edges() if not is_ignored(each.source) and not is_ignored(each.target))
        if side
        else ()
        for side in (old, new)
    )
    altered = (_alteration(each, pair.old, new) for each in view.altered) if pair.old and new else ()
    # A patch entry with no lines at all is a plain rename, which leaves nothing unknown about the change.
    partial = any(side.graph.partial and (side.graph.order or side.graph.edges) for side in pair.sides)
    status, notes = _status_and_notes(view, single=single)
    subject = graph.label if graph.kind is not HIERARCHY else ""
    if not subject and graph.nodes and (graph.rooted or graph.kind is HIERARCHY):
        subject = view.box(pair.sides[-1], 0).name or ""
    return MapDiff(
        graph.path,
        pair.old.graph.path if pair.old else None,
        status,
        graph.kind.name,
        subject,
        graph.file,
        partial,
        (len(pair.old.graph.order) if pair.old else 0, len(graph.order) if pair.new else 0),
        added,
        removed,
        tuple(each for each in altered if not is_ignored(each.ref)),
        edges_added,
        edges_removed,
        pair.layout.moved,
        pair.layout.resized,
        pair.layout.renumbered,
        (*["partial"] * partial, *notes),
    )
