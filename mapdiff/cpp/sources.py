"""The way into this package: the C and C++ files of two revisions, which of them differ or moved, and their includes.

Files are read on demand.
"""

import functools
from collections.abc import Sequence

from mapdiff.age import NEW, OLD, Age
from mapdiff.cpp.endings import PathEndings, endings_of
from mapdiff.cpp.includes import Includes
from mapdiff.cpp.lookup import folder_prefix
from mapdiff.cpp.macros import TreeMacros
from mapdiff.cpp.moves import Move, find_moves
from mapdiff.cpp.suffixes import is_c, is_code, may_be_included
from mapdiff.cpp.tree import MOST_TIED, Tree
from mapdiff.graphs import walk
from mapdiff.inputs.revision import SourcePair
from mapdiff.options import Options, matcher
from mapdiff.report.basics import Location


class Sources:
    def __init__(self, pair: SourcePair, options: Options) -> None:
        self.pair, self.settings = pair, options.build
        self.changed = frozenset(pair.changed)
        self._suspects = sorted(filter(may_be_included, self.changed))
        """The changed paths that may matter to an include."""
        old, new = self.trees = Tree(pair.old, OLD, self.changed, options), Tree(pair.new, NEW, self.changed, options)
        old.other, new.other = new, old
        newer = Includes(TreeMacros(new))
        self.includes = Includes(TreeMacros(old), newer, old.has_includes_as_in_new), newer
        self._inputs = tuple(map(folder_prefix, self.settings.input or ["."]))
        self._is_excluded = matcher((*self.settings.exclude, *options.exclude))
        self._leading_to_changes = functools.cache(lambda fits: [each for each in fits if old.near_changes.by(each)])

    def is_reported(self, path: str) -> bool:
        return f"{path}/".startswith(self._inputs) and self.is_selected(path)

    def is_selected(self, path: str) -> bool:
        """Whether it is reported, or left out by `input` alone."""
        return not self._is_excluded(path) and self.pair.is_selected(path)

    @functools.cached_property
    def unmatched_inputs(self) -> list[str]:
        """The entries of `input` in which the new revision has no source, though it has some elsewhere."""
        paths = self.pair.new.paths() if self.settings.input else ()
        if not any(map(is_c, paths)):
            return []
        code = [f"{path}/" for path in paths if is_c(path) or is_code(path) or "." not in path.rpartition("/")[2]]
        pairs = zip(self.settings.input, self._inputs, strict=True)
        return [entry for entry, start in pairs if not any(path.startswith(start) for path in code)]

    def fits_to_try(self, path: str, fits: tuple[str, ...]) -> Sequence[str]:
        """Which files of a tie a rule tries: all or, of very many, those that are on a chain with a changed file."""
        return fits if len(fits) <= MOST_TIED or path in self._behind_changes else self._leading_to_changes(fits)

    @functools.cached_property
    def _behind_changes(self) -> set[str]:
        return set(walk(self.changed, self.trees[NEW].named_in))

    @functools.cached_property
    def may_differ(self) -> bool:
        """False if the changed files alone show that all includes are as they were. Then no other file is read."""
        if not all(tree.has(path) for path in self._suspects for tree in self.trees):
            return True  # A file or link has come or gone, so an unchanged include may find another.
        for tree in self.trees:
            tree.load(self._suspects, as_included=True)
        old, new = self.trees
        return any(old.outline(path).digest != new.outline(path).digest for path in self._suspects)

    @functools.cached_property
    def read_paths(self) -> set[str]:
        """The files that either revision reads for its name or includes."""
        return {path for tree in reversed(self.trees) for path in tree.named}

    @functools.cached_property
    def changed_files(self) -> list[str]:
        """The paths, old and new, of the files that differ. A link is no file."""
        return [path for path in self._suspects if any(tree.has(path) for tree in self.trees) and self._is_read(path)]

    def _is_read(self, path: str) -> bool:
        """Whether a changed file is read for its name, or is included. Only all other files can tell the latter."""
        if self.trees[NEW].is_read_for_name(path):
            return True
        is_worth_asking = self.may_differ or any(
            path in tree.errors or tree.outline(path).digest for tree in self.trees
        )
        return is_worth_asking and path in self.read_paths

    @functools.cached_property
    def moves(self) -> list[Move]:
        old, new = self.pair.old, self.pair.new
        return find_moves(old, new, self.changed_files) if old.paths() else []

    @functools.cached_property
    def new_paths(self) -> dict[str, str]:
        """The new path of each file that has left its old one."""
        return {each.old: each.new for each in self.moves if not each.leaves_forwarder}

    def key(self, age: Age, path: str) -> str:
        """What a file is known by in both revisions, which is its last path."""
        return self.new_paths.get(path, path) if age is OLD else path

    def locate(self, age: Age, path: str, line: int | None) -> Location:
        prefix = self.pair.prefixes[age]
        return Location((prefix or "") + path, line, prefix is not None)

    @functools.cached_property
    def files(self) -> list[str]:
        """The keys of both revisions' files."""
        return sorted({self.new_paths.get(path, path) for path in self.read_paths})

    @functools.cached_property
    def _endings(self) -> PathEndings:
        return PathEndings({*self.pair.new.paths(), *self.pair.old.paths()} - self.new_paths.keys())

    def short_name(self, file: str) -> str:
        """The shortest end of a file's path that no other file's path has, or else all of it."""
        unique = (end for end in endings_of(file) if set(self._endings.ending_in(end)) <= {file})
        return next(unique, file if "/" in file else f"./{file}")

    def unreadable(self) -> dict[str, str]:
        """The changed files that could not be compared, each with the cause."""
        paths = filter(self.is_reported, self.changed_files)
        return {path: tree.errors[path] for path in paths for tree in self.trees if path in tree.errors}
