"""Runs the `impact` stage on each docs folder that shows includes, and joins the results."""

from collections.abc import Iterable, Sequence
from typing import TypeVar

from mapdiff.assemble.includes import Includes, RevisionIncludes
from mapdiff.assemble.locations import Locator
from mapdiff.assemble.selection import WordedSite
from mapdiff.errors import MapdiffError
from mapdiff.impact.assess import assess
from mapdiff.impact.graph import Impact
from mapdiff.options import Options

T = TypeVar("T")


def _once(lists: Iterable[Sequence[T]]) -> list[T]:
    """Two folders can hold the docs of the same code."""
    return list(dict.fromkeys(each for found in lists for each in found))


def consequences(folders: Sequence[WordedSite], locator: Locator, causes: int, options: Options) -> Impact:
    """`causes` is how many of the report's changes are causes."""

    def cause(change: int | None) -> int | None:
        """An include that came out of an `#if` is a finding."""
        return change if change is not None and change < causes else None

    impacts = []
    for folder in [each for each in folders if each.site.projects.shows("includes")] or folders[:1]:
        includes = Includes(folder, locator, with_unnamed=bool(options.rules))
        graphs = RevisionIncludes(includes, 0), RevisionIncludes(includes, 1)
        impacts.append(assess(*graphs, includes.changed, rules=options.rules, why=options.why))
    if not impacts and options.rules:
        raise MapdiffError("the rules cannot be checked: neither side has docs with include graphs; try --build")
    return Impact(
        sorted(
            (each for each in _once(each.reach for each in impacts) if each.header.name),
            key=lambda each: -each.gained - each.lost,
        ),
        {
            at: tuple(each for each in reach if each.header.name)
            for impact in reversed(impacts)
            for at, reach in impact.reach_by_cause.items()
        },
        [each._replace(cause=cause(each.cause)) for each in _once(each.cycles for each in impacts)],
        [each._replace(cause=cause(each.cause)) for each in _once(each.violations for each in impacts)],
        _once(each.chains for each in impacts),
        # A pattern that matches in one folder is in order.
        [
            warning
            for warning in _once(each.warnings for each in impacts)
            if all(warning in each.warnings or "matches no" not in warning for each in impacts)
        ],
    )
