"""The entries that one revision's pages show. A page is read when it is asked for."""

import functools
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from mapdiff.cpp.suffixes import is_c_like
from mapdiff.declarations.model import Base, Declaration
from mapdiff.doxygen import names
from mapdiff.doxygen.entries.entry import SCOPES, Entry, declarations_of, split_name, without_arguments
from mapdiff.doxygen.entries.members import Member, read_member
from mapdiff.doxygen.entries.subjects import Subject, is_generated, own_declaration, subject_of, title_of
from mapdiff.doxygen.parse.markup import decode, parse_html, words
from mapdiff.doxygen.parse.members import SplitPage, split_page
from mapdiff.doxygen.site import Site
from mapdiff.errors import MapdiffError

_MEMBER_PAGE = re.compile(r"(.+)_g?a[0-9a-f]{32}")
_ROW_NAME = re.compile(rb"ItemRight[^<>]*+>\s*+(?:<a\s[^<>]*+>|<b>)(?:[^<>]*(?:::|\.))?([^<>]*)")
_HREF = re.compile(r'href="([^"]*)"')
_CLASS_PAGE = re.compile(r"(?:class|struct|union|interface)(?!.*_8)")


def owner_of(stem: str) -> str:
    """SEPARATE_MEMBER_PAGES gives each member a page that is named after its owner's."""
    return found[1] if len(stem) > 34 and (found := _MEMBER_PAGE.fullmatch(stem)) else stem


class OpenPage(NamedTuple):
    stem: str
    parts: SplitPage
    subject: Subject
    source: str
    """The path of the file that its entries are in, where it tells one."""


class Shown:
    def __init__(self, site: Site) -> None:
        self.site = site
        self._on_page: dict[str, Sequence[Declaration]] = {}

    @functools.cached_property
    def pages(self) -> dict[str, list[str]]:
        """By name, each page that can have entries: its path, and then those of its members' own pages."""
        paths, found = self.site.pages.paths, defaultdict(list)
        for stem in sorted(paths):
            if not is_generated(stem) and "/search/" not in f"/{paths[stem].removeprefix(self.site.root)}":
                found[owner if (owner := owner_of(stem)) in paths else stem].append(paths[stem])
        return dict(found)

    def contents(self, stem: str) -> list[str]:
        """Gives the markup of a page and of its members' own pages. Raises MapdiffError unless they are whole."""
        return [self.site.pages.whole(path) for path in self.pages.get(stem, ())]

    def open(self, stem: str, parts: SplitPage | None = None) -> OpenPage:
        """Raises MapdiffError if the page cannot be read."""
        parts = parts or split_page(*self.contents(stem))
        subject = subject_of(stem, parts, self.site.catalog)
        source = subject.name if subject.what == "file" else ""
        if subject.what == "class" and parts.source:
            # The index spells a path the same for all pages, where a class's page may give an absolute one.
            link = _HREF.search(parts.source)
            listed = self.site.catalog.files.get(names.doxygen_link(link[1]).stem) if link else None
            source = listed.path if listed else words(parse_html(parts.source))
        return OpenPage(stem, parts, subject, source)

    def _listed_file(self, href: str) -> str:
        link = names.doxygen_link(href)
        item = self.site.catalog.files.get(link.stem)
        return item.path if item else link.name or ""

    def head(self, page: OpenPage) -> Declaration:
        """What the page is about."""
        found, listing = own_declaration(page.subject, page.parts, page.source)
        return found._replace(path=found.path or self._listed_file(listing), page=self.pages[page.stem][0])

    @functools.cached_property
    def hierarchy(self) -> dict[str, list[tuple[str, str]]] | None:
        """By a class's page, the labels of its rows and of their bases. None if that index cannot be read."""
        rows = self.site.pages.index("hierarchy")
        if rows is None and "hierarchy" in self.site.pages.paths:
            return None
        found = defaultdict(list)
        for row in rows or ():
            if rows and row.parent >= 0 and row.href:
                found[names.doxygen_link(row.href).stem].append((row.label, rows[row.parent].label))
        return {stem: sorted(set(each)) for stem, each in found.items()}

    def bases(self, page: OpenPage) -> tuple[Base, ...]:
        """The index also has rows for a template's instances, which its page's title does not name."""
        rows = (self.hierarchy or {}).get(page.stem, ())
        title = title_of(page.parts) if rows else ""
        return tuple(Base(base) for label, base in rows if label in title)

    @functools.cached_property
    def _has_c(self) -> bool:
        files = [item.path for item in self.site.catalog.files.values() if item.noun == "file"]
        return not files or any(map(is_c_like, files))

    def _placed(self, page: OpenPage, key: str, member: Member) -> Entry | None:
        entry, what = member.entry, page.subject.what
        target, _, anchor = member.href.partition("#")
        stem = owner_of(names.doxygen_link(target).stem) if target else page.stem
        if (member.href and not anchor) or entry.type in ("friend class", "friend struct", "file", "directory"):
            return None  # It has a page of its own.
        section = page.parts.members[key].section
        if section == "friends" and entry.type in SCOPES:
            return None
        in_class = what == "class" and section != "related"
        scope = page.subject.name if in_class or what == "namespace" else entry.scope
        if what == "class" and not in_class:
            scope = split_name(page.subject.name)[0]
        if stem != page.stem and what == "class" and _CLASS_PAGE.match(stem):
            return None  # It is inherited.
        path = page.source or self._listed_file(member.listing)
        has_line = member.listing and self._listed_file(member.listing).endswith(path.rpartition("/")[2])
        anchor = anchor or page.parts.members[key].anchor
        return entry._replace(
            scope=scope,
            access=(entry.access or "public") if in_class else "",
            comment=None if stem != page.stem and stem in self.pages else entry.comment,
            is_c=is_c_like(path) if path else self._has_c and entry.type not in ("", "def"),
            path=path,
            line=entry.line if has_line else None,
            page=f"{self.pages.get(stem, self.pages[page.stem])[0]}#{anchor}".removesuffix("#"),
        )

    def entries(self, page: OpenPage, keys: Iterable[str]) -> Iterator[Entry]:
        """Of the members with these keys. A row that links to another page gives an entry without a text."""
        for key in keys if page.subject.what != "page" else ():
            member = read_member(page.parts.members[key])
            if member and (entry := self._placed(page, key, member)):
                yield entry
                scope = f"{entry.scope}::{entry.name}".removeprefix("::")
                for kind, spelled, text in member.fields:
                    name, rest = re.split(r"(?=\W|$)", spelled, maxsplit=1)
                    yield entry._replace(name=name, scope=scope, type=kind, rest=rest, access="public", comment=text)

    @functools.cached_property
    def rows_by_name(self) -> dict[str, list[str]]:
        """For a name, the pages of files, namespaces and groups that have a row for it."""
        found = defaultdict(list)
        for stem, paths in self.pages.items():
            try:
                data = b"" if _CLASS_PAGE.match(stem) else self.site.revision.read(paths[0]).data
            except MapdiffError:
                continue  # It is named if it changed.
            for name in set(_ROW_NAME.findall(data)):
                found[words(parse_html(decode(name))) if b"&" in name else decode(name)].append(stem)
        return found

    def on_page(self, stem: str) -> Sequence[Declaration]:
        """What the page is about, and then its members. Empty if there is no such page, or it cannot be read."""
        if stem not in self._on_page:
            self._on_page[stem] = list(self._declarations(stem))
        return self._on_page[stem]

    def _declarations(self, stem: str) -> Iterator[Declaration]:
        try:
            page = self.open(stem) if stem in self.pages else None
        except MapdiffError:
            return
        if page:
            yield self.head(page)
            for entry in self.entries(page, page.parts.members):
                yield from declarations_of(entry)

    def all(self) -> Iterator[Declaration]:
        """Each entry from the page that has its text. Nothing is kept."""
        return (each for stem in self.pages for each in self._declarations(stem) if each.comment is not None)

    @functools.cached_property
    def _stems(self) -> dict[str, list[str]]:
        """The pages of classes and namespaces by their full names, and those of files by their base names."""
        found = defaultdict(list)
        for stem in self.pages:
            link = names.doxygen_link(f"{stem}.html")
            is_spelled_out = link.name and not link.name.endswith("…")
            item = None if is_spelled_out else self.site.catalog.item(stem)
            name = item.name if item else link.name or ""
            found[without_arguments(name).rpartition("/")[2].lower()].append(stem)
        return found

    def class_names(self) -> Iterator[str]:
        return (item.name for item in self.site.catalog.classes.values() if item.noun == "class")

    def page_of(self, thing: Declaration) -> str | None:
        """The page and anchor that show a declaration from the sources. Failing that, those of an overload."""
        if thing.what == "file":
            stems = self._stems.get(thing.name.rpartition("/")[2].lower(), ())
            heads = (each for stem in stems for each in self.on_page(stem)[:1])
            return next((each.page for each in heads if _is_same_file(each.name, thing.name)), None)
        owners = thing.full_name, thing.scope, thing.scope.rpartition("::")[0], thing.path.rpartition("/")[2]
        stems = [stem for owner in owners if owner for stem in self._stems.get(without_arguments(owner).lower(), ())]
        if not thing.access:
            stems += sorted(self.rows_by_name.get(thing.name, ()))
        name, types = without_arguments(thing.full_name), _parameter_types(thing)
        for stem in stems:
            alike = [each for each in self.on_page(stem) if without_arguments(each.full_name) == name]
            alike = [
                each for each in alike if not (each.is_local and each.path) or _is_same_file(each.path, thing.path)
            ]
            if alike:
                return min(alike, key=lambda each: _parameter_types(each) != types).page
        return None


def _parameter_types(thing: Declaration) -> list[str]:
    return [each.type for each in thing.parameters or ()]


def _is_same_file(shown: str, path: str) -> bool:
    """Doxygen may show a path with fewer folders, or with more."""
    return f"/{path}".endswith(f"/{shown}") or f"/{shown}".endswith(f"/{path}")
