"""The maps of one revision as graphs, and the files that lie beside them."""

import contextlib
import functools
import posixpath

from mapdiff.doxygen import kinds, names
from mapdiff.doxygen.kinds import COLLABORATION, INCLUDE, INCLUDED_BY, INHERITANCE, Kind, stem_of
from mapdiff.doxygen.pages import is_doxygens
from mapdiff.doxygen.parse.markup import decode
from mapdiff.errors import MapdiffError, NotAMap
from mapdiff.grouping import collect
from mapdiff.inputs.revision import PAGE_SUFFIXES, Revision, has_docs_suffix, has_page_suffix, is_map, suffix
from mapdiff.maps.parse.areas import ImageMap
from mapdiff.maps.parse.imagemap import is_page, read_maps
from mapdiff.maps.read.from_areas import graph_of
from mapdiff.maps.read.graph import Graph

_NOT_PAGES = ("", ".js", ".tex", ".rtf", ".pdf", ".eps", ".3")
"""Doxygen's other outputs, which are named as its pages are."""


def beside(path: str, extension: str) -> str:
    """The path of a map's file with another extension. Sphinx calls the map of `x.png` `x.png.map`."""
    base = path.rpartition(".")[0]
    return base if base.endswith(extension) else base + extension


class MapFiles:
    def __init__(self, revision: Revision, *, detail: bool) -> None:
        self.revision = revision
        self.embedded: dict[str, ImageMap] = {}
        """The maps that are no file of their own, because they were found in a page or made from an SVG."""
        self._detail = detail

    def may_be_doxygens(self, path: str) -> bool:
        """Goes by a page's markup. The part that a patch holds can be plain paragraphs, which rule nothing out."""
        data, partial = self.revision.evidence(path)
        return partial or is_doxygens(decode(data))

    @functools.cached_property
    def pages(self) -> list[str]:
        """The pages' paths. HTML_FILE_EXTENSION is free text, so one file of each unknown extension is looked at."""
        found = self.revision.with_suffix(*PAGE_SUFFIXES)
        unknown = (each for each in self.revision.by_suffix if not has_docs_suffix(each) and each not in _NOT_PAGES)
        others = self.revision.with_suffix(*unknown)
        for paths in collect(((names.site_root(path), suffix(path)), path) for path in others).values():
            sample = min((path for path in paths if kinds.is_doxygen_page(stem_of(path))), default="")
            data, partial = self.revision.evidence(sample)
            if is_page(data) or (partial and b"</div>" in data):
                found += paths
        return sorted(found)

    def graph(self, path: str, kind: Kind | None = None) -> Graph:
        """Reads a map, without what the files beside it add. Raises MapdiffError."""
        if path in self.embedded:
            return graph_of(path, self.embedded[path], kind, detail=self._detail)
        data, partial = self.revision.read(path)
        first, *rest = read_maps(data, partial=partial)
        areas = first.areas + [area for other in rest for area in other.areas]
        whole = first._replace(areas=areas, file=path, partial=partial)
        return graph_of(path, whole, kind or self._kind_of_counter(path, first.name), detail=self._detail)

    def graphs_in(self, path: str, *, in_both: bool) -> dict[str, Graph]:
        """Reads a file that the user named: a map, an SVG, or a page, which may be a copy such as `page.html.orig`."""
        holds_maps = has_page_suffix(path) or suffix(path) == ".svg"
        if holds_maps or (not is_map(path) and is_page(self.revision.read(path).data)):
            self.take_embedded(path, in_both=in_both)
            return {each: self.graph(each) for each in self.embedded}
        return {path: self.graph(path)}

    def take_embedded(self, path: str, *, in_both: bool) -> None:
        """Adds the maps of a page or SVG. Each gets the path that its own file would have, so it pairs with one."""
        data = self.revision.read(path).data
        if in_both and not data.strip():
            raise MapdiffError("the file is empty, as a failed build leaves it")
        if path.lower().endswith(".svg"):
            from mapdiff.maps.parse.sketch import read_svg

            if not path.endswith(("_org.svg", "graph_legend.svg")):
                self.embedded[beside(path, ".map")] = read_svg(data)[0]._replace(file=path)
            return
        with contextlib.suppress(NotAMap):
            for found in read_maps(data) if data.strip() else ():
                image = posixpath.normpath(posixpath.join(posixpath.dirname(path), found.image))
                has_file_name = found.image and kinds.is_doxygen_name(stem_of(image))
                name = beside(image, ".map") if has_file_name else f"{path}#{found.name or ''}"
                self.embedded[name] = found._replace(file=path)

    def shows_areas(self, path: str) -> bool:
        data = self.revision.evidence(path).data
        return b"<area " in data or b'class="node"' in data

    def _kind_of_counter(self, path: str, label: str | None) -> Kind | None:
        """The kind of a map that is named by a counter, by the pages and maps that lie so many counters on.

        Doxygen hands out counters in runs: three to a file and four to a class, with each map at a fixed place.
        """
        number = names.counter(stem_of(path))
        if number is None or not label:
            return None

        def has(offset: int, *extensions: str) -> bool:
            stem = f"a{number + offset:05}"
            base = names.site_root(path) + names.subdirectory(stem, path) + stem
            return any(self.revision.has(base + each) for each in extensions)

        first, second = (INCLUDE, INCLUDED_BY) if names.is_file_name(label) else (COLLABORATION, INHERITANCE)
        for kind in sorted((first, second), key=lambda kind: abs(kind.offset)):
            if has(-kind.offset, *PAGE_SUFFIXES):
                return kind
        return second if has(-1, ".map") else first if has(1, ".map") else None

    def md5(self, path: str) -> bytes | None:
        """The hash of the graph's `.dot` text, which covers all but the layout."""
        found = self.revision.evidence(beside(path, ".md5")).data.strip()
        return found if len(found) == 32 else None
