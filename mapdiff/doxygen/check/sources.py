"""What the repository tells of why docs may differ from their sources without being stale."""

import functools
import posixpath
import re

from mapdiff.cpp.endings import PathEndings
from mapdiff.cpp.lexer import decode, directives
from mapdiff.cpp.preprocess import include_lines
from mapdiff.doxygen.check.filters import Filters
from mapdiff.doxygen.expected import ExpectedFiles
from mapdiff.errors import MapdiffError
from mapdiff.inputs.revision import SourceTree

_DIGIT_SEPARATOR = re.compile(r"(?<=[0-9A-Fa-f])'(?=[0-9A-Fa-f]{2})")


class CheckedSources:
    """The new revision's sources, and what may explain that docs differ from them."""

    def __init__(self, tree: SourceTree) -> None:
        self.tree, self.should_have = tree, ExpectedFiles(tree).should_have
        self._stumbles = functools.cache(self._stumbles_and_includes)

    @functools.cached_property
    def filters(self) -> Filters:
        return Filters(self.tree)

    @functools.cached_property
    def _endings(self) -> PathEndings:
        return PathEndings(self.tree.paths())

    def _stumbles_and_includes(self, path: str) -> tuple[bool, list[str]]:
        try:
            text = decode(self.tree.read(path))
        except MapdiffError:
            return False, []
        macros = (each.rest for each in directives(text) if each.word == "#define")
        headers = [header for each in include_lines(text) for header in self._headers(each.spelling)]
        return any(len(_DIGIT_SEPARATOR.findall(each)) % 2 for each in macros), headers

    def _headers(self, spelling: str) -> list[str]:
        return self._endings.ending_in(posixpath.normpath(spelling).rpartition("../")[2])

    def may_lose_includes(self, path: str) -> bool:
        """Doxygen takes the quote in a macro's 0xFF'FF for a string, and lists no include after that header."""
        reached, seen = [path], {path}
        for each in reached:  # The list grows on the way.
            stumbles, headers = self._stumbles(each)
            if stumbles:
                return True
            reached += set(headers) - seen
            seen.update(headers)
        return False
