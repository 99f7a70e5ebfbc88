"""Evidence from the pages of files, classes and namespaces."""

import functools
import re
from collections.abc import Iterator

from mapdiff.age import Age
from mapdiff.doxygen import kinds, names
from mapdiff.doxygen.evidence.entities import Entities
from mapdiff.doxygen.evidence.functions import member_link
from mapdiff.doxygen.evidence.headers import Headers
from mapdiff.doxygen.kinds import INCLUDE
from mapdiff.doxygen.pair import SitePair
from mapdiff.doxygen.parse.page import IncludeList, Member, Page
from mapdiff.doxygen.site import Site
from mapdiff.project.evidence import Evidence
from mapdiff.project.model import Belief, Dependencies, Dependency, Details, Entity, Key, Link
from mapdiff.project.names import unscoped
from mapdiff.project.suffixes import is_compiled


class PageEvidence(Evidence):
    """What exists, where it is declared, and what each file includes."""

    def __init__(
        self, revision: Age, sites: SitePair, entities: Entities, headers: Headers, stale: dict[str, str]
    ) -> None:
        self._sites, self._entities, self._headers, self._stale = sites, entities, headers, stale
        self._revision, self._site, self._other = revision, entities.site, sites.sides[revision.other]

    def page(self, link: Link | None) -> Page | None:
        return self._site.pages.page(link) if link and link.stem not in self._stale else None

    def include_list(self, link: Link | None) -> IncludeList | None:
        return self._site.pages.include_list(link) if link and link.stem not in self._stale else None

    def _subject(self, stem: str) -> Entity | None:
        """Any page can be named like a class's, as `structure.html` is. A class's also has the name in its title."""
        entity = self._entities.of_page(stem)
        if not entity or entity.noun == "file" or not (page := self.page(entity.link)):
            return entity
        title = page.title.replace("<", " ").split()
        return entity if unscoped(entity.name or "") in map(unscoped, title) or "…" in (entity.name or "") else None

    @functools.cached_property
    def _changed_stems(self) -> list[str]:
        return sorted(self._sites.changed_pages & self._site.pages.paths.keys())

    @functools.cached_property
    def _subjects(self) -> dict[Key, Entity]:
        return {entity.key: entity for stem in self._changed_stems if (entity := self._subject(stem))}

    @functools.cached_property
    def changed_member_pages(self) -> list[tuple[Link, Page]]:
        found = []
        for stem in self._changed_stems:
            link = self._site.link_to_page(stem)
            if link.stem == stem and (link.key is None or names.page_noun(link)) and (page := self.page(link)):
                found.append((link, page))
        return found

    @functools.cached_property
    def _functions(self) -> dict[Key | None, list[tuple[Link, Link]]]:
        """For each function on a changed page: the pages that have a row for it, each with the row's link."""
        found: dict[Key | None, list[tuple[Link, Link]]] = {}
        for own, page in self.changed_member_pages:
            for member in page.members.values():
                if member.is_function:
                    link = member_link(own, member.anchor, member.href)
                    found.setdefault(self._entities.key(link, "function"), []).append((own, link))
        return found

    def knows(self, relation: str) -> bool:
        return relation == "includes" and next(self.files(), None) is not None

    def changed(self) -> Iterator[Entity]:
        yield from self._subjects.values()
        yield from (self._entities.of_link(rows[0][1], "function") for rows in self._functions.values())

    def find(self, entity: Entity) -> Entity | None:
        if rows := self._functions.get(entity.key) if entity.noun == "function" else None:
            return self._entities.of_link(rows[0][1], "function")
        if entity.key in self._subjects:
            return self._subjects[entity.key]
        link = self._entities.same_link(entity)
        if link and link.anchor:
            page = self.page(link)
            return self._entities.of_link(link, entity.noun) if page and link.anchor in page.anchors else None
        return self._entities.of_link(link, entity.noun) if link and self._site.has_page(link) else None

    @functools.cached_property
    def _listed_names(self) -> list[str | None]:
        files = (self._entities.of_page(stem) for stem in self._site.pages.paths if stem.endswith("_source"))
        return [file.name for file in files if file]

    def _would_list(self, file: Entity) -> bool:
        """Whether such files get listings here. Headers have one setting for that, and source files another."""
        return any(is_compiled(name) == is_compiled(file.name) for name in self._listed_names)

    def absence(self, entity: Entity) -> Belief:
        whole, link = self._sites.revisions.whole, entity.link
        if not link or self._sites.revisions.named or (whole and not self._site.pages.paths):
            return Belief.UNKNOWN
        if whole and not self._other.pages.path_of(link) and not self._would_list(entity):
            return Belief.UNKNOWN
        set_aside = link.anchor and self._site.pages.path_of(link) and not self.page(link)
        return Belief.UNKNOWN if set_aside else Belief.NO

    def dependencies(self, source: Entity, relation: str) -> Dependencies | None:
        link = source.link
        if relation != "includes" or not link or not (page := self.include_list(link)):
            return None
        # Under SHOW_INCLUDE_FILES=NO, and in other languages, a page has no list, whatever its graph shows.
        if not page.includes and kinds.stem_of(self._site.own_map(link, INCLUDE) or "-") in page.pictures:
            return None
        path = self._site.pages.path_of(link) or ""
        listed = [
            Dependency(self._headers.entity(each.label, each.href), spelling=each.label) for each in page.includes
        ]
        partial = self._site.pages.header(path).partial
        return Dependencies(listed, path, partial=partial)

    def _file(self, href: str) -> Entity:
        return self._entities.of_link(names.doxygen_link(href), "file")

    def _declaring_file(self, page: Link) -> Entity | None:
        """A file's own page stands for that file, and a class's names one."""
        owner = self._entities.of_page(page.stem)
        if not owner or owner.noun == "file":
            return owner
        found = self.page(page)
        return self._file(found.source) if found and found.source else None

    def _function_details(self, function: Entity, link: Link, page: Page, member: Member) -> Details:
        owner = self._entities.of_page(link.stem)
        rows = [own for own, _ in self._functions.get(function.key, ())]
        homes = self._entities.functions.links(self._revision, link)
        files = [file for each in (link, *rows, *homes) if (file := self._declaring_file(each))]
        # A function is defined in a source file, if one has it.
        files.sort(key=lambda file: not is_compiled(file.name))
        href, line = page.definitions.get(member.anchor, ("", None))
        return Details(
            tuple({file.key: file for file in ([self._file(href)] if href else []) + files}.values()),
            line,
            owner if owner and owner.noun == "class" else None,
            f"{member.type} {member.name}{member.rest}".strip(),
            member.rest if member.name in page.overloaded else "",
        )

    def details(self, entity: Entity) -> Details | None:
        link, page = entity.link, self.page(entity.link)
        if not link or not page or entity.noun not in ("class", "function"):
            return None
        if entity.noun == "class":
            members = frozenset(member.name for member in page.members.values())
            return Details((self._file(page.source),) if page.source else (), members=members)
        member = page.members.get(link.anchor)
        return self._function_details(entity, link, page, member) if member else None

    def files(self) -> Iterator[Entity]:
        subjects = map(self._entities.of_page, self._site.pages.paths)
        return (each for each in subjects if each and each.noun == "file")


class Members(Evidence):
    """A class's attributes and a function's references. They can differ from a graph, so an exact one goes first."""

    def __init__(self, pages: PageEvidence, entities: Entities, other: Site) -> None:
        self._pages, self._entities, self._other = pages, entities, other
        self._defined = functools.cache(self._defined_by_line)

    @functools.cached_property
    def _has_references(self) -> bool:
        """REFERENCES_RELATION is off by default, and a page without references does not show whether it is on."""
        return any(page.calls for _, page in self._pages.changed_member_pages)

    def knows(self, relation: str) -> bool:
        return relation == "calls" and self._has_references

    def is_unchanged(self, source: Entity, relation: str) -> bool:
        """Telling which function a reference means takes the listing that it leads to, which is slow to read."""
        link = source.link if relation == "calls" and self._has_references else None
        if not link or names.counter(link.stem) is not None:
            return False
        pages = [
            page
            for page in (self._pages.page(link), self._other.pages.page(link))
            if page and link.anchor in page.anchors
        ]
        if len(pages) < 2:
            return False
        own, other = (
            [(each.name, re.sub(r"#l\d+$", "", each.href)) for each in page.calls.get(link.anchor, ())]
            for page in pages
        )
        return own == other

    def _defined_by_line(self, stem: str) -> dict[int, str]:
        site = self._entities.site
        listing = site.pages.listing(site.link_to_page(stem + "_source"))
        return {line: href for href, line in listing.definitions if "#" in href} if listing else {}

    def _callee(self, page: Link, href: str) -> Link | None:
        """With SOURCE_BROWSER a reference leads to the line on which the function is defined."""
        link = member_link(page, href.partition("#")[2], href)
        if not (line := re.fullmatch(r"l(\d{1,9})", link.anchor)):
            return link if link.anchor else None
        found = self._defined(link.stem).get(int(line[1]))
        return names.doxygen_link(found) if found else None

    def dependencies(self, source: Entity, relation: str) -> Dependencies | None:
        link, site = source.link, self._entities.site
        if relation not in ("uses", "calls") or not link or not (page := self._pages.page(link)):
            return None
        path = site.pages.path_of(link) or ""
        if site.pages.header(path).partial:  # The lines that are left out may name the same class or function.
            return None
        if relation == "uses":
            hrefs = [href for member in page.members.values() if not member.is_function for href in member.type_hrefs]
            classes = (names.doxygen_link(href) for href in hrefs)
            targets = [self._entities.of_link(each, "class") for each in classes if kinds.is_class_page(each.stem)]
        elif self._has_references:
            callees = [self._callee(link, each.href) for each in page.calls.get(link.anchor, ())]
            if None in callees:
                return None
            targets = [self._entities.of_link(each, "function") for each in callees if each]
        else:
            return None
        return Dependencies([Dependency(each, arguments=None) for each in dict.fromkeys(targets)], path)
