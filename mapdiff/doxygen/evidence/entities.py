"""Gives each link its entity, under a key that does not depend on where it was met."""

from mapdiff.age import Age
from mapdiff.doxygen import names
from mapdiff.doxygen.evidence.functions import FunctionKeys
from mapdiff.doxygen.site import Site
from mapdiff.project.evidence import Evidence
from mapdiff.project.model import Entity, Key, Link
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

    def of_page(self, stem: str) -> Entity | None:
        """The file or class that a page or listing is about, going by its name."""
        link = self.site.link_to_page(stem)
        if link.key is None:
            item = self.site.catalog.item(link.stem)
            noun = item and item.noun
        else:
            noun = "file" if link.stem != stem else names.page_noun(link)
        return self.of_link(link, "file" if noun == "file" else "class") if noun in ("file", "class") else None


class Links(Evidence):
    """What an entity's link alone tells."""

    def __init__(self, revision: Age, entities: Entities) -> None:
        self._revision, self._site, self._functions = revision, entities.site, entities.functions

    def path(self, file: Entity) -> str | None:
        return self._site.path(file.link) if file.link and not file.is_external else None

    def page_path(self, entity: Entity) -> str | None:
        link, pages = entity.link, self._site.pages
        return pages.path_of(link) or pages.path_of(link, "_source") if link else None

    def scopes(self, function: Entity) -> list[Key]:
        link = function.link
        pages = map(self._site.page_of, [link, *self._functions.links(self._revision, link)]) if link else ()
        return [Key("file" if names.is_file_name(page.name or "") else "class", page.key or "") for page in pages]
