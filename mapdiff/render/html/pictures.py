"""Doxygen's own PNG of a map, where it can be trusted to lie under the boxes."""

import base64
import struct
import zlib

from mapdiff.report.maps import Drawing

_SIGNATURE_BYTES, _FRAME_BYTES = 8, 12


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


def picture(drawing: Drawing | None) -> dict[str, object] | None:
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
