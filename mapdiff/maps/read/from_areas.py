"""Turns a parsed map into a Graph: decides its dialect and kind, finds the root, and tells nodes from other areas."""

import functools
import re
from array import array
from collections.abc import Sequence
from itertools import product
from operator import attrgetter

from mapdiff.cpp.suffixes import is_compiled
from mapdiff.doxygen import kinds, names
from mapdiff.doxygen.kinds import (
    COLLABORATION,
    DIRECTORY,
    GROUP,
    HIERARCHY,
    INCLUDE,
    INCLUDED_BY,
    INHERITANCE,
    OTHER,
    Kind,
)
from mapdiff.doxygen.names import Link, doxygen_link
from mapdiff.maps.parse.areas import Area, ImageMap, vertices
from mapdiff.maps.read import edges
from mapdiff.maps.read.graph import Graph, absent

_WITH_UNLINKED = ("dense", "edged", "inline")
_ROOT_IDS = {"edged": "Node000001", "dense": "node1"}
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


def _plain(path: str, image_map: ImageMap) -> Graph:
    nodes: list[Area] = []
    polygons: list[Area] = []
    frames: list[Area] = []
    for area in image_map.areas:
        role = re.fullmatch(_GRAPHVIZ_ID, area.id)
        (nodes if not role else polygons if role[1] and edges.coords_of(area) else frames).append(area)
    links = [names.plain_link(node.href) if node.href else None for node in nodes]
    labels = [(dict(node.other).get("alt") or node.title).strip() or None for node in nodes]
    graph = Graph(path, image_map.file, OTHER, "plain", image_map.name or "", nodes, links, labels, range(len(nodes)))
    graph = graph._replace(partial=image_map.partial, frames=frames)
    return edges.from_polygons(graph, polygons) if any("node" in node.id for node in nodes) else graph


def _subject(path: str, label: str, page: str, anchor: str, links: Sequence[Link | None]) -> Link | None:
    """The link to the root's own page, with the extension that the other links have."""
    if not page:
        name = label.rpartition("/")[2] if names.is_file_name(label) else label
        return Link("", name, name) if name else None
    root = names.site_root(path)
    folder = path[len(root) : path.rfind("/") + 1]
    if folder and not anchor and not page.startswith("group__"):
        folder = names.subdirectory(page, path)
    sample = next((link for link in links if link and not link.external), None)
    extension = sample.href.partition("#")[0].rpartition(".")[2] if sample else "html"
    return doxygen_link(f"{folder}{page}.{extension}" + (anchor and "#" + anchor))


def _dialect(image_map: ImageMap, nodes: Sequence[Area], numbers: list[int], kind: Kind) -> str:
    if image_map.edge_areas or (nodes and nodes[0].id.startswith("Node0")):
        return "edged"
    if any(not node.href or node.title == " " for node in nodes) or kind is DIRECTORY:
        return "dense" if not nodes or numbers[0] >= 0 else "inline"
    if image_map.name is None and not image_map.partial:
        return "cmap" if not nodes or nodes[0].title else "imap"
    # A hierarchy has no root to miss, and a part of a map need not show it. Gaps or old titles tell.
    if nodes and (kind is HIERARCHY or image_map.partial):
        labelled = any(node.title.endswith(" ") or _title_is_label(node, doxygen_link(node.href)) for node in nodes)
        if not labelled and (image_map.partial or max(numbers) <= len(nodes)):
            return "dense" if numbers[0] >= 0 else "inline"
    return "sparse"


def _unwrapped(title: str) -> str:
    return title.replace("\\l", "").replace("\\", "")


def _title_is_label(node: Area, link: Link) -> bool:
    """Whether a title is the node's label, as it is up to Doxygen 1.8.14 where there is no description."""
    title = _unwrapped(node.title)
    if link.anchor:
        return " " not in title.partition("<")[0] and not title.endswith(".")
    return link.name is not None and title.partition("<")[0].endswith(link.name.partition("<")[0].rpartition("/")[2])


def _root_label(image_map: ImageMap, *, named_by_file: bool) -> str:
    label = image_map.name or ""
    if not image_map.image:
        return label
    # A page names its map by the mangled label, with a leading `a` from 1.8.19 and a suffix for the kind.
    return "" if named_by_file else names.unmangle(re.sub(r"^a|(?:dep|_inherit__map|_coll__map)$", "", label))


def _is_cluster(area: Area, areas: Sequence[Area]) -> bool:
    """Whether an area is a frame. In a page the ids are gone, but a frame is still drawn around another box."""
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
    if not any(map(attrgetter("other"), areas)):
        return areas, [], ()
    return [area for area in areas if not edges.coords_of(area)], list(filter(edges.coords_of, areas)), ()


def _walk_order(areas: list[Area], numbers: list[int], kind: Kind, dialect: str, page: str) -> list[int]:
    """The areas' positions, the root's first and then by id. -1 stands for a root that has no area."""
    ranked = sorted(range(len(areas)), key=numbers.__getitem__ if min(numbers, default=0) >= 0 else None)
    if kind is HIERARCHY:
        return ranked
    if kind is DIRECTORY:
        roots = [at for at in ranked if areas[at].href and doxygen_link(areas[at].href).stem == page]
    elif kind is GROUP:
        roots = [at for at in ranked if not areas[at].href]
    else:
        roots = [at for at in ranked[:1] if not areas[at].href and (dialect == "inline" or numbers[at] == 1)]
    ranked.insert(0, ranked.pop(ranked.index(roots[0])) if roots else -1)
    return ranked


def _labels(kind: Kind, dialect: str, nodes: Sequence[Area], links: Sequence[Link | None]) -> list[str | None]:
    """The nodes' labels, where their titles give them."""
    if kind is DIRECTORY:
        return [node.title.strip() or None for node in nodes]
    if dialect in _WITH_UNLINKED:
        return [None] * len(nodes)
    linked = zip(nodes, links, strict=True)
    return [_unwrapped(node.title) or None if link and _title_is_label(node, link) else None for node, link in linked]


def _with_nodes(path: str, image_map: ImageMap, label: str, about: tuple[Kind, str, str]) -> tuple[Graph, list[Area]]:
    """A graph of Doxygen's without its edges, and the areas of those edges that no id ties to their ends."""
    (kind, page, anchor), file, partial = about, image_map.file, image_map.partial
    areas, edge_areas, frames = _sort_areas(image_map.areas, kind)
    numbers = list(map(_number, map(attrgetter("id"), areas)))
    dialect = _dialect(image_map, areas, numbers, kind)
    ranked, rooted = _walk_order(areas, numbers, kind, dialect, page), kind is not HIERARCHY
    no_area = absent("" if kind is DIRECTORY else _ROOT_IDS.get(dialect, ""))
    nodes = [areas[at] if at >= 0 else no_area for at in ranked]
    links = [doxygen_link(node.href) if node.href else None for node in nodes]
    if rooted:
        links[0] = _subject(path, label, page, anchor, links)
    labels = _labels(kind, dialect, nodes, links)
    if rooted and label and label != "G":  # Doxygen 1.7 calls every graph G.
        labels[0] = label
    order = array("i", sorted(range(len(nodes)), key=ranked.__getitem__)[len(nodes) - len(areas) :])
    numbered = min(numbers, default=-1) >= 0
    skips_ids = dialect == "edged" and numbered and not partial and max(numbers) - min(numbers) >= len(numbers)
    flags = rooted, numbered, dialect in _WITH_UNLINKED, partial, skips_ids
    return Graph(path, file, kind, dialect, label, nodes, links, labels, order, *flags, frames=frames), edge_areas


def _is_built_in(image_map: ImageMap) -> bool:
    """Whether it is the class diagram that Doxygen draws without Graphviz. PlantUML's maps have such names, but ids."""
    named = (image_map.name or "").endswith(("_map", ":map")) and kinds.is_class_page(kinds.stem_of(image_map.image))
    return named and all("alt" in dict(area.other) and not area.id for area in image_map.areas)


def _built_in(path: str, image_map: ImageMap) -> Graph:
    """The graph of a built-in diagram. It has areas only for the other classes with a page, labelled in `alt`."""
    label, areas, file = (image_map.name or "")[:-4], image_map.areas, image_map.file
    page = file[len(names.site_root(file)) : file.rfind("/") + 1] + kinds.stem_of(image_map.image) + ".html"
    links = [doxygen_link(href) if href else None for href in (page, *(area.href for area in areas))]
    labels = [label, *(dict(area.other)["alt"] for area in areas)]
    order = range(1, len(labels))
    graph = Graph(path, file, INHERITANCE, "built-in", label, [absent(), *areas], links, labels, order, rooted=True)
    return graph._replace(holds_unlinked=False)


def _kind_by_hash(stem: str, label: str) -> tuple[Kind, str, str] | None:
    """The kind and page of a map whose name was cut, found by making its hash again from the root's label."""
    import hashlib

    def cut(name: str) -> str:
        digest = hashlib.md5(name.encode(), usedforsecurity=False).hexdigest()
        return name if len(name) < names.CUT_LENGTH else name[:96] + digest

    prefixes, spellings = ("class", "struct", "union", "interface"), (label, label.partition("<")[0])
    for prefix, keep_case, name, kind in product(prefixes, (False, True), spellings, (INHERITANCE, COLLABORATION)):
        page = prefix + names.mangle(name, keep_case=keep_case)
        if cut(page + kind.suffix) == stem:
            return kind, cut(page), ""
    return None


def _kind_by_counter(number: int, label: str, image_map: ImageMap, links: Sequence[Link]) -> Kind:
    """The kind by the map's place in its run, as most links show it. The runs of namesake files are out of step."""
    pages = [page for link in links if not link.external and (page := names.counter(link.stem)) is not None]
    if not names.is_file_name(label):
        by_place = {kind.offset % 4: kind for kind in (INHERITANCE, COLLABORATION)}
        return by_place.get((number - pages[0]) % 4, OTHER) if label and pages else OTHER
    if image_map.areas and (kind := _kind_of_file_graph(label, image_map, links)) is not OTHER:
        return kind
    places = [(number - page) % 3 for page in pages]
    return INCLUDED_BY if places.count(INCLUDED_BY.offset) > places.count(INCLUDE.offset) else INCLUDE


def _arrow_is_at_root(root: Area, image_map: ImageMap) -> bool | None:
    """Whether edges point at the root. A polygon starts at its tail, and leaves a gap there only for an arrowhead."""
    for (_, near, _), _, coords in zip(*image_map.edge_areas or (), strict=True):
        if near == root.id and (points := vertices(coords)):
            x, y = points[0]
            return max(root.x - x, x - root.x - root.width, root.y - y, y - root.y - root.height) > 3.5
    return None


def _kind_of_file_graph(label: str, image_map: ImageMap, links: Sequence[Link]) -> Kind:
    root, *rest = image_map.areas
    if is_compiled(label) or any(not area.href and area.title.isspace() for area in rest):
        return INCLUDE
    if (back := _arrow_is_at_root(root, image_map)) is not None:
        return INCLUDED_BY if back else INCLUDE
    return INCLUDED_BY if any(is_compiled(link.name) for link in links) else OTHER


def _kind_by_content(stem: str, label: str, image_map: ImageMap) -> Kind:
    """The kind by what the map links to. OTHER where that leaves it open, as between the two graphs of a class."""
    areas = image_map.areas
    links = [doxygen_link(area.href) for area in areas if area.href]
    if label == "Graphical Class Hierarchy" or any(area.id == "Node000000" for area in areas):
        return HIERARCHY
    if any(names.is_directory_page(link.stem) for link in links):
        return DIRECTORY
    if links and all(link.stem.startswith("group__") and not link.anchor for link in links):
        return GROUP
    if (number := names.counter(stem)) is not None:
        return _kind_by_counter(number, label, image_map, links)
    if links and all(link.anchor for link in links):
        if areas[0].href or len(areas) < 2:
            return OTHER
        return kinds.CALL if areas[1].x > areas[0].x else kinds.CALLER
    if areas and (names.is_file_name(label) or (links and all(names.is_file_name(link.name or "") for link in links))):
        return _kind_of_file_graph(label, image_map, links)
    return OTHER


def graph_of(path: str, image_map: ImageMap, kind: Kind | None = None, *, detail: bool = False) -> Graph:
    """Reads a map as a graph. `kind` settles one whose kind is left open, and `detail` keeps the edges' routes."""
    if _is_built_in(image_map):
        return _built_in(path, image_map)
    stem = kinds.stem_of(path)
    told = kinds.by_name(stem)
    label = _root_label(image_map, named_by_file=bool(told))
    if not told and len(stem) == names.CUT_LENGTH:
        told = _kind_by_hash(stem, label)
    if not told and not _is_doxygen(image_map) and not (kind and not image_map.areas):
        return _plain(path, image_map)
    kind, page, anchor = told or (kind or _kind_by_content(stem, label, image_map), "", "")
    if not page and kind.offset and (number := names.counter(stem)) is not None:
        page = f"a{number - kind.offset:05}"
    graph, edge_areas = _with_nodes(path, image_map, label, (kind, page, anchor))
    if kind is DIRECTORY:
        return edges.from_dependencies(graph, edge_areas)
    if kind is GROUP:  # An edge to a subgroup has no area in any dialect.
        return graph
    if graph.dialect == "edged" and graph.file == path:
        return edges.from_ids(graph, image_map.edge_areas, keep_coords=detail)
    return edges.from_polygons(graph, edge_areas) if edge_areas else graph
