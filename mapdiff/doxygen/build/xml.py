"""Evidence from the XML of the changed files and their headers. It leaves files and includes to the sources."""

import functools
import re
from collections.abc import Collection, Iterator

from mapdiff.age import AGES, Age
from mapdiff.cpp.definitions import Definition, bare_name
from mapdiff.cpp.heads import is_macro_name
from mapdiff.cpp.signatures import without_specifiers, written_parameters
from mapdiff.doxygen.build.aliases import unmarked
from mapdiff.doxygen.build.callees import Callees, Caller
from mapdiff.doxygen.build.copy import Copies
from mapdiff.doxygen.evidence.declarations import Declarations, Name, Overload
from mapdiff.doxygen.evidence.xml import Wanted, Xml
from mapdiff.doxygen.evidence.xml_entities import XmlEntities
from mapdiff.doxygen.parse.xml import Function, Span
from mapdiff.doxygen.xml import XmlPair
from mapdiff.project.model import Dependency, Entity, Key

_TYPE_OF_ONE_WORD = re.compile(r"(?:(?:const|struct) )*(\w+)[ *&]*")


def evidence_of_copies(xml: XmlPair, copies: Copies, changed: Collection[str]) -> list["XmlOfCopies"]:
    """For each revision. It tells only of what is in the `changed` files."""
    declarations, wanted = Declarations(xml), dict[Key, Wanted]()
    return [XmlOfCopies(age, xml, declarations, wanted, copies, changed) for age in AGES]


def _unexpanded(expanded: str, written: str) -> str:
    """A type that is a macro gets its name back, since the macro's value is a guess and may differ by revision."""
    found = _TYPE_OF_ONE_WORD.fullmatch(written)
    return written if found and found[1] not in re.findall(r"\w+", unmarked(expanded)) else expanded


class XmlOfCopies(Xml):
    def __init__(
        self,
        age: Age,
        xml: XmlPair,
        declarations: Declarations,
        wanted: dict[Key, Wanted],
        copies: Copies,
        changed: Collection[str],
    ) -> None:
        self._paths = {name: path for path, name in copies.names.items()}
        super().__init__(age, xml, declarations, XmlEntities(age, xml, declarations, None, self._paths), wanted)
        self._copies = copies
        self._edited = {path: copies.edited_functions(age, path) for path in changed}

    def knows(self, relation: str) -> bool:
        return relation in ("inherits", "uses", "calls")

    def changed(self) -> Iterator[Entity]:
        """Also the functions whose text differs, since the XML may lack the call that came or went."""
        names = {bare_name(each.name) for definitions in self._edited.values() for each in definitions}
        known = dict.fromkeys(self._declarations.names[self._side].values())
        edited = (
            each
            for each in known
            if bare_name(unmarked(each[1])) in names and not self._declarations.is_set_aside(each)
        )
        for entity in *super().changed(), *(entity for each in edited for entity, _ in self._functions(each)):
            if (details := self.details(entity)) and any(file.key.name in self._edited for file in details.files):
                yield entity

    def lost_functions(self) -> Iterator[tuple[str, str]]:
        """The path and name of each edited function that the XML lacks, as when a macro led Doxygen astray."""
        known = {bare_name(unmarked(name)) for _, name in self._declarations.names[self._side].values()}
        for path, definitions in self._edited.items():
            plain = (each for each in definitions if each.name.isidentifier() and not is_macro_name(each.name))
            yield from ((path, each.name) for each in plain if each.result.strip(":") and each.name not in known)

    def files(self) -> Iterator[Entity]:
        return iter(())

    def _noted_file(self, entity: Entity, shown: str) -> Entity:
        return entity

    def _learned_from(self, compound_id: str, place: Span) -> str:
        return self._file_at(place.file).key.name

    @functools.cached_property
    def _callees(self) -> Callees:
        return Callees(self._side, self._xml, self._declarations)

    def _written(self, function: Overload) -> list[Definition]:
        """Its definitions in the text, if that is C or C++."""
        body = function.definition.body or Span()
        file = self._copies.c_file(self._side, self._paths.get(body.file, ""))
        return file.definitions_at(function.name[1], body.first or 0) if file else []

    def _declaration(self, overload: Overload) -> Function:
        expanded = overload.declaration
        if overload.is_macro or not (definitions := self._written(overload)):
            return expanded
        types = [each for each, _ in written_parameters(definitions[0].parameters)]
        if len(types) == len(expanded.parameters):
            expanded = expanded._replace(parameters=tuple(map(_unexpanded, expanded.parameters, types)))
        return expanded._replace(result=_unexpanded(expanded.result, without_specifiers(definitions[0].result)))

    def _calls(self, caller: Overload) -> Iterator[Dependency]:
        """By Doxygen alone where the text has no such definition, as in other languages."""
        body = caller.definition.body or Span()
        file = self._copies.c_file(self._side, path := self._paths.get(body.file, ""))
        if not file or not (definitions := self._written(caller)):
            yield from super()._calls(caller)
            return
        if set(definitions).isdisjoint(self._edited.get(path, ())):
            return
        by_id = self._declarations.names[self._side]
        links: dict[Name, str] = {
            by_id[link.id]: link.id for _, each in caller.mentions for link in each.references if link.id in by_id
        }
        for definition in definitions:
            for name in self._callees.of(Caller(caller.name[0], definition, body.file, file.usings, links)):
                if name != caller.name and (target := self._callee(name, links.get(name), body.file)):
                    yield Dependency(target, arguments=None)
