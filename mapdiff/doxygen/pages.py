"""The pages of one docs folder in one revision. Each is read when it is first needed, and parsed at most once."""

import functools
import re
from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING, Any, NamedTuple, TypeVar

from mapdiff import limits
from mapdiff.doxygen.names import Link
from mapdiff.doxygen.parse import page as parsers
from mapdiff.doxygen.parse.markup import decode
from mapdiff.doxygen.parse.page import IncludeList, Listing, content_of, is_cut_off, version_of, without_layout
from mapdiff.errors import MapdiffError
from mapdiff.inputs.revision import Revision

if TYPE_CHECKING:
    from mapdiff.doxygen.parse.split import Page

T = TypeVar("T")
Parsed = dict[tuple[object, int], Any]
"""By parser and hash of the content. The two revisions share one, since most pages differ only in their graphs."""

CUT_OFF, STALE = "cut off", "stale, as it does not agree with its map"


class Header(NamedTuple):
    """What is known of a page without parsing it."""

    content_hash: int
    partial: bool
    version: str
    """Of Doxygen."""
    title: str
    problem: str = ""
    """Why it is set aside."""


class PageReader:
    def __init__(
        self, revision: Revision, root: str, paths: Mapping[str, str], is_stale: Callable[[str], bool], parsed: Parsed
    ) -> None:
        """`paths` is by file name less extension. `is_stale` tells whether the maps contradict a page's text."""
        self.paths = paths
        self.revision, self.root, self._is_stale, self._parsed = revision, root, is_stale, parsed
        self._headers: dict[str, Header] = {}
        self._read = functools.lru_cache(maxsize=8)(self._read_anew)  # A page is mostly parsed right after its header.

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

    def _text(self, path: str) -> tuple[str, bool]:
        data, partial = self.revision.read(path)
        limits.check_tags(data.count(b"<") if len(data) > limits.MAX_TAGS else 0)
        return decode(data), partial

    def whole(self, path: str) -> str:
        """Gives a page's content. Raises MapdiffError unless all of it is there."""
        text, partial = self._text(path)
        if partial or is_cut_off(text):
            raise MapdiffError("only partly in the patch" if partial else CUT_OFF)
        return content_of(text)

    def header(self, path: str) -> Header:
        if path not in self._headers:
            self._headers[path] = self._read(path)[0]
        return self._headers[path]

    def _read_anew(self, path: str) -> tuple[Header, str]:
        try:
            text, partial = self._text(path)
        except MapdiffError as error:
            return Header(0, False, "", "", str(error)), ""
        problem = "" if partial else CUT_OFF if is_cut_off(text) else STALE if self._is_stale(text) else ""
        title = found[1] if (found := re.search(r"<title>([^<]*)", text[:8192])) else ""
        content = without_layout(content_of(text))
        return Header(hash(content), partial, version_of(text), title, problem), content

    def problems(self) -> dict[str, str]:
        """Gives the pages read so far that were set aside, each with the reason."""
        return {path: header.problem for path, header in self._headers.items() if header.problem}

    def parse(self, path: str | None, parser: Callable[[str], T]) -> T | None:
        """Gives None if there is no such page, or it is set aside. So do the methods below."""
        if not path or (header := self.header(path)).problem:
            return None
        key = parser, header.content_hash
        if key not in self._parsed:
            try:
                self._parsed[key] = parser(self._read(path)[1])
            except MapdiffError as error:
                self._headers[path] = header._replace(problem=str(error))
                return None
        found: T = self._parsed[key]
        return found

    def page(self, link: Link) -> "Page | None":
        if not (path := self.path_of(link)):
            return None
        from mapdiff.doxygen.parse.split import read_page

        return self.parse(path, read_page)

    def include_list(self, link: Link) -> IncludeList | None:
        return self.parse(self.path_of(link), parsers.read_include_list)

    def listing(self, link: Link, *, only_directives: bool = False) -> Listing | None:
        """A file's page and its listing are written together, so a stale page takes the listing with it."""
        page, path = self.path_of(link), self.path_of(link, "_source")
        if not path or (page and self.header(page).problem == STALE):
            return None
        return self.parse(path, parsers.read_listed_directives if only_directives else parsers.read_listing)
