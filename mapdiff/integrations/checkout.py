"""Where in the checked-out repository an annotation belongs."""

import contextlib
import functools
import os
import posixpath
import re

from mapdiff.errors import MapdiffError
from mapdiff.parse.markup import decode
from mapdiff.render.annotations import Spot, Subject
from mapdiff.report import Cause, MapDiff, Ref
from mapdiff.sources.reading import read_inside
from mapdiff.sources.repository import Repository

_INCLUDE = re.compile(r'\s*#\s*(?:include|include_next|import)\s*[<"]([^>"]+)[>"]')
_STRING_OR_COMMENT = re.compile(r'"[^"\n]*"|//[^\n]*|(/\*.*?(?:\*/|\Z))', re.DOTALL)


def _ends_with(path: str, tail: str) -> bool:
    return f"/{path}".endswith(f"/{tail}")


def _include_lines(source: str, target: Ref) -> list[int]:
    """An external header goes by its spelling. A documented one may be spelled with any part of its path."""
    code = _STRING_OR_COMMENT.sub(lambda found: "\n" * found[0].count("\n") if found[1] else found[0], source)
    name, lines = target.name or "", []
    for number, line in enumerate(code.split("\n"), 1):
        if found := _INCLUDE.match(line):
            spelled = re.sub(r"^(?:\.\.?/)+", "", found[1])
            if found[1] == name or (target.href and (_ends_with(spelled, name) or _ends_with(name, spelled))):
                lines.append(number)
    return lines


class Checkout:
    def __init__(self, base: str | None) -> None:
        """`base` is the directory that the report's paths start from, or None for the top of the repository."""
        self._base = base
        self._top = os.environ.get("GITHUB_WORKSPACE") or "."
        for directory in base or ".", ".":  # The last that is in a repository counts: built docs may be in none.
            with contextlib.suppress(MapdiffError):
                self._top = Repository(directory).run("rev-parse", "--show-toplevel")

    @functools.cached_property
    def _tracked(self) -> list[str]:
        try:
            return Repository(self._top).run("ls-files", "-z").split("\0")[:-1]
        except MapdiffError:
            return []

    def _source_file(self, label: str) -> str | None:
        """The one tracked file that Doxygen's label can mean. It may lack leading directories, or have too many."""
        label = posixpath.normpath(label)
        found = {path for path in self._tracked if _ends_with(path, label)}
        if not found and re.match(r"(?:\w:|\.\.)?/", label):
            found = set(sorted((path for path in self._tracked if _ends_with(label, path)), key=len)[-1:])
        return found.pop() if len(found) == 1 else None

    def _include(self, cause: Cause) -> Spot | None:
        if not cause.source or (cause.change, cause.relation, cause.certainty) != ("added", "includes", "proved"):
            return None
        if not (path := self._source_file(cause.location.path if cause.location else cause.source.name or "")):
            return None
        try:
            lines = _include_lines(decode(read_inside(self._top, path)), cause.target)
        except MapdiffError:
            return None
        return Spot(path, lines[0]) if len(lines) == 1 else None

    def _in_docs(self, file: str, line: int | None) -> Spot:
        top = os.path.join(os.path.realpath(self._top), "")
        path = os.path.realpath(os.path.join(self._base or top, file))
        return Spot(path[len(top) :].replace(os.sep, "/"), line) if path.startswith(top) else Spot()

    def locate(self, subject: Subject) -> Spot:
        """The new `#include` line where that is certain, and otherwise the map."""
        if isinstance(subject, MapDiff):
            return self._in_docs(subject.file, None)
        include = self._include(subject) if isinstance(subject, Cause) else None
        return include or self._in_docs(subject.place.file, subject.place.new_line)
