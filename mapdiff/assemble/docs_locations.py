"""Where in the source code an edit that docs show is: in the repository if there is one, and else by the docs."""

from __future__ import annotations

import functools
from typing import TYPE_CHECKING

from mapdiff.age import NEW, Age
from mapdiff.assemble.locations import Locator, line_of
from mapdiff.edits.model import Edit
from mapdiff.maps.explain.site import EditedSite
from mapdiff.project.model import Dependency, Entity
from mapdiff.report.basics import Location
from mapdiff.report.changes import InSource

if TYPE_CHECKING:
    from mapdiff.doxygen.evidence.source_search import SourceSearch


class DocsLocator(Locator):
    def __init__(self, site: EditedSite, *, locating: bool) -> None:
        """Without `locating`, the repository is not looked at."""
        super().__init__(site.projects)
        self._site, self._locating = site, locating

    @functools.cached_property
    def _search(self) -> SourceSearch | None:
        return self._site.projects.source_search(self._site.edited) if self._locating else None

    def repository_path(self, revision: Age, file: Entity) -> str | None:
        return self._site.projects.sources.path(revision, file) if self._search else None

    def in_source(self, edit: Edit) -> InSource | None:
        return self._search.standing(edit) if self._search else None

    def locate(self, edit: Edit, dependency: Dependency | None) -> Location | None:
        in_docs = self._in_docs(edit, dependency)
        if not self._search or not (paths := self._search.paths(edit)):
            return in_docs
        line, sources = in_docs and in_docs.line, self._site.projects.sources
        # Where the old sources are not at hand, only the docs know the line of a removal.
        if not sources.trees(edit.revision):
            return Location(paths[0], line, in_repository=True)
        # Failing the line that names the target, the subject's own will do.
        for wanted in dict.fromkeys([dependency, None] if edit.subject.noun != "file" else [dependency]):
            for tree in sources.trees(edit.revision):
                if spots := self._search.spots(edit, wanted, tree):
                    return Location(*next((each for each in spots if each.line == line), spots[0]), in_repository=True)
        is_current = self._site.projects.witnesses or sources.beside[NEW] is None
        return Location(paths[0], line if is_current else None, in_repository=True)

    def _in_docs(self, edit: Edit, dependency: Dependency | None) -> Location | None:
        subject, project = edit.subject, self._projects.sides[edit.revision]
        if edit.part_of_map or subject.is_external:
            return None
        files = edit.place[:1] if edit.place else project.details(subject).files
        if not files or not (shown := project.path(files[0]) or files[0].name):
            return None
        line = edit.place[1] if edit.place else line_of(project, subject, dependency)
        if subject.noun == "function" and edit.source and not line and project.code(files[0]):
            return None  # The call is in the function's body, and this file only declares it.
        return Location(shown, line) if line or project.path(files[0]) else None
