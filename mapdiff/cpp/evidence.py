"""Evidence from the source files themselves, where mapdiff built the XML from them."""

import functools
from collections.abc import Callable, Collection, Iterator

from mapdiff.cpp.code import Code, read_code
from mapdiff.cpp.lookup import IncludeLookup
from mapdiff.cpp.paths import Paths
from mapdiff.doxygen.build import layout, text
from mapdiff.doxygen.build.selection import folder_prefix
from mapdiff.doxygen.evidence.xml_entities import XmlEntities
from mapdiff.errors import MapdiffError
from mapdiff.inputs.revision import SourceTree
from mapdiff.project.evidence import Evidence
from mapdiff.project.model import Belief, Dependencies, Entity, file_at


class SourceFiles(Evidence):
    covers_all = True

    def __init__(
        self,
        tree: SourceTree,
        other: SourceTree,
        entities: XmlEntities,
        include_path: Collection[str],
        errors: dict[str, str],
    ) -> None:
        self._tree, self._other, self._entities, self._errors = tree, other, entities, errors
        self._lookup = IncludeLookup(Paths(tree.paths(), {}), map(folder_prefix, include_path))
        self._code: Callable[[str], Code | None] = functools.cache(self._read)
        self._includes = functools.cache(self._read_includes)

    def knows(self, relation: str) -> bool:
        return relation == "includes"

    def has_code(self) -> bool:
        return True

    def files(self) -> Iterator[Entity]:
        return map(file_at, self._tree.paths())

    @functools.cached_property
    def _changed(self) -> list[Entity]:
        read, others = self._tree.read, self._other.paths()
        return [
            file_at(path) for path in self._tree.paths() if path not in others or self._other.read(path) != read(path)
        ]

    def changed(self) -> list[Entity]:
        return self._changed

    def changed_code(self) -> list[Entity]:
        return self._changed

    def path(self, file: Entity) -> str | None:
        path = file.key.name
        return path if file.key.kind == "file" and path in self._tree.paths() else None

    def find(self, entity: Entity) -> Entity | None:
        return entity if self.path(entity) else None

    def absence(self, entity: Entity) -> Belief:
        return Belief.NO

    def _read(self, path: str) -> Code | None:
        try:
            return read_code(text.decode(self._tree.read(path)).split("\n"))
        except MapdiffError as error:
            self._errors[path] = str(error)
            return None

    def code(self, file: Entity) -> Code | None:
        path = self.path(file)
        return self._code(path) if path else None

    def dependencies(self, source: Entity, relation: str) -> Dependencies | None:
        path = self.path(source)
        return self._includes(path) if path and relation == "includes" else None

    def _read_includes(self, path: str) -> Dependencies | None:
        return None

    def _obeyed_lines(self, path: str) -> set[int | None]:
        """Those of the `#include` lines that Doxygen's preprocessor did not skip."""
        compound = self._entities.file_compound(path)
        return {layout.stub_line(each.name) for each in compound.includes} if compound else set()
