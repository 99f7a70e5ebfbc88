"""Runs the `impact` stage on each docs folder that shows includes, and joins the results."""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import TypeVar

from mapdiff.assemble.includes import Includes, RevisionIncludes
from mapdiff.assemble.locations import Locator
from mapdiff.assemble.selection import Folder
from mapdiff.errors import MapdiffError
from mapdiff.impact.assess import assess
from mapdiff.impact.graph import Impact
from mapdiff.options import Options

T = TypeVar("T")


def _once(lists: Iterable[Sequence[T]]) -> list[T]:
    """Two folders can hold the docs of the same code. Within one, two unnamed headers can read alike."""
    most: Counter[T] = Counter()
    for found in lists:
        most |= Counter(found)
    return list(most.elements())


def _named(impact: Impact) -> Impact:
    """An unnamed header may be one that the files reach by another way already, so its reach is not known."""
    by_cause = {at: tuple(each for each in reach if each.header.name) for at, reach in impact.reach_by_cause.items()}
    return impact._replace(reach=[each for each in impact.reach if each.header.name], reach_by_cause=by_cause)


def consequences(folders: Sequence[Folder], locator: Locator, causes: int, options: Options) -> Impact:
    """`causes` is how many of the report's changes are causes."""

    def cause(change: int | None) -> int | None:
        """An include that came out of an `#if` is a finding."""
        return change if change is not None and change < causes else None

    impacts = []
    for folder in [each for each in folders if each.site.projects.shows("includes")] or folders[:1]:
        includes = Includes(folder, locator)
        graphs = RevisionIncludes(includes, 0), RevisionIncludes(includes, 1)
        impacts.append(_named(assess(*graphs, includes.changed, rules=options.rules, why=options.why)))
    if not impacts and options.rules:
        raise MapdiffError("the rules cannot be checked: neither side has docs with include graphs; try --build")
    return Impact(
        sorted(_once(each.reach for each in impacts), key=lambda each: -each.gained - each.lost),
        {cause: reach for each in reversed(impacts) for cause, reach in each.reach_by_cause.items()},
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
