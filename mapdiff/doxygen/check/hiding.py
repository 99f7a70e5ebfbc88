"""Takes the leftovers of earlier builds out of a comparison, reading only the indexes and the pages around a change.

The indexes list each file, class, namespace and group of the present build. A page that they lack is a leftover, unless
one of the pages that it links to is listed and links back. A graph is one if no remaining page shows it.
"""

import contextlib
import functools
from collections import defaultdict
from collections.abc import Callable, Collection, Iterator, Sequence
from typing import NamedTuple

from mapdiff.age import AGES, Age
from mapdiff.doxygen import kinds, names
from mapdiff.doxygen.check.output import Output, by_root
from mapdiff.doxygen.check.roles import PICTURES, owners_of
from mapdiff.doxygen.check.unlinked import is_left_by_name, leftovers_among
from mapdiff.errors import MapdiffError
from mapdiff.inputs.revision import Content, Revision, Revisions
from mapdiff.report.basics import plural

_GRAPH_ENDINGS = (".map", ".md5", ".dot", "_org.svg", *PICTURES)


class _Without:
    """A revision less some files."""

    def __init__(self, revision: Revision, hidden: set[str]) -> None:
        self._revision, self._hidden = revision, hidden
        self._paths = dict.fromkeys(path for path in revision.paths() if path not in hidden).keys()

    def paths(self) -> Collection[str]:
        return self._paths

    def has(self, path: str) -> bool:
        return path not in self._hidden and self._revision.has(path)

    def read(self, path: str) -> Content:
        return self._revision.read(path)


class _Folder:
    """One revision of a docs folder, as against the other."""

    def __init__(self, output: Output, other: Output, differs: Callable[[str], bool]) -> None:
        self.output, self._other, self._differs = output, other, differs
        self._shown_on = functools.cache(self._graphs_on)

    @functools.cached_property
    def _changed(self) -> set[str]:
        """The pages that differ from the other revision's, or came into the indexes or left them."""
        pages = set(self.output.pages)
        in_both = pages.intersection(self._other.pages) - (self.output.listed ^ self._other.listed)
        return pages.difference(path for path in in_both if not self._differs(path))

    def _is_linked_back(self, path: str) -> bool:
        output = self.output
        neighbours = (link for link in output.page(path).links if link in output.listed and output.revision.has(link))
        return any(path in output.page(link).links for link in neighbours)

    @functools.cached_property
    def pages(self) -> set[str]:
        """The leftovers among the pages. One that was rewritten while no index lists it is of the present build."""
        output, other = self.output, self._other
        unlisted = [path for path in output.pages if path not in output.listed]
        in_change = {path for path in unlisted if not other.revision.has(path) or path in other.listed}
        linked_back = set(filter(self._is_linked_back, leftovers_among(output, in_change)))
        left = leftovers_among(output, in_change - linked_back)
        return left | {path for path in unlisted if path not in self._changed and is_left_by_name(output, path)}

    @functools.cached_property
    def _by_name(self) -> dict[str, list[str]]:
        found = defaultdict(list)
        for path in self.output.pages:
            found[kinds.stem_of(path)].append(path)
        return found

    @functools.cached_property
    def _graphs(self) -> dict[str, list[str]]:
        """Each graph with the pages that may show it, leftovers among them."""
        paths = (path for path in self.output.paths if path.endswith((".map", ".svg")))
        graphs = {path[:-4].removesuffix("_org") for path in paths}
        by_name = self._by_name
        return {
            graph: [page for stem in owners_of(graph.rpartition("/")[2]) for page in by_name.get(stem, ())]
            for graph in graphs
        }

    def _graphs_on(self, page: str) -> set[str]:
        """In lower case, as a file keeps its old name on Windows and macOS if only the case changes."""
        return set() if page in self.pages else {each[:-4].lower() for each in self.output.pictures_on(page)}

    @functools.cached_property
    def _shown_on_changed_pages(self) -> set[str]:
        """A graph's name can mislead, as with INLINE_SIMPLE_STRUCTS, or with the counters of an old Doxygen."""
        return {graph for page in self._changed for graph in self._shown_on(page)}

    def _is_redrawn(self, graph: str) -> bool:
        paths = (graph + ending for ending in (".map", ".svg"))
        return any(
            self._differs(path) for path in paths if self.output.revision.has(path) and self._other.revision.has(path)
        )

    def _is_left(self, graph: str, owners: Sequence[str], other: "_Folder") -> bool:
        in_both = graph in other._graphs
        if names.counter(graph.rpartition("/")[2]) is not None:
            if not self.output.has_short_names:
                return True
            if in_both and graph.lower() not in other._shown_on_changed_pages:
                return False
        elif not owners:
            return False
        elif in_both and self._changed.isdisjoint(owners):
            # Nothing around it changed, so no page is read. It goes with its page, unless it was drawn anew.
            return self.pages.issuperset(owners) and not self._is_redrawn(graph)
        is_shown = any(graph.lower() in self._shown_on(page) for page in owners)
        return not is_shown and graph.lower() not in self._shown_on_changed_pages

    def graphs(self, other: "_Folder") -> set[str]:
        """The leftovers among the graphs, each as the path that its files share."""
        return {graph for graph, owners in self._graphs.items() if self._is_left(graph, owners, other)}

    def former_pictures(self) -> set[str]:
        """An SVG file is evidence, so it must not outlive a change of DOT_IMAGE_FORMAT. One page tells the format."""
        vectors = (path[:-4] for path in self.output.paths if path.endswith(".svg"))
        doubled = [each for each in vectors if each in self._graphs and self.output.revision.has(f"{each}.png")]
        for graph in sorted(doubled):
            owners = (path for path in self._graphs[graph] if path in self.output.listed)
            pictures = {each for path in owners for each in self.output.pictures_on(path)}
            for present, former in (".svg", ".png"), (".png", ".svg"):
                if graph + present in pictures:
                    return {each + former for each in doubled}
        return set()


class _Left(NamedTuple):
    """What is hidden of one revision."""

    pages: set[str]
    graphs: set[str]
    pictures: set[str]

    def paths(self) -> set[str]:
        return {*self.pages, *self.pictures, *(graph + each for graph in self.graphs for each in _GRAPH_ENDINGS)}


def _find(old: Output, new: Output, differs: Callable[[str], bool]) -> Iterator[tuple[Age, _Left]]:
    """The leftovers of one folder, unless nothing in it changed."""
    if not (old.pages or new.pages) or (set(old.paths) == set(new.paths) and not any(map(differs, new.pages))):
        return
    sides = _Folder(old, new, differs), _Folder(new, old, differs)
    # What only one side could rule out would pass for new or deleted on the other.
    if all(each.has_contents() or not each.paths for each in (old, new)):
        for age, side in zip(AGES, sides, strict=True):
            yield age, _Left(side.pages, side.graphs(sides[age.other]), side.former_pictures())


def _notes(left: Sequence[_Left]) -> Iterator[str]:
    """What is a leftover on both sides is no part of the change, and is not counted."""
    for age in AGES:
        own, other = left[age], left[age.other]
        counts = {"page": len(own.pages - other.pages), "graph": len(own.graphs - other.graphs)}
        if words := [plural(count, noun) for noun, count in counts.items() if count]:
            yield f"not compared: {' and '.join(words)} that an earlier build left in the {age.name.lower()} docs"


def without_leftovers(revisions: Revisions) -> Revisions:
    """With a note on how many were hidden. A patch, or a folder without indexes, cannot tell and stays as it is."""
    if not revisions.are_trees:
        return revisions
    differs = functools.cache(revisions.differs)
    before, after = by_root(revisions.old), by_root(revisions.new)
    left = [_Left(set(), set(), set()) for _ in AGES]
    for root in before.keys() | after.keys():
        old, new = Output(revisions.old, root, before.get(root, ())), Output(revisions.new, root, after.get(root, ()))
        with contextlib.suppress(MapdiffError):  # Whoever reads that page next reports the cause.
            for age, found in list(_find(old, new, differs)):
                for total, more in zip(left[age], found, strict=True):
                    total.update(more)
    old_side, new_side = (
        _Without(each, hidden) if (hidden := found.paths()) else each
        for each, found in zip((revisions.old, revisions.new), left, strict=True)
    )
    return revisions._replace(old=old_side, new=new_side, differs=differs, notes=(*revisions.notes, *_notes(left)))
