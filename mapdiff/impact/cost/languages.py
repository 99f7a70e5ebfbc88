"""Sorts the sources by language, since C and C++ read other files for the same include, and asks the compiler."""

from collections.abc import Sequence

from mapdiff.cpp.compiler import Answer, ask_compiler
from mapdiff.cpp.compiler_output import Language
from mapdiff.impact.cost.build import Build, Headers
from mapdiff.impact.cost.graph import CompiledGraph
from mapdiff.impact.search.walks import walk
from mapdiff.options import Progress


def make_builds(
    graphs: Sequence[CompiledGraph], checkouts: Sequence[str], progress: Progress
) -> tuple[Answer, list[list[Build]]]:
    """The compiler's answer, and for each graph its builds: one for each language that any graph has."""
    sources = {language: [_sources(graph, language) for graph in graphs] for language in Language}
    sources = {language: of_graphs for language, of_graphs in sources.items() if any(of_graphs)}
    wanted = {language: set().union(*map(_external, graphs, of_graphs)) for language, of_graphs in sources.items()}
    progress("asking the compiler", 0, 1)
    answer = ask_compiler(wanted, checkouts)
    headers = {language: Headers(answer.libraries.get(language)) for language in sources}
    builds = []
    for number, graph in enumerate(graphs):
        progress("weighing revisions", number, len(graphs))
        builds.append([Build(graph, sources[language][number], headers[language]) for language in sources])
    return answer, builds


def _sources(graph: CompiledGraph, language: Language) -> list[str]:
    return sorted(file for file in graph.files() if graph.is_source(file) and Language.of(graph.path(file)) is language)


def _external(graph: CompiledGraph, sources: Sequence[str]) -> set[str]:
    """The names of the external headers that these sources may read, without their brackets."""
    return {file[1:-1] for file in walk(sources, graph.includes) if not graph.has(file)}
