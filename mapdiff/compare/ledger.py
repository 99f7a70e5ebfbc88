"""The causes found so far in one docs site, and how a difference in a map finds its own among them."""

from collections import defaultdict
from collections.abc import Iterable

from mapdiff.compare.delta import Side
from mapdiff.compare.scale import SAME_TOOLCHAIN
from mapdiff.parse.model import Area
from mapdiff.report import Change, Ref


class Entry:
    """A cause in the making. With no source, the target itself is new or gone."""

    def __init__(self, side: Side, source: Ref | None, target: Ref, key: str | None, *, proved: bool) -> None:
        self.change: Change = side.change
        self.relation, self.noun = side.graph.kind.relation, side.graph.kind.noun
        self.source, self.target, self.proved = source, target, proved
        self.source_key = self.site = ""
        self.source_path: str | None = None
        self.target_key = key
        self.box: Area | None = None
        """What an unlinked target is known by in maps that have no label for it."""
        self.sole = True
        """No other unlinked target of the same source could be taken for this one."""
        self.maps: dict[str, None] = {}
        self.shown: tuple[int, Side, int, int] = (-1, side, 0, 0)
        """How well it shows, and where: the side, and the nodes at the near and far ends."""

    def show(self, side: Side, near: int, far: int) -> None:
        """Prefers the edited file's own map, and after that a small one."""
        self.maps[side.path] = None
        graph = side.graph
        own = graph.rooted and near == 0 and graph.kind.outward >= 0
        merit = ((own * 2 + (graph.kind.relation == self.relation)) << 20) + (1 << 19) - len(graph.nodes)
        if merit > self.shown[0]:
            self.shown = merit, side, near, far

    def is_at(self, side: Side, node: int) -> bool:
        """Whether the node can be this entry's target."""
        return self.fits(side.identity(node), side.graph.nodes[node])

    def fits(self, key: str | None, area: Area) -> bool:
        if key and self.target_key:
            # A page leaves an undocumented file unlinked, where the map links its listing.
            spelled = self.target_key[0] == "<" and "_source." in area.href
            return key == self.target_key or (spelled and self.target_key[1:].rpartition("/")[2] == key)
        if area.href or self.target.href:
            return False
        return self.box is None or bool(SAME_TOOLCHAIN.fit(self.box, area))


class Ledger:
    def __init__(self) -> None:
        self.entries: list[Entry] = []
        self.subjects: dict[tuple[Change, str | None], Entry] = {}
        self._by_source: dict[tuple[Change, str], dict[str | None, list[Entry]]] = defaultdict(dict)
        self._by_target: dict[tuple[Change, str | None], list[Entry]] = defaultdict(list)

    def add(self, entry: Entry, source_key: str | None = None) -> Entry:
        self.entries.append(entry)
        if entry.source is None:
            self.subjects[entry.change, entry.target_key] = entry
        elif source_key:
            entry.source_key = source_key
            siblings = self._by_source[entry.change, entry.relation].setdefault(source_key, [])
            if not entry.target.href and (twin := next((each for each in siblings if not each.target.href), None)):
                entry.sole = twin.sole = False
            siblings.append(entry)
            self._by_target[entry.change, entry.target_key if entry.target.href else None].append(entry)
        return entry

    def _first_at(self, entries: Iterable[Entry], side: Side, target: int) -> Entry | None:
        """An entry that an unlinked node has already claimed in this map is not also its equal-sized neighbour's."""
        unlinked = not side.graph.links[target]
        taken = {id(entry) for (_, end), entry in side.edge_causes.items() if end != target} if unlinked else ()
        return next((entry for entry in entries if entry.is_at(side, target) and id(entry) not in taken), None)

    def find(self, side: Side, source: int, target: int) -> Entry | None:
        """The entry for this very edge. A collaboration graph draws a base class like a member."""
        key, relation = side.identity(source), side.graph.kind.relation
        for each in ("inherits", "uses") if relation == "uses" else (relation,):
            entries = self._by_source[side.change, each].get(key)
            if entries and (found := self._first_at(entries, side, target)):
                return found
        return self.subjects.get((side.change, key))

    def find_by_target(self, side: Side, target: int) -> Entry | None:
        """An entry that leads to the node from anywhere in this map, for a node whose includer is not certain."""
        graph = side.graph
        if graph.partial:
            entries = self._by_target[side.change, side.identity(target) if graph.links[target] else None]
        else:
            sources = self._by_source[side.change, graph.kind.relation]
            entries = [entry for node in range(len(graph.nodes)) for entry in sources.get(side.identity(node), ())]
        return self._first_at((entry for entry in entries if entry.relation == graph.kind.relation), side, target)
