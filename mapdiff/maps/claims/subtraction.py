"""The dependencies that one revision has and the other lacks. Absence needs proof: see `DependencyList.unlisted`."""

from collections import Counter
from collections.abc import Iterator

from mapdiff.age import AGES, NEW, OLD, Age
from mapdiff.maps.claims.claim import CHANGES, RELATIONS, Belief, Claim, Dependency, DependencyList, Entity, Key
from mapdiff.maps.claims.counterparts import Counterparts
from mapdiff.maps.claims.projects import DrawnProjects

Lists = tuple[DependencyList, DependencyList]


def _appearance(dependency: Dependency) -> str | tuple[int, int]:
    """How it reads in the source, as near as the map shows.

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
    def __init__(self, projects: DrawnProjects, counterparts: Counterparts) -> None:
        self._projects, self._counterparts = projects, counterparts
        self.claims: list[Claim] = []
        self.compared: set[tuple[Age, Key, str]] = set()
        """The revision, key and relation of each list that both revisions have a map of."""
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

    def _subtract(self, ends: tuple[Entity, Entity], relation: str) -> None:
        old, new = self._projects.maps
        if ends[OLD].key != ends[NEW].key or ends[OLD].is_external or not new.is_unchanged(ends[NEW], relation):
            after = new.dependencies(ends[NEW], relation)
            if not after or not (before := old.dependencies(ends[OLD], relation)):
                return
            self.claims += self._changed(ends, relation, (before, after))
            self.claims += self._new_access(ends, (before, after)) if relation == "inherits" else ()
        self.compared.update((revision, end.key, relation) for revision, end in zip(AGES, ends, strict=True))

    def _by_target(self, lists: Lists) -> list[dict[tuple[Key, str], Dependency]]:
        """By the target's new key and, where both revisions show them, its template arguments."""
        shown = all(each.arguments is not None for side in lists for each in side.listed)

        def key(revision: Age, each: Dependency) -> tuple[Key, str]:
            arguments = each.arguments if shown and each.arguments else ""
            if not revision and arguments:
                arguments = self._counterparts.respelled(arguments)
            return self._counterparts.new_key(revision, each.target.key), arguments

        return [{key(revision, each): each for each in side.listed} for revision, side in zip(AGES, lists, strict=True)]

    def _changed(self, ends: tuple[Entity, Entity], relation: str, lists: Lists) -> Iterator[Claim]:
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
                    yield Claim(CHANGES[revision], relation, ends[revision], each.target, proved, each, file)

    def _is_absent(self, revision: Age, dependency: Dependency) -> bool:
        """Whether the other revision provably lacks the target, and so any dependency on it."""
        return self._projects.in_other(revision, dependency.target).belief is Belief.NO

    def _new_access(self, ends: tuple[Entity, Entity], lists: Lists) -> Iterator[Claim]:
        before, after = self._by_target(lists)
        for key, new in after.items():
            if (old := before.get(key)) and old.access and new.access and old.access != new.access:
                claim = Claim("altered", "inherits", ends[NEW], new.target, True, new, lists[NEW].file)
                yield claim._replace(aspect="access", before=ends[OLD], values=(old.access, new.access))
