import pytest

import mapdiff


@pytest.fixture
def check(repo):
    """Makes a commit of each dict of files, with None for a deleted one, and checks the docs of the last."""

    def run(*commits):
        for files in commits:
            for path in (path for path, text in files.items() if text is None):
                (repo.path / path).unlink(missing_ok=True)
            repo.commit({path: text for path, text in files.items() if text is not None})
        return mapdiff.compare_git("HEAD~1..HEAD", repository=repo.path, check_docs=True)

    return run
