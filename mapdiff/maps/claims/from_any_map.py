"""The last resort: edits read from any map, for the sources whose own maps could not be compared."""

from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple

from mapdiff.age import Age
from mapdiff.doxygen.kinds import COLLABORATION, DEFAULT_CAP, HIERARCHY, KINDS, Kind
from mapdiff.maps.claims.claim import Claim, Dependency, Key
from mapdiff.maps.claims.counterparts import Counterparts
from mapdiff.maps.claims.edit_index import EditIndex, SideLookup
from mapdiff.maps.claims.projects import DrawnProjects
from mapdiff.maps.labels import is_anonymous, template_arguments
from mapdiff.maps.match.gaps import Gaps, unfinished
from mapdiff.maps.match.side import ChangedEdge, Side
from mapdiff.maps.read.graph import box_size


class _Candidate(NamedTuple):
    """A changed edge that may be an edit."""

    at: int
    """The map's position among the pairs."""
    side: Side
    edge: ChangedEdge
    capped: bool
    """The other side may lack it only because its graph was full."""


def _candidates(gaps: Gaps, at: int, side: Side) -> Iterator[_Candidate]:
    if side.changed_edges and not gaps.reason_missing(side):
        open_ends = unfinished(side.other.graph) if side.other and gaps.is_truncated(side.other) else ()
        for each in side.changed_edges:
            yield _Candidate(at, side, each, side.partner[each.far] < 0 and side.partner[each.near] in open_ends)


def _priority(candidate: _Candidate) -> tuple[bool, bool, bool, int]:
    """Sorts the best first. Collaboration graphs wait for inheritance graphs, which tell bases from members."""
    kind = candidate.side.graph.kind
    far_from_root = candidate.edge.near != 0 and kind is not HIERARCHY
    return kind is COLLABORATION, far_from_root, not candidate.side.other, KINDS.index(kind)


def _depth(candidate: _Candidate) -> int:
    depth, node = 0, candidate.edge.near
    while node > 0 and depth < DEFAULT_CAP:
        depth, node = depth + 1, candidate.side.ancestry.parent[node]
    return depth


def _relation(side: Side, edge: ChangedEdge) -> str | None:
    roles = side.graph.roles.get(edge.edge) if side.graph.roles else None
    if not roles:
        return side.graph.kind.relation
    return "uses" if "member" in roles else None if "instance" in roles else "inherits"


class _Reader:
    def __init__(
        self,
        projects: DrawnProjects,
        counterparts: Counterparts,
        compared: Collection[tuple[Age, Key, str]],
        index: EditIndex,
    ) -> None:
        self._projects, self._counterparts, self._compared, self._index = projects, counterparts, compared, index
        self._lookup: tuple[Side, SideLookup] | None = None
        """Only one map's is kept at a time, as a tree has too many."""
        self._shown: dict[int, set[int]] = {}
        """For each map, the edits that it is known to show."""
        self._maps: Counter[int] = Counter()
        """For each edit, how many maps are known to show it."""

    def _is_accounted_for(self, candidate: _Candidate, relation: str) -> bool:
        revision = candidate.side.revision
        source, target = (self._projects.of_box(candidate.side, node) for node in candidate.edge.edge)
        far = self._projects.of_box(candidate.side, candidate.edge.far)
        edited, has_new_key = self._index.entities[revision], self._counterparts.has_new_key
        has_own_maps = (revision, source.key, relation) in self._compared
        came_with_its_source = source.key in edited and not has_new_key(revision, source.key)
        is_only_renamed = candidate.side.partner[candidate.edge.far] < 0 and has_new_key(revision, far.key)
        came_with_its_group = target.noun == "group" and target.key in edited  # Its own comment puts it there.
        is_template_instance = source.key == target.key and candidate.edge.near != candidate.edge.far
        is_nameless = source.noun == "class" and is_anonymous(source.name or "")
        is_of_another_project = source.is_external and candidate.edge.edge[0] != 0 and not source.is_unidentified
        is_known = has_own_maps or came_with_its_source or is_only_renamed or came_with_its_group
        return is_known or is_template_instance or is_nameless or is_of_another_project

    def _note(self, candidate: _Candidate, edit: int) -> None:
        shown = self._shown.setdefault(candidate.at, set())
        self._maps[edit] += edit not in shown
        shown.add(edit)

    def is_new(self, candidate: _Candidate) -> bool:
        """Whether neither a known edit nor its source's own map accounts for it. Records which map shows the edit."""
        side, edge = candidate.side, candidate.edge
        if not self._lookup or self._lookup[0] is not side:
            self._lookup = side, SideLookup(self._index, self._projects, side)
        lookup = self._lookup[1]
        edit = lookup.edit_of(edge.edge)
        if edit is None and not edge.proved and edge.near and edge.far == edge.edge[1]:
            edit = (lookup.edit_reaching(edge.far) or (None, None))[1]
        if edit is not None:
            self._note(candidate, edit)
        relation = _relation(side, edge)
        return edit is None and bool(relation) and not self._is_accounted_for(candidate, relation or "")

    def add(self, candidate: _Candidate, *, proved: bool) -> None:
        side, edge = candidate.side, candidate.edge
        graph, node = side.graph, edge.edge[1]
        source, target = (self._projects.of_box(side, end) for end in edge.edge)
        arguments = template_arguments(graph.labels[node] or "") if target.noun == "class" else ""
        dependency = Dependency(target, arguments=arguments, size=box_size(graph, node))
        edit = Claim(side.change, _relation(side, edge) or "", source, target, proved, dependency, graph.file)
        self._note(candidate, self._index.add(edit))

    def add_uncertain(self, uncertain: Sequence[_Candidate]) -> None:
        """Adds those of one map's candidates whose includer is a guess, or that the node cap may account for."""
        uncertain = [each for each in uncertain if self.is_new(each)]
        shown = self._shown.get(uncertain[0].at, ()) if uncertain else ()
        # An edit that other maps show too is a better explanation than a guess from the order of the areas.
        explained = any(
            self._maps[edit] > 1 or self._index.edits[edit].file != uncertain[0].side.graph.file for edit in shown
        )
        for each in uncertain:
            if not each.capped and (each.side.edges_compared or not explained):
                self.add(each, proved=False)
        if uncertain and all(each.capped for each in uncertain) and not shown and not uncertain[0].side.edges_compared:
            # A full edge-less map that nothing else explains: the change nearest the root moved the others.
            nearest = [each for each in uncertain if _depth(each) == min(map(_depth, uncertain))]
            if len({each.side.revision for each in nearest}) == 1:
                self.add(nearest[0], proved=False)


def edits_from_maps(
    projects: DrawnProjects,
    counterparts: Counterparts,
    compared: Collection[tuple[Age, Key, str]],
    known: Sequence[Claim],
    kinds: Collection[Kind],
) -> list[Claim]:
    """The edits that remain. `compared` has the lists that own maps gave, and `kinds` the graphs that may count."""
    index, gaps = EditIndex(known), projects.compared.gaps
    reader = _Reader(projects, counterparts, compared, index)
    candidates = [
        candidate
        for at, pair in enumerate(projects.compared.pairs)
        if pair.graph.kind in kinds and pair.graph.dialect != "plain" and pair.md5 != "equal"
        for side in pair.sides
        for candidate in _candidates(gaps, at, side)
    ]
    uncertain: dict[int, list[_Candidate]] = {}
    for candidate in sorted(candidates, key=_priority):
        if candidate.capped or not candidate.edge.proved:
            uncertain.setdefault(candidate.at, []).append(candidate)
        elif reader.is_new(candidate):
            reader.add(candidate, proved=bool(candidate.side.other))
    for found in uncertain.values():
        reader.add_uncertain(found)
    return index.edits[len(known) :]
