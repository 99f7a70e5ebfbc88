"""An edge-less map cannot show a new edge between old nodes, but has one if it holds both ends of a cause."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping

from mapdiff.compare.delta import Side
from mapdiff.compare.ledger import Entry
from mapdiff.report import Change

Ends = tuple[Entry, int, list[int]]
"""An entry, its source, and the nodes that can be its target."""
Places = Mapping[str | None, int]


def _linked_ends(sources: Mapping[str, list[Entry]], place: Places) -> Iterator[Ends]:
    for key in sorted(sources.keys() & place.keys(), key=place.__getitem__):
        yield from ((each, place[key], [place[each.target_key]]) for each in sources[key] if each.target_key in place)


def _unlinked_ends(
    sources: Mapping[str, list[tuple[int, Entry]]], place: Places, side: Side, *, whole: bool
) -> Iterator[Ends]:
    """Such a target is known by its size alone, so it must also lie where the source can reach it."""
    keys = sorted(sources.keys() & place.keys(), key=place.__getitem__)
    if not keys:
        return
    areas, lowest = list(side.graph.nodes), side.ancestry.lowest
    by_width: dict[int, list[int]] = {}
    for node, link in enumerate(side.graph.links):
        for off in () if link else (-1, 0, 1):
            by_width.setdefault(areas[node].width + off, []).append(node)
    for key in keys:
        source, found = place[key], []
        top = areas[source].y
        for width, entry in sources[key]:
            if targets := [node for node in by_width.get(width, ()) if lowest[node] <= source and areas[node].y > top]:
                found.append((entry, targets))
            elif whole:  # It would draw all that the file includes. With one missing, the others fit only by chance.
                break
        else:
            for entry, targets in found:
                yield entry, source, [node for node in targets if entry.fits(side.identity(node), areas[node])]


class HiddenEdges:
    def __init__(self, entries: Iterable[Entry]) -> None:
        self._linked: dict[tuple[Change, str], dict[str, list[Entry]]] = defaultdict(dict)
        self._unlinked: dict[tuple[Change, str], dict[str, list[tuple[int, Entry]]]] = defaultdict(dict)
        for entry in (entry for entry in entries if entry.proved and entry.source_key):
            group = entry.change, entry.relation
            if entry.target.href:
                self._linked[group].setdefault(entry.source_key, []).append(entry)
            elif entry.box:
                self._unlinked[group].setdefault(entry.source_key, []).append((entry.box.width, entry))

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
