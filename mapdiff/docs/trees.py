"""The trees of sources that may bear on one docs folder, read as text, and which files they should hold."""

import functools
import posixpath
import re
from collections.abc import Callable, Iterable

from mapdiff.age import AGES, NEW, OLD, Age
from mapdiff.cpp.lexer import decode
from mapdiff.cpp.suffixes import is_code
from mapdiff.doxygen.paths import SourcePaths
from mapdiff.doxygen.site import SitePair
from mapdiff.errors import MapdiffError
from mapdiff.inputs.revision import UNKNOWN, Origin, SourceTree
from mapdiff.options import matcher

_TEMPLATE_SUFFIXES = (".in", ".cmake", ".tpl", ".template", ".j2", ".proto", ".y", ".yy", ".l", ".ll", ".ui", ".idl")


class TextTree:
    def __init__(self, origin: Origin, shown: Callable[[Age], Iterable[str]]) -> None:
        self.origin, self.tree = origin, origin.tree
        self.text = functools.lru_cache(maxsize=512)(self._text)
        """None for a file that the tree lacks, or that cannot be read."""
        self.finder = functools.cache(lambda age: SourcePaths(self.tree.paths(), lambda: shown(age)))
        """It finds the files by the paths that one revision's docs show."""

    def has(self, path: str) -> bool:
        return path in self.tree.paths()

    def _text(self, path: str) -> str | None:
        try:
            return decode(self.tree.read(path)) if self.has(path) else None
        except MapdiffError:
            return None

    def differs(self, other: "TextTree", path: str) -> bool:
        if not (self.has(path) and other.has(path)):
            return self.has(path) != other.has(path)
        ids = self.tree.content_id(path), other.tree.content_id(path)
        return self.text(path) != other.text(path) if UNKNOWN in ids else ids[0] != ids[1]

    @functools.cached_property
    def _folders(self) -> set[str]:
        return set(map(posixpath.dirname, self.tree.paths()))

    @functools.cached_property
    def _templates(self) -> set[str]:
        """The names, up to their first dot, of files from which a build makes sources."""
        paths = (path for path in self.tree.paths() if path.endswith(_TEMPLATE_SUFFIXES))
        return {posixpath.basename(path).partition(".")[0] for path in paths}

    def _is_ignored(self, path: str) -> bool:
        folders = (path[: at + 1] for at in range(-1, len(path)) if at < 0 or path[at] == "/")
        lists = {each: re.sub(r"(?m)^#.*", "", self.text(f"{each}.gitignore") or "").split() for each in folders}
        return any(matcher(patterns)(path.removeprefix(folder)) for folder, patterns in lists.items())

    def should_have(self, path: str) -> bool:
        """Whether a missing file would be in the repository if it existed: not made by a build, nor in a submodule."""
        folder, name = posixpath.split(path)
        if folder not in self._folders or name.partition(".")[0] in self._templates:
            return False
        return path not in self.tree.links() and not self._is_ignored(path)

    def kept_in(self, path: str) -> str | None:
        """The submodule or link that holds a file, which somebody wrote though the tree lacks it."""
        submodules = re.findall(r"^\s*path\s*=\s*(.*\S)", self.text(".gitmodules") or "", re.MULTILINE)
        folders = (f"{each}/" for each in (*submodules, *self.tree.links()))
        return next((each for each in folders if f"{path}/".startswith(each)), None)


class Trees:
    """Finds the trees, each once. One without code, as a branch for GitHub Pages is, counts as none."""

    def __init__(self, sites: SitePair, shown: Callable[[Age], Iterable[str]]) -> None:
        """`shown` gives the paths of all files that one revision's docs show."""
        self._sites, self._revisions, self._shown = sites, sites.revisions, shown
        self._known: dict[SourceTree, TextTree | None] = {}
        self.is_another_branch = functools.cache(self._is_another_branch)  # Many edits are on one page.

    def _of(self, origin: Origin) -> TextTree | None:
        if origin.tree not in self._known:
            has_code = any(map(is_code, origin.tree.paths()))
            self._known[origin.tree] = TextTree(origin, self._shown) if has_code else None
        return self._known[origin.tree]

    @functools.cached_property
    def candidates(self) -> list[list[TextTree]]:
        """For each revision, the sources that its docs may have been built from, the likeliest first."""
        origins = (self._revisions.built_from(age, self._sites.sides[age].root) for age in AGES)
        return [list(filter(None, map(self._of, each))) for each in origins]

    @functools.cached_property
    def beside(self) -> list[TextTree | None]:
        """The sources of the two compared revisions themselves."""
        named = {tree.tree: tree for side in self.candidates for tree in side}
        return [named.get(tree) or self._of(Origin(tree, "")) if tree else None for tree in self._revisions.sources]

    def before_old(self) -> TextTree | None:
        """The sources at the last commit but one that changed the old docs."""
        tree = self._revisions.build_before_old(self._sites.sides[OLD].root)
        return self._of(Origin(tree, "")) if tree else None

    def _is_another_branch(self, page: str) -> bool:
        """Whether the checkout around a patch has this page, but not as the patch leaves it."""
        if self._revisions.whole or not (checkout := self.beside[NEW]) or not checkout.has(page):
            return False
        data, partial = self._revisions.new.evidence(page)
        try:
            return bool(data) and not partial and checkout.text(page) != decode(data)
        except MapdiffError:
            return True

    def of_revision(self, age: Age) -> list[TextTree]:
        """All in which to look for one revision's code, its own first."""
        return list(dict.fromkeys(filter(None, (self.beside[age], *self.candidates[age]))))
