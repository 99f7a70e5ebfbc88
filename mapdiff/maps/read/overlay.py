"""Lays a `.dot`, an `.svg` or a replayed walk over a map, after checking that the two show the same graph."""

import functools

from mapdiff.doxygen import names
from mapdiff.errors import MapdiffError
from mapdiff.inputs.revision import Content
from mapdiff.maps.parse.sketch import Sketch, read_dot, read_svg
from mapdiff.maps.read.graph import Edge, EdgeMark, Graph, neighbours, with_absent, with_edges

# A `.dot` file names its colours, and an `.svg` may give them in hexadecimal.
_ACCESS = {"darkgreen": "protected", "#006400": "protected", "firebrick4": "private", "#8b1a1a": "private"}
_ORANGE = ("orange", "#ffa500")


def _roles(edges: list[Edge], sketch: Sketch) -> dict[Edge, tuple[str, ...]]:
    """What each edge of a class graph stands for. One class can be both a base and a member of another."""
    roles: dict[Edge, tuple[str, ...]] = {}
    for edge, (colour, labelled) in zip(edges, sketch.styles, strict=True):
        role = "instance" if colour in _ORANGE else "member" if labelled else _ACCESS.get(colour, "public")
        roles[edge] = (*roles.get(edge, ()), role)
    return roles


@functools.lru_cache(maxsize=1 << 15)
def _target(href: str) -> tuple[str, str] | None:
    """What a link leads to, in whichever way it is written."""
    link = names.doxygen_link(href) if href else None
    return link and (link.stem, link.anchor)


def _same_links(graph: Graph, sketch: Sketch, place: dict[int, int]) -> bool:
    nodes, hrefs = graph.nodes, sketch.hrefs
    return bool(place) and all(_target(nodes[node].href) == _target(hrefs[at]) for at, node in place.items())


def _by_name(graph: Graph, sketch: Sketch) -> dict[int, int]:
    """Joins `Node6` to the area `Node000006` or `node6`."""
    by_number = {node.id[4:].lstrip("0"): at for at, node in enumerate(graph.nodes) if node.id}
    found = ((at, by_number.get(name[4:].lstrip("0"))) for at, name in enumerate(sketch.names))
    return {at: node for at, node in found if node is not None}


def _by_order(graph: Graph, sketch: Sketch) -> dict[int, int]:
    """Graphviz writes the area of each node, then those of the heads of its edges by number, none twice."""
    heads = neighbours(len(sketch.hrefs), sketch.edges)
    order = list(dict.fromkeys([each for node, own in enumerate(heads) for each in (node, *sorted(own))]))
    if not graph.holds_unlinked:
        order = [at for at in order if sketch.hrefs[at]]
    if len(order) != len(graph.order):
        return {}
    place = dict(zip(order, graph.order, strict=True))
    if graph.dialect == "dense" and graph.kind.noun != "group" and any(at != node for at, node in place.items()):
        return {}
    return place if graph.holds_unlinked or not graph.rooted else {0: 0, **place}


def _with_labels(graph: Graph, sketch: Sketch, place: dict[int, int]) -> Graph:
    """The sketch's labels, where the map has none."""
    labels = list(graph.labels)
    for at, node in place.items():
        labels[node] = labels[node] or sketch.labels[at]
    return graph._replace(labels=labels)


def _with_all_nodes(graph: Graph, sketch: Sketch, place: dict[int, int]) -> tuple[Graph, list[Edge]]:
    """Adds the sketch's labels, and those of its nodes that have no area. Also gives its edges, as written."""
    unplaced = [at for at in range(len(sketch.labels)) if at not in place]
    place = place | {at: node for node, at in enumerate(unplaced, len(graph.nodes))}
    graph = _with_labels(with_absent(graph, [""] * len(unplaced)), sketch, place)
    return graph, [(place[tail], place[head]) for tail, head in sketch.edges]


def overlay(graph: Graph, sketch: Sketch) -> Graph | None:
    """The graph with the sketch's labels and edges, or None if the sketch is of some other graph."""
    if graph.dialect != "edged":
        place = _by_order(graph, sketch)
    elif sketch.names:
        place = _by_name(graph, sketch)
    else:  # A replayed walk numbers its nodes as Doxygen's did.
        place = dict(enumerate(range(min(len(graph.nodes), len(sketch.hrefs)))))
    if not sketch.hrefs or not _same_links(graph, sketch, place):
        return None
    if graph.holds_unlinked and not len(place) == len(graph.nodes) == len(sketch.hrefs):
        return None
    if not sketch.names and sketch.edges == graph.edges and graph.dialect == "edged":
        return _with_labels(graph, sketch, place)  # The walk has only confirmed the map's own edges.
    # An old dialect has no area for an unlinked node.
    graph, edges = _with_all_nodes(graph, sketch, place)
    if graph.kind.back:
        edges = [(head, tail) for tail, head in edges]
    graph = graph._replace(holds_unlinked=True, roles=_roles(edges, sketch) if graph.kind.noun == "class" else None)
    drawn = with_edges(graph, list(dict.fromkeys(edges)))
    if graph.edges is None:
        return drawn
    if set(graph.edges) == set(drawn.edges or ()):
        return graph
    return drawn if graph.dialect == "inline" else None


def _overlay_labels(graph: Graph, sketch: Sketch) -> Graph | None:
    """Adds only the labels, where a patch holds the sketch or the map in part. The nodes' numbers must agree."""
    place = {at: node for at, node in _by_name(graph, sketch).items() if sketch.labels[at] and graph.nodes[node].line}
    return _with_labels(graph, sketch, place) if _same_links(graph, sketch, place) else None


def _overlay_plain(graph: Graph, sketch: Sketch) -> Graph | None:
    """As `overlay`, for a graph that is not Doxygen's. Graphviz numbers the areas as the nodes were first named."""
    numbers = [node.id.rpartition("node")[2] for node in graph.nodes]
    place = {int(number) - 1: at for at, number in enumerate(numbers) if number.isdecimal() and len(number) < 10}
    if not sketch.names or len(place) < len(numbers) or not all(0 <= at < len(sketch.names) for at in place):
        return None
    for at, node in place.items():
        href = sketch.hrefs[at].replace("\\N", sketch.names[at])
        if href and href.rpartition("/")[2] != graph.nodes[node].href.rpartition("/")[2]:
            return None
    # A node with neither link nor tooltip has no area.
    sketch = sketch._replace(labels=[label or name for label, name in zip(sketch.labels, sketch.names, strict=True)])
    graph, edges = _with_all_nodes(graph._replace(labels=[None] * len(numbers)), sketch, place)
    edges = list(dict.fromkeys(edges))
    own = dict(zip(graph.edges or (), zip(graph.edge_lines, graph.edge_marks, strict=True), strict=True))
    areas = [own.get(edge, (0, EdgeMark())) for edge in edges]
    return with_edges(graph, edges, [line for line, _ in areas], [mark for _, mark in areas])


def overlay_file(graph: Graph, content: Content, extension: str) -> Graph | None:
    """The graph with what its `.dot` or `.svg` adds, or None if that file is of no use."""
    partial = content.partial or graph.partial
    if (content.partial and extension == ".svg") or (partial and graph.dialect == "plain"):
        return None
    try:
        sketch = read_dot(content.data) if extension == ".dot" else read_svg(content.data)[1]
    except MapdiffError:
        return None
    return (_overlay_plain if graph.dialect == "plain" else _overlay_labels if partial else overlay)(graph, sketch)
