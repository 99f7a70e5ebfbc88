"""Adds to a map the labels and edges that the files beside it give."""

from typing import TYPE_CHECKING

from mapdiff.doxygen import names
from mapdiff.doxygen.kinds import DIRECTORY, INCLUDE, INCLUDED_BY
from mapdiff.doxygen.names import Link
from mapdiff.errors import MapdiffError
from mapdiff.maps.read.graph import Graph
from mapdiff.maps.read.mapfiles import beside
from mapdiff.maps.read.site import MapSite

if TYPE_CHECKING:
    from mapdiff.maps.read.replay import IncludeList


class Enricher:
    def __init__(self, site: MapSite) -> None:
        self._site = site
        self._lists: dict[str, IncludeList | None] = {}

    def enriched(self, graph: Graph) -> Graph:
        """An `.svg` is the slowest to read, so it comes last, and only where the pages do not say all that it does."""
        if graph.kind is DIRECTORY:
            return graph
        if found := self._with_sketch(graph, ".dot") or self._replayed(graph):
            return found
        root = graph.links[0] if graph.rooted else None
        adds_nothing = graph.kind is INCLUDED_BY or (graph.kind.noun == "function" and graph.exact)
        if adds_nothing and root and self._site.pages.path_of(root):
            return graph
        return self._with_sketch(graph, ".svg") or self._with_named_children(graph)

    def _with_sketch(self, graph: Graph, extension: str) -> Graph | None:
        content = self._site.files.evidence(beside(graph.path, extension))
        if not content or (content.partial and (extension == ".svg" or graph.dialect == "plain")):
            return None
        from mapdiff.maps.parse import dot, svg
        from mapdiff.maps.read.overlay import overlay, overlay_labels, overlay_plain

        try:
            sketch = dot.read_dot(content.data) if extension == ".dot" else svg.read_svg(content.data)[1]
        except MapdiffError:
            return None
        if graph.dialect == "plain":
            return None if graph.partial else overlay_plain(graph, sketch)
        return (overlay_labels if content.partial or graph.partial else overlay)(graph, sketch)

    def _has_list(self, graph: Graph) -> bool:
        root = graph.links[0] if graph.kind is INCLUDE and not graph.partial else None
        return bool(root and self._includes(root))

    def _replayed(self, graph: Graph) -> Graph | None:
        if not self._has_list(graph):
            return None
        from mapdiff.maps.read.replay import replay

        return replay(graph, self._includes)

    def _with_named_children(self, graph: Graph) -> Graph:
        if graph.dialect != "edged" or not self._has_list(graph):
            return graph
        from mapdiff.maps.read.replay import name_children

        return name_children(graph, self._includes)

    def _includes(self, link: Link) -> "IncludeList | None":
        if link.stem not in self._lists:
            self._lists[link.stem] = self._read_includes(link)
        return self._lists[link.stem]

    def _read_includes(self, link: Link) -> "IncludeList | None":
        """From the file's page or, for an undocumented file, from its listing."""
        pages = self._site.pages
        path = pages.path_of(link) or pages.path_of(link, "_source")
        if not path or pages.header(path).partial:
            return None
        from mapdiff.cpp.preprocess import include_lines
        from mapdiff.maps.read.replay import include_list

        if page := pages.include_list(link):
            entries = [(each.label, each.href) for each in page.includes]
        elif listing := pages.listing(link, only_includes=True):
            entries = [(each.spelling, listing.links.get(each.spelling, "")) for each in include_lines(listing.text)]
        else:
            return None
        return include_list((label, names.doxygen_link(href) if href else None) for label, href in entries)
