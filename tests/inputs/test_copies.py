"""A revision that is written into a folder stays inside it."""

import os
import subprocess

import pytest

from mapdiff.errors import MapdiffError
from mapdiff.inputs.copies import write_copies
from mapdiff.inputs.git_files import commit_tree
from mapdiff.inputs.repository import Repository
from tests.support import Repo, need


def copy(repo, tree, top):
    with Repository(str(repo.path)) as repository:
        return write_copies(repository, [commit_tree(repository, tree)], [str(top)], lambda path: path.endswith(".h"))


def test_a_missing_submodule_of_a_submodule_is_named(tmp_path, repo):
    library = Repo(repo.path / "lib")
    library.git("update-index", "--add", "--cacheinfo", f"160000,{'1' * 40},deep")
    library.git("commit", "-qm", "change")
    assert copy(repo, repo.commit(), tmp_path / "copy") == ["lib/deep"]


def test_only_links_that_stay_inside_are_made(tmp_path, repo):
    links = {"inside": "src/a.h", "here": ".", "up": "..", "through": "here/..", "absolute": str(repo.path)}
    for name, target in links.items():
        (repo.path / name).symlink_to(target)
    copy(repo, repo.commit({"src/a.h": "text"}), tmp_path / "copy")
    assert sorted(os.listdir(tmp_path / "copy")) == ["here", "inside", "src"]
    assert (tmp_path / "copy/inside").read_text() == "text"


@pytest.mark.parametrize("folder", ["..", ".GIT"])
def test_a_path_that_git_would_not_check_out(tmp_path, repo, folder):
    repo.commit({"a.h": "text"})
    entry = f"040000 tree {repo.git('rev-parse', 'HEAD^{tree}').decode().strip()}\t{folder}\n"
    tree = subprocess.check_output([need("git"), "mktree"], input=entry, cwd=repo.path, text=True).strip()
    with pytest.raises(MapdiffError, match="would not check out"):
        copy(repo, tree, tmp_path / "copy")
    assert not (tmp_path / "a.h").exists()


def test_only_a_needed_file_must_be_readable(tmp_path, repo):
    pointer = f"version https://git-lfs.github.com/spec/v1\noid sha256:{'0' * 64}\nsize 1\n"
    copy(repo, repo.commit({"a.bin": pointer}), tmp_path / "copy")
    with pytest.raises(MapdiffError, match=r"a\.h: it is in Git LFS"):
        copy(repo, repo.commit({"a.h": pointer}), tmp_path / "second")
