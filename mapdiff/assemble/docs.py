"""The report on docs: its maps, its changes and its notes."""

from collections.abc import Mapping, Sequence

from mapdiff.age import NEW
from mapdiff.assemble import notes
from mapdiff.assemble.changes import ChangeWriter
from mapdiff.assemble.describe import describe
from mapdiff.assemble.docs_locations import DocsLocator
from mapdiff.assemble.selection import Selection, Worded, WordedEdits, causes_and_findings, select
from mapdiff.assemble.views import MapPlaces, MapView
from mapdiff.assemble.wording import Wording
from mapdiff.doxygen import kinds
from mapdiff.maps.explain.site import EditedSite
from mapdiff.maps.read.inventory import Inventory
from mapdiff.maps.read.sites import Sites
from mapdiff.options import Options, matcher
from mapdiff.report import Report
from mapdiff.report.basics import Ref
from mapdiff.report.maps import MapDiff


def _maps(
    selection: Selection, errors: Mapping[str, str], options: Options, *, single: bool
) -> list[tuple[MapDiff, MapView | None]]:
    """By path, with those that could not be read."""
    matches = matcher(options.ignore)

    def is_ignored(ref: Ref) -> bool:
        return bool(ref.name) and (matches(ref.name or "") or matches(ref.text))

    found: list[tuple[MapDiff, MapView | None]] = [
        (describe(view, is_ignored, single=single), view) for view in selection.views
    ]
    found += ((MapDiff(path, path, "error", file=path, error=error), None) for path, error in errors.items())
    return sorted(found, key=lambda each: (each[0].path, each[0].status))


def _count_same(inventory: Inventory, options: Options) -> int:
    def kind(path: str) -> str:
        return (kinds.by_name(kinds.stem_of(path)) or (kinds.OTHER,))[0].name

    return sum(kind(path) in options.kinds for path in inventory.same) if options.kinds else len(inventory.same)


def _count_entities(sites: Sequence[EditedSite]) -> int:
    keys = [{file.key for file in site.projects.new.files()} | site.counterparts.changed[NEW].keys() for site in sites]
    return sum(map(len, keys))


class WordedDocs(WordedEdits):
    def __init__(self, site: EditedSite, *, locating: bool) -> None:
        """Without `locating`, the repository is not looked at."""
        self.site, self.projects = site, site.projects
        self.words, self.locator = Wording(site.edited, site.directories), DocsLocator(site, locating=locating)
        maps = zip(site.projects.compared.pairs, site.marks, site.alterations, strict=True)
        views = [MapView(self, site, self.words, *each) for each in maps]
        shown = set[int]().union(*(view.edits() for view in views))
        writer = ChangeWriter(site.edited, self.words, self.locator)
        super().__init__([self._selectable(writer.worded(at), at, at in shown) for at in range(len(site.edits))])
        self.views = views

    def _selectable(self, worded: Worded, at: int, is_shown: bool) -> Worded:
        """An edit that no map shows goes with the very map that would show it."""
        edit, sites = self.site.edits[at], self.projects.sites
        kind, link = kinds.FORWARD.get(edit.relation), edit.subject.link
        own_map = sites.sides[edit.revision].own_map(link, kind) if link and kind else None
        return worded._replace(
            needs_map=is_shown or bool(sites.revisions.named or (own_map and sites.is_excluded(own_map)))
        )


def assemble_docs(
    folders: Sequence[WordedDocs], sites: Sites, inventory: Inventory, options: Options, *, single: bool
) -> Report:
    edited = [folder.site for folder in folders]
    selection = select(folders, options)
    described = _maps(selection, inventory.errors | sites.xml_problems(beside_docs=False), options, single=single)
    listed = [(diff, view) for diff, view in described if diff.status != "same" or diff.notes or single]
    maps, same = [diff for diff, _ in listed], _count_same(inventory, options) + len(described) - len(listed)
    places = MapPlaces({id(view.pair): at for at, (_, view) in enumerate(listed) if view})
    causes, findings = causes_and_findings(map(places.with_maps, selection.lines))
    if options.drawings:
        from mapdiff.assemble.gallery import illustrate

        maps = illustrate(maps, [view for _, view in listed], (*causes, *findings), inventory.files, options)
    set_aside = tuple(folder.words.sentence(edit) for folder in folders for edit in folder.site.set_aside)
    entities = 0 if maps or same else _count_entities(edited)
    report = Report(
        tuple(maps),
        causes,
        findings,
        same=same,
        skipped=len(inventory.skipped),
        single=single,
        set_aside=set_aside,
        entities=entities,
    )
    return report._replace(
        notes=notes.sentences(report, edited, sites, inventory, selection, options),
        changed_pages=sum(len(each.changed_pages) for each in sites.pairs) if not report.real_changes else 0,
    )
