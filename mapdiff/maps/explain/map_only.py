"""Real differences that say nothing about code: those in maps that are not Doxygen's, and boxes with no known edge."""

import functools
from collections.abc import Iterator, Sequence

from mapdiff.doxygen.kinds import DIRECTORY, OTHER
from mapdiff.maps.claims.claim import Claim, Entity, Key
from mapdiff.maps.claims.projects import DrawnProjects
from mapdiff.maps.explain.marks import Marks
from mapdiff.maps.match.attributes import AlteredPart
from mapdiff.maps.match.side import Side
from mapdiff.maps.read.graph import Edge

_FRAME = Entity(Key("box", ""), "node", None, is_external=True, hint="a cluster or edge label")


def _lone_nodes(projects: DrawnProjects, side: Side, other: Side, *, explained: bool) -> Sequence[int]:
    """In a map of Doxygen's, one counts only without pages to say better, or another Doxygen to put it down to."""
    if side.graph.dialect == "plain":
        return side.lone
    if explained or side.edges_compared or side.graph.kind is DIRECTORY or side.graph.dialect != other.graph.dialect:
        return ()
    has_pages = any(site.pages.paths for site in projects.sites.sides)
    return () if has_pages else [node for node in side.lone if side.ancestry.parent[node] < 0]


def _differences(
    projects: DrawnProjects, side: Side, altered: Sequence[AlteredPart], *, explained: bool
) -> Iterator[tuple[Claim, Edge]]:
    """Each with its edge, or its node twice. Where it has neither, the root stands in."""
    graph, plain = side.graph, side.graph.dialect == "plain"
    claim = Claim(side.change, "", None, _FRAME, True, file=graph.file)
    if not side.other:
        reason = projects.compared.gaps.reason_missing(side)
        # Where the other side has pages, the code was still compared.
        if reason == "no-other-side" and not projects.sites.sides[side.age.other].pages.paths:
            yield claim._replace(target=_FRAME._replace(hint=""), part_of_map="all"), (0, 0)
        elif reason == "blank" or (not explained and (plain or projects.revisions.named)):
            name = f"{'map' if graph.kind is OTHER else graph.kind.name + ' graph of'} {graph.label or graph.path}"
            yield claim._replace(target=_FRAME._replace(name=name), part_of_map="map"), (0, 0)
        return
    box, nodes = functools.partial(projects.of_box, side), _lone_nodes(projects, side, side.other, explained=explained)
    parents = side.lone_parents() if nodes else {}
    for node in nodes:
        parent, proved = parents.get(node, (-1, True))
        beside = box(parent) if parent >= 0 else None
        yield claim._replace(source=beside, target=box(node), proved=proved, part_of_map="node"), (node, node)
    for source, target in ((graph.edges or ())[at] for at in side.lone_edges if plain):
        if min(side.partner[source], side.partner[target]) >= 0:
            yield claim._replace(source=box(source), target=box(target), part_of_map="edge"), (source, target)
    for each in (each for each in altered if each.real and side.age):
        ends, place = list(map(box, each.nodes)) or [_FRAME], each.nodes or (0,)
        edit = Claim("altered", "", ends[0] if ends[1:] else None, ends[-1], True, file=graph.file, aspect="other")
        yield edit._replace(part_of_map="attributes", differences=each.differences), (place[0], place[-1])


def add_map_only_edits(
    edits: list[Claim], projects: DrawnProjects, altered: Sequence[AlteredPart], marks: Sequence[Marks]
) -> None:
    """Appends them to `edits`, and marks each in the map. `altered` has the attributes that no edit can account for."""
    explained = any(each.shown or each.capped for each in marks)
    for own in marks:
        for edit, (start, end) in _differences(projects, own.side, altered, explained=explained):
            own.shown[at := len(edits)] = start, end
            edits.append(edit)
            if edit.part_of_map in ("map", "all", "node"):
                own.nodes.update(dict.fromkeys([end] if edit.part_of_map == "node" else own.side.lone, at))
            elif start != end or edit.part_of_map == "edge":
                own.edges[start, end] = at
