"""Evidence from the index pages. A reused output folder keeps the page of a deleted class, but no index lists it."""

import functools
from collections import defaultdict
from collections.abc import Iterator

from mapdiff.age import Age
from mapdiff.doxygen import names
from mapdiff.doxygen.catalog import Item
from mapdiff.doxygen.evidence.entities import Entities
from mapdiff.doxygen.pair import SitePair
from mapdiff.doxygen.parse.index import Row
from mapdiff.project.evidence import Evidence
from mapdiff.project.model import Belief, Dependencies, Dependency, Entity, Key, external
from mapdiff.project.names import template_arguments
from mapdiff.report.basics import Noun

_INDEXES: dict[Noun, str] = {"file": "files", "class": "annotated"}


class Indexes(Evidence):
    def __init__(self, revision: Age, sites: SitePair, entities: Entities, *, fresh: bool) -> None:
        """`fresh` is false where some page proved stale, so that an index which did not change may be stale too."""
        self._sites, self._entities, self._fresh = sites, entities, fresh
        self._site, self._other = entities.site, sites.sides[revision.other]
        self._listed: dict[Noun, dict[Key | None, Item]] = {}

    def _items(self, noun: Noun) -> dict[Key | None, Item]:
        """By key. Empty where the index is the same in both revisions, as it then has nothing to tell."""
        if noun not in self._listed:
            catalog = self._site.catalog
            changed = _INDEXES.get(noun) in self._sites.changed_pages
            items = (catalog.files if noun == "file" else catalog.classes).values() if changed else ()
            self._listed[noun] = {self._entities.key(item.link, noun): item for item in items if item.noun == noun}
        return self._listed[noun]

    def knows(self, relation: str) -> bool:
        return relation == "inherits" and "hierarchy" in self._site.pages.paths

    def changed(self) -> Iterator[Entity]:
        for noun in _INDEXES:
            if items := self._items(noun):
                others = self._other.catalog.files if noun == "file" else self._other.catalog.classes
                only_here = (
                    item
                    for item in items.values()
                    if others.get(item.link.stem, item)[:2] != item[:2] or item.link.stem not in others
                )
                yield from (self._entities.of_link(item.link, noun) for item in only_here)

    def find(self, entity: Entity) -> Entity | None:
        item = self._items(entity.noun).get(entity.key)
        return self._entities.of_link(item.link, entity.noun) if item else None

    def absence(self, entity: Entity) -> Belief:
        """Only a file with a page is sure to be in the index. One with only a listing drops out with the listings."""
        has_page = entity.link and self._other.pages.path_of(entity.link)
        return Belief.NO if has_page and self._items(entity.noun) else Belief.UNKNOWN

    @functools.cached_property
    def _hierarchy(self) -> tuple[list[Row], dict[str, list[Row]]] | None:
        """The rows, and those of each page. A class has a row under each of its bases."""
        rows = self._site.pages.index("hierarchy")
        if rows is None:
            # Doxygen writes this page only once some class has a base.
            lacks_it = "annotated" in self._site.pages.paths and "hierarchy" not in self._site.pages.paths
            whole = self._sites.revisions.whole
            return ([], {}) if whole and lacks_it and "hierarchy" in self._other.pages.paths else None
        by_page = defaultdict(list)
        for row in rows:
            by_page[names.doxygen_link(row.href).stem].append(row)
        return rows, by_page

    def _own_rows(self, source: Entity, rows: list[Row]) -> list[Row]:
        """The instances of a template link to its page too. Its own row has the parameters that its title has."""
        if len({row.label for row in rows}) < 2:
            return rows
        page = source.link and self._site.pages.page(source.link)
        title = "".join(page.title.split()) if page else ""
        return [row for row in rows if "".join(row.label.split()) in title]

    def _base(self, row: Row) -> Dependency:
        link = names.doxygen_link(row.href)
        target = self._entities.of_link(link, "class") if row.href else external(row.label, "class")
        return Dependency(target, arguments=template_arguments(row.label), spelling=row.label)

    def dependencies(self, source: Entity, relation: str) -> Dependencies | None:
        if relation != "inherits" or not source.link or not (self._fresh or "hierarchy" in self._sites.changed_pages):
            return None
        if self._hierarchy is None:
            return None
        rows, by_page = self._hierarchy
        own = self._own_rows(source, by_page.get(source.link.stem, []))
        if rows and not own:
            return None
        bases = dict.fromkeys(self._base(rows[row.parent]) for row in own if row.parent >= 0)
        return Dependencies(list(bases), self._site.pages.paths.get("hierarchy", ""))
