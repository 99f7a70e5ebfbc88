"""Finds the maps of two revisions, and parses those that may have changed."""

from array import array
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice, repeat
from sys import intern
from typing import Any

from mapdiff.age import AGES, NEW, OLD, Age
from mapdiff.doxygen import kinds
from mapdiff.errors import MapdiffError, NotAMap
from mapdiff.inputs.revision import MAP_SUFFIXES, Revisions
from mapdiff.maps.parse.areas import Area
from mapdiff.maps.parse.imagemap import refuse_without_areas
from mapdiff.maps.read.graph import Graph
from mapdiff.maps.read.mapfiles import MapFiles, beside
from mapdiff.options import Options, Progress, matcher, with_progress

_SOURCE_MAPS = (".js.map", ".mjs.map", ".cjs.map", ".css.map", ".ts.map")
_MANY_MAPS = 5000
"""In a larger tree, memory matters more than the time that packing the areas takes."""
_MOST_PAGES_AHEAD = 100
"""Many more would not fit into the cache of git's objects until they are needed."""


class _PackedAreas(Sequence[Area]):
    """Stores columns, and makes an Area when one is asked for. It takes no slices."""

    __slots__ = ("_hrefs", "_ids", "_numbers", "_others", "_titles")

    def __init__(self, areas: Sequence[Area], shared: dict[Any, Any]) -> None:
        ids, lines, hrefs, titles, xs, ys, widths, heights, others = zip(*areas, strict=True)
        columns = [tuple(map(intern, column)) for column in (ids, hrefs, titles)] + [others]
        self._ids, self._hrefs, self._titles, self._others = map(shared.setdefault, columns, columns)
        numbers = lines + xs + ys + widths + heights
        self._numbers = array("h" if max(map(abs, numbers)) < 1 << 15 else "i", numbers)

    def __len__(self) -> int:
        return len(self._ids)

    def __getitem__(self, at: Any) -> Any:
        line, x, y, width, height = self._numbers[at :: len(self._ids)]
        return Area(self._ids[at], line, self._hrefs[at], self._titles[at], x, y, width, height, self._others[at])

    def __iter__(self) -> Iterator[Area]:
        count = len(self._ids)
        lines, *box = (self._numbers[start : start + count] for start in range(0, 5 * count, count))
        rows = zip(self._ids, lines, self._hrefs, self._titles, *box, self._others, strict=True)
        return map(tuple.__new__, repeat(Area), rows)


def _packed(graph: Graph, shared: dict[Any, Any]) -> Graph:
    """The graph in a third of the memory. `shared` keeps one object for each edge and column, as most are repeats."""
    edges = graph.edges and list(map(shared.setdefault, graph.edges, graph.edges)).copy()  # A copy has no spare room.
    nodes = _PackedAreas(graph.nodes, shared) if graph.nodes else graph.nodes
    return graph._replace(nodes=nodes, edges=edges, links=tuple(graph.links))


class Inventory:
    """Each map ends up in `graphs`, in `same`, in `errors` or, if it is some other kind of file, in `skipped`."""

    def __init__(self, revisions: Revisions, options: Options) -> None:
        self.revisions = revisions
        self.files = MapFiles(revisions.old, detail=options.drawings), MapFiles(revisions.new, detail=options.drawings)
        self.graphs: tuple[dict[str, Graph], dict[str, Graph]] = {}, {}
        """For each side, the maps that differ from the other side's at that path."""
        self.paths: tuple[set[str], set[str]] = set(), set()
        self.is_excluded = matcher(options.exclude)
        self.errors = {path: cause for path, cause in revisions.unreadable if not self.is_excluded(path)}
        self.skipped: set[str] = set()
        self.same: list[str] = []
        self._shared: dict[object, object] = {}
        if revisions.named:
            self._take_named(revisions.named)
        else:
            self._take_trees(options.progress)

    def _take_named(self, named: tuple[str | None, str | None]) -> None:
        given = [(age, path) for age, path in zip(AGES, named, strict=True) if path is not None]
        for age, path in given:
            try:
                graphs = self.files[age].graphs_in(path, in_both=all(named))
            except MapdiffError as error:
                raise type(error)(f"{path}: {error}") from None
            self.paths[age].update(graphs)
            self.graphs[age].update((each, graph) for each, graph in graphs.items() if not self.is_excluded(each))
        if not any(self.paths) and not any(self.files[age].may_be_doxygens(path) for age, path in given):
            raise NotAMap(f"{named[1] or named[0]}: neither file holds an image map, or is a page of Doxygen's")

    def _rewritten(self, paths: Iterable[str]) -> Iterator[str]:
        on_both_sides = (path for path in paths if all(each.revision.has(path) for each in self.files))
        return (path for path in on_both_sides if self.revisions.differs(path) and not self.is_excluded(path))

    def _take_trees(self, progress: Progress) -> None:
        for files, paths in zip(self.files, self.paths, strict=True):
            paths.update(path for path in files.revision.with_suffix(*MAP_SUFFIXES) if "graph_legend." not in path)
            source_maps = (path for path in paths if path.lower().endswith(_SOURCE_MAPS))
            self.skipped.update(path for path in source_maps if not self.is_excluded(path))
            paths -= self.skipped
        self._find_embedded()
        blocked = tuple(folder for folder, _ in self.revisions.unreadable)
        every = sorted(self.paths[OLD] | self.paths[NEW])
        # A map takes longer to parse than to unpack, so in between git has time for pages that are compared later.
        pages = islice(self._rewritten(self.files[NEW].pages), _MOST_PAGES_AHEAD)
        paths_ahead = (path for each in self._rewritten(every) for path in (each, *islice(pages, 1)))
        self.revisions.will_read((age, path) for path in paths_ahead for age in AGES)
        for path in with_progress("reading maps", every, progress):
            if self.is_excluded(path) or path.startswith(blocked):
                continue
            if path in self.paths[OLD] and path in self.paths[NEW] and not self.differs(path):
                self._count_same(path)
            else:
                self._parse(path)

    def differs(self, path: str) -> bool:
        """Whether a map changed. A label can change and leave it as it was, so the files beside it count too."""
        old, new = self.files
        if path in old.embedded or path in new.embedded:
            if old.embedded.get(path) != new.embedded.get(path):
                return True
        elif self.revisions.differs(path):
            return True
        for other in (beside(path, extension) for extension in (".md5", ".dot", ".svg")):
            if old.revision.has(other) and new.revision.has(other):
                return self.revisions.differs(other)
        return False

    def _count_same(self, path: str) -> None:
        """Counts an unchanged map. One with none of the usual names is looked at first, as it may be a linker's."""
        try:
            if self.revisions.whole and not _has_usual_name(path) and path not in self.files[NEW].embedded:
                refuse_without_areas(self.revisions.new.read(path).data)
            self.same.append(path)
        except NotAMap:
            self.skipped.add(path)
        except MapdiffError as error:
            self.errors[path] = str(error)

    def _parse(self, path: str) -> None:
        found: dict[Age, Graph] = {}
        foreign = ""
        for age, files in zip(AGES, self.files, strict=True):
            try:
                if path in self.paths[age]:
                    found[age] = files.graph(path)
            except NotAMap as error:
                foreign = str(error)
            except MapdiffError as error:
                self.errors[path] = str(error)
                return
        if not foreign:
            for age, graph in found.items():
                self.graphs[age][path] = _packed(graph, self._shared) if len(self.paths[age]) > _MANY_MAPS else graph
        elif _has_usual_name(path) or any(graph.order for graph in found.values()):
            self.errors[path] = foreign
        else:
            self.skipped.add(path)

    def _has_maps(self, age: Age) -> bool:
        for path in self.paths[age]:
            try:
                if _has_usual_name(path) or self.files[age].graph(path).order:
                    return True
            except NotAMap:
                continue
            except MapdiffError:
                return True
        return False

    def _find_embedded(self) -> None:
        """Falls back on SVG files and pages for a side that has no map files."""
        bare = [age for age in AGES if not self._has_maps(age)]
        if not self.revisions.whole and len(bare) < 2:
            return  # A patch that only adds or deletes maps.
        for age in bare:
            # An SVG has labels and edges, so it comes last and takes the place of a page's copy of the same map.
            for path in self.files[age].pages + sorted(self.files[age].revision.with_suffix(".svg")):
                if not self.is_excluded(path):
                    self._take_embedded(age, path, skip_if_same=len(bare) == 2)
        for age in bare:
            embedded = self.files[age].embedded
            self.paths[age].update(path for path in embedded if embedded[path].file not in self.errors)

    def _take_embedded(self, age: Age, path: str, *, skip_if_same: bool) -> None:
        files, in_both = self.files[age], self.files[age.other].revision.has(path)
        if skip_if_same and in_both and not self.revisions.differs(path):
            if age is NEW and (data := files.revision.evidence(path).data):
                self.same += [path] * (data.count(b"</map>") + data.count(b'class="graph"'))
            return
        try:
            if not files.revision.read(path).partial:
                files.take_embedded(path, in_both=in_both)
            elif age is NEW and any(each.shows_areas(path) for each in self.files):
                self.errors[path] = "the patch holds only part of this page's maps; make it with more context"
        except NotAMap:
            pass
        except MapdiffError as error:
            self.errors[path] = str(error)


def _has_usual_name(path: str) -> bool:
    return path.lower().endswith(".png.map") or kinds.by_name(kinds.stem_of(path)) is not None
