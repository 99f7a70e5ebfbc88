"""Decides when each include of one file is taken: always, under some conditions, or never."""

import bisect
import functools
import operator
import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from mapdiff.cpp.expressions import MOST_ALIASES, MOST_WAYS, UNKNOWN, Macro, ways_to
from mapdiff.cpp.outline import Branch, Form, Include, Outline, Write, header_name, read_outline
from mapdiff.cpp.surroundings import Surroundings
from mapdiff.project.conditions import ALWAYS, NEVER, Term, Ways, both, either

_LINE = operator.attrgetter("line")
_WORD = re.compile(r"[A-Za-z_]\w*")


class IncludeLine(NamedTuple):
    """An include that some build may take."""

    spelling: str
    form: Form
    """`macro` only where the macro's value is not known."""
    is_next: bool
    line: int
    ways: Ways

    @property
    def quoted(self) -> bool:
        return self.form == "quotes"

    @property
    def written(self) -> str:
        return {"quotes": '"{}"', "brackets": "<{}>"}.get(self.form, "{}").format(self.spelling)


class Preprocessor:
    """Answers for one file. A test is worked out only when an include depends on it."""

    def __init__(self, outline: Outline, surroundings: Surroundings) -> None:
        self._outline, self._surroundings = outline, surroundings
        self._ways: dict[Branch | None, Ways] = {None: ALWAYS}
        self._names: dict[Include, list[tuple[Include, Ways]]] = {}

    def include_lines(self) -> Iterator[IncludeLine]:
        """Several for one include, if a macro may name several headers."""
        for include in self._outline.includes:
            if not include.branch and include.form != "macro":
                yield IncludeLine(*include[:4], ALWAYS)
            elif ways := self.ways(include.branch):
                for named, when in self.names(include):
                    yield IncludeLine(*named[:4], both(when, self._unsettled(ways, include.branch, include.line + 1)))

    def names(self, include: Include) -> list[tuple[Include, Ways]]:
        """The include with each header that its macro may name, and when. Itself, if there is no macro or no name."""
        if include not in self._names:
            headers = self._headers(include.spelling, include, ()) if include.form == "macro" else []
            named = [(include._replace(spelling=spelling, form=form), when) for (spelling, form), when in headers]
            self._names[include] = named or [(include, ALWAYS)]
        return self._names[include]

    def ways(self, branch: Branch | None) -> Ways:
        unknown = []
        outer = branch
        while outer and outer not in self._ways:
            unknown.append(outer)
            outer = outer.outer
        for each in reversed(unknown):
            self._ways[each] = self._enter(each)
        return self._ways[branch]

    def _enter(self, branch: Branch) -> Ways:
        ways = self._ways[branch.outer]
        first = (branch.earlier or [branch])[0].line
        for each in (*branch.earlier, branch):
            if not ways:
                return NEVER
            holds = each is branch
            passed = ways_to(holds, each.test, lambda name: self.macro(name, first, branch.outer))
            ways = self._unsettled(ways, branch.outer, first) if each.line == first else ways
            is_few = len(ways) * len(passed) <= MOST_WAYS
            ways = both(ways, passed if is_few else ((Term(" ".join(each.test.split()), holds),),))
        return ways

    def _unsettled(self, ways: Ways, branch: Branch | None, line: int) -> Ways:
        """Marks the terms of a branch whose macros may have changed by a later line."""
        if ways == ALWAYS:
            return ways
        stale = {term for term in {term for way in ways for term in way} if not self._lasts(term, branch, line)}
        return tuple(tuple(term._replace(lasts=False) if term in stale else term for term in way) for way in ways)

    def _lasts(self, term: Term, branch: Branch | None, line: int) -> bool:
        """Whether no macro of the term can change between its test and the line."""
        for name in _WORD.findall(term.text):
            writes, is_written = self._outline.writes.get(name, ()), self._surroundings.is_written(name)
            if not writes and not is_written:
                continue
            tested = _outermost_test(name, branch)
            start, outer = (tested.line, tested.outer) if tested else (0, None)
            if any(start < each.line < line and self.ways(each.branch) for each in writes):
                return False
            sure = functools.partial(self._sure_includes, start, outer)
            if is_written and self._surroundings.may_change(name, self._includes(start, line), sure):
                return False
        return True

    def macro(self, name: str, line: int, branch: Branch | None) -> Macro:
        """As it stands at a line of a branch."""
        try:
            return self._macro(name, line, branch)
        except RecursionError:  # It depends on other macros through too many steps.
            return UNKNOWN

    def _macro(self, name: str, line: int, branch: Branch | None) -> Macro:
        around = self._surroundings
        last = next(self._writes(name, line), None)
        if last and last.macro != UNKNOWN and self._is_passed(last.branch, branch):
            later = self._includes(last.line, line) if around.is_written(name) else ()
            changes = later and around.may_change(name, later, list, is_defined=bool(last.macro.is_defined))
            return UNKNOWN if changes else last.macro
        if around.is_written(name) and all(each.is_default for each in self._writes(name, line)):
            found = around.defined_by(name, self._includes(0, line), lambda: self._sure_includes(line, branch))
            if found != UNKNOWN:
                return found
        return around.given(name)

    def _writes(self, name: str, line: int) -> Iterator[Write]:
        """Those before a line that a build may pass, the last first."""
        writes = reversed(self._outline.writes.get(name, ()))
        return (each for each in writes if each.line < line and self.ways(each.branch))

    def _is_passed(self, earlier: Branch | None, branch: Branch | None) -> bool:
        """Whether every build that comes to a branch has been in an earlier one."""
        while branch and branch is not earlier:
            branch = branch.outer
        return branch is earlier or self.ways(earlier) == ALWAYS

    def _includes(self, after: int, before: int) -> list[Include]:
        """Those between two lines that a build may take."""
        includes = self._outline.includes
        start, end = bisect.bisect_right(includes, after, key=_LINE), bisect.bisect_left(includes, before, key=_LINE)
        return [each for each in includes[start:end] if not each.branch or self.ways(each.branch)]

    def _sure_includes(self, line: int, branch: Branch | None) -> list[Include]:
        return [each for each in self._includes(0, line) if self._is_passed(each.branch, branch)]

    def values(self, name: str, line: int, after: int = 0) -> Iterator[tuple[str, Ways]]:
        """Each value that the file itself may give a macro before a line, and when."""
        writes = (each for each in self._writes(name, line) if each.line >= after)
        return ((each.macro.value, self.ways(each.branch)) for each in writes if each.macro.value)

    def _headers(self, name: str, include: Include, seen: tuple[str, ...]) -> list[tuple[tuple[str, Form], Ways]]:
        """What a macro in an `#include` may name, and when."""
        if header := header_name(name):
            return [(header, ALWAYS)]
        if not name.isidentifier() or name in seen or len(seen) > MOST_ALIASES:
            return []
        line, branch = include.line, include.branch
        if known := self.macro(name, line, branch).value:
            return self._headers(known, include, (*seen, name))
        reset = next((each.line for each in self._writes(name, line) if self._is_passed(each.branch, branch)), 0)
        values = [*self.values(name, line, reset), *self._surroundings.values(name, self._includes(reset, line))]
        if not values and not reset:
            values = [(each, ALWAYS) for each in self._surroundings.values_from_includers(name)]
        return [
            (header, both(_earlier(when, f"{name} is {value}"), then))
            for value, when in (values[:MOST_WAYS] if seen else values)
            for header, then in self._headers(value, include, (*seen, name))
        ]


def _earlier(ways: Ways, otherwise: str) -> Ways:
    """The ways to a `#define`, whose tests may come out otherwise by now. Even with no test, it may be out of date."""
    return tuple(tuple(term._replace(lasts=False) for term in way) or (Term(otherwise, True, False),) for way in ways)


def _outermost_test(name: str, branch: Branch | None) -> Branch | None:
    found = None
    while branch:
        if any(name in each.test for each in (*branch.earlier, branch)):
            found = branch
        branch = branch.outer
    return found


def merged(lines: Sequence[IncludeLine]) -> IncludeLine:
    """One line for several that name one header: the first that is always taken, or else the first, with all ways."""
    if len(lines) == 1:
        return lines[0]
    first = next((each for each in lines if each.ways == ALWAYS), lines[0])
    return first._replace(ways=either(way for each in lines for way in each.ways))


def include_lines(text: str, numbers: Sequence[int] | None = None) -> list[IncludeLine]:
    """The headers that a file names when no other file is at hand. `numbers` is for a listing, which skips lines."""
    lines = Preprocessor(read_outline(text), Surroundings()).include_lines()
    named = (each for each in lines if each.form in ("quotes", "brackets"))
    return [each._replace(line=numbers[each.line - 1]) if numbers else each for each in named]
