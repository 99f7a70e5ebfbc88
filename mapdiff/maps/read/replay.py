"""Draws an include graph again from the `#include` lists on the file pages, to learn its labels and edges."""

import functools
import math
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping

from mapdiff.cpp.preprocess import include_lines
from mapdiff.doxygen.kinds import DEFAULT_CAP
from mapdiff.doxygen.names import Link, doxygen_link
from mapdiff.doxygen.pages import PageReader
from mapdiff.maps.parse.sketch import Sketch
from mapdiff.maps.read.graph import Graph
from mapdiff.maps.read.overlay import overlay

_DEEPEST_LIMIT = 12
Listed = tuple[str, Link | None]
"""An include's spelling, and its link."""
Includes = Mapping[str, Listed]
"""A file's includes in order. Doxygen tells files apart by page, and headers that it did not find by spelling."""
Lists = Callable[[Link], Includes]


def _includes(entries: Iterable[Listed]) -> Includes:
    found: dict[str, Listed] = {}
    for label, link in entries:
        found.setdefault(link.stem if link else "<" + label, (label, link))
    return found


def _breadth_first(root: Link, lists: Lists, cap: float, allowed: Collection[str] | None) -> set[str]:
    """The nodes that are drawn, which are the first `cap`."""
    queue, found = [root], {root.stem}
    for parent in queue:
        for child, (_, link) in lists(parent).items():
            if child not in found and (allowed is None or child in allowed):
                if len(found) >= cap:
                    return found
                found.add(child)
                if link:
                    queue.append(link)
    return found


def _depth_first(root: Link, lists: Lists, drawn: Collection[str] | None) -> tuple[list[str], Sketch]:
    """The nodes in the order in which Doxygen numbers them, and the graph that it writes."""
    numbers, sketch = {root.stem: 0}, Sketch([], [None], [""], [], [])
    _, labels, hrefs, edges, _ = sketch
    stack = [(0, iter(lists(root).items()))]
    while stack:
        parent, rest = stack[-1]
        for child, (label, link) in rest:
            if child in numbers:
                edges.append((parent, numbers[child]))
            elif drawn is None or child in drawn:
                numbers[child] = number = len(numbers)
                edges.append((parent, number))
                labels.append(label)
                hrefs.append(link.href if link else "")
                if link:
                    stack.append((number, iter(lists(link).items())))
                    break
        else:
            stack.pop()
    return list(numbers), sketch


def _within_depths(root: Link, lists: Lists) -> Iterator[set[str] | None]:
    """No limit, then each MAX_DOT_GRAPH_DEPTH, which goes by the least depth at which the walk meets a node."""
    yield None
    nodes, sketch = _depth_first(root, lists, None)
    first, least = {0: 0}, {0: 0}
    for parent, child in sketch.edges:
        first.setdefault(child, depth := first[parent] + 1)
        least[child] = min(depth, least.get(child, depth))
    for limit in range(1, min(max(least.values()), _DEEPEST_LIMIT)):
        yield {nodes[child] for child, depth in least.items() if depth <= limit}


class Replayer:
    def __init__(self, pages: PageReader) -> None:
        self._pages = pages
        self._list_of = functools.cache(self._read)

    def _read(self, link: Link) -> Includes:
        """The includes on the file's page or, for an undocumented file, in its listing."""
        pages, found = self._pages, []
        path = pages.page_or_listing(link)
        if not path or pages.header(path).partial:
            return {}
        if page := pages.include_list(link):
            found = [(each.spelling, each.href) for each in page.includes]
        elif listing := pages.listing(link, only_directives=True):
            found = [(each.spelling, listing.links.get(each.spelling, "")) for each in include_lines(listing.text)]
        return _includes((label, doxygen_link(href) if href else None) for label, href in found)

    def replay(self, graph: Graph, root: Link) -> Graph | None:
        """The graph with what the pages add to it, if the walk gives the map's links in the map's order."""
        # A list leaves an undocumented file unlinked, where the map links its listing.
        listings = {link.name: link for link in graph.links if link and "_source." in link.href}

        def with_listings(link: Link) -> Includes:
            listed = self._list_of(link).values()
            return _includes((label, own or listings.get(label.rpartition("/")[2])) for label, own in listed)

        lists: Lists = functools.cache(with_listings) if listings else self._list_of
        for allowed in _within_depths(root, lists) if self._list_of(root) else ():
            for cap in (len(graph.nodes),) if graph.holds_unlinked else (DEFAULT_CAP, math.inf):
                if found := overlay(graph, _depth_first(root, lists, _breadth_first(root, lists, cap, allowed))[1]):
                    return found
        return None
