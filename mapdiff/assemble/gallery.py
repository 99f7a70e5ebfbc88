"""Chooses the maps that get drawings and pictures, where there is no room for all."""

from collections.abc import Sequence

from mapdiff.age import NEW, OLD, Age
from mapdiff.assemble.drawing import draw
from mapdiff.assemble.views import MapView
from mapdiff.maps.read.mapfiles import MapFiles, beside
from mapdiff.options import Options
from mapdiff.report.changes import Cause, Finding
from mapdiff.report.maps import Drawing, MapDiff

_PNG = b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR"


def _has_unnamed_end(change: Cause | Finding) -> bool:
    return isinstance(change, Cause) and not all(end.name for end in (change.source, change.target) if end)


def _by_need(maps: Sequence[MapDiff], changes: Sequence[Cause | Finding]) -> list[tuple[int, Age]]:
    """Each map's index with each revision: the side that shows a change best, the other side, other changes, layout.

    Only the picture can name an unnamed box, so the changes that have one come first.
    """
    needy = sorted(changes, key=_has_unnamed_end, reverse=True)
    best = [(each.map_indexes[0], OLD if each.change == "removed" else NEW) for each in needy if each.map_indexes]
    rest = sorted(range(len(maps)), key=lambda at: maps[at].status in ("same", "layout"))
    return list(
        dict.fromkeys(
            [*best, *((at, side.other) for at, side in best), *((at, side) for at in rest for side in (NEW, OLD))]
        )
    )


def illustrate(
    maps: Sequence[MapDiff],
    views: Sequence[MapView | None],
    changes: Sequence[Cause | Finding],
    files: Sequence[MapFiles],
    options: Options,
) -> list[MapDiff]:
    """A map that could not be read has no view."""
    wanted = _by_need(maps, changes)
    drawn = set(list(dict.fromkeys(at for at, _ in wanted))[: options.most_drawn])
    drawings: dict[tuple[int, Age], Drawing] = {}
    budget = options.picture_bytes
    for at, revision in wanted:
        if at in drawn and (view := views[at]) and (side := view.pair.side(revision)):
            drawing, picture = draw(view, side), beside(side.graph.path, ".png")
            worth = options.picture_bytes and (maps[at].status not in ("same", "layout") or len(maps) == 1)
            if worth and files[revision].revision.has(picture):
                content = files[revision].evidence(picture) if budget else None
                if not budget or (content and len(content.data) > budget):
                    drawing = drawing._replace(picture_left_out=True)
                elif content and content.data.startswith(_PNG):
                    budget -= len(content.data)
                    drawing = drawing._replace(picture=content.data)
            drawings[at, revision] = drawing
    return [diff._replace(old=drawings.get((at, OLD)), new=drawings.get((at, NEW))) for at, diff in enumerate(maps)]
