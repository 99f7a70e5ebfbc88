"""One folder of Doxygen's HTML output in one revision, and which of its pages an earlier build must have written."""

import functools
import re
from collections import defaultdict
from collections.abc import Collection, Iterable
from typing import NamedTuple

from mapdiff.check.links import breaks_links, links_in, loosely
from mapdiff.check.roles import INDEXES, LISTED_IN, Role, role_by_content, role_of
from mapdiff.doxygen import kinds, names
from mapdiff.doxygen.parse.page import is_cut_off
from mapdiff.errors import MapdiffError
from mapdiff.inputs.reading import as_text
from mapdiff.inputs.revision import PAGE_SUFFIXES, Revision, Revisions

_VERSION = re.compile(rb'Doxygen (\d+\.\d[^\s"<>]*)(?: \([^()<>]*\))?(?: -->|")')
"""In the comment that follows any header, or in the standard header's `generator`."""
_NOT_PAGES = (".js", ".tex", ".xml", ".xsd", ".rtf", ".md", ".png", ".svg", ".map", ".md5")


class ScannedPage(NamedTuple):
    version: bytes
    """Of the Doxygen that wrote it. Empty for a page that is not Doxygen's."""
    role: Role
    links: set[str]


def by_root(revision: Revision) -> dict[str, list[str]]:
    """The revision's paths by their folder. Those that CREATE_SUBDIRS spreads out count for the folder above."""
    by_folder = defaultdict(list)
    for path in revision.paths():
        by_folder[path.rpartition("/")[0]].append(path)
    found: dict[str, list[str]] = defaultdict(list)
    for paths in by_folder.values():
        found[names.site_root(paths[0])] += paths
    return found


def read_whole(revision: Revision, path: str) -> bytes:
    """Raises MapdiffError, with the path, also for a page of Doxygen's that is cut off and so has lost links."""
    try:
        data = revision.read(path).data
    except MapdiffError as error:
        raise MapdiffError(f"{path}: {error}") from None
    if b"</html" in data[-4096:] or path.endswith((".js", ".svg", ".md")):
        return data
    is_doxygens = _VERSION.search(data) or (not data.strip() and role_of(kinds.stem_of(path)) is not Role.FREE)
    if is_doxygens and is_cut_off(as_text(data)):
        raise MapdiffError(f"{path}: the page is cut off")
    return data


class Output:
    """Its readers raise MapdiffError for a page that cannot be read."""

    def __init__(self, revision: Revision, root: str, paths: Collection[str]) -> None:
        self.revision, self.root, self.paths = revision, root, paths
        self.page = functools.lru_cache(maxsize=4096)(self._page)

    @functools.cached_property
    def suffixes(self) -> tuple[str, ...]:
        """Those of the pages. HTML_FILE_EXTENSION is free text, so the index shows it."""
        start = f"{self.root}index."
        unusual = {path[len(start) - 1 :] for path in self.paths if path.startswith(start)}.difference(_NOT_PAGES)
        return (*PAGE_SUFFIXES, *sorted(each for each in unusual if each.count(".") == 1 and each not in PAGE_SUFFIXES))

    @functools.cached_property
    def pages(self) -> list[str]:
        suffixes = self.suffixes
        return [path for path in self.paths if path.endswith(suffixes)]

    def is_changed(self, revisions: Revisions) -> bool:
        """For a folder of the new revision: whether the change writes any page of it."""
        return any(not revisions.old.has(path) or revisions.differs(path) for path in self.pages)

    def _page(self, path: str) -> ScannedPage:
        data = read_whole(self.revision, path)
        version, stem = _VERSION.search(data), kinds.stem_of(path)
        role = Role.MINOR if self._is_in_unlisted_namespace(stem) else role_by_content(stem, data)
        return ScannedPage(version[1] if version else b"", role, links_in(path, data))

    @functools.cached_property
    def _by_stem(self) -> dict[str, list[str]]:
        found = defaultdict(list)
        for path in self.pages:
            found[kinds.stem_of(path)].append(path)
        return found

    def pages_named(self, stems: Iterable[str]) -> list[str]:
        """Returns the pages that have these names, in any folder and with any extension."""
        return [path for stem in stems for path in self._by_stem.get(stem, ())]

    def _is_in_unlisted_namespace(self, stem: str) -> bool:
        """The index of namespaces leaves out one that lies in a namespace without a page."""
        outer = (stem[: found.start()] for found in re.finditer("_1_1", stem))
        return stem.startswith("namespace") and any(each not in self._by_stem for each in outer)

    def is_left_by_name(self, path: str) -> bool:
        """Tells whether an index would list this page if the present build had written it, going by its name."""
        stem = kinds.stem_of(path)
        role = Role.MINOR if self._is_in_unlisted_namespace(stem) else role_of(stem)
        return self.would_be_listed(role) and not (role is Role.COUNTER and self.has_short_names)

    @functools.cached_property
    def _suffix(self) -> str | None:
        """That of the present build's pages. None if there is no front page, or if nothing tells which of two it is."""
        fronts = [path for each in self.suffixes if self.revision.has(path := f"{self.root}index{each}")]
        fronts = [path for path in fronts if self.page(path).version] or fronts
        # After a change of HTML_FILE_EXTENSION, both front pages load the new menu.
        for menu in (f"{self.root}{name}" for name in ("menudata.js", "navtreedata.js")):
            if fronts[1:] and self.revision.has(menu) and all(menu in self.page(path).links for path in fronts):
                fronts = [path for path in fronts if path in self.page(menu).links]
        return fronts[0].removeprefix(f"{self.root}index") if len(fronts) == 1 else None

    def _present(self, stems: Iterable[str]) -> list[str]:
        paths = (f"{self.root}{stem}{self._suffix}" for stem in stems if self._suffix)
        return [path for path in paths if self.revision.has(path)]

    @functools.cached_property
    def _version(self) -> bytes:
        """Of the present build. Where the author replaced the front page, another index tells."""
        return next(filter(None, (self.page(path).version for path in self._present(INDEXES))), b"")

    def is_of_another_build(self, path: str) -> bool:
        return self.page(path).version != self._version or not path.endswith(self._suffix or "")

    @functools.cached_property
    def indexes(self) -> list[str]:
        """The front page and the indexes of its build, linked to or not. Empty if there is no front page."""
        if not (present := self._present(INDEXES)) or not self._version:
            return []
        linked = {present[0], *self.page(present[0]).links}
        return [path for path in present if path in linked or not self.is_of_another_build(path)]

    @functools.cached_property
    def listed(self) -> set[str]:
        """The pages that the indexes link to, and the indexes themselves."""
        suffixes = self.suffixes
        linked = {link for path in self.indexes for link in self.page(path).links if link.endswith(suffixes)}
        missing = set(map(loosely, linked.difference(self.pages)))
        misspelled = (path for path in self.pages if (missing and loosely(path) in missing) or breaks_links(path))
        return {*self.indexes, *linked, *misspelled}

    @functools.cached_property
    def listed_by_name(self) -> dict[str, str]:
        return {kinds.stem_of(path): path for path in self.pages if path in self.listed}

    @functools.cached_property
    def has_short_names(self) -> bool:
        indexes = [path for path in self.indexes if kinds.stem_of(path) in ("index", "files", "annotated")]
        stems = (kinds.stem_of(link) for path in indexes for link in self.page(path).links if "a0" in link)
        return any(names.counter(stem.removesuffix("_source")) is not None for stem in stems)

    @functools.cached_property
    def _indexed_roles(self) -> set[Role]:
        stems = {kinds.stem_of(path) for path in self.indexes if self.page(path).version}
        return {role for role, indexes in LISTED_IN.items() if not stems.isdisjoint(indexes)}

    def lists_pages(self) -> bool:
        """Whether it has the index of the pages that authors write."""
        return "pages" in map(kinds.stem_of, self.indexes)

    def has_contents(self) -> bool:
        """Whether there is a front page and an index of files, classes or the like. Only they rule a page out."""
        return bool(self._indexed_roles)

    def would_be_listed(self, role: Role) -> bool:
        """Whether an index is there that lists each page of this role that the present build wrote."""
        return role in self._indexed_roles

    @property
    def main_indexes(self) -> list[str]:
        """The front page, and the indexes of files, classes, namespaces and groups."""
        main = {"index", *(name for each in LISTED_IN.values() for name in each)}
        return [path for path in self.indexes if kinds.stem_of(path) in main]
