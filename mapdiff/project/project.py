"""One revision's project: all kinds of evidence, best first. Nothing is read until it is asked for."""

import functools
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, NamedTuple

from mapdiff.doxygen.evidence.entities import Entities, of_box
from mapdiff.doxygen.evidence.functions import FunctionKeys
from mapdiff.maps.explain.evidence import OwnMaps
from mapdiff.maps.match.compare import ComparedSite
from mapdiff.maps.match.pair import MapPair, Side
from mapdiff.project.model import Belief, Dependencies, Details, Entity, Evidence

if TYPE_CHECKING:
    from mapdiff.cpp.code import Code


class Project:
    def __init__(
        self,
        revision: int,
        compared: ComparedSite,
        entities: Sequence[Entities],
        stale: dict[str, str],
        xml: Sequence[Evidence],
    ) -> None:
        self.entities = entities[revision]
        self.maps = OwnMaps(revision, compared, entities, lambda source: self.dependencies(source, "inherits"))
        self.evidence: list[Evidence] = [*xml, self.maps]
        """In the same order in both revisions, so that like is compared with like."""
        if _may_have_pages(compared):
            from mapdiff.doxygen.evidence import headers, indexes, listings, pages

            files = headers.Headers(revision, compared, self.entities)
            own_pages = pages.PageEvidence(revision, compared, self.entities, files, stale)
            self.evidence = [
                listings.Listings(compared, self.entities, files, own_pages, stale),
                *xml,
                indexes.Indexes(revision, compared, self.entities, fresh=not stale),
                own_pages,
                self.maps,
                pages.Members(own_pages, self.entities),
            ]
        self.details = functools.cache(self._details)

    def knows(self, relation: str) -> bool:
        return any(evidence.knows(relation) for evidence in self.evidence)

    def changed(self) -> Iterator[Entity]:
        return (entity for evidence in self.evidence for entity in evidence.changed())

    def dependencies(self, source: Entity, relation: str) -> Dependencies | None:
        """By the first evidence that is certain, or else by the first that knows anything."""
        first = None
        for evidence in self.evidence:
            if (found := evidence.dependencies(source, relation)) and found.is_certain and not found.partial:
                return found
            first = first or found
        return first

    def _details(self, entity: Entity) -> Details:
        if entity.noun == "file":
            return Details((entity,))
        return next(filter(None, (evidence.details(entity) for evidence in self.evidence)), Details())

    def description(self, entity: Entity) -> str | None:
        return next((found for each in self.evidence if (found := each.description(entity)) is not None), None)

    def code(self, file: Entity) -> "Code | None":
        return next(filter(None, (evidence.code(file) for evidence in self.evidence)), None)

    def path(self, file: Entity) -> str | None:
        """As Doxygen shows it. None where only the file's name is known."""
        known = next(filter(None, (evidence.path(file) for evidence in self.evidence)), None)
        return known or (self.entities.site.path(file.link) if file.link and not file.is_external else None)


class Lookup(NamedTuple):
    entity: Entity | None
    belief: Belief
    """That the entity exists in the revision in which it was looked for."""


class Projects:
    """The old and the new project of one docs folder."""

    def __init__(self, compared: ComparedSite) -> None:
        self.compared = compared
        functions = FunctionKeys(compared)
        self._entities = [Entities(site, functions) for site in compared.sites.sides]
        self.stale_pages = _stale_pages(compared)
        """Their paths, by name."""
        xml = _xml_evidence(compared, self._entities)
        self.sides = [Project(at, compared, self._entities, self.stale_pages, xml[at]) for at in (0, 1)]
        self._lookups: dict[tuple[int, str], Lookup] = {}

    def shows(self, relation: str) -> bool:
        return any(side.knows(relation) for side in self.sides)

    def shows_all(self, relation: str) -> bool:
        return all(any(each.covers_all and each.knows(relation) for each in side.evidence) for side in self.sides)

    def of_box(self, pair: MapPair, side: Side, node: int) -> Entity:
        return of_box(self._entities, pair, side, node)

    def in_other(self, revision: int, entity: Entity) -> Lookup:
        """Looks for one revision's entity in the other. The best evidence that can tell decides."""
        if (revision, entity.key) not in self._lookups:
            self._lookups[revision, entity.key] = self._look_up(revision, entity)
        return self._lookups[revision, entity.key]

    def _look_up(self, revision: int, entity: Entity) -> Lookup:
        if entity.is_external or entity.is_unidentified:
            return Lookup(entity, Belief.LIKELY)
        there = self.sides[1 - revision]
        for own, other in zip(self.sides[revision].evidence, there.evidence, strict=True):
            if found := other.find(entity):
                return Lookup(found, Belief.LIKELY if other is there.maps else Belief.YES)
            if own.find(entity) and (belief := other.absence(entity)) < Belief.UNKNOWN:
                return Lookup(None, belief)
        return Lookup(None, Belief.UNKNOWN)


def _may_have_pages(compared: ComparedSite) -> bool:
    """Whether the folder lists any, or one lies beside a map that the user chose."""
    sites = compared.sites.sides
    roots = (
        (side.revision, side.graph.links[0]) for pair in compared.pairs for side in pair.sides if side.graph.rooted
    )
    return any(site.pages.paths for site in sites) or any(root and sites[at].has_page(root) for at, root in roots)


def _xml_evidence(compared: ComparedSite, entities: Sequence[Entities]) -> Sequence[Sequence[Evidence]]:
    if not compared.sites.xml:
        return (), ()
    from mapdiff.doxygen.evidence.xml import xml_evidence

    return xml_evidence(compared.sites, compared.sites.xml, entities)


def _stale_pages(compared: ComparedSite) -> dict[str, str]:
    if not compared.sites.sides[1].pages.paths:
        return {}
    from mapdiff.doxygen.evidence.pages import stale_pages

    return stale_pages(compared)
