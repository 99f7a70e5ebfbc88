"""One docs folder in both revisions, and which of its pages changed."""

import functools
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING

from mapdiff.age import AGES
from mapdiff.doxygen.parse.markup import decode
from mapdiff.doxygen.parse.page import content_of, differ, without_layout
from mapdiff.doxygen.site import Site, read_if_any
from mapdiff.inputs.revision import Revisions

if TYPE_CHECKING:
    from mapdiff.doxygen.xml import XmlPair


class SitePair:
    def __init__(
        self, revisions: Revisions, sides: Sequence[Site], xml: "XmlPair | None", is_excluded: Callable[[str], bool]
    ) -> None:
        self.revisions, self.sides, self.xml, self.is_excluded = revisions, sides, xml, is_excluded
        self.has_docs = any(each.maps or each.pages.paths for each in sides)
        """Otherwise it is a folder of XML alone."""

    @functools.cached_property
    def same_pages(self) -> set[str]:
        """The names of those that both sides have, byte for byte."""
        old, new = (site.pages.paths for site in self.sides)
        differs = self.revisions.differs
        return {stem for stem, path in new.items() if old.get(stem) == path and not differs(path)}

    @functools.cached_property
    def rewritten_pages(self) -> set[str]:
        """The names of the pages that differ in any byte, but for those that `--exclude` leaves out."""
        old, new = (site.pages.paths for site in self.sides)
        stems = (old.keys() | new.keys()) - self.same_pages
        return {stem for stem in stems if not self.is_excluded(new.get(stem) or old[stem])}

    @functools.cached_property
    def versions(self) -> Sequence[str] | None:
        """The old and the new version of Doxygen, if a file that changed has them."""
        if self.xml and all(self.xml.versions):
            return self.xml.versions
        old, new = (site.pages for site in self.sides)
        both = sorted(self.rewritten_pages & old.paths.keys() & new.paths.keys())
        found = ([pages.header(pages.paths[stem]).version for pages in (old, new)] for stem in both)
        return next(filter(all, found), None)

    @functools.cached_property
    def changed_pages(self) -> set[str]:
        """The rewritten pages that differ in more than their date, line numbers in links, and layout."""
        stems = sorted(self.rewritten_pages)
        paths = ((age, self.sides[age].pages.paths.get(stem)) for stem in stems for age in AGES)
        self.revisions.will_read((age, path) for age, path in paths if path)
        return {stem for stem in stems if self._says_something_else(stem)}

    def _says_something_else(self, stem: str) -> bool:
        pages = []
        for site in self.sides:
            path = site.pages.paths.get(stem)
            if not path or (data := read_if_any(site.revision, path)) is None:
                return True
            pages.append(content_of(decode(data)))
        return pages[0] != pages[1] and differ(*map(without_layout, pages))
