"""How two matched nodes, edges or clusters differ in their attributes. deepdiff describes; it never matches."""

import functools
from collections import Counter
from collections.abc import Iterator

from mapdiff.compare.delta import Delta, Side
from mapdiff.doxygen.graph import Graph
from mapdiff.doxygen.kinds import DIRECTORY
from mapdiff.parse.model import Attributes
from mapdiff.report import Alteration, Difference, Ref

COUNT = "file pairs"


@functools.lru_cache(maxsize=4096)
def _differences(old: Attributes, new: Attributes) -> tuple[Difference, ...]:
    if old == new:
        return ()
    from deepdiff import DeepDiff  # It takes longer to import than a whole comparison does to run.

    tree = DeepDiff(dict(old), dict(new), view="tree", threshold_to_diff_deeper=0)
    levels = [level for group in tree.values() for level in group]
    values = [[value if isinstance(value, str) else None for value in (level.t1, level.t2)] for level in levels]
    named = (Difference(level.path(output_format="list")[0], *pair) for level, pair in zip(levels, values, strict=True))
    return tuple(sorted(named, key=lambda difference: difference.attribute))


def _present(**values: str | None) -> Attributes:
    return tuple((name, " ".join(value.split())) for name, value in values.items() if value and not value.isspace())


def _attributes(graph: Graph, node: int, *, titles: bool) -> Attributes:
    area, link = graph.nodes[node], graph.links[node]
    if graph.dialect == "plain":
        return _present(href=area.href, title=area.title) + tuple(pair for pair in area.other if pair[0] != "coords")
    is_label = graph.kind is DIRECTORY or (graph.dialect in ("sparse", "cmap") and graph.labels[node])
    return _present(
        href=link.href if link and area.href else None, title=area.title if titles and not is_label else None
    )


def _link_is_real(old: Side, new: Side, node: int, *, same_toolchain: bool) -> bool:
    """A new anchor means a new signature, and `class` may have become `struct`. A page's name means nothing."""
    before, after = old.graph.links[node], new.graph.links[old.partner[node]]
    if old.graph.dialect == "plain" or not before or not after:
        return True
    kinds = {link.stem[:5] for link in (before, after)}
    return same_toolchain and (
        before.anchor != after.anchor or (len(kinds) == 2 and kinds <= {"class", "struc", "union"})
    )


def _nodes(delta: Delta, old: Side, new: Side) -> Iterator[tuple[int | None, Alteration]]:
    before, after = old.graph, new.graph
    same_dialect = before.dialect == after.dialect or "inline" in (before.dialect, after.dialect)
    same_toolchain = before.dialect == "plain" or not (delta.matching and delta.matching.scale.changed)
    labelled = all(graph.rooted and graph.labels[0] and graph.label for graph in (before, after))
    if labelled and (moved := _differences(_present(label=before.label), _present(label=after.label))):
        root, old_id = after.nodes[0], before.nodes[0].id or None
        yield 0, Alteration(root.id or None, old_id, root.line or None, new.ref(0), moved, real=False)
    for node in delta.layout.touched:
        twin = old.partner[node]
        a, b = before.nodes[node], after.nodes[twin]
        found = _differences(
            _attributes(before, node, titles=same_dialect), _attributes(after, twin, titles=same_dialect)
        )
        if found:
            # Another Doxygen picks other tooltips for template instances, so there a lost or gained one means nothing.
            real = any(each.attribute != "href" and (same_toolchain or None not in each) for each in found)
            if any(each.attribute == "href" for each in found):
                real = real or _link_is_real(old, new, node, same_toolchain=same_toolchain)
            yield twin, Alteration(b.id or None, a.id or None, b.line, new.ref(twin), found, real)


def _edges(old: Side, new: Side) -> Iterator[tuple[int | None, Alteration]]:
    """A dependency's count in a directory graph; an edge's link or tooltip in a plain one."""
    before, after = old.graph, new.graph
    ends = dict(zip(before.edges or (), before.edge_marks, strict=False))
    positions = {mark.href: mark for mark in before.edge_marks}
    by_position = after.kind is DIRECTORY and positions.keys() == {mark.href for mark in after.edge_marks}
    for (a, b), mark, line in zip(after.edges or (), after.edge_marks, after.edge_lines, strict=False):
        if earlier := positions[mark.href] if by_position else ends.get((new.partner[a], new.partner[b])):
            if after.kind is DIRECTORY:
                found = _differences(((COUNT, earlier.title),), ((COUNT, mark.title),))
            else:
                found = _differences(*(_present(href=each.href, title=each.title) for each in (earlier, mark)))
            if found:
                source = new.ref(a)
                yield (
                    None,
                    Alteration(
                        None, None, line, Ref(source.name, None, f"{source.text} → {new.ref(b).text}"), found, True
                    ),
                )


def _frames(old: Side, new: Side) -> Iterator[tuple[int | None, Alteration]]:
    """Clusters and edge labels of a plain graph have no identity but their link and tooltip."""
    before, after = (
        Counter(_present(href=area.href, title=area.title) for area in side.graph.frames) for side in (old, new)
    )
    lines = {_present(href=area.href, title=area.title): area.line for area in new.graph.frames}
    gone, come = list((before - after).elements()), list((after - before).elements())
    for at in range(max(len(gone), len(come))):
        was, now = (each[at] if at < len(each) else () for each in (gone, come))
        if found := _differences(was, now):
            yield None, Alteration(None, None, lines.get(now), Ref(None, None, "a cluster or edge label"), found, True)


def alterations(delta: Delta) -> list[tuple[int | None, Alteration]]:
    """Each with its node on the new side, or None for an edge or a cluster."""
    old, new = delta.old, delta.new
    if not old or not new:
        return []
    found = list(_nodes(delta, old, new))
    if delta.graph.kind is DIRECTORY or delta.graph.dialect == "plain":
        found += _edges(old, new)
    if delta.graph.dialect == "plain":
        found += _frames(old, new)
    return found
