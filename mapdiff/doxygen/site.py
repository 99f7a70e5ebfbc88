"""One docs folder: where its links lead and what those things are called, and which of its pages changed."""

import functools
import re
from collections.abc import Callable, Mapping, Sequence
from typing import TYPE_CHECKING

from mapdiff.age import AGES
from mapdiff.doxygen import kinds, names
from mapdiff.doxygen.catalog import Catalog
from mapdiff.doxygen.kinds import Kind
from mapdiff.doxygen.names import Link
from mapdiff.doxygen.pages import PageCache, PageReader, is_doxygens, whole_pages_differ
from mapdiff.doxygen.parse.markup import decode
from mapdiff.inputs.revision import Revisions

if TYPE_CHECKING:
    from mapdiff.doxygen.xml import XmlPair

_OWN_NAME = r"""initNavTree\('(?:[^']*/)?([^'/]+)\.\w+'|href="(?:[^"]*/)?([^"/]+)-members\.\w+">"""


class Site:
    """The folder in one revision."""

    def __init__(self, pages: PageReader, maps: Mapping[str, str], labels: Mapping[tuple[str, str], str]) -> None:
        """`maps` has each map's path by its name, and `labels` the changed maps' labels by their page and anchor."""
        self.revision, self.root, self.maps, self.pages = pages.revision, pages.root, maps, pages
        self.catalog = Catalog(pages)
        self._labels: dict[tuple[str, str], str | None] = dict(labels)
        self._resolved: dict[Link, Link] = {}

    @functools.cached_property
    def map_names(self) -> list[tuple[Kind, str, str]]:
        """The kind, page and anchor of each map whose name tells them."""
        return [told for stem in self.maps if (told := kinds.by_name(stem))]

    def own_map(self, link: Link, kind: Kind) -> str | None:
        """Gives the path of the map of this kind whose subject the link leads to, if there is one."""
        if not link.stem or link.external or not kind.suffix or bool(link.anchor) != (kind.noun == "function"):
            return None
        number = names.counter(link.stem)
        if link.anchor:
            stem = f"{link.stem}_{link.anchor}{kind.suffix}"
        else:
            stem = link.stem + kind.suffix if number is None else f"a{number + kind.offset:05}"
        if stem in self.maps:
            return self.maps[stem]
        # A map can lie beside a file that the user named, or outside the paths that they chose.
        folder = link.href[: link.href.partition("#")[0].rfind("/") + 1]
        if folder and not link.anchor:
            folder = names.subdirectory(stem, f"{folder}{link.stem}.html")
        path = f"{self.root}{folder}{stem}.map"
        return path if self.revision.has(path) else None

    def link_to_page(self, stem: str) -> Link:
        path = self.pages.paths.get(stem, stem + ".html").removeprefix(self.root)
        return names.doxygen_link(f"{path[: path.rfind('/') + 1]}{stem}.{path.rpartition('.')[2]}")

    def has_page(self, link: Link) -> bool:
        return bool(self.pages.page_or_listing(link))

    def has_own_map(self, link: Link, noun: str) -> bool:
        return any(self.own_map(link, kind) for kind in kinds.KINDS if kind.noun == noun)

    def known_label(self, link: Link) -> str | None:
        """As `label`, but only where that needs no reading."""
        return self._labels.get((link.stem, link.anchor))

    def label(self, link: Link, noun: str) -> str | None:
        """Gives the root's label in one of the link's own maps: a file's path, or a function's full name."""
        if (link.stem, link.anchor) not in self._labels:
            paths = (self.own_map(link, kind) for kind in kinds.KINDS if kind.noun == noun)
            self._labels[link.stem, link.anchor] = next(filter(None, map(self.root_label, filter(None, paths))), None)
        return self._labels[link.stem, link.anchor]

    def root_label(self, path: str) -> str | None:
        """Gives the label of a map's root. Reading maps is left to a subclass."""
        return None

    def resolve(self, link: Link, noun: str) -> Link:
        """Under SHORT_NAMES a link is a counter that shifts when a file is added. This gives it a key that does not."""
        if link.key is not None or link.external:
            return link
        if link not in self._resolved:
            item = self.catalog.item(link.stem)
            if link.anchor:
                self._resolved[link] = link._replace(key=f"{item.name if item else ''}#{link.anchor}")
            elif key := item.name if item else self.label(link, noun):
                name = key.rpartition("/")[2] if not item and names.is_file_name(key) else key
                self._resolved[link] = link._replace(key=key, name=name)
            else:
                self._resolved[link] = link
        return self._resolved[link]

    def page_of(self, link: Link) -> Link:
        """Gives the file, class or namespace on whose page a function is."""
        return self.resolve(names.doxygen_link(link.href.partition("#")[0]), "file")

    def name(self, link: Link, noun: str) -> str | None:
        if link.anchor:
            return self.known_label(link) or self._member_name(link) or self.label(link, noun)
        # A group's page is named for its tag, a long name is cut, and Doxygen drops bytes from one that is not ASCII.
        if link.name and noun != "group" and not link.name.endswith("…") and link.stem.isascii():
            return link.name
        item = self.catalog.item(link.stem) if noun != "group" else None
        label = item.name if item else self.label(link, noun)
        return label.rpartition("/")[2] if label and not item and noun == "file" else label or link.name

    def _member_name(self, link: Link) -> str | None:
        page = self.pages.page(link)
        if not page or not (member := page.members.get(link.anchor)):
            return None
        scope = self.name(self.page_of(link), "class")
        unscoped = not scope or names.is_file_name(scope) or link.stem.startswith("group__")
        return member.name if unscoped else f"{scope}::{member.name}"

    def path(self, link: Link) -> str | None:
        """Gives a file's or directory's path, as Doxygen shows it."""
        if item := self.catalog.files.get(link.stem):
            return item.path
        if label := self.known_label(link):
            return label
        page = self.pages.path_of(link, "_source") or self.pages.path_of(link)
        if page and link.name:
            import html  # Maps alone never come here.

            # The title has the path among words of any language.
            found = re.search(rf"\S*{re.escape(link.name)}(?!\S)", html.unescape(self.pages.header(page).title))
            return found[0] if found else None
        return None


class SitePair:
    """The folder in both revisions."""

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
        """The rewritten pages that differ in more than their date, layout, tooltips, and links in or into code."""
        stems = sorted(self.rewritten_pages)
        paths = ((age, self.sides[age].pages.paths.get(stem)) for stem in stems for age in AGES)
        self.revisions.will_read((age, path) for age, path in paths if path)
        return {stem for stem in stems if self._says_something_else(stem)}

    def _says_something_else(self, stem: str) -> bool:
        """Tells whether a page's content differs. It does where one side lacks the page, or cannot read it."""
        old, new = (site.revision.evidence(site.pages.paths.get(stem, "")).data for site in self.sides)
        return not (old and new) or whole_pages_differ(old, new)


def named_pair(revisions: Revisions) -> SitePair | None:
    """Makes docs of two named files, unless neither is Doxygen's. A copy may have any name; its links tell its own."""
    sites, is_doxygen = [], False
    for revision, path in zip(revisions.sides, revisions.named or (), strict=True):
        page = decode(revision.read(path).data) if path else ""
        is_doxygen |= is_doxygens(page)
        own = re.search(_OWN_NAME, page)
        paths = {own[1] or own[2] if own else kinds.stem_of(path): path} if path else {}
        sites.append(Site(PageReader(revision, "", paths, lambda _: False, PageCache()), {}, {}))
    return SitePair(revisions, sites, None, lambda _: False) if is_doxygen else None
