"""What an entity's own maps say of it. The edges at a root are the only ones that Doxygen never leaves out."""

import functools
from collections.abc import Sequence

from mapdiff.age import Age
from mapdiff.cpp.suffixes import is_compiled
from mapdiff.doxygen.kinds import BACKWARD, CALL, FORWARD, GROUP, HIERARCHY, INCLUDE, Kind
from mapdiff.doxygen.names import Link
from mapdiff.errors import MapdiffError
from mapdiff.maps.claims.claim import RELATIONS, Belief, Dependency, DependencyList, Entity, Key, template_arguments
from mapdiff.maps.claims.entities import Entities, of_box
from mapdiff.maps.match.comparison import ComparedSite
from mapdiff.maps.match.map_pair import MapPair, Side, one_sided
from mapdiff.maps.read.ancestry import root_block, top_rank
from mapdiff.maps.read.graph import Graph

_BASES = ("public", "protected", "private")


def dependency_on(target: Entity, graph: Graph, node: int, belief: Belief = Belief.YES, access: str = "") -> Dependency:
    """Makes the dependency on a box. Only its label tells a template's instance, which has the template's link."""
    label, area = graph.labels[node], None if graph.links[node] else graph.nodes[node]
    size = (area.width, area.height) if area and area.line else None
    arguments = label and template_arguments(label) if target.noun == "class" else ""
    return Dependency(target, belief, arguments, (node and label) or "", access=access, size=size)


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


def _combined(forward: Belief, backward: Belief) -> Belief:
    """What the maps of an edge's two ends say together. A map's proof of absence does not depend on its layout."""
    if Belief.NO in (forward, backward):
        return Belief.NO
    return Belief.YES if Belief.YES in (forward, backward) else forward or backward


class OwnMaps:
    """The maps of one revision by their subjects."""

    def __init__(
        self, age: Age, compared: ComparedSite, pairs: Sequence[MapPair], entities: Sequence[Entities]
    ) -> None:
        self._age, self._sites, self._gaps, self._pairs = age, compared.sites, compared.gaps, pairs
        self._entities, self._site, self._box = entities[age], entities[age].site, functools.partial(of_box, entities)
        self._sides = [side for pair in self._pairs if (side := pair.side(age))]
        self._block, self._backward = functools.cache(self._block_of), functools.cache(self._backward_of)

    @functools.cached_property
    def _by_root(self) -> dict[tuple[Kind, Key | None], MapPair]:
        # A function can have the same graph on two pages. One that both revisions have says the most, so it goes last.
        pairs = sorted(self._pairs, key=lambda pair: (bool(pair.side(self._age)), len(pair.sides)))
        sides = ((pair.side(self._age) or pair.first, pair) for pair in pairs)
        return {(side.graph.kind, self._box(side, 0).key): pair for side, pair in sides if side.graph.rooted}

    @functools.cached_property
    def _links(self) -> dict[Key | None, Link]:
        """Everything that the changed maps link to, by key."""
        links = {(side.graph.kind.noun, link.href): link for side in self._sides for link in side.graph.links if link}
        return {self._entities.key(link, noun): link for (noun, _), link in links.items()}

    def find(self, entity: Entity) -> Entity | None:
        """An entity of either revision, as the maps of this one have it."""
        link = self._links.get(entity.key) or self._entities.same_link(entity)
        known = link and (entity.key in self._links or self._site.has_own_map(link, entity.noun))
        return self._entities.of_link(link, entity.noun) if link and known else None

    @functools.cached_property
    def _lone_in_hierarchy(self) -> set[Key]:
        """The classes that the other hierarchy lacks, though it has all. An unexplained counter may be any of them."""
        sides = (side for pair in self._pairs for side in pair.sides if side.graph.kind is HIERARCHY)
        sides = (side for side in sides if not self._gaps.reason_missing(side))
        lone = [(side, self._box(side, at)) for side in sides for at in side.lone]
        if any(side.age != self._age and each.link and each.is_unidentified for side, each in lone):
            return set()
        return {each.key for side, each in lone if side.age == self._age}

    @functools.cached_property
    def _included(self) -> set[Key | None]:
        graphs = (side.graph for side in self._sides if side.graph.kind is INCLUDE)
        return {key for graph in graphs for key in self._entities.keys_in(graph)[1:]}

    def seems_lone(self, entity: Entity) -> bool:
        """Whether the other revision, whose maps do not show the entity, likely lacks it."""
        if self._sites.revisions.named or not self.find(entity):
            return False
        if entity.noun == "class":  # It gets its first map only with its first member.
            return entity.key in self._lone_in_hierarchy
        kind = {"file": INCLUDE, "function": CALL, "group": GROUP}.get(entity.noun)
        pair = self._by_root.get((kind, entity.key)) if kind else None
        if not pair or len(pair.sides) == 2 or self._gaps.reason_missing(pair.first):
            return False
        # A new header is included by something, or has many includes. One alone is more likely an old header's first.
        is_header = kind is INCLUDE and not is_compiled(entity.name)
        return not is_header or pair.first.ancestry.parent.count(0) != 1 or entity.key in self._included

    def _unchanged_path(self, entity: Entity, kind: Kind) -> str | None:
        path = entity.link and self._site.own_map(entity.link, kind)
        is_shared = path and self._sites.revisions.sides[self._age.other].has(path)
        return path if path and is_shared and not self._sites.inventory.differs(path) else None

    def _is_same(self, entity: Entity, kind: Kind) -> bool:
        pair = self._by_root.get((kind, entity.key))
        return pair.md5 == "equal" if pair else bool(self._unchanged_path(entity, kind))

    def is_unchanged(self, source: Entity, relation: str) -> bool:
        """Whether the edges at the root of its map are. That holds for most maps, and shows without naming a box."""
        if self._is_same(source, FORWARD[relation]):
            return True
        pair = self._by_root.get((FORWARD[relation], source.key))
        if not (pair and pair.old and pair.new) or source.noun == "class" or any(s.graph.partial for s in pair.sides):
            return False
        before, after = map(_beliefs_at_root, pair.sides)
        # The maps at the other end may settle an edge that this one leaves open.
        is_open = Belief.UNKNOWN in after.values() and BACKWARD[relation] in self._gaps.drawn_in_either
        is_alike = {pair.old.partner[node]: belief for node, belief in before.items()} == after
        return is_alike and not is_open and before.keys().isdisjoint(pair.layout.touched)

    def _own_pair(self, entity: Entity, kind: Kind) -> MapPair | None:
        """An entity's map of this kind. An unchanged one is read only here, for reach or for a class's bases."""
        if pair := self._by_root.get((kind, entity.key)):
            return pair
        path = self._unchanged_path(entity, kind)
        site = self._sites.sides[self._age]
        try:
            graph = site.resolved(site.files.graph(path)) if path else None
        except MapdiffError:
            return None
        return one_sided(self._age, graph) if graph and graph.kind is kind else None

    def _block_of(self, kind: Kind, key: Key | None) -> set[Key | None]:
        """The keys in the root block of an entity's changed map. Unlike ranks, it does not depend on the layout."""
        pair = self._by_root.get((kind, key))
        side = pair and pair.side(self._age)
        if not side or side.graph.partial:
            return set()
        keys = self._entities.keys_in(side.graph)
        return {keys[node] for node in root_block(side.graph)}

    def _is_misread(self, side: Side) -> bool:
        """Whether the ranks "prove" edges that their ends' own maps deny, as when a cycle turns an edge upward."""
        graph, links = side.graph, side.graph.links
        if graph.edges is not None or graph.kind.noun == "class":
            return False
        keys, opposite = self._entities.keys_in(graph), (BACKWARD if graph.kind.outward > 0 else FORWARD)
        parents, lowest, _ = side.ancestry
        proved = [(keys[near], keys[at]) for at, near in enumerate(parents) if near == lowest[at] >= 0 and links[at]]
        claims = [(graph.kind, near, far) for near, far in proved if near != keys[0]]
        claims += [(opposite[graph.kind.relation], far, near) for near, far in proved]
        return any((block := self._block(kind, root)) and end not in block for kind, root, end in claims)

    def _at_root(self, pair: MapPair | None, relation: str) -> DependencyList | None:
        if not pair or any(each.graph.partial for each in pair.sides):
            return None
        if not (side := pair.side(self._age)):
            explained = self._gaps.reason_missing(pair.first) not in (None, "empty")
            return DependencyList((), pair.graph.file, Belief.UNKNOWN if explained else Belief.UNLIKELY)
        graph, listed = side.graph, []
        trusted = top_rank(graph) if self._is_misread(side) else range(len(graph.nodes))
        for node, belief in _beliefs_at_root(side).items():
            roles = graph.roles.get((0, node), ()) if graph.roles else ()
            access = next((role for role in roles if role in _BASES), "") if relation == "inherits" else ""
            has_role = not graph.roles or ("member" in roles if relation == "uses" else access)
            # An edge-less map cannot show an edge from the root to itself.
            is_unseen = node in side.uncompared or (node == 0 and not side.edges_compared)
            if has_role and (pair.md5 == "equal" or not is_unseen):
                sure = belief if node in trusted else Belief.UNKNOWN
                listed.append(dependency_on(self._box(side, node), graph, node, sure, access))
        return DependencyList(listed, graph.file, Belief.UNLIKELY if graph.dialect == "built-in" else Belief.NO)

    def _backward_of(self, kind: Kind, key: Key) -> tuple[dict[Key, Belief], Belief]:
        """What an included-by or caller map says of each edge to its root and of any other, if that map changed."""
        found = self._at_root(self._by_root.get((kind, key)), kind.relation)
        if not found:
            return {}, Belief.UNKNOWN
        return {each.target.key: each.belief for each in found.listed}, found.unlisted

    def _checked_backward(self, source: Entity, pair: MapPair, found: DependencyList, kind: Kind) -> list[Dependency]:
        """Holds each edge against the map at its other end, also those that only the other revision lists."""
        listed = {each.target.key: each for each in found.listed}
        if found.unlisted is not Belief.NO and (other := pair.side(self._age.other)):
            for target in (self._box(other, node) for node in _beliefs_at_root(other) if other.graph.links[node]):
                listed.setdefault(target.key, Dependency(target, found.unlisted))
        checked = []
        for each in listed.values():
            beliefs, unlisted = self._backward(kind, each.target.key)
            backward = beliefs.get(source.key, Belief.UNKNOWN if source.is_unidentified else unlisted)
            # The same edge in both revisions is no edit, whichever way this map's layout makes it look.
            same = each.belief <= Belief.UNKNOWN and self._is_same(each.target, kind)
            checked.append(each._replace(belief=Belief.UNKNOWN if same else _combined(each.belief, backward)))
        return checked

    def _less_bases(self, source: Entity, side: Side, listed: Sequence[Dependency]) -> list[Dependency]:
        """Takes a class's bases out of its members, since a collaboration graph draws both alike."""
        bases = found.listed if (found := self.dependencies(source, "inherits")) else ()
        beliefs = {each.target.key: each.belief for each in bases}
        # Doxygen draws the bases first, which tells an undocumented one from an undocumented member.
        unlinked = sum(not each.target.link and each.belief > 0 for each in bases)
        unnamed = [each.target.key for each in listed if each.target.is_unidentified and not each.target.link]
        beliefs.update(dict.fromkeys(unnamed[:unlinked], Belief.YES))
        doubled = {self._box(side, far).key for near, far in side.graph.doubled or () if near == 0}
        members = []
        for each in listed:
            is_base = beliefs.get(each.target.key, Belief.NO)
            if is_base < Belief.UNKNOWN or each.target.key in doubled:
                members.append(each)
            elif is_base is Belief.UNKNOWN or side.graph.doubled is None:
                members.append(each._replace(belief=Belief.UNLIKELY if is_base else Belief.UNKNOWN))
        return members

    def dependencies(self, source: Entity, relation: str) -> DependencyList | None:
        """What an entity includes, derives from, uses or calls. None where its map is missing or only partly known."""
        pair = self._own_pair(source, FORWARD[relation])
        if not pair or not (found := self._at_root(pair, relation)):
            return None
        side = pair.side(self._age)
        if relation == "uses" and side and not side.graph.roles:
            return found._replace(listed=self._less_bases(source, side, found.listed))
        if BACKWARD.get(relation) in self._gaps.drawn_in_either and not (side and side.graph.edges is not None):
            return found._replace(listed=self._checked_backward(source, pair, found, BACKWARD[relation]))
        return found

    def is_false_loop(self, source: Entity, target: Entity) -> bool:
        """Whether it is a call to itself that Doxygen 1.18.0 invents. Statics of two files count as one here."""
        return source.noun == "function" and source.key.name == target.key.name and self._gaps.has_false_loops

    def all_dependencies(self, entity: Entity) -> tuple[tuple[str, Dependency], ...]:
        """All that an entity is known to depend on, each with its relation."""
        found = {}
        for relation in RELATIONS.get(entity.noun, ()):
            for each in known.listed if (known := self.dependencies(entity, relation)) else ():
                if each.belief > Belief.UNKNOWN and not self.is_false_loop(entity, each.target):
                    found[relation, each.target.key, each.arguments] = relation, each
        return tuple(found.values())

    def includers(self, file: Entity) -> list[Entity] | None:
        """The files that may include this one, by its included-by map."""
        pair = self._own_pair(file, BACKWARD["includes"])
        found = self._at_root(pair, "includes") if pair and pair.side(self._age) else None
        return [each.target for each in found.listed] if found else None
