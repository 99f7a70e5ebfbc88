"""Which edits and maps the report has, and in what order. An edit that several docs folders show is one change."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Callable, Mapping, Sequence
from typing import TYPE_CHECKING, NamedTuple

from mapdiff.age import NEW, OLD, Age
from mapdiff.assemble.locations import Locator
from mapdiff.assemble.wording import Wording
from mapdiff.doxygen.kinds import FORWARD
from mapdiff.edits.find import Edited
from mapdiff.edits.model import Edit
from mapdiff.options import Options, matcher
from mapdiff.project.model import Entity
from mapdiff.report.basics import Ref

if TYPE_CHECKING:
    from mapdiff.maps.explain.attribute import Marks
    from mapdiff.maps.explain.projects import DocsProjects
    from mapdiff.maps.explain.site import EditedSite
    from mapdiff.maps.match.alterations import Altered
    from mapdiff.maps.match.pair import MapPair, Side


class WordedEdits:
    """The edits of one docs folder, or of the sources, with their words and their places in the report."""

    def __init__(self, edited: Edited, locator: Locator, site: EditedSite | None = None) -> None:
        self.projects, self.counterparts, self.edits = edited
        self.site, self.words = site, Wording(edited, site.directories if site else {})
        self.locator = locator
        self.positions: dict[int, int] = {}
        """For each edit that the report has, its index in `Report.changes`."""
        self.causes: dict[int | None, int] = {}
        """The same for those that are no findings."""


class MapView(NamedTuple):
    """One pair of maps, with what the edits stage found in it."""

    folder: WordedEdits
    projects: DocsProjects
    pair: MapPair
    marks: tuple[Marks, Marks]
    altered: Sequence[Altered]

    def box(self, side: Side, node: int) -> Ref:
        entity = self.projects.of_box(self.pair, side, node)
        return self.folder.words.box(side.revision, entity, side.graph.labels[node] or "")

    def edits(self) -> set[int]:
        return {*self.marks[OLD].shown, *self.marks[NEW].shown}


class Change(NamedTuple):
    """One line of the report."""

    text: str
    edits: list[tuple[WordedEdits, int]]
    views: list[tuple[MapView, int]]
    """Each map that shows it, with the edit's position in that map's folder."""

    @property
    def edit(self) -> Edit:
        folder, at = self.edits[0]
        return folder.edits[at]


class Selection(NamedTuple):
    changes: Sequence[Change]
    """The causes, widest first, and then the findings."""
    causes: int
    views: Sequence[MapView]
    ignored_maps: int
    ignored_edits: int


def is_finding(edit: Edit) -> bool:
    return edit.change == "altered" or bool(edit.part_of_map)


def _ignore_test(options: Options) -> Callable[[WordedEdits, Edit], bool]:
    """Whether `--ignore` matches either end of an edit: its name, or the path of the file that it is in."""
    matches = matcher(options.ignore)

    def is_ignored(folder: WordedEdits, revision: Age, entity: Entity | None) -> bool:
        if not options.ignore or not entity or not entity.name:
            return False
        if matches(entity.name) or matches(folder.words.ref(revision, entity).text):
            return True
        project = folder.projects.sides[revision]
        files = () if entity.is_external else project.details(entity).files[:1]
        return any(matches(project.path(file) or file.name or "") for file in files)

    return lambda folder, edit: any(is_ignored(folder, edit.revision, end) for end in (edit.source, edit.target))


def _stands_without_maps(folder: WordedEdits, edit: Edit, options: Options) -> bool:
    """An edit that no map shows goes with the kind of graph, and the very map, that would show it."""
    kind, link = FORWARD.get(edit.relation), edit.subject.link
    if options.kinds and not (kind and kind.name in options.kinds):
        return False
    if not folder.site:
        return True
    sites = folder.site.projects.sites
    own_map = sites.sides[edit.revision].own_map(link, kind) if link and kind else None
    return not sites.revisions.named and not (own_map and sites.is_excluded(own_map))


def _views(folder: WordedEdits) -> list[MapView]:
    if not (site := folder.site):
        return []
    maps = zip(site.projects.compared.pairs, site.marks, site.alterations, strict=True)
    return [MapView(folder, site.projects, *each) for each in maps]


def _add_changes(folder: WordedEdits, shown: Mapping[int, list[MapView]], changes: dict[object, Change]) -> None:
    repeats: Counter[object] = Counter()
    for at, views in shown.items():
        edit = folder.edits[at]
        text = folder.words.sentence(edit)
        key = (
            text,
            edit.relation,
            *(each.link.href for each in (edit.source, edit.target) if each and each.link and not edit.part_of_map),
        )
        # Two edits that read alike are one only if they come from different folders or, for a box, from different maps.
        scope = key, edit.file if edit.part_of_map else ""
        repeats[scope] += edit.part_of_map != "all"
        change = changes.setdefault((key, repeats[scope]), Change(text, [], []))
        change.edits.append((folder, at))
        change.views.extend((view, at) for view in views)


def _asked_for(folder: WordedEdits, options: Options) -> tuple[list[MapView], dict[int, list[MapView]]]:
    """The maps that `--kind` leaves, and the edits that it leaves, each with those of the maps that show it."""
    every = _views(folder)
    views = [view for view in every if not options.kinds or view.pair.graph.kind.name in options.kinds]
    shown = defaultdict(list)
    for view in views:
        for at in view.edits():
            shown[at].append(view)
    in_any_map = set().union(*(view.edits() for view in every)) if options.kinds else shown.keys()
    return views, {
        at: shown.get(at, [])
        for at, edit in enumerate(folder.edits)
        if at in shown or (at not in in_any_map and _stands_without_maps(folder, edit, options))
    }


def select(folders: Sequence[WordedEdits], options: Options, lines: Mapping[int, int] | None = None) -> Selection:
    """`lines` has what each edit to the sources costs or saves, by which they are then ranked."""
    is_ignored = _ignore_test(options)
    changes: dict[object, Change] = {}
    views: list[MapView] = []
    ignored_maps = ignored_edits = 0
    for folder in folders:
        wanted, shown = _asked_for(folder, options)
        kept = {at: each for at, each in shown.items() if not is_ignored(folder, folder.edits[at])}
        _add_changes(folder, kept, changes)
        left = [view for view in wanted if not view.edits() or not kept.keys().isdisjoint(view.edits())]
        views += left
        ignored_maps += len(wanted) - len(left)
        ignored_edits += len(shown) - len(kept)

    def rank(change: Change) -> tuple[bool, bool, int, str]:
        weight = lines.get(change.edits[0][1], 0) if lines else len(change.views)
        return is_finding(change.edit), change.edit.change == "altered", -weight, change.text

    ordered = sorted(changes.values(), key=rank)
    for position, change in enumerate(ordered):
        for folder, at in change.edits:
            folder.positions[at] = position
            if not is_finding(change.edit):
                folder.causes[at] = position
    return Selection(ordered, sum(not is_finding(each.edit) for each in ordered), views, ignored_maps, ignored_edits)
