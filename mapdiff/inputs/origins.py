"""Finds the sources that each side's docs were built from.

The user may name them. Otherwise they are looked for at the commit that last changed the docs: a tool that deploys docs
to a branch of their own names the source commit in its message, and docs that lie beside their sources have those.
"""

import contextlib
import functools
import os
import posixpath
import re
from collections.abc import Callable, Sequence
from typing import NamedTuple

from mapdiff.age import AGES, NEW, OLD, Age
from mapdiff.errors import MapdiffError, within
from mapdiff.inputs.git_files import commit_tree
from mapdiff.inputs.on_disk import Folder
from mapdiff.inputs.ranges import Range
from mapdiff.inputs.reading import is_inside
from mapdiff.inputs.repository import Repository
from mapdiff.inputs.revision import Origin, Revision, Revisions, SourceTree, has_page_suffix
from mapdiff.inputs.surrounding import SurroundingCheckout

_MOST_HASHES = 5
_STEPS_BACK = (1, 2, 4, 8, 16, 32, 64)
"""Any version from before an edit can prove it, and each costs a reading of the files that differ."""


def hashes_in(message: str) -> list[str]:
    """The words of a commit's message that may be the hash of its docs' sources, the longest first."""
    if message.startswith("Revert "):  # It quotes the message of the docs that it takes away.
        return []
    words = dict.fromkeys(re.findall(r"(?<![^\W_])[0-9a-f]{7,64}(?![^\W_])", message))
    return sorted(words, key=len, reverse=True)[:_MOST_HASHES]


def with_sources(revisions: Revisions, old: Origin, new: Origin) -> Revisions:
    """Gives the docs these sources, so that no others are looked for."""
    return revisions._replace(sources=(old.tree, new.tree), built_from=lambda age, _root: [(old, new)[age]])


class _Place(NamedTuple):
    """Where git has one side's docs."""

    docs: Revision
    repository: Repository
    commit: str | None
    """None for docs on disk or in the index, which may have been built anew since HEAD."""
    folder: str = ""
    uncommitted: Origin | None = None
    """The sources that lie beside such docs."""

    def path(self, root: str) -> str:
        return posixpath.join(self.folder, root).rstrip("/")


class Origins(contextlib.ExitStack):
    """Tells a Revisions where its sources are. As a context manager, it ends the git processes that read them."""

    def __init__(
        self,
        here: Repository,
        given: Sequence[str] | None,
        sources_in: str | None,
        find_commit: Callable[[Repository, str], str | None] = Repository.commit,
    ) -> None:
        super().__init__()
        self._here, self._given = here, given
        self._home = here if sources_in is None else Repository(sources_in)
        self._find_commit, self._last_change = functools.cache(find_commit), functools.cache(Repository.last_change)
        self._trees: dict[str, SourceTree] = {}
        if sources_in is not None:
            with within(f"--sources-in {sources_in}"):
                self._home.run("rev-parse", "--git-dir")
        self.enter_context(self._here)
        self.enter_context(self._home)

    def of_files(self, revisions: Revisions) -> Revisions:
        """Gives a patch or two files the sources that the user named. They have no history to search."""
        return with_sources(revisions, *map(self._given_origin, self._given)) if self._given else revisions

    def of_commits(self, revisions: Revisions, commits: Range) -> Revisions:
        places: dict[Age, _Place] = {}
        for age in AGES if commits.old else [NEW]:
            commit, tree = commits.sides[age], revisions.sources[age]
            assert tree
            if commit:
                self._trees[commit] = tree
            uncommitted = None if commit else Origin(tree, ".")
            places[age] = _Place(revisions.sides[age], self._here, commit, commits.folders[age], uncommitted)
        return self._with_history(revisions, places.get)

    def of_folders(self, revisions: Revisions, old: str, new: str) -> Revisions:
        place_of = functools.cache(lambda age: self._place_of_folder((old, new)[age], revisions, age))
        return self._with_history(revisions, place_of)

    def _place_of_folder(self, folder: str, revisions: Revisions, age: Age) -> _Place | None:
        repository = self.enter_context(Repository(folder, trusted=False))  # Downloaded docs may bring a .git along.
        if (below := repository.prefix) is None:
            return None
        beside, uncommitted = revisions.sources[age], None
        if isinstance(beside, SurroundingCheckout) and beside.repository:
            top = beside.repository.top
            if is_inside(top, folder) and top != os.path.realpath(folder):  # Docs that fill a checkout have no sources.
                uncommitted = Origin(beside, "." if top == self._here.working_tree else top)
        if repository.top == self._here.working_tree:
            repository = self._here
        return _Place(revisions.sides[age], repository, None, below, uncommitted)

    def _with_history(self, revisions: Revisions, place_of: Callable[[Age], _Place | None]) -> Revisions:
        @functools.cache
        def search(age: Age, root: str) -> tuple[list[Origin], str | None]:
            return self._search(place, root) if (place := place_of(age)) else ([], None)

        if self._given:
            return self.of_files(revisions)._replace(
                deployed_from=lambda root: [each for each in search(NEW, root)[0][:1] if each.is_named],
                history=functools.partial(self._ancestors, self._given[NEW]),
            )
        return revisions._replace(
            built_from=lambda age, root: search(age, root)[0],
            missing_commit=lambda age, root: search(age, root)[1],
            build_before_old=lambda root: self._build_before(place_of(OLD), root),
        )

    def _ancestors(self, name: str) -> list[SourceTree]:
        commit = self._find_commit(self._home, name)
        line = self._home.run("rev-list", "--first-parent", f"-{_STEPS_BACK[-1] + 1}", commit).split() if commit else []
        found = dict.fromkeys(line[min(steps, len(line) - 1)] for steps in _STEPS_BACK if line)
        return [self._origin(self._home, each).tree for each in found]

    def _search(self, place: _Place, root: str) -> tuple[list[Origin], str | None]:
        """A site's possible sources, the likeliest first, and a hash that its message names in vain."""
        # Where the site fills its branch, the last deploy counts even if it changed no page, or the clone is shallow.
        last = None if place.path(root) else place.commit or place.repository.commit("HEAD")
        deploy = last if last and hashes_in(place.repository.message(last)) else self._last_build(place, root)
        hashes = hashes_in(place.repository.message(deploy)) if deploy else []
        if deploy and hashes and not (place.commit or self._is_as_committed(place, deploy, root)):
            hashes = []
        named = [found for each in hashes if (found := self._named_origin(each, place.repository))]
        # Where docs are committed beside their sources, a message may cite any other commit, as a cherry-pick's does.
        cited = [each for each in named if posixpath.join(place.path(root), "index.html") in each.tree.paths()]
        beside = [place.uncommitted] if place.uncommitted else []
        is_docs_branch = last and named and not cited
        if not is_docs_branch and (built := self._last_build(place, root)):
            beside.append(self._origin(place.repository, built))
        # A word of only digits or only letters is more often a build's number, or English.
        in_vain = None if named else next((each for each in hashes if not (each.isdigit() or each.isalpha())), None)
        return [*(each for each in named if each not in cited), *beside, *cited], in_vain

    def _last_build(self, place: _Place, root: str) -> str | None:
        return self._last_change(place.repository, place.commit or "HEAD", place.path(root))

    def _is_as_committed(self, place: _Place, commit: str, root: str) -> bool:
        """Whether a site's pages on disk are still those of this commit."""
        paths = (path for path in place.docs.paths() if path.startswith(posixpath.join(root, "")))
        pages = {place.path(path): path for path in paths if has_page_suffix(path)}
        try:
            return all(  # A checkout may have other line ends.
                isinstance(data, bytes) and data.splitlines() == place.docs.read(pages[path]).data.splitlines()
                for path, data in self._origin(place.repository, commit).tree.read_all(pages)
            )
        except MapdiffError:
            return False

    def _build_before(self, place: _Place | None, root: str) -> SourceTree | None:
        last = place and self._last_build(place, root)
        if not (place and last and (before := place.repository.commit(f"{last}^"))):
            return None
        origins, _ = self._search(place._replace(commit=before, uncommitted=None), root)
        return origins[0].tree if origins else None

    def _origin(self, repository: Repository, commit: str, *, is_named: bool = False) -> Origin:
        return Origin(self._trees.setdefault(commit, commit_tree(repository, commit)), commit, is_named)

    def _named_origin(self, name: str, beside: Repository | None = None) -> Origin | None:
        if commit := self._find_commit(self._home, name):
            return self._origin(self._home, commit, is_named=True)
        if beside and (commit := beside.commit(name)):  # Nothing is fetched into docs that may have been downloaded.
            return self._origin(beside, commit, is_named=True)
        return None

    def _given_origin(self, name: str) -> Origin:
        """The revision of this name, or else the folder: a site's folders are often named after the project's tags."""
        if found := self._named_origin(name):
            return found
        if not os.path.isdir(name):
            raise MapdiffError(f"--sources {name}: no such revision or folder; fetch it, or give --sources-in DIR")
        prefix, checkout = Repository(name, trusted=False).prefix, SurroundingCheckout(name)
        # At the top of a checkout, git tells the project's files from what was built or installed there.
        return Origin(checkout if prefix == "" else Folder(name), name, is_named=True, prefix=prefix)
