"""The checkout in which mapdiff runs: the likely sources of docs from a patch or the disk, and what is annotated."""

import contextlib
import functools
import os
from collections.abc import Callable, Collection, Iterable
from typing import TYPE_CHECKING

from mapdiff.errors import MapdiffError
from mapdiff.inputs.reading import is_inside
from mapdiff.inputs.revision import SourceTree
from mapdiff.report.basics import Location

if TYPE_CHECKING:
    from mapdiff.inputs.repository import Repository


class SurroundingCheckout(SourceTree):
    """A working tree, which is empty outside a checkout. It imports and starts nothing until asked."""

    def __init__(
        self, directory: str | None = ".", docs: str | None = None, *, unless: "SurroundingCheckout | None" = None
    ) -> None:
        """The checkout around `docs` counts, unless that lies in the one around `directory`.

        It is empty if `unless` is the same checkout.
        """
        self._directory, self._docs, self._unless = directory, docs, unless

    @functools.cached_property
    def repository(self) -> "Repository | None":
        from mapdiff.inputs.repository import Repository

        here = Repository(self._directory) if self._directory else None
        chosen = here if here and here.working_tree else None
        if self._docs:
            # Docs that were downloaded may bring a .git folder along.
            around_docs = Repository(self._docs, trusted=False)
            # A clone inside the checkout, as of a gh-pages branch, holds the docs without their sources.
            if (top := around_docs.working_tree) and not (chosen and is_inside(chosen.top, top)):
                chosen = around_docs
        other = self._unless and self._unless.repository
        return None if chosen and other and chosen.top == other.top else chosen

    @functools.cached_property
    def _tree(self) -> SourceTree:
        from mapdiff.inputs.git_files import GitTree, list_working_tree

        if self.repository:
            with contextlib.suppress(MapdiffError):
                listing = list_working_tree(self.repository, (), ids=False)
                return GitTree(self.repository, lambda: listing)
        return SourceTree()

    def paths(self) -> Collection[str]:
        return self._tree.paths()

    def read(self, path: str) -> bytes:
        return self._tree.read(path)

    def prefetch(self, paths: Iterable[str]) -> None:
        self._tree.prefetch(paths)


def locator(base: str | None) -> Callable[[Location], Location | None]:
    """Turns places that start from `base`, or else from the top of the repository, into places in the checkout."""
    from mapdiff.inputs.repository import Repository

    # The docs may lie in another repository than the one that is annotated, or in none.
    found = Repository().working_tree or Repository(base or ".").working_tree or os.environ.get("GITHUB_WORKSPACE")
    top = os.path.join(os.path.realpath(found or "."), "")

    def locate(place: Location) -> Location | None:
        path = os.path.realpath(os.path.join(base or top, place.path))
        inside = path.removeprefix(top).replace(os.sep, "/")
        return Location(inside, place.line, in_repository=True) if path.startswith(top) else None

    return locate
