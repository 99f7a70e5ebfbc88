"""Finds the commits that pre-commit is checking, from the variables that it sets."""

import os

from mapdiff.gate.subjects import Commits
from mapdiff.inputs.repository import Repository


def _already_pushed(repository: Repository, new: str, *known: str) -> list[str]:
    """The commits of any remote on which the pushed ones build, as the tip of main after a merge or a rebase."""
    listed = repository.run("rev-list", "--boundary", new, "--not", "--remotes", *known, "--")
    return [line.removeprefix("-") for line in listed.split() if line.startswith("-")]


def hook_subject(commits: Commits) -> Commits:
    """`commits` with its range filled in: what is staged, what is pushed, or the refs of `pre-commit run`."""
    old, new = os.environ.get("PRE_COMMIT_FROM_REF"), os.environ.get("PRE_COMMIT_TO_REF")
    if not (branch := os.environ.get("PRE_COMMIT_LOCAL_BRANCH")):
        return commits._replace(span=f"{old}...{new}") if old and new else commits._replace(staged=True)
    repository = Repository()
    if old and new:
        span, parents = f"{old}...{new}", [old, *_already_pushed(repository, new, old)]
    else:  # pre-commit names no refs for a push that holds a first commit.
        span, parents = f"{repository.empty_tree}..{branch}", _already_pushed(repository, branch)
    return commits._replace(span=span, parents=parents, pushed=True)
