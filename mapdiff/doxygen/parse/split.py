"""Cuts a page's markup into its own part and a part for each member, so that only the parts that differ are parsed."""

import re
from collections import Counter
from typing import NamedTuple

from lxml import etree

from mapdiff.doxygen.parse.markup import classes_of, parse_html, text_of, words
from mapdiff.errors import MapdiffError
from mapdiff.grouping import collect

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
_LINKED_ANCHOR = re.compile(r"ItemRight[^<>]*+>\s*+<a\s[^<>#]*+#(\w+)")
_FILES = re.compile(r"<hr\s*/?>[^<>]*+(?:<ul>\s*+<li>((?s:.{0,2000}?))</li>)")
_PROMISED_MEMBERS = r"""href=["']?#(?:p(?:ub|ro|ri)-[a-z-]+|(?:func|var|define|enum|typedef)-members)\b"""
_INDENTED_NAME = re.compile(r"(<td[^<>]*+>\s*+&#160;(?:(?!</td>).){0,2000})(?:&#160;){3}(?=<a class|<b>)")
_TYPES_AND_MACROS = ("#define", "typedef", "using", "enum", "friend class", "friend struct")
HIDDEN = "not in Doxygen's own markup"


class MemberMarkup(NamedTuple):
    anchor: str
    """Empty for what has a page of its own, or is only named."""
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
    """By anchor. A row that has none, or that repeats one, is its own key."""


class Row(NamedTuple):
    """A member's line in the summary. Its prototype is `template type name rest`."""

    template: str
    type: str
    name: str
    rest: str
    href: str = ""
    """Empty for what has no details."""


class Page(NamedTuple):
    """What a page tells of the functions that graphs link to."""

    members: dict[str, Row]
    """The functions and variables, by anchor. Inherited ones are left out."""
    anchors: frozenset[str]
    repeated: frozenset[str]
    """The anchors that two members have, as static functions of one namespace in two files do."""
    overloaded: frozenset[str]
    """The names that several members have."""


def _split_details(markup: str) -> tuple[str, dict[str, str]]:
    """Gives what comes before the first member's details, and the details by anchor."""
    before, *pieces = _DETAILS.split(markup)
    found = collect(zip(pieces[::2], pieces[1::2], strict=True))
    return before, {anchor: "".join(each) for anchor, each in found.items()}


def _split_rows(markup: str) -> tuple[str, list[MemberMarkup]]:
    """Gives what is in no member's row, and the members that are not inherited."""
    before, *pieces = _ROW.split(markup)
    rest, found = [before], list[MemberMarkup]()
    section, template, awaits_brief = "", "", False
    for attributes, cell, heading, piece in zip(pieces[::4], pieces[1::4], pieces[2::4], pieces[3::4], strict=True):
        row, _, after = piece.partition("</tr>")
        if heading:
            if '"member-group"' in row:  # The author gave this heading.
                rest.append(f'<div class="groupHeader">{row[row.find("</a>") :]}</div>')
            section = named[1] if (named := _SECTION.search(row)) else ""
        elif cell == "memTemplParams" or row.endswith(">template&lt;&gt; </td>"):  # 1.9 gives that another class.
            template = row.replace("memItemLeft", "memTemplParams")
        elif cell == "mdescLeft" and awaits_brief:
            found[-1], awaits_brief = MemberMarkup(found[-1].anchor, section, found[-1].rows + row), False
        elif cell.endswith("ItemLeft"):
            if indented := _INDENTED_NAME.match(row):  # A member of an unnamed struct has no cell for its name.
                row = f'{indented[1]}</td><td class="memItemRight">{row[indented.end() :]}'
            rows, template = template + row, ""
            if awaits_brief := not _INHERITED.search(attributes):
                anchor = _OWN_ANCHOR.search(rows) or _LINKED_ANCHOR.search(row) or _ROW_ANCHOR.search(attributes)
                found.append(MemberMarkup(anchor[1] if anchor else "", section, rows))
        rest.append(after)
    return "".join(rest), found


def split_page(content: str, *member_pages: str) -> SplitPage:
    """`member_pages` are those that SEPARATE_MEMBER_PAGES makes of its members.

    Raises MapdiffError for a page whose entries cannot be found, since they would otherwise count as deleted.
    """
    if not (start := _CONTENTS.search(content)):
        raise MapdiffError(HIDDEN)
    header, contents = content[: start.start()], content[start.end() :]
    files = _FILES.match(contents, max(contents.rfind("<hr"), 0))
    summary, details = _split_details(contents)
    details |= _split_details("".join(member_pages))[1]
    own, rows = _split_rows(summary)
    members: dict[str, MemberMarkup] = {}
    for anchor, section, markup, _ in rows:
        key = anchor if anchor and anchor not in members else markup
        members[key] = MemberMarkup(anchor, section, markup, details.pop(anchor, ""))
    members |= {anchor: MemberMarkup(anchor, details=markup) for anchor, markup in details.items()}
    # A summary among the details is that of a class inside a group's page, or comes of a custom layout.
    is_out_of_order = 'class="memberdecls"' in contents[len(summary) :] or 'name="details"' in contents[len(summary) :]
    lacks_its_rows = not rows and re.search(_PROMISED_MEMBERS, header) and "inherit" not in summary
    if is_out_of_order or lacks_its_rows or _OWN_ANCHOR.search(own):
        raise MapdiffError(HIDDEN)
    return SplitPage(header, own, files[1] if files else "", members)


def parse_member(markup: MemberMarkup) -> etree._Element:
    return parse_html(f"<table><tr>{markup.rows}</tr></table>{markup.details}")


def read_row(member: etree._Element) -> Row | None:
    """Reads a member's line in the summary. None if it names nothing, as the end of a union does."""
    cells = {name.replace("Templ", ""): each for each in reversed(member.findall(".//td")) for name in classes_of(each)}
    left, right = cells.get("memItemLeft"), cells.get("memItemRight")
    if left is None or right is None:
        return None
    template, kind = words(cells["memParams"]) if "memParams" in cells else "", words(left)
    if (right.text or "").lstrip().startswith("{"):  # An enum without a name.
        return Row(template, kind, "", words(right), next(iter(right.xpath("a/@href")), ""))
    named = next((each for each in right.iter("a", "b") if each.text), None)
    if named is None:
        return None
    rest = text_of(right).partition(text_of(named))[2]
    # A macro has parameters only if they follow its name at once.
    gap = " " if kind == "#define" and not rest.startswith("(") else ""
    return Row(template, kind, words(named), gap + " ".join(rest.split()), named.get("href", ""))


def read_page(content: str) -> Page:
    """Reads the summary of a page, or of a part of one."""
    summary, details = _split_details(content)
    listed = [each for each in _split_rows(summary)[1] if each.anchor]
    rows = [(each.anchor, row) for each in listed if (row := read_row(parse_member(each)))]
    rows = [(anchor, row) for anchor, row in rows if not row.type.startswith(_TYPES_AND_MACROS)]
    rows = [(anchor, row) for anchor, row in rows if not row.rest.endswith("=delete")]
    members = dict(rows)
    counts = Counter(row.name for row in members.values())
    return Page(
        members,
        anchors=frozenset(each.anchor for each in listed).union(details),
        repeated=frozenset(anchor for anchor, row in rows if members[anchor] is not row),
        overloaded=frozenset(name for name, count in counts.items() if count > 1),
    )
