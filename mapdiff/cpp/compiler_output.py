"""The text that the preprocessor is given, and what its output tells of the headers outside the project.

With `-dI`, GCC and Clang print each `#include` that they obey, between line markers that name the current file. That is
the whole include graph of the libraries. `-dD` adds the macros, and `-v` logs the folders that are searched.
"""

import os
import re
from collections.abc import Iterable, Mapping, Sequence
from enum import Enum
from functools import cache
from itertools import pairwise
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
        headers, includes = _read_includes([os.path.realpath(line.strip()) for line in listed.splitlines()], body)
        if _END in body:
            lines = {file: len(Path(file).read_bytes().splitlines()) for file in includes}
            macros, header_macros = dict(_MACRO.findall(preamble)), frozenset(_MACRO_NAME.findall(body))
            results[language] = ExternalHeaders(headers, includes, lines, macros, header_macros)
        elif headers:
            results[language] = Unfinished([*headers][-1])
    return results


def _read_includes(folders: Sequence[str], body: str) -> tuple[dict[str, str], dict[str, set[str]]]:
    """The file of each header that one probe includes, and the files that each file includes."""
    headers: dict[str, str] = {}
    includes: dict[str, set[str]] = {}
    real_folder, current = cache(os.path.realpath), ""

    def normal(path: str) -> str:
        folder, name = os.path.split(path.replace("\\\\", "\\").replace('\\"', '"'))
        return os.path.join(real_folder(folder), name)

    found = [*_INCLUDE_OR_MOVE.findall(body), ("",) * 5]
    for (directive, bracket, name, marked, _), (*_, entered, move) in pairwise(found):
        if not directive:
            current = normal(marked)
            continue
        if move == "1":
            includes.setdefault(file := normal(entered), set())
        else:  # No marker follows the include of a file that was read before and has a guard.
            paths = (normal(os.path.join(each, name)) for each in _searched(folders, directive, bracket, current))
            file = next((path for path in paths if path in includes), "")
        if file and current in includes:
            includes[current].add(file)
        elif file:
            headers[name] = file
    return headers, includes


def _searched(folders: Sequence[str], directive: str, bracket: str, includer: str) -> Sequence[str]:
    """The folders in which the compiler looks for an include."""
    if directive != "include_next":
        return [os.path.dirname(includer), *folders] if bracket == '"' else folders
    around = [folder for folder in folders if includer.startswith(folder + os.sep)]
    return folders[folders.index(max(around, key=len)) + 1 :] if around else folders
