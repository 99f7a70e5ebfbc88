"""What a file's own page says it gained and lost. Nothing knows better, and it has the names."""

from typing import NamedTuple

from mapdiff.compare.delta import Side
from mapdiff.compare.knowledge import Knowledge, describe
from mapdiff.doxygen.kinds import INCLUDE
from mapdiff.report import Ref


class Edit(NamedTuple):
    side: int
    """0 for an include that only the old page lists, 1 for one that only the new page does."""
    key: str
    target: Ref


def page_edits(side: Side, node: int, knowledge: Knowledge) -> list[Edit] | None:
    """None if the pages do not tell."""
    sides = {each.index: each for each in (side, side.other) if each}
    lists: list[dict[str, tuple[str, Ref]]] = []
    for index, link in enumerate(side.both_links(node)):
        graph = sides.get(index, side).graph
        found = knowledge.sites[index].includes(graph.path, link)
        if not found or found.listing:
            return None
        lists.append({})
        for label, listed in found.entries:
            target = listed and knowledge.counters[index].link(graph, listed)
            key = (target.key or label) if target else "<" + label
            key = key if index else knowledge.renames.get(key, key)
            target = target and target._replace(href=target.href.replace("_source.", "."))
            lists[index][key] = label, describe((target and target.name) or label, target, "file")
    # Under SHOW_INCLUDE_FILES=NO a page has no list, whatever its graph shows.
    drawn = sides if node == 0 and side.graph.kind is INCLUDE else {}
    if not any(lists) or any(not lists[index] and not each.graph.partial for index, each in drawn.items()):
        return None
    edits = []
    for index, here in enumerate(lists):
        there = lists[1 - index]
        unlinked = {label: key[0] == "<" for key, (label, _) in there.items()}
        for key, (label, ref) in here.items():
            # The same line, of which only one revision's Doxygen found the file, is no edit.
            if key not in there and not (label in unlinked and (unlinked[label] or key[0] == "<")):
                edits.append(Edit(index, key, ref))
    return edits
