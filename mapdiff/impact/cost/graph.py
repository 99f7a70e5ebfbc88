"""What cost asks of a revision, beyond its includes. Only a graph that was read from the sources can tell."""

from collections.abc import Callable, Collection, Mapping
from typing import Protocol

from mapdiff.impact.graph import IncludeGraph


class Includes(Protocol):
    def includes(self, file: str) -> Collection[str]: ...


class CompiledGraph(IncludeGraph, Protocol):
    def lines(self, file: str) -> int: ...

    def is_source(self, file: str) -> bool:
        """Whether the file is compiled, and so is no header."""

    def under(self, macros: Mapping[str, str], is_undefined: Callable[[str], bool]) -> Includes:
        """The includes that are left for a compiler that predefines these macros, and lacks those names."""
