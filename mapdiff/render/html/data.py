"""The report as the page's scripts read it. `unpack` in drawing.js is the other half.

Text is stored once, in a table. Each map's drawings are deflated by themselves, so opening the page decodes none.
"""

import base64
import itertools
import json
import math
import struct
import zlib
from collections import defaultdict
from collections.abc import Sequence
from typing import Any

from mapdiff.render import words
from mapdiff.report import Box, Cause, Drawing, Finding, MapDiff, Report, Stroke

_STRAIGHT = 2
"""A point of a route that is within this many pixels of the line between its neighbours is left out."""
Point = tuple[float, float]


def _json(value: object) -> str:
    return json.dumps(value, separators=(",", ":"))


def _simplified(route: Sequence[Point]) -> list[Point]:
    kept = list(route[:1])
    for (x, y), (x2, y2) in itertools.pairwise(route[1:]):
        x1, y1 = kept[-1]
        if abs((x2 - x1) * (y - y1) - (y2 - y1) * (x - x1)) > _STRAIGHT * math.hypot(x2 - x1, y2 - y1):
            kept.append((x, y))
    return kept + list(route[1:][-1:])


def _stroke(stroke: Stroke) -> list[object]:
    route = [round(number) for point in _simplified(stroke.route) for number in point]
    return [stroke.source, stroke.target, stroke.state, int(stroke.inferred), next(iter(stroke.changes), None), route]


def _picture(drawing: Drawing | None) -> dict[str, object] | None:
    """One that the boxes do not fit in is of some other graph."""
    if not drawing or not drawing.picture or len(drawing.picture) < 24:
        return None
    width, height = struct.unpack_from(">II", drawing.picture, 16)
    if any(box.x + box.width > width + 2 or box.y + box.height > height + 2 for box in drawing.boxes):
        return None
    return {"width": width, "height": height, "png": base64.b64encode(drawing.picture).decode()}


class _Encoder:
    def __init__(self, report: Report) -> None:
        self.texts: dict[str, int] = defaultdict(lambda: len(self.texts))
        self._numbers = {diff.path: number for number, diff in enumerate(report.maps)}

    def _box(self, box: Box, differences: str = "") -> list[object]:
        said = box.id, box.ref.name, box.ref.text, box.ref.href, box.title, box.rule, differences, box.shape
        place = box.x, box.y, box.width, box.height, box.coords
        return [
            box.line,
            box.state,
            box.partner,
            next(iter(box.changes), None),
            *place,
            *(self.texts[text or ""] for text in said),
        ]

    def _drawing(self, drawing: Drawing | None, differences: dict[tuple[str | None, int | None], str]) -> object:
        return drawing and {
            "boxes": [self._box(box, differences.get((box.id, box.line), "")) for box in drawing.boxes],
            "strokes": [_stroke(stroke) for stroke in drawing.strokes],
            "frames": [self._box(box) for box in drawing.frames],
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
        altered = [f"{each.ref.text}, {what}" for each in diff.altered if each.real for what in words.differences(each)]
        return {
            "path": self.texts[diff.path],
            "oldPath": self.texts[diff.old_path or diff.path],
            "heading": self.texts[words.heading(diff)],
            "summary": self.texts[words.summary(diff)],
            "altered": [self.texts[words.clipped(text, 200)] for text in altered[:3]],
            "status": diff.status,
            "kind": diff.kind,
            "names": sorted({self.texts[ref.text] for ref in refs if ref.name}),
            "packed": self._packed(diff),
            "pictures": [_picture(diff.old), _picture(diff.new)],
        }

    def change(self, change: Cause | Finding) -> dict[str, Any]:
        ends = (change.source, change.target) if isinstance(change, Cause) else ()
        return {
            "change": change.change,
            "text": self.texts[change.text],
            "ends": [self.texts[ref.text if ref else ""] for ref in ends],
            "best": self._numbers.get(change.place.map),
            "line": change.place.line,
            "maps": [self._numbers[path] for path in change.maps if path in self._numbers],
        }


def encode(report: Report) -> str:
    """JSON that can end no script element, and is no command to a CI runner that scans the log."""
    encoder = _Encoder(report)
    data = {
        "single": report.single,
        "changes": [encoder.change(each) for each in words.changes(report)],
        "maps": [encoder.map(each) for each in report.maps],
        "texts": [words.printable(text) for text in encoder.texts],
    }
    return _json(data).replace("<", "\\u003c")
