"""Which changes and maps the report has, and in what order. An edit that several docs folders show is one change."""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, NamedTuple

from mapdiff.diff.model import CHANGES, Edit
from mapdiff.grouping import collect
from mapdiff.options import Options, matcher
from mapdiff.report.basics import Ref, hedged, plural
from mapdiff.report.changes import Cause, Finding

if TYPE_CHECKING:
    from mapdiff.assemble.views import MapView
    from mapdiff.maps.claims.claim import Claim


class Worded(NamedTuple):
    """One edit as the report will have it, though still without its maps."""

    change: Cause | Finding
    kinds: Collection[str]
    """The values of `--kind` that select it, besides the kinds of the maps that show it."""
    names: Sequence[str] = ()
    """What `--ignore` is held against: the names of its two ends, and the paths of their files."""
    hrefs: tuple[str, ...] = ()
    """They tell apart two edits that read alike."""
    map_file: str | None = ""
    """For a difference that is only about one map, that map. None for one about all maps."""
    needs_map: bool = False
    """It is reported only where a compared map shows it."""


class WordedEdits:
    """The edits of one docs folder, or of the sources. Each is known by its position in `worded`."""

    def __init__(self, worded: Sequence[Worded], views: Sequence[MapView] = ()) -> None:
        self.worded, self.views = worded, views
        self.positions: dict[int, int] = {}
        """For each edit that the report has, its index in `Report.changes`."""
        self.causes: dict[int | None, int] = {}
        """The same for those that are no findings."""


class Selected(NamedTuple):
    """One line of the report."""

    change: Cause | Finding
    edits: list[tuple[WordedEdits, int]]
    views: list[tuple[MapView, int]]
    """Each map that shows it, with the edit's position in that map's folder."""


class Selection(NamedTuple):
    lines: Sequence[Selected]
    """The causes, widest first, and then the findings."""
    views: Sequence[MapView]
    notes: Sequence[str]


def as_cause(
    edit: Edit | Claim, relation: str, ends: tuple[Ref | None, Ref], text: str, own: Sequence[tuple[str, Ref]]
) -> Cause:
    """For a thing or a dependency that came or went. `own` is what a whole thing depends on, each with its relation."""
    cause = Cause(CHANGES[edit.age], relation, *ends, "proved" if edit.proved else "likely", hedged(text, edit.proved))
    return cause._replace(brought=tuple(ref for _, ref in own), dependencies=tuple(own))


def causes_and_findings(changes: Iterable[Cause | Finding]) -> tuple[tuple[Cause, ...], tuple[Finding, ...]]:
    every = list(changes)
    causes = tuple(each for each in every if isinstance(each, Cause))
    return causes, tuple(each for each in every if isinstance(each, Finding))


def _add_lines(folder: WordedEdits, shown: Mapping[int, list[MapView]], lines: dict[object, Selected]) -> None:
    """Gives each edit a line. Two that read alike share one only if their folders or, for a box, their maps differ."""
    repeats: Counter[object] = Counter()
    for at, views in shown.items():
        worded = folder.worded[at]
        key = worded.change.text, worded.hrefs
        repeats[key, worded.map_file] += worded.map_file is not None
        line = lines.setdefault((key, repeats[key, worded.map_file]), Selected(worded.change, [], []))
        line.edits.append((folder, at))
        line.views.extend((view, at) for view in views)


def _asked_for(folder: WordedEdits, kinds: Collection[str]) -> tuple[list[MapView], dict[int, list[MapView]]]:
    """The maps that `--kind` leaves, and the edits that it leaves, each with those of the maps that show it."""
    views = [view for view in folder.views if not kinds or view.pair.graph.kind.name in kinds]
    shown = collect((at, view) for view in views for at in view.edits())
    return views, {
        at: shown.get(at, [])
        for at, each in enumerate(folder.worded)
        if at in shown or (not each.needs_map and (not kinds or any(kind in kinds for kind in each.kinds)))
    }


def select(folders: Sequence[WordedEdits], options: Options, costs: Mapping[int, int] | None = None) -> Selection:
    """Applies `--kind` and `--ignore`, and ranks the edits by their maps, or by `costs`: the lines of each."""
    is_ignored = matcher(options.ignore)
    lines: dict[object, Selected] = {}
    views: list[MapView] = []
    ignored_maps = ignored_edits = 0
    for folder in folders:
        wanted, shown = _asked_for(folder, options.kinds)
        kept = {at: each for at, each in shown.items() if not any(map(is_ignored, folder.worded[at].names))}
        _add_lines(folder, kept, lines)
        left = [view for view in wanted if not view.edits() or not kept.keys().isdisjoint(view.edits())]
        views += left
        ignored_maps += len(wanted) - len(left)
        ignored_edits += len(shown) - len(kept)

    def rank(line: Selected) -> tuple[bool, bool, int, str]:
        weight = costs.get(line.edits[0][1], 0) if costs else len(line.views)
        return isinstance(line.change, Finding), line.change.change == "altered", -weight, line.change.text

    ordered = sorted(lines.values(), key=rank)
    for position, line in enumerate(ordered):
        for folder, at in line.edits:
            folder.positions[at] = position
            if isinstance(line.change, Cause):
                folder.causes[at] = position
    ignored = plural(ignored_maps, "changed map") if ignored_maps else plural(ignored_edits, "change")
    return Selection(ordered, views, [f"{ignored} left out by --ignore"] if ignored_maps or ignored_edits else [])
