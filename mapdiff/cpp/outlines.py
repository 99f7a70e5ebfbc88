"""Reads the files of two revisions as outlines. A file that both have alike is read once, and no text is kept."""

from collections.abc import Collection, Iterable

from mapdiff.age import AGES, NEW, Age
from mapdiff.cpp.lexer import decode
from mapdiff.cpp.outline import Outline, read_outline
from mapdiff.cpp.suffixes import is_compiled, made_from
from mapdiff.errors import MapdiffError
from mapdiff.inputs.revision import SourcePair
from mapdiff.options import Progress


class Outlines:
    def __init__(self, pair: SourcePair, changed: Collection[str], progress: Progress | None = None) -> None:
        self._trees, self.changed, self._progress = (pair.old, pair.new), changed, progress
        self._read: tuple[dict[str, Outline], dict[str, Outline]] = ({}, {})
        self._included_sources: tuple[set[str], set[str]] = (set(), set())
        self.errors: tuple[dict[str, str], dict[str, str]] = ({}, {})
        """For each revision, the files that could not be read, each with the cause."""

    def get(self, age: Age, path: str) -> Outline:
        """For a file that cannot be read it is the other revision's, so that no change is made up; or else empty."""
        if path not in self._read[age]:
            self.load(age, [path])
        if path in self.errors[age] and path in self._trees[age.other].paths():
            self.load(age.other, [path])
            return self._read[age.other][path]
        return self._read[age][path]

    def load(self, age: Age, paths: Iterable[str], *, as_included: bool = False) -> None:
        """Reads many files in one go. A source's last macros are read only once it turns out to be included."""
        wanted = set(paths)
        again = {path for path in wanted if as_included and is_compiled(path)} - self._included_sources[age]
        unread = sorted(again | (wanted - self._read[age].keys()))
        if not unread:
            return
        for done, (path, data) in enumerate(self._trees[age].read_all(unread)):
            if self._progress and age is NEW and len(unread) > 100:
                self._progress("reading sources", done, len(unread))
            outline = _outline(path, data, with_macros=as_included or not is_compiled(path))
            for each in [age] if path in self.changed else AGES:
                self._read[each][path] = outline if isinstance(outline, Outline) else Outline()
                if isinstance(outline, MapdiffError):
                    self.errors[each][path] = str(outline)
                if path in again:
                    self._included_sources[each].add(path)


def _outline(path: str, data: bytes | MapdiffError, *, with_macros: bool) -> Outline | MapdiffError:
    if isinstance(data, MapdiffError):
        return data
    try:
        return read_outline(decode(data), with_macros=with_macros, is_template=made_from(path) is not None)
    except MapdiffError as error:
        return error
