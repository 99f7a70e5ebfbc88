"""Keeps one comment on a pull request up to date, through GitHub's API."""

import contextlib
import http.client
import json
import time
import urllib.error
import urllib.request
from typing import Any, NamedTuple

from mapdiff.errors import MapdiffError

MARKER = "<!-- mapdiff -->\n"
_PAGE = 100
_PAUSES = 1, 3
"""Seconds before each new try after a server error, where GitHub names no time."""
_LONGEST_PAUSE = 60


class Refused(MapdiffError):
    """The token may not do this, or see it."""


class Temporary(MapdiffError):
    """A failure that a later try may not meet."""

    def __init__(self, message: str, seconds: int | None = None) -> None:
        super().__init__(message)
        self.seconds = seconds


def _failure(error: urllib.error.HTTPError) -> MapdiffError:
    """GitHub answers 403 for a rate limit and for a locked conversation too, so the status alone names no cause."""
    message, wait = "", error.headers.get("retry-after", "")
    with error, contextlib.suppress(OSError, ValueError, LookupError, TypeError, http.client.HTTPException):
        message = str(json.load(error)["message"]).rstrip(".")
    said = f"GitHub answered {error.code}" + (f" ({message})" if message else "")
    if wait.isdecimal() and int(wait) <= _LONGEST_PAUSE:
        return Temporary(said, int(wait))
    if error.code >= 500:
        return Temporary(said)
    is_spent = error.headers.get("x-ratelimit-remaining") == "0" or "rate limit" in message.lower()
    if error.code == 429 or wait or is_spent:
        # Where GitHub names no time it asks for a minute or more, and may ban a client that comes back sooner.
        return MapdiffError(f"{said}; its rate limit was reached")
    if error.code in (403, 404) and (not message or message.startswith(("Resource not accessible", "Not Found"))):
        return Refused(f"{said}; the token needs pull-requests: write, which a fork's never has")
    return (Refused if error.code == 403 else MapdiffError)(said)


class Api(NamedTuple):
    url: str
    graphql_url: str
    token: str

    def call(self, method: str, path: str | None, content: dict[str, str] | None = None) -> Any:
        """Calls a path of the REST API or, without one, GraphQL."""
        url = self.url + path if path else self.graphql_url
        data = None if content is None else json.dumps(content).encode()
        headers = {"Accept": "application/vnd.github+json", "Content-Type": "application/json", "User-Agent": "mapdiff"}
        request = urllib.request.Request(url, data, headers, method=method)
        request.add_unredirected_header("Authorization", f"Bearer {self.token}")
        try:
            with urllib.request.urlopen(request, timeout=30) as response:
                return json.load(response)
        except urllib.error.HTTPError as error:
            raise _failure(error) from None
        except (OSError, ValueError, http.client.HTTPException) as error:
            reason = getattr(error, "reason", type(error).__name__)
            raise Temporary(f"no usable answer from GitHub ({reason})") from None


def _own_login(api: Api) -> str:
    """The name under which the token writes. A workflow's or an app's token is no user, and only GraphQL names it."""
    with contextlib.suppress(Refused):
        return str(api.call("GET", "/user")["login"])
    with contextlib.suppress(Refused, LookupError, TypeError):
        viewer = api.call("POST", None, {"query": "{ viewer { login } }"})["data"]["viewer"]
        return f"{viewer['login'].removesuffix('[bot]')}[bot]"
    return "github-actions[bot]"


def _find(api: Api, comments: str) -> int | None:
    """The id of our earlier comment. Any user or bot can paste the marker, so the author counts too."""
    listed: list[Any] = []
    while len(page := api.call("GET", f"{comments}?per_page={_PAGE}&page={len(listed) // _PAGE + 1}")) == _PAGE:
        listed += page
    marked = [each for each in (*listed, *page) if (each.get("body") or "").startswith(MARKER.strip())]
    login = marked and _own_login(api)
    return next((int(each["id"]) for each in marked if (each.get("user") or {}).get("login") == login), None)


def publish(api: Api, repository: str, number: int, markdown: str, *, create: bool) -> None:
    """Posts or edits the comment, and tries again after a temporary failure. Without `create` it only edits."""
    comments, content = f"/repos/{repository}/issues/{number}/comments", {"body": MARKER + markdown}
    for usual in *_PAUSES, None:
        try:  # Each try looks first, since a post whose answer was lost may have arrived.
            if (earlier := _find(api, comments)) is not None:
                api.call("PATCH", f"/repos/{repository}/issues/comments/{earlier}", content)
            elif create:
                api.call("POST", comments, content)
            return
        except Temporary as failure:
            if usual is None:
                raise
            time.sleep(usual if failure.seconds is None else failure.seconds)
