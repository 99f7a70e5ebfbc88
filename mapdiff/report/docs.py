"""How the new revision's docs stand to its sources, and what Doxygen said as it built them."""

from typing import NamedTuple

from mapdiff.report.basics import Location


class DoxygenWarning(NamedTuple):
    text: str
    location: Location | None


class StaleFile(NamedTuple):
    path: str
    """Of the source file, from the top of the repository."""
    text: str
    """How its docs differ from it."""
    line: int | None = None


class SiteVerdict(NamedTuple):
    """How many source files of one docs folder are stale, were checked, and could not be."""

    path: str
    stale: int
    checked: int
    unchecked: int


class DocsCheck(NamedTuple):
    stale: tuple[StaleFile, ...]
    leftovers: tuple[str, ...]
    """The paths of what an earlier build wrote, and nothing uses."""
    checked: int
    """How many source files were held against their docs. 0 where there are no sources, and so no verdict."""
    unchecked: int = 0
    """How many more have docs, but could not be found, read or judged. A note or a warning names them."""
    sites: tuple[SiteVerdict, ...] = ()
    """Each docs folder but those of earlier releases."""
