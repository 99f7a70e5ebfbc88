"""Real differences that say nothing about code: those in maps that are not Doxygen's, and boxes with no known edge."""

from collections.abc import Iterator, Sequence

from mapdiff.doxygen.kinds import DIRECTORY, OTHER
from mapdiff.maps.claims.claim import Claim, Entity, Key
from mapdiff.maps.claims.projects import DrawnProjects
from mapdiff.maps.explain.marks import Marks
from mapdiff.maps.match.attributes import AlteredPart
from mapdiff.maps.match.map_pair import MapPair
from mapdiff.maps.match.side import Side
from mapdiff.maps.read.graph import Edge

Placed = tuple[Claim, Edge]
"""An edit with its edge, or its node twice. Where it has neither, the root stands in."""
_FRAME = Entity(Key("box", ""), "node", None, is_external=True, hint="a cluster or edge label")


def _whole_map(side: Side, *, all_maps: bool) -> Placed:
    graph = side.graph
    name = f"{'map' if graph.kind is OTHER else graph.kind.name + ' graph of'} {graph.label or graph.path}"
    target = Entity(Key("box", ""), "node", None if all_maps else name, is_external=True)
    return Claim(side.change, "", None, target, True, file=graph.file, part_of_map="all" if all_maps else "map"), (0, 0)


def _nodes(projects: DrawnProjects, side: Side, nodes: Sequence[int]) -> Iterator[Placed]:
    parents = side.lone_parents() if nodes else {}
    for node in nodes:
        parent, proved = parents.get(node, (-1, True))
        beside = projects.of_box(side, parent) if parent >= 0 else None
        edit = Claim(side.change, "", beside, projects.of_box(side, node), proved, file=side.graph.file)
        yield edit._replace(part_of_map="node"), (node, node)


def _edges(projects: DrawnProjects, side: Side) -> Iterator[Placed]:
    """The changed edges whose ends exist in both revisions."""
    lone = set(side.lone)
    for edge in ((side.graph.edges or ())[at] for at in side.lone_edges):
        if lone.isdisjoint(edge):
            source, target = (projects.of_box(side, node) for node in edge)
            yield Claim(side.change, "", source, target, True, file=side.graph.file, part_of_map="edge"), edge


def _attributes(projects: DrawnProjects, side: Side, altered: Sequence[AlteredPart]) -> Iterator[Placed]:
    for each in (each for each in altered if each.real):
        ends = [projects.of_box(side, node) for node in each.nodes]
        target = ends[-1] if ends else _FRAME
        edit = Claim("altered", "", ends[0] if ends[1:] else None, target, True, file=side.graph.file, aspect="other")
        place = (each.nodes[0], each.nodes[-1]) if each.nodes else (0, 0)
        yield edit._replace(part_of_map="attributes", differences=each.differences), place


def _is_only_evidence(projects: DrawnProjects, side: Side, other: Side) -> bool:
    """Whether there are no pages to say better, and no other Doxygen to put a difference down to."""
    has_pages = any(site.pages.paths for site in projects.sites.sides)
    return side.graph.kind is not DIRECTORY and not has_pages and side.graph.dialect == other.graph.dialect


def _of_side(projects: DrawnProjects, side: Side, *, explained: bool) -> Iterator[Placed]:
    plain = side.graph.dialect == "plain"
    if not side.other:
        reason = projects.compared.gaps.reason_missing(side)
        # Where the other side has pages, the code was still compared.
        nothing_there = reason == "no-other-side" and not projects.sites.sides[side.revision.other].pages.paths
        if nothing_there or reason == "blank" or (not explained and (plain or projects.revisions.named)):
            yield _whole_map(side, all_maps=nothing_there)
    elif plain:
        yield from _nodes(projects, side, side.lone)
        yield from _edges(projects, side)
    elif not explained and not side.edges_compared and _is_only_evidence(projects, side, side.other):
        yield from _nodes(projects, side, [node for node in side.lone if side.ancestry.parent[node] < 0])


def add_map_only_edits(
    edits: list[Claim], projects: DrawnProjects, pair: MapPair, altered: Sequence[AlteredPart], marks: Sequence[Marks]
) -> None:
    """Appends them to `edits`, and marks each in the map. `altered` has the attributes that no edit can account for."""
    explained = any(each.shown or each.capped for each in marks)
    for side in pair.sides:
        own, attributes = marks[side.revision], _attributes(projects, side, altered if side is pair.new else ())
        for edit, (start, end) in *_of_side(projects, side, explained=explained), *attributes:
            at = len(edits)
            edits.append(edit)
            own.shown[at] = start, end
            if edit.part_of_map in ("map", "all", "node"):
                own.nodes.update(dict.fromkeys([end] if edit.part_of_map == "node" else side.lone, at))
            elif start != end or edit.part_of_map == "edge":
                own.edges[start, end] = at
