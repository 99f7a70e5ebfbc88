"""Holds one site against its sources, and gives each source file a grade."""

import contextlib
import enum
import functools
import posixpath
import re
from collections.abc import Collection, Iterator
from typing import NamedTuple

from mapdiff.age import NEW
from mapdiff.check.built import BuiltFolder
from mapdiff.check.entries import EntryCheck
from mapdiff.check.links import VERSION, resolved
from mapdiff.check.topics import Topics, Versions
from mapdiff.cpp import lexer
from mapdiff.cpp.endings import may_name
from mapdiff.cpp.preprocess import include_lines
from mapdiff.cpp.suffixes import is_c_like, is_code
from mapdiff.docs.documented import DocumentedFile, DocumentedFiles
from mapdiff.doxygen import agreement, kinds
from mapdiff.doxygen.pages import PageCache, PageReader
from mapdiff.doxygen.parse.markup import decode
from mapdiff.doxygen.site import Site, SitePair
from mapdiff.errors import MapdiffError
from mapdiff.grouping import collect
from mapdiff.inputs.revision import Origin, Revisions, some, suffix
from mapdiff.options import Progress, with_progress

_NOT_FOUND = "not found among the sources"
_NOT_SHOWN = "the docs show nothing of it that can be compared"
_UNPROVED = "it differs in a way that Doxygen may have caused"
_UNPARSED = "a page is not in Doxygen's usual markup"
_EDITED = "edited since the docs last changed, in a way that the docs cannot confirm"
_GONE = "is gone, but still has docs"
_GRAPH_WITH_MAP = re.compile(rb'<img src="([^"]+)\.\w+"[^<>]*usemap=[^<>]*></div>\s*<map[^<>]*>((?:\s*<area[^<>]*>)*)')
_COORDS = re.compile(rb'coords="([^"]*)')
_DIGIT_SEPARATOR = re.compile(r"#\s*define\b.*\d[0-9A-Fa-fx]*'[0-9A-Fa-f]{2}")


class Grade(enum.IntEnum):
    """Of several for one file, the highest counts."""

    NOT_SHOWN, MATCH, UNCHECKED, STALE, UNREADABLE = range(-1, 4)


class Graded(NamedTuple):
    grade: Grade
    path: str
    """The repository's, or else as the docs show it."""
    text: str = ""
    line: int | None = None


class SiteCheck:
    def __init__(self, folder: BuiltFolder, leftovers: Collection[str], revisions: Revisions, origin: Origin) -> None:
        pages = {kinds.stem_of(path): path for path in folder.pages if path not in leftovers}
        self._links, self._cache = folder.links, PageCache()
        self._site = Site(PageReader(folder.revision, folder.root, pages, lambda _: False, self._cache), {}, {})
        self._docs = DocumentedFiles(SitePair(revisions, [self._site] * 2, None, lambda _: False), NEW, (), ())
        self._versions = Versions(revisions, folder, origin, [file.shown for file in self._docs.all])
        self._tree, self._finder = self._versions.now, self._versions.now.finder(NEW)
        self._found = {file: self._finder.find(file.shown) for file in self._docs.all}

    def _deleted(self, shown: str) -> Graded | None:
        """Tells if the file is known to have had a path that is now gone."""
        paths = filter(None, (each.finder(NEW).find(shown) for each in self._versions.recent))
        gone = (path for path in paths if not self._tree.has(path) and path not in self._tree.tree.links())
        return next((Graded(Grade.STALE, path, _GONE) for path in gone), None)

    def _missing(self, shown: str) -> Graded:
        places = self._finder.usual_places(shown)
        if any(map(self._tree.has, places)):
            return Graded(Grade.UNCHECKED, shown, "several sources have that name")
        # A bare name could be of any folder, such as that of a library outside the repository.
        if places and ("/" in shown or len(places) == 1) and self._tree.should_have(places[0]):
            return Graded(Grade.STALE, places[0], "has docs, but is not in the repository")
        return Graded(Grade.UNCHECKED, shown, _NOT_FOUND)

    def _code_difference(self, file: DocumentedFile, path: str, source: str) -> Graded | None:
        """Holds a text against the file's listing, or else against the list of includes on its page."""
        line, parts = None, []
        if (listing := self._docs.listing(file)) is None:
            listed = [each.spelling for each in self._docs.includes(file) or ()]
            added, removed = agreement.unlisted_includes(listed, source), agreement.unwritten_includes(listed, source)
        elif line := agreement.first_line_that_differs(listing, source, path):
            before, now = ({each.written: each for each in include_lines(text)} for text in (listing, source))
            added, removed = [now[each] for each in now if each not in before], list(before.keys() - now.keys())
        else:
            return None
        if added:
            parts.append(f"includes {some({each.written for each in added})}, which its docs lack")
        if removed:
            parts.append(f"no longer includes {some(removed)}, which its docs show")
        if parts and is_c_like(path):
            return Graded(Grade.STALE, path, "; ".join(parts), added[0].line if added else line)
        return Graded(Grade.STALE, path, "differs from its listing in the docs", line) if line else None

    @functools.cached_property
    def _has_digit_separator(self) -> bool:
        return any(_DIGIT_SEPARATOR.search(self._tree.text(path) or "") for path in self._found.values() if path)

    def _doubt(self, file: DocumentedFile, path: str, source: str) -> Graded | None:
        """Tells what else than an edit may make the file's code differ from its docs."""
        if (places := self._finder.usual_places(file.shown)) and path not in (file.shown, *places):
            return Graded(Grade.UNCHECKED, file.shown, _NOT_FOUND)
        has_listing = self._docs.listing(file) is not None
        shows_filtered = not has_listing or "YES" in self._versions.setting("FILTER_SOURCE_FILES")
        if shows_filtered and self._versions.is_filtered(path):
            return Graded(Grade.UNCHECKED, path, "Doxygen reads it through a filter")
        listed = [each.spelling for each in self._docs.includes(file) or ()]
        lacks_the_last = listed == [each.spelling for each in include_lines(source)][: len(listed)]
        if lacks_the_last and not has_listing and self._has_digit_separator:
            return Graded(Grade.UNCHECKED, path, "Doxygen loses the includes after a macro with a digit separator")
        return None

    def _has_graph_of_another_build(self, page: str) -> bool:
        """Tells whether a file's page disagrees with a map of its includes, as when only one of them was committed."""
        for graph, areas in _GRAPH_WITH_MAP.findall(self._links.read(page)):
            for path in filter(self._site.revision.has, resolved(page, [f"{graph.decode(errors='replace')}.map"])):
                if "cgraph" not in path and set(_COORDS.findall(areas)) - set(_COORDS.findall(self._links.read(path))):
                    return True
        return False

    def _of_code(self, file: DocumentedFile, path: str) -> Graded:
        self._cache.parsed.clear()  # Each page is needed once, and a site's listings would fill the memory.
        listing, source = self._docs.listing(file), lexer.decode(self._tree.tree.read(path))
        if listing is None and self._docs.includes(file) is None:
            return Graded(Grade.NOT_SHOWN, path, _NOT_SHOWN)
        difference = self._code_difference(file, path, source)
        if (difference or not may_name(file.shown, path)) and (deleted := self._deleted(file.shown)):
            return deleted
        others = (then.text(path) for then in self._versions.earlier if then.differs(self._tree, path))
        agreeing = [text for text in others if text and not self._code_difference(file, path, text)]
        if difference:
            return difference if agreeing else self._doubt(file, path, source) or difference
        # A listing shows that a comment grew or shrank by its line numbers.
        numbered = listing if is_c_like(path) and "\ufffd" not in source else None
        if numbered and (line := agreement.first_line_that_moved(numbered, source)):
            if all(agreement.first_line_that_moved(numbered, each) for each in agreeing):
                return Graded(Grade.UNCHECKED, path, _UNPROVED)
            return Graded(Grade.STALE, path, "has other comments or another layout than when it was listed", line)
        if self._has_graph_of_another_build(self._docs.page_path(file) or ""):
            return Graded(Grade.STALE, path, "has a page and an include graph from different builds")
        return Graded(Grade.MATCH, path)

    def _of_files(self, progress: Progress) -> Iterator[Graded]:
        self._tree.tree.prefetch(filter(None, self._found.values()))
        for file, path in with_progress("checking the docs", self._found.items(), progress):
            try:
                yield self._of_code(file, path) if path else self._deleted(file.shown) or self._missing(file.shown)
            except MapdiffError as error:
                yield Graded(Grade.UNREADABLE, path or file.shown, str(error))

    def _since_the_build(self, known: Collection[str]) -> Iterator[Graded]:
        """Yields the files that were edited after the docs last changed, and new ones that may belong in them."""
        then, now = self._versions.when_built, self._tree
        places = {(posixpath.dirname(path), suffix(path)) for path in known if now.has(path)}
        if top := posixpath.commonpath([folder for folder, _ in places] or [""]):
            places |= {(top, ending) for _, ending in places}
        for path in now.tree.paths() if then is not now else ():
            if path in known and then.has(path) and then.differs(now, path) and then.text(path) != now.text(path):
                yield Graded(Grade.UNCHECKED, path, _EDITED)
            elif path not in known and not then.has(path):
                folders = [path[:at] for at, sign in enumerate(path) if sign == "/"] or [""]
                if any((folder, suffix(path)) in places for folder in folders):
                    yield Graded(Grade.UNCHECKED, path, "new since the docs last changed, and not in them")

    def _of_entries(self) -> Iterator[Graded]:
        with_listing = {path: bool(self._docs.listing_path(file)) for file, path in self._found.items() if path}
        check = EntryCheck(topics := Topics(shown := self._docs.entries, self._versions, with_listing))
        yield from (Graded(Grade.NOT_SHOWN, path, _NOT_SHOWN) for path in topics.documented)
        yield from (Graded(Grade.MATCH, path) for path in check.compared)
        yield from (Graded(Grade.UNCHECKED, path, _UNPROVED) for path in check.doubted())
        for page in (paths[0] for stem, paths in shown.pages.items() if stem in shown.unopened):
            with contextlib.suppress(MapdiffError):  # The search for leftovers reports a page that cannot be read.
                if VERSION.search(data := self._links.read(page)):
                    files_on_it = topics.files_named_in(decode(data))
                    yield from (Graded(Grade.UNCHECKED, path, _UNPARSED) for path in (page, *files_on_it))
        for path, text, line in check.stale():
            yield Graded(Grade.STALE, path, text, line) if self._tree.has(path) else Graded(Grade.STALE, path, _GONE)

    def grades(self, progress: Progress) -> list[Graded]:
        """Returns the gravest for each file. It is empty if these are not the sources of the site."""
        if not (any(self._found.values()) if self._found else any(map(is_code, self._tree.tree.paths()))):
            return []
        found = [*self._of_files(progress), *self._of_entries()]
        found += (Graded(Grade.UNREADABLE, path, cause) for path, cause in self._site.pages.problems().items())
        found += self._since_the_build({each.path for each in found})
        by_path = collect((each.path, each) for each in found)
        return [max(each, key=lambda graded: graded.grade) for each in by_path.values()]
