"""Where the docs describe something."""

from typing import NamedTuple


class Link(NamedTuple):
    """Where the docs describe something."""

    href: str
    """Relative to the HTML root, without `$` or a tag file's path."""
    key: str | None
    """The same for one thing under every naming setting. None for a SHORT_NAMES counter, which identifies nothing."""
    name: str | None
    stem: str = ""
    """The page's name without directory, `_source` or extension."""
    anchor: str = ""
    external: bool = False
