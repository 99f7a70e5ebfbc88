"""One revision's includes as the graph that reach, cycles, rules and cost are worked out on.

A file's key is its path in the new revision, in both graphs. An external header's is `<name>`.
"""

import functools
from collections import defaultdict
from collections.abc import Callable, Collection, Mapping, Sequence

from mapdiff.age import OLD, Age
from mapdiff.cpp.conditions import ALWAYS, Passage, Term, Ways
from mapdiff.cpp.files import SourceFiles
from mapdiff.cpp.includes import Includes
from mapdiff.cpp.macros import Compiler, TreeMacros
from mapdiff.cpp.preprocess import IncludeLine
from mapdiff.cpp.suffixes import is_c, is_compiled
from mapdiff.report.basics import Location, Ref


class SourceGraph:
    """Answers what `impact.graph.IncludeGraph` asks, and what cost needs besides.

    Where a file has moved and left a forwarding header, the old graph has both too, so its debts stay old.
    """

    def __init__(self, sources: SourceFiles, age: Age, includes: Includes, *, heeds_input: bool = True) -> None:
        self._is_reported = sources.is_reported if heeds_input else sources.is_selected
        self._sources, self._age, self._includes = sources, age, includes
        self.edges: Callable[[str], Mapping[str, IncludeLine]] = functools.cache(self._find_edges)

    @functools.cached_property
    def _old_paths(self) -> dict[str, str]:
        return {each.new: each.old for each in self._sources.moves} if self._age is OLD else {}

    @functools.cached_property
    def _new_paths(self) -> dict[str, str]:
        return self._sources.new_paths if self._age is OLD else {}

    @functools.cached_property
    def _forwarded(self) -> dict[str, str]:
        return {old: new for new, old in self._old_paths.items() if old not in self._new_paths}

    def key(self, path: str) -> str:
        return self._new_paths.get(path, path)

    def has(self, file: str) -> bool:
        return self._includes.tree.has(self.stored_at(file))

    def stored_at(self, file: str) -> str:
        """Its path in this revision."""
        return self._old_paths.get(file, file)

    def path(self, file: str) -> str:
        """Where rules take it to be. A template counts as in the folder from which its header is included."""
        path = self.stored_at(file)
        return self._includes.tree.lookup.places.get(path, path)

    def _find_edges(self, file: str) -> Mapping[str, IncludeLine]:
        if file in self._forwarded:
            return {self._forwarded[file]: IncludeLine(self._forwarded[file], "quotes", False, 1, ALWAYS)}
        lines = self._includes.of(self.stored_at(file)) if self.has(file) else {}
        if self._new_paths.keys().isdisjoint(lines):
            return lines
        return {self.key(header): line for header, line in lines.items()}

    def includes(self, file: str) -> Collection[str]:
        return self.edges(file).keys()

    def ways(self, file: str, header: str) -> Ways:
        return self.edges(file)[header].ways

    def passages(self, file: str) -> Mapping[str, Sequence[Passage]]:
        if file in self._forwarded or not self.has(file):
            return {}
        return {self.key(header): each for header, each in self._includes.passages(self.stored_at(file)).items()}

    def settled(self, file: str, header: str, other: "SourceGraph") -> set[Term]:
        """The terms behind an include that the file's macros meet, of those that the other revision tests there too."""
        terms = (term for passage in self.passages(file).get(header, ()) for term in passage.sets)
        return {term for term in terms if other._includes.is_tested_behind(other.stored_at(header), term)}

    def location(self, file: str, header: str) -> Location | None:
        line, prefix = self.edges(file).get(header), self._sources.pair.prefixes[self._age]
        return Location((prefix or "") + self.stored_at(file), line.line if line else None, prefix is not None)

    def is_reported(self, file: str) -> bool:
        return self._is_reported(file) or self._is_reported(self.stored_at(file))

    @functools.cached_property
    def _files(self) -> list[str]:
        return [file for file in self._sources.files if self.has(file)]

    def files(self) -> Collection[str]:
        return self._files

    @functools.cached_property
    def _includers(self) -> dict[str, list[str]]:
        found = defaultdict(list)
        for file in self._files:
            for header in self.edges(file):
                found[header].append(file)
        return found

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
        errors = list(self._sources.outlines.errors[self._age])
        files = (self.key(path) for path in errors if is_c(path) or path in self._sources.read_paths)
        return [file for file in files if self.is_reported(file) or self.includers(file)]

    def unfollowed(self) -> Collection[tuple[str, str]]:
        lines = ((file, header, line) for file in self.files() for header, line in self.edges(file).items())
        return [(file, header) for file, header, line in lines if line.form == "macro"]

    def ties(self, file: str) -> Mapping[str, Sequence[str]]:
        lines = self._includes.lines(self.stored_at(file))
        return {each.header: each.found.tied for each in lines if each.found.tied and not each.found.path}

    def widest(self) -> "SourceGraph":
        sources, tree = self._sources, self._includes.tree
        with_ties = tree.with_ties | tree.other.with_ties if sources.files else set()
        if not (with_ties or sources.unmatched_inputs):
            return self
        includes = Includes(
            self._includes.macros, self._includes, lambda path: path not in with_ties, sources.fits_to_try
        )
        return SourceGraph(sources, self._age, includes, heeds_input=not sources.unmatched_inputs)

    def has_evidence(self) -> bool:
        return True

    def is_read(self, file: str) -> bool:
        """False for a file of the project that could not be read, and so has no lines and no includes here."""
        return self.stored_at(file) not in self._sources.outlines.errors[self._age]

    def is_source(self, file: str) -> bool:
        return is_compiled(self.stored_at(file))

    def is_vendored(self, file: str) -> bool:
        return self._includes.tree.lookup.paths.is_vendored(self.stored_at(file))

    def lines(self, file: str) -> int:
        is_there = self.has(file) and file not in self._forwarded
        return self._includes.tree.outline(self.stored_at(file)).lines if is_there else 0

    def defines(self, macro: str) -> bool:
        """Whether any file defines or undefines it, under whatever condition."""
        return macro in self._includes.tree.writers

    def under(self, compiler: Compiler) -> "SourceGraph":
        """The same files, with the conditions decided as one compiler has them. The settings still come first."""
        tree = self._includes.tree
        decided = TreeMacros(tree, self._sources.settings, compiler)
        includes = Includes(decided, self._includes, lambda path: tree.outline(path).is_plain)
        return SourceGraph(self._sources, self._age, includes)
