"""Gives each link its entity, under a key that does not depend on where it was met."""

import functools

from mapdiff.age import Age
from mapdiff.doxygen import names
from mapdiff.doxygen.names import Link
from mapdiff.doxygen.site import Site
from mapdiff.maps.claims.functions import FunctionKeys, member_link
from mapdiff.maps.claims.model import Entity, Key
from mapdiff.report.basics import Noun


class Entities:
    """Those of one revision."""

    def __init__(self, site: Site, functions: FunctionKeys) -> None:
        self.site, self.functions = site, functions
        self._keys: dict[tuple[str, str], Key | None] = {}
        self._entities: dict[tuple[str, str], Entity] = {}

    def key(self, link: Link, noun: Noun) -> Key | None:
        """None for a counter that nothing explains."""
        if (noun, link.href) in self._keys:
            return self._keys[noun, link.href]
        key = self._key(self.site.resolve(link, noun), noun)
        if link.href:  # A root whose page is not known has only its label.
            self._keys[noun, link.href] = key
        return key

    def _key(self, link: Link, noun: Noun) -> Key | None:
        if not link.anchor or noun != "function":
            return Key(noun, link.key) if link.key else None
        return self.functions.key(self.site, link)

    def of_link(self, link: Link, noun: Noun) -> Entity:
        place = noun, link.href
        if place not in self._entities or not link.href:
            self._entities[place] = self._linked(self.site.resolve(link, noun), noun)
        return self._entities[place]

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
        """By key, which unlike a page's name outlasts a change of settings."""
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
