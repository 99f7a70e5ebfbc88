"""What cost asks of a revision, beyond its includes. Only a graph that was read from the sources can tell."""

from collections.abc import Callable, Mapping
from typing import Protocol

from mapdiff.impact.graph import IncludeGraph


class CompiledGraph(IncludeGraph, Protocol):
    def lines(self, file: str) -> int: ...

    def is_read(self, file: str) -> bool:
        """False for a file of the project that could not be read."""

    def is_source(self, file: str) -> bool:
        """Whether the file is compiled, and so is no header."""

    def defines(self, macro: str) -> bool:
        """Whether any file defines or undefines it, under whatever condition."""

    def under(self, macros: Mapping[str, str], is_undefined: Callable[[str], bool]) -> IncludeGraph:
        """The includes that are left for a compiler that predefines these macros, and lacks those names."""
