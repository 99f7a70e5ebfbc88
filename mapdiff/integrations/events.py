"""The two commits that a GitHub event asks to have compared."""

import re
from collections.abc import Sequence
from typing import Any, NamedTuple

from mapdiff.errors import MapdiffError
from mapdiff.integrations.history import History

Event = dict[str, Any]
_STEP = re.compile(r"([~^])(\d*)")
_STEPS_AT_END = re.compile(r"(?<=.)(?:[~^]\d*)*$")
_BRANCH_PREFIX = re.compile(r"^(?:refs/heads/|(?:refs/)?remotes/origin/|origin/)")
_OTHER_WAYS = "set the input base, or old and new"


class Span(NamedTuple):
    old: str | None
    """None where there is nothing earlier to compare with."""
    new: str | None
    """None where the event leaves nothing to compare."""
    note: str = ""
    """What the reader should know, where the choice is not the obvious one."""
    merged: Sequence[str] = ()
    """Commits of other branches that a push merges. A violation that one of them has is not new."""


def _missing(revision: str) -> MapdiffError:
    return MapdiffError(f"{revision} is not in this clone and cannot be fetched; check out with fetch-depth: 0")


def _needed(history: History, revision: str) -> str:
    if found := history.commit(revision):
        return found
    raise _missing(revision)


def _from_input(history: History, base: str, head: str) -> Span:
    """A branch stands for the point where `head` left it, so that its later commits are not laid to `head`."""
    name = _STEPS_AT_END.sub("", base)
    steps = base.removeprefix(name)
    tip = None if name in ("HEAD", "@") else history.branch(_BRANCH_PREFIX.sub("", name))
    count = sum(int(number or 1) if sign == "~" else 1 for sign, number in _STEP.findall(steps))
    start = tip or history.commit(name)
    if not (old := start and history.ancestor(start, steps, count)):
        raise _missing(base)
    fork = history.merge_base(old, head) if tip else None
    if fork in (None, old):
        return Span(old, head)
    return Span(fork, head, f"compared with the point where HEAD left {base}")


def _pull_request(history: History, request: Event, checked_out: str) -> Span:
    head, parents = request["head"]["sha"], history.repository.parents(checked_out)
    # The event's base.sha can lag behind the base branch, and would blame the pull request for others' changes.
    if parents[1:] == [head]:
        return Span(_needed(history, parents[0]), checked_out)
    note = "" if checked_out == head else "the checkout is not the pull request, so its head commit was compared"
    head = _needed(history, head)
    tip = history.branch(request["base"]["ref"])
    base = tip and history.merge_base(tip, head)
    if base in (None, head):  # The base branch is gone, or has since taken in the pull request.
        base = history.merge_base(_needed(history, request["base"]["sha"]), head)
    if not base:
        raise MapdiffError("the pull request and its base have no common ancestor")
    return Span(base, head, note)


def _with_merges(history: History, event: Event, old: str, head: str, note: str = "") -> Span:
    """A commit that comes to GitHub with this push was never checked, so merging it excuses nothing."""
    unchecked = {each["id"] for each in event.get("commits") or () if each.get("distinct")}
    return Span(old, head, note, [each for each in history.merged(old, head) if each not in unchecked])


def _push(history: History, event: Event, head: str) -> Span:
    if event.get("deleted"):
        return Span(None, None, "the push deleted the branch")
    created = not event["before"].strip("0")
    default = event["repository"]["default_branch"]
    on_default = event["ref"] == f"refs/heads/{default}"
    before = None if created else history.commit(event["before"])
    if before and not event.get("forced") and history.merge_base(before, head) == before:
        return _with_merges(history, event, before, head)
    what = "new branch or tag" if created else "force push"
    if not on_default and (tip := history.branch(default)) and (base := history.merge_base(tip, head)):
        return _with_merges(history, event, base, head, f"{what}, so compared with the point where it left {default}")
    if before:
        return Span(before, head, f"{what}, so compared with the commit that it replaced")
    if parents := history.repository.parents(head):
        return Span(_needed(history, parents[0]), head, f"{what}, so only its last commit was compared")
    return Span(None, head, "this is the first commit")


def find_span(history: History, name: str, event: Event, base: str) -> Span:
    """The two commits to compare for an event. `base` is the workflow's own choice, if it made one."""
    head = _needed(history, "HEAD")
    if base:
        return _from_input(history, base, head)
    try:
        if "pull_request" in event:
            return _pull_request(history, event["pull_request"], head)
        if name == "merge_group":
            return Span(_needed(history, event["merge_group"]["base_sha"]), head)
        if name == "push":
            return _push(history, event, head)
    except KeyError as field:  # Other runners than GitHub's, such as act, give an empty or a partial event.
        raise MapdiffError(f"the {name} event lacks the field {field}; {_OTHER_WAYS}") from None
    raise MapdiffError(f"this {name} event has nothing to compare with; {_OTHER_WAYS}")
