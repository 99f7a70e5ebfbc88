"""The dependencies that one revision has and the other lacks. Absence needs proof: see `Dependencies.unlisted`."""

from collections import Counter
from collections.abc import Iterator, Sequence

from mapdiff.age import AGES, NEW, OLD, Age
from mapdiff.edits.counterparts import Counterparts
from mapdiff.edits.model import CHANGES, Edit
from mapdiff.project.model import RELATIONS, Belief, Dependencies, Dependency, Entity, Key
from mapdiff.project.project import Projects

Lists = tuple[Dependencies, Dependencies]
_UNCHANGED = Dependencies((), ""), Dependencies((), "")
"""Stands for two lists that are known to be complete and equal without reading them."""


def _appearance(dependency: Dependency) -> str | tuple[int, int]:
    """How it reads in the source, as near as the evidence shows.

    What reads the same in both revisions is no edit, even if Doxygen now takes it for something else.
    """
    target = dependency.target
    if target.noun == "function":
        return target.key.name
    return dependency.spelling or dependency.size or ""


def _take(appearances: Counter[str | tuple[int, int]], appearance: str | tuple[int, int]) -> bool:
    """Takes one that is like this. One label's box varies by a pixel."""
    alike = (
        [appearance]
        if isinstance(appearance, str)
        else [(appearance[0] + x, appearance[1] + y) for x in (0, -1, 1) for y in (0, -1, 1)]
    )
    found = next((each for each in alike if each and appearances[each] > 0), None)
    if found:
        appearances[found] -= 1
    return bool(found)


class Subtraction:
    def __init__(self, projects: Projects, counterparts: Counterparts) -> None:
        self._projects, self._counterparts = projects, counterparts
        self.edits: list[Edit] = []
        self.compared: set[tuple[Age, Key, str]] = set()
        """The revision, key and relation of each list that some evidence has in both revisions."""
        for ends in self._sources():
            for relation in RELATIONS.get(ends[NEW].noun, ()):
                self._subtract(ends, relation)

    def _sources(self) -> Iterator[tuple[Entity, Entity]]:
        """Each changed entity that is neither new nor deleted, as the old and the new revision have it."""
        done = set()
        for revision in NEW, OLD:
            for entity in self._counterparts.changed[revision].values():
                twin = self._counterparts.of(revision, entity)
                if not twin and self._projects.in_other(revision, entity).belief is Belief.UNKNOWN:
                    twin = entity._replace(link=None, is_external=True)  # Its link may lead to something else there.
                if twin and (key := self._counterparts.new_key(revision, entity.key)) not in done:
                    done.add(key)
                    yield (twin, entity) if revision else (entity, twin)

    def _lists(self, ends: tuple[Entity, Entity], relation: str) -> Iterator[Lists]:
        """By each kind of evidence that both revisions have, best first."""
        for old, new in zip(*(side.evidence for side in self._projects.sides), strict=True):
            if ends[OLD].key == ends[NEW].key and not ends[OLD].is_external and new.is_unchanged(ends[NEW], relation):
                yield _UNCHANGED
            elif (after := new.dependencies(ends[NEW], relation)) and (before := old.dependencies(ends[OLD], relation)):
                yield before, after

    def _subtract(self, ends: tuple[Entity, Entity], relation: str) -> None:
        best = None
        candidates = self._lists(ends, relation)
        for lists in candidates:
            certain = lists[OLD].is_certain and lists[NEW].is_certain
            best = lists if certain or not best else best
            if certain:
                break
        if not best:
            return
        self.compared.update((revision, end.key, relation) for revision, end in zip(AGES, ends, strict=True))
        self.edits += self._changed(ends, relation, best)
        if relation == "includes":
            self.edits += self._newly_conditional(ends, best)
        elif relation == "inherits":
            # The list of bases may come from the hierarchy, and only a graph shows their access.
            self.edits += (edit for lists in (best, *candidates) for edit in self._new_access(ends, lists))

    def _by_target(self, lists: Lists) -> list[dict[tuple[Key, str], Dependency]]:
        """By the target's new key and, where both revisions show them, its template arguments."""
        shown = all(each.arguments is not None for side in lists for each in side.listed)

        def key(revision: Age, each: Dependency) -> tuple[Key, str]:
            arguments = each.arguments if shown and each.arguments else ""
            if not revision and arguments:
                arguments = self._counterparts.respelled(arguments)
            return self._counterparts.new_key(revision, each.target.key), arguments

        return [{key(revision, each): each for each in side.listed} for revision, side in zip(AGES, lists, strict=True)]

    def _changed(self, ends: tuple[Entity, Entity], relation: str, lists: Lists) -> Iterator[Edit]:
        targets = self._by_target(lists)
        for revision in AGES:
            here, there = targets[revision], targets[revision.other]
            appearances = Counter(_appearance(each) for key, each in there.items() if key not in here)
            for key, each in here.items():
                opposite = there[key].belief if key in there else lists[revision.other].unlisted
                if each.belief <= Belief.UNKNOWN or opposite >= Belief.UNKNOWN:
                    continue
                reads_the_same = key not in there and _take(appearances, _appearance(each))
                if not reads_the_same:
                    proved = each.belief is Belief.YES and (opposite is Belief.NO or self._is_absent(revision, each))
                    file = lists[revision].file
                    yield Edit(CHANGES[revision], relation, ends[revision], each.target, proved, each, file)

    def _is_absent(self, revision: Age, dependency: Dependency) -> bool:
        """Whether the other revision provably lacks the target, and so any dependency on it."""
        return self._projects.in_other(revision, dependency.target).belief is Belief.NO

    def _on_both_sides(self, lists: Lists) -> Sequence[tuple[Dependency, Dependency]]:
        old, new = self._by_target(lists)
        return [(old[key], each) for key, each in new.items() if key in old]

    def _newly_conditional(self, ends: tuple[Entity, Entity], lists: Lists) -> Iterator[Edit]:
        """An include that every build took and now only some do, or the other way round."""
        for old, new in self._on_both_sides(lists):
            if old.conditional != new.conditional:
                yield Edit(
                    "altered",
                    "includes",
                    ends[NEW],
                    new.target,
                    True,
                    new,
                    lists[NEW].file,
                    aspect="other",
                    before=ends[OLD],
                )

    def _new_access(self, ends: tuple[Entity, Entity], lists: Lists) -> Iterator[Edit]:
        for old, new in self._on_both_sides(lists):
            if old.access and new.access and old.access != new.access:
                edit = Edit("altered", "inherits", ends[NEW], new.target, True, new, lists[NEW].file)
                yield edit._replace(aspect="access", before=ends[OLD], values=(old.access, new.access))


def is_false_loop(projects: Projects, source: Entity, target: Entity) -> bool:
    """Whether it is a call to itself that Doxygen 1.18.0 invents. Static functions of two files count as one here."""
    is_loop = source.noun == "function" and source.key.name == target.key.name
    return is_loop and any(evidence.invents_recursion() for evidence in projects.new.evidence)


def own_dependencies(projects: Projects, revision: Age, entity: Entity) -> tuple[tuple[str, Dependency], ...]:
    """All that an entity is known to depend on."""
    found = {}
    for relation in RELATIONS.get(entity.noun, ()):
        known = projects.sides[revision].dependencies(entity, relation)
        for each in known.listed if known else ():
            if each.belief > Belief.UNKNOWN and not is_false_loop(projects, entity, each.target):
                found[relation, each.target.key, each.arguments] = relation, each
    return tuple(found.values())
