import pytest

from tests.gate.project import CLEAN


@pytest.fixture
def project(repo, monkeypatch):
    """A repository whose rule holds, as the working folder."""
    repo.commit(CLEAN)
    monkeypatch.chdir(repo.path)
    return repo
