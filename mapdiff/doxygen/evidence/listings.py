"""Evidence from the listings of source code. Only they do not depend on what Doxygen understood."""

import functools
from collections import defaultdict
from collections.abc import Collection

from mapdiff.age import Age
from mapdiff.cpp.code import Code, include_lines
from mapdiff.cpp.preprocess import IncludeLine, merged
from mapdiff.cpp.system_headers import is_system_header
from mapdiff.doxygen import names
from mapdiff.doxygen.evidence.entities import Entities
from mapdiff.doxygen.evidence.headers import Headers
from mapdiff.doxygen.evidence.pages import PageEvidence
from mapdiff.doxygen.pair import SitePair
from mapdiff.doxygen.parse.listing import Listing
from mapdiff.project.conditions import ALWAYS
from mapdiff.project.evidence import Evidence
from mapdiff.project.model import Dependencies, Dependency, Details, Entity, Key, external
from mapdiff.project.suffixes import is_c_like


class Listings(Evidence):
    def __init__(
        self,
        revision: Age,
        sites: SitePair,
        entities: Entities,
        headers: Headers,
        pages: PageEvidence,
        stale: Collection[str],
    ) -> None:
        self._sites, self._entities, self._headers, self._pages = sites, entities, headers, pages
        self._revision, self._site, self._stale = revision, entities.site, stale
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

    @functools.cached_property
    def _stems_by_included_name(self) -> dict[str, list[str]]:
        found, pages = defaultdict(list), self._site.pages
        stems = sorted(stem for stem in pages.paths if stem.endswith("_source"))
        self._sites.revisions.will_read((self._revision, pages.paths[stem]) for stem in stems)
        for stem in stems:
            for name in pages.included_names(pages.paths[stem]):
                found[name].append(stem)
        return found

    def may_include(self, header: Entity) -> list[Entity]:
        """The files whose listings have an `#include` of its name, also under an `#if` that Doxygen did not take."""
        stems = self._stems_by_included_name.get((header.name or "").lower(), ())
        return [file for stem in stems if (file := self._entities.of_page(stem))]

    def has_listing(self, file: Entity) -> bool:
        return bool(file.link and self._site.pages.path_of(file.link, "_source"))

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
        path = self._site.pages.path_of(source.link, "_source") or ""
        if not self._site.pages.header(path).partial:
            return Dependencies(self.includes_in(listing.code, source), path)
        listed, on_page = self._written(include_lines(listing.code), source), self._hrefs(source)
        # A part of a listing may lack the #if that a line is under, so the page decides.
        if on_page is not None and any(each.spelling not in on_page for each in listed):
            return None
        return Dependencies(listed, path, partial=True)

    def includes_in(self, code: Code, file: Entity) -> list[Dependency]:
        """Those of a file's whole code, with those that only its page has, since a macro names them."""
        lines = include_lines(code)
        listed = self._written(lines, file)
        known, spellings = {each.target.key for each in listed}, {each.spelling for each in lines}
        others = (
            Dependency(self._headers.entity(label, href), spelling=label)
            for label, href in (self._hrefs(file) or {}).items()
            if label not in spellings
        )
        return listed + [each for each in others if each.target.key not in known]

    def _hrefs(self, file: Entity) -> dict[str, str] | None:
        """The includes on a file's page, each with its link. None if it has no page."""
        page = self._pages.include_list(file.link)
        return {each.label: each.href for each in page.includes} if page else None

    def _target(self, line: IncludeLine, file: Entity, href: str | None) -> Entity:
        if not line.quoted and is_system_header(line.spelling):  # Doxygen links a project's `util/time.h` here.
            return external(line.spelling, "file")
        if line.quoted and (beside := self._headers.beside(file, line.spelling)):
            return beside
        listing = None if href else self._listing(file, only_includes=True)
        found = self._headers.entity(line.spelling, href or (listing.links.get(line.spelling, "") if listing else ""))
        # Doxygen takes `#include <fmt/chrono.h>` in a chrono.h for the file itself.
        return (
            external(line.spelling, "file")
            if found.key == file.key and (not line.quoted or line.spelling != file.name)
            else found
        )

    def _written(self, lines: list[IncludeLine], file: Entity) -> list[Dependency]:
        """One for each file that these lines include."""
        hrefs = self._hrefs(file) or {}
        by_target: dict[Entity, list[IncludeLine]] = defaultdict(list)
        for line in lines:
            by_target[self._target(line, file, hrefs.get(line.spelling))].append(line)
        found = []
        for target, alike in by_target.items():
            line = merged(alike)
            is_drawn = line.ways == ALWAYS or any(each.spelling in hrefs for each in alike)
            found.append(Dependency(target, spelling=line.spelling, line=line.line, ways=line.ways, is_drawn=is_drawn))
        return found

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
