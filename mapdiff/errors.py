"""The one exception that mapdiff raises on purpose."""

import contextlib
from collections.abc import Iterator


class MapdiffError(Exception):
    """Input that cannot be compared. The message is one line that names the cause."""


class NotAMap(MapdiffError):
    """A file that holds something else. In a tree it is skipped; given by name it is an error."""


@contextlib.contextmanager
def within(place: str) -> Iterator[None]:
    """Puts a place, such as a file's name, before the message of an error."""
    try:
        yield
    except MapdiffError as error:
        raise MapdiffError(f"{place}: {error}") from None
