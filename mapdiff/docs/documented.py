"""The source files that one revision of a docs folder shows, and what it shows of their text."""

import functools
import re
from collections.abc import Collection, Iterable, Iterator, Sequence
from typing import NamedTuple

from mapdiff.age import NEW, OLD, Age
from mapdiff.cpp.suffixes import PROSE_SUFFIXES, is_c_like, is_compiled
from mapdiff.doxygen import agreement, kinds, names
from mapdiff.doxygen.entries.shown import Shown
from mapdiff.doxygen.names import Link
from mapdiff.doxygen.pages import ListedInclude
from mapdiff.doxygen.paths import SourcePaths
from mapdiff.doxygen.site import SitePair

_FEW = 2
"""So many files may really include nothing."""
_MAY_BE_OF_A_FILE = re.compile(r"_8|\.|source$|^a\d")
"""The name of such a page has a dot, or is that of a listing or a counter. Most pages of a site have none of these."""


class DocumentedFile(NamedTuple):
    shown: str
    """Its path as Doxygen shows it."""
    link: Link | None
    """None if only the XML has it."""
    xml_path: str = ""


class DocumentedFiles:
    def __init__(self, sites: SitePair, age: Age, stale: Collection[str], drawn: Iterable[Link]) -> None:
        """`stale` has the names of the pages that their own graphs contradict, and `drawn` the graphs' files."""
        self._drawn, self.entries = drawn, Shown(sites.sides[age])
        self.site, self._sites, self._age, self._stale = sites.sides[age], sites, age, stale
        self.is_empty = sites.revisions.whole and not (self.site.pages.paths or self.site.maps or sites.xml)

    def _on_pages(self) -> Iterator[DocumentedFile]:
        site = self.site
        for stem in sorted(filter(_MAY_BE_OF_A_FILE.search, site.pages.paths)):
            link = site.link_to_page(stem)
            if link.key is None:
                is_file = bool((item := site.catalog.files.get(link.stem)) and item.noun == "file")
            else:
                is_file = link.stem != stem or names.page_noun(link) == "file"
            if is_file:
                yield self._linked(link)

    def _linked(self, link: Link) -> DocumentedFile:
        link = self.site.resolve(link, "file")
        return DocumentedFile(self.site.path(link) or self.site.name(link, "file") or link.stem, link)

    def _linked_from(self, file: DocumentedFile) -> Iterator[DocumentedFile]:
        pages = self.site.pages
        page, listing = (pages.include_list(file.link), pages.listing(file.link)) if file.link else (None, None)
        hrefs = [each.href for each in page.includes] if page else []
        hrefs += listing.links.values() if listing else ()
        links = (names.doxygen_link(href) for href in hrefs if href)
        return (self._linked(link) for link in links if not link.external and names.page_noun(link) == "file")

    @functools.cached_property
    def all(self) -> list[DocumentedFile]:
        found = list(self._on_pages())
        if not self._sites.revisions.are_trees:  # Only the links tell of the files that did not change.
            found += [each for file in found for each in self._linked_from(file)]
        found += (self._linked(link) for link in dict.fromkeys(self._drawn) if link.stem and not link.external)
        by_page = {file.link and file.link.stem: file for file in reversed(found)}
        files = {file.shown: file for file in by_page.values()}
        if self._sites.xml:
            finder = SourcePaths(list(files), self._sites.xml.includes[self._age].keys)
            for path in self._sites.xml.includes[self._age]:
                file = files.get(finder.find(path) or "", DocumentedFile(path, None))
                files[file.shown] = file._replace(xml_path=path)
        return [file for shown, file in sorted(files.items()) if not shown.lower().endswith(PROSE_SUFFIXES)]

    def page_path(self, file: DocumentedFile) -> str | None:
        """The path of the file's page, or else of its listing."""
        return self.site.pages.page_or_listing(file.link) if file.link else None

    def listing_path(self, file: DocumentedFile) -> str | None:
        return self.site.pages.path_of(file.link, "_source") if file.link else None

    def may_have_changed(self, file: DocumentedFile) -> bool:
        """Whether its docs differ. A page that `--exclude` leaves out may, and can account for another file's map."""
        stems = (file.link.stem, f"{file.link.stem}_source") if file.link else ()
        if self._sites.is_excluded(self.page_path(file) or "") or not self._sites.changed_pages.isdisjoint(stems):
            return True
        xml = self._sites.xml
        return bool(xml and xml.includes[OLD].get(file.xml_path) != xml.includes[NEW].get(file.xml_path))

    def listing(self, file: DocumentedFile, *, only_directives: bool = False) -> str | None:
        """The code in the file's listing. None unless it has a whole one that can be read."""
        pages, link, path = self.site.pages, file.link, self.listing_path(file)
        is_whole = link and path and link.stem not in self._stale and not pages.header(path).partial
        found = pages.listing(link, only_directives=only_directives) if link and is_whole else None
        return found.text if found else None

    def will_read_listings(self, files: Iterable[DocumentedFile]) -> None:
        self._sites.revisions.will_read((self._age, path) for path in map(self.listing_path, files) if path)

    def includes(self, file: DocumentedFile) -> Sequence[ListedInclude] | None:
        """The includes that Doxygen obeyed. None where the docs do not list them."""
        if not is_c_like(file.shown):
            return None
        if self._sites.xml and file.xml_path:
            in_xml = self._sites.xml.includes[self._age][file.xml_path]
            return [ListedInclude(spelling, "", quoted=bool(path)) for spelling, path in in_xml]
        listed = self._listed_on_page(file)
        return None if listed == [] and self._hides_includes else listed

    def _listed_on_page(self, file: DocumentedFile) -> list[ListedInclude] | None:
        link = file.link
        if not link or link.stem in self._stale or not (page := self.site.pages.include_list(link)):
            return None
        if not page.includes and kinds.stem_of(self.site.own_map(link, kinds.INCLUDE) or "-") in page.pictures:
            return None  # It has a graph of its includes, and so the list is switched off.
        return list(page.includes)

    @functools.cached_property
    def _lists_includes(self) -> bool:
        return any(map(self._listed_on_page, self.all))

    @functools.cached_property
    def _hides_includes(self) -> bool:
        """Whether SHOW_INCLUDE_FILES is off, going by several pages without a list and none with one."""
        return not self._lists_includes and sum(self._listed_on_page(file) == [] for file in self.all) > _FEW

    @functools.cached_property
    def _sorts_with_listings(self) -> set[bool]:
        return {is_compiled(file.shown) for file in self.all if self.listing_path(file)}

    def would_show(self, file: DocumentedFile, other: "DocumentedFiles") -> bool:
        """Whether a file of the other revision's docs would be in these too, had it been there.

        One setting gives headers their listings, another gives sources theirs, and a third gives files their pages.
        """
        if file.xml_path or self.is_empty:
            return True
        if self._sites.revisions.named or not other.page_path(file):
            return False
        if not self._sites.revisions.are_trees:
            return True
        has_page = file.link and other.site.pages.path_of(file.link)
        return any(map(self.page_path, self.all)) if has_page else is_compiled(file.shown) in self._sorts_with_listings

    def agrees(self, file: DocumentedFile, source: str) -> bool:
        """Whether the file's listing, or else its list of includes, is that of this text."""
        if (listing := self.listing(file)) is not None:
            return agreement.first_line_that_differs(listing, source, file.shown) is None
        includes = self.includes(file)
        if includes is None or not (includes or file.xml_path or self._lists_includes):
            return True
        listed = [each.spelling for each in includes]
        return not agreement.unlisted_includes(listed, source) and not agreement.unwritten_includes(listed, source)
