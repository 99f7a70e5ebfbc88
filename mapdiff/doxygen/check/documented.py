"""The source files that a docs folder describes, and how one of them differs from its docs."""

import functools
import re
from collections.abc import Collection, Iterable, Iterator, Sequence
from typing import NamedTuple

from mapdiff.cpp.code import Code, include_lines, read_code
from mapdiff.cpp.suffixes import PROSE_SUFFIXES, is_c_like
from mapdiff.doxygen import kinds, names
from mapdiff.doxygen.agreement import first_line_that_differs, unlisted_includes, unwritten_includes
from mapdiff.doxygen.check.links import resolved
from mapdiff.doxygen.check.output import Output, read_whole
from mapdiff.doxygen.names import Link
from mapdiff.doxygen.pages import PageReader, Parsed
from mapdiff.doxygen.parse.markup import decode
from mapdiff.doxygen.site import Site
from mapdiff.errors import MapdiffError
from mapdiff.inputs.revision import some

_GRAPH_WITH_MAP = re.compile(rb'<img src="([^"]+)\.\w+"[^<>]*usemap=[^<>]*></div>\s*<map[^<>]*>((?:\s*<area[^<>]*>)*)')
_COORDS = re.compile(rb'coords="([^"]*)')


class Mismatch(NamedTuple):
    text: str
    line: int | None


def _of_includes(added: Sequence[tuple[str, int]], removed: Sequence[str]) -> Mismatch | None:
    """`added` has each header as it is written, with its line."""
    parts = [f"includes {some([each for each, _ in added])}, which its docs lack"] if added else []
    parts += [f"no longer includes {some(removed)}, which its docs show"] if removed else []
    return Mismatch("; ".join(parts), added[0][1] if added else None) if parts else None


class FileDocs(NamedTuple):
    """What the docs show of one file's text."""

    name: str
    listing: Code | None
    includes: Sequence[str] | None
    """As its page lists them, if it has no listing. None where the docs have no such lists."""

    def difference(self, source: str) -> Mismatch | None:
        if not self.listing:
            added = [(each.written, each.line) for each in unlisted_includes(self.includes or (), source)]
            return _of_includes(added, unwritten_includes(self.includes or (), source))
        if not (line := first_line_that_differs(self.listing, source, self.name)):
            return None
        codes = self.listing, read_code(source.split("\n"))
        before, now = ({each.written: each.line for each in include_lines(code)} for code in codes)
        added = [(written, at) for written, at in now.items() if written not in before]
        includes = _of_includes(added, [each for each in before if each not in now]) if is_c_like(self.name) else None
        if includes:
            return includes._replace(line=includes.line or line)
        return Mismatch("differs from its listing in the docs", line)

    def lacks_only_the_last_includes(self, source: str) -> bool:
        if self.listing or unwritten_includes(self.includes or (), source):
            return False
        first = min((each.line for each in unlisted_includes(self.includes or (), source)), default=0)
        lines = include_lines(read_code(source.split("\n")))
        before = {each.spelling for each in lines if each.line < first}
        return not {each.spelling for each in lines}.intersection(self.includes or ()) - before


class Documented:
    def __init__(self, output: Output, leftovers: Collection[str]) -> None:
        pages = {kinds.stem_of(path): path for path in output.pages if path not in leftovers}
        self._revision = output.revision
        self._parsed: Parsed = {}
        self._pages = PageReader(output.revision, output.root, pages, lambda _: False, self._parsed)
        self._site = Site(output.revision, output.root, {}, self._pages, {})

    def _paths(self) -> Iterable[tuple[Link, str]]:
        if listed := [item for item in self._site.catalog.files.values() if item.noun == "file"]:
            # With FULL_PATH_NAMES=NO the index has bare names, and a page's name tells namesakes apart.
            return (
                (item.link, max(item.path, item.link.name or "", key=lambda each: each.count("/"))) for item in listed
            )
        links = map(self._site.link_to_page, {stem.removesuffix("_source") for stem in self._pages.paths})
        return ((link, self._site.path(link) or link.name or "") for link in links if names.page_noun(link) == "file")

    @functools.cached_property
    def files(self) -> list[tuple[str, Link]]:
        """Each source file's path as Doxygen shows it, with the link to its page or listing."""
        found = ((path, link) for link, path in self._paths() if not path.lower().endswith(PROSE_SUFFIXES))
        return sorted(((path, link) for path, link in found if not link.external), key=lambda each: each[0])

    def _include_lists(self) -> Iterator[Sequence[str]]:
        lists = (self._pages.include_list(link) for _, link in self.files)
        return ([each.label for each in found.includes] for found in lists if found)

    @functools.cached_property
    def _lists_includes(self) -> bool:
        """SHOW_INCLUDE_FILES and ENABLE_PREPROCESSING can turn all lists off."""
        return any(self._include_lists())

    def has_graph_of_another_build(self, link: Link) -> bool:
        """Whether the file's page disagrees with a map of its includes, as when only one of them was committed."""
        if not (page := self._pages.path_of(link)):
            return False
        for graph, areas in _GRAPH_WITH_MAP.findall(read_whole(self._revision, page)):
            (path,) = resolved(page, [decode(graph) + ".map"]) or [""]
            is_comparable = self._revision.has(path) and not path.endswith("cgraph.map")
            if is_comparable and set(_COORDS.findall(areas)) - set(_COORDS.findall(self._revision.read(path).data)):
                return True
        return False

    def docs_of(self, link: Link, name: str) -> FileDocs | None:
        """None if its page is missing. Raises MapdiffError, with the page's path, if that cannot be read."""
        if not self._site.has_page(link):
            return None
        self._parsed.clear()  # Each page is needed once, and a site's listings would fill the memory.
        path = self._pages.path_of(link, "_source")
        listing = self._pages.listing(link)
        page = None if path else self._pages.include_list(link)
        if (path := path or self._pages.path_of(link)) and (problem := self._pages.header(path).problem):
            raise MapdiffError(f"{path}: {problem}")
        has_list = page is not None and is_c_like(name) and (page.includes or self._lists_includes)
        includes = [each.label for each in page.includes] if page and has_list else None
        return FileDocs(name, listing.code if listing else None, includes)
