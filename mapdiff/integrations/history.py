"""A clone's history, fetched from `origin` as far as a question needs it."""

import posixpath
import re

from mapdiff.errors import MapdiffError
from mapdiff.inputs.repository import Repository

_FETCH = "fetch", "--quiet", "--no-tags", "--no-recurse-submodules"
_DEEPEN = "--deepen=50", "--deepen=500", "--deepen=5000", "--unshallow"
_DEEPEN_FOR_DOCS = 10, 40, 200
_STYLE_SHEETS = ":(top,glob)**/doxygen.css"


class History:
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

    def ancestor(self, commit: str, steps: str, count: int) -> str | None:
        """The commit that `steps`, such as `~2`, lead to. They go back by `count` commits."""
        if not self._offline.commit(commit + steps) and self.repository.is_shallow():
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
