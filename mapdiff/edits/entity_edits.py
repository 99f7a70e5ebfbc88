"""The edits to entities themselves: new, deleted, renamed, or with another signature or description."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from mapdiff.age import AGES, NEW, OLD, Age
from mapdiff.edits.counterparts import Counterparts
from mapdiff.edits.model import CHANGES, Edit, Rename
from mapdiff.edits.subtract import own_dependencies
from mapdiff.project.model import Belief, Entity, Key, Twins
from mapdiff.project.project import Projects

_RELATIONS = {"file": "includes", "class": "inherits", "function": "calls"}


def _edit(projects: Projects, revision: Age, entity: Entity, *, proved: bool) -> Edit:
    page = projects.sides[revision].page_path(entity) or ""
    return Edit(CHANGES[revision], _RELATIONS.get(entity.noun, "links"), None, entity, proved, file=page)


def _class_key(projects: Projects, revision: Age, function: Entity) -> Key | None:
    project = projects.sides[revision]
    owner = project.details(function).owner
    return owner.key if owner else next((each for each in project.scopes(function)[:1] if each.kind == "class"), None)


def new_and_deleted(projects: Projects, counterparts: Counterparts) -> Iterator[Edit]:
    """A class's methods come and go with it."""
    for revision in AGES:
        beliefs = {each: counterparts.belief(revision, each) for each in counterparts.alone(revision)}
        absent = {each.key: each for each, belief in beliefs.items() if belief < Belief.UNKNOWN}
        methods = defaultdict(list)
        for function in (each for each in beliefs if each.noun == "function"):
            if (owner := _class_key(projects, revision, function)) in absent:
                methods[owner].append((revision, function.key))
                absent.pop(function.key, None)
        for key, entity in absent.items():
            own = own_dependencies(projects, revision, entity)
            edit = _edit(projects, revision, entity, proved=beliefs[entity] is Belief.NO)._replace(own=own)
            only_members = own and all(relation == "uses" for relation, _ in own)
            yield edit._replace(relation="uses" if only_members else edit.relation, parts=tuple(methods[key]))


def _is_same_signature(counterparts: Counterparts, old: str, new: str) -> bool:
    """A type that was renamed, or went to another namespace, has a line of its own."""
    from mapdiff.cpp.signatures import differs_in_words, names_other_scopes

    moved = (name for name in names_other_scopes(old, new) if not counterparts.is_respelled(name))
    return not differs_in_words(counterparts.respelled(old), new) and not any(moved)


def _with_other_spelling(projects: Projects, counterparts: Counterparts) -> Iterator[Twins]:
    """The functions whose key is as it was, and whose signature is not. A key from XML leaves out scopes."""
    for key, new in counterparts.changed[NEW].items():
        old = counterparts.changed[OLD].get(key) if new.noun == "function" and not new.link else None
        if old and projects.old.details(old).signature != projects.new.details(new).signature:
            yield old, new


def alteration(projects: Projects, old: Entity, new: Entity, *, proved: bool) -> Edit:
    return _edit(projects, NEW, new, proved=proved)._replace(change="altered", before=old)


def renamed_and_new_signatures(
    projects: Projects, counterparts: Counterparts, renames: Sequence[Rename]
) -> Iterator[Edit]:
    """A function whose signature changed only in the name of a renamed class is folded under that rename."""
    renamed = {each.new.key: each for each in renames}
    methods: dict[Key | None, list[tuple[Age, Key]]] = defaultdict(list)
    for old, new in [*counterparts.pairs, *_with_other_spelling(projects, counterparts)]:
        if new.noun != "function" or new.key in renamed or old.is_external or new.is_external:
            continue
        before, after = (side.details(each).signature for side, each in zip(projects.sides, (old, new), strict=True))
        known, owner = bool(before and after), _class_key(projects, NEW, new)
        same = _is_same_signature(counterparts, before, after) if known else owner in renamed
        if same or (new.link and old.key.name == new.key.name):
            methods[owner] += (OLD, old.key), (NEW, new.key)
        else:
            yield alteration(projects, old, new, proved=known)._replace(aspect="signature", values=(before, after))
    for key, (old, new, proved, uses) in renamed.items():
        yield alteration(projects, old, new, proved=proved)._replace(
            aspect="renamed", parts=tuple(methods[key]), uses=uses
        )


def new_descriptions(projects: Projects, counterparts: Counterparts) -> Iterator[Edit]:
    for entity in counterparts.changed[NEW].values():
        if entity.noun != "group" and (after := projects.new.description(entity)) is not None:
            twin = counterparts.of(NEW, entity)
            if twin and (before := projects.old.description(twin)) not in (None, after):
                if counterparts.respelled(before or "") == after:
                    continue
                edit = alteration(projects, twin, entity, proved=True)
                yield edit._replace(aspect="description", values=(before or "", after))
