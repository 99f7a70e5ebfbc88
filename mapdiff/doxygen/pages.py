"""The pages of one docs folder in one revision: what each says, its list of includes, and its listing."""

import functools
import io
import re
from collections.abc import Callable, Mapping
from itertools import zip_longest
from typing import TYPE_CHECKING, Any, NamedTuple, TypeVar

from lxml import etree

from mapdiff import limits
from mapdiff.doxygen.names import Link
from mapdiff.doxygen.parse.markup import decode, parse_html, text_of, words
from mapdiff.errors import MapdiffError
from mapdiff.inputs.revision import Content, Revision

if TYPE_CHECKING:
    from mapdiff.doxygen.parse.split import Page

T = TypeVar("T")
CUT_OFF, PARTIAL, STALE = "cut off", "only partly in the patch", "stale, as it does not agree with its map"
_START = r"""<div\s+class=["']?(?:header|headertitle|contents)["'\s>]"""
_ENDS = ("<!-- contents -->", "<!-- start footer part -->", '<hr class="footer"', '<hr size="1"', '<div id="nav-path"')
_VERSION = r'content="Doxygen ([\d.]+)|doxygen"[^<>]*>\s*</a> ([\d.]+)'
_INLINE_MAP = r"<map\b[^<]*+(?>(?:<(?!/?map\b)[^<]*+)*)</map>"
_FRAME_SIZE = r'\.svg" width="[^"]*" height="[^"]*"'
_TOOLTIP = '<div class="ttc"'
LINK_TO_A_LINE = r'#l\d{5,9}">\d*'
_LINK_IN_CODE = r'<a class="code[^<>]*>'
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


def _version_of(page: str) -> str:
    """Gives the version of Doxygen, which is in the head or else in the footer."""
    found = re.search(_VERSION, page[:8192]) or re.search(_VERSION, page[-2048:])
    return found[1] or found[2] if found else ""


def is_doxygens(page: str) -> bool:
    """Tells whether Doxygen wrote a page. A part of one may do."""
    return bool(_version_of(page) or re.search(r'class="(?:memItemLeft|memdoc|textblock)"|<a class="el" href=', page))


def is_cut_off(page: str) -> bool:
    """Tells whether a page lacks its end. A minifier may drop the end tag of `html`, but not that of a `div`."""
    has_end = "</html" in page[-4096:].lower()
    return not has_end and ("contents" not in page or page.count("<div") > page.count("</div"))


def content_of(page: str) -> str:
    """Leaves out the head, the menus and the footer, which hold the date and the project's version."""
    start = found.start() if (found := re.search(_START, page)) else 0
    end = next((place for mark in _ENDS if (place := page.rfind(mark)) > start), len(page))
    return page[start:end]


def _without_tooltips(markup: str) -> str:
    """Cuts out the tooltips that fit on one line. They are half of a listing, so no regex is used."""
    first, *pieces = markup.split(_TOOLTIP)
    kept = [first]
    for piece in pieces:
        tooltip, end, rest = piece.partition("</div></div>")
        kept.append(rest.lstrip("\r\n") if end and "\n" not in tooltip else _TOOLTIP + piece)
    return "".join(kept)


def differ(old: str, new: str) -> bool:
    """Compares markup but for layout, and for what edits elsewhere change: tooltips, links to lines, links in code."""
    if old == new:
        return False
    old, new = _without_tooltips(old), _without_tooltips(new)
    for pattern in LINK_TO_A_LINE, _LINK_IN_CODE, _INLINE_MAP, _FRAME_SIZE:
        if old != new:  # Most pairs are equal after the first few.
            old, new = re.sub(pattern, "", old), re.sub(pattern, "", new)
    return old != new


def whole_pages_differ(old: bytes, new: bytes) -> bool:
    """Applies `differ` to the content of two pages."""
    # For most pairs, the few unequal lines are enough to rule a difference out. Latin-1 loses no byte of any encoding.
    lines = zip_longest(io.BytesIO(old), io.BytesIO(new), fillvalue=b"")
    may_differ = any(differ(one.decode("latin-1"), other.decode("latin-1")) for one, other in lines if one != other)
    return may_differ and differ(content_of(decode(old)), content_of(decode(new)))


def _is_a_line_of_its_own(code: etree._Element) -> bool:
    """Tells an entry in the list of includes from an `#include` that the documentation quotes."""
    before, parent, after = code.getprevious(), code.getparent(), code.getnext()
    if after is None or after.tag != "br":
        return False
    if before is None:
        return parent is None or not (parent.text or "").strip()
    return before.tag in ("br", "p", "div", "h1") and not (before.tail or "").strip()


def _read_include_list(content: str) -> IncludeList:
    """Reads what comes before the first heading, as the members below it can run to megabytes."""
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


def _read_listing(body: str) -> Listing:
    """Reads the code, and numbers its lines by their anchors, since those of documentation comments are left out."""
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


def _read_listed_directives(body: str) -> Listing:
    """As `_read_listing`, but only for the lines that can be directives, which are few."""
    lines = [line for line in body.split("\n") if "preprocessor" in line or "import" in line or "module" in line]
    return _read_listing("\n".join(lines) if "preprocessor" in body else body)


class Header(NamedTuple):
    """What is known of a page without parsing it."""

    content_hash: int
    partial: bool
    version: str
    """Of Doxygen."""
    title: str
    problem: str = ""
    """Why it is set aside."""


def _decoded(data: bytes) -> str:
    limits.check_tags(data.count(b"<") if len(data) > limits.MAX_TAGS else 0)
    return decode(data)


def _open(page: Content) -> tuple[Header, str, str]:
    """Gives a page's header, its whole text, and the content that is parsed, which lacks tooltips and layout."""
    text = _decoded(page.data)
    title = found[1] if (found := re.search(r"<title>([^<]*)", text[:8192])) else ""
    content = re.sub(_FRAME_SIZE, '.svg"', re.sub(_INLINE_MAP, "", _without_tooltips(content_of(text))))
    problem = CUT_OFF if not page.partial and is_cut_off(text) else ""
    return Header(hash(content), page.partial, _version_of(text), title, problem), text, content


class PageCache:
    """The two revisions share one, since most pages are the same in both, or differ only in their graphs."""

    def __init__(self) -> None:
        self.open = functools.lru_cache(maxsize=6)(_open)  # A page is mostly needed a few times in a row.
        self.parsed: dict[tuple[object, int], Any] = {}
        """By parser and hash of the content."""


class PageReader:
    """Reads each page when it is first needed, and parses it at most once."""

    def __init__(
        self, revision: Revision, root: str, paths: Mapping[str, str], is_stale: Callable[[str], bool], cache: PageCache
    ) -> None:
        """`paths` is by file name less extension. `is_stale` tells whether the maps contradict a page's text."""
        self.paths = paths
        self.revision, self.root, self._is_stale, self._cache = revision, root, is_stale, cache
        self._headers: dict[str, Header] = {}

    def path_of(self, link: Link, ending: str = "") -> str | None:
        """Gives the page that a link leads to, or with the ending `_source` its listing, if this revision has it."""
        if link.external or not link.stem:
            return None
        if found := self.paths.get(link.stem + ending):
            return found
        # A page can lie beside a file that the user named, or outside the paths that they chose.
        folder, slash, name = link.href.partition("#")[0].rpartition("/")
        path = f"{self.root}{folder}{slash}{link.stem}{ending}.{name.rpartition('.')[2]}"
        return path if self.revision.has(path) else None

    def page_or_listing(self, link: Link) -> str | None:
        return self.path_of(link) or self.path_of(link, "_source")

    def whole(self, path: str) -> str:
        """Gives a page's content. Raises MapdiffError unless all of it is there."""
        data, partial = self.revision.read(path)
        if partial or is_cut_off(text := _decoded(data)):
            raise MapdiffError(PARTIAL if partial else CUT_OFF)
        return content_of(text)

    def header(self, path: str) -> Header:
        if path not in self._headers:
            try:
                header, text, _ = self._cache.open(self.revision.read(path))
                is_stale = not (header.partial or header.problem) and self._is_stale(text)
                self._headers[path] = header._replace(problem=STALE) if is_stale else header
            except MapdiffError as error:
                self._headers[path] = Header(0, False, "", "", str(error))
        return self._headers[path]

    def problems(self) -> dict[str, str]:
        """Gives the pages read so far that were set aside, each with the reason."""
        return {path: header.problem for path, header in self._headers.items() if header.problem}

    def parse(self, path: str | None, parser: Callable[[str], T]) -> T | None:
        """Runs a parser on a page's content. None if the page is missing or set aside, as from the methods below."""
        if not path or (header := self.header(path)).problem:
            return None
        key, parsed = (parser, header.content_hash), self._cache.parsed
        if key not in parsed:
            try:
                _, _, content = self._cache.open(self.revision.read(path))
                parsed[key] = parser(content)
            except MapdiffError as error:
                self._headers[path] = header._replace(problem=str(error))
                return None
        found: T = parsed[key]
        return found

    def page(self, link: Link) -> "Page | None":
        if not (path := self.path_of(link)):
            return None
        from mapdiff.doxygen.parse.split import read_page

        return self.parse(path, read_page)

    def include_list(self, link: Link) -> IncludeList | None:
        return self.parse(self.path_of(link), _read_include_list)

    def listing(self, link: Link, *, only_directives: bool = False) -> Listing | None:
        """Reads a file's listing, unless its page is stale, since the two are written together."""
        page, path = self.path_of(link), self.path_of(link, "_source")
        if not path or (page and self.header(page).problem == STALE):
            return None
        return self.parse(path, _read_listed_directives if only_directives else _read_listing)
