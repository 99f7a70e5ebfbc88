"""Decides from one file's own directives when each of its includes is taken: always, under conditions, or never."""

import bisect
import operator
import re
from collections.abc import Callable, Iterator, Sequence

from mapdiff.cpp.conditions import ALWAYS, NEVER, Term, Ways, both
from mapdiff.cpp.expressions import MOST_WAYS, UNDEFINED, UNKNOWN, MacroState, names_in, ways_to
from mapdiff.cpp.outline import Branch, IncludeLine, Outline, Write, header_name, read_outline
from mapdiff.graphs import walk

_LIBRARY_MACRO = (
    r"_\w+|\w+_(?:MAX|MIN|BIT|EPSILON|ENDIAN)|E[A-Z]+|SIG[A-Z_]+|(?:O|F|S|FD|LC|AF|SO|MAP|SEEK|CLOCK)_[A-Z]+"
    r"|NULL|BUFSIZ|BYTE_ORDER|MAXPATHLEN|MAX_PATH|NSIG|PAGE_?SIZE|CLOCKS_PER_SEC|WINVER|TRUE|FALSE"
)
"""The names that a system's headers define, whatever a program made of them before."""
_LINE = operator.attrgetter("line")
_MOST_ALIASES = 4
"""How many macros in a row may each stand for the next, in an `#include`."""


def include_lines(text: str) -> list[IncludeLine]:
    """The headers that a file names when no other file is at hand."""
    return [each for each in Preprocessor(read_outline(text)).includes() if each.form in ("quotes", "brackets")]


class Preprocessor:
    """Answers for a file that stands alone. A test is worked out only when an include depends on it."""

    def __init__(self, outline: Outline) -> None:
        self._outline = outline
        self._ways: dict[Branch | None, Ways] = {None: ALWAYS}
        self._ways_past: dict[Branch, Ways] = {}
        """For each branch, when a build goes on to the next branch of its `#if`."""

    def includes(self) -> Iterator[IncludeLine]:
        """Each include that some build may take, with one line for each header that it may name."""
        for include in self._outline.includes:
            if not include.branch and include.form != "macro":
                yield include
            elif ways := self._ways_at(include.branch, include.line + 1):
                yield from (each._replace(ways=both(each.ways, ways)) for each in self.spelled_out(include))

    def spelled_out(self, include: IncludeLine) -> list[IncludeLine]:
        """The include with each header that its macro may name, and when. Itself, if there is no macro or no name."""
        return (include.form == "macro" and list(self._named_by(include.spelling, include, ()))) or [include]

    def _named_by(self, name: str, include: IncludeLine, seen: tuple[str, ...]) -> Iterator[IncludeLine]:
        if header := header_name(name):
            yield include._replace(spelling=header[0], form=header[1])
        if not name.isidentifier() or name in seen or len(seen) > _MOST_ALIASES:
            return
        line, branch = include.line, include.branch
        if known := self.macro(name, line, branch).value:
            yield from self._named_by(known, include, (*seen, name))
            return
        reset = next((each.line for each in self._writes(name, 0, line) if self._is_passed(each.branch, branch)), 0)
        for value, when in self._values(name, reset, line)[: MOST_WAYS if seen else None]:
            # The tests that led to the `#define` may come out otherwise by now. Even with none, it may be out of date.
            when = _unsettled(tuple(way or (Term(f"{name} is {value}", True),) for way in when), lambda _: True)
            yield from self._named_by(value, include._replace(ways=both(include.ways, when)), (*seen, name))

    def _values(self, name: str, after: int, before: int) -> list[tuple[str, Ways]]:
        """Each value that a macro may get between two lines, and when."""
        writes = self._writes(name, after, before)
        return [(each.macro.value, self.ways(each.branch)) for each in writes if each.macro.value]

    def ways(self, branch: Branch | None) -> Ways:
        """When a build enters a branch."""
        if not branch or branch in self._ways:
            return self._ways[branch]
        for each in reversed(list(walk([branch], Branch.before, lambda each: each not in self._ways))):
            ways = self._ways_past[each.earlier] if each.earlier else self._ways_to_test(each)
            self._ways_past[each] = self._after_test(ways, each, holds=False)
            self._ways[each] = self._after_test(ways, each, holds=True)
        return self._ways[branch]

    def _ways_at(self, branch: Branch | None, line: int) -> Ways:
        """When a build comes to a line of a branch. A term does not last if its macro may have changed by then."""
        if not branch:
            return ALWAYS
        return _unsettled(
            self.ways(branch), lambda term: any(self._may_change(name, branch, line) for name in names_in(term.text))
        )

    def _ways_to_test(self, first: Branch) -> Ways:
        """When a build comes to an `#if`. One that tests again for a missing macro expects a header to define it."""
        outer, names = first.outer, names_in(first.test)

        def is_tested_again(term: Term) -> bool:
            return bool(
                outer and not term.holds and term.subject in names and self._includes_any(outer.line, first.line)
            )

        return _unsettled(self._ways_at(outer, first.line), is_tested_again)

    def _after_test(self, ways: Ways, branch: Branch, *, holds: bool) -> Ways:
        passed = self._outcome(branch, holds) if ways else NEVER
        if len(ways) * len(passed) > MOST_WAYS:
            passed = ((Term(" ".join(branch.test.split()), holds),),)
        return both(ways, passed)

    def _outcome(self, branch: Branch, holds: bool) -> Ways:
        """When the branch's own test comes out so."""
        return ways_to(holds, branch.test, lambda name: self.macro(name, branch.start, branch.outer))

    def _may_change(self, name: str, branch: Branch, line: int) -> bool:
        """Whether a macro may be written between the start of a branch and a line in it."""
        return name in self._outline.writes and any(self._writes(name, branch.line, line))

    def macro(self, name: str, line: int, branch: Branch | None) -> MacroState:
        """What is known of a macro at a line of a branch."""
        try:
            last = next(self._writes(name, 0, line), None)
            is_sure = last and last.macro != UNKNOWN and self._is_passed(last.branch, branch)
            return self._after_write(name, last, line) if last and is_sure else self._inherited(name, line, branch)
        except RecursionError:  # It depends on other macros through too many steps.
            return UNKNOWN

    def _after_write(self, name: str, write: Write, line: int) -> MacroState:
        """What is left of a `#define` or an `#undef` at a later line."""
        kept = after_libraries(name, write.macro)
        return kept if kept != write.macro and self._includes_any(write.line, line) else write.macro

    def _inherited(self, name: str, line: int, branch: Branch | None) -> MacroState:
        """A macro that the file itself does not settle."""
        return UNKNOWN

    def _includes_any(self, after: int, before: int) -> bool:
        """Whether a header may be read between two lines. Nearly each leads to one whose text is not known."""
        return any(self._between(self._outline.includes, after, before))

    def _writes(self, name: str, after: int, before: int) -> Iterator[Write]:
        """A macro's writes from one line to before another that a build may pass, the last first."""
        writes = self._outline.writes.get(name, ())
        return (writes[at] for at in reversed(_places(writes, after, before)) if self.ways(writes[at].branch))

    def _between(self, includes: Sequence[IncludeLine], after: int, before: int) -> Iterator[IncludeLine]:
        """The includes from one line to before another that a build may take."""
        return (includes[at] for at in _places(includes, after, before) if self.ways(includes[at].branch))

    def _is_passed(self, earlier: Branch | None, branch: Branch | None) -> bool:
        """Whether every build that comes to a branch has been in an earlier one."""
        while earlier and branch and branch.line > earlier.line:
            branch = branch.outer
        return branch is earlier or self.ways(earlier) == ALWAYS


def after_libraries(name: str, macro: MacroState) -> MacroState:
    """The macro after external headers. Any may define a missing one, and a system's give theirs a new value."""
    if macro == UNDEFINED or (re.fullmatch(_LIBRARY_MACRO, name) and header_name(macro.value or "") is None):
        return MacroState(macro.is_defined or None, is_guess=macro.is_guess)
    return macro


def _places(directives: Sequence[Write | IncludeLine], first: int, before: int) -> range:
    return range(bisect.bisect_left(directives, first, key=_LINE), bisect.bisect_left(directives, before, key=_LINE))


def _unsettled(ways: Ways, is_stale: Callable[[Term], bool]) -> Ways:
    """Marks the stale terms as ones that do not last."""
    if not (stale := set(filter(is_stale, {term for way in ways for term in way if term.lasts}))):
        return ways
    return tuple(tuple(term._replace(lasts=False) if term in stale else term for term in way) for way in ways)
