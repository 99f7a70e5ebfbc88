"""What a file's or function's own maps say about its edges. They know better than any other map."""

from collections.abc import Sequence

from mapdiff.compare.delta import Delta, Side
from mapdiff.compare.inventory import Inventory
from mapdiff.compare.sightings import Sighting
from mapdiff.doxygen.ancestry import on_top_rank, root_block
from mapdiff.doxygen.kinds import CALL, CALLER, HIERARCHY, INCLUDE, INCLUDED_BY, INHERITANCE, Kind

_FORWARD = {"includes": INCLUDE, "calls": CALL, "inherits": INHERITANCE}
_OPPOSITE = {INCLUDE: INCLUDED_BY, INCLUDED_BY: INCLUDE, CALL: CALLER, CALLER: CALL}


class OwnMaps:
    def __init__(self, deltas: Sequence[Delta], inventory: Inventory) -> None:
        self._inventory = inventory
        self._told: dict[tuple[Kind, str | None], bool | None] = {}
        self._sides: dict[tuple[int, Kind, str | None], Side] = {}
        self._blocks: dict[Side, set[str | None]] = {}
        self._misread: dict[Side, bool] = {}
        for delta in (delta for delta in deltas if delta.graph.rooted and not delta.graph.partial):
            self._sides.update(
                ((side.index, side.graph.kind, side.identity(0)), side) for side in delta.sides if side.graph.rooted
            )
            if delta.old and delta.new:
                exact = delta.same_source or (delta.new.edges_compared and delta.graph.exact)
                self._told[delta.graph.kind, delta.new.identity(0)] = exact

    def _has_told(self, side: Side, node: int, kind: Kind) -> bool | None:
        """True if the node's own map has told all, False if only what an edge-less map can, None if there is none."""
        key = kind, side.identity(node)
        if key not in self._told:
            sites = zip(self._inventory.sites, side.both_links(node), strict=False)
            paths = {site.own_map(side.path, link, kind) for site, link in sites}
            path = paths.pop() if len(paths) == 1 else None
            self._told[key] = True if path and not self._inventory.differs(path) else None
        return self._told[key]

    def _lacks(self, index: int, kind: Kind | None, root: str | None, neighbour: str | None) -> bool:
        """Whether a subject's own map, on one side, shows that it has no edge to or from the neighbour."""
        own = self._sides.get((index, kind, root)) if kind else None
        if not own or not neighbour:
            return False
        if own not in self._blocks:
            self._blocks[own] = set(map(own.identity, root_block(own.graph)))
        return neighbour not in self._blocks[own]

    def _is_misread(self, side: Side) -> bool:
        """A cycle can turn an edge upward, and the ranks then "prove" edges that their ends' own maps deny."""
        if side not in self._misread:
            ancestry, graph = side.ancestry, side.graph
            edges = [
                (side.identity(parent), side.identity(node))
                for node, parent in enumerate(ancestry.parent)
                if graph.links[node] and ancestry.proved(node)
            ]
            self._misread[side] = any(
                self._lacks(side.index, graph.kind, near, far)
                or self._lacks(side.index, _OPPOSITE[graph.kind], far, near)
                for near, far in edges
            )
        return self._misread[side]

    def refute(self, sighting: Sighting) -> bool:
        """Whether a better map says that this edge did not change."""
        side, kind = sighting.side, sighting.side.graph.kind
        from_far_end = _OPPOSITE.get(kind), side.identity(sighting.far), side.identity(sighting.near)
        if not side.graph.edges and kind in _OPPOSITE:
            if self._lacks(side.index, *from_far_end):
                return True
            if sighting.at_root and not on_top_rank(side.graph, sighting.far) and self._is_misread(side):
                return True
        if sighting.maybe_old and not self._lacks(1 - side.index, *from_far_end):
            return True
        if kind.outward < 0:
            told = self._has_told(side, sighting.edge[0], _FORWARD[kind.relation])
            if told or (told is False and not (sighting.at_root and sighting.proved)):
                return True
        return not sighting.at_root and kind is not HIERARCHY and self._has_told(side, sighting.near, kind) is not None
