"""A pair of maps with the edits that it shows: as the report's MapDiff, and as the place of a change."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import pairwise
from typing import NamedTuple

from mapdiff.age import NEW, OLD
from mapdiff.assemble.selection import Selected, WordedEdits
from mapdiff.assemble.wording import Wording
from mapdiff.doxygen.kinds import DIRECTORY, HIERARCHY, INCLUDE
from mapdiff.maps.explain.marks import Marks
from mapdiff.maps.explain.site_maps import EditedSite
from mapdiff.maps.match.attributes import AlteredPart
from mapdiff.maps.match.map_pair import MapPair, Side
from mapdiff.maps.read.graph import Edge, Graph
from mapdiff.report.basics import Ref
from mapdiff.report.changes import Cause, Finding, Place
from mapdiff.report.maps import Alteration, EdgeChange, MapDiff, NodeChange, Status, Via

_IsIgnored = Callable[[Ref], bool]


class MapView(NamedTuple):
    folder: WordedEdits
    site: EditedSite
    words: Wording
    pair: MapPair
    marks: Sequence[Marks]
    """For each of `pair.sides`."""
    altered: Sequence[AlteredPart]

    def box(self, marks: Marks, node: int) -> Ref:
        """Names a node. An unlabelled one has the name that its edit gives it."""
        side = marks.side
        ref = self.words.box(side.age, self.site.projects.of_box(side, node), side.graph.labels[node] or "")
        edit = None if ref.name else marks.targets.get(node)
        return ref if edit is None else self.words.target(self.site.edits[edit])

    def edits(self) -> set[int]:
        return {*self.marks[0].shown, *self.marks[-1].shown}

    def showing(self, edit: int) -> Marks:
        """The side that shows an edit. An alteration may show on both, and then the new side counts."""
        return self.marks[-1 if edit in self.marks[-1].shown else 0]


def _merit(view: MapView, at: int) -> tuple[int, ...]:
    """The edited thing's own map is best, and after that a small one in which the change is marked."""
    marks, edit = view.showing(at), view.site.edits[at]
    graph, partner, (source, target) = marks.side.graph, marks.side.partner, marks.shown[at]
    is_marked = source != target or not edit.source
    shows_both_names = edit.change != "altered" or len(view.marks) == 2
    is_own = graph.rooted and source == 0 and graph.kind.outward >= 0 and graph.kind.noun == edit.subject.noun
    has_lone_end = bool(graph.nodes) and min(partner[source], partner[target]) < 0
    return is_marked, shows_both_names, is_own, graph.kind.relation == edit.relation, has_lone_end, -len(graph.nodes)


def _near_and_far(side: Side, edge: Edge) -> Edge:
    """The far end is the one that came or went, or else the one further from the root."""
    source, target = edge
    if (side.partner[source] < 0) != (side.partner[target] < 0):
        return edge if side.partner[target] < 0 else (target, source)
    return (target, source) if side.graph.kind.outward < 0 or target == 0 else edge


def _place(view: MapView, marks: Marks, at: int) -> Place:
    side, graph, edge = marks.side, marks.side.graph, marks.shown[at]
    if not graph.nodes or view.site.edits[at].part_of_map in ("map", "all"):
        return Place(view.pair.graph.path, graph.file, None, 1, side.age or None)
    near, far = _near_and_far(side, edge)
    # Where only the edge is new, its own area shows it.
    line = (side.partner[far] >= 0 and marks.lone_edges.get(edge)) or graph.nodes[far].line
    file, new_line = graph.file, None
    if side.age is NEW:
        new_line = line or 1
    elif view.pair.new:  # A removal is marked on its includer's line, if the new side still has that node.
        new, twin = view.pair.new.graph, side.partner[near]
        file, new_line = new.file, (twin >= 0 and new.nodes[twin].line) or 1
    return Place(view.pair.graph.path, file, graph.nodes[far].id or None, line or None, new_line)


def with_maps(line: Selected, map_indexes: Mapping[int, int]) -> Cause | Finding:
    """Adds the maps that show a change. `map_indexes` has their indexes in `Report.maps` by the id() of each pair."""
    if not line.views:
        return line.change
    views = sorted(line.views, key=lambda each: _merit(*each), reverse=True)
    (best, at), indexes = views[0], tuple(map_indexes[id(view.pair)] for view, _ in views)
    paths, marks = tuple(sorted(view.pair.graph.path for view, _ in views)), best.showing(at)
    change = line.change._replace(maps=paths, place=_place(best, marks, at), map_indexes=indexes)
    if not isinstance(change, Cause) or not change.source:
        return change
    is_all_new = best.site.projects.compared.gaps.reason_missing(marks.side) in ("switched", "no-other-side")
    nodes = () if is_all_new else marks.brought.get(at, ())
    return change._replace(brought=tuple(best.box(marks, node) for node in nodes if node not in marks.shown[at]))


def _parents(view: MapView, marks: Marks) -> dict[int, Via]:
    """Gives each lone node's includer. Where the order of the areas leaves it open, a proved edit settles it."""
    side, found = marks.side, marks.side.lone_parents()
    for (source, target), at in marks.edges.items() if not side.edges_compared and side.graph.kind.outward > 0 else ():
        sure = view.site.edits[at].proved and view.site.edits[at].source and side.graph.links[target]
        if sure and side.partner[target] < 0 and not found.get(target, (0, False))[1]:
            found[target] = source, True
    return {
        node: Via(side.graph.nodes[parent].id or None, view.box(marks, parent), "proved" if proved else "likely")
        for node, (parent, proved) in found.items()
    }


def _nodes(view: MapView, marks: Marks, is_ignored: _IsIgnored) -> Iterator[NodeChange]:
    parents = _parents(view, marks) if marks.side.lone else {}
    for node in marks.side.lone:
        edit, area, ref = marks.nodes.get(node), marks.side.graph.nodes[node], view.box(marks, node)
        if (edit is None or edit in view.folder.positions) and not is_ignored(ref):
            cause = view.folder.causes.get(edit)
            yield NodeChange(area.id or None, area.line or None, ref, parents.get(node), cause, node in marks.capped)


def _edges(view: MapView, marks: Marks, is_ignored: _IsIgnored) -> Iterator[EdgeChange]:
    side, areas = marks.side, marks.side.graph.nodes
    proved = (side.edge_to(node) for node in side.lone if side.ancestry.proved(node))
    for a, b in marks.lone_edges if side.edges_compared else proved:
        edit, refs, line = marks.edit_of((a, b)), (view.box(marks, a), view.box(marks, b)), marks.lone_edges.get((a, b))
        if (edit is None or edit in view.folder.positions) and not any(map(is_ignored, refs)):
            yield EdgeChange(areas[a].id or None, areas[b].id or None, *refs, line, view.folder.causes.get(edit))


def _alteration(view: MapView, altered: AlteredPart) -> Alteration:
    (old, new), refs = view.pair.sides, [view.box(view.marks[NEW], node) for node in altered.nodes]
    if len(refs) == 1:
        ids = new.graph.nodes[altered.nodes[0]].id, old.graph.nodes[new.partner[altered.nodes[0]]].id
        return Alteration(ids[0] or None, ids[1] or None, altered.line, refs[0], altered.differences, altered.real)
    ref = Ref(refs[0].name if refs else None, None, " → ".join(each.text for each in refs) or "a cluster or edge label")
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
    are_seen = (new.edges_compared and graph.exact) or graph.dialect == "built-in"
    if len(graph.nodes) > 2 and could_have_edges and not are_seen:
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


def describe(view: MapView, is_ignored: _IsIgnored, *, single: bool) -> MapDiff:
    pair, graph = view.pair, view.pair.graph
    nodes = {marks.side.age: tuple(_nodes(view, marks, is_ignored)) for marks in view.marks}
    edges = {marks.side.age: tuple(_edges(view, marks, is_ignored)) for marks in view.marks}
    # A patch entry with no lines at all is a plain rename, which leaves nothing unknown about the change.
    partial = any(side.graph.partial and (side.graph.order or side.graph.edges) for side in pair.sides)
    status, notes = _status_and_notes(view, single=single)
    subject = graph.label if graph.kind is not HIERARCHY else ""
    if not subject and graph.nodes and (graph.rooted or graph.kind is HIERARCHY):
        subject = view.box(view.marks[-1], 0).name or ""
    return MapDiff(
        graph.path,
        pair.old.graph.path if pair.old else None,
        status,
        graph.kind.name,
        subject,
        graph.file,
        partial,
        nodes=(len(pair.old.graph.order) if pair.old else 0, len(graph.order) if pair.new else 0),
        added=nodes.get(NEW, ()),
        removed=nodes.get(OLD, ()),
        altered=tuple(found for each in view.altered if not is_ignored((found := _alteration(view, each)).ref)),
        edges_added=edges.get(NEW, ()),
        edges_removed=edges.get(OLD, ()),
        moved=pair.layout.moved,
        resized=pair.layout.resized,
        renumbered=pair.layout.renumbered,
        notes=(*["partial"] * partial, *notes),
    )
