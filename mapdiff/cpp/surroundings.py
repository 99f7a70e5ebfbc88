"""What a file's conditions may ask about the world outside the file."""

from collections.abc import Callable, Iterator, Sequence

from mapdiff.cpp.expressions import UNKNOWN, Macro
from mapdiff.cpp.outline import Include
from mapdiff.project.conditions import Ways

Sure = Callable[[], Sequence[Include]]
"""Gives the includes that every build has taken by some line. It is seldom needed."""


class Surroundings:
    """What the settings and the other files tell of a macro. This base class is for a file that stands alone."""

    def given(self, name: str) -> Macro:
        """As the build sets it."""
        return UNKNOWN

    def is_written(self, name: str) -> bool:
        """Whether any other file defines or undefines it. If not, the questions below need not be asked."""
        return False

    def defined_by(self, name: str, includes: Sequence[Include], sure: Sure) -> Macro:
        """After these includes, of which the `sure` ones were taken."""
        return UNKNOWN

    def may_change(self, name: str, includes: Sequence[Include], sure: Sure, *, is_defined: bool = False) -> bool:
        """Whether these includes may change it, after the `sure` ones were taken."""
        return False

    def values(self, name: str, includes: Sequence[Include]) -> Iterator[tuple[str, Ways]]:
        """Each value that these includes may give it, and when."""
        return iter(())

    def values_from_includers(self, name: str) -> Iterator[str]:
        """Each value that it may have been given before the file is included."""
        return iter(())
