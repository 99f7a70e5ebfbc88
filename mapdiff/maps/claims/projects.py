"""The two revisions of a project as one docs folder draws them. The pages only help to tell what exists."""

import functools
from collections.abc import Iterator
from typing import NamedTuple

from mapdiff.age import AGES, Age
from mapdiff.doxygen.names import Link, is_file_name
from mapdiff.maps.claims.claim import Belief, Entity, Key
from mapdiff.maps.claims.entities import Entities, FunctionKeys, of_box
from mapdiff.maps.claims.own_maps import OwnMaps
from mapdiff.maps.match.comparison import ComparedSite
from mapdiff.report.basics import Noun


class Sought(NamedTuple):
    entity: Entity | None
    belief: Belief
    """That the entity exists in the revision in which it was looked for."""


class DrawnProjects:
    """What the boxes stand for, and what exists. `entities` and `maps` have an entry for each revision."""

    def __init__(self, compared: ComparedSite) -> None:
        self.compared, self.sites, self.revisions = compared, compared.sites, compared.sites.revisions
        functions = FunctionKeys(self.sites.sides, self.drawn_links)
        self.entities = [Entities(site, functions) for site in self.sites.sides]
        self.of_box = functools.partial(of_box, self.entities)
        self.code_maps = [pair for pair in compared.pairs if pair.graph.dialect != "plain"]
        """The changed maps that Doxygen made. Only they say something about code."""
        self.maps = [OwnMaps(age, compared, self.code_maps, self.entities) for age in AGES]
        self.in_other = functools.cache(self._look_up)
        """Looks for one revision's entity in the other."""

    def drawn_links(self, age: Age, noun: Noun) -> Iterator[Link]:
        sides = (pair.side(age) for pair in self.compared.pairs if pair.graph.kind.noun == noun)
        return (link for side in sides if side for link in side.graph.links if link)

    def path(self, age: Age, file: Entity) -> str | None:
        """The path of a file or directory, or None where only its name is known."""
        return self.sites.sides[age].path(file.link) if file.link and not file.is_external else None

    def shown_path(self, age: Age, file: Entity) -> str:
        """As much of a file's path as the docs show, if only in the label of its map."""
        label = self.sites.sides[age].label
        return self.path(age, file) or (file.link and label(file.link, "file")) or file.name or ""

    def page_path(self, age: Age, entity: Entity) -> str | None:
        link, pages = entity.link, self.sites.sides[age].pages
        return pages.page_or_listing(link) if link else None

    def scope(self, age: Age, function: Entity) -> Key | None:
        """The class, namespace or file on whose page a function is."""
        page = function.link and self.sites.sides[age].page_of(function.link)
        return page and Key("file" if is_file_name(page.name or "") else "class", page.key or "")

    def _look_up(self, age: Age, entity: Entity) -> Sought:
        if entity.is_external or entity.is_unidentified:
            return Sought(entity, Belief.LIKELY)
        if found := self.entities[age.other].on_pages(entity):
            return Sought(found, Belief.YES)
        if self._is_missing_from_pages(age, entity):
            return Sought(None, Belief.NO)
        if found := self.maps[age.other].find(entity):
            return Sought(found, Belief.LIKELY)  # A reused output folder keeps the map of what was deleted.
        return Sought(None, Belief.UNLIKELY if self.maps[age].seems_lone(entity) else Belief.UNKNOWN)

    def _is_missing_from_pages(self, age: Age, entity: Entity) -> bool:
        """Whether the other revision's pages would show the entity, as its own do."""
        link, here, there = entity.link, self.sites.sides[age].pages, self.sites.sides[age.other].pages
        if not link or self.revisions.named or not here.path_of(link) or not self.entities[age].on_pages(entity):
            return False
        is_set_aside = link.anchor and there.path_of(link) and not there.page(link)
        return not is_set_aside and bool(there.paths or not self.revisions.whole)
