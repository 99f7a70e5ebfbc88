"""Finds the commits that pre-commit is checking, from the variables that it sets."""

import os

from mapdiff.gate.subjects import Commits
from mapdiff.inputs.repository import Repository


def _already_pushed(repository: Repository, new: str, known: list[str]) -> list[str]:
    """The commits of the remote on which the pushed ones build, as main's tip after a merge or a rebase."""
    remote = os.environ.get("PRE_COMMIT_REMOTE_NAME")
    listed = repository.run("rev-list", "--boundary", new, "--not", f"--remotes={remote}", *known, "--")
    return [line.removeprefix("-") for line in listed.split() if line.startswith("-")]


def hook_subject(commits: Commits) -> Commits:
    """`commits` with its range filled in: what is staged, what is pushed, or the refs of `pre-commit run`."""
    old, new = os.environ.get("PRE_COMMIT_FROM_REF"), os.environ.get("PRE_COMMIT_TO_REF")
    pushed = os.environ.get("PRE_COMMIT_LOCAL_BRANCH")
    repository = Repository()
    if old and new:
        parents = [old, *_already_pushed(repository, new, [old])] if pushed else []
        return commits._replace(span=f"{old}...{new}", parents=parents)
    if pushed:  # pre-commit names no refs for a push that holds a first commit.
        return commits._replace(
            span=f"{repository.empty_tree}..{pushed}", parents=_already_pushed(repository, pushed, [])
        )
    return commits._replace(staged=True)
