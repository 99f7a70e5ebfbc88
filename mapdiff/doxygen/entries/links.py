"""Compares where the links in two versions of a text lead, which its words do not show."""

import functools
import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from mapdiff.age import AGES, NEW, OLD, Age
from mapdiff.declarations.model import Declaration, TextLink
from mapdiff.declarations.spelling import join_scopes
from mapdiff.doxygen import names
from mapdiff.doxygen.entries.entry import PROSE, without_arguments
from mapdiff.doxygen.entries.open_page import OpenPage
from mapdiff.doxygen.entries.shown import Shown, owner_of
from mapdiff.doxygen.entries.text import LEADS_TO
from mapdiff.doxygen.parse.markup import decode, words
from mapdiff.doxygen.parse.split import parse_member, read_row
from mapdiff.grouping import grouped
from mapdiff.inputs.revision import has_page_suffix

_MEMBER_ANCHOR = "[0-9a-f]{32}"
_DOXYGENS_ANCHOR = r"^(?:autotoc_md\d+|md_.*|details)$"
"""Those of the top of a page, and those of headings, which are numbered through all pages."""


class _Target(NamedTuple):
    name: str
    """As a reader would call it. Unlike its address, that survives a move or another Doxygen."""
    is_code: bool


def _paired(old: Declaration, new: Declaration) -> Iterator[Sequence[TextLink | None]]:
    """Pairs the links by their place or, in a reworded text, by their words. None stands for a missing one."""
    is_same = old.comment == new.comment
    for before, after in grouped((old.links, new.links), lambda _, link: link.end if is_same else link.words):
        if len(before) == len(after):
            yield from (pair for pair in zip(before, after, strict=True) if pair[OLD].href != pair[NEW].href)
        elif is_same:  # Otherwise a link mostly comes or goes with its sentence.
            yield from (*((each, None) for each in before), *((None, each) for each in after))


def _is_automatic(link: TextLink, target: _Target) -> bool:
    """Tells whether Doxygen may have made a link by itself, as it does from the name of documented code."""
    shown, name = (without_arguments(each.partition("(")[0]) for each in (link.words, target.name))
    if re.search(f"{_MEMBER_ANCHOR}|_source[.]", name):  # The name of a listing or an unread member is not at hand.
        return " " not in shown
    return target.is_code and re.findall(r"\w+", shown)[-1:] == re.findall(r"\w+", name)[-1:]


def _member_name(page: OpenPage, anchor: str) -> str | None:
    """Gives a function's name with its parameters, and an enumerator's after that of its enum."""
    members = page.parts.members
    if anchor in members and (row := read_row(parse_member(members[anchor]))):
        return row.name + (row.rest if row.rest.startswith("(") and row.type != "#define" else "")
    if re.search(_MEMBER_ANCHOR, anchor):
        for enum in (parse_member(each) for each in members.values() if anchor in each.details):
            if cells := enum.xpath("//td[@class='fieldname'][.//a[@id=$it or @name=$it]]", it=anchor):
                return join_scopes(row.name if (row := read_row(enum)) else "", words(cells[0]))
    return None


def _with_targets(text: str, targets: dict[int, str]) -> str:
    ends = sorted(targets)
    pieces = (f"{text[start:end]}{LEADS_TO}{targets[end]})" for start, end in zip([0, *ends], ends, strict=False))
    return "".join(pieces) + text[max(ends, default=0) :]


class LinkTargets:
    def __init__(self, sides: Sequence[Shown], *, has_all_pages: bool) -> None:
        self._sides, self._has_all_pages = sides, has_all_pages
        self._anchors, self._target = functools.cache(self._read_anchors), functools.cache(self._find_target)

    def _read_anchors(self, age: Age, path: str) -> set[str]:
        """Gives a page's anchors. The empty one stands for the page itself, so a missing page has none."""
        site = self._sides[age].site
        page = decode(site.revision.evidence(site.root + path).data) if has_page_suffix(path) else ""
        return {"", *re.findall(' (?:id|name)="([^"]*)', page)} if page else set()

    def _exists(self, age: Age, address: str) -> bool:
        path, _, anchor = address.partition("#")
        return anchor in self._anchors(age, path)

    def _came_or_went(self, age: Age, address: str) -> bool:
        """Tells whether only this revision may have a target. A patch can lack a page that both have."""
        is_unseen = not self._has_all_pages and has_page_suffix(address.partition("#")[0])
        return (self._exists(age, address) or is_unseen) and not self._exists(age.other, address)

    def _find_target(self, age: Age, address: str) -> _Target:
        link = names.doxygen_link(address)
        is_code = bool(names.page_noun(link) not in (None, "group") or re.search(_MEMBER_ANCHOR, link.anchor))
        if not self._exists(age, address) or not (page := self._sides[age].try_open(owner_of(link.stem))):
            return _Target(address.partition("#l0")[0], is_code)
        if name := _member_name(page, link.anchor):
            return _Target(f"{page.name}::{name}" if page.what in ("class", "namespace") else name, is_code=True)
        name = f"{page.name}#{re.sub(_DOXYGENS_ANCHOR, '', link.anchor)}".removesuffix("#")
        return _Target(name, is_code or page.what not in PROSE)

    def _address(self, age: Age, thing: Declaration, link: TextLink) -> str:
        """Makes a link start at the top of the docs, also where it leads to a place on the same page."""
        page = thing.page.removeprefix(self._sides[age].site.root).partition("#")[0]
        return page + link.href if link.href.startswith("#") else link.href.rpartition("../")[2]

    def texts(self, old: Declaration, new: Declaration) -> tuple[str, str]:
        """Gives both comments, with the target behind each link that the author may have added, removed or changed."""
        shown: list[dict[int, str]] = [{}, {}]
        has_others = [each.href for each in old.links] != [each.href for each in new.links]
        for pair in _paired(old, new) if has_others else ():
            links = {age: link for age in AGES if (link := pair[age])}
            addresses = {age: self._address(age, (old, new)[age], link) for age, link in links.items()}
            first = min(links)
            if self._came_or_went(first, addresses[first]):
                continue  # It only follows from a target that was added, renamed, moved or deleted.
            targets = {age: self._target(age, address) for age, address in addresses.items()}
            is_same = targets.get(OLD) == targets.get(NEW) or addresses.get(OLD) == addresses.get(NEW)
            if not is_same and not all(_is_automatic(links[age], targets[age]) for age in links):
                for age, link in links.items():
                    shown[age][link.end] = targets[age].name
        return _with_targets(old.comment or "", shown[OLD]), _with_targets(new.comment or "", shown[NEW])
