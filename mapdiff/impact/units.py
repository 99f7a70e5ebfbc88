"""The things that a cycle can be made of: files, directories, modules or components.

One unit is linked to another if one of its files includes a file of the other.
"""

import posixpath
import re
from collections.abc import Callable, Iterable, Sequence
from functools import cache, cached_property
from typing import Literal

from mapdiff.cpp.conditions import ALWAYS, Ways
from mapdiff.cpp.suffixes import is_compiled, made_from
from mapdiff.graphs.walks import Test, groups
from mapdiff.grouping import collect
from mapdiff.impact.patterns import name_in, path_test
from mapdiff.impact.routes import Routes
from mapdiff.impact.search import Edge, SearchGraph
from mapdiff.options import NAME
from mapdiff.report.basics import Ref

UnitKind = Literal["files", "directories", "modules", "components"]
UnitLink = tuple[str, str]
"""A unit, and one that it uses."""

_SOURCE_FOLDERS = {"src", "source", "sources", "lib", "private"}
_USERS = re.compile(r"test|bench|fuzz|example|sample|demo|mock|stub|fake|^tools?$")
"""Sources in such a folder use a header of their name, or stand in for its source."""


class Units:
    """One revision's graph, with its files grouped into units of one kind."""

    def __init__(self, graph: SearchGraph, kind: UnitKind, components: Sequence[str] = ()) -> None:
        self.graph, self.kind = graph, kind
        self._component = component_namer(components)
        self.of, self.uses, self.ways = cache(self._of), cache(self._uses), cache(self._ways)
        self.routes = Routes(self.uses, self.ways, of_cycles=True)

    @cached_property
    def files(self) -> dict[str, list[str]]:
        """The files of each unit. Ask only where needed, since it takes the path of every file."""
        return collect((unit, file) for file in self.graph.files() if (unit := self.of(file)))

    @cached_property
    def group_of(self) -> dict[str, int]:
        """A number for each unit, the same for those that all reach each other."""
        return {unit: number for number, group in enumerate(groups(self.files, self.uses)) for unit in group}

    def cyclic_links(self, is_bound: Test = bool) -> dict[UnitLink, list[Edge]]:
        """Each link within a group that bound files make, with their includes. Sorted by the unit that it leads to."""
        group_of = self.group_of
        links = sorted((to, unit) for unit in group_of for to in self.uses(unit) if group_of[to] == group_of[unit])
        found = {(unit, to): [edge for edge in self.includes((unit, to)) if is_bound(edge[0])] for to, unit in links}
        return {link: edges for link, edges in found.items() if edges}

    def link(self, edge: Edge) -> UnitLink | None:
        """The link that an include makes. None within one unit, unless a file includes itself."""
        source, target = self.of(edge[0]), self.of(edge[1])
        return (source, target) if source and target and (source != target or self.kind == "files") else None

    def includes(self, link: UnitLink) -> list[Edge]:
        """The includes that make the link, first those that every build takes."""
        return sorted(self.uses(link[0]).get(link[1], ()), key=lambda edge: not self.graph.is_always(*edge))

    def ref(self, unit: str) -> Ref:
        if self.kind == "files":
            return self.graph.ref(unit)
        return Ref(unit, None, f"{unit}/" if self.kind == "directories" else unit)

    def as_named_in(self, other: "Units", link: UnitLink) -> UnitLink:
        """The link by the names that its units have in another revision, so that a rename leaves old cycles old."""
        return self._former_name(other, link[0]), self._former_name(other, link[1])

    def _former_name(self, before: "Units", unit: str) -> str:
        if self.kind == "files" or unit in before.files:
            return unit
        origins = {origin for origin in map(before.of, self.files.get(unit, ())) if origin}
        return origins.pop() if len(origins) == 1 and origins.isdisjoint(self.files) else unit

    def _of(self, file: str) -> str | None:
        """The file's unit. None for an external header, and for a file in no component."""
        if not self.graph.has(file):
            return None
        if self.kind == "files":
            return file
        path = self.graph.path(file)
        if self.kind == "modules":  # A source with no header beside it joins the header that it implements.
            return self._implemented.get(file) or _stem(path)
        return self._component(path) if self.kind == "components" else posixpath.dirname(path) or "."

    @cached_property
    def _implemented(self) -> dict[str, str]:
        """For each source, the stem of the header that it implements. Of several sources, the best placed do."""
        graph = self.graph
        headers = {_stem(path) for path in map(graph.path, graph.files()) if not is_compiled(path)}
        sources = {file: _stem(graph.path(file)) for file in graph.files() if is_compiled(graph.path(file))}
        claims = {}
        for file, own in sources.items():
            included = (_stem(graph.path(each)) for each in graph.includes(file) if graph.has(each))
            stems = [own] if own in headers else included
            claims[file] = max(((_claim(own, stem), stem) for stem in stems), default=(0, own))
        best = {stem: claim for claim, stem in sorted(claims.values())}
        return {file: stem for file, (claim, stem) in claims.items() if claim and claim == best[stem]}

    def _uses(self, unit: str) -> dict[str, list[Edge]]:
        files = [unit] if self.kind == "files" else self.files.get(unit, ())
        edges = ((file, each) for file in files for each in self.graph.includes(file))
        return collect((link[1], edge) for edge in edges if (link := self.link(edge)))

    def _ways(self, unit: str, used: str) -> Ways:
        ways = dict.fromkeys(way for edge in self.uses(unit).get(used, ()) for way in self.graph.ways(*edge))
        return ALWAYS if () in ways else tuple(ways)


def _stem(path: str) -> str:
    return posixpath.splitext(made_from(path) or path)[0]


def _claim(source: str, header: str) -> int:
    """How likely a source is to implement a header that it includes. Both are paths without a suffix.

    It is 2 for `src/io/log` and `include/acme/io/log`, 1 for `impl/log` and `api/log`, and 0 for `tests/log`.
    """
    (*folders, name), (*header_folders, header_name) = source.lower().split("/"), header.lower().split("/")
    others = set(folders) - _SOURCE_FOLDERS - set(header_folders)
    return 0 if name != header_name or any(map(_USERS.search, others)) else 1 if others else 2


def component_namer(patterns: Iterable[str]) -> Callable[[str], str | None]:
    """Gives a path's component: the first pattern that it fits, with `{name}` filled in, as in `libs/mail`."""
    is_kept = path_test([each for each in patterns if each.startswith("!")])
    named = [(each.removesuffix("/*").strip("/"), name_in(each)) for each in patterns if not each.startswith("!")]

    def component(path: str) -> str | None:
        found = (label.replace(NAME, name) for label, name_of in named if (name := name_of(path)) is not None)
        return next(found, None) if is_kept(path) else None

    return component
