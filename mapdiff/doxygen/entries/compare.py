"""The edits that a docs folder's pages show. Only the entries whose markup differs are parsed."""

import posixpath
import re
from collections import defaultdict
from collections.abc import Container, Iterable, Iterator, Mapping, Sequence
from types import MappingProxyType
from typing import NamedTuple

from mapdiff.age import AGES, NEW, OLD, Age
from mapdiff.declarations.model import Declaration
from mapdiff.diff.model import Altered, Edit
from mapdiff.doxygen import names
from mapdiff.doxygen.entries.edits import classes_with_other_fields, edits_between, is_text, prose_edits
from mapdiff.doxygen.entries.entry import (
    LISTS,
    Entry,
    differing_names,
    scope_declaration,
    split_name,
    without_arguments,
)
from mapdiff.doxygen.entries.links import LinkTargets
from mapdiff.doxygen.entries.open_page import OpenPage, title_in
from mapdiff.doxygen.entries.shown import Shown, keys_for, owner_of
from mapdiff.doxygen.entries.text import seen_words
from mapdiff.doxygen.kinds import stem_of
from mapdiff.doxygen.pages import CUT_OFF, LINK_TO_A_LINE, PARTIAL, content_of, differ
from mapdiff.doxygen.parse.markup import decode, parse_html, words
from mapdiff.doxygen.parse.split import HIDDEN, SplitPage, parse_member, read_row, split_page
from mapdiff.doxygen.site import Site, SitePair
from mapdiff.errors import MapdiffError
from mapdiff.grouping import collect, grouped

UPGRADE = "the version of Doxygen"
_FOOTER_LINE = r'(?m)^(?=.{0,400}$).*(?:doxygen\.org|class="footer"|"projectnumber"|<title>).*'
_DETAILS_HEADING = re.compile(r'"_?details"[^<>]*></a>\s*<h2[^<>]*>([^<>]+)')


class PageEdits(NamedTuple):
    edits: Sequence[Edit] = ()
    doubt: str = ""
    """What else may have made the edits: a setting by its name, or `UPGRADE`. The code must then bear them out."""
    unread: Mapping[str, str] = MappingProxyType({})
    """By path, the pages that differ but could not be compared, each with the cause."""
    moved: Sequence[str] = ()
    """The author's pages that have another address, each as `old → new`."""
    in_other_markup: Sequence[Edit] = ()
    """The differences in the words of unread pages. Nothing tells the author's words from the theme's there."""


def _with_other_bases(pair: SitePair) -> set[str]:
    """Finds the pages of the classes that stand elsewhere in the hierarchy. A class's own page only draws its bases."""
    old, new = (each.catalog.bases if "hierarchy" in pair.changed_pages else None for each in pair.sides)
    return set() if old is None or new is None else {stem for stem in old | new if old.get(stem) != new.get(stem)}


class _Comparison:
    def __init__(self, pair: SitePair, sides: Sequence[Shown]) -> None:
        self._pair, self._sides = pair, sides
        self.heads: tuple[list[Declaration], list[Declaration]] = [], []
        self.entries: tuple[list[Entry], list[Entry]] = [], []
        self.unread: dict[str, str] = {}
        self.other_markup: tuple[list[Declaration], list[Declaration]] = [], []
        self.doubt = ""
        self._read_keys: dict[tuple[Age, str], set[str]] = defaultdict(set)
        self._groups: list[list[tuple[Declaration, set[str]]]] = []
        self._set_aside: set[str] = set()
        self._other_bases = _with_other_bases(pair)
        self._links = LinkTargets(sides, has_all_pages=pair.revisions.are_trees)

    def read_pages(self) -> None:
        rewritten = self._pair.changed_pages | self._other_bases
        with_entries = self._sides[OLD].pages.keys() | self._sides[NEW].pages.keys()
        stems = sorted(with_entries.intersection([*rewritten, *map(owner_of, rewritten)]))
        paths = ((age, path) for stem in stems for age in AGES for path in self._sides[age].pages.get(stem, ()))
        self._pair.revisions.will_read(paths)
        for stem in stems:
            try:
                self._compare_page(stem)
            except MapdiffError as error:
                self._set_aside.add(stem)
                self._name_if_changed(stem, str(error), [side.pages.get(stem, []) for side in self._sides])
        # A listing has code that no entry shows, and a part of an index may be a part of an author's page.
        for stem in sorted(rewritten - with_entries):
            if owner_of(stem) == stem and (stem.endswith("source") or not self._pair.revisions.whole):
                self._name_unless_whole(stem)

    def _name_unless_whole(self, stem: str) -> None:
        paths = [list(filter(None, [site.pages.paths.get(stem)])) for site in self._pair.sides]
        try:
            for age in AGES:
                for path in paths[age]:
                    self._pair.sides[age].pages.whole(path)
        except MapdiffError as error:
            self._name_if_changed(stem, str(error), paths)

    def _name_if_changed(self, stem: str, cause: str, paths: Sequence[Sequence[str]]) -> None:
        """Compares all the words of a page that has no entries to go by."""
        old, new = ([_as_prose(self._pair.sides[age], path, cause) for path in paths[age]] for age in AGES)
        if cause == CUT_OFF or old != new or any(each.comment is None for each in old):
            self.unread[(paths[NEW] or paths[OLD])[0]] = cause
        if cause == HIDDEN and not names.page_noun(names.doxygen_link(f"{stem}.html")) and stem not in LISTS:
            self.other_markup[OLD].extend(old)
            self.other_markup[NEW].extend(new)

    def _compare_page(self, stem: str) -> None:
        contents = [side.contents(stem) for side in self._sides]
        old, new = (split_page(*each) if each else None for each in contents)
        if old and new and not self.doubt:
            self.doubt = _other_language(old, new)
        if old and new and _title_markup(old) == _title_markup(new):
            keys = _differing_keys(old, new)
            has_other_head = stem in self._other_bases or old.source != new.source or differ(old.own, new.own)
        else:
            keys, has_other_head = None, True
        if not keys and not has_other_head:
            return
        opened = {age: self._sides[age].open(stem, parts) for age, parts in zip(AGES, (old, new), strict=True) if parts}
        taken = [self._take(age, page, keys) for age, page in opened.items()]
        if keys and classes_with_other_fields(*taken):
            for age, page in opened.items():
                self._take(age, page, None)
        if keys and [page.what for page in opened.values()] == ["group", "group"]:
            self._groups.append([(page.head(), _row_names(page, keys)) for page in opened.values()])
        for age, page in opened.items():
            if has_other_head:
                self.heads[age].append(page.head()._replace(bases=page.bases() if self._other_bases else ()))
            elif page.what == "class":
                self.heads[age].append(scope_declaration("class", page.name)._replace(path=page.source))

    def _take(self, age: Age, page: OpenPage, keys: Container[str] | None) -> list[Entry]:
        """Reads the members with these keys, or all, but none twice."""
        taken = self._read_keys[age, page.stem]
        wanted = [key for key in page.parts.members if key not in taken and (keys is None or key in keys)]
        taken.update(wanted)
        found = list(self._sides[age].entries(page, wanted))
        self.entries[age].extend(found)
        return found

    def edits(self) -> list[Edit]:
        entries = [_merged(side) for side in self.entries]
        files = [[item.path for item in site.catalog.files.values()] for site in self._pair.sides]
        return edits_between(self.heads, entries, self._classes, files, self._links.texts)

    def _classes(self, age: Age) -> list[str]:
        return [item.name for item in self._pair.sides[age].catalog.classes.values() if item.noun == "class"]

    def read_twins(self) -> bool:
        """Adds the other entries for what is in no class, which the pages of its files, namespace and group repeat.

        They tell its file, and that a function which only gained its definition is not new. False if there are none.
        """
        differing = differing_names(*self.entries)
        wanted = {each.name for side in self.entries for each in side if not each.access and each.name in differing}
        old, new = ({each.name for each in side if each.what in ("class", "namespace")} for side in self.heads)
        wanted |= old ^ new
        by_page = collect((stem, name) for name in wanted for side in self._sides for stem in side.pages_with_row(name))
        added = False
        for stem in sorted(by_page.keys() - self._set_aside):
            for age, side in zip(AGES, self._sides, strict=True):
                if page := side.try_open(stem):
                    added |= bool(self._take(age, page, set(keys_for(page, by_page[stem]))))
        return added

    def regroupings(self, edits: Iterable[Edit]) -> Iterator[Edit]:
        """Tells what joined or left a group, unless it is new, deleted or renamed."""
        whole = (each for edit in edits for each in (edit, *edit.members) if not each.is_about_text)
        told = {without_arguments(thing.name) for each in whole for thing in (each.old, each.new) if thing}
        for (old, before), (new, after) in self._groups:
            left, joined = (", ".join(sorted(each - told)) for each in (before - after, after - before))
            if left or joined:
                yield Edit("altered", old, new, altered=(Altered("comment", f"Members: {left}", f"Members: {joined}"),))

    def moved_pages(self) -> Iterator[str]:
        """Finds the titles that went to a page of another name. Under SHORT_NAMES, names shift without an edit."""
        pages = [[each for each in side if each.what == "page" and each.comment] for side in self.heads]
        for old, new in grouped(pages, lambda _, each: each.name):
            if len(old) == len(new) == 1:
                before, after = stem_of(old[0].page), stem_of(new[0].page)
                if before != after and names.counter(before) is None:
                    yield f"{posixpath.basename(old[0].page)} → {posixpath.basename(new[0].page)}"


def _as_prose(site: Site, path: str, cause: str) -> Declaration:
    """Reads any HTML as a title and a text, less the lines with a date or a version. Unreadable, it has no text."""
    if not (data := site.revision.evidence(path).data):
        return Declaration("page", path)
    root = parse_html(re.sub(LINK_TO_A_LINE, '">', content_of(re.sub(_FOOTER_LINE, "", decode(data)))))
    main = next(root.iter("main"), root)
    title = title_in(main) or stem_of(path)
    comment = seen_words([main]).removeprefix(title).strip()
    # A text leaves out prototypes and enumerators. In a part of a page, any element may seem to hold all the rest.
    rest = words(main) if cause == PARTIAL else " ".join(map(words, main.iter("td")))
    return Declaration("page", title, text=title, comment=comment, page=path, written=rest)


def _lists_calls(side: Shown) -> bool:
    """Tells whether the pages were made with REFERENCES_RELATION, which is off by default."""
    pages = (side.site.revision.evidence(path).data for paths in side.pages.values() for path in paths)
    return any(re.search(rb'<p(?: class="reference")?>References ', each) for each in pages)


def _row_names(page: OpenPage, keys: set[str]) -> set[str]:
    rows = (read_row(parse_member(page.parts.members[key])) for key in keys & page.parts.members.keys())
    return {split_name(without_arguments(row.name))[1] for row in rows if row and row.type not in ("", "file")}


def _title_markup(page: SplitPage) -> str:
    return page.header[max(page.header.find("headertitle"), 0) :]


def _differing_keys(old: SplitPage, new: SplitPage) -> set[str]:
    keys = old.members.keys() ^ new.members.keys()
    for key, before in old.members.items():
        after = new.members.get(key, before)
        if after != before and (after[:3] != before[:3] or differ(before.details, after.details)):
            keys.add(key)
    return keys


def _other_language(old: SplitPage, new: SplitPage) -> str:
    headings = {found[1].strip() for page in (old, new) if (found := _DETAILS_HEADING.search(page.own))}
    return "OUTPUT_LANGUAGE" if len(headings) == 2 else ""


def _merged(entries: Sequence[Entry]) -> list[Entry]:
    """Makes one entry of all the rows that link to one place. That place has the text, and the file's page the path."""
    found: dict[tuple[str, str, str], Entry] = {}
    for entry in sorted(entries, key=lambda each: each.comment is None):
        key = entry.page, entry.name, entry.rest if "#" not in entry.page else ""
        first = found.setdefault(key, entry)
        if entry.comment is not None and first is not entry:
            found[*key[:2], f"{len(found)}"] = entry  # Two members can have one anchor.
        elif entry.access and not first.access:  # A group's page does not tell the class.
            found[key] = first._replace(scope=entry.scope, access=entry.access, path=entry.path, line=None)
        elif not first.path:
            found[key] = first._replace(path=entry.path, is_c=entry.is_c)
    return list(found.values())


def _compare_pages(pair: SitePair, shown: Sequence[Shown]) -> PageEdits:
    if not pair.changed_pages:
        return PageEdits()
    found = _Comparison(pair, shown)
    found.read_pages()
    edits = found.edits()
    if edits and found.read_twins():  # Finding them reads many pages that did not change.
        edits = found.edits()
    if any(each.relation == "calls" for each in edits) and not all(map(_lists_calls, shown)):
        edits = [each for each in edits if each.relation != "calls"]
    edits += list(found.regroupings(edits))
    unread_prose = (path for path in found.unread if not names.page_noun(names.doxygen_link(path)))
    if any(not site.revision.has(path) for path in unread_prose for site in pair.sides):
        # A page that seems new or deleted may be that unread one, under another name.
        edits = [
            each._replace(proved=False) if each.subject.what == "page" and not each.altered else each for each in edits
        ]
    in_other_markup = list(prose_edits(*found.other_markup))
    return PageEdits(edits, found.doubt, found.unread, list(found.moved_pages()), in_other_markup)


def compare_folder(pair: SitePair, shown: Sequence[Shown]) -> PageEdits:
    """Subtracts the entries. Declarations come from any XML, which tells more, and text from the pages people read."""
    found = _compare_pages(pair, shown)
    edits, doubt = found.edits, found.doubt
    if pair.xml:
        of_xml = pair.xml.edits()
        if not any(side.pages.paths for side in pair.sides):
            edits = of_xml
        elif not pair.xml.errors:
            edits = [*(each for each in of_xml if not is_text(each)), *filter(is_text, edits)]
    if edits and pair.versions and len(set(pair.versions)) > 1:
        doubt = doubt or UPGRADE
    return found._replace(edits=edits, doubt=doubt)
