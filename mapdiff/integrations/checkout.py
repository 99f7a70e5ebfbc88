"""Turns a place in the compared docs or sources into a spot in the checked-out repository."""

import os
from collections.abc import Callable

from mapdiff.inputs.repository import Repository
from mapdiff.render.annotations import Spot


def locator(base: str | None) -> Callable[[Spot], Spot]:
    """`base` is the directory that the report's paths start from, or None for the top of the repository."""
    # The docs may lie in another repository than the one that is annotated, or in none.
    found = Repository().working_tree or Repository(base or ".").working_tree or os.environ.get("GITHUB_WORKSPACE")
    top = os.path.join(os.path.realpath(found or "."), "")

    def locate(spot: Spot) -> Spot:
        file, line = spot
        path = os.path.realpath(os.path.join(base or top, file)) if file else ""
        return Spot(path[len(top) :].replace(os.sep, "/"), line) if path.startswith(top) else Spot()

    return locate
