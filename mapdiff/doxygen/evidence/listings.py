"""Evidence from the listings of source code. Only they do not depend on what Doxygen understood."""

import functools
from collections.abc import Callable, Collection

from mapdiff.cpp.code import Code, IncludeLine, include_lines
from mapdiff.cpp.lookup import is_system_header
from mapdiff.doxygen import names
from mapdiff.doxygen.evidence.entities import Entities
from mapdiff.doxygen.evidence.headers import Headers
from mapdiff.doxygen.evidence.pages import PageEvidence
from mapdiff.doxygen.pair import SitePair
from mapdiff.doxygen.parse.listing import Listing
from mapdiff.project.conditions import ALWAYS, Term
from mapdiff.project.evidence import Evidence
from mapdiff.project.model import Dependencies, Dependency, Details, Entity, Key, external
from mapdiff.project.names import is_c_like


def includes_in(
    code: Code, target: Callable[[IncludeLine], Entity], is_obeyed: Callable[[IncludeLine], bool]
) -> list[Dependency]:
    """One for each included file. `is_obeyed` tells whether Doxygen's preprocessor is known to have met a line."""
    found: dict[Key, Dependency] = {}
    for line in include_lines(code):
        entity, conditional = target(line), bool(line.condition) and not is_obeyed(line)
        ways = ((Term(line.condition, True),),) if conditional else ALWAYS
        if entity.key not in found or found[entity.key].conditional > conditional:
            found[entity.key] = Dependency(
                entity, spelling=line.spelling, line=line.line, ways=ways, is_drawn=not conditional
            )
    return list(found.values())


class Listings(Evidence):
    def __init__(
        self, sites: SitePair, entities: Entities, headers: Headers, pages: PageEvidence, stale: Collection[str]
    ) -> None:
        self._sites, self._entities, self._headers, self._pages = sites, entities, headers, pages
        self._site, self._stale = entities.site, stale
        self._definitions: dict[Key, dict[Key | None, int]] = {}

    def _listing(self, file: Entity, *, only_includes: bool = False) -> Listing | None:
        usable = file.link and file.noun == "file" and file.link.stem not in self._stale
        return self._site.pages.listing(file.link, only_includes=only_includes) if file.link and usable else None

    def code(self, file: Entity) -> Code | None:
        listing = self._listing(file)
        return listing.code if listing else None

    @functools.cached_property
    def _changed_files(self) -> list[Entity]:
        stems = sorted(self._sites.changed_pages & self._site.pages.paths.keys())
        return [file for stem in stems if stem.endswith("_source") and (file := self._entities.of_page(stem))]

    def changed_code(self) -> list[Entity]:
        return self._changed_files

    def has_code(self) -> bool:
        return any(stem.endswith("_source") for stem in self._site.pages.paths)

    def is_unchanged(self, source: Entity, relation: str) -> bool:
        stem = source.link.stem if source.link and relation == "includes" else ""
        is_usable = stem not in self._stale and is_c_like(source.name or "")
        return is_usable and self._sites.is_same_page(stem + "_source") and names.counter(stem) is None

    def dependencies(self, source: Entity, relation: str) -> Dependencies | None:
        listing = self._listing(source, only_includes=True) if relation == "includes" else None
        if not listing or not source.link or not is_c_like(source.name or ""):
            return None
        links, page = listing.links, self._pages.include_list(source.link)
        hrefs = {each.label: each.href for each in page.includes} if page else {}

        def target(line: IncludeLine) -> Entity:
            if not line.quoted and is_system_header(line.spelling):  # Doxygen links a project's `util/time.h` here.
                return external(line.spelling, "file")
            return self._headers.entity(line.spelling, links.get(line.spelling) or hrefs.get(line.spelling, ""))

        path = self._site.pages.path_of(source.link, "_source") or ""
        listed = includes_in(listing.code, target, lambda line: line.spelling in hrefs)
        partial = self._site.pages.header(path).partial
        if partial and page and any(each.spelling not in hrefs for each in listed):
            return None  # A part of a listing may lack the #if that a line is under, so the page decides.
        # Only the page has an include that a macro names.
        known = {each for line in include_lines(listing.code) for each in (line.spelling, target(line).key)}
        others = [
            (label, self._headers.entity(label, href))
            for label, href in hrefs.items()
            if not partial and label not in known
        ]
        listed += (Dependency(entity, spelling=label) for label, entity in others if entity.key not in known)
        return Dependencies(listed, path, partial=partial)

    def _line_of(self, entity: Entity, file: Entity) -> int | None:
        """Where the file defines a class or function."""
        if file.key not in self._definitions:
            listing = self._listing(file)
            links = (
                (names.doxygen_link(href), line) for href, line in reversed(listing.definitions if listing else ())
            )
            self._definitions[file.key] = {
                self._entities.key(link, "function" if link.anchor else "class"): line for link, line in links
            }
        return self._definitions[file.key].get(entity.key)

    def details(self, entity: Entity) -> Details | None:
        """What the pages say, with the place of the definition where only a listing has that."""
        found = self._pages.details(entity)
        if not found or found.line:
            return found
        for file in found.files or self._changed_files:
            if line := self._line_of(entity, file):
                return found._replace(files=(file, *(each for each in found.files if each != file)), line=line)
        return found
