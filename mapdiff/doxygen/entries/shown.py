"""The entries that one revision's pages show. A page is read when it is asked for."""

import functools
import re
from collections.abc import Iterable, Iterator, Sequence

from mapdiff.cpp.endings import may_name
from mapdiff.cpp.suffixes import is_c_like
from mapdiff.declarations.model import Declaration
from mapdiff.doxygen import names
from mapdiff.doxygen.entries.entry import (
    SCOPES,
    Entry,
    declarations_of,
    is_same_overload,
    may_be_same,
    split_name,
    without_arguments,
)
from mapdiff.doxygen.entries.open_page import OpenPage, ShownMember, is_generated, read_member
from mapdiff.doxygen.parse.markup import decode
from mapdiff.doxygen.parse.split import MemberMarkup, SplitPage, split_page
from mapdiff.doxygen.site import Site
from mapdiff.errors import MapdiffError
from mapdiff.grouping import collect

_MEMBER_PAGE = re.compile(r"(.+)_g?a[0-9a-f]{32}")
_ROW_NAME = r"ItemRight[^<>]*+>\s*+(?:<a\s[^<>]*+>|<b>)(?:[^<>]*(?:::|\.))?[^\w<>]?(\w+)"
_CLASS_PAGE = re.compile(r"(?:class|struct|union|interface)(?!.*_8)")


def owner_of(stem: str) -> str:
    """Gives the page that a member's own page, under SEPARATE_MEMBER_PAGES, is named after. Any other owns itself."""
    return found[1] if len(stem) > 34 and (found := _MEMBER_PAGE.fullmatch(stem)) else stem


def keys_for(page: OpenPage, names: Iterable[str]) -> Iterator[str]:
    """Finds the members that may have one of these names, without parsing any."""
    wanted = re.compile(rf"\b(?:{'|'.join(map(_first_word, names))})\b")
    for key, member in page.parts.members.items():
        # Under INLINE_SIMPLE_STRUCTS, a struct's fields are only in its details.
        if wanted.search(member.details if "fieldtype" in member.details else member.rows or member.details):
            yield key


class Shown:
    def __init__(self, site: Site) -> None:
        self.site = site
        self.try_open = functools.lru_cache(maxsize=64)(self._try_open)
        self.unopened: set[str] = set()
        """The pages that `on_page` has found no way to open. After `all`, that is each such page."""

    @functools.cached_property
    def pages(self) -> dict[str, list[str]]:
        """By name, each page that can have entries: its path, and then those of its members' own pages."""
        paths = self.site.pages.paths
        stems = (stem for stem in sorted(paths) if not is_generated(self.site, stem))
        return collect((owner if (owner := owner_of(stem)) in paths else stem, paths[stem]) for stem in stems)

    def contents(self, stem: str) -> list[str]:
        """Gives the markup of a page and of its members' own pages. Raises MapdiffError unless they are whole."""
        item = None if stem in self.pages else self.site.catalog.item(stem)
        if item and item.noun != "namespace" and "_source." not in item.link.href:
            raise MapdiffError("missing, though the index links to it")
        return [self.site.pages.whole(path) for path in self.pages.get(stem, ())]

    def _try_open(self, stem: str) -> OpenPage | None:
        """Opens a page. None if it is missing or cannot be read; the comparison then names it if it changed."""
        try:
            return self.open(stem, split_page(*self.contents(stem))) if stem in self.pages else None
        except MapdiffError:
            return None

    def open(self, stem: str, parts: SplitPage) -> OpenPage:
        return OpenPage(stem, self.pages[stem][0], parts, self.site.catalog)

    @functools.cached_property
    def _has_c(self) -> bool:
        files = [item.path for item in self.site.catalog.files.values() if item.noun == "file"]
        return not files or any(map(is_c_like, files))

    def _placed(self, page: OpenPage, markup: MemberMarkup, member: ShownMember) -> Entry | None:
        """Adds what only the page tells of a member. None if the member belongs to another page's subject."""
        entry, what, owner = member.entry, page.what, page.name
        target, _, anchor = member.href.partition("#")
        stem = owner_of(names.doxygen_link(target).stem) if target else page.stem
        in_class = what == "class" and markup.section != "related"
        has_own_page = (member.href and not anchor) or entry.type in ("file", "directory")
        is_friend_class = entry.type.removeprefix("friend ") in SCOPES and "friend" in markup.section + entry.type
        is_inherited = what == "class" and stem != page.stem and _CLASS_PAGE.match(stem)
        if has_own_page or is_friend_class or is_inherited or (in_class and _is_no_member(entry, page)):
            return None
        scope = owner if in_class or what == "namespace" else split_name(owner)[0] if what == "class" else entry.scope
        path = page.source or entry.path
        return entry._replace(
            scope=scope,
            access=(entry.access or "public") if in_class else "",
            comment=None if stem != page.stem and stem in self.pages else entry.comment,
            is_c=is_c_like(path) if path else self._has_c and entry.type not in ("", "def"),
            path=path,
            line=entry.line if entry.path.endswith(path.rpartition("/")[2]) else None,
            page=f"{self.pages.get(stem, self.pages[page.stem])[0]}#{anchor or markup.anchor}".removesuffix("#"),
        )

    def entries(self, page: OpenPage, keys: Iterable[str]) -> Iterator[Entry]:
        """Reads the members with these keys. A row that links to another page gives an entry without a text."""
        for key in keys if page.what != "page" else ():
            member = read_member(page.parts.members[key], self.site.catalog)
            if member and (entry := self._placed(page, page.parts.members[key], member)):
                yield entry
                scope = f"{entry.scope}::{entry.name}".removeprefix("::")
                for kind, spelled, text in member.fields:
                    name, rest = re.split(r"(?=\W|$)", spelled, maxsplit=1)
                    yield entry._replace(name=name, scope=scope, type=kind, rest=rest, access="public", comment=text)

    @functools.cached_property
    def _stems_by_row(self) -> dict[str, list[str]]:
        paths = ((stem, own[0]) for stem, own in self.pages.items() if not _CLASS_PAGE.match(stem))
        pages = ((stem, decode(self.site.revision.evidence(path).data)) for stem, path in paths)
        return collect((word, stem) for stem, page in pages for word in set(re.findall(_ROW_NAME, page)))

    def pages_with_row(self, name: str) -> Sequence[str]:
        """Gives the pages of files, namespaces and groups that may have a row for something of this name."""
        return self._stems_by_row.get(_first_word(name), ())

    def on_page(self, stem: str, name: str = "") -> list[Declaration]:
        """Gives what the page is about, and then its members: all, or at least those of this name."""
        if not (page := self.try_open(stem)):
            self.unopened.add(stem)
            return []
        entries = self.entries(page, keys_for(page, [name]) if name else page.parts.members)
        return [page.head(), *(each for entry in entries for each in declarations_of(entry))]

    def all(self) -> Iterator[Declaration]:
        """Gives each entry from the page that has its text."""
        return (each for stem in self.pages for each in self.on_page(stem) if each.comment is not None)

    @functools.cached_property
    def _stems(self) -> dict[str, list[str]]:
        """The pages of classes, namespaces and files, by the last part of their names."""
        found: dict[str, list[str]] = {}
        for stem in self.pages:
            link = names.doxygen_link(f"{stem}.html")
            item = None if link.name and not link.name.endswith("…") else self.site.catalog.item(stem)
            found.setdefault(_last_part(item.name if item else link.name or ""), []).append(stem)
        return found

    def entry_for(self, thing: Declaration) -> Declaration | None:
        """Gives the entry that shows a declaration from the sources, or else an overload of it."""
        if thing.what == "file":
            pages = filter(None, map(self.try_open, self._stems.get(_last_part(thing.name), ())))
            return next((each.head() for each in pages if may_name(each.name, thing.name)), None)
        owners = thing.name, thing.scope, thing.scope.rpartition("::")[0], thing.path
        stems = [stem for owner in owners if owner for stem in self._stems.get(_last_part(owner), ())]
        # Where Doxygen cannot read the head of a class, it lists the members as if they were outside.
        is_in_class = bool(thing.access) and _last_part(thing.scope) in self._stems
        if not is_in_class:
            stems += self.pages_with_row(thing.name)
            if thing.access or thing.what == "enumerator":  # It can be shown within the entry of its struct or enum.
                stems += self.pages_with_row(thing.scope.rpartition("::")[2])
            # A friend or a related function is on the page of a class, which its parameters mostly name.
            stems += (stem for word in re.findall(r"\w+", thing.text.lower()) for stem in self._stems.get(word, ()))
        name = without_arguments(thing.name)
        entries = (_named_as(each, name) for stem in dict.fromkeys(stems) for each in self.on_page(stem, name))
        fitting = [each for each in entries if without_arguments(each.name) == name and _may_show(each, thing)]
        fitting = [each for each in fitting if each.access or each.what == "class" or not is_in_class]

        def fit(each: Declaration) -> tuple[bool, ...]:
            has_text = each.comment is not None
            return each.scope == thing.scope, each.name == thing.name, is_same_overload(each, thing), has_text

        return max(fitting, key=fit, default=None)


def _named_as(entry: Declaration, name: str) -> Declaration:
    """Renames a function that a macro heads from `TEST`, as on pages, to `TEST(Log, Opens)`, as in the sources."""
    return entry._replace(name=name) if entry.text.replace(" ", "") == name.replace(" ", "") else entry


def _is_no_member(entry: Entry, page: OpenPage) -> bool:
    """Spots an inherited constructor or a macro's use, which in C++ has no type and another name than its class."""
    is_own = _first_word(entry.name).lower() in ("operator", _last_part(page.name))
    return entry.type in ("", "explicit") and is_c_like(page.source) and not is_own


def _first_word(name: str) -> str:
    """Gives as much of a name such as `operator const char *` as pages and sources agree on."""
    return "".join(re.findall(r"\w+", name)[:1])


def _last_part(name: str) -> str:
    """Gives a name without its scope or folder, in lower case, as a page's name may be."""
    return re.split("::|/", without_arguments(name))[-1].lower()


def _may_show(entry: Declaration, thing: Declaration) -> bool:
    """Tells whether an entry can be of a declaration. A local one, or one of another scope, must be of its file."""
    is_in_file = may_name(entry.path, thing.path)
    if without_arguments(entry.scope) == without_arguments(thing.scope):
        return is_in_file or not (entry.is_local and entry.path)
    is_in_same_class = bool(entry.access) and _last_part(entry.scope) == _last_part(thing.scope)
    return may_be_same(entry.full_name, thing.full_name) and (is_in_file or not entry.path or is_in_same_class)
