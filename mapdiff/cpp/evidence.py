"""The source files themselves as evidence: which files there are, what they include, and their code."""

import functools
from collections.abc import Callable, Iterator

from mapdiff.age import Age
from mapdiff.cpp.code import Code, read_code
from mapdiff.cpp.lexer import decode
from mapdiff.cpp.sources import Sources
from mapdiff.errors import MapdiffError
from mapdiff.project.evidence import Evidence
from mapdiff.project.model import Belief, Dependencies, Dependency, Entity, Twins, external, file_at


class SourceEvidence(Evidence):
    covers_all = True

    def __init__(self, sources: Sources, age: Age) -> None:
        self._sources, self._age, self._graph = sources, age, sources.graphs[age]
        self._tree = (sources.pair.old, sources.pair.new)[age]
        self._code: Callable[[str], Code | None] = functools.cache(self._read)

    def knows(self, relation: str) -> bool:
        return relation == "includes"

    def has_code(self) -> bool:
        return True

    def files(self) -> Iterator[Entity]:
        return map(file_at, dict.fromkeys(map(self._graph.stored_at, self._graph.files())))

    def _reported(self, paths: set[str]) -> list[Entity]:
        paths = {path for path in paths if path in self._tree.paths()} - self._sources.unreadable().keys()
        return [file_at(path) for path in sorted(paths) if self._graph.is_reported(self._graph.key(path))]

    def changed(self) -> list[Entity]:
        """Also the files whose includes differ though their text does not."""
        files = {each.source for each in self._sources.changed_edges} - self._sources.decided_elsewhere
        includers = map(self._graph.stored_at, files)
        return self._reported({*self._sources.changed_files, *self._sources.changed_others, *includers})

    def changed_code(self) -> list[Entity]:
        return self._reported({*self._sources.changed_files, *self._sources.changed_others})

    def moves(self) -> list[Twins]:
        """A file that leaves a forwarding header is still there, so its content comes as a new file."""
        return [(file_at(each.old), file_at(each.new)) for each in self._sources.moves if not each.leaves_forwarder]

    def path(self, file: Entity) -> str | None:
        return file.key.name if file.key.kind == "file" and file.key.name in self._tree.paths() else None

    def label(self, file: Entity) -> str | None:
        path = self.path(file)
        label = path and self._sources.short_name(self._graph.key(path))
        # A renamed file has its old name in the old revision.
        return label if label and "/" in label and label.endswith(f"/{file.name}") else None

    def find(self, entity: Entity) -> Entity | None:
        return entity if self.path(entity) else None

    def absence(self, entity: Entity) -> Belief:
        return Belief.NO

    def _read(self, path: str) -> Code | None:
        try:
            return read_code(decode(self._tree.read(path)).split("\n"))
        except MapdiffError as error:
            self._sources.outlines.errors[self._age][path] = str(error)
            return None

    def code(self, file: Entity) -> Code | None:
        path = self.path(file)
        return self._code(path) if path else None

    def is_unchanged(self, source: Entity, relation: str) -> bool:
        return relation == "includes" and not self._sources.may_differ and bool(self.path(source))

    def dependencies(self, source: Entity, relation: str) -> Dependencies | None:
        if relation != "includes" or not (path := self.path(source)):
            return None
        lines = {} if path in self._sources.changed_others else self._sources.includes[self._age].of(path)
        listed = [
            Dependency(_entity(header), spelling=line.spelling, line=line.line, ways=line.ways)
            for header, line in lines.items()
        ]
        return Dependencies(listed, path)


def _entity(header: str) -> Entity:
    return external(header[1:-1], "file") if header.startswith("<") else file_at(header)
