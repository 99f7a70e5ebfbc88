"""The claims that an entity's own maps and boxes make. Renames come first, since they change what is compared."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence

from mapdiff.age import AGES, NEW, OLD, Age
from mapdiff.doxygen import names
from mapdiff.maps.claims.claim import CHANGES, RELATIONS, Belief, Claim, Entity, Key
from mapdiff.maps.claims.counterparts import Counterparts
from mapdiff.maps.claims.projects import DrawnProjects
from mapdiff.maps.claims.renamed import Rename, find_renames
from mapdiff.maps.claims.subtraction import Subtraction
from mapdiff.maps.match.attributes import AlteredPart
from mapdiff.maps.match.map_pair import MapPair

_RENAME_ROUNDS = 3
"""A rename gives its neighbours one more neighbour in common, which may show that they were renamed too."""


def find_claims(
    projects: DrawnProjects, counterparts: Counterparts, alterations: Sequence[Sequence[AlteredPart]]
) -> tuple[list[Claim], Collection[tuple[Age, Key, str]]]:
    """The claims, and the lists of dependencies that were compared. Renamed things are joined in `counterparts`."""
    subtraction, renames = Subtraction(projects, counterparts), list[Rename]()
    for _ in range(_RENAME_ROUNDS):
        if not all(map(counterparts.alone, AGES)):
            break
        if not (found := find_renames(projects, counterparts, subtraction.claims)):
            break
        # A renamed class takes its methods along, so they must not be paired by their neighbours first.
        found = [each for each in found if each.new.noun != "function"] or found
        renames += [each for each in found if counterparts.join(each.old, each.new)]
        counterparts.join_functions()
        subtraction = Subtraction(projects, counterparts)
    claims = [
        *subtraction.claims,
        *(each for age in AGES for each in _new_or_deleted(projects, counterparts, age)),
        *_renamed_and_new_signatures(projects, counterparts, renames),
        *_from_boxes(projects, counterparts, alterations),
    ]
    return claims, subtraction.compared


def _about(projects: DrawnProjects, age: Age, entity: Entity, *, proved: bool) -> Claim:
    relation = RELATIONS.get(entity.noun, ("links",))[0]
    return Claim(CHANGES[age], relation, None, entity, proved, file=projects.page_path(age, entity) or "")


def _alteration(projects: DrawnProjects, old: Entity, new: Entity, *, proved: bool) -> Claim:
    return _about(projects, NEW, new, proved=proved)._replace(change="altered", before=old)


def _class_key(projects: DrawnProjects, age: Age, function: Entity) -> Key | None:
    return next((each for each in projects.scopes(age, function)[:1] if each.kind == "class"), None)


def _new_or_deleted(projects: DrawnProjects, counterparts: Counterparts, age: Age) -> Iterator[Claim]:
    """The entities that only this revision has. None is proved, as a first comment brings the first maps too."""
    alone = counterparts.alone(age)
    absent = {each.key: each for each in alone if projects.in_other(age, each).belief < Belief.UNKNOWN}
    methods = defaultdict(list)
    for function in (each for each in alone if each.noun == "function"):
        if (owner := _class_key(projects, age, function)) in absent:
            methods[owner].append((age, function.key))
            absent.pop(function.key, None)
    for key, entity in absent.items():
        own = projects.own_dependencies(age, entity)
        claim = _about(projects, age, entity, proved=False)._replace(own=own, parts=tuple(methods[key]))
        only_members = own and all(relation == "uses" for relation, _ in own)
        yield claim._replace(relation="uses") if only_members else claim


def _renamed_and_new_signatures(
    projects: DrawnProjects, counterparts: Counterparts, renames: Sequence[Rename]
) -> Iterator[Claim]:
    """The methods of a renamed class are folded under that rename."""
    renamed = {each.new.key: each for each in renames}
    methods: dict[Key | None, list[tuple[Age, Key]]] = defaultdict(list)
    for old, new in counterparts.pairs:
        if new.noun != "function" or new.key in renamed or old.is_external or new.is_external:
            continue
        owner = _class_key(projects, NEW, new)
        if owner in renamed or (new.link and old.key.name == new.key.name):
            methods[owner] += (OLD, old.key), (NEW, new.key)
        else:
            yield _alteration(projects, old, new, proved=False)._replace(aspect="signature")
    for key, (old, new, uses) in renamed.items():
        claim = _alteration(projects, old, new, proved=False)
        yield claim._replace(aspect="renamed", parts=tuple(methods[key]), uses=uses)


def _keyword(href: str | None) -> str:
    stem = names.doxygen_link(href or "").stem
    return next((word for word in ("class", "struct", "union") if stem.startswith(word)), "")


def _of_altered_box(projects: DrawnProjects, pair: MapPair, altered: AlteredPart) -> Iterator[Claim]:
    """The edits that a box shows: its tooltip is the brief description, and a class's link has its keyword."""
    if not (pair.old and pair.new and altered.real and len(altered.nodes) == 1) or pair.graph.dialect == "plain":
        return
    (node,) = altered.nodes
    old, new = projects.of_box(pair.old, pair.new.partner[node]), projects.of_box(pair.new, node)
    for attribute, before, after in altered.differences:
        claim = _alteration(projects, old, new, proved=True)
        if attribute == "title":
            yield claim._replace(aspect="description", values=(before or "", after or ""))
        elif new.noun == "class" and len({_keyword(before), _keyword(after)} - {""}) == 2:
            yield claim._replace(aspect="other", values=(_keyword(before), _keyword(after)))


def _from_boxes(
    projects: DrawnProjects, counterparts: Counterparts, alterations: Sequence[Sequence[AlteredPart]]
) -> list[Claim]:
    found: dict[object, Claim] = {}
    for pair, altered in zip(projects.compared.pairs, alterations, strict=True):
        for claim in (claim for each in altered for claim in _of_altered_box(projects, pair, each)):
            # Two boxes that the matcher took for one say nothing about either's description.
            is_one = claim.before and counterparts.new_key(OLD, claim.before.key) == claim.target.key
            if is_one or claim.target.is_unidentified:
                found.setdefault((claim.target.key, claim.aspect), claim)
    return list(found.values())
