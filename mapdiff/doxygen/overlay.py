"""Lays a `.dot`, an `.svg` or a replayed walk over a map, after checking that the two show the same graph."""

from mapdiff.doxygen import names
from mapdiff.doxygen.graph import Edge, EdgeMark, Graph, neighbours, with_absent, with_edges
from mapdiff.parse.model import Sketch, SketchEdge

# A `.dot` file names its colours, and an `.svg` may give them in hexadecimal.
_ACCESS = {"darkgreen": "protected", "#006400": "protected", "firebrick4": "private", "#8b1a1a": "private"}
_ORANGE = ("orange", "#ffa500")


def _graphviz_order(sketch: Sketch) -> list[int]:
    """The order of the areas: each node, then the heads of its edges by number, none twice."""
    order: dict[int, None] = {}
    for node, heads in enumerate(neighbours(len(sketch.hrefs), [edge[:2] for edge in sketch.edges])):
        order[node] = None
        order.update(dict.fromkeys(sorted(heads)))
    return list(order)


def _role(edge: SketchEdge) -> str:
    if edge.colour in _ORANGE:
        return "instance"
    return "member" if edge.labelled else _ACCESS.get(edge.colour, "public")


def _roles(edges: list[Edge], sketch: Sketch) -> dict[Edge, tuple[str, ...]]:
    """One class can be both a base and a member of another."""
    roles: dict[Edge, tuple[str, ...]] = {}
    for edge, drawn in zip(edges, sketch.edges, strict=True):
        roles[edge] = (*roles.get(edge, ()), _role(drawn))
    return roles


def _same_link(graph: Graph, node: int, href: str) -> bool:
    own = graph.nodes[node].href
    if not own or not href:
        return not own and not href
    link, other = names.doxygen_link(own), names.doxygen_link(href)
    return (link.stem, link.anchor) == (other.stem, other.anchor)


def _by_name(graph: Graph, sketch: Sketch) -> dict[int, int]:
    """Joins `Node6` to the area `Node000006` or `node6`."""
    by_number = {node.id[4:].lstrip("0"): at for at, node in enumerate(graph.nodes) if node.id}
    found = ((at, by_number.get(name[4:].lstrip("0"))) for at, name in enumerate(sketch.names))
    return {at: node for at, node in found if node is not None}


def _by_order(graph: Graph, sketch: Sketch) -> dict[int, int]:
    order = _graphviz_order(sketch)
    if not graph.holds_unlinked:
        order = [at for at in order if sketch.hrefs[at]]
    if len(order) != len(graph.order):
        return {}
    place = dict(zip(order, graph.order, strict=True))
    if graph.dialect == "dense" and graph.kind.noun != "group" and any(at != node for at, node in place.items()):
        return {}
    return place if graph.holds_unlinked or not graph.rooted else {0: 0, **place}


def overlay(graph: Graph, sketch: Sketch) -> Graph | None:
    """The graph with the sketch's labels and edges, or None if the sketch is of some other graph."""
    named = graph.dialect == "edged" and bool(sketch.names)
    place = _by_name(graph, sketch) if named else _by_order(graph, sketch)
    if (
        not sketch.hrefs
        or not place
        or not all(_same_link(graph, node, sketch.hrefs[at]) for at, node in place.items())
    ):
        return None
    if graph.holds_unlinked and not len(place) == len(graph.nodes) == len(sketch.hrefs):
        return None
    # An old dialect has no area for an unlinked node.
    unseen = [at for at in range(len(sketch.labels)) if at not in place]
    place.update((at, node) for node, at in enumerate(unseen, len(graph.nodes)))
    graph = with_absent(graph, [""] * len(unseen))
    labels = list(graph.labels)
    for at, node in place.items():
        labels[node] = labels[node] or sketch.labels[at]
    graph = graph._replace(labels=labels, holds_unlinked=True)
    ends = ((place[edge.tail], place[edge.head]) for edge in sketch.edges)
    edges = [(head, tail) for tail, head in ends] if graph.kind.back else list(ends)
    if graph.kind.noun == "class":
        graph = graph._replace(roles=_roles(edges, sketch))
    drawn = with_edges(graph, list(dict.fromkeys(edges)))
    if graph.edges is None:
        return drawn
    if set(graph.edges) == set(drawn.edges or ()):
        return graph
    return drawn if graph.dialect == "inline" else None


def overlay_labels(graph: Graph, sketch: Sketch) -> Graph | None:
    """For a sketch or a map that a patch holds in part. Numbers must agree, as they do in a graph drawn whole."""
    place = {at: node for at, node in _by_name(graph, sketch).items() if sketch.labels[at] and graph.nodes[node].line}
    if not place or not all(_same_link(graph, node, sketch.hrefs[at]) for at, node in place.items()):
        return None
    labels = list(graph.labels)
    for at, node in place.items():
        labels[node] = labels[node] or sketch.labels[at]
    return graph._replace(labels=labels)


def overlay_plain(graph: Graph, sketch: Sketch) -> Graph | None:
    """For a graph that is not Doxygen's. Graphviz numbers the areas in the order in which nodes were first named."""
    numbers = [node.id.rpartition("node")[2] for node in graph.nodes]
    place = {int(number) - 1: at for at, number in enumerate(numbers) if number.isdecimal() and len(number) < 10}
    if not sketch.names or len(place) < len(numbers) or not all(0 <= at < len(sketch.names) for at in place):
        return None
    for at, node in place.items():
        href = sketch.hrefs[at].replace("\\N", sketch.names[at])
        if href and href.rpartition("/")[2] != graph.nodes[node].href.rpartition("/")[2]:
            return None
    # A node with neither link nor tooltip has no area.
    unseen = [at for at in range(len(sketch.names)) if at not in place]
    place.update((at, node) for node, at in enumerate(unseen, len(graph.nodes)))
    graph = with_absent(graph, [""] * len(unseen))
    labels = list(graph.labels)
    for at, node in place.items():
        labels[node] = sketch.labels[at] or sketch.names[at]
    edges = list(dict.fromkeys((place[edge.tail], place[edge.head]) for edge in sketch.edges))
    own = dict(zip(graph.edges or (), zip(graph.edge_lines, graph.edge_marks, strict=True), strict=True))
    areas = [own.get(edge, (0, EdgeMark())) for edge in edges]
    return with_edges(graph._replace(labels=labels), edges, [line for line, _ in areas], [mark for _, mark in areas])
