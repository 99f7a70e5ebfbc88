"""Gives the files, classes and functions in the XML their entities.

Beside docs, they have the keys that the maps and pages give them. Elsewhere they get keys that say only what they are.
"""

import functools
import hashlib
from collections import defaultdict
from collections.abc import Mapping

from mapdiff.age import Age
from mapdiff.doxygen import names
from mapdiff.doxygen.build.aliases import unmarked
from mapdiff.doxygen.evidence.declarations import Declarations, Overload, without_unnamed_namespaces
from mapdiff.doxygen.evidence.entities import Entities
from mapdiff.doxygen.evidence.functions import signature_hash
from mapdiff.doxygen.parse.xml import Compound, Entry
from mapdiff.doxygen.xml import XmlPair
from mapdiff.project.model import Entity, Key, file_at

_DOTTED = (".py", ".pyw", ".java", ".cs")


def _hash(*parts: str) -> str:
    return hashlib.sha256(repr(parts).encode()).hexdigest()[:32]


def _as_written(name: str, file: str) -> str:
    """The XML has `::` in every language, and can have words that only tell one file's classes from another's."""
    return name.replace("::", ".") if file.endswith(_DOTTED) else without_unnamed_namespaces(unmarked(name))


class XmlEntities:
    """Those of one revision."""

    def __init__(
        self, side: Age, xml: XmlPair, declarations: Declarations, docs: Entities | None, paths: Mapping[str, str]
    ) -> None:
        """`paths` has the true path of each file that Doxygen was given under another."""
        self._side, self._xml, self._declarations, self._docs, self._paths = side, xml, declarations, docs, paths
        self.has_docs = docs is not None

    def _in_docs(self, docs: Entities, page: str, anchor: str, entity: Entity) -> Entity:
        link = docs.site.resolve(names.doxygen_link(f"{page}.html" + (anchor and f"#{anchor}")), entity.noun)
        name = link.name if entity.noun == "file" and link.key else entity.name
        return Entity(docs.key(link, entity.noun) or entity.key, entity.noun, name or entity.name, link=link)

    @functools.cached_property
    def _files_by_name(self) -> dict[str, list[str]]:
        found = defaultdict(list)
        for entry in self._xml.entries[self._side].values():
            if entry.kind == "file":
                found[entry.name].append(entry.id)
        return found

    def files_named(self, name: str) -> list[Compound]:
        found = (self._xml.compound(self._side, each) for each in self._files_by_name.get(name.rpartition("/")[2], ()))
        return list(filter(None, found))

    def _file_compound(self, shown: str) -> Compound | None:
        return next((each for each in self.files_named(shown) if each.declared.file == shown), None)

    def of_file(self, compound: Compound) -> Entity:
        entity = file_at(self._paths.get(compound.declared.file, compound.declared.file) or compound.name)
        return self._in_docs(self._docs, compound.id, "", entity) if self._docs else entity

    def of_location(self, shown: str) -> Entity:
        compound = self._file_compound(shown) if self._docs else None
        return self.of_file(compound) if compound else file_at(self._paths.get(shown, shown))

    @functools.cached_property
    def _has_dotted_names(self) -> bool:
        return any(name.endswith(_DOTTED) for name in self._files_by_name)

    def of_class(self, entry: Entry) -> Entity:
        name = self._declarations.scope(entry)
        compound = self._xml.compound(self._side, entry.id) if self._has_dotted_names else None
        shown = _as_written(name, compound.declared.file if compound else "")
        entity = Entity(Key("class", name), "class", shown)
        return self._in_docs(self._docs, entry.id, "", entity) if self._docs else entity

    def _function(self, overload: Overload, file: str, anchor: str) -> Entity:
        parts = overload.name[1:] if overload.is_macro else filter(None, overload.name)  # A test has no scope.
        name = _as_written("::".join(parts), overload.declaration.declared.file)
        return Entity(Key("function", anchor, file), "function", name)

    def of_function(self, overload: Overload) -> Entity:
        file = self._paths.get(overload.file, overload.file)
        entity = self._function(overload, file, _hash(*overload.name, overload.types))
        if not self._docs:
            return entity
        page, _, anchor = overload.declaration.id.rpartition("_1")
        entity = self._in_docs(self._docs, page, anchor, entity)
        if file and entity.link and not entity.key.file:  # The docs take two functions for one.
            return entity._replace(key=Key("function", signature_hash(entity.link), self.of_location(file).name or ""))
        return entity

    def of_all_like(self, overload: Overload) -> Entity | None:
        """All functions of its name as one, for a call, since Doxygen only guesses which is meant."""
        return None if self._docs else self._function(overload, "", _hash(*overload.name))
