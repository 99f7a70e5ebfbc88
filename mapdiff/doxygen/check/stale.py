"""Holds each file of a docs folder against its source, and tells stale files from those that only seem so."""

import contextlib
import functools
import posixpath
from collections.abc import Collection, Iterator
from typing import NamedTuple

from mapdiff.age import NEW, OLD
from mapdiff.cpp.endings import may_name
from mapdiff.cpp.lexer import decode
from mapdiff.cpp.suffixes import is_c_like
from mapdiff.doxygen.agreement import first_line_that_moved
from mapdiff.doxygen.check.documented import Documented, FileDocs
from mapdiff.doxygen.check.output import Output
from mapdiff.doxygen.check.sources import CheckedSources
from mapdiff.doxygen.names import Link
from mapdiff.doxygen.paths import SourcePaths
from mapdiff.errors import MapdiffError
from mapdiff.inputs.revision import UNKNOWN, Revisions, SourceTree, suffix
from mapdiff.report.docs import StaleFile

_NOT_FOUND = "not found among the sources"


class Match(NamedTuple):
    path: str


class Unchecked(NamedTuple):
    path: str
    """The repository's, or else as the docs show it."""
    reason: str
    is_error: bool = False


Outcome = Match | StaleFile | Unchecked


class SiteCheck:
    def __init__(
        self, output: Output, leftovers: Collection[str], sources: CheckedSources, revisions: Revisions
    ) -> None:
        self._output, self._sources, self._revisions = output, sources, revisions
        self._documented = Documented(output, leftovers)
        self._paths = self._paths_in(sources.tree)
        self.found = [(shown, link, self._paths.find(shown)) for shown, link in self._documented.files]

    def _paths_in(self, tree: SourceTree) -> SourcePaths:
        return SourcePaths(tree.paths(), lambda: (shown for shown, _ in self._documented.files))

    @functools.cached_property
    def _earlier(self) -> list[tuple[SourceTree, SourcePaths]]:
        """The old revision's sources, and those that the docs may have been built from."""
        origins = self._revisions.built_from(NEW, self._output.root)
        trees = dict.fromkeys([self._revisions.sources[OLD], *(each.tree for each in origins)])
        return [(tree, self._paths_in(tree)) for tree in trees if tree and tree is not self._sources.tree]

    @functools.cached_property
    def _when_built(self) -> SourceTree:
        """The sources as they were when the docs last changed. The present ones, if that is now or is not known."""
        revisions = self._revisions
        trees = [each.tree for each in revisions.built_from(NEW, self._output.root)]
        if len(trees) > 1 and self._output.is_changed(revisions):
            return trees[0]
        return trees[-1] if trees else self._sources.tree

    def _is_edited_since(self, path: str, source: str) -> bool:
        then, now = self._when_built, self._sources.tree
        if then is now or path not in then.paths():
            return False
        ids = then.content_id(path), now.content_id(path)
        return decode(then.read(path)) != source if UNKNOWN in ids else ids[0] != ids[1]

    def _new_files(self) -> list[str]:
        """Those that came after the docs last changed, and lie beside a documented file with their suffix."""
        documented = {path for _, _, path in self.found if path}
        kinds = {(posixpath.dirname(path), suffix(path)) for path in documented}
        paths = (path for path in self._sources.tree.paths() if path not in self._when_built.paths())
        return [path for path in paths if path not in documented and (posixpath.dirname(path), suffix(path)) in kinds]

    def _deleted(self, shown: str) -> str | None:
        """The path that the file had, if it is known to have had one that is now gone."""
        paths = (each.find(shown) for _, each in self._earlier)
        tree = self._sources.tree
        return next((path for path in paths if path and path not in tree.paths() and path not in tree.links()), None)

    def _missing(self, shown: str) -> Outcome:
        if deleted := self._deleted(shown):
            return StaleFile(deleted, "is gone, but still has docs")
        places = self._paths.usual_places(shown)
        if any(place in self._sources.tree.paths() for place in places):
            return Unchecked(shown, "several sources have that name")
        # A bare name could be of any folder, such as that of a library outside the repository.
        if places and ("/" in shown or len(places) == 1) and self._sources.should_have(places[0]):
            return StaleFile(places[0], "has docs, but is not in the repository")
        return Unchecked(shown, _NOT_FOUND)

    def _agreeing_versions(self, docs: FileDocs, path: str) -> Iterator[str]:
        """The earlier texts of a file that agree with its docs. One proves that an edit made the difference."""
        for tree, _ in self._earlier:
            with contextlib.suppress(MapdiffError):
                if not docs.difference(text := decode(tree.read(path))):
                    yield text

    def _moved_line(self, docs: FileDocs, path: str, source: str) -> int | None:
        """A listing shows that a doc comment grew or shrank only by its line numbers."""
        listing = docs.listing
        if not listing or not is_c_like(path) or not (line := first_line_that_moved(listing, source)):
            return None
        was_as_listed = any(not first_line_that_moved(listing, text) for text in self._agreeing_versions(docs, path))
        return line if was_as_listed else None

    def _without_mismatch(self, docs: FileDocs, link: Link, path: str, source: str) -> Outcome:
        """For a file whose code or includes are as its docs have them."""
        if line := self._moved_line(docs, path, source):
            return StaleFile(path, "has other comments or another layout than when it was listed", line)
        if self._documented.has_graph_of_another_build(link):
            return StaleFile(path, "has a page and an include graph from different builds")
        if self._is_edited_since(path, source):
            return Unchecked(path, "edited since the docs last changed, in a way that the docs cannot confirm")
        return Match(path)

    def _doubt(self, docs: FileDocs, shown: str, path: str) -> str | None:
        """What else than an edit may make the file differ from its docs."""
        places = self._paths.usual_places(shown)
        if places and path != shown and path not in places:
            return _NOT_FOUND
        if self._sources.filters.may_change(path, listing=bool(docs.listing)):
            return "Doxygen reads it through a filter"
        return None

    def _compare(self, shown: str, link: Link, path: str) -> Outcome:
        if not (docs := self._documented.docs_of(link, path)):
            return Unchecked(path, "the index links to a page that is missing")
        if not docs.listing and docs.includes is None:
            return Unchecked(path, "the docs have neither a listing nor a list of includes")
        source = decode(self._sources.tree.read(path))
        difference = docs.difference(source)
        is_elsewhere = not may_name(shown, path)
        if (difference or is_elsewhere) and self._deleted(shown):
            return self._missing(shown)
        if not difference:
            return self._without_mismatch(docs, link, path, source)
        if docs.lacks_only_the_last_includes(source) and self._sources.may_lose_includes(path):
            return Unchecked(path, "Doxygen loses the includes after a macro with a digit separator")
        if (doubt := self._doubt(docs, shown, path)) and next(self._agreeing_versions(docs, path), None) is None:
            return Unchecked(shown if doubt == _NOT_FOUND else path, doubt)
        return StaleFile(path, *difference)

    def outcomes(self) -> Iterator[Outcome]:
        """One for each documented file, and for each new file beside them."""
        self._sources.tree.prefetch(path for _, _, path in self.found if path)
        for shown, link, path in self.found:
            try:
                yield self._compare(shown, link, path) if path else self._missing(shown)
            except MapdiffError as error:
                yield Unchecked(path or shown, str(error), is_error=True)
        yield from (Unchecked(path, "new since the docs last changed, and not in them") for path in self._new_files())
