"""Blobs that git unpacks ahead."""

import os

import pytest

from mapdiff.inputs.repository import Repository
from tests.support import Repo, need, write


@pytest.mark.parametrize("order", ["abc", "cba", "aabc", "ac", "axbc"])
def test_each_blob_has_its_own_content_in_whatever_order_it_is_asked_for(tmp_path, order):
    repo = Repo(tmp_path / "repo")
    repo.commit({name: name * 3 for name in "abc"})
    ids = {name: repo.git("rev-parse", f"HEAD:{name}").decode().strip() for name in "abc"} | {"x": "1" * 40}
    with Repository(str(repo.path)) as repository:
        repository.blobs.expect(ids[name] for name in "axbc")
        found = [repository.blobs.find(ids[name]) for name in order]
    assert found == [None if name == "x" else name.encode() * 3 for name in order]


def test_a_git_that_is_only_a_launcher_is_not_waited_for(tmp_path, repo, monkeypatch):
    """As Git for Windows' is. The real git waits to write when the reader stops."""
    repo.commit({f"{at}.def": str(at) * 100_000 for at in range(30)})
    names = repo.git("rev-parse", *(f"HEAD:{at}.def" for at in range(30))).decode().split()
    launcher = write(tmp_path / "bin", {"git": f'#!/bin/sh\n"{need("git")}" "$@"\nexit $?\n'}) / "git"
    launcher.chmod(0o755)
    monkeypatch.setenv("PATH", f"{launcher.parent}{os.pathsep}{os.environ['PATH']}")
    with Repository(str(repo.path)) as repository:
        repository.blobs.expect(names)
        assert repository.blobs.find(names[0]) == b"0" * 100_000
