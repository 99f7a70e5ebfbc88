"""The includes that one docs folder's maps show, in the form that the `impact` stage asks for.

Only the new revision is read. The old one is that less the edits, so that nothing which was set aside gets into the
difference between the two.
"""

import functools
from collections.abc import Collection, Iterator

from mapdiff.age import NEW, OLD, Age
from mapdiff.assemble.worded_docs import WordedDocs
from mapdiff.cpp.conditions import ALWAYS, Ways
from mapdiff.cpp.suffixes import is_compiled
from mapdiff.diff.model import CHANGES
from mapdiff.doxygen.kinds import INCLUDE, INCLUDED_BY
from mapdiff.grouping import collect
from mapdiff.impact.graph import ChangedInclude, IncludeGraph
from mapdiff.maps.claims.claim import Belief, Claim, Entity
from mapdiff.report.basics import Location, Ref


class MapIncludes:
    """What the maps and the edits say. A file goes by its key in the new revision, as a string."""

    def __init__(self, folder: WordedDocs, *, with_unnamed: bool) -> None:
        """An unnamed header may be one that the files reach already, so it has no reach. But it may break a rule."""
        self.folder, self._with_unnamed, self._counterparts = folder, with_unnamed, folder.site.counterparts
        self._projects, self._maps = folder.site.projects, folder.site.projects.maps[NEW]
        self._sides = [side for pair in self._projects.code_maps if pair.graph.kind is INCLUDE for side in pair.sides]
        self.entities: dict[str, tuple[Age, Entity]] = {}
        """Each with the revision that it is of, which is the new one if that has it."""
        self.only_in: list[set[str]] = [set(), set()]
        """For each revision, the files that the other lacks."""
        self.exact = True
        self.includes = functools.cache(self._includes)
        self._not_in_source: set[tuple[str, str]] = set()
        """New includes that only the docs have. The code breaks no rule by them."""
        self.changed = [each for at, edit in enumerate(folder.site.edits) for each in self._changed(at, edit)]

    def _key(self, age: Age, entity: Entity) -> str:
        """Names a file, and records it in `entities`."""
        key = " ".join(self._counterparts.new_key(age, entity.key))
        if age is NEW or key not in self.entities:
            self.entities[key] = self.as_in(NEW, age, entity)
        return key

    def as_in(self, wanted: Age, age: Age, entity: Entity) -> tuple[Age, Entity]:
        """An entity as the wanted revision has it or, if that lacks it, as it is."""
        twin = self._counterparts.of(age, entity) if age != wanted and not entity.is_external else None
        return (wanted, twin) if twin else (age, entity)

    def _counts(self, file: Entity, header: Entity) -> bool:
        """Whether to follow an include. Doxygen shows a wrapper of a system header as including itself."""
        return header.key != file.key and bool(header.name or header.link or self._with_unnamed)

    def _changed(self, at: int, edit: Claim) -> Iterator[ChangedInclude]:
        age, folder, told = edit.age, self.folder, self.folder.worded[at].change
        if edit.relation != "includes" or edit.change == "altered":
            return
        if edit.source and age is NEW and told.in_source == "absent":
            self._not_in_source.add((self._key(NEW, edit.source), self._key(NEW, edit.target)))
            return
        if not edit.source:
            self.only_in[age].add(self._key(age, edit.target))
        for header in (each.target for each in edit.dependencies if self._counts(edit.subject, each.target)):
            ends = self._key(age, edit.subject), self._key(age, header)
            location = told.location if edit.source else folder.place_of_claim(edit, header)[0]
            self.exact &= edit.proved
            yield ChangedInclude(CHANGES[age], *ends, folder.causes.get(at), location, at in folder.positions)

    def _includes(self, key: str) -> Collection[str]:
        """What a file includes, by the new revision's maps."""
        age, file = self.entities[key]
        found = self._read(key, file) if age is NEW and not file.is_external else ()
        return dict.fromkeys(each for each in found if (key, each) not in self._not_in_source)

    def _read(self, key: str, file: Entity) -> Iterator[str]:
        if not (found := self._maps.dependencies(file, "includes")):
            self.exact = False
            yield from () if self._projects.revisions.whole else self._in_any_map.get(key, ())
            return
        self.exact &= found.unlisted is Belief.NO and all(abs(each.belief) == Belief.YES for each in found.listed)
        listed = [each for each in found.listed if self._counts(file, each.target)]
        yield from (self._key(NEW, each.target) for each in listed if each.belief > Belief.UNKNOWN)
        # An edge that the new map leaves open is still there if the old map shows it and no edit removed it.
        open_ends = {" ".join(each.target.key) for each in listed if each.belief is Belief.UNKNOWN}
        if open_ends and (twin := self._counterparts.of(NEW, file)):
            old = (self._key(OLD, each.target) for _, each in self._projects.maps[OLD].all_dependencies(twin))
            yield from filter(open_ends.__contains__, old)

    @functools.cached_property
    def _in_any_map(self) -> dict[str, list[str]]:
        """A patch lacks the unchanged files' own maps. Without their includes, reach would come out too high."""
        found: list[tuple[str, str]] = []
        for side, graph, ancestry in ((side, side.graph, side.ancestry) for side in self._sides):
            keys = [self._key(side.age, self._projects.of_box(side, node)) for node in range(len(graph.nodes))]
            edges = graph.edges or [(parent, at) for at, parent in enumerate(ancestry.parent) if ancestry.proved(at)]
            found += ((keys[a], keys[b]) for a, b in edges if a != b and (graph.links[b] or graph.labels[b]))
        return collect(dict.fromkeys(found))

    @functools.cached_property
    def files(self) -> Collection[str]:
        """The subjects of the changed maps, as reading all others would cost more than comparing does."""
        sides = (side for side in self._sides if side.age is NEW and side.graph.rooted)
        return dict.fromkeys(self._key(NEW, self._projects.of_box(side, 0)) for side in sides)

    @functools.cached_property
    def _includers_in_changed_maps(self) -> dict[str, list[str]]:
        return collect((header, key) for key in self.files for header in self.includes(key))

    def includers(self, key: str) -> Collection[str]:
        """What includes a file, by the changed maps and its included-by map. Without that one, some may be missing."""
        (age, file), gaps = self.entities[key], self._projects.compared.gaps
        if age is OLD:
            return ()
        known = self._includers_in_changed_maps.get(key, [])
        if not file.is_external and (drawn := self._maps.includers(file)) is not None:
            keys = (self._key(NEW, each) for each in drawn)
            return dict.fromkeys([*known, *(each for each in keys if key in self.includes(each))])
        # A file has no such map if nothing includes it, but also if too much does.
        would_have_map = self._projects.revisions.whole and INCLUDED_BY in gaps.drawn[NEW] and not file.is_external
        self.exact &= would_have_map and not known and (is_compiled(file.name) or not gaps.caps[NEW])
        return known


class MapGraph(IncludeGraph):
    """The includes of one revision."""

    def __init__(self, includes: MapIncludes, age: Age) -> None:
        self._all, self._folder, self._age = includes, includes.folder, age
        self._own = {(each.source, each.target): each for each in includes.changed if each.change == CHANGES[age]}
        self._lacking = {(each.source, each.target) for each in includes.changed if each.change != CHANGES[age]}
        self._own_includes, self._own_includers = collect(self._own), collect((b, a) for a, b in self._own)

    def has(self, file: str) -> bool:
        return not self._all.entities[file][1].is_external and file not in self._all.only_in[self._age.other]

    def includes(self, file: str) -> Collection[str]:
        found = (*self._all.includes(file), *self._own_includes.get(file, ()))
        return dict.fromkeys(each for each in found if (file, each) not in self._lacking)

    def includers(self, file: str) -> Collection[str]:
        found = (*self._all.includers(file), *self._own_includers.get(file, ()))
        return dict.fromkeys(each for each in found if (each, file) not in self._lacking)

    def files(self) -> Collection[str]:
        return list(filter(self.has, dict.fromkeys([*self._all.files, *self._all.only_in[self._age]])))

    def _place(self, file: str) -> Location:
        age, entity = self._all.as_in(self._age, *self._all.entities[file])
        if entity.is_external or not entity.name:
            return Location(f"<{entity.name}>" if entity.name else "", None)
        return self._folder.locate(age, self._folder.site.projects.shown_path(age, entity))

    def location(self, file: str, header: str) -> Location | None:
        changed = self._own.get((file, header))
        return (changed and changed.location) or self._place(file)

    def path(self, file: str) -> str:
        return self._place(file).path

    def ref(self, file: str) -> Ref:
        return self._folder.words.ref(*self._all.entities[file])

    def ways(self, file: str, header: str) -> Ways:
        return ALWAYS

    def is_reported(self, file: str) -> bool:
        return True

    def is_exact(self) -> bool:
        return self._all.exact
