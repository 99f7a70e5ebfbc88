"""One docs folder's includes, in the form that the `impact` stage asks for.

Only the new revision is read. The old one is that less the edits, so that nothing which was set aside gets into the
difference between the two.
"""

import functools
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping

from mapdiff.age import NEW, OLD, Age
from mapdiff.assemble.docs_locations import DocsLocator
from mapdiff.assemble.selection import WordedEdits
from mapdiff.doxygen.kinds import INCLUDE, INCLUDED_BY
from mapdiff.edits.model import Edit
from mapdiff.edits.subtract import own_dependencies
from mapdiff.impact.graph import ChangedInclude
from mapdiff.project.conditions import ALWAYS, Ways
from mapdiff.project.model import Belief, Dependency, Entity
from mapdiff.project.names import is_source_file
from mapdiff.report.basics import Change, Location, Ref


def _dependencies(edit: Edit) -> list[Dependency]:
    if edit.relation != "includes":
        return []
    return [edit.dependency] if edit.dependency else [each for _, each in edit.own]


class DocsIncludes:
    def __init__(self, folder: WordedEdits, *, with_unnamed: bool) -> None:
        """An unnamed header may be one that the files reach already, so it has no reach. But it may break a rule."""
        assert folder.site and isinstance(folder.locator, DocsLocator)
        self._with_unnamed = with_unnamed
        self.folder, self._site, self.locator = folder, folder.site, folder.locator
        self.shown_path = folder.site.projects.shown_path
        self._project = folder.site.projects.new
        self.entities: dict[str, tuple[Age, Entity]] = {}
        """By new key, with the revision that each is of."""
        self.only_in: list[set[str]] = [set(), set()]
        """For each revision, the files that the other lacks."""
        self.changed: list[ChangedInclude] = []
        self.exact = True
        self._is_whole = folder.site.projects.compared.sites.inventory.revisions.whole
        self._read: dict[str, dict[str, Dependency | None]] = {}
        self._dependencies: dict[tuple[Age, str, str], Dependency] = {}
        self._only_conditions_changed: set[tuple[str, str]] = set()
        for at, edit in enumerate(folder.site.edits):
            self._take(edit, folder.causes.get(at), is_reported=at in folder.positions)
        self.edited: dict[tuple[Change, bool, str], dict[str, None]] = defaultdict(dict)
        """The other ends of the changed includes: by change, whether they lead from the file, and the file."""
        for each in (each for each in self.changed if (each.source, each.target) not in self._only_conditions_changed):
            self.edited[each.change, True, each.source][each.target] = None
            self.edited[each.change, False, each.target][each.source] = None

    def _key(self, revision: Age, entity: Entity) -> str:
        key = " ".join(self._site.counterparts.new_key(revision, entity.key))
        if revision or key not in self.entities:
            twin = None if revision or entity.is_external else self._site.counterparts.of(OLD, entity)
            self.entities[key] = (NEW, twin) if twin else (revision, entity)
        return key

    def _counts(self, file: Entity, dependency: Dependency) -> bool:
        """Only the code proves that a file includes itself. Doxygen shows a wrapper of a system header so too."""
        target = dependency.target
        return (target.key != file.key or bool(dependency.line)) and bool(
            target.name or target.link or self._with_unnamed
        )

    def _take(self, edit: Edit, cause: int | None, *, is_reported: bool) -> None:
        revision = edit.revision
        if edit.relation == "includes" and edit.change != "altered" and not edit.source:
            self.only_in[revision].add(self._key(revision, edit.target))
        for dependency in (each for each in _dependencies(edit) if self._counts(edit.subject, each)):
            ends = self._key(revision, edit.subject), self._key(revision, dependency.target)
            self._dependencies[revision, *ends] = dependency
            if edit.change == "altered":
                self._only_conditions_changed.add(ends)
                self._dependencies[OLD, *ends] = self._as_before(edit, ends[1]) or dependency
            change = ("removed" if dependency.conditional else "added") if edit.change == "altered" else edit.change
            location = self.locator.locate(edit, dependency)
            self.changed.append(ChangedInclude(change, *ends, cause, location, is_reported))
            self.exact &= edit.proved

    def _as_before(self, edit: Edit, target: str) -> Dependency | None:
        old = own_dependencies(self._site.projects, OLD, edit.before) if edit.before else ()
        return next((each for _, each in old if self._key(OLD, each.target) == target), None)

    def dependency(self, revision: Age, file: str, header: str) -> Dependency | None:
        """None for an include of which only a map's edge is known."""
        return self._dependencies.get((revision, file, header)) or self.includes(file).get(header)

    def includes(self, key: str) -> Mapping[str, Dependency | None]:
        """As the new revision's evidence has them."""
        if key not in self._read:
            revision, file = self.entities.get(key, (OLD, None))
            is_own = file and revision and not file.is_external
            self._read[key] = dict(self._read_includes(file)) if file and is_own else {}
        return self._read[key]

    def _read_includes(self, file: Entity) -> Iterator[tuple[str, Dependency | None]]:
        found = self._project.dependencies(file, "includes")
        is_whole = bool(found and not found.partial)
        self.exact &= bool(found and is_whole and found.is_certain)
        if not is_whole and not self._is_whole:
            yield from self._in_any_map.get(self._key(NEW, file), {}).items()
        listed = [each for each in found.listed if self._counts(file, each)] if found else []
        yield from ((self._key(NEW, each.target), each) for each in listed if each.belief > Belief.UNKNOWN)
        # An edge that the new map leaves open is still there if the old map shows it and no edit removed it.
        if open_ends := {" ".join(each.target.key) for each in listed if each.belief is Belief.UNKNOWN}:
            twin = self._site.counterparts.of(NEW, file)
            old = own_dependencies(self._site.projects, OLD, twin) if twin else ()
            yield from ((key, each) for _, each in old if (key := self._key(OLD, each.target)) in open_ends)

    @functools.cached_property
    def _in_any_map(self) -> dict[str, dict[str, None]]:
        """A patch lacks the unchanged files' own maps. Without their includes, reach would come out too high."""
        projects, found = self._site.projects, defaultdict[str, dict[str, None]](dict)
        for pair in (pair for pair in projects.compared.pairs if pair.graph.kind is INCLUDE):
            for side in pair.sides:
                keys = [
                    self._key(side.revision, projects.of_box(pair, side, node)) for node in range(len(side.graph.nodes))
                ]
                guessed = [
                    (parent, node) for node, parent in enumerate(side.ancestry.parent) if side.ancestry.proved(node)
                ]
                for source, target in side.graph.edges or guessed:
                    if source != target and (side.graph.links[target] or side.graph.labels[target]):
                        found[keys[source]][keys[target]] = None
        return found

    def _reversed(self, files: Iterable[Entity]) -> dict[str, list[str]]:
        found = defaultdict(list)
        for key in dict.fromkeys(self._key(NEW, file) for file in files):
            for target in self.includes(key):
                found[target].append(key)
        return found

    @functools.cached_property
    def files(self) -> list[str]:
        files = (file for evidence in self._project.evidence for file in evidence.files())
        return list(dict.fromkeys(self._key(NEW, file) for file in files))

    @functools.cached_property
    def _includers_among_changed(self) -> dict[str, list[str]]:
        return self._reversed(self._site.projects.maps[NEW].files())

    @functools.cached_property
    def _includers_among_all(self) -> dict[str, list[str]]:
        has_all = any(
            next(iter(each.files()), None)
            for each in self._project.evidence
            if each is not self._site.projects.maps[NEW]
        )
        self.exact &= has_all and self._is_whole
        return self._reversed(self.entities[key][1] for key in self.files)

    def includers(self, key: str) -> Collection[str]:
        """By the file's included-by map. Only where that cannot tell are all files read."""
        revision, file = self.entities.get(key, (OLD, None))
        if not file or not revision:
            return ()
        gaps, known = self._site.projects.compared.gaps, self._includers_among_changed.get(key, [])
        if (candidates := None if file.is_external else self._site.projects.maps[NEW].includers(file)) is not None:
            return dict.fromkeys(
                [
                    *known,
                    *(each for each in (self._key(NEW, each) for each in candidates) if key in self.includes(each)),
                ]
            )
        # A file has no such map if nothing includes it, but also if too much does.
        nothing_does = not known and (is_source_file(file.name) or not gaps.caps[NEW])
        if INCLUDED_BY in gaps.drawn[NEW] and nothing_does and not file.is_external and self._is_whole:
            return ()
        return self._includers_among_all.get(key, ())

    def entity(self, revision: Age, key: str) -> tuple[Age, Entity]:
        """As this revision has it or, if it does not, as the other does."""
        own, entity = self.entities[key]
        twin = self._site.counterparts.of(own, entity) if own != revision and not entity.is_external else None
        return (revision, twin) if twin else (own, entity)


class DocsGraph:
    """One revision of those includes, as an IncludeGraph."""

    def __init__(self, includes: DocsIncludes, revision: Age) -> None:
        self._all, self._revision = includes, revision
        self._own: Change = "added" if revision else "removed"
        self._other: Change = "removed" if revision else "added"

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
        in_repository = self._all.locator.repository_path(*self._all.entity(self._revision, file))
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
        return self._all.locator.repository_path(revision, entity) or self._all.shown_path(revision, entity)

    def ref(self, file: str) -> Ref:
        return self._all.folder.words.ref(*self._all.entities[file])

    def is_exact(self) -> bool:
        return self._all.exact

    def has_evidence(self) -> bool:
        return self._all.folder.projects.shows("includes")
