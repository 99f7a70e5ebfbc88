"""What an entity's own maps say of it. The edges at a root are the only ones that Doxygen never leaves out."""

import functools
from collections.abc import Iterable, Iterator, Sequence

from mapdiff.age import NEW, Age
from mapdiff.cpp.suffixes import is_compiled
from mapdiff.doxygen import kinds
from mapdiff.doxygen.kinds import BACKWARD, FORWARD, HIERARCHY, INCLUDE, Kind
from mapdiff.doxygen.names import Link
from mapdiff.errors import MapdiffError
from mapdiff.maps.claims.boxes import keys_in, of_box
from mapdiff.maps.claims.entities import Entities
from mapdiff.maps.claims.model import Belief, Dependencies, Dependency, Entity, Key, Twins
from mapdiff.maps.labels import template_arguments
from mapdiff.maps.match.changed_edges import changed_edges, proved_children
from mapdiff.maps.match.compare import ComparedSite
from mapdiff.maps.match.pair import MapPair, Side, one_sided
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
    proved = proved_children(side)
    return {node: Belief.YES if node in proved else Belief.UNKNOWN for node in sorted(root_block(graph)) if node}


def _arguments(graph: Graph, node: int) -> str | None:
    """An instance of a template has the template's link, and only its label tells it apart."""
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
    """Those of one revision. An entity that is passed to `find` or `absence` may be of the other."""

    def __init__(self, revision: Age, compared: ComparedSite, entities: Sequence[Entities]) -> None:
        self._revision, self._compared, self._all_entities = revision, compared, entities
        self._entities, self._site = entities[revision], compared.sites.sides[revision]
        self._pairs = [pair for pair in compared.pairs if pair.graph.dialect != "plain"]
        self._backward: dict[tuple[Kind, Key], tuple[dict[Key, Belief], Belief]] = {}
        self._block = functools.cache(self._block_of)

    def _box(self, pair: MapPair, side: Side, node: int) -> Entity:
        return of_box(self._all_entities, pair, side, node)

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
                found[side.graph.kind, key or self._box(pair, side, 0).key] = pair
        return found

    @functools.cached_property
    def _links(self) -> dict[Key | None, Link]:
        """Everything that the changed maps link to, by key."""
        by_noun: dict[Noun, dict[str, Link]] = {}
        for graph in (side.graph for pair in self._pairs if (side := pair.side(self._revision))):
            by_noun.setdefault(graph.kind.noun, {}).update({link.href: link for link in graph.links if link})
        return {self._entities.key(link, noun): link for noun, links in by_noun.items() for link in links.values()}

    def changed(self) -> Iterator[Entity]:
        for pair in self._pairs:
            side = pair.side(self._revision)
            if side and pair.md5 != "equal":
                sources = (each.edge[0] for each in changed_edges(side, pair.other(side)))
                nodes = {*side.lone, *sources, *[0] * side.graph.rooted}
                yield from (self._box(pair, side, node) for node in sorted(nodes) if side.graph.links[node] or not node)

    def matches(self) -> Iterator[Twins]:
        """The boxes that the matcher took for one, though their links differ."""
        for pair in self._pairs:
            if (old := pair.old) and (new := pair.new):
                roots = [0] if old.graph.rooted and new.graph.rooted else []
                for node in dict.fromkeys([*roots, *pair.layout.touched]):
                    before, after = old.graph.links[node], new.graph.links[old.partner[node]]
                    if before and after and before != after:
                        yield self._box(pair, old, node), self._box(pair, new, old.partner[node])

    def find(self, entity: Entity) -> Entity | None:
        link = self._links.get(entity.key) or self._entities.same_link(entity)
        known = link and (entity.key in self._links or self._site.has_own_map(link, entity.noun))
        return self._entities.of_link(link, entity.noun) if link and known else None

    def _lone_in_hierarchy(self, revision: Age) -> list[Entity]:
        sides = [(pair, side) for pair in self._pairs if (side := pair.side(revision)) and side.graph.kind is HIERARCHY]
        return [
            self._box(pair, side, node)
            for pair, side in sides
            if len(pair.sides) == 2 or not self._compared.gaps.reason_missing(side)
            for node in side.lone
        ]

    @functools.cached_property
    def _missing_from_hierarchy(self) -> set[Key]:
        """The hierarchy has every class, related or not. But a counter that nothing explains may be any of them."""
        if any(each.link and each.is_unidentified for each in self._lone_in_hierarchy(self._revision)):
            return set()
        return {each.key for each in self._lone_in_hierarchy(self._revision.other)}

    def absence(self, entity: Entity) -> Belief:
        """A header also gets its first map when it is first included, and a class when it gains its first member."""
        if self._compared.sites.revisions.named:
            return Belief.UNKNOWN
        if entity.noun == "class":
            return Belief.UNLIKELY if entity.key in self._missing_from_hierarchy else Belief.UNKNOWN
        kind = {"file": INCLUDE, "function": kinds.CALL, "group": kinds.GROUP}.get(entity.noun)
        pair = self._by_root.get((kind, entity.key)) if kind else None
        if not pair or len(pair.sides) == 2 or self._compared.gaps.reason_missing(pair.first):
            return Belief.UNKNOWN
        # A new header is included by something, or has many includes. One alone is more likely an old header's first.
        is_header = kind is INCLUDE and not is_compiled(entity.name)
        if is_header and pair.first.ancestry.parent.count(0) == 1 and entity.key not in self._included_in_other:
            return Belief.UNKNOWN
        return Belief.UNLIKELY

    @functools.cached_property
    def _included_in_other(self) -> set[Key | None]:
        other = self._all_entities[self._revision.other]
        sides = (pair.side(self._revision.other) for pair in self._pairs if pair.graph.kind is INCLUDE)
        return {key for side in sides if side for key in keys_in(other, side)[1:]}

    def _is_same(self, entity: Entity, kind: Kind) -> bool:
        if pair := self._by_root.get((kind, entity.key)):
            return pair.md5 == "equal"
        return bool(entity.link) and self._unchanged_path(entity, kind) is not None

    def _unchanged_path(self, entity: Entity, kind: Kind) -> str | None:
        path, inventory = entity.link and self._site.own_map(entity.link, kind), self._compared.sites.inventory
        other = inventory.revisions.old if self._revision is NEW else inventory.revisions.new
        return path if path and other.has(path) and not inventory.differs(path) else None

    def _has_same_root(self, pair: MapPair) -> bool:
        """Most changed maps differ only further down, which shows without naming any of their boxes."""
        old, new, kind = pair.old, pair.new, pair.graph.kind
        if not old or not new or kind.noun == "class" or old.graph.partial or new.graph.partial:
            return False
        before, after = _beliefs_at_root(old), _beliefs_at_root(new)
        if {old.partner[node]: belief for node, belief in before.items()} != after:
            return False
        # The maps at the other end may settle an edge that this one leaves open.
        is_open = Belief.UNKNOWN in after.values() and self._draws(BACKWARD[kind.relation])
        return not is_open and before.keys().isdisjoint(pair.layout.touched)

    def _draws(self, kind: Kind) -> bool:
        return any(kind in drawn for drawn in self._compared.gaps.drawn)

    def _shares_its_maps(self, source: Entity) -> bool:
        """Two functions with one page and anchor have one map, which shows only one of them."""
        page = self._site.pages.page(source.link) if source.link and source.link.anchor else None
        return bool(page and source.link and source.link.anchor in page.repeated)

    def is_unchanged(self, source: Entity, relation: str) -> bool:
        if self._shares_its_maps(source):
            return False
        pair = self._by_root.get((FORWARD[relation], source.key))
        return self._is_same(source, FORWARD[relation]) or bool(pair and self._has_same_root(pair))

    def _own_pair(self, entity: Entity, kind: Kind) -> MapPair | None:
        """An unchanged map is read only here, which is for reach and for the bases of a class with new members."""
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
        keys = keys_in(self._entities, side)
        return {keys[node] for node in root_block(side.graph)}

    def _is_misread(self, side: Side) -> bool:
        """A cycle can turn an edge upward, and the ranks then "prove" edges that their ends' own maps deny."""
        kind, keys = side.graph.kind, keys_in(self._entities, side)
        opposite = (BACKWARD if kind.outward > 0 else FORWARD)[kind.relation]
        parents, lowest, _ = side.ancestry
        proved = [
            (keys[parent], keys[node])
            for node, parent in enumerate(parents)
            if parent == lowest[node] >= 0 and side.graph.links[node]
        ]
        claims = [(kind, near, far) for near, far in proved if near != keys[0]]
        claims += [(opposite, far, near) for near, far in proved if self._draws(opposite)]
        return any(
            end not in self._block(each, root)
            for each, root, end in claims
            if (each, root) in self._by_root and self._block(each, root)
        )

    def _beliefs(self, side: Side) -> dict[int, Belief]:
        beliefs, graph = _beliefs_at_root(side), side.graph
        if graph.edges is not None or graph.kind.noun == "class" or not self._is_misread(side):
            return beliefs
        top = top_rank(graph)
        return {node: belief if node in top else Belief.UNKNOWN for node, belief in beliefs.items()}

    def _at_root(self, pair: MapPair, relation: str) -> Dependencies | None:
        if any(each.graph.partial for each in pair.sides):
            return None
        if not (side := pair.side(self._revision)):
            explained = self._compared.gaps.reason_missing(pair.first) not in (None, "empty")
            return Dependencies((), pair.graph.file, Belief.UNKNOWN if explained else Belief.UNLIKELY)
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
            target, spelling = self._box(pair, side, node), (node and graph.labels[node]) or ""
            listed.append(Dependency(target, belief, _arguments(graph, node), spelling, access=access, size=size))
        return Dependencies(listed, graph.file, Belief.UNLIKELY if graph.dialect == "built-in" else Belief.NO)

    def _seen_from_target(self, source: Entity, target: Entity, kind: Kind) -> Belief:
        """What the target's included-by or caller map says of the edge, if that map changed."""
        if (kind, target.key) not in self._backward:
            pair = self._by_root.get((kind, target.key))
            found = self._at_root(pair, kind.relation) if pair else None
            beliefs = {each.target.key: each.belief for each in found.listed} if found else {}
            self._backward[kind, target.key] = beliefs, found.unlisted if found else Belief.UNKNOWN
        beliefs, unlisted = self._backward[kind, target.key]
        return beliefs.get(source.key, Belief.UNKNOWN if source.is_unidentified else unlisted)

    def _checked_backward(self, source: Entity, pair: MapPair, found: Dependencies, kind: Kind) -> Dependencies:
        """Also lists the targets that only the other revision has, where the maps at their end speak of them."""
        listed = {each.target.key: each for each in found.listed}
        if other := pair.side(self._revision.other):
            for target in (self._box(pair, other, node) for node in _beliefs_at_root(other) if other.graph.links[node]):
                if found.unlisted is not Belief.NO:
                    listed.setdefault(target.key, Dependency(target, found.unlisted))
        checked = []
        for each in listed.values():
            belief = _combined(each.belief, self._seen_from_target(source, each.target, kind))
            # The same edge in both revisions is no edit, whichever way this map's layout makes it look.
            same = each.belief <= Belief.UNKNOWN and self._is_same(each.target, kind)
            checked.append(each._replace(belief=Belief.UNKNOWN if same else belief))
        return found._replace(listed=checked)

    def _less_bases(self, source: Entity, pair: MapPair, side: Side, found: Dependencies) -> Dependencies:
        """A collaboration graph draws a class's bases just like its members."""
        bases = self.dependencies(source, "inherits")
        beliefs = {each.target.key: each.belief for each in bases.listed} if bases else {}
        # Doxygen draws the bases first, which tells an undocumented one from an undocumented member.
        unlinked = sum(not each.target.link and each.belief > 0 for each in bases.listed) if bases else 0
        unnamed = [each.target.key for each in found.listed if each.target.is_unidentified and not each.target.link]
        beliefs.update(dict.fromkeys(unnamed[:unlinked], Belief.YES))
        doubled = {self._box(pair, side, far).key for near, far in side.graph.doubled or () if near == 0}
        members = []
        for each in found.listed:
            is_base = beliefs.get(each.target.key, Belief.NO)
            if is_base < Belief.UNKNOWN or each.target.key in doubled:
                members.append(each)
            elif is_base is Belief.UNKNOWN or side.graph.doubled is None:
                members.append(each._replace(belief=Belief.UNLIKELY if is_base else Belief.UNKNOWN))
        return found._replace(listed=members)

    def dependencies(self, source: Entity, relation: str) -> Dependencies | None:
        pair = self._own_pair(source, FORWARD[relation])
        found = self._at_root(pair, relation) if pair else None
        if not pair or not found or self._shares_its_maps(source):
            return None
        side = pair.side(self._revision)
        if relation == "uses" and side and not side.graph.roles:
            return self._less_bases(source, pair, side, found)
        if relation in BACKWARD and self._draws(BACKWARD[relation]) and not (side and side.graph.edges is not None):
            return self._checked_backward(source, pair, found, BACKWARD[relation])
        return found

    def files(self) -> Iterable[Entity]:
        """Only those of the changed maps, as reading all others would cost more than the comparison does."""
        pairs = ((pair, pair.side(self._revision)) for (kind, _), pair in self._by_root.items() if kind is INCLUDE)
        return [self._box(pair, side, 0) for pair, side in pairs if side]

    def includers(self, file: Entity) -> list[Entity] | None:
        """Those that the file's included-by map does not rule out."""
        pair = self._own_pair(file, kinds.INCLUDED_BY)
        found = self._at_root(pair, "includes") if pair and pair.side(self._revision) else None
        return [each.target for each in found.listed] if found else None
