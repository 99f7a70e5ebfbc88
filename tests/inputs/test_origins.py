"""Which sources each side's docs are said to have been built from."""

import contextlib

import pytest

import mapdiff
from mapdiff.age import AGES, NEW, OLD
from mapdiff.errors import MapdiffError
from mapdiff.inputs.git import docs_of_range
from mapdiff.inputs.on_disk import from_disk
from mapdiff.inputs.origins import Origins, hashes_in
from mapdiff.inputs.ranges import resolve
from mapdiff.inputs.repository import Repository
from tests.support import SAMPLES, Repo, git, run, run_json, write

HASH = "0123456789abcdef0123456789abcdef01234567"


@contextlib.contextmanager
def opened(directory, span, given=None, sources_in=None):
    with Repository(str(directory)) as repository, Origins(repository, given, sources_in) as origins:
        commits = resolve(repository, span)
        yield origins.of_commits(docs_of_range(repository, commits, ()), commits)


def named(revisions, root=""):
    return [[each.name for each in revisions.built_from(age, root) if each.is_named] for age in AGES]


def deploy(repo, message, files):
    repo.commit(files)
    repo.git("commit", "-q", "--amend", "-m", message)


@pytest.fixture
def versions(repo):
    """Two commits of sources on main. An empty branch for the docs is checked out."""
    commits = [repo.commit({"src/a.h": text}) for text in ("old", "new")]
    repo.git("switch", "-q", "--orphan", "pages")
    return commits


@pytest.mark.parametrize(
    ("message", "expected"),
    [
        (f"deploy: {HASH}", [HASH]),
        (f"Deploying to gh-pages from @ owner/pump@{HASH} 🚀", [HASH]),
        (f"Deploy code docs from commit {HASH[:10]}\n\nCommit: {HASH}", [HASH, HASH[:10]]),
        (f"Deployed {HASH[:7]} to 1.2 with MkDocs 1.6.1", [HASH[:7]]),
        (f"docs_{HASH[:8]}", [HASH[:8]]),
        (f'Revert "deploy: {HASH}"', []),
        ("Update documentation", []),
    ],
)
def test_hashes_in_deploy_messages(message, expected):
    assert hashes_in(message) == expected


def test_a_deploy_message_names_the_sources(repo, versions):
    for commit in versions:
        deploy(repo, f"deploy: {commit[:7]}", {"index.html": commit})
    repo.commit({".nojekyll": ""})
    with opened(repo.path, "HEAD~2..HEAD") as revisions:
        assert [revisions.built_from(age, "")[0].tree.read("src/a.h") for age in AGES] == [b"old", b"new"]
        assert named(revisions) == [[each] for each in versions]
        assert revisions.missing_commit(NEW, "") is None


def test_a_hash_that_names_no_commit_is_told(repo, versions):
    deploy(repo, "Build 12345678", {"index.html": "1"})
    deploy(repo, f"deploy: {HASH}", {"index.html": "2"})
    with opened(repo.path, "HEAD^!") as revisions:
        assert named(revisions) == [[], []]
        assert [revisions.missing_commit(age, "") for age in AGES] == [None, HASH]


def test_docs_beside_their_sources_outrank_a_commit_that_is_only_cited(repo):
    first = repo.commit({"src/a.h": "old", "docs/index.html": "1"})
    deploy(repo, f"Mend what {first[:9]} broke", {"src/a.h": "new", "docs/index.html": "2"})
    with opened(repo.path, "HEAD^!") as revisions:
        assert revisions.built_from(NEW, "docs")[0].tree.read("src/a.h") == b"new"


def test_version_folders_each_have_their_last_deploy(repo, versions):
    deploy(repo, f"Deployed {versions[OLD]}", {"v1/index.html": "1"})
    deploy(repo, f"Deployed {versions[NEW]}", {"v2/index.html": "2"})
    (repo.path / "latest").symlink_to("v2")
    repo.commit()
    for span in "pages:v1..pages:v2", "pages:v1/..pages:latest", "HEAD~2:./v1..HEAD:v2":
        with opened(repo.path, span) as revisions:
            assert [side.read("index.html").data for side in revisions.sides] == [b"1", b"2"]
            assert (named(revisions), revisions.new_prefix()) == ([[each] for each in versions], "v2/")


def test_two_folders_of_one_commit_compare_as_on_disk(repo):
    sides = [SAMPLES / "edged" / side for side in ("old", "new")]
    for name, side in zip(("v1", "v2"), sides, strict=True):
        write(repo.path / name, {str(path.relative_to(side)): path.read_bytes() for path in side.rglob("*.*")})
    repo.commit()
    in_git, on_disk = run_json("--git", "main:v1..main:v2", cwd=repo.path), run_json("v1", "v2", cwd=repo.path)
    assert in_git["causes"] == on_disk["causes"] != []


def test_the_sources_may_be_in_another_repository(tmp_path, repo, versions):
    site = Repo(tmp_path / "site")
    for commit in versions:
        deploy(site, f"deploy: owner/pump@{commit}", {"index.html": commit})
    with opened(site.path, "HEAD^!", sources_in=str(repo.path)) as revisions:
        assert named(revisions) == [[each] for each in versions]


def test_a_shallow_clone_of_a_docs_branch(tmp_path, repo, versions):
    for text, commit in enumerate([versions[OLD], *versions]):
        deploy(repo, f"deploy: {commit}", {"index.html": str(text)})
    git(tmp_path, "clone", "-q", "--depth=2", "--no-single-branch", repo.path.as_uri(), "clone")
    with opened(tmp_path / "clone", "HEAD^!") as revisions:
        assert named(revisions) == [[each] for each in versions]


def test_a_checkout_of_the_docs_branch_counts_until_it_is_built_over(tmp_path, repo, versions):
    deploy(repo, f"deploy: {versions[OLD]}", {"index.html": "1"})
    repo.git("switch", "-q", "main")
    for name in "published", "rebuilt":
        repo.git("worktree", "add", "-q", "--detach", tmp_path / name, "pages")
    write(tmp_path / "rebuilt", {"index.html": "2"})
    folders = str(tmp_path / "published"), str(tmp_path / "rebuilt")
    with Origins(Repository(str(repo.path)), None, None) as origins:
        assert named(origins.of_folders(from_disk(*folders), *folders)) == [[versions[OLD]], []]


def test_given_sources_outrank_the_message(tmp_path, repo, versions, monkeypatch):
    for commit in reversed(versions):
        deploy(repo, f"deploy: {commit}", {"index.html": commit, "main/a.h": "a folder"})
    monkeypatch.chdir(repo.path)
    with opened(".", "HEAD^!", given=["main", "./main"]) as revisions:
        assert named(revisions) == [[versions[NEW]], ["./main"]]
        assert revisions.sources[NEW].read("a.h") == b"a folder"
        assert revisions.built_from(NEW, "")[0].prefix == "main/"


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("--git HEAD --sources main nowhere", "--sources nowhere: no such revision or folder"),
        ("--git HEAD --sources-in nowhere", "--sources-in nowhere: git: cannot change to"),
        ("--git HEAD --build --sources main main", "do not go with --build"),
        ("--git main:v0..main:v1", "v0: no such folder in"),
        ("--git main:v1/index.html..main:v1", "v1/index.html: no such folder in"),
        ("--git main:v1..mian:v1", "mian:v1: no such revision"),
        ("--git main:v1", "as in main:v1..HEAD:PATH"),
        ("--git main:v1..main:v1 index.html", "takes no further path"),
    ],
)
def test_bad_input(repo, arguments, cause):
    repo.commit({"v1/index.html": ""})
    done = run(*arguments.split(), cwd=repo.path)
    assert (done.returncode, cause in done.stderr) == (2, True), done.stderr


def test_the_api_takes_two_sources(repo):
    repo.commit({"index.html": ""})
    with pytest.raises(MapdiffError, match="takes two"):
        mapdiff.compare_git("HEAD", repository=repo.path, sources="HEAD")
