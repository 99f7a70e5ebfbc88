"""Evidence from Doxygen's XML, which has every file, class and function, and no limit on nodes."""

import functools
import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from mapdiff.age import AGES, Age
from mapdiff.doxygen.build.aliases import unmarked
from mapdiff.doxygen.evidence.declarations import Declarations, Name, Overload, owner_id, parameter_list, result_type
from mapdiff.doxygen.evidence.entities import Entities
from mapdiff.doxygen.evidence.xml_entities import XmlEntities
from mapdiff.doxygen.pair import SitePair
from mapdiff.doxygen.parse.xml import CLASS_KINDS, Compound, Function, Span
from mapdiff.doxygen.xml import XmlPair
from mapdiff.project.evidence import Evidence
from mapdiff.project.model import Belief, Dependencies, Dependency, Details, Entity, Key, external
from mapdiff.project.names import template_arguments, unscoped
from mapdiff.report.basics import Noun


class Wanted(NamedTuple):
    """What to look for in either revision's XML, to find an entity there."""

    noun: Noun
    name: Name
    """For a file or a class, the scope is empty."""


def xml_evidence(sites: SitePair, xml: XmlPair, docs: Sequence[Entities]) -> list[list[Evidence]]:
    """For each revision, from the XML that came with the docs."""
    declarations, wanted = Declarations(xml), dict[Key, Wanted]()
    entities = [XmlEntities(side, xml, declarations, docs[side] if sites.has_docs else None, {}) for side in AGES]
    return [[Xml(side, xml, declarations, entities[side], wanted)] for side in AGES]


def _without_enclosing_templates(name: str) -> str:
    """`Inner< int >` of `Outer< T >::Inner< int >`."""
    depth = start = 0
    for bracket in re.finditer(r"<|>(::)?", name):
        depth += 1 if bracket[0] == "<" else -1
        start = bracket.end() if bracket[1] and not depth else start
    return name[start:]


def _without_lines(function: Function) -> Function:
    return function._replace(declared=Span(function.declared.file), body=function.body and Span(function.body.file))


class Xml(Evidence):
    covers_all = True

    def __init__(
        self, side: Age, xml: XmlPair, declarations: Declarations, entities: XmlEntities, wanted: dict[Key, Wanted]
    ) -> None:
        """`wanted` is by key, and shared with the other revision."""
        self._side, self._xml, self._declarations, self._entities = side, xml, declarations, entities
        self._wanted, self._has_docs = wanted, entities.has_docs
        self._entries = xml.entries[side]
        self._named = functools.cache(self._look_up)

    def _look_up(self, wanted: Wanted) -> dict[Key, tuple[Entity, Compound | Overload | None]]:
        """All of that name, by key."""
        found: list[tuple[Entity, Compound | Overload | None]] = []
        if wanted.noun == "file":
            found += ((self._entities.of_file(each), each) for each in self._entities.files_named(wanted.name[1]))
        elif wanted.noun == "function":
            overloads = self._declarations.overloads(self._side, wanted.name)
            found += ((self._entities.of_function(each), each) for each in overloads)
            if overloads and (together := self._entities.of_all_like(overloads[0])):
                found.append((together, None))
        elif entry := self._declarations.classes[self._side].get(wanted.name[1]):
            found.append((self._entities.of_class(entry), self._xml.compound(self._side, entry.id)))
        self._wanted.update((entity.key, wanted) for entity, _ in found)
        return {entity.key: (entity, declared) for entity, declared in found}

    def _own(self, entity: Entity) -> tuple[Entity | None, Compound | Overload | None]:
        wanted = self._wanted.get(entity.key)
        return self._named(wanted).get(entity.key, (None, None)) if wanted else (None, None)

    def _class(self, compound_id: str) -> Entity | None:
        entry = self._entries.get(compound_id)
        name = self._declarations.scope(entry) if entry and entry.kind in CLASS_KINDS else ""
        if not entry or name not in self._declarations.classes[self._side]:
            return None
        entity = self._entities.of_class(entry)
        self._wanted[entity.key] = Wanted("class", ("", name))
        return entity

    def _file(self, compound_id: str) -> Entity | None:
        compound = self._xml.compound(self._side, compound_id) if compound_id in self._entries else None
        return self._noted_file(self._entities.of_file(compound), compound.name) if compound else None

    def _file_at(self, shown: str) -> Entity:
        return self._noted_file(self._entities.of_location(shown), shown)

    def _noted_file(self, entity: Entity, shown: str) -> Entity:
        self._wanted[entity.key] = Wanted("file", ("", shown.rpartition("/")[2]))
        return entity

    def _functions(self, name: Name) -> list[tuple[Entity, Overload]]:
        found = self._named(Wanted("function", name)).values()
        return [(entity, each) for entity, each in found if isinstance(each, Overload)]

    def knows(self, relation: str) -> bool:
        return relation in ("includes", "inherits", "uses") or (relation == "calls" and self._xml.has_references)

    def changed(self) -> Iterator[Entity]:
        function_names: dict[Name, None] = {}
        for compound_id in self._xml.differing:
            old, new = (self._xml.compound(side, compound_id) for side in AGES)
            compound = (old, new)[self._side]
            is_file = compound and compound.kind == "file"
            if compound and (entity := self._file(compound_id) if is_file else self._class(compound_id)):
                yield entity
            function_names.update(dict.fromkeys(self._changed_names(old, new)))
        for name in function_names:
            if not self._declarations.is_set_aside(name):
                yield from (entity for entity, _ in self._functions(name))

    def _changed_names(self, *compounds: Compound | None) -> Iterator[Name]:
        functions = [dict.fromkeys(map(_without_lines, each.functions if each else ())) for each in compounds]
        for side, by_id in zip(AGES, self._declarations.names, strict=True):
            yield from (
                by_id[each.id] for each in functions[side] if each not in functions[side.other] and each.id in by_id
            )

    def find(self, entity: Entity) -> Entity | None:
        return self._own(entity)[0]

    def absence(self, entity: Entity) -> Belief:
        return Belief.NO

    def files(self) -> Iterator[Entity]:
        return filter(None, (self._file(each.id) for each in self._entries.values() if each.kind == "file"))

    def path(self, file: Entity) -> str | None:
        declared = self._own(file)[1]
        return declared.declared.file or None if isinstance(declared, Compound) and file.noun == "file" else None

    def scopes(self, function: Entity) -> list[Key]:
        """Beside docs, the pages tell. No two uses of a macro are one function with a new signature."""
        declared = None if self._has_docs else self._own(function)[1]
        if not isinstance(declared, Overload):
            return []
        if declared.is_macro:
            return [function.key]
        if function.key.file:
            return [Key("file", function.key.file)]
        if declared.name[0]:
            return [Key("class", declared.name[0])]
        # Its key gains its file once another file has a function of that name.
        return [Key("class", "::"), *(each.key for each in self._function_details(declared).files[:1])]

    def description(self, entity: Entity) -> str | None:
        declared = None if self._has_docs else self._own(entity)[1]
        if isinstance(declared, Overload):
            return next((each.brief for _, each in declared.mentions if each.brief), "")
        return declared.brief if declared else None

    def details(self, entity: Entity) -> Details | None:
        declared = self._own(entity)[1]
        if isinstance(declared, Overload):
            return self._function_details(declared)
        if not declared or not declared.declared.file:
            return None
        own_name = unscoped(declared.name)
        members = (each.name for part in (declared.variables, declared.typedefs, declared.functions) for each in part)
        return Details(
            (self._file_at(declared.declared.file),),
            declared.declared.first,
            members=frozenset(each for each in members if each.removeprefix("~") != own_name and "@" not in each),
            last_line=declared.declared.last,
        )

    def _declaration(self, overload: Overload) -> Function:
        return overload.declaration

    def _function_details(self, overload: Overload) -> Details:
        entry, declaration = overload.mentions[0][0], self._declaration(overload)
        place = overload.definition.body or declaration.declared
        shown = dict.fromkeys([place.file, *(each.declared.file for _, each in overload.mentions)])
        if self._has_docs:  # There, any change to these words makes another anchor.
            signature = f"{declaration.result} {declaration.name}{declaration.arguments}"
        else:
            signature = f"{result_type(declaration)} {declaration.name}{parameter_list(declaration)}"
        return Details(
            tuple(map(self._file_at, filter(None, shown))),
            place.first,
            self._class(entry.id),
            unmarked(signature.strip()),
            unmarked(parameter_list(declaration)) if overload.is_macro or self._is_overloaded(overload.name) else "",
            last_line=place.last,
        )

    def _is_overloaded(self, name: Name) -> bool:
        return any(len({each.types for each in self._declarations.overloads(side, name)}) > 1 for side in AGES)

    def dependencies(self, source: Entity, relation: str) -> Dependencies | None:
        declared = self._own(source)[1]
        if not declared or not self.knows(relation):
            return None
        if isinstance(declared, Overload):
            if not (body := declared.definition.body):
                return None  # It may be defined in a file that Doxygen was not given.
            listed, compound, place = self._calls(declared), declared.mentions[0][0].id, body
        else:
            read = {"includes": self._includes, "inherits": self._bases, "uses": self._members}[relation]
            listed, compound, place = read(declared), declared.id, declared.declared
        unique = {(each.target.key, each.arguments): each for each in listed}
        return Dependencies(list(unique.values()), self._learned_from(compound, place))

    def _learned_from(self, compound_id: str, place: Span) -> str:
        return self._xml.path(compound_id)

    def _includes(self, file: Compound) -> Iterator[Dependency]:
        for each in file.includes:
            yield Dependency(self._file(each.id) or external(each.name, "file"), spelling=each.name)

    def _bases(self, compound: Compound) -> Iterator[Dependency]:
        for link, access in (each for each in compound.bases if each.link.name != "metaclass"):  # Python's keyword.
            target = self._class(link.id) or external(unmarked(link.name), "class")
            spelling = _without_enclosing_templates(unmarked(link.name))
            yield Dependency(target, arguments=template_arguments(spelling), spelling=spelling, access=access)

    def _members(self, compound: Compound) -> Iterator[Dependency]:
        links = list(dict.fromkeys(link for variable in compound.variables for link in variable.types))
        for link in links:  # The list grows by what its typedefs stand for.
            if target := self._class(link.id):
                yield Dependency(target, arguments=None, spelling=link.name)
            elif owner := self._xml.compound(self._side, owner_id(link.id)):
                meant = (each for typedef in owner.typedefs if typedef.id == link.id for each in typedef.types)
                links += [each for each in meant if each not in links]

    def _calls(self, caller: Overload) -> Iterator[Dependency]:
        """Doxygen lists a function as calling itself whether or not it does."""
        by_id = self._declarations.names[self._side]
        for body, references in dict.fromkeys((each.body, each.references) for _, each in caller.mentions):
            for link in references:
                name = by_id.get(link.id, caller.name)
                if body and name != caller.name and (target := self._callee(name, link.id, body.file)):
                    yield Dependency(target, arguments=None)

    def _callee(self, name: Name, link_id: str | None, caller_file: str) -> Entity | None:
        functions = self._functions(name)
        nearby = [entity for entity, each in functions if each.file == caller_file]
        if len(nearby) == 1:
            return nearby[0]
        meant = [
            entity for entity, each in functions if any(link_id in (None, mention.id) for _, mention in each.mentions)
        ]
        is_guess = meant and (self._is_overloaded(name) or len(meant) > 1)
        together = self._entities.of_all_like(functions[0][1]) if is_guess else None
        return together or next(iter(meant), None)
