"""The file that an `#include` names."""

import functools
import posixpath
from collections import defaultdict

from mapdiff.age import Age
from mapdiff.doxygen import names
from mapdiff.doxygen.evidence.entities import Entities
from mapdiff.doxygen.evidence.functions import DrawnLinks
from mapdiff.project.endings import may_name
from mapdiff.project.model import Entity, Link, external


class Headers:
    def __init__(self, revision: Age, entities: Entities, drawn: DrawnLinks) -> None:
        self._revision, self._entities, self._drawn = revision, entities, drawn

    @functools.cached_property
    def _listings(self) -> dict[str, dict[str, Link]]:
        """The files that have a listing, by base name."""
        site = self._entities.site
        links = [site.link_to_page(stem) for stem in site.pages.paths if stem.endswith("_source")]
        if not links:
            links = [link for link in self._drawn(self._revision, "file") if "_source." in link.href]
        found: dict[str, dict[str, Link]] = defaultdict(dict)
        for link in (site.resolve(link, "file") for link in links):
            found[(link.name or "").rpartition("/")[2]][link.stem] = link
        return found

    def beside(self, includer: Entity, spelling: str) -> Entity | None:
        """The file that quotes name first. Doxygen links none, or another, where several have its name."""
        site, namesakes = self._entities.site, self._listings.get(posixpath.basename(spelling), {}).values()
        if len(namesakes) < 2 or not includer.link or not (path := site.path(includer.link)):
            return None
        wanted = posixpath.normpath(posixpath.join(posixpath.dirname(path), spelling))
        found = [link for link in namesakes if site.path(link) == wanted]
        return self._entities.of_link(found[0], "file") if len(found) == 1 else None

    def entity(self, spelling: str, href: str) -> Entity:
        """A page does not link an undocumented file, and a listing may not link what is under an `#if`."""
        if href:
            return self._entities.of_link(names.doxygen_link(href), "file")
        name, site = spelling.rpartition("/")[2], self._entities.site
        candidates = self._listings.get(name, {}).values() if "." in name else ()
        found = [link for link in candidates if may_name(spelling, site.path(link) or link.name or "")]
        return self._entities.of_link(found[0], "file") if len(found) == 1 else external(spelling, "file")
