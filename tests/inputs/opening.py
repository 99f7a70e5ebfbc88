"""Opens a range of a repository as the gate does."""

import contextlib

from mapdiff.inputs.git import docs_of_range, sources_of_range
from mapdiff.inputs.ranges import Range, resolve
from mapdiff.inputs.repository import Repository


def _opener(make, resolve=resolve):
    @contextlib.contextmanager
    def opened(span, pathspecs, directory, **options):
        with Repository(directory) as repository:
            yield make(repository, resolve(repository, span), pathspecs, **options)

    return opened


open_git, open_source_commits = _opener(docs_of_range), _opener(sources_of_range)
open_one_revision = _opener(sources_of_range, lambda repository, name: Range(None, repository.commit(name)))
