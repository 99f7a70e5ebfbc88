"""When a build takes an include."""

from typing import NamedTuple


class Term(NamedTuple):
    """One test of the preprocessor. A test and its opposite have the same `text`, however each was spelled."""

    text: str
    """As in `defined(_WIN32)` or `LEVEL > 2`."""
    holds: bool

    @property
    def opposite(self) -> "Term":
        return Term(self.text, not self.holds)

    def __str__(self) -> str:
        is_one_word = self.text.removeprefix("defined(").removesuffix(")").isidentifier()
        return self.text if self.holds else f"!{self.text}" if is_one_word else f"!({self.text})"


Condition = tuple[Term, ...]
"""All of these must hold, the outermost first."""
Ways = tuple[Condition, ...]
"""A file can include one header in several places. One of these conditions must hold."""
ALWAYS: Ways = ((),)
