"""Chooses the maps that get drawings and pictures, where there is no room for all."""

from collections.abc import Collection, Sequence

from mapdiff.compare.delta import Delta
from mapdiff.compare.describe import CauseIndex
from mapdiff.compare.drawing import draw
from mapdiff.doxygen.site import Site, beside
from mapdiff.options import Options
from mapdiff.report import Drawing, MapDiff

_PNG = b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR"


def illustrate(
    maps: Sequence[tuple[MapDiff, Delta, Collection[int | None]]],
    places: Sequence[tuple[str, str]],
    index: CauseIndex,
    sites: Sequence[Site],
    options: Options,
) -> list[MapDiff]:
    """Each map comes with its delta and its altered nodes. `places` has the best map for each change, and the change.

    The side that shows a change best comes first, then the other side, then other changed maps, then layout.
    """
    by_path = {diff.path: at for at, (diff, _, _) in enumerate(maps)}
    best = [(by_path[path], int(change != "removed")) for path, change in places if path in by_path]
    rest = sorted(range(len(maps)), key=lambda at: maps[at][0].status in ("same", "layout"))
    wanted = dict.fromkeys(
        [*best, *((at, 1 - side) for at, side in best), *((at, side) for at in rest for side in (1, 0))]
    )
    drawn = set(list(dict.fromkeys(at for at, _ in wanted))[: options.most_drawn])
    drawings: dict[tuple[int, int], Drawing] = {}
    budget = options.picture_bytes
    for at, number in wanted:
        diff, delta, altered = maps[at]
        if at in drawn and (side := (delta.old, delta.new)[number]):
            drawing = draw(delta, side, altered, index)
            worth = budget and (diff.status not in ("same", "layout") or len(maps) == 1)
            content = sites[number].evidence(beside(side.graph.path, ".png")) if worth else None
            if content and content.data.startswith(_PNG) and len(content.data) <= budget:
                budget -= len(content.data)
                drawing = drawing._replace(picture=content.data)
            drawings[at, number] = drawing
    return [diff._replace(old=drawings.get((at, 0)), new=drawings.get((at, 1))) for at, (diff, _, _) in enumerate(maps)]
