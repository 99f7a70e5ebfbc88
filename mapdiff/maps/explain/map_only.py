"""Real differences that say nothing about code: those in maps that are not Doxygen's, and boxes with no known edge."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from mapdiff.age import AGES, NEW, Age
from mapdiff.doxygen.kinds import DIRECTORY, OTHER
from mapdiff.maps.claims.model import Claim, Entity, Key
from mapdiff.maps.claims.projects import DrawnProjects
from mapdiff.maps.explain.attribute import Marks
from mapdiff.maps.match.alterations import Altered
from mapdiff.maps.match.changed_edges import lone_parents
from mapdiff.maps.match.pair import MapPair, Side
from mapdiff.maps.read.graph import Edge

Found = tuple[Claim, Edge]
"""An edit with its edge, or its node twice. Where it has neither, the root stands in."""
_FRAME = Entity(Key("box", ""), "node", None, is_external=True, hint="a cluster or edge label")


def _whole_map(side: Side, *, all_maps: bool) -> Found:
    graph = side.graph
    name = f"{'map' if graph.kind is OTHER else graph.kind.name + ' graph of'} {graph.label or graph.path}"
    target = Entity(Key("box", ""), "node", None if all_maps else name, is_external=True)
    return Claim(side.change, "", None, target, True, file=graph.file, part_of_map="all" if all_maps else "map"), (0, 0)


def _nodes(projects: DrawnProjects, pair: MapPair, side: Side, nodes: Sequence[int]) -> Iterator[Found]:
    parents = lone_parents(side) if nodes else {}
    for node in nodes:
        parent, proved = parents.get(node, (-1, True))
        beside = projects.of_box(pair, side, parent) if parent >= 0 else None
        edit = Claim(side.change, "", beside, projects.of_box(pair, side, node), proved, file=side.graph.file)
        yield edit._replace(part_of_map="node"), (node, node)


def _edges(projects: DrawnProjects, pair: MapPair, side: Side) -> Iterator[Found]:
    """The changed edges whose ends exist in both revisions."""
    lone = set(side.lone)
    for edge in ((side.graph.edges or ())[at] for at in side.lone_edges):
        if lone.isdisjoint(edge):
            source, target = (projects.of_box(pair, side, node) for node in edge)
            yield Claim(side.change, "", source, target, True, file=side.graph.file, part_of_map="edge"), edge


def _attributes(projects: DrawnProjects, pair: MapPair, side: Side, altered: Sequence[Altered]) -> Iterator[Found]:
    for each in (each for each in altered if each.real):
        ends = [projects.of_box(pair, side, node) for node in each.nodes]
        target = ends[-1] if ends else _FRAME
        edit = Claim("altered", "", ends[0] if ends[1:] else None, target, True, file=side.graph.file, aspect="other")
        place = (each.nodes[0], each.nodes[-1]) if each.nodes else (0, 0)
        yield edit._replace(part_of_map="attributes", differences=each.differences), place


def _is_only_evidence(projects: DrawnProjects, pair: MapPair) -> bool:
    """Whether there are no pages to say better, and no other Doxygen to put a difference down to."""
    has_pages = any(site.pages.paths for site in projects.sites.sides)
    return pair.graph.kind is not DIRECTORY and not has_pages and len({side.graph.dialect for side in pair.sides}) == 1


def _of_side(
    projects: DrawnProjects, pair: MapPair, side: Side, altered: Sequence[Altered], marks: Sequence[Marks]
) -> Iterator[Found]:
    plain = side.graph.dialect == "plain"
    explained = any(each.shown or each.capped for each in marks)
    if len(pair.sides) == 1:
        reason = projects.compared.gaps.reason_missing(side)
        named = projects.revisions.named
        # Where the other side has pages, the code was still compared.
        nothing_there = reason == "no-other-side" and not projects.sites.sides[side.revision.other].pages.paths
        if nothing_there or reason == "blank" or (not explained and (plain or named)):
            yield _whole_map(side, all_maps=nothing_there)
    elif plain:
        yield from _nodes(projects, pair, side, side.lone)
        yield from _edges(projects, pair, side)
        yield from _attributes(projects, pair, side, altered if side.revision is NEW else ())
    elif not explained and not side.edges_compared and _is_only_evidence(projects, pair):
        yield from _nodes(projects, pair, side, [node for node in side.lone if side.ancestry.parent[node] < 0])


class MapOnlyEdit(NamedTuple):
    revision: Age
    edit: Claim
    place: Edge


def map_only_edits(
    projects: DrawnProjects, pair: MapPair, altered: Sequence[Altered], marks: Sequence[Marks], *, counts: bool
) -> list[MapOnlyEdit]:
    """`counts` takes in a directory graph's counts of file pairs."""
    found = [
        MapOnlyEdit(side.revision, *each)
        for side in pair.sides
        for each in _of_side(projects, pair, side, altered, marks)
    ]
    if counts and pair.new and pair.graph.kind is DIRECTORY:
        found += (MapOnlyEdit(NEW, *each) for each in _attributes(projects, pair, pair.new, altered))
    return found


def with_marks(
    pair: MapPair, marks: tuple[Marks, Marks], found: Sequence[MapOnlyEdit], *, first: int
) -> tuple[Marks, Marks]:
    """The map's marks with those of these edits, of which the first has this position."""
    if not found:
        return marks
    shown, nodes, edges = (
        [dict(each.shown) for each in marks],
        [dict(each.nodes) for each in marks],
        [dict(each.edges) for each in marks],
    )
    lone = {side.revision: side.lone for side in pair.sides}
    for at, (revision, edit, (start, end)) in enumerate(found, first):
        shown[revision][at] = start, end
        if edit.part_of_map in ("map", "all", "node"):
            nodes[revision].update(dict.fromkeys([end] if edit.part_of_map == "node" else lone[revision], at))
        elif start != end or edit.part_of_map == "edge":
            edges[revision][start, end] = at
    old, new = (Marks(shown[each], nodes[each], edges[each], marks[each].capped) for each in AGES)
    return old, new
