"""The claims that an entity's own maps and boxes make. Absence needs proof: see `DependencyList.unlisted`."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import product

from mapdiff.age import AGES, NEW, OLD, Age
from mapdiff.diff.model import CHANGES
from mapdiff.grouping import collect
from mapdiff.maps.claims.claim import RELATIONS, Belief, Claim, Dependency, DependencyList, Entity, Key, Twins
from mapdiff.maps.claims.counterparts import Counterparts
from mapdiff.maps.claims.projects import DrawnProjects
from mapdiff.maps.match.attributes import AlteredPart, changed_keyword
from mapdiff.maps.match.map_pair import Side

_RENAME_ROUNDS = 3
"""A rename gives its neighbours one more neighbour in common, which may show that they were renamed too."""


def _appearances(dependency: Dependency) -> Sequence[object]:
    """How it reads in the source, as near as the map shows, and then how it may: a box varies by a pixel."""
    if dependency.target.noun == "function":
        return [dependency.target.key.name]
    if dependency.spelling or not dependency.size:
        return [dependency.spelling]
    return list(product(*((each, each - 1, each + 1) for each in dependency.size)))


class OwnMapsReader:
    def __init__(self, projects: DrawnProjects, counterparts: Counterparts) -> None:
        self._projects, self.counterparts = projects, counterparts
        self.compared: set[tuple[Age, Key, str]] = set()
        """The revision, key and relation of each list of dependencies that both revisions have a map of."""

    def claims(self, alterations: Sequence[Sequence[AlteredPart]]) -> list[Claim]:
        """Gives all claims. Renamed things are joined in `counterparts` first, since that changes what is compared."""
        counterparts, claims, renames = self.counterparts, self._dependencies(), dict[Key, int]()
        for _ in range(_RENAME_ROUNDS):
            if not all(map(counterparts.alone, AGES)) or not (found := counterparts.renames(claims)):
                break
            # A renamed class takes its methods along, so they must not be paired by their neighbours first.
            for twins in counterparts.join([pair for pair in found if pair[NEW].noun != "function"] or found):
                renames[twins[NEW].key] = found[twins]
            counterparts.join_functions()
            claims = self._dependencies()
        claims += (*self._new_or_deleted(OLD), *self._new_or_deleted(NEW), *self._with_new_keys(renames))
        of_boxes: dict[object, Claim] = {}
        for pair, altered in zip(self._projects.compared.pairs, alterations, strict=True):
            for each in self._of_boxes(pair.sides, altered) if pair.graph.dialect != "plain" else ():
                of_boxes.setdefault((each.target.key, each.aspect), each)
        return [*claims, *of_boxes.values()]

    def _dependencies(self) -> list[Claim]:
        """Subtracts the lists of each changed entity that is neither new nor deleted."""
        counterparts, sources = self.counterparts, dict[Key, Twins]()
        for age in NEW, OLD:
            for entity in counterparts.changed[age].values():
                twin = counterparts.of(age, entity)
                if not twin and self._projects.in_other(age, entity).belief is Belief.UNKNOWN:
                    twin = entity._replace(link=None, is_external=True)  # Its link may lead to something else there.
                if twin:
                    sources.setdefault(counterparts.new_key(age, entity.key), (twin, entity) if age else (entity, twin))
        self.compared.clear()
        lists = ((ends, relation) for ends in sources.values() for relation in RELATIONS.get(ends[NEW].noun, ()))
        return [claim for ends, relation in lists for claim in self._subtract(ends, relation)]

    def _shares_its_maps(self, age: Age, entity: Entity) -> bool:
        """Whether another function has the same page and anchor. Their one map then shows only one of them."""
        link = entity.link
        page = self._projects.sites.sides[age].pages.page(link) if link and link.anchor else None
        return bool(link and page and link.anchor in page.repeated)

    def _subtract(self, ends: Twins, relation: str) -> Iterator[Claim]:
        old, new = self._projects.maps
        if any(map(self._shares_its_maps, AGES, ends)):
            return
        if ends[OLD].key != ends[NEW].key or ends[OLD].is_external or not new.is_unchanged(ends[NEW], relation):
            after = new.dependencies(ends[NEW], relation)
            if not after or not (before := old.dependencies(ends[OLD], relation)):
                return
            yield from self._differences(ends, relation, (before, after))
        self.compared.update((age, ends[age].key, relation) for age in AGES)

    def _differences(self, ends: Twins, relation: str, lists: Sequence[DependencyList]) -> Iterator[Claim]:
        shows_arguments = all(each.arguments is not None for side in lists for each in side.listed)

        def identity(age: Age, each: Dependency) -> tuple[Key, str]:
            arguments = (shows_arguments and each.arguments) or ""
            return self.counterparts.new_key(age, each.target.key), self.counterparts.new_text(age, arguments)

        targets = [{identity(age, each): each for each in lists[age].listed} for age in AGES]
        for age in AGES:
            here, there = targets[age], targets[age.other]
            unmatched = Counter(_appearances(each)[0] for key, each in there.items() if key not in here)
            for key, each in here.items():
                other = there.get(key)
                opposite = other.belief if other else lists[age.other].unlisted
                if age is NEW and other and each.access and other.access not in ("", each.access):
                    claim = Claim("altered", relation, ends[NEW], each.target, True, each, lists[NEW].file)
                    yield claim._replace(aspect="access", before=ends[OLD], values=(other.access, each.access))
                if each.belief <= Belief.UNKNOWN or opposite >= Belief.UNKNOWN:
                    continue
                # What reads the same in both revisions is no edit, even if Doxygen now takes it for something else.
                if not other and (same := next((it for it in _appearances(each) if it and unmatched[it]), None)):
                    unmatched[same] -= 1
                else:  # A revision that lacks the target lacks any dependency on it.
                    is_absent = opposite is Belief.NO or self._projects.in_other(age, each.target).belief is Belief.NO
                    proved = each.belief is Belief.YES and is_absent
                    yield Claim(CHANGES[age], relation, ends[age], each.target, proved, each, lists[age].file)

    def _claim_about(self, age: Age, entity: Entity) -> Claim:
        relation, page = RELATIONS.get(entity.noun, ("links",))[0], self._projects.page_path(age, entity)
        return Claim(CHANGES[age], relation, None, entity, proved=False, file=page or "")

    def _alteration(self, old: Entity, new: Entity) -> Claim:
        return self._claim_about(NEW, new)._replace(change="altered", before=old)

    def _class_of(self, age: Age, function: Entity) -> Key | None:
        scope = self._projects.scope(age, function) if function.noun == "function" else None
        return scope if scope and scope.kind == "class" else None

    def _new_or_deleted(self, age: Age) -> Iterator[Claim]:
        """The entities that only this revision has. None is proved, as a first comment brings the first maps too."""
        alone = self.counterparts.alone(age)
        absent = {each.key: each for each in alone if self._projects.in_other(age, each).belief < Belief.UNKNOWN}
        methods = collect((self._class_of(age, each), (age, each.key)) for each in alone)
        for key, entity in absent.items():
            if self._class_of(age, entity) not in absent:
                own = self._projects.maps[age].all_dependencies(entity)
                claim = self._claim_about(age, entity)._replace(own=own, parts=tuple(methods.get(key, ())))
                yield claim._replace(relation="uses") if {relation for relation, _ in own} == {"uses"} else claim

    def _with_new_keys(self, renames: Mapping[Key, int]) -> Iterator[Claim]:
        """New signatures, and renames with the number of their uses. A renamed class has its methods under it."""
        olds, news = self.counterparts.twins[NEW], self.counterparts.changed[NEW]
        methods: dict[Key | None, list[tuple[Age, Key]]] = defaultdict(list)
        for key, old in olds.items():
            new = news[key]
            if new.noun != "function" or key in renames or old.is_external or new.is_external:
                continue
            owner = self._class_of(NEW, new)
            if owner in renames or (new.link and old.key.name == key.name):
                methods[owner] += (OLD, old.key), (NEW, key)
            else:
                yield self._alteration(old, new)._replace(aspect="signature")
        for key, uses in renames.items():
            claim = self._alteration(olds[key], news[key])
            yield claim._replace(aspect="renamed", parts=tuple(methods[key]), uses=uses)

    def _of_boxes(self, sides: Sequence[Side], altered: Sequence[AlteredPart]) -> Iterator[Claim]:
        """The edits that boxes show: a tooltip is the brief description, and a class's link has its keyword."""
        for (node,), _, differences, _ in (each for each in altered if each.real and len(each.nodes) == 1):
            old, new = map(self._projects.of_box, sides, (sides[NEW].partner[node], node))
            # Two boxes that the matcher took for one say nothing about either's description.
            is_one = self.counterparts.new_key(OLD, old.key) == new.key or new.is_unidentified
            for attribute, before, after in differences if is_one else ():
                claim = self._alteration(old, new)._replace(proved=True)
                if attribute == "title":
                    yield claim._replace(aspect="description", values=(before or "", after or ""))
                elif new.noun == "class" and (keywords := changed_keyword(before, after)):
                    yield claim._replace(aspect="other", values=keywords)
