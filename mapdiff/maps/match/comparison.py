"""Compares the maps of two revisions: pairs them, adds what lies beside them, and matches each pair's nodes."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from mapdiff.age import AGES, NEW, OLD, Age
from mapdiff.doxygen import names
from mapdiff.doxygen.kinds import INCLUDE, OTHER
from mapdiff.maps.match.gaps import Gaps
from mapdiff.maps.match.known_links import GraphPair, KnownLinks
from mapdiff.maps.match.map_pair import Layout, MapPair, Md5, Side, one_sided
from mapdiff.maps.match.matching import NodeMatching
from mapdiff.maps.parse.areas import Area
from mapdiff.maps.read.graph import Graph
from mapdiff.maps.read.inventory import Inventory
from mapdiff.maps.read.sites import MapSite, MapSitePair
from mapdiff.options import Progress, with_progress


class ComparedSite(NamedTuple):
    """The maps that differ between two revisions of one docs folder."""

    sites: MapSitePair
    pairs: Sequence[MapPair]
    gaps: Gaps


def is_one_pair(inventory: Inventory) -> bool:
    return bool(inventory.revisions.named) and all(len(paths) <= 1 for paths in inventory.paths)


def _paired(inventory: Inventory, sites: Sequence[MapSitePair]) -> dict[MapSitePair, list[GraphPair]]:
    """The changed maps of each docs folder, in the order of their paths, each with its other revision."""
    by_root = [{pair.sides[age].root: pair for pair in sites} for age in AGES]
    graphs: list[dict[str, Graph]] = [{}, {}]
    for age in AGES:
        for path, graph in inventory.graphs[age].items():
            if pair := by_root[age].get(names.site_root(path)):
                graphs[age][path] = pair.sides[age].resolved(graph)
    if is_one_pair(inventory):
        paths = [(next(iter(graphs[OLD]), None), next(iter(graphs[NEW]), None))] if any(graphs) else []
    else:
        from mapdiff.maps.match.pairing import pair_maps

        paths = pair_maps(graphs, by_root, inventory.revisions.renames)
    by_site: dict[MapSitePair, list[GraphPair]] = {pair: [] for pair in sites}
    for before, after in sorted(paths, key=lambda pair: pair[1] or pair[0] or ""):
        site = by_root[NEW if after else OLD][names.site_root(after or before or "")]
        by_site[site].append((graphs[OLD].get(before or ""), graphs[NEW].get(after or "")))
    return by_site


def _is_blank(graph: Graph) -> bool:
    return not (graph.order or graph.label or graph.partial) and graph.dialect != "sparse" and graph.file == graph.path


def _md5(old: Graph, new: Graph, sites: Sequence[MapSite]) -> Md5:
    """Compares the `.md5` files. They can be stale, so they count as equal only if the maps do not contradict it."""
    if len(old.nodes) != len(new.nodes) or (old.edges and new.edges and len(old.edges) != len(new.edges)):
        return "unknown"  # The maps decide it, which saves reading two files.
    hashes = sites[OLD].files.md5(old.path), sites[NEW].files.md5(new.path)
    if not all(hashes):
        return "unknown"
    if hashes[0] != hashes[1]:
        return "different"
    before, after = ([(node.href, node.title) for node in graph.nodes] for graph in (old, new))
    return "equal" if before == after and old.edges == new.edges else "unknown"


def _comparable(sites: Sequence[MapSite], old: Graph | None, new: Graph | None, blank: set[str]) -> GraphPair:
    """Makes two revisions of a map fit to be matched. One whose other revision is a failed build goes into `blank`."""
    if not old or not new:
        return old, new
    if _is_blank(old) != _is_blank(new) and (old.label or new.label):
        # Only the oldest dialect writes an empty file. Beside a later one it is a failed build, not a graph.
        blank.add(new.path if _is_blank(old) else old.path)
        return (None, new) if _is_blank(old) else (old, None)
    # A map whose name and content leave its kind open has that of its other revision.
    if old.kind is OTHER and new.kind is not OTHER:
        old = sites[OLD].resolved(sites[OLD].files.graph(old.path, new.kind))
    elif new.kind is OTHER and old.kind is not OTHER:
        new = sites[NEW].resolved(sites[NEW].files.graph(new.path, old.kind))
    return old, new


def _layout(old: Sequence[Area], new: Sequence[Area], partner: Sequence[int]) -> Layout:
    moved = resized = renumbered = stretched = 0
    touched = []
    for node, twin in enumerate(partner):
        if twin >= 0:
            a_id, a_line, a_href, a_title, a_x, a_y, a_width, a_height, a_other = old[node]
            b_id, b_line, b_href, b_title, b_x, b_y, b_width, b_height, b_other = new[twin]
            if a_line and b_line:
                if a_x != b_x or a_y != b_y:
                    moved += 1
                if a_width != b_width or a_height != b_height:
                    stretched += 1
                    resized += abs(a_width - b_width) > 1 or abs(a_height - b_height) > 1
                if a_id != b_id and a_id and b_id:
                    renumbered += 1
                if a_href != b_href or a_title != b_title or a_other != b_other:
                    touched.append(node)
    return Layout(moved, resized, renumbered, bool(moved or stretched or renumbered), touched or ())


def _matched(sites: MapSitePair, links: KnownLinks, old: Graph, new: Graph, md5: Md5) -> MapPair:
    # Where a patch holds both as one file, it omits the same lines of each.
    same_entry = sites.revisions.renames.get(old.path) == new.path
    sides = before, after = Side(OLD, old), Side(NEW, new)
    found = NodeMatching(sides, links, same_source=md5 == "equal", same_entry=same_entry)
    comparable = md5 != "equal" and (same_entry or not (old.partial or new.partial))
    before.compare_with(after, comparable=comparable)
    after.compare_with(before, comparable=comparable)
    return MapPair(before, after, sides, md5, found.rules, _layout(*found.areas, before.partner), found.scale.changed)


def _match_again(sites: MapSitePair, links: KnownLinks, pairs: list[MapPair]) -> None:
    """Matches a pair anew where what the other maps proved can change the result."""
    both = [(at, pair, pair.old, pair.new) for at, pair in enumerate(pairs) if pair.old and pair.new]
    known = len(links.renames)
    for _, pair, old, new in both:
        if old.graph.dialect != "plain" and ("link" in pair.rules or "label" in pair.rules):
            for link, twin, rule in zip(old.graph.links, old.partner, pair.rules, strict=True):
                if rule in ("link", "label"):
                    links.note_match(old.graph, link, new.graph.links[twin])
    # A small map may keep every size by chance, where the folder as a whole shows another font or Graphviz.
    rescaled = links.new_toolchain = sum(pair.rescaled for pair in pairs) * 4 > len(both) > 3
    for at, pair, old, new in both if rescaled or len(links.renames) > known else ():
        if (rescaled and not pair.rescaled) or (old.lone and new.lone):
            pairs[at] = _matched(sites, links, old.graph, new.graph, pair.md5)


def _pages_to_replay(sites: MapSitePair, graphs: Sequence[GraphPair]) -> Iterator[tuple[Age, str]]:
    """The page or listing of each file in an include graph, in the order in which the graphs are drawn again."""
    drawn = ((age, graph) for pair in graphs for age in AGES if (graph := pair[age]) and graph.kind is INCLUDE)
    for age, link in dict.fromkeys((age, link) for age, graph in drawn for link in graph.links if link):
        if path := sites.sides[age].pages.page_or_listing(link):
            yield age, path


def _compare_site(sites: MapSitePair, graphs: Sequence[GraphPair], progress: Progress) -> ComparedSite:
    blank: set[str] = set()
    graphs = [_comparable(sites.sides, old, new, blank) for old, new in graphs]
    links, pairs = KnownLinks(sites.sides, graphs), []
    sites.revisions.will_read(_pages_to_replay(sites, graphs))
    for old, new in with_progress("comparing maps", graphs, progress):
        md5 = _md5(old, new, sites.sides) if old and new else "unknown"
        if md5 != "equal":
            old, new = old and sites.sides[OLD].enriched(old), new and sites.sides[NEW].enriched(new)
        if old and new:
            pairs.append(_matched(sites, links, old, new, md5))
        elif graph := old or new:
            pairs.append(one_sided(OLD if old else NEW, graph))
    _match_again(sites, links, pairs)
    return ComparedSite(sites, pairs, Gaps(sites, pairs, blank))


def compare_maps(inventory: Inventory, sites: Sequence[MapSitePair], progress: Progress) -> list[ComparedSite]:
    return [_compare_site(site, pairs, progress) for site, pairs in _paired(inventory, sites).items()]
