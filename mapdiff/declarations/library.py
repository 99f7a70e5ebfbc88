"""The files of one revision as declarations. Each is read when it is first needed, with the macros of its headers."""

import bisect
import functools
import os
import re
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence

from mapdiff.age import NEW, OLD, Age
from mapdiff.cpp.expansion import UNDEFINED, UNKNOWN, predefined
from mapdiff.cpp.expressions import ways_to
from mapdiff.cpp.lexer import decode
from mapdiff.cpp.outline import Include
from mapdiff.cpp.sources import Sources
from mapdiff.cpp.suffixes import C_SUFFIXES, is_compiled
from mapdiff.declarations import branches, macros
from mapdiff.declarations.model import Declaration
from mapdiff.declarations.reader import Part, SourceFile, read_file
from mapdiff.declarations.spelling import bare
from mapdiff.errors import MapdiffError
from mapdiff.options import BuildSettings

_MOST_NEIGHBOURS = 60
_MOST_TIED = 4
_INCLUDE = re.compile(r'#[ \t]*+include[ \t]*+([<"])([^>"\n]++)')
_HEADER_SUFFIXES = tuple(each for each in C_SUFFIXES if not is_compiled(f"a{each}"))
_BEFORE_A_DECLARED_NAME = re.compile(r"(?:\w|[*&}),]|(?<!-)>)\s*$")
_BEFORE_A_MERE_USE = re.compile(r"\b(?:return|new|else|throw|const|public|protected|private|virtual|case|friend)\s*$")
_ONLY_NAMING = {("class", ";"), ("struct", ";"), ("namespace", "{"), ("namespace", ";")}
_AFTER_A_DECLARED_NAME = re.compile(r"\s*+(?:[({;=\[]|:(?!:)|\)\s*\(|final\b)|\s++[A-Z_]{2}")


class Library:
    def __init__(
        self,
        paths: Collection[str],
        text: Callable[[str], str | None],
        find: Callable[[Include, str], Sequence[str]],
        *,
        has_comments: bool = True,
        decide: branches.Decide = branches.decide_plainly,
        prefetch: Callable[[Sequence[str]], None] = lambda _: None,
        twin: "Library | None" = None,
    ) -> None:
        """`find` gives the files that an include may name. What `twin` has read need not be read again."""
        self._paths, self._has_comments, self._decide, self._prefetch = paths, has_comments, decide, prefetch
        self._text, self._find, self._includes = text, find, functools.cache(self._find_includes)
        self._parsed: dict[tuple[str, str], SourceFile] = twin._parsed if twin else {}
        self._definitions: Callable[[str], Mapping[str, str]]
        self._definitions = twin._definitions if twin else functools.cache(macros.definitions)
        self.included = functools.cache(self._included)
        self._neighbours = functools.cache(self._find_neighbours)
        self._by_name = functools.cache(self._index)
        self._parts = functools.cache(self._find_parts)

    def file(self, path: str) -> SourceFile:
        text = self._text(path) or ""
        if (path, text) not in self._parsed:
            known = self._macros(path)
            self._parsed[path, text] = read_file(path, text, known, self._decide, has_comments=self._has_comments)
        return self._parsed[path, text]

    def _find_parts(self, name: str, path: str, *, is_needed: bool = False) -> list[Part]:
        """Gives the parts that may declare a name. A file that does not spell it is read only if it `is_needed`."""
        offsets = list(_possible_declarations(self._text(path) or "", name))
        if not offsets and not is_needed:
            return []
        file = self.file(path)
        return list(dict.fromkeys([*file.frames, *(part for at in offsets for part in file.parts_at(at))]))

    def beside(self, name: str, owner: Declaration) -> Sequence[Declaration]:
        return self._named(name, self._parts(bare(owner.name), owner.path, is_needed=True))

    def _named(self, name: str, parts: Iterable[Part]) -> list[Declaration]:
        return [each for part in parts for each in self._by_name(part).get(name, ())]

    def visible(self, name: str, path: str) -> list[Declaration]:
        """Gives the declarations that a name may mean in a file."""
        found = [*self._named(name, self._parts(name, path, is_needed=True)), *self._in_any(name, self.included(path))]
        # A header may rely on what its includer has included. But `open` or `free` is most likely the C library's.
        return found if found or (name.isalpha() and name.islower()) else self._in_any(name, self._neighbours(path))

    def usings(self, path: str) -> Sequence[tuple[str, str]]:
        return self.file(path).usings

    def _in_any(self, name: str, paths: Iterable[str]) -> list[Declaration]:
        return [each for path in paths for each in self._named(name, self._parts(name, path))]

    def _index(self, part: Part) -> Mapping[str, Sequence[Declaration]]:
        found = defaultdict(list)
        for each in part.parsed.declarations:
            if not each.is_only_text:
                found[bare(each.name)].append(each)
        return dict(found)

    def _find_includes(self, path: str) -> list[str]:
        """An include too many does no harm here, so the file is searched without the cost of lexing it."""
        found = _INCLUDE.findall(self._text(path) or "")
        includes = (Include(name, "quotes" if sign == '"' else "brackets", False, 0, None) for sign, name in found)
        return sorted({each for include in includes for each in self._find(include, path)})

    def _included(self, path: str) -> list[str]:
        """Gives the files that one includes, directly or not, the nearest first."""
        found, level = {path: None}, [path]
        while level:
            named = dict.fromkeys(each for file in level for each in self._includes(file))
            level = [each for each in named if each not in found]
            found |= named
            self._prefetch(level)
        return list(found)[1:]

    @functools.cached_property
    def _headers(self) -> list[str]:
        return sorted(path for path in self._paths if path.endswith(_HEADER_SUFFIXES))

    def _find_neighbours(self, path: str) -> list[str]:
        """Gives the headers that lie nearest to a file, and that it does not include."""
        at, known = bisect.bisect(self._headers, path), {path, *self.included(path)}
        near = self._headers[max(0, at - _MOST_NEIGHBOURS) : at + _MOST_NEIGHBOURS]
        near.sort(key=lambda each: -os.path.commonprefix([each, path]).count("/"))
        found = [each for each in near if each not in known][:_MOST_NEIGHBOURS]
        self._prefetch(found)
        return found

    def _macros(self, path: str) -> dict[str, str]:
        found: dict[str, str] = {}
        if not is_compiled(path) and not self.included(path):
            for header in reversed(self._neighbours(path)):
                defined = self._definitions(self._text(header) or "")
                found |= {name: rest for name, rest in defined.items() if name.isupper() and "_" in name}
        for header in reversed(self.included(path)):
            found |= self._definitions(self._text(header) or "")
        return found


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
    trees = sources.pair.old, sources.pair.new

    @functools.cache
    def read(age: Age, path: str) -> str | None:
        try:
            return decode(trees[age].read(path))
        except MapdiffError:
            return None  # `Sources` reports the changed files that cannot be read.

    def library(age: Age, twin: Library | None) -> Library:
        def find(include: Include, path: str) -> Sequence[str]:
            found = sources.trees[age].find(include, path)
            return [found.path] if found.path else found.tied[:_MOST_TIED]

        return Library(
            trees[age].paths(),
            lambda path: read(age if path in sources.changed else NEW, path),
            find,
            has_comments=has_comments,
            decide=_decider(settings),
            prefetch=trees[age].prefetch,
            twin=twin,
        )

    old = library(OLD, None)
    return old, library(NEW, old)


def _decider(settings: BuildSettings) -> branches.Decide:
    known = dict(map(predefined, settings.predefined)) | dict.fromkeys(settings.undefined, UNDEFINED)

    def decide(test: str) -> bool | None:
        if not any(name in test for name in known):
            return branches.decide_plainly(test)
        may_hold, may_fail = (ways_to(holds, test, lambda name: known.get(name, UNKNOWN)) for holds in (True, False))
        return None if may_hold and may_fail else bool(may_hold)

    return decide
