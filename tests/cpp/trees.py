"""The sources of two revisions, held in dicts."""

from types import SimpleNamespace

from mapdiff.assemble.sources import with_what_was_read
from mapdiff.cpp import doubts
from mapdiff.cpp.sources import Sources
from mapdiff.diff.includes import IncludeDiff
from mapdiff.diff.model import CHANGES
from mapdiff.inputs.revision import SourcePair, SourceTree
from mapdiff.options import BuildSettings, Options
from mapdiff.report import Report


class Link(str):
    """The target of a symbolic link."""


class Files(SourceTree):
    def __init__(self, files):
        self._links = {path: text for path, text in files.items() if isinstance(text, Link)}
        self._files = {path: text for path, text in files.items() if path not in self._links}
        self.reads = []

    def paths(self):
        return self._files.keys()

    def links(self):
        return self._links

    def read(self, path):
        self.reads.append(path)
        text = self._files[path]
        return text if isinstance(text, bytes) else text.encode()


def pair_of(old, changes):
    """`changes` is laid over `old`, and None deletes a file."""
    new = {path: text for path, text in (old | changes).items() if text is not None}
    changed = {path for path in changes if old.get(path) != new.get(path)}
    return SourcePair(Files(old), Files(new), (), changed)


def compared(old, changes, **settings):
    sources = Sources(pair_of(old, changes), Options(build=BuildSettings(**settings)))
    diff = IncludeDiff(sources)
    edges = [(CHANGES[age], *edge) for age, *edge in diff.edges]
    warnings = doubts.warnings(sources, diff.graphs)
    notes = with_what_was_read(Report(), sources, diff.graphs[1], ()).notes
    return SimpleNamespace(sources=sources, diff=diff, graphs=diff.graphs, edges=edges, warnings=warnings, notes=notes)


def edited_files(read):
    return sorted({edit.subject.path for edit in read.diff.edits()})


def graph_of(files, **settings):
    return compared({}, files, **settings).graphs[1]


def includes_of(graph, file):
    """Each header with its conditions as text, which is empty for one that is always taken."""
    return {
        header: " || ".join(" && ".join(map(str, way)) for way in graph.ways(file, header))
        for header in graph.includes(file)
    }
