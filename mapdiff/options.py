"""What a caller may ask of a comparison."""

from collections.abc import Callable, Sequence
from typing import Literal, NamedTuple

Progress = Callable[[str, int, int], None]
"""Called with a stage's name, the items done and the items in all."""


class Rule(NamedTuple):
    """One `[[rule]]` of the config file. It sets one of `forbid`, `layers` and `cycles`."""

    name: str
    sources: tuple[str, ...] = ()
    """The key `from`. Empty means every file."""
    forbid: tuple[str, ...] = ()
    indirect: bool = False
    allow: tuple[tuple[str, str], ...] = ()
    layers: tuple[str, ...] = ()
    cycles: Literal["files", "directories"] | None = None


class BuildSettings(NamedTuple):
    """The table `[build]` of the config file."""

    input: tuple[str, ...] = ()
    exclude: tuple[str, ...] = ()
    include_path: tuple[str, ...] = ()
    predefined: tuple[str, ...] = ()
    undefined: tuple[str, ...] = ()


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
    rules: Sequence[Rule] = ()
    why: str | None = None
    """A header's name, for which the report gets chains."""
    build: BuildSettings = BuildSettings()
    annotating: bool = False
    """The report will be tied to a repository's lines, so even one pair of maps is looked up in the checkout."""
    cost: bool = False
    check_docs: bool = False

    def illustrated(self) -> "Options":
        """With what the HTML report shows, within its budget."""
        return self._replace(drawings=True, most_drawn=3000, picture_bytes=8 << 20)


def matcher(patterns: Sequence[str]) -> Callable[[str], bool]:
    """A test for any of these globs, each of which may match just some of a path's parts.

    `*` crosses slashes, and `**/` stands for any number of folders, none included.
    """
    if not patterns:
        return lambda _: False
    import fnmatch
    import re

    globs = [pattern.removeprefix("./").removeprefix("**/").rstrip("/") for pattern in patterns]
    forms = (before + glob + after for glob in globs for before in ("", "*/") for after in ("", "/*"))
    # With each slash doubled, in the text too, a `*` between two single slashes matches where there is no folder.
    doubled = (re.sub(r"//(?:\*\*//)+", "/*/", form.replace("/", "//")) for form in forms)
    expression = re.compile("|".join(map(fnmatch.translate, doubled)))
    return lambda text: bool(expression.match(text.replace("/", "//")))
