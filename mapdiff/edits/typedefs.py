"""Finds the renamed typedefs, which Doxygen's graphs do not show, though every signature that has one changes."""

import re
from collections import defaultdict
from collections.abc import Iterator

from mapdiff.age import AGES, NEW, Age
from mapdiff.edits.counterparts import Counterparts
from mapdiff.edits.model import Edit
from mapdiff.edits.places import Place
from mapdiff.project.model import Entity, Key


def _without(name: str, text: str) -> str:
    return "".join(re.sub(rf"\b{name}\b", "\0", text).split())


def _alone(counterparts: Counterparts, revision: Age) -> Iterator[Place]:
    """Those whose name the other revision does not define."""
    here, there = (counterparts.places[each].in_changed_files for each in (revision, revision.other))
    for name, places in here.items():
        own = places[0].definition
        is_typedef = own.kind == "typedef" or (own.kind == "class" and own.at > own.start + len(own.head))
        if is_typedef and len(places) == 1 and name not in there:
            yield places[0]


def _uses(counterparts: Counterparts, revision: Age, name: str) -> set[str]:
    """The heads of the functions and classes that have the name, without it."""
    places = (each for found in counterparts.places[revision].in_changed_files.values() for each in found)
    heads = (each.definition.head for each in places if name in each.definition.head and each.definition.name != name)
    return {_without(name, head if revision is NEW else counterparts.respelled(head)) for head in heads}


def _entity(place: Place) -> Entity:
    name = "::".join((*place.definition.scope, place.definition.name))
    return Entity(Key("class", name), "class", name)


def renamed_typedefs(counterparts: Counterparts) -> Iterator[Edit]:
    """Both stand for the same type, and some declaration has the one where it had the other."""
    alike: dict[str, tuple[list[Place], list[Place]]] = defaultdict(lambda: ([], []))
    for revision in AGES:
        for place in _alone(counterparts, revision):
            text = _without(place.definition.name, place.definition.body or place.definition.head)
            alike[text][revision].append(place)
    for olds, news in alike.values():
        if not olds or not news:
            continue
        uses = [_uses(counterparts, NEW, each.definition.name) for each in news]
        for old in olds:
            before = _uses(counterparts, NEW.other, old.definition.name)
            fitting = [new for new, after in zip(news, uses, strict=True) if before & after]
            if len(fitting) == 1:
                edit = Edit("altered", "uses", None, _entity(fitting[0]), True, aspect="renamed", before=_entity(old))
                yield edit._replace(place=(fitting[0].file, fitting[0].definition.line))
