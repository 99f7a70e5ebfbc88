"""Gives each link and each box its entity, under a key that does not depend on where it was met."""

import functools
from collections import defaultdict
from collections.abc import Sequence

from mapdiff.age import OLD, Age
from mapdiff.doxygen import names
from mapdiff.doxygen.names import Link
from mapdiff.doxygen.site import Site
from mapdiff.maps.claims.claim import Entity, Key, external
from mapdiff.maps.claims.functions import FunctionKeys, member_link
from mapdiff.maps.match.side import Side
from mapdiff.maps.read.graph import Graph
from mapdiff.report.basics import Noun

_UNNAMED = {"file": "an external header", "class": "an undocumented class"}


class Entities:
    """The entities that one revision's links lead to."""

    def __init__(self, site: Site, functions: FunctionKeys) -> None:
        self.site, self.functions = site, functions
        self._keys: dict[Noun, dict[str, Key | None]] = defaultdict(dict)
        self._entities: dict[tuple[str, str], Entity] = {}

    def key(self, link: Link, noun: Noun) -> Key | None:
        """The key of what a link leads to, or None for a counter that nothing explains."""
        keys = self._keys[noun]
        if link.href in keys:
            return keys[link.href]
        link = self.site.resolve(link, noun)
        if link.anchor and noun == "function":
            key: Key | None = self.functions.key(self.site, link)
        else:
            key = Key(noun, link.key) if link.key else None
        if link.href:  # A root whose page is not known has only its label.
            keys[link.href] = key
        return key

    def keys_in(self, graph: Graph) -> list[Key | None]:
        """For each node its key, or None where it has neither link nor label."""
        noun, known = graph.kind.noun, self._keys[graph.kind.noun]
        return [
            known.get(link.href) or self.key(link, noun) if link else external(label, noun).key if label else None
            for link, label in zip(graph.links, graph.labels, strict=True)
        ]

    def of_link(self, link: Link, noun: Noun) -> Entity:
        place = noun, link.href
        if not (link.href and (entity := self._entities.get(place))):
            entity = self._entities[place] = self._linked(self.site.resolve(link, noun), noun)
        return entity

    def same_link(self, entity: Entity) -> Link | None:
        """The link of an entity from the other revision, if it leads to the same one here, as a counter may not."""
        link = names.doxygen_link(entity.link.href) if entity.link and entity.link.href else None
        return link if link and self.key(link, entity.noun) == entity.key else None

    def _linked(self, link: Link, noun: Noun) -> Entity:
        if "_source." in link.href and self.site.pages.path_of(link):
            link = link._replace(href=link.href.replace("_source.", "."))
        name = self.site.name(link, noun)
        if name and noun == "directory":
            name = name.rstrip("/").rpartition("/")[2] or name
        page = self.site.page_of(link).name if link.anchor and not name else None
        hint = "" if name else f"a {noun} in {page}" if page else f"the {noun} at {link.href}"
        return Entity(self.key(link, noun) or Key("box", link.href), noun, name, link.external, link, hint)

    @functools.cached_property
    def _pages(self) -> dict[str | None, Link]:
        """The pages by key, which unlike a page's name outlasts a change of settings."""
        links = (self.site.resolve(self.site.link_to_page(stem), "file") for stem in self.site.pages.paths)
        return {link.key: link for link in links if link.key}

    def on_pages(self, age: Age, entity: Entity) -> Entity | None:
        """An entity of either revision, as the pages of this one have it."""
        own = entity.link
        if not own or not own.key:
            return None
        page = self._pages.get(own.key.partition("#")[0]) or self.same_link(entity)
        if not own.anchor:
            return self.of_link(page, entity.noun) if page and self.site.has_page(page) else None
        # A function may have gone to another page, or be on two.
        places = [member_link(page, own.anchor)] if page else []
        for link in places + (list(self.functions.links(age, own)) if self.site.pages.paths else []):
            members = self.site.pages.page(link)
            if members and link.anchor in members.anchors and self.key(link, entity.noun) == entity.key:
                return self.of_link(link, entity.noun)
        return None


def _of_own_box(entities: Entities, side: Side, node: int) -> Entity | None:
    """The entity that a box's own link or label names, if it has either."""
    graph = side.graph
    link, label, noun = graph.links[node], graph.labels[node], graph.kind.noun
    if graph.dialect == "plain":
        name = (link and link.name) or label or (link and link.href) or None
        return Entity(Key("box", ""), noun, name, not link, link, "an unnamed area")
    if not link:
        return external(label, noun) if label else None
    entity = entities.of_link(link, noun)
    if entity.name:
        return entity
    title = " ".join(graph.nodes[node].title.split())
    hint = f'{entity.hint} ("{title if len(title) <= 50 else title[:49] + "…"}")' if title else entity.hint
    return entity._replace(name=label, hint=hint)


def of_box(entities: Sequence[Entities], side: Side, node: int) -> Entity:
    """A box's entity. One that nothing identifies has the key and name of the box that it was matched with."""
    own = _of_own_box(entities[side.revision], side, node)
    if own and own.name and not own.is_unidentified:
        return own
    other, twin = side.other, side.partner[node]
    matched = _of_own_box(entities[other.revision], other, twin) if other and twin >= 0 else None
    if own and not own.is_unidentified:
        return own._replace(name=matched and matched.name)
    if matched and not matched.is_unidentified and bool(matched.link) == bool(own and own.link):
        return matched._replace(link=own and own.link)
    newest = other if other and side.revision is OLD else side
    place = f"new {twin}" if twin >= 0 and side.revision is OLD else f"{'new' if side.revision else 'old'} {node}"
    key, noun = Key("box", place, newest.graph.path), side.graph.kind.noun
    if own:
        return own._replace(key=key)
    drawn = side.graph.nodes[node].line
    hint = _UNNAMED.get(noun, f"an unnamed {noun}") if drawn else f"a {noun} that the input does not show"
    return Entity(key, noun, None, is_external=True, hint=hint)
