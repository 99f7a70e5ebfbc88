"""Reads the config file from a commit or the index, as a checkout would have it: through links, or in a submodule."""

import os
from typing import NamedTuple

from mapdiff import config
from mapdiff.config import Request
from mapdiff.config_file import Config, parse
from mapdiff.errors import MapdiffError, within
from mapdiff.inputs.listing import follow_links
from mapdiff.inputs.repository import Repository


class Found(NamedTuple):
    """A config file in git. Two that are equal have the same content."""

    path: str
    """As the user knows it: from the working folder."""
    name: str
    """A blob's id or, in a submodule, `COMMIT:PATH`."""
    submodule: str = ""


class StoredConfigs:
    """Looks for the config at the places where it is looked for on disk."""

    def __init__(self, repository: Repository, request: Request) -> None:
        self._repository = repository
        inside = {path: repository.from_top(path) for path in config.candidates(request)}
        self._places = {path: place for path, place in inside.items() if place}

    def find(self, commit: str | None) -> Found | None:
        """A `commit` of None is the index."""
        for path, inside in self._places.items():
            real, listing = follow_links(self._repository, commit, inside)
            if real in listing.files:
                return Found(path, listing.files[real])
            for submodule, at in listing.submodules.items():
                if real.startswith(f"{submodule}/"):
                    return Found(path, f"{at}:{real.removeprefix(f'{submodule}/')}", submodule)
        return None

    def _content(self, found: Found) -> bytes:
        if not found.submodule:
            return self._repository.blobs.content(found.name)
        # In a hook, the environment may name the outer repository, and only this option outranks it.
        inside = "--git-dir=" + os.path.join(self._repository.top, found.submodule, ".git")
        try:
            return self._repository.output(inside, "cat-file", "blob", found.name)
        except MapdiffError:
            raise MapdiffError(f"this clone of the submodule {found.submodule} lacks {found.name}") from None

    def read(self, found: Found | None, side: str) -> Config:
        if not found:
            return Config()
        with within(f"{found.path} ({side})"):
            return parse(self._content(found), found.path)

    def outside_sparse_checkout(self) -> Config:
        """The index's config, if only a sparse checkout keeps it from the disk."""
        found = self.find(None)
        state = found and self._repository.run("ls-files", "-t", "--", f":(top,literal){self._places[found.path]}")
        return self.read(found if state and state.startswith("S") else None, "not checked out")
