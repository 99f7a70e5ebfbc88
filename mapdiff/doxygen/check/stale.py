"""Holds each file of a docs folder against its source, and tells stale files from those that only seem so."""

import contextlib
import functools
import posixpath
import re
from collections.abc import Iterator
from typing import NamedTuple

from mapdiff.age import NEW, OLD
from mapdiff.cpp.lexer import decode, directives
from mapdiff.cpp.preprocess import include_lines
from mapdiff.doxygen.check.documented import Documented, FileDocs
from mapdiff.doxygen.check.filters import Filters
from mapdiff.doxygen.paths import SourcePaths
from mapdiff.errors import MapdiffError
from mapdiff.inputs.reading import as_text
from mapdiff.inputs.revision import Revisions, SourceTree
from mapdiff.options import matcher
from mapdiff.project.endings import PathEndings, ends_in
from mapdiff.project.model import Link
from mapdiff.report.docs import StaleFile

_NOT_FOUND = "not found among the sources"
_DIGIT_SEPARATOR = re.compile(r"(?<=[0-9A-Fa-f])'(?=[0-9A-Fa-f]{2})")


class Match(NamedTuple):
    path: str


class Unchecked(NamedTuple):
    path: str
    """The repository's, or else as the docs show it."""
    reason: str
    is_error: bool = False


Outcome = Match | StaleFile | Unchecked


class Sources:
    """The new revision's sources, and what may explain that docs differ from them."""

    def __init__(self, tree: SourceTree) -> None:
        self.tree = tree
        self._stumbles = functools.cache(self._stumbles_and_includes)

    @functools.cached_property
    def filters(self) -> Filters:
        return Filters(self.tree)

    @functools.cached_property
    def _endings(self) -> PathEndings:
        return PathEndings(self.tree.paths())

    @functools.cached_property
    def _folders(self) -> set[str]:
        return set(map(posixpath.dirname, self.tree.paths()))

    @functools.cached_property
    def _templates(self) -> set[str]:
        """The names, up to their first dot, of files from which a build makes sources."""
        suffixes = (".in", ".cmake", ".tpl", ".template", ".j2", ".proto", ".y", ".yy", ".l", ".ll", ".ui", ".idl")
        return {posixpath.basename(path).partition(".")[0] for path in self.tree.paths() if path.endswith(suffixes)}

    def _is_ignored(self, path: str) -> bool:
        for folder in (path[: at + 1] for at in range(-1, len(path)) if at < 0 or path[at] == "/"):
            with contextlib.suppress(MapdiffError):
                patterns = as_text(self.tree.read(f"{folder}.gitignore")).split()
                if matcher(patterns)(path.removeprefix(folder)):
                    return True
        return False

    def should_have(self, path: str) -> bool:
        """Whether a missing file would be in the repository if it existed: not made by a build, nor in a submodule."""
        folder, name = posixpath.split(path)
        if folder not in self._folders or name.partition(".")[0] in self._templates:
            return False
        return path not in self.tree.links() and not self._is_ignored(path)

    def _stumbles_and_includes(self, path: str) -> tuple[bool, list[str]]:
        try:
            text = decode(self.tree.read(path))
        except MapdiffError:
            return False, []
        macros = (each.rest for each in directives(text) if each.word == "#define")
        headers = [header for each in include_lines(text) for header in self._headers(each.spelling)]
        return any(len(_DIGIT_SEPARATOR.findall(each)) % 2 for each in macros), headers

    def _headers(self, spelling: str) -> list[str]:
        return self._endings.ending_in(posixpath.normpath(spelling).rpartition("../")[2])

    def may_lose_includes(self, path: str) -> bool:
        """Doxygen takes the quote in a macro's 0xFF'FF for a string, and lists no include after that header."""
        reached, seen = [path], {path}
        for each in reached:  # The list grows on the way.
            stumbles, headers = self._stumbles(each)
            if stumbles:
                return True
            reached += set(headers) - seen
            seen.update(headers)
        return False


class SiteCheck:
    def __init__(self, documented: Documented, sources: Sources, revisions: Revisions, root: str) -> None:
        self._documented, self._sources, self._revisions, self._root = documented, sources, revisions, root
        self._paths = self._paths_in(sources.tree)
        self.found = [(shown, link, self._paths.find(shown)) for shown, link in documented.files]

    def _paths_in(self, tree: SourceTree) -> SourcePaths:
        return SourcePaths(tree.paths(), lambda: (shown for shown, _ in self._documented.files))

    @functools.cached_property
    def _earlier(self) -> list[tuple[SourceTree, SourcePaths]]:
        """The old revision's sources, and those that the docs may have been built from."""
        trees = dict.fromkeys([self._revisions.sources[OLD], *self._revisions.built_from(NEW, self._root)])
        return [(tree, self._paths_in(tree)) for tree in trees if tree and tree is not self._sources.tree]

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

    def _once_agreed(self, docs: FileDocs, path: str) -> bool:
        for tree, _ in self._earlier:
            with contextlib.suppress(MapdiffError):
                if not docs.difference(decode(tree.read(path))):
                    return True
        return False

    def _doubt(self, docs: FileDocs, shown: str, path: str) -> str | None:
        """What else than an edit may make the file differ from its docs."""
        places = self._paths.usual_places(shown)
        if places and path != shown and path not in places:
            return _NOT_FOUND
        if self._sources.filters.may_change(path, listing=bool(docs.listing)):
            return "Doxygen reads it through a filter"
        if not docs.listing and self._sources.may_lose_includes(path):
            return "Doxygen loses the includes after a macro with a digit separator"
        return None

    def _compare(self, shown: str, link: Link, path: str) -> Outcome:
        if not (docs := self._documented.docs_of(link, path)):
            return Unchecked(path, "the index links to a page that is missing")
        if not docs.listing and docs.includes is None:
            return Unchecked(path, "the docs have neither a listing nor a list of includes")
        difference = docs.difference(decode(self._sources.tree.read(path)))
        is_elsewhere = not ends_in(path, shown) and not ends_in(shown, path)
        if (difference or is_elsewhere) and self._deleted(shown):
            return self._missing(shown)
        if not difference:
            return Match(path)
        if (doubt := self._doubt(docs, shown, path)) and not self._once_agreed(docs, path):
            return Unchecked(shown if doubt == _NOT_FOUND else path, doubt)
        return StaleFile(path, *difference)

    def outcomes(self) -> Iterator[Outcome]:
        """One for each documented file."""
        self._sources.tree.prefetch(path for _, _, path in self.found if path)
        for shown, link, path in self.found:
            try:
                yield self._compare(shown, link, path) if path else self._missing(shown)
            except MapdiffError as error:
                yield Unchecked(path or shown, str(error), is_error=True)
