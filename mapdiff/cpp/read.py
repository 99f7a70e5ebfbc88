"""The way into this package for a comparison: all that later stages need of the sources of two revisions."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from mapdiff.age import AGES
from mapdiff.cpp import doubts
from mapdiff.cpp.evidence import SourceEvidence
from mapdiff.cpp.graph import SourceGraph
from mapdiff.cpp.sources import IncludeChange, Sources
from mapdiff.inputs.revision import SourcePair
from mapdiff.options import Options


class ReadSources(NamedTuple):
    sources: Sources
    graphs: Sequence[SourceGraph]
    evidence: Sequence[SourceEvidence]
    edges: Sequence[IncludeChange]
    warnings: Sequence[str]


def read_sources(
    pair: SourcePair, options: Options, is_other_source: Callable[[str], bool] = lambda _: False
) -> ReadSources:
    sources = Sources(pair, options, is_other_source)
    evidence = [SourceEvidence(sources, age) for age in AGES]
    return ReadSources(sources, sources.graphs, evidence, sources.changed_edges, doubts.warnings(sources))
