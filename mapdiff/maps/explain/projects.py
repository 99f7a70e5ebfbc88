"""The two projects of one docs folder: all the evidence that it holds, best first."""

from __future__ import annotations

import functools
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from mapdiff.age import AGES, NEW, Age
from mapdiff.doxygen.evidence.entities import Entities, Links
from mapdiff.doxygen.evidence.functions import FunctionKeys
from mapdiff.doxygen.kinds import INCLUDE
from mapdiff.doxygen.pages import STALE
from mapdiff.edits.find import Edited
from mapdiff.maps.explain.boxes import of_box
from mapdiff.maps.explain.evidence import OwnMaps
from mapdiff.maps.match.compare import ComparedSite
from mapdiff.maps.match.pair import MapPair, Side
from mapdiff.project.evidence import Evidence
from mapdiff.project.model import Entity, Link
from mapdiff.project.names import is_code
from mapdiff.project.project import Project, Projects
from mapdiff.report.basics import Noun

if TYPE_CHECKING:
    from mapdiff.doxygen.evidence.listings import Listings
    from mapdiff.doxygen.evidence.repository import RepositorySources
    from mapdiff.doxygen.evidence.source_search import SourceSearch
    from mapdiff.doxygen.evidence.witness import Witnesses


class DocsProjects(Projects):
    def __init__(self, compared: ComparedSite) -> None:
        self.compared, self._sites = compared, compared.sites
        functions = FunctionKeys(self._sites, self._drawn_links)
        self.entities = [Entities(site, functions) for site in self._sites.sides]
        self.maps = [self._own_maps(revision) for revision in AGES]
        self.stale_pages = _stale_pages(compared)
        """Their paths, by name."""
        xml = self._xml()
        self._listings: list[Listings | None] = [None, None]
        self._docs = [Project(self._evidence(revision, xml[revision])) for revision in AGES]
        """By the docs alone."""
        super().__init__(*(each.evidence for each in self._docs))
        self.witnesses = self._find_witnesses()
        if self.witnesses:
            super().__init__(*([self._witness(self.witnesses, age), *self._docs[age].evidence] for age in AGES))

    def of_box(self, pair: MapPair, side: Side, node: int) -> Entity:
        return of_box(self.entities, pair, side, node)

    def shown_path(self, revision: Age, file: Entity) -> str:
        """As much of a file's path as the docs show, if only in the label of its map."""
        label = self.entities[revision].site.label
        return self.sides[revision].path(file) or (file.link and label(file.link, "file")) or file.name or ""

    def _has_sources(self) -> bool:
        tree = self._sites.revisions.sources[NEW]
        return tree is not None and any(map(is_code, tree.paths()))

    def _documented_files(self, revision: Age) -> list[Entity]:
        """By the pages or, failing those, by the XML. A map may also link to a page that nobody committed."""
        kinds = sorted(self._docs[revision].evidence, key=lambda each: each.covers_all or each is self.maps[revision])
        linked = {link for link in self._drawn_links(revision, "file") if not link.external}
        in_maps = (self.entities[revision].of_link(link, "file") for link in sorted(linked, key=lambda link: link.href))
        return [*in_maps, *next(filter(None, (list(each.files()) for each in kinds)), [])]

    @functools.cached_property
    def sources(self) -> RepositorySources:
        from mapdiff.doxygen.evidence.repository import DocumentedFiles, RepositorySources

        documented = [
            DocumentedFiles(
                self._docs[age], functools.partial(self._documented_files, age), functools.partial(self.shown_path, age)
            )
            for age in AGES
        ]
        return RepositorySources(self._sites, documented)

    def source_search(self, edited: Edited) -> SourceSearch | None:
        """None where no sources are at hand."""
        if not self._has_sources():
            return None
        from mapdiff.doxygen.evidence.source_search import SourceSearch

        return SourceSearch(edited, self.sources, self.witnesses)

    def _find_witnesses(self) -> Witnesses | None:
        """Maps alone hold nothing by which to tell whether some sources are theirs."""
        sites, revisions = self._sites, self._sites.revisions
        can_tell = sites.xml or (all(self._listings) and sites.rewritten_pages)
        if not revisions.whole or revisions.named or not can_tell or not self._has_sources():
            return None
        from mapdiff.doxygen.evidence.witness import find_witnesses

        changed = {each.key for docs in self._docs for each in docs.changed() if each.noun == "file"}
        return find_witnesses(self.sources, changed)

    def _witness(self, witnesses: Witnesses, revision: Age) -> Evidence:
        from mapdiff.doxygen.evidence.witness import Witness

        listings = self._listings[revision]
        return Witness(revision, witnesses, listings.includes_in if listings else None)

    def _drawn_links(self, revision: Age, noun: Noun) -> Iterator[Link]:
        sides = (pair.side(revision) for pair in self.compared.pairs if pair.graph.kind.noun == noun)
        return (link for side in sides if side for link in side.graph.links if link)

    def _own_maps(self, revision: Age) -> OwnMaps:
        return OwnMaps(
            revision, self.compared, self.entities, lambda each: self.sides[revision].dependencies(each, "inherits")
        )

    def _xml(self) -> Sequence[Sequence[Evidence]]:
        if not self._sites.xml:
            return (), ()
        from mapdiff.doxygen.evidence.xml import xml_evidence

        return xml_evidence(self._sites, self._sites.xml, self.entities)

    def _evidence(self, revision: Age, xml: Sequence[Evidence]) -> list[Evidence]:
        sites, entities, stale = self._sites, self.entities[revision], self.stale_pages
        if not _may_have_pages(self.compared):
            return [*xml, self.maps[revision], Links(revision, entities)]
        from mapdiff.doxygen.evidence import headers, indexes, listings, pages

        files = headers.Headers(revision, entities, self._drawn_links)
        own_pages = pages.PageEvidence(revision, sites, entities, files, stale)
        self._listings[revision] = own_listings = listings.Listings(sites, entities, files, own_pages, stale)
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
