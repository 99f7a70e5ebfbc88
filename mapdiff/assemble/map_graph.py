"""The includes that one docs folder's maps show in both revisions, between files that are named by strings.

Only the new revision is read. The old one is that less the edits, so that nothing which was set aside gets into the
difference between the two.
"""

import functools
from collections import defaultdict
from collections.abc import Collection, Iterator

from mapdiff.age import NEW, OLD, Age
from mapdiff.assemble.worded_docs import WordedDocs
from mapdiff.cpp.conditions import ALWAYS, Ways
from mapdiff.cpp.suffixes import is_compiled
from mapdiff.doxygen.kinds import INCLUDE, INCLUDED_BY
from mapdiff.impact.graph import ChangedInclude, IncludeGraph
from mapdiff.maps.claims.claim import CHANGES, Belief, Claim, Dependency, Entity, Key
from mapdiff.report.basics import Change, Location, Ref


def _as_text(key: Key) -> str:
    return " ".join(key)


class MapIncludes:
    def __init__(self, folder: WordedDocs, *, with_unnamed: bool) -> None:
        """An unnamed header may be one that the files reach already, so it has no reach. But it may break a rule."""
        self._with_unnamed = with_unnamed
        self.folder, self._site = folder, folder.site
        self._projects, self._maps = folder.site.projects, folder.site.projects.maps[NEW]
        self.entities: dict[str, tuple[Age, Entity]] = {}
        """By new key, with the revision that each is of."""
        self.only_in: list[set[str]] = [set(), set()]
        """For each revision, the files that the other lacks."""
        self.changed: list[ChangedInclude] = []
        self.exact = True
        self._is_whole = folder.site.projects.revisions.whole
        self._read: dict[str, dict[str, None]] = {}
        self.locations: dict[tuple[Age, str, str], Location | None] = {}
        """Of the changed includes."""
        self._not_in_source: set[tuple[str, str]] = set()
        """New includes that only the docs have. The code breaks no rule by them."""
        for at, edit in enumerate(folder.site.edits):
            if edit.relation == "includes" and edit.change != "altered":
                self._take(at, edit)
        self.edited: dict[tuple[Change, bool, str], dict[str, None]] = defaultdict(dict)
        """The other ends of the changed includes: by change, whether they lead from the file, and the file."""
        for each in self.changed:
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
        """Doxygen shows a wrapper of a system header as including itself."""
        target = dependency.target
        return target.key != file.key and bool(target.name or target.link or self._with_unnamed)

    def _take(self, at: int, edit: Claim) -> None:
        revision, folder = edit.revision, self.folder
        if edit.source and edit.change == "added" and folder.worded[at].change.in_source == "absent":
            self._not_in_source.add((self._key(NEW, edit.source), self._key(NEW, edit.target)))
            return
        if edit.is_new_or_deleted:
            self.only_in[revision].add(self._key(revision, edit.target))
        for dependency in (each for each in edit.dependencies if self._counts(edit.subject, each)):
            ends = self._key(revision, edit.subject), self._key(revision, dependency.target)
            location = folder.worded[at].change.location
            if not edit.source:  # The line is about a whole file.
                location, _ = folder.place_of_claim(edit, dependency.target)
            self.locations[revision, *ends] = location
            cause, is_reported = folder.causes.get(at), at in folder.positions
            self.changed.append(ChangedInclude(CHANGES[revision], *ends, cause, location, is_reported))
            self.exact &= edit.proved

    def includes(self, key: str) -> Collection[str]:
        """As the new revision's maps have them."""
        if key not in self._read:
            file = self._new_file(key)
            found = self._read_includes(file) if file and not file.is_external else ()
            self._read[key] = dict.fromkeys(each for each in found if (key, each) not in self._not_in_source)
        return self._read[key]

    def _read_includes(self, file: Entity) -> Iterator[str]:
        found = self._maps.dependencies(file, "includes")
        self.exact &= bool(found and found.is_certain)
        if not found and not self._is_whole:
            yield from self._in_any_map.get(self._key(NEW, file), {})
        listed = [each for each in found.listed if self._counts(file, each)] if found else []
        yield from (self._key(NEW, each.target) for each in listed if each.belief > Belief.UNKNOWN)
        # An edge that the new map leaves open is still there if the old map shows it and no edit removed it.
        if open_ends := {_as_text(each.target.key) for each in listed if each.belief is Belief.UNKNOWN}:
            twin = self._site.counterparts.of(NEW, file)
            old = self._projects.own_dependencies(OLD, twin) if twin else ()
            yield from (key for _, each in old if (key := self._key(OLD, each.target)) in open_ends)

    @functools.cached_property
    def _in_any_map(self) -> dict[str, dict[str, None]]:
        """A patch lacks the unchanged files' own maps. Without their includes, reach would come out too high."""
        projects, found = self._site.projects, defaultdict[str, dict[str, None]](dict)
        for pair in (pair for pair in projects.compared.pairs if pair.graph.kind is INCLUDE):
            for side in pair.sides:
                keys = [self._key(side.revision, projects.of_box(side, node)) for node in range(len(side.graph.nodes))]
                guessed = [
                    (parent, node) for node, parent in enumerate(side.ancestry.parent) if side.ancestry.proved(node)
                ]
                for source, target in side.graph.edges or guessed:
                    if source != target and (side.graph.links[target] or side.graph.labels[target]):
                        found[keys[source]][keys[target]] = None
        return found

    @functools.cached_property
    def files(self) -> list[str]:
        """Only those of the changed maps."""
        return list(dict.fromkeys(self._key(NEW, file) for file in self._maps.files()))

    @functools.cached_property
    def _includers_in_changed_maps(self) -> dict[str, list[str]]:
        found = defaultdict(list)
        for key in self.files:
            for target in self.includes(key):
                found[target].append(key)
        return found

    def includers(self, key: str) -> Collection[str]:
        """By the changed maps, and by the file's included-by map. Without that one, some may be missing."""
        if not (file := self._new_file(key)):
            return ()
        known = self._includers_in_changed_maps.get(key, [])
        if not file.is_external and (drawn := self._maps.includers(file)) is not None:
            keys = (self._key(NEW, each) for each in drawn)
            return dict.fromkeys([*known, *(each for each in keys if key in self.includes(each))])
        # A file has no such map if nothing includes it, but also if too much does.
        gaps = self._projects.compared.gaps
        would_have_map = self._is_whole and INCLUDED_BY in gaps.drawn[NEW] and not file.is_external
        self.exact &= would_have_map and not known and (is_compiled(file.name) or not gaps.caps[NEW])
        return known

    def entity(self, revision: Age, key: str) -> tuple[Age, Entity]:
        """As this revision has it or, if it does not, as the other does."""
        own, entity = self.entities[key]
        twin = self._site.counterparts.of(own, entity) if own != revision and not entity.is_external else None
        return (revision, twin) if twin else (own, entity)


class MapGraph(IncludeGraph):
    """One revision of them, in the form that the `impact` stage asks for."""

    def __init__(self, includes: MapIncludes, revision: Age) -> None:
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
