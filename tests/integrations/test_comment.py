"""The comment, against a stand-in for GitHub's API that fails in GitHub's ways."""

import time

import pytest

from mapdiff.errors import MapdiffError
from mapdiff.integrations import comment
from tests.integrations.api import APP, BOT, rest_api

POST = "POST /repos"
LIMIT = {"message": "You have exceeded a secondary rate limit."}


@pytest.fixture
def server(monkeypatch):
    with rest_api() as found:
        found.pauses = []
        monkeypatch.setattr(time, "sleep", found.pauses.append)
        yield found


def publish(server, token="job-token"):
    comment.publish(comment.Api(server.url, f"{server.url}/graphql", token), "owner/project", 7, "news", create=True)
    return [(each["user"]["login"], each["body"].removeprefix(comment.MARKER)) for each in server.comments]


def earlier(server, *users):
    server.comments += [{"id": at, "user": user, "body": f"{comment.MARKER}old"} for at, user in enumerate(users)]


@pytest.mark.parametrize(("token", "own", "other"), [("job-token", BOT, APP), ("app-token", APP, BOT)])
def test_another_bot_s_comment_is_left_alone(server, token, own, other):
    earlier(server, other, own)
    assert publish(server, token) == [(other["login"], "old"), (own["login"], "news")]


def test_without_graphql_a_bot_is_the_workflow_s(server):
    earlier(server, APP, BOT)
    server.faults.append(("POST /graphql", 404, {}))
    assert publish(server) == [(APP["login"], "old"), (BOT["login"], "news")]


@pytest.mark.parametrize(
    ("fault", "pause"),
    [
        ((502, {}), 1),
        ((429, {}, ("Retry-After", "20")), 20),
    ],
)
def test_a_passing_failure_is_tried_again(server, fault, pause):
    server.faults.append((POST, *fault))
    assert (publish(server), server.pauses) == ([(BOT["login"], "news")], [pause])


@pytest.mark.parametrize(
    ("fault", "said", "pauses"),
    [
        ((403, LIMIT), "rate limit", []),
        ((429, {}), "rate limit", []),
        ((403, {}, ("X-RateLimit-Remaining", "0")), "rate limit", []),
        ((403, LIMIT, ("Retry-After", "3000")), "rate limit", []),
        ((403, {"message": "Unable to create comment because issue is locked."}), "issue is locked", []),
        ((403, {"message": "Resource not accessible by integration"}), "pull-requests: write", []),
        ((500, ["no", "message"]), "answered 500", [1, 3]),
    ],
)
def test_a_failure_is_put_down_to_its_own_cause(server, fault, said, pauses):
    server.faults += [(POST, *fault)] * 3
    with pytest.raises(MapdiffError, match=said) as raised:
        publish(server)
    assert ("token needs" in str(raised.value), server.pauses) == ("write" in said, pauses)


@pytest.mark.parametrize("fault", [(502, {}), (403, LIMIT)])
def test_no_second_comment_while_github_fails_to_name_the_user(server, fault):
    earlier(server, {"login": "maintainer", "type": "User"})
    server.faults += [("GET /user", *fault)] * 3
    with pytest.raises(MapdiffError, match=str(fault[0])):
        publish(server, "maintainer")
    assert len(server.comments) == 1
