"""What `--ignore` leaves of a map."""

from collections.abc import Callable

from mapdiff.report import MapDiff

IGNORED = -1
"""Stands for the index of a cause that is left out."""


def without_ignored(diff: MapDiff, ignored: Callable[..., bool], *, has_cause: bool) -> MapDiff | None:
    """None if all that was real in the map is ignored."""
    added, removed = (
        tuple(each for each in nodes if each.cause != IGNORED and not ignored(each.ref))
        for nodes in (diff.added, diff.removed)
    )
    edges_added, edges_removed = (
        tuple(each for each in edges if each.cause != IGNORED and not ignored(each.source, each.target))
        for edges in (diff.edges_added, diff.edges_removed)
    )
    altered = tuple(each for each in diff.altered if not ignored(each.ref))
    left = any(not each.capped for each in added + removed) or any(each.real for each in altered)
    left = (
        left
        or has_cause
        or any(each.cause is not None or not (added or removed) for each in edges_added + edges_removed)
    )
    if diff.status in ("added", "removed"):
        left = has_cause or not any(each.cause == IGNORED for each in diff.added + diff.removed)
    if not left and diff.status not in ("same", "layout"):
        return None
    return diff._replace(
        added=added, removed=removed, altered=altered, edges_added=edges_added, edges_removed=edges_removed
    )
