"""Graphs with lines, and a made-up compiler, for the tests of cost. See tests/graphs.py for the notation."""

from mapdiff.cpp.compiler import Answer, ExternalHeaders, Language
from mapdiff.impact.cost.weigh import weigh_change, weigh_revision
from mapdiff.options import Options
from tests.graphs import Graph, changes, project

SYSTEM = {"/map": ["/base", "/tree"], "/set": ["/tree"], "/tree": ["/base"], "/base": ["/config"], "/config": ["/base"]}
SYSTEM_LINES = {"/map": 1000, "/set": 2000, "/tree": 4000, "/base": 8000, "/config": 16000}


def ask_compiler(headers, checkouts, needed):
    """C++ has <map> and <set>, and C has only <base>."""
    found = {Language.CXX: ("map", "set", "base"), Language.C: ("base",)}
    libraries = {
        language: ExternalHeaders({name: f"/{name}" for name in found[language]}, SYSTEM, SYSTEM_LINES, {}, frozenset())
        for language in headers
    }
    return Answer(libraries, "made-up")


class Sized(Graph):
    """A file has 10 lines, unless `lines` gives another number. Only the files in `reported` are, if that is given."""

    def __init__(self, files, lines=None, reported=None):
        super().__init__(project(files) if isinstance(files, str) else files)
        self.sizes, self.only = lines or {}, reported

    def lines(self, file):
        return self.sizes.get(file, 10) if self.has(file) else 0

    def is_read(self, file):
        return self.lines(file) > 0

    def is_source(self, file):
        return file.endswith((".cpp", ".c"))

    def is_reported(self, file):
        return self.only is None or file in self.only

    def is_vendored(self, file):
        return False

    def defines(self, macro):
        return False

    def under(self, compiler):
        return self


def _sized(side):
    return side if isinstance(side, Sized) else Sized(side)


def of_change(old, new, *rules):
    """The result, and the weights by the includes' two ends."""
    old, new = _sized(old), _sized(new)
    changed = changes(old, new)
    weighed = weigh_change(old, new, changed, Options(rules=rules), [])
    return weighed, {f"{each.source} {each.target}": weighed.weights[each.cause] for each in changed}


def of_revision(graph):
    return weigh_revision(_sized(graph), Options(), [])
