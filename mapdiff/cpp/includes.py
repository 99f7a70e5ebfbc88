"""One revision's includes: for each file, the headers that it takes and when."""

import functools
import sys
from collections.abc import Callable, Iterator, Mapping
from typing import NamedTuple

from mapdiff.cpp.lookup import NOT_FOUND, Resolution, normalized
from mapdiff.cpp.macros import TreeMacros
from mapdiff.cpp.preprocess import IncludeLine, merged


class ResolvedLine(NamedTuple):
    line: IncludeLine
    found: Resolution

    @property
    def header(self) -> str:
        """The file's path, or `<name>` for a header from outside the project."""
        return self.found.path or sys.intern(f"<{normalized(self.line.spelling)}>")


class Includes:
    def __init__(
        self, macros: TreeMacros, like: "Includes | None" = None, is_like: Callable[[str], bool] = lambda _: False
    ) -> None:
        """The files that pass `is_like` are known to have the includes that they have in `like`."""
        self.tree, self._macros, self._like, self._is_like = macros.tree, macros, like, is_like
        self.of: Callable[[str], Mapping[str, IncludeLine]] = functools.cache(self._by_header)
        """A file's includes, one for each header."""

    def lines(self, path: str) -> Iterator[ResolvedLine]:
        """Each include that some build may take, in order. A module from outside the project is no include."""
        for line in self._macros.preprocessor(path).include_lines():
            found = self.tree.find(line, path)
            # A namesake that comes or goes does not take an include away from the file that it surely meant.
            if found.tied and (meant := self.tree.other.find(line, path).path) in found.tied:
                found = found._replace(path=meant)
            if line.form != "module" or found != NOT_FOUND:
                yield ResolvedLine(line, found)

    def _by_header(self, path: str) -> Mapping[str, IncludeLine]:
        if self._like and self._is_like(path):
            return self._like.of(path)
        lines: dict[str, list[IncludeLine]] = {}
        for each in self.lines(path):
            lines.setdefault(each.header, []).append(each.line)
        return {header: merged(each) for header, each in lines.items()}
