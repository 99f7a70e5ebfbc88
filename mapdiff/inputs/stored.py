"""Finds one file in a commit or the index as a checkout would have it: through symbolic links, or in a submodule."""

import os
import posixpath
from typing import NamedTuple

from mapdiff.errors import MapdiffError
from mapdiff.inputs.listing import GitFiles, list_changes
from mapdiff.inputs.reading import as_text
from mapdiff.inputs.repository import Repository

_MOST_LINKS = 40


class StoredFile(NamedTuple):
    """Two that are equal have the same content."""

    name: str
    """A blob's id or, in a submodule, `COMMIT:PATH`."""
    submodule: str = ""


def follow_links(repository: Repository, commit: str | None, path: str) -> tuple[str, GitFiles]:
    """Where a path leads, and a listing that has what is there. It is empty if a link leads out of the repository."""
    for _ in range(_MOST_LINKS):
        if (first := path.partition("/")[0]) in ("", ".", ".."):
            break
        # Any folder of the path may be a link, and a pathspec finds nothing behind one.
        listing = list_changes(repository, None, commit, [f":(top,literal){first}"])[1]
        link = next((each for each in listing.links if f"{path}/".startswith(f"{each}/")), None)
        if link is None:
            return path, listing
        target = as_text(repository.blobs.content(listing.links[link]))
        path = posixpath.normpath(posixpath.join(posixpath.dirname(link), target) + path.removeprefix(link))
    return path, GitFiles.empty()


def find_stored(repository: Repository, commit: str | None, path: str) -> StoredFile | None:
    """A `commit` of None is the index."""
    path, listing = follow_links(repository, commit, path)
    if path in listing.files:
        return StoredFile(listing.files[path])
    for submodule, at in listing.submodules.items():
        if path.startswith(f"{submodule}/"):
            return StoredFile(f"{at}:{path.removeprefix(f'{submodule}/')}", submodule)
    return None


def read_stored(repository: Repository, file: StoredFile) -> bytes:
    if not file.submodule:
        return repository.blobs.content(file.name)
    # In a hook, the environment may name the outer repository, and only this option outranks it.
    inside = "--git-dir=" + os.path.join(repository.top, file.submodule, ".git")
    try:
        return repository.output(inside, "cat-file", "blob", file.name)
    except MapdiffError:
        raise MapdiffError(f"this clone of the submodule {file.submodule} lacks {file.name}") from None
