"""The one pull request comment, kept up to date."""

import contextlib
import itertools
from collections.abc import Iterator
from typing import Any

from mapdiff.integrations.rest import Api, Refused, with_retries

MARKER = "<!-- mapdiff -->\n"
_PAGE = 100
_WORKFLOW_BOT = "github-actions[bot]"


def _own_login(api: Api) -> str:
    """The name under which the token writes. A workflow's or an app's token is no user, and only GraphQL names it."""
    with contextlib.suppress(Refused):
        return str(api.call("GET", "/user")["login"])
    with contextlib.suppress(Refused, LookupError, TypeError):
        return f"{api.query('{ viewer { login } }')['data']['viewer']['login'].removesuffix('[bot]')}[bot]"
    return _WORKFLOW_BOT


def _marked(api: Api, comments: str) -> Iterator[dict[str, Any]]:
    for page in itertools.count(1):
        listed = api.call("GET", f"{comments}?per_page={_PAGE}&page={page}")
        yield from (each for each in listed if (each.get("body") or "").startswith(MARKER.strip()))
        if len(listed) < _PAGE:
            return


def _find(api: Api, comments: str) -> int | None:
    """Any user or bot can paste the marker, so the author counts too."""
    login = None
    for each in _marked(api, comments):
        login = login or _own_login(api)
        if (each.get("user") or {}).get("login") == login:
            return int(each["id"])
    return None


def publish(api: Api, repository: str, number: int, markdown: str, *, create: bool) -> None:
    """Without `create`, only an earlier comment is brought up to date."""
    comments, content = f"/repos/{repository}/issues/{number}/comments", {"body": MARKER + markdown}

    def attempt() -> None:
        """Each try looks first, since a post whose answer was lost may have arrived."""
        if (earlier := _find(api, comments)) is not None:
            api.call("PATCH", f"/repos/{repository}/issues/comments/{earlier}", content)
        elif create:
            api.call("POST", comments, content)

    with_retries(attempt)
