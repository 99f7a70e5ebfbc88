"""The one pull request comment, kept up to date through GitHub's REST API."""

import http.client
import itertools
import json
import urllib.error
import urllib.request
from typing import Any, NamedTuple

from mapdiff.errors import MapdiffError

MARKER = "<!-- mapdiff -->\n"
_PAGE = 100


class _Forbidden(MapdiffError):
    """GitHub knows the token, and does not let it do this."""


class Api(NamedTuple):
    url: str
    token: str

    def call(self, method: str, path: str, body: str | None = None) -> Any:
        data = None if body is None else json.dumps({"body": body}).encode()
        headers = {"Accept": "application/vnd.github+json", "Content-Type": "application/json", "User-Agent": "mapdiff"}
        request = urllib.request.Request(self.url + path, data, headers, method=method)
        request.add_unredirected_header("Authorization", f"Bearer {self.token}")
        try:
            with urllib.request.urlopen(request, timeout=30) as response:
                return json.load(response)
        except urllib.error.HTTPError as error:
            error.close()
            hint = "; the token needs pull-requests: write, which a fork's never has" * (error.code in (403, 404))
            raise (_Forbidden if error.code == 403 else MapdiffError)(f"GitHub answered {error.code}{hint}") from None
        except (OSError, ValueError, http.client.HTTPException) as error:
            raise MapdiffError(
                f"no usable answer from GitHub ({getattr(error, 'reason', type(error).__name__)})"
            ) from None


def _is_ours(api: Api, comment: dict[str, Any]) -> bool:
    """Anyone can paste the marker, so the author counts too."""
    if not (comment.get("body") or "").startswith(MARKER.strip()):
        return False
    author = comment.get("user") or {}
    try:
        return bool(api.call("GET", "/user")["login"] == author.get("login"))
    except _Forbidden:  # A workflow's or an app's token is no user, and writes as a bot.
        return author.get("type") == "Bot"


def _find(api: Api, comments: str) -> int | None:
    for page in itertools.count(1):
        listed = api.call("GET", f"{comments}?per_page={_PAGE}&page={page}")
        for comment in listed:
            if _is_ours(api, comment):
                return int(comment["id"])
        if len(listed) < _PAGE:
            break
    return None


def publish(api: Api, repository: str, number: int, markdown: str, *, create: bool) -> None:
    """Without `create`, only an earlier comment is brought up to date."""
    comments = f"/repos/{repository}/issues/{number}/comments"
    if (earlier := _find(api, comments)) is not None:
        api.call("PATCH", f"/repos/{repository}/issues/comments/{earlier}", MARKER + markdown)
    elif create:
        api.call("POST", comments, MARKER + markdown)
