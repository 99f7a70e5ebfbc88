"""Gives each link and each box its entity, under a key that does not depend on where it was met."""

import functools
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence

from mapdiff.age import AGES, OLD, Age
from mapdiff.cpp.suffixes import is_compiled
from mapdiff.doxygen import names
from mapdiff.doxygen.kinds import CALL, CALLER
from mapdiff.doxygen.names import Link
from mapdiff.doxygen.site import Site
from mapdiff.grouping import collect, grouped
from mapdiff.maps.claims.claim import Entity, Key, external
from mapdiff.maps.match.map_pair import Side
from mapdiff.maps.read.graph import Graph
from mapdiff.report.basics import Noun

_UNNAMED = {"file": "an external header", "class": "an undocumented class"}
_HASH = slice(-32, None)
"""A function's anchor is a hash of its signature, after a prefix that depends on the kind of page."""


def _member_link(page: Link, anchor: str) -> Link:
    return names.doxygen_link(f"{page.href.partition('#')[0]}#{anchor}")


def _call_maps(site: Site, link: Link) -> tuple[bytes | None, ...]:
    """A function's call and caller maps, which are the very same on each of its pages."""
    paths = (site.own_map(link, kind) for kind in (CALL, CALLER))
    return tuple(site.revision.evidence(path).data if path else None for path in paths)


class FunctionKeys:
    """One key for each function, though Doxygen can give it two anchors, or give two functions one."""

    def __init__(self, sites: Sequence[Site], drawn_links: Callable[[Age, Noun], Iterator[Link]]) -> None:
        self._sites, self._drawn_links = sites, drawn_links
        self._is_shared = functools.cache(lambda signature: any(self._has_two(age, signature) for age in AGES))

    @functools.cached_property
    def _drawn(self) -> list[dict[tuple[str, str], Link]]:
        """For each revision, the functions in changed maps by their page and anchor."""
        return [{(link.stem, link.anchor): link for link in self._drawn_links(age, "function")} for age in AGES]

    @functools.cached_property
    def _pages(self) -> list[dict[str, list[str]]]:
        """For each revision and hash, the pages that are known to have it."""
        places = ({*self._drawn[age], *(each[1:] for each in self._sites[age].map_names)} for age in AGES)
        return [collect({(anchor[_HASH], stem) for stem, anchor in side}) for side in places]

    def _has_two(self, age: Age, signature: str) -> bool:
        """Whether two source files have the anchor, or two headers, for what their maps show to be two functions."""
        site = self._sites[age]
        pages = (site.resolve(site.link_to_page(stem), "file") for stem in self._pages[age].get(signature, ()))
        files = [page for page in pages if names.is_file_name(page.name or "")]
        if len({is_compiled(page.name) for page in files}) == len(files):
            return False
        maps = {_call_maps(site, _member_link(page, "a" + signature)) for page in files}
        return len(maps) > 1 or maps == {(None, None)}

    def _declared_and_defined(self, age: Age) -> Iterator[tuple[str, str]]:
        """The two hashes that a default argument or a parameter's name gives. They have one label and one graph."""
        site, by_compiled = self._sites[age], (list[Link](), list[Link]())
        for link in filter(site.known_label, self._drawn[age].values()):
            page = site.page_of(link).name or ""
            if len(self._pages[age][link.anchor[_HASH]]) == 1 and names.is_file_name(page):
                by_compiled[is_compiled(page)].append(link)
        for declared, defined in grouped(by_compiled, lambda _, link: (site.known_label(link), _call_maps(site, link))):
            if len(declared) == len(defined) == 1:
                yield declared[0].anchor[_HASH], defined[0].anchor[_HASH]

    @functools.cached_property
    def _definitions(self) -> dict[str, str]:
        return dict(each for age in AGES for each in self._declared_and_defined(age))

    def key(self, site: Site, link: Link) -> Key:
        if self._is_shared(signature := link.anchor[_HASH]):
            return Key("function", signature, site.page_of(link).key or "")
        return Key("function", self._definitions.get(signature, signature))


class Entities:
    """The entities that one revision's links lead to."""

    def __init__(self, site: Site, functions: FunctionKeys) -> None:
        self.site, self._functions = site, functions
        self._keys: dict[Noun, dict[str, Key | None]] = defaultdict(dict)
        """Those that are known, by href, since `keys_in` meets each in many maps."""
        self.of_link = functools.cache(self._of_link)

    def key(self, link: Link, noun: Noun) -> Key | None:
        """The key of what a link leads to, or None for a counter that nothing explains."""
        link = self.site.resolve(link, noun)
        key = Key(noun, link.key) if link.key else None
        if link.anchor and noun == "function":
            key = self._functions.key(self.site, link)
        if link.href:  # A root whose page is not known has only its label.
            self._keys[noun][link.href] = key
        return key

    def keys_in(self, graph: Graph) -> list[Key | None]:
        """For each node its key, or None where it has neither link nor label."""
        noun, known = graph.kind.noun, self._keys[graph.kind.noun]
        return [
            known.get(link.href) or self.key(link, noun) if link else external(label, noun).key if label else None
            for link, label in zip(graph.links, graph.labels, strict=True)
        ]

    def _of_link(self, link: Link, noun: Noun) -> Entity:
        link = self.site.resolve(link, noun)
        if "_source." in link.href and self.site.pages.path_of(link):
            link = link._replace(href=link.href.replace("_source.", "."))
        name = self.site.name(link, noun)
        if name and noun == "directory":
            name = name.rstrip("/").rpartition("/")[2] or name
        page = self.site.page_of(link).name if link.anchor and not name else None
        hint = "" if name else f"a {noun} in {page}" if page else f"the {noun} at {link.href}"
        return Entity(self.key(link, noun) or Key("box", link.href), noun, name, link.external, link, hint)

    def of_own_box(self, graph: Graph, node: int) -> Entity | None:
        """The entity that a box's own link or label names, if it has either."""
        link, label, noun = graph.links[node], graph.labels[node], graph.kind.noun
        if graph.dialect == "plain":
            name = (link and link.name) or label or (link and link.href) or None
            return Entity(Key("box", ""), noun, name, not link, link, "an unnamed area")
        if not link:
            return external(label, noun) if label else None
        entity = self.of_link(link, noun)
        if entity.name:
            return entity
        title = " ".join(graph.nodes[node].title.split())
        hint = f'{entity.hint} ("{title if len(title) <= 50 else title[:49] + "…"}")' if title else entity.hint
        return entity._replace(name=label, hint=hint)

    def same_link(self, entity: Entity) -> Link | None:
        """The link of an entity from the other revision, if it leads to the same one here, as a counter may not."""
        link = names.doxygen_link(entity.link.href) if entity.link and entity.link.href else None
        return link if link and self.key(link, entity.noun) == entity.key else None

    @functools.cached_property
    def _pages(self) -> dict[str | None, Link]:
        """The pages by key, which unlike a page's name outlasts a change of settings."""
        links = (self.site.resolve(self.site.link_to_page(stem), "file") for stem in self.site.pages.paths)
        return {link.key: link for link in links}

    def on_pages(self, entity: Entity) -> Entity | None:
        """An entity of either revision, as the pages of this one have it."""
        own, link = entity.link, self.same_link(entity)
        if own and own.key and not (link and self.site.has_page(link)):
            link = self._pages.get(own.key.partition("#")[0])
        if not (own and own.key and link):
            return None
        if own.anchor:
            link, page = _member_link(link, own.anchor), self.site.pages.page(link)
            if not page or own.anchor not in page.anchors or self.key(link, entity.noun) != entity.key:
                return None
        return self.of_link(link, entity.noun)


def of_box(entities: Sequence[Entities], side: Side, node: int) -> Entity:
    """A box's entity. One that nothing identifies has the key and name of the box that it was matched with."""
    own = entities[side.age].of_own_box(side.graph, node)
    if own and own.name and not own.is_unidentified:
        return own
    other, twin = side.other, side.partner[node]
    matched = entities[other.age].of_own_box(other.graph, twin) if other and twin >= 0 else None
    if own and not own.is_unidentified:
        return own._replace(name=matched and matched.name)
    if matched and not matched.is_unidentified and bool(matched.link) == bool(own and own.link):
        return matched._replace(link=own and own.link)
    newest = other if other and side.age is OLD else side
    place = f"new {twin}" if twin >= 0 and side.age is OLD else f"{'new' if side.age else 'old'} {node}"
    key, noun = Key("box", place, newest.graph.path), side.graph.kind.noun
    if own:
        return own._replace(key=key)
    drawn = side.graph.nodes[node].line
    hint = _UNNAMED.get(noun, f"an unnamed {noun}") if drawn else f"a {noun} that the input does not show"
    return Entity(key, noun, None, is_external=True, hint=hint)
