"""Decides when each include of one file is taken: always, under some conditions, or never."""

import bisect
import operator
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from mapdiff.cpp.conditions import ALWAYS, NEVER, Term, Ways, both, either
from mapdiff.cpp.expansion import UNDEFINED, UNKNOWN, MacroState, names_in
from mapdiff.cpp.expressions import MOST_WAYS, ways_to
from mapdiff.cpp.outline import Branch, Form, Outline, RawInclude, Write, header_name, read_outline
from mapdiff.cpp.system_headers import is_library_macro
from mapdiff.graphs.walks import walk

_LINE = operator.attrgetter("line")
_MOST_ALIASES = 4
"""How many macros in a row may each stand for the next, in an `#include`."""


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


class Surroundings:
    """What the settings and the other files tell of a macro. This base class is for a file that stands alone."""

    def given(self, name: str) -> MacroState:
        """As the build sets it."""
        return UNKNOWN

    def is_loose(self, name: str) -> bool:
        return False

    def may_leave(self, include: RawInclude) -> bool:
        """Whether the include may lead to a header whose text is not known."""
        return True

    def touching(self, name: str) -> Sequence[RawInclude]:
        """The includes that may lead to another file that writes the macro. Only those are passed below."""
        return ()

    def defined_by(self, name: str, includes: Sequence[RawInclude], sure: Sequence[RawInclude]) -> MacroState:
        """After these includes, of which the `sure` ones were taken."""
        return UNKNOWN

    def changers(
        self, name: str, macro: MacroState, includes: Sequence[RawInclude], sure: Sequence[RawInclude]
    ) -> Iterator[str]:
        """The files by which these includes may change a macro that stands so, after the `sure` ones were taken."""
        return iter(())

    def values(self, name: str, includes: Sequence[RawInclude] | None) -> Iterator[tuple[str, Ways]]:
        """Each value that these includes may give it, and when. For None, those that the file's includers may."""
        return iter(())


class Preprocessor:
    """Answers for one file. A test is worked out only when an include depends on it."""

    def __init__(self, outline: Outline, surroundings: Surroundings) -> None:
        self._outline, self.around = outline, surroundings
        self._ways: dict[Branch | None, Ways] = {None: ALWAYS}
        self._ways_past: dict[Branch, Ways] = {}
        """For each branch, when a build goes on to the next branch of its `#if`."""

    def include_lines(self) -> Iterator[tuple[RawInclude, IncludeLine]]:
        """Each include that some build may take, with one line for each header that it may name."""
        for include in self._outline.includes:
            if not include.branch and include.form != "macro":
                yield include, IncludeLine(*include[:4], ALWAYS)
            elif ways := self.ways(include.branch):
                ways = self._unsettled(ways, include.branch, include.line + 1)
                for named, when in self.names(include):
                    yield include, IncludeLine(*named[:4], both(when, ways))

    def names(self, include: RawInclude) -> list[tuple[RawInclude, Ways]]:
        """The include with each header that its macro may name, and when. Itself, if there is no macro or no name."""
        headers = self._headers(include.spelling, include, ()) if include.form == "macro" else []
        named = [(include._replace(spelling=spelling, form=form), when) for (spelling, form), when in headers]
        return named or [(include, ALWAYS)]

    def ways(self, branch: Branch | None) -> Ways:
        if not branch or branch in self._ways:
            return self._ways[branch]
        for each in reversed(list(walk([branch], Branch.before, lambda each: each not in self._ways))):
            ways = self._ways_past[each.earlier] if each.earlier else self._ways_to_test(each)
            self._ways_past[each] = self._after_test(ways, each, holds=False)
            self._ways[each] = self._after_test(ways, each, holds=True)
        return self._ways[branch]

    def _ways_to_test(self, first: Branch) -> Ways:
        """When a build comes to an `#if`. One that tests again for a missing macro expects a header to define it."""
        outer, names = first.outer, names_in(first.test)
        ways = self._unsettled(self._ways[outer], outer, first.line)
        lacking = {term for way in ways for term in way if not term.holds and term.subject in names}
        return _with_stale(ways, lacking) if outer and lacking and self._may_leave(outer.line, first.line) else ways

    def _after_test(self, ways: Ways, branch: Branch, *, holds: bool) -> Ways:
        guesses: set[str] = set()

        def guessed(name: str) -> MacroState:
            macro = self.macro(name, branch.start, branch.outer)
            return macro._replace(is_loose=True) if macro.value is None and self.around.is_loose(name) else macro

        def known(name: str) -> MacroState:
            if not (macro := guessed(name)).is_guess:
                return macro
            guesses.add(name)
            return MacroState(is_loose=self.around.is_loose(name))

        def presumed(term: Term) -> Term:
            return term._replace(is_presumed=ways_to(term.holds, term.text, guessed) == ALWAYS)

        passed = ways_to(holds, branch.test, known) if ways else NEVER
        if len(ways) * len(passed) > MOST_WAYS:
            passed = ((Term(" ".join(branch.test.split()), holds),),)
        return both(ways, tuple(tuple(map(presumed, way)) for way in passed) if guesses else passed)

    def _unsettled(self, ways: Ways, branch: Branch | None, line: int) -> Ways:
        """Marks the terms of a branch whose macros may have changed between its start and a later line."""
        if not branch:
            return ways
        terms = {term for way in ways for term in way if term.lasts}
        changing = {term for term in terms if any(self._may_change(name, branch, line) for name in names_in(term.text))}
        return _with_stale(ways, changing)

    def _may_change(self, name: str, branch: Branch, line: int) -> bool:
        if name in self._outline.writes and next(self._writes(name, line, branch.line), None):
            return True
        includes = self._includes(name, branch.line, line)
        return bool(includes) and any(
            self.around.changers(name, UNKNOWN, includes, self._sure(name, branch.start, branch))
        )

    def macro(self, name: str, line: int, branch: Branch | None) -> MacroState:
        """As it stands at a line of a branch."""
        try:
            return self._macro(name, line, branch)
        except RecursionError:  # It depends on other macros through too many steps.
            return UNKNOWN

    def _macro(self, name: str, line: int, branch: Branch | None) -> MacroState:
        last = next(self._writes(name, line), None)
        if last and last.macro != UNKNOWN and self._is_passed(last.branch, branch):
            if any(self.around.changers(name, last.macro, self._includes(name, last.line, line), ())):
                return UNKNOWN
            is_kept = _outlasts_libraries(name, last.macro) or not self._may_leave(last.line, line)
            return last.macro if is_kept else MacroState(last.macro.is_defined or None)
        if (includes := self._includes(name, 0, line)) and all(each.is_default for each in self._writes(name, line)):
            found = self.around.defined_by(name, includes, self._sure(name, line, branch))
            if found != UNKNOWN:
                found = found if _outlasts_libraries(name, found) else MacroState(True, is_guess=found.is_guess)
                return self.around.given(name) if found.is_guess and self.around.given(name) != UNKNOWN else found
        return self.around.given(name)

    def macro_behind(self, name: str, include: RawInclude, too_late: str | None) -> MacroState:
        """As it stands in all that an include leads to. What the file `too_late` does to it no longer matters."""
        if name not in self._outline.writes and not self.around.touching(name):
            return self.around.given(name)
        macro = self.macro(name, include.line, include.branch)
        if macro == UNKNOWN or macro.is_guess:
            return UNKNOWN
        sure = self._sure(name, include.line, include.branch)
        itself = self._includes(name, include.line - 1, include.line + 1)
        if any(each != too_late for each in self.around.changers(name, macro, itself, sure)):
            return UNKNOWN
        is_kept = _outlasts_libraries(name, macro) or macro == self.around.given(name)
        return macro if is_kept or not self.around.may_leave(include) else MacroState(macro.is_defined or None)

    def _writes(self, name: str, line: int, after: int = 0) -> Iterator[Write]:
        """Those between two lines that a build may pass, the last first."""
        writes = self._outline.writes.get(name, ())
        places = range(bisect.bisect_left(writes, after, key=_LINE), bisect.bisect_left(writes, line, key=_LINE))
        return (writes[at] for at in reversed(places) if self.ways(writes[at].branch))

    def _is_passed(self, earlier: Branch | None, branch: Branch | None) -> bool:
        """Whether every build that comes to a branch has been in an earlier one."""
        while earlier and branch and branch.line > earlier.line:
            branch = branch.outer
        return branch is earlier or self.ways(earlier) == ALWAYS

    def _between(self, includes: Sequence[RawInclude], after: int, before: int) -> Iterator[RawInclude]:
        """Those between two lines that a build may take."""
        places = range(bisect.bisect_right(includes, after, key=_LINE), bisect.bisect_left(includes, before, key=_LINE))
        return (includes[at] for at in places if self.ways(includes[at].branch))

    def _may_leave(self, after: int, before: int) -> bool:
        return any(map(self.around.may_leave, self._between(self._outline.includes, after, before)))

    def _includes(self, name: str, after: int, before: int) -> list[RawInclude]:
        touching = self.around.touching(name)
        return list(self._between(touching, after, before)) if touching else []

    def _sure(self, name: str, line: int, branch: Branch | None) -> list[RawInclude]:
        return [each for each in self._includes(name, 0, line) if self._is_passed(each.branch, branch)]

    def values(self, name: str, line: int, after: int = 0) -> Iterator[tuple[str, Ways]]:
        """Each value that the file itself may give a macro before a line, and when."""
        return (
            (each.macro.value, self.ways(each.branch)) for each in self._writes(name, line, after) if each.macro.value
        )

    def _headers(self, name: str, include: RawInclude, seen: tuple[str, ...]) -> list[tuple[tuple[str, Form], Ways]]:
        """What a macro in an `#include` may name, and when."""
        if header := header_name(name):
            return [(header, ALWAYS)]
        if not name.isidentifier() or name in seen or len(seen) > _MOST_ALIASES:
            return []
        line, branch = include.line, include.branch
        if known := self.macro(name, line, branch).value:
            return self._headers(known, include, (*seen, name))
        reset = next((each.line for each in self._writes(name, line) if self._is_passed(each.branch, branch)), 0)
        values = [*self.values(name, line, reset), *self.around.values(name, self._includes(name, reset, line))]
        if not values and not reset:
            values = list(self.around.values(name, None))
        return [
            (header, both(_earlier(when, f"{name} is {value}"), then))
            for value, when in (values[:MOST_WAYS] if seen else values)
            for header, then in self._headers(value, include, (*seen, name))
        ]


def _outlasts_libraries(name: str, macro: MacroState) -> bool:
    """Any external header may define a macro that is missing, and a system's headers give theirs a new value."""
    return macro != UNDEFINED and not (is_library_macro(name) and header_name(macro.value or "") is None)


def _with_stale(ways: Ways, stale: set[Term]) -> Ways:
    if not stale:
        return ways
    return tuple(tuple(term._replace(lasts=False) if term in stale else term for term in way) for way in ways)


def _earlier(ways: Ways, otherwise: str) -> Ways:
    """The ways to a `#define`, whose tests may come out otherwise by now. Even with no test, it may be out of date."""
    return tuple(tuple(term._replace(lasts=False) for term in way) or (Term(otherwise, True, False),) for way in ways)


def merged(lines: Sequence[IncludeLine]) -> IncludeLine:
    """One line for several that name one header: the first that is always taken, or else the first, with all ways."""
    if len(lines) == 1:
        return lines[0]
    first = next((each for each in lines if each.ways == ALWAYS), lines[0])
    return first._replace(ways=either(way for each in lines for way in each.ways))


def include_lines(text: str) -> list[IncludeLine]:
    """The headers that a file names when no other file is at hand."""
    lines = Preprocessor(read_outline(text), Surroundings()).include_lines()
    return [each for _, each in lines if each.form in ("quotes", "brackets")]
