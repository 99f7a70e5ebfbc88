"""The way into this package: the sources of two revisions, their include graphs, and how those differ."""

import functools
from collections.abc import Iterator
from typing import NamedTuple

from mapdiff.age import AGES, NEW, OLD
from mapdiff.cpp.conditions import Term, further_ways
from mapdiff.cpp.files import SourceFiles
from mapdiff.cpp.graph import SourceGraph
from mapdiff.cpp.includes import Includes
from mapdiff.cpp.macros import TreeMacros
from mapdiff.inputs.revision import SourcePair, some
from mapdiff.options import Options
from mapdiff.report.basics import Change


class IncludeChange(NamedTuple):
    """An include that some build takes in only one revision, or with other macros. The ends are keys of the graphs."""

    change: Change
    source: str
    target: str


class Sources(SourceFiles):
    def __init__(self, pair: SourcePair, options: Options) -> None:
        super().__init__(pair, options)
        old, new = self.trees
        newer = Includes(TreeMacros(new, self.settings))
        self.includes = Includes(TreeMacros(old, self.settings), newer, old.has_includes_as_in_new), newer
        self.graphs = [SourceGraph(self, age, self.includes[age]) for age in AGES]

    @functools.cached_property
    def changed_edges(self) -> list[IncludeChange]:
        old, new = self.graphs
        found: list[IncludeChange] = []
        for file in self.files if self.may_differ else ():
            if old.edges(file) is not new.edges(file):
                found += (IncludeChange("removed", file, each) for each in _gained(new, old, file))
                found += (IncludeChange("added", file, each) for each in _gained(old, new, file))
        found += (IncludeChange(change, *edge) for edge in self.switched for change in ("removed", "added"))
        return list(dict.fromkeys(found))

    @functools.cached_property
    def switched(self) -> dict[tuple[str, str], tuple[set[Term], set[Term]]]:
        """The kept includes behind which the includer's macros decide other tests now, with the terms of each side."""
        if not self.may_differ:
            return {}
        (old, new), tree = self.graphs, self.trees[OLD]
        is_far_reaching = (
            tree.changed_macros and self.includes[OLD].switch_values() != self.includes[NEW].switch_values()
        )
        found = {}
        for file in (
            each for each in self.files if each in self.changed or (is_far_reaching and tree.near_changes.by(each))
        ):
            kept = old.edges(file).keys() & new.edges(file).keys()
            for header in sorted(kept & {*old.passages(file), *new.passages(file)}):
                before, after = old.settled(file, header, new), new.settled(file, header, old)
                if before != after:
                    found[file, header] = before - after, after - before
        return found

    def notes(self) -> list[str]:
        """Names the unchanged files that could not be read. It knows only those met so far, so ask last."""
        unread = set(self.graphs[NEW].unread()) - self.unreadable().keys()
        return [f"Not read, so chains of includes end there: {some(unread)}."] if unread else []


def _gained(before: SourceGraph, after: SourceGraph, file: str) -> Iterator[str]:
    """The headers that some build of a file includes only in `after`."""
    had = before.edges(file)
    for header, line in after.edges(file).items():
        if header not in had or further_ways(had[header].ways, line.ways):
            yield header
