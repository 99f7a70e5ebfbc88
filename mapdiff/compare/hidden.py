"""An edge-less map cannot show a new edge between old nodes, but has one if it holds both ends of a cause."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping

from mapdiff.compare.delta import Side
from mapdiff.compare.ledger import Entry
from mapdiff.report import Change

Ends = tuple[Entry, int, list[int]]
"""An entry, its source, and the nodes that can be its target."""
Places = Mapping[str | None, int]
ByWidth = dict[int, list[Entry]]


def _linked_ends(sources: Mapping[str, list[Entry]], place: Places) -> Iterator[Ends]:
    for key in sorted(sources.keys() & place.keys(), key=place.__getitem__):
        yield from ((each, place[key], [place[each.target_key]]) for each in sources[key] if each.target_key in place)


def _unlinked_ends(sources: Mapping[str, ByWidth], place: Places, side: Side, *, whole: bool) -> Iterator[Ends]:
    """Such a target is known by its size alone, so it must also lie where the source can reach it.

    A whole map draws all that a file includes. With one of its targets missing, the others fit only by chance.
    """
    if not (keys := sources.keys() & place.keys()):
        return
    areas = list(side.graph.nodes)
    by_width: dict[int, list[int]] = {}
    for node, link in enumerate(side.graph.links):
        for off in () if link else (-1, 0, 1):
            by_width.setdefault(areas[node].width + off, []).append(node)
    widths = by_width.keys()
    for key in sorted((key for key in keys if not whole or sources[key].keys() <= widths), key=place.__getitem__):
        source, lowest, found = place[key], side.ancestry.lowest, []
        top = areas[source].y
        for width, entries in sources[key].items():
            if targets := [node for node in by_width.get(width, ()) if lowest[node] <= source and areas[node].y > top]:
                found += [(entry, targets) for entry in entries]
            elif whole:
                break
        else:
            for entry, targets in found:
                yield entry, source, [node for node in targets if entry.fits(side.identity(node), areas[node])]


class HiddenEdges:
    def __init__(self, entries: Iterable[Entry]) -> None:
        self._linked: dict[tuple[Change, str], dict[str, list[Entry]]] = defaultdict(dict)
        self._unlinked: dict[tuple[Change, str], dict[str, ByWidth]] = defaultdict(dict)
        for entry in (entry for entry in entries if entry.proved and entry.source_key):
            group = entry.change, entry.relation
            if entry.target.href:
                self._linked[group].setdefault(entry.source_key, []).append(entry)
            elif entry.box:
                self._unlinked[group].setdefault(entry.source_key, {}).setdefault(entry.box.width, []).append(entry)

    def add(self, side: Side, *, whole: bool) -> None:
        """Adds the map to each proved cause whose edge it must have."""
        group = side.change, side.graph.kind.relation
        linked, unlinked = self._linked[group], self._unlinked[group]
        if not linked and not unlinked:
            return
        place = {link and link.key: node for node, link in enumerate(side.graph.links)}
        for entry, source, targets in *_linked_ends(linked, place), *_unlinked_ends(unlinked, place, side, whole=whole):
            if targets and side.path not in entry.maps and max(side.partner[source], side.partner[targets[0]]) >= 0:
                entry.maps[side.path] = None
                if len(targets) == 1:
                    side.edge_causes.setdefault((source, targets[0]), entry)
