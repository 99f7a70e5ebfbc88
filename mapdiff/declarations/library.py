"""The files of one revision as declarations. Each is read when it is first needed, with the macros of its headers."""

import bisect
import functools
import os
import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence

from mapdiff.age import NEW, OLD, Age
from mapdiff.cpp.expressions import UNDEFINED, predefined
from mapdiff.cpp.lexer import decode
from mapdiff.cpp.outline import IncludeLine
from mapdiff.cpp.sources import Sources
from mapdiff.cpp.suffixes import C_SUFFIXES, is_compiled
from mapdiff.declarations import macros
from mapdiff.declarations.model import Declaration
from mapdiff.declarations.reader import Segment, SourceFile, read_source
from mapdiff.declarations.spelling import bare
from mapdiff.errors import MapdiffError
from mapdiff.options import BuildSettings

_Read = Callable[[str, str, Mapping[str, str]], SourceFile]
"""It takes a path, a text and the macros of the headers."""
_MOST_NEIGHBOURS = 60
_MOST_TIED = 4
_INCLUDE = re.compile(r'#[ \t]*+include[ \t]*+([<"])([^>"\n]++)')
_HEADER_SUFFIXES = tuple(each for each in C_SUFFIXES if not is_compiled(f"a{each}"))
_BEFORE_A_DECLARED_NAME = re.compile(r"(?:\w|[*&}),]|(?<!-)>)\s*$")
_BEFORE_A_MERE_USE = re.compile(r"\b(?:return|new|else|throw|const|public|protected|private|virtual|case|friend)\s*$")
_ONLY_NAMING = {("class", ";"), ("struct", ";"), ("namespace", "{"), ("namespace", ";")}
_AFTER_A_DECLARED_NAME = re.compile(r"\s*+(?:[({;=\[]|:(?!:)|\)\s*\(|final\b)|\s++[A-Z_]{2}")


class Library:
    def __init__(self, sources: Sources, age: Age, read: _Read, newer: "Library | None" = None) -> None:
        """The old revision's library gets the `newer` one, so that what both have alike is read once."""
        self._sources, self._age, self._read, self._newer = sources, age, read, newer
        self._tree = sources.pair.old if age is OLD else sources.pair.new
        self._files: dict[tuple[str, str], SourceFile] = newer._files if newer else {}
        self._definitions: Callable[[str], Mapping[str, str]]
        self._definitions = newer._definitions if newer else functools.cache(macros.definitions)
        self._text: Callable[[str], str] = functools.cache(self._read_text)
        self._includes = functools.cache(self._find_includes)
        self._included = functools.cache(self._find_included)
        self._neighbours = functools.cache(self._find_neighbours)
        self._segments = functools.cache(self._find_segments)

    def file(self, path: str) -> SourceFile:
        text = self._text(path)
        if (path, text) not in self._files:
            self._files[path, text] = self._read(path, text, self._macros(path))
        return self._files[path, text]

    def _read_text(self, path: str) -> str:
        if self._newer and path not in self._sources.changed:
            return self._newer._text(path)
        try:
            return decode(self._tree.read(path))
        except MapdiffError:
            return ""  # `Sources` reports the changed files that cannot be read.

    def _find_segments(self, name: str, path: str, *, is_needed: bool = False) -> list[Segment]:
        """Gives the segments that may declare a name. A file that does not spell it is read only if it `is_needed`."""
        offsets = list(_possible_declarations(self._text(path), name))
        return self.file(path).segments_at(offsets) if offsets or is_needed else []

    def beside(self, name: str, owner: Declaration) -> list[Declaration]:
        """Gives at least the members of a class that have this name."""
        return _named(name, self._segments(bare(owner.name), owner.path, is_needed=True))

    def visible(self, name: str, path: str) -> list[Declaration]:
        """Gives the declarations that a name may mean in a file."""
        found = _named(name, self._segments(name, path, is_needed=True)) + self._in_any(name, self._included(path))
        # A header may rely on what its includer has included. But `open` or `free` is most likely the C library's.
        return found if found or (name.isalpha() and name.islower()) else self._in_any(name, self._neighbours(path))

    def opens(self, namespace: str, path: str) -> bool:
        """Tells whether a file, or a header that it includes or lies near, opens a namespace of this bare name."""
        opening = re.compile(rf"\bnamespace\s+(?:\w+::)*{re.escape(namespace)}\s*(?:::|\{{)")
        return any(opening.search(self._text(each)) for each in (path, *self._included(path), *self._neighbours(path)))

    def usings(self, path: str) -> Sequence[tuple[str, str]]:
        return self.file(path).usings

    def _in_any(self, name: str, paths: Iterable[str]) -> list[Declaration]:
        return _named(name, (segment for path in paths for segment in self._segments(name, path)))

    def _find_includes(self, path: str) -> list[str]:
        """Gives the files that one may include directly. One too many does no harm, so the file is not lexed."""
        paths: set[str] = set()
        for sign, name in _INCLUDE.findall(self._text(path)):
            include = IncludeLine(name, "quotes" if sign == '"' else "brackets")
            found = self._sources.trees[self._age].find(include, path)
            paths.update([found.path] if found.path else found.tied[:_MOST_TIED])
        return sorted(paths)

    def _find_included(self, path: str) -> list[str]:
        """Gives the files that one includes, directly or not, the nearest first."""
        found, level = {path: None}, [path]
        while level:
            named = dict.fromkeys(each for file in level for each in self._includes(file))
            level = [each for each in named if each not in found]
            found |= named
            self._tree.prefetch(level)
        return list(found)[1:]

    @functools.cached_property
    def _headers(self) -> list[str]:
        return sorted(path for path in self._tree.paths() if path.endswith(_HEADER_SUFFIXES))

    def _find_neighbours(self, path: str) -> list[str]:
        """Gives the headers that lie nearest to a file, and that it does not include."""
        at, known = bisect.bisect(self._headers, path), {path, *self._included(path)}
        near = self._headers[max(0, at - _MOST_NEIGHBOURS) : at + _MOST_NEIGHBOURS]
        near.sort(key=lambda each: -os.path.commonprefix([each, path]).count("/"))
        found = [each for each in near if each not in known][:_MOST_NEIGHBOURS]
        self._tree.prefetch(found)
        return found

    def _macros(self, path: str) -> dict[str, str]:
        """Gives those of a file's headers. A header that includes none is taken to rely on its neighbours."""
        found: dict[str, str] = {}
        if not is_compiled(path) and not self._included(path):
            for header in reversed(self._neighbours(path)):
                defined = self._definitions(self._text(header))
                found |= {name: rest for name, rest in defined.items() if name.isupper() and "_" in name}
        for header in reversed(self._included(path)):
            found |= self._definitions(self._text(header))
        return found


def _named(name: str, segments: Iterable[Segment]) -> list[Declaration]:
    return [each for segment in segments for each in segment.by_name.get(name, ())]


def _possible_declarations(text: str, name: str) -> Iterator[int]:
    """Finds where a name stands as it would in its declaration, which is much quicker than reading the file."""
    at = text.find(name) if name else -1
    while at >= 0:
        before, end = text[max(0, at - 60) : at], at + len(name)
        is_word = not (before[-1:].isalnum() or before[-1:] == "_")
        if is_word and (after := _AFTER_A_DECLARED_NAME.match(text, end)) and _BEFORE_A_DECLARED_NAME.search(before):
            is_only_named = (before.split()[-1], after[0][-1]) in _ONLY_NAMING
            if not is_only_named and not _BEFORE_A_MERE_USE.search(before):
                yield at
        at = text.find(name, end)


def libraries(sources: Sources, settings: BuildSettings, *, has_comments: bool = True) -> tuple[Library, Library]:
    """Makes the old and the new library of some sources. A file that both have alike is read once."""
    known = dict(map(predefined, settings.predefined)) | dict.fromkeys(settings.undefined, UNDEFINED)
    read = functools.partial(read_source, known=known, has_comments=has_comments)
    new = Library(sources, NEW, read)
    return Library(sources, OLD, read, new), new
