"""Maps that only one side has: a new or deleted file, class or function, or a graph that is no longer drawn."""

from collections import Counter
from collections.abc import Collection, Sequence

from mapdiff.compare.delta import Delta, Side
from mapdiff.compare.inventory import Inventory
from mapdiff.compare.knowledge import Knowledge
from mapdiff.compare.ledger import Entry, Ledger
from mapdiff.doxygen import kinds, names
from mapdiff.doxygen.kinds import HIERARCHY, INCLUDE, Kind

_FEW = 3
"""More maps than this, of a kind that the other side never has, mean a changed setting.

So does any hierarchy: Doxygen draws none at all until some class has a base.
"""


def _is_new(side: Side, node: int, knowledge: Knowledge, listed: Collection[tuple[int, str | None]]) -> bool | None:
    """Whether the other side lacks the thing itself: True where pages prove it, None where only maps hint at it."""
    graph, link = side.graph, side.graph.links[node]
    if not link or link.external or not link.key or knowledge.exists(1 - side.index, graph, link):
        return False
    if link.key in (knowledge.renames.values() if side.index else knowledge.renames):
        return False
    here, there = knowledge.sites[side.index], knowledge.sites[1 - side.index]
    paged = bool(here.page(graph.path, link)) and names.counter(link.stem) is None
    if not link.anchor:
        # A header gets its first map when first included too, and a class when it gains its first member.
        hinted = graph.kind is INCLUDE or (side.index, side.identity(node)) in listed
        return paged or (None if hinted else False)
    # A function that merely made its first call gets its first map too, so without its page nothing is claimed.
    page = there.page(graph.path, link)
    content = there.evidence(page) if page else None
    return paged and not (page and (not content or content.partial or link.anchor.encode() in content.data))


def _switched_kinds(lone: Sequence[Delta], deltas: Sequence[Delta], inventory: Inventory) -> set[tuple[int, Kind]]:
    counts = Counter((delta.sides[0].index, delta.graph.kind) for delta in lone)
    present = {(side.index, side.graph.kind) for delta in deltas for side in delta.sides}
    missing = {
        (index, kind)
        for (index, kind), count in counts.items()
        if (count > _FEW or kind is HIERARCHY) and (1 - index, kind) not in present
    }
    if not inventory.revisions.whole:
        # A patch leaves unchanged maps out. But hierarchies count from 0, so a side without that one has none.
        first = {delta.sides[0].index for delta in lone if delta.path.endswith("graph_0.map")}
        return {(index, kind) for index, kind in missing if kind is HIERARCHY and index in first}
    if missing:
        unchanged = {told[0] for path in inventory.same if (told := kinds.by_name(kinds.stem_of(path)))}
        missing = {(index, kind) for index, kind in missing if kind not in unchanged}
    return missing


def find_subjects(
    deltas: Sequence[Delta], ledger: Ledger, knowledge: Knowledge, inventory: Inventory, cap: int
) -> list[Delta]:
    """Enters the subjects that are new or gone. Returns the deltas whose edges may be causes."""
    lone = [delta for delta in deltas if not delta.matching]
    switched = set() if inventory.revisions.named else _switched_kinds(lone, deltas, inventory)
    hierarchies = (side for delta in deltas if delta.graph.kind is HIERARCHY for side in delta.sides)
    listed = {
        (side.index, side.identity(node))
        for side in hierarchies
        if (side.index, HIERARCHY) not in switched
        for node in side.lone
    }
    silent = set()
    for delta in sorted(lone, key=lambda delta: kinds.KINDS.index(delta.graph.kind)):
        side, graph = delta.sides[0], delta.graph
        if delta.path in inventory.blank:
            delta.notes.append("blank")
            silent.add(id(delta))
            continue
        if (side.index, graph.kind) in switched:
            delta.notes.append(
                "switched" if inventory.paths[1 - side.index] or not inventory.revisions.whole else "no-other-side"
            )
            silent.add(id(delta))
            continue
        for node in side.lone if graph.kind is HIERARCHY else range(graph.rooted):
            key = side.identity(node)
            entry = ledger.subjects.get((side.change, key))
            if not entry and (new := _is_new(side, node, knowledge, listed)) is not False:
                entry = ledger.add(Entry(side, None, side.ref(node), key, proved=bool(new)))
                entry.source_path = graph.labels[node] if graph.kind.noun == "file" else None
            if entry:
                entry.show(side, node, node)
                side.node_causes[node] = entry
        if graph.kind is HIERARCHY and not any(graph.links):  # An older dialect has no area for any of these.
            delta.notes.append("empty")
        direct = side.ancestry.parent.count(0)
        if graph.rooted and 0 not in side.node_causes and (direct * 2 >= cap or (graph.false_loops and not direct)):
            delta.notes.append("too-big" if direct else "empty")
            silent.add(id(delta))
    return [delta for delta in deltas if id(delta) not in silent]
