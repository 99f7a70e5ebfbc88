"""Writes the maps of two revisions under DIR/old and DIR/new."""

import os
import re

from mapdiff.errors import MapdiffError
from mapdiff.inputs.reading import os_errors
from mapdiff.inputs.revision import Revision, Revisions, is_map

PARTIAL_SUFFIX = ".partial"


def _write(revision: Revision, path: str, root: str) -> bool:
    """Writes one map below `root`, and returns whether it is partial."""
    if {"..", ".git"} & set(re.split(r"[/\\]", path.lower())) or "\0" in path or os.path.splitdrive(path)[0]:
        raise MapdiffError("its path leads out of the directory, so it was not written")
    content = revision.read(path)
    target = os.path.join(root, path.lstrip("/") + (PARTIAL_SUFFIX if content.partial else ""))
    os.makedirs(os.path.dirname(target), exist_ok=True)
    with open(target, "xb") as file:
        file.write(content.data)
    return content.partial


def split(revisions: Revisions, directory: str) -> tuple[int, int, list[str]]:
    """Returns how many whole and partial maps were written, and the errors."""
    roots = [os.path.join(directory, side) for side in ("old", "new")]
    # Fresh directories hold no link that a path could follow, and no map of some other patch.
    for root in roots:
        if os.path.islink(root) or (os.path.isdir(root) and os.listdir(root)):
            raise MapdiffError(f"{root}: already exists and is not an empty directory")
        os.makedirs(root, exist_ok=True)
    partial: list[bool] = []
    errors: dict[str, None] = {}
    for revision, root in zip((revisions.old, revisions.new), roots, strict=True):
        for path in sorted(filter(is_map, revision.paths())):
            try:
                with os_errors():
                    partial.append(_write(revision, path, root))
            except MapdiffError as error:
                errors[f"{path}: {error}"] = None
    return partial.count(False), partial.count(True), list(errors)
