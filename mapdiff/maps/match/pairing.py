"""Pairs old maps with new ones: by path where the path means something, else by subject and content."""

import re
from collections.abc import Callable, Hashable, Mapping, Sequence

from mapdiff.age import NEW, OLD, Age
from mapdiff.doxygen import kinds, names
from mapdiff.doxygen.kinds import HIERARCHY, OTHER
from mapdiff.grouping import collect, shared_groups
from mapdiff.maps.match.known_links import has_subject
from mapdiff.maps.read.graph import Graph
from mapdiff.maps.read.sites import MapSitePair

SitesByRoot = Sequence[Mapping[str, MapSitePair]]
_COMMON = 64
"""A link that more maps than this share says too little to be worth the comparisons."""


def _stable(graph: Graph) -> bool:
    """Whether a map's file name stands for its subject, and is no position in a list."""
    return graph.kind is not HIERARCHY and not re.match(r"a\d{5,8}(?:$|_)", kinds.stem_of(graph.path))


def _tokens(graph: Graph) -> set[Hashable]:
    found: set[Hashable] = set()
    for node, link, label in list(zip(graph.nodes, graph.links, graph.labels, strict=True))[graph.rooted :]:
        if node.line:
            title = node.title.strip()
            found.add((link and link.key) or label or title or (round(node.width, -1), bool(link)))
            if title and graph.kind is HIERARCHY:  # It outlives a change of SHORT_NAMES.
                found.add(title)
    return found


def _has_known_link(graph: Graph) -> bool:
    return any(link and link.key for link in graph.links)


def _by_label(graph: Graph) -> Hashable:
    return graph.rooted and graph.labels[0] and (graph.kind, graph.label)


def _by_label_and_page(graph: Graph) -> Hashable:
    label = _by_label(graph)
    return label and (label, names.site_root(graph.path), graph.subject and names.page_name(graph.subject))


def _by_subject(graph: Graph) -> Hashable:
    return graph.subject and graph.subject.key and (graph.kind, graph.subject.key)


def _by_anchor(graph: Graph) -> Hashable:
    return graph.subject and graph.subject.anchor and (graph.kind, graph.label, graph.subject.anchor)


def _by_base_name(graph: Graph) -> Hashable:
    return graph.kind.noun in ("file", "directory") and graph.label and (graph.kind, graph.label.rpartition("/")[2])


def _by_map_name(graph: Graph) -> Hashable:
    return graph.dialect == "plain" and not re.fullmatch(r"%\d+|G|", graph.label) and graph.label


def _without_root(graph: Graph) -> Hashable:
    return not (graph.rooted and graph.labels[0]) and graph.kind


class _Pool:
    def __init__(self, graphs: Sequence[Mapping[str, Graph]], sites: SitesByRoot) -> None:
        self.old, self.new, self._sites = dict(graphs[OLD]), dict(graphs[NEW]), sites
        self.pairs: list[tuple[str | None, str | None]] = []

    def _new_path(self, path: str) -> str:
        """Where an old map would lie in the new revision, whose docs folder may be another."""
        before, after = self._sites[OLD][names.site_root(path)].sides
        return after.root + path.removeprefix(before.root)

    def stays(self, graph: Graph) -> bool:
        """Whether the other revision still has a map's subject, which then has not become something else."""
        age = NEW if self.new.get(graph.path) is graph else OLD
        other = self._sites[age][names.site_root(graph.path)].sides[age.other]
        return bool(graph.subject and has_subject(other, graph.subject, graph.kind.noun))

    def join(self, old: str, new: str) -> None:
        del self.old[old], self.new[new]
        self.pairs.append((old, new))

    def by_path(self, test: Callable[[Graph, Graph], bool]) -> None:
        for old, new in [(path, self._new_path(path)) for path in self.old]:
            if new in self.new and test(self.old[old], self.new[new]):
                self.join(old, new)

    def by_content(self) -> None:
        """Joins maps with no subject and the very same nodes, however many of them there are."""

        def content(_age: Age, graph: Graph) -> Hashable:
            tokens = _tokens(graph) if _without_root(graph) else None
            return (graph.kind, frozenset(tokens)) if tokens else None

        def place(graph: Graph) -> tuple[str, list[tuple[int, int]], str]:
            return names.site_root(graph.path), [(node.x, node.y) for node in graph.nodes], graph.path

        for olds, news in shared_groups((self.old.values(), self.new.values()), content):
            for old, new in zip(sorted(olds, key=place), sorted(news, key=place), strict=False):
                self.join(old.path, new.path)

    def by_key(self, key: Callable[[Graph], Hashable], *, likeness: float = 0, vague: bool = False) -> None:
        """Joins maps with equal keys, the most alike first. `vague` requires one of them to be of no known kind."""
        for olds, news in shared_groups((self.old.values(), self.new.values()), lambda _, graph: key(graph)):
            for score, old, new in _alike(olds, news, self._new_path):
                free = old.path in self.old and new.path in self.new
                if free and score >= likeness and (not vague or OTHER in (old.kind, new.kind)):
                    self.join(old.path, new.path)


def _alike(olds: list[Graph], news: list[Graph], new_path: Callable[[str], str]) -> list[tuple[float, Graph, Graph]]:
    """Candidate pairs, best first, each with the share of the smaller map's nodes that the other has too."""
    contents = list(map(_tokens, news))
    holders = collect((token, at) for at, tokens in enumerate(contents) for token in tokens)
    found = []
    for old in olds:
        tokens = _tokens(old)
        near = {at for token in tokens & holders.keys() if len(holders[token]) <= _COMMON for at in holders[token]}
        for at in range(len(news)) if len(news) <= 8 else near:
            new, shared = news[at], len(tokens & contents[at])
            overlap = shared / (min(len(tokens), len(contents[at])) or 1) if tokens or contents[at] else 1
            jaccard = shared / (len(tokens | contents[at]) or 1)
            same_site = names.site_root(new_path(old.path)) == names.site_root(new.path)
            found.append(((-jaccard, not same_site, old.path != new.path, old.path, new.path), overlap, old, new))
    return [(overlap, old, new) for _, overlap, old, new in sorted(found, key=lambda each: each[0])]


def pair_maps(
    graphs: Sequence[Mapping[str, Graph]], sites: SitesByRoot, renames: Mapping[str, str]
) -> list[tuple[str | None, str | None]]:
    """Old and new paths, with None for the missing side. `renames` is what a patch holds as one entry."""
    pool = _Pool(graphs, sites)
    pool.by_path(lambda a, b: _stable(a) and a.label == b.label)
    # Where a patch leaves the first line out, it is the same on both sides, and so is the subject.
    for before, after in renames.items():
        graph = pool.old.get(before) if after in pool.new else None
        if graph and graph.partial and not graph.label and (graph.kind is not HIERARCHY or not graph.nodes):
            pool.join(before, after)
    # The same subject under another path.
    for key in _by_anchor, _by_label_and_page, _by_map_name:
        pool.by_key(key)
    pool.by_key(lambda graph: graph.kind.noun != "function" and _by_label(graph))
    pool.by_key(_by_label, likeness=0.5)
    # A subject whose label changed, or that has none.
    pool.by_path(lambda a, _: _stable(a))
    pool.by_key(_by_subject)
    pool.by_key(lambda graph: graph.rooted and graph.labels[0], vague=True)
    pool.by_key(lambda graph: not pool.stays(graph) and _by_base_name(graph), likeness=0.5)
    pool.by_key(_without_root, likeness=0.5)
    pool.by_content()
    # A path that is only a position counts where the content is too poor to speak against it.
    pool.by_path(lambda a, b: a.kind is b.kind and not (_has_known_link(a) and _has_known_link(b)))
    pool.by_path(lambda a, b: a.partial or (a.kind is b.kind is HIERARCHY and not (a.nodes and b.nodes)))
    return [*pool.pairs, *((path, None) for path in pool.old), *((None, path) for path in pool.new)]
