"""The file that an `#include` names."""

import functools
from collections import defaultdict

from mapdiff.doxygen import names
from mapdiff.doxygen.evidence.entities import Entities, unlinked
from mapdiff.doxygen.kinds import INCLUDE
from mapdiff.doxygen.names import Link
from mapdiff.maps.match.compare import ComparedSite
from mapdiff.project.model import Entity


class Headers:
    def __init__(self, revision: int, compared: ComparedSite, entities: Entities) -> None:
        self._revision, self._compared, self._entities = revision, compared, entities

    @functools.cached_property
    def _listings(self) -> dict[str, dict[str, Link]]:
        """The files that have a listing, by base name."""
        site = self._entities.site
        links = [site.link_to_page(stem) for stem in site.pages.paths if stem.endswith("_source")]
        if not links:
            sides = (pair.side(self._revision) for pair in self._compared.pairs if pair.graph.kind is INCLUDE)
            links = [link for side in sides if side for link in side.graph.links if link and "_source." in link.href]
        found: dict[str, dict[str, Link]] = defaultdict(dict)
        for link in (site.resolve(link, "file") for link in links):
            found[(link.name or "").rpartition("/")[2]][link.stem] = link
        return found

    def entity(self, spelling: str, href: str) -> Entity:
        """A page does not link an undocumented file, and a listing may not link what is under an `#if`."""
        if href:
            return self._entities.of_link(names.doxygen_link(href), "file")
        name, site = spelling.rpartition("/")[2], self._entities.site
        candidates = self._listings.get(name, {}).values() if "." in name else ()
        found = [link for link in candidates if names.may_name(spelling, site.path(link) or link.name or "")]
        return self._entities.of_link(found[0], "file") if len(found) == 1 else unlinked(spelling, "file")
