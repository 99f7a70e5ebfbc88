"""Asks the compiler about the external headers, and decides with its answer which includes a build takes.

An *option* is a macro that only the command line of a build could define: no file, header or compiler does.
"""

import functools
import re
from collections.abc import Sequence

from mapdiff.cpp.compiler import ask_compiler
from mapdiff.cpp.compiler_output import Language, Library
from mapdiff.impact.cost.build import Build, Headers
from mapdiff.impact.cost.graph import CompiledGraph
from mapdiff.impact.search.walks import walk
from mapdiff.options import Progress

_RESERVED = re.compile(r"_[A-Z_]")
"""Such a name, as `_WIN32`, is the compiler's to define, and so is no option."""


class Compilation:
    """Of one revision or two. C and C++ are kept apart, since they read other files for the same include."""

    def __init__(self, graphs: Sequence[CompiledGraph], checkouts: Sequence[str], progress: Progress) -> None:
        self._graphs, self._progress = graphs, progress
        sources = {language: [_sources(graph, language) for graph in graphs] for language in Language}
        self._sources = {language: of_graphs for language, of_graphs in sources.items() if any(of_graphs)}
        wanted = {language: set().union(*map(_external, graphs, sources[language])) for language in self._sources}
        progress("asking the compiler", 0, 1)
        self.answer = ask_compiler(wanted, checkouts)
        self.options: set[str] = set()
        """Those that the builds so far have tested."""

    def builds(self, *, options_open: bool = False) -> list[list[Build]]:
        """For each language, a build of each revision. Options are undefined, or else all their branches count."""
        found = []
        for done, (language, sources) in enumerate(self._sources.items()):
            self._progress("weighing sources", done, len(self._sources))
            library, graphs = self.answer.libraries.get(language), self._graphs
            if library:
                is_undefined = functools.partial(self._is_undefined, library, options_open)
                decided = [graph.under(library.macros, is_undefined) for graph in graphs]
            else:
                decided = list(graphs)
            headers = Headers(library)
            found.append([Build(*each, headers) for each in zip(graphs, decided, sources, strict=True)])
        return found

    def _is_undefined(self, library: Library, options_open: bool, macro: str) -> bool:
        if library.defines(macro):
            return False
        if _RESERVED.match(macro):
            return True
        # Both revisions must agree on what is an option, or a new #define in one file would change all sources.
        if any(graph.defines(macro) for graph in self._graphs):
            return False
        self.options.add(macro)
        return not options_open


def _sources(graph: CompiledGraph, language: Language) -> list[str]:
    return sorted(file for file in graph.files() if graph.is_source(file) and Language.of(graph.path(file)) is language)


def _external(graph: CompiledGraph, sources: Sequence[str]) -> set[str]:
    """The names of the external headers that these sources may read, without their brackets."""
    return {file[1:-1] for file in walk(sources, graph.includes) if not graph.has(file)}
