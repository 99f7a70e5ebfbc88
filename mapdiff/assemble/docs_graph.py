"""One revision of the includes that a docs folder's maps show, in the form that the `impact` stage asks for."""

from collections.abc import Collection

from mapdiff.age import NEW, Age
from mapdiff.assemble.docs_includes import DocsIncludes
from mapdiff.cpp.conditions import ALWAYS, Ways
from mapdiff.impact.graph import IncludeGraph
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
        return ALWAYS

    def location(self, file: str, header: str) -> Location | None:
        in_repository = self._all.folder.repository_path(*self._shown(file))
        return self._all.locations.get((self._revision, file, header)) or Location(
            self.path(file), None, bool(in_repository)
        )

    def _shown(self, file: str) -> tuple[Age, str]:
        revision, entity = self._all.entity(self._revision, file)
        return revision, self._all.folder.site.projects.shown_path(revision, entity)

    def is_reported(self, file: str) -> bool:
        return True

    def includers(self, file: str) -> Collection[str]:
        return self._edited(self._all.includers(file), file, forward=False)

    def files(self) -> Collection[str]:
        return [
            file for file in dict.fromkeys([*self._all.files, *self._all.only_in[self._revision]]) if self.has(file)
        ]

    def path(self, file: str) -> str:
        _, entity = self._all.entity(self._revision, file)
        if entity.is_external or not entity.name:
            return f"<{entity.name}>" if entity.name else ""
        revision, shown = self._shown(file)
        return self._all.folder.repository_path(revision, shown) or shown

    def ref(self, file: str) -> Ref:
        return self._all.folder.words.ref(*self._all.entities[file])

    def is_exact(self) -> bool:
        return self._all.exact

    def has_evidence(self) -> bool:
        return self._all.folder.docs.shows_includes
