"""The copies that Doxygen reads: the changed files, and the headers that they include.

Each `#include` in a copy names a file with only the directives of the header that it meant. So Doxygen needs no
include path, opens only files that were written here, and still learns the project's macros.
"""

import contextlib
import functools
import os
import re
from collections import Counter
from collections.abc import Callable, Collection, Hashable, Iterable, Mapping, Sequence

from mapdiff.age import AGES, NEW, OLD, Age
from mapdiff.cpp.definitions import Definition
from mapdiff.cpp.expressions import UNDEFINED, UNKNOWN, Macro
from mapdiff.cpp.lexer import decode
from mapdiff.cpp.macros import TreeMacros
from mapdiff.cpp.sources import Sources
from mapdiff.doxygen.build.aliases import FILE_MARK, Aliases, copy_names, digest
from mapdiff.doxygen.build.definers import edited_words, find_definers
from mapdiff.doxygen.build.guards import guard_with_macros, guard_without_macros
from mapdiff.doxygen.build.prepare import BracedFile, other_code
from mapdiff.doxygen.build.stumbles import namespace_expander, without_macros_named
from mapdiff.errors import MapdiffError
from mapdiff.inputs.revision import suffix
from mapdiff.options import BuildSettings, Progress
from mapdiff.project.suffixes import LIKE_C, WITH_MACROS, is_compiled, is_other_language

_WORD = re.compile(r"\w+")
INPUT, HEADERS = "input", "headers"
"""The folders for the copies, and for what they include."""


class Copies:
    """Both revisions get the same paths, as far as they have them. So nothing seems new because its header is."""

    def __init__(self, sources: Sources, changed: Collection[str], settings: BuildSettings, progress: Progress) -> None:
        self._sources, self._predefined, self._progress = sources, settings.predefined, progress
        self._given = TreeMacros(sources.trees[NEW], settings).given
        self.aliases = Aliases()
        self._files: list[dict[str, BracedFile | str]] = [{}, {}]
        """A file in another language is just its text."""
        self._included: dict[str, set[str]] = {}
        self._read_with_headers(changed)
        self.changed = {path for path in changed if any(path in files for files in self._files)}
        self._moved = self._functions_of_one_side(OLD) & self._functions_of_one_side(NEW)
        self._code: Callable[[BracedFile | str, str], str] = functools.cache(self._cut_down)
        self.edited = sorted(filter(self._is_edited, self.changed))
        """The changed files in which more than layout, plain comments and includes differ."""
        self._add_definers()
        self.names = copy_names(self._included)

    def _add_definers(self) -> None:
        definers = find_definers(self._sources.pair.new, {path: self._words_to_look_up(path) for path in self.edited})
        self._read_with_headers(set[str]().union(*definers.values()) - self._included.keys())
        for path, found in definers.items():
            self._included[path] |= found

    def _words_to_look_up(self, path: str) -> set[str]:
        old, new = (self._code(files[path], path) if path in files else "" for files in self._files)
        if is_other_language(path):
            return set(_WORD.findall(f"{old} {new}"))
        headers = (self._files[NEW].get(each) for each in self.with_headers([path], ()))
        return edited_words(old, new).difference(*(each.names for each in headers if isinstance(each, BracedFile)))

    def _read_with_headers(self, paths: Collection[str]) -> None:
        while paths:
            self._progress("reading headers", len(self._included), len(self._included) + len(paths))
            for path, files in self._read(paths).items():
                self._included[path] = set()
                for age, file in files.items():
                    self._files[age][path] = file
                    if isinstance(file, BracedFile):
                        guard_with_macros(file.includes(), functools.partial(self._note_header, age, path))
            paths = {each for path in paths for each in self._included.get(path, ())} - self._included.keys() - {*paths}

    def _read(self, paths: Collection[str]) -> dict[str, dict[Age, BracedFile | str]]:
        """A file that one revision cannot supply is left out of both."""
        found: dict[str, dict[Age, BracedFile | str]] = {path: {} for path in paths}
        for age, tree in (NEW, self._sources.pair.new), (OLD, self._sources.pair.old):
            own = [path for path in found if path in tree.paths() and (age is NEW or path in self._sources.changed)]
            for path, data in tree.read_all(own):
                if (file := self._parse(path, data)) is None:
                    del found[path]
                else:
                    found[path] |= dict.fromkeys([age] if path in self._sources.changed else AGES, file)
        self._included.update((path, set()) for path in paths if path not in found)
        return found

    def _parse(self, path: str, data: bytes | MapdiffError) -> BracedFile | str | None:
        def macro(name: str) -> Macro:
            if name != "__cplusplus" or self._given(name) != UNKNOWN:
                return self._given(name)
            return UNDEFINED if path.endswith(".c") else Macro(True)

        with contextlib.suppress(MapdiffError):
            if isinstance(data, bytes):
                is_braced = not is_other_language(path) or suffix(path) in LIKE_C
                return BracedFile(path, decode(data), macro) if is_braced else decode(data)
        return None

    def _header(self, age: Age, includer: str, spelling: str, quoted: bool) -> str | None:
        path = self._sources.trees[age].lookup.find(spelling, includer, quoted=quoted).path
        return path if path and not is_other_language(path) else None

    def _note_header(self, age: Age, includer: str, spelling: str, quoted: bool) -> None:
        if path := self._header(age, includer, spelling, quoted):
            self._included[includer].add(path)

    def c_file(self, age: Age, path: str) -> BracedFile | None:
        """None if it is not in C or C++."""
        file = self._files[age].get(path)
        return file if isinstance(file, BracedFile) and suffix(path) not in (*LIKE_C, ".m", ".mm") else None

    def edited_functions(self, age: Age, path: str) -> list[Definition]:
        file = self.c_file(age, path)
        unchanged = self._unchanged(path)
        return [each for each, text in file.functions.items() if text not in unchanged] if file else []

    def _functions(self, age: Age, path: str) -> set[Hashable]:
        file = self._files[age].get(path)
        return set(file.functions.values()) if isinstance(file, BracedFile) else set()

    def _functions_of_one_side(self, age: Age) -> set[Hashable]:
        """Those that their file has only in this revision."""
        return {text for path in self.changed for text in self._functions(age, path) - self._functions(age.other, path)}

    def _unchanged(self, path: str) -> set[Hashable]:
        """Its functions that stay in it or move. That another file happens to have the same one does not count."""
        old, new = (self._functions(age, path) for age in AGES)
        return (old & new) | ((old | new) & self._moved)

    def _cut_down(self, file: BracedFile | str, path: str) -> str:
        if isinstance(file, str):
            return other_code(path, file, self.aliases)
        if path in self.changed:
            return file.as_changed(
                self.aliases, self._unchanged(path), lambda name: name in self._type_names, self._macro_names
            )
        return file.as_included(self.aliases, self._edited_words)

    def _braced_files(self) -> list[BracedFile]:
        return [file for files in self._files for file in files.values() if isinstance(file, BracedFile)]

    @functools.cached_property
    def _type_names(self) -> set[str]:
        return {name for file in self._braced_files() for name in file.type_names}

    @functools.cached_property
    def _macro_names(self) -> set[str]:
        """Not those that another branch of an `#if` has as a function."""
        files = self._braced_files()
        return {name for file in files for name in file.macro_names}.difference(*(each.names for each in files))

    @functools.cached_property
    def _edited_words(self) -> set[str]:
        codes = (self._code(files[path], path) for path in self.edited for files in self._files if path in files)
        return set[str]().union(*(_WORD.findall(code) for code in codes))

    def _is_edited(self, path: str) -> bool:
        old, new = (files.get(path) for files in self._files)
        if not isinstance(old, BracedFile) or not isinstance(new, BracedFile):
            return True
        before, after = (guard_with_macros(self._code(each, path), lambda *_: None).split() for each in (old, new))
        return before != after

    def with_headers(self, paths: Iterable[str], without: Collection[str]) -> list[str]:
        found, unseen = set(), set(paths)
        while unseen:
            found |= unseen
            unseen = {each for path in unseen for each in self._included[path] if each not in without} - found
        return sorted(found)

    @functools.cached_property
    def _shared_classes(self) -> set[tuple[str, ...]]:
        """Those that two files of one revision define, as test programs often do."""
        counts = (
            Counter(name for file in files.values() if isinstance(file, BracedFile) for name in file.classes)
            for files in self._files
        )
        return {name for each in counts for name, count in each.items() if count > 1}

    def _with_own_classes(self, age: Age, path: str, code: str) -> str:
        """Doxygen would merge such classes, so those of a compiled file, which no other can see, get a mark."""
        file = self._files[age][path]
        if not isinstance(file, BracedFile) or not is_compiled(path):
            return code
        names = {name[-1] for name in file.classes & self._shared_classes}
        mark = FILE_MARK + digest(self._sources.graphs[age].key(path))
        return _WORD.sub(lambda word: word[0] + mark * (word[0] in names), code) if names else code

    def texts(self, age: Age, paths: Sequence[str]) -> dict[str, str]:
        """The guarded files for one run of Doxygen, by their place in its folder."""
        files = {path: self._files[age][path] for path in paths if path in self._files[age]}
        directives = {path: file.directives() for path, file in files.items() if isinstance(file, BracedFile)}
        expand_namespaces = namespace_expander(directives.values(), self._predefined)
        functions = {name for file in files.values() if isinstance(file, BracedFile) for name in file.function_names}
        lending: list[str] = []

        def guarded(path: str, text: str) -> str:
            def header_name(spelling: str, quoted: bool) -> str | None:
                header = self._header(age, path, spelling, quoted)
                if header not in directives:
                    return None
                lending.append(header)
                return f"{digest(header)}.h"

            if path not in directives and suffix(path) not in WITH_MACROS:
                return guard_without_macros(text)
            return guard_with_macros(expand_namespaces(without_macros_named(text, functions)), header_name)

        codes = {path: self._with_own_classes(age, path, self._code(file, path)) for path, file in files.items()}
        texts = {f"{INPUT}/{self.names[path]}": guarded(path, code) for path, code in codes.items()}
        for path in lending:  # The list grows by what these include.
            if (name := f"{HEADERS}/{digest(path)}.h") not in texts:
                texts[name] = guarded(path, directives[path])
        return texts


def write(folder: str, texts: Mapping[str, str]) -> None:
    for each in {HEADERS, *map(os.path.dirname, texts)}:
        os.makedirs(os.path.join(folder, each), exist_ok=True)
    for name, text in texts.items():
        with open(os.path.join(folder, name), "xb") as file:
            file.write(text.encode())
