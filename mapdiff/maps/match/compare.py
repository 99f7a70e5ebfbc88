"""The steps of this stage, in order."""

import itertools
from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

from mapdiff.age import AGES, NEW, OLD
from mapdiff.doxygen import names
from mapdiff.doxygen.kinds import OTHER
from mapdiff.maps.match.gaps import Gaps
from mapdiff.maps.match.links import GraphPair, KnownLinks, has_subject
from mapdiff.maps.match.pair import MapPair, Md5, matched, one_sided
from mapdiff.maps.read.enrich import Enricher
from mapdiff.maps.read.graph import Graph
from mapdiff.maps.read.inventory import Inventory
from mapdiff.maps.read.site import MapSite, MapSitePair
from mapdiff.options import Progress

SitesByRoot = Sequence[Mapping[str, MapSitePair]]
"""For each revision."""


class ComparedSite(NamedTuple):
    """The maps that differ between two revisions of one docs folder."""

    sites: MapSitePair
    pairs: Sequence[MapPair]
    gaps: Gaps


def is_one_pair(inventory: Inventory) -> bool:
    return bool(inventory.revisions.named) and all(len(paths) <= 1 for paths in inventory.paths)


def _pair_paths(
    inventory: Inventory, graphs: Sequence[Mapping[str, Graph]], by_root: SitesByRoot
) -> list[tuple[str | None, str | None]]:
    old, new = graphs
    if is_one_pair(inventory):
        return [(next(iter(old), None), next(iter(new), None))] if old or new else []
    from mapdiff.maps.match.pairing import pair_maps

    def new_path(path: str) -> str:
        before, after = by_root[OLD][names.site_root(path)].sides
        return after.root + path.removeprefix(before.root)

    def stays(graph: Graph) -> bool:
        side = NEW if new.get(graph.path) is graph else OLD
        root = graph.links[0] if graph.rooted else None
        other = by_root[side][names.site_root(graph.path)].sides[side.other]
        return bool(root and has_subject(other, root, graph.kind.noun))

    paths = pair_maps(old, new, inventory.revisions.renames, new_path, stays)
    return sorted(paths, key=lambda pair: pair[1] or pair[0] or "")


def _is_blank(graph: Graph) -> bool:
    return not (graph.order or graph.label or graph.partial) and graph.dialect != "sparse" and graph.file == graph.path


def _agree_on_kind(sites: Sequence[MapSite], old: Graph, new: Graph) -> GraphPair:
    """A map whose name and content leave its kind open has that of its other revision."""
    if (old.kind is OTHER) == (new.kind is OTHER):
        return old, new
    if old.kind is OTHER:
        return sites[OLD].resolved(sites[OLD].files.graph(old.path, new.kind)), new
    return old, sites[NEW].resolved(sites[NEW].files.graph(new.path, old.kind))


def _md5(old: Graph, new: Graph, sites: Sequence[MapSite]) -> Md5:
    """A hash can be stale, as after an edit by hand, so it counts as equal only if the maps do not contradict it."""
    if len(old.nodes) != len(new.nodes) or (old.edges and new.edges and len(old.edges) != len(new.edges)):
        return "unknown"  # The maps decide it, which saves reading two files.
    hashes = sites[OLD].files.md5(old.path), sites[NEW].files.md5(new.path)
    if not all(hashes):
        return "unknown"
    if hashes[0] != hashes[1]:
        return "different"
    before, after = ([(node.href, node.title) for node in graph.nodes] for graph in (old, new))
    return "equal" if before == after and old.edges == new.edges else "unknown"


class _SiteMatcher:
    def __init__(self, sites: MapSitePair, graphs: Sequence[GraphPair]) -> None:
        self._sites, self._renames = sites.sides, sites.revisions.renames
        self._enrichers = [Enricher(site) for site in sites.sides]
        self._links = KnownLinks(sites.sides, graphs)

    def _matched(self, old: Graph, new: Graph, md5: Md5) -> MapPair:
        return matched(old, new, self._links, md5, same_entry=self._renames.get(old.path) == new.path)

    def first_pass(self, old: Graph | None, new: Graph | None) -> MapPair:
        if not old or not new:
            revision, graph = (OLD, old) if old else (NEW, new)
            assert graph
            return one_sided(revision, self._enrichers[revision].enriched(graph))
        if (md5 := _md5(old, new, self._sites)) != "equal":
            old, new = self._enrichers[OLD].enriched(old), self._enrichers[NEW].enriched(new)
        return self._matched(old, new, md5)

    def second_pass(self, pairs: list[MapPair]) -> None:
        """Matches again where what the other maps proved can change the result."""
        both = [(at, pair, pair.old, pair.new) for at, pair in enumerate(pairs) if pair.old and pair.new]
        known = len(self._links.renames)
        for _, pair, old, new in both:
            if old.graph.dialect != "plain" and ("link" in pair.rules or "label" in pair.rules):
                for link, twin, rule in zip(old.graph.links, old.partner, pair.rules, strict=True):
                    if rule in ("link", "label"):
                        self._links.note_match(old.graph, link, new.graph.links[twin])
        # A small map may keep every size by chance, where the folder as a whole shows another font or Graphviz.
        rescaled = self._links.new_toolchain = sum(pair.rescaled for pair in pairs) * 4 > len(both) > 3
        for at, pair, old, new in both if rescaled or len(self._links.renames) > known else ():
            if (rescaled and not pair.rescaled) or (old.lone and new.lone):
                pairs[at] = self._matched(old.graph, new.graph, pair.md5)


def _compare_site(sites: MapSitePair, graphs: Sequence[GraphPair], tick: Callable[[], None]) -> ComparedSite:
    usable: list[GraphPair] = []
    blank = set()
    for old, new in graphs:
        if old and new and _is_blank(old) != _is_blank(new) and (old.label or new.label):
            # Only the oldest dialect writes an empty file. Beside a later one it is a failed build, not a graph.
            blank.add(new.path if _is_blank(old) else old.path)
            old, new = (None, new) if _is_blank(old) else (old, None)
        usable.append(_agree_on_kind(sites.sides, old, new) if old and new else (old, new))
    matcher, pairs = _SiteMatcher(sites, usable), []
    for old, new in usable:
        tick()
        pairs.append(matcher.first_pass(old, new))
    matcher.second_pass(pairs)
    return ComparedSite(sites, pairs, Gaps(sites, pairs, blank))


def compare_maps(inventory: Inventory, sites: Sequence[MapSitePair], progress: Progress | None) -> list[ComparedSite]:
    by_root = [{pair.sides[side].root: pair for pair in sites} for side in AGES]
    old, new = graphs = [
        {
            path: pair.sides[side].resolved(graph)
            for path, graph in inventory.graphs[side].items()
            if (pair := by_root[side].get(names.site_root(path)))
        }
        for side in AGES
    ]
    paths = _pair_paths(inventory, graphs, by_root)
    by_site: dict[MapSitePair, list[GraphPair]] = {pair: [] for pair in sites}
    for before, after in paths:
        site = by_root[NEW if after else OLD][names.site_root(after or before or "")]
        by_site[site].append((old.get(before or ""), new.get(after or "")))
    done = itertools.count()

    def tick() -> None:
        if progress:
            progress("comparing maps", next(done), len(paths))

    return [_compare_site(site, pairs, tick) for site, pairs in by_site.items()]
