"""Groups the differences of all the maps of a site into the changes to the code that explain them.

The best witness speaks first: a file's page, then its own map, then the included-by or caller map of the other end,
then any map. A weaker witness adds maps to a cause, but starts one only where no better witness has spoken.
"""

from collections import Counter
from collections.abc import Sequence

from mapdiff.compare.delta import Delta, Side
from mapdiff.compare.inventory import Inventory
from mapdiff.compare.knowledge import Knowledge, describe
from mapdiff.compare.ledger import Entry, Ledger
from mapdiff.compare.sightings import Sighting, is_truncated, sightings, unfinished
from mapdiff.compare.spread import fold_directories, spread, touch
from mapdiff.compare.subjects import find_subjects
from mapdiff.doxygen import kinds
from mapdiff.doxygen.kinds import CALL, HIERARCHY, INCLUDE, INHERITANCE, Kind
from mapdiff.doxygen.names import Link, counter
from mapdiff.report import Ref

DEFAULT_CAP = 50
_FORWARD = {"includes": INCLUDE, "calls": CALL, "inherits": INHERITANCE}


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
        self._knowledge, self._inventory = knowledge, inventory
        self.cap = _node_cap(deltas)
        self._own: dict[tuple[Kind, str | None], bool | None] = {}
        """For a subject and kind: True if its own map has told all, False if only what an edge-less map can."""
        self._listed: dict[str | None, bool] = {}
        self._unfinished: dict[int, set[int]] = {}
        self.refuted: set[tuple[int, int]] = set()
        """By the id() of a side and a far node: a better witness says that this edge did not change."""
        for delta in deltas:
            if delta.old and delta.new and delta.graph.rooted and not delta.graph.partial:
                exact = delta.same_source or (delta.new.edges_compared and delta.graph.exact)
                self._own[delta.graph.kind, delta.new.identity(0)] = exact

    def _links(self, side: Side, node: int) -> list[Link] | None:
        """The node's link in the old and in the new revision."""
        link = side.graph.links[node]
        twin = side.other.graph.links[side.partner[node]] if side.other and side.partner[node] >= 0 else None
        if not link or (not twin and counter(link.stem) is not None):
            return None
        return [twin or link, link] if side.index else [link, twin or link]

    def _own_map(self, side: Side, node: int, kind: Kind) -> bool | None:
        key = kind, side.identity(node)
        if key not in self._own:
            links = self._links(side, node) or ()
            paths = {
                site.own_map(side.path, link, kind) for site, link in zip(self._knowledge.sites, links, strict=False)
            }
            path = paths.pop() if len(paths) == 1 else None
            self._own[key] = True if path and not self._inventory.differs(path) else None
        return self._own[key]

    def consult_page(self, side: Side, node: int) -> bool:
        """Enters what the file's own page says it gained and lost. False if the pages do not tell."""
        key = side.identity(node)
        if key not in self._listed:
            self._listed[key] = side.graph.kind.relation == "includes" and self._read_pages(side, node)
        return self._listed[key]

    def _read_pages(self, side: Side, node: int) -> bool:
        knowledge = self._knowledge
        sides = {each.index: each for each in (side, side.other) if each}
        lists: list[dict[str, tuple[str, Ref]]] = []
        for index, link in enumerate(self._links(side, node) or ()):
            graph = sides.get(index, side).graph
            found = knowledge.sites[index].includes(graph.path, link)
            if not found or found.listing:
                return False
            lists.append({})
            for label, target in found.entries:
                target = target and knowledge.counters[index].link(graph, target)
                key = (target.key or label) if target else "<" + label
                key = key if index else knowledge.renames.get(key, key)
                target = target and target._replace(href=target.href.replace("_source.", "."))
                lists[index][key] = label, describe((target and target.name) or label, target, "file")
        # Under SHOW_INCLUDE_FILES=NO a page has no list, whatever its graph shows.
        drawn = sides if node == 0 and side.graph.kind is INCLUDE else {}
        if not any(lists) or any(not lists[index] and not each.graph.partial for index, each in drawn.items()):
            return False
        for index, here in enumerate(lists):
            there = lists[1 - index]
            spelled = {label: key[0] == "<" for key, (label, _) in there.items()}
            for key, (label, ref) in here.items():
                if key not in there and not (label in spelled and (spelled[label] or key[0] == "<")):
                    entry = self._enter(side, node, ref, key, proved=True, change=index)
                    entry.maps[side.path] = None
                    entry.shown = (-1, side, node, node)
        return True

    def _enter(self, side: Side, source: int, target: Ref, key: str | None, *, proved: bool, change: int) -> Entry:
        entry = Entry(side, side.ref(source), target, key, proved=proved)
        entry.change = "added" if change else "removed"
        link = side.graph.links[source]
        entry.source_path = self._knowledge.subject_label(side.index, side.graph, link) if link else None
        return self.ledger.add(entry, side.identity(source) or f"{side.path}:{source}")

    def _is_refuted(self, sighting: Sighting) -> bool:
        side, kind = sighting.side, sighting.side.graph.kind
        source = sighting.edge[0]
        if self.consult_page(side, source):
            return True
        if kind.outward < 0:
            told = self._own_map(side, source, _FORWARD[kind.relation])
            if told or (told is False and not (sighting.at_root and sighting.proved and side.other)):
                return True
        return not sighting.at_root and kind is not HIERARCHY and self._own_map(side, sighting.near, kind) is not None

    def may_be_capped(self, sighting: Sighting) -> bool:
        """Whether the other side may lack the far node only because its graph was full."""
        side, other = sighting.side, sighting.side.other
        if not other or side.partner[sighting.far] >= 0 or not is_truncated(other, self.cap):
            return False
        if id(other) not in self._unfinished:
            self._unfinished[id(other)] = unfinished(other)
        return side.partner[sighting.near] in self._unfinished[id(other)]

    def account_for(self, sighting: Sighting, *, despite_cap: bool = False) -> None:
        side, near, far, (source, target), proved = sighting
        ledger = self.ledger
        entry = ledger.find(side, source, target)
        if not entry:
            refuted = self._is_refuted(sighting)
            entry = ledger.find(side, source, target) if refuted else None
            if not entry and not proved and far == target:
                entry = ledger.find_by_target(side, target)
            if not entry and refuted:
                self.refuted.add((id(side), far))
            if not entry and not refuted and (despite_cap or not self.may_be_capped(sighting)):
                sure = proved and not despite_cap and side.other is not None
                entry = self._enter(
                    side, source, side.ref(target), side.identity(target), proved=sure, change=side.index
                )
        if not entry:
            return
        if entry.source and not side.graph.links[target] and side.graph.nodes[target].line:
            entry.box = entry.box or side.graph.nodes[target]
        if entry.source and entry.target.name is None and (named := side.ref(target)).name:
            entry.target, entry.target_key = named, side.identity(target)
        if proved and entry.source and side.other and entry.source_key == side.identity(source):
            entry.proved = entry.proved or not self.may_be_capped(sighting)
        entry.show(side, near, far)
        side.edge_causes[source, target] = entry
        if side.partner[far] < 0:
            side.node_causes.setdefault(far, entry)


def _depth(sighting: Sighting) -> int:
    depth, node = 0, sighting.near
    while node > 0 and depth < DEFAULT_CAP:
        depth, node = depth + 1, sighting.side.ancestry.parent[node]
    return depth


def _standing(sighting: Sighting) -> tuple[bool, bool, bool, int]:
    kind = sighting.side.graph.kind
    return (
        not sighting.at_root and kind is not HIERARCHY,
        not sighting.proved,
        not sighting.side.other,
        kinds.KINDS.index(kind),
    )


def find_causes(deltas: Sequence[Delta], knowledge: Knowledge, inventory: Inventory) -> list[Entry]:
    """Also marks, on each side of each delta, the cause of every lone node and edge that has one."""
    inquiry = _Inquiry(deltas, knowledge, inventory)
    open_deltas = [delta for delta in deltas if not delta.same_source and delta.graph.dialect != "plain"]
    speaking = find_subjects(open_deltas, inquiry.ledger, knowledge, inventory, inquiry.cap or DEFAULT_CAP)
    seen = {id(delta): [each for side in delta.sides for each in sightings(side)] for delta in speaking}
    for delta in open_deltas:
        if delta.graph.kind is INCLUDE:
            inquiry.consult_page(delta.sides[-1], 0)
    # A class's own collaboration graph must not speak before the inheritance graphs that name its bases.
    every = [each for found in seen.values() for each in found]
    for sighting in sorted(every, key=lambda each: (each.side.graph.kind.relation == "uses", _standing(each))):
        inquiry.account_for(sighting)
    for delta in open_deltas:
        found = seen.get(id(delta), [])
        left = [each for each in found if each.edge not in each.side.edge_causes]
        doubtful = [each for each in left if (id(each.side), each.far) not in inquiry.refuted]
        if doubtful and len(left) == len(found) and not doubtful[0].side.edges_compared:
            # A full edge-less map, and nothing else explains it: the change nearest the root pushed the others out.
            doubtful.sort(key=_depth)
            if len({each.side.index for each in doubtful if _depth(each) == _depth(doubtful[0])}) == 1:
                inquiry.account_for(doubtful[0], despite_cap=True)
        for each in left:
            if each.side.partner[each.far] < 0 and inquiry.may_be_capped(each):
                each.side.capped.add(each.far)
    for delta in open_deltas:
        if delta.matching and not delta.sides[0].edges_compared:
            for side in delta.sides:
                touch(side, inquiry.ledger)
        for side in delta.sides:
            spread(side, inquiry.ledger, inquiry.refuted)
    return fold_directories(inquiry.ledger.entries, open_deltas)
