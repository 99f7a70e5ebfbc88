"""Finds what a page says among the markup around it, and reads the list of includes at the top of a file's page."""

import re
from typing import NamedTuple

from lxml import etree

from mapdiff.doxygen.parse.markup import parse_html, words

# These are compiled when they are first used, since two maps need none of them.
_START = r"""<div\s+class=["']?(?:header|headertitle|contents)["'\s>]"""
_ENDS = ("<!-- contents -->", "<!-- start footer part -->", '<hr class="footer"', '<hr size="1"', '<div id="nav-path"')
_VERSION = r'content="Doxygen ([\d.]+)|doxygen"[^<>]*>\s*</a> ([\d.]+)'
_INLINE_MAP = r"<map\b[^<]*+(?>(?:<(?!/?map\b)[^<]*+)*)</map>"
_FRAME_SIZE = r'(\.svg") width="[^"]*" height="[^"]*"'
LINK_TO_A_LINE = r'#l\d{5,9}">\d*'
_INCLUDE = r'#\s*(?:include|import)\s*(["<])\s*([^">]*?)\s*[">]'


class ListedInclude(NamedTuple):
    spelling: str
    href: str
    quoted: bool


class IncludeList(NamedTuple):
    includes: tuple[ListedInclude, ...]
    """In source order, without repeats."""
    pictures: frozenset[str]
    """The file names of the graphs beside the list, less their extensions."""


def version_of(page: str) -> str:
    """Gives the version of Doxygen, which is in the head or else in the footer."""
    found = re.search(_VERSION, page[:8192]) or re.search(_VERSION, page[-2048:])
    return found[1] or found[2] if found else ""


def is_doxygens(page: str) -> bool:
    """Tells whether Doxygen wrote a page. A part of one may do."""
    return bool(version_of(page) or re.search(r'class="(?:memItemLeft|memdoc|textblock)"|<a class="el" href=', page))


def is_cut_off(page: str) -> bool:
    """A minifier may drop the end tag of `html`, but not that of a `div`."""
    return "</html" not in page[-4096:].lower() and not (
        "contents" in page and page.count("<div") <= page.count("</div")
    )


def content_of(page: str) -> str:
    """Leaves out the head, the menus and the footer, which hold the date and the project's version."""
    start = found.start() if (found := re.search(_START, page)) else 0
    end = next((place for mark in _ENDS if (place := page.rfind(mark)) > start), len(page))
    return page[start:end]


def without_layout(content: str) -> str:
    """Leaves out the boxes and sizes of graphs, and a listing's tooltips, which repeat other pages."""
    # A listing's tooltips all follow its last line. On other pages they follow each piece of code.
    tooltips = content.find('<div class="ttc"', max(content.rfind('<div class="line"'), 0))
    if tooltips >= 0 and 'name="l00001"' in content and "<h2" not in content:
        content = content[:tooltips]
    content = re.sub(_INLINE_MAP, "", content) if "<map" in content else content
    return re.sub(_FRAME_SIZE, r"\1", content) if '.svg"' in content else content


def differ(old: str, new: str) -> bool:
    """Compares markup but for its links to lines, which one new line in a header changes on many pages."""
    return old != new and re.sub(LINK_TO_A_LINE, "", old) != re.sub(LINK_TO_A_LINE, "", new)


def _is_a_line_of_its_own(code: etree._Element) -> bool:
    """That tells an entry in the list from an `#include` that the documentation quotes."""
    before, parent, after = code.getprevious(), code.getparent(), code.getnext()
    if after is None or after.tag != "br":
        return False
    if before is None:
        return parent is None or not (parent.text or "").strip()
    return before.tag in ("br", "p", "div", "h1") and not (before.tail or "").strip()


def read_include_list(content: str) -> IncludeList:
    """Only what comes before the first heading is parsed, as the members below it can run to megabytes."""
    root = parse_html(content.partition("<h2")[0])
    found: dict[str, ListedInclude] = {}
    for code in filter(_is_a_line_of_its_own, root.iter("code")):
        if label := re.match(_INCLUDE, words(code)):
            link = code.find(".//a")
            href = "" if link is None else link.get("href", "")
            found.setdefault(label[2], ListedInclude(label[2], href, label[1] == '"'))
    sources = (each.get("src") or each.get("data") or "" for each in root.iter("img", "iframe", "object"))
    pictures = frozenset(source.rpartition("/")[2].rpartition(".")[0] for source in sources)
    return IncludeList(tuple(found.values()), pictures)
