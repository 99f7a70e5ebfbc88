"""One revision's includes: for each file, the headers that it takes, when, and with which macros."""

import functools
import sys
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence

from mapdiff.cpp.conditions import ALWAYS, NEVER, Passage, Term, both, either
from mapdiff.cpp.endings import normalized
from mapdiff.cpp.expressions import UNKNOWN, MacroState, names_in, ways_to
from mapdiff.cpp.lookup import NOT_FOUND, Resolution
from mapdiff.cpp.macros import END, TreeMacros
from mapdiff.cpp.outline import Branch, IncludeLine
from mapdiff.cpp.suffixes import LANGUAGE_MACROS
from mapdiff.graphs import union, walk
from mapdiff.grouping import collect


def external(include: IncludeLine) -> str:
    """What stands for its header, if that is from outside the project."""
    return sys.intern(f"<{normalized(include.spelling)}>")


def _merged(lines: Sequence[IncludeLine]) -> IncludeLine:
    """One line for several that name one header: the first that is always taken, or else the first, with all ways."""
    first = next((each for each in lines if each.ways == ALWAYS), lines[0])
    return first._replace(ways=either(way for each in lines for way in each.ways))


class Includes:
    def __init__(
        self,
        macros: TreeMacros,
        like: "Includes | None" = None,
        is_like: Callable[[str], bool] = lambda _: False,
        fits_to_try: Callable[[str, tuple[str, ...]], Sequence[str]] | None = None,
    ) -> None:
        """The files that pass `is_like` are known to have the includes that they have in `like`.

        With `fits_to_try`, an include that fits several files alike leads to each of those, and is not external.
        """
        self.tree, self.macros, self._like, self._is_like = macros.tree, macros, like, is_like
        self._fits_to_try = fits_to_try
        self.of: Callable[[str], Mapping[str, IncludeLine]] = functools.cache(self._by_header)
        """A file's includes, one for each header."""
        self.passages: Callable[[str], Mapping[str, Sequence[Passage]]] = functools.cache(self._find_passages)
        """For those of a file's includes behind which its macros decide a test: each way through them."""
        self._decided = functools.cache(self._find_decided)
        self._names_behind = functools.cache(self._find_names_behind)

    def lines(self, path: str) -> Iterator[tuple[IncludeLine, Resolution]]:
        """Each include that some build may take, in order. A module from outside the project is no include."""
        for line in self.macros.of(path).includes():
            found = self.tree.find(line, path)
            # A namesake that comes or goes does not take an include away from the file that it surely meant.
            if found.tied and (meant := self.tree.other.find(line, path).path) in found.tied:
                found = found._replace(path=meant)
            if self._fits_to_try and found.tied and not found.path:
                for fit in self._fits_to_try(path, found.tied):
                    ways = both(line.ways, ((Term(f"{line.written} is {fit}", True, lasts=False),),))
                    yield line._replace(ways=ways), found._replace(path=fit)
            elif line.form != "module" or found != NOT_FOUND:
                yield line, found

    def _by_header(self, path: str) -> Mapping[str, IncludeLine]:
        if self._like and self._is_like(path):
            return self._like.of(path)
        lines = collect((found.path or external(line), line) for line, found in self.lines(path))
        return {header: _merged(each) if len(each) > 1 else each[0] for header, each in lines.items()}

    @functools.cached_property
    def _open_tests(self) -> dict[str, dict[str, int]]:
        """For each macro, the tests of it that headers leave open, each with the headers that make it."""
        found: dict[str, dict[str, int]] = defaultdict(lambda: defaultdict(int))
        for path in self.tree.headers.numbers:
            lines = () if self.tree.outline(path).is_plain else self.of(path).values()
            for text in {term.text for line in lines for way in line.ways for term in way}:
                for name in names_in(text):
                    found[name][text] |= self.tree.headers.bit(path)
        return dict(found)

    @functools.cached_property
    def _switches(self) -> dict[str, int]:
        """The macros of those tests that an includer may know, each with the headers that test it."""

        def may_be_known(name: str) -> bool:
            is_set = any(each.macro != UNKNOWN and not each.is_default for _, each in self.tree.all_writes(name))
            return is_set or name in LANGUAGE_MACROS or self.macros.compiler is not None

        return {name: union(tests.values()) for name, tests in self._open_tests.items() if may_be_known(name)}

    def switch_values(self) -> dict[tuple[str, str], MacroState]:
        """How each file that writes one of those macros leaves it."""
        written = ((path, name) for name in self._switches for path in self.tree.writers.get(name, ()))
        return {(path, name): self.macros.of(path).macro(name, END, None) for path, name in written}

    def _find_names_behind(self, header: str) -> dict[str, str | None]:
        """The switches that are tested behind a header. With each the header, if it writes it only after all tests."""
        reach, outline = self.tree.reach.by(header), self.tree.outline(header)

        def is_written_late(name: str) -> bool:
            if name not in outline.writes or self._switches[name] & reach != self.tree.headers.bit(header):
                return False
            branches = walk(filter(None, (each.branch for each in outline.includes)), Branch.before)
            tests = (each.start for each in branches if name in names_in(each.test))
            return outline.writes[name][0].line > max(tests, default=END)

        return {name: header if is_written_late(name) else None for name, by in self._switches.items() if by & reach}

    def is_tested_behind(self, header: str, term: Term) -> bool:
        testers = union(self._open_tests.get(name, {}).get(term.text, 0) for name in names_in(term.text))
        return bool(testers & self.tree.reach.by(header))

    def _find_decided(self, header: str, macros: tuple[tuple[str, MacroState], ...]) -> frozenset[Term]:
        """The terms behind a header that hold with these macros."""
        known, reach = dict(macros), self.tree.reach.by(header)
        tests = {text for name in known for text, testers in self._open_tests[name].items() if testers & reach}
        outcomes = ((text, ways_to(True, text, lambda name: known.get(name, UNKNOWN))) for text in tests)
        return frozenset(Term(text, ways == ALWAYS) for text, ways in outcomes if ways in (ALWAYS, NEVER))

    def _find_passages(self, path: str) -> Mapping[str, Sequence[Passage]]:
        if not (self._switches and any(map(self._names_behind, self.tree.named_in(path)))):
            return {}
        file = self.macros.of(path)
        found: dict[str, list[Passage]] = {}
        for line, resolution in self.lines(path):
            if header := resolution.path:
                names = self._names_behind(header).items()
                macros = ((name, file.macro_behind(name, line, late)) for name, late in names)
                sets = self._decided(header, tuple(each for each in macros if each[1] != UNKNOWN))
                found.setdefault(header, []).extend(Passage(way, sets) for way in line.ways)
        return {header: passages for header, passages in found.items() if any(each.sets for each in passages)}
