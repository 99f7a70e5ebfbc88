"""Finds the commits, and the folders in them, that a `--git` range names."""

import os
import posixpath
import re
from typing import NamedTuple

from mapdiff.errors import MapdiffError
from mapdiff.inputs.git_files import follow_links
from mapdiff.inputs.reading import read_file
from mapdiff.inputs.repository import Repository

_SHALLOW = "this clone is shallow, so fetch more history (git fetch --unshallow, or fetch-depth: 0)"


class Range(NamedTuple):
    old: str | None
    """None before the first commit."""
    new: str | None
    """None for the working tree or the index."""
    folders: tuple[str, str] = ("", "")
    """What is compared of each commit, as `v1/`. Empty for all of it."""

    @property
    def sides(self) -> tuple[str | None, str | None]:
        return self.old, self.new

    @property
    def trees(self) -> tuple[str | None, str | None]:
        """What git calls the two compared folders."""
        old, new = (f"{side}:{path}" if path else side for side, path in zip(self.sides, self.folders, strict=True))
        return old, new


def _failure(repository: Repository, message: str) -> MapdiffError:
    """An error about a revision, with advice if the clone may only lack it."""
    return MapdiffError(f"{message}; {_SHALLOW}" if repository.is_shallow() else message)


def _side(repository: Repository, name: str) -> tuple[str | None, str]:
    """The commit and the path that `A` or `A:PATH` names."""
    if (commit := repository.commit(name)) or ":" not in name:
        return commit, ""
    revision, _, path = name.partition(":")
    return repository.commit(revision), path


def _folder(repository: Repository, commit: str, path: str) -> str:
    """A folder's path from the top of a commit, as `v2/`. A link such as `latest` is followed."""
    if path.partition("/")[0] in (".", ".."):
        path = repository.run("rev-parse", "--show-prefix") + path
    if (normal := posixpath.normpath(path).strip("/")) in ("", "."):
        return ""
    real, listing = follow_links(repository, commit, normal)
    if not any(each.startswith(f"{real}/") for each in listing.files):
        raise MapdiffError(f"{path}: no such folder in {commit[:12]}")
    return f"{real}/"


def resolve(repository: Repository, span: str) -> Range:
    """`A..B`, `A...B` (from their merge base), `A^!` (from the first parent of A), or `A`.

    Beside the dots, `A:PATH` stands for a folder of that commit.
    """
    if span.endswith("^!") and (commit := repository.commit(span.removesuffix("^!"))):
        if not (parents := repository.parents(commit)):
            return Range(None, commit)
        span = f"{parents[0]}..{commit}"
    unknown = []
    # The text in `:/text` and `HEAD^{/text}` may have dots of its own, so each way to cut the range is tried.
    for dots in re.finditer(r"\.\.\.?", span):
        names = span[: dots.start()] or "HEAD", span[dots.end() :] or "HEAD"
        (old, old_path), (new, new_path) = (_side(repository, name) for name in names)
        if old and new:
            if dots[0] == "..." and not (old := repository.ask("merge-base", old, new)):
                raise _failure(repository, f"{span}: the two revisions have no common ancestor")
            return Range(old, new, (_folder(repository, old, old_path), _folder(repository, new, new_path)))
        if new and dots[0] == ".." and names[0] == repository.empty_tree:
            return Range(None, new)
        unknown.append(names[1] if old else names[0])
    name = span or "HEAD"
    commit = repository.commit(name)
    if not (commit or unknown) and _side(repository, name)[0]:
        raise MapdiffError(f"{name}: a folder of a revision is compared with another, as in {name}..HEAD:PATH")
    # Before the first commit, HEAD names nothing at all and stands for an empty revision.
    if not commit and (name != "HEAD" or repository.run("rev-parse", "--verify", "--quiet", "HEAD", statuses=(0, 1))):
        raise _failure(repository, f"{unknown[0] if unknown else name}: no such revision")
    if repository.run("rev-parse", "--is-bare-repository") == "true":
        raise MapdiffError(f"{name}: a bare repository has no working tree; give a range such as {name}~1..{name}")
    return Range(commit, None)


def resolve_one(repository: Repository, name: str) -> str:
    """The commit that `--at` names."""
    if commit := repository.commit(name):
        return commit
    if ".." in name:
        raise MapdiffError(f"{name}: --at takes one revision; to compare two, use --git {name} --build")
    if os.path.exists(name):
        raise MapdiffError(f"{name}: no such revision; for this path in the working tree, write --at . {name}")
    raise _failure(repository, f"{name}: no such revision")


def being_merged(repository: Repository, commits: Range) -> list[str]:
    """The other parents of the commit that is about to be made, if the range is from HEAD to that commit."""
    if commits.new or not commits.old or commits.old != repository.commit("HEAD"):
        return []
    # While git runs the pre-merge-commit hook there is no MERGE_HEAD yet, but a variable for each parent.
    names = [name.removeprefix("GITHEAD_") for name in os.environ if name.startswith("GITHEAD_")]
    path = os.path.join(repository.directory, repository.run("rev-parse", "--git-path", "MERGE_HEAD"))
    if os.path.isfile(path):
        names += read_file(path).decode("ascii", "replace").split()
    return [commit for name in names if (commit := repository.commit(name))]
