"""Under SHORT_NAMES a link is a counter that shifts when a file is added. This gives each its subject's identity."""

from mapdiff.doxygen import names
from mapdiff.doxygen.graph import Graph
from mapdiff.doxygen.names import Link
from mapdiff.doxygen.site import Site


def has_counters(graph: Graph) -> bool:
    return None in [link.key for link in graph.links if link]


class Counters:
    """What the counters of one revision stand for."""

    def __init__(self, site: Site) -> None:
        self._site = site
        self._known: dict[tuple[str, str], tuple[str, str | None] | None] = {}

    def learn(self, graph: Graph, partner: Graph | None = None) -> None:
        """A map's label names its own page. Where a patch hides the label, the map it was renamed from does."""
        root = graph.links[0] if graph.rooted else None
        if root and root.key is None and not root.anchor:
            other = partner.links[0] if partner and partner.rooted else None
            where = names.site_root(graph.path), root.stem
            if graph.label:
                self._known[where] = _identity(graph.label)
            elif other and other.key and not self._known.get(where):
                self._known[where] = other.key, other.name

    def link(self, graph: Graph, link: Link) -> Link:
        if link.key is not None or link.external:
            return link
        if link.anchor:
            return link._replace(key="#" + link.anchor)
        where = names.site_root(graph.path), link.stem
        if where not in self._known:
            label = self._site.subject_label(graph.path, link, graph.kind.noun)
            self._known[where] = _identity(label) if label else None
        found = self._known[where]
        return link._replace(key=found[0], name=found[1]) if found else link

    def resolve(self, graph: Graph) -> Graph:
        return graph._replace(links=[link and self.link(graph, link) for link in graph.links])


def _identity(label: str) -> tuple[str, str]:
    return label, label.rpartition("/")[2] if names.is_file_name(label) else label
