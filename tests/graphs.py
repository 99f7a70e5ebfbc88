"""Include graphs for the tests of `mapdiff.impact`, with no map behind them.

A project is a dict from each file's key to the keys that it includes. A key that no file has is an external header.
"""

from mapdiff.impact.assess import assess
from mapdiff.impact.graph import ChangedInclude
from mapdiff.project.conditions import ALWAYS
from mapdiff.report.basics import Location, Ref


class Graph:
    """Records its questions. A key is also the path, unless `paths` gives another."""

    def __init__(self, project, paths=None, exact=True):
        self.project, self.paths, self.exact, self.asked = project, paths or {}, exact, []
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
        return ALWAYS

    def location(self, file, header):
        return None

    def is_reported(self, file):
        return True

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

    def has_evidence(self):
        return bool(self.project)


def project(text):
    """From `a.h: b.h <x>; c.h: a.h`. What is not in angle brackets is a file."""
    lines = (part.split(":") for part in text.split(";") if part.strip())
    found = {file.strip(): includes.split() for file, includes in lines}
    return {each: [] for includes in found.values() for each in includes if each[0] != "<"} | found


def edges(files):
    return [(file, each) for file, includes in files.items() for each in includes]


def changes(old, new, ignored=()):
    """Each is its own cause. Its line is its place among the file's includes."""
    found = []
    for change, here, there in ("added", new, old), ("removed", old, new):
        known = set(edges(there))
        for source, target in edges(here):
            if (source, target) not in known:
                cause = None if (source, target) in ignored else len(found)
                location = Location(source, here[source].index(target) + 1)
                found.append(ChangedInclude(change, source, target, cause, location))
    return found


def impact(old, new, *rules, why=None, ignored=()):
    """Each side is a Graph, a project, or the text of one."""
    old, new = (project(side) if isinstance(side, str) else side for side in (old, new))
    old, new = (Graph(side) if isinstance(side, dict) else side for side in (old, new))
    return assess(old, new, changes(old.project, new.project, ignored), rules=rules, why=why)


def names(path):
    return " ".join(each.name for each in path)
