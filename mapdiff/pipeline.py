"""The stages of a comparison, in order."""

import itertools
from collections import defaultdict
from collections.abc import Callable, Sequence

from mapdiff.compare.assemble import assemble
from mapdiff.compare.causes import find_causes
from mapdiff.compare.counters import Counters, has_counters
from mapdiff.compare.delta import Delta
from mapdiff.compare.inventory import Inventory
from mapdiff.compare.knowledge import GraphPair, Knowledge
from mapdiff.compare.ledger import Entry
from mapdiff.doxygen.graph import Graph
from mapdiff.doxygen.kinds import OTHER
from mapdiff.doxygen.names import site_root
from mapdiff.options import Options
from mapdiff.report import Report
from mapdiff.sources.revision import Revisions


def _agree_on_kind(inventory: Inventory, old: Graph, new: Graph) -> GraphPair:
    """A map whose name and content leave its kind open has that of its other revision."""
    if (old.kind is OTHER) == (new.kind is OTHER):
        return old, new
    if old.kind is OTHER:
        return inventory.sites[0].graph(old.path, new.kind), new
    return old, inventory.sites[1].graph(new.path, old.kind)


def _is_blank(graph: Graph) -> bool:
    return not (graph.order or graph.label or graph.partial) and graph.dialect != "sparse" and graph.file == graph.path


def _pair(inventory: Inventory, counters: Sequence[Counters], *, single: bool) -> list[GraphPair]:
    olds, news = inventory.graphs
    for known, graphs in zip(counters, inventory.graphs, strict=True):
        counted = [graph for graph in graphs.values() if has_counters(graph)]
        for graph in counted:
            known.learn(graph)
        graphs.update((graph.path, known.resolve(graph)) for graph in counted)
    if single:
        paths = [(next(iter(olds), None), next(iter(news), None))]
    else:
        from mapdiff.compare.pairing import pair_maps

        paths = pair_maps(olds, news, inventory.revisions.renames)
    pairs: list[GraphPair] = []
    for before, after in sorted(paths, key=lambda pair: pair[1] or pair[0] or ""):
        old, new = olds.pop(before or "", None), news.pop(after or "", None)
        if old and new and _is_blank(old) != _is_blank(new) and (old.label or new.label):
            # Only the oldest dialect writes an empty file. Beside a later one it is a failed build, not a graph.
            old, new = (None, new) if _is_blank(old) else (old, None)
            inventory.blank.add(after if new and after else before or "")
        if old and new:
            old, new = _agree_on_kind(inventory, old, new)
        for known, own, other in zip(counters, (old, new), (new, old), strict=True):
            if own:
                known.learn(own, other)
        pairs.append((old, new))

    def resolved(side: int, graph: Graph | None) -> Graph | None:
        return counters[side].resolve(graph) if graph and has_counters(graph) else graph

    return [(resolved(0, old), resolved(1, new)) for old, new in pairs]


def _equal_md5(old: Graph, new: Graph, inventory: Inventory) -> bool | None:
    """None if a side has no hash. One can be stale, as after an edit by hand, so the maps must not contradict it."""
    hashes = inventory.sites[0].md5(old.path), inventory.sites[1].md5(new.path)
    if not all(hashes):
        return None
    if hashes[0] != hashes[1]:
        return False
    agree = [node[2:4] for node in old.nodes] == [node[2:4] for node in new.nodes] and old.edges == new.edges
    return agree or None


def _delta(pair: GraphPair, knowledge: Knowledge, inventory: Inventory) -> Delta:
    old, new = pair
    equal_md5 = _equal_md5(old, new, inventory) if old and new else None
    same_entry = bool(old and new and inventory.revisions.renames.get(old.path) == new.path)
    if not equal_md5:
        old, new = (graph and site.enriched(graph) for site, graph in zip(inventory.sites, pair, strict=True))
    return Delta(old, new, knowledge, equal_md5=equal_md5, same_entry=same_entry)


def _learn(deltas: Sequence[Delta], knowledge: Knowledge) -> bool:
    """Makes what one map proved hold for the others. Returns whether there was anything."""
    matchings = [delta.matching for delta in deltas if delta.matching]
    before = len(knowledge.renames)
    for matching in (each for each in matchings if "link" in each.rules or "label" in each.rules):
        old, new = matching.graphs
        for link, twin, rule in zip(old.links, matching.partners[0], matching.rules, strict=True):
            other = new.links[twin] if rule in ("link", "label") and old.dialect != "plain" else None
            if (
                link
                and other
                and link.key
                and other.key
                and link.key != other.key
                and not knowledge.exists(1, old, link)
            ):
                knowledge.renames.setdefault(link.key, other.key)
    # A small map may keep every size by chance, where the tree as a whole shows another font or Graphviz.
    knowledge.new_toolchain = sum(each.scale.changed for each in matchings) * 4 > len(matchings) > 3
    return knowledge.new_toolchain or len(knowledge.renames) > before


def _match_site(
    pairs: list[GraphPair], knowledge: Knowledge, inventory: Inventory, tick: Callable[[], None]
) -> list[Delta]:
    deltas = []
    for pair in pairs:
        tick()
        deltas.append(_delta(pair, knowledge, inventory))
    if _learn(deltas, knowledge):
        for at, delta in enumerate(deltas):
            rescale = delta.matching and knowledge.new_toolchain and not delta.matching.scale.changed
            if rescale or (delta.matching and all(side.lone for side in delta.sides)):
                deltas[at] = delta.again(knowledge)
    return deltas


def _by_site(pairs: list[GraphPair]) -> dict[str, list[GraphPair]]:
    """A tree may hold the docs of several projects or releases, whose links have nothing to do with each other."""
    sites: dict[str, list[GraphPair]] = defaultdict(list)
    for old, new in pairs:
        sites[site_root(new.path if new else old.path if old else "")].append((old, new))
    return sites


def compare(revisions: Revisions, options: Options) -> Report:
    inventory = Inventory(revisions, options)
    single = bool(revisions.named) and any(inventory.graphs) and all(len(paths) <= 1 for paths in inventory.paths)
    counters = [Counters(site) for site in inventory.sites]
    sites = _by_site(_pair(inventory, counters, single=single))
    total, done = sum(map(len, sites.values())), itertools.count()

    def tick() -> None:
        if options.progress:
            options.progress("comparing", next(done), total)

    deltas: list[Delta] = []
    entries: list[Entry] = []
    for root, pairs in sites.items():
        knowledge = Knowledge(inventory.sites, counters, pairs)
        found = _match_site(pairs, knowledge, inventory, tick)
        for entry in find_causes(found, knowledge, inventory):
            entry.site = root
            entries.append(entry)
        deltas += found
    single = single or (not revisions.whole and total == 1 and not inventory.errors and not inventory.same)
    return assemble(deltas, entries, inventory, options, single=single)
