"""One key for each function, though Doxygen can give it two pages and two anchors, or give two functions one anchor.

An anchor is a hash of the signature. A function that a header declares and a source file defines is on both their
pages, with other anchors if a default argument or a parameter's name differs. Static functions in two files can have
one anchor.
"""

import functools
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterator, Sequence

from mapdiff.age import AGES, Age
from mapdiff.cpp.suffixes import is_compiled
from mapdiff.doxygen import names
from mapdiff.doxygen.kinds import CALL, CALLER
from mapdiff.doxygen.names import Link
from mapdiff.doxygen.site import Site, read_if_any
from mapdiff.maps.claims.claim import Key
from mapdiff.report.basics import Noun

_HASH_LENGTH = 32
DrawnLinks = Callable[[Age, Noun], Iterator[Link]]
"""Gives the links in one revision's changed maps of files, or of functions."""


def _signature_hash(link: Link) -> str:
    """The anchor without its prefix, which depends on the kind of page."""
    return link.anchor[-_HASH_LENGTH:]


def member_link(page: Link, anchor: str) -> Link:
    return names.doxygen_link(f"{page.href.partition('#')[0]}#{anchor}")


def _is_file(page: Link) -> bool:
    return names.is_file_name(page.name or "")


def _graphs(site: Site, link: Link) -> tuple[bytes | None, ...]:
    """A function's call and caller maps, which are the very same on each of its pages."""
    paths = (site.own_map(link, kind) for kind in (CALL, CALLER))
    return tuple(read_if_any(site.revision, path) if path else None for path in paths)


class FunctionKeys:
    def __init__(self, sites: Sequence[Site], drawn: DrawnLinks) -> None:
        self._sites, self._drawn = sites, drawn
        self._is_shared = functools.cache(lambda anchor: any(self._has_two(age, anchor) for age in AGES))

    @functools.cached_property
    def _changed(self) -> list[set[tuple[str, str]]]:
        """For each revision, the page and anchor of each function in a changed map."""
        return [{(link.stem, link.anchor) for link in self._drawn(age, "function") if link.anchor} for age in AGES]

    @functools.cached_property
    def _pages(self) -> list[dict[str, set[Link]]]:
        """For each revision and hash, the pages that are known to have it."""
        found: list[dict[str, set[Link]]] = [defaultdict(set), defaultdict(set)]
        for revision, site in zip(AGES, self._sites, strict=True):
            named = {(stem, anchor) for _, stem, anchor in site.map_names if anchor}
            for stem, anchor in named | self._changed[revision]:
                found[revision][anchor[-_HASH_LENGTH:]].add(site.resolve(site.link_to_page(stem), "file"))
        return found

    @functools.cached_property
    def _definitions(self) -> dict[str, str]:
        """For the hash of a declaration, the other hash that its definition has. They have one label and one graph."""
        found, anchors = {}, sorted({anchor for side in self._changed for _, anchor in side})
        for revision, site in zip(AGES, self._sites, strict=True):
            alike: dict[Hashable, tuple[list[Link], list[Link]]] = defaultdict(lambda: ([], []))
            for anchor in anchors:
                pages = self._pages[revision].get(anchor[-_HASH_LENGTH:], ())
                if len(pages) == 1 and _is_file(page := next(iter(pages))):
                    link = member_link(page, anchor)
                    if label := site.known_label(link):
                        alike[label, _graphs(site, link)][is_compiled(page.name)].append(link)
            for declared, defined in alike.values():
                if len(declared) == len(defined) == 1:
                    found[_signature_hash(declared[0])] = _signature_hash(defined[0])
        return found

    @functools.cached_property
    def _declarations(self) -> dict[str, str]:
        return {defined: declared for declared, defined in self._definitions.items()}

    def links(self, revision: Age, link: Link) -> Sequence[Link]:
        """The function on each page that is known to have it."""
        own = _signature_hash(link)
        hashes = [own, *(other for table in (self._definitions, self._declarations) if (other := table.get(own)))]
        prefix, pages = link.anchor[:-_HASH_LENGTH], self._pages[revision]
        found = [member_link(page, prefix + each) for each in hashes for page in sorted(pages.get(each, ()))]
        return [link] if self._is_shared(own) else found or [link]

    def _has_two(self, revision: Age, anchor: str) -> bool:
        """Whether two source files have the anchor, or two headers, for what their maps show to be two functions."""
        files = [page for page in self._pages[revision].get(anchor, ()) if _is_file(page)]
        if len({is_compiled(page.name) for page in files}) == len(files):
            return False
        graphs = {_graphs(self._sites[revision], member_link(page, "a" + anchor)) for page in files}
        return len(graphs) > 1 or graphs == {(None, None)}

    def key(self, site: Site, link: Link) -> Key:
        own = _signature_hash(link)
        if self._is_shared(own):
            return Key("function", own, site.page_of(link).key or "")
        return Key("function", self._definitions.get(own, own))
