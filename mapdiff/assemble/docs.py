"""The report on docs: its maps, its changes and its notes."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import product

from mapdiff.age import NEW, OLD
from mapdiff.assemble import notes
from mapdiff.assemble.selection import Selection, causes_and_findings, select
from mapdiff.assemble.views import MapView, describe, with_maps
from mapdiff.assemble.worded_docs import WordedDocs
from mapdiff.docs.folder import DocsFolder
from mapdiff.doxygen import kinds
from mapdiff.errors import MapdiffError
from mapdiff.maps.read.inventory import Inventory
from mapdiff.maps.read.sites import Sites
from mapdiff.options import Options, matcher
from mapdiff.report import Report
from mapdiff.report.basics import Ref
from mapdiff.report.maps import MapDiff


def _maps(
    selection: Selection, errors: Mapping[str, str], options: Options, *, single: bool
) -> list[tuple[MapDiff, MapView | None]]:
    """The report's maps, sorted by path. One that could not be read has no view."""
    matches = matcher(options.ignore)

    def is_ignored(ref: Ref) -> bool:
        return bool(ref.name) and (matches(ref.name or "") or matches(ref.text))

    described = [(describe(view, is_ignored, single=single), view) for view in selection.views]
    unread = [(MapDiff(path, path, "error", file=path, error=error), None) for path, error in errors.items()]
    return sorted(described + unread, key=lambda each: (each[0].path, each[0].status))


def _unreadable_pages(folders: Sequence[DocsFolder]) -> Iterator[tuple[str, str]]:
    """Of the changed pages that were not compared, those of which git or the disk gives nothing, with the cause."""
    for folder in folders:
        unread = folder.pages.of_entries.unread if folder.pages else {}
        for path, side in product(unread, folder.projects.revisions.sides):
            try:
                if side.has(path):
                    side.read(path)
            except MapdiffError as error:
                yield path, str(error)


def _count_same(inventory: Inventory, options: Options) -> int:
    def kind(path: str) -> str:
        return (kinds.by_name(kinds.stem_of(path)) or (kinds.OTHER,))[0].name

    return sum(kind(path) in options.kinds for path in inventory.same) if options.kinds else len(inventory.same)


def _count_entities(folders: Sequence[DocsFolder]) -> int:
    """Where there is no map to count, the files and classes whose pages or XML were compared."""
    sites = [(each.pages.texts, each.projects.sites.sides[NEW]) for each in folders if each.pages]
    return sum(max(len(texts.files[NEW]) + len(site.catalog.classes), 1) for texts, site in sites)


def _built_from(folders: Sequence[DocsFolder]) -> tuple[str | None, str | None]:
    for folder in folders:
        if folder.pages and folder.pages.has_changed and (witnesses := folder.pages.texts.witnesses):
            return witnesses.sides[OLD].tree.origin.name or None, witnesses.sides[NEW].tree.origin.name or None
    return None, None


def assemble_docs(
    folders: Sequence[WordedDocs], sites: Sites, inventory: Inventory, options: Options, *, single: bool
) -> Report:
    docs = [folder.docs for folder in folders]
    pages = [each.pages for each in docs if each.pages]
    selection = select(folders, options)
    errors = dict(_unreadable_pages(docs)) | inventory.errors | sites.xml_problems(beside_docs=False)
    described = _maps(selection, errors, options, single=single)
    listed = [(diff, view) for diff, view in described if diff.status != "same" or diff.notes or single]
    maps, same = [diff for diff, _ in listed], _count_same(inventory, options) + len(described) - len(listed)
    indexes = {id(view.pair): at for at, (_, view) in enumerate(listed) if view}
    causes, findings = causes_and_findings(with_maps(line, indexes) for line in selection.lines)
    if options.drawings:
        from mapdiff.assemble.drawing import illustrate

        maps = illustrate(maps, [view for _, view in listed], (*causes, *findings), options)
    set_aside = (each.sentence(edit) for each in folders for edit in (*each.docs.set_aside, *each.docs.unsure_calls))
    report = Report(
        tuple(maps),
        causes,
        findings,
        notes=tuple(selection.notes),
        same=same,
        skipped=len(inventory.skipped),
        single=single,
        set_aside=tuple(set_aside),
        entities=0 if maps or same else _count_entities(docs),
        warnings=tuple(warning for each in pages for warning in each.warnings),
        left_out=("some pages",) if any(each.of_entries.unread for each in pages) else (),
        built_from=_built_from(docs),
        shows_declarations=bool(pages),
        changed_pages=0 if selection.lines else sum(len(each.changed_pages) for each in sites.pairs),
    )
    return report._replace(notes=notes.sentences(report, docs, sites, inventory.revisions, options))
