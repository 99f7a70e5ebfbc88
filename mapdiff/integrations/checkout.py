"""Turns a place in the compared docs or sources into a spot in the checked-out repository."""

import os

from mapdiff.inputs.repository import Repository
from mapdiff.render.annotations import Spot


class Checkout:
    def __init__(self, base: str | None) -> None:
        """`base` is the directory that the report's paths start from, or None for the top of the repository."""
        # The docs may lie in another repository than the one that is annotated, or in none.
        top = Repository().working_tree or Repository(base or ".").working_tree or os.environ.get("GITHUB_WORKSPACE")
        self._top = os.path.join(os.path.realpath(top or "."), "")
        self._base = base or self._top

    def locate(self, spot: Spot) -> Spot:
        file, line = spot
        if not file:
            return Spot()
        path = os.path.realpath(os.path.join(self._base, file))
        return Spot(path[len(self._top) :].replace(os.sep, "/"), line) if path.startswith(self._top) else Spot()
