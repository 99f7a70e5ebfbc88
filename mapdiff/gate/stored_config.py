"""The config file as git has it, in a commit or in the index."""

import contextlib
from typing import NamedTuple

from mapdiff import config
from mapdiff.config import Request
from mapdiff.config_file import Config, parse
from mapdiff.errors import MapdiffError, within
from mapdiff.inputs.listing import list_changes
from mapdiff.inputs.ranges import Range
from mapdiff.inputs.repository import Repository
from mapdiff.inputs.stored import StoredFile, find_stored, read_stored


class Found(NamedTuple):
    path: str
    """As the user knows it: from the working folder."""
    file: StoredFile


class StoredConfigs:
    """Looks for the config at the places where it is looked for on disk."""

    def __init__(self, repository: Repository, request: Request) -> None:
        self._repository = repository
        inside = {path: repository.from_top(path) for path in config.candidates(request)}
        self._places = {path: place for path, place in inside.items() if place}

    def find(self, commit: str | None) -> Found | None:
        """None stands for the index."""
        for path, inside in self._places.items():
            if file := find_stored(self._repository, commit, inside):
                return Found(path, file)
        return None

    def read(self, found: Found | None, side: str) -> Config:
        if not found:
            return Config()
        with within(f"{found.path} ({side})"):
            return parse(read_stored(self._repository, found.file), found.path)

    def outside_sparse_checkout(self) -> Config:
        """The index's config, if only a sparse checkout keeps it from the disk."""
        found = self.find(None)
        state = found and self._repository.run("ls-files", "-t", "--", f":(top,literal){self._places[found.path]}")
        return self.read(found if state and state.startswith("S") else None, "not checked out")

    def before_renaming(self, commits: Range) -> Config:
        """For a config that is new at its path: a TOML file with rules that the same change deletes, if any."""
        if commits.old:
            old, new = list_changes(self._repository, commits.old, commits.new, [":(top)*.toml"])
            for path in sorted(old.files.keys() - new.files.keys()):
                with contextlib.suppress(MapdiffError):  # It is some other tool's.
                    if (found := parse(self._repository.blobs.content(old.files[path]), path)).options.rules:
                        return found
        return Config()
