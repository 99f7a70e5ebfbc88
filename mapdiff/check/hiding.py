"""Takes the leftovers of earlier builds out of a comparison, reading only the indexes and the pages around a change."""

import contextlib
import functools
from collections.abc import Callable, Iterator, Sequence

from mapdiff.age import AGES
from mapdiff.check.leftovers import Walk, left_graph_files, left_pages
from mapdiff.check.links import plainly_shown
from mapdiff.check.output import Output, by_root, read_whole
from mapdiff.check.roles import PICTURES, Role, graph_of, owners_of, role_of
from mapdiff.doxygen import kinds, names
from mapdiff.errors import MapdiffError
from mapdiff.inputs.revision import Revision, Revisions
from mapdiff.report.basics import plural

_DRAWN = (".map", ".svg")
"""The files of a graph that a comparison reads as one."""
_GRAPH_ENDINGS = (".map", ".md5", ".dot", "_org.svg", *PICTURES)


def _without(revision: Revision, hidden: set[str]) -> Revision:
    paths = dict.fromkeys(path for path in revision.paths() if path not in hidden).keys()
    return Revision(paths, revision.read, lambda path: path not in hidden and revision.has(path))


class _Folder:
    """One revision of a docs folder, as against the other."""

    def __init__(self, output: Output, other: Output, differs: Callable[[str], bool]) -> None:
        self._output, self._other, self._differs = output, other, differs
        in_both = set(output.pages).intersection(other.pages) - (output.listed ^ other.listed)
        self._changed = set(output.pages).difference(path for path in in_both if not differs(path))
        """The pages that differ from the other revision's, or came into the indexes or left them."""
        self._shown_on = functools.cache(lambda page: plainly_shown(page, read_whole(output.revision, page)))

    def _files_of(self, graph: str) -> list[str]:
        return [path for ending in _GRAPH_ENDINGS if self._output.revision.has(path := graph + ending)]

    def _is_in_doubt(self, page: str) -> bool:
        """Tells whether an unlisted page is worth reading. One that was rewritten is of the present build."""
        if not self._other.revision.has(page) or page in self._other.listed:
            return True
        owner = self._output.listed_by_name.get(kinds.stem_of(page).rpartition("_")[0])
        return owner in self._changed and page not in self._changed and role_of(kinds.stem_of(page)) is Role.MEMBER

    def _graphs(self) -> Iterator[tuple[str, list[str], bool]]:
        """Yields each graph, the pages that may show it, and whether the change may have put it out of use."""
        output, other = self._output, self._other.revision
        for graph in {path[:-4].removesuffix("_org") for path in output.paths if path.endswith(_DRAWN)}:
            stem = graph.rpartition("/")[2]
            owners = output.pages_named(owners_of(stem))
            if names.counter(stem) is not None and not output.has_short_names:
                yield graph, [], False
            elif owners:
                is_new = any(output.revision.has(graph + each) and not other.has(graph + each) for each in _DRAWN)
                yield graph, owners, is_new or not self._changed.isdisjoint(owners)

    def _is_redrawn(self, graph: str) -> bool:
        return any(self._other.revision.has(path) and self._differs(path) for path in self._files_of(graph))

    def _is_plainly_in_use(self, graph: str, owners: Sequence[str]) -> bool:
        shown = {each for page in owners for each in self._shown_on(page) if graph_of(each) == graph}
        return bool(shown) and (f"{graph}.svg" in shown or not self._output.revision.has(f"{graph}.svg"))

    def leftovers(self) -> set[str]:
        """Judges by name what the change did not touch. Links are followed only if something else seems left over."""
        output = self._output
        unlisted = [path for path in output.pages if path not in output.listed]
        found = {path for path in unlisted if path not in self._changed and output.is_left_by_name(path)}
        in_doubt = set(filter(self._is_in_doubt, unlisted))
        suspects = left_pages(output, in_doubt)
        graph_files, around = [], self._changed | {link for path in suspects for link in output.page(path).links}
        for graph, owners, is_touched in self._graphs():
            remaining = [page for page in owners if page not in found and page not in suspects]
            if not is_touched and not remaining and not (owners and self._is_redrawn(graph)):
                found.update(self._files_of(graph))
            elif is_touched and not self._is_plainly_in_use(graph, remaining):
                graph_files += self._files_of(graph)
                around.update(owners)
        if suspects or graph_files:
            around.intersection_update(output.pages)
            walk = Walk(output.revision, around.__contains__)
            walk.start_at(around & output.listed)
            pages = left_pages(output, in_doubt - walk.reached)
            in_use = walk.reached.union(*map(walk.links_of, around - walk.reached - pages - found))
            found.update(pages, () if walk.met_placeholder else left_graph_files(output, graph_files, in_use, pages))
        return found


def _notes(left: Sequence[set[str]], pages: set[str]) -> Iterator[str]:
    """Counts what is hidden. What is a leftover on both sides is no part of the change."""
    for age in AGES:
        own = left[age] - left[age.other]
        graphs = {graph_of(path) for path in own if path.endswith(_DRAWN)}
        counts = {"page": len(own & pages), "graph": len(graphs)}
        if words := [plural(count, noun) for noun, count in counts.items() if count]:
            yield f"not compared: {' and '.join(words)} that only the {age.name.lower()} docs hold as leftovers"


def without_leftovers(revisions: Revisions) -> Revisions:
    """Hides the leftovers, with a note on how many. A patch, or a folder without indexes, stays as it is."""
    if not revisions.are_trees:
        return revisions
    differs = functools.cache(revisions.differs)
    before, after = by_root(revisions.old), by_root(revisions.new)
    left: list[set[str]] = [set(), set()]
    pages: set[str] = set()
    for root in before.keys() | after.keys():
        old, new = Output(revisions.old, root, before.get(root, ())), Output(revisions.new, root, after.get(root, ()))
        if not (old.pages or new.pages) or (set(old.paths) == set(new.paths) and not any(map(differs, new.pages))):
            continue
        pages.update(old.pages, new.pages)
        with contextlib.suppress(MapdiffError):  # Whoever reads that page next reports the cause.
            # What only one side could rule out would pass for new or deleted on the other.
            if all(each.has_contents() or not each.paths for each in (old, new)):
                found = _Folder(old, new, differs).leftovers(), _Folder(new, old, differs).leftovers()
                left = [left[age] | found[age] for age in AGES]
    old_side, new_side = (
        _without(each, hidden) if hidden else each
        for each, hidden in zip((revisions.old, revisions.new), left, strict=True)
    )
    notes = (*revisions.notes, *_notes(left, pages))
    return revisions._replace(old=old_side, new=new_side, differs=differs, notes=notes)
