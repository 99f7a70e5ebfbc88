"""What the settings and a file's headers tell of a macro.

A file is judged by itself, whoever includes it. So a header's macro counts only where no order of includes could
give it another value.
"""

import sys
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from mapdiff.cpp.expressions import UNDEFINED, UNKNOWN, Macro
from mapdiff.cpp.outline import Include, Write
from mapdiff.cpp.preprocess import Preprocessor, Surroundings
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
        self._given |= dict(map(_predefined, settings.predefined)) | dict.fromkeys(settings.undefined, UNDEFINED)
        self._preprocessors: dict[str, Preprocessor] = {}
        self._always: dict[tuple[str, str], bool] = {}

    def preprocessor(self, path: str) -> Preprocessor:
        if path not in self._preprocessors:
            self._preprocessors[path] = Preprocessor(self.tree.outline(path), _Headers(self, path))
        return self._preprocessors[path]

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

    def headers(self, path: str, includes: Iterable[Include]) -> Iterator[tuple[str, Include]]:
        """The project's files that these includes of a file may name."""
        for include in includes:
            lines = self.preprocessor(path).lines_of(include) if include.form == "macro" else [include]
            yield from ((found, include) for line in lines if (found := self.tree.find(line, path).path))

    def always_reaches(self, header: str, writer: str) -> bool:
        if header == writer or header not in self.tree.reaching(writer):
            return header == writer
        if (header, writer) not in self._always:
            self._always[header, writer] = False  # Until it is known, which ends a walk round a cycle.
            plain = (each for each in self.tree.outline(header).includes if each.form != "module")
            self._always[header, writer] = any(
                each in self.tree.reaching(writer)
                and self.preprocessor(header).is_certain(include)
                and self.always_reaches(each, writer)
                for each, include in self.headers(header, plain)
            )
        return self._always[header, writer]


class _Headers(Surroundings):
    def __init__(self, macros: TreeMacros, path: str) -> None:
        self._macros, self._tree, self._path = macros, macros.tree, path

    def given(self, name: str) -> Macro:
        return self._macros.given(name)

    def is_written(self, name: str) -> bool:
        return self._tree.writers.get(name, [self._path]) != [self._path]

    def _reached(self, name: str, includes: Sequence[Include]) -> list[str]:
        """The other files that write the macro, of those to which these includes may lead."""
        headers = {each for each, _ in self._macros.headers(self._path, includes)}
        writers = (each for each in self._tree.writers.get(name, ()) if each != self._path)
        return [each for each in writers if not headers.isdisjoint(self._tree.reaching(each))]

    def _is_read(self, writer: str, sure: Sequence[Include]) -> bool:
        """Whether these includes always read it to its end. A header that leads back here may be only half read."""
        certain = (each for each in sure if each.form != "module" and self._is_named(each))
        return any(
            header in self._tree.reaching(writer)
            and header not in self._tree.reaching(self._path)
            and self._macros.always_reaches(header, writer)
            for header, _ in self._macros.headers(self._path, certain)
        )

    def _is_named(self, include: Include) -> bool:
        return include.form != "macro" or self._macros.preprocessor(self._path).is_certain(include)

    def defined_by(self, name: str, sure: Sequence[Include], possible: Sequence[Include]) -> Macro:
        reached = self._reached(name, possible)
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

    def may_change(self, name: str, includes: Sequence[Include], sure: Sequence[Include], *, is_defined: bool) -> bool:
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


def _predefined(entry: str) -> tuple[str, Macro]:
    """`NAME` alone has the value 1, as with a compiler's `-D`."""
    name, equals, value = entry.partition("=")
    name, bracket, _ = name.removesuffix(":").partition("(")
    return name.strip(), Macro(True, None if bracket else value.strip() if equals else "1")
