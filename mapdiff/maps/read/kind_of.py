"""The kind of a map whose name does not tell it."""

from collections.abc import Callable, Sequence
from itertools import product

from mapdiff.cpp.suffixes import is_compiled
from mapdiff.doxygen import kinds, names
from mapdiff.doxygen.kinds import COLLABORATION, INCLUDE, INCLUDED_BY, INHERITANCE, OTHER, Kind
from mapdiff.doxygen.names import Link
from mapdiff.maps.parse.areas import Area, ImageMap, vertices


def by_hash(stem: str, label: str) -> tuple[Kind, str, str] | None:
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


def by_neighbours(label: str, has: Callable[[int, str], bool]) -> Kind | None:
    """The kind of a map named by a counter. `has` tells whether a "map" or a "page" lies so many counters on.

    Doxygen hands out counters in runs: three to a file and four to a class, with each map at a fixed place.
    """
    first, second = (INCLUDE, INCLUDED_BY) if names.is_file_name(label) else (COLLABORATION, INHERITANCE)
    for kind in sorted((first, second), key=lambda kind: abs(kind.offset)):
        if has(-kind.offset, "page"):
            return kind
    return second if has(-1, "map") else first if has(1, "map") else None


def _by_counter(number: int, label: str, image_map: ImageMap, links: Sequence[Link]) -> Kind:
    """The kind by the map's place in its run, as most links show it. The runs of namesake files are out of step."""
    pages = [page for link in links if not link.external and (page := names.counter(link.stem)) is not None]
    if not names.is_file_name(label):
        by_place = {kind.offset % 4: kind for kind in (INHERITANCE, COLLABORATION)}
        return by_place.get((number - pages[0]) % 4, OTHER) if label and pages else OTHER
    if image_map.areas and (kind := _file_graph(label, image_map, links)) is not OTHER:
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


def _file_graph(label: str, image_map: ImageMap, links: Sequence[Link]) -> Kind:
    root, *rest = image_map.areas
    if is_compiled(label) or any(not area.href and area.title.isspace() for area in rest):
        return INCLUDE
    if (back := _arrow_is_at_root(root, image_map)) is not None:
        return INCLUDED_BY if back else INCLUDE
    return INCLUDED_BY if any(is_compiled(link.name) for link in links) else OTHER


def by_content(stem: str, label: str, image_map: ImageMap) -> Kind:
    """The kind by what the map links to. OTHER where that leaves it open, as between the two graphs of a class."""
    areas = image_map.areas
    links = [names.doxygen_link(area.href) for area in areas if area.href]
    if label == "Graphical Class Hierarchy" or any(area.id == "Node000000" for area in areas):
        return kinds.HIERARCHY
    if any(names.is_directory_page(link.stem) for link in links):
        return kinds.DIRECTORY
    if links and all(link.stem.startswith("group__") and not link.anchor for link in links):
        return kinds.GROUP
    if (number := names.counter(stem)) is not None:
        return _by_counter(number, label, image_map, links)
    if links and all(link.anchor for link in links):
        if areas[0].href or len(areas) < 2:
            return OTHER
        return kinds.CALL if areas[1].x > areas[0].x else kinds.CALLER
    if areas and (names.is_file_name(label) or (links and all(names.is_file_name(link.name or "") for link in links))):
        return _file_graph(label, image_map, links)
    return OTHER
