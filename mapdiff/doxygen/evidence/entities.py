"""Gives each link and each box its entity, under a key that does not depend on where it was met."""

import re
from collections.abc import Iterable

from mapdiff.doxygen import names
from mapdiff.doxygen.evidence.functions import FunctionKeys
from mapdiff.doxygen.names import Link
from mapdiff.doxygen.site import Site
from mapdiff.maps.match.pair import MapPair, Side
from mapdiff.project.model import Entity
from mapdiff.report.basics import Noun

_UNNAMED = {"file": "an external header", "class": "an undocumented class"}


def is_anonymous(entity: Entity) -> bool:
    """Doxygen numbers anonymous unions and the like through the whole project, so any new one renames the others."""
    return entity.noun == "class" and bool(
        re.search(r"__unnamed\d*__|@\d+(?:$|\.)|\[(?:struct|union)\]", entity.name or "")
    )


def unlinked(name: str, noun: Noun) -> Entity:
    """Something from outside the project. A class keeps its key when it gains a page, and a header cannot."""
    return Entity(f"file <{name}>" if noun == "file" else f"{noun} {name.partition('<')[0].strip()}", noun, name, None)


class Entities:
    """Those of one revision."""

    def __init__(self, site: Site, functions: FunctionKeys) -> None:
        self.site, self.functions = site, functions
        self._keys: dict[tuple[str, str], str | None] = {}
        self._entities: dict[tuple[str, str], Entity] = {}

    def key(self, link: Link, noun: Noun) -> str | None:
        """None for a counter that nothing explains."""
        if (noun, link.href) in self._keys:
            return self._keys[noun, link.href]
        key = self._key(self.site.resolve(link, noun), noun)
        if link.href:  # A root whose page is not known has only its label.
            self._keys[noun, link.href] = key
        return key

    def _key(self, link: Link, noun: Noun) -> str | None:
        if not link.anchor or noun != "function":
            return link.key and f"{noun} {link.key}"
        return "function " + self.functions.key(self.site, link)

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
        return Entity(self.key(link, noun) or f"? {link.href}", noun, name, link, hint)

    def of_page(self, stem: str) -> Entity | None:
        """The file or class that a page or listing is about, going by its name."""
        link = self.site.link_to_page(stem)
        if link.key is None:
            item = self.site.catalog.item(link.stem)
            noun = item and item.noun
        else:
            noun = "file" if link.stem != stem else names.page_noun(link)
        return self.of_link(link, "file" if noun == "file" else "class") if noun in ("file", "class") else None

    def keys_in(self, side: Side) -> list[str | None]:
        """For each node its key, or None where it has neither link nor label."""
        graph = side.graph
        noun, known = graph.kind.noun, self._keys.get
        return [
            known((noun, link.href)) or self.key(link, noun) if link else label and unlinked(label, noun).key
            for link, label in zip(graph.links, graph.labels, strict=True)
        ]

    def of_own_box(self, side: Side, node: int) -> Entity | None:
        """None if the box has neither link nor label."""
        graph = side.graph
        link, label, noun = graph.links[node], graph.labels[node], graph.kind.noun
        if graph.dialect == "plain":
            return Entity(
                "?", noun, (link and link.name) or label or (link and link.href) or None, link, "an unnamed area"
            )
        if not link:
            return unlinked(label, noun) if label else None
        entity = self.of_link(link, noun)
        if entity.name:
            return entity
        title = " ".join(graph.nodes[node].title.split())
        hint = f'{entity.hint} ("{title if len(title) <= 50 else title[:49] + "…"}")' if title else entity.hint
        return entity._replace(name=label, hint=hint)


def of_box(entities: Iterable[Entities], pair: MapPair, side: Side, node: int) -> Entity:
    """A box's entity. One that nothing identifies has the key and name of the box that it was matched with."""
    both, other, twin = list(entities), pair.other(side), side.partner[node]
    own = both[side.revision].of_own_box(side, node)
    if own and own.name and not own.is_unidentified:
        return own
    matched = both[other.revision].of_own_box(other, twin) if other and twin >= 0 else None
    if own and not own.is_unidentified:
        return own._replace(name=matched and matched.name)
    if matched and not matched.is_unidentified and bool(matched.link) == bool(own and own.link):
        return matched._replace(link=own and own.link)
    place = f"new {twin}" if twin >= 0 and not side.revision else f"{'new' if side.revision else 'old'} {node}"
    key, noun = f"? {pair.graph.path} {place}", side.graph.kind.noun
    if own:
        return own._replace(key=key)
    drawn = side.graph.nodes[node].line
    hint = _UNNAMED.get(noun, f"an unnamed {noun}") if drawn else f"a {noun} that the input does not show"
    return Entity(key, noun, None, None, hint)
