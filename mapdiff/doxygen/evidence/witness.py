"""The sources that the docs were built from, as evidence of those docs' files."""

import functools
from collections.abc import Callable, Sequence

from mapdiff.age import AGES, NEW, OLD, Age
from mapdiff.cpp.code import Code
from mapdiff.cpp.moves import find_moves
from mapdiff.doxygen.evidence.repository import CodeTree, RepositorySources
from mapdiff.project.evidence import Evidence
from mapdiff.project.model import Belief, Dependencies, Dependency, Entity, Key, Twins
from mapdiff.project.names import is_c_like

IncludeReader = Callable[[Code, Entity], list[Dependency]]
"""Gives the includes in a file's code, with the docs' entity for each header."""


class Witnesses:
    """Those of both revisions, with the path of each documented file that they have."""

    def __init__(self, sources: RepositorySources, trees: tuple[CodeTree, CodeTree]) -> None:
        self.trees = trees
        self.files = [
            {path: file for file in documented.all.values() if (path := documented.path_in(tree, file))}
            for documented, tree in zip(sources.documented, trees, strict=True)
        ]
        self.paths = [{file.key: path for path, file in files.items()} for files in self.files]

    def differs(self, path: str) -> bool:
        return self.trees[OLD].differs(self.trees[NEW], path)

    @functools.cached_property
    def edited_paths(self) -> list[str]:
        """The documented files that differ."""
        return [path for path in self.files[OLD] | self.files[NEW] if self.differs(path)]

    def only_documented_in(self, revision: Age) -> list[Entity]:
        """The files that both sources have, and that the other revision's docs leave out."""
        other = revision.other
        files = self.files[revision].items()
        return [file for path, file in files if path not in self.files[other] and self.trees[other].has(path)]

    @functools.cached_property
    def moves(self) -> list[Twins]:
        """A file's key also changes when a second file takes its name."""
        old, new = self.files
        gone, came = (
            [path for path in self.files[revision] if not self.trees[revision.other].has(path)] for revision in AGES
        )
        paths = [(path, path) for path in old if path in new]
        paths += (move[:2] for move in find_moves(self.trees[OLD].tree, self.trees[NEW].tree, [*gone, *came]))
        return [(old[before], new[after]) for before, after in paths if old[before].key != new[after].key]


class Witness(Evidence):
    def __init__(self, revision: Age, both: Witnesses, includes_in: IncludeReader | None) -> None:
        """Without `includes_in`, the includes are left to other evidence."""
        self._both, self._tree, self._includes_in = both, both.trees[revision], includes_in
        self._files = both.files[revision]
        self._paths, self._other_paths = both.paths[revision], both.paths[revision.other]

    def _path(self, key: Key) -> str | None:
        path = self._paths.get(key) or self._other_paths.get(key)
        return path if self._tree.has(path) else None

    def moves(self) -> Sequence[Twins]:
        return self._both.moves

    def find(self, entity: Entity) -> Entity | None:
        """A file that these docs leave out has no link."""
        path = self._path(entity.key)
        return self._files.get(path, entity._replace(link=None)) if path else None

    def absence(self, entity: Entity) -> Belief:
        return Belief.NO

    def path(self, file: Entity) -> str | None:
        """The docs know their own files' paths."""
        return None if file.link else self._path(file.key)

    def code(self, file: Entity) -> Code | None:
        return self._tree.code(self._path(file.key))

    def has_code(self) -> bool:
        return True

    @functools.cached_property
    def _edited(self) -> list[Entity]:
        return [self._files[path] for path in self._both.edited_paths if path in self._files]

    def changed(self) -> list[Entity]:
        return self._edited

    def changed_code(self) -> list[Entity]:
        return self._edited

    def is_unchanged(self, source: Entity, relation: str) -> bool:
        path = self._path(source.key) if relation == "includes" else None
        return bool(path and not self._both.differs(path))

    def dependencies(self, source: Entity, relation: str) -> Dependencies | None:
        path = self._path(source.key) if relation == "includes" and is_c_like(source.name or "") else None
        code = self._tree.code(path)
        return Dependencies(self._includes_in(code, source), path) if path and code and self._includes_in else None
