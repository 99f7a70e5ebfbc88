"""Takes the leftovers of earlier builds out of a comparison, reading only the indexes and the pages around a change."""

import contextlib
import functools
import re
from collections.abc import Iterator, Mapping, Sequence

from mapdiff.age import AGES, NEW, OLD, Age
from mapdiff.check.built import LISTED_IN, PICTURES, BuiltFolder, by_root, graph_of, owner_names, role_by_name
from mapdiff.check.links import Links, resolved
from mapdiff.doxygen import kinds, names
from mapdiff.doxygen.parse.markup import decode
from mapdiff.errors import MapdiffError
from mapdiff.inputs.revision import Revision, Revisions
from mapdiff.report.basics import plural

_DRAWN = (".map", ".svg")
"""The files of a graph that a comparison reads as one."""
_SOURCE = re.compile(rb'src="([^"]*)"')


def _left_pages(folder: BuiltFolder, other: BuiltFolder, changed: set[str]) -> set[str]:
    def is_in_doubt(path: str) -> bool:
        """Tells whether an unlisted page is worth reading. One that was rewritten is of the present build."""
        if not other.revision.has(path) or path in other.listed:
            return True
        stem = kinds.stem_of(path)
        role = "" if path in changed else role_by_name(stem)
        if role == "member":
            return not changed.isdisjoint(folder.pages_named([stem.rpartition("_")[0]]))
        return role in LISTED_IN and not (role == "counter" and folder.has_short_names)

    in_doubt = set(filter(is_in_doubt, set(folder.pages) - folder.listed))
    if not folder.left_among(in_doubt):
        return set()
    return folder.left_among(in_doubt.difference(*map(folder.links.of, changed & folder.listed)))


def _left_graph_files(folder: BuiltFolder, in_doubt: Mapping[str, Sequence[str]], left: set[str]) -> Iterator[str]:
    """Yields the files of those graphs, each given with its pages, whose pages are left over or do not show them."""
    links = folder.links
    plainly_shown = functools.cache(lambda page: resolved(page, map(decode, _SOURCE.findall(links.read(page)))))
    for path, owners in in_doubt.items():
        graph = graph_of(path)
        remaining = [page for page in owners if page not in left]
        pictures = {graph + each for each in ([".svg"] if path.endswith(".svg") else PICTURES)}
        # Parsing a page is slow, so it is left for the few graphs that a plain search does not find.
        is_shown = any(pictures & shown(page) for shown in (plainly_shown, links.of) for page in remaining)
        has_former_name = names.counter(kinds.stem_of(path)) is not None and not folder.has_short_names
        if has_former_name or (owners and not is_shown and not (remaining and links.met_placeholder)):
            yield from (path, f"{graph}.md5", f"{graph}.dot", *pictures) if path.endswith(".map") else [path]


def _left(revisions: Revisions, age: Age, folder: BuiltFolder, other: BuiltFolder) -> set[str]:
    changed = {path for path in folder.pages if not other.revision.has(path) or revisions.differs(path)}
    pages = _left_pages(folder, other, changed)
    touched = set(map(kinds.stem_of, changed | pages))
    graphs = ((path, owner_names(graph_of(path))) for path in folder.paths if path.endswith(_DRAWN))
    near = ((path, owners) for path, owners in graphs if not touched.isdisjoint(owners) or not other.revision.has(path))
    in_doubt = {path: folder.pages_named(owners) for path, owners in near}
    revisions.will_read((age, page) for owners in in_doubt.values() for page in owners if page not in pages)
    return pages.union(_left_graph_files(folder, in_doubt, pages))


def _without(revision: Revision, hidden: set[str]) -> Revision:
    if not hidden:
        return revision
    paths = dict.fromkeys(path for path in revision.paths() if path not in hidden)
    return Revision(paths.keys(), revision.read, lambda path: path not in hidden and revision.has(path))


def _notes(left: Sequence[set[str]], pages: set[str]) -> Iterator[str]:
    """Counts what is hidden. What is a leftover on both sides is no part of the change."""
    for age in AGES:
        own = left[age] - left[age.other]
        graphs = {graph_of(path) for path in own if path.endswith(_DRAWN)}
        counts = {"page": len(own & pages), "graph": len(graphs)}
        if words := [plural(count, noun) for noun, count in counts.items() if count]:
            yield f"not compared: {' and '.join(words)} that only the {age.name.lower()} docs hold as leftovers"


def without_leftovers(revisions: Revisions) -> Revisions:
    """Hides the leftovers in two whole trees, with a note on how many. A folder without indexes stays as it is."""
    revisions = revisions._replace(differs=functools.cache(revisions.differs))
    before, after = map(by_root, revisions.sides)
    left, pages = [set[str](), set[str]()], set[str]()
    for root in before.keys() | after.keys():
        old = BuiltFolder(Links(revisions.old), root, before[root])
        new = BuiltFolder(Links(revisions.new), root, after[root])
        if not (old.pages or new.pages) or (set(old.paths) == set(new.paths) and not new.is_changed(revisions)):
            continue
        pages.update(old.pages, new.pages)
        with contextlib.suppress(MapdiffError):  # Whoever reads that page next reports the cause.
            # What only one side could rule out would pass for new or deleted on the other.
            if all(each.has_contents() or not each.paths for each in (old, new)):
                left = [left[OLD] | _left(revisions, OLD, old, new), left[NEW] | _left(revisions, NEW, new, old)]
    old_side, new_side = map(_without, revisions.sides, left)
    notes = (*revisions.notes, *_notes(left, pages))
    return revisions._replace(old=old_side, new=new_side, notes=notes)
