"""The rules that match the nodes of two graphs, in order. Each rule sees only what the rules before it left."""

import functools
from collections import defaultdict
from collections.abc import Callable, Hashable, Sequence
from itertools import islice, product

from mapdiff.age import AGES, NEW, OLD, Age
from mapdiff.doxygen.names import page_name
from mapdiff.maps.match.alignment import align
from mapdiff.maps.match.links import KnownLinks
from mapdiff.maps.match.scale import SAME_TOOLCHAIN, learn_scale
from mapdiff.maps.read.ancestry import Ancestry, ancestry_of
from mapdiff.maps.read.graph import Graph, neighbours, outward_edges

Nodes = Sequence[int]
_SAMPLE = 7
_FEW_PAIRS = 4096


class Matching:
    """`partners[side][node]` is the node on the other side, or -1."""

    def __init__(self, old: Graph, new: Graph, links: KnownLinks, *, same_source: bool, same_entry: bool) -> None:
        self.graphs = old, new
        self.partners = [-1] * len(old.nodes), [-1] * len(new.nodes)
        self.rules = [""] * len(old.nodes)
        self.scale = SAME_TOOLCHAIN
        self._links = links
        self._ancestries: list[Ancestry | None] = [None, None]
        if same_source and len(old.nodes) == len(new.nodes):
            self._join_all(list(zip(range(len(old.nodes)), range(len(new.nodes)), strict=True)), "md5")
            return
        if old.rooted and new.rooted:
            self._join_all([(0, 0)], "root")
        if same_entry and old.partial:
            # A line that the patch leaves out is the same on both sides, id and all.
            self._by_key(
                lambda side, node: not self.graphs[side].nodes[node].line and self.graphs[side].nodes[node].id,
                "omitted",
            )
        self._by_href()
        self._learn_scale()
        if self._linked(OLD) and self._linked(NEW):
            self._by_key(self._link_key, "href")
        if old.labels.count(None) < len(old.nodes) - old.rooted:
            self._by_label()
        if self._linked(OLD) and self._linked(NEW):
            self._by_changed_link()
        if old.dialect == "plain":
            self._by_key(self._box, "link", sized=False)
        olds, news = ([node for node in self.left(side) if not self.graphs[side].links[node]] for side in AGES)
        self._by_place(olds, news)

    def ancestry(self, side: Age) -> Ancestry:
        found = self._ancestries[side] = self._ancestries[side] or ancestry_of(self.graphs[side])
        return found

    def left(self, side: Age) -> list[int]:
        return [node for node, partner in enumerate(self.partners[side]) if partner < 0]

    def _linked(self, side: Age) -> list[int]:
        links = self.graphs[side].links
        return [node for node, partner in enumerate(self.partners[side]) if partner < 0 and links[node]]

    def _join_all(self, pairs: Sequence[tuple[int, int]], rule: str) -> None:
        forward, backward = self.partners
        rules = self.rules
        for old, new in pairs:
            if forward[old] < 0 and backward[new] < 0:
                forward[old], backward[new], rules[old] = new, old, rule

    def _box(self, side: Age, node: int) -> Hashable:
        area = self.graphs[side].nodes[node]
        return area.line and (area.x, area.y, area.width, area.height)

    def _link_key(self, side: Age, node: int) -> str | None:
        link = self.graphs[side].links[node]
        key = link.key if link else None
        return self._links.renames.get(key, key) if key and not side else key

    def _by_href(self) -> None:
        """Links that occur once on each side. Those that repeat wait for the boxes' sizes to be understood."""
        old, new = ([link and link.key for link in graph.links] for graph in self.graphs)
        if renames := self._links.renames:
            old = [key and renames.get(key, key) for key in old]
        indexes = []
        for keys, graph in zip((old, new), self.graphs, strict=True):
            if graph.rooted:
                keys[0] = None
            index = dict(zip(keys, range(len(keys)), strict=True))
            if len(index) - (None in index) < len(keys) - keys.count(None):
                for key in {key for node, key in enumerate(keys) if index[key] != node}:
                    del index[key]
            index.pop(None, None)
            indexes.append(index)
        places = indexes[NEW]
        self._join_all([(node, places[key]) for key, node in indexes[OLD].items() if key in places], "href")

    def _learn_scale(self) -> None:
        old, new = self.graphs
        boxes = ((old.nodes[a], new.nodes[b]) for a, b in enumerate(self.partners[OLD]) if b >= 0)
        root = next(boxes) if old.rooted and new.rooted else None
        if root and not (root[0].line and root[1].line and old.label == new.label):
            root = None
        changed = self._links.new_toolchain or old.dialect != new.dialect
        self.scale = learn_scale(
            root, [(a, b) for a, b in islice(boxes, _SAMPLE) if a.line and b.line], changed=changed
        )

    def _groups(
        self, key: Callable[[Age, int], Hashable], olds: Nodes, news: Nodes
    ) -> list[tuple[list[int], list[int]]]:
        groups: dict[Hashable, tuple[list[int], list[int]]] = defaultdict(lambda: ([], []))
        for side, nodes in zip(AGES, (olds, news), strict=True):
            for node in nodes:
                if value := key(side, node):
                    groups[value][side].append(node)
        return [group for group in groups.values() if group[0] and group[1]]

    def _by_key(self, key: Callable[[Age, int], Hashable], rule: str, *, sized: bool = True) -> None:
        """Joins nodes with equal keys. Where a key repeats, label, size and place choose first, then order."""
        for olds, news in self._groups(key, self.left(OLD), self.left(NEW)):
            if sized and len(olds) + len(news) > 2:
                self._by_place(olds, news, rule)
                olds, news = self._still_left(olds, news)
            self._join_all(list(zip(olds, news, strict=False)), rule)

    def _still_left(self, olds: Nodes, news: Nodes) -> tuple[list[int], list[int]]:
        forward, backward = self.partners
        return [node for node in olds if forward[node] < 0], [node for node in news if backward[node] < 0]

    def _by_label(self) -> None:
        def label(side: Age, node: int) -> str | None:
            return self.graphs[side].labels[node]

        if self.graphs[OLD].kind.noun != "file":
            self._by_key(label, "label")
            return
        # Two linked files can both be spelled "config.h", so a label joins files only where one has no link.
        for olds, news in self._groups(label, self.left(OLD), self.left(NEW)):
            if not (self.graphs[OLD].links[olds[0]] and self.graphs[NEW].links[news[0]]):
                self._join_all([(olds[0], news[0])], "label")

    def _by_changed_link(self) -> None:
        """The same thing under a new anchor, page, directory or counter."""
        known = self._links

        def anchor(side: Age, node: int) -> Hashable:
            link = self.graphs[side].links[node]
            return link and link.anchor

        def function(side: Age, node: int) -> Hashable:
            link = self.graphs[side].links[node]
            return (
                link and link.anchor and (page_name(link), known.function_name(side, self.graphs[side], node) or False)
            )

        def named_function(side: Age, node: int) -> Hashable:
            found = function(side, node)
            return isinstance(found, tuple) and found[1] and found

        def vanished(side: Age, node: int) -> Hashable:
            """The page of a function, or the base name of a file, that is nowhere to be seen on the other side."""
            graph = self.graphs[side]
            link = graph.links[node]
            if not link or not link.key or graph.dialect == "plain" or known.exists(side.other, graph, link):
                return None
            return ("#", page_name(link)) if link.anchor else graph.kind.noun == "file" and link.key.rpartition("/")[2]

        def may_be_one(old: int, new: int) -> float:
            before, after = (
                known.function_name(side, self.graphs[side], node) for side, node in zip(AGES, (old, new), strict=True)
            )
            titles = self.graphs[OLD].nodes[old].title, self.graphs[NEW].nodes[new].title
            if before and after:
                return 0
            return (
                self._fit(old, new)
                if titles[0] == titles[1] or not all(map(str.strip, titles)) or self._same_parent(old, new)
                else 0
            )

        self._by_key(anchor, "link")
        self._by_key(named_function, "link")
        for olds, news in self._groups(vanished, self.left(OLD), self.left(NEW)):
            if anchor(OLD, olds[0]):
                self._join_all(align(olds, news, may_be_one), "link")
            elif len(olds) == len(news) == 1:
                self._join_all([(olds[0], news[0])], "link")
        olds, news = self._linked(OLD), self._linked(NEW)
        if any(
            self._link_key(side, node) is None for side, nodes in zip(AGES, (olds, news), strict=True) for node in nodes
        ):
            self._by_place(olds, news, "link")

    def _same_parent(self, old: int, new: int) -> bool:
        parent = self.ancestry(OLD).parent[old]
        return parent >= 0 and self.partners[OLD][parent] == self.ancestry(NEW).parent[new]

    def _fit(self, old: int, new: int) -> float:
        """How well two nodes agree in all but their place."""
        before, after = self.graphs
        a, b = before.nodes[old], after.nodes[new]
        label = before.labels[old]
        if label and after.labels[new] and not a.href:
            return float(label == after.labels[new])
        if not (a.line and b.line):
            return 0
        fit = self.scale.fit(a, b)
        if a.href and fit:
            keys = self._link_key(OLD, old), self._link_key(NEW, new)
            if None not in keys and keys[0] != keys[1] and not (before.kind.noun == "function" and a.title == b.title):
                return 0
            return fit + (a.title == b.title) + (a.href == b.href) / 4 + (bool(label) and label == after.labels[new])
        return fit

    def _by_place(self, olds: Nodes, news: Nodes, rule: str = "") -> None:
        """Nodes with nothing to tell them by but their size and their place in the graph."""
        edged = self.graphs[OLD].exact and self.graphs[NEW].exact
        steps = (
            *([(self._by_run_and_edges, "edges"), (self._by_edges, "edges")] if edged else [(self._by_run, "order")]),
            (self._by_parent, "includer"),
            (self._by_order, "order"),
            (self._by_size, "size"),
        )
        for step, name in steps:
            if not olds or not news:
                return
            self._join_all(step(olds, news), rule or name)
            olds, news = self._still_left(olds, news)

    def _by_run_and_edges(self, olds: Nodes, news: Nodes) -> list[tuple[int, int]]:
        """The quick case: in an unchanged run, and with exactly the same edges."""
        pairs = self._by_run(olds, news)
        forward = self.partners[OLD].copy()
        for old, new in pairs:
            forward[old] = new
        before, after = (graph.edges or () for graph in self.graphs)
        touched = {
            end for edge in {(forward[a], forward[b]) for a, b in before}.symmetric_difference(after) for end in edge
        }
        return [pair for pair in pairs if pair[1] not in touched]

    def _by_edges(self, olds: Nodes, news: Nodes) -> list[tuple[int, int]]:
        """Each matched node aligns its two lists of children, which are in source order, and so casts votes."""
        forward = self.partners[OLD]
        children = [neighbours(len(graph.nodes), outward_edges(graph)) for graph in self.graphs]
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

    def _by_run(self, olds: Nodes, news: Nodes) -> list[tuple[int, int]]:
        """A run of nodes that follows the same matched node in the walk, and is unchanged in every size."""
        runs: list[dict[int, list[int]]] = [{}, {}]
        for side, nodes in zip(AGES, (olds, news), strict=True):
            previous, run = -2, []
            for node in nodes:
                if node != previous + 1:
                    run = runs[side][node - 1] = []
                run.append(node)
                previous = node
        pairs: list[tuple[int, int]] = []
        forward, fit = self.partners[OLD], self._fit
        for start, before in runs[OLD].items():
            after = runs[NEW].get(forward[start]) if start >= 0 and forward[start] >= 0 else None
            if after and len(before) == len(after) and all(map(fit, before, after)):
                pairs += zip(before, after, strict=True)
        return pairs

    def _by_parent(self, olds: Nodes, news: Nodes) -> list[tuple[int, int]]:
        parents = self.ancestry(OLD).parent, self.ancestry(NEW).parent
        forward = self.partners[OLD]

        def parent(side: Age, node: int) -> int:
            found = parents[side][node]
            return 1 + (forward[found] if found >= 0 and not side else found)

        groups = self._groups(parent, olds, news)
        pairs = [pair for group in groups for pair in (*align(*group, self._fit), *self._by_size(*group))]
        return pairs + [pair for group in groups if self.scale.changed for pair in align(*group, self._rough_fit)]

    def _rough_fit(self, old: int, new: int) -> float:
        before, after = self.graphs
        if before.links[old] or (before.labels[old] and after.labels[new]):
            return 0
        return self.scale.rough_fit(before.nodes[old], after.nodes[new])

    def _by_order(self, olds: Nodes, news: Nodes) -> list[tuple[int, int]]:
        return align(olds, news, self._fit)

    def _by_size(self, olds: Nodes, news: Nodes) -> list[tuple[int, int]]:
        """What moved to another includer, and so to another place in the order."""
        before, after = (
            sorted(nodes, key=lambda node: graph.nodes[node].width)
            for nodes, graph in zip((olds, news), self.graphs, strict=True)
        )
        if len(before) * len(after) > _FEW_PAIRS:
            return align(before, after, self._fit)
        scored = [(-fit, old, new) for old in olds for new in news if (fit := self._fit(old, new))]
        return [(old, new) for _, old, new in sorted(scored)]
