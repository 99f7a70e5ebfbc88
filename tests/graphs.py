"""Include graphs for the tests of `mapdiff.impact`, with no map behind them.

A project is a dict from each file's key to the keys that it includes. A key that no file has is an external header.
In the text of a project, `b.h?X&!Y` is an include under two conditions, and `~X` a condition that does not last.
"""

from mapdiff.cpp.conditions import ALWAYS, Term
from mapdiff.impact.assess import assess, survey
from mapdiff.impact.graph import ChangedInclude, IncludeGraph
from mapdiff.options import Options
from mapdiff.report.basics import Location, Ref


class Graph(IncludeGraph):
    """Records its questions. A key is also the path, unless `paths` gives another."""

    def __init__(self, project, paths=None, exact=True, ways=None, unreported=()):
        self.project, self.paths, self.exact, self.asked = project, paths or {}, exact, []
        self.conditional, self.unreported = ways or {}, unreported
        self.users = {}
        for file, includes in project.items():
            for each in includes:
                self.users.setdefault(each, []).append(file)

    def has(self, file):
        self.asked.append(("has", file))
        return file in self.project

    def includes(self, file):
        self.asked.append(("includes", file))
        return self.project.get(file, ())

    def ways(self, file, header):
        return self.conditional.get((file, header), ALWAYS)

    def location(self, file, header):
        return Location(self.path(file), self.project[file].index(header) + 1 if header else None)

    def is_reported(self, file):
        return file not in self.unreported

    def includers(self, file):
        self.asked.append(("includers", file))
        return self.users.get(file, ())

    def files(self):
        self.asked.append(("files", None))
        return self.project.keys()

    def path(self, file):
        return self.paths.get(file, file)

    def ref(self, file):
        return Ref(file, None, file)

    def is_exact(self):
        return self.exact


def project(text):
    """From `a.h: b.h <x>; c.h: a.h`. What is not in angle brackets is a file."""
    lines = (part.split(":") for part in text.split(";") if part.strip())
    found = {file.strip(): includes.split() for file, includes in lines}
    return {each: [] for includes in found.values() for each in includes if each[0] != "<"} | found


def graph(side, **more):
    """From a Graph, a project, or the text of one."""
    if isinstance(side, Graph):
        return side
    if isinstance(side, dict):
        return Graph(side, **more)
    written = {file: includes for file, includes in project(side).items() if "?" not in file}
    ways = {}
    for file, each in edges(written):
        header, _, tests = each.partition("?")
        way = tuple(Term(test.strip("!~"), "!" not in test, "~" not in test) for test in tests.split("&") if test)
        ways[file, header] = (*ways.get((file, header), ()), way)
    files = {header: [] for _, header in ways if header[0] != "<"} | {file: [] for file in written}
    for file, header in ways:
        files[file].append(header)
    return Graph(files, ways=ways, **more)


def edges(files):
    return [(file, each) for file, includes in files.items() for each in includes]


def changes(old, new, ignored=()):
    """The includes that only one graph has, or has with these conditions. Each is its own cause."""
    found = []
    for change, here, there in ("added", new, old), ("removed", old, new):
        known = set(edges(there.project))
        for edge in edges(here.project):
            if edge not in known or there.ways(*edge) not in (ALWAYS, here.ways(*edge)):
                is_reported = edge not in ignored and here.is_reported(edge[0])
                cause = len(found) if is_reported else None
                found.append(ChangedInclude(change, *edge, cause, here.location(*edge), is_reported))
    return found


def impact(old, new, *rules, why=None, ignored=(), chains=False, **more):
    old, new = graph(old), graph(new)
    options = Options(rules=rules, why=why, is_for_html=chains)
    return assess(old, new, changes(old, new, ignored), options, **more)


def state(side, *rules, why=None, shape=False):
    return survey(graph(side), Options(rules=rules, why=why, is_for_html=shape))


def names(path):
    return " ".join(each.name for each in path)


def texts(items):
    return [each.text for each in items]
