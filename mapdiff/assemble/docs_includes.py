"""One docs folder's includes in both revisions, between files that are named by strings.

Only the new revision is read. The old one is that less the edits, so that nothing which was set aside gets into the
difference between the two.
"""

import functools
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping

from mapdiff.age import NEW, OLD, Age
from mapdiff.assemble.docs import WordedDocs
from mapdiff.doxygen.kinds import INCLUDE, INCLUDED_BY
from mapdiff.edits.model import Edit
from mapdiff.edits.subtract import own_dependencies
from mapdiff.impact.graph import ChangedInclude
from mapdiff.project.model import Belief, Dependency, Entity, Key
from mapdiff.project.suffixes import is_compiled
from mapdiff.report.basics import Change


def _as_text(key: Key) -> str:
    return " ".join(key)


class DocsIncludes:
    def __init__(self, folder: WordedDocs, *, with_unnamed: bool) -> None:
        """An unnamed header may be one that the files reach already, so it has no reach. But it may break a rule."""
        self._with_unnamed = with_unnamed
        self.folder, self._site = folder, folder.site
        self._project, self._maps = folder.site.projects.new, folder.site.projects.docs.maps[NEW]
        self._listings = folder.site.projects.docs.listings[NEW]
        self.entities: dict[str, tuple[Age, Entity]] = {}
        """By new key, with the revision that each is of."""
        self.only_in: list[set[str]] = [set(), set()]
        """For each revision, the files that the other lacks."""
        self.changed: list[ChangedInclude] = []
        self.exact = True
        self._is_whole = folder.site.projects.revisions.whole
        self._read: dict[str, dict[str, Dependency | None]] = {}
        self._dependencies: dict[tuple[Age, str, str], Dependency] = {}
        self._not_in_source: set[tuple[str, str]] = set()
        """New includes that only the docs have. The code breaks no rule by them."""
        self._only_conditions_changed: set[tuple[str, str]] = set()
        for at, edit in enumerate(folder.site.edits):
            if edit.relation == "includes":
                self._take(edit, folder.causes.get(at), is_reported=at in folder.positions)
        self.edited: dict[tuple[Change, bool, str], dict[str, None]] = defaultdict(dict)
        """The other ends of the changed includes: by change, whether they lead from the file, and the file."""
        for each in (each for each in self.changed if (each.source, each.target) not in self._only_conditions_changed):
            self.edited[each.change, True, each.source][each.target] = None
            self.edited[each.change, False, each.target][each.source] = None

    def _key(self, revision: Age, entity: Entity) -> str:
        """Names a file by its key in the new revision, and records it in `entities`."""
        key = _as_text(self._site.counterparts.new_key(revision, entity.key))
        if revision is NEW:
            self.entities[key] = NEW, entity
        elif key not in self.entities:
            twin = None if entity.is_external else self._site.counterparts.of(OLD, entity)
            self.entities[key] = (NEW, twin) if twin else (OLD, entity)
        return key

    def _new_file(self, key: str) -> Entity | None:
        revision, file = self.entities.get(key, (OLD, None))
        return file if revision is NEW else None

    def _counts(self, file: Entity, dependency: Dependency) -> bool:
        """Only the code proves that a file includes itself. Doxygen shows a wrapper of a system header so too."""
        target = dependency.target
        return (target.key != file.key or bool(dependency.line)) and bool(
            target.name or target.link or self._with_unnamed
        )

    def _take(self, edit: Edit, cause: int | None, *, is_reported: bool) -> None:
        revision = edit.revision
        if edit.source and edit.change == "added" and self.folder.locator.in_source(edit) == "absent":
            self._not_in_source.add((self._key(NEW, edit.source), self._key(NEW, edit.target)))
            return
        if edit.is_new_or_deleted:
            self.only_in[revision].add(self._key(revision, edit.target))
        for dependency in (each for each in edit.dependencies if self._counts(edit.subject, each)):
            ends = self._key(revision, edit.subject), self._key(revision, dependency.target)
            self._dependencies[revision, *ends] = dependency
            if edit.change == "altered":
                self._only_conditions_changed.add(ends)
                self._dependencies[OLD, *ends] = self._as_before(edit, ends[1]) or dependency
            change = ("removed" if dependency.conditional else "added") if edit.change == "altered" else edit.change
            location = self.folder.locator.locate(edit, dependency)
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
            file = self._new_file(key)
            found = self._read_includes(file) if file and not file.is_external else ()
            self._read[key] = {header: each for header, each in found if (key, header) not in self._not_in_source}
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
        if open_ends := {_as_text(each.target.key) for each in listed if each.belief is Belief.UNKNOWN}:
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
        return list(dict.fromkeys(self._key(NEW, file) for file in self._project.files()))

    @functools.cached_property
    def _includers_without_listings(self) -> dict[str, list[str]]:
        """Among the files in changed maps."""
        listings = self._listings
        return self._reversed(file for file in self._maps.files() if not listings or not listings.has_listing(file))

    def _known_includers(self, key: str, file: Entity) -> list[str]:
        listed = (self._key(NEW, each) for each in (self._listings.may_include(file) if self._listings else ()))
        return [
            *self._includers_without_listings.get(key, ()),
            *(each for each in listed if key in self.includes(each)),
        ]

    @functools.cached_property
    def _includers_among_all(self) -> dict[str, list[str]]:
        has_all = any(next(iter(each.files()), None) for each in self._project.evidence if each is not self._maps)
        self.exact &= has_all and self._is_whole
        return self._reversed(self.entities[key][1] for key in self.files)

    def includers(self, key: str) -> Collection[str]:
        """By the listings and the file's included-by map. Only where they cannot tell are all files read."""
        if not (file := self._new_file(key)):
            return ()
        if file.is_external:
            return self._includers_among_all.get(key, ())
        known = self._known_includers(key, file)
        if (drawn := self._maps.includers(file)) is not None:
            keys = (self._key(NEW, each) for each in drawn)
            return dict.fromkeys([*known, *(each for each in keys if key in self.includes(each))])
        # A file has no such map if nothing includes it, but also if too much does.
        gaps = self._site.projects.compared.gaps
        would_have_map = self._is_whole and INCLUDED_BY in gaps.drawn[NEW]
        if would_have_map and not known and (is_compiled(file.name) or not gaps.caps[NEW]):
            return ()
        return self._includers_among_all.get(key, ())

    def entity(self, revision: Age, key: str) -> tuple[Age, Entity]:
        """As this revision has it or, if it does not, as the other does."""
        own, entity = self.entities[key]
        twin = self._site.counterparts.of(own, entity) if own != revision and not entity.is_external else None
        return (revision, twin) if twin else (own, entity)
