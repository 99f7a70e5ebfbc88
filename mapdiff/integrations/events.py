"""Finds the two commits that a GitHub event asks to have compared, and fetches the history that this takes."""

import posixpath
import re
from collections.abc import Sequence
from typing import Any, NamedTuple, NoReturn

from mapdiff.errors import MapdiffError
from mapdiff.inputs.repository import Repository

_FETCH = "fetch", "--quiet", "--no-tags", "--no-recurse-submodules"
_DEEPEN = "--deepen=50", "--deepen=500", "--deepen=5000", "--unshallow"
_DEEPEN_FOR_DOCS = 10, 40, 200
_STYLE_SHEETS = ":(top,glob)**/doxygen.css"
Event = dict[str, Any]
_STEP = re.compile(r"([~^])(\d*)")
_STEPS_AT_END = re.compile(r"(?<=.)(?:[~^]\d*)*$")
_BRANCH_PREFIX = re.compile(r"^(?:refs/heads/|(?:refs/)?remotes/origin/|origin/)")
_OTHER_WAYS = "set the input base, or old and new"


class History:
    """A clone's history, fetched from `origin` as far as a question needs it."""

    def __init__(self, repository: Repository) -> None:
        self.repository = repository
        # Asked for a commit that it lacks, a partial clone would fetch it with all its history. Each question also
        # needs a new process, which knows what was fetched since the last.
        self._offline = Repository(repository.directory, trusted=False)

    def commit(self, revision: str) -> str | None:
        """The commit's id, fetched if need be. None if neither the clone nor `origin` has it."""
        if found := self._offline.commit(revision):
            return found
        depth = ["--depth=1"] if self.repository.is_shallow() else []  # It would make a full clone shallow.
        fetched = ":" not in revision and self.repository.ask(*_FETCH, *depth, "--", "origin", revision) is not None
        return self._offline.commit("FETCH_HEAD") if fetched else None

    def named_commit(self, name: str) -> str | None:
        """As `commit`. A short hash cannot be fetched, so it is looked for on the default branch."""
        if (found := self.commit(name)) or not re.fullmatch(r"[0-9a-f]{7,39}", name):
            return found
        depth = [f"--depth={sum(_DEEPEN_FOR_DOCS)}"] if self.repository.is_shallow() else []
        self.repository.ask(*_FETCH, *depth, "origin", "HEAD")
        return self._offline.commit(name)

    def branch(self, name: str) -> str | None:
        """The tip of a branch of `origin`."""
        if found := self._offline.commit(f"refs/remotes/origin/{name}"):
            return found
        ref = f"refs/heads/{name}"
        listed = self.repository.ask("ls-remote", "origin", ref) or ""  # It also lists each ref that only ends so.
        tips = [line.removesuffix(f"\t{ref}") for line in listed.split("\n") if line.endswith(f"\t{ref}")]
        return self.commit(tips[0]) if tips else None

    def ancestor(self, commit: str, steps: str) -> str | None:
        """The commit that `steps`, such as `~2`, lead to."""
        if not self._offline.commit(commit + steps) and self.repository.is_shallow():
            count = sum(int(number or 1) if sign == "~" else 1 for sign, number in _STEP.findall(steps))
            self.repository.ask(*_FETCH, f"--deepen={count}", "origin", commit)
        return self._offline.commit(commit + steps)

    def merged(self, old: str, new: str) -> list[str]:
        """The commits that merges brought into the line from `old` to `new`, whose history must be here."""
        listed = self.repository.run("rev-list", "--ancestry-path", "--parents", f"{old}..{new}", "--")
        commits = [line.split() for line in listed.splitlines()]
        own = {old, *(commit for commit, *_ in commits)}
        found = []
        for _, *parents in commits:
            # The line usually runs through the first parent, but not where the merge was made on the other branch.
            line = next(each for each in parents if each in own)
            found += [each for each in parents if each != line]
        return found

    def merge_base(self, one: str, other: str) -> str | None:
        for step in _DEEPEN:
            base = self.repository.ask("merge-base", one, other)
            # A commit that seems to have no parent may be a cut, behind which a nearer base lies.
            whole = base and not self.repository.run("rev-list", "--max-parents=0", one, other, f"^{base}")
            if whole or not self.repository.is_shallow():
                return base
            try:
                self.repository.run(*_FETCH, step, "origin", one, other)
            except MapdiffError as error:
                raise MapdiffError(f"cannot deepen this shallow clone, so use fetch-depth: 0 ({error})") from None
        return self.repository.ask("merge-base", one, other)

    def reach_last_builds(self, old: str, new: str, *, unchanged_too: bool) -> None:
        """Deepens a shallow clone, within a bound, to the commit that last changed each side's docs.

        Docs often lag, and are held against the sources of that commit. Without it the comparison only knows less,
        so a failure is no error.
        """
        if not self.repository.is_shallow():
            return
        wanted = [(side, folder) for side in (old, new) for folder in self._docs_folders(side)]
        wanted = [(side, folder) for side, folder in wanted if unchanged_too or self._differs(old, new, folder)]
        for count in _DEEPEN_FOR_DOCS:
            lacking = {side for side, folder in wanted if not self.repository.last_change(side, folder)}
            if not lacking or self.repository.ask(*_FETCH, f"--deepen={count}", "origin", *lacking) is None:
                return

    def _docs_folders(self, commit: str) -> set[str]:
        arguments = "-r", "-z", "--name-only", self.repository.empty_tree, commit, "--", _STYLE_SHEETS
        return {posixpath.dirname(path) for path in self.repository.run("diff-tree", *arguments).split("\0") if path}

    def _differs(self, old: str, new: str, folder: str) -> bool:
        return bool(self.repository.run("diff-tree", "--name-only", old, new, "--", f":(top,literal){folder}"))


class Span(NamedTuple):
    old: str | None
    """None where there is nothing earlier to compare with."""
    new: str | None
    """None where the event leaves nothing to compare."""
    note: str = ""
    """What the reader should know, where the choice is not the obvious one."""
    merged: Sequence[str] = ()
    """Commits of other branches that a push merges. A violation that one of them has is not new."""


def _missing(revision: str) -> NoReturn:
    raise MapdiffError(f"{revision} is not in this clone and cannot be fetched; check out with fetch-depth: 0")


def _needed(history: History, revision: str) -> str:
    return history.commit(revision) or _missing(revision)


def _from_input(history: History, base: str, head: str) -> Span:
    """The span from the input `base`. A branch stands for the point where `head` left it, not for its later commits."""
    name = _STEPS_AT_END.sub("", base)
    tip = None if name in ("HEAD", "@") else history.branch(_BRANCH_PREFIX.sub("", name))
    start = tip or history.commit(name) or _missing(base)
    old = history.ancestor(start, base.removeprefix(name)) or _missing(base)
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
    """The span with the commits that it merges, less those that this push brings: unchecked, they excuse nothing."""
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
