"""Opens a range of a repository as the gate does."""

import contextlib

from mapdiff.inputs.git import from_git, git_sources
from mapdiff.inputs.ranges import resolve
from mapdiff.inputs.repository import Repository


def _opener(make):
    @contextlib.contextmanager
    def opened(span, pathspecs, directory, **options):
        with Repository(directory) as repository:
            yield make(repository, resolve(repository, span), pathspecs, **options)

    return opened


open_git, open_source_commits = _opener(from_git), _opener(git_sources)
