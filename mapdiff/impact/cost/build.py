"""What each source of one language reads in one revision.

A set of files is the bits of an integer. Each include then costs one operation, however much lies behind it.
"""

from collections.abc import Collection, Mapping, Sequence
from functools import cache, cached_property
from itertools import chain
from typing import NamedTuple

from mapdiff.cpp.compiler_output import ExternalHeaders
from mapdiff.cpp.conditions import ALWAYS
from mapdiff.cpp.graph import SourceGraph
from mapdiff.cpp.system_headers import is_system_header
from mapdiff.graphs.bitsets import Reached, set_bits, union
from mapdiff.graphs.walks import groups
from mapdiff.impact.search.routes import Node, Routes, file_of

_SYSTEM_FOLDERS = "<sys/", "<mach/", "<mach-o/", "<machine/", "<netinet/", "<netinet6/"


class Headers:
    """Gives each header a bit, the same in both revisions. The lowest bits are the library's files."""

    def __init__(self, library: ExternalHeaders | None) -> None:
        self._has_compiler = library is not None
        self.library_lines = list(library.lines.values()) if library else []
        self.library = (1 << len(self.library_lines)) - 1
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


class Frozen(NamedTuple):
    """What both revisions have of a file that is left out of the report, so that its edits change no figure."""

    lines: int
    includes: Collection[str]


class Build:
    """The sources of one language in one revision, and all that they read.

    A header can bring other files under other macros, so it is read once for each of its nodes in `Routes`.
    """

    def __init__(
        self,
        graph: SourceGraph,
        decided: SourceGraph,
        sources: Sequence[str],
        frozen: Mapping[str, Frozen],
        headers: Headers,
    ) -> None:
        """`decided` has those of the graph's includes that this build may take."""
        self.graph, self.sources, self.headers = graph, frozenset(sources), headers
        self._decided, self._frozen = decided, frozen
        self.includes = cache(self._includes)
        self.routes = Routes(self.includes, decided.ways, decided.passages)
        starts: list[Node] = [*sources]
        self.order = list(groups(starts, self.routes.step))
        """The nodes, as groups that include each other. A group comes after all that it includes."""
        self.nodes: dict[str, list[Node]] = {}
        """Those of each file that is read."""
        for node in chain.from_iterable(self.order):
            self.nodes.setdefault(file_of(node), []).append(node)
        self._included = {header for file in self.nodes for header in self.includes(file)}
        reached = Reached(self.routes.step, self.own)
        self.reads = {node: reached.by(node) for node in chain.from_iterable(self.order)}
        """For each node, the headers that it brings. That is itself too, if something includes it."""
        reported = union(self.own(file) for file in self.nodes if graph.has(file) and graph.is_reported(file))
        self.counted = {file for file in self.sources if graph.is_reported(file) or self.reads[file] & reported}
        """The sources that the figures cover: the reported ones, and those that read a reported header."""
        self.unweighed = union(self.own(file) for file in self.nodes if not self._is_weighed(file))
        sure = Routes(self.includes, decided.ways, decided.passages, only_sure=True)
        self.always_reads = Reached(sure.step, self.own)
        """As `reads`, without what is read only under an open condition."""
        self.lines = cache(self._lines)

    def _includes(self, file: str) -> list[str]:
        includes = (each for each in self._decided.includes(file) if self._may_take(file, each))
        return sorted(each for each in includes if file not in self._frozen or each in self._frozen[file].includes)

    def lines_of(self, file: str) -> int:
        """The file's own lines, without those of its headers."""
        return self._frozen[file].lines if file in self._frozen else self.graph.lines(file)

    def _may_take(self, file: str, header: str) -> bool:
        """Whether this build may take the include. A condition that brings another platform's header cannot hold."""
        return not self.headers.is_of_other_platform(header) or self._decided.ways(file, header) == ALWAYS

    def own(self, node: Node) -> int:
        """The file's bits. A source that nothing includes gets none, which keeps the sets short."""
        file = file_of(node)
        return self.headers.own(file) if file in self._included or not self._is_weighed(file) else 0

    def _is_weighed(self, file: str) -> bool:
        return self.graph.is_read(file) if self.graph.has(file) else file in self.headers.external

    def steps(self, file: str, header: str) -> list[tuple[Node, Node]]:
        """The ends of an include, for each way in which some source reads it."""
        return [
            (node, to) for node in self.nodes.get(file, ()) for to in self.routes.step(node) if file_of(to) == header
        ]

    def conditions(self, file: str, header: str) -> tuple[str, ...]:
        """What must hold for the compiler to take this include. Of several ways, the one that asks for least."""
        return self.routes.conditions((file, header))

    def cost(self, source: str) -> int:
        return self._lines(self.reads[source]) + (0 if source in self._included else self.lines_of(source))

    def unweighed_names(self, files: int) -> list[str]:
        first = len(self.headers.library_lines)
        return [self.headers.names[number - first] for number in set_bits(files & self.unweighed)]

    def _lines(self, files: int) -> int:
        """The lines of a set of files, added up one binary digit at a time."""
        return sum((files & having).bit_count() << digit for digit, having in enumerate(self._having_digit))

    @cached_property
    def _having_digit(self) -> list[int]:
        """For each binary digit, the files whose number of lines has it."""
        lines = [*self.headers.library_lines, *map(self.lines_of, self.headers.names)][::-1]
        width = max(lines, default=0).bit_length()
        return [int("".join(["01"[count >> digit & 1] for count in lines]), 2) for digit in range(width)]

    def readers(self, sources: Sequence[str]) -> dict[Node, int]:
        """For each node, which of these sources read it, with the first as the lowest bit."""
        found = dict.fromkeys(self.reads, 0)
        found |= {source: 1 << number for number, source in enumerate(sources) if source in self.sources}
        for group in reversed(self.order):
            reading = union(found[node] for node in group)
            for node in group:
                for header in self.routes.step(node):
                    found[header] |= reading
        return found

    def by_file(self, readers: Mapping[Node, int]) -> dict[str, int]:
        return {file: union(readers[node] for node in nodes) for file, nodes in self.nodes.items()}


class Portion(NamedTuple):
    """Some of what a build reads: for each of some sources, a set of files."""

    build: Build
    read: Mapping[str, int]


def whole(build: Build) -> Portion:
    return Portion(build, {source: build.reads[source] for source in build.counted})
