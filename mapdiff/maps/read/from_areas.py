"""Turns a parsed map into a Graph: decides its dialect and kind, finds the root, and tells nodes from other areas."""

import functools
import re
from array import array
from collections.abc import Sequence
from operator import attrgetter

from mapdiff.doxygen import kinds, names
from mapdiff.doxygen.kinds import DIRECTORY, GROUP, HIERARCHY, INHERITANCE, OTHER, Kind
from mapdiff.doxygen.names import Link
from mapdiff.maps.parse.model import Area, ImageMap
from mapdiff.maps.read import edges
from mapdiff.maps.read.graph import Graph, absent
from mapdiff.maps.read.kind_of import by_content, by_hash

_OTHER = attrgetter("other")
_GRAPHVIZ_ID = r"(?:.*_)?(?:(edge)\d+|edge\d+-\w+|clust\d+|graph\d+)"


@functools.lru_cache(maxsize=1 << 15)
def _number(identifier: str) -> int:
    """N in `nodeN` or `Node00000N`, else -1."""
    digits = identifier[4:]
    return int(digits) if identifier[:4] in ("node", "Node") and len(digits) < 10 and digits.isdecimal() else -1


def _is_doxygen(image_map: ImageMap) -> bool:
    return any(
        area.href.startswith(("$", "dir_")) or area.title == " " or area.id.startswith("Node0") or ".xml$" in area.href
        for area in image_map.areas
    ) or bool(image_map.edge_areas)


def _plain(path: str, file: str, image_map: ImageMap) -> Graph:
    nodes: list[Area] = []
    polygons: list[Area] = []
    frames: list[Area] = []
    for area in image_map.areas:
        role = re.fullmatch(_GRAPHVIZ_ID, area.id)
        (nodes if not role else polygons if role[1] and edges.coords_of(area) else frames).append(area)
    links = [names.plain_link(node.href) if node.href else None for node in nodes]
    labels = [(dict(node.other).get("alt") or node.title).strip() or None for node in nodes]
    graph = Graph(path, file, OTHER, "plain", image_map.name or "", nodes, links, labels, range(len(nodes)), False)
    graph = graph._replace(frames=frames)
    return edges.from_polygons(graph, polygons) if any("node" in node.id for node in nodes) else graph


def _subject(path: str, label: str, page: str, anchor: str, sample: Link | None) -> Link | None:
    """The link to the root's own page."""
    if not page:
        name = label.rpartition("/")[2] if names.is_file_name(label) else label
        return Link("", name, name) if name else None
    root = names.site_root(path)
    folder = path[len(root) : path.rfind("/") + 1]
    if folder and not anchor and not page.startswith("group__"):
        folder = names.subdirectory(page, path)
    extension = sample.href.partition("#")[0].rpartition(".")[2] if sample else "html"
    return names.doxygen_link(f"{folder}{page}.{extension}" + (anchor and "#" + anchor))


def _dialect(image_map: ImageMap, nodes: Sequence[Area], numbers: list[int], kind: Kind, *, partial: bool) -> str:
    if image_map.edge_areas or (nodes and nodes[0].id.startswith("Node0")):
        return "edged"
    if any(not node.href or node.title == " " for node in nodes) or kind is DIRECTORY:
        return "dense" if not nodes or numbers[0] >= 0 else "inline"
    if image_map.name is None and not partial:
        return "cmap" if not nodes or nodes[0].title else "imap"
    # A hierarchy has no root to miss, and a part of a map need not show it. Gaps or old titles tell.
    if nodes and (kind is HIERARCHY or partial):
        labelled = any(
            node.title.endswith(" ") or _title_is_label(node, names.doxygen_link(node.href)) for node in nodes
        )
        if not labelled and (partial or max(numbers) <= len(nodes)):
            return "dense" if numbers[0] >= 0 else "inline"
    return "sparse"


def _unwrapped(title: str) -> str:
    return title.replace("\\l", "").replace("\\", "")


def _title_is_label(node: Area, link: Link) -> bool:
    """Up to Doxygen 1.8.14 a node with no description has its label for a title."""
    title = _unwrapped(node.title)
    if link.anchor:
        return " " not in title.partition("<")[0] and not title.endswith(".")
    return link.name is not None and title.partition("<")[0].endswith(link.name.partition("<")[0].rpartition("/")[2])


def _root_at(kind: Kind, dialect: str, nodes: Sequence[Area], links: Sequence[Link | None], page: str) -> int | None:
    """The root's place among nodes in walk order, or None if it has no area."""
    if kind is DIRECTORY:
        return next((at for at, link in enumerate(links) if link and link.stem == page), None)
    if kind is GROUP:
        return next((at for at, link in enumerate(links) if not link), None)
    if nodes and not nodes[0].href and (dialect == "inline" or _number(nodes[0].id) == 1):
        return 0
    return None


def _inline_label(name: str) -> str:
    """A page names its map by the mangled label, with a leading `a` from 1.8.19 and a suffix for the kind."""
    return names.unmangle(re.sub(r"^a|(?:dep|_inherit__map|_coll__map)$", "", name))


def _root_label(image_map: ImageMap, *, named_by_file: bool) -> str:
    label = image_map.name or ""
    if not image_map.image:
        return label
    return "" if named_by_file else _inline_label(label)


def _is_cluster(area: Area, areas: Sequence[Area]) -> bool:
    """In a page the ids are gone, but a cluster is still drawn around another box."""
    if area.id:
        return area.id.startswith("clust")
    right, bottom = area.x + area.width, area.y + area.height
    return not area.title or any(area.x < inner.x < right and area.y < inner.y < bottom for inner in areas[:256])


def _sort_areas(areas: list[Area], kind: Kind) -> tuple[list[Area], list[Area], Sequence[Area]]:
    """The nodes, the areas of edges that no id ties to their ends, and the frames."""
    if kind is DIRECTORY:
        boxes = [area for area in areas if not edges.DEPENDENCY.search(area.href)]
        frames = [area for area in boxes if _is_cluster(area, boxes)]
        dependencies = [area for area in areas if edges.DEPENDENCY.search(area.href)]
        return [area for area in boxes if area not in frames], dependencies, frames
    if not any(map(_OTHER, areas)):
        return areas, [], ()
    return [area for area in areas if not edges.coords_of(area)], list(filter(edges.coords_of, areas)), ()


def _in_walk_order(path: str, file: str, kind: Kind, image_map: ImageMap, areas: list[Area], *, partial: bool) -> Graph:
    """The nodes by their ids, with no root chosen yet and no labels."""
    numbers = [_number(area.id) for area in areas]
    numbered = bool(numbers) and min(numbers) >= 0
    dialect = _dialect(image_map, areas, numbers, kind, partial=partial)
    ranked = sorted(range(len(areas)), key=numbers.__getitem__) if numbered else range(len(areas))
    nodes = [areas[at] for at in ranked]
    links = [names.doxygen_link(node.href) if node.href else None for node in nodes]
    order = array("i", sorted(range(len(areas)), key=ranked.__getitem__))
    holds_unlinked = dialect in ("dense", "edged", "inline")
    skips_ids = dialect == "edged" and numbered and not partial and max(numbers) - min(numbers) >= len(numbers)
    return Graph(
        path, file, kind, dialect, "", nodes, links, (), order, False, numbered, holds_unlinked, partial, skips_ids
    )


def _with_root(graph: Graph, page: str, anchor: str) -> Graph:
    """The root first, linked to its own page. Where the map has no area for it, it gets a node all the same."""
    sample = next((link for link in graph.links if link and not link.external), None)
    at = _root_at(graph.kind, graph.dialect, graph.nodes, graph.links, page)
    nodes, links, order = list(graph.nodes), list(graph.links), graph.order
    if at is None:
        identifiers = {} if graph.kind is DIRECTORY else {"edged": "Node000001", "dense": "node1"}
        root, order = absent(identifiers.get(graph.dialect, "")), array("i", [node + 1 for node in order])
    else:
        root = nodes.pop(at)
        del links[at]
        if at:
            order = array("i", [0 if node == at else node + (node < at) for node in order])
    link = _subject(graph.path, graph.label, page, anchor, sample)
    return graph._replace(nodes=[root, *nodes], links=[link, *links], order=order, rooted=True)


def _labels(graph: Graph) -> list[str | None]:
    labels: list[str | None] = [None] * len(graph.nodes)
    if graph.kind is DIRECTORY:
        labels = [node.title.strip() or None for node in graph.nodes]
    elif not graph.holds_unlinked:
        labels = [
            _unwrapped(node.title) or None if link and _title_is_label(node, link) else None
            for node, link in zip(graph.nodes, graph.links, strict=True)
        ]
    if graph.rooted and graph.label and graph.label != "G":  # Doxygen 1.7 calls every graph G.
        labels[0] = graph.label
    return labels


def _with_own_edges(graph: Graph, image_map: ImageMap, edge_areas: list[Area], *, detail: bool) -> Graph:
    if graph.kind is DIRECTORY:
        return edges.from_dependencies(graph, edge_areas)
    if graph.kind is GROUP:  # An edge to a subgroup has no area in any dialect.
        return graph
    if graph.dialect == "edged" and graph.file == graph.path:
        return edges.from_ids(graph, image_map.edge_areas, keep_coords=detail)
    return edges.from_polygons(graph, edge_areas) if edge_areas else graph


def _is_built_in(image_map: ImageMap) -> bool:
    """Whether it is the class diagram that Doxygen draws without Graphviz. PlantUML's maps have such names, but ids."""
    named = (image_map.name or "").endswith(("_map", ":map")) and kinds.is_class_page(kinds.stem_of(image_map.image))
    return named and all("alt" in dict(area.other) and not area.id for area in image_map.areas)


def _built_in(path: str, file: str, image_map: ImageMap) -> Graph:
    """Its picture is named as its page is. It has areas only for the other classes with a page, labelled in `alt`."""
    label, areas = (image_map.name or "")[:-4], image_map.areas
    page = file[len(names.site_root(file)) : file.rfind("/") + 1] + kinds.stem_of(image_map.image) + ".html"
    links = [names.doxygen_link(href) if href else None for href in (page, *(area.href for area in areas))]
    labels = [label, *(dict(area.other)["alt"] for area in areas)]
    order = range(1, len(labels))
    graph = Graph(path, file, INHERITANCE, "built-in", label, [absent(), *areas], links, labels, order, rooted=True)
    return graph._replace(holds_unlinked=False)


def build(
    path: str, file: str, image_map: ImageMap, *, partial: bool = False, kind: Kind | None = None, detail: bool = False
) -> Graph:
    """`kind` settles a map whose name and content leave it open. `detail` keeps the edges' coordinates."""
    if _is_built_in(image_map):
        return _built_in(path, file, image_map)
    stem = kinds.stem_of(path)
    told = kinds.by_name(stem)
    label = _root_label(image_map, named_by_file=bool(told))
    if not told and len(stem) == names.CUT_LENGTH:
        told = by_hash(stem, label)
    if not told and not _is_doxygen(image_map) and not (kind and not image_map.areas):
        return _plain(path, file, image_map)._replace(partial=partial)
    kind, page, anchor = told or (kind or by_content(stem, label, image_map), "", "")
    if not page and kind.offset and (number := names.counter(stem)) is not None:
        page = f"a{number - kind.offset:05}"
    nodes, edge_areas, frames = _sort_areas(image_map.areas, kind)
    graph = _in_walk_order(path, file, kind, image_map, nodes, partial=partial)._replace(label=label, frames=frames)
    if kind is not HIERARCHY:
        graph = _with_root(graph, page, anchor)
    return _with_own_edges(graph._replace(labels=_labels(graph)), image_map, edge_areas, detail=detail)
