"""What a caller may ask of a comparison."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

Progress = Callable[[str, int, int], None]
"""Called with a stage's name, the items done and the items in all."""


class Options(NamedTuple):
    exclude: Sequence[str] = ()
    kinds: Sequence[str] = ()
    ignore: Sequence[str] = ()
    drawings: bool = False
    most_drawn: int | None = None
    """How many maps get drawings."""
    picture_bytes: int = 0
    """How much of the graphs' own PNG files to read into the drawings."""
    progress: Progress | None = None

    def illustrated(self) -> "Options":
        """With what the HTML report shows, within its budget."""
        return self._replace(drawings=True, most_drawn=3000, picture_bytes=8 << 20)


def matcher(patterns: Sequence[str]) -> Callable[[str], bool]:
    """A test for any of these globs. `*` crosses slashes, and a glob may match just some of a path's parts."""
    if not patterns:
        return lambda _: False
    import fnmatch
    import re

    globs = [pattern.removeprefix("./").rstrip("/") for pattern in patterns]
    forms = (before + glob + after for glob in globs for before in ("", "*/") for after in ("", "/*"))
    expression = re.compile("|".join(map(fnmatch.translate, forms)))
    return lambda text: bool(expression.match(text))
