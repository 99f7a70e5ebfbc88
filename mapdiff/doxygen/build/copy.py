"""Writes the copy of one revision that Doxygen reads.

Each `#include` in the copy names a file with only the directives of the header that it meant. So Doxygen needs no
include path, opens only files that were written here, and still learns the project's macros. An `#include` that may be
skipped gets there by way of a stub of its own, so the stubs that the XML lists tell exactly which lines were obeyed.
"""

import os

from mapdiff.cpp.lookup import IncludeLookup
from mapdiff.cpp.paths import Paths
from mapdiff.doxygen.build import languages, layout, text
from mapdiff.doxygen.build.selection import Selection, folder_prefix
from mapdiff.doxygen.build.stumbles import namespace_expander, plain_python
from mapdiff.errors import MapdiffError
from mapdiff.inputs.revision import suffix
from mapdiff.options import BuildSettings, Progress

_UNKNOWN = "unknown"
"""No file has this name."""


def write_copy(side: Selection, folder: str, settings: BuildSettings, progress: Progress | None) -> None:
    copy = _Copy(side, folder, settings)
    for done, path in enumerate(side.paths()):
        if progress:
            progress("copying sources", done, len(side.paths()))
        copy.write_source(path)
    copy.write_headers()


def _guarded(path: str, data: bytes) -> str:
    content = text.decode(data)
    if _has_macros(path):
        return text.guard_with_macros(content, verbatim_strings=suffix(path) == ".cs")
    return text.guard_without_macros(plain_python(content) if suffix(path) in (".py", ".pyw") else content)


def _has_macros(path: str) -> bool:
    return suffix(path) not in languages.UNPREPROCESSED_SUFFIXES


class _Copy:
    def __init__(self, side: Selection, folder: str, settings: BuildSettings) -> None:
        self._side = side
        self._folder = folder
        headers = filter(languages.is_c, side.whole.paths())
        self._lookup = IncludeLookup(Paths(set(headers), {}), map(folder_prefix, settings.include_path))
        self._folders: set[str] = set()
        self._texts = {path: _guarded(path, side.read(path)) for path in side.paths()}
        self._expand_namespaces = namespace_expander(self._texts.values(), settings.predefined)
        self._headers: dict[str, str] = {}
        """The name under which each included file's directives are written."""
        self._unwritten: list[str] = []

    def write_source(self, path: str) -> None:
        content = self._texts[path]
        if _has_macros(path):
            content = self._with_own_includes(path, self._expand_namespaces(content))
        # Where the file system takes two names for one, the second must not replace the first unnoticed.
        self._write(f"{layout.INPUT}/{layout.copy_name(path)}", content, "xb")

    def _with_own_includes(self, path: str, content: str) -> str:
        key, takes_macros = layout.file_key(path), not text.is_objective_c(content)

        def replacement(include: text.Include) -> str:
            header = self._header(include, path) if takes_macros else None
            if not include.may_be_skipped:
                return header or _UNKNOWN
            stub = layout.stub_name(key, include.line)
            if header:
                self._write(f"{layout.HEADERS}/{stub}", f"#include <{header}>\n", "wb")
            return stub

        return text.replace_includes(content, replacement)

    def write_headers(self) -> None:
        while self._unwritten:
            self._write_header(self._unwritten.pop())

    def _write_header(self, path: str) -> None:
        """A header that is not built still lends its macros."""
        try:
            content = self._texts.get(path) or _guarded(path, self._side.whole.read(path))
        except MapdiffError:
            return  # Doxygen does without them, as with any header that it does not find.
        content = text.replace_includes(text.directives(content), lambda each: self._header(each, path) or _UNKNOWN)
        self._write(f"{layout.HEADERS}/{self._headers[path]}", content, "wb")

    def _header(self, include: text.Include, includer: str) -> str | None:
        path = self._lookup.find(include.spelling, includer, quoted=include.quoted).path
        if path and path not in self._headers:
            self._headers[path] = f"{layout.file_key(path)}.h"
            self._unwritten.append(path)
        return path and self._headers[path]

    def _write(self, name: str, content: str, mode: str) -> None:
        path = f"{self._folder}/{name}"
        if (folder := path.rpartition("/")[0]) not in self._folders:
            os.makedirs(folder, exist_ok=True)
            self._folders.add(folder)
        with open(path, mode) as file:
            file.write(content.encode())
