"""The maps of one docs folder: what they claim, and then each one's differences put down to the edits that stand."""

import functools
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from mapdiff.age import NEW
from mapdiff.doxygen.kinds import DIRECTORY, KINDS, OTHER
from mapdiff.maps.claims.claim import Claim, Entity, Key
from mapdiff.maps.claims.counterparts import Counterparts
from mapdiff.maps.claims.edit_index import EditIndex
from mapdiff.maps.claims.from_any_map import AnyMapReader
from mapdiff.maps.claims.from_own_maps import OwnMapsReader
from mapdiff.maps.claims.projects import DrawnProjects
from mapdiff.maps.explain.marks import DirectoryEdges, Marks, mark_edits
from mapdiff.maps.match.attributes import AlteredPart, altered_parts
from mapdiff.maps.match.map_pair import Side
from mapdiff.maps.read.graph import Edge

_FRAME = Entity(Key("box", ""), "node", None, is_external=True, hint="a cluster or edge label")


class EditedSite(NamedTuple):
    """The lists for maps are in the order of `projects.compared.pairs`."""

    projects: DrawnProjects
    counterparts: Counterparts
    edits: Sequence[Claim]
    """Those that were given, in their order, and then the differences that say nothing about code."""
    marks: Sequence[Sequence[Marks]]
    """For each side that a map has."""
    alterations: Sequence[Sequence[AlteredPart]]
    directories: Mapping[int, tuple[str, str]]
    """For an include: the two folders of which it made or ended the dependency."""


def _lone_nodes(projects: DrawnProjects, side: Side, other: Side, *, explained: bool) -> Sequence[int]:
    """In a map of Doxygen's, one counts only without pages to say better, or another Doxygen to put it down to."""
    if side.graph.dialect == "plain":
        return side.lone
    if explained or side.edges_compared or side.graph.kind is DIRECTORY or side.graph.dialect != other.graph.dialect:
        return ()
    has_pages = any(site.pages.paths for site in projects.sites.sides)
    return () if has_pages else [node for node in side.lone if side.ancestry.parent[node] < 0]


def _map_only_edits(
    projects: DrawnProjects, side: Side, altered: Sequence[AlteredPart], *, explained: bool
) -> Iterator[tuple[Claim, Edge]]:
    """Real differences that say nothing about code: in a map that is not Doxygen's, or a box with no known edge.

    Each comes with its edge, or its node twice. Where it has neither, the root stands in.
    """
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


def _add_map_only_edits(
    edits: list[Claim], projects: DrawnProjects, altered: Sequence[AlteredPart], marks: Sequence[Marks]
) -> None:
    """Appends them to `edits`, and marks each in the map. `altered` has the attributes that no edit can account for."""
    explained = any(each.shown or each.capped for each in marks)
    for own in marks:
        for edit, (start, end) in _map_only_edits(projects, own.side, altered, explained=explained):
            own.shown[at := len(edits)] = start, end
            edits.append(edit)
            if edit.part_of_map in ("map", "all", "node"):
                own.nodes.update(dict.fromkeys([end] if edit.part_of_map == "node" else own.side.lone, at))
            elif start != end or edit.part_of_map == "edge":
                own.edges[start, end] = at


class SiteMaps:
    def __init__(self, projects: DrawnProjects, known: Sequence[Claim], *, fold_directories: bool) -> None:
        """`known` has the edits from better readers. With `fold_directories`, directory graphs make no claims."""
        self._projects, self._known, self._fold_directories = projects, known, fold_directories
        self._counterparts = Counterparts(projects, (pair for each in known for pair in each.twins))
        self._altered = [altered_parts(pair) or () for pair in projects.compared.pairs]

    def claims(self) -> list[Claim]:
        """The edits that the graphs show. Some of them may repeat a known one."""
        own, is_false_loop = OwnMapsReader(self._projects, self._counterparts), self._projects.maps[NEW].is_false_loop
        index = EditIndex([*self._known, *own.claims(self._altered)])
        AnyMapReader(self._projects, own, index).read(set(KINDS) - {DIRECTORY} if self._fold_directories else KINDS)
        claims = index.edits[len(self._known) :]
        return [each for each in claims if not (each.source and is_false_loop(each.source, each.target))]

    def explained_by(self, edits: Sequence[Claim]) -> EditedSite:
        """Puts each map's differences down to these edits. What is left over and real becomes an edit too."""
        projects, index, found = self._projects, EditIndex(edits), list(edits)
        directories = DirectoryEdges(projects, edits)
        marks = [list(map(Marks, pair.sides)) for pair in projects.compared.pairs]
        for pair, altered, own in zip(projects.compared.pairs, self._altered, marks, strict=True):
            is_plain, is_directory = pair.graph.dialect == "plain", pair.graph.kind is DIRECTORY
            if is_directory and self._fold_directories:
                directories.mark(altered, own)
            elif pair.md5 != "equal" and not is_plain:
                mark_edits(index, projects, altered, own)
            has_own_attributes = is_plain or (is_directory and not self._fold_directories)
            _add_map_only_edits(found, projects, altered if has_own_attributes else (), own)
        return EditedSite(projects, self._counterparts, found, marks, self._altered, directories.consequences)
