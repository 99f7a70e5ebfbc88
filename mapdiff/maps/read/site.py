"""A docs folder together with its maps."""

import re
from collections.abc import Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, NamedTuple

from mapdiff.age import AGES
from mapdiff.doxygen.kinds import stem_of
from mapdiff.doxygen.pages import PageReader, Parsed
from mapdiff.doxygen.pair import SitePair
from mapdiff.doxygen.site import Site
from mapdiff.errors import MapdiffError
from mapdiff.maps.read.graph import Graph
from mapdiff.maps.read.inventory import Inventory
from mapdiff.maps.read.mapfiles import MapFiles

if TYPE_CHECKING:
    from mapdiff.doxygen.xml import XmlPair

Labels = dict[tuple[str, str], str]
"""The changed maps' labels, by their subject's page and anchor."""


class SiteFiles(NamedTuple):
    """The paths of a docs folder's files, by their name less extension."""

    maps: dict[str, str]
    pages: dict[str, str]
    graphs: dict[str, Graph]
    """The maps that differ from the other revision's."""


def _is_stale(text: str, graphs: Mapping[str, Graph]) -> bool:
    """Whether a page's copy of a changed map has its boxes elsewhere than the map itself."""
    for picture in re.findall(r'<img src="([^"]*)"[^<>]*usemap', text):
        if (graph := graphs.get(stem_of(picture))) and graph.file == graph.path and graph.order:
            box = graph.nodes[graph.order[-1]]
            # Graphviz can write 0 as -0.
            if box.x and box.y and f"{box.x},{box.y},{box.x + box.width},{box.y + box.height}" not in text:
                return True
    return False


class MapSite(Site):
    def __init__(self, files: MapFiles, root: str, folder: SiteFiles, labels: Labels, parsed: Parsed) -> None:
        pages = PageReader(files.revision, root, folder.pages, lambda text: _is_stale(text, folder.graphs), parsed)
        super().__init__(files.revision, root, folder.maps, pages, labels)
        self.files = files

    def root_label(self, path: str) -> str | None:
        try:
            graph = self.files.graph(path)
        except MapdiffError:
            return None
        return graph.labels[0] if graph.rooted else None

    def resolved(self, graph: Graph) -> Graph:
        if None not in [link.key for link in graph.links if link]:
            return graph
        return graph._replace(links=[link and self.resolve(link, graph.kind.noun) for link in graph.links])


def _labels(inventory: Inventory, folders: tuple[SiteFiles, SiteFiles]) -> Iterator[Labels]:
    """Where a patch leaves a renamed map's label out, the name that the map had on the other side stands in."""
    renames = inventory.revisions.renames
    for side, folder in zip(AGES, folders, strict=True):
        other_paths = {new: old for old, new in renames.items()} if side else renames
        found = {}
        for graph in folder.graphs.values():
            if root := graph.links[0] if graph.rooted else None:
                other = inventory.graphs[side.other].get(other_paths.get(graph.path, ""))
                other_root = other.links[0] if other and other.rooted and root.key is None else None
                if label := graph.labels[0] or (other_root and not root.anchor and other_root.key):
                    found[root.stem, root.anchor] = label
        yield found


class MapSitePair(SitePair):
    sides: Sequence[MapSite]

    def __init__(
        self, inventory: Inventory, roots: tuple[str, str], folders: tuple[SiteFiles, SiteFiles], xml: "XmlPair | None"
    ) -> None:
        parsed: Parsed = {}
        parts = zip(inventory.files, roots, folders, _labels(inventory, folders), strict=True)
        super().__init__(inventory.revisions, [MapSite(*each, parsed) for each in parts], xml, inventory.is_excluded)
        self.inventory = inventory
