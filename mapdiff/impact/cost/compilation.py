"""Asks the compiler about the external headers, and decides with its answer which includes a build takes.

An *option* is a macro that only the command line of a build could define: no compiler does, and no file that the
source reads.
"""

import functools
import re
from collections.abc import Sequence

from mapdiff.cpp.compiler import ExternalHeaders, Language, ask_compiler
from mapdiff.cpp.conditions import ALWAYS
from mapdiff.cpp.graph import SourceGraph
from mapdiff.cpp.macros import Compiler
from mapdiff.graphs.bitsets import Numbering
from mapdiff.graphs.walks import walk
from mapdiff.impact.cost.build import Build, Headers, Portion
from mapdiff.impact.graph import ChangedInclude, counted
from mapdiff.options import Progress

_RESERVED = re.compile(r"_[A-Z_]")
"""Such a name, as `_WIN32`, is the compiler's to define, and so is no option."""


class Compilation:
    """The builds of one revision or two. C and C++ are kept apart, since one include brings them other files."""

    def __init__(
        self,
        graphs: Sequence[SourceGraph],
        changed: Sequence[ChangedInclude],
        checkouts: Sequence[str],
        progress: Progress | None,
    ) -> None:
        self._graphs, self._progress = graphs, progress
        absent = _left_out(*graphs) if len(graphs) > 1 else set()
        sources = {language: [_sources(graph, language, absent) for graph in graphs] for language in Language}
        self._sources = {language: of_graphs for language, of_graphs in sources.items() if any(of_graphs)}
        wanted = {language: set().union(*map(_external, graphs, sources[language])) for language in self._sources}
        if progress:
            progress("asking the compiler", 0, 1)
        self.answer = ask_compiler(wanted, checkouts, _needed_headers(graphs, changed))
        self.options: set[str] = set()
        """Those that the builds so far have tested."""

    def builds(self, *, options_open: bool = False) -> list[list[Build]]:
        """For each language, a build of each revision. Options are undefined, or else all their branches count."""
        found = []
        for language, sources in counted("weighing sources", self._sources.items(), self._progress):
            library, graphs = self.answer.libraries.get(language), self._graphs
            if library:
                is_undefined = functools.partial(self._is_undefined, library, options_open)
                graphs = [graph.under(Compiler(library.macros, is_undefined)) for graph in graphs]
            shared = Numbering(sorted(set().union(*sources))), Headers(library)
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
