"""What the settings and a file's headers tell of a macro.

A file is judged by itself, whoever includes it. So a header's macro counts only where no order of includes could
give it another value.
"""

import sys
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import NamedTuple

from mapdiff.cpp.expressions import UNDEFINED, UNKNOWN, Macro, predefined
from mapdiff.cpp.outline import Include, Outline, Write
from mapdiff.cpp.preprocess import Preprocessor
from mapdiff.cpp.surroundings import Sure, Surroundings
from mapdiff.cpp.tree import Tree
from mapdiff.options import BuildSettings
from mapdiff.project.conditions import ALWAYS, Ways

_END = sys.maxsize
"""A line after all others."""


class Compiler(NamedTuple):
    """The macros that one compiler predefines, and a test for the names that are surely not defined with it."""

    macros: Mapping[str, str]
    is_undefined: Callable[[str], bool]


class TreeMacros:
    """The macros of one revision, under the settings and perhaps under one compiler."""

    def __init__(self, tree: Tree, settings: BuildSettings, compiler: Compiler | None = None) -> None:
        self.tree, self._compiler = tree, compiler
        self._given = {name: Macro(True, value) for name, value in (compiler.macros.items() if compiler else ())}
        self._given |= dict(map(predefined, settings.predefined)) | dict.fromkeys(settings.undefined, UNDEFINED)
        self._preprocessors: dict[Outline, Preprocessor] = {}
        self._always: dict[tuple[str, str], bool] = {}

    def preprocessor(self, path: str) -> Preprocessor:
        outline = self.tree.outline(path)  # A source gets a longer one when it turns out to be included.
        if outline not in self._preprocessors:
            self._preprocessors[outline] = Preprocessor(outline, _OtherFiles(self, path))
        return self._preprocessors[outline]

    def given(self, name: str) -> Macro:
        if name not in self._given and self._compiler:
            self._given[name] = UNKNOWN  # For a test that the macro's own definition stands under.
            if self._compiler.is_undefined(name) or self._is_of_other_platform(name):
                self._given[name] = UNDEFINED
        return self._given.get(name, UNKNOWN)

    def _is_of_other_platform(self, name: str) -> bool:
        """Whether the project defines it, but only in branches that this compiler skips."""
        writes = [(path, each) for path in self.tree.writers.get(name, ()) for each in self.writes(path, name)]
        return bool(writes) and not any(
            each.macro != UNDEFINED and self.preprocessor(path).ways(each.branch) for path, each in writes
        )

    def writes(self, path: str, name: str) -> Sequence[Write]:
        return self.tree.outline(path).writes[name]

    def leads_to(self, writer: str, path: str, include: Include) -> str | None:
        """The header that an include of a file names in every build that takes it, if that may reach the writer."""
        if include.form == "module" or self.tree.named_by(path, [include]).isdisjoint(self.tree.reaching(writer)):
            return None
        names = self.preprocessor(path).names(include)
        return self.tree.find(names[0][0], path).path if len(names) == 1 and names[0][1] == ALWAYS else None

    def always_reaches(self, path: str, writer: str) -> bool:
        if path != writer and (path, writer) not in self._always:
            self._always[path, writer] = False  # Until it is known, which ends a walk round a cycle.
            self._always[path, writer] = any(
                (header := self.leads_to(writer, path, include))
                and self.preprocessor(path).ways(include.branch) == ALWAYS
                and self.always_reaches(header, writer)
                for include in self.tree.outline(path).includes
            )
        return path == writer or self._always[path, writer]


class _OtherFiles(Surroundings):
    """The rest of a revision, as one file sees it."""

    def __init__(self, macros: TreeMacros, path: str) -> None:
        self._macros, self._tree, self._path = macros, macros.tree, path
        self._names: dict[Include, set[str]] = {}

    def given(self, name: str) -> Macro:
        return self._macros.given(name)

    def is_written(self, name: str) -> bool:
        return self._tree.writers.get(name, [self._path]) != [self._path]

    def _reached(self, name: str, includes: Sequence[Include]) -> list[str]:
        """The other files that write the macro, of those to which these includes may lead."""
        if not (headers := set[str]().union(*map(self._named, includes))):
            return []
        writers = (each for each in self._tree.writers.get(name, ()) if each != self._path)
        return [each for each in writers if not headers.isdisjoint(self._tree.reaching(each))]

    def _named(self, include: Include) -> set[str]:
        if include not in self._names:
            self._names[include] = self._tree.named_by(self._path, [include])
        return self._names[include]

    def _is_read(self, writer: str, sure: Sure) -> bool:
        """Whether these includes always read it to its end. A header that leads back here may be only half read."""
        return any(
            (header := self._macros.leads_to(writer, self._path, include))
            and header not in self._tree.reaching(self._path)
            and self._macros.always_reaches(header, writer)
            for include in sure()
        )

    def defined_by(self, name: str, includes: Sequence[Include], sure: Sure) -> Macro:
        reached = self._reached(name, includes)
        for writer in reached:
            if not self._is_read(writer, sure):
                continue
            macro = self._macros.preprocessor(writer).macro(name, _END, None)
            others = [each for each in self._tree.writers[name] if each != writer]
            if not macro.is_defined or any(self._may_undefine(each, name) for each in others):
                continue
            rivals = (write for each in others if each in reached for write in self._macros.writes(each, name))
            return macro if all(each.is_default or each.macro == macro for each in rivals) else Macro(True)
        return UNKNOWN

    def _may_undefine(self, path: str, name: str) -> bool:
        return any(each.macro == UNDEFINED for each in self._macros.writes(path, name))

    def may_change(self, name: str, includes: Sequence[Include], sure: Sure, *, is_defined: bool = False) -> bool:
        return any(
            not (is_defined and all(each.is_default for each in self._macros.writes(writer, name)))
            and not (self._tree.outline(writer).is_read_once and self._is_read(writer, sure))
            for writer in self._reached(name, includes)
        )

    def values(self, name: str, includes: Sequence[Include]) -> Iterator[tuple[str, Ways]]:
        for writer in self._reached(name, includes):
            if writer in self._tree.reaching(self._path):  # Its conditions may depend on this very include.
                writes = self._macros.writes(writer, name)
                yield from ((each.macro.value, ALWAYS) for each in writes if each.macro.value)
            else:
                yield from self._macros.preprocessor(writer).values(name, _END)

    def values_from_includers(self, name: str) -> Iterator[str]:
        includers = self._tree.reaching(self._path)
        for writer in self._tree.writers.get(name, ()):
            if writer != self._path and not includers.isdisjoint(self._tree.reaching(writer)):
                yield from (each.macro.value for each in self._macros.writes(writer, name) if each.macro.value)
