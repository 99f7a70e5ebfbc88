"""Turns a place in the compared docs or sources into one in the checked-out repository."""

import os

from mapdiff.inputs.repository import Repository
from mapdiff.render.annotations import Locate
from mapdiff.report.basics import Location


def locator(base: str | None) -> Locate:
    """`base` is the directory that the report's paths start from, or None for the top of the repository."""
    # The docs may lie in another repository than the one that is annotated, or in none.
    found = Repository().working_tree or Repository(base or ".").working_tree or os.environ.get("GITHUB_WORKSPACE")
    top = os.path.join(os.path.realpath(found or "."), "")

    def locate(place: Location) -> Location | None:
        path = os.path.realpath(os.path.join(base or top, place.path))
        inside = path.removeprefix(top).replace(os.sep, "/")
        return Location(inside, place.line, in_repository=True) if path.startswith(top) else None

    return locate
