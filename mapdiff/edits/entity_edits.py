"""The edits to entities themselves: new, deleted, renamed, or with another signature or description."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence

from mapdiff.doxygen import names
from mapdiff.doxygen.evidence.functions import signature_hash
from mapdiff.edits.counterparts import Counterparts
from mapdiff.edits.model import Edit, Rename
from mapdiff.edits.subtract import own_dependencies
from mapdiff.maps.match.alterations import Altered
from mapdiff.maps.match.pair import CHANGES, MapPair
from mapdiff.project.model import Belief, Entity
from mapdiff.project.project import Projects

_RELATIONS = {"file": "includes", "class": "inherits", "function": "calls"}


def _edit(projects: Projects, revision: int, entity: Entity, *, proved: bool) -> Edit:
    site, link = projects.sides[revision].entities.site, entity.link
    file = (site.pages.path_of(link) or site.pages.path_of(link, "_source")) if link else None
    return Edit(CHANGES[revision], _RELATIONS.get(entity.noun, "links"), None, entity, proved, file=file or "")


def _class_key(projects: Projects, revision: int, function: Entity) -> str:
    project = projects.sides[revision]
    owner = project.details(function).owner
    return owner.key if owner else f"class {function.link and project.entities.site.page_of(function.link).key}"


def new_and_deleted(projects: Projects, counterparts: Counterparts) -> Iterator[Edit]:
    """A class's methods come and go with it."""
    for revision in 0, 1:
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


def _essence(signature: str) -> str:
    """Without the words that change nothing for a caller, and which a clean-up adds to every function at once."""
    words = r"\b(?:virtual|override|final|inline|explicit|[A-Z0-9_]+_(?:EXPORT|API))\b|=\s*default|(?<=\()void(?=\))"
    return "".join(re.sub(words, "", signature).split())


def _altered(projects: Projects, old: Entity, new: Entity, *, proved: bool) -> Edit:
    return _edit(projects, 1, new, proved=proved)._replace(change="altered", before=old)


def renamed_and_new_signatures(
    projects: Projects, counterparts: Counterparts, renames: Sequence[Rename]
) -> Iterator[Edit]:
    """A function whose signature changed only in the name of a renamed class is folded under that rename."""
    renamed = {each.new.key: each for each in renames if counterparts.new_key(0, each.old.key) == each.new.key}
    methods: dict[str, list[tuple[int, str]]] = defaultdict(list)
    for old, new in counterparts.pairs:
        if new.noun != "function" or new.key in renamed or not old.link or not new.link:
            continue
        before, after = (side.details(each).signature for side, each in zip(projects.sides, (old, new), strict=True))
        known, owner = bool(before and after), _class_key(projects, 1, new)
        same = _essence(counterparts.respelled(before)) == _essence(after) if known else owner in renamed
        if same or signature_hash(old.link) == signature_hash(new.link):
            methods[owner] += (0, old.key), (1, new.key)
        else:
            yield _altered(projects, old, new, proved=known)._replace(aspect="signature", values=(before, after))
    for key, (old, new, proved, uses) in renamed.items():
        yield _altered(projects, old, new, proved=proved)._replace(
            aspect="renamed", parts=tuple(methods[key]), uses=uses
        )


def _keyword(href: str | None) -> str:
    stem = names.doxygen_link(href or "").stem
    return next((word for word in ("class", "struct", "union") if stem.startswith(word)), "")


def _altered_in_map(projects: Projects, pair: MapPair, altered: Altered) -> Iterator[Edit]:
    """A box's tooltip is the brief description, and a class's link starts with its keyword."""
    if not (pair.old and pair.new and altered.real and len(altered.nodes) == 1):
        return
    (node,) = altered.nodes
    old, new = projects.of_box(pair, pair.old, pair.new.partner[node]), projects.of_box(pair, pair.new, node)
    for attribute, before, after in altered.differences:
        edit = _altered(projects, old, new, proved=True)
        if attribute == "title":
            yield edit._replace(aspect="description", values=(before or "", after or ""))
        elif new.noun == "class" and len({_keyword(before), _keyword(after)} - {""}) == 2:
            yield edit._replace(aspect="other", values=(_keyword(before), _keyword(after)))


def new_descriptions(
    projects: Projects, counterparts: Counterparts, alterations: Sequence[Sequence[Altered]]
) -> list[Edit]:
    found: dict[tuple[str, object], Edit] = {}
    for entity in counterparts.changed[1].values():
        if entity.noun != "group" and (after := projects.sides[1].description(entity)) is not None:
            twin = counterparts.of(1, entity)
            if twin and (before := projects.sides[0].description(twin)) not in (None, after):
                edit = _altered(projects, twin, entity, proved=True)
                found[entity.key, "description"] = edit._replace(aspect="description", values=(before or "", after))
    for pair, altered in zip(projects.compared.pairs, alterations, strict=True):
        if pair.graph.dialect != "plain":
            for edit in (edit for each in altered for edit in _altered_in_map(projects, pair, each)):
                # Two boxes that the matcher took for one say nothing about either's description.
                if edit.before and (
                    edit.target.is_unidentified or counterparts.new_key(0, edit.before.key) == edit.target.key
                ):
                    found.setdefault((edit.target.key, edit.aspect), edit)
    return list(found.values())
