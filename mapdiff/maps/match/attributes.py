"""How two matched nodes, edges or clusters differ in their attributes. deepdiff describes; it never matches."""

import functools
from collections import Counter
from collections.abc import Iterator
from itertools import zip_longest
from typing import NamedTuple

from mapdiff.doxygen.kinds import DIRECTORY
from mapdiff.doxygen.names import doxygen_link
from mapdiff.maps.match.map_pair import MapPair, Side, same_dependencies
from mapdiff.maps.parse.areas import Area, Attributes
from mapdiff.maps.read.graph import EdgeMark, Graph
from mapdiff.report.maps import AttributeChange

COUNT = "file pairs"


class AlteredPart(NamedTuple):
    nodes: tuple[int, ...]
    """On the new side: a node, the two ends of an edge, or none for a cluster."""
    line: int | None
    differences: tuple[AttributeChange, ...]
    real: bool = True
    """False when only the name of the linked page changed."""


@functools.lru_cache(maxsize=4096)
def _differences(old: Attributes, new: Attributes) -> tuple[AttributeChange, ...]:
    if old == new:
        return ()
    from deepdiff import DeepDiff  # It takes longer to import than a whole comparison does to run.

    before, after = dict(old), dict(new)
    tree = DeepDiff(before, after, view="tree", threshold_to_diff_deeper=0)
    names = sorted(level.path(output_format="list")[0] for group in tree.values() for level in group)
    return tuple(AttributeChange(name, before.get(name), after.get(name)) for name in names)


def _present(**values: str | None) -> Attributes:
    return tuple((name, " ".join(value.split())) for name, value in values.items() if value and not value.isspace())


def _link_and_title(part: Area | EdgeMark) -> Attributes:
    return _present(href=part.href, title=part.title)


def _attributes(graph: Graph, node: int, *, titles: bool) -> Attributes:
    area, link = graph.nodes[node], graph.links[node]
    if graph.dialect == "plain":
        return _link_and_title(area) + tuple(pair for pair in area.other if pair[0] != "coords")
    is_label = graph.kind is DIRECTORY or (graph.dialect in ("sparse", "cmap") and graph.labels[node])
    href = link.href if link and area.href else None
    return _present(href=href, title=area.title if titles and not is_label else None)


def _keyword(href: str | None) -> str:
    """`class`, `struct` or `union`, with which the name of a class's page starts. Empty for any other link."""
    stem = doxygen_link(href or "").stem
    return next((word for word in ("class", "struct", "union") if stem.startswith(word)), "")


def changed_keyword(old_href: str | None, new_href: str | None) -> tuple[str, str] | None:
    """The old and the new keyword, if both links lead to a class's page and the two differ."""
    old, new = _keyword(old_href), _keyword(new_href)
    return (old, new) if old and new and old != new else None


def _is_real(difference: AttributeChange, pair: MapPair, old: Side, new: Side, node: int) -> bool:
    before, after = old.graph.links[node], new.graph.links[old.partner[node]]
    if old.graph.dialect == "plain":
        return True
    if difference.attribute != "href":
        # Another Doxygen picks other tooltips for template instances, so there a lost or gained one means nothing.
        return not pair.rescaled or None not in difference
    if not before or not after:
        return True
    # A new anchor means a new signature, and `class` may have become `struct`. A page's name means nothing.
    new_keyword = bool(changed_keyword(before.href, after.href))
    return not pair.rescaled and (before.anchor != after.anchor or new_keyword)


def _nodes(pair: MapPair, old: Side, new: Side) -> Iterator[AlteredPart]:
    before, after = old.graph, new.graph
    titles = before.dialect == after.dialect or "inline" in (before.dialect, after.dialect)
    labelled = all(graph.rooted and graph.labels[0] and graph.label for graph in (before, after))
    if labelled and (moved := _differences(_present(label=before.label), _present(label=after.label))):
        yield AlteredPart((0,), after.nodes[0].line or None, moved, real=False)
    for node in pair.layout.touched:
        twin = old.partner[node]
        if found := _differences(_attributes(before, node, titles=titles), _attributes(after, twin, titles=titles)):
            real = any(_is_real(each, pair, old, new, node) for each in found)
            yield AlteredPart((twin,), after.nodes[twin].line, found, real)


def _edges(old: Side, new: Side) -> Iterator[AlteredPart]:
    """A dependency's count in a directory graph; an edge's link or tooltip in a plain one."""
    before, after = old.graph, new.graph
    ends = dict(zip(before.edges or (), before.edge_marks, strict=False))
    positions = {mark.href: mark for mark in before.edge_marks}
    by_position = same_dependencies(after, before)
    for (a, b), mark, line in zip(after.edges or (), after.edge_marks, after.edge_lines, strict=False):
        if earlier := positions[mark.href] if by_position else ends.get((new.partner[a], new.partner[b])):
            if after.kind is DIRECTORY:
                found = _differences(((COUNT, earlier.title),), ((COUNT, mark.title),))
            else:
                found = _differences(_link_and_title(earlier), _link_and_title(mark))
            if found:
                yield AlteredPart((a, b), line or None, found)


def _frames(old: Side, new: Side) -> Iterator[AlteredPart]:
    """The clusters and edge labels of a plain graph that differ. They are known only by link and tooltip."""
    before, after = (Counter(map(_link_and_title, side.graph.frames)) for side in (old, new))
    lines = {_link_and_title(area): area.line for area in new.graph.frames}
    for was, now in zip_longest((before - after).elements(), (after - before).elements(), fillvalue=()):
        if found := _differences(was, now):
            yield AlteredPart((), lines.get(now), found)


def altered_parts(pair: MapPair) -> list[AlteredPart]:
    old, new = pair.old, pair.new
    if not old or not new:
        return []
    found = list(_nodes(pair, old, new))
    if new.graph.kind is DIRECTORY or new.graph.dialect == "plain":
        found += _edges(old, new)
    if new.graph.dialect == "plain":
        found += _frames(old, new)
    return found
