"""The repository's sources, as they bear on one docs folder: where its files are, and which trees may be theirs."""

import functools
from collections.abc import Callable, Iterable, Sequence

from mapdiff.age import AGES, NEW, OLD, Age
from mapdiff.cpp.code import Code, read_code
from mapdiff.cpp.lexer import decode
from mapdiff.doxygen import agreement
from mapdiff.doxygen.pair import SitePair
from mapdiff.doxygen.paths import SourcePaths
from mapdiff.errors import MapdiffError
from mapdiff.inputs.revision import UNKNOWN, SourceTree
from mapdiff.project.model import Entity, Key
from mapdiff.project.project import Project
from mapdiff.project.suffixes import is_c_like, is_code


class CodeTree:
    """A tree of sources as text and as code. Both are None for a file that it lacks, or that cannot be read."""

    def __init__(self, tree: SourceTree) -> None:
        self.tree = tree
        self.text = functools.lru_cache(maxsize=512)(self._text)
        self.code = functools.lru_cache(maxsize=512)(self._code)

    def has(self, path: str | None) -> bool:
        return path in self.tree.paths()

    def _text(self, path: str | None) -> str | None:
        try:
            return decode(self.tree.read(path)) if path and self.has(path) else None
        except MapdiffError:
            return None

    def _code(self, path: str | None) -> Code | None:
        try:
            return None if (text := self.text(path)) is None else read_code(text.split("\n"))
        except MapdiffError:
            return None

    def differs(self, other: "CodeTree", path: str) -> bool:
        if not (self.has(path) and other.has(path)):
            return self.has(path) != other.has(path)
        ids = self.tree.content_id(path), other.tree.content_id(path)
        return self.text(path) != other.text(path) if UNKNOWN in ids else ids[0] != ids[1]


class DocumentedFiles:
    """The files of one revision of the docs, by what the docs alone say."""

    def __init__(self, docs: Project, files: Callable[[], Iterable[Entity]], shown: Callable[[Entity], str]) -> None:
        """`shown` gives a file's path as Doxygen shows it."""
        self.docs, self._files, self._shown = docs, files, shown
        self._finder = functools.cache(self._make_finder)

    @functools.cached_property
    def all(self) -> dict[Key, Entity]:
        return {file.key: file for file in self._files()}

    def _make_finder(self, sources: CodeTree) -> SourcePaths:
        return SourcePaths(sources.tree.paths(), lambda: map(self._shown, self.all.values()))

    def path_in(self, sources: CodeTree, file: Entity) -> str | None:
        shown = "" if file.is_external else self._shown(file)
        return self._finder(sources).find(shown) if shown else None

    def usual_places(self, sources: CodeTree, file: Entity) -> list[str]:
        """Where a file that the tree lacks would lie."""
        shown = self._shown(file)
        return self._finder(sources).usual_places(shown) or [shown]

    def _listed_includes(self, file: Entity) -> list[str] | None:
        found = self.docs.dependencies(file, "includes") if is_c_like(file.name or "") else None
        return [each.spelling for each in found.listed] if found and found.is_certain else None

    @functools.cached_property
    def _lists_includes(self) -> bool:
        """SHOW_INCLUDE_FILES can turn all lists off. Only a file without a listing shows whether it did."""
        return any(self._listed_includes(file) for file in self.all.values() if not self.docs.code(file))

    def agrees(self, file: Entity, source: str) -> bool:
        """Whether the file's listing, or else its list of includes, is that of this text."""
        if listing := self.docs.code(file):
            return agreement.first_line_that_differs(listing, source, file.name or "") is None
        listed = self._listed_includes(file)
        if listed is None or not all(listed) or not (listed or self._lists_includes):
            return True
        return not agreement.unlisted_includes(listed, source) and not agreement.unwritten_includes(listed, source)


class RepositorySources:
    def __init__(self, sites: SitePair, documented: Sequence[DocumentedFiles]) -> None:
        self._sites, self.documented = sites, documented
        self._trees: dict[SourceTree, CodeTree] = {}
        self.path = functools.cache(self._path)

    def _code_tree(self, tree: SourceTree | None) -> CodeTree | None:
        """None for a tree without code, as a branch for GitHub Pages is."""
        if tree is None or not any(map(is_code, tree.paths())):
            return None
        return self._trees.setdefault(tree, CodeTree(tree))

    @functools.cached_property
    def beside(self) -> list[CodeTree | None]:
        """The sources of the two compared revisions themselves."""
        return [self._code_tree(tree) for tree in self._sites.revisions.sources]

    @functools.cached_property
    def candidates(self) -> list[list[CodeTree]]:
        """For each revision, the sources that its docs may have been built from."""
        if not self.beside[NEW]:
            return [[], []]
        return [list(filter(None, map(self._code_tree, self._built_from(revision)))) for revision in AGES]

    def _built_from(self, revision: Age) -> Iterable[SourceTree | None]:
        """Where the folder has no docs at all, nothing lags behind the revision's own sources."""
        site, revisions = self._sites.sides[revision], self._sites.revisions
        is_empty = not (site.pages.paths or site.maps or self._sites.xml)
        origins = () if is_empty else revisions.built_from(revision, site.root)
        return [revisions.sources[revision]] if is_empty else [each.tree for each in origins]

    @functools.cached_property
    def build_before_old(self) -> CodeTree | None:
        return self._code_tree(self._sites.revisions.build_before_old(self._sites.sides[OLD].root))

    def trees(self, revision: Age) -> list[CodeTree]:
        """All in which to look for one revision's code, its own first."""
        return list(dict.fromkeys(filter(None, (self.beside[revision], *self.candidates[revision]))))

    def _path(self, revision: Age, file: Entity) -> str | None:
        """In the repository."""
        trees = filter(None, (*self.candidates[revision], self.beside[revision], self.beside[revision.other]))
        found = next(filter(None, (self.documented[revision].path_in(tree, file) for tree in trees)), None)
        # A file that only the other revision documents has no link here.
        twin = None if found or file.link else self.documented[revision.other].all.get(file.key)
        return self.path(revision.other, twin) if twin and twin.link else found
