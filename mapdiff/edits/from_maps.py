"""The last resort: edits read from any map, for the sources of which no better evidence has both revisions."""

from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple

from mapdiff.doxygen import names
from mapdiff.doxygen.graph import box_size
from mapdiff.doxygen.kinds import COLLABORATION, DEFAULT_CAP, HIERARCHY, KINDS, Kind
from mapdiff.edits.counterparts import Counterparts
from mapdiff.edits.index import EditIndex, SideLookup
from mapdiff.edits.model import Edit
from mapdiff.match.changed_edges import ChangedEdge, changed_edges
from mapdiff.match.gaps import unfinished
from mapdiff.match.pair import MapPair, Side
from mapdiff.project.entities import is_anonymous
from mapdiff.project.model import Dependency
from mapdiff.project.project import Projects


class _Lead(NamedTuple):
    """A changed edge that may be an edit."""

    at: int
    """The map's position among the pairs."""
    pair: MapPair
    side: Side
    edge: ChangedEdge
    capped: bool
    """The other side may lack it only because its graph was full."""


def _standing(lead: _Lead) -> tuple[bool, bool, bool, int]:
    """Best first. A collaboration graph waits for the inheritance graphs, which tell its bases from its members."""
    kind = lead.side.graph.kind
    far_from_root = lead.edge.near != 0 and kind is not HIERARCHY
    return kind is COLLABORATION, far_from_root, len(lead.pair.sides) < 2, KINDS.index(kind)


def _depth(lead: _Lead) -> int:
    depth, node = 0, lead.edge.near
    while node > 0 and depth < DEFAULT_CAP:
        depth, node = depth + 1, lead.side.ancestry.parent[node]
    return depth


def _relation(side: Side, edge: ChangedEdge) -> str | None:
    roles = side.graph.roles.get(edge.edge) if side.graph.roles else None
    if not roles:
        return side.graph.kind.relation
    return "uses" if "member" in roles else None if "instance" in roles else "inherits"


class _Reader:
    def __init__(
        self,
        projects: Projects,
        counterparts: Counterparts,
        compared: Collection[tuple[int, str, str]],
        index: EditIndex,
    ) -> None:
        self._projects, self._counterparts, self._compared, self._index = projects, counterparts, compared, index
        self._gaps = projects.compared.gaps
        self._lookups: dict[tuple[int, int], SideLookup] = {}
        self._shown: dict[int, set[int]] = {}
        """For each map, the edits that it is known to show."""
        self._maps: Counter[int] = Counter()
        """For each edit, how many maps are known to show it."""

    def leads(self, at: int, pair: MapPair, side: Side) -> Iterator[_Lead]:
        other = pair.other(side)
        if not (edges := changed_edges(side, other)):
            return
        open_ends = unfinished(other.graph) if other and self._gaps.is_truncated(other) else ()
        for each in edges:
            capped = side.partner[each.far] < 0 and side.partner[each.near] in open_ends
            yield _Lead(at, pair, side, each, capped)

    def _is_accounted_for(self, lead: _Lead, relation: str) -> bool:
        revision = lead.side.revision
        source, target = (self._projects.of_box(lead.pair, lead.side, node) for node in lead.edge.edge)
        far = self._projects.of_box(lead.pair, lead.side, lead.edge.far)
        return (
            (revision, source.key, relation) in self._compared
            or (
                source.key in self._index.entities[revision]
                and not self._counterparts.has_new_key(revision, source.key)
            )
            or (lead.side.partner[lead.edge.far] < 0 and self._counterparts.has_new_key(revision, far.key))
            or (source.key == target.key and lead.edge.near != lead.edge.far)  # A template and its instance.
            or is_anonymous(source)
            or (source.is_external and lead.edge.edge[0] != 0 and not source.is_unidentified)
        )

    def _note(self, lead: _Lead, edit: int) -> None:
        shown = self._shown.setdefault(lead.at, set())
        self._maps[edit] += edit not in shown
        shown.add(edit)

    def is_new(self, lead: _Lead) -> bool:
        """Whether neither a known edit nor better evidence accounts for it."""
        side, edge, place = lead.side, lead.edge, (lead.at, lead.side.revision)
        # Only one map's lookup is kept at a time, as a tree has too many.
        if place not in self._lookups:
            self._lookups = {place: SideLookup(self._index, self._projects, lead.pair, side)}
        lookup = self._lookups[place]
        edit = lookup.edit_of(edge.edge)
        if edit is None and not edge.proved and edge.near and edge.far == edge.edge[1]:
            edit = (lookup.edit_reaching(edge.far) or (None, None))[1]
        if edit is not None:
            self._note(lead, edit)
        relation = _relation(side, edge)
        return edit is None and bool(relation) and not self._is_accounted_for(lead, relation or "")

    def add(self, lead: _Lead, *, proved: bool) -> None:
        graph, (_, node) = lead.side.graph, lead.edge.edge
        source, target = (self._projects.of_box(lead.pair, lead.side, end) for end in lead.edge.edge)
        arguments = names.template_arguments(graph.labels[node] or "") if target.noun == "class" else ""
        dependency = Dependency(target, arguments=arguments, size=box_size(graph, node))
        edit = Edit(
            lead.side.change, _relation(lead.side, lead.edge) or "", source, target, proved, dependency, graph.file
        )
        self._note(lead, self._index.add(edit))

    def settle(self, doubts: Sequence[_Lead]) -> None:
        """For the leads in one map whose includer is a guess, or that the node cap may account for."""
        doubts = [each for each in doubts if self.is_new(each)]
        shown = self._shown.get(doubts[0].at, ()) if doubts else ()
        # An edit that other maps show too is a better explanation than a guess from the order of the areas.
        explained = any(
            self._maps[edit] > 1 or self._index.edits[edit].file != doubts[0].side.graph.file for edit in shown
        )
        for each in doubts:
            if not each.capped and (each.side.edges_compared or not explained):
                self.add(each, proved=False)
        if doubts and all(each.capped for each in doubts) and not shown and not doubts[0].side.edges_compared:
            # A full edge-less map that nothing else explains: the change nearest the root moved the others.
            nearest = [each for each in doubts if _depth(each) == min(map(_depth, doubts))]
            if len({each.side.revision for each in nearest}) == 1:
                self.add(nearest[0], proved=False)


def edits_from_maps(
    projects: Projects,
    counterparts: Counterparts,
    compared: Collection[tuple[int, str, str]],
    known: Sequence[Edit],
    kinds: Collection[Kind],
) -> list[Edit]:
    """`compared` has the lists that better evidence has, and `kinds` the graphs that may start an edit."""
    index, gaps = EditIndex(known), projects.compared.gaps
    reader = _Reader(projects, counterparts, compared, index)
    leads = [
        lead
        for at, pair in enumerate(projects.compared.pairs)
        if pair.graph.kind in kinds and pair.graph.dialect != "plain" and pair.md5 != "equal"
        if len(pair.sides) == 2 or not gaps.reason_missing(pair.sides[0])
        for side in pair.sides
        for lead in reader.leads(at, pair, side)
    ]
    doubts: dict[int, list[_Lead]] = {}
    for lead in sorted(leads, key=_standing):
        if lead.capped or not lead.edge.proved:
            doubts.setdefault(lead.at, []).append(lead)
        elif reader.is_new(lead):
            reader.add(lead, proved=len(lead.pair.sides) == 2)
    for found in doubts.values():
        reader.settle(found)
    return index.edits[len(known) :]
