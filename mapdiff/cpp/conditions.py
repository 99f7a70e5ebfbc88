"""The conditions under which a build takes an include, and what follows from them."""

import functools
import re
from collections.abc import Iterable, Sequence
from operator import eq, ge, gt, le, lt, ne
from typing import NamedTuple

_NEGATED = {"==": "!=", ">=": "<", ">": "<="}
COMPARISONS = {"==": eq, "!=": ne, "<": lt, ">": gt, "<=": le, ">=": ge}
_SIMPLE_TEST = re.compile(r"defined\((\w+)\)|([A-Za-z_]\w*)(?: (==|>=|>) (0[xX][0-9a-fA-F]+|[1-9]\d*|0)[lL]*)?")
MOST_TERMS = 32
"""A longer condition keeps only its last test. Otherwise a long row of `#elif`s would take quadratic time."""
_MOST_TESTS_TRIED = 12


class Term(NamedTuple):
    """One test of the preprocessor. A test and its opposite have the same `text`, however each was spelled."""

    text: str
    """As in `defined(_WIN32)` or `LEVEL > 2`."""
    holds: bool
    lasts: bool = True
    """False if a macro in it may be defined or undefined after the test, before the included header ends."""
    is_presumed: bool = False
    """It is met if a header that was found only by its name is the one that is meant."""

    @property
    def opposite(self) -> "Term":
        return Term(self.text, not self.holds)

    @property
    def subject(self) -> str:
        """The macro that a simple test is about, or else the whole test. Only terms of one subject can conflict."""
        return _read(self.text)[0]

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
_EARLIER_TESTS = Term("many earlier tests allow it", True, lasts=False)


class Passage(NamedTuple):
    """One way through an include."""

    needs: Condition
    sets: frozenset[Term] = frozenset()
    """The terms behind the include that the includer's macros meet."""

    def before(self, below: Ways) -> Ways:
        """When a chain is taken that starts here, and then needs one of these ways."""
        if self.sets:
            possible = (way for way in below if not any(term.opposite in self.sets for term in way))
            below = tuple(tuple(term for term in way if Term(*term[:2]) not in self.sets) for way in possible)
        return both((self.needs,), below) if self.needs else below


def worded(condition: Condition) -> tuple[str, ...]:
    return tuple(dict.fromkeys(map(str, condition)))


@functools.lru_cache(1 << 16)
def _read(text: str) -> tuple[str, str, int]:
    """A test's subject, and the sign and number with which it compares that. The sign is empty for `defined`."""
    if not (found := _SIMPLE_TEST.fullmatch(text)):
        return text, "", 0
    return (found[1], "", 0) if found[1] else (found[2], found[3] or "!=", int(found[4] or "0", 0))


def excludes(known: Iterable[Term], term: Term) -> bool:
    """Whether no value of its macro meets both the term and the known ones, as with `LEVEL == 1` and `LEVEL > 2`."""
    subject = term.subject
    related = [each for each in known if _read(each.text)[0] == subject]
    if not related:
        return False
    tests = [(*_read(each.text)[1:], each.holds) for each in (term, *related)]
    # A macro that is not defined, here None, counts as 0. Only the values around each number can differ.
    values = (None, *(number + step for _, number, _ in tests for step in (0, 1, -1)))
    return not any(
        all(
            (COMPARISONS[sign](value or 0, number) if sign else value is not None) == holds
            for sign, number, holds in tests
        )
        for value in values
    )


def both(first: Ways, then: Ways) -> Ways:
    """The ways to pass one test and then another."""
    joined = []
    for before in first:
        lasting = [term for term in before if term.lasts]
        for after in then:
            if not any(excludes(lasting, term) for term in after):
                way = tuple({term[:2]: term for term in (*before, *after)}.values())  # The later of two tests counts.
                is_long = len(way) > MOST_TERMS or _EARLIER_TESTS in way
                joined.append(tuple(dict.fromkeys((_EARLIER_TESTS, way[-1]))) if is_long else way)
    return tuple(dict.fromkeys(joined))


def either(conditions: Iterable[Condition]) -> Ways:
    """These ways, less each that asks for more than another does. `ALWAYS` if they leave no build out."""
    ways = tuple(dict.fromkeys(conditions))
    if len(ways) < 2:
        return ways
    if covers([way for way in ways if all(term.lasts for term in way)], ()):
        return ALWAYS
    sets = [set(way) for way in ways]
    return tuple(way for way, terms in zip(ways, sets, strict=True) if not any(other < terms for other in sets))


def covers(ways: Sequence[Condition], known: Condition, tries: int = _MOST_TESTS_TRIED) -> bool:
    """Whether every build that meets the known terms takes one of the ways. After so many tries it says no."""
    possible = (way for way in ways if not any(excludes(known, term) for term in way))
    rest = [tuple(term for term in way if not excludes(known, term.opposite)) for way in possible]
    if not rest or not all(rest) or not tries:
        return not all(rest)
    term = min(rest, key=len)[0]
    return all(covers(rest, (*known, each), tries - 1) for each in (term.opposite, term))


def further_ways(old: Ways, new: Ways) -> Ways:
    """Those of the new ways by which some build gets through that took none of the old ones."""
    known = set(old)
    if old == new or () in known:
        return NEVER
    found = tuple(way for way in new if way not in known and not covers(old, _as_last_tested(way)))
    if found or not any(term.is_presumed for way in new for term in way):
        return found
    was_likely = [tuple(term for term in way if not term.is_presumed) for way in old]
    return tuple(way for way in new if not covers(was_likely, tuple(term for term in way if not term.is_presumed)))


def _as_last_tested(way: Condition) -> Condition:
    """Leaves out each term whose macro must have changed by a later test."""
    return tuple(term for at, term in enumerate(way) if term.lasts or not excludes(way[at + 1 :], term))
