"""The C and C++ sources of two revisions. Nothing is read until it is asked for."""

import functools
from collections.abc import Callable, Iterator, Mapping
from typing import NamedTuple

from mapdiff.age import AGES, NEW, OLD, Age
from mapdiff.cpp.graph import SourceGraph
from mapdiff.cpp.includes import Includes
from mapdiff.cpp.macros import Compiler, TreeMacros
from mapdiff.cpp.moves import Move, find_moves
from mapdiff.cpp.outlines import Outlines
from mapdiff.cpp.paths import folder_prefix
from mapdiff.cpp.preprocess import IncludeLine
from mapdiff.cpp.tree import Tree
from mapdiff.cpp.unchanged import Unchanged
from mapdiff.inputs.revision import SourcePair, some
from mapdiff.options import Options, matcher
from mapdiff.project.conditions import ALWAYS
from mapdiff.project.endings import PathEndings, endings_of
from mapdiff.project.suffixes import is_c, may_be_included
from mapdiff.report.basics import Change

_FEW = 3


class IncludeChange(NamedTuple):
    """An include that only one revision has, or always takes. The ends are keys of the graphs."""

    change: Change
    source: str
    target: str


class Sources:
    def __init__(
        self, pair: SourcePair, options: Options, is_other_source: Callable[[str], bool] = lambda _: False
    ) -> None:
        """`is_other_source` tells the files of other languages that are compared too, though they have no includes."""
        settings = options.build
        self.pair, self._settings, self._is_other_source = pair, settings, is_other_source
        self.changed = frozenset(pair.changed())
        self.outlines = Outlines(pair, self.changed, options.progress)
        old, new = self.trees = (
            Tree(pair.old, OLD, self.outlines, settings),
            Tree(pair.new, NEW, self.outlines, settings),
        )
        old.other, new.other = new, old
        newer = Includes(TreeMacros(new, settings))
        self.includes = Includes(TreeMacros(old, settings), newer, Unchanged(old, self.changed).holds_for), newer
        self.graphs = [SourceGraph(self, age, self.includes[age]) for age in AGES]
        self._inputs = tuple(map(folder_prefix, settings.input or ["."]))
        self._is_excluded = matcher((*settings.exclude, *options.exclude))

    def includes_under(self, compiler: Compiler, age: Age) -> Includes:
        tree = self.trees[age]
        macros = TreeMacros(tree, self._settings, compiler)
        return Includes(macros, self.includes[age], lambda path: tree.outline(path).is_plain)

    def is_reported(self, path: str) -> bool:
        return f"{path}/".startswith(self._inputs) and not self._is_excluded(path) and self.pair.is_selected(path)

    @functools.cached_property
    def _suspects(self) -> list[str]:
        """The changed paths that may matter to an include."""
        return sorted(filter(may_be_included, self.changed))

    @functools.cached_property
    def may_differ(self) -> bool:
        """False if the changed files alone show that all includes are as they were. Then no other file is read."""
        if not all(tree.has(path) for path in self._suspects for tree in self.trees):
            return True  # A file or link has come or gone, so an unchanged include may find another.
        for age in AGES:
            self.outlines.load(age, self._suspects, as_included=True)
        old, new = self.trees
        return any(old.outline(path).digest != new.outline(path).digest for path in self._suspects)

    @functools.cached_property
    def _read_paths(self) -> set[str]:
        """The files that either revision reads for its name or includes."""
        return {path for tree in reversed(self.trees) for path in tree.named}

    @functools.cached_property
    def changed_files(self) -> list[str]:
        """The paths, old and new, of the files that differ. A link is no file."""
        return [path for path in self._suspects if self._is_file(path) and self._is_read(path)]

    def _is_file(self, path: str) -> bool:
        return any(tree.has(path) for tree in self.trees)

    def _is_read(self, path: str) -> bool:
        """Whether a changed file is read for its name, or is included. Only all other files can tell the latter."""
        if is_c(path) and not self.trees[NEW].is_hidden(path):
            return True
        is_worth_asking = self.may_differ or any(
            path in self.outlines.errors[age] or not self.trees[age].outline(path).is_empty for age in AGES
        )
        return is_worth_asking and path in self._read_paths

    @functools.cached_property
    def moves(self) -> list[Move]:
        old, new = self.pair.old, self.pair.new
        paths = [*self.changed_files, *self.changed_others]
        return find_moves(old, new, paths) if paths and old.paths() else []

    @functools.cached_property
    def changed_others(self) -> list[str]:
        """As `changed_files`, for the other languages."""
        paths = (path for path in self.changed if self._is_other_source(path) and not is_c(path))
        return sorted(path for path in paths if self._is_file(path) and not self.trees[NEW].is_hidden(path))

    @functools.cached_property
    def files(self) -> list[str]:
        """The keys of the files of both revisions."""
        return sorted({self.graphs[OLD].key(path) for path in self._read_paths})

    @functools.cached_property
    def changed_edges(self) -> list[IncludeChange]:
        old, new = self.graphs
        found: list[IncludeChange] = []
        for file in self.files if self.may_differ else ():
            before, after = old.edges(file), new.edges(file)
            if before is not after:
                found += (IncludeChange("removed", file, each) for each in _gained(after, before))
                found += (IncludeChange("added", file, each) for each in _gained(before, after))
        return found

    @functools.cached_property
    def decided_elsewhere(self) -> set[str]:
        """The untouched files whose includes changed only in when they are taken. Empty if they are few.

        One edit to a macro can do that to many files, and a line for each would bury it.
        """
        old, new = self.graphs
        untouched = {each.source for each in self.changed_edges} - self.changed
        found = {file for file in untouched if _differ_in_conditions_alone(old.edges(file), new.edges(file))}
        return found if len(found) > _FEW else set()

    @functools.cached_property
    def _endings(self) -> PathEndings:
        return PathEndings({*self.pair.new.paths(), *map(self.graphs[OLD].key, self.pair.old.paths())})

    def short_name(self, file: str) -> str:
        """The shortest end of a file's path that no other file's path has, or else all of it."""
        unique = (end for end in endings_of(file) if set(self._endings.ending_in(end)) <= {file})
        return next(unique, file if "/" in file else f"./{file}")

    def unreadable(self) -> dict[str, str]:
        """The changed files that could not be compared, each with the cause."""
        paths = filter(self.is_reported, [*self.changed_files, *self.changed_others])
        return {path: errors[path] for path in paths for errors in self.outlines.errors if path in errors}

    def gaps(self, age: Age) -> list[str]:
        """The sources met so far that could not be read, but for those that are neither reported nor included."""
        graph = self.graphs[age]
        paths = (path for path in list(self.outlines.errors[age]) if is_c(path) or path in self._read_paths)
        return [path for path in paths if self.is_reported(path) or graph.includers(graph.key(path))]

    def notes(self) -> list[str]:
        """Of what was read so far, so ask last."""
        notes = []
        if untouched := list(filter(self.is_reported, self.decided_elsewhere)):
            notes.append(f"A macro from another file changes when includes are taken in {some(untouched)}.")
        if unread := set(self.gaps(NEW)) - self.unreadable().keys():
            notes.append(f"Not read, so chains of includes end there: {some(unread)}.")
        return notes


def _differ_in_conditions_alone(*sides: Mapping[str, IncludeLine]) -> bool:
    before, after = ({line.written: line.ways == ALWAYS for line in side.values()} for side in sides)
    return before.keys() == after.keys() and before != after


def _gained(before: Mapping[str, IncludeLine], after: Mapping[str, IncludeLine]) -> Iterator[str]:
    """The headers that only `after` includes, or always includes."""
    for header, line in after.items():
        if header not in before or (line.ways == ALWAYS != before[header].ways):
            yield header
