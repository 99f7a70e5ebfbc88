"""What each source reads, with the external headers and the macros that the compiler has.

An *option* is a macro that only the command line of a build could define: no compiler does, and no file that the
source reads.
"""

import re
from collections.abc import Mapping, Sequence
from functools import cache, cached_property, partial

from mapdiff.cpp.compiler import ExternalHeaders, Language, ask_compiler
from mapdiff.cpp.conditions import ALWAYS
from mapdiff.cpp.graph import SourceGraph
from mapdiff.cpp.macros import Compiler
from mapdiff.cpp.system_headers import is_system_header
from mapdiff.graphs import Numbering, Reached, union, walk
from mapdiff.grouping import collect
from mapdiff.impact.graph import ChangedInclude
from mapdiff.impact.routes import Node, Routes, file_of
from mapdiff.options import Progress, with_progress

_SYSTEM_FOLDERS = "<sys/", "<mach/", "<mach-o/", "<machine/", "<netinet/", "<netinet6/"
_RESERVED = re.compile(r"_[A-Z_]")
"""Such a name, as `_WIN32`, is the compiler's to define, and so is no option."""


class HeaderBits(Numbering):
    """Gives each header a bit, the same in both revisions. The lowest bits are the library's files.

    After those come the project's headers, and the external ones that were not weighed.
    """

    def __init__(self, library: ExternalHeaders | None) -> None:
        self._has_compiler, self.library_lines = library is not None, library.lines if library else {}
        super().__init__(self.library_lines)
        self.library = (1 << len(self.library_lines)) - 1
        self.external: dict[str, int] = {}
        """The library's files that each external header brings."""
        if library:
            brought = Reached(library.includes.__getitem__, self.bit)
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
            self.numbers[header] = len(self._files)
            self._files.append(header)
        return 1 << self.numbers[header]


class Build:
    """The sources of one language in one revision, and all that they read.

    A header can bring other files under other macros, so it is read once for each of its nodes in `Routes`.
    """

    def __init__(self, graph: SourceGraph, sources: Sequence[str], numbering: Numbering, headers: HeaderBits) -> None:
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
        return self.headers.members(files & self.unweighed)

    def _lines(self, files: int) -> int:
        """The lines of a set of files, added up one binary digit at a time."""
        return sum((files & having).bit_count() << digit for digit, having in enumerate(self._having_digit))

    @cached_property
    def _having_digit(self) -> list[int]:
        """For each binary digit, the files whose number of lines has it."""
        library = self.headers.library_lines
        lines = [library[file] if file in library else self.graph.lines(file) for file in self.headers.numbers][::-1]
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


class Compilation:
    """The builds of one revision or two. C and C++ are kept apart, since one include brings them other files."""

    def __init__(
        self,
        graphs: Sequence[SourceGraph],
        changed: Sequence[ChangedInclude],
        checkouts: Sequence[str],
        progress: Progress,
    ) -> None:
        self._graphs, self._progress = graphs, progress
        absent = _left_out(*graphs) if len(graphs) > 1 else set()
        sources = {language: [_sources(graph, language, absent) for graph in graphs] for language in Language}
        self._sources = {language: of_graphs for language, of_graphs in sources.items() if any(of_graphs)}
        wanted = {language: set().union(*map(_external, graphs, sources[language])) for language in self._sources}
        progress("asking the compiler", 0, 1)
        self.answer = ask_compiler(wanted, checkouts, _needed_headers(graphs, changed))
        self.options: set[str] = set()
        """Those that the builds so far have tested."""

    def builds(self, *, options_open: bool = False) -> list[list[Build]]:
        """For each language, a build of each revision. Options are undefined, or else all their branches count."""
        found = []
        for language, sources in with_progress("weighing sources", self._sources.items(), self._progress):
            library, graphs = self.answer.libraries.get(language), self._graphs
            if library:
                is_undefined = partial(self._is_undefined, library, options_open)
                graphs = [graph.under(Compiler(library.macros, is_undefined)) for graph in graphs]
            shared = Numbering(sorted(set().union(*sources))), HeaderBits(library)
            found.append([Build(graph, own, *shared) for graph, own in zip(graphs, sources, strict=True)])
        return found

    def may_read_less(self, parts: Sequence[Portion]) -> bool:
        """Whether a real build may skip includes that count here: under an open condition, or by an unknown #define."""
        return any(build.routes.met_condition or (build.unweighed and self.options) for build, _ in parts)

    def _is_undefined(self, library: ExternalHeaders, options_open: bool, macro: str, is_out_of_reach: bool) -> bool:
        if library.defines(macro):
            return False
        if _RESERVED.match(macro):
            return True
        # Both revisions must agree on what is an option, or a new #define in one file would change all sources.
        if not is_out_of_reach and any(graph.defines(macro) for graph in self._graphs):
            return False
        self.options.add(macro)
        return not options_open


def _left_out(old: SourceGraph, new: SourceGraph) -> set[str]:
    """The edited files that no reported file is or reads, and their includers. They must not change any figure."""
    read = (walk(filter(graph.is_reported, graph.files()), graph.includes) for graph in (old, new))
    outside = {*old.files(), *new.files()}.difference(*read)
    edited = (file for file in outside if len({(each.lines(file), *each.includes(file)) for each in (old, new)}) > 1)
    return set(walk(edited, new.includers))


def _sources(graph: SourceGraph, language: Language, absent: set[str]) -> list[str]:
    sources = (file for file in graph.files() if graph.is_source(file) and file not in absent)
    return sorted(file for file in sources if Language.of(graph.path(file)) is language)


def _needed_headers(graphs: Sequence[SourceGraph], changed: Sequence[ChangedInclude]) -> set[str]:
    """Those that decide the standard of C++. One under a condition may be there only for newer compilers."""
    edges = ((graph, file, header) for graph in graphs for file in graph.files() for header in graph.includes(file))
    always = (header for graph, file, header in edges if header.startswith("<") and graph.ways(file, header) == ALWAYS)
    return {header[1:-1] for header in (*always, *(each.target for each in changed)) if header.startswith("<")}


def _external(graph: SourceGraph, sources: Sequence[str]) -> set[str]:
    """The names of the external headers that these sources may read, without their brackets."""
    return {file[1:-1] for file in walk(sources, graph.includes) if not graph.has(file)}
