"""The claims that any map makes about the entities whose own maps could not be compared."""

import functools
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple

from mapdiff.doxygen.kinds import COLLABORATION, DEFAULT_CAP, HIERARCHY, KINDS, Kind
from mapdiff.graphs import walk
from mapdiff.grouping import collect
from mapdiff.maps.claims.claim import Claim, is_anonymous
from mapdiff.maps.claims.edit_index import EditIndex, SideLookup
from mapdiff.maps.claims.from_own_maps import OwnMapsReader
from mapdiff.maps.claims.own_maps import dependency_on
from mapdiff.maps.claims.projects import DrawnProjects
from mapdiff.maps.match.map_pair import ChangedEdge, Side
from mapdiff.maps.read.graph import Graph, neighbours, outward_edges


class _Candidate(NamedTuple):
    """A changed edge that may be an edit."""

    at: int
    """The map's position among the pairs."""
    side: Side
    edge: ChangedEdge

    @property
    def relation(self) -> str:
        """Empty for the edge from a template's instance to the template."""
        graph = self.side.graph
        if not (roles := graph.roles and graph.roles.get(self.edge.edge)):
            return graph.kind.relation
        return "uses" if "member" in roles else "" if "instance" in roles else "inherits"

    def priority(self) -> tuple[bool, bool, bool, int]:
        """Sorts the best first. Collaboration graphs wait for inheritance graphs, which tell bases from members."""
        kind = self.side.graph.kind
        far_from_root = self.edge.near != 0 and kind is not HIERARCHY
        return kind is COLLABORATION, far_from_root, not self.side.other, KINDS.index(kind)

    def depth(self) -> int:
        depth, node = 0, self.edge.near
        while node > 0 and depth < DEFAULT_CAP:
            depth, node = depth + 1, self.side.ancestry.parent[node]
        return depth


def _unfinished(graph: Graph) -> set[int]:
    """In a truncated graph, the nodes that may have children left out. Doxygen draws breadth first until it is full."""
    if not graph.edges:
        return set(range(1, len(graph.nodes)))
    children = neighbours(len(graph.nodes), outward_edges(graph))
    order = list(walk([0], children.__getitem__))
    start = next((at for at, node in enumerate(order) if order[-1] in children[node]), 0)
    return set(range(1, len(graph.nodes))).difference(order[:start])


class AnyMapReader:
    def __init__(self, projects: DrawnProjects, own: OwnMapsReader, index: EditIndex) -> None:
        """`index` has the known edits, and gets those that are found."""
        self._projects, self._twins, self._compared, self._index = projects, own.counterparts.twins, own.compared, index
        self._lookup = functools.lru_cache(maxsize=1)(functools.partial(SideLookup, index, projects))
        self._open_ends = functools.lru_cache(maxsize=1)(lambda side: _unfinished(side.graph))
        """Of both, only one map's is kept at a time, as a tree has too many."""
        self._shown: dict[int, set[int]] = defaultdict(set)
        """For each map, the edits that it is known to show."""
        self._maps: Counter[int] = Counter()
        """For each edit, how many maps are known to show it."""

    def read(self, kinds: Collection[Kind]) -> None:
        """Adds the edits that the graphs of these kinds show."""
        candidates = sorted(self._candidates(kinds), key=_Candidate.priority)
        if all(map(self._is_accounted_for, candidates)):  # As in most trees, and then no map's edits are looked up.
            return
        for each in candidates:
            if each.edge.proved and not self._is_capped(each) and self._is_new(each):
                self._add(each, proved=bool(each.side.other))
        by_map = collect((each.at, each) for each in candidates if self._is_capped(each) or not each.edge.proved)
        for uncertain in by_map.values():
            if left := list(filter(self._is_new, uncertain)):
                self._add_uncertain(left)

    def _candidates(self, kinds: Collection[Kind]) -> Iterator[_Candidate]:
        gaps = self._projects.compared.gaps
        for at, pair in enumerate(self._projects.code_maps):
            for side in pair.sides if pair.graph.kind in kinds and pair.md5 != "equal" else ():
                if side.changed_edges and not gaps.reason_missing(side):
                    yield from (_Candidate(at, side, each) for each in side.changed_edges)

    def _is_capped(self, candidate: _Candidate) -> bool:
        """Whether the other side may lack the edge only because its graph was full."""
        side, other, (near, far, _, _) = candidate.side, candidate.side.other, candidate.edge
        if not (other and self._projects.compared.gaps.is_truncated(other)):
            return False
        return side.partner[far] < 0 and side.partner[near] in self._open_ends(other)

    def _is_accounted_for(self, candidate: _Candidate) -> bool:
        side, (near, far, edge, _) = candidate.side, candidate.edge
        source = self._projects.of_box(side, edge[0])
        if (side.age, source.key, candidate.relation) in self._compared:
            return True
        target = self._projects.of_box(side, edge[1])
        edited, twins = self._index.entities[side.age], self._twins[side.age]
        came_with_its_source = source.key in edited and source.key not in twins
        is_only_renamed = side.partner[far] < 0 and self._projects.of_box(side, far).key in twins
        came_with_its_group = target.noun == "group" and target.key in edited  # Its own comment puts it there.
        is_template_instance = not candidate.relation or (source.key == target.key and near != far)
        is_nameless = source.noun == "class" and is_anonymous(source.name or "")
        is_of_another_project = source.is_external and edge[0] != 0 and not source.is_unidentified
        is_known = came_with_its_source or is_only_renamed or came_with_its_group
        return is_known or is_template_instance or is_nameless or is_of_another_project

    def _note(self, candidate: _Candidate, edit: int) -> None:
        self._maps[edit] += edit not in self._shown[candidate.at]
        self._shown[candidate.at].add(edit)

    def _is_new(self, candidate: _Candidate) -> bool:
        """Whether neither a known edit nor its source's own map accounts for it. Records which map shows the edit."""
        lookup, (near, far, edge, proved) = self._lookup(candidate.side), candidate.edge
        edit = lookup.edit_of(edge)
        if edit is None and not proved and near and far == edge[1]:
            _, edit = lookup.edit_reaching(far) or (None, None)
        if edit is not None:
            self._note(candidate, edit)
        return edit is None and not self._is_accounted_for(candidate)

    def _add(self, candidate: _Candidate, *, proved: bool) -> None:
        side, edge = candidate.side, candidate.edge.edge
        source, target = (self._projects.of_box(side, end) for end in edge)
        dependency = dependency_on(target, side.graph, edge[1])
        edit = Claim(side.change, candidate.relation, source, target, proved, dependency, side.graph.file)
        self._note(candidate, self._index.add(edit))

    def _add_uncertain(self, uncertain: Sequence[_Candidate]) -> None:
        """Adds those of one map's candidates whose includer is a guess, or that the node cap may account for."""
        shown, side = self._shown[uncertain[0].at], uncertain[0].side
        # An edit that other maps show too is a better explanation than a guess from the order of the areas.
        explained = any(self._maps[edit] > 1 or self._index.edits[edit].file != side.graph.file for edit in shown)
        found = [each for each in uncertain if not self._is_capped(each) and (side.edges_compared or not explained)]
        if not found and not shown and not side.edges_compared:
            # A full edge-less map that nothing else explains: the change nearest the root moved the others.
            depth = min(map(_Candidate.depth, uncertain))
            nearest = [each for each in uncertain if each.depth() == depth]
            found = nearest[:1] if len({each.side for each in nearest}) == 1 else []
        for each in found:
            self._add(each, proved=False)
