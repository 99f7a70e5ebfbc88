"""Holds one site against its sources, and gives each source file an outcome."""

import functools
import posixpath
import re
from collections.abc import Callable, Collection, Iterator, Sequence
from typing import NamedTuple

from mapdiff.age import NEW
from mapdiff.check.comments import CommentCheck
from mapdiff.check.links import resolved
from mapdiff.check.output import Output, read_whole
from mapdiff.check.signatures import signature_differences
from mapdiff.check.sources import Versions, texts
from mapdiff.check.topics import Topics
from mapdiff.cpp import lexer
from mapdiff.cpp.endings import may_name
from mapdiff.cpp.preprocess import include_lines
from mapdiff.cpp.suffixes import is_c_like, is_code
from mapdiff.declarations.model import Declaration
from mapdiff.docs.documented import DocumentedFile, DocumentedFiles
from mapdiff.doxygen import agreement, kinds, names
from mapdiff.doxygen.entries.shown import Shown
from mapdiff.doxygen.expected import ExpectedFiles
from mapdiff.doxygen.pages import PageReader, Parsed
from mapdiff.doxygen.pair import SitePair
from mapdiff.doxygen.parse.markup import decode
from mapdiff.doxygen.site import Site
from mapdiff.errors import MapdiffError
from mapdiff.inputs.revision import Origin, Revisions, some, suffix
from mapdiff.report.docs import StaleFile

_NOT_FOUND = "not found among the sources"
_NOT_SHOWN = "the docs show nothing of it that can be compared"
_GONE = "is gone, but still has docs"
_GRAPH_WITH_MAP = re.compile(rb'<img src="([^"]+)\.\w+"[^<>]*usemap=[^<>]*></div>\s*<map[^<>]*>((?:\s*<area[^<>]*>)*)')
_COORDS = re.compile(rb'coords="([^"]*)')
_DIGIT_SEPARATOR = re.compile(r"#\s*define\b.*\d[0-9A-Fa-fx]*'[0-9A-Fa-f]{2}")


class Match(NamedTuple):
    path: str


class Unchecked(NamedTuple):
    path: str
    """The repository's, or else as the docs show it."""
    reason: str
    is_error: bool = False


Outcome = Match | Unchecked | StaleFile


def _weight(outcome: Outcome) -> int:
    if isinstance(outcome, Unchecked):
        return 3 if outcome.is_error else 1
    return 2 if isinstance(outcome, StaleFile) else 0


def _of_includes(path: str, added: dict[str, int], removed: Collection[str], line: int | None) -> StaleFile | None:
    """`added` has each header as it is written, with its line."""
    parts = [f"includes {some(added)}, which its docs lack"] if added else []
    parts += [f"no longer includes {some(removed)}, which its docs show"] if removed else []
    return StaleFile(path, "; ".join(parts), min(added.values(), default=line)) if parts else None


class SiteCheck:
    def __init__(self, output: Output, leftovers: Collection[str], revisions: Revisions, origin: Origin) -> None:
        pages = {kinds.stem_of(path): path for path in output.pages if path not in leftovers}
        self._output, self._parsed = output, Parsed()
        reader = PageReader(output.revision, output.root, pages, lambda _: False, self._parsed)
        self._site = Site(output.revision, output.root, {}, reader, {})
        self._docs = DocumentedFiles(SitePair(revisions, [self._site] * 2, None, lambda _: False), NEW, (), ())
        self._versions = Versions(output, revisions, origin, [file.shown for file in self._docs.all])
        self._tree = self._versions.now
        self._expected = ExpectedFiles(origin.tree)
        self._found = {file: self._tree.finder(NEW).find(file.shown) for file in self._docs.all}

    def _deleted(self, shown: str) -> str | None:
        """Returns the path that the file had, if it is known to have had one that is now gone."""
        paths = filter(None, (each.finder(NEW).find(shown) for each in self._versions.changed))
        return next((path for path in paths if not self._tree.has(path) and path not in self._tree.tree.links()), None)

    def _missing(self, shown: str) -> Outcome:
        if deleted := self._deleted(shown):
            return StaleFile(deleted, _GONE)
        places = self._tree.finder(NEW).usual_places(shown)
        if any(map(self._tree.has, places)):
            return Unchecked(shown, "several sources have that name")
        # A bare name could be of any folder, such as that of a library outside the repository.
        if places and ("/" in shown or len(places) == 1) and self._expected.should_have(places[0]):
            return StaleFile(places[0], "has docs, but is not in the repository")
        return Unchecked(shown, _NOT_FOUND)

    def _code_difference(self, file: DocumentedFile, path: str, source: str) -> StaleFile | None:
        if (listing := self._docs.listing(file)) is None:
            listed = [each.spelling for each in self._docs.includes(file) or ()]
            added = {each.written: each.line for each in agreement.unlisted_includes(listed, source)}
            return _of_includes(path, added, agreement.unwritten_includes(listed, source), None)
        if not (line := agreement.first_line_that_differs(listing, source, path)):
            return None
        before, now = ({each.written: each.line for each in include_lines(text)} for text in (listing, source))
        added = {written: at for written, at in now.items() if written not in before}
        of_includes = _of_includes(path, added, before.keys() - now.keys(), line) if is_c_like(path) else None
        return of_includes or StaleFile(path, "differs from its listing in the docs", line)

    @functools.cached_property
    def _has_digit_separator(self) -> bool:
        return any(_DIGIT_SEPARATOR.search(text) for _, text in texts(self._tree, filter(None, self._found.values())))

    def _doubt(self, file: DocumentedFile, path: str, source: str) -> Unchecked | None:
        """Tells what else than an edit may make the file's code differ from its docs."""
        places = self._tree.finder(NEW).usual_places(file.shown)
        if places and path != file.shown and path not in places:
            return Unchecked(file.shown, _NOT_FOUND)
        has_listing = self._docs.listing(file) is not None
        is_filtered = not has_listing or "YES" in self._versions.setting("FILTER_SOURCE_FILES")
        if is_filtered and self._versions.is_filtered(path):
            return Unchecked(path, "Doxygen reads it through a filter")
        listed = [each.spelling for each in self._docs.includes(file) or ()]
        lacks_the_last = listed == [each.spelling for each in include_lines(source)][: len(listed)]
        if lacks_the_last and not has_listing and self._has_digit_separator:
            return Unchecked(path, "Doxygen loses the includes after a macro with a digit separator")
        return None

    def _has_graph_of_another_build(self, page: str) -> bool:
        """Tells whether a file's page disagrees with a map of its includes, as when only one of them was committed."""
        revision = self._output.revision
        for graph, areas in _GRAPH_WITH_MAP.findall(read_whole(revision, page)):
            (path,) = resolved(page, [decode(graph) + ".map"]) or [""]
            is_comparable = revision.has(path) and not path.endswith("cgraph.map")
            if is_comparable and set(_COORDS.findall(areas)) - set(_COORDS.findall(revision.read(path).data)):
                return True
        return False

    def _of_code(self, file: DocumentedFile, path: str) -> Outcome | None:
        """Holds a file against its listing, or else against the list of includes on its page."""
        self._parsed.clear()  # Each page is needed once, and a site's listings would fill the memory.
        listing, source = self._docs.listing(file), lexer.decode(self._tree.tree.read(path))
        if listing is None and self._docs.includes(file) is None:
            return None
        difference = self._code_difference(file, path, source)
        if (difference or not may_name(file.shown, path)) and self._deleted(file.shown):
            return self._missing(file.shown)
        others = (tree.text(path) for tree, changed in self._versions.changed.items() if path in changed)
        agreeing = [text for text in others if text and not self._code_difference(file, path, text)]
        if difference:
            return difference if agreeing else self._doubt(file, path, source) or difference
        # A listing shows that a comment grew or shrank by its line numbers.
        line = listing and is_c_like(path) and agreeing and agreement.first_line_that_moved(listing, source)
        if line and not all(agreement.first_line_that_moved(listing or "", each) for each in agreeing):
            return StaleFile(path, "has other comments or another layout than when it was listed", line)
        if self._has_graph_of_another_build(self._docs.page_path(file) or ""):
            return StaleFile(path, "has a page and an include graph from different builds")
        return Match(path)

    def _of_files(self, tick: Callable[[int, int], None]) -> Iterator[Outcome]:
        self._tree.tree.prefetch(filter(None, self._found.values()))
        for done, (file, path) in enumerate(self._found.items()):
            tick(done, len(self._found))
            try:
                if outcome := self._of_code(file, path) if path else self._missing(file.shown):
                    yield outcome
            except MapdiffError as error:
                yield Unchecked(path or file.shown, str(error), is_error=True)

    def _entries(self) -> list[Declaration]:
        """Returns them with the repository's paths."""
        find = functools.cache(self._tree.finder(NEW).find)
        found = (each for each in Shown(self._site).all() if not names.is_directory_page(kinds.stem_of(each.page)))
        return [each._replace(path=(each.path and find(each.path)) or "") for each in found]

    def _of_entries(self, entries: Sequence[Declaration], documented: set[str]) -> Iterator[Outcome]:
        pages = self._site.pages
        listed = {path for file, path in self._found.items() if file.link and pages.path_of(file.link, "_source")}
        unlisted = set(filter(is_c_like, documented.difference(listed)))
        topics = Topics(entries, self._versions, documented, unlisted)
        yield from (Match(path) for path, found in topics.files.items() if any(map(topics.is_shown, found)))
        differences = (
            *signature_differences(topics, self._versions, unlisted),
            *CommentCheck(topics, self._versions, pages.whole).differences(),
        )
        for file, is_proved in (each for each in differences if each.file.path):
            if is_proved and not self._tree.has(file.path):
                yield StaleFile(file.path, _GONE)
            else:
                yield file if is_proved else Unchecked(file.path, "it differs in a way that Doxygen may have caused")

    def _since_the_build(self, known: Collection[str]) -> Iterator[Unchecked]:
        """Yields the files that were edited after the docs last changed, and new ones that may belong in them."""
        then, now = self._versions.when_built, self._tree
        places = {(posixpath.dirname(path), suffix(path)) for path in known if now.has(path)}
        if top := posixpath.commonpath([folder for folder, _ in places] or [""]):
            places |= {(top, ending) for _, ending in places}
        for path in now.tree.paths() if then is not now else ():
            if path in known and then.has(path) and then.differs(now, path) and then.text(path) != now.text(path):
                yield Unchecked(path, "edited since the docs last changed, in a way that the docs cannot confirm")
            elif path not in known and not then.has(path):
                folders = [path[:at] for at, sign in enumerate(path) if sign == "/"] or [""]
                if any((folder, suffix(path)) in places for folder in folders):
                    yield Unchecked(path, "new since the docs last changed, and not in them")

    def outcomes(self, tick: Callable[[int, int], None]) -> list[Outcome]:
        """Returns the gravest for each file. It is empty if these are not the sources of the site."""
        if not (any(self._found.values()) if self._found else any(map(is_code, self._tree.tree.paths()))):
            return []
        entries = self._entries()
        documented = {path for path in (*self._found.values(), *(each.path for each in entries)) if path}
        found = [*self._of_files(tick), *self._of_entries(entries, documented)]
        found += (Unchecked(path, cause, is_error=True) for path, cause in self._site.pages.problems().items())
        found += self._since_the_build(documented | {each.path for each in found})
        gravest: dict[str, Outcome] = {path: Unchecked(path, _NOT_SHOWN) for path in documented}
        found.reverse()  # Of equal ones, the first is told.
        return list((gravest | {each.path: each for each in sorted(found, key=_weight)}).values())
