"""Finds the author's pictures and diagrams that have other contents under the same name, and so change no page."""

import html
import posixpath
import re
from collections.abc import Collection, Iterator, Sequence

from mapdiff.age import NEW, OLD
from mapdiff.declarations.model import Declaration
from mapdiff.diff.includes import file_at
from mapdiff.diff.model import Altered, Edit
from mapdiff.docs.witness import Witnesses
from mapdiff.doxygen import kinds
from mapdiff.doxygen.entries.shown import Shown
from mapdiff.doxygen.parse.markup import decode
from mapdiff.doxygen.site import SitePair
from mapdiff.inputs.revision import DIAGRAM_PREFIXES, PICTURE_SUFFIXES

_DIAGRAM = r"(?s)[@\\](?:dot|msc|startuml)\b(.*?)(?:[@\\]end(?:dot|msc|uml)\b|\Z)"
_DIAGRAM_SUFFIXES = (".dot", ".gv", ".msc", ".puml")


def changed_pictures(sites: SitePair) -> set[str]:
    """Lists the pictures that differ, less Doxygen's graphs, by their paths within the docs folder."""
    old, new = sites.sides
    found = set()
    for path in new.revision.with_suffix(*PICTURE_SUFFIXES) if sites.revisions.are_trees else ():
        stem, name = kinds.stem_of(path).removesuffix("_org"), path.removeprefix(new.root)
        is_graph = kinds.is_doxygen_name(stem) or (kinds.is_class_page(stem) and stem in new.pages.paths)
        is_in_both = path.startswith(new.root) and old.revision.has(old.root + name)
        if is_in_both and not is_graph and not sites.is_excluded(path) and _differs(sites, name):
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


def _first_texts(shown: Shown, pictures: Collection[str]) -> dict[str, Declaration]:
    """Gives for each picture, as a text spells it, the first text that shows it. Doxygen's own icons are in none."""
    found: dict[str, Declaration] = {}
    for stem, paths in shown.pages.items():
        markup = "".join(decode(shown.site.revision.evidence(path).data) for path in paths)
        sources = (html.unescape(each).rpartition("../")[2] for each in re.findall('(?:src|data)="([^"]*)', markup))
        wanted = {f"[{each}]" for each in sources if posixpath.normpath(each) in pictures} - found.keys()
        for thing in shown.on_page(stem) if wanted else ():
            found = {each: thing for each in sorted(wanted) if each in (thing.comment or "")} | found
    return found


def with_replaced_pictures(edits: Sequence[Edit], pictures: Collection[str], shown: Sequence[Shown]) -> list[Edit]:
    """Marks each picture in the edit to a text that shows it. A text that has no edit yet gets one."""
    found = list(edits)
    old, new = (_first_texts(side, pictures) for side in shown)
    texts = ((at, (edit, *edit.members)) for at, edit in enumerate(edits) if edit.is_about_text)
    positions = {(each.subject.page, each.subject.name): at for at, alike in texts for each in alike}
    for picture in sorted(old.keys() & new.keys()):
        thing, text = new[picture], new[picture].comment or ""
        if (at := positions.setdefault((thing.page, thing.name), len(found))) == len(found):
            before = old[picture] if old[picture].name == thing.name else thing
            # It has no place in the sources, since the comment that names the picture was not edited.
            found.append(Edit("altered", before, thing, altered=(Altered("comment", text, text),), place=("", None)))
        _, was, now = found[at].altered[0]
        marked = was.replace(picture, f"{picture} (old picture)"), now.replace(picture, f"{picture} (new picture)")
        found[at] = found[at]._replace(altered=(Altered("comment", *marked),))
    return found


def has_diagram(pictures: Collection[str]) -> bool:
    """Tells whether Doxygen had one of these pictures drawn from the author's description."""
    return any(posixpath.basename(each).startswith(DIAGRAM_PREFIXES) for each in pictures)


def edited_diagrams(witnesses: Witnesses, pictures: Collection[str]) -> Iterator[Edit]:
    """Compares the diagrams' descriptions in the sources, since another Graphviz gives other pictures too."""
    tree, stems = witnesses.sides[NEW].tree.tree, set(map(kinds.stem_of, pictures))
    files = [path for path in tree.paths() if path.endswith(_DIAGRAM_SUFFIXES)]
    files = [path for path in files if not stems.isdisjoint(f"{each}_{kinds.stem_of(path)}" for each in ("dot", "msc"))]
    for path in (*sorted(files), *witnesses.edited_files):
        pattern = "(?s)(.+)" if path in files else _DIAGRAM
        sides = [list(re.finditer(pattern, text or "")) for text in witnesses.texts(path)]
        for pair in zip(*sides, strict=True) if len(sides[OLD]) == len(sides[NEW]) else ():
            old, new = (" ".join(re.sub(r"(?m)^[ \t]*(?:\*|//[/!])", "", each[1]).split()) for each in pair)
            if old != new:
                file, line = file_at(path), pair[NEW].string.count("\n", 0, pair[NEW].start()) + 1
                yield Edit("altered", file, file, altered=(Altered("comment", old, new),), place=(path, line))
