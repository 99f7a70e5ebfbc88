"""Groups the differences of all the maps of a site into the changes to the code that explain them.

The best witness speaks first: a file's page, then its own map, then the included-by or caller map of the other end,
then any map. A weaker witness adds maps to a cause, but starts one only where no better witness has spoken.
"""

from collections import Counter
from collections.abc import Sequence

from mapdiff.compare.delta import CHANGES, Delta, Side
from mapdiff.compare.hidden import HiddenEdges
from mapdiff.compare.inventory import Inventory
from mapdiff.compare.knowledge import Knowledge
from mapdiff.compare.ledger import Entry, Ledger
from mapdiff.compare.pages import page_edits
from mapdiff.compare.sightings import Sighting, is_truncated, sightings, unfinished
from mapdiff.compare.spread import fold_directories, spread
from mapdiff.compare.subjects import find_subjects
from mapdiff.compare.witnesses import OwnMaps
from mapdiff.doxygen.kinds import COLLABORATION, DEFAULT_CAP, HIERARCHY, INCLUDE, KINDS
from mapdiff.report import Ref


def _node_cap(deltas: Sequence[Delta]) -> int:
    """DOT_GRAPH_MAX_NODES, if any graph seems to have reached it; else 0."""
    sizes = Counter(
        len(side.graph.nodes)
        for delta in deltas
        for side in delta.sides
        if side.graph.rooted and not side.graph.partial
    )
    largest = max(sizes, default=0)
    both = sum(
        all(len(side.graph.nodes) == largest and side.lone for side in delta.sides)
        for delta in deltas
        if delta.matching
    )
    round_number = largest % 10 == 0 and (both or largest >= DEFAULT_CAP)
    return largest if round_number or (both and largest >= 5 and (largest % 5 == 0 or sizes[largest] >= 6)) else 0


class _Inquiry:
    def __init__(self, deltas: Sequence[Delta], knowledge: Knowledge, inventory: Inventory) -> None:
        self.ledger = Ledger()
        self.cap = _node_cap(deltas)
        self._knowledge = knowledge
        self._own_maps = OwnMaps(deltas, inventory)
        self._paged: dict[str | None, bool] = {}
        self._unfinished: dict[int, set[int]] = {}

    def consult_page(self, side: Side, node: int) -> bool:
        """Enters the edits that a file's pages show. False if they do not tell."""
        key = side.identity(node)
        if key not in self._paged:
            edits = page_edits(side, node, self._knowledge) if side.graph.kind.relation == "includes" else None
            self._paged[key] = edits is not None
            for index, target_key, target in edits or ():
                entry = self._enter(side, node, target, target_key, proved=True, index=index)
                entry.maps[side.path] = None
                entry.shown = -1, side, node, node
        return self._paged[key]

    def _enter(self, side: Side, source: int, target: Ref, key: str | None, *, proved: bool, index: int) -> Entry:
        entry = Entry(side, side.ref(source), target, key, proved=proved)
        entry.change = CHANGES[index]
        link = side.graph.links[source]
        entry.source_path = self._knowledge.subject_label(side.index, side.graph, link) if link else None
        return self.ledger.add(entry, side.identity(source) or f"{side.path}:{source}")

    def may_be_capped(self, sighting: Sighting) -> bool:
        """Whether the other side may lack the far node only because its graph was full."""
        side, other = sighting.side, sighting.side.other
        if not other or side.partner[sighting.far] >= 0 or not is_truncated(other, self.cap):
            return False
        if id(other) not in self._unfinished:
            self._unfinished[id(other)] = unfinished(other)
        return side.partner[sighting.near] in self._unfinished[id(other)]

    def explain(self, sighting: Sighting) -> bool:
        """Gives the sighting to a cause that is already known. True if that, or a refutation, settles it."""
        side, (source, target) = sighting.side, sighting.edge
        paged = self.consult_page(side, source)
        entry = self.ledger.find(side, source, target)
        refuted = not entry and (paged or self._own_maps.refute(sighting))
        if not entry and not sighting.proved and sighting.far == target and not sighting.at_root:
            entry = self.ledger.find_by_target(side, target)
        if entry:
            self._attach(sighting, entry)
        elif refuted:
            side.refuted.add(sighting.far)
        return bool(entry) or refuted

    def start(self, sighting: Sighting, *, proved: bool) -> None:
        side, (source, target) = sighting.side, sighting.edge
        entry = self._enter(side, source, side.ref(target), side.identity(target), proved=proved, index=side.index)
        self._attach(sighting, entry)

    def _attach(self, sighting: Sighting, entry: Entry) -> None:
        side, (source, target) = sighting.side, sighting.edge
        if entry.source:
            if not side.graph.links[target] and side.graph.nodes[target].line:
                entry.box = entry.box or side.graph.nodes[target]
            if entry.target.name is None and (named := side.ref(target)).name:
                entry.target, entry.target_key = named, side.identity(target)
            if not entry.proved and sighting.proved and not sighting.maybe_old and side.other:
                entry.proved = entry.source_key == side.identity(source) and not self.may_be_capped(sighting)
        entry.show(side, sighting.near, sighting.far)
        side.edge_causes[source, target] = entry
        if side.partner[sighting.far] < 0:
            side.node_causes.setdefault(sighting.far, entry)

    def settle_doubts(self, delta: Delta, doubts: list[Sighting]) -> None:
        """For the sightings in one map whose includer is a guess, or that the node cap may account for."""
        doubts = [each for each in doubts if not self.explain(each)]
        known = [entry for side in delta.sides for entry in side.edge_causes.values()]
        told_elsewhere = any(len(entry.maps) > 1 for entry in known)
        capped = []
        for each in doubts:
            if self.may_be_capped(each):
                capped.append(each)
            elif told_elsewhere and not each.side.edges_compared:
                each.side.refuted.add(each.far)
            elif not self.explain(each):
                self.start(each, proved=False)
        if capped and len(capped) == len(doubts) and not known and not capped[0].side.edges_compared:
            # A full edge-less map that nothing else explains: the change nearest the root moved the others.
            capped.sort(key=_depth)
            if len({each.side.index for each in capped if _depth(each) == _depth(capped[0])}) == 1:
                self.start(capped[0], proved=False)


def _depth(sighting: Sighting) -> int:
    depth, node = 0, sighting.near
    while node > 0 and depth < DEFAULT_CAP:
        depth, node = depth + 1, sighting.side.ancestry.parent[node]
    return depth


def _standing(sighting: Sighting) -> tuple[bool, bool, bool, int]:
    """Best witness first. A collaboration graph waits for the inheritance graphs, which tell its bases from members."""
    kind = sighting.side.graph.kind
    remote = not sighting.at_root and kind is not HIERARCHY
    return kind is COLLABORATION, remote, not sighting.side.other, KINDS.index(kind)


def find_causes(deltas: Sequence[Delta], knowledge: Knowledge, inventory: Inventory) -> list[Entry]:
    """Also marks, on each side of each delta, the cause of every lone node and edge that has one."""
    inquiry = _Inquiry(deltas, knowledge, inventory)
    deltas = [delta for delta in deltas if not delta.same_source and delta.graph.dialect != "plain"]
    speaking = find_subjects(deltas, inquiry.ledger, knowledge, inventory, inquiry.cap or DEFAULT_CAP)
    for delta in deltas:
        if delta.graph.kind is INCLUDE:
            inquiry.consult_page(delta.sides[-1], 0)
    seen = [(delta, each) for delta in speaking for side in delta.sides for each in sightings(side)]
    doubts: dict[Delta, list[Sighting]] = {}
    for delta, each in sorted(seen, key=lambda pair: _standing(pair[1])):
        if not each.proved or inquiry.may_be_capped(each):
            doubts.setdefault(delta, []).append(each)
        elif not inquiry.explain(each):
            inquiry.start(each, proved=bool(delta.matching))
    for delta, found in doubts.items():
        inquiry.settle_doubts(delta, found)
        for each in found:
            if each.edge not in each.side.edge_causes and inquiry.may_be_capped(each):
                each.side.capped.add(each.far)
    hidden = HiddenEdges(inquiry.ledger.entries)
    for delta in deltas:
        for side in delta.sides if delta.matching and not delta.sides[0].edges_compared else ():
            hidden.add(side, whole=not side.graph.partial and not is_truncated(side, inquiry.cap))
        for side in delta.sides:
            spread(side, inquiry.ledger)
    return fold_directories(inquiry.ledger.entries, deltas)
