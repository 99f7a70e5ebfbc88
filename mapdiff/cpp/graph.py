"""One revision's includes as the graph that reach, cycles, rules and cost are worked out on.

A file's key is its path in the new revision, in both graphs. An external header's is `<name>`.
"""

import functools
from collections.abc import Callable, Collection, Mapping, Sequence
from typing import TypeVar

from mapdiff.age import OLD, Age
from mapdiff.cpp.conditions import Passage, Ways
from mapdiff.cpp.includes import Includes, external
from mapdiff.cpp.macros import Compiler, TreeMacros
from mapdiff.cpp.outline import IncludeLine
from mapdiff.cpp.sources import Sources
from mapdiff.cpp.suffixes import is_c, is_compiled
from mapdiff.grouping import collect
from mapdiff.report.basics import Location, Ref

_T = TypeVar("_T")


class SourceGraph:
    """Answers what `impact.graph.IncludeGraph` asks, and what cost needs besides.

    Where a file has moved and left a forwarding header, the old graph has both too, so its debts stay old.
    """

    def __init__(self, sources: Sources, age: Age, includes: Includes | None = None, heeds_input: bool = True) -> None:
        self._sources, self._age, self._tree = sources, age, sources.trees[age]
        self._includes = includes or sources.includes[age]
        self._is_reported = sources.is_reported if heeds_input else sources.is_selected
        moves, self._new_paths = (sources.moves, sources.new_paths) if age is OLD else ([], {})
        self._old_paths = {each.new: each.old for each in moves}
        self._forwarded = {each.old: each.new for each in moves if each.leaves_forwarder}
        self.edges: Callable[[str], Mapping[str, IncludeLine]] = functools.cache(self._find_edges)

    def has(self, file: str) -> bool:
        return self._tree.has(self.stored_at(file))

    def stored_at(self, file: str) -> str:
        """Its path in this revision."""
        return self._old_paths.get(file, file)

    def path(self, file: str) -> str:
        """Where rules take it to be. A template counts as in the folder from which its header is included."""
        path = self.stored_at(file)
        return self._tree.lookup.places.get(path, path)

    def _find_edges(self, file: str) -> Mapping[str, IncludeLine]:
        if file in self._forwarded:
            return {self._forwarded[file]: IncludeLine(self._forwarded[file], "quotes")}
        return self._by_key(self._includes.of(self.stored_at(file))) if self.has(file) else {}

    def _by_key(self, by_path: Mapping[str, _T]) -> Mapping[str, _T]:
        if self._new_paths.keys().isdisjoint(by_path):
            return by_path
        return {self._new_paths.get(path, path): each for path, each in by_path.items()}

    def includes(self, file: str) -> Collection[str]:
        return self.edges(file).keys()

    def ways(self, file: str, header: str) -> Ways:
        return self.edges(file)[header].ways

    def passages(self, file: str) -> Mapping[str, Sequence[Passage]]:
        return self._by_key(self._includes.passages(self.stored_at(file))) if self._is_stored(file) else {}

    def _is_stored(self, file: str) -> bool:
        return self.has(file) and file not in self._forwarded

    def location(self, file: str, header: str) -> Location | None:
        line = self.edges(file).get(header)
        return self._sources.locate(self._age, self.stored_at(file), line.line if line else None)

    def is_reported(self, file: str) -> bool:
        return self._is_reported(file) or self._is_reported(self.stored_at(file))

    def files(self) -> Collection[str]:
        return [file for file in self._sources.files if self.has(file)]

    @functools.cached_property
    def _includers(self) -> dict[str, list[str]]:
        return collect((header, file) for file in self.files() for header in self.edges(file))

    def includers(self, file: str) -> Collection[str]:
        return self._includers.get(file, ())

    def ref(self, file: str) -> Ref:
        if file.startswith("<"):
            return Ref(file[1:-1], None, file)
        return Ref(file.rpartition("/")[2], None, self._sources.short_name(file))

    def is_exact(self) -> bool:
        return not self.unread()

    def unread(self) -> Collection[str]:
        """The files met so far that could not be read, but for those that are neither reported nor included."""
        paths = (path for path in list(self._tree.errors) if is_c(path) or path in self._sources.read_paths)
        files = (self._new_paths.get(path, path) for path in paths)
        return [file for file in files if self.is_reported(file) or self.includers(file)]

    def unfollowed(self) -> Collection[tuple[str, str]]:
        lines = ((file, header, line) for file in self.files() for header, line in self.edges(file).items())
        return [(file, header) for file, header, line in lines if line.form == "macro"]

    def ties(self, file: str) -> Mapping[str, Sequence[str]]:
        lines = self._includes.lines(self.stored_at(file))
        return {external(line): found.tied for line, found in lines if found.tied and not found.path}

    def widest(self) -> "SourceGraph":
        sources, narrow = self._sources, self._includes
        with_ties = self._tree.with_ties | self._tree.other.with_ties if sources.files else set()
        if not (with_ties or sources.unmatched_inputs):
            return self
        includes = Includes(narrow.macros, narrow, lambda path: path not in with_ties, sources.fits_to_try)
        return SourceGraph(sources, self._age, includes, heeds_input=not sources.unmatched_inputs)

    def is_read(self, file: str) -> bool:
        """False for a file of the project that could not be read, and so has no lines and no includes here."""
        return self.stored_at(file) not in self._tree.errors

    def is_source(self, file: str) -> bool:
        return is_compiled(self.stored_at(file))

    def is_vendored(self, file: str) -> bool:
        return self._tree.lookup.paths.is_vendored(self.stored_at(file))

    def lines(self, file: str) -> int:
        return self._tree.outline(self.stored_at(file)).lines if self._is_stored(file) else 0

    def defines(self, macro: str) -> bool:
        """Whether any file defines or undefines it, under whatever condition."""
        return macro in self._tree.writers

    def under(self, compiler: Compiler) -> "SourceGraph":
        """The same files, with the conditions decided as one compiler has them. The settings still come first."""
        tree = self._tree
        includes = Includes(TreeMacros(tree, compiler), self._includes, lambda path: tree.outline(path).is_plain)
        return SourceGraph(self._sources, self._age, includes)
