"""Finds the author's pictures and diagrams that have other contents under the same name, and so change no page."""

import html
import posixpath
import re
from collections.abc import Collection, Iterator, Sequence
from itertools import islice, product

from mapdiff.age import NEW, OLD
from mapdiff.cpp.suffixes import is_c_like, is_compiled
from mapdiff.declarations.model import Declaration
from mapdiff.diff.includes import file_at
from mapdiff.diff.model import Altered, Edit
from mapdiff.diff.sameness import share
from mapdiff.docs.witness import Witnesses
from mapdiff.doxygen import kinds
from mapdiff.doxygen.entries.shown import Shown
from mapdiff.doxygen.parse.markup import decode
from mapdiff.doxygen.site import SitePair
from mapdiff.grouping import collect
from mapdiff.inputs.revision import DIAGRAM_PREFIXES, PICTURE_SUFFIXES

_DIAGRAM = r"(?s)[@\\](?:(?:dot|msc)\s|startuml\b)(.*?)(?:[@\\]end(?:dot|msc|uml)\b|\Z)"
_DIAGRAM_SUFFIXES = (".dot", ".gv", ".msc", ".puml")


def changed_pictures(sites: SitePair) -> set[str]:
    """Lists the pictures that differ, less Doxygen's graphs, by their paths within the docs folder."""
    old, new = sites.sides
    found = set()
    for path in new.revision.with_suffix(*PICTURE_SUFFIXES) if sites.revisions.are_trees else ():
        stem, name = kinds.stem_of(path).removesuffix("_org"), path.removeprefix(new.root)
        is_graph = kinds.is_doxygen_name(stem) or (kinds.is_class_page(stem) and stem in new.pages.paths)
        if not path.startswith(new.root) or is_graph or sites.is_excluded(path):
            continue
        # Newer Doxygens give an edited diagram another name.
        if _differs(sites, name) if old.revision.has(old.root + name) else is_diagram(name):
            found.add(name)
    return found


def _differs(sites: SitePair, name: str) -> bool:
    old, new = (site.root + name for site in sites.sides)
    if old == new and not sites.revisions.differs(new):
        return False
    before, after = sites.revisions.old.evidence(old).data, sites.revisions.new.evidence(new).data
    if not before or not after:  # Of a file in Git LFS, only the id may be at hand.
        return old == new
    return before.splitlines() != after.splitlines()  # A checkout may give an SVG file other line ends.


def _texts_with(shown: Shown, pictures: Collection[str]) -> Iterator[tuple[str, Declaration]]:
    """Gives each picture, as a text spells it, with each text that shows it. Doxygen's own icons are in none."""
    for stem, paths in shown.pages.items():
        markup = "".join(decode(shown.site.revision.evidence(path).data) for path in paths)
        sources = (html.unescape(each).rpartition("../")[2] for each in re.findall('(?:src|data)="([^"]*)', markup))
        wanted = sorted({f"[{each}]" for each in sources if posixpath.normpath(each) in pictures})
        for thing in shown.on_page(stem) if wanted else ():
            yield from ((each, thing) for each in wanted if each in (thing.comment or ""))


def _kept_texts(shown: Sequence[Shown], pictures: Collection[str]) -> Iterator[tuple[str, Declaration, Declaration]]:
    """Gives each picture with the first text that shows it in both revisions."""
    new = collect(_texts_with(shown[NEW], pictures))
    old = collect(_texts_with(shown[OLD], pictures)) if new else {}  # That reads every page.
    for picture in sorted(old.keys() & new.keys()):
        pairs = product(old[picture], new[picture])
        kept = ((one, other) for one, other in pairs if one.full_name == other.full_name or one.page == other.page)
        yield from ((picture, *pair) for pair in islice(kept, 1))


def with_replaced_pictures(edits: Sequence[Edit], pictures: Collection[str], shown: Sequence[Shown]) -> list[Edit]:
    """Marks each picture in the edit to a text that shows it. A text that has no edit yet gets one."""
    found = list(edits)
    texts = ((at, (edit, *edit.members)) for at, edit in enumerate(edits) if edit.is_about_text)
    positions = {(each.subject.page, each.subject.name): at for at, alike in texts for each in alike}
    for picture, old, new in _kept_texts(shown, pictures):
        if (at := positions.setdefault((new.page, new.name), len(found))) == len(found):
            same = Altered("comment", new.comment or "", new.comment or "")
            # It has no place in the sources, since the comment that names the picture was not edited.
            found.append(Edit("altered", old, new, altered=(same,), place=("", None)))
        _, was, now = found[at].altered[0]
        marked = was.replace(picture, f"{picture} (old picture)"), now.replace(picture, f"{picture} (new picture)")
        found[at] = found[at]._replace(altered=(Altered("comment", *marked),))
    return found


def is_diagram(picture: str) -> bool:
    """Tells whether Doxygen had a picture drawn from the author's description."""
    return posixpath.basename(picture).startswith(DIAGRAM_PREFIXES)


def _descriptions(text: str | None, pattern: str) -> dict[str, int]:
    """Gives each diagram's description without the marks of its comment, and with where it starts."""
    found = (
        (re.sub(r"(?m)^[ \t]*(?:\*|//[/!])", "", each[1]), each.start()) for each in re.finditer(pattern, text or "")
    )
    return {" ".join(words.split()): start for words, start in found}


def _edits_in(path: str, pattern: str, before: str | None, after: str | None) -> Iterator[Edit]:
    """Pairs each description that went with the most like one that came. Any other shows in its page's text."""
    old, new, file = _descriptions(before, pattern), _descriptions(after, pattern), file_at(path)
    gone, come = [each for each in old if each not in new], [each for each in new if each not in old]
    for was in gone[: len(come)]:
        now = max(come, key=lambda each: share(each.split(), was.split()))
        come.remove(now)
        line = (after or "").count("\n", 0, new[now]) + 1
        yield Edit("altered", file, file, altered=(Altered("comment", was, now),), place=(path, line))


def edited_diagrams(witnesses: Witnesses, pictures: Collection[str]) -> Iterator[Edit]:
    """Compares the diagrams' descriptions in the sources, since another Graphviz gives other pictures too."""
    side = witnesses.sides[NEW]
    stems = {posixpath.basename(each).partition("_")[2].partition(".")[0] for each in pictures}
    files = sorted(path for path in side.tree.tree.paths() if path.endswith(_DIAGRAM_SUFFIXES))
    patterns = {path: "(?s)(.+)" for path in files if kinds.stem_of(path) in stems}
    for path in witnesses.edited_files:
        if path in side.files or is_compiled(path) or not is_c_like(path):  # The docs name each header that they show.
            patterns[path] = _DIAGRAM
    for path, pattern in patterns.items():
        yield from _edits_in(path, pattern, *witnesses.texts(path))
