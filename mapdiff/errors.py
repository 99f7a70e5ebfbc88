"""The one exception that mapdiff raises on purpose."""


class MapdiffError(Exception):
    """Input that cannot be compared. The message is one line that names the cause."""


class NotAMap(MapdiffError):
    """A file that holds something else. In a tree it is skipped; given by name it is an error."""
