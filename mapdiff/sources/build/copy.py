"""Writes the copy of one revision that Doxygen reads.

Each `#include` in the copy names a file with only the directives of the header that it meant. So Doxygen needs no
include path, opens only files that were written here, and still learns the project's macros. An `#include` that may be
skipped gets there by way of a stub of its own, so the stubs that the XML lists tell exactly which lines were obeyed.
"""

import os
from collections.abc import Sequence

from mapdiff.errors import MapdiffError
from mapdiff.options import Progress
from mapdiff.sources.build import languages, layout, text
from mapdiff.sources.build.selection import Selection, folder_prefix
from mapdiff.sources.build.stumbles import plain_python
from mapdiff.sources.lookup import IncludeLookup
from mapdiff.sources.revision import suffix

_UNKNOWN = "unknown"
"""No file has this name."""


def write_copy(side: Selection, folder: str, include_path: Sequence[str], progress: Progress | None) -> None:
    copy = _Copy(side, folder, include_path)
    for done, path in enumerate(side.paths()):
        if progress:
            progress("copying sources", done, len(side.paths()))
        copy.write_source(path)
    copy.write_headers()


class _Copy:
    def __init__(self, side: Selection, folder: str, include_path: Sequence[str]) -> None:
        self._side = side
        self._folder = folder
        self._lookup = IncludeLookup(filter(languages.is_c, side.whole.paths()), map(folder_prefix, include_path))
        self._folders: set[str] = set()
        self._texts: dict[str, str] = {}
        self._headers: dict[str, str] = {}
        """The name under which each included file's directives are written."""
        self._unwritten: list[str] = []

    def write_source(self, path: str) -> None:
        content = text.decode(self._side.read(path))
        if suffix(path) in languages.UNPREPROCESSED_SUFFIXES:
            content = text.guard_without_macros(plain_python(content) if suffix(path) in (".py", ".pyw") else content)
        else:
            content = self._texts[path] = text.guard_with_macros(content, verbatim_strings=suffix(path) == ".cs")
            key, takes_macros = layout.file_key(path), not text.is_objective_c(content)

            def replacement(include: text.Include) -> str:
                header = self._header(include, path) if takes_macros else None
                if not include.may_be_skipped:
                    return header or _UNKNOWN
                name = layout.stub_name(key, include.line)
                if header:
                    self._write(f"{layout.HEADERS}/{name}", f"#include <{header}>\n", "wb")
                return name

            content = text.replace_includes(content, replacement)
        # Where the file system takes two names for one, the second must not replace the first unnoticed.
        self._write(f"{layout.INPUT}/{layout.copy_name(path)}", content, "xb")

    def write_headers(self) -> None:
        while self._unwritten:
            self._write_header(self._unwritten.pop())

    def _write_header(self, path: str) -> None:
        """A header that is not built still lends its macros."""
        try:
            content = self._texts.get(path) or text.guard_with_macros(text.decode(self._side.whole.read(path)))
        except MapdiffError:
            return  # Doxygen does without them, as with any header that it does not find.
        content = text.replace_includes(text.directives(content), lambda each: self._header(each, path) or _UNKNOWN)
        self._write(f"{layout.HEADERS}/{self._headers[path]}", content, "wb")

    def _header(self, include: text.Include, includer: str) -> str | None:
        path = self._lookup.find(include.spelling, includer, quoted=include.quoted)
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
