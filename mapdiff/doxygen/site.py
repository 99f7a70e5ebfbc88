"""One revision of a docs tree: its maps as graphs, and the evidence beside them, read on demand."""

from typing import TYPE_CHECKING, NamedTuple

from mapdiff.doxygen import kinds, names
from mapdiff.doxygen.build import build
from mapdiff.doxygen.graph import Graph
from mapdiff.doxygen.kinds import DIRECTORY, INCLUDE, Kind
from mapdiff.doxygen.names import Link
from mapdiff.errors import MapdiffError
from mapdiff.parse import sniff
from mapdiff.parse.imagemap import read_maps
from mapdiff.parse.model import ImageMap, Sketch
from mapdiff.sources.revision import Content, Revision

if TYPE_CHECKING:
    from mapdiff.doxygen.replay import Listed


class Embedded(NamedTuple):
    """A map that is no file of its own, because it was found in a page or made from an SVG."""

    file: str
    image_map: ImageMap


class IncludeList(NamedTuple):
    entries: "tuple[Listed, ...]"
    partial: bool
    listing: bool
    """From a listing of the source, which also shows lines in inactive #if branches."""


def beside(path: str, extension: str) -> str:
    """Sphinx calls the map of `x.png` `x.png.map`."""
    base = path.rpartition(".")[0]
    return base if base.endswith(extension) else base + extension


class Site:
    def __init__(self, revision: Revision, *, detail: bool) -> None:
        self.revision = revision
        self.embedded: dict[str, Embedded] = {}
        self._detail = detail
        self._lists: dict[tuple[str, str], IncludeList | None] = {}

    def evidence(self, path: str) -> Content | None:
        """A file that may help. One that cannot be read is only evidence less."""
        try:
            return self.revision.read(path) if self.revision.has(path) else None
        except MapdiffError:
            return None

    def graph(self, path: str, kind: Kind | None = None) -> Graph:
        """The map alone. Raises MapdiffError."""
        if path in self.embedded:
            file, image_map = self.embedded[path]
            return build(path, file, image_map, kind=kind, detail=self._detail)
        data, partial = self.revision.read(path)
        first, *rest = read_maps(data, partial=partial)
        if rest:
            first = first._replace(areas=first.areas + [area for other in rest for area in other.areas])
        return build(path, path, first, partial=partial, kind=kind, detail=self._detail)

    def check(self, path: str) -> None:
        """Raises NotAMap for a file that is plainly something else, without parsing it."""
        if path not in self.embedded:
            sniff.refuse_without_areas(self.revision.read(path).data)

    def md5(self, path: str) -> bytes | None:
        """The hash of the graph's `.dot` text, which covers all but the layout."""
        found = self.evidence(beside(path, ".md5"))
        return found.data.strip() if found and len(found.data.strip()) == 32 else None

    def _sketch(self, path: str, content: Content) -> Sketch | None:
        from mapdiff.parse import dot, svg

        try:
            if path.endswith(".dot"):
                return dot.read_dot(content.data)
            return None if content.partial else svg.read_svg(content.data)[1]
        except MapdiffError:
            return None

    def enriched(self, graph: Graph) -> Graph:
        """The graph with the labels and edges that the best evidence at hand adds to it."""
        if graph.dialect == "plain" or graph.kind is DIRECTORY:
            return graph
        for path in beside(graph.path, ".dot"), beside(graph.path, ".svg"):
            if (content := self.evidence(path)) and (sketch := self._sketch(path, content)):
                from mapdiff.doxygen.overlay import overlay, overlay_labels

                if found := (overlay_labels if content.partial or graph.partial else overlay)(graph, sketch):
                    return found
        root = graph.links[0] if graph.kind is INCLUDE and not graph.partial else None
        if root and self.includes(graph.path, root):
            from mapdiff.doxygen.replay import replay

            def read(link: Link) -> "tuple[Listed, ...] | None":
                found = self.includes(graph.path, link)
                return found.entries if found and not found.partial else None

            return replay(graph, read)
        return graph

    def page(self, near: str, link: Link) -> str | None:
        """The path of the page that a link in the map at `near` leads to, if this revision has it."""
        folder, slash, name = link.href.partition("#")[0].rpartition("/")
        base = names.site_root(near) + folder + slash + link.stem
        extension = "." + name.rpartition(".")[2]
        found = (path for path in (base + extension, base + "_source" + extension) if self.revision.has(path))
        return next(found, None) if link.stem and not link.external else None

    def includes(self, near: str, link: Link) -> IncludeList | None:
        key = names.site_root(near), link.stem
        if key not in self._lists:
            path = self.page(near, link)
            self._lists[key] = self._read_includes(path) if path else None
        return self._lists[key]

    def _read_includes(self, path: str) -> IncludeList | None:
        from mapdiff.doxygen.replay import Listed
        from mapdiff.parse.page import read_includes

        if not (content := self.evidence(path)):
            return None
        listing = "_source." in path.rpartition("/")[2]
        found = read_includes(content.data, listing=listing)
        entries = tuple(Listed(label, names.doxygen_link(href) if href else None) for label, href in found)
        return IncludeList(entries, content.partial, listing)

    def own_map(self, near: str, link: Link, kind: Kind) -> str | None:
        """The path of the map of this kind whose subject the link leads to, if this revision has one."""
        if not link.stem or link.external or not kind.suffix or bool(link.anchor) != (kind.noun == "function"):
            return None
        number = names.counter(link.stem)
        if link.anchor:
            stem = f"{link.stem}_{link.anchor}{kind.suffix}"
        else:
            stem = link.stem + kind.suffix if number is None else f"a{number + kind.offset:05}"
        folder = link.href[: link.href.partition("#")[0].rfind("/") + 1]
        if folder and not link.anchor:
            folder = names.subdirectory(stem, f"{folder}{link.stem}.html")
        path = f"{names.site_root(near)}{folder}{stem}.map"
        return path if path in self.embedded or self.revision.has(path) else None

    def subject_label(self, near: str, link: Link, noun: str) -> str | None:
        """What a link leads to, by the label of one of its own maps. Anchors and counters name nothing themselves."""
        for kind in kinds.KINDS:
            if kind.noun == noun and (path := self.own_map(near, link, kind)):
                try:
                    if label := self.graph(path).labels[0]:
                        return label
                except (MapdiffError, IndexError):
                    continue
        return None
