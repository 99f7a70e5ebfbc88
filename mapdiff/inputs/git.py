"""Opens a range of commits, as docs or as sources. Paths start at the top of the repository."""

import functools
import os
import re
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence

from mapdiff.age import NEW, OLD, Age
from mapdiff.errors import MapdiffError
from mapdiff.inputs import omitted, ranges
from mapdiff.inputs.listing import GitFiles, as_checked_out, list_changes, list_commit, list_index, list_working_tree
from mapdiff.inputs.reading import as_text, is_lfs_pointer, reader_inside
from mapdiff.inputs.repository import Repository
from mapdiff.inputs.revision import (
    UNKNOWN,
    Content,
    Files,
    Revisions,
    SourcePair,
    bytes_differ,
    differing,
    has_docs_suffix,
    read_each,
    suffix,
)

# With CREATE_SUBDIRS, Doxygen spreads one site over folders such as d3/d4f/.
_NAME_IN_SITE = re.compile(r"(?:(?<![^/])d[0-9a-f]/d[0-9a-f]{2}/)?(?<![^/])[^/]*$")


def _is_docs_text(path: str) -> bool:
    return has_docs_suffix(path) and suffix(path) != ".png"


def _fetched_together(path: str, old: GitFiles, new: GitFiles) -> set[str]:
    """The ids of the files that are like this one, for a partial clone to fetch with it.

    Each fetch is a round trip, and nobody knows in advance which files will be read. This takes a few for any number.
    """
    changed = differing(old.files, new.files)
    changed_sites = tuple({_NAME_IN_SITE.sub("", each) for each in changed if _is_docs_text(each)})

    def likeness(each: str) -> tuple[str, str]:
        if each in changed:
            return "changed", "docs" if _is_docs_text(each) else "other"
        place = "in a changed site" if each.startswith(changed_sites) else "elsewhere"
        return place, "docs" if _is_docs_text(each) else suffix(each)

    wanted = likeness(path)
    return {
        name
        for side in (old, new)
        for each, name in side.files.items()
        if each not in side.on_disk and likeness(each) == wanted
    }


class GitTree:
    """One revision as a SourceTree. The listing of the `other` side tells what a partial clone will need."""

    def __init__(
        self, repository: Repository, listing: Callable[[], GitFiles], other: Callable[[], GitFiles] | None = None
    ) -> None:
        self._repository, self.listing, self._other = repository, listing, other or listing

    @functools.cached_property
    def _read_from_disk(self) -> Callable[[str], bytes]:
        return reader_inside(self._repository.top)

    def paths(self) -> Collection[str]:
        return self.listing().files.keys()

    def read(self, path: str) -> bytes:
        listing = self.listing()
        if path not in listing.files:
            raise MapdiffError("no such file in this revision")
        if path in listing.on_disk:
            return self._repository.blobs.behind_pointer(self._read_from_disk(path))
        name = listing.files[path]
        if self._repository.blobs.may_lack(name):
            self._repository.blobs.fetch(_fetched_together(path, listing, self._other()))
        if path in listing.filtered:
            return self._repository.output("-C", self._repository.top, "cat-file", "--filters", f"--path={path}", name)
        return self._repository.blobs.content(name)

    def read_all(self, paths: Iterable[str]) -> Iterator[tuple[str, bytes | MapdiffError]]:
        listing = self.listing()
        unread = dict.fromkeys(paths)
        elsewhere = listing.on_disk | listing.filtered
        in_git = [path for path in unread if path in listing.files and path not in elsewhere]
        for data, path in zip(
            self._repository.blobs.stream([listing.files[path] for path in in_git]), in_git, strict=False
        ):
            if not is_lfs_pointer(data):
                del unread[path]
                yield path, data
        yield from read_each(self.read, unread)

    def content_id(self, path: str) -> str:
        return self.listing().files.get(path, UNKNOWN)

    def links(self) -> Mapping[str, str]:
        links = self.listing().links
        self._repository.blobs.fetch(filter(None, links.values()))
        return {path: self._target(path, name) for path, name in links.items()}

    def _target(self, link: str, name: str) -> str:
        if name == UNKNOWN:
            return os.readlink(os.path.join(self._repository.top, link))
        return as_text(self._repository.blobs.content(name))

    def prefetch(self, paths: Iterable[str]) -> None:
        listing = self.listing()
        self._repository.blobs.fetch(listing.files[path] for path in paths if path not in listing.on_disk)


def commit_tree(repository: Repository, commit: str) -> GitTree:
    return GitTree(repository, functools.cache(lambda: list_commit(repository, commit, ())))


def _docs(selected: GitTree, whole: GitTree) -> Files:
    """The selected files are compared, and the whole repository is evidence."""
    return Files(
        selected.paths(),
        lambda path: Content((selected if path in selected.paths() else whole).read(path)),
        lambda path: path in whole.paths(),
    )


def range_trees(
    repository: Repository, commits: ranges.Range, pathspecs: Sequence[str] = (), *, staged: bool = False
) -> tuple[GitTree, GitTree]:
    """The two sides of a range. A single revision is compared with the working tree or, if `staged`, the index."""
    before, after = commits.trees

    @functools.cache
    def old() -> GitFiles:
        listing = list_commit(repository, before, pathspecs) if before else GitFiles.empty()
        return listing if after or staged else as_checked_out(repository, listing, new())

    @functools.cache
    def new() -> GitFiles:
        if after:
            return list_commit(repository, after, pathspecs)
        return list_index(repository, pathspecs) if staged else list_working_tree(repository, pathspecs)

    return GitTree(repository, old, new), GitTree(repository, new, old)


def is_second_revision(repository: Repository, commits: ranges.Range, word: str) -> bool:
    """Whether what was given as a path names a commit and no file, as `topic` does in `git diff main topic`."""
    if word.startswith(":") or not repository.commit(word):  # As a revision, `:/docs` searches the messages.
        return False
    return not any(any(tree.listing()) for tree in range_trees(repository, commits, [word]))


def _unreached(
    repository: Repository, commits: ranges.Range, pathspecs: Sequence[str], selected: Sequence[GitTree], whole: GitTree
) -> tuple[str, ...]:
    """Notes on the pathspecs that lead where git finds nothing. Raises if all of them together select nothing."""
    if not pathspecs:
        return ()
    behind = omitted.behind_links(repository, pathspecs, whole.listing())
    if not any(any(tree.listing()) for tree in selected):
        where = "either revision" if commits.old else "this revision"
        raise MapdiffError("; ".join(behind) or f"{' '.join(pathspecs)}: no such path in {where}")
    return tuple(behind)


def sources_of_range(
    repository: Repository, commits: ranges.Range, pathspecs: Sequence[str] = (), *, staged: bool = False
) -> SourcePair:
    """The sources of a range. The pathspecs choose what is reported on, and all other files can still be read."""
    old, new = range_trees(repository, commits, staged=staged)
    is_stored = commits.new or staged
    changes = list_changes(repository, *commits.trees) if is_stored else (old.listing(), new.listing())
    targets = functools.cache(lambda: (old.links(), new.links()))

    def is_followed(link: str) -> bool:
        return all(omitted.stays_inside(link, side[link]) for side in targets() if link in side)

    @functools.cache
    def changed() -> set[str]:
        before, after = changes
        return differing(before.files, after.files) | differing(before.links, after.links)

    folders = (repository.working_tree,) if repository.working_tree else ()
    pair = SourcePair(old, new, (), changed, prefixes=commits.folders, folders=folders)
    if pathspecs:
        trees = range_trees(repository, commits, pathspecs, staged=staged)
        reported = trees[OLD].listing(), trees[NEW].listing()
        selected = {path for side in reported for path in (*side.files, *side.links)}
        unreached = _unreached(repository, commits, pathspecs, trees, new)
        pair = pair._replace(notes=unreached, is_selected=selected.__contains__)
    else:
        reported = changes
    return pair._replace(notes=omitted.in_git(*reported, is_followed, has_old=bool(commits.old)) + pair.notes)


def docs_of_range(
    repository: Repository, commits: ranges.Range, pathspecs: Sequence[str], *, staged: bool = False
) -> Revisions:
    """The docs that the two sides of a range hold."""
    selected = range_trees(repository, commits, pathspecs, staged=staged)
    whole = range_trees(repository, commits, staged=staged) if pathspecs else selected
    notes = omitted.in_git(selected[OLD].listing(), selected[NEW].listing())
    notes += _unreached(repository, commits, pathspecs, selected, whole[NEW])
    old, new = map(_docs, selected, whole)

    def differs(path: str) -> bool:
        before, after = (tree.content_id(path) for tree in selected)
        return bytes_differ(old, new, path) if after == UNKNOWN else before != after

    def will_read(files: Iterable[tuple[Age, str]]) -> None:
        names = (selected[age].content_id(path) for age, path in files)
        repository.blobs.expect(each for each in names if each != UNKNOWN and not repository.blobs.may_lack(each))

    if any(commits.folders):
        whole = range_trees(repository, ranges.Range(*commits.sides))
    prefix = commits.folders[NEW]
    return Revisions(old, new, differs, sources=whole, will_read=will_read, new_prefix=lambda: prefix, notes=notes)
