"""One revision of a docs folder's includes, in the form that the `impact` stage asks for."""

from collections.abc import Collection

from mapdiff.age import NEW, Age
from mapdiff.assemble.docs_includes import DocsIncludes
from mapdiff.impact.graph import IncludeGraph
from mapdiff.project.conditions import ALWAYS, Ways
from mapdiff.report.basics import Change, Location, Ref


class DocsGraph(IncludeGraph):
    def __init__(self, includes: DocsIncludes, revision: Age) -> None:
        self._all, self._revision = includes, revision
        self._own: Change = "added" if revision is NEW else "removed"
        self._other: Change = "removed" if revision is NEW else "added"

    def _edited(self, read: Collection[str], file: str, *, forward: bool) -> Collection[str]:
        gained, lost = (self._all.edited.get((change, forward, file), {}) for change in (self._own, self._other))
        return [each for each in dict.fromkeys([*read, *gained]) if each not in lost] if gained or lost else read

    def has(self, file: str) -> bool:
        known = self._all.entities.get(file)
        return bool(known and not known[1].is_external) and file not in self._all.only_in[self._revision.other]

    def includes(self, file: str) -> Collection[str]:
        return self._edited(self._all.includes(file), file, forward=True)

    def ways(self, file: str, header: str) -> Ways:
        dependency = self._all.dependency(self._revision, file, header)
        return dependency.ways if dependency else ALWAYS

    def location(self, file: str, header: str) -> Location | None:
        dependency = self._all.dependency(self._revision, file, header)
        in_repository = self._all.folder.locator.repository_path(*self._all.entity(self._revision, file))
        return Location(self.path(file), dependency and dependency.line, bool(in_repository))

    def is_reported(self, file: str) -> bool:
        return True

    def includers(self, file: str) -> Collection[str]:
        return self._edited(self._all.includers(file), file, forward=False)

    def files(self) -> Collection[str]:
        return [
            file for file in dict.fromkeys([*self._all.files, *self._all.only_in[self._revision]]) if self.has(file)
        ]

    def path(self, file: str) -> str:
        revision, entity = self._all.entity(self._revision, file)
        if entity.is_external or not entity.name:
            return f"<{entity.name}>" if entity.name else ""
        return self._all.folder.locator.repository_path(revision, entity) or self._all.folder.site.projects.shown_path(
            revision, entity
        )

    def ref(self, file: str) -> Ref:
        return self._all.folder.words.ref(*self._all.entities[file])

    def is_exact(self) -> bool:
        return self._all.exact

    def has_evidence(self) -> bool:
        return self._all.folder.projects.shows("includes")
