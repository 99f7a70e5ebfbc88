"""What the settings, a source's language and a file's headers tell of a macro.

A file's own tests are worked out whoever includes it. So a header's macro counts only where no order of includes could
give it another value.
"""

import functools
import sys
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import NamedTuple

from mapdiff.cpp.conditions import ALWAYS, Term, Ways
from mapdiff.cpp.expressions import UNDEFINED, UNKNOWN, MacroState, has_bare_operator, predefined, ways_to
from mapdiff.cpp.outline import Branch, IncludeLine, Outline, Write
from mapdiff.cpp.preprocess import Preprocessor, after_libraries
from mapdiff.cpp.suffixes import LANGUAGE_MACROS, is_compiled, language_macros, made_from
from mapdiff.cpp.tree import Tree
from mapdiff.graphs import Reached, groups, union, walk

END = sys.maxsize
"""A line after all others."""


class Compiler(NamedTuple):
    """The macros that one compiler predefines, and a test for the names that are surely not defined with it."""

    macros: Mapping[str, str]
    is_undefined: Callable[[str, bool], bool]
    """It takes the name, and whether the files that define it are all out of the source's reach."""


class TreeMacros:
    """The macros of one revision, under the settings and perhaps under one compiler."""

    def __init__(self, tree: Tree, compiler: Compiler | None = None) -> None:
        self.tree, self.compiler, settings = tree, compiler, tree.settings
        self._given = {name: MacroState(True, value) for name, value in (compiler.macros.items() if compiler else ())}
        self._given |= dict(map(predefined, settings.predefined)) | dict.fromkeys(settings.undefined, UNDEFINED)
        self._files: dict[Outline, FileMacros] = {}
        self._settled: set[str] = set()
        self._sure_reach = functools.cache(
            lambda guess: Reached(lambda path: self.of(path).sure_headers(guess), tree.headers.bit)
        )
        self.writing = functools.cache(lambda name: union(map(tree.headers.bit, tree.writers.get(name, ()))))
        """The headers that define or undefine a macro."""
        self.undefining = functools.cache(
            lambda name: {path for path, each in tree.all_writes(name) if each.macro == UNDEFINED}
        )
        self.defining = functools.cache(self._find_defining)
        self.is_loose = functools.cache(self._is_loose)

    def of(self, path: str) -> "FileMacros":
        outline = self.tree.outline(path)  # A source gets a longer one when it turns out to be included.
        if outline not in self._files:
            self._files[outline] = FileMacros(outline, path, self)
        return self._files[outline]

    def given(self, name: str) -> MacroState:
        """A macro as the build sets it. The compiler lacks one that is defined only in branches that it skips."""
        if name not in self._given and self.compiler:
            self._given[name] = UNKNOWN  # For a test that the macro's own definition stands under.
            writes = self.tree.all_writes(name)
            live = (each for path, each in writes if each.macro != UNDEFINED and self.of(path).ways(each.branch))
            if self.compiler.is_undefined(name, False) or (writes and not any(live)):
                self._given[name] = UNDEFINED
        return self._given.get(name, UNKNOWN)

    def _find_defining(self, name: str) -> int | None:
        """The headers that may define a macro. None if a template does, since a build can put that anywhere."""
        paths = {path for path, each in self.tree.all_writes(name) if each.macro != UNDEFINED}
        return None if any(map(made_from, paths)) else union(map(self.tree.headers.bit, paths))

    def _is_loose(self, name: str) -> bool:
        """Whether some definition of it, or of a macro that it stands for, has an operator outside brackets."""
        names = walk([name], lambda each: filter(None, (write.macro.value for _, write in self.tree.all_writes(each))))
        return any(has_bare_operator(write.macro) for each in names for _, write in self.tree.all_writes(each))

    def always_reaches(self, header: str, writer: str, guess: bool) -> bool:
        if header == writer:
            return True
        # The deepest headers go first. Otherwise each test would ask the next header, until the stack runs out.
        for group in groups([header], self.tree.named_in, self._settled):
            self._settled.update(group)
            for path in group:
                self.of(path).always_taken()
        return self.tree.headers.holds(self._sure_reach(guess).by(header), writer)


class FileMacros(Preprocessor):
    """Answers for a file with the help of the settings and of its headers."""

    def __init__(self, outline: Outline, path: str, macros: TreeMacros) -> None:
        super().__init__(outline)
        self._path, self._macros, self._tree = path, macros, macros.tree
        self._touching: dict[str, Sequence[IncludeLine]] = {}
        self._named: dict[int, set[str]] = {}

    def always_taken(self) -> list[IncludeLine]:
        return [each for each in self._outline.includes if self.ways(each.branch) == ALWAYS]

    def sure_headers(self, guess: bool) -> list[str]:
        return [header for each in self.always_taken() if (header := self._header_of(each, guess))]

    def _header_of(self, include: IncludeLine, guess: bool) -> str | None:
        """The header that an include names in every build that takes it. With `guess`, also one found by its name."""
        named, *others = self.spelled_out(include)
        if include.form == "module" or others or named.ways != ALWAYS:
            return None
        found = self._tree.find(named, self._path)
        return found.path if guess or not found.is_guess else None

    def macro_behind(self, name: str, include: IncludeLine, too_late: str | None) -> MacroState:
        """A macro as it stands in all that an include leads to. What the file `too_late` does to it is ignored."""
        if name not in self._outline.writes and not self._all_touching(name):
            return self._given(name)
        macro = self.macro(name, include.line, include.branch)
        if macro == UNKNOWN or macro.is_guess:
            return UNKNOWN
        line = include.line
        if any(each != too_late for each in self._changers(name, macro, line, line + 1, (line, include.branch))):
            return UNKNOWN
        return macro if macro == self._given(name) else after_libraries(name, macro)

    def _outcome(self, branch: Branch, holds: bool) -> Ways:
        """When the test comes out so. A guessed header's macro only marks the terms that it meets as presumed."""
        guesses: set[str] = set()

        def guessed(name: str) -> MacroState:
            macro = self.macro(name, branch.start, branch.outer)
            return macro._replace(is_loose=True) if macro.value is None and self._macros.is_loose(name) else macro

        def known(name: str) -> MacroState:
            if not (macro := guessed(name)).is_guess:
                return macro
            guesses.add(name)
            return MacroState(is_loose=self._macros.is_loose(name))

        def presumed(term: Term) -> Term:
            return term._replace(is_presumed=ways_to(term.holds, term.text, guessed) == ALWAYS)

        ways = ways_to(holds, branch.test, known)
        return tuple(tuple(map(presumed, way)) for way in ways) if guesses else ways

    def _may_change(self, name: str, branch: Branch, line: int) -> bool:
        return super()._may_change(name, branch, line) or (
            name in self._tree.writers and any(self._changers(name, UNKNOWN, branch.line, line, (branch.start, branch)))
        )

    def _after_write(self, name: str, write: Write, line: int) -> MacroState:
        is_changed = any(self._changers(name, write.macro, write.line, line, (0, None)))
        return UNKNOWN if is_changed else super()._after_write(name, write, line)

    def _inherited(self, name: str, line: int, branch: Branch | None) -> MacroState:
        """A macro as a header defines it, or else as the settings do. Those outrank a header that is a guess."""
        writers, found = self._writers(name, 0, line), UNKNOWN
        if writers and all(each.is_default for each in self._writes(name, 0, line)):
            found = after_libraries(name, self._defined_by(name, writers, self._sure(name, line, branch)))
        if found != UNKNOWN and not (found.is_guess and self._given(name) != UNKNOWN):
            return found
        return self._given(name)

    def _defined_by(self, name: str, writers: Sequence[str], sure: Sequence[IncludeLine]) -> MacroState:
        """The definition in one of these headers, if the `sure` includes lead to it and no other file undoes it."""
        for guess in False, True:
            for writer in (each for each in writers if self._is_read(each, sure, guess)):
                macro = self._macros.of(writer).macro(name, END, None)
                if macro.is_defined and self._macros.undefining(name) <= {writer}:
                    rivals = (write for each in writers if each != writer for write in self._tree.writes(each, name))
                    is_guess = guess or macro.is_guess
                    macro = MacroState(True) if any(each.changes(macro) for each in rivals) else macro
                    return macro._replace(is_guess=is_guess)
        return UNKNOWN

    def _given(self, name: str) -> MacroState:
        """A macro as the build sets it. A source that nothing includes has only its language's and its headers'."""
        macro, compiler = self._macros.given(name), self._macros.compiler
        if macro != UNKNOWN or not (compiler or name in LANGUAGE_MACROS):
            return macro
        if not is_compiled(self._path) or self._path in self._tree.headers.numbers:
            return UNKNOWN
        if name in LANGUAGE_MACROS:
            return MacroState(language_macros(self._path)[name])
        defining = self._macros.defining(name)
        is_near = defining is None or defining & self._tree.reach.by(self._path) or name in self._outline.writes
        return UNDEFINED if compiler and not is_near and compiler.is_undefined(name, True) else UNKNOWN

    def _values(self, name: str, after: int, before: int) -> list[tuple[str, Ways]]:
        """The values that the file and its headers give the macro or, failing those, that its includers may."""
        values = super()._values(name, after, before)
        for writer in self._writers(name, after, before):
            if self._leads_back(writer):  # Its conditions may depend on this very include.
                values += self._any_values(name, writer)
            else:
                values += Preprocessor._values(self._macros.of(writer), name, 0, END)
        if not (values or after) and name in self._tree.writers:
            read = union(map(self._tree.reach.by, filter(self._leads_back, self._tree.named)))
            for writer in self._tree.writers[name]:
                if writer != self._path and (self._leads_back(writer) or self._tree.headers.holds(read, writer)):
                    values += self._any_values(name, writer)
        return values

    def _any_values(self, name: str, path: str) -> list[tuple[str, Ways]]:
        return [(each.macro.value, ALWAYS) for each in self._tree.writes(path, name) if each.macro.value]

    def _reach(self, include: IncludeLine) -> int:
        if include.line not in self._named:
            self._named[include.line] = self._tree.named_by(self._path, [include])
        return union(map(self._tree.reach.by, self._named[include.line]))

    def _others(self, name: str) -> int:
        """The other headers that write the macro."""
        return self._macros.writing(name) & ~self._tree.headers.bit(self._path)

    def _all_touching(self, name: str) -> Sequence[IncludeLine]:
        """The includes that may lead to one of those."""
        is_due = name not in self._touching and name in self._tree.writers
        if is_due and (others := self._others(name) & self._tree.reach.by(self._path)):
            self._touching[name] = [each for each in self._outline.includes if self._reach(each) & others]
        return self._touching.get(name, ())

    def _writers(self, name: str, after: int, before: int) -> list[str]:
        """The other headers that write the macro, and that may be read between two lines."""
        touching = self._all_touching(name)
        reach = union(map(self._reach, self._between(touching, after, before))) if touching else 0
        return self._tree.headers.members(reach & self._others(name)) if reach else []

    def _sure(self, name: str, line: int, branch: Branch | None) -> list[IncludeLine]:
        """The includes that may matter to the macro, and that every build has taken by a line of a branch."""
        earlier = self._between(self._all_touching(name), 0, line)
        return [each for each in earlier if self._is_passed(each.branch, branch)]

    def _changers(
        self, name: str, macro: MacroState, after: int, before: int, since: tuple[int, Branch | None]
    ) -> Iterator[str]:
        """The headers that may change a macro between two lines. One with a guard cannot, if it was read by `since`."""
        for writer in self._writers(name, after, before):
            if any(each.changes(macro) for each in self._tree.writes(writer, name)) and not (
                self._tree.outline(writer).is_read_once and self._is_read(writer, self._sure(name, *since), True)
            ):
                yield writer

    def _leads_back(self, header: str) -> bool:
        return self._tree.headers.holds(self._tree.reach.by(header), self._path)

    def _is_read(self, writer: str, sure: Sequence[IncludeLine], guess: bool) -> bool:
        """Whether these includes always read it to its end. A header that leads back here may be only half read."""
        headers = filter(None, (self._header_of(include, guess) for include in sure))
        return any(not self._leads_back(each) and self._macros.always_reaches(each, writer, guess) for each in headers)
