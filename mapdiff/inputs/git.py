"""Opens a range of commits, as docs or as sources. Paths start at the top of the repository."""

import functools
import posixpath
from collections.abc import Iterable, Iterator, Sequence

from mapdiff.age import NEW, Age
from mapdiff.errors import MapdiffError
from mapdiff.inputs.git_files import GitFiles, GitTree, as_checked_out, list_changes, list_commit, list_working_tree
from mapdiff.inputs.ranges import Range
from mapdiff.inputs.repository import Repository
from mapdiff.inputs.revision import UNKNOWN, Content, Revision, Revisions, SourcePair, differing, not_entered, some
from mapdiff.report.basics import plural


class Sides:
    """The two sides of a range. A single revision is compared with the working tree or, if `staged`, the index."""

    def __init__(
        self, repository: Repository, commits: Range, pathspecs: Sequence[str] = (), *, staged: bool = False
    ) -> None:
        self._repository, self._pathspecs, (self._before, self._after) = repository, pathspecs, commits.trees
        self._is_stored = bool(commits.new or staged)
        old, new = (lambda: self._old), (lambda: self._new)
        self.trees = GitTree(repository, old, new), GitTree(repository, new, old)

    @functools.cached_property
    def changes(self) -> tuple[GitFiles, GitFiles]:
        """Listings with at least all that differs. Only against the working tree are they whole."""
        if self._is_stored:
            return list_changes(self._repository, self._before, self._after, self._pathspecs)
        return self._old, self._new

    @functools.cached_property
    def _old(self) -> GitFiles:
        listing = list_commit(self._repository, self._before, self._pathspecs) if self._before else GitFiles.empty()
        return listing if self._is_stored else as_checked_out(self._repository, listing, self._new)

    @functools.cached_property
    def _new(self) -> GitFiles:
        if self._is_stored:
            return self._old.with_changes(*self.changes)
        return list_working_tree(self._repository, self._pathspecs)

    @property
    def paths(self) -> set[str]:
        """The files, links and submodules of both sides."""
        return {path for side in (self._old, self._new) for path in (*side.files, *side.links, *side.submodules)}


def is_second_revision(repository: Repository, commits: Range, word: str) -> bool:
    """Whether what was given as a path names a commit and no file, as `topic` does in `git diff main topic`."""
    # As a revision, `:/docs` searches the messages.
    return not word.startswith(":") and bool(repository.commit(word)) and not Sides(repository, commits, [word]).paths


def _behind_links(repository: Repository, pathspecs: Sequence[str], listing: GitFiles) -> Iterator[str]:
    """A sentence for each pathspec that leads into a submodule or through a link, where git finds nothing."""
    here = repository.run("rev-parse", "--show-prefix") if listing.links or listing.submodules else ""
    for pathspec in pathspecs:
        path = posixpath.normpath(pathspec[2:] if pathspec.startswith(":/") else here + pathspec)
        for link in (each for each in listing.links if f"{path}/".startswith(f"{each}/")):
            yield f"not compared: {pathspec}, since {link} is a symbolic link; give the path that it leads to"
        for submodule in (each for each in listing.submodules if path.startswith(f"{each}/")):
            yield f"not compared: {pathspec}, since {submodule} is a submodule; run mapdiff inside it"


def _opened(
    repository: Repository, commits: Range, pathspecs: Sequence[str], *, staged: bool
) -> tuple[Sides, Sides, tuple[str, ...]]:
    """All files, those that the pathspecs select, and notes on pathspecs that lead nowhere. Raises if all do."""
    whole = Sides(repository, commits, staged=staged)
    if not pathspecs:
        return whole, whole, ()
    selected = Sides(repository, commits, pathspecs, staged=staged)
    behind = tuple(_behind_links(repository, pathspecs, whole.trees[NEW].listing()))
    if not selected.paths:
        where = "either revision" if commits.old else "this revision"
        raise MapdiffError("; ".join(behind) or f"{' '.join(pathspecs)}: no such path in {where}")
    return whole, selected, behind


def _leads_out(link: str, target: str) -> bool:
    return posixpath.normpath(posixpath.join(posixpath.dirname(link), target)).partition("/")[0] in ("", "..")


def sources_of_range(
    repository: Repository, commits: Range, pathspecs: Sequence[str] = (), *, staged: bool = False
) -> SourcePair:
    """The sources of a range. The pathspecs choose what is reported on, and all other files can still be read."""
    whole, selected, notes = _opened(repository, commits, pathspecs, staged=staged)
    old, new = selected.changes
    if links := differing(old.links, new.links):  # An `#include` follows those that stay inside.
        links &= {link for tree in whole.trees for link, target in tree.links().items() if _leads_out(link, target)}
    submodules = differing(old.submodules, new.submodules)
    if submodules and not commits.old:
        notes = (f"not read: {plural(len(submodules), 'submodule')} ({some(submodules)})", *notes)
    notes = not_entered(submodules if commits.old else (), links) + notes
    old, new = whole.changes
    changed = differing(old.files, new.files) | differing(old.links, new.links)
    folders = (repository.working_tree,) if repository.working_tree else ()
    pair = SourcePair(*whole.trees, notes, changed, prefixes=commits.folders, folders=folders, submodules=submodules)
    return pair._replace(is_selected=selected.paths.__contains__) if pathspecs else pair


def _docs(selected: GitTree, whole: GitTree) -> Revision:
    """The selected files are compared, and the whole repository is evidence."""
    paths = selected.paths()
    return Revision(
        paths,
        lambda path: Content((selected if path in paths else whole).read(path)),
        lambda path: path in paths or path in whole.paths(),
    )


def docs_of_range(
    repository: Repository, commits: Range, pathspecs: Sequence[str], *, staged: bool = False
) -> Revisions:
    whole, selected, notes = _opened(repository, commits, pathspecs, staged=staged)
    old, new = map(_docs, selected.trees, whole.trees)
    before, after = (tree.listing() for tree in selected.trees)
    notes = not_entered(differing(before.submodules, after.submodules), differing(before.links, after.links)) + notes

    def differs(path: str) -> bool:
        name = after.files.get(path, UNKNOWN)
        return old.bytes_differ(new, path) if name == UNKNOWN else name != before.files.get(path)

    def will_read(files: Iterable[tuple[Age, str]]) -> None:
        repository.blobs.expect(name for age, path in files for name in selected.trees[age].blob_ids([path]))

    sources = (Sides(repository, Range(*commits.sides)) if any(commits.folders) else whole).trees
    prefix = commits.folders[NEW]
    return Revisions(old, new, differs, sources=sources, will_read=will_read, new_prefix=lambda: prefix, notes=notes)
