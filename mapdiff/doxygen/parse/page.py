"""Reads the page that Doxygen writes for a file, class or namespace: its includes and its members."""

import re
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from lxml import etree

from mapdiff.doxygen.parse.markup import decode, parse_html, text_of

ANCHOR = re.compile(r"g?a?[0-9a-f]{32}")
_INCLUDE = re.compile(r'#\s*(?:include|import)\s*(["<])\s*([^">]*?)\s*[">]')
_DEFINITION = re.compile(r"(.*)#l(\d{5,9})")
_TYPES_AND_MACROS = ("#define", "typedef", "using", "enum", "friend class", "friend struct")
_INLINE_MAP = re.compile(r"<map\b[^<]*+(?>(?:<(?!/?map\b)[^<]*+)*)</map>")
_LINK_TO_A_LINE = re.compile(r'#l\d{5,9}">\d*')
_START = re.compile(rb"""<div\s+class=["']?(?:header|headertitle|contents)["'\s>]""")
_ENDS = (
    b"<!-- contents -->",
    b"<!-- start footer part -->",
    b'<hr class="footer"',
    b'<hr size="1"',
    b'<div id="nav-path"',
)
_FRAME_SIZE = re.compile(r'(\.svg") width="[^"]*" height="[^"]*"')


class Include(NamedTuple):
    """One entry in the list at the top of a file's page."""

    label: str
    href: str
    quoted: bool


class Reference(NamedTuple):
    """A function that another one calls."""

    name: str
    href: str


class Member(NamedTuple):
    """A function or a variable."""

    anchor: str
    href: str
    """Empty where the row has no link, as for an undocumented member."""
    name: str
    type: str
    rest: str
    """What follows the name, such as the parameters."""
    type_hrefs: tuple[str, ...]

    @property
    def is_function(self) -> bool:
        return self.rest.startswith("(")


class IncludeList(NamedTuple):
    """The top of a file's page."""

    includes: tuple[Include, ...]
    """In source order, without repeats."""
    pictures: frozenset[str]
    """The file names of the graphs that it shows, less their extensions."""


class Page(NamedTuple):
    title: str
    members: dict[str, Member]
    """By anchor. Inherited ones are left out."""
    anchors: frozenset[str]
    repeated: frozenset[str]
    """The anchors that two members have, as static functions of one namespace in two files do."""
    overloaded: frozenset[str]
    """The names that several members have."""
    has_private: bool
    definitions: dict[str, tuple[str, int]]
    """By anchor: the link to the listing that holds the member's body, and the line."""
    calls: dict[str, tuple[Reference, ...]]
    """By anchor: the links after "References". Other languages are not read, as only the word gives the direction."""
    source: str
    """For a class, the link to the file that declares it."""


def content_of(data: bytes) -> bytes:
    """A page without its head, menus and footer, which hold the date and the project's version."""
    start = found.start() if (found := _START.search(data)) else 0
    end = next((place for mark in _ENDS if (place := data.rfind(mark)) > start), len(data))
    return data[start:end]


def without_layout(content: bytes) -> str:
    """Equal for two pages that say the same of the code, wherever in its files that stands."""
    return without_line_numbers(body_of(decode(content)))


def body_of(text: str) -> str:
    """A page without what changes while its code does not: its head, footer and tooltips, and its graphs' layout."""
    start = max(text.find('<div class="header">'), 0)
    end = text.rfind("<!-- start footer part -->")
    body = text[start : end if end > start else len(text)]
    # A listing's tooltips all follow its last line. On other pages they follow each piece of code.
    tooltips = body.find('<div class="ttc"', max(body.rfind('<div class="line"'), 0))
    if tooltips >= 0 and 'name="l00001"' in body and "<h2" not in body:
        body = body[:tooltips]
    body = _INLINE_MAP.sub("", body) if "<map" in body else body
    return _FRAME_SIZE.sub(r"\1", body) if '.svg"' in body else body


def without_line_numbers(body: str) -> str:
    """A new line in one header changes the number in every link to what stands below it, on any page."""
    return _LINK_TO_A_LINE.sub('">', body)


def is_cut_off(text: str) -> bool:
    """A minifier may drop the end tag of `html`, but not that of a `div`."""
    lower = text[-4096:].lower()
    return "</html" not in lower and not ("contents" in text and text.count("<div") <= text.count("</div"))


def words(element: etree._Element) -> str:
    return " ".join(text_of(element).split())


def _starts_a_line(element: etree._Element) -> bool:
    before, parent = element.getprevious(), element.getparent()
    if before is None:
        return parent is None or not (parent.text or "").strip()
    return before.tag in ("br", "p", "div", "h1") and not (before.tail or "").strip()


def _includes(root: etree._Element) -> tuple[Include, ...]:
    """Each is a line of its own, which tells it from an `#include` that the documentation quotes."""
    found: dict[str, Include] = {}
    for code in root.iter("code"):
        following = code.getnext()
        label = _INCLUDE.match(words(code))
        if label and following is not None and following.tag == "br" and _starts_a_line(code):
            link = code.find(".//a")
            found.setdefault(label[2], Include(label[2], "" if link is None else link.get("href", ""), label[1] == '"'))
    return tuple(found.values())


def _member(anchor: str, left: etree._Element, right: etree._Element) -> Member | None:
    named = next((each for each in right.iter("a", "b") if each.text), None)
    kind = words(left)
    if named is None or kind.startswith(_TYPES_AND_MACROS) or words(right).endswith("=delete"):
        return None
    name = words(named)
    hrefs = tuple(href for link in left.iter("a") if (href := link.get("href")) and "#" not in href)
    return Member(anchor, named.get("href", ""), name, kind, words(right).partition(name)[2].strip(), hrefs)


def _members(root: etree._Element) -> Iterator[Member]:
    for row in root.iter("tr"):
        name, *others = row.get("class", "").split() or [""]
        anchor = name.removeprefix("memitem:")
        # An inherited member's row also has the class of its section, which folds it away.
        if anchor != name and set(others) <= {"template"} and ANCHOR.fullmatch(anchor):
            cells = row.findall("td")  # A template's parameters have a row of one cell before it.
            if len(cells) == 2 and (member := _member(anchor, *cells)):
                yield member


def _paragraphs(root: etree._Element) -> Iterator[tuple[str, etree._Element | None]]:
    """Each anchor, and each paragraph with the last anchor before it."""
    anchor = ""
    for element in root.iter("a", "p"):
        if element.tag == "p":
            yield anchor, element
        elif ANCHOR.fullmatch(name := element.get("id") or element.get("name") or ""):
            anchor = name
            yield anchor, None


def _source(root: etree._Element) -> str:
    """The first of the files that the page ends with, after a rule."""
    lists = (each for rule in root.iter("hr") if (each := rule.getnext()) is not None and each.tag == "ul")
    links = [link for each in lists for link in each.findall("li[1]/a")]
    return links[-1].get("href", "") if links else ""


def read_page(body: str) -> Page:
    root = parse_html(body)
    anchors, definitions, calls = set(), {}, {}
    for anchor, paragraph in _paragraphs(root):
        anchors.add(anchor)
        if paragraph is None or (first := paragraph.find("a")) is None:
            continue
        if (paragraph.text or "").strip() == "References":
            links = (Reference(link.text or "", link.get("href", "")) for link in paragraph.iter("a"))
            calls[anchor] = tuple(each for each in links if each.name.endswith("()"))
        elif (place := _DEFINITION.fullmatch(first.get("href", ""))) and words(first).isdecimal():
            definitions[anchor] = place[1], int(place[2])
    title = next((words(each) for each in root.iter("div") if each.get("class") == "title"), "")
    rows = list(_members(root))
    members = {member.anchor: member for member in rows}
    repeated = frozenset(member.anchor for member in rows if members[member.anchor] is not member)
    overloaded = frozenset(name for name, count in Counter(each.name for each in members.values()).items() if count > 1)
    has_private = bool(re.search(r"""(?:id|name)=["']?pri-(?:methods|attribs|static)""", body))
    return Page(
        title,
        members,
        frozenset(anchors | members.keys()),
        repeated,
        overloaded,
        has_private,
        definitions,
        calls,
        _source(root),
    )


def read_include_list(body: str) -> IncludeList:
    """Only what comes before the first heading is parsed, as the members below it can run to megabytes."""
    root = parse_html(body.partition("<h2")[0])
    sources = (each.get("src") or each.get("data") or "" for each in root.iter("img", "iframe", "object"))
    return IncludeList(_includes(root), frozenset(source.rpartition("/")[2].rpartition(".")[0] for source in sources))
