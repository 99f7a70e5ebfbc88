"""What each source of one language reads in one revision.

A set of files is the bits of an integer. Each include then costs one operation, however much lies behind it.
"""

from collections.abc import Mapping, Sequence
from functools import cache, cached_property

from mapdiff.cpp.compiler import ExternalHeaders
from mapdiff.cpp.conditions import ALWAYS
from mapdiff.cpp.graph import SourceGraph
from mapdiff.cpp.system_headers import is_system_header
from mapdiff.graphs.bitsets import Numbering, Reached, set_bits, union
from mapdiff.graphs.walks import walk
from mapdiff.grouping import collect
from mapdiff.impact.routes import Node, Routes, file_of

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


class Build:
    """The sources of one language in one revision, and all that they read.

    A header can bring other files under other macros, so it is read once for each of its nodes in `Routes`.
    """

    def __init__(self, graph: SourceGraph, sources: Sequence[str], numbering: Numbering, headers: Headers) -> None:
        """`graph` has the includes that this build may take. `numbering` is of the sources of both revisions."""
        self.graph, self.numbering, self.headers = graph, numbering, headers
        self.has_source = frozenset(sources).__contains__
        self.sources = numbering.where(self.has_source)
        self.includes, self.lines = cache(self._includes), cache(self._lines)
        self.routes = Routes(self.includes, graph.ways, graph.passages)
        self.nodes = collect((file_of(node), node) for node in walk(list[Node](sources), self.routes.step))
        """Those of each file that is read."""
        self._included = {header for file in self.nodes for header in self.includes(file)}
        reached = Reached(self.routes.step, self.own)
        self.reads = {node: reached.by(node) for nodes in self.nodes.values() for node in nodes}
        """For each node, the headers that it brings. That is itself too, if something includes it."""
        reported = union(self.own(file) for file in self.nodes if graph.has(file) and graph.is_reported(file))
        self.counted = numbering.where(
            lambda file: self.has_source(file) and bool(graph.is_reported(file) or self.reads[file] & reported)
        )
        """The sources that the figures cover: the reported ones, and those that read a reported header."""
        self.unweighed = union(self.own(file) for file in self.nodes if not self._is_weighed(file))

    def _includes(self, file: str) -> list[str]:
        """Those that this build may take. A condition that brings another platform's header cannot hold."""
        is_foreign, graph = self.headers.is_of_other_platform, self.graph
        return sorted(each for each in graph.includes(file) if not is_foreign(each) or graph.ways(file, each) == ALWAYS)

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

    def cost(self, source: str) -> int:
        """The lines that a source reads. 0 for one that only the other revision has."""
        if not self.has_source(source):
            return 0
        return self._lines(self.reads[source]) + (0 if source in self._included else self.graph.lines(source))

    def whole(self) -> "Portion":
        return self, {source: self.reads[source] for source in self.numbering.members(self.counted)}

    def unweighed_names(self, files: int) -> list[str]:
        first = len(self.headers.library_lines)
        return [self.headers.names[number - first] for number in set_bits(files & self.unweighed)]

    def _lines(self, files: int) -> int:
        """The lines of a set of files, added up one binary digit at a time."""
        return sum((files & having).bit_count() << digit for digit, having in enumerate(self._having_digit))

    @cached_property
    def _having_digit(self) -> list[int]:
        """For each binary digit, the files whose number of lines has it."""
        lines = [*self.headers.library_lines, *map(self.graph.lines, self.headers.names)][::-1]
        width = max(lines, default=0).bit_length()
        return [int("".join(["01"[count >> digit & 1] for count in lines]), 2) for digit in range(width)]

    @cached_property
    def readers(self) -> dict[Node, int]:
        """For each node, the sources that read it."""
        return {node: sources & self.sources for node, sources in self.routes.readers(self.numbering)}

    def readers_of(self, file: str) -> int:
        return union(self.readers[node] for node in self.nodes.get(file, ()))


Portion = tuple[Build, Mapping[str, int]]
"""Some of what a build reads: for each of some sources, a set of files."""
