"""One revision's includes: for each file, the headers that it takes and when."""

import functools
from collections.abc import Callable, Iterator, Mapping
from typing import NamedTuple

from mapdiff.cpp.lookup import Found, normalized
from mapdiff.cpp.macros import TreeMacros
from mapdiff.cpp.preprocess import IncludeLine, merged


class Resolved(NamedTuple):
    line: IncludeLine
    found: Found

    @property
    def header(self) -> str:
        """The file's path, or `<name>` for a header from outside the project."""
        return self.found.path or f"<{normalized(self.line.spelling)}>"


class Includes:
    def __init__(self, macros: TreeMacros, settle: Callable[[IncludeLine, str], str | None]) -> None:
        """`settle` gives the file that an include of a file meant in the other revision, which breaks a tie."""
        self.tree, self._macros, self._settle = macros.tree, macros, settle
        self.of: Callable[[str], Mapping[str, IncludeLine]] = functools.cache(self._by_header)
        """A file's includes, one for each header."""

    def lines(self, path: str) -> Iterator[Resolved]:
        """Each include that some build may take, in order. A module from outside the project is no include."""
        for line in self._macros.preprocessor(path).include_lines():
            found = self.tree.find(line, path)
            if found.tied and (meant := self._settle(line, path)) in found.tied:
                found = found._replace(path=meant)
            if line.form != "module" or found != Found():
                yield Resolved(line, found)

    def _by_header(self, path: str) -> dict[str, IncludeLine]:
        lines: dict[str, list[IncludeLine]] = {}
        for each in self.lines(path):
            lines.setdefault(each.header, []).append(each.line)
        return {header: merged(each) for header, each in lines.items()}
