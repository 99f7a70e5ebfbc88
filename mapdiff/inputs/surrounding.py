"""The checkout in which mapdiff runs, as the likely sources of docs that come as a patch, as files or as folders."""

import contextlib
import functools
import os
from collections.abc import Collection, Iterable, Iterator, Mapping
from typing import TYPE_CHECKING

from mapdiff.errors import MapdiffError
from mapdiff.inputs.revision import UNKNOWN, read_each

if TYPE_CHECKING:
    from mapdiff.inputs.git import GitTree
    from mapdiff.inputs.repository import Repository


class SurroundingCheckout:
    """A SourceTree, which is empty outside a checkout. It neither imports nor starts anything until it is asked."""

    def __init__(self, directory: str = ".", docs: str | None = None) -> None:
        """`docs` is the folder of the new docs. Its checkout counts, unless that lies in the one around `directory`."""
        self._directory, self._docs = directory, docs

    @functools.cached_property
    def _repository(self) -> "Repository | None":
        from mapdiff.inputs.repository import Repository

        # Docs that were downloaded may bring a .git folder along.
        around_docs = [Repository(self._docs, trusted=False)] if self._docs else []
        chosen = None
        for repository in Repository(self._directory), *around_docs:
            with contextlib.suppress(MapdiffError):
                top = os.path.join(repository.top, "")
                # A clone inside the checkout, as of a gh-pages branch, holds the docs without their sources.
                if not (chosen and top.startswith(os.path.join(chosen.top, ""))):
                    chosen = repository
        return chosen

    @functools.cached_property
    def _tree(self) -> "GitTree | None":
        from mapdiff.inputs.git import GitTree
        from mapdiff.inputs.listing import list_working_tree

        if not self._repository:
            return None
        try:
            listing = list_working_tree(self._repository, (), ids=False)
        except MapdiffError:
            return None
        return GitTree(self._repository, lambda: listing)

    def paths(self) -> Collection[str]:
        return self._tree.paths() if self._tree else ()

    def read(self, path: str) -> bytes:
        if not (self._repository and self._tree):
            raise MapdiffError("not in a git checkout")
        # A file outside a sparse checkout is read by a git process, which nobody would end later.
        with self._repository:
            return self._tree.read(path)

    def read_all(self, paths: Iterable[str]) -> Iterator[tuple[str, bytes | MapdiffError]]:
        return read_each(self.read, paths)

    def content_id(self, path: str) -> str:
        return UNKNOWN

    def links(self) -> Mapping[str, str]:
        return {}

    def prefetch(self, paths: Iterable[str]) -> None:
        if self._tree:
            self._tree.prefetch(paths)
