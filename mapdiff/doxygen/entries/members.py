"""Reads one member's row and details on a page."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from lxml import etree

from mapdiff.doxygen.catalog import Catalog
from mapdiff.doxygen.entries.entry import Entry, split_name
from mapdiff.doxygen.entries.text import joined, linked_words, seen_words
from mapdiff.doxygen.names import doxygen_link
from mapdiff.doxygen.parse.markup import classes_of, with_class, words
from mapdiff.doxygen.parse.split import MemberMarkup, Row, parse_member, read_row

_ACCESS = {"pub": "public", "pro": "protected", "pri": "private", "pac": "package"}
_LINE = re.compile(r"#l0*(\d{1,9})$")
_QUALIFIED_NAME = r"(?s)(.*?)\s*((?:\w+::)*(?:operator\b.*|~?\w+))\s*((?:[=\[:]|\)\().*)?"


def _row_from_details(root: etree._Element) -> Row | None:
    """Reads the prototype above the details, for a layout without the summary."""
    cells = [each for table in with_class(root, "table", "memname")[:1] for each in table.iter("td")]
    if not cells or not (found := re.fullmatch(_QUALIFIED_NAME, re.sub(r"<[^<>]*>::", "::", words(cells[0])[:2000]))):
        return None
    rest = f"{found[3] or ''} {' '.join(map(words, cells[1:]))}".strip()
    return Row("", found[1], found[2], rest)


def _take_value(text: etree._Element) -> str:
    """Takes out a value of several lines, which is code after a bold label at the start of the text."""
    if len(text) < 2 or text[0].tag != "b" or "fragment" not in classes_of(text[1]):
        return ""
    text[0].clear()
    value = seen_words([text[1]])
    text[1].clear(keep_tail=True)
    return value.replace("\\ ", "").removesuffix("\\")


def _with_value(row: Row, value: str) -> str:
    if row.type == "#define":
        return f"{row.rest[: row.rest.find(')') + 1] if row.rest.startswith('(') else ''} {value}"
    return f"{row.rest.partition('=')[0]} {value if value.startswith(('=', '{')) else f'= {value}'}"


def _fields(text: etree._Element) -> Iterator[tuple[str, str, str]]:
    """Gives the type, name and text of each enumerator, or of each field under INLINE_SIMPLE_STRUCTS."""
    for table in with_class(text, "table", "fieldtable"):
        for row in table.iterfind("tr"):
            cells = {each.get("class"): each for each in row.iterfind("td")}
            if "fieldname" in cells and "fielddoc" in cells:
                kind = words(cells["fieldtype"]) if "fieldtype" in cells else ""
                yield kind, words(cells["fieldname"]), linked_words([cells["fielddoc"]])


def _calls(text: etree._Element) -> frozenset[str]:
    """Reads the list of callees, in English only, as nothing but its first word tells it from that of callers."""
    lists = (words(each) for each in text.iterfind("p") if (each.text or "").strip().startswith("References"))
    return frozenset(name for each in lists for name in re.findall(r"(?:^References|,|, and| and) (\S+)\(\)", each))


def definition_in(root: etree._Element, catalog: Catalog) -> tuple[str, int | None]:
    """Gives the file and the line that "Definition at line 12 of file a.h" links to."""
    for link in root.iterfind(".//p/a"):
        if (line := _LINE.search(link.get("href", ""))) and words(link) == line[1]:
            listing = doxygen_link(link.get("href", "").partition("#")[0])
            item = catalog.files.get(listing.stem)
            return item.path if item else listing.name or "", int(line[1])
    return "", None


class ShownMember(NamedTuple):
    entry: Entry
    href: str
    fields: tuple[tuple[str, str, str], ...]


def read_member(markup: MemberMarkup, catalog: Catalog) -> ShownMember | None:
    """Reads it, with only the scope that its row spells out. None if it declares nothing, as the end of a union."""
    root = parse_member(markup)
    labels = {words(each) for each in with_class(root, "span", "mlabel")}
    row = read_row(root) if markup.rows else _row_from_details(root)
    if row is None or "inherited" in labels or re.fullmatch(r"(?:struct|union)\s*\{.*", row.type):
        return None
    texts = with_class(root, "div", "memdoc")
    path, line = definition_in(root, catalog)
    value, calls = (_take_value(texts[0]), _calls(texts[0])) if texts else ("", frozenset())
    fields = tuple(_fields(texts[0])) if texts else ()
    comment = joined(linked_words(with_class(root, "td", "mdescRight")), linked_words(texts))
    access = next(iter(labels.intersection(_ACCESS.values())), None)
    if not access and markup.section[3:4] == "-":
        access = _ACCESS.get(markup.section[:3])
    scope, name = split_name(row.name)
    kind = f"explicit {row.type}".strip() if "explicit" in labels else row.type
    rest = _with_value(row, value) if value else row.rest
    if kind.startswith("enum"):  # Until 1.9.1, those of an `enum class` have its name before theirs.
        rest = re.sub(r"(?<=[{,] )(?:\w+(?:\{[^{}]*\})?::)+", "", rest)
    enumerators = tuple((name, text) for kind, name, text in fields if not kind)
    if enumerators and "{" not in rest:  # ENUM_VALUES_PER_LINE can keep them out of the summary.
        rest += f" {{ {', '.join(name for name, _ in enumerators)} }}"
    entry = Entry(name, scope, row.template, kind, rest, access or "", comment, True, path, line, calls=calls)
    entry = entry._replace(enumerators=enumerators, is_whole=bool(texts))
    return ShownMember(entry, row.href, tuple(each for each in fields if each[0]))
