"""What the maps of a tree say about each other: which links exist, what they are called, and which were renamed."""

import functools
from collections.abc import Sequence

from mapdiff.compare.counters import Counters
from mapdiff.doxygen import kinds, names
from mapdiff.doxygen.graph import Graph
from mapdiff.doxygen.names import Link
from mapdiff.doxygen.site import Site
from mapdiff.report import Ref

GraphPair = tuple[Graph | None, Graph | None]


class Knowledge:
    """Side 0 is old and side 1 is new."""

    def __init__(self, sites: Sequence[Site], counters: Sequence[Counters], pairs: Sequence[GraphPair]) -> None:
        self.sites, self.counters = sites, counters
        self.new_toolchain = False
        self.renames: dict[str, str] = {}
        """Old keys to new keys."""
        self._pairs = pairs
        self._labels: tuple[dict[str, str | None], dict[str, str | None]] = {}, {}
        for pair in pairs:
            roots = [graph.links[0] if graph and graph.rooted else None for graph in pair]
            for labels, graph, root in zip(self._labels, pair, roots, strict=True):
                if graph and root and root.key and graph.labels[0]:
                    labels[root.key] = graph.labels[0]
            old, new = roots
            if old and new and old.key and new.key and old.key != new.key:
                self.renames[old.key] = new.key

    @functools.cached_property
    def _keys(self) -> list[set[str | None]]:
        graphs = [[graph for pair in self._pairs if (graph := pair[side])] for side in (0, 1)]
        return [{link.key for graph in side for link in graph.links if link} for side in graphs]

    def exists(self, side: int, near: Graph, link: Link) -> bool:
        """Whether this side shows any sign of what a link in the other side's graph leads to."""
        if link.key in self._keys[side]:
            return True
        if names.counter(link.stem) is not None or link.anchor:
            return False  # A counter's path proves nothing, and a reused output directory keeps a dead function's map.
        site = self.sites[side]
        return bool(site.page(near.path, link)) or any(site.own_map(near.path, link, kind) for kind in kinds.KINDS)

    def subject_label(self, side: int, near: Graph, link: Link) -> str | None:
        """The label of the root in the link's own map: a function's name, or a file's path."""
        labels = self._labels[side]
        if link.key and link.key not in labels and link.anchor:
            labels[link.key] = self.sites[side].subject_label(near.path, link, near.kind.noun)
        return labels.get(link.key or "")

    def label(self, side: int, graph: Graph, node: int) -> str | None:
        link = graph.links[node]
        return graph.labels[node] or (self.subject_label(side, graph, link) if link else None)

    def ref(self, side: int, graph: Graph, node: int) -> Ref:
        link, noun = graph.links[node], graph.kind.noun
        if graph.dialect == "plain":
            area = graph.nodes[node]
            name = (link and link.name) or graph.labels[node] or area.href or None
            return Ref(name, area.href or None, name or "an unnamed area")
        # A group's page is named for its tag and not its title, and a long name is cut.
        telling = link and link.name and noun != "group" and not link.name.endswith("…")
        name = link.name if link and telling else self.label(side, graph, node)
        return describe(
            name or (link and link.name), link, noun, graph.nodes[node].title, hidden=not graph.nodes[node].line
        )


def describe(name: str | None, link: Link | None, noun: str, title: str = "", *, hidden: bool = False) -> Ref:
    href = (link and link.href) or None
    if name and noun == "directory":
        name = name.rstrip("/").rpartition("/")[2] or name
    if name:
        outside = noun == "file" and (not link or link.external)
        return Ref(name, href, f"<{name}>" if outside else name + {"function": "()", "directory": "/"}.get(noun, ""))
    if not link:
        unnamed = {"file": "an external header", "class": "an undocumented class"}.get(noun, f"an unnamed {noun}")
        return Ref(None, None, f"a {noun} that the input does not show" if hidden else unnamed)
    page = names.page_name(link) if link.anchor else None
    text = f"a {noun} in {page}" if page else f"the {noun} at {link.href}"
    title = " ".join(title.split())
    return Ref(None, href, f'{text} ("{title if len(title) <= 50 else title[:49] + "…"}")' if title else text)
