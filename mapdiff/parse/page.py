"""Reads the `#include` list of a Doxygen file page."""

import re

from mapdiff.parse.markup import decode, parse_html, text_of
from mapdiff.parse.model import Include

# Pages run to megabytes and the list is a few lines, so only those lines go to the parser.
_ENTRY = re.compile(r'(?:^|<div class="textblock">)(<code>#(?:include|import)\b.*?</code>)<br', re.MULTILINE)
_LISTED = re.compile(r'(<span class="preprocessor">\s*#\s*(?:include|import)\b.*?)</div>')
_LABEL = re.compile(r'["<]([^">]+)[">]')


def read_includes(data: bytes, *, listing: bool = False) -> tuple[Include, ...]:
    """In source order, without repeats. A `listing` is a page of source code, which shows inactive lines too."""
    includes: dict[str, Include] = {}
    entries = (_LISTED if listing else _ENTRY).findall(decode(data))
    for element in parse_html("".join(f"<p>{entry}</p>" for entry in entries)).iter("p"):
        if label := _LABEL.search(text_of(element)):
            link = next(element.iter("a"), None)
            includes.setdefault(label[1], Include(label[1], "" if link is None else link.get("href", "")))
    return tuple(includes.values())
