"""What each source of one language reads in one revision.

A set of files is the bits of an integer. Each include then costs one operation, however much lies behind it.
"""

from collections.abc import Mapping, Sequence
from functools import cache, cached_property
from typing import NamedTuple

from mapdiff.cpp.compiler_output import Library
from mapdiff.cpp.system_headers import is_system_header
from mapdiff.impact.cost.graph import CompiledGraph
from mapdiff.impact.graph import IncludeGraph
from mapdiff.impact.search.bitsets import Reached, set_bits, union
from mapdiff.impact.search.walks import groups
from mapdiff.project.conditions import ALWAYS

_SYSTEM_FOLDERS = "<sys/", "<mach/", "<mach-o/", "<machine/", "<netinet/", "<netinet6/"


class Headers:
    """Gives each header a bit, the same in both revisions. The lowest bits are the library's files."""

    def __init__(self, library: Library | None) -> None:
        self._has_compiler = library is not None
        self.library_lines = list(library.lines.values()) if library else []
        self.names: list[str] = []
        """Those after the library's files: the project's headers, and the external ones that were not weighed."""
        self.numbers: dict[str, int] = {}
        self.external: dict[str, int] = {}
        """The library's files that each external header brings."""
        if library:
            bits = {file: 1 << number for number, file in enumerate(library.lines)}
            brought = Reached(library.includes.__getitem__, bits.__getitem__)
            self.external = {f"<{name}>": brought.by(file) for name, file in library.headers.items()}

    def is_of_other_platform(self, header: str) -> bool:
        """Whether it comes with some system, and the compiler lacks it. One of C++ may only need a newer compiler."""
        if not (self._has_compiler and header.endswith(".h>")) or header in self.external:
            return False
        return is_system_header(header[1:-1]) or header.startswith(_SYSTEM_FOLDERS)

    def own(self, header: str) -> int:
        """The header's bit, or for an external one the bits of all that it brings."""
        if header in self.external:
            return self.external[header]
        if header not in self.numbers:
            self.numbers[header] = len(self.library_lines) + len(self.names)
            self.names.append(header)
        return 1 << self.numbers[header]


class Build:
    """The sources of one language in one revision, and all that they read."""

    def __init__(self, graph: CompiledGraph, decided: IncludeGraph, sources: Sequence[str], headers: Headers) -> None:
        """`decided` has those of the graph's includes that this build may take."""
        self.graph, self.sources, self.headers = graph, frozenset(sources), headers
        self.ways = decided.ways
        self.includes = cache(lambda file: sorted(to for to in decided.includes(file) if self._may_take(file, to)))
        self.order = list(groups(sources, self.includes))
        """The files, as groups that include each other. A group comes after all that it includes."""
        self.files = [file for group in self.order for file in group]
        self._included = {header for file in self.files for header in self.includes(file)}
        reached = Reached(self.includes, self.own)
        self.reads = {file: reached.by(file) for file in self.files}
        """For each file, the headers that it brings. That is itself too, if something includes it."""
        reported = union(self.own(file) for file in self.files if graph.has(file) and graph.is_reported(file))
        self.counted = {file for file in sources if graph.is_reported(file) or self.reads[file] & reported}
        """The sources that the figures cover: the reported ones, and those that read a reported header."""
        self.unweighed = union(self.own(file) for file in self.files if not self._is_weighed(file))
        self.lines = cache(self._lines)

    def _may_take(self, file: str, header: str) -> bool:
        """A condition that would bring a header of another platform cannot hold, whatever its macros are."""
        return not self.headers.is_of_other_platform(header) or self.ways(file, header) == ALWAYS

    def own(self, file: str) -> int:
        """The file's bits. A source that nothing includes gets none, which keeps the sets short."""
        return self.headers.own(file) if file in self._included or not self._is_weighed(file) else 0

    def _is_weighed(self, file: str) -> bool:
        return self.graph.is_read(file) if self.graph.has(file) else file in self.headers.external

    def takes(self, file: str, header: str) -> bool:
        """Whether some source reads this include."""
        return file in self.reads and header in self.includes(file)

    def conditions(self, file: str, header: str) -> tuple[str, ...]:
        """What must hold for the compiler to take this include. Of several ways, the one that asks for least."""
        return tuple(str(term) for term in min(self.ways(file, header), key=len))

    def cost(self, source: str) -> int:
        return self._lines(self.reads[source]) + (0 if source in self._included else self.graph.lines(source))

    def unweighed_names(self, files: int) -> list[str]:
        first = len(self.headers.library_lines)
        return [self.headers.names[number - first] for number in set_bits(files & self.unweighed)]

    def _lines(self, files: int) -> int:
        """The lines of a set of files, added up one binary digit at a time."""
        return sum((files & having).bit_count() << digit for digit, having in enumerate(self._having_digit))

    @cached_property
    def _having_digit(self) -> list[int]:
        """For each binary digit, the files whose number of lines has it."""
        own = (self.graph.lines(file) if self.graph.has(file) else 0 for file in self.headers.names)
        lines = [*self.headers.library_lines, *own][::-1]
        width = max(lines, default=0).bit_length()
        return [int("".join(["01"[count >> digit & 1] for count in lines]), 2) for digit in range(width)]

    def readers(self, sources: Sequence[str]) -> dict[str, int]:
        """For each file, which of these sources read it, with the first as the lowest bit."""
        found = dict.fromkeys(self.files, 0)
        found |= {source: 1 << number for number, source in enumerate(sources) if source in self.sources}
        for group in reversed(self.order):
            reading = union(found[file] for file in group)
            for file in group:
                for header in self.includes(file):
                    found[header] |= reading
        return found


class Part(NamedTuple):
    """Some of what a build reads: for each of some sources, a set of files."""

    build: Build
    read: Mapping[str, int]


def whole(build: Build) -> Part:
    return Part(build, {source: build.reads[source] for source in build.counted})
