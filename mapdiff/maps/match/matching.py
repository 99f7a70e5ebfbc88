"""The rules that match the nodes of two graphs, in order. Each rule sees only what the rules before it left."""

import functools
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Sequence
from itertools import islice, product
from typing import NamedTuple

from mapdiff.age import AGES, NEW, OLD, Age
from mapdiff.doxygen.names import page_name
from mapdiff.grouping import collect, shared_groups
from mapdiff.maps.match.alignment import align
from mapdiff.maps.match.known_links import KnownLinks
from mapdiff.maps.match.map_pair import Side
from mapdiff.maps.parse.areas import Area
from mapdiff.maps.read.graph import neighbours, outward_edges

Nodes = list[int]
Pairs = list[tuple[int, int]]
_SAMPLE = 7
"""So many matched boxes are enough to tell whether the font changed."""
_FEW_PAIRS = 4096
"""Up to this many, every old node is tried with every new one."""


class Scale(NamedTuple):
    """How a label's box changed in size. With one toolchain it varies by 1 px, and another font stretches it."""

    changed: bool = False
    width: float = 1
    height: float = 1

    def fit(self, old: Area, new: Area) -> float:
        """Near 1 for a good fit, 0 for none."""
        if not self.changed:
            off = abs(old.width - new.width)
            return 1 - off / 16 if off <= 1 and -1 <= old.height - new.height <= 1 else 0
        slack = 3 + new.width * (0.02 + min(abs(self.width - 1), 0.08))
        error = abs(old.width * self.width - new.width) / slack
        as_high = abs(old.height * self.height - new.height) <= 3 + new.height * 0.15
        return 1 - error / 2 if error <= 1 and as_high else 0


_SAME_TOOLCHAIN = Scale()


def _unique(keys: Sequence[str | None], start: int) -> dict[str, int]:
    """The position of each key that occurs once from `start` on."""
    places = {key: node for node, key in enumerate(keys[start:], start) if key is not None}
    if len(places) + keys[start:].count(None) == len(keys) - start:
        return places
    return {key: places[key] for key, count in Counter(keys[start:]).items() if count == 1 and key is not None}


def _runs(nodes: Nodes) -> dict[int, list[int]]:
    """The runs of consecutive nodes, each by the node before it."""
    return {run[0] - 1: run for run in collect((node - at, node) for at, node in enumerate(nodes)).values()}


class NodeMatching:
    """Gives the nodes of two sides their partners, on creation. `rules[old]` says why."""

    def __init__(self, sides: tuple[Side, Side], links: KnownLinks, *, same_source: bool, same_entry: bool) -> None:
        self._sides, self._links = sides, links
        self._graphs = old, new = sides[OLD].graph, sides[NEW].graph
        self._partners = sides[OLD].partner, sides[NEW].partner
        self._open = list(range(len(old.nodes))), list(range(len(new.nodes)))
        self._keys = links.keys_of(old, new)
        self.areas = list(old.nodes), list(new.nodes)  # They may be packed.
        self.rules = [""] * len(old.nodes)
        self.scale = _SAME_TOOLCHAIN
        if same_source and len(old.nodes) == len(new.nodes):
            self._join(enumerate(range(len(new.nodes))), "md5")
            return
        if old.rooted and new.rooted:
            self._join([(0, 0)], "root")
        if same_entry and old.partial:
            self._by_key(self._omitted_id, "omitted")
        self._by_unique_link()
        self.scale = self._learn_scale()
        if has_links_left := all(self._left(linked=True)):
            self._by_key(lambda age, node: self._keys[age][node], "href")
        if any(old.labels[old.rooted :]):
            self._by_label()
        if has_links_left and all(self._left(linked=True)):
            self._by_changed_link()
        if old.dialect == "plain":
            for olds, news in shared_groups(self._left(), self._box):
                self._join(zip(olds, news, strict=False), "link")
        self._by_place(*self._left(linked=False))

    def _left(self, *, linked: bool | None = None) -> tuple[Nodes, Nodes]:
        """The old and the new nodes that have no partner yet: all of them, or those with or without a link."""
        self._open = olds, news = self._unmatched(*self._open)
        if linked is None:
            return olds, news
        before, after = self._graphs[OLD].links, self._graphs[NEW].links
        return [old for old in olds if bool(before[old]) is linked], [new for new in news if bool(after[new]) is linked]

    def _unmatched(self, olds: Nodes, news: Nodes) -> tuple[Nodes, Nodes]:
        forward, backward = self._partners
        return [old for old in olds if forward[old] < 0], [new for new in news if backward[new] < 0]

    def _join(self, pairs: Iterable[tuple[int, int]], rule: str) -> None:
        """Makes partners of the pairs whose nodes have none yet."""
        (forward, backward), rules = self._partners, self.rules
        for old, new in pairs:
            if forward[old] < 0 and backward[new] < 0:
                forward[old], backward[new], rules[old] = new, old, rule

    def _by_key(self, key: Callable[[Age, int], Hashable], rule: str) -> None:
        """Joins nodes with one key, unless it is empty. Where it repeats, label, size and place choose, then order."""
        for olds, news in shared_groups(self._left(), key):
            if len(olds) + len(news) > 2:
                olds, news = self._by_place(olds, news, rule)
            self._join(zip(olds, news, strict=False), rule)

    def _omitted_id(self, age: Age, node: int) -> Hashable:
        """The id of a node whose line the patch leaves out, and which is therefore the same on both sides."""
        area = self.areas[age][node]
        return not area.line and area.id

    def _box(self, age: Age, node: int) -> Hashable:
        area = self.areas[age][node]
        return area.line and (area.x, area.y, area.width, area.height)

    def _by_unique_link(self) -> None:
        """Joins links that occur once on each side. Those that repeat wait for the boxes' sizes to be understood."""
        old, new = (_unique(self._keys[age], self._graphs[age].rooted) for age in AGES)
        self._join([(node, new[key]) for key, node in old.items() if key in new], "href")

    def _learn_scale(self) -> Scale:
        """Tells from matched boxes how a label's size changed.

        The root's label is known to be the same. A linked file's is not, as it is spelled as in the #include.
        """
        (old, new), (before, after) = self._graphs, self.areas
        boxes = ((before[a], after[b]) for a, b in enumerate(self._partners[OLD]) if b >= 0)
        root = next(boxes) if old.rooted and new.rooted else None
        linked = [(a, b) for a, b in islice(boxes, _SAMPLE) if a.line and b.line]
        changed, roots = self._links.new_toolchain or old.dialect != new.dialect, []
        if root and root[0].line and root[1].line and old.label == new.label:
            roots = [root, root]  # It counts twice.
            if _SAME_TOOLCHAIN.fit(*root):
                linked = [(a, b) for a, b in linked if abs(a.width - b.width) <= 4]
            else:
                changed = True
        resized = sum(not _SAME_TOOLCHAIN.fit(a, b) for a, b in linked)
        if not changed and (resized < 3 or resized * 2 <= len(linked)):
            return _SAME_TOOLCHAIN
        widths = sorted(b.width / a.width for a, b in linked + roots if a.width) or [1]
        heights = sorted(b.height / a.height for a, b in linked + roots if a.height) or [1]
        return Scale(True, widths[len(widths) // 2], heights[len(heights) // 2])

    def _by_label(self) -> None:
        def label(age: Age, node: int) -> str | None:
            return self._graphs[age].labels[node]

        if self._graphs[OLD].kind.noun != "file":
            self._by_key(label, "label")
            return
        # Two linked files can both be spelled "config.h", so a label joins files only where one has no link.
        for olds, news in shared_groups(self._left(), label):
            if not (self._graphs[OLD].links[olds[0]] and self._graphs[NEW].links[news[0]]):
                self._join([(olds[0], news[0])], "label")

    def _by_changed_link(self) -> None:
        """Joins what is the same thing under a new anchor, page, directory or counter."""
        self._by_key(self._anchor, "link")
        self._by_key(self._page_and_function, "link")
        for olds, news in shared_groups(self._left(), self._vanished):
            if self._anchor(OLD, olds[0]):
                self._join(align(olds, news, self._may_be_one_function), "link")
            elif len(olds) == len(news) == 1:
                self._join([(olds[0], news[0])], "link")
        olds, news = self._left(linked=True)
        if any(self._keys[OLD][node] is None for node in olds) or any(self._keys[NEW][node] is None for node in news):
            self._by_place(olds, news, "link")  # A counter that no page explains is as good as no link.

    def _anchor(self, age: Age, node: int) -> Hashable:
        link = self._graphs[age].links[node]
        return link and link.anchor

    def _page_and_function(self, age: Age, node: int) -> Hashable:
        link = self._graphs[age].links[node]
        name = link and link.anchor and self._links.function_name(age, self._graphs[age], node)
        return link and name and (page_name(link), name)

    def _vanished(self, age: Age, node: int) -> Hashable:
        """The page of a function, or the base name of a file, that is nowhere to be seen on the other side."""
        graph, link = self._graphs[age], self._graphs[age].links[node]
        if not link or not link.key or graph.dialect == "plain" or self._links.exists(age.other, graph, link):
            return None
        return ("#", page_name(link)) if link.anchor else graph.kind.noun == "file" and link.key.rpartition("/")[2]

    def _may_be_one_function(self, old: int, new: int) -> float:
        """How well two functions fit. Not at all if their names differ, or both their descriptions and callers do."""
        (before, after), name = self._graphs, self._links.function_name
        if name(OLD, before, old) and name(NEW, after, new):
            return 0
        titles = self.areas[OLD][old].title, self.areas[NEW][new].title
        parent = self._sides[OLD].ancestry.parent[old]
        same_parent = parent >= 0 and self._partners[OLD][parent] == self._sides[NEW].ancestry.parent[new]
        return self._fit(old, new) if same_parent or titles[0] == titles[1] or not all(map(str.strip, titles)) else 0

    def _fit(self, old: int, new: int) -> float:
        """How well two nodes agree in all but their place."""
        before, after = self._graphs
        a, b = self.areas[OLD][old], self.areas[NEW][new]
        label = before.labels[old]
        if label and after.labels[new] and not a.href:
            return float(label == after.labels[new])
        fit = self.scale.fit(a, b) if a.line and b.line else 0
        if not (a.href and fit):
            return fit
        keys = self._keys[OLD][old], self._keys[NEW][new]
        if None not in keys and keys[0] != keys[1] and not (before.kind.noun == "function" and a.title == b.title):
            return 0
        return fit + (a.title == b.title) + (a.href == b.href) / 4 + (bool(label) and label == after.labels[new])

    def _by_place(self, olds: Nodes, news: Nodes, rule: str = "") -> tuple[Nodes, Nodes]:
        """Joins nodes that have nothing to tell them by but their size and their place. Gives those that are left."""
        by_edges = [(self._by_run_and_edges, "edges"), (self._by_edges, "edges")]
        first = by_edges if self._graphs[OLD].exact and self._graphs[NEW].exact else [(self._by_run, "order")]
        for step, name in *first, (self._by_parent, "includer"), (self._by_order, "order"), (self._by_size, "size"):
            if olds and news:
                self._join(step(olds, news), rule or name)
                olds, news = self._unmatched(olds, news)
        return olds, news

    def _by_run_and_edges(self, olds: Nodes, news: Nodes) -> Pairs:
        """The quick case: in an unchanged run, and with exactly the same edges."""
        pairs = self._by_run(olds, news)
        forward = self._partners[OLD].copy()
        for old, new in pairs:
            forward[old] = new
        before, after = (graph.edges or () for graph in self._graphs)
        touched = set[int]().union(*{(forward[a], forward[b]) for a, b in before}.symmetric_difference(after))
        return [pair for pair in pairs if pair[1] not in touched]

    def _by_edges(self, olds: Nodes, news: Nodes) -> Pairs:
        """Each matched node aligns its two lists of children, which are in source order, and so casts votes."""
        forward = self._partners[OLD]
        children = [neighbours(len(graph.nodes), outward_edges(graph)) for graph in self._graphs]
        open_olds, open_news = set(olds), set(news)
        votes: dict[tuple[int, int], float] = defaultdict(float)
        fit = functools.cache(self._fit)  # A system header is the child of many nodes.

        def score(old: int, new: int) -> float:
            if old in open_olds:
                return new in open_news and fit(old, new)
            return 1.5 if forward[old] == new else 0

        for node, before in enumerate(children[OLD]):
            if before and forward[node] >= 0 and not open_olds.isdisjoint(before):
                after = children[NEW][forward[node]]
                pairs = align(before, after, score)
                weight = len(pairs) / max(len(before), len(after))
                for pair in pairs:
                    if pair[0] in open_olds:
                        votes[pair] += 1 + weight
                if weight < 1 and len(before) * len(after) <= _FEW_PAIRS:
                    # The list was edited, perhaps reordered, so having this includer counts wherever it puts a node.
                    aligned = set(pairs)
                    for pair in product(open_olds.intersection(before), open_news.intersection(after)):
                        if pair not in aligned and (fitness := fit(*pair)):
                            votes[pair] += fitness
        return sorted(votes, key=lambda pair: (-votes[pair], pair))

    def _by_run(self, olds: Nodes, news: Nodes) -> Pairs:
        """Pairs the runs of nodes that follow the same matched node in the walk, and are unchanged in every size."""
        pairs: Pairs = []
        forward, fit, new_runs = self._partners[OLD], self._fit, _runs(news)
        for start, before in _runs(olds).items():
            after = new_runs.get(forward[start]) if start >= 0 and forward[start] >= 0 else None
            if after and len(before) == len(after) and all(map(fit, before, after)):
                pairs += zip(before, after, strict=True)
        return pairs

    def _by_parent(self, olds: Nodes, news: Nodes) -> Pairs:
        def parent(age: Age, node: int) -> int:
            found = self._sides[age].ancestry.parent[node]
            return 1 + (self._partners[OLD][found] if found >= 0 and age is OLD else found)

        groups = shared_groups((olds, news), parent)
        pairs = [pair for group in groups for pair in (*align(*group, self._fit), *self._by_size(*group))]
        return pairs + [pair for group in groups if self.scale.changed for pair in align(*group, self._rough_fit)]

    def _rough_fit(self, old: int, new: int) -> float:
        """1 if two boxes could hold one label in two typefaces, which stretch each label differently. Otherwise 0."""
        (before, after), stretch = self._graphs, self.scale.width
        if before.links[old] or (before.labels[old] and after.labels[new]):
            return 0
        narrow, wide = sorted((self.areas[OLD][old].width * stretch, self.areas[NEW][new].width))
        return float(abs(stretch - 1) > 0.04 and narrow >= wide * 0.65)

    def _by_order(self, olds: Nodes, news: Nodes) -> Pairs:
        return align(olds, news, self._fit)

    def _by_size(self, olds: Nodes, news: Nodes) -> Pairs:
        """What moved to another includer, and so to another place in the order."""
        if len(olds) * len(news) > _FEW_PAIRS:
            before, after = self.areas
            olds, news = sorted(olds, key=lambda old: before[old].width), sorted(news, key=lambda new: after[new].width)
            return align(olds, news, self._fit)
        scored = [(-fit, old, new) for old in olds for new in news if (fit := self._fit(old, new))]
        return [(old, new) for _, old, new in sorted(scored)]
