"""Which edits and maps the report has, and in what order. An edit that several docs folders show is one change."""

from collections import Counter, defaultdict
from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

from mapdiff.assemble.wording import Wording
from mapdiff.doxygen.kinds import FORWARD
from mapdiff.edits.find import EditedSite
from mapdiff.edits.model import Edit
from mapdiff.maps.explain.attribute import Marks
from mapdiff.maps.match.alterations import Altered
from mapdiff.maps.match.pair import MapPair
from mapdiff.options import Options, matcher
from mapdiff.project.model import Entity


class WordedSite:
    """One docs folder's edits, with their words and their places in the report."""

    def __init__(self, site: EditedSite) -> None:
        self.site, self.words = site, Wording(site)
        self.positions: dict[int, int] = {}
        """For each edit that the report has, its index in `Report.changes`."""


class MapView(NamedTuple):
    """One pair of maps, with what the edits stage found in it."""

    folder: WordedSite
    pair: MapPair
    marks: tuple[Marks, Marks]
    altered: Sequence[Altered]

    def edits(self) -> set[int]:
        return {*self.marks[0].shown, *self.marks[1].shown}


class Change(NamedTuple):
    """One line of the report."""

    text: str
    edits: list[tuple[WordedSite, int]]
    views: list[tuple[MapView, int]]
    """Each map that shows it, with the edit's position in that map's folder."""

    @property
    def edit(self) -> Edit:
        folder, at = self.edits[0]
        return folder.site.edits[at]


class Selection(NamedTuple):
    changes: Sequence[Change]
    """The causes, widest first, and then the findings."""
    causes: int
    views: Sequence[MapView]
    ignored_maps: int
    ignored_edits: int


def is_finding(edit: Edit) -> bool:
    return edit.change == "altered" or bool(edit.part_of_map)


def _ignore_test(options: Options) -> Callable[[WordedSite, Edit], bool]:
    """Whether `--ignore` matches either end of an edit: its name, or the path of the file that it is in."""
    matches = matcher(options.ignore)

    def is_ignored(folder: WordedSite, revision: int, entity: Entity | None) -> bool:
        if not options.ignore or not entity or not entity.name:
            return False
        if matches(entity.name) or matches(folder.words.ref(revision, entity).text):
            return True
        project = folder.site.projects.sides[revision]
        files = () if entity.is_external else project.details(entity).files[:1]
        return any(matches(project.path(file) or file.name or "") for file in files)

    return lambda folder, edit: any(is_ignored(folder, edit.revision, end) for end in (edit.source, edit.target))


def _stands_without_maps(folder: WordedSite, edit: Edit, options: Options) -> bool:
    """An edit that no map shows goes with the kind of graph, and the very map, that would show it."""
    projects, kind = folder.site.projects, FORWARD.get(edit.relation)
    inventory, link = projects.compared.sites.inventory, edit.subject.link
    if inventory.revisions.named or (options.kinds and not (kind and kind.name in options.kinds)):
        return False
    own_map = projects.compared.sites.sides[edit.revision].own_map(link, kind) if link and kind else None
    return not (own_map and inventory.is_excluded(own_map))


def _views(folder: WordedSite) -> list[MapView]:
    site = folder.site
    return [
        MapView(folder, *each) for each in zip(site.projects.compared.pairs, site.marks, site.alterations, strict=True)
    ]


def _add_changes(folder: WordedSite, shown: Mapping[int, list[MapView]], changes: dict[object, Change]) -> None:
    repeats: Counter[object] = Counter()
    for at, views in shown.items():
        edit = folder.site.edits[at]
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


def _asked_for(folder: WordedSite, options: Options) -> tuple[list[MapView], dict[int, list[MapView]]]:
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
        for at, edit in enumerate(folder.site.edits)
        if at in shown or (at not in in_any_map and _stands_without_maps(folder, edit, options))
    }


def select(folders: Sequence[WordedSite], options: Options) -> Selection:
    is_ignored = _ignore_test(options)
    changes: dict[object, Change] = {}
    views: list[MapView] = []
    ignored_maps = ignored_edits = 0
    for folder in folders:
        wanted, shown = _asked_for(folder, options)
        kept = {at: each for at, each in shown.items() if not is_ignored(folder, folder.site.edits[at])}
        _add_changes(folder, kept, changes)
        left = [view for view in wanted if not view.edits() or not kept.keys().isdisjoint(view.edits())]
        views += left
        ignored_maps += len(wanted) - len(left)
        ignored_edits += len(shown) - len(kept)
    ordered = sorted(
        changes.values(),
        key=lambda each: (is_finding(each.edit), each.edit.change == "altered", -len(each.views), each.text),
    )
    for position, change in enumerate(ordered):
        for folder, at in change.edits:
            folder.positions[at] = position
    return Selection(ordered, sum(not is_finding(each.edit) for each in ordered), views, ignored_maps, ignored_edits)
