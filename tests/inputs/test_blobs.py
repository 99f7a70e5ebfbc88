"""Blobs that git unpacks ahead."""

import pytest

from mapdiff.inputs.repository import Repository
from tests.support import Repo


@pytest.mark.parametrize("order", ["abc", "cba", "aabc", "ac", "axbc"])
def test_each_blob_has_its_own_content_in_whatever_order_it_is_asked_for(tmp_path, order):
    repo = Repo(tmp_path / "repo")
    repo.commit({name: name * 3 for name in "abc"})
    ids = {name: repo.git("rev-parse", f"HEAD:{name}").decode().strip() for name in "abc"} | {"x": "1" * 40}
    with Repository(str(repo.path)) as repository:
        repository.blobs.expect(ids[name] for name in "axbc")
        found = [repository.blobs.find(ids[name]) for name in order]
    assert found == [None if name == "x" else name.encode() * 3 for name in order]
