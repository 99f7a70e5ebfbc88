"""Fixtures for all tests. The helpers that need no fixture are in support.py."""

import os
import tarfile
from pathlib import Path

import pytest
from hypothesis import settings

from tests.support import CORPUS, Repo, doxygen_program

settings.register_profile("seeded", derandomize=True, database=None, deadline=None, max_examples=150)
settings.load_profile("seeded")


@pytest.fixture(autouse=os.name == "nt")
def _without_posix_files(monkeypatch, tmp_path):
    """Skips a test that makes a named pipe, which Windows lacks, or a link, which it allows only to some users."""
    assert tmp_path  # pytest makes a link with it, which must not skip the test.
    for owner, name in (os, "mkfifo"), (Path, "symlink_to"):
        monkeypatch.setattr(owner, name, lambda *_, name=name: pytest.skip(f"no {name} on Windows"), raising=False)


@pytest.fixture
def repo(tmp_path):
    return Repo(tmp_path / "repo")


@pytest.fixture
def chosen_doxygen(monkeypatch):
    """Puts the Doxygen under test first on the PATH, where --build looks."""
    monkeypatch.setenv("PATH", f"{os.path.dirname(doxygen_program())}{os.pathsep}{os.environ['PATH']}")


@pytest.fixture(scope="session")
def corpus():
    if not CORPUS.is_dir():
        pytest.skip("the third-party corpus is not at ../shared/corpus")
    return CORPUS


@pytest.fixture(scope="session")
def published(corpus, tmp_path_factory):
    """Unpacks a published case once, and gives its folder."""
    folder = tmp_path_factory.mktemp("published")

    def unpack(name):
        if not (folder / name).exists():
            with tarfile.open(corpus / "published" / f"{name}.tar.xz") as archive:
                for member in archive:
                    if member.isfile():
                        (folder / member.name).parent.mkdir(parents=True, exist_ok=True)
                        (folder / member.name).write_bytes(archive.extractfile(member).read())
        return folder / name

    return unpack
