"""What the settings, a source's language and a file's headers tell of a macro.

A file's own tests are worked out whoever includes it. So a header's macro counts only where no order of includes could
give it another value.
"""

import functools
import sys
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import NamedTuple

from mapdiff.cpp.conditions import ALWAYS, Ways
from mapdiff.cpp.expansion import UNDEFINED, UNKNOWN, MacroState, outside_brackets, predefined
from mapdiff.cpp.expressions import PRECEDENCE
from mapdiff.cpp.outline import Outline, RawInclude, Write
from mapdiff.cpp.preprocess import Preprocessor, Surroundings
from mapdiff.cpp.suffixes import LANGUAGE_MACROS, is_compiled, language_macros, made_from
from mapdiff.cpp.tree import Tree
from mapdiff.graphs.bitsets import Reached, union
from mapdiff.graphs.walks import groups
from mapdiff.options import BuildSettings

END = sys.maxsize
"""A line after all others."""


class Compiler(NamedTuple):
    """The macros that one compiler predefines, and a test for the names that are surely not defined with it."""

    macros: Mapping[str, str]
    is_undefined: Callable[[str, bool], bool]
    """It takes the name, and whether the files that define it are all out of the source's reach."""


class TreeMacros:
    """The macros of one revision, under the settings and perhaps under one compiler."""

    def __init__(self, tree: Tree, settings: BuildSettings, compiler: Compiler | None = None) -> None:
        self.tree, self.compiler = tree, compiler
        self._given = {name: MacroState(True, value) for name, value in (compiler.macros.items() if compiler else ())}
        self._given |= dict(map(predefined, settings.predefined)) | dict.fromkeys(settings.undefined, UNDEFINED)
        self._preprocessors: dict[Outline, Preprocessor] = {}
        self._loose: dict[str, bool] = {}
        self._settled: set[str] = set()
        self._sure = [Reached(functools.partial(self._sure_headers, guess), self._bit) for guess in (False, True)]
        self._taken = functools.cache(self._find_taken)
        self.writing = functools.cache(lambda name: union(map(self._bit, tree.writers.get(name, ()))))
        """The headers that define or undefine a macro."""
        self.undefining = functools.cache(
            lambda name: {path for path, each in self.all_writes(name) if each.macro == UNDEFINED}
        )
        self.defining = functools.cache(self._find_defining)
        self.leaving = Reached(lambda path: tree.named.get(path, ()), self._leaves)
        """Tells whether a file may lead to a header whose text is not known."""

    def _bit(self, path: str) -> int:
        return self.tree.headers.bit(path)

    def preprocessor(self, path: str) -> Preprocessor:
        outline = self.tree.outline(path)  # A source gets a longer one when it turns out to be included.
        if outline not in self._preprocessors:
            self._preprocessors[outline] = Preprocessor(outline, _OtherFiles(self, path))
        return self._preprocessors[outline]

    def given(self, name: str) -> MacroState:
        if name not in self._given and self.compiler:
            self._given[name] = UNKNOWN  # For a test that the macro's own definition stands under.
            if self.compiler.is_undefined(name, False) or self._is_of_other_platform(name):
                self._given[name] = UNDEFINED
        return self._given.get(name, UNKNOWN)

    def _is_of_other_platform(self, name: str) -> bool:
        """Whether the project defines it, but only in branches that this compiler skips."""
        writes = self.all_writes(name)
        return bool(writes) and not any(
            each.macro != UNDEFINED and self.preprocessor(path).ways(each.branch) for path, each in writes
        )

    def all_writes(self, name: str) -> list[tuple[str, Write]]:
        return [(path, each) for path in self.tree.writers.get(name, ()) for each in self.writes(path, name)]

    def writes(self, path: str, name: str) -> Sequence[Write]:
        return self.tree.outline(path).writes.get(name, ())

    def _find_defining(self, name: str) -> int | None:
        """The headers that may define a macro. None if a template does, since a build can put that anywhere."""
        paths = {path for path, each in self.all_writes(name) if each.macro != UNDEFINED}
        return None if any(map(made_from, paths)) else union(map(self._bit, paths))

    def is_loose(self, name: str) -> bool:
        """Whether some definition of it has an operator outside brackets, perhaps through another macro."""
        if name not in self._loose:
            self._loose[name] = False  # Until it is known, which ends a walk round a cycle.
            bodies = (list(outside_brackets(each.macro)) for _, each in self.all_writes(name))
            self._loose[name] = any(
                (at > 0 and (token in PRECEDENCE or token == "?")) or ("defined" not in body and self.is_loose(token))
                for body in bodies
                for at, token in enumerate(body)
            )
        return self._loose[name]

    def _leaves(self, path: str) -> bool:
        found = (self.tree.find(each, path) for each in self.tree.outline(path).includes)
        return any(not each.path or each.is_guess for each in found)

    def header_of(self, path: str, include: RawInclude, guess: bool) -> str | None:
        """The header that an include names in every build that takes it. With `guess`, also one found by its name."""
        names = self.preprocessor(path).names(include) if include.form == "macro" else [(include, ALWAYS)]
        if include.form == "module" or len(names) > 1 or names[0][1] != ALWAYS:
            return None
        found = self.tree.find(names[0][0], path)
        return found.path if guess or not found.is_guess else None

    def _find_taken(self, path: str) -> list[RawInclude]:
        includes = self.tree.outline(path).includes
        return [each for each in includes if not each.branch or self.preprocessor(path).ways(each.branch) == ALWAYS]

    def _sure_headers(self, guess: bool, path: str) -> list[str]:
        return [header for each in self._taken(path) if (header := self.header_of(path, each, guess))]

    def always_reaches(self, header: str, writer: str, guess: bool) -> bool:
        if header == writer:
            return True
        # The deepest headers go first. Otherwise each test would ask the next header, until the stack runs out.
        for group in groups([header], lambda path: self.tree.named.get(path, ()), self._settled):
            self._settled.update(group)
            for path in group:
                self._taken(path)
        return self.tree.headers.holds(self._sure[guess].by(header), writer)


class _OtherFiles(Surroundings):
    """The rest of a revision, as one file sees it."""

    def __init__(self, macros: TreeMacros, path: str) -> None:
        self._macros, self._tree, self._path = macros, macros.tree, path
        self._touching: dict[str, Sequence[RawInclude]] = {}
        self._named: dict[int, set[str]] = {}

    def given(self, name: str) -> MacroState:
        """As the build sets it. A source that nothing includes has its language, and no macros but its headers'."""
        macro, compiler = self._macros.given(name), self._macros.compiler
        if macro != UNKNOWN or not (compiler or name in LANGUAGE_MACROS):
            return macro
        if not is_compiled(self._path) or self._path in self._tree.headers.numbers:
            return UNKNOWN
        if name in LANGUAGE_MACROS:
            return MacroState(language_macros(self._path)[name])
        defining = self._macros.defining(name)
        is_near = (
            defining is None or defining & self._tree.reach.by(self._path) or self._macros.writes(self._path, name)
        )
        return UNDEFINED if compiler and not is_near and compiler.is_undefined(name, True) else UNKNOWN

    def is_loose(self, name: str) -> bool:
        return name in self._tree.writers and self._macros.is_loose(name)

    def may_leave(self, include: RawInclude) -> bool:
        found = self._tree.find(include, self._path)
        return not found.path or found.is_guess or bool(self._macros.leaving.by(found.path))

    def _reach(self, include: RawInclude) -> int:
        if include.line not in self._named:
            self._named[include.line] = self._tree.named_by(self._path, [include])
        return union(map(self._tree.reach.by, self._named[include.line]))

    def _others(self, name: str) -> int:
        return self._macros.writing(name) & ~self._tree.headers.bit(self._path)

    def touching(self, name: str) -> Sequence[RawInclude]:
        if name not in self._tree.writers:
            return ()
        if name not in self._touching:
            if not (others := self._others(name) & self._tree.reach.by(self._path)):
                return ()
            includes = self._tree.outline(self._path).includes
            self._touching[name] = [each for each in includes if self._reach(each) & others]
        return self._touching[name]

    def _reached(self, name: str, includes: Sequence[RawInclude]) -> list[str]:
        """The other files that write the macro, of those to which these includes may lead."""
        return self._tree.headers.members(union(map(self._reach, includes)) & self._others(name)) if includes else []

    def _leads_back(self, header: str) -> bool:
        return self._tree.headers.holds(self._tree.reach.by(header), self._path)

    def _is_read(self, writer: str, sure: Sequence[RawInclude], *, guess: bool = False) -> bool:
        """Whether these includes always read it to its end. A header that leads back here may be only half read."""
        headers = (self._macros.header_of(self._path, include, guess) for include in sure)
        return any(
            each and not self._leads_back(each) and self._macros.always_reaches(each, writer, guess) for each in headers
        )

    def defined_by(self, name: str, includes: Sequence[RawInclude], sure: Sequence[RawInclude]) -> MacroState:
        reached = self._reached(name, includes)
        for guess in False, True:
            for writer in (each for each in reached if self._is_read(each, sure, guess=guess)):
                macro = self._macros.preprocessor(writer).macro(name, END, None)
                if macro.is_defined and self._macros.undefining(name) <= {writer}:
                    rivals = (write for each in reached if each != writer for write in self._macros.writes(each, name))
                    is_guess = guess or macro.is_guess
                    macro = MacroState(True) if any(each.changes(macro) for each in rivals) else macro
                    return macro._replace(is_guess=is_guess)
        return UNKNOWN

    def changers(
        self, name: str, macro: MacroState, includes: Sequence[RawInclude], sure: Sequence[RawInclude]
    ) -> Iterator[str]:
        return (
            writer
            for writer in self._reached(name, includes)
            if any(each.changes(macro) for each in self._macros.writes(writer, name))
            # What a guarded header did is over, if it was read before.
            and not (self._tree.outline(writer).is_read_once and self._is_read(writer, sure, guess=True))
        )

    def values(self, name: str, includes: Sequence[RawInclude] | None) -> Iterator[tuple[str, Ways]]:
        for writer in self._reached(name, includes) if includes is not None else self._before_includers(name):
            if includes is None or self._leads_back(writer):  # Its conditions may depend on this very include.
                yield from (
                    (each.macro.value, ALWAYS) for each in self._macros.writes(writer, name) if each.macro.value
                )
            else:
                yield from self._macros.preprocessor(writer).values(name, END)

    def _before_includers(self, name: str) -> list[str]:
        """The files that write the macro, and that an includer of this file is or may read."""
        writers = [each for each in self._tree.writers.get(name, ()) if each != self._path]
        read = union(map(self._tree.reach.by, filter(self._leads_back, self._tree.named))) if writers else 0
        return [each for each in writers if self._leads_back(each) or self._tree.headers.holds(read, each)]
