"""Finds the edits that leave a text's words as they were: to where a link leads, and to what a picture shows."""

import posixpath
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import zip_longest
from typing import NamedTuple

from mapdiff.age import AGES, NEW, OLD
from mapdiff.declarations.model import Declaration
from mapdiff.declarations.tokens import WORD
from mapdiff.diff.model import Altered, Edit
from mapdiff.diff.sameness import share
from mapdiff.docs.witness import Witnesses
from mapdiff.doxygen import kinds, names
from mapdiff.doxygen.entries.edits import say_the_same
from mapdiff.doxygen.entries.entry import declarations_of
from mapdiff.doxygen.entries.shown import OpenPage, Shown, owner_of
from mapdiff.doxygen.parse.markup import decode, parse_html, words
from mapdiff.doxygen.site import Site, SitePair
from mapdiff.grouping import collect, grouped
from mapdiff.inputs.revision import PICTURE_SUFFIXES

_LINKS = (
    r"\[(?P<words>[^][]{1,300})](?:\((?P<target>(?:[^()]|\([^()]{0,200}\)){1,500})\)|\[(?P<label>[^][]*)]|(?!:))",
    r'[@\\](?:ref|subpage)\s+(?P<target>[^\s("]+(?:\([^()]*\))?)\s+"(?P<words>[^"]{1,300})"',
    r"(?s)[@\\]link\s+(?P<target>[^\s(]+(?:\([^()]*\))?)\s(?P<words>.{1,300}?)[@\\]endlink",
    r"""(?is)<a\s[^<>]*?href=["']?(?P<target>[^"'\s<>]++)[^<>]*>(?P<words>.{1,300}?)</a>""",
)
"""The ways to write a link that has words of its own. Any other shows its target, and so cannot change unseen."""
_LABEL = r"\[([^][\n]+)]:[ \t]*(\S.*)"
_DRAWN = r"(?:dot|msc|dia)_|form_\d|inline_\w+graph_\d"
"""The names of pictures that Doxygen has a program draw. Another version of that program gives other bytes."""


class Mark(NamedTuple):
    """What differs about some words that both revisions of a text have."""

    old: Declaration
    new: Declaration
    words: str
    notes: Sequence[str] = ()
    """For each revision, what the report puts behind those words."""
    place: tuple[str, int | None] = "", None
    """In the sources. A picture has none, since the comment that names it was not edited."""


def _markup(page: OpenPage) -> dict[str, str]:
    """Gives it by the keys of the members. The page's own has an empty key."""
    return {"": page.parts.own} | {key: each.rows + each.details for key, each in page.parts.members.items()}


def _things(shown: Shown, page: OpenPage, key: str) -> list[Declaration]:
    entries = shown.entries(page, [key])
    return [each for entry in entries for each in declarations_of(entry)] if key else [shown.head(page)]


def _marks(shown: Sequence[Shown], stems: Iterable[str], find: Callable[[str, str], set[str]]) -> Iterator[Mark]:
    """Gives the texts that have the words which `find` picks from their old and their new markup."""
    for stem in sorted(stems):
        if not (old := shown[OLD].try_open(stem)) or not (new := shown[NEW].try_open(stem)):
            continue
        before = _markup(old)
        for key, after in _markup(new).items():
            if key in before and (found := sorted(find(before[key], after))):
                for pair in zip(_things(shown[OLD], old, key), _things(shown[NEW], new, key), strict=False):
                    yield from (Mark(*pair, each) for each in found if all(each in (one.comment or "") for one in pair))


def _with_other_contents(sites: SitePair) -> Iterator[str]:
    """Gives the pictures that differ, less those of graphs, by their paths within the docs folder."""
    old, new = sites.sides
    for path in new.revision.with_suffix(*PICTURE_SUFFIXES):
        stem, before = kinds.stem_of(path).removesuffix("_org"), old.root + path.removeprefix(new.root)
        is_drawn = stem in new.maps or kinds.by_name(stem) or re.match(_DRAWN, stem)
        if is_drawn or not path.startswith(new.root) or not old.revision.has(before) or sites.is_excluded(path):
            continue
        if before != path or sites.revisions.differs(path):
            one, other = old.revision.evidence(before).data, new.revision.evidence(path).data
            # A checkout may give an SVG file other line ends. Of a file in Git LFS, only the id may be at hand.
            if one.splitlines() != other.splitlines() if one and other else before == path:
                yield path.removeprefix(new.root)


def replaced_pictures(sites: SitePair, shown: Sequence[Shown]) -> list[Mark]:
    """Gives each with the first text that shows it. Doxygen's own icons are in no text."""
    if not sites.revisions.are_trees or not (pictures := set(_with_other_contents(sites))):
        return []

    def find(_: str, markup: str) -> set[str]:
        sources = (each.rpartition("../")[2] for each in re.findall(r'(?:src|data)="([^"]*)"', markup))
        return {f"[{each}]" for each in sources if posixpath.normpath(each) in pictures}

    pages = [(stem, path) for stem, paths in shown[NEW].pages.items() for path in paths]
    sites.revisions.will_read((NEW, path) for _, path in pages)
    stems = {stem for stem, path in pages if find("", decode(sites.revisions.new.evidence(path).data))}
    by_picture = collect((each.words, each) for each in _marks(shown, stems, find))
    return [first._replace(notes=("old picture", "new picture")) for first, *_ in by_picture.values()]


class _WrittenLink(NamedTuple):
    words: tuple[str, ...]
    target: str
    start: int
    """Where the target stands in its file's text."""
    around: Sequence[str]
    """The words near it, which tell its text from others that have a link with the same words."""


class _EditedLink(NamedTuple):
    targets: Sequence[str]
    """Empty for a revision that lacks the link."""
    place: tuple[str, int | None]
    around: Sequence[str]


def _written_links(text: str) -> Iterator[_WrittenLink]:
    """Leaves out those that leave the docs, as their address is a part of the text."""
    labels = {found[1].lower(): found for found in re.finditer(_LABEL, text)}
    for link in (each for pattern in _LINKS for each in re.finditer(pattern, text)):
        target, start = link["target"], link.start("target")
        if not target and (label := labels.get((link["label"] or link["words"]).lower())):
            target, start = label[2], label.start()
        if target and "://" not in target:
            around = WORD.findall(text, max(link.start() - 80, 0), link.end() + 80)
            yield _WrittenLink(tuple(WORD.findall(link["words"])), " ".join(target.split()), start, around)


def _edited_links(path: str, old: str, new: str) -> Iterator[tuple[tuple[str, ...], _EditedLink]]:
    """Gives with its words each link that a file gained, lost or pointed elsewhere."""
    for alike in grouped([_written_links(old), _written_links(new)], lambda _, each: each.words):
        groups = grouped(alike, lambda _, each: each.target)
        lone = ([each for group in groups for each in group[age][len(group[age.other]) :]] for age in AGES)
        for before, after in zip_longest(*lone):
            targets = [each.target if each else "" for each in (before, after)]
            line = new.count("\n", 0, after.start) + 1 if after else None
            yield (after or before).words, _EditedLink(targets, (path, line), (after or before).around)


def _leads_somewhere(site: Site, href: str) -> bool:
    link = names.doxygen_link(href)
    path = site.pages.path_of(link)
    return bool(path and link.anchor.encode() in site.revision.evidence(path).data)


def changed_links(sites: SitePair, witnesses: Witnesses) -> Iterator[Mark]:
    """Doxygen adds links and renames their targets by itself, so one counts only if the sources have the edit too."""
    texts = ((path, *witnesses.texts(path)) for path in witnesses.edited_files)
    edited = collect(each for path, old, new in texts if old and new for each in _edited_links(path, old, new))

    def find(old: str, new: str) -> set[str]:
        before, after = (_shown_links(each) if old != new else {} for each in (old, new))
        found = set()
        for text in (text for text in before | after if before.get(text) != after.get(text)):
            is_moved = len(before.get(text, ())) == len(after.get(text, ()))
            fits = any(all(each.targets) or not is_moved for each in edited.get(tuple(WORD.findall(text)), ()))
            # Where the old target was renamed or deleted, the link only follows from that.
            lost = ([_leads_somewhere(site, href) for site in sites.sides] for href in before.get(text, ()))
            if fits and [True, False] not in lost:
                found.add(text)
        return found

    stems = set(map(owner_of, sites.changed_pages)) if edited else ()
    for mark in _marks([side.documented.entries for side in witnesses.sides], stems, find):
        if links := edited[tuple(WORD.findall(mark.words))]:
            own = WORD.findall(mark.new.comment or "")
            links.remove(best := max(links, key=lambda each: share(each.around, own)))  # A copied text gets no line.
            # In a text that was reworded too, a link mostly comes or goes with its sentence.
            if all(best.targets) or say_the_same(mark.old.comment or "", mark.new.comment or ""):
                yield mark._replace(notes=best.targets, place=best.place)


def _shown_links(markup: str) -> dict[str, list[str]]:
    """Gives the targets by the links' words."""
    links = ((words(each), each.get("href", "")) for each in parse_html(markup).iter("a"))
    return collect((text, href) for text, href in links if text and href)


def _with_note(text: str, marked: str, note: str) -> str:
    """Puts it behind the marked words, and behind a part of a word only if they stand nowhere by themselves."""
    found = re.search(rf"(?<!\w){re.escape(marked)}(?!\w)", text) or re.search(re.escape(marked), text)
    return f"{text[: found.end()]} ({note}){text[found.end() :]}" if found and note else text


def with_marks(texts: Sequence[Edit], marks: Iterable[Mark]) -> list[Edit]:
    """Writes each into the edit to its text. A text that has none yet gets one."""
    found = list(texts)
    positions = {(each.subject.page, each.subject.name): at for at, each in enumerate(found) if each.is_about_text}
    for old, new, marked, notes, place in marks:
        if (at := positions.setdefault((new.page, new.name), len(found))) == len(found):
            same = Altered("comment", new.comment or "", new.comment or "")
            found.append(Edit("altered", old, new, altered=(same,), place=place))
        written = (_with_note(found[at].altered[0][1:][age], marked, notes[age]) for age in AGES)
        found[at] = found[at]._replace(altered=(Altered("comment", *written),))
    return found
