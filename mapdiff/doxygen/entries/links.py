"""Compares where the links in two versions of a text lead, which its words do not show."""

import functools
import re
from collections.abc import Hashable, Iterator, Sequence

from mapdiff.age import AGES, NEW, OLD, Age
from mapdiff.declarations.model import Declaration
from mapdiff.declarations.tokens import WORD
from mapdiff.doxygen import names
from mapdiff.doxygen.entries.entry import PROSE, without_arguments
from mapdiff.doxygen.entries.shown import Shown, owner_of
from mapdiff.doxygen.entries.text import LEADS_TO
from mapdiff.doxygen.parse.split import parse_member, read_row
from mapdiff.grouping import grouped
from mapdiff.inputs.revision import has_page_suffix

_Link = tuple[int, str]
"""Where its words end in the text, and its address."""
_MEMBER_ANCHOR = "[0-9a-f]{32}"
_PARAMETERS = r"\((?:[^()]|\([^()]*\))*\)(?: ?(?:const|noexcept|override|final|&+|= ?\w+))*$"


def _with_addresses(thing: Declaration, root: str) -> Declaration:
    """Makes each link start at the top of the docs, also where it leads to a place on the same page."""
    page = thing.page.removeprefix(root).partition("#")[0]
    links = ((end, page + href if href.startswith("#") else href.rpartition("../")[2]) for end, href in thing.links)
    return thing._replace(links=tuple(links))


def _last_name(text: str) -> list[str]:
    """Gives the last word, less any parameters or template arguments behind it."""
    return re.findall(r"(?a)\w+", without_arguments(re.sub(_PARAMETERS, "", text)))[-1:]


def _paired(old: Declaration, new: Declaration) -> Iterator[Sequence[_Link | None]]:
    """Pairs the links by their place or, in a reworded text, by their last word. None stands for a missing one."""
    texts = old.comment or "", new.comment or ""

    def key(age: Age, link: _Link) -> Hashable:
        end = link[0]
        return end if texts[OLD] == texts[NEW] else tuple(WORD.findall(texts[age], max(end - 40, 0), end)[-1:])

    for before, after in grouped((old.links, new.links), key):
        if len(before) == len(after):
            yield from zip(before, after, strict=True)
        elif texts[OLD] == texts[NEW]:  # Otherwise a link mostly comes or goes with its sentence.
            yield from (*((each, None) for each in before), *((None, each) for each in after))


def _with_targets(text: str, targets: dict[int, str]) -> str:
    ends = sorted(targets)
    pieces = (f"{text[start:end]}{LEADS_TO}{targets[end]})" for start, end in zip([0, *ends], ends, strict=False))
    return "".join(pieces) + text[max(ends, default=0) :]


class LinkTargets:
    def __init__(self, sides: Sequence[Shown], *, has_all_pages: bool) -> None:
        self._sides, self._has_all_pages = sides, has_all_pages
        self._exists, self._target = functools.cache(self._find), functools.cache(self._describe)

    def _find(self, age: Age, href: str) -> bool:
        (path, _, anchor), site = href.partition("#"), self._sides[age].site
        data = site.revision.evidence(site.root + path).data if has_page_suffix(path) else b""
        return bool(data) and (not anchor or f'="{anchor}"'.encode() in data)

    def _is_kept(self, href: str) -> bool:
        """Tells whether both revisions have a target, or neither. A patch may lack a page that both have."""
        old, new = (self._exists(age, href) for age in AGES)
        return old == new and (new or self._has_all_pages or not has_page_suffix(href.partition("#")[0]))

    def _describe(self, age: Age, href: str) -> tuple[str, bool]:
        """Names a target as a reader would, which survives a move or another Doxygen, and tells if it is code."""
        link = names.doxygen_link(href)
        is_code = bool(names.page_noun(link) not in (None, "group") or re.search(_MEMBER_ANCHOR, link.anchor))
        if not self._exists(age, href) or not (page := self._sides[age].try_open(owner_of(link.stem))):
            return href.partition("#l0")[0], is_code
        member = page.parts.members.get(link.anchor)
        if member and (row := read_row(parse_member(member))):
            name = row.name + (row.rest if row.rest.startswith("(") else "")
            return f"{page.subject.name}::{name}" if page.subject.what == "class" else name, True
        anchor = re.sub(r"^autotoc_md\d+$|^details$", "", link.anchor)  # Doxygen numbers the headings of all pages.
        return f"{page.subject.name}#{anchor}".removesuffix("#"), is_code or page.subject.what not in PROSE

    def _is_automatic(self, age: Age, thing: Declaration, link: _Link) -> bool:
        """Tells whether Doxygen may have made the link by itself, as it does from the name of documented code."""
        end, href = link
        name, is_code = self._target(age, href)
        if re.search(_MEMBER_ANCHOR, name) or "_source." in name:  # The name of an enumerator or file is not at hand.
            return True
        words = (thing.comment or "")[max(end - 200, 0) : end]
        return is_code and _last_name(words) == _last_name(name)

    def _is_edit(self, things: Sequence[Declaration], links: Sequence[_Link | None]) -> bool:
        old, new = links
        if old and new and (old[1] == new[1] or self._target(OLD, old[1]) == self._target(NEW, new[1])):
            return False
        if old and not (self._exists(NEW, old[1]) or self._is_kept(old[1])):
            return False  # It only follows from a target that was renamed, moved or deleted.
        if new and not old and self._target(NEW, new[1])[1] and not self._is_kept(new[1]):
            return False  # Code that is documented for the first time also gets links from its aliases.
        return not all(self._is_automatic(age, things[age], link) for age in AGES if (link := links[age]))

    def texts(self, old: Declaration, new: Declaration) -> tuple[str, str]:
        """Gives both comments, with the target behind each link that the author added, removed or changed."""
        things = [_with_addresses(each, side.site.root) for each, side in zip((old, new), self._sides, strict=True)]
        edited = [links for links in _paired(*things) if self._is_edit(things, links)]
        sides = [[link for links in edited if (link := links[age])] for age in AGES]
        targets = [{end: self._target(age, href)[0] for end, href in sides[age]} for age in AGES]
        return _with_targets(old.comment or "", targets[OLD]), _with_targets(new.comment or "", targets[NEW])
