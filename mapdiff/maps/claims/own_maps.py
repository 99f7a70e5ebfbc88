"""What an entity's own maps say of it. The edges at a root are the only ones that Doxygen never leaves out."""

import functools
from collections.abc import Iterable, Iterator, Sequence

from mapdiff.age import Age
from mapdiff.cpp.suffixes import is_compiled
from mapdiff.doxygen import kinds
from mapdiff.doxygen.kinds import BACKWARD, FORWARD, HIERARCHY, INCLUDE, Kind
from mapdiff.doxygen.names import Link
from mapdiff.errors import MapdiffError
from mapdiff.maps.claims.claim import Belief, Dependency, DependencyList, Entity, Key, Twins
from mapdiff.maps.claims.entities import Entities, of_box
from mapdiff.maps.labels import template_arguments
from mapdiff.maps.match.comparison import ComparedSite
from mapdiff.maps.match.map_pair import MapPair, one_sided
from mapdiff.maps.match.side import Side
from mapdiff.maps.read.ancestry import root_block, top_rank
from mapdiff.maps.read.graph import Graph, box_size
from mapdiff.report.basics import Noun

_BASES = ("public", "protected", "private")


def _beliefs_at_root(side: Side) -> dict[int, Belief]:
    """The nodes that the root may have an edge to or, in an included-by or caller graph, from."""
    graph = side.graph
    if graph.edges is not None:
        ends = graph.edges if graph.kind.outward >= 0 else [(b, a) for a, b in graph.edges]
        return {far: Belief.YES for near, far in ends if near == 0}
    parent, _, below = side.ancestry
    if graph.kind.noun == "class":
        # An edge to a class that is also reached through another leaves no trace in the order of the areas.
        sure = Belief.YES if graph.dialect != "built-in" else Belief.LIKELY
        above = (node for node in range(1, len(parent)) if node not in below)
        return {node: sure if parent[node] == 0 else Belief.UNKNOWN for node in above}
    proved = side.proved_children()
    return {node: Belief.YES if node in proved else Belief.UNKNOWN for node in sorted(root_block(graph)) if node}


def _arguments(graph: Graph, node: int) -> str | None:
    """A box's template arguments. An instance has its template's link, so only its label tells it apart."""
    label = graph.labels[node]
    if graph.kind.noun != "class":
        return ""
    return None if label is None else template_arguments(label)


def _combined(forward: Belief, backward: Belief) -> Belief:
    """What the maps of an edge's two ends say together. A map's proof of absence does not depend on its layout."""
    if Belief.NO in (forward, backward):
        return Belief.NO
    return Belief.YES if Belief.YES in (forward, backward) else forward or backward


class OwnMaps:
    """The maps of one revision by their subjects. An entity for `find` or `absence` may be of the other revision."""

    def __init__(self, revision: Age, compared: ComparedSite, entities: Sequence[Entities]) -> None:
        self._revision, self._compared, self._all_entities = revision, compared, entities
        self._entities, self._site = entities[revision], compared.sites.sides[revision]
        self._pairs = [pair for pair in compared.pairs if pair.graph.dialect != "plain"]
        self._gaps, self._box = compared.gaps, functools.partial(of_box, entities)
        self._block, self._backward = functools.cache(self._block_of), functools.cache(self._backward_of)

    def _sides(self, revision: Age, kind: Kind | None = None) -> list[Side]:
        return [side for pair in self._pairs if (side := pair.side(revision)) and kind in (None, side.graph.kind)]

    @functools.cached_property
    def _by_root(self) -> dict[tuple[Kind, Key | None], MapPair]:
        """The changed maps by kind and subject. A map that this revision lacks is here too."""
        found: dict[tuple[Kind, Key | None], MapPair] = {}
        # A function can have the same graph on two pages. One that both revisions have says the most, so it goes last.
        for pair in sorted(self._pairs, key=lambda pair: (bool(pair.side(self._revision)), len(pair.sides))):
            side = pair.side(self._revision) or pair.first
            if side.graph.rooted:
                link = side.graph.links[0]
                key = link and self._all_entities[side.revision].key(link, side.graph.kind.noun)
                found[side.graph.kind, key or self._box(side, 0).key] = pair
        return found

    @functools.cached_property
    def _links(self) -> dict[Key | None, Link]:
        """Everything that the changed maps link to, by key."""
        by_noun: dict[Noun, dict[str, Link]] = {}
        for graph in (side.graph for side in self._sides(self._revision)):
            by_noun.setdefault(graph.kind.noun, {}).update({link.href: link for link in graph.links if link})
        return {self._entities.key(link, noun): link for noun, links in by_noun.items() for link in links.values()}

    def changed(self) -> Iterator[Entity]:
        """The subjects of the changed maps, and what came, went or has a changed edge in them."""
        for pair in self._pairs:
            side = pair.side(self._revision)
            if side and pair.md5 != "equal":
                sources = (each.edge[0] for each in side.changed_edges)
                nodes = {*side.lone, *sources, *[0] * side.graph.rooted}
                yield from (self._box(side, node) for node in sorted(nodes) if side.graph.links[node] or not node)

    def matches(self) -> Iterator[Twins]:
        """The boxes that the matcher took for one, though their links differ."""
        for pair in self._pairs:
            if (old := pair.old) and (new := pair.new):
                roots = [0] if old.graph.rooted and new.graph.rooted else []
                for node in dict.fromkeys([*roots, *pair.layout.touched]):
                    before, after = old.graph.links[node], new.graph.links[old.partner[node]]
                    if before and after and before != after:
                        yield self._box(old, node), self._box(new, old.partner[node])

    def find(self, entity: Entity) -> Entity | None:
        link = self._links.get(entity.key) or self._entities.same_link(entity)
        known = link and (entity.key in self._links or self._site.has_own_map(link, entity.noun))
        return self._entities.of_link(link, entity.noun) if link and known else None

    def _lone_in_hierarchy(self, revision: Age) -> list[Entity]:
        sides = (side for side in self._sides(revision, HIERARCHY) if not self._gaps.reason_missing(side))
        return [self._box(side, node) for side in sides for node in side.lone]

    @functools.cached_property
    def _missing_from_hierarchy(self) -> set[Key]:
        """The hierarchy has every class, related or not. But a counter that nothing explains may be any of them."""
        if any(each.link and each.is_unidentified for each in self._lone_in_hierarchy(self._revision)):
            return set()
        return {each.key for each in self._lone_in_hierarchy(self._revision.other)}

    def absence(self, entity: Entity) -> Belief:
        """Whether an entity that has no map here exists. A class gets its first map only with its first member."""
        if self._compared.sites.revisions.named:
            return Belief.UNKNOWN
        if entity.noun == "class":
            return Belief.UNLIKELY if entity.key in self._missing_from_hierarchy else Belief.UNKNOWN
        kind = {"file": INCLUDE, "function": kinds.CALL, "group": kinds.GROUP}.get(entity.noun)
        pair = self._by_root.get((kind, entity.key)) if kind else None
        if not pair or len(pair.sides) == 2 or self._gaps.reason_missing(pair.first):
            return Belief.UNKNOWN
        # A new header is included by something, or has many includes. One alone is more likely an old header's first.
        is_header = kind is INCLUDE and not is_compiled(entity.name)
        if is_header and pair.first.ancestry.parent.count(0) == 1 and entity.key not in self._included_in_other:
            return Belief.UNKNOWN
        return Belief.UNLIKELY

    @functools.cached_property
    def _included_in_other(self) -> set[Key | None]:
        other = self._all_entities[self._revision.other]
        return {key for side in self._sides(self._revision.other, INCLUDE) for key in other.keys_in(side.graph)[1:]}

    def _is_same(self, entity: Entity, kind: Kind) -> bool:
        if pair := self._by_root.get((kind, entity.key)):
            return pair.md5 == "equal"
        return self._unchanged_path(entity, kind) is not None

    def _unchanged_path(self, entity: Entity, kind: Kind) -> str | None:
        path, inventory = entity.link and self._site.own_map(entity.link, kind), self._compared.sites.inventory
        other = inventory.revisions.sides[self._revision.other]
        return path if path and other.has(path) and not inventory.differs(path) else None

    def _has_same_root(self, pair: MapPair) -> bool:
        """Whether the edges at the root are unchanged. That holds for most maps, and shows without naming a box."""
        old, new, kind = pair.old, pair.new, pair.graph.kind
        if not old or not new or kind.noun == "class" or old.graph.partial or new.graph.partial:
            return False
        before, after = _beliefs_at_root(old), _beliefs_at_root(new)
        if {old.partner[node]: belief for node, belief in before.items()} != after:
            return False
        # The maps at the other end may settle an edge that this one leaves open.
        is_open = Belief.UNKNOWN in after.values() and BACKWARD[kind.relation] in self._gaps.drawn_in_either
        return not is_open and before.keys().isdisjoint(pair.layout.touched)

    def _shares_its_maps(self, source: Entity) -> bool:
        """Whether another function has the same page and anchor. Their one map then shows only one of them."""
        page = self._site.pages.page(source.link) if source.link and source.link.anchor else None
        return bool(page and source.link and source.link.anchor in page.repeated)

    def is_unchanged(self, source: Entity, relation: str) -> bool:
        if self._shares_its_maps(source):
            return False
        pair = self._by_root.get((FORWARD[relation], source.key))
        return self._is_same(source, FORWARD[relation]) or bool(pair and self._has_same_root(pair))

    def _own_pair(self, entity: Entity, kind: Kind) -> MapPair | None:
        """An entity's map of this kind. An unchanged one is read only here, for reach or for a class's bases."""
        if pair := self._by_root.get((kind, entity.key)):
            return pair
        path = self._unchanged_path(entity, kind)
        try:
            graph = self._site.resolved(self._site.files.graph(path)) if path else None
        except MapdiffError:
            return None
        return one_sided(self._revision, graph) if graph and graph.kind is kind else None

    def _block_of(self, kind: Kind, key: Key | None) -> set[Key | None]:
        """The keys in the root block of an entity's changed map. Unlike ranks, it does not depend on the layout."""
        pair = self._by_root.get((kind, key))
        side = pair and pair.side(self._revision)
        if not side or side.graph.partial:
            return set()
        keys = self._entities.keys_in(side.graph)
        return {keys[node] for node in root_block(side.graph)}

    def _is_misread(self, side: Side) -> bool:
        """Whether the ranks "prove" edges that their ends' own maps deny, as when a cycle turns an edge upward."""
        kind, keys = side.graph.kind, self._entities.keys_in(side.graph)
        opposite = (BACKWARD if kind.outward > 0 else FORWARD)[kind.relation]
        parents, lowest, _ = side.ancestry
        proved = [
            (keys[parent], keys[node])
            for node, parent in enumerate(parents)
            if parent == lowest[node] >= 0 and side.graph.links[node]
        ]
        claims = [(kind, near, far) for near, far in proved if near != keys[0]]
        claims += [(opposite, far, near) for near, far in proved] if opposite in self._gaps.drawn_in_either else ()
        return any((block := self._block(each, root)) and end not in block for each, root, end in claims)

    def _beliefs(self, side: Side) -> dict[int, Belief]:
        beliefs, graph = _beliefs_at_root(side), side.graph
        if graph.edges is not None or graph.kind.noun == "class" or not self._is_misread(side):
            return beliefs
        top = top_rank(graph)
        return {node: belief if node in top else Belief.UNKNOWN for node, belief in beliefs.items()}

    def _at_root(self, pair: MapPair, relation: str) -> DependencyList | None:
        if any(each.graph.partial for each in pair.sides):
            return None
        if not (side := pair.side(self._revision)):
            explained = self._gaps.reason_missing(pair.first) not in (None, "empty")
            return DependencyList((), pair.graph.file, Belief.UNKNOWN if explained else Belief.UNLIKELY)
        graph, listed = side.graph, []
        for node, belief in self._beliefs(side).items():
            roles = graph.roles.get((0, node), ()) if graph.roles else None
            access = next((role for role in roles or () if role in _BASES), "")
            if roles is not None and not ("member" in roles if relation == "uses" else access):
                continue
            # An edge-less map cannot show an edge from the root to itself.
            if pair.md5 != "equal" and (node in side.uncompared or (node == 0 and not side.edges_compared)):
                continue
            size = box_size(graph, node)
            target, spelling = self._box(side, node), (node and graph.labels[node]) or ""
            listed.append(Dependency(target, belief, _arguments(graph, node), spelling, access=access, size=size))
        return DependencyList(listed, graph.file, Belief.UNLIKELY if graph.dialect == "built-in" else Belief.NO)

    def _backward_of(self, kind: Kind, key: Key) -> tuple[dict[Key, Belief], Belief]:
        """What an included-by or caller map says of each edge to its root and of any other, if that map changed."""
        pair = self._by_root.get((kind, key))
        if not (found := pair and self._at_root(pair, kind.relation)):
            return {}, Belief.UNKNOWN
        return {each.target.key: each.belief for each in found.listed}, found.unlisted

    def _checked_backward(self, source: Entity, pair: MapPair, found: DependencyList, kind: Kind) -> DependencyList:
        """Holds each edge against the map at its other end, also those that only the other revision lists."""
        listed = {each.target.key: each for each in found.listed}
        if found.unlisted is not Belief.NO and (other := pair.side(self._revision.other)):
            for target in (self._box(other, node) for node in _beliefs_at_root(other) if other.graph.links[node]):
                listed.setdefault(target.key, Dependency(target, found.unlisted))
        checked = []
        for each in listed.values():
            beliefs, unlisted = self._backward(kind, each.target.key)
            backward = beliefs.get(source.key, Belief.UNKNOWN if source.is_unidentified else unlisted)
            # The same edge in both revisions is no edit, whichever way this map's layout makes it look.
            same = each.belief <= Belief.UNKNOWN and self._is_same(each.target, kind)
            checked.append(each._replace(belief=Belief.UNKNOWN if same else _combined(each.belief, backward)))
        return found._replace(listed=checked)

    def _less_bases(self, source: Entity, side: Side, found: DependencyList) -> DependencyList:
        """Takes a class's bases out of its members, since a collaboration graph draws both alike."""
        bases = self.dependencies(source, "inherits")
        beliefs = {each.target.key: each.belief for each in bases.listed} if bases else {}
        # Doxygen draws the bases first, which tells an undocumented one from an undocumented member.
        unlinked = sum(not each.target.link and each.belief > 0 for each in bases.listed) if bases else 0
        unnamed = [each.target.key for each in found.listed if each.target.is_unidentified and not each.target.link]
        beliefs.update(dict.fromkeys(unnamed[:unlinked], Belief.YES))
        doubled = {self._box(side, far).key for near, far in side.graph.doubled or () if near == 0}
        members = []
        for each in found.listed:
            is_base = beliefs.get(each.target.key, Belief.NO)
            if is_base < Belief.UNKNOWN or each.target.key in doubled:
                members.append(each)
            elif is_base is Belief.UNKNOWN or side.graph.doubled is None:
                members.append(each._replace(belief=Belief.UNLIKELY if is_base else Belief.UNKNOWN))
        return found._replace(listed=members)

    def dependencies(self, source: Entity, relation: str) -> DependencyList | None:
        pair = self._own_pair(source, FORWARD[relation])
        found = self._at_root(pair, relation) if pair else None
        if not pair or not found or self._shares_its_maps(source):
            return None
        side = pair.side(self._revision)
        if relation == "uses" and side and not side.graph.roles:
            return self._less_bases(source, side, found)
        if BACKWARD.get(relation) in self._gaps.drawn_in_either and not (side and side.graph.edges is not None):
            return self._checked_backward(source, pair, found, BACKWARD[relation])
        return found

    def files(self) -> Iterable[Entity]:
        """The subjects of the changed include maps, as reading all others would cost more than comparing does."""
        sides = (pair.side(self._revision) for (kind, _), pair in self._by_root.items() if kind is INCLUDE)
        return [self._box(side, 0) for side in sides if side]

    def includers(self, file: Entity) -> list[Entity] | None:
        """The files that may include this one, by its included-by map."""
        pair = self._own_pair(file, kinds.INCLUDED_BY)
        found = self._at_root(pair, "includes") if pair and pair.side(self._revision) else None
        return [each.target for each in found.listed] if found else None
