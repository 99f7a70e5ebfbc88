"""When a build takes an include."""

import re
from collections.abc import Iterable
from typing import NamedTuple

_NEGATED = {"==": "!=", ">=": "<", ">": "<="}


class Term(NamedTuple):
    """One test of the preprocessor. A test and its opposite have the same `text`, however each was spelled."""

    text: str
    """As in `defined(_WIN32)` or `LEVEL > 2`."""
    holds: bool
    lasts: bool = True
    """False if a macro in it may be defined or undefined after the test, before the included header ends."""

    @property
    def opposite(self) -> "Term":
        """The term that rules this one out, if a chain of includes has passed it before."""
        return Term(self.text, not self.holds)

    def __str__(self) -> str:
        if self.holds:
            return self.text
        if re.fullmatch(r"\w+(\([^()]*\))?", self.text):
            return f"!{self.text}"
        if comparison := re.fullmatch(r"(\w+) (==|>=|>) (\w+)", self.text):
            return f"{comparison[1]} {_NEGATED[comparison[2]]} {comparison[3]}"
        return f"!({self.text})"


Condition = tuple[Term, ...]
"""All of these must hold, the outermost first."""
Ways = tuple[Condition, ...]
"""A file can include one header in several places. One of these conditions must hold."""
ALWAYS: Ways = ((),)
NEVER: Ways = ()


def both(first: Ways, then: Ways) -> Ways:
    """The ways to pass one test and then another."""
    joined = (
        tuple({term[:2]: term for term in (*before, *after)}.values())  # Of a test made twice, the later one counts.
        for before in first
        for after in then
        if not any(term.opposite in before for term in after)
    )
    return tuple(dict.fromkeys(joined))


def either(conditions: Iterable[Condition]) -> Ways:
    """These ways, less each that asks for more than another does. `ALWAYS` if they leave no build out."""
    ways = list(dict.fromkeys(conditions))
    if _cover_all([{(term.text, term.holds) for term in way} for way in ways if all(term.lasts for term in way)]):
        return ALWAYS
    sets = [set(way) for way in ways]
    return tuple(way for way, terms in zip(ways, sets, strict=True) if not any(other < terms for other in sets))


def _cover_all(ways: list[set[tuple[str, bool]]], depth: int = 8) -> bool:
    """Whether one of the ways holds however each test comes out. It gives up after `depth` tests."""
    if not all(ways):
        return True
    tests = {term for way in ways for term in way}
    text = min((text for text, holds in tests if (text, not holds) in tests), default=None)
    if text is None or not depth:
        return False
    outcomes = ([way - {(text, holds)} for way in ways if (text, not holds) not in way] for holds in (True, False))
    return all(_cover_all(rest, depth - 1) for rest in outcomes)
