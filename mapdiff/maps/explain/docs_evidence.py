"""All the evidence that one docs folder holds, best first."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from mapdiff.age import AGES, NEW, Age
from mapdiff.doxygen.evidence.entities import Entities, Links
from mapdiff.doxygen.evidence.functions import FunctionKeys
from mapdiff.doxygen.kinds import INCLUDE
from mapdiff.doxygen.pages import STALE
from mapdiff.maps.explain.own_maps import OwnMaps
from mapdiff.maps.match.compare import ComparedSite
from mapdiff.maps.match.pair import MapPair
from mapdiff.project.evidence import Evidence
from mapdiff.project.model import Entity, Link
from mapdiff.project.project import Project
from mapdiff.report.basics import Noun

if TYPE_CHECKING:
    from mapdiff.doxygen.evidence.listings import Listings


class DocsEvidence:
    """Each list has an entry for each revision."""

    def __init__(self, compared: ComparedSite) -> None:
        self._compared, self._sites = compared, compared.sites
        functions = FunctionKeys(self._sites, self._drawn_links)
        self.entities = [Entities(site, functions) for site in self._sites.sides]
        self.maps = [self._own_maps(revision) for revision in AGES]
        self.stale_pages = _stale_pages(compared)
        """Their paths, by name."""
        self.listings: list[Listings | None] = [None, None]
        xml = self._xml()
        self.projects = [Project(self._evidence(revision, xml[revision])) for revision in AGES]

    def shown_path(self, revision: Age, file: Entity) -> str:
        """As much of a file's path as the docs show, if only in the label of its map."""
        label = self.entities[revision].site.label
        return self.projects[revision].path(file) or (file.link and label(file.link, "file")) or file.name or ""

    def files(self, revision: Age) -> list[Entity]:
        """The documented files, by the pages or else by the XML. A map may also link to a page that is not there."""
        evidence = self.projects[revision].evidence
        kinds = sorted(evidence, key=lambda each: each.covers_all or each is self.maps[revision])
        linked = {link for link in self._drawn_links(revision, "file") if not link.external}
        in_maps = (self.entities[revision].of_link(link, "file") for link in sorted(linked, key=lambda link: link.href))
        return [*in_maps, *next(filter(None, (list(each.files()) for each in kinds)), [])]

    def _drawn_links(self, revision: Age, noun: Noun) -> Iterator[Link]:
        sides = (pair.side(revision) for pair in self._compared.pairs if pair.graph.kind.noun == noun)
        return (link for side in sides if side for link in side.graph.links if link)

    def _own_maps(self, revision: Age) -> OwnMaps:
        return OwnMaps(
            revision, self._compared, self.entities, lambda each: self.projects[revision].dependencies(each, "inherits")
        )

    def _xml(self) -> Sequence[Sequence[Evidence]]:
        if not self._sites.xml:
            return (), ()
        from mapdiff.doxygen.evidence.xml import xml_evidence

        return xml_evidence(self._sites, self._sites.xml, self.entities)

    def _evidence(self, revision: Age, xml: Sequence[Evidence]) -> list[Evidence]:
        sites, entities, stale = self._sites, self.entities[revision], self.stale_pages
        if not _may_have_pages(self._compared):
            return [*xml, self.maps[revision], Links(revision, entities)]
        from mapdiff.doxygen.evidence import headers, indexes, listings, pages

        files = headers.Headers(revision, entities, self._drawn_links)
        own_pages = pages.PageEvidence(revision, sites, entities, files, stale)
        self.listings[revision] = own_listings = listings.Listings(revision, sites, entities, files, own_pages, stale)
        return [
            own_listings,
            *xml,
            indexes.Indexes(revision, sites, entities, fresh=not stale),
            own_pages,
            self.maps[revision],
            pages.Members(own_pages, entities, sites.sides[revision.other]),
            Links(revision, entities),
        ]


def _may_have_pages(compared: ComparedSite) -> bool:
    """Whether the folder lists any, or one lies beside a map that the user chose."""
    sites = compared.sites.sides
    roots = (
        (side.revision, side.graph.links[0]) for pair in compared.pairs for side in pair.sides if side.graph.rooted
    )
    return any(site.pages.paths for site in sites) or any(root and sites[at].has_page(root) for at, root in roots)


def _differs_at_root(pair: MapPair) -> bool:
    exact = (side for side in pair.sides if side.graph.exact and side.graph.kind is INCLUDE)
    return any((side.graph.edges or ())[at][0] == 0 for side in exact for at in side.lone_edges)


def _stale_pages(compared: ComparedSite) -> dict[str, str]:
    """The paths, by name, of the pages that stayed byte for byte the same though their own graph says otherwise.

    An include graph is drawn from the list on its page, so other edges at its root mean another list.
    """
    found, pages = {}, compared.sites.sides[NEW].pages
    for pair in compared.pairs:
        root = pair.graph.links[0] if pair.old and pair.new and pair.graph.rooted and pair.md5 != "equal" else None
        path = pages.paths.get(root.stem) if root and compared.sites.is_same_page(root.stem) else None
        if root and path and (_differs_at_root(pair) or pages.header(path).problem == STALE):
            found[root.stem] = path
    return found
