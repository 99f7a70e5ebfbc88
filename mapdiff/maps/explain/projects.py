"""The two projects of one docs folder: the repository's sources where they are known to be its own, then the docs."""

from __future__ import annotations

import functools
from typing import TYPE_CHECKING

from mapdiff.age import AGES, NEW, Age
from mapdiff.edits.find import Edited
from mapdiff.maps.explain.boxes import of_box
from mapdiff.maps.explain.docs_evidence import DocsEvidence
from mapdiff.maps.match.compare import ComparedSite
from mapdiff.maps.match.pair import MapPair, Side
from mapdiff.project.evidence import Evidence
from mapdiff.project.model import Entity
from mapdiff.project.project import Projects
from mapdiff.project.suffixes import is_code

if TYPE_CHECKING:
    from mapdiff.doxygen.evidence.repository import RepositorySources
    from mapdiff.doxygen.evidence.source_search import SourceSearch
    from mapdiff.doxygen.evidence.witness import Witnesses


class DocsProjects(Projects):
    def __init__(self, compared: ComparedSite) -> None:
        self.compared, self.sites, self.revisions = compared, compared.sites, compared.sites.revisions
        self.docs = DocsEvidence(compared)
        self.witnesses = self._find_witnesses()
        super().__init__(*([*self._witness(age), *self.docs.projects[age].evidence] for age in AGES))

    def of_box(self, pair: MapPair, side: Side, node: int) -> Entity:
        return of_box(self.docs.entities, pair, side, node)

    def shown_path(self, revision: Age, file: Entity) -> str:
        """For a file that the docs leave out, a witness may know the path."""
        return self.sides[revision].path(file) or self.docs.shown_path(revision, file)

    @functools.cached_property
    def _has_sources(self) -> bool:
        tree = self.revisions.sources[NEW]
        return tree is not None and any(map(is_code, tree.paths()))

    @functools.cached_property
    def sources(self) -> RepositorySources:
        from mapdiff.doxygen.evidence.repository import DocumentedFiles, RepositorySources

        docs, bind = self.docs, functools.partial
        documented = [
            DocumentedFiles(docs.projects[age], bind(docs.files, age), bind(docs.shown_path, age)) for age in AGES
        ]
        return RepositorySources(self.sites, documented)

    def source_search(self, edited: Edited) -> SourceSearch | None:
        """None where no sources are at hand."""
        if not self._has_sources:
            return None
        from mapdiff.doxygen.evidence.source_search import SourceSearch

        return SourceSearch(edited, self.sources, self.witnesses)

    def _find_witnesses(self) -> Witnesses | None:
        """Maps alone hold nothing by which to tell whether some sources are theirs."""
        can_tell = self.sites.xml or (all(self.docs.listings) and self.sites.rewritten_pages)
        if not self.revisions.are_trees or not can_tell or not self._has_sources:
            return None
        from mapdiff.doxygen.evidence.witness import find_witnesses

        changed = {each.key for docs in self.docs.projects for each in docs.changed() if each.noun == "file"}
        return find_witnesses(self.sources, changed)

    def _witness(self, revision: Age) -> list[Evidence]:
        if not self.witnesses:
            return []
        from mapdiff.doxygen.evidence.witness import Witness

        listings = self.docs.listings[revision]
        return [Witness(revision, self.witnesses, listings.includes_in if listings else None)]
