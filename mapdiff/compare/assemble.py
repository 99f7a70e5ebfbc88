"""Puts the deltas and causes together as a Report, narrowed as the caller asked."""

from collections import Counter
from collections.abc import Callable, Sequence

from mapdiff.compare import notes
from mapdiff.compare.alterations import COUNT, alterations
from mapdiff.compare.delta import Delta, Side
from mapdiff.compare.describe import describe
from mapdiff.compare.findings import find_unexplained
from mapdiff.compare.inventory import Inventory
from mapdiff.compare.ledger import Entry
from mapdiff.compare.options import Options, matcher
from mapdiff.compare.spread import include_behind
from mapdiff.doxygen import kinds
from mapdiff.doxygen.site import beside
from mapdiff.report import Alteration, Cause, Certainty, MapDiff, Place, Ref, Report, plural

_VERBS = {
    "includes": "includes",
    "calls": "calls",
    "inherits": "derives from",
    "uses": "uses",
    "depends": "depends on",
    "links": "links to",
}
_IGNORED = -1


def _sentence(entry: Entry, target: Ref) -> str:
    if entry.source:
        verb = ("now " if entry.change == "added" else "no longer ") + _VERBS[entry.relation]
        text = f"{entry.source.text} {verb} {target.text}"
    else:
        text = f"{'new' if entry.change == 'added' else 'deleted'} {entry.noun} {entry.target.text}"
    return text if entry.proved else text + " (likely)"


def _place(entry: Entry) -> Place:
    _, side, near, far = entry.shown
    graph, area = side.graph, side.graph.nodes[far]
    line = area.line
    if side.partner[far] >= 0 and graph.edge_lines:  # Only the edge is new, so its own area shows it.
        ends = ({near, far} == set(edge) for edge in graph.edges or ())
        line = next((at for at, found in zip(graph.edge_lines, ends, strict=True) if found), line)
    new: Side | None = side if side.index else side.other
    new_line = line if side.index else new and new.graph.nodes[side.partner[near]].line
    return Place(side.path, (new or side).graph.file, area.id or None, line or None, (new_line or 1) if new else None)


def _brought(entry: Entry) -> tuple[Ref, ...]:
    """What came with an edge; for a new subject, what it refers to directly."""
    _, side, _, far = entry.shown
    if entry.source:
        nodes = [
            node for node in side.lone if side.node_causes.get(node) is entry and node != far and (node or side.other)
        ]
    else:
        nodes = [target for (source, target), cause in side.edge_causes.items() if cause is entry and source == far]
    return tuple(map(side.ref, nodes))


def _cause(entry: Entry, shown: Callable[[str], bool]) -> Cause:
    maps = tuple(sorted(filter(shown, entry.maps)))
    certainty: Certainty = "proved" if entry.proved else "likely"
    target = entry.target
    if entry.source and entry.source_key == entry.target_key:  # An edge from a root to itself, which has no link.
        target = Ref(target.name, None, "itself")
    return Cause(
        entry.change,
        entry.relation,
        entry.source,
        target,
        certainty,
        _sentence(entry, target),
        maps,
        _brought(entry),
        _place(entry),
        entry.source_path,
    )


def _merge_sites(causes: list[tuple[Entry, Cause]]) -> tuple[list[Cause], dict[int, int]]:
    """An edit seen in several docs sites is one cause. Returns the causes, and each entry's index by its id()."""
    groups: dict[object, list[tuple[Entry, Cause]]] = {}
    repeats: Counter[object] = Counter()
    for entry, cause in causes:
        key = cause.change, cause.relation, cause.source, cause.target
        repeats[entry.site, key] += 1
        groups.setdefault((key, repeats[entry.site, key]), []).append((entry, cause))
    merged = [
        (group[0][1]._replace(maps=tuple(sorted(path for _, cause in group for path in cause.maps))), group)
        for group in groups.values()
    ]
    merged.sort(key=lambda each: (-len(each[0].maps), each[0].text, each[0].maps))
    return [cause for cause, _ in merged], {id(entry): at for at, (_, group) in enumerate(merged) for entry, _ in group}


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


def _without_ignored(diff: MapDiff, ignored: Callable[..., bool], *, has_cause: bool) -> MapDiff | None:
    """None if all that was real in the map is ignored."""
    added, removed = (
        tuple(each for each in nodes if each.cause != _IGNORED and not ignored(each.ref))
        for nodes in (diff.added, diff.removed)
    )
    edges_added, edges_removed = (
        tuple(each for each in edges if each.cause != _IGNORED and not ignored(each.source, each.target))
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
        left = has_cause or not any(each.cause == _IGNORED for each in diff.added + diff.removed)
    if not left and diff.status not in ("same", "layout"):
        return None
    return diff._replace(
        added=added, removed=removed, altered=altered, edges_added=edges_added, edges_removed=edges_removed
    )


def _with_pictures(maps: list[MapDiff], causes: Sequence[Cause], inventory: Inventory, budget: int) -> list[MapDiff]:
    """Reads PNG files until the budget is spent: for the maps that show a cause best, then other changed ones."""
    by_path = {each.path: at for at, each in enumerate(maps)}
    best = [by_path[cause.place.map] for cause in causes if cause.place.map in by_path]
    for at in dict.fromkeys(best + [at for at, each in enumerate(maps) if each.status not in ("same", "layout")]):
        diff = maps[at]
        drawings = []
        for site, path, drawing in zip(inventory.sites, (diff.old_path, diff.path), (diff.old, diff.new), strict=True):
            content = site.evidence(beside(path, ".png")) if path and drawing and budget > 0 else None
            if drawing and content and content.data.startswith(b"\x89PNG") and len(content.data) <= budget:
                budget -= len(content.data)
                drawing = drawing._replace(picture=content.data)
            drawings.append(drawing)
        maps[at] = diff._replace(old=drawings[0], new=drawings[1])
    return maps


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
    causes, indexes = _merge_sites([(entry, _cause(entry, shown.__contains__)) for entry in kept])
    caused = {path for entry in entries for path in entry.maps}
    still_caused = {path for cause in causes for path in cause.maps}

    def index(entry: Entry | None) -> int | None:
        return indexes.get(id(entry), _IGNORED) if entry else None

    maps = [MapDiff(path, path, "error", file=path, error=error) for path, error in inventory.errors.items()]
    same = sum(not options.kinds or _kind_by_name(path) in options.kinds for path in inventory.same)
    dropped = 0
    for delta in deltas:
        found = altered[id(delta)]
        diff = describe(delta, tuple(each for _, each in found), index, has_cause=delta.path in caused, single=single)
        if options.ignore:
            narrowed = _without_ignored(diff, ignored, has_cause=delta.path in still_caused)
            if not narrowed:
                dropped += 1
                continue
            diff = narrowed
        if diff.status == "same" and not diff.notes and not single:
            same += 1
            continue
        if options.drawings:
            from mapdiff.compare.drawing import draw

            marked = {node for node, each in found if each.real}
            old, new = (
                draw(delta, side, marked, lambda entry: indexes.get(id(entry))) if side else None
                for side in (delta.old, delta.new)
            )
            diff = diff._replace(old=old, new=new)
        maps.append(diff)
    maps.sort(key=lambda each: (each.path, each.status))
    if options.picture_bytes:
        maps = _with_pictures(maps, causes, inventory, options.picture_bytes)
    said = notes.sentences(maps, single=single)
    if dropped:
        said += (f"{plural(dropped, 'changed map')} left out by --ignore",)
    if inventory.revisions.others and not maps and not same:
        said += (f"{plural(inventory.revisions.others, 'other file')} in the patch passed over",)
    return Report(
        tuple(maps),
        tuple(causes),
        find_unexplained(maps, explained, caused),
        said,
        same,
        len(inventory.skipped),
        single,
    )


def _kind_by_name(path: str) -> str:
    return (kinds.by_name(kinds.stem_of(path)) or (kinds.OTHER,))[0].name
