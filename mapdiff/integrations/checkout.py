"""Turns a place in the compared docs or sources into a spot in the checked-out repository."""

import contextlib
import os

from mapdiff.errors import MapdiffError
from mapdiff.inputs.repository import Repository
from mapdiff.render.annotations import Spot


class Checkout:
    def __init__(self, base: str | None) -> None:
        """`base` is the directory that the report's paths start from, or None for the top of the repository."""
        top = os.environ.get("GITHUB_WORKSPACE") or "."
        for directory in base or ".", ".":  # The last that is in a repository counts: built docs may be in none.
            with contextlib.suppress(MapdiffError):
                top = Repository(directory).run("rev-parse", "--show-toplevel")
        self._top = os.path.join(os.path.realpath(top), "")
        self._base = base or self._top

    def locate(self, spot: Spot) -> Spot:
        file, line = spot
        if not file:
            return Spot()
        path = os.path.realpath(os.path.join(self._base, file))
        return Spot(path[len(self._top) :].replace(os.sep, "/"), line) if path.startswith(self._top) else Spot()
