"""Keeps the page small and quick to open: each text is stored once, and each map is deflated by itself."""

import base64
import json
import struct
import zlib
from collections.abc import Iterable, Sequence
from typing import Any

from mapdiff.render import map_words, words
from mapdiff.render.html import diagram
from mapdiff.report.maps import Alteration, Box, Drawing, MapDiff, NodeChange, Stroke

_SIGNATURE_BYTES, _FRAME_BYTES = 8, 12


class TextTable(dict[str, int]):
    """Numbers each text when it is first looked up."""

    def __missing__(self, text: str) -> int:
        return self.setdefault(text, len(self))

    def numbered(self, value: object) -> Any:
        """The value with each text in it, however deep in lists and tuples, replaced by its number."""
        if isinstance(value, str):
            return self[value]
        return [self.numbered(each) for each in value] if isinstance(value, list | tuple) else value

    def numbered_fields(self, **fields: object) -> dict[str, object]:
        """An empty field is left out, since a report can have thousands of entries."""
        return {name: self.numbered(value) for name, value in fields.items() if value}


def compact(value: object) -> str:
    return json.dumps(value, separators=(",", ":"))


def deflated(value: object) -> str:
    return base64.b64encode(zlib.compress(compact(value).encode())).decode()


def columns(rows: Iterable[Sequence[object]]) -> list[tuple[object, ...]]:
    """Like values deflate better side by side."""
    return list(zip(*rows, strict=True))


def _alteration(altered: Alteration) -> str:
    """Without the values of a link, which are mostly hashes. Pointing at the node gives them."""
    said = zip(altered.differences, map_words.differences(altered), strict=True)
    what = ("another link" if difference.attribute == "href" else text for difference, text in said)
    return words.clipped(f"{altered.ref.text}, {'; '.join(what)}", 200)


def _box(box: Box, state: str, differences: str, texts: TextTable) -> list[object]:
    said = box.id, box.ref.name, box.ref.text, box.ref.href, box.title, box.rule, differences, box.shape
    place = box.x, box.y, box.width, box.height, box.coords
    return [box.line, state, box.partner, box.changes, *place, *(texts[text or ""] for text in said)]


def _stroke(stroke: Stroke, texts: TextTable) -> list[object]:
    state = "capped" if stroke.capped else stroke.state
    route = [round(number) for point in stroke.route for number in point]
    kind = texts[diagram.KINDS.get(stroke.relation, "")]
    return [stroke.source, stroke.target, state, int(stroke.inferred), stroke.changes, kind, route]


def _drawing(drawing: Drawing, lone: Sequence[NodeChange], altered: Sequence[Alteration], texts: TextTable) -> object:
    """A node that only Doxygen's limit let in or out gets the state `capped`."""
    limited = {(node.id, node.line, node.ref) for node in lone if node.capped}
    differences = {(each.id, each.line): "; ".join(map_words.differences(each)) for each in altered}
    states = ["capped" if limited and (box.id, box.line, box.ref) in limited else box.state for box in drawing.boxes]
    boxes = zip(drawing.boxes, states, strict=True)
    return {
        "boxes": columns(_box(box, state, differences.get((box.id, box.line), ""), texts) for box, state in boxes),
        "strokes": columns(_stroke(stroke, texts) for stroke in drawing.strokes),
        "frames": columns(_box(frame, frame.state, "", texts) for frame in drawing.frames),
    }


def _is_whole(png: bytes) -> bool:
    """Whether every chunk up to the last has its checksum. A browser would show a cut file in part, with no error."""
    at = _SIGNATURE_BYTES
    while at + _FRAME_BYTES <= len(png):
        length, name = struct.unpack_from(">I4s", png, at)
        end = at + _FRAME_BYTES + length
        if png[end - 4 : end] != zlib.crc32(png[at + 4 : end - 4]).to_bytes(4):
            return False
        if name == b"IEND":
            return at > _SIGNATURE_BYTES
        at = end
    return False


def _picture(drawing: Drawing | None) -> dict[str, object] | None:
    """The picture and its size, or what is wrong with it, to follow the words "The picture". None if there is none."""
    if drawing and drawing.picture_left_out:
        return {"lacking": "is left out, to keep the report small"}
    if not drawing or not drawing.picture:
        return None
    if not _is_whole(drawing.picture):
        return {"lacking": "is damaged"}
    width, height = struct.unpack_from(">II", drawing.picture, 16)
    if any(box.x + box.width > width + 2 or box.y + box.height > height + 2 for box in drawing.boxes):
        return {"lacking": "does not fit this map"}
    return {"width": width, "height": height, "png": base64.b64encode(drawing.picture).decode()}


def encode_map(diff: MapDiff, texts: TextTable) -> dict[str, object]:
    lone = *diff.added, *diff.removed
    refs = [box.ref for side in (diff.old, diff.new) if side for box in side.boxes] + [node.ref for node in lone]
    capped = words.tally([(sum(node.capped for node in lone), "likely by Doxygen's limit alone")], "node")
    old = diff.old and _drawing(diff.old, diff.removed, (), texts)
    new = diff.new and _drawing(diff.new, diff.added, diff.altered, texts)
    return {
        "path": texts[diff.path],
        "oldPath": texts[diff.old_path or diff.path],
        "heading": texts[diff.path if diff.error else map_words.heading(diff)],
        "summary": texts[words.joined(map_words.summary(diff), capped, by="; ")],
        "altered": texts.numbered([_alteration(each) for each in diff.altered if each.real][:3]),
        "status": diff.status,
        "kind": diff.kind,
        "names": sorted({texts[ref.text] for ref in refs if ref.name}),
        "packed": deflated([old, new]) if old or new else None,
        "pictures": [_picture(diff.old), _picture(diff.new)],
    }
