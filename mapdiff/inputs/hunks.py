"""Rebuilds the two sides of a file from its hunks, as far as they show it."""

import dataclasses
import hashlib
import io
import re
from collections.abc import Sequence

from unidiff.errors import UnidiffParseError
from unidiff.patch import Hunk, PatchSet

from mapdiff import limits
from mapdiff.age import NEW, OLD
from mapdiff.errors import MapdiffError
from mapdiff.inputs.revision import Content


@dataclasses.dataclass(slots=True)
class _Line:
    """One line, shared by every version that has it, so that a later patch's context fills in the first version."""

    text: str | None = None


def _hunks(text: bytes) -> list[Hunk]:
    """The hunks at the start of what follows a header. The rest may be a mail's signature, or the next message."""
    whole = text.decode("utf-8", "surrogateescape")
    body = re.split(r"\n[^-+ \\@\r\n]", whole, maxsplit=1)[0]
    try:
        hunks = list(PatchSet(f"--- a\n+++ b{body}\n")[0])
    except (UnidiffParseError, ValueError) as error:
        if "Unexpected hunk" not in str(error):
            raise MapdiffError("its hunk in the patch is cut off, or is not in unified form") from None
        hunks = []
    rest = f"{whole}\n".split("\n", sum(len(hunk) + 1 for hunk in hunks) + 1)[-1]
    if not hunks or re.search(r"(?m)\A[-+ ][ \t]*<|^@@ -\d", rest):
        raise MapdiffError("the patch has more lines for it than its hunk header counts")
    return hunks


def _rows(hunk: Hunk) -> list[tuple[str, str]]:
    """Each line's sign and text, with `\\ No newline` applied to the line before it."""
    rows: list[tuple[str, str]] = []
    for line in hunk:
        if line.line_type in ("+", "-", " "):
            rows.append((line.line_type, line.value))
        elif line.line_type and rows:
            rows[-1] = rows[-1][0], rows[-1][1].removesuffix("\n")
    return rows


def _apply(first: list[_Line], current: list[_Line], hunks: list[Hunk]) -> list[_Line]:
    """The next version after `current`. Lines past the known end are added to `first` as well."""
    result: list[_Line] = []
    at = 0
    for hunk in hunks:
        start = hunk.source_start - bool(hunk.source_length)
        if start < at or start + hunk.source_length > limits.MAX_LINES:
            raise MapdiffError("its hunks in the patch overlap, or their line numbers are out of range")
        unseen = [_Line() for _ in range(start + hunk.source_length - len(current))]
        first += unseen
        current += unseen
        result += current[at:start]
        at = start
        for sign, text in _rows(hunk):
            if sign == "+":
                result.append(_Line(text))
                continue
            line = current[at]
            if line.text is not None and line.text.rstrip() != text.rstrip():
                raise MapdiffError("its patches do not follow on from each other; give a series oldest first")
            line.text = text
            at += 1
            if sign != "-":
                result.append(line)
    return result + current[at:]


def _is_blob(data: bytes, name: str) -> bool:
    stored = b"blob %d\0%b" % (len(data), data)
    return any(
        hashlib.new(kind, stored, usedforsecurity=False).hexdigest().startswith(name) for kind in ("sha1", "sha256")
    )


def _reaches_end(hunk: Hunk) -> bool:
    """Whether the hunk ends where the file does. Only there does it have less context after than before."""
    signs = "".join(line.line_type for line in hunk)
    before, after = len(signs) - len(signs.lstrip(" ")), len(signs) - len(signs.rstrip(" "))
    return after < before or signs.endswith("\\")


def _fill(side: list[_Line], other: list[_Line], data: bytes) -> bool:
    """Fills in the lines that the patch left out, on both sides, from all of one. False if they disagree."""
    texts = [line.decode("utf-8", "surrogateescape") for line in io.BytesIO(data)]
    if len(side) > len(texts) or any(line.text not in (None, text) for line, text in zip(side, texts, strict=False)):
        return False
    rest = [_Line() for _ in texts[len(side) :]]
    side += rest
    other += rest
    for line, text in zip(side, texts, strict=True):
        line.text = text
    return True


def rebuild(
    bodies: Sequence[bytes], blobs: tuple[str, str] | None, *, whole: bool, known: Sequence[bytes | None] = (None, None)
) -> tuple[Content, Content]:
    """The file before and after the bodies. `whole`: one of them made or deleted it. `known`: a side from git."""
    first: list[_Line] = []
    current: list[_Line] = []
    for hunks in map(_hunks, filter(None, bodies)):
        current = _apply(first, current, hunks)
        whole = whole or _reaches_end(hunks[-1])
    for side, other, data in (first, current, known[OLD]), (current, first, known[NEW]):
        whole |= bool(data and _fill(side, other, data))
    sides = [
        "".join(line.text or "\n" for line in side).encode("utf-8", "surrogateescape") for side in (first, current)
    ]
    if max(map(len, sides)) > limits.MAX_FILE_BYTES:
        raise limits.too_large()
    if blobs and all(map(_is_blob, sides, blobs)):
        whole = True
    elif any(line.text is None for line in first):
        whole = False
    elif not whole:
        whole = all(side.rstrip().lower().endswith((b"</map>", b"</html>", b"</svg>")) for side in sides)
    return Content(sides[OLD], not whole), Content(sides[NEW], not whole)
