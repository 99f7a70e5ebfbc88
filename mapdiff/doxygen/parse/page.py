"""Finds what a page says among the markup around it, and reads a file's list of includes and its listing."""

import re
from typing import NamedTuple

from lxml import etree

from mapdiff import limits
from mapdiff.doxygen.parse.markup import parse_html, text_of, words
from mapdiff.errors import MapdiffError

# These are compiled when they are first used, since two maps need none of them.
_START = r"""<div\s+class=["']?(?:header|headertitle|contents)["'\s>]"""
_ENDS = ("<!-- contents -->", "<!-- start footer part -->", '<hr class="footer"', '<hr size="1"', '<div id="nav-path"')
_VERSION = r'content="Doxygen ([\d.]+)|doxygen"[^<>]*>\s*</a> ([\d.]+)'
_INLINE_MAP = r"<map\b[^<]*+(?>(?:<(?!/?map\b)[^<]*+)*)</map>"
_FRAME_SIZE = r'(\.svg") width="[^"]*" height="[^"]*"'
LINK_TO_A_LINE = r'#l\d{5,9}">\d*'
_INCLUDE = r'#\s*(?:include|import)\s*(["<])\s*([^">]*?)\s*[">]'
_LINE_ANCHOR = r"l(\d{5,9})"
_MARK = "\ue000"
"""A private-use character, which marks where each line starts in the page's text."""
_LINE = rf"{_MARK}(\d{{1,9}}){_MARK}\s*(?:0*\1)?([^{_MARK}]*)"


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


class Listing(NamedTuple):
    """The page that shows a file's source code."""

    text: str
    """The code without comments, each line at its own number."""
    links: dict[str, str]
    """For the spelling in an `#include`, the link to that file."""


def read_listing(body: str) -> Listing:
    """Lines are numbered by their anchors, since those of documentation comments are left out."""
    root = parse_html(body)
    fragment = next((each for each in root.iter("div", "pre") if each.get("class") == "fragment"), root)
    # A part of a listing may lack the line that opens a comment, but each line of one is marked.
    for other in [each for each in fragment.iter("div", "span") if each.get("class") in ("ttc", "comment")]:
        if other.tag == "div" or other.find("a[@name]") is None:
            other.clear(keep_tail=True)
    links = {}
    for link in fragment.iter("a"):
        if not (href := link.get("href")):
            if anchor := re.fullmatch(_LINE_ANCHOR, link.get("id") or link.get("name") or ""):
                link.text = f"{_MARK}{int(anchor[1])}{_MARK}"
        elif "#" not in href and link.get("class") != "line":
            links[words(link)] = href
    lines = {int(number): " ".join(text.split()) for number, text in re.findall(_LINE, text_of(fragment))}
    if (last := max(lines, default=0)) > limits.MAX_LINES:
        raise MapdiffError(f"more than the limit of {limits.MAX_LINES:,} lines for one file")
    return Listing("\n".join(lines.get(number, "") for number in range(1, last + 1)), links)


def read_listed_directives(body: str) -> Listing:
    """As `read_listing`, but only for the lines that can be directives, which are few."""
    lines = [line for line in body.split("\n") if "preprocessor" in line or "import" in line or "module" in line]
    return read_listing("\n".join(lines) if "preprocessor" in body else body)
