"""A clone's history, fetched from `origin` as far as a question needs it."""

from mapdiff.errors import MapdiffError
from mapdiff.inputs.repository import Repository

_FETCH = "fetch", "--quiet", "--no-tags", "--no-recurse-submodules"
_DEEPEN = "--deepen=50", "--deepen=500", "--deepen=5000", "--unshallow"


class History:
    def __init__(self, repository: Repository) -> None:
        self._repository = repository

    def _ask(self, *arguments: str) -> str | None:
        try:
            return self._repository.run(*arguments)
        except MapdiffError:
            return None

    def commit(self, revision: str) -> str | None:
        """The commit's id, fetched if need be. None if neither the clone nor `origin` has it."""
        if found := self._repository.commit(revision):
            return found
        depth = ["--depth=1"] * self._repository.is_shallow()  # It would make a full clone shallow.
        fetched = ":" not in revision and self._ask(*_FETCH, *depth, "--", "origin", revision) is not None
        return self._repository.commit("FETCH_HEAD") if fetched else None

    def branch(self, name: str) -> str | None:
        """The tip of a branch of `origin`."""
        if found := self._repository.commit(f"refs/remotes/origin/{name}"):
            return found
        listed = self._ask("ls-remote", "origin", f"refs/heads/{name}")
        return self.commit(listed.split()[0]) if listed else None

    def parents(self, commit: str) -> list[str]:
        """From the commit's own text, which lists them even where a shallow clone has cut them off."""
        header = self._repository.run("cat-file", "commit", commit).partition("\n\n")[0]
        return [line.removeprefix("parent ") for line in header.split("\n") if line.startswith("parent ")]

    def changes_file(self, old: str, new: str, path: str) -> bool:
        """False for a path outside the repository."""
        return bool(self._ask("diff-tree", "-r", "--name-only", old, new, "--", f":(literal){path}"))

    def merge_base(self, one: str, other: str) -> str | None:
        for step in _DEEPEN:
            base = self._ask("merge-base", one, other)
            # A commit that seems to have no parent may be a cut, behind which a nearer base lies.
            whole = base and not self._repository.run("rev-list", "--max-parents=0", one, other, f"^{base}")
            if whole or not self._repository.is_shallow():
                return base
            try:
                self._repository.run(*_FETCH, step, "origin", one, other)
            except MapdiffError as error:
                raise MapdiffError(f"cannot deepen this shallow clone, so use fetch-depth: 0 ({error})") from None
        return self._ask("merge-base", one, other)
