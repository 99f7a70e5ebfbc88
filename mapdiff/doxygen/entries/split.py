"""Cuts a page's markup into its own part and a part for each member, so that only the parts that differ are parsed."""

import re
from typing import NamedTuple

from mapdiff.errors import MapdiffError

_ANCHOR = r"(?:ga|a|g)?[0-9a-f]{32}"
_CONTENTS = re.compile(r"""<div\s+class=["']?contents\b[^<>]*>""")
_DETAILS = re.compile(
    r"""<a\s+(?:class=["']?anchor["']?\s+)?(?:id|name)=["']?([\w:.-]++)[^<>]*+>\s*+</a\s*>\s*+(?:<!--[^\n]{0,2000}?-->\s*)?"""
    r"""(?:<h2\s+class=["']?memtitle(?s:.{0,4000}?)</h2>\s*+|<p>\s*)?(?=<div\s+class=["']?memitem\b)"""
)
_ROW = re.compile(
    r"""<tr\b([^<>]*+)>\s*+(?=<td\s+(?:class=["']?(mem[A-Z]\w+|mdescLeft)|colspan=[^<>]*+>(?:<br/?>)?\s*(<h2)))"""
)
_ROW_ANCHOR = re.compile(rf"memitem:({_ANCHOR})")
_INHERITED = re.compile(rf"memitem:{_ANCHOR}\s+(?!template[\"'])\w")
_SECTION = re.compile(r"""<a\s+(?:id|name)=["']?([\w-]+)""")
_OWN_ANCHOR = re.compile(rf"""<a\s+(?:class=["']?anchor["']?\s+)?(?:id|name)=["']?({_ANCHOR})""")
_LINKED_ANCHOR = re.compile(rf"""(?:ItemRight[^<>]*+>[{{\s]*+|&#160;&#160;&#160;)<a\s[^<>#]*+#({_ANCHOR})""")
_FILES = re.compile(r"<hr\s*/?>[^<>]*+(?:<ul>\s*+<li>((?s:.{0,2000}?))</li>)")
_PROMISED_MEMBERS = re.compile(r"""href=["']?#(?:p(?:ub|ro|ri)-[a-z-]+|(?:func|var|define|enum|typedef)-members)\b""")

CUT_OFF = "it is cut off"
HIDDEN = "its entries are not in Doxygen's markup"


class MemberMarkup(NamedTuple):
    section: str = ""
    """The id of the heading above its row, such as `pub-methods`."""
    rows: str = ""
    """In the summary: its template head, its prototype and its brief description."""
    details: str = ""


class SplitPage(NamedTuple):
    header: str
    own: str
    """The contents without the members."""
    source: str
    """For a class, the file that declares it."""
    members: dict[str, MemberMarkup]
    """By anchor. A row that has none, such as that of a class, is its own key."""


def split_details(markup: str) -> tuple[str, dict[str, str]]:
    """What comes before the first member's details, and the details by anchor."""
    before, *pieces = _DETAILS.split(markup)
    found: dict[str, list[str]] = {}
    for anchor, details in zip(pieces[::2], pieces[1::2], strict=True):
        found.setdefault(anchor, []).append(details)
    return before, {anchor: "".join(each) for anchor, each in found.items()}


def _split_rows(markup: str) -> tuple[str, dict[str, tuple[str, str]]]:
    """What is in no member's row, and each member's section and rows."""
    before, *pieces = _ROW.split(markup)
    rest = [before]
    found: dict[str, tuple[str, str]] = {}
    section = template = key = ""
    for attributes, cell, heading, piece in zip(pieces[::4], pieces[1::4], pieces[2::4], pieces[3::4], strict=True):
        row, _, after = piece.partition("</tr>")
        rest.append(after)
        if heading:
            section = named[1] if (named := _SECTION.search(row)) else ""
        elif cell == "memTemplParams":
            template = row
        elif cell == "mdescLeft" and key:
            found[key], key = (section, found[key][1] + row), ""
        elif cell and cell.endswith("ItemLeft"):
            key = ""
            if not _INHERITED.search(attributes):
                anchor = (
                    _OWN_ANCHOR.search(template + row) or _LINKED_ANCHOR.search(row) or _ROW_ANCHOR.search(attributes)
                )
                key = anchor[1] if anchor and anchor[1] not in found else row
                found[key] = section, template + row
            template = ""
    return "".join(rest), found


def split_page(content: str, member_pages: str = "") -> SplitPage:
    """`member_pages` has the pages that SEPARATE_MEMBER_PAGES makes of its members.

    Raises MapdiffError for a page whose entries cannot be found, since they would otherwise count as deleted.
    """
    if not (start := _CONTENTS.search(content)):
        raise MapdiffError(HIDDEN)
    header, contents = content[: start.start()], content[start.end() :]
    files = _FILES.match(contents, max(contents.rfind("<hr"), 0))
    summary, details = split_details(contents)
    details |= split_details(member_pages)[1]
    own, rows = _split_rows(summary)
    members = {key: MemberMarkup(section, markup, details.pop(key, "")) for key, (section, markup) in rows.items()}
    members |= {anchor: MemberMarkup(details=markup) for anchor, markup in details.items()}
    if _OWN_ANCHOR.search(own) or (not rows and _PROMISED_MEMBERS.search(header) and "inherit" not in summary):
        raise MapdiffError(HIDDEN)
    return SplitPage(header, own, files[1] if files else "", members)
