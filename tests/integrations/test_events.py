"""Which commits an event compares, and how much a shallow clone fetches for that."""

import pytest

from mapdiff.errors import MapdiffError
from mapdiff.inputs.repository import Repository
from mapdiff.integrations.events import History, find_span
from tests.support import Repo


@pytest.fixture
def origin(tmp_path):
    found = Repo(tmp_path / "origin")
    for key in "allowAnySHA1InWant", "allowFilter":
        found.git("config", f"uploadpack.{key}", "true")
    return found


@pytest.fixture
def check_out(origin, tmp_path, monkeypatch):
    """Clones one commit as actions/checkout does, and goes there."""

    def clone(commit, *options):
        found = Repo(tmp_path / "workspace")
        found.git("remote", "add", "origin", origin.path.as_uri())
        found.git("fetch", "-q", "--no-tags", "--depth=1", *options, "origin", commit)
        found.git("checkout", "-q", "--detach", commit)
        monkeypatch.chdir(found.path)
        return History(Repository())

    return clone


def tip(repo):
    return repo.git("rev-parse", "HEAD").decode().strip()


def commits_here():
    kinds = Repository().run("cat-file", "--batch-all-objects", "--batch-check=%(objecttype)")
    return kinds.split().count("commit")


def grow(repo, count):
    """Adds so many empty commits to main, in one process."""
    header = "commit refs/heads/main\ncommitter a <a@example.invalid> 0 +0000\ndata 0\n"
    Repository(str(repo.path)).run("fast-import", lines=[f"{header}from {tip(repo)}\n", *[header] * (count - 1)])
    return tip(repo)


def forked(origin):
    """`topic` is two commits past `fork`, and main has moved on."""
    names = {"fork": origin.commit({"a": "1"})}
    origin.git("checkout", "-q", "-b", "topic")
    names |= {"first": origin.commit({"b": "1"}), "head": origin.commit({"b": "2"})}
    origin.git("checkout", "-q", "main")
    names["main"] = origin.commit({"a": "2"})
    return names


def pushed(before, **more):
    return {"ref": "refs/heads/topic", "before": before, "repository": {"default_branch": "main"}, **more}


@pytest.mark.parametrize(
    ("base", "old"),
    [
        ("main", "fork"),
        ("origin/main", "fork"),
        ("refs/remotes/origin/main", "fork"),
        ("HEAD~1", "first"),
        ("HEAD^^", "fork"),
        ("origin/topic~1", "first"),
        ("v1", "main"),
        ("v1~", "fork"),
    ],
)
def test_the_input_base_on_the_default_checkout(origin, check_out, base, old):
    names = forked(origin)
    origin.git("tag", "-a", "-m", "v1", "v1")
    span = find_span(check_out(names["head"]), "workflow_dispatch", {}, base)
    assert (span.old, span.new) == (names[old], names["head"])


@pytest.mark.parametrize("base", ["HEAD~3", "origin/nothing", "~1"])
def test_a_base_that_is_not_there(origin, check_out, base):
    with pytest.raises(MapdiffError, match="cannot be fetched"):
        find_span(check_out(forked(origin)["head"]), "workflow_dispatch", {}, base)


def test_a_branch_whose_name_ends_like_main_is_not_main(origin, check_out):
    names = forked(origin)
    origin.git("branch", "a/refs/heads/main", names["head"])
    history = check_out(names["head"])
    assert (history.branch("main"), history.branch("heads/main")) == (names["main"], None)


def test_a_sparse_checkout_fetches_no_more_than_it_needs(origin, check_out):
    origin.commit({"a": "1"})
    before = grow(origin, 200)
    history = check_out(origin.commit({"a": "2"}), "--filter=blob:none")
    assert find_span(history, "merge_group", {"merge_group": {"base_sha": before}}, "").old == before
    assert commits_here() == 2


@pytest.mark.parametrize(("on", "other"), [("topic", "main"), ("main", "topic")])
@pytest.mark.parametrize("is_new_to_github", [False, True])
def test_a_pushed_merge_names_the_other_branch(origin, check_out, on, other, is_new_to_github):
    names = forked(origin)
    origin.git("checkout", "-q", "--detach", on)
    origin.git("merge", "-q", "-m", "merge", other)
    event = pushed(names["head"], commits=[{"id": names["main"], "distinct": is_new_to_github}])
    span = find_span(check_out(origin.commit({"c": "1"})), "push", event, "")
    assert (span.old, list(span.merged)) == (names["head"], [] if is_new_to_github else [names["main"]])


@pytest.mark.parametrize(("lag", "most", "is_reached"), [(3, 13, True), (100, 253, True), (400, 253, False)])
def test_the_history_of_the_docs_is_fetched_within_a_bound(origin, check_out, lag, most, is_reached):
    origin.commit({"a": "1"})
    grow(origin, 300)
    built = origin.commit({"docs/doxygen.css": "", "docs/a.html": "1"})
    old = grow(origin, lag)
    new = origin.commit({"docs/a.html": "2"})
    history = check_out(new)
    history.reach_last_builds(history.commit(old), new, unchanged_too=False)
    assert (Repository().commit(f"{built}^") is not None) == is_reached
    assert commits_here() <= most


@pytest.mark.parametrize("folder", ["docs", "."])
@pytest.mark.parametrize("unchanged_too", [False, True])
def test_unchanged_docs_need_their_history_only_to_be_checked(origin, check_out, folder, unchanged_too):
    origin.commit({f"{folder}/doxygen.css": ""})
    old, new = grow(origin, 3), origin.commit({"a.h": ""})
    history = check_out(new)
    history.reach_last_builds(history.commit(old), new, unchanged_too=unchanged_too)
    assert commits_here() == (5 if unchanged_too or folder == "." else 2)
