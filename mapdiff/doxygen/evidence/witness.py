"""The sources that the docs were built from, as evidence of those docs' files.

Docs lag. A pull request that renews them often changes no source, since its edits were made in earlier commits. So
each revision's witness is the source at the commit that last changed its docs, and it speaks only for the files whose
docs agree with it.
"""

import functools
import re
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Sequence

from mapdiff.age import AGES, NEW, OLD, Age
from mapdiff.cpp.code import Code
from mapdiff.cpp.definitions import bare_name
from mapdiff.cpp.moves import find_moves
from mapdiff.doxygen.evidence.repository import CodeTree, DocumentedFiles, RepositorySources
from mapdiff.doxygen.expected import ExpectedFiles
from mapdiff.project.evidence import Evidence
from mapdiff.project.model import Belief, Dependencies, Dependency, Entity, Key, Twins
from mapdiff.project.suffixes import is_c_like, is_code

IncludeReader = Callable[[Code, Entity], list[Dependency]]
"""Gives the includes in a file's code, with the docs' entity for each header."""


_MOST_CHECKED = 300
"""How many files are held against their docs unasked. After an upgrade of Doxygen, all pages have changed."""


class _DocumentedTree:
    """A tree of sources, with those of its files that one revision of the docs has."""

    def __init__(self, tree: CodeTree, documented: DocumentedFiles) -> None:
        self.tree, self.documented = tree, documented
        self.files = {path: file for file in documented.all.values() if (path := documented.path_in(tree, file))}
        self.paths = {file.key: path for path, file in self.files.items()}
        self.agrees = functools.cache(self._agrees)

    def _agrees(self, path: str) -> bool:
        text = self.tree.text(path)
        return text is not None and self.documented.agrees(self.files[path], text)

    def to_check(self, changed: Collection[Key]) -> list[str]:
        paths = [path for key, path in self.paths.items() if key in changed][:_MOST_CHECKED]
        self.tree.tree.prefetch(paths)
        return paths


def _best(trees: Sequence[CodeTree], documented: DocumentedFiles, changed: Collection[Key]) -> _DocumentedTree | None:
    """The one with which most of the changed docs agree."""
    found = [each for tree in trees if (each := _DocumentedTree(tree, documented)).files or not documented.all]
    if len(found) < 2:
        return next(iter(found), None)
    return max(found, key=lambda each: sum(map(each.agrees, each.to_check(changed))))


def find_witnesses(sources: RepositorySources, changed: Collection[Key]) -> "Witnesses | None":
    """None where the history of either revision's docs is not known. `changed` has the files whose docs differ."""
    old, new = (_best(sources.candidates[age], sources.documented[age], changed) for age in AGES)
    return Witnesses(old, new, changed, sources) if old and new else None


class Witnesses:
    def __init__(
        self, old: _DocumentedTree, new: _DocumentedTree, changed: Collection[Key], sources: RepositorySources
    ) -> None:
        self._sides, self._changed, self._sources = (old, new), changed, sources
        self.trees, self.files, self.paths = (old.tree, new.tree), (old.files, new.files), (old.paths, new.paths)

    def differs(self, path: str) -> bool:
        return self.trees[OLD].differs(self.trees[NEW], path)

    def is_documented(self, revision: Age, file: Entity) -> bool:
        return file.key in self._sides[revision].documented.all

    def may_differ(self, file: Key) -> bool:
        """Whether its docs or its source changed."""
        return file in self._changed or any(self.differs(paths[file]) for paths in self.paths if file in paths)

    @functools.cached_property
    def lagging(self) -> list[str]:
        """The files whose old docs were behind even when they were committed, and have caught up since."""
        old, new = self._sides
        checked = old.to_check(self._changed)
        return [path for path in checked if not old.agrees(path) and path in new.files and new.agrees(path)]

    @functools.cached_property
    def _before_the_lag(self) -> CodeTree | None:
        """The sources at the docs' commit before that, if the edits since then account for all that lags."""
        earlier = self._sources.build_before_old
        return earlier if earlier and all(earlier.differs(self.trees[OLD], path) for path in self.lagging) else None

    def may_be_ahead(self, path: str) -> bool:
        """Whether the old witness may have edits to this file that only the new docs show."""
        if not self.lagging:
            return False
        return not self._before_the_lag or self._before_the_lag.differs(self.trees[OLD], path)

    def speaks_for(self, revision: Age, path: str) -> bool:
        own = self._sides[revision]
        if not own.tree.has(path) or (revision is OLD and self.may_be_ahead(path)):
            return False
        return path not in own.files or own.agrees(path)

    def all_speak_for(self, paths: Iterable[str]) -> bool:
        """Whether each speaks for those of the files that it has."""
        return all(self.speaks_for(age, path) for path in paths for age in AGES if self.trees[age].has(path))

    @functools.cached_property
    def edited_paths(self) -> list[str]:
        """The documented files that differ."""
        return [path for path in self.files[OLD] | self.files[NEW] if self.differs(path)]

    @functools.cached_property
    def _edited_by_word(self) -> dict[str, list[str]]:
        paths = sorted({path for each in self.trees for path in each.tree.paths() if is_code(path)})
        edited, found = list(filter(self.differs, paths)), defaultdict(list)
        for each in self.trees:
            each.tree.prefetch(filter(each.has, edited))
        for path in edited:
            for word in {word for each in self.trees for word in re.findall(r"\w+", each.text(path) or "")}:
                found[word].append(path)
        return found

    def naming(self, name: str) -> Sequence[str]:
        """The source files that differ, documented or not, and have this name in either revision."""
        return self._edited_by_word.get(bare_name(name), ())

    @functools.cached_property
    def _expected(self) -> list[ExpectedFiles]:
        """Empty where most documented files are outside the repository, which then says nothing of what is theirs."""
        holds_most = any(2 * len(each.files) >= len(each.documented.all) > 0 for each in self._sides)
        return [ExpectedFiles(each.tree) for each in self.trees] * holds_most

    def _places_of_missing(self, revision: Age, file: Entity) -> list[str]:
        """Where a file would lie that only this revision's docs have, and neither source. Empty for any other."""
        own = self._sides[revision]
        if file.is_external or self.is_documented(revision.other, file) or not self._expected:
            return []
        is_there = any(own.documented.path_in(each, file) for each in self.trees)
        return [] if is_there else own.documented.usual_places(own.tree, file)

    def is_uncommitted(self, file: Entity) -> bool:
        """Whether only the new docs have a file that the repository should have too."""
        return any(self._expected[NEW].should_have(place) for place in self._places_of_missing(NEW, file))

    def is_foreign(self, revision: Age, file: Entity) -> bool:
        """Whether only this revision's docs have the file, and the repository is not meant to, as a build made it."""
        places = self._places_of_missing(revision, file)
        is_authors = (each.should_have(at) or each.is_kept_elsewhere(at) for at in places for each in self._expected)
        return bool(places) and not any(is_authors)

    def only_documented_in(self, revision: Age) -> list[Entity]:
        """The files that both sources have, and that the other revision's docs leave out."""
        other, files = revision.other, self.files[revision].items()
        return [file for path, file in files if path not in self.files[other] and self.speaks_for(other, path)]

    @functools.cached_property
    def moves(self) -> list[Twins]:
        """A file's key also changes when a second file takes its name."""
        old, new = self.files
        lone = [path for age in AGES for path in self.files[age] if not self.trees[age.other].has(path)]
        paths = [(path, path) for path in old if path in new]
        paths += (move[:2] for move in find_moves(self.trees[OLD].tree, self.trees[NEW].tree, lone))
        return [(old[before], new[after]) for before, after in paths if old[before].key != new[after].key]


class Witness(Evidence):
    def __init__(self, revision: Age, both: Witnesses, includes_in: IncludeReader | None) -> None:
        """Without `includes_in`, the includes are left to other evidence."""
        self._revision, self._both, self._tree, self._includes_in = revision, both, both.trees[revision], includes_in
        self._files = both.files[revision]
        self._paths, self._other_paths = both.paths[revision], both.paths[revision.other]

    def _path(self, key: Key) -> str | None:
        """None for a file that this witness does not speak for."""
        path = self._paths.get(key) or self._other_paths.get(key)
        return path if path and self._both.speaks_for(self._revision, path) else None

    def moves(self) -> Sequence[Twins]:
        return self._both.moves

    def find(self, entity: Entity) -> Entity | None:
        """A file that these docs leave out has no link."""
        path = self._paths.get(entity.key) or self._path(entity.key)
        return self._files.get(path, entity._replace(link=None)) if path else None

    def absence(self, entity: Entity) -> Belief:
        """It may be there and only not be spoken for, or these docs may be older than the witness, and have it."""
        is_open = self._tree.has(self._other_paths.get(entity.key)) or self._both.is_documented(self._revision, entity)
        return Belief.UNKNOWN if is_open else Belief.NO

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
        return bool(path and not self._both.differs(path) and self._both.all_speak_for([path]))

    def dependencies(self, source: Entity, relation: str) -> Dependencies | None:
        """The docs of a file that did not change do as well, and need not be held against the source first."""
        is_wanted = relation == "includes" and is_c_like(source.name or "") and self._both.may_differ(source.key)
        path = self._path(source.key) if is_wanted else None
        code = self._tree.code(path)
        return Dependencies(self._includes_in(code, source), path) if path and code and self._includes_in else None
