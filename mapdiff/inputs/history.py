"""The sources that a docs folder was built from. Docs lag, so these are often not the ones that lie beside it."""

from mapdiff.errors import MapdiffError
from mapdiff.inputs.repository import Repository


def last_change(repository: Repository, commit: str, folder: str) -> str | None:
    """The latest commit, up to this one, that changed a folder. None where the history does not go back so far."""
    try:
        found = repository.run("rev-list", "-1", commit, "--", f":(top,literal){folder}")
    except MapdiffError:
        return None
    # The oldest commit of a shallow clone seems to add every file.
    return found if found and (repository.commit(f"{found}^") or not repository.is_shallow()) else None
