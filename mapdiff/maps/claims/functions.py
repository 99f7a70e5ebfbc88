"""One key for each function, though Doxygen can give it two pages and two anchors, or give two functions one anchor.

An anchor is a hash of the signature. A function that a header declares and a source file defines is on both their
pages, with other anchors if a default argument or a parameter's name differs. Static functions in two files can have
one anchor.
"""

import functools
import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from mapdiff.age import AGES, NEW, OLD, Age
from mapdiff.cpp.suffixes import is_compiled
from mapdiff.doxygen import names
from mapdiff.doxygen.kinds import CALL, CALLER
from mapdiff.doxygen.names import Link
from mapdiff.doxygen.pair import SitePair
from mapdiff.doxygen.site import Site, read_if_any
from mapdiff.maps.claims.claim import Key
from mapdiff.report.basics import Noun

_HASH_LENGTH = 32
DrawnLinks = Callable[[Age, Noun], Iterator[Link]]
"""Gives the links in one revision's changed maps of files, or of functions."""


def signature_hash(link: Link) -> str:
    """An anchor is this hash, with a prefix that depends on the kind of page."""
    return link.anchor[-_HASH_LENGTH:]


def member_link(page: Link, anchor: str, href: str = "") -> Link:
    """A row's link lacks the page where that is its own, and an undocumented member's row has none."""
    return names.doxygen_link(href if href.partition("#")[0] else f"{page.href.partition('#')[0]}#{anchor}")


def _is_file(page: Link) -> bool:
    return names.is_file_name(page.name or "")


class _Function(NamedTuple):
    """What a declaration and its definition have in common."""

    name: str
    parameters: int | None
    """How many, where a page shows them."""
    graphs: tuple[bytes | None, ...]


def _count_parameters(text: str) -> int:
    inside = text[1 : text.rfind(")")]
    while inside != (shorter := re.sub(r"\([^()]*\)|<[^<>]*>|\{[^{}]*\}", "", inside)):
        inside = shorter
    return 0 if inside.strip() in ("", "void") else inside.count(",") + 1


def _graphs(site: Site, link: Link) -> tuple[bytes | None, ...]:
    """One function has the very same maps on each of its pages."""
    paths = (site.own_map(link, kind) for kind in (CALL, CALLER))
    return tuple(read_if_any(site.revision, path) if path else None for path in paths)


def _describe(site: Site, link: Link) -> _Function | None:
    page = site.pages.page(link)
    member = page.members.get(link.anchor) if page else None
    if member:
        is_local = not member.is_function or "static" in member.type.split()
        return None if is_local else _Function(member.name, _count_parameters(member.rest), _graphs(site, link))
    label = site.known_label(link)
    return _Function(label, None, _graphs(site, link)) if label else None


class FunctionKeys:
    def __init__(self, sites: SitePair, drawn: DrawnLinks) -> None:
        self._pair, self._sites, self._drawn = sites, sites.sides, drawn
        self._shared: dict[str, bool] = {}

    def _page(self, revision: Age, stem: str) -> Link:
        site = self._sites[revision]
        return site.resolve(site.link_to_page(stem), "file")

    def _changed_links(self, revision: Age) -> Iterator[tuple[str, str]]:
        """The page and anchor of each function in a changed map, or on a file's changed page."""
        yield from ((link.stem, link.anchor) for link in self._drawn(revision, "function") if link.anchor)
        for stem in self._pair.changed_pages:
            own = self._page(revision, stem)
            if own.stem == stem and _is_file(own) and (page := self._sites[revision].pages.page(own)):
                links = (member_link(own, each.anchor, each.href) for each in page.members.values())
                yield from ((link.stem, link.anchor) for link in links)

    @functools.cached_property
    def _changed(self) -> list[set[tuple[str, str]]]:
        return [set(self._changed_links(revision)) for revision in AGES]

    @functools.cached_property
    def _pages(self) -> list[dict[str, set[Link]]]:
        """For each revision and hash, the pages that are known to have it."""
        found: list[dict[str, set[Link]]] = [defaultdict(set), defaultdict(set)]
        for revision, site in zip(AGES, self._sites, strict=True):
            named = {(stem, anchor) for _, stem, anchor in site.map_names if anchor}
            for stem, anchor in named | self._changed[revision]:
                found[revision][anchor[-_HASH_LENGTH:]].add(self._page(revision, stem))
        return found

    def _one_sided(self, revision: Age) -> Iterator[tuple[bool, Link]]:
        """The changed functions that are in a header alone or a source file alone, and whether it is the latter."""
        anchors = {anchor for side in self._changed for _, anchor in side}
        for anchor in sorted(anchors):
            pages = self._pages[revision].get(anchor[-_HASH_LENGTH:], ())
            if len(pages) == 1 and _is_file(page := next(iter(pages))):
                yield is_compiled(page.name), member_link(page, anchor)

    @functools.cached_property
    def _definitions(self) -> dict[str, str]:
        """For the hash of a declaration, the other hash that its definition has."""
        found = {}
        for revision, site in zip(AGES, self._sites, strict=True):
            links = list(self._one_sided(revision))
            alike: dict[_Function | None, tuple[list[Link], list[Link]]] = defaultdict(lambda: ([], []))
            if len({in_source for in_source, _ in links}) < 2:
                continue
            for in_source, link in links:
                alike[_describe(site, link)][in_source].append(link)
            for function, (declared, defined) in alike.items():
                if function and len(declared) == len(defined) == 1:
                    found[signature_hash(declared[0])] = signature_hash(defined[0])
        return found

    @functools.cached_property
    def _declarations(self) -> dict[str, str]:
        return {defined: declared for declared, defined in self._definitions.items()}

    def links(self, revision: Age, link: Link) -> Sequence[Link]:
        """The function on each page that is known to have it."""
        own = signature_hash(link)
        hashes = [own, *(other for table in (self._definitions, self._declarations) if (other := table.get(own)))]
        prefix = link.anchor[:-_HASH_LENGTH]
        found = [
            member_link(page, prefix + each) for each in hashes for page in sorted(self._pages[revision].get(each, ()))
        ]
        return [link] if self._is_shared(own) else found or [link]

    def _is_shared(self, anchor: str) -> bool:
        """Whether two source files have the anchor, or two headers, for what their maps show to be two functions."""
        if anchor not in self._shared:
            self._shared[anchor] = (
                self._has_two(OLD, anchor) or self._has_two(NEW, anchor) or self._changes_file(anchor)
            )
        return self._shared[anchor]

    def _changes_file(self, anchor: str) -> bool:
        """Whether a static function has the anchor in one file at first, and in another one afterwards."""
        old, new = (self._pages[revision].get(anchor, set()) for revision in AGES)
        if len(old) != 1 or not new or {page.key for page in old} & {page.key for page in new}:
            return False
        (home,) = old
        page = self._sites[OLD].pages.page(home) if _is_file(home) else None
        member = page.members.get("a" + anchor) if page else None
        return bool(member and "static" in member.type.split())

    def _has_two(self, revision: Age, anchor: str) -> bool:
        files = [page for page in self._pages[revision].get(anchor, ()) if _is_file(page)]
        if len({is_compiled(page.name) for page in files}) == len(files):
            return False
        graphs = {_graphs(self._sites[revision], member_link(page, "a" + anchor)) for page in files}
        return len(graphs) > 1 or graphs == {(None, None)}

    def key(self, site: Site, link: Link) -> Key:
        own = signature_hash(link)
        if self._is_shared(own):
            return Key("function", own, site.page_of(link).key or "")
        return Key("function", self._definitions.get(own, own))
