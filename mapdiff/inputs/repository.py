"""A git repository: where it is, what its revisions are called, and its blobs."""

import functools
import os
import posixpath
import re
from typing import Self

from mapdiff.errors import MapdiffError
from mapdiff.inputs.blobs import Blobs
from mapdiff.inputs.git_command import GitCommand
from mapdiff.inputs.reading import as_text, real_place
from mapdiff.inputs.revision import MAP_SUFFIXES, PAGE_SUFFIXES
from mapdiff.programs import find_program


class Repository(GitCommand):
    """The repository around a directory. Inside a `with` block, one process serves all its commits and blobs."""

    def __enter__(self) -> Self:
        self.blobs.users += 1
        return self

    def __exit__(self, *_error: object) -> None:
        self.blobs.users -= 1
        self.blobs.end_if_unused()

    @functools.cached_property
    def blobs(self) -> Blobs:
        return Blobs(self)

    def commit(self, revision: str) -> str | None:
        """The id of the commit that a revision names, if it names one. Without git, none does."""
        # After :/ all that follows is the text to search for, and so would a suffix be.
        name = revision if revision.startswith(":/") else f"{revision}^{{commit}}"
        return None if "\n" in name or not find_program("git") else self.blobs.read(name).id or None

    def parents(self, commit: str) -> list[str]:
        """From the commit's own text, which lists them even where a shallow clone has cut them off."""
        return re.findall(r"(?m)^parent (\w+)$", as_text(self.blobs.read(commit).data).partition("\n\n")[0])

    def message(self, commit: str) -> str:
        return as_text(self.blobs.read(commit).data).partition("\n\n")[2]

    def is_shallow(self) -> bool:
        return self.run("rev-parse", "--is-shallow-repository") == "true"

    def last_change(self, commit: str, folder: str) -> str | None:
        """The latest commit, up to this one, that changed docs in a folder. None where the history is too short."""
        # A commit that only adds a README or a .nojekyll to the folder is no build of the docs.
        below = re.sub(r"[][*?\\]", r"\\\g<0>", posixpath.join(folder, ""))
        written = [f":(top){below}*{each}" for each in (*MAP_SUFFIXES, *PAGE_SUFFIXES, ".xml")]
        if not (words := (self.ask("rev-list", "-1", "--format=%P", commit, "--", *written) or "").split()):
            return None
        _, found, *parents = words
        # The oldest commit of a shallow clone has lost its parents, and so seems to add every file.
        return found if parents or not self.parents(found) else None

    @functools.cached_property
    def top(self) -> str:
        """The top folder of the working tree. Raises MapdiffError where there is none."""
        return os.path.realpath(self.run("rev-parse", "--show-toplevel"))

    @functools.cached_property
    def working_tree(self) -> str | None:
        """As `top`, but None for a bare repository and outside any."""
        try:
            return self.top
        except MapdiffError:
            return None

    def from_top(self, path: str) -> str | None:
        """The path that git has for a file on disk. None outside the working tree."""
        top = os.path.join(self.working_tree or "", "")
        for place in os.path.abspath(path), real_place(path):
            if top and place.startswith(top):
                return place.removeprefix(top).replace(os.sep, "/")
        return None

    @property
    def prefix(self) -> str | None:
        """The directory's path from the top, as `docs/html/`. None outside a working tree."""
        top, path = os.path.join(self.working_tree or "", ""), os.path.join(os.path.realpath(self.directory), "")
        return path.removeprefix(top).replace(os.sep, "/") if top and path.startswith(top) else None

    @functools.cached_property
    def empty_tree(self) -> str:
        return self.run("hash-object", "-t", "tree", "--stdin")
