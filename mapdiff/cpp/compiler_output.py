"""The text that the preprocessor is given, and what its output tells of the headers outside the project.

With `-dI`, GCC and Clang print each `#include` that they obey, between line markers that name the current file. That is
the whole include graph of the libraries. `-dD` adds the macros, and `-v` logs the folders that are searched.
"""

import os
import re
from collections.abc import Iterable, Mapping, Sequence
from enum import Enum
from functools import cache
from pathlib import Path
from typing import NamedTuple

from mapdiff.cpp.suffixes import language_macros

_BEGIN, _END = "mapdiff_probe_begins", "mapdiff_probe_ends"
_PROBE_FILE = re.compile(r'^# \d+ "probe\.(c\+\+|c)"\r?$', re.MULTILINE)
_FOLDERS = re.compile(r"^#include <\.\.\.> search starts here:\s*?\n(.*?)^End of search list", re.MULTILINE | re.DOTALL)
_INCLUDE_OR_MOVE = re.compile(r'\n#(?:(include|include_next|import) ([<"])(.*?)[>"]| \d+ "(.*)" ([12])\b)')
_MACRO = re.compile(r"\n#define (\w+)(?: ([^\r\n]*))?(?=\r?\n)")
_MACRO_NAME = re.compile(r"\n#define (\w+)")
_BUILT_IN = re.compile(r"__has_|__is_|__(LINE|FILE|DATE|TIME|COUNTER|INCLUDE_LEVEL)__")
"""The compiler knows these, and does not list them among its macros."""


class Language(Enum):
    """The values are those of the compiler's option `-x`."""

    CXX = "c++"
    C = "c"

    @staticmethod
    def of(source: str) -> "Language":
        return Language.CXX if language_macros(source)["__cplusplus"] else Language.C

    @property
    def probe_file(self) -> str:
        return f"probe.{self.value}"


class ExternalHeaders(NamedTuple):
    """The headers outside the project, as the compiler reads them in one language. A file is its absolute path."""

    headers: Mapping[str, str]
    """The file of each header that was asked about and found."""
    includes: Mapping[str, Iterable[str]]
    lines: Mapping[str, int]
    macros: Mapping[str, str]
    """Those that the compiler predefines."""
    header_macros: frozenset[str]
    """Those that some header defines. Whether a source has them depends on what it includes."""

    def defines(self, macro: str) -> bool:
        """Whether the compiler or one of these headers does."""
        return macro in self.macros or macro in self.header_macros or bool(_BUILT_IN.match(macro))


class Unfinished(NamedTuple):
    """The preprocessor gave up inside this header."""

    header: str


def probe(headers: Iterable[str]) -> str:
    """A source that includes each of these headers that the compiler has."""
    includes = (f"#if __has_include(<{name}>)\n#include <{name}>\n#endif\n" for name in headers)
    return f"{_BEGIN}\n{''.join(includes)}{_END}\n"


def version(library: ExternalHeaders) -> str:
    """The compiler's family and version, as in ` (GCC 12.2.0)`. Clang goes first, as it has GCC's macros too."""
    for family, names in (
        ("Clang", ("__clang_major__", "__clang_minor__", "__clang_patchlevel__")),
        ("GCC", ("__GNUC__", "__GNUC_MINOR__", "__GNUC_PATCHLEVEL__")),
    ):
        if all(name in library.macros for name in names):
            return f" ({family} {'.'.join(library.macros[name] for name in names)})"
    return ""


def read_output(text: str, log: str) -> dict[Language, ExternalHeaders | Unfinished]:
    """The result for each probe that the preprocessor began."""
    starts: dict[Language, int] = {}
    for marker in _PROBE_FILE.finditer(text):
        starts.setdefault(Language(marker[1]), marker.start())
    ends = [*starts.values(), len(text)][1:]
    results: dict[Language, ExternalHeaders | Unfinished] = {}
    for (language, start), end, listed in zip(starts.items(), ends, _FOLDERS.findall(log), strict=False):
        preamble, _, body = text[start:end].partition(_BEGIN)
        graph = _Graph([os.path.realpath(line.strip()) for line in listed.splitlines()], body)
        if _END in body:
            lines = {file: len(Path(file).read_bytes().splitlines()) for file in graph.includes}
            macros, header_macros = dict(_MACRO.findall(preamble)), frozenset(_MACRO_NAME.findall(body))
            results[language] = ExternalHeaders(graph.headers, graph.includes, lines, macros, header_macros)
        elif graph.headers:
            results[language] = Unfinished([*graph.headers][-1])
    return results


class _Include(NamedTuple):
    includer: str | None
    """None for the probe."""
    directive: str
    bracket: str
    name: str


class _Graph:
    """Follows the includes and line markers of one probe's output."""

    def __init__(self, folders: Sequence[str], body: str) -> None:
        self.headers: dict[str, str] = {}
        self.includes: dict[str, set[str]] = {}
        self._folders, self._real_folder = folders, cache(os.path.realpath)
        open_files: list[str | None] = [None]
        last = None
        for directive, bracket, name, marked, move in _INCLUDE_OR_MOVE.findall(body):
            if move == "1":
                open_files.append(file := self._normal(marked.replace("\\\\", "\\").replace('\\"', '"')))
                self.includes.setdefault(file, set())
                self._add(last, file)
            else:
                self._add(last, self._skipped(last) if last else None)
                if move == "2" and len(open_files) > 1:
                    open_files.pop()
            last = _Include(open_files[-1], directive, bracket, name) if directive else None
        self._add(last, self._skipped(last) if last else None)

    def _normal(self, path: str) -> str:
        folder, name = os.path.split(path)
        return os.path.join(self._real_folder(folder), name)

    def _add(self, include: _Include | None, file: str | None) -> None:
        if include and file:
            if include.includer:
                self.includes[include.includer].add(file)
            else:
                self.headers[include.name] = file

    def _skipped(self, include: _Include) -> str | None:
        """The file of an include that no marker follows, because it was read before and has a guard."""
        folders, beside = self._folders, os.path.dirname(include.includer or "")
        if include.directive == "include_next":
            around = [folder for folder in folders if (beside + os.sep).startswith(folder + os.sep)]
            folders = folders[folders.index(max(around, key=len)) + 1 :] if around else folders
        elif include.bracket == '"':
            folders = [beside, *folders]
        paths = (self._normal(os.path.join(folder, include.name)) for folder in folders)
        return next((path for path in paths if path in self.includes), None)
