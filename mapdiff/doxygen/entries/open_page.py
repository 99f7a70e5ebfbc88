"""Reads one page: what it is about, what it says of that thing itself, and the row and details of each member."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from lxml import etree

from mapdiff.declarations.model import Base, Declaration
from mapdiff.doxygen import names
from mapdiff.doxygen.catalog import Catalog
from mapdiff.doxygen.entries.entry import (
    SCOPES,
    Entry,
    as_in_source,
    scope_declaration,
    split_name,
    with_text,
    without_arguments,
)
from mapdiff.doxygen.entries.text import joined, linked_words, seen_words
from mapdiff.doxygen.parse.markup import classes_of, parse_html, text_of, with_class, words
from mapdiff.doxygen.parse.split import MemberMarkup, Row, SplitPage, parse_member, read_row
from mapdiff.doxygen.site import Site
from mapdiff.report.basics import What

_INDEX = re.compile("classes|concepts|dirs|examples|files|functions|hierarchy|modules|namespaces|pages|search|topics")
_GENERATED = re.compile(
    r"annotated|inherits|graph_legend|doxygen_crawl|citelist|dir_\d+_\d+|.*-members|(?:.*_8[^-]*|a\d{5,8})[_-]source"
    r"|(?:functions|globals|namespacemembers|modulemembers)"
    r"(?:_(?:func|vars|type|enum|eval|defs|rela|prop|evnt))?(?:_.|_0x\w+|_\w_?|_dup)?"
)
_SEARCH_RESULTS = re.compile(r"/search/(?:[a-z]+_[0-9a-f]+|nomatches)\.\w+$")
_LIST = r'<table class="directory"|<tr class="memlist"|<ul>\s*<li><a href="index\.\w+"><span>'
_AUTHORS_PAGE = re.compile(rb'<div(?: class="PageDoc")?><div class="header">|</div></div><!-- contents')
_PREFIX = re.compile(r"(class|struct|union|interface|protocol|category|exception|enum|namespace|concept)(.+)")
_ENGLISH_TITLE = (
    r"(?:(.+?) (Class|Struct|Union|Interface|Protocol|Enum|Namespace|Module|Package|Concept|File)"
    r"(?: Template)? Reference|Package (\S+))"
)
_LONGEST_TITLE = 2000
"""Looking for a name in a title takes time with the square of its length."""
_KINDS: dict[str, What] = {**SCOPES, "concept": "concept", "file": "file"}
_HREF = re.compile(r'href="([^"]*)"')
_ACCESS = {"pub-": "public", "pro-": "protected", "pri-": "private", "pac-": "package"}
_LINE = re.compile(r"#l0*(\d{1,9})$")
_QUALIFIED_NAME = r"(?s)(.*?)\s*((?:\w+::)*(?:operator\b.*|~?\w+))\s*((?:[=\[:]|\)\().*)?"
_Subject = tuple[What, str]


def is_generated(site: Site, stem: str) -> bool:
    """Tells whether a page is an index, a listing or a list of members, which only repeat what other pages say."""
    path = site.pages.paths[stem]
    if _INDEX.fullmatch(stem):  # An author can take such a name too.
        return not _AUTHORS_PAGE.search(site.revision.evidence(path).data)
    return bool(_GENERATED.fullmatch(stem) or _SEARCH_RESULTS.search(f"/{path}"))


def title_in(root: etree._Element) -> str:
    return seen_words(with_class(root, "div", "title")[:1] or list(root.iter("h1"))[:1])[:_LONGEST_TITLE]


def _named_by_stem(stem: str, title: str) -> _Subject | None:
    """Goes by the page's name if the title has it too, since an author can call a page `class_overview`."""
    name = names.unmangle(stem)
    if names.is_file_name(name) and not stem.endswith("-example") and not stem.startswith(("md_", "group_")):
        shown = re.search(rf"\S*{re.escape(name.rpartition('/')[2])}", title)
        return ("file", max(shown[0], name, key=len)) if shown and shown[0] != title else None
    if found := _PREFIX.fullmatch(name):
        last = without_arguments(found[2]).rpartition("::")[2].removesuffix("-p").removesuffix("-g")
        if re.search(rf"(?<![a-z0-9_]){re.escape(last.lower())}(?![a-z0-9_])", title.lower()):
            return _KINDS.get(found[1], "class"), found[2]
    return None


def _subject_of(stem: str, title: str, page: SplitPage, catalog: Catalog) -> _Subject:
    """Goes by the page's name, or under SHORT_NAMES by the indexes, since a title is in the language of the docs."""
    if stem.startswith("group__"):
        return "group", title
    is_spelled_out = names.counter(stem) is None and len(stem) != names.CUT_LENGTH
    subject = _named_by_stem(stem, title) if is_spelled_out else None
    if subject and subject[0] != "file":
        return subject
    if (item := catalog.files.get(stem) if subject else catalog.item(stem)) and item.noun != "directory":
        return ("file", item.path) if item.path else (_KINDS.get(item.noun, "class"), item.name)
    if not subject and (found := re.fullmatch(_ENGLISH_TITLE, title)) and (page.members or not is_spelled_out):
        return _KINDS.get((found[2] or "package").lower(), "class"), found[1] or found[3]
    return subject or ("group" if page.members and not names.is_directory_page(stem) else "page", title)


def _details(root: etree._Element, what: What) -> list[etree._Element]:
    """Finds what follows the heading of the detailed description. A group's text has no element around it."""
    anchors = [each for each in root.iter("a") if (each.get("id") or each.get("name")) in ("details", "_details")]
    anchors = anchors or (_brief(root) if what == "group" else [])  # A group without members has no such heading.
    if not anchors:
        return [each for each in with_class(root, "div", "textblock") if each.find("code") is None]
    found = []
    for number, each in enumerate(anchors[0].itersiblings(etree.Element)):
        is_heading = each.tag == "h2" and ("groupheader" in classes_of(each) or not len(each))
        if (is_heading and number) or (each.tag == "hr" and number) or "memberdecls" in classes_of(each):
            break
        if not is_heading:
            found.append(each)
        if "textblock" in classes_of(each):
            break
    return found


def _brief(root: etree._Element) -> list[etree._Element]:
    """Finds the brief description, which is the first paragraph. Doxygen's own, as on bases, end in no space."""
    first = root.find("body/*")
    if first is None or first.tag != "p":
        return []
    is_brief = text_of(first)[-1:].isspace() or any(each.get("href", "").endswith("details") for each in first)
    return [first] if is_brief else []


def _template_head(root: etree._Element) -> str:
    before_1_9_2 = [each for each in root.iter("h3") if (each.text or "").startswith("template<")]
    heads = with_class(root, "div", "compoundTemplParams") or before_1_9_2
    return re.split(r"(?<=>) ?(?:class|struct|union|interface) [^,=]*(?:<.*)?$", words(heads[0]))[0] if heads else ""


class OpenPage:
    """A page with its subject, whose `name` is a full name, a file's path, or the title of a page or a group."""

    def __init__(self, stem: str, path: str, parts: SplitPage, catalog: Catalog) -> None:
        self.stem, self._path, self.parts, self._catalog = stem, path, parts, catalog
        self._title = title_in(parse_html(parts.header if "title" in parts.header else parts.own.partition("</h1>")[0]))
        self.what, self.name = _subject_of(stem, self._title, parts, catalog)
        self.source = self.name if self.what == "file" else ""
        """The path of the file that its entries are in, where it tells one."""
        if self.what == "class" and parts.source:
            # The index spells a path the same for all pages, where a class's page may give an absolute one.
            link = _HREF.search(parts.source)
            listed = catalog.files.get(names.doxygen_link(link[1]).stem) if link else None
            self.source = listed.path if listed else words(parse_html(parts.source))

    def head(self) -> Declaration:
        """Gives what the page is about."""
        root, what, name = parse_html(f"<body>{self.parts.own}"), self.what, self.name
        plain = Declaration(what, name, path=self.source, text=name, page=self._path)
        if what == "page":
            # Only its markup tells an author's page from a main page that Doxygen filled, or a list under SHORT_NAMES.
            return with_text(plain, "" if re.search(_LIST, self.parts.own) else linked_words([root]))
        headings = linked_words(each for each in root.iter("div") if each.get("class") in ("groupHeader", "groupText"))
        comment = f"{joined(linked_words(_brief(root)), linked_words(_details(root, what)))} {headings}".strip()
        if what in ("file", "group"):
            return with_text(plain, comment)
        path, line = _definition_in(root, self._catalog)
        value = seen_words(with_class(root, "div", "fragment")[:1]) if what == "concept" else ""
        found = scope_declaration(what, name, _template_head(root), value, is_final=">final<" in self.parts.header)
        return with_text(found._replace(path=self.source or path, line=line, page=self._path), comment)

    def bases(self) -> tuple[Base, ...]:
        """Reads them from the hierarchy, less its rows for a template's instances, which the title does not name."""
        rows = (self._catalog.bases or {}).get(self.stem, ())
        return tuple(Base(as_in_source(base)) for base, label in sorted(rows) if label in self._title)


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


def _definition_in(root: etree._Element, catalog: Catalog) -> tuple[str, int | None]:
    """Gives the file and the line that "Definition at line 12 of file a.h" links to."""
    for link in root.iterfind(".//p/a"):
        if (line := _LINE.search(link.get("href", ""))) and words(link) == line[1]:
            listing = names.doxygen_link(link.get("href", "").partition("#")[0])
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
    path, line = _definition_in(root, catalog)
    details = texts[0] if texts else etree.Element("div")
    value, calls, fields = _take_value(details), _calls(details), tuple(_fields(details))
    comment = joined(linked_words(with_class(root, "td", "mdescRight")), linked_words(texts))
    access = next(iter(labels.intersection(_ACCESS.values())), _ACCESS.get(markup.section[:4], ""))
    scope, name = split_name(row.name)
    kind = f"explicit {row.type}".strip() if "explicit" in labels else row.type
    rest = _with_value(row, value) if value else row.rest
    if kind.startswith("enum"):  # Until 1.9.1, those of an `enum class` have its name before theirs.
        rest = re.sub(r"(?<=[{,] )(?:\w+(?:\{[^{}]*\})?::)+", "", rest)
    enumerators = tuple((name, text) for kind, name, text in fields if not kind)
    if enumerators and "{" not in rest:  # ENUM_VALUES_PER_LINE can keep them out of the summary.
        rest += f" {{ {', '.join(name for name, _ in enumerators)} }}"
    entry = Entry(name, scope, row.template, kind, rest, access, comment, True, path, line, calls=calls)
    entry = entry._replace(enumerators=enumerators, is_whole=bool(texts))
    return ShownMember(entry, row.href, tuple(each for each in fields if each[0]))
