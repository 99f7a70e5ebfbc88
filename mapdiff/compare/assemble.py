"""Puts the deltas and causes together as a Report, narrowed as the caller asked."""

from collections.abc import Sequence

from mapdiff.compare import notes
from mapdiff.compare.alterations import COUNT, alterations
from mapdiff.compare.conclusions import conclude
from mapdiff.compare.delta import Delta
from mapdiff.compare.describe import describe
from mapdiff.compare.findings import find_unexplained
from mapdiff.compare.ignore import IGNORED, without_ignored
from mapdiff.compare.inventory import Inventory
from mapdiff.compare.ledger import Entry
from mapdiff.compare.spread import include_behind
from mapdiff.doxygen import kinds
from mapdiff.options import Options, matcher
from mapdiff.report import Alteration, MapDiff, Ref, Report, plural


def _explain_counts(altered: dict[str, tuple[Alteration, ...]], entries: Sequence[Entry]) -> list[Alteration]:
    """A changed count in a directory graph follows from a changed include."""
    explained = []
    for path, found in altered.items():
        for each in found:
            attribute, old, new = each.differences[0]
            if attribute == COUNT and old and new:
                change = "added" if (len(new), new) > (len(old), old) else "removed"
                if entry := include_behind(entries, change, each.ref.name):
                    entry.maps[path] = None
                    explained.append(each)
    return explained


def assemble(
    deltas: Sequence[Delta], entries: Sequence[Entry], inventory: Inventory, options: Options, *, single: bool
) -> Report:
    is_ignored = matcher(options.ignore)

    def ignored(*refs: Ref | None) -> bool:
        return any(ref and ref.name and (is_ignored(ref.name) or is_ignored(ref.text)) for ref in refs)

    deltas = [delta for delta in deltas if not options.kinds or delta.graph.kind.name in options.kinds]
    altered = {id(delta): alterations(delta) for delta in deltas}
    by_path = {delta.path: tuple(each for _, each in altered[id(delta)]) for delta in deltas if altered[id(delta)]}
    explained = _explain_counts(by_path, entries)
    shown = {delta.path for delta in deltas}
    kept = [entry for entry in entries if not shown.isdisjoint(entry.maps) and not ignored(entry.source, entry.target)]
    causes, indexes = conclude(kept, shown)
    caused = {path for entry in entries for path in entry.maps}
    still_caused = {path for cause in causes for path in cause.maps}

    def index(entry: Entry | None) -> int | None:
        return indexes.get(id(entry), IGNORED) if entry else None

    maps: list[MapDiff] = []
    drawable = []
    same = sum(not options.kinds or _kind_by_name(path) in options.kinds for path in inventory.same)
    dropped = 0
    for delta in deltas:
        found = altered[id(delta)]
        diff = describe(delta, tuple(each for _, each in found), index, has_cause=delta.path in caused, single=single)
        if options.ignore:
            narrowed = without_ignored(diff, ignored, has_cause=delta.path in still_caused)
            if not narrowed:
                dropped += 1
                continue
            diff = narrowed
        if diff.status == "same" and not diff.notes and not single:
            same += 1
            continue
        maps.append(diff)
        drawable.append((diff, delta, {node for node, each in found if each.real}))
    findings = find_unexplained(sorted(maps, key=_order), explained, caused)
    if options.drawings:
        from mapdiff.compare.gallery import illustrate

        places = [(each.place.map, each.change) for each in causes] + [
            (each.place.map, each.change) for each in findings
        ]
        maps = illustrate(drawable, places, lambda entry: indexes.get(id(entry)), inventory.sites, options)
    maps += (MapDiff(path, path, "error", file=path, error=error) for path, error in inventory.errors.items())
    maps.sort(key=_order)
    said = notes.sentences(maps, single=single) + inventory.revisions.notes
    if dropped:
        said += (f"{plural(dropped, 'changed map')} left out by --ignore",)
    if inventory.revisions.others and not maps and not same:
        said += (f"{plural(inventory.revisions.others, 'other file')} in the patch passed over",)
    return Report(tuple(maps), tuple(causes), findings, said, same, len(inventory.skipped), single)


def _order(diff: MapDiff) -> tuple[str, str]:
    return diff.path, diff.status


def _kind_by_name(path: str) -> str:
    return (kinds.by_name(kinds.stem_of(path)) or (kinds.OTHER,))[0].name
