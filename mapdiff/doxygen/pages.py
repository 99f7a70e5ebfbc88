"""The pages of one docs folder in one revision. Each is read when it is first needed, and parsed at most once."""

import re
from collections import OrderedDict
from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING, Any, NamedTuple, TypeVar

from mapdiff import limits
from mapdiff.doxygen.names import Link
from mapdiff.doxygen.parse.markup import decode
from mapdiff.errors import MapdiffError
from mapdiff.inputs.revision import Revision

if TYPE_CHECKING:
    from mapdiff.doxygen.parse.index import Row
    from mapdiff.doxygen.parse.listing import Listing
    from mapdiff.doxygen.parse.page import IncludeList, Page

T = TypeVar("T")
Parsed = dict[tuple[object, int], Any]
"""By parser and hash of the body. The two revisions share one, since most pages differ only in their graphs."""

CUT_OFF, STALE = "cut off", "stale"
_KEPT_CHARACTERS = 32 << 20
"""How much of the text last read is kept for parsing. A page that is needed after that is read again."""


class Header(NamedTuple):
    """What is known of a page without parsing it."""

    path: str
    body_hash: int
    partial: bool
    version: str
    """Of Doxygen."""
    title: str
    problem: str = ""
    """Why it is set aside."""


def _first(pattern: str, text: str) -> str:
    found = re.search(pattern, text[:8192])
    return found[1] if found else ""


class PageReader:
    def __init__(
        self, revision: Revision, root: str, paths: Mapping[str, str], is_stale: Callable[[str], bool], parsed: Parsed
    ) -> None:
        """`paths` is by file name less extension. `is_stale` tells whether the maps contradict a page's text."""
        self.paths = paths
        self._revision, self._root, self._is_stale, self._parsed = revision, root, is_stale, parsed
        self._headers: dict[str, Header] = {}
        self._bodies: OrderedDict[str, str] = OrderedDict()
        self._room = _KEPT_CHARACTERS

    def path_of(self, link: Link, ending: str = "") -> str | None:
        """The page that a link leads to, or with the ending `_source` its listing, if this revision has it."""
        if link.external or not link.stem:
            return None
        if found := self.paths.get(link.stem + ending):
            return found
        # A page can lie beside a file that the user named, or outside the paths that they chose.
        folder, slash, name = link.href.partition("#")[0].rpartition("/")
        path = f"{self._root}{folder}{slash}{link.stem}{ending}.{name.rpartition('.')[2]}"
        return path if self._revision.has(path) else None

    def header(self, path: str) -> Header:
        if path not in self._headers:
            self._headers[path], body = self._read(path)
            self._bodies[path] = body
            self._room -= len(body)
            while self._room < 0 and len(self._bodies) > 1:
                self._room += len(self._bodies.popitem(last=False)[1])
        return self._headers[path]

    def _read(self, path: str) -> tuple[Header, str]:
        from mapdiff.doxygen.parse.page import body_of, is_cut_off

        try:
            data, partial = self._revision.read(path)
            text = decode(data)
            limits.check_tags(text.count("<") if len(text) > limits.MAX_TAGS else 0)
        except MapdiffError as error:
            return Header(path, 0, False, "", "", str(error)), ""
        problem = "" if partial else CUT_OFF if is_cut_off(text) else STALE if self._is_stale(text) else ""
        version, title = _first(r'content="Doxygen ([\d.]+)', text), _first(r"<title>([^<]*)", text)
        body = body_of(text)
        return Header(path, hash(body), partial, version, title, problem), body

    def _body(self, path: str) -> str:
        return self._bodies.get(path) or self._read(path)[1]

    def problems(self) -> dict[str, str]:
        """The pages read so far that were set aside, each with the reason."""
        return {path: header.problem for path, header in self._headers.items() if header.problem}

    def _parse(self, path: str | None, parser: Callable[[str], T]) -> T | None:
        if not path or (header := self.header(path)).problem:
            return None
        key = parser, header.body_hash
        if key not in self._parsed:
            try:
                self._parsed[key] = parser(self._body(path))
            except MapdiffError as error:
                self._headers[path] = header._replace(problem=str(error))
                return None
        found: T = self._parsed[key]
        return found

    def page(self, link: Link) -> "Page | None":
        """None if there is none, or it is set aside. So with the other readers."""
        if not (path := self.path_of(link)):
            return None
        from mapdiff.doxygen.parse.page import read_page

        return self._parse(path, read_page)

    def include_list(self, link: Link) -> "IncludeList | None":
        if not (path := self.path_of(link)):
            return None
        from mapdiff.doxygen.parse.page import read_include_list

        return self._parse(path, read_include_list)

    def listing(self, link: Link, *, only_includes: bool = False) -> "Listing | None":
        """A file's page and its listing are written together, so a stale page takes the listing with it."""
        page, path = self.path_of(link), self.path_of(link, "_source")
        if not path or (page and self.header(page).problem == STALE):
            return None
        from mapdiff.doxygen.parse.listing import read_listed_includes, read_listing

        return self._parse(path, read_listed_includes if only_includes else read_listing)

    def included_names(self, path: str) -> set[str]:
        """Of a listing. Nothing of it is kept, since most are never needed again."""
        from mapdiff.doxygen.parse.listing import included_names

        try:
            return included_names(self._bodies.get(path) or decode(self._revision.read(path).data))
        except MapdiffError:
            self.header(path)  # It records the cause.
            return set()

    def index(self, name: str) -> "list[Row] | None":
        """A page such as `files`. A part of one is of no use, since its rows depend on those above them."""
        path = self.path_of(Link(name + ".html", None, None, name))
        if not path or self.header(path).partial:
            return None
        from mapdiff.doxygen.parse.index import read_index

        return self._parse(path, read_index) or None
