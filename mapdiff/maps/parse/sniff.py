"""Says what a file is when it is not a sound image map. The HTML parser would accept any of these in silence."""

import re

from mapdiff.doxygen.parse.markup import decode
from mapdiff.errors import MapdiffError, NotAMap

NO_AREAS = "not an image map: it has no <map> or <area> element"
_IMAP_START = (
    r"(?i)(?>(?:\s|#.*\n|```.*\n)*)(?:base referer|default \S+\s*(?:\n|$)|(?:rect|rectangle|circle|poly)\s.*\d,\d)"
)


def refuse_other_files(text: str, lower: str) -> None:
    start = text[:2048].lstrip()
    if start.startswith("version https://git-lfs"):
        raise MapdiffError("a Git LFS pointer, not the map itself; fetch it with git lfs pull")
    if "<<<<<<<" in text and re.search(r"^<{7}(?: .*)?\r?$", text, re.MULTILINE):
        raise MapdiffError("holds merge conflict markers")
    if start.startswith(("{", ")]}'")) and ('"version"' in text or '"mappings"' in text):
        raise NotAMap("a JavaScript or CSS source map, not an image map")
    if start.startswith("<"):
        return
    if "\0" in start:
        raise NotAMap("binary data, not an image map")
    if "linker script and memory map" in lower or "preferred load address" in lower or start.startswith("# Path:"):
        raise NotAMap("a linker map, not an image map")
    if "@@ -" in text and re.search(r"^\S*\+\+\+ .*\n\S*@@ -|^diff --git ", text, re.MULTILINE):
        raise NotAMap("a patch, not an image map; give it alone: mapdiff PATCH")


def is_imap(text: str) -> bool:
    return bool(re.match(_IMAP_START, text))


def is_page(data: bytes) -> bool:
    opening = r"(?is)[^<]{0,9}(?>(?:\s|<\?xml.*?>|<!--.*?-->)*)<(?:!doctype html|html)"
    return bool(re.match(opening, decode(data[:4096])))


def refuse_without_areas(data: bytes) -> None:
    text = decode(data)
    lower = text.lower()
    refuse_other_files(text, lower)
    if text.strip() and "<area" not in lower and "<map" not in lower and not is_imap(text):
        raise NotAMap(NO_AREAS)


def refuse_cut_off(lower: str, maps: int) -> None:
    """Raises for a file that lost its start or its end. `maps` counts the `<map>` elements that need an end tag."""
    ends = lower.count("</map")
    if ends < maps:
        raise MapdiffError("cut off: <map> is never closed")
    if ends and "<map" not in lower:
        raise MapdiffError("cut off: </map> has no <map> before it")
    last = lower[lower.rfind("<") :]
    if ">" not in last and any(tag.startswith(last[:5]) for tag in ("<area", "</map")):
        raise MapdiffError("cut off in the middle of a tag")
