"""Tells a file that is missing from a repository from one that was never meant to be in it."""

import contextlib
import functools
import posixpath
import re

from mapdiff.errors import MapdiffError
from mapdiff.inputs.reading import as_text
from mapdiff.inputs.revision import SourceTree
from mapdiff.options import matcher

_TEMPLATE_SUFFIXES = (".in", ".cmake", ".tpl", ".template", ".j2", ".proto", ".y", ".yy", ".l", ".ll", ".ui", ".idl")


class ExpectedFiles:
    def __init__(self, tree: SourceTree) -> None:
        self._tree = tree
        self._text = functools.cache(self._read)

    def _read(self, path: str) -> str:
        with contextlib.suppress(MapdiffError):
            return as_text(self._tree.read(path))
        return ""

    @functools.cached_property
    def _folders(self) -> set[str]:
        return set(map(posixpath.dirname, self._tree.paths()))

    @functools.cached_property
    def _templates(self) -> set[str]:
        """The names, up to their first dot, of files from which a build makes sources."""
        paths = (path for path in self._tree.paths() if path.endswith(_TEMPLATE_SUFFIXES))
        return {posixpath.basename(path).partition(".")[0] for path in paths}

    def _is_ignored(self, path: str) -> bool:
        folders = (path[: at + 1] for at in range(-1, len(path)) if at < 0 or path[at] == "/")
        return any(matcher(self._text(f"{each}.gitignore").split())(path.removeprefix(each)) for each in folders)

    def should_have(self, path: str) -> bool:
        """Whether a missing file would be in the repository if it existed: not made by a build, nor in a submodule."""
        folder, name = posixpath.split(path)
        if folder not in self._folders or name.partition(".")[0] in self._templates:
            return False
        return path not in self._tree.links() and not self._is_ignored(path)

    def kept_in(self, path: str) -> str | None:
        """The submodule or link that holds a file, which somebody wrote though the tree lacks it."""
        submodules = re.findall(r"^\s*path\s*=\s*(.*\S)", self._text(".gitmodules"), re.MULTILINE)
        folders = (f"{each}/" for each in (*submodules, *self._tree.links()))
        return next((each for each in folders if f"{path}/".startswith(each)), None)
