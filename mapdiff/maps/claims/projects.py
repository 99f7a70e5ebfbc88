"""The two revisions of a project as one docs folder draws them. The pages only help to tell what exists."""

import functools
from collections.abc import Iterator
from typing import NamedTuple

from mapdiff.age import AGES, Age
from mapdiff.doxygen import names
from mapdiff.doxygen.names import Link
from mapdiff.maps.claims.claim import RELATIONS, Belief, Dependency, Entity, Key
from mapdiff.maps.claims.entities import Entities, of_box
from mapdiff.maps.claims.functions import FunctionKeys
from mapdiff.maps.claims.own_maps import OwnMaps
from mapdiff.maps.match.comparison import ComparedSite
from mapdiff.report.basics import Noun


class Sought(NamedTuple):
    entity: Entity | None
    belief: Belief
    """That the entity exists in the revision in which it was looked for."""


class DrawnProjects:
    """Each list has an entry for each revision."""

    def __init__(self, compared: ComparedSite) -> None:
        self.compared, self.sites, self.revisions = compared, compared.sites, compared.sites.revisions
        self._functions = FunctionKeys(self.sites.sides, self.drawn_links)
        self.entities = [Entities(site, self._functions) for site in self.sites.sides]
        self.of_box = functools.partial(of_box, self.entities)
        self.maps = [OwnMaps(age, compared, self.entities) for age in AGES]
        self.in_other = functools.cache(self._look_up)
        """Looks for one revision's entity in the other."""

    def drawn_links(self, age: Age, noun: Noun) -> Iterator[Link]:
        sides = (pair.side(age) for pair in self.compared.pairs if pair.graph.kind.noun == noun)
        return (link for side in sides if side for link in side.graph.links if link)

    def draws(self, relation: str) -> bool:
        return any(kind.relation == relation for kind in self.compared.gaps.drawn_in_either)

    def path(self, age: Age, file: Entity) -> str | None:
        """The path of a file or directory, or None where only its name is known."""
        return self.sites.sides[age].path(file.link) if file.link and not file.is_external else None

    def shown_path(self, age: Age, file: Entity) -> str:
        """As much of a file's path as the docs show, if only in the label of its map."""
        label = self.sites.sides[age].label
        return self.path(age, file) or (file.link and label(file.link, "file")) or file.name or ""

    def page_path(self, age: Age, entity: Entity) -> str | None:
        link, pages = entity.link, self.sites.sides[age].pages
        return pages.path_of(link) or pages.path_of(link, "_source") if link else None

    def scopes(self, age: Age, function: Entity) -> list[Key]:
        """The class, namespace or files that a function belongs to. An overload belongs to the same."""
        link = function.link
        pages = map(self.sites.sides[age].page_of, [link, *self._functions.links(age, link)]) if link else ()
        return [Key("file" if names.is_file_name(page.name or "") else "class", page.key or "") for page in pages]

    def is_false_loop(self, source: Entity, target: Entity) -> bool:
        """Whether it is a call to itself that Doxygen 1.18.0 invents. Statics of two files count as one here."""
        return source.noun == "function" and source.key.name == target.key.name and self.compared.gaps.has_false_loops

    def own_dependencies(self, age: Age, entity: Entity) -> tuple[tuple[str, Dependency], ...]:
        """All that an entity is known to depend on, each with its relation."""
        found = {}
        for relation in RELATIONS.get(entity.noun, ()):
            known = self.maps[age].dependencies(entity, relation)
            for each in known.listed if known else ():
                if each.belief > Belief.UNKNOWN and not self.is_false_loop(entity, each.target):
                    found[relation, each.target.key, each.arguments] = relation, each
        return tuple(found.values())

    def _look_up(self, age: Age, entity: Entity) -> Sought:
        if entity.is_external or entity.is_unidentified:
            return Sought(entity, Belief.LIKELY)
        if found := self.entities[age.other].on_pages(age.other, entity):
            return Sought(found, Belief.YES)
        if self._is_missing_from_pages(age, entity):
            return Sought(None, Belief.NO)
        other = self.maps[age.other]
        if found := other.find(entity):
            return Sought(found, Belief.LIKELY)  # A reused output folder keeps the map of what was deleted.
        return Sought(None, other.absence(entity) if self.maps[age].find(entity) else Belief.UNKNOWN)

    def _is_missing_from_pages(self, age: Age, entity: Entity) -> bool:
        """Whether the other revision's pages would show the entity, as its own do."""
        link, here, there = entity.link, self.sites.sides[age].pages, self.sites.sides[age.other].pages
        if not link or self.revisions.named or not here.path_of(link) or not self.entities[age].on_pages(age, entity):
            return False
        is_set_aside = link.anchor and there.path_of(link) and not there.page(link)
        return not is_set_aside and bool(there.paths or not self.revisions.whole)
