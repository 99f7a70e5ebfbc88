"""The report as the page's scripts read it. report.js is the other half.

Text is stored once, in a table. Each map's drawings are deflated by themselves, so opening the page decodes none.
"""

import base64
import itertools
import json
import math
import zlib
from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import Any

from mapdiff.render import outline, words
from mapdiff.render.html import diagram
from mapdiff.render.html.entries import Entry
from mapdiff.render.html.pictures import picture
from mapdiff.report import Report
from mapdiff.report.basics import Ref
from mapdiff.report.changes import Cause, Finding
from mapdiff.report.maps import Alteration, Box, Drawing, MapDiff, Stroke

_STRAIGHT = 2
"""A point of a route that is within this many pixels of the line between its neighbours is left out."""
Point = tuple[float, float]


def _json(value: object) -> str:
    return json.dumps(value, separators=(",", ":"))


def _columns(rows: Iterable[Sequence[object]]) -> list[tuple[object, ...]]:
    """Like values deflate better side by side."""
    return list(zip(*rows, strict=True))


def _simplified(route: Sequence[Point]) -> list[Point]:
    kept = list(route[:1])
    for (x, y), (x2, y2) in itertools.pairwise(route[1:]):
        x1, y1 = kept[-1]
        if abs((x2 - x1) * (y - y1) - (y2 - y1) * (x - x1)) > _STRAIGHT * math.hypot(x2 - x1, y2 - y1):
            kept.append((x, y))
    return kept + list(route[1:][-1:])


def _alteration(altered: Alteration) -> str:
    """Without the values of a link, which are mostly hashes. Pointing at the node gives them."""
    said = zip(altered.differences, words.differences(altered), strict=True)
    what = ("another link" if difference.attribute == "href" else text for difference, text in said)
    return words.clipped(f"{altered.ref.text}, {'; '.join(what)}", 200)


def _ends(item: outline.Item) -> tuple[Ref | None, Ref | None]:
    """The things whose boxes to mark: a source and a target, or an old and a new name."""
    if isinstance(item, Cause):
        return item.source, item.target
    if not isinstance(item, Finding):
        return None, None
    return (item.old if item.aspect == "renamed" else None), item.new or item.old


class _Encoder:
    def __init__(self) -> None:
        self.texts: dict[str, int] = defaultdict(lambda: len(self.texts))

    def _numbered(self, texts: Iterable[str | None]) -> list[int]:
        return [self.texts[text or ""] for text in texts]

    def _box(self, box: Box, differences: str = "") -> list[object]:
        said = box.id, box.ref.name, box.ref.text, box.ref.href, box.title, box.rule, differences, box.shape
        place = box.x, box.y, box.width, box.height, box.coords
        return [box.line, box.state, box.partner, box.changes, *place, *self._numbered(said)]

    def _stroke(self, stroke: Stroke) -> list[object]:
        route = [round(number) for point in _simplified(stroke.route) for number in point]
        kind = self.texts[diagram.KINDS.get(stroke.relation, "")]
        return [stroke.source, stroke.target, stroke.state, int(stroke.inferred), stroke.changes, kind, route]

    def _drawing(self, drawing: Drawing | None, differences: dict[tuple[str | None, int | None], str]) -> object:
        return drawing and {
            "boxes": _columns(self._box(box, differences.get((box.id, box.line), "")) for box in drawing.boxes),
            "strokes": _columns(map(self._stroke, drawing.strokes)),
            "frames": _columns(map(self._box, drawing.frames)),
        }

    def _packed(self, diff: MapDiff) -> str | None:
        if not diff.old and not diff.new:
            return None
        differences = {(each.id, each.line): "; ".join(words.differences(each)) for each in diff.altered}
        sides = self._drawing(diff.old, {}), self._drawing(diff.new, differences)
        return base64.b64encode(zlib.compress(_json(sides).encode())).decode()

    def map(self, diff: MapDiff) -> dict[str, Any]:
        refs = [box.ref for side in (diff.old, diff.new) if side for box in side.boxes]
        refs += (node.ref for node in (*diff.added, *diff.removed))
        return {
            "path": self.texts[diff.path],
            "oldPath": self.texts[diff.old_path or diff.path],
            "heading": self.texts[words.heading(diff)],
            "summary": self.texts[words.summary(diff)],
            "altered": self._numbered([_alteration(each) for each in diff.altered if each.real][:3]),
            "status": diff.status,
            "kind": diff.kind,
            "names": sorted({self.texts[ref.text] for ref in refs if ref.name}),
            "packed": self._packed(diff),
            "pictures": [picture(diff.old), picture(diff.new)],
        }

    def _link(self, link: diagram.Link | None) -> object:
        return link and [self.texts[link.word], self.texts[link.kind], link.state, int(link.indirect)]

    def _branch(self, branch: diagram.Branch) -> object:
        link, names, style, caption, more = branch
        return [self._link(link), self._numbered(names), style, self.texts[caption], more]

    def _figure(self, figure: diagram.Figure) -> object:
        ranks = [[self._branch(branch) for branch in rank] for rank in figure.ranks]
        return [self.texts[figure.caption], ranks, self._link(figure.loop)]

    def entry(self, entry: Entry) -> dict[str, Any]:
        item = entry.item
        change = item if isinstance(item, Cause | Finding) else None
        return {
            "address": entry.address,
            "state": entry.state,
            "text": self.texts[item.text],
            "location": self.texts[words.where(item)],
            "facts": [[self.texts[fact.text], fact.address] for fact in entry.facts],
            "figures": [self._figure(figure) for figure in entry.figures],
            "index": entry.change,
            "ends": self._numbered(ref and ref.text for ref in _ends(item)),
            "line": change and change.place.line,
            "maps": change.map_indexes if change else (),
        }


def encode(report: Report, entries: Sequence[Entry]) -> str:
    """JSON that can end no script element, and is no command to a CI runner that scans the log."""
    encoder = _Encoder()
    data = {
        "single": report.single,
        "opensOnSummary": outline.is_long(report) or bool(report.chains),
        "entries": [encoder.entry(each) for each in entries],
        "maps": [encoder.map(each) for each in report.maps],
        "texts": [words.printable(text) for text in encoder.texts],
    }
    return _json(data).replace("<", "\\u003c")
